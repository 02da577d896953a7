"""Holds what searches and turns have to write, until it is written.

A write waits here for a moment when nobody needs it yet, and for longer when the ledger cannot take it.
Whoever needs a write first makes it: a caller, or else the background thread.
"""

import atexit
import math
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ..._runtime.telemetry import RareWarnings, cause_of, count
from ..._runtime.workers import (
    Budget,
    Gate,
    Job,
    PerProcess,
    Workers,
    at_exit,
    backoff,
    notice_fork,
    time_left,
)
from ...errors import FeedbackBridgeError, LedgerError
from .. import database
from ..backends import pool as pool  # its fork hook closes connections, so it must be registered first
from ..database import Batch, Database, select_in
from ..erasing import tombstones

MAX_DEFERRED = 32
MAX_WRITES = 2_000
MAX_CHARACTERS = 50_000_000
MAX_AGE = 3_600.0
"""Past any of the last three, a write is given up and its turn is marked as incomplete."""
MAX_MARKS = 20_000
"""Room for those marks, which are small."""
_LOOK_EVERY, _IDLE_SECONDS = 0.01, 2.0
"""While searches keep coming, the background looks for their records by itself. To wake it would hand it the
processor and the interpreter before the search has returned."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5
_CLOSE_SECONDS = 5.0
# The drivers' names for errors that are about the values, so that no retry can help.
_REFUSALS = {"IntegrityError", "DataError", "ProgramLimitExceeded"}


class Subject(NamedTuple):
    """What a write is about. It must not be made once any of this has been erased."""

    source: str | None = None
    scopes: Collection[str] = ()
    """Its own, those of its turn's other searches, and the turn's user."""
    memory_ids: Collection[str] = ()
    since: float = math.inf
    """When its turn began. A turn that was under way at its user's erasure must leave nothing."""


@dataclass(eq=False, slots=True)
class Write:
    batches: Callable[[], Sequence[Batch]]
    ids: Collection[str]
    """The recalls and turns that it bears on. Writes that share an id are made in order."""
    subject: Subject = field(default_factory=Subject)
    if_lost: "Callable[[], Write] | None" = None
    """Gives the mark to write in its place, should it be given up."""
    characters: int = 0
    late: bool = False
    """The ledger has failed since `at`. It is then made in a transaction, which can wait for the ledger."""
    at: float = field(default_factory=lambda: time.time())
    lock: threading.Lock = field(default_factory=threading.Lock)


