import io
import random
from datetime import UTC, datetime

import pytest

from feedbackbridge import Candidate, InvalidInputError, insights
from feedbackbridge.insights import _narrowing as narrowing

from .traffic import DAY, answer, ask, follow_up, learn_from_answers


def checks(bridge, name):
    return [(check.status, check.detail) for check in insights.doctor(bridge) if check.name == name]


@pytest.mark.slow
def test_thumbs_down_alone_do_not_read_as_all_well(bridge):
    for number in range(127):
        bridge.outcome(ask(bridge, f"Question {number}"), "dislike")
    found = insights.stats(bridge)
    assert (found.learning["default"].on, found.learning["default"].stuck) == (False, True)
    [(status, detail)] = checks(bridge, "learning")
    assert (status, "Nearly every thumb is down" in detail) == ("warning", True)
    [(status, detail)] = checks(bridge, "thumbs")
    assert status == "warning"
    insights.report(bridge, page := io.StringIO())
    for text in (detail, " ".join(found.warnings), page.getvalue()):
        assert "127 outcomes are unhelpful and 0 helpful" in text


def test_answers_turn_learning_on_for_their_source_and_are_no_ratings(bridge):
    learn_from_answers(bridge, 90)
    for _ in range(10):
        follow_up(bridge, ask(bridge, source="other"), "Thanks!", "positive")
    found = insights.stats(bridge)
    assert (found.answered_share, found.rated_share, found.outcomes) == (0.9, 0, 0)
    assert found.arms["ranked"].rated == 0
    assert {name: each.inputs for name, each in found.learning.items()} == {
        "default": ("answers",),
        "other": (),
    }
    assert not any("nothing is being learned" in warning for warning in found.warnings)
    assert [status for status, _ in checks(bridge, "learning")] == ["ok", "warning"]
    assert list(insights.stats(bridge, source="other").learning) == ["other"]


def test_zeros_where_thumbs_down_should_be_are_pointed_out(bridge):
    for score in (1, 0, 0):
        bridge.outcome(ask(bridge), score)
    assert any("--scale 0..1" in warning for warning in insights.stats(bridge).warnings)
    assert checks(bridge, "thumbs")[0][0] == "warning"
    bridge.outcome(ask(bridge), -1)
    assert not checks(bridge, "thumbs")


@pytest.mark.slow
def test_a_tenant_whose_thumbs_are_swapped_is_named(bridge):
    chance = random.Random(1)
    others = [Candidate("lunch", "Lunch is at noon", 0.3), Candidate("desk", "Desks are shared", 0.29)]
    for number in range(160):
        tenant, topic = f"tenant-{number % 2}", f"How do I replace card {number}?"
        helps = chance.random() < 0.5
        best = Candidate(f"m{number}", topic, 0.9) if helps else Candidate("door", "Doors open at nine", 0.31)
        recall = ask(bridge, topic, scope=tenant, candidates=[best, *others], k=2)
        bridge.outcome(recall, helps != (tenant == "tenant-1"), rater=f"user of {tenant}")
    found = insights.stats(bridge)
    assert {(each.kind, each.name) for each in found.suspects} == {
        ("scope", "tenant-1"),
        ("rater", "user of tenant-1"),
    }
    assert "the scope 'tenant-1'" in checks(bridge, "suspects")[0][1]
    assert not insights.stats(bridge, scope="tenant-0").suspects
    assert insights.stats(bridge, scope=insights.Scopes("tenant-*")).suspects == found.suspects


@pytest.mark.parametrize("small_scope", [True, False])
def test_stats_narrow_by_scope_dates_and_size(either, clock, monkeypatch, small_scope):
    monkeypatch.setattr(narrowing, "_FEW_RECALLS", 100 if small_scope else 0)
    starts = []
    for _ in range(3):
        starts.append(datetime.fromtimestamp(clock.at, UTC))
        either.outcome(ask(either), "like")
        either.outcome(recall := ask(either, scope=7), "missing")
        answer(either, recall, "I do not know.", [])
        clock.at += DAY
    found = insights.stats(either, since=starts[1], until=starts[2], scope=7)
    assert (found.recalls, found.answered_share, found.verdicts) == (1, 1, {"missing": 1})
    assert found.days == (insights.Day(date=starts[1].date(), turns=1, rated=1, successes=0),)
    assert insights.stats(either, newest=6) == insights.stats(either)
    found = insights.stats(either, newest=4)
    assert (found.recalls, found.window_start.date()) == (4, starts[1].date())
    assert [gap.missing for gap in insights.gaps(either, scope=7, newest=2)] == [2]
    assert not insights.gaps(either, scope="ana")
    insights.report(either, page := io.StringIO(), scope="ana", until=starts[1])
    assert "No question has gone unanswered" in page.getvalue()
    for view in (insights.stats, insights.gaps):
        with pytest.raises(InvalidInputError, match="Swap them"):
            view(either, since=starts[1], until=starts[0])


def test_recording_answers_is_advised_only_while_none_is_recorded(bridge):
    for number in range(45):
        bridge.outcome(ask(bridge, f"Question {number}"), "like")
    assert "record_answer()" in insights.stats(bridge).learning["default"].summary
    learn_from_answers(bridge, 3)
    summary = insights.stats(bridge).learning["default"].summary
    assert "Nearly every thumb is up" in summary
    assert "record" not in summary
