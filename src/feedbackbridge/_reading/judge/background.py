"""The threads on which the judge works.

They are daemons, which an executor's are not, so a model that hangs cannot keep a program alive.
"""

import os
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from ...errors import FeedbackBridgeError

T = TypeVar("T")

_AT_ONCE = 4
_MOST_WAITING = 1000
_MOST_UNANSWERED = 16  # calls that may be under way, counting those given up on, each of which keeps a thread


class NoAnswerError(FeedbackBridgeError):
    """A call took too long. It may still be running, and be paid for."""


class Background:
    """Runs jobs a few at a time. What a job raises goes to `on_error`."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self._on_error = on_error
        self._reset()

    def _reset(self) -> None:
        self._pid = os.getpid()
        self._changed = threading.Condition()
        self._jobs: deque[tuple[object, Callable[[], object]]] = deque()
        self._busy_lanes: set[object] = set()
        self._running = 0
        self._calls = threading.Semaphore(_MOST_UNANSWERED)

    def _after_fork(self) -> None:
        if self._pid != os.getpid():
            self._reset()

    def within(self, seconds: float, call: Callable[[], T]) -> T:
        """Makes a call on a thread of its own, so that it can be given up."""
        self._after_fork()
        calls, result = self._calls, Future[T]()
        if not calls.acquire(blocking=False):
            raise NoAnswerError("its earlier calls have not returned")

        def run() -> None:
            try:
                result.set_result(call())
            except Exception as error:
                result.set_exception(error)
            finally:
                calls.release()

        _start(run)
        try:
            result.exception(seconds)
        except TimeoutError:
            raise NoAnswerError(f"it gave no answer in {seconds:g} seconds") from None
        return result.result()

    def later(self, job: Callable[[], object], lane: object = None) -> bool:
        """Queues a job, unless too many are waiting. The jobs of one `lane` run one at a time, in order."""
        self._after_fork()
        with self._changed:
            if len(self._jobs) >= _MOST_WAITING:
                return False
            self._jobs.append((lane or object(), job))
            if self._running < _AT_ONCE and lane not in self._busy_lanes:
                _start(self._work)
                self._running += 1
        return True

    def _work(self) -> None:
        lane = None
        while True:
            with self._changed:
                self._busy_lanes.discard(lane)
                at = next((n for n, each in enumerate(self._jobs) if each[0] not in self._busy_lanes), None)
                if at is None:
                    self._running -= 1
                    self._changed.notify_all()
                    return
                lane, job = self._jobs[at]
                del self._jobs[at]
                self._busy_lanes.add(lane)
            try:
                job()
            except Exception as error:
                self._on_error(error)

    def flush(self, timeout: float) -> None:
        """Waits up to `timeout` seconds for the jobs to finish."""
        self._after_fork()
        with self._changed:
            self._changed.wait_for(lambda: not self._running, min(timeout, threading.TIMEOUT_MAX))

    def drop_waiting(self) -> None:
        with self._changed:
            self._jobs.clear()


def _start(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="feedbackbridge-judge", daemon=True).start()