class PendingWrites(PerProcess):
    """A bounded queue. A finaliser may end a turn at any moment, so its locks are re-entrant."""

    def __init__(self, db: Database, workers: Workers) -> None:
        self._database, self._gate, self._workers = db, Gate(db.writers), workers
        self._recorder = Job(workers, "recorder", self._record)
        self._warnings = RareWarnings()
        self._failures, self._deferred_at = 0, 0.0
        self.defers_all = False
        """For a server whose replies must not wait for a record, nor compete with it."""
        super().__init__()

    def _reset(self) -> None:
        """The parent makes the writes that it had queued."""
        self._writes: dict[Write, None] = {}
        self._lock = threading.RLock()
        _active.discard(self)

    @property
    def has_room(self) -> bool:
        """Whether to defer another write. If not, callers write side by side, so one thread cannot lag."""
        return len(self) < MAX_DEFERRED and not self._recorder.closed

    def __len__(self) -> int:
        notice_fork()
        return len(self._writes)

    def defer(self, write: Write) -> None:
        """Leaves a write to the background thread. Once closed, it drops it."""
        if self._recorder.closed:
            return
        notice_fork()
        with self._lock:
            waiting = [write, *self._writes]
            if len(waiting) > MAX_WRITES or sum(each.characters for each in waiting) > MAX_CHARACTERS:
                self._give_up(write, "too many are waiting for the ledger")
            else:
                self._keep(write)
        self._wake()

    def write_now(self, write: Write, *, retry: bool = True) -> None:
        """Makes a write, after those that it depends on. If that raises, it stays queued for a `retry`."""
        self._workers.tick()
        earlier = self._bearing_on(write.ids)
        try:
            # Should it have to wait, it keeps the rows and lets go of all that they were made from.
            write.batches = list(write.batches()).copy
            for each in earlier:
                self._make(each)
            mark = self._write_unless_erased(write, patient=False)
        except BaseException:
            if retry:
                write.late = True
                self.defer(write)
            raise
        if mark:
            self._make(mark)

    def settle(self, ids: Collection[str], *, patient: bool = False) -> None:
        """Makes this process's writes for these recalls or turns, or raises.

        Unless `patient`, it does not wait for a ledger that is known to be down.
        """
        for queue in self._of_this_ledger():
            for write in queue._bearing_on(ids):
                queue._make(write, patient=patient)

    def is_behind(self, ids: Collection[str]) -> bool:
        """Says whether the ledger has failed to take a write for these recalls or turns."""
        return any(write.late for write in self._bearing_on(ids))

    def catch_up(self, seconds: float | None = None, *, patient: bool = False) -> None:
        """Makes all of this process's writes, as far as the ledger takes them in that time."""
        for queue in self._of_this_ledger():
            budget = Budget(database.PATIENT_WAIT if seconds is None else seconds)
            with suppress(LedgerError):
                budget.spend_on(partial(queue._make_all, patient=patient))()

    def flush(self, seconds: float) -> None:
        """Like `catch_up`, but waits for the ledger as an outcome would, even if it was down a moment ago."""
        self.catch_up(seconds, patient=True)

    def close(self) -> None:
        self.flush(_CLOSE_SECONDS)
        self._recorder.close()
        if len(self):
            self._warnings.warn(f"The ledger was closed while it was down. Records lost: {len(self):,}.")
            count("lost", len(self))
        for write in self._writes.copy():
            self._remove(write)

    def _of_this_ledger(self) -> list["PendingWrites"]:
        """Includes other bridges' queues, so that all of a process sees what any part of it has searched."""
        here = self._database.location
        return [each for each in {self, *_active.copy()} if len(each) and each._database.location == here]

    def _bearing_on(self, ids: Iterable[str]) -> list[Write]:
        wanted, found = set(ids), []
        # Newest first, because a write such as `add_id` brings in the earlier ones of another id.
        for write in reversed(self._writes.copy()) if len(self) else ():
            if not wanted.isdisjoint(write.ids):
                wanted.update(write.ids)
                found.append(write)
        return found[::-1]

    def _keep(self, write: Write) -> None:
        with self._lock:
            self._writes[write] = None
            _active.add(self)

    def _remove(self, write: Write) -> None:
        with self._lock:
            self._writes.pop(write, None)
            if not self._writes:
                _active.discard(self)

    def _give_up(self, write: Write, why: str) -> Write | None:
        """Queues a mark in a write's place, if it has one and there is room, and gives it."""
        self._warnings.warn(f"Gave up writing a record: {why}.", key="lost")
        count("lost")
        mark = write.if_lost() if write.if_lost and len(self._writes) < MAX_WRITES + MAX_MARKS else None
        if mark:
            mark.at = write.at
            self._keep(mark)
        self._remove(write)
        return mark

    def _make_all(self, *, patient: bool = False) -> None:
        for write in self._writes.copy():
            self._make(write, patient=patient)
            if not time_left():
                return

    def _make(self, write: Write, *, patient: bool = False) -> None:
        if not write.lock.acquire(timeout=time_left(threading.TIMEOUT_MAX)):
            raise LedgerError("The ledger is too slow or too busy to answer in time.")
        mark = None
        try:
            if write not in self._writes:
                return
            if write.if_lost and time.time() - write.at > MAX_AGE:
                mark = self._give_up(write, "the ledger was down for too long")
            elif write.late:
                mark = self._write_late(write, patient)
            else:
                mark = self._write_unless_erased(write, patient=patient)
            self._remove(write)
        except LedgerError:
            for each in self._writes.copy():
                each.late = True
            raise
        except Exception as error:
            mark = self._give_up(write, cause_of(error))
        finally:
            write.lock.release()
        if mark:
            # Now, since whoever waited for the write is about to read its turn.
            self._make(mark, patient=patient)

    def _write_unless_erased(self, write: Write, *, patient: bool) -> Write | None:
        """Appends in one quick step, unless anything at all has been erased since its search began."""
        batches = [*write.batches()]
        if write.subject.scopes:
            batches.insert(0, (tombstones.GUARD, [(min(write.at, write.subject.since),)]))
        try:
            with self._gate:
                self._database.append(batches)
        except LedgerError as error:
            if not (patient or _is_refusal(error)):
                raise
            return self._write_late(write, patient)
        return None

    def _write_late(self, write: Write, patient: bool) -> Write | None:
        """Makes a write unless an erasure has overtaken it, in which case it may queue and give a mark."""
        batches = write.batches()
        try:
            with self._database.write(unless_down=not patient) as session:
                source, scopes, memory_ids, since = write.subject
                erased = tombstones.erased_since(session, write.at, source, (), memory_ids)
                erased |= tombstones.erased_since(session, min(write.at, since), None, [*scopes], ())
                for sql, rows in () if erased else batches:
                    session.many(sql, rows)
                # A turn that went with its user is not brought back to say that it is incomplete.
                linked = "SELECT 1 FROM fb_turns WHERE turn_id IN (?)"
                needs_mark = erased and ("scope" not in erased or select_in(session, linked, [], write.ids))
        except LedgerError as error:
            if not _is_refusal(error):
                raise
            # The database will never take these values, such as ids too long for its index.
            raise FeedbackBridgeError(str(error)) from None
        mark = write.if_lost() if needs_mark and write.if_lost else None
        if mark:
            mark.at, mark.late = write.at, True
            self._keep(mark)
        return mark

    def _wake(self) -> None:
        self._deferred_at = time.monotonic()
        # During an outage, the next try is already set.
        if not self._recorder.wake(_LONGEST_PAUSE if self._failures else _LOOK_EVERY):
            self.catch_up(0)

    def _record(self) -> None:
        self._workers.tick()
        try:
            self._make_all()
            self._failures = 0
            if time.monotonic() < self._deferred_at + _IDLE_SECONDS:
                self._recorder.wake(_LOOK_EVERY)
        except LedgerError as error:
            count("failures", action="record a recall", error=type(error).__name__)
            self._warnings.warn(f"Could not record a recall yet, and will try again: {error}", "retry")
            self._failures += 1
            self._recorder.wake(backoff(self._failures, _FIRST_PAUSE, _LONGEST_PAUSE))


def _is_refusal(error: LedgerError) -> bool:
    return any(kind.__name__ in _REFUSALS for kind in type(error.__context__).__mro__)


_active: set[PendingWrites] = set()
"""The queues that hold anything."""


def _catch_up_everywhere() -> None:
    for queue in _active.copy():
        queue.catch_up()


at_exit(_catch_up_everywhere)
atexit.register(_catch_up_everywhere)  # again, for the threads that went on after the main one had ended
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_catch_up_everywhere)
