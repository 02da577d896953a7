"""Withholding holds whenever the ledger can be read, and what could not be written is written later."""

import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from feedbackbridge import Bridge, LedgerError, UnknownTargetError, insights
from feedbackbridge._learning import ranking
from feedbackbridge._ledger.searching import pending
from feedbackbridge._runtime import workers
from tests.support.toy import QUERY, Toy, ToyAdapter, ask, ids, order

from .helpers import Store, StoreAdapter, eventually, mentions, rows, size, worker
from .test_outages import locked

REFILLED = ["m1", "m2", "m3", "m4"]


@pytest.fixture
def app(ledger_location):
    """Fails open, as an application's does."""
    with Bridge(ledger_location, retention_days=None) as opened:
        yield opened


@pytest.fixture
def toy(app):
    """A wrapped client whose m0 is withheld."""
    wrapped = app.wrap(Toy(), adapter=ToyAdapter())
    app.outcome(wrapped.search(QUERY), "wrong", memory_ids=["m0"])
    return wrapped


@pytest.fixture
def no_background(monkeypatch):
    """Only a caller makes queued writes, so a test sees who waits for them."""
    monkeypatch.setattr(pending.PendingWrites, "_wake", lambda self: None)


@contextmanager
def down(bridge):
    """Neither reads nor writes."""

    def refuse(*args, **kwargs):
        raise LedgerError("The ledger cannot be used.")

    with pytest.MonkeyPatch.context() as patch:
        for name in ("read", "write", "append"):
            patch.setattr(bridge._ledger.database, name, refuse)
        yield


def stored(bridge, table="fb_recalls"):
    """Counts rows as another process would, without making this one's queued writes first."""
    with bridge._ledger.database.read() as session:
        return session.all(f"SELECT count(*) FROM {table}")[0][0]


class TestWithholdingHolds:
    async def test_while_the_ledger_is_locked(self, app, toy, ledger_location, short_waits):
        with locked(ledger_location):
            results = [await toy.asearch(QUERY), toy.search(QUERY), await toy.asearch(QUERY)]
        assert [ids(each) for each in results] == [REFILLED] * 3
        assert all(app.outcome(each, "helpful").recall_ids for each in results)

    def test_when_the_ranking_fails(self, app, toy, monkeypatch):
        monkeypatch.setattr(ranking, "rank", None)
        assert ids(toy.search(QUERY)) == REFILLED

    @pytest.mark.parametrize(
        "odd",
        [
            {"id": "m7", "text": "memory 7"},
            {"id": "m2", "text": "another part of m2"},
            {"id": "", "text": "no id"},
            {"id": 20, "text": None},
            {"id": "x" * 600, "text": "a long id"},
        ],
        ids=["repeated", "repeated-id", "empty-id", "wrong-types", "long-id"],
    )
    def test_past_an_odd_item_deep_in_the_reply(self, app, toy, odd, caplog):
        toy.memories[20] = odd
        with app.turn("t"):
            assert ids(toy.search(QUERY)) == REFILLED
        assert app.outcome("t", "wrong", memory_ids=["m2"]).withheld == ("m2",)
        assert not caplog.records

    def test_for_both_copies_of_a_repeated_memory(self, app, toy):
        toy.memories[2] = toy.memories[0]
        assert ids(toy.search(QUERY)) == ["m1", "m3", "m4", "m5"]

    def test_for_a_query_past_the_limit(self, app, toy):
        with app.turn("t"):
            assert ids(toy.search("x" * 100_001)) == REFILLED
        assert app.outcome("t", "helpful").recall_ids

    @pytest.mark.slow
    def test_for_two_hundred_threads(self, app, toy, caplog, monkeypatch):
        monkeypatch.setattr(workers, "SEARCH_WAIT", 120)  # however busy the machine is
        together, read = threading.Barrier(200), app._ledger.database.read

        @contextmanager
        def unhurried(**options):
            with read(**options) as session:
                time.sleep(0.08)  # so that on any machine, the last wait longer than one may for a lock
                yield session

        def search(_):
            together.wait()
            return ids(toy.search(QUERY))

        monkeypatch.setattr(app._ledger.database, "read", unhurried)
        with ThreadPoolExecutor(200) as threads:
            assert list(threads.map(search, range(200))) == [REFILLED] * 200
        app.flush()
        assert (stored(app), caplog.records) == (201, [])


def test_deleting_a_repeated_memory_leaves_no_text_behind(app):
    vendor = Store(ana=["first part"])
    vendor.memories.append(("ana-0", "second part", "ana"))
    wrapped = app.wrap(vendor, adapter=StoreAdapter())
    assert wrapped.search("q", "ana") == vendor.memories
    wrapped.delete("ana-0")
    app.flush()
    assert mentions(app, " part") == []


