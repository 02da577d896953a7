"""Completions on real Cognee: what is recorded, and the opt-in that re-ranks their context."""

import asyncio
import re

import pytest

from feedbackbridge import Bridge
from feedbackbridge.testing import MEMORIES, QUERY
from tests.support.cognee_engine import ANA, TWIN

pytestmark = pytest.mark.usefixtures("shared_datasets")

LISBON = MEMORIES[0]
COMPLETIONS = ["RAG_COMPLETION", "HYBRID_COMPLETION", "GRAPH_COMPLETION"]


def shown(bridge, result):
    return {each.text: each.id for each in bridge.explain(result) if each.shown}


def answer_prompt(models):
    """The last prompt that asked for an answer rather than for Cognee's analysis of the turn."""
    return [prompt for prompt in models.prompts if prompt.schema is None][-1].text


async def withhold_lisbon(bridge, memory):
    hits = await memory.recall(QUERY, memory.SearchType.CHUNKS, datasets=[ANA], top_k=1)
    assert hits[0].text == LISBON
    bridge.outcome(hits, "stale")


@pytest.mark.parametrize("kind", COMPLETIONS)
async def test_a_verdict_on_an_answers_source_reaches_later_searches(bridge, memory, kinds, kind, fresh):
    answer = await memory.recall(QUERY, kinds[kind], datasets=[ANA], top_k=3, session_id=fresh)
    sources = shown(bridge, answer)
    assert all(sources), "only passages, each with its text"
    bridge.outcome(answer, "stale", memory_ids=[sources[LISBON]])
    assert LISBON not in [hit.text for hit in await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA])]


@pytest.mark.parametrize("kind", [*COMPLETIONS, "GRAPH_COMPLETION_CONTEXT_EXTENSION"])
async def test_by_default_a_prompt_loses_what_is_withheld_and_nothing_else(
    bridge, cognee, memory, kinds, kind, models, fresh, caplog
):
    async def prompt(client, name):
        await client.search(QUERY, kinds[kind], datasets=[ANA], top_k=3, session_id=f"{fresh}{name}")
        return answer_prompt(models)

    assert await prompt(memory, "unrated") == await prompt(cognee, "bare")
    await withhold_lisbon(bridge, memory)
    assert f"\n{LISBON}\n" not in await prompt(memory, "rated")
    assert LISBON in await prompt(cognee, "after")
    assert caplog.text.count("cannot be re-ranked") == 1


async def test_cited_ids_are_recorded_in_their_order(bridge, memory, kinds, fresh):
    [answer] = result = await memory.recall(
        QUERY, kinds.RAG_COMPLETION, datasets=[ANA], top_k=3, session_id=fresh, include_references=True
    )
    assert list(shown(bridge, result).values()) == [each["chunk_id"] for each in answer.metadata["evidence"]]


@pytest.mark.parametrize(
    "kind, mode", [*((kind, "concurrent") for kind in COMPLETIONS), ("HYBRID_COMPLETION", "sequential")]
)
async def test_a_withheld_memory_stays_out_of_the_prompt(
    bridge, cognee, opted_in, kinds, models, kind, mode, fresh, monkeypatch
):
    monkeypatch.setenv("SESSION_SEARCH_MODE", mode)
    memory = opted_in(rerank_context=True)
    options = {"datasets": [ANA], "top_k": 2}
    await cognee.recall(QUERY, kinds[kind], session_id=f"{fresh}bare", **options)
    bare = answer_prompt(models)
    first = await memory.recall(QUERY, kinds[kind], session_id=f"{fresh}first", **options)
    assert answer_prompt(models) == bare
    assert LISBON in bare

    stale = shown(bridge, first)[LISBON]
    bridge.outcome(first, "stale", memory_ids=[stale])
    second = await memory.recall(QUERY, kinds[kind], session_id=fresh, **options)
    assert LISBON not in answer_prompt(models)
    sources = shown(bridge, second)
    assert len(sources) == 2
    assert all(text in answer_prompt(models) for text in set(sources) & set(MEMORIES))
    [entry] = await cognee.session.get_session(fresh)
    assert stale not in entry.used_graph_element_ids["node_ids"]


@pytest.mark.parametrize("kind", ["CHUNKS", "CHUNKS_LEXICAL", "RAG_COMPLETION"])
async def test_only_context_is_reranked_too(bridge, opted_in, kinds, kind, fresh, models):
    memory = opted_in(rerank_context=True)
    options = {"datasets": [ANA], "top_k": 1, "only_context": True, "session_id": fresh}
    first = await memory.search(QUERY, kinds[kind], **options)
    [before] = shown(bridge, first)
    assert bridge.outcome(first, "wrong").forwarding == {"cognee": "unsupported"}
    [found] = await memory.search(QUERY, kinds[kind], **options)
    [after] = (text for text in MEMORIES if text in found["search_result"])
    assert after != before
    assert not models.prompts


