"""Ratings forwarded to real Cognee, and read back from it."""

import asyncio
from uuid import UUID

import pydantic
import pytest

from feedbackbridge.testing import MEMORIES, QUERY
from tests.support.cognee_engine import ANA, TWIN, seed

pytestmark = pytest.mark.usefixtures("shared_datasets")


@pytest.fixture
def rate(bridge):
    async def rate_and_deliver(result, verdict, **details):
        receipt = await bridge.aoutcome(result, verdict, **details)
        await bridge.aflush()
        return bridge.receipt(receipt)

    return rate_and_deliver


async def scores(cognee, session_id, **options):
    return [entry.feedback_score for entry in await cognee.session.get_session(session_id, **options)]


async def weights(dataset_id, node_ids):
    from cognee.context_global_variables import set_database_global_context_variables
    from cognee.infrastructure.databases.graph import get_graph_engine

    async with set_database_global_context_variables(UUID(dataset_id)):
        return set((await (await get_graph_engine()).get_node_feedback_weights(node_ids)).values())


@pytest.mark.parametrize("rerank_context", [False, True])
async def test_a_rating_is_read_back_changed_and_retracted(
    bridge, cognee, opted_in, rate, fresh, rerank_context
):
    memory = opted_in(rerank_context=rerank_context)
    answer = await memory.recall(QUERY, datasets=[ANA], session_id=fresh)
    for verdict, reason, score in [("unhelpful", "too vague", 1), (0.5, None, 4), ("helpful", "spot on", 5)]:
        receipt = await rate(answer, verdict, reason=reason)
        assert receipt.forwarding == {"cognee": "sent"}
        [entry] = await cognee.session.get_session(fresh)
        assert (entry.feedback_score, entry.feedback_text or None) == (score, reason)
    assert await weights(answer[0].dataset_id, entry.used_graph_element_ids["node_ids"]) == {0.5}

    await bridge.aretract(receipt)
    await bridge.aflush()
    assert await scores(cognee, fresh) == [None]


@pytest.mark.parametrize("mode", ["concurrent", "sequential"])
async def test_concurrent_answers_each_get_their_own_rating(
    cognee, memory, kinds, models, rate, fresh, mode, monkeypatch
):
    monkeypatch.setenv("SESSION_SEARCH_MODE", mode)
    numbers = iter(range(100))
    monkeypatch.setattr(
        models, "respond", lambda prompt: None if prompt.schema else f"Answer {next(numbers)}"
    )
    asked = (memory.recall(QUERY, kinds.RAG_COMPLETION, datasets=[ANA], session_id=fresh) for _ in range(5))
    answers = await asyncio.gather(*asked)
    for answer, value in zip(answers, (-1, -0.5, 0.1, 0.5, 1), strict=True):
        await rate(answer, value)
    stored = {entry.answer: entry.feedback_score for entry in await cognee.session.get_session(fresh)}
    assert [stored[answer[0].text] for answer in answers] == [1, 2, 3, 4, 5]


async def test_identical_answers_do_not_share_an_entry(cognee, memory, kinds, rate, fresh):
    def ask(client):
        return client.recall(QUERY, kinds.RAG_COMPLETION, datasets=[ANA], session_id=fresh)

    await ask(cognee)
    first, second = await asyncio.gather(ask(memory), ask(memory))
    await ask(cognee)
    await rate(first, "helpful")
    await rate(second, "unhelpful")
    assert await scores(cognee, fresh) in ([None, 5, 1, None], [None, 1, 5, None])


async def test_without_a_session_each_datasets_default_one_is_rated(cognee, memory, kinds, rate):
    answers = await memory.search("Who lives with Ana?", kinds.RAG_COMPLETION, datasets=[ANA, TWIN])
    await rate(answers, "helpful")
    for answer in answers:
        assert await scores(cognee, f"default_session_{answer['dataset_id']}", last_n=1) == [5]


async def test_one_answer_from_two_datasets_keeps_each_ones_sources(bridge, memory, kinds, fresh):
    options = {"datasets": [ANA, TWIN], "top_k": 1}
    answers = await memory.recall(QUERY, kinds.RAG_COMPLETION, session_id=fresh, **options)
    hits = await memory.recall(QUERY, kinds.CHUNKS, **options)
    bridge.outcome(answers, "stale", memory_ids=[hit.raw["id"] for hit in hits])
    assert MEMORIES[0] not in [hit.text for hit in await memory.recall(QUERY, kinds.CHUNKS, **options)]


class Place(pydantic.BaseModel):
    city: str


@pytest.mark.parametrize(
    "method, kind, options",
    [
        ("recall", "GRAPH_COMPLETION", {"include_references": True}),
        ("search", "HYBRID_COMPLETION", {"include_references": True, "verbose": True}),
        ("recall", "RAG_COMPLETION", {"response_model": Place}),
        ("search", "RAG_COMPLETION", {"retriever_specific_config": {"response_model": Place}}),
    ],
)
async def test_cited_and_structured_answers_find_their_entry(
    cognee, memory, rate, fresh, method, kind, options
):
    ask = getattr(memory, method)
    await rate(
        await ask(QUERY, cognee.SearchType[kind], datasets=[ANA], session_id=fresh, **options), "wrong"
    )
    assert await scores(cognee, fresh) == [1]


