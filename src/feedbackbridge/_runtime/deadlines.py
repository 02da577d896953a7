"""Gives a search one limit for all its waiting: for a thread, a connection or a lock.

The deadline limits waiting, never work. A search that is past it still uses whatever is free.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ..errors import LedgerError
from .workers import PerProcess, notice_fork

T = TypeVar("T")

SEARCH_WAIT = 3.0
"""Seconds. Long enough for a burst of searches to get through, since giving up turns withholding off."""

_deadline: ContextVar[float] = ContextVar("feedbackbridge_deadline", default=math.inf)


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
