"""Remembers which recall each recent result came from."""

import itertools
import sys
import weakref
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from uuid import UUID

from .._model.validation import check_id
from .._model.values import Recall
from ..errors import InvalidInputError, UnknownTargetError

RECENT_RESULTS = 1024
_SWEEP_EVERY = 16


class _Kept:
    """Stands in for a weak reference to a list or a dict, and so keeps other objects from its id()."""

    def __init__(self, result: object) -> None:
        self._result = result

    def __call__(self) -> object:
        return self._result

    def holders(self) -> int:
        return sys.getrefcount(self._result)


_HELD_BY_US_ALONE = _Kept([]).holders()


class RecentResults:
    """Keyed by identity. A result that the caller has dropped is let go: it may hold megabytes of
    embeddings, or a stream's open connection.

    There is no lock to inherit across a fork: each operation on the dict is atomic.
    """

    def __init__(self) -> None:
        self._recent: OrderedDict[int, tuple[Callable[[], object], Recall]] = OrderedDict()
        self._added = itertools.count()

    def add(self, result: object, recall: Recall) -> None:
        # Python shares one object for each of these, so their identity says nothing.
        if result is None or (isinstance(result, str | tuple) and not result):
            return
        reference = weakref.ref(result) if type(result).__weakrefoffset__ else _Kept(result)
        self._recent.pop(id(result), None)
        self._recent[id(result)] = reference, recall
        if next(self._added) % _SWEEP_EVERY == 0:
            self._sweep()
        with suppress(KeyError):
            while len(self._recent) > RECENT_RESULTS:
                self._recent.popitem(last=False)

    def _sweep(self) -> None:
        # Another thread may add while the entries are listed; the next sweep then does the work.
        with suppress(RuntimeError):
            for key, (reference, _) in list(self._recent.items()):
                if isinstance(reference, _Kept) and reference.holders() <= _HELD_BY_US_ALONE:
                    self._recent.pop(key, None)

    def get(self, result: object) -> Recall | None:
        if isinstance(result, Recall):
            return result
        entry = self._recent.get(id(result))
        return entry[1] if entry and entry[0]() is result else None

    def recall_id(self, result: object) -> str:
        if (recall := self.get(result)) is None:
            raise UnknownTargetError(
                f"This {type(result).__name__} is not one of the last {RECENT_RESULTS:,} results of this "
                "bridge: it may be a copy, a part of one, or expired. Keep bridge.recall_id(result) right "
                "after the search, or search inside bridge.turn(your_id), and use that id."
            )
        return recall.id

    def target_id(self, target: object) -> str:
        """A recall id or a turn id, from either of those or from a result."""
        if self.get(target) is None and isinstance(target, str | UUID):
            return check_id("The target", target)
        if isinstance(target, int):
            raise InvalidInputError(f"A turn id is a string. Pass {str(target)!r}, not {target!r}.")
        return self.recall_id(target)
