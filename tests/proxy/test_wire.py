"""The proxy as a piece of HTTP: what passes, what is refused, and what a bad upstream costs."""

import asyncio
import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse
from typer.testing import CliRunner

from feedbackbridge.cli import app
from feedbackbridge.server._http import MAX_BODY

from .conftest import KEY, SEARCH, rows, served

HITS = {"results": [{"id": "m1", "memory": "Ana lives in Lisbon.", "user_id": "ana"}]}


class Scripted:
    """An upstream under /mem0. A request that says "slow", and the end of a stream, wait for `go_on`."""

    def __init__(self):
        self.seen, self.go_on, self.waiting = [], threading.Event(), threading.Semaphore(0)

    async def __call__(self, scope, receive, send):
        if scope["type"] == "http":
            request = Request(scope, receive)
            self.seen.append((request, await request.body()))
            await (await self._respond(*self.seen[-1]))(scope, receive, send)

    async def _wait(self):
        self.waiting.release()
        while not self.go_on.is_set():
            await asyncio.sleep(0.05)

    async def _events(self):
        yield b"data: first\n\n"
        await self._wait()
        yield b"data: last\n\n"

    async def _respond(self, request, body):
        path = request.url.path.removeprefix("/mem0")
        if b"slow" in body or "slow" in path + request.headers["authorization"]:
            await self._wait()
        if path == "/v1/ping/":
            return JSONResponse({"status": "ok", "org_id": "org", "project_id": "shop"})
        if path == "/events":
            return StreamingResponse(self._events(), media_type="text/event-stream")
        if path == "/moved":
            return RedirectResponse(f"{self.url}/there")
        content = json.dumps(HITS).encode() if path == SEARCH else body
        hops = {"Connection": "X-Hop", "X-Hop": "1", "Set-Cookie": "session=ana", "X-Request-Id": "7"}
        return Response(
            gzip.compress(content), 200 if path == SEARCH else 418, {"Content-Encoding": "gzip", **hops}
        )


@pytest.fixture
def upstream():
    scripted = Scripted()
    with served(scripted) as url:
        scripted.url = f"{url}/mem0"
        try:
            yield scripted
        finally:
            scripted.go_on.set()


def raw(caller, target, headers=None):
    """httpx would tidy the path before sending it."""
    connection = HTTPConnection(caller.base_url.host, caller.base_url.port, timeout=60)
    try:
        connection.request("GET", target, headers={"Authorization": KEY, **(headers or {})})
        return connection.getresponse().status
    finally:
        connection.close()


def test_an_unknown_route_passes_as_it_is(upstream, start):
    reply = start(upstream.url).patch("/v9/a%2Fb/?x=%20&x=2&y", content=b"\xff\x00", headers={"X-Mine": "1"})
    [(request, body)] = upstream.seen
    assert (request.method, request.scope["raw_path"]) == ("PATCH", b"/mem0/v9/a%2Fb/")
    assert (request.scope["query_string"], body) == (b"x=%20&x=2&y", b"\xff\x00")
    assert (request.headers["x-mine"], request.headers["authorization"]) == ("1", f"Token {KEY}")
    assert "content-type" not in request.headers
    assert (reply.status_code, reply.content, reply.headers["content-encoding"]) == (418, b"\xff\x00", "gzip")


@pytest.mark.parametrize("path", [SEARCH, "/unknown"])
def test_only_end_to_end_headers_cross(upstream, start, path):
    caller, body = start(upstream.url), {"query": "Where?", "filters": {"user_id": "ana"}}
    hops = {
        "Connection": "X-Hop",
        "X-Hop": "1",
        "Proxy-Authorization": "secret",
        "Feedbackbridge-User": "ana",
    }
    for _ in range(2):
        reply = caller.post(path, json=body, headers=hops)
        caller.cookies.clear()
    assert (reply.headers["x-request-id"], "x-hop" in reply.headers) == ("7", False)
    assert reply.json().items() >= (HITS if path == SEARCH else body).items()
    for request, _ in upstream.seen:
        assert not {"x-hop", "proxy-authorization", "feedbackbridge-user", "cookie"} & set(request.headers)
        assert request.headers["host"] in upstream.url
    assert len({request.client.port for request, _ in upstream.seen}) < len(upstream.seen), (
        "Nothing was pooled."
    )


def test_a_stream_arrives_as_it_is_written(upstream, start):
    with start(upstream.url).stream("GET", "/events") as reply:
        lines = filter(None, reply.iter_lines())
        assert next(lines) == "data: first"
        upstream.go_on.set()
        assert list(lines) == ["data: last"]


