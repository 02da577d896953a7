"""Bounds one process's work for the judge: a few jobs at a time, within a rate, and none while it is down."""

import threading
import time
from collections import deque
from collections.abc import Callable

from ..._runtime.workers import PerProcess, Workers, backoff, notice_fork

CALLS_A_MINUTE = 600
_AT_ONCE = 4
_MOST_WAITING = 1000
_FAILURES_IN_A_ROW = 3
_SHORTEST_REST, _LONGEST_REST = 5.0, 300.0


class Pace:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._paid_until = 0.0
        self._failures = 0
        self._rests_until = 0.0

    def next_call_in(self) -> float:
        """Books a call, and gives the seconds to wait before it. A minute's calls may go at once."""
        with self._lock:
            now = time.monotonic()
            self._paid_until = max(self._paid_until, now) + 60 / CALLS_A_MINUTE
            return max(0.0, self._paid_until - now - 60)

    @property
    def is_resting(self) -> bool:
        return time.monotonic() < self._rests_until

    def note_reply(self) -> None:
        self._failures = 0

    def note_failure(self, asked_to_wait: float | None) -> None:
        """Starts a rest if the judge keeps failing, and doubles it with each further failure."""
        with self._lock:
            self._failures += 1
            rests = self._failures - _FAILURES_IN_A_ROW + 1
            rest = max(
                backoff(rests, _SHORTEST_REST, _LONGEST_REST) if rests > 0 else 0.0, asked_to_wait or 0.0
            )
            self._rests_until = max(self._rests_until, time.monotonic() + min(rest, _LONGEST_REST))


class Background(PerProcess):
    """Runs jobs a few at a time. What a job raises goes to `on_error`."""

    def __init__(self, workers: Workers, on_error: Callable[[Exception], None]) -> None:
        self._workers, self._on_error = workers, on_error
        super().__init__()

    def _reset(self) -> None:
        self._changed = threading.Condition()
        self._jobs: deque[tuple[object, Callable[[], object]]] = deque()
        self._busy_lanes: set[object] = set()
        self._running = 0

    def later(self, job: Callable[[], object], lane: object = None) -> bool:
        """Queues a job, unless too many are waiting. The jobs of one `lane` run one at a time, in order."""
        notice_fork()
        with self._changed:
            if len(self._jobs) >= _MOST_WAITING:
                return False
            self._jobs.append((lane or object(), job))
            if lane in self._busy_lanes:
                return True
        self._add_thread()
        return True

    def _add_thread(self) -> None:
        """If none can start, the jobs wait for the next that does."""
        with self._changed:
            if self._running >= _AT_ONCE:
                return
            self._running += 1
        try:
            self._workers.start("judge", self._work)
        except RuntimeError as error:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()
            self._on_error(error)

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
        notice_fork()
        if self._jobs and not self._running:
            self._add_thread()
        with self._changed:
            self._changed.wait_for(lambda: not self._running, min(timeout, threading.TIMEOUT_MAX))

    def drop_waiting(self) -> None:
        with self._changed:
            self._jobs.clear()
