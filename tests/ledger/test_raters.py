"""Undoing what one rater or one scope has taught."""

import asyncio

import pytest

from feedbackbridge import InvalidInputError, UnknownTargetError
from tests.forwarding.shelf import ONE_SLOT, Shelf, ShelfServer, wrap
from tests.support.toy import ask, order, pool

from .helpers import DERIVED_TABLES, assert_replays, contents


def learned(bridge):
    return contents(bridge, DERIVED_TABLES)


def spoil(bridge, rater="mal", **options):
    recall = ask(bridge, **options)
    return [
        bridge.outcome(recall.id, verdict, memory_ids=[item.id], rater=rater, trust=1)
        for verdict, item in zip(("wrong", "unhelpful", "helpful"), recall.items, strict=True)
    ]


def test_setting_a_rater_aside_undoes_all_they_did_and_can_be_undone(bridge):
    bridge.outcome(ask(bridge).id, "helpful", memory_ids=["b"], rater="ana")
    honest = learned(bridge)
    spoil(bridge)
    spoiled = learned(bridge)
    assert all(spoiled[table] != honest.get(table) for table in DERIVED_TABLES)

    assert [bridge.set_aside("mal") for _ in range(2)] == [3, 0]
    assert learned(bridge) == honest
    assert_replays(bridge, weights=True)
    assert asyncio.run(bridge.areinstate("mal")) == 3
    assert learned(bridge) == spoiled
    assert_replays(bridge, weights=True)


def test_later_reports_count_and_what_was_undone_meanwhile_stays_undone(bridge):
    first, *_ = spoil(bridge)
    second, *_ = spoil(bridge, scope="bob")
    bridge.release("a", scope="bob")
    asyncio.run(bridge.aset_aside("mal"))
    bridge.retract(first)
    assert bridge.outcome(ask(bridge, k=6).id, "stale", memory_ids=["f"], rater="mal", trust=1).withheld == (
        "f",
    )
    assert_replays(bridge)
    assert bridge.reinstate("mal") == 5
    assert sorted(order(ask(bridge, k=6))) == list("abcde")
    assert bridge.receipt(second).withheld == ()
    assert_replays(bridge, weights=True)


def test_a_rater_with_no_outcome_is_refused(bridge):
    spoil(bridge)
    with pytest.raises(UnknownTargetError, match="'Mal'"):
        bridge.set_aside("Mal")
    with pytest.raises(InvalidInputError, match="None"):
        bridge.set_aside(None)


def test_the_vendor_is_told_too(bridge):
    with ShelfServer() as server:
        hits = (client := wrap(bridge, Shelf(server.url), ONE_SLOT)).search("query")
        bridge.outcome(hits, "helpful", memory_ids=["m1"], rater="ana")
        bridge.flush()
        bridge.outcome(hits, "unhelpful", memory_ids=["m1"], rater="mal", trust=1)
        for step in (lambda _: None, bridge.set_aside, bridge.reinstate):
            step("mal")
            bridge.flush()
        del client  # a bridge sends only through a client that is still alive
    assert [verdict for _, verdict in server.said] == ["helpful", "unhelpful"] * 2


@pytest.mark.parametrize(
    "how",
    [
        {"scope": "mal", "rater": None},
        {"scope": "mal", "rater": None, "candidates": pool(owner="handbook")},
        {"scope": "handbook", "rater": "mal"},
    ],
    ids=["in its own scope", "on shared memories", "as a rater"],
)
def test_erasing_a_scope_repairs_the_weights_that_it_trained(bridge, how):
    bridge.outcome(ask(bridge).id, "helpful", memory_ids=["b"], rater="ana")
    honest = contents(bridge, ["fb_blends"])
    spoil(bridge, **how)
    assert contents(bridge, ["fb_blends"]) != honest
    bridge.erase(scope="mal")
    bridge.flush()
    assert contents(bridge, ["fb_blends"]) == honest
