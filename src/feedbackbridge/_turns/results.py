"""Remembers which recall each recent result came from."""

import weakref
from collections import OrderedDict, deque
from collections.abc import Callable
from contextlib import suppress
from numbers import Integral
from uuid import UUID

from .._model.validation import check_id
from .._model.values import Recall
from ..errors import UnknownTargetError

RECENT_RESULTS = 1024


class RecentResults:
    """Knows results by identity. It has no lock to inherit across a fork: each operation is atomic."""

    def __init__(self, settle: Callable[[list[str]], None]) -> None:
        self._settle = settle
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
        with suppress(KeyError):
            while len(self._recent) > RECENT_RESULTS:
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

    def target_id(self, target: object) -> str:
        """Gives the target's id, once the ledger has all that this process has to record about it."""
        self._settle([found := self.id_of(target)])
        return found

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
