"""Carries out erasures on a thread of its own, and tries again until each is done.

An erasure is written to the journal, then listed in the ledger, then carried out, and only then struck off.
Every step can be repeated, so any process can finish what another began.
"""

import math
import os
import threading
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..._model.values import Erased
from ..._runtime.telemetry import RareWarnings, cause_of, log
from ...errors import ErasureDueError, IncompatibleLedgerError, LedgerError
from ..database import Database, batches
from . import erasure_requests as requests
from .erasure import Write, carry_out, erase_answers
from .erasure_journal import Journal
from .erasure_requests import Erasure
from .personal_data import PersonalData

# Bytes. Rewriting a SQLite file holds up other writers, for a time that grows with its size.
_REWRITE_AFTER_DELETE = 8 * 2**20
_REWRITE_AFTER_DELETE_ALL = 256 * 2**20
# Seconds.
_FIRST_RETRY = 0.1
_LONGEST_RETRY = 10.0
_SWEEP_EVERY = 60.0
_FIRST_SWEEP = 2.0
"""Long enough for a command such as `doctor` to report what is due, and leave it alone."""
_CLOSING_WAIT = 10.0


class ErasureQueue:
    """`catch_up` writes the records that this process holds. `retrain` repairs the weights, if quickly."""

    def __init__(self, database: Database, catch_up: Callable[[], None], retrain: Callable[[], None]) -> None:
        self._database, self._catch_up, self._retrain = database, catch_up, retrain
        self._journal = Journal(database.journal_prefix)
        self._warnings = RareWarnings()
        self._closed = False
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._changed = threading.Condition()
        self._journal.close()
        self._expected: dict[str, Erasure] = {}
        self._unlisted: dict[str, Erasure] = {}
        self._attempts: dict[str, Future[Erased]] = {}
        self._thread: threading.Thread | None = None
        self._start_at = math.inf
        self._sweep = False
        """Whether the next attempt also takes what other processes and earlier attempts left."""
        self._next_sweep = time.monotonic() + _SWEEP_EVERY
        self._working = False
        self.held_up = False
        """A vendor's delete should not wait for the queue: it is failing, or busy with a long erasure."""

    def expect(self, erasure: Erasure) -> None:
        """Notes a delete that is about to be sent. If the process dies before `withdraw`, it is due."""
        with self._lock():
            self._expected[erasure.id] = erasure
            self._write_journal(self._journal.add, erasure)

    def withdraw(self, erasure: Erasure) -> None:
        with self._lock():
            self._expected.pop(erasure.id, None)
            if self._expected or self._unlisted:
                self._write_journal(self._journal.withdraw, erasure)
            else:
                self._write_journal(self._journal.keep_only, ())

    def submit(self, erasure: Erasure) -> Future[Erased]:
        """Makes an erasure due, without waiting. Gives the first attempt, with what it found."""
        attempt: Future[Erased] = Future()
        attempt.set_running_or_notify_cancel()  # so that a caller who gives up cannot cancel it
        with self._lock():
            self._expected.pop(erasure.id, None)
            self._write_journal(self._journal.add, erasure)
            if self._closed:
                self._journal.close()
                attempt.set_exception(
                    LedgerError(f"The ledger {self._database.location!r} is closed. Make a new Bridge.")
                )
            else:
                self._unlisted[erasure.id], self._attempts[erasure.id] = erasure, attempt
                self._wake(0, sweep=erasure.source is None)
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
            with self._lock():
                self._wake(_FIRST_SWEEP, sweep=True)

    def tick(self) -> None:
        """Call often. Now and then it looks for what a process that has died left undone."""
        if (now := time.monotonic()) >= self._next_sweep:
            with self._lock():
                self._next_sweep = now + _SWEEP_EVERY
                self._wake(0, sweep=True)

    def flush(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        if self.due() or self._working:
            with self._lock():
                self._wake(0, sweep=True)
                self._changed.wait_for(lambda: self._thread is None, deadline - time.monotonic())

    def close(self) -> None:
        """Waits for a first attempt at what is due. The rest stays in the ledger or the journal."""
        with self._lock():
            self._changed.wait_for(lambda: not (self._attempts or self._working), _CLOSING_WAIT)
            self._closed = True
            self._journal.close()
            self._changed.notify_all()

    def _lock(self) -> threading.Condition:
        if self._pid != os.getpid():  # what was due at a fork stays the parent's
            self._reset()
        return self._changed

    def _write_journal(self, write: Callable[..., None], what: object) -> None:
        try:
            write(what)
        except OSError as error:
            self._warnings.warn(f"An erasure could not be noted on disk, so a crash might lose it: {error}")

    def _wake(self, delay: float, *, sweep: bool) -> None:
        self._start_at = min(self._start_at, time.monotonic() + delay)
        self._sweep |= sweep
        self._changed.notify_all()
        if self._thread is None and not self._closed:
            self._thread = threading.Thread(target=self._run, name="feedbackbridge-erasure", daemon=True)
            try:
                self._thread.start()
            except RuntimeError as error:  # the interpreter is exiting, or is out of threads
                self._stop(LedgerError(f"The erasure could not be started: {error}."))

    def _stop(self, error: LedgerError) -> None:
        self._thread = None
        while self._attempts:
            self._attempts.popitem()[1].set_exception(error)
        self._changed.notify_all()

    def _run(self) -> None:
        pause = _FIRST_RETRY
        while True:
            with self._changed:
                while not self._closed and 0 < (wait := self._start_at - time.monotonic()) < math.inf:
                    self._changed.wait(wait)
                if self._closed or self._start_at == math.inf:
                    return self._stop(LedgerError("The bridge was closed before the erasure began."))
                attempts, sweep = self._attempts, self._sweep
                self._attempts, self._sweep, self._start_at, self._working = {}, False, math.inf, True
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
            retry = failure is not None and bool(attempts or self.held_up or self.due())
            with self._changed:
                self._working, self.held_up = False, retry
                if retry:
                    self._wake(pause, sweep=True)
                pause = min(2 * pause, _LONGEST_RETRY) if retry else _FIRST_RETRY
                self._changed.notify_all()
            for name, attempt in attempts.items():
                attempt.set_exception(failure) if failure else attempt.set_result(found.get(name, Erased()))
            if failure and retry and not (attempts or self._closed):
                self._warnings.warn(f"Could not finish an erasure: {cause_of(failure)}")

    def _attempt(self, awaited: Collection[str], sweep: bool) -> dict[str, Erased]:
        """Gives, by its id, the count for each `Bridge.erase` that a caller waits for."""
        if sweep:
            for abandoned in self._journal.abandoned():
                with self._changed:
                    for each in abandoned:
                        self._unlisted[each.id] = each
                        self._journal.add(each)
        with self._changed:
            # One that came after this attempt began belongs to the next.
            work = [each for each in self._unlisted.values() if each.id not in self._attempts]
            explicit = any(each.source is None for each in work)
            self.held_up |= explicit
        # A caller of the vendor's delete is not made to wait for a ledger that is known to be down.
        write: Write = partial(self._database.write, unless_down=bool(awaited) and not explicit)
        self._list(write, work)
        if sweep:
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
            with self._changed:
                for each in some:
                    del self._unlisted[each.id]
                if not self._closed:
                    left = [*self._expected.values(), *self._unlisted.values()]
                    self._write_journal(self._journal.keep_only, left)

    def _finish(self, write: Write, done: Sequence[Erasure], on_disk: Sequence[Erasure]) -> None:
        if not done:
            return
        with write() as session:
            requests.remove(session, done)
            # These name nothing, so that no name is left in the file once it has been cleared.
            nameless = [
                replace(each, scopes=(), memory_ids=(), everything=False, rewrite_up_to=_rewrite_limit(each))
                for each in on_disk
            ]
            requests.add(session, nameless)
        if not nameless:
            return
        limit = max(each.rewrite_up_to for each in nameless)
        small = limit <= _REWRITE_AFTER_DELETE and not any(each.scopes or each.everything for each in on_disk)
        if not self._database.scrub(limit, urgent=small) and not small:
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
