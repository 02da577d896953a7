"""Which votes reach a vendor, for each kind of route."""

import threading
from dataclasses import replace

import pytest

from feedbackbridge import Bridge, insights
from feedbackbridge.adapter import Candidate, Rank

from .shelf import ADDS_UP, FINAL_SLOT, ONE_SLOT, PER_STEP, Shelf, ShelfAdapter, entries, status, wrap

pytestmark = pytest.mark.usefixtures("by_hand")


@pytest.fixture
def bridge(either_bridge):
    return either_bridge


def rate(bridge, target, verdict, *memory_ids, **options):
    receipt = bridge.outcome(target, verdict, memory_ids=memory_ids or None, **options)
    bridge.flush()
    return receipt


def undo(bridge, receipt):
    bridge.retract(receipt)
    bridge.flush()
    return status(bridge, receipt)


def test_an_outcome_only_queues_and_a_flush_sends_each_named_memory(bridge, server):
    hits = wrap(bridge, Shelf(server.url)).search("where?")
    receipt = bridge.outcome(hits, "stale", memory_ids=["m1", "m3"], reason="moved")
    assert (receipt.forwarding, server.said) == ({"shelf": "queued"}, [])
    bridge.flush()
    assert sorted(server.said) == [("m1", "stale"), ("m3", "stale")]
    assert status(bridge, receipt) == "sent"
    said = {"reason": "moved", "value": -1, "query": "where?", "scope": "ana", "shown_ids": hits}
    assert said.items() <= server.ratings[0].items()

    assert rate(bridge, hits, "stale", "m1", "m3", reason="moved").id == receipt.id
    assert len(server.said) == 2


def test_a_memory_route_gets_no_verdict_on_a_whole_recall_and_no_missing(bridge, server):
    shelf = wrap(bridge, Shelf(server.url))
    assert rate(bridge, shelf.search("q"), "wrong").forwarding == {"shelf": "unsupported"}
    assert rate(bridge, shelf.search("q"), "missing", "m5").forwarding == {"shelf": "unsupported"}
    assert server.said == []
    rate(bridge, shelf.search("q", k=1), "wrong")
    assert [verdict for _, verdict in server.said] == ["wrong"]


def test_one_slot_gets_the_newest_live_vote_across_raters_and_recalls(bridge, server):
    shelf = wrap(bridge, Shelf(server.url))
    first, second = shelf.search("q"), shelf.search("q")
    oldest = rate(bridge, first, "helpful", "m1", rater="ana", reason="good")
    middle = rate(bridge, second, "unhelpful", "m1", rater="bo", trust=1)
    newest = rate(bridge, second, "wrong", "m1", rater="cy", trust=1)
    assert undo(bridge, middle) is None
    assert undo(bridge, newest) == "sent"
    assert undo(bridge, oldest) == "sent"
    assert [(each["verdict"], each["reason"]) for each in server.ratings] == [
        *(("helpful", "good"), ("unhelpful", None), ("wrong", None)),
        *(("helpful", "good"), (None, None)),
    ]
    assert len({each["key"] for each in server.ratings}) == 5


@pytest.mark.parametrize("route", [ONE_SLOT, FINAL_SLOT, ADDS_UP], ids=["one slot", "final", "adds up"])
def test_what_changes_before_it_is_sent_is_never_sent(bridge, server, route):
    hits = wrap(bridge, Shelf(server.url), route).search("q")
    replaced = bridge.outcome(hits, "wrong", memory_ids=["m1"])
    bridge.outcome(hits, "helpful", memory_ids=["m1"])
    retracted = bridge.retract(bridge.outcome(hits, "wrong", memory_ids=["m2"]))
    bridge.flush()
    assert server.said == [("m1", "helpful")]
    assert retracted.forwarding == bridge.receipt(replaced).forwarding == {}


def test_a_slot_that_cannot_be_cleared_still_takes_a_change(bridge, server):
    hits = wrap(bridge, Shelf(server.url), FINAL_SLOT).search("q")
    rate(bridge, hits, "wrong", "m1")
    assert undo(bridge, rate(bridge, hits, "helpful", "m1")) == "unsupported"
    assert server.said == [("m1", "wrong"), ("m1", "helpful")]


