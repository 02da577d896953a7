import threading

import pytest

from feedbackbridge import Bridge
from feedbackbridge._forwarding import delivery, forwarder
from feedbackbridge.testing import run_inline
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401

from .shelf import ShelfServer


@pytest.fixture
def impatient(monkeypatch):
    """For the few tests of what the background does when left to itself."""
    monkeypatch.setattr(forwarder, "backoff", lambda *given: 0.01)
    monkeypatch.setattr(forwarder, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(delivery, "retry_wait", lambda attempts: 0.05)


@pytest.fixture
def inline(bridge):
    with run_inline(bridge):
        yield


@pytest.fixture
def by_hand(monkeypatch):
    """Nothing is delivered in the background, so a test decides what is still unsent."""
    monkeypatch.setattr(forwarder.Forwarder, "_poll", lambda self: self._polling.wake(60))


@pytest.fixture
def server():
    with ShelfServer() as started:
        yield started


@pytest.fixture
def either_bridge(ledger_location, server):  # noqa: F811
    """On SQLite, and on PostgreSQL. It closes before the server does."""
    with Bridge(ledger_location, strict=True, trust={"op": 1, "guest": 0.3, "spam": 0}) as opened:
        yield opened


@pytest.fixture
def stalled(server):
    """The server holds each rating until `go` is set. `arrived` says that one is waiting."""

    class Stall:
        arrived, go = threading.Event(), threading.Event()

    server.gate = lambda: (Stall.arrived.set(), Stall.go.wait(60))
    yield Stall
    Stall.go.set()
