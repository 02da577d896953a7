"""The views that a console shows do no more work as the ledger grows. Work is counted in SQLite's steps."""

import sqlite3
from functools import partial

import pytest

from feedbackbridge import Bridge, Candidate, insights
from feedbackbridge.insights import _narrowing as narrowing
from feedbackbridge.insights._review import flags
from feedbackbridge.insights._review import items as review
from feedbackbridge.insights._stats import learning

from .traffic import answer, ask, follow_up


def add_turns(bridge, numbers):
    """Each user has two turns, and every turn also searches the handbook."""
    for number in numbers:
        user, own = (
            f"user-{number // 2}",
            [Candidate(f"{number}-{n}", f"Fact {number} {n}") for n in range(2)],
        )
        with bridge.turn(number, user=user):
            ask(bridge, scope=user, candidates=own)
            ask(bridge, scope="handbook", candidates=[Candidate("leave", "Leave is 25 days")])
        answer(bridge, str(number), "An answer.", [own[0].id])
        follow_up(bridge, str(number), "No, it changed.")
        if number % 2:
            bridge.outcome(number, "missing", correction=f"It is {number} now")
        else:
            bridge.outcome(number, "wrong", memory_ids=[own[0].id])


@pytest.mark.slow
def test_five_times_the_ledger_costs_about_the_same(ledger_path, monkeypatch):
    for module, name in (
        (flags, "STRETCH"),
        (flags, "_ENOUGH_TO_COMPARE"),
        (narrowing, "_FEW_RECALLS"),
        (learning, "_RECENT_OUTCOMES"),
    ):
        monkeypatch.setattr(module, name, 3)
    steps, connect = [], sqlite3.connect

    def counting(path, **options):
        connection = connect(path, **options)
        connection.set_progress_handler(lambda: steps.append(1), 1 if path else 0)  # "" is a scratch database
        return connection

    def costs():
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            with Bridge(ledger_path, strict=True, retention_days=None) as reader:
                views = {
                    kind: partial(insights.review, reader, kind, limit=2, newest=3)
                    for kind in review.HEADINGS
                }
                views["stats"] = partial(insights.stats, reader, newest=6)
                views["gaps"] = partial(insights.gaps, reader, newest=3)
                for name, view in views.items():
                    for narrowed in ({}, {"scope": "user-1"}, {"scope": "handbook"}, {"source": "another"}):
                        steps.clear()
                        view(**narrowed)
                        yield (name, *narrowed.values()), len(steps)

    with Bridge(ledger_path, strict=True, retention_days=None) as bridge:
        add_turns(bridge, range(26))
        small = dict(costs())
        add_turns(bridge, range(26, 130))
        grown = {view: (small[view], cost) for view, cost in costs() if cost > 1.2 * small[view]}
    assert all(small.values())
    assert not grown
