"""An erasure that is due is carried out, whatever happens to its caller, the ledger or the process."""

import asyncio
import os
import subprocess
import sys
import threading
from contextlib import suppress
from itertools import pairwise

import httpx
import pytest

from feedbackbridge import Bridge, Candidate, LedgerError, insights
from feedbackbridge._ledger.erasing import erasure, erasure_requests, retention
from feedbackbridge._ledger.erasing.erasure_requests import Erasure
from feedbackbridge.adapter import Forget
from feedbackbridge.testing import run_inline

from .helpers import ROOT, Store, StoreAdapter, assert_replays, eventually, locked, mentions, on_disk, size

MARK = "zq7marker"


class AsyncStore(Store):
    """Deletes at once, and answers when `reply` is set."""

    def __init__(self, **owned):
        super().__init__(**owned)
        self.reply = asyncio.Event()

    async def delete(self, memory_id):
        super().delete(memory_id)
        await self.reply.wait()


class AnnouncingAdapter(StoreAdapter):
    def handlers(self):
        def delete(call):
            yield Forget([call.get("memory_id")], expected=True)
            result = yield call
            yield Forget([call.get("memory_id")])
            return result

        return super().handlers() | {"delete": delete}


@pytest.fixture
def app(ledger_location):
    """A bridge that fails open, as in production."""
    with Bridge(ledger_location, retention_days=None) as opened:
        yield opened


def searched(bridge, kind=Store, adapter=AnnouncingAdapter, count=3):
    vendor = kind(ana=[f"{MARK} {n}" for n in range(count)], bob=["bob's fact"])
    client = bridge.wrap(vendor, adapter=adapter())
    client.search("q", "ana", count), client.search("q", "bob")
    bridge.flush()
    assert mentions(bridge, MARK)
    return vendor, client


def due(bridge):
    return [check.status for check in insights.doctor(bridge) if check.name == "erasures"]


def assert_erased(bridge):
    bridge.flush()
    assert mentions(bridge, MARK) == []
    assert mentions(bridge, "bob's fact") == ["fb_memories"]
    assert due(bridge) == []


async def cancel_once_deleted(vendor, client, count):
    deletes = [asyncio.ensure_future(client.delete(f"ana-{n}")) for n in range(count)]
    async with asyncio.timeout(60):
        while len(vendor.memories) > 1:
            await asyncio.sleep(0.01)
    for each in deletes:
        each.cancel()
    ends = await asyncio.gather(*deletes, return_exceptions=True)
    assert all(isinstance(end, asyncio.CancelledError) for end in ends)


async def test_deletes_that_are_cancelled_while_the_ledger_is_busy(app):
    vendor, client = searched(app, AsyncStore, StoreAdapter, 100)
    vendor.reply.set()
    with app._ledger.write():
        await cancel_once_deleted(vendor, client, 100)
        # None of them holds a thread that a search needs.
        assert await asyncio.wait_for(app._parts.workers.serve(lambda: "free"), 5) == "free"
    assert_erased(app)


async def test_deletes_that_are_cancelled_before_the_vendor_answers(app):
    await cancel_once_deleted(*searched(app, AsyncStore), 3)
    assert_erased(app)


async def test_a_cancelled_aerase(app):
    searched(app)
    with app._ledger.write(), suppress(TimeoutError):
        await asyncio.wait_for(app.aerase(scope="ana"), 0.01)
    await app.aflush()
    assert mentions(app, MARK) == []


@pytest.mark.parametrize(("error", "erased"), [(httpx.ReadTimeout("late"), True), (PermissionError(), False)])
def test_a_delete_that_timed_out_counts_and_one_that_was_refused_does_not(app, error, erased):
    class Failing(Store):
        def delete(self, memory_id):
            raise RuntimeError("the SDK's own error") from error

    _, client = searched(app, Failing, count=1)
    with pytest.raises(RuntimeError):
        client.delete("ana-0")
    app.flush()
    assert bool(mentions(app, MARK)) != erased
    assert due(app) == []


def test_a_timeout_that_the_caller_was_already_handling_does_not_count(app):
    class Refusing(Store):
        def delete(self, memory_id):
            raise PermissionError

    _, client = searched(app, Refusing)
    try:
        raise TimeoutError
    except TimeoutError:
        with pytest.raises(PermissionError):
            client.delete("ana-0")
    app.flush()
    assert mentions(app, f"{MARK} 0")


@pytest.mark.external
@pytest.mark.parametrize("method", ["delete", "delete_all"])
async def test_real_mem0_is_cancelled_just_after_it_has_deleted(ledger_path, tmp_path, monkeypatch, method):
    from feedbackbridge.local import local_mem0

    vendor = local_mem0(tmp_path / "mem0", asynchronous=True, in_memory=True)
    [added] = (await vendor.add(f"Ana takes {MARK}", user_id="ana", infer=False))["results"]
    delete_memory = vendor._delete_memory

    async def delete_and_cancel(*args, **kwargs):
        await delete_memory(*args, **kwargs)
        deleting.cancel()
        await asyncio.sleep(60)

    monkeypatch.setattr(vendor, "_delete_memory", delete_and_cancel)
    async with Bridge(ledger_path) as bridge:
        memory = bridge.wrap(vendor)
        await memory.search("What does Ana take?", filters={"user_id": "ana"})
        assert mentions(bridge, MARK)
        call = memory.delete(added["id"]) if method == "delete" else memory.delete_all(user_id="ana")
        deleting = asyncio.ensure_future(call)
        with pytest.raises(asyncio.CancelledError):
            await deleting
        await bridge.aflush()
        assert mentions(bridge, MARK) == []


