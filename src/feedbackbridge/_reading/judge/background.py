"""The queue of the judge's work."""

import threading
from collections import deque
from collections.abc import Callable

from ..._runtime.workers import PerProcess, Workers, notice_fork

_AT_ONCE = 4
_MOST_WAITING = 1000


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
            if self._running >= _AT_ONCE or lane in self._busy_lanes:
                return True
            self._running += 1
        try:
            self._workers.start("judge", self._work)
        except RuntimeError:  # the job waits for the next thread that does start
            with self._changed:
                self._running -= 1
            raise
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
        notice_fork()
        with self._changed:
            self._changed.wait_for(lambda: not self._running, min(timeout, threading.TIMEOUT_MAX))

    def drop_waiting(self) -> None:
        with self._changed:
            self._jobs.clear()
