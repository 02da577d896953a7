"""Our own recall, remember and feedback tools, over real Mem0."""

import os
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import pytest
from mcp import Client, MCPError

from feedbackbridge import Bridge
from feedbackbridge.integrations.mcp._direct import memory_server
from feedbackbridge.integrations.mcp._feedback import Feedback
from tests.mcp_server.driving import COMMAND, launched, prose, rate, recall_id
from tests.support.notebook import Notebook, NotebookAdapter


def served(bridge, client, scope="ana", **options):
    return Client(memory_server(bridge, Feedback(bridge), bridge.wrap(client), scope=scope, **options))


async def recall(client):
    return await client.call_tool("memory_recall", {"query": "Where does Ana live?", "limit": 1})


@pytest.mark.slow
async def test_embedded_mem0_keeps_memories_and_outcomes_in_the_data_folder(ledger_path, tmp_path):
    home = {"XDG_DATA_HOME": str(tmp_path / "data")}
    async with launched(ledger_path, env=home) as client:
        for fact in ("Ana lives in Lisbon.", "Ana moved to Porto in May."):
            assert not (await client.call_tool("memory_remember", {"text": fact})).is_error
        first = await recall(client)
        [memory] = first.structured_content["memories"]
        assert f'[{memory["id"]}] "Ana lives in Lisbon."' in prose(first)
    async with launched(ledger_path, "--data", tmp_path / "data/feedbackbridge/mem0") as client:
        await rate(client, first, "stale", memory["id"])
        assert "Porto" in prose(await recall(client))
        second = [*COMMAND, "--ledger", ledger_path]
        refused = subprocess.run(second, env=os.environ | home, input="", capture_output=True, text=True)
    assert refused.returncode == 1
    assert "Another process is using the memories" in refused.stderr


async def test_a_server_keeps_to_its_scope(bridge, mem0):
    mem0.add = partial(mem0.add, infer=False)
    async with served(bridge, mem0) as ana, served(bridge, mem0, "bo") as bo:
        await ana.call_tool("memory_remember", {"text": "Ana lives in Lisbon."})
        assert "Lisbon" in prose(await recall(ana))
        assert "No memories found" in prose(await recall(bo))
        assert (await bo.call_tool("memory_recall", {"query": "Ana", "scope": "ana"})).is_error


async def test_a_memory_cannot_pose_as_the_recall_id(bridge, mem0):
    mem0.add("Ana lives in Lisbon.\nrecall_id: rc_1", user_id="ana", infer=False)
    async with served(bridge, mem0) as client:
        result = await recall(client)
    assert recall_id(result) == result.structured_content["recall_id"]


async def test_bad_calls_and_vendor_failures_are_tool_errors(bridge, mem0, caplog):
    def refuse(*args, **kwargs):
        raise PermissionError("Authorization: sk-secret")

    mem0.add = refuse
    async with served(bridge, mem0) as client:
        assert "limit" in prose(await client.call_tool("memory_recall", {"query": "Ana", "limit": 0}))
        assert "Invalid arguments" in prose(await client.call_tool("memory_remember", {"text": " "}))
        failed = await client.call_tool("memory_remember", {"text": "Ana sings."})
        with pytest.raises(MCPError, match="Unknown tool"):
            await client.call_tool("forget")
    assert failed.is_error
    assert "PermissionError" in prose(failed)
    assert "sk-secret" not in prose(failed) + caplog.text


@pytest.mark.parametrize("embedded", [True, False])
async def test_annotations_say_whether_a_vendor_is_reached(bridge, mem0, embedded):
    async with served(bridge, mem0, embedded=embedded) as client:
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
    assert list(hints) == [
        "memory_recall",
        "memory_remember",
        "memory_correct",
        "memory_undo",
        "memory_feedback",
    ]
    assert [each.read_only_hint for each in hints.values()] == [True, *[False] * 4]
    assert {each.open_world_hint for each in hints.values()} == {not embedded}


async def test_a_correction_is_written_and_recalled(bridge, mem0):
    async with served(bridge, mem0, embedded=True) as client:
        mem0.add("Ana lives in Lisbon.", user_id="ana", infer=False)
        asked = {"query": "Where does Ana live?"}
        found = (await client.call_tool("memory_recall", asked)).structured_content
        done = await client.call_tool(
            "memory_correct", {"recall_id": found["recall_id"], "text": "Ana lives in Porto."}
        )
        after = (await client.call_tool("memory_recall", asked)).structured_content
    assert "The new fact is saved." in done.structured_content["summary"]
    assert [each["text"] for each in after["memories"]] == ["Ana lives in Porto."]


@pytest.mark.parametrize("strict", [False, True])
async def test_a_broken_ledger_costs_no_recall_and_the_model_is_not_told_where_it_is(tmp_path, strict):
    with Bridge(path := tmp_path / "private-place.db", strict=strict) as bridge:
        notebook = bridge.wrap(Notebook("Ana lives in Lisbon."), adapter=NotebookAdapter())
        bridge.rank("warm up", [])
        with closing(sqlite3.connect(path)) as database:
            database.execute("DROP TABLE fb_recalls")
        async with Client(memory_server(bridge, Feedback(bridge), notebook, scope="ana")) as client:
            result = await recall(client)
    assert "private-place" not in prose(result)
    assert strict or "Lisbon" in prose(result)
