"""Streamable HTTP on both sides of the proxy. Every server here listens on a loopback port of its own."""

import os
import re
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from feedbackbridge import InvalidInputError
from feedbackbridge.cli import serve
from feedbackbridge.integrations.mcp._http import Http, check_exposure
from tests.mcp_server import toy
from tests.mcp_server.driving import COMMAND, find, ids, launched, rate

TOKEN = "a-token-of-enough-length"
HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    },
}


@contextmanager
def listening(ledger, *options, **env):
    command = [
        *COMMAND,
        "--ledger",
        ledger,
        "--http",
        "--port",
        "0",
        *options,
        "--tool",
        "find",
        "--",
        *toy.COMMAND,
    ]
    with subprocess.Popen(command, env={**os.environ, **env}, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.fullmatch(r"Serving MCP at (http://127\.0\.0\.1:\d+/mcp)\n", server.stderr.readline())[1]
        finally:
            server.terminate()
            log = server.stderr.read()
    assert server.returncode == 0
    assert TOKEN not in log


def status(url, **headers):
    headers = {"accept": "application/json, text/event-stream", **headers}
    return httpx2.post(url, json=HELLO, headers=headers, timeout=60, trust_env=False).status_code


@pytest.mark.slow
async def test_by_default_it_serves_loopback_and_checks_origin_and_host(ledger_path):
    with listening(ledger_path, "--allow-origin", "https://app.test") as url:
        async with Client(url) as newer, Client(url, mode="legacy") as older:
            await rate(older, await find(newer), "wrong", "n0")
            assert ids(await find(newer)) == ids(await find(older)) == ["n1", "n2", "n3"]
        assert status(url, origin="http://localhost:3000") == status(url, origin="https://app.test") == 200
        assert status(url, origin="https://other.test") == 403
        assert status(url, host="other.test") == 421


@pytest.mark.slow
async def test_a_token_is_required_once_it_is_set(ledger_path):
    with listening(ledger_path, FEEDBACKBRIDGE_MCP_TOKEN=TOKEN) as url:
        right = {"authorization": f"Bearer {TOKEN}"}
        assert status(url) == status(url, authorization=f"Bearer {TOKEN}x") == 401
        assert status(url, authorization=b"Bearer \xe9") == status(url, authorization=f"Basic {TOKEN}") == 401
        assert status(url, **right, origin="https://other.test") == 403
        assert status(url, **right, host="memory.test") == 200
        async with (
            httpx2.AsyncClient(headers=right, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            assert ids(await find(client)) == ["n0", "n1", "n2"]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "memory.test", ""])
def test_any_other_address_needs_a_token(host, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *args, **options: pytest.fail("It tried to listen."))
    with pytest.raises(InvalidInputError, match="FEEDBACKBRIDGE_MCP_TOKEN"):
        Http(host, 0, serve.listening, token=None, origins=[])
    with pytest.raises(InvalidInputError, match="too short"):
        Http(host, 0, serve.listening, token="short", origins=[])
    check_exposure(host, TOKEN)


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InvalidInputError, match="--port"):
        Http(*taken.getsockname(), serve.listening, token=None, origins=[])


@contextmanager
def upstream(seen, port=0):
    inner = toy.Toy().server().streamable_http_app()

    async def app(scope, receive, send):
        seen.update((name.decode(), value.decode()) for name, value in scope.get("headers", ()))
        await inner(scope, receive, send)

    bound = socket.create_server(("127.0.0.1", port))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=([bound],))
    thread.start()
    try:
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        yield bound.getsockname()[1]
    finally:
        server.should_exit = True
        thread.join()


@pytest.mark.slow
async def test_a_server_behind_a_url_gets_its_headers_and_may_restart(ledger_path):
    seen, env = {}, {"FEEDBACKBRIDGE_UPSTREAM_TOKEN": TOKEN, "TEAM": "blue"}
    with ExitStack() as first_run:
        port = first_run.enter_context(upstream(seen))
        options = "--url", f"http://127.0.0.1:{port}/mcp", "--header", "X-Team=TEAM", "--tool", "find"
        async with launched(ledger_path, *options, env=env) as client:
            await rate(client, await find(client), "wrong", "n0")
            assert (seen["authorization"], seen["x-team"]) == (f"Bearer {TOKEN}", "blue")
            first_run.close()
            with pytest.raises(MCPError, match=f"the server at 127.0.0.1:{port}"):
                await find(client)
            with upstream(seen, port):
                assert ids(await find(client)) == ["n1", "n2", "n3"]
