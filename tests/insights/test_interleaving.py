"""Interleaving is fair to both sides, and a verdict stays valid however often it is looked at."""

import io
import random
from collections import Counter

import numpy as np
import pytest

from feedbackbridge import Bridge, InvalidInputError, insights
from feedbackbridge._search.interleaving import draft
from feedbackbridge.insights._stats.arms import Cell, compare
from feedbackbridge.insights._stats.interleaving import Credit, judge
from feedbackbridge.insights._stats.intervals import width
from tests.support.toy import ask, order


def backwards(query, texts):
    return range(len(texts))


def test_what_both_would_show_is_shown_and_the_other_places_go_to_either_side_equally_often():
    pages = Counter()
    for seed in range(2000):
        found = draft([5, 0, 2, 6, 1, 4, 3], range(7), 3, random.Random(seed))
        assert (found.ours, found.vendors) == ({5}, {1})
        assert sorted(found.order) == list(range(7))
        pages[tuple(found.order[:3])] += 1
    assert set(pages) == {(0, 2, 5), (0, 2, 1)}
    assert 900 < pages[0, 2, 5] < 1100


def test_the_same_memories_in_another_order_are_a_tie(ledger_path):
    with Bridge(ledger_path, strict=True, interleave=1, reranker=backwards) as bridge:
        for _ in range(40):
            bridge.outcome(ask(bridge, k=6), True, memory_ids=["f"])
        found = insights.stats(bridge).interleaving
    assert (found.turns, found.wins, found.losses) == (40, 0, 0)


def test_pages_of_different_sizes_fit_together(ledger_path):
    with Bridge(ledger_path, strict=True, interleave=1, reranker=backwards) as bridge:
        for number in range(16):
            with bridge.turn(number):
                assert sorted(order(ask(bridge, k=2)) + order(ask(bridge, k=4, offset=2))) == list("abcdef")


@pytest.mark.parametrize("in_turn", [True, False])
def test_pages_share_one_draft_and_withholding_holds(ledger_path, in_turn):
    with Bridge(ledger_path, strict=True, interleave=0.6, reranker=backwards) as bridge:
        bridge.outcome(ask(bridge, k=6), "wrong", memory_ids=["a"])

        def pages():
            return "".join(order(ask(bridge, k=1, offset=offset)) for offset in range(5))

        seen = set()
        for number in range(16):
            if in_turn:
                with bridge.turn(f"t{number}"):
                    seen.add(pages())
            else:
                seen.add(pages())
    assert len(seen) > 1
    assert {"".join(sorted(each)) for each in seen} == {"bcdef"}


@pytest.mark.parametrize(
    ("named", "verdict", "conclusion"), [("f", 1, "better"), ("a", 1, "worse"), ("a", -1, "better")]
)
def test_named_outcomes_decide_and_the_verdict_is_shown(ledger_location, named, verdict, conclusion):
    with Bridge(ledger_location, strict=True, interleave=1, reranker=backwards) as bridge:
        recalls = [ask(bridge, k=1) for _ in range(150)]
        for recall in [each for each in recalls if order(each) == named][:30]:
            last = bridge.outcome(recall, verdict, memory_ids=[named])
        found = insights.stats(bridge).interleaving
        assert (found.conclusion, found.turns, found.turns_needed) == (conclusion, 150, 0)
        insights.report(bridge, page := io.StringIO())
        assert f"{conclusion.capitalize()}, {found.difference * 100:+.1f} points" in page.getvalue()
        bridge.retract(last)
        assert insights.stats(bridge).interleaving.conclusion == "not enough data"


def test_equal_orders_have_no_teams(ledger_path):
    with Bridge(ledger_path, strict=True, interleave=1) as bridge:
        bridge.outcome(recall := ask(bridge), True, memory_ids=["a"])
        found = insights.stats(bridge).interleaving
    assert (order(recall), found.turns, found.wins, found.losses) == ("abc", 1, 0, 0)


def test_an_answer_does_not_count_until_the_model_is_seen_to_choose(ledger_path):
    with Bridge(ledger_path, strict=True, interleave=1, reranker=backwards) as bridge:
        bridge.record_answer(ask(bridge), "memory f")
        found = insights.stats(bridge).interleaving
    assert (found.wins, found.unproven_answers) == (0, 1)
    assert "seen to choose" in str(found)


def test_the_shares_are_of_all_turns(ledger_path):
    with Bridge(ledger_path, strict=True, interleave=0.5, holdout=0.5) as bridge:
        for number in range(20):
            with bridge.turn(f"t{number}"):
                ask(bridge)
        assert set(insights.stats(bridge).arms) == {"interleaved", "holdout"}
    with pytest.raises(InvalidInputError, match="sum"):
        Bridge(ledger_path, interleave=0.6, holdout=0.5)


def answers(wins, losses, neither=0, objected=False):
    sides = [1] * wins + [-1] * losses + [0] * neither
    return [Credit(f"t{n}", n, 0.5, None, side, True, objected) for n, side in enumerate(sides)]


def test_a_lead_that_misreading_could_give_is_never_a_gain():
    assert judge(answers(5700, 4300)).conclusion == "no clear difference"
    assert judge(answers(240, 110, 16_000)).conclusion == "no clear difference"
    assert judge(answers(270, 100, 400)).conclusion == "better"
    assert judge(answers(270, 100, objected=True)).wins == 0
    assert judge(answers(20, 5) * 3).wins == 20


def test_the_turns_needed_are_about_enough():
    more = 1 + judge(answers(28, 12, 40)).turns_needed / 160
    for factor, conclusion in ((1.1 * more, "better"), (0.8 * more, "no clear difference")):
        assert judge(answers(*(round(factor * n) for n in (28, 12, 40)))).conclusion == conclusion

    def holdout(factor):
        arms = (("ranked", (9000, 360, 270)), ("holdout", (1000, 40, 26)))
        return compare([Cell(0, arm, 1, *(round(factor * n) for n in counts)) for arm, counts in arms])

    more = 1 + holdout(1).turns_needed / 10_000
    assert [holdout(each * more).conclusion for each in (0.8, 1.1)] == ["no clear difference", "better"]


def test_a_fair_coin_seldom_crosses_the_bound_at_any_look():
    sums = np.random.default_rng(0).choice([-1, 1], (1000, 3000)).cumsum(axis=1)
    bound = [width(n) * n**0.5 for n in range(1, 3001)]
    assert (abs(sums) > bound).any(axis=1).mean() <= 0.05


@pytest.mark.parametrize("rate", [0.6, 0.92])
def test_the_holdout_seldom_gives_a_false_verdict_at_any_look(rate, monkeypatch):
    monkeypatch.setitem(compare.__globals__, "_turns_needed", lambda cells, rates: None)
    chance, false = np.random.default_rng(0), 0
    for _ in range(150):
        ranked, held = (chance.binomial(size, rate, 50).cumsum().tolist() for size in (90, 10))
        false += any(
            compare(
                [Cell(0, "ranked", 1, 90 * n, 90 * n, a), Cell(0, "holdout", 1, 10 * n, 10 * n, b)]
            ).conclusion
            in ("better", "worse")
            for n, (a, b) in enumerate(zip(ranked, held, strict=True), 1)
        )
    assert false <= 0.05 * 150
