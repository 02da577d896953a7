"""Corrections, marks and listings on real Cognee: its local stores, and its server."""

import asyncio
from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest

from feedbackbridge import Bridge
from feedbackbridge._search.intercept.discovery import find_adapter
from feedbackbridge.adapter import Fact, WriteRefusedError
from feedbackbridge.testing import MEMORIES, QUERY
from tests.support import cognee_engine
from tests.support.cognee_engine import ANA
from tests.support.flows import all_pages, run

LISBON, PORTO = MEMORIES[0], "Ana lives in Porto."


def in_a_thread(function, *args):
    """Cognee's stores are tied to the test's event loop, so the flow waits for it from a thread."""
    loop = asyncio.get_running_loop()
    return asyncio.to_thread(
        function, *args, lambda call: asyncio.run_coroutine_threadsafe(call, loop).result()
    )


@pytest.mark.usefixtures("shared_datasets")
async def test_a_fact_goes_into_another_users_dataset_with_the_old_node_sets(
    bridge, cognee, memory, kinds, fresh
):
    from cognee.modules.users.methods import create_user
    from cognee.tasks.ingestion.data_item import DataItem

    user = await create_user(f"{fresh}@example.com", "not-a-real-password")
    old = DataItem(LISBON, external_metadata={"topic": "home", "city": "Lisbon"})
    await cognee.add(old, fresh, user=user, node_set=["home"])
    await cognee.cognify([fresh], user=user)
    before = len(await cognee.datasets.list_datasets())
    hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[fresh], user=user)
    fix = await bridge.acorrect(hits, PORTO, memory_ids=[hits[0].raw["id"]], client=memory)
    assert (fix.write, UUID(fix.scope)) == ("written", UUID(hits[0].dataset_id))
    [hit] = await memory.recall(QUERY, kinds.CHUNKS, datasets=[fresh], user=user, node_name=["home"])
    assert hit.text == PORTO
    assert "topic" in str(hit.raw["external_metadata"]) and "Lisbon" not in str(hit.raw["external_metadata"])
    assert len(await cognee.datasets.list_datasets()) == before


@pytest.mark.usefixtures("shared_datasets")
async def test_no_dataset_is_created_and_no_node_set_is_guessed(cognee, fresh):
    either = {"node_sets": ["ana", "handbook"], "all_sets": False, "searched": ANA}
    for scope, context, cause in (fresh, {}, "creates none"), (ANA, either, "several node sets"):
        fact = Fact(text=PORTO, scope=scope, like=None, context=context)
        with pytest.raises(WriteRefusedError, match=cause):
            await in_a_thread(run, find_adapter(cognee).write_fact(cognee, fact))
    assert fresh not in [each.name for each in await cognee.datasets.list_datasets()]


@pytest.mark.usefixtures("shared_datasets")
async def test_a_dataset_is_listed_page_by_page_with_dates(cognee, monkeypatch):
    monkeypatch.setattr("feedbackbridge_adapters.cognee._facts._FIRST_PAGE", 4)
    pages = await in_a_thread(all_pages, cognee, ANA)
    assert [len(page) for page in pages] == [4, 2]
    assert sorted(each.text for page in pages for each in page) == sorted(MEMORIES)
    assert timedelta(0) < datetime.now(UTC) - pages[0][0].created_at < timedelta(days=1)


@pytest.mark.usefixtures("shared_datasets")
@pytest.mark.parametrize("kind", ["CHUNKS", "RAG_COMPLETION", "HYBRID_COMPLETION", "GRAPH_COMPLETION"])
async def test_finished_context_is_marked(ledger_path, cognee, kinds, kind, fresh):
    async with Bridge(ledger_path, strict=True, on_wrong="demote") as bridge:
        memory = bridge.wrap(cognee)
        await bridge.aoutcome(await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=1), "wrong")
        [found] = await memory.search(QUERY, kinds[kind], datasets=[ANA], only_context=True, session_id=fresh)
    assert f"] {LISBON}" in str(found["search_result"])
    assert f"] {MEMORIES[1]}" not in str(found["search_result"])


async def test_a_mark_never_goes_back_to_cognee(bridge, cognee, fresh, monkeypatch):
    from cognee.tasks.ingestion.data_item import DataItem

    async def add(data, dataset_name):
        return data

    monkeypatch.setattr(cognee, "add", add)
    marked = f"[outdated] {LISBON}"
    assert await bridge.wrap(cognee).add([marked, DataItem(marked)], fresh) == [LISBON, DataItem(LISBON)]


@pytest.mark.live
async def test_on_a_server_a_fact_gets_its_node_set_and_context_loses_the_old_line(
    ledger_path, cognee, kinds
):
    with cognee_engine.server() as (url, key):
        await cognee.serve(url, key)
        try:
            async with Bridge(ledger_path, strict=True) as bridge:
                memory = bridge.wrap(cognee)
                await memory.remember(list(MEMORIES[:2]), ANA, self_improvement=False)
                hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=1)
                await bridge.aoutcome(hits, "wrong")
                for method in memory.search, memory.recall:
                    context = str(await method(QUERY, kinds.CHUNKS, datasets=[ANA], only_context=True))
                    assert MEMORIES[1] in context and LISBON not in context

                home = {"datasets": [ANA], "node_name": ["home"]}
                nothing = await memory.recall(QUERY, kinds.CHUNKS, **home)
                assert (await bridge.acorrect(nothing, PORTO, client=memory)).write == "written"
                assert [hit["text"] for hit in await memory.recall(QUERY, kinds.CHUNKS, **home)] == [PORTO]
                [listed] = await in_a_thread(all_pages, cognee, ANA)
                assert sorted(each.text for each in listed) == sorted([*MEMORIES[:2], PORTO])
        finally:
            await cognee.disconnect()


async def test_without_access_control_a_fact_goes_to_the_dataset_that_was_asked_for(
    bridge, cognee, memory, kinds, fresh, monkeypatch
):
    monkeypatch.setenv("ENABLE_BACKEND_ACCESS_CONTROL", "false")
    await cognee_engine.seed(cognee, fresh, ["Bo's boat is red."])
    hits = await memory.search("What colour is Bo's boat?", kinds.CHUNKS, datasets=[fresh], top_k=1)
    fix = await bridge.acorrect(hits, "Bo's boat is blue.", memory_ids=[hits[0]["id"]], client=memory)
    assert fix.write == "written"
    [dataset] = [each for each in await cognee.datasets.list_datasets() if each.name == fresh]
    assert len(await cognee.datasets.list_data(dataset.id)) == 2
    # The other test without access control shares this store.
    await cognee.forget(dataset=fresh)
