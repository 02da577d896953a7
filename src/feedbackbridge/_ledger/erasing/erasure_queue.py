"""Carries out erasures in the background, and tries again until each is done.

An erasure is written to the journal, then listed in the ledger, then carried out, and only then struck off.
Every step can be repeated, so any process can finish what another began.
"""

import math
import threading
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from functools import partial

from ..._model.values import Erased
from ..._runtime.telemetry import RareWarnings, cause_of, log
from ..._runtime.workers import Job, PerProcess, Workers, backoff, notice_fork
from ...errors import ErasureDueError, IncompatibleLedgerError, LedgerError
from ..database import Database, batches
from . import erasure_requests as requests
from .erasure import Write, carry_out, erase_answers
from .erasure_requests import Erasure, Journal
from .personal_data import PersonalData

# Bytes. Clearing a SQLite file keeps a delete's caller waiting, for a time that grows with its size.
_REWRITE_AFTER_DELETE = 8 * 2**20
_REWRITE_AFTER_DELETE_ALL = 256 * 2**20
# Seconds.
_FIRST_RETRY = 0.1
_LONGEST_RETRY = 10.0
_SWEEP_EVERY = 60.0
_FIRST_SWEEP = 2.0
"""Long enough for a command such as `doctor` to report what is due, and leave it alone."""
_CLOSING_WAIT = 10.0


