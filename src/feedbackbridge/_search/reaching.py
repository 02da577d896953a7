"""Fetches further down for a memory that should be on the page, while such searches are worth their price."""

import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from cachetools import LRUCache

from .._ledger import Ledger
from .._model.facts import NAMED_PROOF, Fact, Kind, Wanted
from .._runtime.telemetry import FailingOpen
from .._runtime.workers import PerProcess
from .pool import Pool, alike, stating
from .search import Search

REACH = 500
"""How many results to ask for in search of a memory whose place is not known."""
_SOUGHT_BY_TEXT = 2  # each costs a search
_FIRST_REST, _LONGEST_REST = 60.0, 86_400.0  # seconds; the first is short, since a write may be on its way
_GROWTH = 4
_MISSES_ANYWHERE = 3
"""After so many misses in a row, new filters rest too. A program may never use the same filter twice."""
_REMEMBERED = 10_000

Sought = tuple[str, str] | Fact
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


class Reaches(PerProcess):
    """Knows what this process's deeper searches have found."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        super().__init__()

    def _reset(self) -> None:
        self._lock, self._records = threading.Lock(), LRUCache[int, _Record](_REMEMBERED)

    def worth_seeking(self, search: Search, pool: Pool) -> Wanted | None:
        """Gives what the pool lacks and was not lately sought in vain, and how deep to go for it."""
        facts, memories = _absent_facts(pool, search.fingerprint), set[tuple[str, str]]()
        if search.may_reach:
            memories = _absent_memories(pool, search.fingerprint)
        else:  # the vendor has no more for this query, so a fact is searched for by its own text
            facts = sorted(filter(attrgetter("text"), facts), key=attrgetter("seq"))[-_SOUGHT_BY_TEXT:]
        sought: list[Sought] = [*memories, *facts]
        due = {each: depth for each in sought if (depth := self._depth_for(search, each))}
        if not due:
            return None
        facts = [each for each in facts if each in due]
        return Wanted(memories.intersection(due), facts, len(pool.members), max(due.values()))

    def _depth_for(self, search: Search, sought: Sought) -> int:
        """Gives 0 while it rests."""
        here, anywhere = _keys(search, sought)
        with self._lock:
            record, elsewhere = self._records.get(here), self._records.get(anywhere, _Record())
        if record is None:
            record = elsewhere if elsewhere.misses >= _MISSES_ANYWHERE else _Record()
        if time.monotonic() < record.rests_until:
            return 0
        return REACH if record.place is None else min(2 * record.place, REACH)

    def keep_wanted(self, search: Search, wanted: Wanted, failing_open: FailingOpen) -> None:
        """Narrows a deeper search's results to the first, and the wanted ones among the rest."""
        kept = list(range(min(wanted.depth, len(search.scores))))
        with failing_open("look further down the results"):
            found = self._far_down(search, wanted)
            self._note(search, wanted, {sought: index for index, sought in found})
            kept += sorted({index for index, _ in found})
        search.keep(kept)
        search.request = replace(search.request, deeper=False)
        search.reached = {place: index for place, index in enumerate(kept) if index >= wanted.depth}

    def _far_down(self, search: Search, wanted: Wanted) -> list[tuple[int, Sought]]:
        scope, far = search.request.scope or "", search.request.candidates[wanted.depth :]
        keys = [(each.owner or scope, each.id) for each in far]
        found: list[tuple[int, Sought]] = [(n, key) for n, key in enumerate(keys) if key in wanted.memories]
        if wanted.facts:
            members, texts = self._ledger.members(far, [None] * len(far), scope), [each.text for each in far]
            found += [(n, fact) for fact in wanted.facts for n in stating(fact, members, texts)]
        return [(wanted.depth + n, sought) for n, sought in found]

    def _note(self, search: Search, wanted: Wanted, places: Mapping[Sought, int]) -> None:
        listed: list[Sought] = [*wanted.memories, *wanted.facts]
        for sought in listed:
            for key, place in zip(_keys(search, sought), (places.get(sought), None), strict=True):
                with self._lock:
                    before = self._records.get(key, _Record())
                    self._records[key] = _Record(place=place) if sought in places else before.after_miss()


def _keys(search: Search, sought: Sought) -> tuple[int, int]:
    """Gives the key of its record under this call's filters, and under any. The query is no filter."""
    args, kwargs = (search.call.args, search.call.kwargs) if search.call else ((), {})
    # A function goes by its name, since one that is made for each call would have a new address each time.
    given = {name: getattr(each, "__qualname__", each) for name, each in (*enumerate(args), *kwargs.items())}
    filters = repr(given).replace(repr(search.request.query), "")
    return hash((search.source, filters, sought)), hash((search.source, sought))


def _absent_facts(pool: Pool, fingerprint: bytes) -> list[Fact]:
    """Gives what corrections have written for like queries."""
    offered = {fact.seq for stated in pool.stated_by.values() for fact in stated}
    absent = [fact for fact in pool.facts.of(Kind.WRITTEN) if fact.seq not in offered]
    return [fact for fact, _ in alike(fingerprint, absent)]


def _absent_memories(pool: Pool, fingerprint: bytes) -> set[tuple[str, str]]:
    """Gives those that have proved themselves for like queries, or that replace one near the page."""
    weights: dict[tuple[str, str], int] = {}
    for proof, _ in alike(fingerprint, sorted(set(pool.facts.proofs), key=lambda each: each.seq)):
        memory = proof.scope, proof.memory_id
        # One that names the memory as bad has no weight, and wipes out those before it.
        weights[memory] = weights.get(memory, 0) + proof.weight if proof.weight else 0
    return {key for key, weight in weights.items() if weight >= NAMED_PROOF}.union(pool.absent.values())
