"""Trains each source's shared weights, one lesson at a time and in the order of the log.

A writer trains in its own transaction if it can. If another is training, or one with an earlier seq has not
committed, it leaves its lesson in a queue for whoever trains next. So no writer waits for the weights.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ..._learning import effects, training
from ..._learning.effects import Lesson
from ..._learning.voting import Rated
from ..backends import locks
from ..database import Session, Sessions, ask_in, insert, stamp_of
from ..searching import recalls
from . import learning

_AT_ONCE = 32
"""The most queued lessons that one transaction trains on."""
_NEXT = f"SELECT DISTINCT seq FROM fb_training ORDER BY seq LIMIT {_AT_ONCE}"
_RECALL = ", ".join(f"r.{name}" for name in recalls.COLUMNS.split(", "))
_SIGNAL = ", ".join(f"s.{name}" for name in learning.SIGNAL_COLUMNS.split(", "))
_WIDTH = _RECALL.count(",") + 1
_ADD_MODEL = "INSERT INTO fb_blends (source, stamp, state) VALUES (?, ?, ?) ON CONFLICT (source) DO"


class Trainer:
    """Asks for all that training needs as it is made, so that this shares the caller's round trip."""

    def __init__(self, session: Session, sources: Collection[str] = ()) -> None:
        self._session = session
        self._settled = locks.try_training(session)
        self._paused = session.ask("SELECT 1 FROM fb_retraining WHERE until > ?", [time.time()])
        models = "SELECT source, state FROM fb_blends WHERE source IN"
        self._own_models = ask_in(session, f"{models} (?)", [], sources)
        self._queued_models = session.ask(f"{models} (SELECT source FROM fb_training WHERE seq IN ({_NEXT}))")
        self._queued = session.ask(
            f"""SELECT t.seq, t.kind, {_RECALL}, {_SIGNAL} FROM fb_training t
                LEFT JOIN fb_recalls r ON r.id = t.recall_id
                LEFT JOIN fb_signals s ON s.recall_id = t.recall_id
                WHERE t.seq IN ({_NEXT})"""
        )
        self._votes = session.ask(f"{learning.VOTES} WHERE v.seq IN ({_NEXT}) AND {learning.IS_LIVE}")

    def train(self, own: Lesson | None = None, sources: Collection[str] = ()) -> bool:
        """Trains on the queue and then on `own`, or queues that. True if nothing is left to wait for.

        `sources` have just had feedback, so from now on searches must read their evidence.
        """
        session = self._session
        states: dict[str, bytes] = dict(self._own_models())
        add_models(session, {*sources} - states.keys())
        reach = 0 if self._paused() else min(self._settled(), own.seq if own else float("inf"))
        waiting = {row[0] for row in self._queued()} if reach else set()
        lessons = self._lessons(due := {seq for seq in waiting if seq <= reach})
        caught_up = len(waiting) < _AT_ONCE and reach >= (own.seq if own else 1)
        if own and caught_up:
            lessons.append(own)
        elif own:
            kind = "outcome" if own.votes else "answer"
            rows = [(own.seq, recall.id, recall.source, kind) for recall in own.recalls]
            session.many(insert("fb_training", "seq, recall_id, source, kind"), rows)
        if due:
            session.run("DELETE FROM fb_training WHERE seq <= ?", [max(due)])
            states |= dict(self._queued_models())
        taught = {recall.source for lesson in lessons for recall in lesson.recalls}
        updated = trained({source: states.get(source, b"") for source in taught}, lessons)
        store_models(session, dict(updated.items() - states.items()))
        return caught_up

    def _lessons(self, seqs: Collection[int]) -> list[Lesson]:
        """What was retracted, erased or pruned while it waited teaches nothing."""
        if not seqs:
            return []
        unrated: dict[tuple[int, str], dict[str, Rated]] = defaultdict(dict)
        for seq, kind, *row in self._queued():
            if seq in seqs and row[0] is not None:
                recall, signal = recalls.from_row(row[:_WIDTH]), learning.signal_from(row[_WIDTH:])
                unrated[seq, kind][recall.id] = Rated(recall, "", [], set(), set(), signal)
        votes = by_seq(self._votes())
        return [
            effects.taught(
                seq,
                learning.with_votes(found, votes.get(seq, {}))
                if kind == "outcome"
                else [found[recall_id] for recall_id in sorted(found)],
            )
            for (seq, kind), found in sorted(unrated.items())
        ]


def drain(database: Sessions, deadline: float) -> None:
    """Trains on all that is queued, until `time.monotonic()` passes the deadline."""
    sql = "SELECT 1 FROM fb_training WHERE NOT EXISTS (SELECT 1 FROM fb_retraining WHERE until > ?) LIMIT 1"
    while True:
        with database.read() as session:
            if not session.all(sql, [time.time()]):
                return
        with database.write() as session:
            caught_up = Trainer(session).train()
        if caught_up or time.monotonic() > deadline:
            return


def add_models(session: Session, sources: Iterable[str]) -> None:
    session.many(f"{_ADD_MODEL} NOTHING", [(source, stamp_of(b""), b"") for source in sorted(sources)])


def store_models(session: Session, states: Mapping[str, bytes]) -> None:
    """Every change of weights goes through here, since searches go by the stamp."""
    session.many(
        f"{_ADD_MODEL} UPDATE SET stamp = excluded.stamp, state = excluded.state",
        [(source, stamp_of(state), state) for source, state in sorted(states.items())],
    )


def by_seq(vote_rows: Iterable[tuple[Any, ...]]) -> dict[int, learning.Says]:
    grouped = defaultdict(list)
    for row in vote_rows:
        grouped[row[4]].append(row)
    return {seq: learning.says_in(rows) for seq, rows in grouped.items()}


def trained(states: Mapping[str, bytes], lessons: Sequence[Lesson]) -> dict[str, bytes]:
    updated = dict(states)
    for lesson in lessons:
        for source in {recall.source for recall in lesson.recalls}:
            updated[source] = training.trained(updated[source], source, lesson)
    return updated
