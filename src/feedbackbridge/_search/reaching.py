"""Decides whether a second, deeper search is worth its price, from how the last ones went."""

import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from .._model.facts import StatedFact, Wanted

REACH = 500
"""How many results to ask for in search of a memory whose place is not known."""
_FIRST_REST, _LONGEST_REST = 60.0, 86_400.0  # seconds; the first is short, since a write may be on its way
_GROWTH = 4
_MISSES_ANYWHERE = 3
"""After so many misses in a row, new filters rest too. A program may never use the same filter twice."""
_REMEMBERED = 10_000

Sought = tuple[str, str] | StatedFact
"""A memory's scope and id, or a corrected fact."""


class _Record(NamedTuple):
    misses: int = 0
    rests_until: float = 0.0
    place: int | None = None
    """Where the last search found it."""

    def after_miss(self) -> "_Record":
        if self.place is not None:  # that search went only a little beyond the place
            return _Record()
        rest = min(_FIRST_REST * _GROWTH ** min(self.misses, 8), _LONGEST_REST)
        return _Record(self.misses + 1, time.monotonic() + rest)


class Reaches:
    """What this process's deeper searches found. `filters` stands for all of a call but its query."""

    def __init__(self) -> None:
        self._records: OrderedDict[int, _Record] = OrderedDict()
        self._lock = threading.Lock()

    def worth_seeking(self, source: str, filters: Hashable, wanted: Wanted) -> Wanted | None:
        """Leaves out what was lately sought in vain, and says how deep to go for the rest."""
        due: dict[Sought, int] = {}
        for sought in _listed(wanted):
            record = self._records.get(hash((source, filters, sought)))
            if record is None:
                anywhere = self._records.get(hash((source, sought)), _Record())
                record = anywhere if anywhere.misses >= _MISSES_ANYWHERE else _Record()
            if time.monotonic() >= record.rests_until:
                due[sought] = REACH if record.place is None else min(2 * record.place, REACH)
        if not due:
            return None
        return wanted._replace(
            memories=[each for each in wanted.memories if each in due],
            facts=[each for each in wanted.facts if each in due],
            reach=max(due.values()),
        )

    def note(self, source: str, filters: Hashable, wanted: Wanted, places: Mapping[Sought, int]) -> None:
        with self._lock:
            for sought in _listed(wanted):
                here, anywhere = hash((source, filters, sought)), hash((source, sought))
                for key, place in ((here, places.get(sought)), (anywhere, None)):
                    before = self._records.pop(key, _Record())
                    self._records[key] = _Record(place=place) if sought in places else before.after_miss()
            while len(self._records) > _REMEMBERED:
                self._records.popitem(last=False)


def _listed(wanted: Wanted) -> list[Sought]:
    return [*wanted.memories, *wanted.facts]
