"""Work in the background, and the switch that runs it inline."""

import asyncio
import inspect
import subprocess
import sys
import threading
from unittest import mock

import pytest

from feedbackbridge import Bridge, Reading, Turn, insights
from feedbackbridge._ledger.searching import pending
from feedbackbridge.testing import run_inline
from tests.forwarding.shelf import AsyncShelf, Shelf, ShelfServer, eventually, status, wrap
from tests.judge import support as judged
from tests.judge.support import AUSTIN, DENVER, QUESTION, Held, Knows, outdated, page
from tests.support.notebook import notebook
from tests.support.toy import Toy, ToyAdapter, ask


@pytest.fixture
def server():
    with ShelfServer() as started:
        yield started


def stored(bridge):
    """Counts recalls as another process would, without writing what this one holds."""
    with bridge._ledger.database.read() as session:
        return session.all("SELECT count(*) FROM fb_recalls")[0][0]


class TestInline:
    def test_a_call_records_and_delivers_before_it_returns_and_starts_no_thread(self, ledger_path, server):
        before = set(threading.enumerate())
        with Bridge(ledger_path) as bridge, run_inline(bridge):
            hits = wrap(bridge, Shelf(server.url)).search("q")
            assert stored(bridge) == 1
            bridge.outcome(hits, "helpful", memory_ids=["m1"])
            assert server.said == [("m1", "helpful")]
            bridge.erase(scope="ana")
            assert not [each for each in set(threading.enumerate()) - before if "feedbackbridge" in each.name]

    def test_the_judge_has_read_a_write_and_an_answer(self, ledger_path):
        judge = Knows(reading=Reading(used=[0]))
        with Bridge(ledger_path, judge=judge) as bridge, run_inline(bridge):
            client = judged.wrapped(bridge, judged.Store())
            client.add(AUSTIN)
            with bridge.turn(user="ana") as turn:
                client.add(DENVER)
                assert [each.text for each in client.search(QUESTION)] == [DENVER, outdated(AUSTIN)]
            bridge.record_answer(turn, "In Denver.")
            assert len(judge.readings) == 1

    def test_another_bridge_is_not_affected(self, tmp_path):
        judge = Held()
        with Bridge(tmp_path / "a.db") as one, Bridge(tmp_path / "b.db", judge=judge) as other:
            with run_inline(one):
                page(other)
                assert judge.entered.wait(30)
                assert judge.asked == []
            judge.go.set()

    @pytest.mark.slow
    def test_what_failed_is_left_alone_and_goes_to_the_background_afterwards(self, ledger_path, server):
        with Bridge(ledger_path) as bridge:
            hits = wrap(bridge, Shelf(server.url)).search("q")
            server.fail(503, path="/rate")
            with run_inline(bridge):
                receipt = bridge.outcome(hits, "helpful", memory_ids=["m1"])
                assert (status(bridge, receipt), len(server.received("/rate"))) == ("queued", 1)
            eventually(lambda: status(bridge, receipt) == "sent")

    async def test_an_event_loop_is_never_blocked(self, ledger_path, server):
        async with Bridge(ledger_path) as bridge:
            with run_inline(bridge):
                hits = await wrap(bridge, AsyncShelf(server.url)).search("q")
                await bridge.aoutcome(hits, "helpful", memory_ids=["m1"])
                assert server.said == [("m1", "helpful")]
                bridge.outcome(hits, "helpful", memory_ids=["m2"])
                await bridge.aflush()
                assert [each.attempts for each in insights.outbox(bridge, statuses=["sent"]).entries] == [
                    1,
                    1,
                ]


def test_a_record_is_written_though_nobody_asks_for_it(ledger_path):
    with Bridge(ledger_path) as bridge:
        client = bridge.wrap(Toy(), adapter=ToyAdapter())
        for searches in (1, 2):
            client.search("q")
            eventually(lambda searches=searches: stored(bridge) == searches)


