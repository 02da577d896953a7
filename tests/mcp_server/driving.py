"""Ways to reach our servers with the official client."""

import json
import os
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from feedbackbridge.integrations.mcp._feedback import Feedback
from feedbackbridge.integrations.mcp._json import JsonLayout
from feedbackbridge.integrations.mcp._presets import Preset, SearchTool
from feedbackbridge.integrations.mcp._proxy import open_proxy
from feedbackbridge.integrations.mcp._upstream import Identity, Target

ROOT = Path(__file__).parents[2]
COMMAND = [str(Path(sys.executable).with_name("feedbackbridge")), "mcp"]


def mapping(layout=None, **settings):
    return Preset(name=None, searches={"find": SearchTool(read=(layout or JsonLayout()).read, **settings)})


@asynccontextmanager
async def proxied(bridge, upstream, preset=None, *, trust=None, scope=None, **client_options):
    """In this process. `upstream` is a server, or a function that gives a transport to one."""
    target = Target("the toy", upstream if callable(upstream) else lambda: upstream)
    async with (
        open_proxy(
            bridge, Feedback(bridge, trust=trust), target, Identity(), preset=preset, scope=scope
        ) as server,
        Client(server, **client_options) as client,
    ):
        yield client


def launched(ledger, *arguments, env=None, cwd=None, **client_options):
    """The real command, over stdio."""
    arguments = [*COMMAND[1:], *(["--ledger", str(ledger)] if ledger else []), *map(str, arguments)]
    parameters = StdioServerParameters(
        command=COMMAND[0], args=arguments, env={**os.environ, **(env or {})}, cwd=cwd
    )
    return Client(parameters, **client_options)


async def eventually(ask, is_there):
    """Waits for what another process does in the background."""
    with anyio.fail_after(60):
        while not is_there(answer := await ask()):
            await anyio.sleep(0.2)
    return answer


def prose(result):
    return "\n".join(block.text for block in result.content)


def document(result):
    return json.loads(result.content[0].text)


def recall_id(result):
    """As a model finds it: in the text."""
    return re.search(r"^recall_id: (\S+)$", prose(result), re.M)[1]


async def find(client, **arguments):
    return await client.call_tool("find", {"query": "How do we deploy?", **arguments})


def ids(result):
    return [hit["id"] for hit in document(result)["results"]]


async def rate(client, result, verdict, *memory_ids, **more):
    named = {"memory_ids": list(memory_ids)} if memory_ids else {}
    reply = await client.call_tool(
        "memory_feedback", {"recall_id": recall_id(result), "verdict": verdict, **named, **more}
    )
    assert not reply.is_error, prose(reply)
    return reply.structured_content