class ErasureQueue(PerProcess):
    """`catch_up` writes the records that this process holds. `retrain` repairs the weights, if quickly."""

    def __init__(
        self, database: Database, workers: Workers, catch_up: Callable[[], None], retrain: Callable[[], None]
    ) -> None:
        self._database, self._catch_up, self._retrain = database, catch_up, retrain
        self._journal = Journal(database.journal_prefix)
        self._warnings = RareWarnings()
        self._job = Job(workers, "erasure", self._run)
        # For what a process that has died left undone.
        workers.every(_SWEEP_EVERY, "sweep", self._start_sweep, first=_SWEEP_EVERY)
        super().__init__()

    def _reset(self) -> None:
        """What was due at a fork stays the parent's."""
        self._mutex = threading.RLock()
        self._journal.close()
        self._unlisted: dict[str, Erasure] = {}
        self._attempts: dict[str, Future[Erased]] = {}
        self._sweep = False
        """Whether the next attempt also takes what other processes and earlier attempts left."""
        self._failures = 0
        self.held_up = False
        """A vendor's delete should not wait for the queue: it is failing, or busy with a long erasure."""

    def expect(self, erasure: Erasure) -> None:
        """Notes a delete that is about to be sent. If the process dies before `withdraw`, it is due."""
        with self._lock():
            self._journal.add(erasure)

    def withdraw(self, erasure: Erasure) -> None:
        with self._lock():
            self._journal.withdraw(erasure)

    def submit(self, erasure: Erasure) -> Future[Erased]:
        """Makes an erasure due, without waiting. Gives the first attempt, with what it found."""
        attempt: Future[Erased] = Future()
        attempt.set_running_or_notify_cancel()  # so that a caller who gives up cannot cancel it
        with self._lock():
            self._journal.add(erasure)
            self._unlisted[erasure.id], self._attempts[erasure.id] = erasure, attempt
            self._sweep |= erasure.source is None
        if self._job.closed:
            self.close()
        elif not self._job.wake():
            self._refuse("The erasure could not be started, because no thread can start.")
        return attempt

    def due(self) -> list[Erasure]:
        """What any process has left unfinished, as far as the ledger and this machine's journals tell."""
        with self._lock():
            found = [*self._unlisted.values()]
        found += self._journal.everyones()
        with suppress(LedgerError), self._database.read(urgent=True) as session:
            found += requests.listed(session)
        return list({each.id: each for each in found}.values())

    def resume(self) -> None:
        """Call when the ledger is opened."""
        if self.due():
            self._start_sweep(_FIRST_SWEEP)

    def flush(self, timeout: float) -> None:
        if self.due() or self._job.is_due:
            self._start_sweep()
            self._job.wait(timeout, for_later_runs=True)

    def close(self) -> None:
        """Waits for a first attempt at what is due. The rest stays in the ledger or the journal."""
        if not self._job.closed:
            self._job.wait(_CLOSING_WAIT)
        with self._lock():
            self._job.close()
            self._journal.close()
        self._refuse(f"The ledger {self._database.location!r} is closed. Make a new Bridge.")

    def _lock(self) -> AbstractContextManager[bool]:
        notice_fork()
        return self._mutex

    def _start_sweep(self, delay: float = 0.0) -> None:
        with self._lock():
            self._sweep = True
        self._job.wake(delay)

    def _refuse(self, why: str) -> None:
        with self._lock():
            while self._attempts:
                self._attempts.popitem()[1].set_exception(LedgerError(why))

    def _run(self) -> None:
        with self._lock():
            attempts, sweep = self._attempts, self._sweep
            self._attempts, self._sweep = {}, False
        failure: Exception | None = None
        try:
            found = self._attempt(attempts, sweep)
        except IncompatibleLedgerError as error:
            failure = error
        except LedgerError as error:
            reader = isinstance(error, ErasureDueError) and error.waits_for_reader
            due = f"{error} The erasure stays due, and will be tried again."
            failure = ErasureDueError(due, waits_for_reader=reader)
        except Exception as error:
            failure = error
        # An outage with nothing due is no failure to erase.
        self.held_up = failure is not None and bool(attempts or self.held_up or self.due())
        self._failures = self._failures + 1 if self.held_up else 0
        if failure and self.held_up:
            self._start_sweep(backoff(self._failures, _FIRST_RETRY, _LONGEST_RETRY))
            if not (attempts or self._job.closed):
                self._warnings.warn(f"Could not finish an erasure: {cause_of(failure)}")
        for name, attempt in attempts.items():
            attempt.set_exception(failure) if failure else attempt.set_result(found.get(name, Erased()))

    def _attempt(self, awaited: Collection[str], sweep: bool) -> dict[str, Erased]:
        """Gives, by its id, the count for each `Bridge.erase` that a caller waits for."""
        with self._lock():
            # One that came after this attempt began belongs to the next.
            work = [each for each in self._unlisted.values() if each.id not in self._attempts]
            explicit = any(each.source is None for each in work)
            self.held_up |= explicit
        # A caller of the vendor's delete is not made to wait for a ledger that is known to be down.
        write: Write = partial(self._database.write, unless_down=bool(awaited) and not explicit)
        self._list(write, work)
        if sweep:
            for abandoned in self._journal.abandoned():
                with write() as session:
                    requests.add(session, abandoned)
            with self._database.read() as session:
                # Newest first, so that one which keeps failing holds up no later one.
                work = requests.listed(session)[::-1]
        # These take long, so they are left to a sweep that no caller is waiting for.
        slow = [each for each in work if each.only_answers and not awaited]
        work = [each for each in work if not each.only_answers]
        found, matched = {}, set()
        for each in work:
            if each.id in awaited and each.source is None:
                with self._database.read() as session:
                    found[each.id] = PersonalData.of(session, each.scopes[0], staff=each.staff).count(session)
            if carry_out(self._database, write, each):
                matched.add(each.id)
        if slow:
            self.held_up = True
            erase_answers(self._database, write, slow)
            work += slow
        if any(each.source is None for each in work):
            self._retrain()
        # An earlier attempt may have removed the rows, and not reached the file.
        self._finish(write, work, [e for e in work if e.id in matched or e.id not in awaited or not e.source])
        return found

    def _list(self, write: Write, erasures: Sequence[Erasure]) -> None:
        if erasures:
            self._catch_up()
        for some in batches(erasures):
            with write() as session:
                requests.add(session, some)
            with self._lock():
                for each in some:
                    del self._unlisted[each.id]
                self._journal.remove(some)

    def _finish(self, write: Write, done: Sequence[Erasure], on_disk: Sequence[Erasure]) -> None:
        if not done:
            return
        limit = max(map(_rewrite_limit, on_disk), default=0)
        # What stays due names nothing, so that no name is left in the file once it has been cleared.
        nameless = [Erasure("", rewrite_up_to=limit)] if limit else []
        with write() as session:
            requests.remove(session, done)
            requests.add(session, nameless)
        if not nameless:
            return
        is_small = limit == _REWRITE_AFTER_DELETE
        if not self._database.scrub(limit, urgent=is_small) and not is_small:
            log.warning(
                "The rows are erased, but the ledger is too large to rewrite during a vendor's delete, so "
                "fragments may stay in its unused space. The next bridge.erase() clears them."
            )
        with write() as session:
            requests.remove(session, nameless)


def _rewrite_limit(erasure: Erasure) -> float:
    if erasure.source is None:
        return math.inf
    whole = erasure.scopes or erasure.everything
    return erasure.rewrite_up_to or (_REWRITE_AFTER_DELETE_ALL if whole else _REWRITE_AFTER_DELETE)