def test_an_outage_is_waited_out_and_shows_in_doctor(app, ledger_location, short_waits, caplog):
    _, client = searched(app)
    with Bridge(ledger_location) as operator, locked(ledger_location):
        client.delete_all("ana")
        assert due(operator) == ["warning"]
    assert "stays due" in caplog.text
    eventually(lambda: not mentions(app, MARK))
    assert_erased(app)


def test_an_erase_that_raised_is_finished_by_the_next_bridge(ledger_location, short_waits):
    with Bridge(ledger_location) as first:
        searched(first)
        with locked(ledger_location):
            with pytest.raises(LedgerError, match="stays due"):
                first.erase(scope="ana")
            first.close()
    with Bridge(ledger_location) as second, run_inline(second):
        assert mentions(second, MARK) == []
        assert_erased(second)


CRASH = """
import os, sys
from feedbackbridge import Bridge
from feedbackbridge._ledger.erasing import erasure, erasure_queue
from tests.ledger.test_due_erasures import AnnouncingAdapter, Store

def die(*_):
    os._exit(9)

location, moment = sys.argv[1:]
client = Bridge(location).wrap(Store(), adapter=AnnouncingAdapter())
if moment == "in the vendor's call":
    Store.delete = lambda self, memory_id: die()
    client.delete("ana-0")
elif moment == "before the ledger knows":
    erasure_queue.ErasureQueue._list = die
else:
    erasure.RECALLS, erasure.pause = 1, die
client.delete_all("ana")
"""


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["in the vendor's call", "before the ledger knows", "halfway"])
def test_a_crash(bridge, ledger_location, tmp_path, moment):
    _, client = searched(bridge, count=1)
    for _ in range(2):
        bridge.outcome(client.search("q", "ana"), "helpful", reason=MARK)
    assert subprocess.run([sys.executable, "-c", CRASH, ledger_location, moment], cwd=ROOT).returncode == 9
    assert mentions(bridge, MARK)
    assert due(bridge) == ["warning"]
    assert_erased(bridge)
    assert_replays(bridge)
    if not ledger_location.startswith("postgresql:"):
        assert on_disk(tmp_path, [MARK, "bob"]) == ["bob"]


def test_a_journal_cut_short_by_a_full_disk_and_an_unreadable_row_hold_up_nothing(bridge):
    searched(bridge)
    whole = Erasure("store", ["ana", "odd \ud800\x00"]).to_json()
    prefix = bridge._ledger.database.journal_prefix
    prefix.parent.mkdir(exist_ok=True)
    prefix.with_name(f"{prefix.name}_1").write_text(f"{whole[:20]}\n[1]\n{whole}")
    with bridge._ledger.write() as session:
        session.run("INSERT INTO fb_erasures (id, request) VALUES ('edited', '{}')")
    assert_erased(bridge)


def test_another_bridge_leaves_a_delete_that_is_still_under_way(bridge, ledger_location):
    class Refusing(Store):
        def delete(self, memory_id):
            with Bridge(ledger_location) as other:
                other.flush()
            raise PermissionError

    _, client = searched(bridge, Refusing, count=1)
    with pytest.raises(PermissionError):
        client.delete("ana-0")
    bridge.flush()
    assert mentions(bridge, MARK)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_erases_by_itself(ledger_path):
    with Bridge(ledger_path, strict=True) as bridge:
        _, client = searched(bridge, count=2)
        client.delete("ana-0")
        if (pid := os.fork()) == 0:
            try:
                client.delete("ana-1")
            finally:
                os._exit(0)
        os.waitpid(pid, 0)
        assert mentions(bridge, MARK) == []


def test_a_searching_bridge_retrains_after_deletes_and_finishes_what_others_left(bridge):
    _, client = searched(bridge)
    bridge.outcome(client.search("q", "ana"), "helpful")
    client.delete_all("ana")
    assert size(bridge, "fb_retraining") == 1
    client.search(MARK, "cyd")
    with bridge._ledger.write() as session:
        erasure_requests.add(session, [Erasure("store", ["cyd"])])
    with run_inline(bridge):
        client.search("q", "bob")
    assert (size(bridge, "fb_retraining"), mentions(bridge, MARK)) == (0, [])


def test_recalls_with_many_candidates_go_fewer_at_a_time(bridge):
    candidates = [Candidate(os.urandom(250).hex()) for _ in range(500)]
    for _ in range(3):
        bridge.rank("q", candidates, scope="ana", k=1)
    assert list(retention.prune(bridge._ledger.database, 0)) == [1, 1, 1]


def test_others_write_between_the_batches_of_an_erasure(bridge, monkeypatch):
    _, client = searched(bridge, count=6)
    for n in range(6):
        bridge.outcome(client.search("q", "ana", 6), "wrong", memory_ids=[f"ana-{n}"], reason=MARK)
    target, left = bridge.recall_id(client.search("q", "bob")), []

    def between(seconds):
        if threading.current_thread().name == "feedbackbridge-erasure":
            bridge.outcome(target, "helpful", rater=f"rater {len(left)}")
            left.append((size(bridge, "fb_recalls"), size(bridge, "fb_memories")))

    monkeypatch.setattr(erasure, "RECALLS", 2)
    monkeypatch.setattr(erasure, "ROWS", 2)
    monkeypatch.setattr(erasure, "pause", between)
    bridge.erase(scope="ana")
    for counts in zip((9, 7), *left, (2, 1), strict=True):
        assert all(0 <= before - after <= 2 for before, after in pairwise(counts))
    assert_erased(bridge)
    assert_replays(bridge)
