"""Keeps searches from waiting for a server that is known to be down."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from ..._runtime.telemetry import log
from ...errors import LedgerError

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0


class Breaker:
    """While it is open a thread tries the server, so that no caller pays for finding out."""

    def __init__(self, probe: Callable[[], bool]) -> None:
        self._probe = probe
        self._cause: str | None = None
        self._pause = _FIRST_PAUSE
        self._thread: threading.Thread | None = None
        self._closed = False

    def check(self) -> None:
        if (cause := self._cause) is not None:
            self._watch()  # the thread does not survive a fork
            raise LedgerError(cause)

    def trip(self, cause: str) -> None:
        self._cause = cause
        self._watch()

    def reset(self) -> None:
        """Call after a real success. A probe's success keeps the pause, in case it proves hollow."""
        self._cause, self._pause = None, _FIRST_PAUSE

    def close(self) -> None:
        self._closed, self._cause = True, None

    def _watch(self) -> None:
        if self._thread is None or not self._thread.is_alive():
            self._thread = threading.Thread(target=self._until_up, name="feedbackbridge-probe", daemon=True)
            with suppress(RuntimeError):  # the interpreter is exiting, or is out of threads
                self._thread.start()

    def _until_up(self) -> None:
        while self._cause is not None and not self._closed:
            time.sleep(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE)
            if self._probe():
                self._cause = None
                log.info("The ledger answers again.")
