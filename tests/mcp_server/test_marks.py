"""Marks in each form of result, and in listings."""

import json

import pytest
from mcp import Client

from feedbackbridge import Bridge
from feedbackbridge.integrations.mcp._direct import memory_server
from feedbackbridge.integrations.mcp._feedback import Feedback
from tests.mcp_server.driving import document, find, mapping, prose, proxied, rate, recall_id
from tests.mcp_server.test_presets import basic_memory, cognee, stand_in, wrapped
from tests.mcp_server.toy import NOTES, Toy, both, text, tool
from tests.support.moves import MovesJudge


@pytest.fixture
def demoting(ledger_path):
    with Bridge(ledger_path, on_wrong="demote", strict=True) as bridge:
        yield bridge


@pytest.mark.parametrize(
    "shape",
    [both, lambda hits: text(*hits, structured={"result": hits}), lambda hits: wrapped(json.dumps(hits))],
    ids=["object", "block for each", "string"],
)
async def test_every_copy_of_a_json_hit_is_marked(demoting, shape):
    async with proxied(demoting, Toy(shape, notes=NOTES[:3]).server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n2")
        after = await find(client)
    for copy in (prose(after), str(after.structured_content)):
        assert copy.count("[disputed] Note 2") == copy.count("Note 2") == copy.count("[disputed]") == 1


async def test_cognees_paragraphs_are_marked(demoting):
    asked = {"query": "Where?", "search_type": "CHUNKS"}
    async with proxied(demoting, cognee([], ["Lisbon", "Porto"])) as client:
        first = await client.call_tool("recall", asked)
        await rate(client, first, "wrong", next(iter(demoting.explain(recall_id(first)))).id)
        after = await client.call_tool("recall", asked)
    assert after.content[0].text == "2 memories found\n[graph] Porto\n\n[graph] [disputed] Lisbon"


@pytest.mark.parametrize(
    ("output", "marked"), [("text", "### [disputed] Home"), ("json", '"[disputed] Lisbon')]
)
async def test_basic_memorys_notes_are_marked(demoting, output, marked):
    asked = {"query": "Where?", "output_format": output}
    async with proxied(demoting, basic_memory({"old": "Lisbon", "new": "Porto"})) as client:
        await rate(client, await client.call_tool("search_notes", asked), "wrong", "old")
        after = prose(await client.call_tool("search_notes", asked))
    assert after.index("Porto") < after.index(marked) < after.index("Lisbon")


async def test_listings_keep_a_withheld_memory_and_writes_lose_its_mark(bridge):
    hits = [{"id": city, "memory": city, "user_id": "ana"} for city in ("Lisbon", "Porto")]

    def answer(name, **arguments):
        replies = {"get_memory": hits[0], "update_memory": arguments}
        return wrapped(json.dumps(replies.get(name, {"results": hits})))

    async with proxied(
        bridge, stand_in(answer, tool("search_memories", query={}, filters={})), scope="ana"
    ) as client:
        await rate(client, await client.call_tool("search_memories", {"query": "Where?"}), "wrong", "Lisbon")
        listed = await client.call_tool("get_memories", {})
        one = await client.call_tool("get_memory", {"memory_id": "Lisbon"})
        written = await client.call_tool("update_memory", {"text": document(one)["memory"]})
    assert [each["memory"] for each in document(listed)["results"]] == ["[withheld] Lisbon", "Porto"]
    assert json.loads(one.structured_content["result"]) == document(one) == document(listed)["results"][0]
    assert document(written) == {"text": "Lisbon"}


async def test_our_own_server_marks_what_a_newer_fact_ends(ledger_path, mem0):
    mem0.add("Ana lives in Lisbon.", user_id="ana", infer=False)
    with Bridge(ledger_path, judge=MovesJudge()) as bridge:
        memory = bridge.wrap(mem0)
        memory.add("Ana moved to Porto.", user_id="ana", infer=False)
        await bridge.aflush()
        async with Client(memory_server(bridge, Feedback(bridge), memory, scope="ana")) as client:
            found = await client.call_tool("memory_recall", {"query": "Where does Ana live?"})
    texts = [each["text"] for each in found.structured_content["memories"]]
    assert texts == ["Ana moved to Porto.", "[outdated] Ana lives in Lisbon."]
    assert texts[1] in prose(found)
