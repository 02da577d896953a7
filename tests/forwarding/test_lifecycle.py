"""Event loops, threads, forks and exits."""

import asyncio
import gc
import subprocess
import sys
import threading
import weakref

import pytest

from feedbackbridge import Bridge, LedgerError
from feedbackbridge._forwarding import clients
from feedbackbridge.adapter import Adapter

from .shelf import ADDS_UP, AsyncShelf, Shelf, ShelfAdapter, entries, eventually, status, wrap


@pytest.fixture
def bridge(server, ledger_path):
    with Bridge(ledger_path, strict=True) as opened:
        yield opened


def delivery_threads():
    return {each for each in threading.enumerate() if each.name.endswith(("-outbox", "-delivery"))}


def queued_elsewhere(ledger_path, server, route=ADDS_UP):
    with Bridge(ledger_path) as searcher:
        recall_id = searcher.recall_id(wrap(searcher, Shelf(server.url), route).search("q"))
    with Bridge(ledger_path) as reporter:
        return reporter.outcome(recall_id, "helpful", memory_ids=["m1"])


def run_script(body, ledger_path, server):
    head = """if True:
        import asyncio, os, sys
        from feedbackbridge import Bridge
        from tests.forwarding.shelf import *
        bridge, url = Bridge(sys.argv[1]), sys.argv[2]"""
    command = [sys.executable, "-c", head + body, str(ledger_path), server.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_idle_process_delivers_what_one_with_no_client_reported(impatient, bridge, ledger_path, server):
    wrap(bridge, Shelf(server.url))
    receipt = queued_elsewhere(ledger_path, server)
    eventually(lambda: status(bridge, receipt) == "sent")


async def test_an_async_client_delivers_in_the_background_on_its_own_loop(bridge, server):
    loops = set()

    class Watched(AsyncShelf):
        async def post(self, path, body):
            loops.add(asyncio.get_running_loop())
            return await super().post(path, body)

    shelf = await asyncio.to_thread(wrap, bridge, Watched(server.url))
    receipt = await bridge.aoutcome(await shelf.search("q"), "helpful", memory_ids=["m1"])
    await asyncio.to_thread(eventually, lambda: status(bridge, receipt) == "sent")
    assert loops == {asyncio.get_running_loop()}


@pytest.mark.parametrize("finish", ["aflush", "aclose"])
@pytest.mark.parametrize("kind", [Shelf, AsyncShelf])
async def test_aflush_and_aclose_deliver(by_hand, bridge, ledger_path, server, finish, kind):
    await asyncio.to_thread(wrap, bridge, kind(server.url))
    queued_elsewhere(ledger_path, server)
    server.fail(429, path="/rate")
    await getattr(bridge, finish)()
    assert len(server.said) == 1


async def test_a_sync_flush_on_the_clients_loop_does_not_deadlock(bridge, server, caplog):
    shelf = wrap(bridge, AsyncShelf(server.url), ADDS_UP)
    receipt = bridge.outcome(await shelf.search("q"), "helpful", memory_ids=["m1"])
    bridge.flush(timeout=3600)
    assert status(bridge, receipt) == "queued"
    assert "aflush" in caplog.text
    await bridge.aflush()
    assert (status(bridge, receipt), len(server.said)) == ("sent", 1)


async def test_a_sync_flush_on_a_loop_delivers_for_a_sync_client(by_hand, bridge, server):
    bridge.outcome(wrap(bridge, Shelf(server.url)).search("q"), "helpful", memory_ids=["m1"])
    bridge.flush()
    assert len(server.said) == 1


@pytest.mark.slow
async def test_a_busy_loop_costs_no_attempt(bridge, server):
    shelf = wrap(bridge, AsyncShelf(server.url), ADDS_UP)
    receipt = bridge.outcome(await shelf.search("q"), "helpful", memory_ids=["m1"])
    threads = set()
    eventually(lambda: threads.update(bridge._parts.forwarder._busy().values()) or threads)
    threads.pop().done.wait(30)
    await bridge.aflush()
    assert (status(bridge, receipt), entries(bridge)[0].attempts, len(server.said)) == ("sent", 1, 1)


def test_a_flush_delivers_after_the_clients_loop_has_closed(bridge, server):
    shelf = wrap(bridge, AsyncShelf(server.url))
    receipt = bridge.outcome(asyncio.run(shelf.search("q")), "helpful", memory_ids=["m1"])
    bridge.flush()
    assert status(bridge, receipt) == "sent"


def test_a_flush_before_the_clients_loop_starts_leaves_the_client_usable(bridge, ledger_path, server):
    receipt = queued_elsewhere(ledger_path, server)
    shelf = wrap(bridge, AsyncShelf(server.url))
    bridge.flush()
    assert status(bridge, receipt) == "sent"
    assert len(asyncio.run(shelf.search("q"))) == 3


def test_a_flush_runs_a_loop_that_its_thread_runs_now_and_then(bridge, server):
    shelf = wrap(bridge, AsyncShelf(server.url), ADDS_UP)
    with asyncio.Runner() as runner:
        receipt = bridge.outcome(runner.run(shelf.search("q")), "helpful", memory_ids=["m1"])
        bridge.flush()
        assert status(bridge, receipt) == "sent"
        assert len(runner.run(shelf.search("q"))) == 3


def test_a_loop_that_ends_during_a_delivery_leaves_it_unknown(bridge, server, stalled):
    async def main():
        shelf = wrap(bridge, AsyncShelf(server.url), ADDS_UP)
        receipt = await bridge.aoutcome(await shelf.search("q"), "helpful", memory_ids=["m1"])
        await asyncio.to_thread(stalled.arrived.wait, 30)
        return receipt

    receipt = asyncio.run(main())
    eventually(lambda: status(bridge, receipt) == "unknown")


def test_a_closed_client_hands_over_to_an_open_one(by_hand, bridge, server):
    older, newer = wrap(bridge, Shelf(server.url), ADDS_UP), wrap(bridge, Shelf(server.url), ADDS_UP)
    hits = newer.search("q")
    newer.http.close()
    first = bridge.outcome(hits, "helpful", memory_ids=["m1"])
    bridge.flush()
    older.http.close()
    second = bridge.outcome(hits, "helpful", memory_ids=["m2"])
    bridge.flush()
    assert (status(bridge, first), status(bridge, second)) == ("sent", "queued")


def test_a_closed_bridge_stays_quiet(bridge, server, caplog):
    shelf = wrap(bridge, Shelf(server.url))
    bridge.close()
    bridge.close()
    assert caplog.text == ""
    with pytest.raises(LedgerError, match="is closed"):
        shelf.search("q")
    assert not bridge._parts.forwarder._polling.is_due


def test_a_client_with_no_route_starts_no_thread(bridge, server):
    class Routeless(ShelfAdapter):
        forward = Adapter.forward

    before = delivery_threads()
    hits = bridge.wrap(Shelf(server.url), adapter=Routeless(None)).search("q")
    assert bridge.outcome(hits, "wrong", memory_ids=["m1"]).forwarding == {"shelf": "unsupported"}
    bridge.flush()
    assert delivery_threads() <= before


def test_short_lived_clients_are_let_go_but_the_newest_still_delivers(by_hand, bridge, server):
    before, alive = delivery_threads(), weakref.WeakSet()
    for n in range(2 * clients.KEPT_ACCOUNTS + 6):
        alive.add(client := Shelf(server.url, f"account {n // 2}"))
        wrap(bridge, client, name="shelf")
    hits = wrap(bridge, client, name="shelf").search("q")
    del client
    gc.collect()
    assert (len(alive), len(delivery_threads() - before)) == (clients.KEPT_ACCOUNTS, 1)
    bridge.outcome(hits, "helpful", memory_ids=["m1"])
    bridge.flush()
    assert len(server.said) == 1


@pytest.mark.parametrize("closed", [True, False])
def test_short_lived_bridges_leave_no_thread(impatient, ledger_path, server, closed):
    before = delivery_threads()
    for _ in range(5):
        bridge = Bridge(ledger_path)
        bridge.outcome(wrap(bridge, Shelf(server.url)).search("q"), "helpful", memory_ids=["m1"])
        if closed:
            bridge.close()
    del bridge
    eventually(lambda: gc.collect() >= 0 and delivery_threads() <= before)


@pytest.mark.slow
@pytest.mark.parametrize("client", ["Shelf", "AsyncShelf"])
def test_a_process_that_exits_without_close_still_delivers(ledger_path, server, client):
    body = f"""
        import feedbackbridge._forwarding.forwarder as forwarder
        forwarder.EXIT_SECONDS = 60
        shelf = wrap(bridge, {client}(url.replace("127.0.0.1", "localhost")))
        hits = shelf.search("q")
        if asyncio.iscoroutine(hits):
            hits = asyncio.run(hits)
        bridge.outcome(hits, "helpful", memory_ids=hits)"""
    run_script(body, ledger_path, server)
    assert {memory_id for memory_id, _ in server.said} == {"m1", "m2", "m3"}


@pytest.mark.slow
def test_a_forked_child_delivers_by_itself(ledger_path, server):
    body = """
        import signal, warnings
        from feedbackbridge.testing import run_inline
        warnings.simplefilter("ignore", DeprecationWarning)
        hits = wrap(bridge, Shelf(url, headers={"Connection": "close"}), ADDS_UP).search("q")
        bridge.outcome(hits, "helpful", memory_ids=["m1"])
        bridge.flush()
        # With its background stopped, the parent cannot deliver in the child's stead.
        with run_inline(bridge):
            if child := os.fork():
                os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        signal.alarm(60)
        receipt = bridge.outcome(hits, "helpful", memory_ids=["m2"])
        eventually(lambda: status(bridge, receipt) == "sent")
        os._exit(0)"""
    run_script(body, ledger_path, server)
    assert server.said == [("m1", "helpful"), ("m2", "helpful")]
