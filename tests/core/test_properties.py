"""Properties of any history of recalls, outcomes and retractions. Hypothesis shrinks one that fails."""

import random
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from feedbackbridge import Bridge, Candidate
from tests.support.toy import dump

QUERIES = [
    "where does ana live",
    "where does ana live now",
    "ana's address",
    "printer ink budget",
    "東京の天気",
]
VERDICTS = ["helpful", "helpful", "unhelpful", "unhelpful", "wrong", "stale", "missing", 0.4, -0.2, 0]
TRUST = {"guest": 0.4}
PER_MEMORY_STATE = ("fb_live_votes", "fb_holds", "fb_marks", "fb_evidence")

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)


def new_request(query, scope, k, scored):
    candidates = [
        Candidate(f"m{n}", f"{QUERIES[n % 5]} {n % 9}", score, invalidated=n == 7) for n, score in scored
    ]
    return {"query": query, "candidates": candidates, "scope": scope, "k": k}


@st.composite
def requests(draw):
    numbers = draw(st.permutations(range(10)))[: draw(st.integers(1, 8))]
    # Vendors give no scores, similarities, distances, or scores that their order does not follow.
    kind = draw(st.sampled_from(["none", "falling", "rising", "unordered"]))
    scores = [None] * len(numbers)
    if kind != "none":
        each = st.floats(-30, 30) if kind == "unordered" else st.floats(0, 1)
        scores = [draw(each) for _ in numbers]
    if kind in ("falling", "rising"):
        scores.sort(reverse=kind == "falling")
    query, scope = draw(st.sampled_from(QUERIES)), draw(st.sampled_from(["ana", "ana", "ben"]))
    return new_request(query, scope, draw(st.integers(1, 5)), zip(numbers, scores, strict=True))


class Report(NamedTuple):
    """It names its recall and memories by position, so it stays valid when shrinking removes other steps."""

    recalls_ago: int
    verdict: str | float
    places: list[int]
    rater: str | None


class Step(NamedTuple):
    request: dict
    reports: list[Report]
    retract_outcomes_ago: int | None


places = st.integers(0, 4)
reports = st.builds(
    Report,
    st.integers(0, 5),
    st.sampled_from(VERDICTS),
    st.lists(places, max_size=2),
    st.sampled_from([None, "operator", "guest"]),
)
steps = st.builds(Step, requests(), st.lists(reports, max_size=2), st.sampled_from([*[None] * 32, *range(8)]))
# Hypothesis favours short lists, so a history is a list of runs of steps.
runs = st.lists(st.lists(steps, min_size=1, max_size=8), min_size=1, max_size=8)
histories = st.tuples(st.booleans(), runs)


class History:
    def __init__(self, bridge):
        self.bridge, self.recalls, self.receipts = bridge, [], []

    def arguments(self, report):
        recall = self.recalls[-1 - report.recalls_ago % len(self.recalls)]
        shown = [item.id for item in recall.items]
        named = list(dict.fromkeys(shown[place % len(shown)] for place in report.places if shown))
        return {
            "target": recall.id,
            "verdict": report.verdict,
            "memory_ids": named or None,
            "rater": report.rater,
        }

    def advance(self, step):
        self.recalls.append(self.bridge.rank(**step.request))
        self.receipts += [self.bridge.outcome(**self.arguments(report)) for report in step.reports]
        if self.receipts and step.retract_outcomes_ago is not None:
            self.bridge.retract(self.receipts[-1 - step.retract_outcomes_ago % len(self.receipts)])


def train(bridge):
    """Consistent feedback, until the model has taken over from the vendor's order."""
    draw = random.Random(0)
    for _ in range(400):
        scored = [(n, draw.random()) for n in draw.sample(range(10), draw.randint(1, 8))]
        recall = bridge.rank(**new_request(draw.choice(QUERIES), "training", 2, scored))
        good = [item.id for item in recall.items if item.id in ("m1", "m2", "m3")]
        bridge.outcome(recall, bool(good), memory_ids=good or None)
        if bridge.explain(recall).recalls[0].confidence > 0.9:
            return
    raise AssertionError("the model never took over")


