"""All that is not a search reaches the client as the server gave it."""

import pytest
from mcp import Client, MCPError, types
from mcp.client._memory import InMemoryTransport

from tests.mcp_server.driving import document, find, mapping, prose, proxied
from tests.mcp_server.toy import INSTRUCTIONS, Toy, tool

pytestmark = pytest.mark.parametrize("mode", ["auto", "legacy"])


class OlderServer(InMemoryTransport):
    """Knows only the initialize handshake, as servers on version 1 of the SDK do."""

    async def __aenter__(self):
        read, write = await super().__aenter__()
        send = write.send

        async def without_discovery(item):
            if getattr(item.message, "method", None) == "server/discover":
                item.message.method, item.message.params = "unknown", None
            await send(item)

        return read, _Sending(write, without_discovery)


class _Sending:
    def __init__(self, stream, send):
        self.send, self.aclose = send, stream.aclose

    async def __aenter__(self):
        return self

    async def __aexit__(self, *details):
        await self.aclose()


async def everything(client):
    completion = types.PromptReference(name="greet"), {"name": "to", "value": "A"}
    return [
        (await client.list_prompts()).prompts,
        (await client.get_prompt("greet", {"to": "Ana"})).messages,
        (await client.list_resources()).resources,
        (await client.list_resource_templates()).resource_templates,
        (await client.read_resource("toy://one")).contents,
        (await client.complete(*completion)).completion,
        (await client.list_tools(cursor="rest")).tools,
        (await client.call_tool("echo", {"kept": None, "deep": [{"é": 1}]})).content,
    ]


async def test_prompts_resources_and_other_tools_equal_the_servers(bridge, mode):
    async with (
        Client(Toy().server(), mode=mode) as direct,
        proxied(bridge, Toy().server(), mapping(), mode=mode) as client,
    ):
        assert await everything(client) == await everything(direct)
        assert client.instructions.startswith(INSTRUCTIONS)
        assert "memory_feedback" in client.instructions
        assert [each.name for each in (await client.list_tools()).tools] == [
            "find",
            "echo",
            *("memory_correct", "memory_undo", "memory_feedback"),
        ]


async def test_progress_metadata_and_errors_are_relayed(bridge, mode):
    progress = []

    async def note(*report):
        progress.append(report)

    async with proxied(bridge, Toy().server(), mapping(), mode=mode) as client:
        echoed = await client.call_tool("echo", {}, progress_callback=note, meta={"trace": "t-1"})
        with pytest.raises(MCPError, match="No tool absent") as raised:
            await client.call_tool("absent")
    assert echoed.structured_content == {"trace": "t-1"}
    assert progress == [(1, 2, "half")]
    assert raised.value.code == types.INVALID_PARAMS


async def answer(context, params):
    assert params.message == "Who?"
    return types.ElicitResult(action="accept", content={"name": "Ana"})


async def test_a_request_for_input_reaches_the_user(bridge, mode):
    async with proxied(bridge, Toy().server(), mapping(), mode=mode, elicitation_callback=answer) as client:
        assert prose(await client.call_tool("ask")) == "Ana"


async def test_an_older_server_works_and_can_ask_an_older_client(bridge, mode):
    server = Toy().server()
    async with proxied(
        bridge, lambda: OlderServer(server), mapping(), mode=mode, elicitation_callback=answer
    ) as client:
        assert document(await find(client))["count"] == 3
        if mode == "legacy":
            assert prose(await client.call_tool("ask")) == "Ana"
        else:
            with pytest.raises(MCPError, match="cannot be asked"):
                await client.call_tool("ask")


async def test_the_servers_own_feedback_tool_stays_reachable(bridge, mode):
    toy = Toy()
    toy.tools[1] = tool("memory_feedback")
    async with proxied(bridge, toy.server(), mapping(), mode=mode) as client:
        names = [each.name for each in (await client.list_tools()).tools]
        assert names == [
            "find",
            "upstream_memory_feedback",
            "memory_correct",
            "memory_undo",
            "memory_feedback",
        ]
        assert document(await client.call_tool("upstream_memory_feedback", {"theirs": 1})) == {"theirs": 1}
