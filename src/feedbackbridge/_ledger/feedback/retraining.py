"""Trains a source's shared weights afresh, once they have learned from votes or answers that are gone.

That reads every outcome, so an erasure only requests it, and one run serves all requests before it.
It holds no lock meanwhile. Searches use the old weights, and new lessons wait in the queue.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from ..._learning import effects
from ..._learning.effects import Lesson
from ..._learning.state import with_choices_of, without_outcomes
from ..._model.records import new_id
from ..._runtime.telemetry import log
from ..._runtime.workers import Workers
from ...errors import LedgerError
from ..database import Database, Session, Sessions, batches, first
from . import learning, training

_FEW_EVENTS, _FEW_ANSWERS = 200, 1_000
"""Up to this many, retraining takes only a moment, so a caller may be kept waiting for it."""
_ANSWERS = 10_000
"""How many of the newest are learned again. The weights have all but forgotten older ones."""
_PAGE = 100
_EVERY_SECONDS = 60.0
_LEASE = 60.0
"""Seconds for which a retraining that has died keeps the queue waiting."""
_RENEW = "UPDATE fb_retraining SET until = ? WHERE claim = ?"
_CLAIMED = "fb_retraining WHERE claim = ?"


def request(session: Session, sources: Iterable[str], *, answers: bool = False) -> None:
    """A run that is under way goes on, or frequent erasures would let none finish. Another then follows.

    With `answers`, what those taught is dropped too, and learned again from the ones that the ledger holds.
    """
    session.many(
        """INSERT INTO fb_retraining (source, claim, until, requested, answers) VALUES (?, '', 0, 1, ?)
           ON CONFLICT (source) DO UPDATE
           SET requested = 1, answers = fb_retraining.answers + excluded.answers""",
        [(source, int(answers)) for source in sorted(set(sources))],
    )


def schedule(database: Database, workers: Workers) -> None:
    """Serves the requests of any process, in one that records recalls."""

    def job() -> None:
        try:
            if _is_due(sessions := Sessions(database)):
                run(sessions, should_stop=lambda: workers.closed)
        except LedgerError as error:
            if not workers.closed:
                log.debug("Could not retrain the shared weights, and will try again later: %s", error)

    workers.every(_EVERY_SECONDS, "retraining", job, first=_EVERY_SECONDS)


def run_if_quick(database: Sessions) -> None:
    if _is_due(database):
        with database.read() as session:
            is_large = session.all(f"SELECT 1 FROM fb_events LIMIT 1 OFFSET {_FEW_EVENTS}") or session.all(
                f"""SELECT 1 FROM fb_signals WHERE EXISTS (SELECT 1 FROM fb_retraining WHERE answers > 0)
                    LIMIT 1 OFFSET {_FEW_ANSWERS}"""
            )
        if not is_large:
            run(database)


def run(
    database: Sessions,
    sources: Collection[str] = (),
    progress: Callable[[int], None] = lambda _: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> None:
    """Retrains what was requested, and `sources`, which it takes over from any run that is under way."""
    claim = new_id("cl")
    try:
        _retrain(database, claim, sources, progress, should_stop)
    except BaseException:
        # The failure may well be the database's.
        with suppress(LedgerError), database.database.write(unless_down=True) as session:
            session.run(_RENEW, [0, claim])
        raise
    if not should_stop():
        training.drain(database, math.inf)


def _is_due(database: Sessions) -> bool:
    with database.read() as session:
        return bool(session.all("SELECT 1 FROM fb_retraining WHERE until <= ?", [time.time()]))


def _retrain(
    database: Sessions,
    claim: str,
    sources: Collection[str],
    progress: Callable[[int], None],
    should_stop: Callable[[], bool],
) -> None:
    with database.write() as session:
        request(session, sources)
        session.many("UPDATE fb_retraining SET until = 0 WHERE source = ?", [(each,) for each in sources])
        renewed = time.time()
        session.run("UPDATE fb_retraining SET claim = ?, requested = 0 WHERE until <= ?", [claim, renewed])
        session.run(_RENEW, [renewed + _LEASE, claim])
        last_seq = first(session, "SELECT seq FROM fb_last_seq")
        model = "SELECT state FROM fb_blends b WHERE b.source = fb_retraining.source"
        stored = session.all(f"SELECT source, answers, ({model}) FROM {_CLAIMED}", [claim])
    afresh = {source: requests for source, requests, _ in stored if requests}
    states = {source: b"" if again else without_outcomes(state or b"") for source, again, state in stored}
    rated: set[str] = set()
    for lessons in chain(_answers(database, afresh.keys()), _outcomes(database, last_seq, states.keys())):
        if should_stop():
            break
        states = training.trained(states, lessons)
        rated |= {recall.source for lesson in lessons for recall in lesson.recalls}
        progress(len(lessons))
        if time.time() > renewed + _LEASE / 4:
            with database.write() as session:
                session.run(_RENEW, [(renewed := time.time()) + _LEASE, claim])
    with database.write() as session:
        if not should_stop():
            for (source,) in session.all(f"SELECT source FROM {_CLAIMED}", [claim]):
                sql = "DELETE FROM fb_training WHERE source = ? AND kind = 'outcome' AND seq <= ?"
                session.run(sql, [source, last_seq])
                sql = "UPDATE fb_retraining SET answers = answers - ? WHERE source = ?"
                session.run(sql, [afresh.get(source, 0), source])
                if source in rated or _has_feedback(session, source):
                    # A scope may have been erased since the start.
                    now = first(session, "SELECT state FROM fb_blends WHERE source = ?", [source])
                    training.store_models(session, {source: with_choices_of(states[source], now)})
                else:
                    session.run("DELETE FROM fb_blends WHERE source = ?", [source])
            session.run(f"DELETE FROM {_CLAIMED} AND requested = 0", [claim])
        session.run(_RENEW, [0, claim])


def _answers(database: Sessions, sources: Collection[str]) -> Iterator[list[Lesson]]:
    """Yields the lessons of the answers that are left, oldest first, but for those that wait in the queue."""
    sql = f"""SELECT s.recall_id FROM fb_signals s JOIN fb_recalls r ON r.id = s.recall_id
              WHERE r.source = ? AND s.used IS NOT NULL
                  AND s.recall_id NOT IN (SELECT recall_id FROM fb_training WHERE kind = 'answer')
              ORDER BY s.recall_id DESC LIMIT {_ANSWERS}"""
    for source in sources:
        with database.read() as session:
            newest = sorted(recall_id for (recall_id,) in session.all(sql, [source]))
        for ids in batches(newest):
            with database.read() as session:
                found = training.with_answers(session, ids)
            turns = defaultdict(list)
            for recall_id, rated in sorted(found.items()):
                turns[rated.recall.turn_id or recall_id, rated.recall.user].append(rated)
            yield [effects.taught(0, turn) for turn in turns.values()]


def _outcomes(database: Sessions, last_seq: int, sources: Collection[str]) -> Iterator[list[Lesson]]:
    after = 0
    while sources and after < last_seq:
        with database.read() as session:
            after, lessons = _standing(session, after, last_seq, sources)
        yield lessons


def _standing(
    session: Session, after: int, last_seq: int, sources: Collection[str]
) -> tuple[int, list[Lesson]]:
    """Loads a page of the outcomes that stand, and gives the seq at which it ends."""
    sql = f"SELECT seq FROM fb_events WHERE seq > ? ORDER BY seq LIMIT 1 OFFSET {_PAGE}"
    end = min(first(session, sql, [after]) or last_seq, last_seq)
    sql = (
        f"{learning.VOTES} WHERE v.seq > ? AND v.seq <= ? AND e.seq > ? AND e.seq <= ? AND {learning.IS_LIVE}"
    )
    rows = session.all(sql, [after, end] * 2)
    found = training.with_answers(session, {row[1] for row in rows})
    unrated = {key: each for key, each in found.items() if each.recall.source in sources}
    outcomes = sorted(training.by_seq(rows).items())
    return end, [effects.taught(seq, learning.with_votes(unrated, says)) for seq, says in outcomes]


def _has_feedback(session: Session, source: str) -> bool:
    return bool(
        session.all("SELECT 1 FROM fb_signal_windows WHERE source = ? LIMIT 1", [source])
        or session.all(
            """SELECT 1 FROM fb_judged WHERE source = ? AND (ended_by IS NOT NULL OR lapses_at IS NOT NULL)
               LIMIT 1""",
            [source],
        )
        or session.all(
            """SELECT 1 FROM fb_recalls r WHERE source = ?
               AND (id IN (SELECT recall_id FROM fb_votes) OR id IN (SELECT recall_id FROM fb_signals))
               LIMIT 1""",
            [source],
        )
    )
