"""Keeps searches from waiting for a server that is known to be down."""

from collections.abc import Callable

from ..._runtime.telemetry import log
from ..._runtime.workers import Job, Workers, backoff
from ...errors import LedgerError

_FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 2.0


class Breaker:
    """While it is open a thread tries the server, so that no caller pays for finding out."""

    def __init__(self, probe: Callable[[], bool]) -> None:
        self._probe, self._probing = probe, Job(Workers(), "probe", self._try_once)
        self._cause: str | None = None
        self._probes = 0

    def check(self) -> None:
        if (cause := self._cause) is not None:
            self._probe_later()  # the probing does not survive a fork
            raise LedgerError(cause)

    def trip(self, cause: str) -> None:
        self._cause = cause
        self._probe_later()

    def reset(self) -> None:
        """Call after a real success. A probe's success keeps the pause, in case it proves hollow."""
        self._cause, self._probes = None, 0

    def close(self) -> None:
        self._cause = None
        self._probing.close()

    def _probe_later(self) -> None:
        self._probing.wake(backoff(self._probes + 1, _FIRST_PAUSE, _LONGEST_PAUSE))

    def _try_once(self) -> None:
        if self._cause is None:
            return
        self._probes += 1
        if self._probe():
            self._cause = None
            log.info("The ledger answers again.")
        else:
            self._probe_later()
