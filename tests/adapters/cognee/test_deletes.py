"""Deletes through the wrapped module erase our side too, and no more than that."""

from uuid import UUID

import pytest

from feedbackbridge import UnknownTargetError
from feedbackbridge.testing import MEMORIES, QUERY
from tests.support.cognee_engine import ANA, seed
from tests.support.sdk_methods import check_classified

pytestmark = pytest.mark.usefixtures("shared_datasets")


def held_texts(bridge, result):
    return {each.text for each in bridge.explain(result)}


def delete_by_forget(memory, dataset_id, data_id):
    return memory.forget(dataset_id=dataset_id, data_id=data_id)


def delete_by_datasets(memory, dataset_id, data_id):
    return memory.datasets.delete_data(dataset_id, data_id)


@pytest.mark.parametrize("delete", [delete_by_forget, delete_by_datasets])
async def test_a_deleted_document_takes_its_passages_and_facts(
    bridge, cognee, opted_in, kinds, fresh, delete
):
    memory = opted_in(rerank_context=True)
    await seed(cognee, fresh, MEMORIES[:3:2])
    results = [
        await memory.recall(QUERY, kind, datasets=[fresh], top_k=30)
        for kind in (kinds.CHUNKS, kinds.SUMMARIES, kinds.GRAPH_COMPLETION)
    ]
    elsewhere = await memory.recall(QUERY, kinds.GRAPH_COMPLETION, datasets=[ANA], top_k=60, session_id=fresh)
    kept = held_texts(bridge, elsewhere)
    assert "ana knows lisbon" in kept & held_texts(bridge, results[2])

    lisbon = results[0][0]
    await delete(memory, UUID(lisbon.dataset_id), UUID(lisbon.metadata["data_id"]))
    for result in results:
        remaining = str(held_texts(bridge, result)).lower()
        assert "lisbon" not in remaining
        assert "madrid" in remaining
    assert held_texts(bridge, elsewhere) == kept


@pytest.mark.parametrize("by_name", [True, False])
async def test_a_deleted_dataset_takes_its_scope(bridge, cognee, memory, kinds, fresh, by_name):
    await seed(cognee, fresh, MEMORIES[:1])
    doomed, other = [await memory.recall(QUERY, kinds.CHUNKS, datasets=[name]) for name in (fresh, ANA)]
    dataset_id = UUID(doomed[0].dataset_id)
    await (memory.forget(dataset=fresh) if by_name else memory.datasets.empty_dataset(dataset_id))
    with pytest.raises(UnknownTargetError):
        bridge.explain(doomed)
    assert held_texts(bridge, other) == set(MEMORIES)


async def test_forgetting_everything_is_about_one_user(bridge, cognee, memory, kinds, fresh):
    from cognee.modules.users.methods import create_user

    user = await create_user(f"{fresh}@example.com", "not-a-real-password")
    await seed(cognee, ANA, MEMORIES[:1], user=user)
    theirs, ours = [await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], user=u) for u in (user, None)]
    await memory.forget(everything=True, user=user)
    with pytest.raises(UnknownTargetError):
        bridge.explain(theirs)
    assert held_texts(bridge, ours) == set(MEMORIES)


async def test_withholding_outlasts_a_rebuilt_graph_and_new_ids(bridge, cognee, memory, kinds, fresh):
    await seed(cognee, fresh, MEMORIES[:1])
    [hit] = hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[fresh])
    bridge.outcome(hits, "stale")
    await memory.forget(dataset=fresh, memory_only=True)
    await cognee.cognify([fresh])
    assert await memory.recall(QUERY, kinds.CHUNKS, datasets=[fresh]) == []

    await cognee.forget(dataset=fresh, data_id=UUID(hit.metadata["data_id"]))
    await seed(cognee, fresh, MEMORIES[:1])
    [again] = await cognee.recall(QUERY, kinds.CHUNKS, datasets=[fresh])
    assert again.raw["id"] != hit.raw["id"]
    assert await memory.recall(QUERY, kinds.CHUNKS, datasets=[fresh]) == []


async def test_a_refused_delete_raises_cognees_error_and_erases_nothing(bridge, memory, kinds):
    from cognee.modules.data.exceptions import DatasetNotFoundError

    hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA])
    with pytest.raises(DatasetNotFoundError):
        await memory.forget(dataset="no_such_dataset")
    with pytest.raises(ValueError, match="not both"):
        await memory.forget(dataset=ANA, dataset_id=UUID(hits[0].dataset_id))
    assert held_texts(bridge, hits) == set(MEMORIES)


async def test_pruning_the_system_erases_the_source(bridge, cognee, memory, kinds, monkeypatch):
    async def prune(*_):
        """The real one would take the stores that the other tests share."""

    monkeypatch.setitem(cognee.prune.prune_system.__globals__, "_prune_system", prune)
    hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA])
    await memory.prune.prune_system(graph=False, vector=False)
    assert held_texts(bridge, hits) == set(MEMORIES)
    await memory.prune.prune_system(metadata=True)
    with pytest.raises(UnknownTargetError):
        bridge.explain(hits)


async def test_deleting_a_session_warns_that_its_questions_remain(cognee, memory, fresh, caplog):
    assert await memory.session.delete_session(fresh) is False
    assert "still holds the questions" not in caplog.text
    entry = cognee.QAEntry(question="Where does Ana live?", answer="In Lisbon.")
    await cognee.remember(entry, fresh, session_id=fresh, self_improvement=False)
    assert await memory.session.delete_session(fresh) is True
    assert "still holds the questions" in caplog.text


def test_every_public_function_is_classified(cognee):
    check_classified(cognee, "cognee", "cognee")