async def test_asearch_of_a_sync_client_gives_an_id_that_works_in_any_process(ledger_path, monkeypatch):
    monkeypatch.setattr(pending, "_LOOK_EVERY", 60)
    async with Bridge(ledger_path) as bridge:
        await bridge.asearch(notebook(bridge, AUSTIN), QUESTION, scope="ana")
        assert stored(bridge) == 1


@pytest.mark.parametrize("waits", ["aflush", "acorrect", "aplan_correction"])
async def test_calls_that_wait_for_a_hung_judge_hold_up_no_outcome(ledger_path, waits):
    judge = Held()
    async with Bridge(ledger_path, judge=judge) as bridge:
        recall = await bridge.arank(QUESTION, judged.HOME, scope="ana")
        given = () if waits == "aflush" else (recall, "Has settled by the sea")
        waiting = [asyncio.create_task(getattr(bridge, waits)(*given)) for _ in range(10)]
        try:
            for _ in range(3):  # the first may get ahead of them
                await asyncio.wait_for(bridge.aoutcome(recall, "helpful"), 10)
            assert not any(each.done() for each in waiting)
        finally:
            judge.go.set()
            await asyncio.gather(*waiting)


@pytest.mark.parametrize("kind", [Bridge, Turn])
def test_an_async_twin_looks_like_one_however_it_is_inspected(kind):
    twins = [name for name in vars(kind) if name[0] == "a" and name[1:] in vars(kind)]
    assert twins
    for name in twins:
        twin, original = getattr(kind, name), getattr(kind, name[1:])
        assert twin.__name__ == name
        assert inspect.iscoroutinefunction(inspect.unwrap(twin))
        assert inspect.getfullargspec(twin) == inspect.getfullargspec(original)
    assert isinstance(getattr(mock.create_autospec(kind, instance=True), twins[0]), mock.AsyncMock)


async def test_an_async_twin_runs_a_subclasss_method(ledger_path):
    class Signed(Bridge):
        def outcome(self, target, verdict):
            return super().outcome(target, verdict, memory_ids=["a"])

    async with Signed(ledger_path) as bridge:
        assert (await bridge.aoutcome(ask(bridge), "wrong")).withheld == ("a",)


HANGS_AND_EXITS = """
import sys, threading
from feedbackbridge import Bridge
from tests.support.toy import Toy, ToyAdapter

def hang(*given):
    threading.Event().wait()

def search_after_the_main_thread():
    threading.main_thread().join()
    client.search("q")

bridge = Bridge(sys.argv[1], reranker=hang, reranker_timeout=0.01)
client = bridge.wrap(Toy(), adapter=ToyAdapter())
client.search("q")
threading.Thread(target=search_after_the_main_thread).start()
"""


def test_a_hung_model_does_not_hold_up_the_exit_and_the_last_threads_record_is_kept(bridge, ledger_path):
    subprocess.run([sys.executable, "-c", HANGS_AND_EXITS, ledger_path], check=True, timeout=60)
    assert stored(bridge) == 2


FORKS_DURING_AN_IMPORT = """
import os, signal, sys, threading
from feedbackbridge import Bridge
from tests.support.toy import ask

def use():
    ask(bridge)
    bridge.erase(scope="ben")

def hold_the_import(event, details):
    if event == "import" and details[0].startswith(sys.argv[2] + ".") and not importing.is_set():
        importing.set()
        forked.wait(1)

bridge, importing, forked = Bridge(sys.argv[1]), threading.Event(), threading.Event()
sys.addaudithook(hold_the_import)
threading.Thread(target=use).start()
assert importing.wait(30)
if not os.fork():
    signal.alarm(30)
    use()
    os._exit(0)
forked.set()
assert os.wait()[1] == 0
"""


@pytest.mark.slow
@pytest.mark.parametrize("library", ["opentelemetry.metrics", "pydantic"])
def test_a_child_forked_while_a_thread_loads_a_library_does_not_hang(ledger_path, library):
    command = [sys.executable, "-c", FORKS_DURING_AN_IMPORT, ledger_path, library]
    subprocess.run(command, check=True, timeout=90)
