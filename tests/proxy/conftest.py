"""The proxy in a thread of the test's own process, which starts far sooner than the command."""

import threading
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from feedbackbridge import Bridge
from feedbackbridge.cli.serve import address_of, listening
from feedbackbridge.server._proxy import Proxy, Upstream
from tests.support.mem0_platform import Mem0Platform
from tests.support.standin import Reply

SEARCH, ADD, FEEDBACK = "/v3/memories/search/", "/v3/memories/add/", "/v1/feedback/"
KEY, ROTATED, OTHER, REFUSED = "m0-first-key", "m0-rotated-key", "m0-other-key", "m0-refused-key"


class Platform(Mem0Platform):
    """Knows three keys, of which two open one project."""

    def __init__(self):
        super().__init__()
        self.projects = {KEY: "shop", ROTATED: "shop", OTHER: "bank"}

    def _dispatch(self, request):
        project = self.projects.get(request.headers.get("Authorization", "").removeprefix("Token "))
        if project is None:
            return Reply(401, {"detail": "Invalid API key"}, {"WWW-Authenticate": "Token"})
        if request.path == "/v1/ping/":
            return Reply(200, {"status": "ok", "org_id": "org", "project_id": project})
        return super()._dispatch(request)


class Caller(httpx.Client):
    def search(self, /, query, filters=None, *, key=KEY, user=None, turn=None, **more):
        body = {"query": query, "filters": filters or {"user_id": "ana"}, **more}
        return self.post(SEARCH, json=body, headers=headers(key, user, turn))

    def texts(self, *arguments, **options):
        return [
            hit["memory"] for hit in self.search(*arguments, **options).raise_for_status().json()["results"]
        ]

    def rate(self, memory_id, feedback, *, key=KEY, user=None, turn=None, **more):
        body = {"memory_id": memory_id, "feedback": feedback, **more}
        return self.post(FEEDBACK, json=body, headers=headers(key, user, turn))

    def add(self, question, answer, *, key=KEY, user=None):
        messages = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
        return self.post(ADD, json={"messages": messages, "user_id": "ana"}, headers=headers(key, user, None))


def headers(key, user=None, turn=None):
    given = {"Authorization": f"Token {key}", "Feedbackbridge-User": user, "Feedbackbridge-Turn": turn}
    return {name: value for name, value in given.items() if value}


@contextmanager
def served(app):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", access_log=False))
    with listening("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            while not server.started:
                assert thread.is_alive()
                time.sleep(0.01)
            yield address_of(listener)
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture
def platform():
    with Platform() as server:
        yield server


@pytest.fixture
def start(ledger_path):
    """Gives a caller of a new proxy, whose bridge is its `bridge`."""
    with ExitStack() as stack:

        def start(address, *, name=None, shared=(), timeout=None, ledger=ledger_path, **settings):
            bridge = Bridge(ledger, **{"strict": True, **settings})
            url = stack.enter_context(
                served(Proxy(bridge, Upstream(address), name=name, shared=shared, timeout=timeout))
            )
            caller = stack.enter_context(
                Caller(base_url=url, headers=headers(KEY), timeout=60, trust_env=False)
            )
            caller.bridge = bridge
            return caller

        yield start


@pytest.fixture
def caller(platform, start):
    return start(platform.url, record_answers=True)


def rows(bridge, sql):
    bridge.flush()
    with bridge._ledger.read() as session:
        return [tuple(row) for row in session.all(sql)]


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.2)
