"""Notices the memories that are new to us, in searches and in writes, and queues them for the judge."""

import asyncio
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from ..._forwarding.clients import Awaiter, NoLoop
from ..._ledger import Ledger
from ..._ledger.judging import judged
from ..._ledger.judging.judged import Place
from ..._model.records import Member, is_filtered
from ..._model.values import Candidate
from ..._runtime import flows
from ..._runtime.telemetry import RareWarnings, cause_of, count
from ..._runtime.workers import PerProcess, notice_fork, running_loop
from ...adapter import Adapter, Fact
from .asking import Asker
from .review import Review, Sighting

MOST_OF_A_POOL = 100

_NEAREST = 10
_FACTS_IN_A_CALL = 4  # with their neighbours, they fill it
_MOST_WRITES_WAITING = 200  # in one scope; any beyond are judged when a search returns them
_REMEMBERED_SECONDS = 60  # then the ledger is asked again, where another process may have changed something
_MOST_REMEMBERED = 200_000
T = TypeVar("T")


@dataclass(frozen=True)
class Vendor:
    """A wrapped client. Make it in the caller's thread: an async one's connections belong to that loop."""

    source: str
    adapter: Adapter
    client: Any
    loop: asyncio.AbstractEventLoop | None = field(default_factory=running_loop)

    def run(self, flow: Generator[Any, Any, T]) -> T:
        """Calls the client from one of the judge's threads."""

        def wait(awaitable: Awaitable[Any]) -> Any:
            try:
                return awaiter.wait(awaitable, self.loop, may_spare=True)
            except NoLoop:
                raise TimeoutError("The client's event loop is not taking calls.") from None

        with closing(Awaiter()) as awaiter:
            return flows.complete(flows.drive(flow, partial(flows.perform_blocking, wait)))


class _Write(NamedTuple):
    fact: Candidate
    at: float
    context: Mapping[str, Any]
    vendor: Vendor


def _is_divided(scope: str, context: Mapping[str, Any]) -> bool:
    return not scope or is_filtered(context)


class Watch(PerProcess):
    """`saw` and `stored` return at once. One scope's work is done in order, by one thread at a time."""

    def __init__(self, asker: Asker, ledger: Ledger) -> None:
        self._asker, self._ledger = asker, ledger
        self._warnings = RareWarnings()
        self._seen: set[int] = set()
        self._seen_during = (0, 0)
        super().__init__()
        self.last_used: dict[str, Vendor] = {}
        """By source, for the calls to a vendor that no write has brought about."""

    def _reset(self) -> None:
        """A fork keeps the writes that are waiting but not their jobs."""
        self._lock = threading.Lock()
        self._writes: dict[Place, list[_Write]] = {}

    def saw(
        self,
        source: str,
        found: Sequence[tuple[Member, Candidate]],
        at: float,
        context: Mapping[str, Any],
        user: str | None,
    ) -> None:
        """Takes what a search found. Nearly always it has all been seen, which costs a hash for each."""
        period = (int(time.monotonic() // _REMEMBERED_SECONDS), self._ledger.erasures_begun)
        if period != self._seen_during or len(self._seen) > _MOST_REMEMBERED:
            self._seen, self._seen_during = set(), period
        keys = [
            hash((source, *member[:3], member.invalidated, each.created_at is None)) for member, each in found
        ]
        if self._seen.issuperset(keys):
            return
        by_scope = defaultdict(list)
        for index, (member, _) in enumerate(found):
            by_scope[member.scope].append(index)
        for scope, indices in by_scope.items():
            if new := {keys[index] for index in indices} - self._seen:
                self._seen |= new
                place, sightings = (source, scope), [Sighting(found[index][1], at) for index in indices]
                is_divided = scope != user and _is_divided(scope, context)
                if not self._asker.later(partial(self._judge_pool, place, sightings, new, is_divided), place):
                    self._seen -= new

    def stored(
        self, vendor: Vendor, scope: str, facts: Sequence[Candidate], context: Mapping[str, Any]
    ) -> None:
        """Takes what a write stored. Writes that arrive while the judge is busy share its next calls."""
        notice_fork()
        at, new_places = time.time(), []
        with self._lock:
            for fact in facts:
                place = (vendor.source, fact.owner or scope)
                if not (waiting := self._writes.setdefault(place, [])):
                    new_places.append(place)
                if len(waiting) < _MOST_WRITES_WAITING:
                    waiting.append(_Write(fact, at, context, vendor))
        for place in new_places:
            if not self._asker.later(partial(self._judge_writes, place), place):
                with self._lock:
                    del self._writes[place]

    def missed(self, place: Place, cause_id: str, outdated_id: str) -> None:
        """Takes a replacement that a search did not find. It may have been deleted behind our back."""
        if (vendor := self.last_used.get(place[0])) and (key := hash((place, cause_id))) not in self._seen:
            self._seen.add(key)
            self._asker.later(partial(self._look_for, place, cause_id, outdated_id, vendor), place)

    def _look_for(self, place: Place, cause_id: str, outdated_id: str, vendor: Vendor) -> None:
        with self._ledger.read() as session:
            text = judged.text_of(session, place, cause_id)
        found = {each.id for each in self._nearest(vendor, place[1], text, {})} if text else set()
        # That the old memory is found shows that the search looked in the right place.
        if outdated_id in found and cause_id not in found:
            with self._ledger.write() as session:
                judged.remove(session, place, [cause_id])
            self._seen = set()

    def _judge_pool(self, place: Place, found: Sequence[Sighting], keys: set[int], is_divided: bool) -> None:
        done = False
        try:
            done = Review(self._asker, self._ledger, place, is_divided).judge(found)
        finally:
            if not done:
                self._seen -= keys

    def _judge_writes(self, place: Place) -> None:
        with self._lock:
            writes = self._writes.pop(place)
        # Writes under different filters may be different users'.
        for _, alike in groupby(writes, key=lambda write: is_filtered(write.context) and write.context):
            self._judge_alike(place, list(alike))

    def _judge_alike(self, place: Place, writes: Sequence[_Write]) -> None:
        is_divided = _is_divided(place[1], writes[0].context)
        for start in range(0, len(writes), _FACTS_IN_A_CALL):
            some = writes[start : start + _FACTS_IN_A_CALL]
            near = [
                each
                for write in some
                for each in self._nearest(write.vendor, place[1], write.fact.text, write.context)
            ]
            # What a write returns often lacks the date, which the vendor's search has.
            dates = {each.id: each.created_at for each in near}
            found = [Sighting(write.fact, write.at, True, dates.get(write.fact.id)) for write in some]
            to_come = {write.fact.id for write in writes[start:]}
            found += [Sighting(each, some[0].at) for each in near if each.id not in to_come]
            Review(self._asker, self._ledger, place, is_divided).judge(found, are_nearest=bool(near))

    def _nearest(self, vendor: Vendor, scope: str, text: str, context: Mapping[str, Any]) -> list[Candidate]:
        """Gives none where the vendor cannot say."""
        if self._asker.is_closed:
            return []
        fact = Fact(text=text, scope=scope, like=None, context=context)
        try:
            flow = vendor.adapter.nearest(vendor.client, fact, _NEAREST + 1)
            found: Sequence[Candidate] = self._asker.within_time(partial(vendor.run, flow))
        except Exception as error:
            count("failures", action="find a fact's neighbours", error=type(error).__name__)
            self._warnings.warn(f"Could not search for what a fact may replace: {cause_of(error)}.")
            return []
        return [each for each in found if each.owner in (None, scope)][: _NEAREST + 1]