class TestAfterAnOutage:
    def test_a_search_is_recorded_and_no_innocent_memory_is_blamed(self, app, toy):
        with app.turn("t"):
            ask(app, k=1)
            with down(app):
                shown = ids(toy.search(QUERY))
        receipt = app.outcome("t", "wrong")
        assert (len(receipt.recall_ids), receipt.withheld) == (2, ())
        assert [each.id for each in app.explain("t").recalls[1].candidates if each.shown] == shown

    def test_the_background_writes_records_drops_and_ids_in_order(self, app, ledger_location):
        with down(app), app.turn("t") as turn:
            seen, unseen = ask(app), ask(app)
            turn.drop(unseen)
            turn.add_id("answer")
        eventually(lambda: not len(app._ledger.pending))
        with Bridge(ledger_location) as other:
            assert other.outcome("answer", "helpful").recall_ids == (seen.id,)

    def test_a_bridge_that_never_saw_the_ledger_records_the_right_texts(self, app, no_background):
        app._ledger._key = None
        with down(app):
            recall = ask(app)
        app.outcome(recall, "wrong", memory_ids=["a"])
        assert order(ask(app)) == "bcd"

    def test_an_outcome_says_that_the_ledger_is_down_and_not_that_the_id_is_unknown(self, app):
        with down(app):
            recall = ask(app)
            with pytest.raises(LedgerError):
                app.outcome(recall, "helpful")
        assert app.outcome(recall, "helpful").recall_ids == (recall.id,)

    @pytest.mark.parametrize("limit", ["MAX_WRITES", "MAX_CHARACTERS", "MAX_AGE"])
    def test_a_turn_that_lost_a_record_implies_no_name(self, app, monkeypatch, caplog, limit):
        monkeypatch.setattr(pending, limit, 0)
        with app.turn("t"):
            kept = ask(app, k=1)
            with down(app):
                ask(app)
        receipt = app.outcome("t", "wrong")
        assert (receipt.recall_ids, receipt.withheld) == ((kept.id,), ())
        assert "Gave up" in caplog.text

    def test_a_turn_with_a_search_that_we_could_not_read_implies_no_name(self, app):
        adapter = ToyAdapter()
        adapter.read = None
        with app.turn("t"):
            ask(app, k=1)
            app.wrap(Toy(), adapter=adapter).search(QUERY)
        assert app.outcome("t", "wrong").withheld == ()

    def test_a_record_that_the_database_refuses_holds_up_no_other(self, app, no_background):
        first = ask(app)
        with down(app):
            refused, later = ask(app), ask(app)
        with app._ledger.database.write() as session:
            session.run("UPDATE fb_recalls SET id = ? WHERE id = ?", [refused.id, first.id])
        app.flush()
        assert (len(app._ledger.pending), app.explain(later).recalls[0].id) == (0, later.id)

    def test_strict_queues_nothing_for_a_search_that_raised(self, bridge):
        with down(bridge), pytest.raises(LedgerError):
            ask(bridge)
        assert size(bridge, "fb_recalls") == 0

    def test_closing_says_what_is_lost(self, app, caplog):
        with down(app):
            ask(app)
            app.close()
        assert "Records lost: 1." in caplog.text


@pytest.mark.usefixtures("no_background")
class TestWhoWaitsForTheRecord:
    @pytest.mark.parametrize(
        "need",
        [
            lambda app, hits: app.recall_id(hits),
            lambda app, hits: app.outcome(hits, "helpful"),
            lambda app, hits: app.explain(hits),
            lambda app, hits: app.flush(),
            lambda app, hits: insights.stats(app),
        ],
        ids=["recall_id", "outcome", "explain", "flush", "stats"],
    )
    def test_whoever_needs_it_and_not_the_search(self, app, toy, need):
        hits = toy.search(QUERY)
        assert stored(app) == 1
        need(app, hits)
        assert stored(app) == 2

    def test_the_end_of_the_turn(self, app, toy):
        with app.turn("t"):
            toy.search(QUERY)
            assert stored(app) == 1
        assert stored(app) == 2

    async def test_a_search_itself_where_nobody_else_could(self, app, toy):
        ask(app)
        await toy.asearch(QUERY)
        await asyncio.to_thread(app.search, toy, QUERY, scope="ana")
        with app.turn("t"):  # its end is on the event loop
            await asyncio.to_thread(toy.search, QUERY)
            assert stored(app) == 5

    def test_another_bridge_of_this_process(self, app, toy, ledger_location):
        with Bridge(ledger_location) as other, app.turn("t"):
            toy.search(QUERY)
            assert other.outcome("t", "helpful").recall_ids

    def test_an_erasure(self, app):
        app.wrap(Store(ana=["a secret"]), adapter=StoreAdapter()).search("my medication", "ana")
        app.erase(scope="ana")
        app.flush()
        assert mentions(app, "medication") == mentions(app, "a secret") == []

    def test_not_an_erasure_in_another_process_which_the_record_must_not_outlive(self, app, ledger_location):
        wrapped = app.wrap(Store(ana=["a secret"], ben=["a habit"]), adapter=StoreAdapter())
        with Bridge(ledger_location) as other:
            wrapped.search("my medication", "ana")
            wrapped.search("my hobby", "ben")
            pending._active.clear()  # `other` now stands for another process
            other.erase(scope="ana")
            assert stored(other) == 0
        app._ledger.pending.catch_up()
        assert rows(app, "SELECT query FROM fb_recalls") == [("my hobby",)]
        assert mentions(app, "a secret") == []

    @pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
    def test_a_fork(self, app, toy):
        toy.search(QUERY)
        if (child := os.fork()) == 0:
            os._exit(0)
        os.waitpid(child, 0)
        assert stored(app) == 2