async def test_the_rating_goes_to_the_session_of_the_user_who_asked(cognee, memory, kinds, rate, fresh):
    from cognee.modules.users.methods import create_user

    user = await create_user(f"{fresh}@example.com", "not-a-real-password")
    await seed(cognee, fresh, MEMORIES[:1], user=user)
    await rate(await memory.recall(QUERY, kinds.RAG_COMPLETION, user=user, session_id=fresh), "helpful")
    assert await scores(cognee, fresh, user=user) == [5]


async def test_hits_have_no_entry_to_rate(cognee, memory, kinds, rate, fresh):
    hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], session_id=fresh)
    assert (await rate(hits, "helpful")).forwarding == {"cognee": "unsupported"}
    assert await scores(cognee, fresh) == []


async def test_a_rating_for_a_deleted_session_fails_visibly(cognee, memory, kinds, rate, fresh):
    answer = await memory.recall(QUERY, kinds.RAG_COMPLETION, datasets=[ANA], session_id=fresh)
    await cognee.session.delete_session(fresh)
    assert (await rate(answer, "helpful")).forwarding == {"cognee": "failed"}


async def test_weights_move_once_without_a_new_chunk_and_move_back(
    bridge, cognee, opted_in, kinds, models, rate, fresh
):
    await seed(cognee, fresh, MEMORIES[:3])
    memory = opted_in(apply_weights=True)

    async def best_triplet():
        options = {"top_k": 1, "feedback_influence": 0.9, "only_context": True, "verbose": True}
        [found] = await cognee.search(QUERY, kinds.GRAPH_COMPLETION, datasets=[fresh], **options)
        return found["context_result"]

    before = await best_triplet()
    answer = await memory.recall(QUERY, kinds.GRAPH_COMPLETION, datasets=[fresh], top_k=1, session_id=fresh)
    [entry] = await cognee.session.get_session(fresh)
    used = answer[0].dataset_id, entry.used_graph_element_ids["node_ids"]
    models.reset()

    await rate(answer, "unhelpful")
    assert await weights(*used) == {0.45}
    assert await best_triplet() != before
    await rate(answer, "unhelpful", reason="The same score, sent again")
    assert await weights(*used) == {0.45}
    receipt = await rate(answer, "helpful")
    assert await weights(*used) == {0.55}, "Cognee alone would stack the two"
    await bridge.aretract(receipt)
    await bridge.aflush()
    assert await weights(*used) == {0.5}
    assert await best_triplet() == before
    await rate(answer, "helpful")
    assert await weights(*used) == {0.55}

    assert not models.prompts
    chunks = await cognee.recall(QUERY, kinds.CHUNKS, datasets=[fresh])
    assert sorted(chunk.text for chunk in chunks) == sorted(MEMORIES[:3])


@pytest.mark.parametrize(
    "apply_weights, kind, influence, moves",
    [
        (True, "GRAPH_COMPLETION", 0.2, True),
        (True, "HYBRID_COMPLETION", 0.2, True),
        (True, "GRAPH_COMPLETION", 0, False),
        (True, "RAG_COMPLETION", 0.2, False),
        (False, "GRAPH_COMPLETION", 0.2, False),
    ],
)
async def test_a_rating_counts_as_cognees_only_where_it_ranks_by_it(
    bridge, opted_in, kinds, fresh, apply_weights, kind, influence, moves
):
    from feedbackbridge._ledger import recalls

    memory = opted_in(apply_weights=apply_weights)
    answer = await memory.recall(
        QUERY, kinds[kind], datasets=[ANA], session_id=fresh, feedback_influence=influence
    )
    bridge.explain(answer)
    with bridge._ledger.database.read() as session:
        [recall] = recalls.resolve(session, bridge.recall_id(answer))
    assert recall.route["moves_ranking"] is moves


@pytest.mark.parametrize(
    "apply_weights, influence, finding",
    [
        (False, 0.0, None),
        (True, 0.2, None),
        (True, 0.0, "ignores the weights"),
        (False, 0.2, "as well as ours"),
    ],
)
def test_diagnosis_of_the_feedback_influence(cognee, monkeypatch, apply_weights, influence, finding):
    from cognee.base_config import get_base_config

    from feedbackbridge_adapters.cognee import CogneeAdapter

    monkeypatch.setattr(get_base_config(), "default_feedback_influence", influence)
    with pytest.raises(StopIteration) as finished:
        next(CogneeAdapter(apply_weights=apply_weights).diagnose(cognee))
    assert [finding in each for each in finished.value.value] == ([True] if finding else [])
