import threading
import time
from contextlib import contextmanager

import pytest

from feedbackbridge import Bridge, InvalidInputError, UnknownTargetError
from feedbackbridge._ledger.erasing import retention
from tests.support.toy import ask, order, pool

from .helpers import (
    DERIVED_TABLES,
    Store,
    StoreAdapter,
    assert_replays,
    contents,
    eventually,
    mentions,
    rows,
    size,
)

COUNTS = "SELECT source, sum(recalls), sum(turns), sum(distinct_turns) FROM fb_counts GROUP BY 1 ORDER BY 1"


@contextmanager
def days_ago(days):
    now = time.time
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "time", lambda: now() - days * 86_400)
        yield


def test_old_unrated_recalls_go_and_what_was_learned_stays(bridge):
    with days_ago(100):
        rated = ask(bridge)
        receipt = bridge.outcome(rated.id, "wrong", memory_ids=["a"])
        bridge.outcome(rated.id, "helpful", memory_ids=["c"])
        with bridge.turn("old turn") as turn:
            unrated = ask(bridge, "old question", pool("acxy"))
        turn.annotate({"old": "context"})
    with days_ago(89):
        ask(bridge, "recent question", pool("y"))
    learned = contents(bridge, DERIVED_TABLES)

    assert (bridge.prune(), bridge.prune(90), bridge.prune(90)) == (0, 1, 0)
    assert (
        mentions(bridge, "old question") == mentions(bridge, "memory x") == mentions(bridge, unrated.id) == []
    )
    assert all(mentions(bridge, text) for text in ("memory a", "memory c", "memory y", "recent question"))
    assert contents(bridge, DERIVED_TABLES) == learned
    assert_replays(bridge, weights=True)
    with pytest.raises(UnknownTargetError, match="expired"):
        bridge.outcome("old turn", "helpful")
    assert order(ask(bridge)) == "cbd"
    assert bridge.retract(receipt).retracted
    assert [each.text for each in bridge.explain(ask(bridge, candidates=pool("x")).id)] == ["memory x"]


@pytest.mark.parametrize("batch", [2, 100])
def test_counts_take_each_turn_once(bridge, monkeypatch, batch):
    monkeypatch.setattr(retention, "_BATCH", batch)
    with days_ago(100):
        ask(bridge, source="one")
        with bridge.turn("two sources"):
            ask(bridge, source="one"), ask(bridge, source="one"), ask(bridge, source="two")
        with bridge.turn("partly rated"):
            ask(bridge, source="one")
            bridge.outcome(ask(bridge, source="one").id, "helpful")
        with bridge.turn("never seen") as turn:
            turn.drop(ask(bridge, source="one").id)
    assert bridge.prune(90) == 6
    assert rows(bridge, COUNTS) == [("one", 5, 2, 1), ("two", 1, 1, 1)]
    assert size(bridge, "fb_recalls") == 1


def test_a_pending_forward_survives(bridge, ledger_location):
    with days_ago(100):
        with Bridge(ledger_location, strict=True, retention_days=None) as searcher:
            client = searcher.wrap(Store(ana=["fact"]), adapter=StoreAdapter(routed=True))
            target = searcher.recall_id(client.search("q", "ana"))
        receipt = bridge.outcome(target, "helpful", memory_ids=["ana-0"])
    assert bridge.prune(0) == 0
    assert bridge.receipt(receipt).forwarding == {"store": "queued"}


def test_it_happens_by_itself_and_no_search_waits_for_it(bridge, ledger_location, monkeypatch):
    monkeypatch.setattr(retention, "_BATCH", 2)
    for age in (91, 92, 93, 94, 95, 89):
        with days_ago(age):
            ask(bridge)
    go_on, prune = threading.Event(), retention.prune
    monkeypatch.setattr(
        retention, "prune", lambda *args, **options: go_on.wait(60) and prune(*args, **options)
    )
    with Bridge(ledger_location, strict=True, retention_days=90) as by_default:
        ask(by_default)
        assert size(bridge, "fb_recalls") == 7
        go_on.set()
        eventually(lambda: size(bridge, "fb_recalls") == 2)


def test_an_automatic_run_skips_the_rated_recalls_that_it_has_seen(bridge):
    with days_ago(100):
        bridge.outcome(ask(bridge).id, "helpful")
    runs = [list(retention.prune(bridge._ledger.database, 90, resume=True)) for _ in range(2)]
    assert runs == [[0], []]


@pytest.mark.parametrize("days", [0, -1, float("nan"), float("inf"), "90", True])
def test_a_bad_period_is_refused(ledger_path, days):
    with pytest.raises(InvalidInputError, match="retention_days must be"):
        Bridge(ledger_path, retention_days=days)
    assert not ledger_path.exists()


def test_a_negative_age_prunes_nothing(bridge):
    ask(bridge)
    with pytest.raises(InvalidInputError, match="older_than_days"):
        bridge.prune(-1)
    assert size(bridge, "fb_recalls") == 1
