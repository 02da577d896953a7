"""Trains each source's shared weights, one lesson at a time and in the order of the log.

A writer trains in its own transaction if it can. If another is training, or one with an earlier seq has not
committed, it leaves its lesson in a queue for whoever trains next. So no writer waits for the weights.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from ..._learning import effects, training
from ..._learning.effects import Lesson
from ..._learning.readings import StoredSignal
from ..._learning.voting import Rated
from .. import recalls
from ..backends import locks
from ..database import Later, Rows, Session, Sessions, ask_in, insert, stamp_of
from . import learning

_AT_ONCE = 32
"""The most queued lessons that one transaction trains on."""
_QUEUED = f"""SELECT seq, kind, recall_id, source FROM fb_training
              WHERE seq IN (SELECT DISTINCT seq FROM fb_training ORDER BY seq LIMIT {_AT_ONCE})"""
_ADD_MODEL = "INSERT INTO fb_blends (source, stamp, state) VALUES (?, ?, ?) ON CONFLICT (source) DO"


class Trainer:
    """Asks for what training needs as it is made, so that only a queue costs the caller a round trip."""

    def __init__(self, session: Session, sources: Collection[str] = ()) -> None:
        self._session = session
        self._settled = locks.try_training(session)
        self._paused = session.ask("SELECT 1 FROM fb_retraining WHERE until > ?", [time.time()])
        self._models = _ask_models(session, sources)
        self._queued = session.ask(_QUEUED)

    def train(self, own: Lesson | None = None, sources: Collection[str] = ()) -> bool:
        """Trains on the queue and then on `own`, or queues that. True if nothing is left to wait for.

        `sources` have just had feedback, so from now on searches must read their evidence.
        """
        session = self._session
        states = self._models()
        add_models(session, {*sources} - states.keys())
        reach = 0 if self._paused() else min(self._settled(), own.seq if own else float("inf"))
        waiting = self._queued() if reach else []
        caught_up = len({row[0] for row in waiting}) < _AT_ONCE and reach >= (own.seq if own else 1)
        lessons = []
        if due := [row for row in waiting if row[0] <= reach]:
            models = _ask_models(session, {source for *_, source in due})
            lessons = _take(session, due)
            states |= models()
        if own and caught_up:
            lessons.append(own)
        elif own:
            kind = "outcome" if own.votes else "answer"
            rows = [(own.seq, recall.id, recall.source, kind) for recall in own.recalls]
            session.many(insert("fb_training", "seq, recall_id, source, kind"), rows)
        taught = {recall.source for lesson in lessons for recall in lesson.recalls}
        updated = trained({source: states.get(source, b"") for source in taught}, lessons)
        store_models(session, dict(updated.items() - states.items()))
        return caught_up


def _ask_models(session: Session, sources: Collection[str]) -> Later[dict[str, bytes]]:
    rows = ask_in(session, "SELECT source, state FROM fb_blends WHERE source IN (?)", [], sources)
    return lambda: dict(rows())


def _take(session: Session, queued: Rows) -> list[Lesson]:
    """Takes lessons off the queue. What was retracted, erased or pruned while it waited teaches nothing."""
    seqs = {row[0] for row in queued}
    session.run("DELETE FROM fb_training WHERE seq <= ?", [max(seqs)])
    live = ask_in(session, f"{learning.VOTES} WHERE {learning.IS_LIVE} AND v.seq IN (?)", [], seqs)
    found, votes = with_answers(session, {row[2] for row in queued}), by_seq(live())
    lessons = []
    for (seq, kind), rows in groupby(sorted(queued), key=itemgetter(0, 1)):
        own = {recall_id: found[recall_id] for _, _, recall_id, _ in rows if recall_id in found}
        says = learning.with_votes(own, votes.get(seq, {})) if kind == "outcome" else [*own.values()]
        lessons.append(effects.taught(seq, says))
    return lessons


def with_answers(session: Session, recall_ids: Collection[str]) -> dict[str, Rated]:
    """Loads recalls with all that a lesson needs of them but the votes."""
    asked = learning.ask_signals(session, recall_ids)
    found, signals = recalls.load_all(session, [*recall_ids]), asked()
    return {each.id: Rated(each, signal=signals.get(each.id, StoredSignal())) for each in found}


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


def by_seq(vote_rows: Rows) -> dict[int, learning.Says]:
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