def test_a_redirect_is_the_caller_s_to_follow_through_the_proxy(upstream, start):
    reply = start(upstream.url).get("/moved")
    assert (reply.status_code, reply.headers["location"], len(upstream.seen)) == (307, "/there", 1)


def test_no_target_leaves_the_upstream(upstream, start, platform):
    caller, elsewhere = start(upstream.url), platform.url.removeprefix("http://")
    for target in (
        "/../admin",
        "/v1/%2e%2E/%2e%2e/admin",
        "/a%2f..%2f..%2fadmin",
        "/..\\admin",
        "/..;/admin",
    ):
        assert raw(caller, target) == 400
    assert upstream.seen == []
    for target in (f"//{elsewhere}/x", f"http://{elsewhere}/x", f"/@{elsewhere}/x"):
        assert raw(caller, target, {"Host": elsewhere}) == 418
    assert all(request.scope["path"].startswith("/mem0/") for request, _ in upstream.seen)
    assert platform.requests == []


def test_what_is_too_large_is_refused(upstream, start, monkeypatch):
    caller = start(upstream.url)
    for content in (b"x" * (MAX_BODY + 1), iter([b"x" * MAX_BODY, b"x"]), b"[" + b"0," * 200_000 + b"0]"):
        assert caller.post(SEARCH, content=content).json()["code"] == "limit_exceeded"
    assert caller.search("Where?", user="a" * 401).json()["code"] == "invalid_input"
    assert upstream.seen == []
    caller.search("Where?").raise_for_status()
    monkeypatch.setattr("feedbackbridge.server._proxy.upstream.MAX_REPLY", 10)
    assert caller.search("Where?").json()["code"] == "reply_too_large"


@pytest.mark.parametrize("content", [b"{broken", b"[]", b"\xff", b"[" * 50_000])
def test_a_body_that_cannot_be_read_is_left_to_the_vendor(upstream, start, content):
    assert start(upstream.url).post(SEARCH, content=content).json() == HITS
    assert [body for _, body in upstream.seen] == [content]


def test_a_slow_upstream_gives_an_error_of_our_own(upstream, start):
    caller = start(upstream.url, timeout=1)
    for reply in (caller.search("slow"), caller.get("/slow"), caller.search("Where?", key="slow")):
        assert (reply.status_code, reply.json()["code"]) == (504, "upstream_timeout")
    assert rows(caller.bridge, "SELECT * FROM fb_recalls") == []


def test_slow_calls_hold_up_nobody_else(upstream, start):
    caller, slow = start(upstream.url, timeout=120), 120

    def hang(n):
        return raw(caller, "/v1/memories/slow/", {"Authorization": f"slow-{n}"} if n % 10 == 0 else {})

    with ThreadPoolExecutor(slow) as pool:
        try:
            hanging = [pool.submit(hang, n) for n in range(slow)]
            assert all(upstream.waiting.acquire(timeout=60) for _ in hanging)
            assert caller.texts("Where?") == ["Ana lives in Lisbon."]
            assert not any(each.done() for each in hanging)
        finally:
            upstream.go_on.set()
    assert {each.result() for each in hanging} == {418}


def test_a_dead_upstream_gives_an_error_of_our_own_until_it_is_back(platform, caller):
    lisbon = platform.store("Ana lives in Lisbon.", user_id="ana")
    caller.search("Where?")
    platform.stop()
    for reply in (caller.get("/unknown"), caller.search("Where?"), caller.delete(f"/v1/memories/{lisbon}/")):
        assert (reply.status_code, reply.json()["code"]) == (502, "upstream_unreachable")
        assert KEY not in reply.text
    assert rows(caller.bridge, "SELECT text FROM fb_memories") == [("Ana lives in Lisbon.",)]
    assert raw(caller, "/healthz", {"Authorization": ""}) == 200
    platform.start()
    platform.fail(None, path=SEARCH)
    assert caller.search("Where?").json()["code"] == "upstream_failed"
    assert caller.texts("Where?") == ["Ana lives in Lisbon."]


@pytest.mark.parametrize(
    "address",
    ["localhost:8888", "ftp://localhost", "http://", "http://ana:hunter2@localhost", "http://localhost?a"],
)
def test_a_bad_upstream_is_refused_before_a_ledger_is_made(address, ledger_path):
    ran = CliRunner().invoke(
        app, ["proxy", "--upstream", address, "--port", "0", "--ledger", str(ledger_path)]
    )
    assert (ran.exit_code, "hunter2" in ran.output, ledger_path.exists()) == (1, False, False)
    assert "http:// or https://" in ran.output