def test_a_process_that_ends_without_closing_loses_no_record(app, ledger_location):
    assert worker("search_and_exit", ledger_location).wait(120) == 0
    assert size(app, "fb_recalls") == 20


class TestTurns:
    def test_recalls_carry_the_innermost_user(self, app):
        with app.turn("outer", user="ana") as turn:
            ask(app, scope="handbook")
            with app.turn("inner"):
                ask(app)
            with app.turn("delegated", user="ben"):
                ask(app)
        assert turn.user == "ana"
        assert rows(app, "SELECT user_id FROM fb_recalls ORDER BY id") == [("ana",), ("ana",), ("ben",)]

    def test_one_in_which_its_user_is_erased_does_not_bring_them_back(self, app):
        with app.turn("forget me", user="ana"):
            app.erase(scope="ana")
        assert size(app, "fb_turn_states") == 0

    async def test_one_that_searched_nothing_differs_from_a_mistyped_id(self, app):
        def in_a_thread():
            with app.turn("plain") as turn:
                pass
            turn.add_id("added later")

        await asyncio.to_thread(in_a_thread)
        async with app.turn("awaited") as turn:
            await turn.aadd_id("added inside")
        with app.turn("on the loop"):
            pass
        for turn_id in ("plain", "added later", "awaited", "added inside", "on the loop"):
            assert app.outcome(turn_id, "wrong").recall_ids == ()
        with pytest.raises(UnknownTargetError):
            app.outcome("plian", "wrong")


class TestNothingElseStallsASearch:
    async def test_deletes_that_hang(self, app, toy, monkeypatch):
        go, write = threading.Event(), app._ledger.database.write

        def hanging(*args, **kwargs):
            go.wait(60)
            return write(*args, **kwargs)

        class AsyncStore(Store):
            async def delete(self, memory_id):
                pass

        wrapped = app.wrap(AsyncStore(), adapter=StoreAdapter())
        monkeypatch.setattr(app._ledger.database, "write", hanging)
        deletes = asyncio.gather(*(wrapped.delete(f"ana-{n}") for n in range(20)))
        try:
            await asyncio.sleep(0.05)
            assert ids(await asyncio.wait_for(toy.asearch(QUERY), 30)) == REFILLED
        finally:
            go.set()
            await deletes

    @pytest.mark.parametrize("ledger_location", ["postgres"], indirect=True)  # SQLite's readers never wait
    @pytest.mark.external
    async def test_a_ledger_that_is_slow_to_answer(self, app, toy, monkeypatch):
        """Those that have begun to read go on. The rest stop waiting, and are recorded later."""
        go, connection = threading.Event(), app._ledger.database._connection

        def slow(urgent, recording=False):
            if urgent and not recording:
                go.wait(60)
            return connection(urgent, recording)

        with monkeypatch.context() as patch:
            patch.setattr(workers, "SEARCH_WAIT", 0.05)
            patch.setattr(app._ledger.database, "_connection", slow)
            searches = [asyncio.ensure_future(toy.asearch(QUERY)) for _ in range(40)]
            try:
                await asyncio.to_thread(eventually, lambda: sum(each.done() for each in searches) >= 30)
            finally:
                go.set()
                await asyncio.gather(*searches)
        await app.aflush()
        assert stored(app) == 41


def test_the_programs_own_work_does_not_use_up_the_deadline(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(workers, "time", clock)

    def job():
        clock.now += 1
        with workers.not_waiting():
            clock.now += 60

    budget = workers.Budget(3)
    budget.spend_on(job)()
    clock.now += 60  # the vendor's call
    assert budget.spend_on(workers.time_left)() == 2


def test_waiting_threads_are_let_in_in_order_and_can_give_up():
    gate, entered = workers.Gate(1), []

    def enter(name):
        with gate:
            entered.append(name)

    with ThreadPoolExecutor(3) as threads, gate:
        for n in range(3):
            threads.submit(enter, n)
            eventually(lambda n=n: len(gate._line) == n + 1)
        with pytest.raises(LedgerError, match="in time"):
            workers.Budget(0).spend_on(lambda: enter("impatient"))()
    workers.Budget(0).spend_on(lambda: enter("free"))()
    assert entered == [0, 1, 2, "free"]
