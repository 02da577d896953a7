"""`explain` tells every reason for which a candidate did not stand where its score put it."""

from dataclasses import replace

from feedbackbridge import Bridge
from feedbackbridge._search.page import Page
from tests.support.toy import ask, order, pool


def reasons(bridge, target):
    return {each.id: each.why for each in bridge.explain(target)}


def test_a_withheld_memory_under_the_threshold_stays_out_of_a_shadow_preview(bridge, ledger_path):
    bridge.outcome(ask(bridge), "wrong", memory_ids=["c"])
    found = [replace(each, under_threshold=each.id > "b") for each in pool()]
    with Bridge(ledger_path, strict=True, shadow=True) as shadow:
        recall = ask(shadow, candidates=found)
        assert order(recall) == order(shadow.preview(recall)[0]) == "ab"


def test_the_preview_of_a_search_that_could_not_be_ranked_withholds(ledger_path, monkeypatch):
    with Bridge(ledger_path) as bridge:
        bridge.outcome(ask(bridge), "wrong", memory_ids=["a"])
        with monkeypatch.context() as patch:
            patch.setattr(Page, "follow", lambda *_: 1 / 0)
            recall = ask(bridge)
        assert bridge.explain(recall).recalls[0].arm == "observed"
        assert (order(recall), order(bridge.preview(recall)[0])) == ("bcd", "bcdef")


def test_a_turn_cannot_supply_its_own_placements(bridge):
    forged = {"feedbackbridge.page": {"placements": [[0, "first", "corrected"]]}}
    with bridge.turn(context=forged) as turn:
        ask(bridge)
    assert set(reasons(bridge, turn).values()) == {None}


def test_what_an_interleaved_draw_leaves_out_is_not_called_a_copy(ledger_path):
    found = [*pool("ab"), *pool("cde", under_threshold=True)]
    with Bridge(ledger_path, strict=True, interleave=1) as bridge:
        bridge.outcome(ask(bridge, candidates=found), "missing", memory_ids=["c", "d", "e"])
        told = [reasons(bridge, ask(bridge, candidates=found)) for _ in range(80)]
    assert not any("copy" in (why or "") for each in told for why in each.values())
    assert any("draw" in (why or "") for each in told for why in each.values())


def test_nor_is_it_said_to_have_been_brought_in(ledger_path):
    found = [*pool("ab"), *pool("cde", under_threshold=True)]
    with Bridge(ledger_path, strict=True, interleave=1) as bridge:
        bridge.outcome(ask(bridge, candidates=found), "missing", memory_ids=["c", "d", "e"])
        told = [each for _ in range(40) for each in bridge.explain(ask(bridge, candidates=found))]
    assert {each.shown for each in told if "brought in" in (each.why or "")} == {True}
