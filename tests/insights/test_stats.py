from collections import Counter
from datetime import UTC, datetime

import numpy as np
import pytest

from feedbackbridge import Bridge, InvalidInputError, insights
from feedbackbridge.insights._stats.arms import Cell, compare
from feedbackbridge.insights._stats.intervals import Tally, difference, wilson

from .traffic import DAY, ask, ids, simulate


def test_intervals_match_the_published_examples():
    # Newcombe (1998), Statistics in Medicine 17: method 3 of the first paper, method 10 of the second.
    assert wilson(81 / 263, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert difference([(Tally(56, 70), Tally(48, 80))]) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)
    assert difference([(Tally(0, 10), Tally(0, 20))]) == pytest.approx((0, -0.1611, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    "days",
    [
        [(300, 0.5, 0.6)],
        [(600, 0.1, 0.9)],
        [(40, 0.1, 0.7)] * 20,
        # A large holdout in a bad week, then a small one in a good week: pooling would see a gain.
        [(100, 0.5, 0.3)] * 7 + [(100, 0.1, 0.7)] * 7,
    ],
    ids=["even", "rare failures", "thin days", "changing share"],
)
def test_with_no_real_difference_the_interval_covers_zero_about_95_times_in_100(days):
    chance, covered, runs = np.random.default_rng(1), 0, 1500
    for run in range(runs):
        drawn = []
        for turns, share, rate in days:
            held = int(chance.binomial(turns, share))
            holdout, ranked = (Tally(int(chance.binomial(size, rate)), size) for size in (held, turns - held))
            drawn.append((ranked, holdout))
        _, low, high = difference(pair for pair in drawn if all(arm.trials for arm in pair))
        covered += low <= 0 <= high
        if run < 20:  # a whole comparison has the same interval, and takes far longer
            found = compare(
                [
                    Cell(day * 24, arm, 1, each.trials, each.trials, each.successes)
                    for day, pair in enumerate(drawn)
                    for arm, each in zip(("ranked", "holdout"), pair, strict=True)
                ]
            )
            assert (found.low, found.high) == (low, high)
    assert 0.935 <= covered / runs <= 0.975


@pytest.mark.slow
def test_the_same_holds_from_the_search_to_the_interval(tmp_path):
    conclusions = Counter()
    for seed in range(40):
        with Bridge(tmp_path / f"{seed}.db", strict=True, holdout=0.5) as bridge:
            simulate(bridge, turns=90, seed=seed, gain=False)
            conclusions[insights.stats(bridge).comparison.conclusion] += 1
    # At 95%, 40 runs give fewer than 35 about once in seventy times.
    assert conclusions["no clear difference"] >= 35


@pytest.mark.slow
def test_the_holdout_detects_a_real_gain(ledger_location):
    with Bridge(ledger_location, strict=True, holdout=0.4) as bridge:
        simulate(bridge, turns=160, seed=1, gain=True)
        found = insights.stats(bridge)
        pages = [turn.recalls[0].shown for turn in insights.find_turns(bridge, limit=160)]
    assert found.comparison.conclusion == "better"
    assert found.comparison.low < 0.5 < found.comparison.high
    assert found.arms["ranked"].low > found.arms["holdout"].high
    assert found.recent.changed > 50
    assert sum([name[-1] for name in page] != ["0", "1"] for page in pages) > 50


@pytest.mark.slow
def test_a_turn_counts_once_however_many_recalls_it_made(tmp_path):
    results = []
    for repeats in (1, 3):
        with Bridge(tmp_path / f"{repeats}.db", strict=True, holdout=0.5) as bridge:
            simulate(bridge, turns=90, seed=2, gain=False, recalls_per_turn=repeats)
            results.append(insights.stats(bridge))
    once, thrice = results
    assert (once.recalls, thrice.recalls) == (90, 270)
    assert once.arms == thrice.arms
    assert sum(arm.turns for arm in once.arms.values()) == 90
    assert once.comparison.conclusion == "no clear difference"


def test_without_turns_each_recall_is_a_unit(ledger_path):
    with Bridge(ledger_path, strict=True, holdout=0.5) as bridge:
        simulate(bridge, turns=60, seed=3, gain=False, in_turns=False)
        arms = insights.stats(bridge).arms
    assert arms["ranked"].rated + arms["holdout"].rated == 60


def test_shadow_mode_learns_but_serves_the_vendors_order(ledger_path):
    with Bridge(ledger_path, strict=True, shadow=True) as shadow:
        shadow.outcome(ask(shadow), "wrong", memory_ids=["lisbon"])
        assert ids(served := ask(shadow)) == ["lisbon", "porto", "tea"]
        assert insights.find_turn(shadow, served.id).recalls[0].withheld == ("lisbon",)
        found = insights.stats(shadow)
    assert list(found.arms) == ["shadow"]
    assert found.recent == insights.Activity(recalls=2, changed=0, with_withheld=1)
    assert (found.changes.withheld, found.changes.characters_saved) == (0, 0)
    with Bridge(ledger_path, strict=True) as live:
        assert "lisbon" not in ids(ask(live))


def test_the_holdout_keeps_the_vendors_order_but_not_a_withheld_memory(ledger_path):
    with Bridge(ledger_path, strict=True, holdout=1) as bridge:
        recall = ask(bridge)
        bridge.outcome(recall, "wrong", memory_ids=["lisbon"])
        bridge.outcome(recall, "helpful", memory_ids=["tea"])
        assert ids(ask(bridge)) == ["porto", "tea", "cat"]


def test_turns_from_before_the_holdout_began_are_not_compared(ledger_path):
    with Bridge(ledger_path, strict=True) as bridge:
        for _ in range(40):
            bridge.outcome(ask(bridge), True)
    with Bridge(ledger_path, strict=True, holdout=1) as bridge:
        for _ in range(40):
            bridge.outcome(ask(bridge), False)
        found = insights.stats(bridge)
    assert (found.arms["ranked"].rate, found.arms["holdout"].rate) == (1, 0)
    assert found.comparison.conclusion == "not enough data"
    assert found.comparison.difference is None


@pytest.mark.parametrize(
    ("votes", "rated", "successes"),
    [
        ([("helpful", {})], 1, 1),
        ([("missing", {})], 1, 0),
        ([(0, {})], 1, 0),
        ([("helpful", {"memory_ids": ["tea"]})], 1, 1),
        ([("helpful", {}), ("wrong", {"memory_ids": ["tea"]}), (-1, {"memory_ids": ["porto"]})], 1, 1),
        ([("helpful", {}), ("unhelpful", {})], 1, 0),
        ([("helpful", {}), ("unhelpful", {"rater": "guest", "trust": 0.3})], 1, 1),
        ([("helpful", {"trust": 0})], 0, 0),
    ],
)
def test_what_makes_a_turn_a_success(bridge, votes, rated, successes):
    recall = ask(bridge)
    for verdict, options in votes:
        bridge.outcome(recall, verdict, **options)
    arm = insights.stats(bridge).arms["ranked"]
    assert (arm.turns, arm.rated, arm.successes) == (1, rated, successes)


def test_an_empty_or_unrated_ledger_says_so(either):
    assert insights.stats(either).warnings == ("No recalls are recorded.",)
    either.retract(either.outcome(ask(either), "helpful"))
    found = insights.stats(either)
    assert (found.rated_share, found.outcomes, found.arms["ranked"].rate) == (0, 0, None)
    assert found.warnings[0].startswith("No recall has been rated")
    assert str(found.comparison).startswith("not enough data")


def test_pruning_does_not_raise_the_rated_share(either, clock):
    for number in range(4):
        with either.turn(f"t{number}"):
            ask(either), ask(either, source="other")
    either.outcome("t0", "helpful")
    clock.at += 10 * DAY
    before = [insights.stats(either, source=source) for source in (None, "other")]
    assert either.prune(1) == 6
    for earlier, source in zip(before, (None, "other"), strict=True):
        now = insights.stats(either, source=source)
        assert (now.rated_share, now.arms) == (0.25, earlier.arms)


def test_since_leaves_out_older_recalls(either, clock):
    either.outcome(ask(either), False)
    clock.at += 3 * DAY
    either.outcome(ask(either), True)
    found = insights.stats(either, since=datetime.fromtimestamp(clock.at - DAY, UTC))
    assert (found.recalls, found.verdicts) == (1, {"helpful": 1})
    with pytest.raises(InvalidInputError, match="'yesterday'"):
        insights.stats(either, since="yesterday")


@pytest.mark.slow
def test_warns_when_one_arm_gets_rated_more_often(ledger_path):
    with Bridge(ledger_path, strict=True, holdout=0.5) as bridge:
        for number in range(100):
            with bridge.turn(f"t{number}"):
                recall = ask(bridge)
            if bridge.explain(recall).recalls[0].arm == "holdout":
                bridge.outcome(recall, False)
        assert any("get rated less often" in warning for warning in insights.stats(bridge).warnings)