@cache
def trained_blend():
    with tempfile.TemporaryDirectory() as folder, Bridge(Path(folder) / "ledger.db", strict=True) as bridge:
        train(bridge)
        return dump(bridge)["fb_blends"]


@contextmanager
def played(history):
    trained, runs = history
    with (
        tempfile.TemporaryDirectory() as folder,
        Bridge(Path(folder) / "ledger.db", strict=True, trust=TRUST) as bridge,
    ):
        if trained:
            with bridge._ledger.write() as session:
                session.many("INSERT INTO fb_blends VALUES (?, ?, ?)", trained_blend())
        past = History(bridge)
        for run in runs:
            for step in run:
                past.advance(step)
        yield past


def full_order(bridge, request):
    return [item.id for item in bridge.rank(**{**request, "k": None}).items]


def per_memory_state(bridge):
    return {table: rows for table, rows in dump(bridge).items() if table in PER_MEMORY_STATE}


def check_output_is_a_subset_of_the_vendors_with_no_repeats(past, later):
    for request in later:
        recall = past.bridge.rank(**request)
        kept = [each for each in past.bridge.explain(recall) if not each.withheld]
        assert len({item.id for item in recall.items}) == len(recall.items) == min(request["k"], len(kept))
        assert all(item in request["candidates"] for item in recall.items)


def check_a_named_outcome_moves_its_memory_and_never_the_wrong_way(past, later):
    for request, place, good, rater in later:
        before, recall = full_order(past.bridge, request), past.bridge.rank(**request)
        if not recall.items:
            continue
        named = recall.items[place % len(recall.items)]
        past.bridge.outcome(recall, good, memory_ids=[named.id], rater=rater)
        was, now = before.index(named.id), full_order(past.bridge, request).index(named.id)
        if good and rater is None and not named.invalidated:
            assert now <= max(0, was - 1)
        if not good:
            # A guest may be overruled, but must not lift the memory either.
            assert now >= (was if rater else min(was + 1, len(before) - 1))


def check_a_retry_changes_nothing(past, report):
    report = past.arguments(report)
    receipt, stored = past.bridge.outcome(**report), dump(past.bridge)
    assert past.bridge.outcome(**report) == receipt
    assert dump(past.bridge) == stored


def check_a_retraction_undoes_per_memory_state_exactly(past, report):
    before = per_memory_state(past.bridge)
    past.bridge.retract(past.bridge.outcome(**{**past.arguments(report), "rater": "newcomer"}))
    assert per_memory_state(past.bridge) == before


def check_per_memory_state_rebuilt_from_the_log_equals_the_live_state(past):
    live = per_memory_state(past.bridge)
    past.bridge.rebuild()
    assert per_memory_state(past.bridge) == live


# Making and playing a history is most of the cost, so each one serves several properties.
@pytest.mark.slow
@seeded
@given(
    histories,
    st.lists(
        st.tuples(requests(), places, st.booleans(), st.sampled_from([None, None, "guest"])),
        min_size=10,
        max_size=10,
    ),
)
def test_what_is_served(history, later):
    with played(history) as past:
        check_output_is_a_subset_of_the_vendors_with_no_repeats(past, [request for request, *_ in later])
        check_a_named_outcome_moves_its_memory_and_never_the_wrong_way(past, later)


@pytest.mark.slow
@seeded
@given(histories, reports, reports)
def test_what_is_stored(history, retried, retracted):
    with played(history) as past:
        check_a_retry_changes_nothing(past, retried)
        check_a_retraction_undoes_per_memory_state_exactly(past, retracted)
        check_per_memory_state_rebuilt_from_the_log_equals_the_live_state(past)
