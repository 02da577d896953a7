"""Turns the deletes of one intercepted call into erasures."""

import asyncio
from dataclasses import dataclass, field
from itertools import takewhile

from ..._ledger.erasing.erasure_requests import Erasure
from ..._runtime.repair import fitted
from ..._runtime.vendor_errors import causes
from ...adapter import Forget
from .wrapping import Wrapping

# By name, since SDKs use several HTTP libraries. A timeout while connecting has sent nothing.
_UNANSWERED = {"ReadTimeout", "TimeoutError", "CancelledError", "KeyboardInterrupt", "SystemExit"}
_UNSENT = {"ConnectTimeout", "PoolTimeout", "ConnectionTimeoutError"}


@dataclass
class Deletes:
    wrapping: Wrapping
    awaits: bool
    _expected: list[Erasure] = field(default_factory=list)

    async def forget(self, step: Forget) -> None:
        """The erasure is due before anything is awaited, so cancelling the caller cannot stop it."""
        service = self.wrapping.service
        queue = service.ledger.erasures
        erasure = Erasure(
            self.wrapping.source,
            [fitted(scope) for scope in step.scopes],
            [fitted(memory_id) for memory_id in step.memory_ids],
            step.everything,
            vendor_queues=self.wrapping.adapter.queues_deletes,
            vendor_reuses_scopes=self.wrapping.adapter.reuses_scopes,
            unconfirmed=step.expected,
            personal=step.personal,
        )
        if step.expected:
            queue.expect(erasure)
            self._expected.append(erasure)
            return
        is_empty = not (erasure.scopes or erasure.memory_ids or erasure.everything)
        attempt = None if is_empty else service.ledger.erase(erasure)
        if self._expected:
            queue.withdraw(self._expected.pop(0))
        if attempt is None or (queue.held_up and not service.options.strict):
            return
        # The vendor's delete has happened, so it is not turned into an error.
        with service.failing_open("erase what the vendor deleted"):
            if self.awaits:
                await asyncio.wrap_future(attempt)
            else:
                attempt.result()

    def end(self, error: BaseException | None, earlier: BaseException | None) -> None:
        """Erases a delete's texts if the flow ends without the vendor's answer: it may have happened.

        `earlier` is what the caller was handling when it made the call, which says nothing about this one.
        """
        ledger = self.wrapping.service.ledger
        names = {type(each).__name__ for each in takewhile(lambda each: each is not earlier, causes(error))}
        settle = ledger.erase if names & _UNANSWERED and not names & _UNSENT else ledger.erasures.withdraw
        while self._expected:
            settle(self._expected.pop())
