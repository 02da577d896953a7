"""Makes searches and turns into targets: writes their records, and knows which result each recall gave.

An id must work in any process as soon as the caller has it. A wrapped search hands out no id, so its
record is left to the background, and `Bridge.recall_id` and the end of a turn wait for it.
"""

import math
import weakref
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Sequence
from functools import partial
from numbers import Integral
from uuid import UUID

from .._ledger import Ledger
from .._ledger.database import Batch
from .._ledger.searching import turns
from .._ledger.searching.pending import Subject, Write
from .._model.validation import check_id
from .._model.values import Recall
from .._runtime.telemetry import FailingOpen
from .._runtime.workers import Budget, running_loop
from ..errors import UnknownTargetError

RECENT_RESULTS = 1024


class Recorder:
    """Writes through the ledger's queue, and fails open. Under `strict` it writes at once, or raises."""

    def __init__(self, ledger: Ledger, failing_open: FailingOpen) -> None:
        self.ledger, self.failing_open = ledger, failing_open
        self._strict, self.warnings = failing_open.strict, failing_open.warnings
        self.empty_turn_ended_at = -math.inf
        """When a turn last ended without a search. Its searches may yet come, from a generator."""
        self.results = RecentResults()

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

    def recall_id(self, result: object) -> str:
        """Gives the id of a result's recall, once that works in any process."""
        recall_id = self.results.recall_id(result)
        # Async code calls this too, and must not wait for a ledger that has failed.
        if not (running_loop() and self.ledger.pending.is_behind([recall_id])):
            self.wait_for([recall_id])
        return recall_id

    def target_id(self, target: object) -> str:
        """Gives the target's id, once the ledger has all that this process has to record about it."""
        self.ledger.pending.settle([found := self.results.id_of(target)], patient=True)
        return found


def turn_note(turn_ids: Sequence[str], user: str | None, *, incomplete: bool) -> Write:
    """Builds the write for a turn that searched nothing, or that has lost the record of a search."""
    batches: Callable[[], list[Batch]] = partial(turns.note, turn_ids, user, incomplete=incomplete)
    return Write(batches, turn_ids, Subject(scopes=[user] if user else ()))


class RecentResults:
    """Knows results by identity. It has no lock to inherit across a fork: each operation is atomic."""

    def __init__(self) -> None:
        self._recent: OrderedDict[int, tuple[Callable[[object], bool], Recall]] = OrderedDict()
        # Known even if the caller empties them, or replaces all their items.
        self._newest_lists: deque[object] = deque(maxlen=16)

    def add(self, result: object, recall: Recall) -> None:
        # Python shares one object for each of these, so their identity says nothing.
        if result is None or (isinstance(result, str | tuple) and not result):
            return
        if type(result) is list:
            self._newest_lists.append(result)
        self._recent.pop(id(result), None)
        self._recent[id(result)] = _recogniser(result), recall
        if len(self._recent) > RECENT_RESULTS:
            self._recent.popitem(last=False)

    def get(self, result: object) -> Recall | None:
        if isinstance(result, Recall):
            return result
        entry = self._recent.get(id(result))
        known = entry and (entry[0](result) or id(result) in map(id, self._newest_lists.copy()))
        return entry[1] if entry and known else None

    def recall_id(self, result: object) -> str:
        if (recall := self.get(result)) is None:
            raise UnknownTargetError(
                f"This {type(result).__name__} is not one of the last {RECENT_RESULTS:,} results of this "
                "bridge: it may be a copy, a part of one, or expired. Keep bridge.recall_id(result) right "
                "after the search, or search inside bridge.turn(your_id), and use that id."
            )
        return recall.id

    def id_of(self, target: object) -> str:
        """Gives a recall id or a turn id, from either of those or from a result."""
        if self.get(target) is None and isinstance(target, str | Integral | UUID):
            return check_id("The target", target)
        return self.recall_id(target)


def _recogniser(result: object) -> Callable[[object], bool]:
    """Tells a result from a later object at its address, if possible without keeping it alive.

    It may hold megabytes of embeddings, or an open connection. A list allows no weak reference, so it is
    known by its items.
    """
    if type(result).__weakrefoffset__:
        reference = weakref.ref(result)
        return lambda other: reference() is other
    if type(result) is list and result and all(type(item).__weakrefoffset__ for item in result):
        items = [weakref.ref(item) for item in result]
        return lambda other: (
            type(other) is list
            and any(each is not None and each is item() for each in other for item in items)
        )
    return lambda other: other is result
