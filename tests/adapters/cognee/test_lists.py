"""The search types that return hits, on real Cognee."""

import asyncio
from uuid import UUID

import pytest

from feedbackbridge import UnsupportedClientError
from feedbackbridge.testing import MEMORIES, QUERY
from tests.support.cognee_engine import ANA, TWIN, seed

pytestmark = pytest.mark.usefixtures("shared_datasets")


def texts(hits):
    return [hit.text for hit in hits]


@pytest.mark.parametrize("kind", ["SUMMARIES", "CHUNKS_LEXICAL"])
async def test_the_other_list_types_are_reranked(bridge, memory, kinds, kind):
    before = await memory.recall(QUERY, kinds[kind], datasets=[ANA], top_k=1)
    bridge.outcome(before, "wrong")
    [after] = await memory.recall(QUERY, kinds[kind], datasets=[ANA], top_k=1)
    assert after.raw["id"] != before[0].raw["id"]
    assert after.search_type == kind


async def test_top_k_counts_per_dataset_and_one_id_stands_for_all(bridge, memory, kinds):
    def search():
        return memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA, TWIN], top_k=2)

    before = await search()
    bridge.outcome(bridge.recall_id(before), "stale", memory_ids=[before[2].raw["id"]])
    after = await search()
    assert [hit.dataset_name for hit in after] == [hit.dataset_name for hit in before]
    assert after[:2] == before[:2]
    assert before[2].text not in texts(after[2:])


async def test_learning_follows_the_dataset_however_it_is_asked_for(bridge, memory, kinds):
    [hit] = by_name = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=1)
    bridge.outcome(by_name, "stale")
    # By id, through the other call, and with every argument by position.
    arguments = QUERY, kinds.CHUNKS, None, None, [UUID(hit.dataset_id)], "answer_simple_question.txt", None, 2
    [found] = await memory.search(*arguments)
    assert len(found["search_result"]) == 2
    assert hit.text not in [each["text"] for each in found["search_result"]]

    bridge.erase(scope=ANA)
    assert await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=1) == by_name


async def test_two_users_datasets_of_one_name_are_two_scopes(bridge, cognee, memory, kinds, fresh):
    from cognee.modules.users.methods import create_user

    other = await create_user(f"{fresh}@example.com", "not-a-real-password")
    await seed(cognee, ANA, MEMORIES[:1], user=other)
    bridge.outcome(await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=1), "wrong")
    assert texts(await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], user=other)) == [MEMORIES[0]]
    assert MEMORIES[0] not in texts(await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA]))


@pytest.mark.parametrize("kind", ["CHUNKS", "CHUNKS_LEXICAL"])
async def test_every_view_of_a_verbose_result_is_cut_alike(bridge, cognee, memory, kinds, kind):
    options = {"datasets": [ANA], "verbose": True}
    bridge.outcome(await memory.search(QUERY, kinds[kind], top_k=1, **options), "stale")
    [ours] = await memory.search(QUERY, kinds[kind], top_k=2, **options)
    [theirs] = await cognee.search(QUERY, kinds[kind], top_k=3, **options)
    assert ours == theirs | {
        "text_result": theirs["text_result"][1:],
        "objects_result": theirs["objects_result"][1:],
        "context_result": theirs["context_result"].split("\n", 1)[1],
    }


async def test_a_list_type_that_cognees_router_chose_is_reranked(bridge, memory, models):
    before = await memory.recall('"third floor"', datasets=[ANA], top_k=1)
    assert texts(before) == ["Ana lives on the third floor."]
    bridge.outcome(before, "wrong")
    [after] = await memory.recall('"third floor"', datasets=[ANA], top_k=1)
    assert (after.search_type, after.source) == ("CHUNKS_LEXICAL", "graph")
    assert after.text != before[0].text
    assert not models.prompts


async def test_session_entries_keep_their_place_and_count(bridge, cognee, memory, kinds, fresh):
    for number in range(3):
        entry = cognee.QAEntry(question=QUERY, answer=f"Answer {number}")
        await cognee.remember(entry, ANA, session_id=fresh, self_improvement=False)
    options = {"datasets": [ANA], "top_k": 2, "session_id": fresh, "scope": ["session", "graph"]}
    before = await memory.recall(QUERY, kinds.CHUNKS, **options)
    bridge.outcome(before, "stale", memory_ids=[before[2].raw["id"]])
    after = await memory.recall(QUERY, kinds.CHUNKS, **options)
    assert [each.source for each in after] == ["session", "session", "graph", "graph"]
    assert after[:3] == [*before[:2], before[3]]


