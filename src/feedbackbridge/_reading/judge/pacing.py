"""Keeps one process's calls to the judge within a rate, and away from a judge that is down."""

import threading
import time

from ..._runtime.workers import backoff

CALLS_A_MINUTE = 600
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
