"""Decides when what a search or a turn has to record is written, and what happens if it cannot be.

An id must work in any process as soon as the caller has it. A wrapped search hands out no id, so its
record is left to the background, and `Bridge.recall_id` and the end of a turn wait for it.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from types import CodeType

from .._ledger import Ledger
from .._ledger.database import Batch
from .._ledger.searching import turns
from .._ledger.searching.pending import Subject, Write
from .._runtime.deadlines import Budget
from .._runtime.failing_open import FailingOpen


class Recorder:
    """Writes through the ledger's queue, and fails open. Under `strict` it writes at once, or raises."""

    def __init__(self, ledger: Ledger, failing_open: FailingOpen) -> None:
        self.ledger, self.failing_open = ledger, failing_open
        self._strict, self.warnings = failing_open.strict, failing_open.warnings
        self.empty_turn_ended_at = -math.inf
        """When a turn last ended without a search. Its searches may yet come, from a generator."""
        self.block_ended_at: dict[CodeType, float] = {}
        """When each function last left a turn's block. A generator that it made there may yet search."""

    def write(self, action: str, write: Write, *, may_defer: bool = False) -> None:
        """Makes a write now, or soon if it `may_defer`. One that fails is made when the ledger is back."""
        pending = self.ledger.pending
        try:
            if write.late or (may_defer and not self._strict and pending.has_room):
                pending.defer(write)
            else:
                pending.write_now(write, retry=not self._strict)
        except Exception as error:
            self.failing_open.handle(action, error)

    def amend(self, action: str, batches: Sequence[Batch], ids: Collection[str]) -> None:
        """Writes a change to the recalls or turns with these ids, after their own records."""
        Budget().spend_on(partial(self.write, action, Write(lambda: batches, ids)))()

    def wait_for(self, ids: Collection[str]) -> None:
        """Waits until these recalls or turns can be used in any process, unless the ledger is down."""
        if len(self.ledger.pending):
            with self.failing_open("record a recall"):
                Budget().spend_on(partial(self.ledger.pending.settle, ids))()


def turn_note(turn_ids: Sequence[str], user: str | None, *, incomplete: bool) -> Write:
    """Builds the write for a turn that searched nothing, or that has lost the record of a search."""
    batches: Callable[[], list[Batch]] = partial(turns.note, turn_ids, user, incomplete=incomplete)
    return Write(batches, turn_ids, Subject(scopes=[user] if user else ()))
