"""The real command, over stdio."""

import json
import subprocess
import sys

import pytest
from mcp import MCPError, types
from typer.testing import CliRunner

from feedbackbridge.cli import app
from tests.mcp_server import toy
from tests.mcp_server.driving import COMMAND, document, find, ids, launched, rate, recall_id

NOISY_CLIENT = """
import atexit, os
from pathlib import Path
from feedbackbridge.local import local_mem0

print("noise on import")
atexit.register(print, "noise at exit")

def make():
    os.system("echo noise from a child")
    memory = local_mem0(Path("mem0"), in_memory=True)
    memory.add("Ana lives in Lisbon.", user_id="ana", infer=False)
    return memory
"""


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_proxy_closes_the_loop_and_hands_on_environment_and_identity(bridge, ledger_path, mode):
    options = (
        "--tool",
        "find",
        "--items",
        "results",
        "--text-field",
        "text",
        "--scope",
        "ana",
        "--rater",
        "ana",
    )
    env = {"VENDOR_KEY": "k-1", "FEEDBACKBRIDGE_MCP_TOKEN": "ours-alone"}
    info = types.Implementation(name="editor", version="1")
    async with launched(
        ledger_path, *options, "--", *toy.COMMAND, env=env, mode=mode, client_info=info
    ) as client:
        await rate(client, await find(client), "wrong", "n0")
        after = await find(client)
        about = document(await client.call_tool("about", {"env": "VENDOR_KEY"}))
        assert document(await client.call_tool("about", {"env": "FEEDBACKBRIDGE_MCP_TOKEN"}))["env"] is None
    assert ids(after) == ["n1", "n2", "n3"]
    assert (about["env"], about["client"]) == ("k-1", "editor")
    [recall] = bridge.explain(recall_id(after)).recalls
    assert (recall.source, recall.scope, recall.candidates[-1].outcomes[0].rater) == ("toy-mcp", "ana", "ana")


@pytest.mark.slow
async def test_a_server_that_crashed_is_started_again(ledger_path):
    async with launched(ledger_path, "--tool", "find", "--", *toy.COMMAND) as client:
        with pytest.raises(MCPError, match="Try again"):
            await client.call_tool("crash")
        assert ids(await find(client)) == ["n0", "n1", "n2"]


@pytest.mark.slow
def test_nothing_but_protocol_reaches_stdout(ledger_path, tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY_CLIENT)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "memory_recall", "arguments": {"query": "Ana"}}},
    ]
    command = [*COMMAND, "--ledger", ledger_path, "--client", "noisy:make", "--scope", "ana"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as server:
        replies = []
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            replies += [json.loads(server.stdout.readline())] if "id" in message else []
        rest, log = server.communicate(timeout=120)
    assert "Lisbon" in replies[1]["result"]["content"][0]["text"]
    assert (rest, log.count("noise"), server.returncode) == ("", 3, 0)


@pytest.mark.slow
def test_a_server_that_does_not_start_gives_one_line(ledger_path):
    command = [*COMMAND, "--ledger", ledger_path, "--", sys.executable, "-c", "pass", "--key=sk-secret"]
    ended = subprocess.run(command, input="", capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout) == (1, "")
    [line] = ended.stderr.splitlines()
    assert line.startswith("error: Could not connect to")
    assert "sk-secret" not in line


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--url u -- server", "either a COMMAND or --url"),
        ("--preset mem0 --tool find -- server", "either --preset or --tool"),
        ("--preset mem0", "--preset needs a COMMAND or --url"),
        ("--id-field key -- server", "--id-field needs --tool"),
        ("--port 0", "--port needs --http"),
        ("--trust 2", "--trust must be a number from 0 to 1"),
        ("-- no-such-server", "Cannot find the command 'no-such-server'"),
        ("--preset zep -- sh", "Use one of basic-memory, cognee, graphiti, mem0"),
        ("--url sk-secret", "must begin with http"),
        ("--url u --header Authorization=sk-secret", "NAME=VARIABLE"),
        ("--client memory.py", "MODULE:ATTRIBUTE"),
    ],
)
def test_mistakes_are_named_before_anything_starts(arguments, said):
    ended = CliRunner().invoke(app, ["mcp", *arguments.split()])
    assert ended.exit_code in (1, 2)
    assert said in ended.stderr
    assert "sk-secret" not in ended.output


@pytest.mark.slow
def test_the_sdk_is_needed_only_to_run():
    script = (
        "import sys; sys.modules['mcp'] = None\n"
        "from feedbackbridge.cli import main\n"
        "sys.argv[1:] = ['mcp']; main()"
    )
    ended = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True)
    assert ended.returncode == 1
    assert "feedbackbridge[mcp]" in ended.stderr
    assert "Traceback" not in ended.stderr
