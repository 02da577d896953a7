"""Runs upkeep now and then on a thread of its own, in a process that is in use."""

import threading
import time
from collections.abc import Callable

_REST_PER_SECOND_WORKED = 9
_CLOSING_WAIT = 1.0


class Periodic:
    """Starts `job` at most once in `every` seconds, and gives it at most a tenth of the time.

    The job is passed a function that says whether to stop. It is first due after `first` seconds.
    """

    def __init__(
        self, name: str, job: Callable[[Callable[[], bool]], None], *, every: float, first: float
    ) -> None:
        self._name, self._job, self._every = f"feedbackbridge-{name}", job, every
        self._due = time.monotonic() + first
        self._thread: threading.Thread | None = None
        self._closed = False

    def tick(self) -> None:
        """Starts the job if it is due. Call it often."""
        if (now := time.monotonic()) < self._due or self._closed:
            return
        self._due = now + self._every
        if self._thread is None or not self._thread.is_alive():
            thread = threading.Thread(target=self._run, name=self._name, daemon=True)
            try:
                thread.start()
            except RuntimeError:  # the interpreter is exiting, or is out of threads
                return
            self._thread = thread

    def close(self) -> None:
        self._closed = True
        if self._thread is not None:
            self._thread.join(_CLOSING_WAIT)

    def _run(self) -> None:
        started = time.monotonic()
        self._job(lambda: self._closed)
        ended = time.monotonic()
        self._due = max(self._due, ended + _REST_PER_SECOND_WORKED * (ended - started))
