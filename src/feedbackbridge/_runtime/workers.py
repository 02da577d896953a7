"""All work on other threads, and the limits on waiting for them. Nothing else starts a thread.

Background threads are daemons that start on demand and end when idle, so a model or a vendor that hangs
cannot keep a program alive. Whoever has work that must not be lost finishes it in `close` and `at_exit`.
"""

import asyncio
import atexit
import contextvars
import inspect
import math
import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

import tenacity

from ..errors import FeedbackBridgeError, LedgerError

P = ParamSpec("P")
T = TypeVar("T")

_CLOSING_WAIT = 1.0
_REST_PER_SECOND_WORKED = 9


# Forks and the exit


class PerProcess:
    """Has locks, queues or threads that a forked child must not inherit. `_reset` makes them afresh.

    Call `notice_fork` before using them, since some servers fork from C, past Python's hooks.
    """

    def __init__(self) -> None:
        notice_fork()
        self._reset()
        _per_process.add(self)

    def _reset(self) -> None:
        raise NotImplementedError


_per_process: weakref.WeakSet[PerProcess] = weakref.WeakSet()
_pid = os.getpid()
_resetting: dict[int, threading.RLock] = {}


def notice_fork() -> None:
    global _pid
    if (pid := os.getpid()) != _pid:
        with _resetting.setdefault(pid, threading.RLock()):
            if pid != _pid:
                for each in list(_per_process):
                    each._reset()
                _pid = pid


importing = threading.RLock()
"""Hold it for a late import, so that a fork waits. A child would wait for ever for a half-loaded module."""

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=importing.acquire, after_in_parent=importing.release)
    os.register_at_fork(after_in_child=importing.release)
    os.register_at_fork(after_in_child=notice_fork)


def at_exit(function: Callable[[], None]) -> None:
    """Unlike `atexit`, this hook runs while threads can still start, and in a `multiprocessing` child.

    It also runs before the hook of ThreadPoolExecutor, after which asyncio could resolve no host name.
    """
    with suppress(RuntimeError):
        getattr(threading, "_register_atexit", atexit.register)(function)


# One bridge's threads


class Workers(PerProcess):
    """Runs one bridge's background work, and takes its calls from sync code to async and back."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self._chores: list[_Chore] = []
        self._inline = 0
        self.closed = False
        """For a long chore to ask between its steps."""
        super().__init__()

    def _reset(self) -> None:
        self._lock = threading.Lock()
        # More searches than may use the ledger at once, so that one past its deadline can leave the queue.
        self._searches = ThreadPoolExecutor(16, "feedbackbridge-search")
        self._writes = ThreadPoolExecutor(8, "feedbackbridge-write")
        self._loop: asyncio.AbstractEventLoop | None = None

    @contextmanager
    def inline(self) -> Iterator[None]:
        """Has whoever causes background work do it there and then, and skips the pauses between tries."""
        self._inline += 1
        try:
            self._hand_over_jobs()
            yield
        finally:
            self._inline -= 1
            self._hand_over_jobs()

    def _hand_over_jobs(self) -> None:
        for job in self.jobs:
            if job.is_due:
                job.wake()

    @property
    def is_inline(self) -> bool:
        """Never on an event loop, which the work may need in order to call an async client."""
        return bool(self._inline) and running_loop() is None

    def pause(self, seconds: float) -> float:
        """Gives how long a pause of our own choosing is to last."""
        return 0.0 if self._inline else seconds

    def start(self, name: str, work: Callable[[], None]) -> None:
        """Does something once, in the background. Raises RuntimeError if no thread can start."""
        if self.is_inline:
            contextvars.Context().run(work)
        else:
            _start_thread(name, work)

    def every(self, seconds: float, name: str, chore: Callable[[], None], *, first: float) -> None:
        """Has `tick` start a chore now and then. It is first due after `first` seconds."""
        self._chores.append(_Chore(self, name, chore, seconds, first))

    def tick(self) -> None:
        """Starts the chores that are due, so only a process that is in use does any. Call it often."""
        now = time.monotonic()
        for chore in self._chores:
            if (now >= chore.next_at or self._inline) and not chore.is_due:
                chore.next_at = now + chore.every
                chore.wake()

    async def serve(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a part of a search, which must never queue behind outcomes that wait for a lock."""
        notice_fork()
        return await _await_in(self._searches, partial(function, *args, **kwargs))

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        notice_fork()
        return await _await_in(self._writes, partial(function, *args, **kwargs))

    def wait(self, awaitable: Awaitable[T]) -> T:
        """Awaits from sync code, always on one loop, because a client's connections belong to their loop."""
        notice_fork()
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                _start_thread("loop", partial(_run_until_stopped, self._loop))
            loop = self._loop
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(awaitable, None), loop).result()

    def close(self) -> None:
        notice_fork()
        self.closed = True
        for job in self.jobs:
            job.close()
        for job in self.jobs:
            job.wait(_CLOSING_WAIT)
        executors, loop = (self._searches, self._writes), self._loop
        self._reset()
        for executor in executors:
            executor.shutdown(wait=False)
        if loop is not None:
            loop.call_soon_threadsafe(loop.stop)