async def test_the_search_goes_deeper_when_too_much_is_withheld(bridge, memory, kinds, monkeypatch):
    monkeypatch.setattr("feedbackbridge._search.service.MIN_DEPTH", 1)
    hits = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=4)
    bridge.outcome(hits, "wrong", memory_ids=[hit.raw["id"] for hit in hits])
    found = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA, TWIN], top_k=1)
    by_dataset = {hit.dataset_name: hit.text for hit in found}
    assert by_dataset[ANA] not in texts(hits)
    assert by_dataset[TWIN] == hits[0].text


async def test_an_empty_result_can_be_reported_as_missing(bridge, memory, kinds):
    nothing = await memory.recall(QUERY, kinds.CHUNKS, datasets=[ANA], node_name=["no such tag"])
    assert nothing == []
    assert bridge.outcome(nothing, "missing").forwarding == {"cognee": "unsupported"}


async def test_a_failed_look_up_leaves_the_caller_with_cognees_results(
    ledger_path, cognee, kinds, monkeypatch, caplog
):
    from feedbackbridge import Bridge

    async def broken(*_):
        raise OSError("The database is away.")

    with Bridge(ledger_path) as bridge:
        bridge.outcome(await bridge.wrap(cognee).recall(QUERY, kinds.CHUNKS, datasets=[ANA]), "missing")
        monkeypatch.setattr("feedbackbridge_adapters.cognee._local.get_datasets", broken)
        hits = await bridge.wrap(cognee).recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=2)
    assert hits == await cognee.recall(QUERY, kinds.CHUNKS, datasets=[ANA], top_k=2)
    assert "Could not handle a cognee call" in caplog.text


async def test_without_access_control_all_datasets_are_one_scope(
    bridge, cognee, memory, kinds, fresh, monkeypatch, caplog
):
    monkeypatch.setenv("ENABLE_BACKEND_ACCESS_CONTROL", "false")
    await seed(cognee, f"{fresh}a", MEMORIES[:1])
    await seed(cognee, f"{fresh}b", MEMORIES[1:2])
    flat = await memory.search(QUERY, kinds.CHUNKS, datasets=[f"{fresh}b"], top_k=1)
    assert [hit["text"] for hit in flat] == [MEMORIES[0]], "Cognee ignores `datasets` here"
    assert "access control is off" in caplog.text

    bridge.outcome(flat, "stale")
    flat = await memory.search(QUERY, kinds.CHUNKS, top_k=1)
    assert [hit["text"] for hit in flat] == [MEMORIES[1]]
    [verbose] = await memory.search(QUERY, kinds.CHUNKS, top_k=1, verbose=True)
    assert verbose["context_result"] == MEMORIES[1]
    assert texts(await memory.recall(QUERY, kinds.CHUNKS, datasets=[f"{fresh}a"])) == [MEMORIES[1]]

    answer = await memory.search(QUERY, kinds.RAG_COMPLETION, datasets=[f"{fresh}a"])
    receipt = bridge.outcome(answer, "helpful")
    await bridge.aflush()
    assert bridge.receipt(receipt).forwarding == {"cognee": "sent"}

    # Deleting one dataset must not erase what was learned about the other.
    await memory.forget(dataset=f"{fresh}b")
    assert await memory.search(QUERY, kinds.CHUNKS) == []


async def test_the_plain_search_and_write(bridge, memory, fresh, tmp_path):
    assert (await bridge.asearch(memory, QUERY, scope=fresh)).items == []
    private = tmp_path / "private.txt"
    private.write_text("Not for the memory.")
    await bridge.aremember(memory, str(private), scope=fresh)
    chat = [{"role": "user", "content": "I live in Porto."}, {"role": "assistant", "content": "Noted."}]
    await bridge.aremember(memory, chat, scope=fresh)
    # From sync code too, which runs Cognee on another event loop.
    recall = await asyncio.to_thread(bridge.search, memory, QUERY, scope=fresh)
    assert {item.text for item in recall.items} == {str(private), "user: I live in Porto.\nassistant: Noted."}


def test_only_the_module_can_be_wrapped(bridge, cognee):
    from cognee.api.v1.serve.cloud_client import CloudClient

    with pytest.raises(UnsupportedClientError, match=r"bridge\.wrap\(cognee\)"):
        bridge.wrap(CloudClient("http://127.0.0.1:9", "unused"))
