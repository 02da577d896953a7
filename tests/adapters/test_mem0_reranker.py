"""One of Mem0's own rerankers as the bridge's, with a scripted language model."""

from types import SimpleNamespace

from mem0.reranker.llm_reranker import LLMReranker
from mem0.utils.factory import LlmFactory

from feedbackbridge import Bridge, Candidate


def test_its_scores_order_the_page_whatever_its_own_count(ledger_path, monkeypatch):
    model = SimpleNamespace(generate_response=lambda messages, **options: messages[-1]["content"][-3:])
    monkeypatch.setattr(LlmFactory, "create", lambda *args, **kwargs: model)
    reranker = LLMReranker({"provider": "openai", "top_k": 1})
    found = [Candidate(score, f"Worth {score}") for score in ("0.2", "0.9", "0.5")]
    with Bridge(ledger_path, strict=True, reranker=reranker) as bridge:
        assert [each.id for each in bridge.rank("Which?", found).items] == ["0.9", "0.5", "0.2"]