@pytest.mark.parametrize("kind", COMPLETIONS[:2])
async def test_a_follow_up_keeps_the_hits_on_the_conversation(bridge, cognee, opted_in, kinds, kind, fresh):
    memory = opted_in(rerank_context=True)
    bridge.outcome(await memory.recall(QUERY, kinds.CHUNKS, datasets=[TWIN]), "missing")
    contexts = []
    for number, client in enumerate((cognee, memory)):
        session_id = f"{fresh}{number}"
        earlier = cognee.QAEntry(
            question="Is it by the river or the sea?", answer="The river, with her sister."
        )
        await cognee.remember(earlier, ANA, session_id=session_id, self_improvement=False)
        [found] = await client.search(
            "Lisbon or Madrid? Which floor?",
            kinds[kind],
            datasets=[ANA],
            top_k=3,
            session_id=session_id,
            verbose=True,
        )
        # Only the passages: hybrid's later sections quote others.
        contexts.append(found["context_result"].split("\n\n## ")[0])
    assert "near the river" in contexts[0]
    assert "near the river" in contexts[1]


async def test_each_dataset_is_reranked_on_its_own(bridge, opted_in, kinds):
    memory = opted_in(rerank_context=True)
    await withhold_lisbon(bridge, memory)
    found = await memory.search(QUERY, kinds.RAG_COMPLETION, datasets=[ANA, TWIN], top_k=1, verbose=True)
    contexts = {each["dataset_name"]: each["context_result"] for each in found}
    assert contexts[TWIN] == LISBON != contexts[ANA]
    assert set(shown(bridge, found)) == set(contexts.values())


async def test_the_opt_in_touches_no_other_caller(bridge, cognee, opted_in, kinds, fresh, tmp_path):
    from feedbackbridge_adapters.cognee import CogneeAdapter

    async def context(number, client):
        options = {"datasets": [ANA], "top_k": 1, "verbose": True, "session_id": f"{fresh}{number}"}
        return (await client.search(QUERY, kinds.RAG_COMPLETION, **options))[0]["context_result"]

    ours = opted_in(rerank_context=True)
    await withhold_lisbon(bridge, ours)
    with Bridge(tmp_path / "other.db", strict=True) as other:
        clients = ours, other.wrap(cognee, adapter=CogneeAdapter(rerank_context=True)), opted_in(), cognee
        contexts = await asyncio.gather(*(context(*each) for each in enumerate(clients)))
    assert contexts[0] in MEMORIES[1:]
    assert [each or None for each in contexts[1:]] == [LISBON, None, LISBON]


async def test_a_cancelled_call_leaves_nothing_behind(bridge, cognee, opted_in, kinds, fresh):
    memory = opted_in(rerank_context=True)
    await withhold_lisbon(bridge, memory)
    options = {"datasets": [ANA], "top_k": 1, "only_context": True, "session_id": fresh}
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            await memory.search(QUERY, kinds.CHUNKS, **options)
    [found] = await cognee.search(QUERY, kinds.CHUNKS, **options)
    assert found["search_result"] == LISBON


async def test_a_broken_ranking_still_withholds_and_answers_from_top_k(
    ledger_path, cognee, kinds, fresh, monkeypatch, caplog
):
    from feedbackbridge_adapters.cognee import CogneeAdapter

    with Bridge(ledger_path) as bridge:
        memory = bridge.wrap(cognee, adapter=CogneeAdapter(rerank_context=True))
        await withhold_lisbon(bridge, memory)
        monkeypatch.setattr("feedbackbridge._learning.ranking.rank", None)
        options = {"datasets": [ANA], "top_k": 1, "verbose": True, "session_id": fresh}
        [found] = await memory.search(QUERY, kinds.RAG_COMPLETION, **options)
    assert found["context_result"] == "Ana works where her brother lives."
    assert len(await cognee.session.get_session(fresh)) == 1
    assert "Could not rank" in caplog.text


async def test_the_examples_on_the_vendors_page(models, ledger_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("FEEDBACKBRIDGE_LEDGER", str(ledger_path))
    page = (pytestconfig.rootpath / "docs/vendors/cognee.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    async with names["bridge"]:
        assert LISBON in await names["prompt_for"](QUERY)
        await withhold_lisbon(names["bridge"], names["memory"])
        assert LISBON not in await names["prompt_for"](QUERY)
        await names["answer"](QUERY)
    assert MEMORIES[1] in answer_prompt(models)
    assert LISBON not in answer_prompt(models)


async def test_a_list_type_that_a_model_chose_is_searched_once(bridge, memory, kinds, models):
    await withhold_lisbon(bridge, memory)
    models.script("CHUNKS")
    hits = await memory.recall(QUERY, kinds.FEELING_LUCKY, datasets=[ANA], top_k=2)
    assert [hit.text == LISBON for hit in hits] == [False]
    assert len(models.prompts) == 1


@pytest.mark.parametrize("kind", ["CHUNKS", "RAG_COMPLETION"])
async def test_if_the_store_refuses_the_wider_search_the_callers_own_still_withholds(
    bridge, opted_in, kinds, models, fresh, monkeypatch, kind
):
    from cognee.infrastructure.databases.vector.lancedb.LanceDBAdapter import LanceDBAdapter

    memory, search = opted_in(rerank_context=True), LanceDBAdapter.search

    async def capped(self, *args, limit, **kwargs):
        if limit > 10:
            raise ValueError("Quota exceeded: number of results")
        return await search(self, *args, limit=limit, **kwargs)

    await withhold_lisbon(bridge, memory)
    monkeypatch.setattr(LanceDBAdapter, "search", capped)
    result = await memory.recall(QUERY, kinds[kind], datasets=[ANA], top_k=3, session_id=fresh)
    assert len(shown(bridge, result)) == 2
    assert LISBON not in shown(bridge, result)