class Job(PerProcess):
    """Runs a function in the background whenever it is woken, one run at a time.

    Each has a thread of its own while it is due, so none holds up another. A finaliser may wake a job at any
    moment, so its lock is re-entrant.
    """

    def __init__(self, workers: Workers, name: str, function: Callable[[], object]) -> None:
        self._workers, self._name, self._function = workers, name, function
        self.closed = False
        super().__init__()
        workers.jobs.append(self)

    def _reset(self) -> None:
        self._changed = threading.Condition(threading.RLock())
        self._due = math.inf
        self._has_thread = False
        self._runner: int | None = None
        """The thread in which the function is running."""

    @property
    def is_due(self) -> bool:
        """Whether it is running, or is going to."""
        return self._runner is not None or (self._due < math.inf and not self.closed)

    def wake(self, delay: float = 0.0) -> bool:
        """Has the function run in `delay` seconds at the latest. False if no thread can start for it.

        While work is inline, a run that the function asks for itself is left until the job is next woken.
        """
        notice_fork()
        is_own_run = self._runner == threading.get_ident()
        if self._workers.is_inline and not is_own_run:
            contextvars.Context().run(self._run)
            return True
        with self._changed:
            due = time.monotonic() + (delay if is_own_run else self._workers.pause(delay))
            if due < self._due:
                self._due = due
                self._changed.notify_all()
            if self._has_thread or self.closed or (is_own_run and self._workers.is_inline):
                return True
            self._has_thread = True
        try:
            _start_thread(self._name, self._work)
        except RuntimeError:  # Python is exiting, or is out of threads
            self._has_thread, self._due = False, math.inf
            return False
        return True

    def wait(self, timeout: float, *, for_later_runs: bool = False) -> None:
        """Waits for the run that is under way or due by now, or until there is none to come."""

        def is_done() -> bool:
            horizon = sys.float_info.max if for_later_runs else time.monotonic()
            return self._runner is None and (self.closed or not self._has_thread or self._due > horizon)

        notice_fork()
        with self._changed:
            self._changed.wait_for(is_done, min(timeout, threading.TIMEOUT_MAX))

    def close(self) -> None:
        """A run that is under way goes on."""
        notice_fork()
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def _work(self) -> None:
        try:
            while self._sleep_until_due():
                self._run()
        except BaseException:
            self._has_thread = False
            raise

    def _sleep_until_due(self) -> bool:
        """False once the thread is to end."""
        with self._changed:
            while self._due < math.inf and not self.closed:
                if (left := self._due - time.monotonic()) <= 0:
                    return True
                if self._workers.is_inline:
                    break
                self._changed.wait(left)
            self._has_thread = False
            self._changed.notify_all()
            return False

    def _run(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._runner is None)
            if self.closed:
                return
            self._runner, self._due = threading.get_ident(), math.inf
        try:
            self._function()
        finally:
            with self._changed:
                self._runner = None
                self._changed.notify_all()


class _Chore(Job):
    """Upkeep, which gets at most a tenth of the time."""

    def __init__(
        self, workers: Workers, name: str, chore: Callable[[], None], every: float, first: float
    ) -> None:
        super().__init__(workers, name, chore)
        self.every, self.next_at = every, time.monotonic() + first

    def _run(self) -> None:
        started = time.monotonic()
        super()._run()
        ended = time.monotonic()
        self.next_at = max(self.next_at, ended + _REST_PER_SECOND_WORKED * (ended - started))


def backoff(failures: int, shortest: float, longest: float) -> float:
    """Gives the pause after that many failures in a row, for a retry that no thread stays to wait for."""
    state = tenacity.RetryCallState(tenacity.Retrying(), None, (), {})
    state.attempt_number = failures
    return tenacity.wait_exponential(shortest, longest)(state)


# A search has one limit for all its waiting: for a thread, a connection or a lock. It limits waiting,
# never work, so a search that is past it still uses whatever is free.

SEARCH_WAIT = 3.0
"""Seconds. Long enough for a burst of searches to get through, since giving up turns withholding off."""

_deadline: contextvars.ContextVar[float] = contextvars.ContextVar("feedbackbridge_deadline", default=math.inf)