def test_where_ratings_add_up_each_raters_say_on_a_recall_goes_once(bridge, server):
    shelf = wrap(bridge, Shelf(server.url), ADDS_UP)
    hits = shelf.search("q")
    first = rate(bridge, hits, "helpful", "m1")
    assert undo(bridge, first) == "unsupported"
    for verdict in ("helpful", "unhelpful", "helpful"):
        assert rate(bridge, hits, verdict, "m1").forwarding == {"shelf": "unsupported"}
    rate(bridge, hits, 0.5, "m1", rater="bo")
    rate(bridge, shelf.search("q"), -0.25, "m1")
    assert [each["value"] for each in server.ratings] == [1, 0.5, -0.25]


def test_where_ratings_add_up_and_can_be_taken_back_a_change_does_both_in_order(bridge, server):
    hits = wrap(bridge, Shelf(server.url), replace(ADDS_UP, retractable=True)).search("q")
    rate(bridge, hits, "helpful", "m1")
    bridge.outcome(hits, "unhelpful", memory_ids=["m1"])
    rate(bridge, hits, "wrong", "m1")
    assert server.said == [("m1", "helpful"), ("m1", None), ("m1", "wrong")]
    assert [each["earlier"] for each in server.ratings] == [{}, {"number": 2}, {"number": 3}]


@pytest.mark.parametrize("route", [ONE_SLOT, ADDS_UP], ids=["one slot", "adds up"])
def test_a_memory_shown_twice_in_a_turn_is_rated_once(bridge, server, route):
    shelf = wrap(bridge, Shelf(server.url), route)
    with bridge.turn("t"):
        shelf.search("q")
        again = shelf.search("q again")
    rate(bridge, "t", "helpful", "m1")
    assert server.said == [("m1", "helpful")]
    rate(bridge, again, "unhelpful", "m1")
    assert len(server.said) == (2 if route.overwrites else 1)


def test_a_recall_route_gets_one_verdict_for_the_recalls_that_share_its_slot(bridge, server):
    shelf = wrap(bridge, Shelf(server.url), PER_STEP)
    assert rate(bridge, shelf.search("q"), "helpful").forwarding == {"shelf": "unsupported"}
    with bridge.turn("t") as turn:
        shelf.search("q", k=2)
        shelf.search("q again", k=4)
    turn.annotate({"step": "s1"})
    receipt = bridge.outcome("t", "helpful", memory_ids=["m1", "m2"])
    turn.annotate({"step": "s2", "tags": ["late"]})
    bridge.flush()
    undo(bridge, receipt)
    assert server.said == [(None, "helpful"), (None, None)]
    assert [each["context"] for each in server.ratings] == [{"step": "s1", "tags": ["late"]}] * 2
    assert server.ratings[0]["shown_ids"] == ["m1", "m2", "m3", "m4"]


def test_a_guest_neither_overwrites_an_operator_nor_sends_the_strongest_verdict(bridge, server):
    hits = wrap(bridge, Shelf(server.url)).search("q")
    rate(bridge, hits, "wrong", "m2", rater="spam")
    operators = rate(bridge, hits, "helpful", "m1")
    guests = rate(bridge, hits, "wrong", "m1", rater="guest")
    assert (server.said, guests.forwarding) == ([("m1", "helpful")], {})
    undo(bridge, operators)
    assert server.said[1:] == [("m1", "unhelpful")]
    assert status(bridge, guests) == "sent"


def test_only_a_trusted_vote_moves_the_vendors_ranking_and_then_counts_there(bridge, server):
    def echoes():
        with bridge._ledger.read() as session:
            return session.all("SELECT memory_id FROM fb_echoes")

    hits = wrap(bridge, Shelf(server.url), replace(ADDS_UP, moves_ranking=True)).search("q")
    rate(bridge, hits, "unhelpful", "m1", rater="guest")
    server.fail(503, path="/rate")
    assert status(bridge, rate(bridge, hits, "helpful", "m2")) == "unknown"
    bridge.outcome(hits, "helpful", memory_ids=["m3"])
    assert echoes() == []
    bridge.flush()
    assert (server.said, echoes()) == ([("m3", "helpful")], [("m3",)])


@pytest.mark.parametrize("moves_ranking", [True, False])
def test_a_shadow_recall_never_moves_the_vendors_ranking(ledger_path, server, moves_ranking):
    route = replace(ONE_SLOT, moves_ranking=moves_ranking)
    with Bridge(ledger_path, shadow=True) as shadow, Bridge(ledger_path) as reporter:
        hits = wrap(shadow, Shelf(server.url), route).search("q")
        reporter.outcome(shadow.recall_id(hits), "helpful", memory_ids=["m2"])
    assert len(server.said) == (0 if moves_ranking else 1)


