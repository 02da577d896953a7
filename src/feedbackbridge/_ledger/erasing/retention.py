"""Removes old recalls that nobody rated, and counts them so that statistics stay whole."""

import math
import numbers
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from ..._model.records import RecallRecord
from ..._model.say import SEPARATOR
from ..._model.validation import quote
from ..._runtime.telemetry import count, log
from ..._runtime.workers import Workers
from ...errors import InvalidInputError, LedgerError
from .. import migrations, recalls, settings
from ..database import BATCH, PAUSE, Database, Session, placeholders, select_in
from ..recalls import DAY
from . import tombstones

Period = float | Literal["ledger"] | None
"""A number of days, None for ever, or "ledger" for whatever the ledger was last told."""

_DEFAULT_DAYS = 90.0
_BATCH = 100
_EVERY_SECONDS = 600
_COUNTS = ("recalls", "turns", "distinct_turns")

_ADD_COUNTS = f"""
    INSERT INTO fb_counts (day, source, arm, {", ".join(_COUNTS)}) VALUES ({placeholders(3 + len(_COUNTS))})
    ON CONFLICT (day, source, arm) DO UPDATE SET
    {", ".join(f"{name} = fb_counts.{name} + excluded.{name}" for name in _COUNTS)}
"""
# The row stays: it counts how often the memory was shown, and tells a later delete whose it is.
_EXPIRE_TEXT = f"""
    UPDATE fb_memories AS m SET text = NULL
    WHERE {recalls.MEMORY_VERSION} AND last_day <= ? AND text IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM fb_evidence e
                    WHERE e.source = m.source AND e.scope = m.scope AND e.memory_id = m.memory_id)
    AND NOT EXISTS (SELECT 1 FROM fb_holds h
                    WHERE h.source = m.source AND h.scope = m.scope AND h.digest = m.digest)
    AND NOT EXISTS (SELECT 1 FROM fb_votes v WHERE v.memory_id = m.memory_id AND v.memory_id <> '')
"""
# That a turn is incomplete matters for as long as it has a recall.
_EXPIRED_TURN = f"""at < ? AND NOT EXISTS (SELECT 1 FROM fb_turns t JOIN fb_recalls r ON r.id = t.recall_id
    WHERE t.turn_id = replace(s.turn_id, '{SEPARATOR}' || coalesce(s.user_id, ''), '')
        AND coalesce(r.user_id = s.user_id, TRUE))"""


def check_days(name: str, given: object, *, zero: bool) -> float:
    if isinstance(given, numbers.Real) and not isinstance(given, bool):
        days = float(given)
        if 0 < days < math.inf or (zero and days == 0):
            return days
    least = "0 or more" if zero else "above 0"
    raise InvalidInputError(f"{name} must be None or a number of days, {least}, not {quote(given)}.")


def prune(database: Database, days: float, *, resume: bool = False) -> Iterator[int]:
    """Yields how many recalls each transaction removed. `resume` skips what an earlier run has seen."""
    now = time.time()
    cutoff = now - days * DAY
    _expire(database, "fb_queued_deletes", "expires < ?", now)
    _expire(database, "fb_tombstones", "at < ?", now - tombstones.KEPT_SECONDS)
    # A day late, so that a worker whose clock is slow does not take an ended token for a new one.
    _expire(database, "fb_tokens", "expires < ?", now - DAY)
    _expire(database, "fb_readings", "at < ?", cutoff)  # what was concluded from the judge's replies stays
    with database.read() as session:
        reached = settings.read(session, "pruned_to") if resume else None
        place = (float(reached or 0), "")
        more = bool(_page(session, place, cutoff))
    while more:
        with database.write() as session:
            page, more = recalls.one_transactions_share(_page(session, place, cutoff), _BATCH)
            if not page:
                break
            place = page[-1][2], page[-1][0]
            expired = recalls.load_all(session, [recall_id for recall_id, _, _, unrated in page if unrated])
            _remove(session, expired)
            settings.write(session, "pruned_to", repr(place[0] if more else cutoff))
        count("pruned", len(expired))
        yield len(expired)
        time.sleep(PAUSE)
    _expire(database, "fb_turn_states", _EXPIRED_TURN, cutoff)