def time_left(at_most: float = math.inf) -> float:
    """Gives the seconds for which the current job may still wait."""
    return max(0.0, min(at_most, _deadline.get() - time.monotonic()))


@contextmanager
def not_waiting() -> Iterator[None]:
    """Stops the clock for work that the program asked for, such as its own embedding model."""
    began = time.monotonic()
    try:
        yield
    finally:
        _deadline.set(_deadline.get() + time.monotonic() - began)


class Budget:
    """The waiting time that the jobs of one call share. The vendor's time between them does not count."""

    def __init__(self, seconds: float | None = None) -> None:
        self._left = SEARCH_WAIT if seconds is None else seconds

    def spend_on(self, job: Callable[[], T]) -> Callable[[], T]:
        """Puts a job under the deadline. The clock starts now, so time in an executor's queue counts."""
        deadline = time.monotonic() + self._left

        def limited() -> T:
            token = _deadline.set(min(deadline, _deadline.get()))
            try:
                return job()
            finally:
                self._left = _deadline.get() - time.monotonic()
                _deadline.reset(token)

        return limited


class Gate(PerProcess):
    """Lets a few threads in at a time, in order of arrival.

    A semaphore lets newcomers overtake, so that under load some threads would run out of time.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        super().__init__()

    def _reset(self) -> None:
        self._lock, self._free = threading.Lock(), self._size
        self._line: deque[threading.Lock] = deque()

    def __enter__(self) -> None:
        notice_fork()
        with self._lock:
            if self._free:
                self._free -= 1
                return
            ticket = threading.Lock()
            ticket.acquire()
            self._line.append(ticket)
        try:
            if not ticket.acquire(timeout=time_left(threading.TIMEOUT_MAX)):
                raise LedgerError("The ledger is too slow or too busy to answer in time.")
        except BaseException:
            with self._lock:
                if ticket in self._line:
                    self._line.remove(ticket)
                else:
                    self._admit_next()
            raise

    def __exit__(self, *details: object) -> None:
        with self._lock:
            self._admit_next()

    def _admit_next(self) -> None:
        if self._line:
            self._line.popleft().release()
        else:
            self._free += 1


# Calls that may hang


class NoAnswerError(FeedbackBridgeError):
    """A call took too long. It may still be running, and be paid for."""


class TimedCalls(PerProcess):
    """Makes each call on a thread of its own, so that it can be given up.

    One that was given up keeps its thread and perhaps a core, so only `most_overdue` may be running.
    """

    def __init__(self, name: str, most_overdue: int) -> None:
        self._name, self._most_overdue = name, most_overdue
        super().__init__()

    def _reset(self) -> None:
        self._overdue: set[Future[Any]] = set()

    def within(self, seconds: float, call: Callable[[], T]) -> T:
        notice_fork()
        if len(self._overdue) >= self._most_overdue:
            raise NoAnswerError("its earlier calls have not returned")
        reply = in_thread(self._name, call)
        if wait([reply], min(seconds, threading.TIMEOUT_MAX)).done:
            return reply.result()
        self._overdue.add(reply)
        reply.add_done_callback(self._overdue.discard)
        raise NoAnswerError(f"it gave no answer in {seconds:g} seconds")


def in_thread(name: str, call: Callable[[], T]) -> Future[T]:
    """Starts a call whose result the caller will wait for, so it needs a thread even when work is inline."""
    reply: Future[T] = Future()
    reply.set_running_or_notify_cancel()

    def run() -> None:
        try:
            reply.set_result(call())
        except BaseException as error:
            reply.set_exception(error)

    _start_thread(name, run)
    return reply


async def run_apart(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs what may wait long for a judge or a vendor, on a new thread.

    A few such calls would fill our pool, which outcomes need, or the loop's executor, which DNS needs.
    """
    job = partial(contextvars.copy_context().run, function, *args, **kwargs)
    return await asyncio.wrap_future(in_thread("wait", job))


def _start_thread(name: str, work: Callable[[], None]) -> None:
    threading.Thread(target=work, name=f"feedbackbridge-{name}", daemon=True).start()


# Event loops


def is_async(function: Callable[..., Any]) -> bool:
    """Says whether a function is async, even behind a decorator that makes it look plain."""
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(inspect.unwrap(function))


running_loop: Callable[[], asyncio.AbstractEventLoop | None] = asyncio._get_running_loop
"""Gives None where `get_running_loop` raises, which is slow."""


def _await_in(executor: ThreadPoolExecutor, job: Callable[[], T]) -> Awaitable[T]:
    return asyncio.get_running_loop().run_in_executor(executor, contextvars.copy_context().run, job)


def _run_until_stopped(loop: asyncio.AbstractEventLoop) -> None:
    # The runner cancels what is still under way, or a thread that waits for it would wait for ever.
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