def test_with_forwarding_off_nothing_is_queued_for_anyone(bridge, ledger_location, server):
    hits = wrap(bridge, Shelf(server.url)).search("q")
    unsent = bridge.outcome(hits, "wrong", memory_ids=["m2"])
    threads = set(threading.enumerate())
    with Bridge(ledger_location, forward=False) as off:
        receipt = rate(off, wrap(off, Shelf(server.url)).search("q"), "wrong", "m1")
        assert not [each for each in set(threading.enumerate()) - threads if "outbox" in each.name]
        off.retract(unsent)
    bridge.flush()
    assert (receipt.forwarding, server.said) == ({}, [])
    assert entries(bridge)[-1].note == "forwarding was off"


@pytest.mark.parametrize("discreet", ["reporter", "sender"])
def test_either_side_can_keep_the_reason_back(ledger_path, server, discreet):
    with (
        Bridge(ledger_path, forward_reasons=discreet != "sender") as sender,
        Bridge(ledger_path, forward_reasons=discreet != "reporter") as reporter,
    ):
        recall_id = sender.recall_id(wrap(sender, Shelf(server.url)).search("q"))
        reporter.outcome(recall_id, "wrong", memory_ids=["m1"], reason="private")
    assert [each["reason"] for each in server.ratings] == [None]


def test_a_rating_goes_only_to_the_account_and_source_it_came_from(ledger_location, server):
    with Bridge(ledger_location) as first:
        recall_id = first.recall_id(wrap(first, Shelf(server.url, "acme")).search("q"))
    with Bridge(ledger_location) as bridge:
        other = wrap(bridge, Shelf(server.url, "other"))
        wrap(bridge, Shelf(server.url, "acme"), name="second")
        receipt = rate(bridge, recall_id, "helpful", "m1")
        assert (status(bridge, receipt), server.said) == ("queued", [])
        other.account = "acme"
    assert [each["account"] for each in server.ratings] == ["acme"]


def test_erasing_a_scope_drops_what_was_waiting(bridge, server):
    hits = wrap(bridge, Shelf(server.url)).search("q")
    rate(bridge, hits, "helpful", "m1")
    bridge.outcome(hits, "wrong", memory_ids=["m2"], reason="private")
    assert insights.outbox(bridge).counts == {"shelf": {"queued": 1, "sent": 1}}
    bridge.erase(scope="ana")
    bridge.flush()
    assert (server.said, entries(bridge)) == ([("m1", "helpful")], [])
    with bridge._ledger.read() as session:
        assert session.all("SELECT * FROM fb_ballots") == []


def test_a_rebuild_sends_nothing_again(bridge, server):
    receipt = rate(bridge, wrap(bridge, Shelf(server.url)).search("q"), "helpful", "m1")
    bridge.rebuild()
    bridge.flush()
    assert len(server.said) == 1
    assert undo(bridge, receipt) == "sent"


def test_a_client_that_changes_account_in_mid_backlog_gets_no_more_of_it(bridge, server):
    client = Shelf(server.url, "acme")
    hits = wrap(bridge, client).search("q")
    server.gate = lambda: setattr(client, "account", "other")
    rate(bridge, hits, "helpful", *hits)
    assert [each["account"] for each in server.ratings] == ["acme"]
    assert len(entries(bridge, statuses=["queued"])) == 2


@pytest.mark.parametrize("retracted", [False, True])
def test_erasing_a_scope_sends_what_its_unsent_vote_had_displaced(bridge, server, retracted):
    class Shared(ShelfAdapter):
        def handlers(self):
            return {"search": self._search_as}

        def _search_as(self, call):
            found = [Candidate(each, each, owner="team") for each in (yield call)]
            yield Rank("q", found, scope=call.get("query"), route=ONE_SLOT)
            return found

    shelf = bridge.wrap(Shelf(server.url), adapter=Shared())
    bobs = bridge.outcome(shelf.search("bob"), "helpful", memory_ids=["m1"])
    if retracted:
        bridge.flush()
        bridge.retract(bobs)
    bridge.outcome(shelf.search("ana"), "unhelpful", memory_ids=["m1"])
    bridge.erase(scope="ana")
    bridge.flush()
    assert server.said == [("m1", "helpful"), ("m1", None)][: 1 + retracted]