def _expire(database: Database, table: str, condition: str, cutoff: float) -> None:
    """Looks for the rows without the lock, so it checks each again as it deletes it."""
    key, rows = migrations.primary_keys()[table], f"FROM {table} AS s WHERE {condition}"
    while True:
        with database.read() as session:
            if not (found := session.all(f"SELECT {key} {rows} LIMIT {BATCH}", [cutoff])):
                return
        with database.write() as session:
            session.many(f"DELETE {rows} AND {key} = ?", [(cutoff, each) for (each,) in found])
        time.sleep(PAUSE)


class Retention:
    """Prunes by the ledger's period, now and then, in a process that records recalls."""

    def __init__(self, database: Database, workers: Workers, given: Period) -> None:
        self._database, self._workers, self._unsaved = database, workers, given
        if given is not None:  # a process that keeps all has nothing to prune
            workers.every(_EVERY_SECONDS, "retention", self._prune_gently, first=0)

    def save(self) -> None:
        """Tells the ledger the period that this process was given, if it has not yet."""
        if self._unsaved != "ledger":
            settings.settle(self._database, "retention_days", str(self._unsaved or math.inf), overwrite=True)
            self._unsaved = "ledger"

    def days(self) -> float | None:
        self.save()
        with self._database.read() as session:
            days = float(settings.read(session, "retention_days") or _DEFAULT_DAYS)
        return None if days == math.inf else days

    def _prune_gently(self) -> None:
        try:
            days, started = self.days(), time.monotonic()
            for _ in prune(self._database, days, resume=True) if days else ():
                if self._workers.closed:
                    return
                # Rests as long as it worked, so that a backlog cannot take over the write lock.
                time.sleep(min(time.monotonic() - started, 0.5))
                started = time.monotonic()
        except LedgerError as error:
            if not self._workers.closed:
                log.warning("Could not remove expired recalls, and will try again later: %s", error)


def _page(session: Session, after: tuple[float, str], cutoff: float) -> list[tuple[str, int, float, bool]]:
    return session.all(
        f"""SELECT id, length(pool), at, {recalls.UNRATED} FROM fb_recalls r
            WHERE at >= ? AND (at > ? OR id > ?) AND at < ? ORDER BY at, id LIMIT {_BATCH}""",
        [after[0], *after, cutoff],
    )


def _remove(session: Session, expired: Sequence[RecallRecord]) -> None:
    session.many(_ADD_COUNTS, _counts(session, expired))
    recalls.delete(session, expired)
    last_days = {
        (recall.source, *member[:3]): int(recall.at // DAY)
        for recall in sorted(expired, key=lambda recall: recall.at)
        for member in recall.pool
    }
    # In the order in which searches lock these rows, or the two could deadlock.
    session.many(_EXPIRE_TEXT, sorted((*key, day) for key, day in last_days.items()))


def _counts(session: Session, expired: Sequence[RecallRecord]) -> list[list[object]]:
    """A turn is counted when its last recall goes, so it is never both counted here and in the log."""
    ids = [recall.id for recall in expired]
    dropped = {
        r for (r,) in select_in(session, "SELECT recall_id FROM fb_dropped WHERE recall_id IN (?)", [], ids)
    }
    in_turns = select_in(
        session,
        """SELECT r.turn_id, r.user_id, r.arm, r.source
           FROM fb_turns t JOIN fb_recalls r ON r.id = t.recall_id
           WHERE r.turn_id = t.turn_id AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)
           AND t.turn_id IN (?)""",
        [],
        {recall.turn_id for recall in expired if recall.turn_id is not None},
    )
    left = Counter([*in_turns, *(row[:3] for row in in_turns)])
    totals: defaultdict[tuple[int, str, str], Counter[str]] = defaultdict(Counter)
    for recall in expired:
        total = totals[int(recall.at // DAY), recall.source, recall.arm]
        total["recalls"] += 1
        if recall.id not in dropped:
            turn = (recall.turn_id, recall.user, recall.arm)
            for name, unit in (("turns", (*turn, recall.source)), ("distinct_turns", turn)):
                left[unit] -= 1
                total[name] += left[unit] <= 0
    return [[*key, *(total[name] for name in _COUNTS)] for key, total in totals.items()]
