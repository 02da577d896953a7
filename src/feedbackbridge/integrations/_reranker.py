"""Re-ranks a framework's own results along the path that wrapped clients take.

That path over-fetches only once there are outcomes, fails open, and makes the result a valid target.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from feedbackbridge import Bridge, Candidate
from feedbackbridge.adapter import (
    Adapter,
    Call,
    Flow,
    Handler,
    Invoke,
    Rank,
    Shown,
    numbered,
    rerank,
)

T = TypeVar("T")


class _Gateway:
    """Stands where a vendor's client would. `unchanged` is the call as the user made it."""

    def run(self, flow: Callable[[Call], Flow[T]], unchanged: Callable[[], T]) -> T:
        return unchanged()

    async def arun(self, flow: Callable[[Call], Flow[T]], unchanged: Callable[[], Awaitable[T]]) -> T:
        return await unchanged()


class _GivenFlow(Adapter):
    name = "framework"

    def handlers(self) -> Mapping[str, Handler]:
        return dict.fromkeys(("run", "arun"), lambda call: call.get("flow")(call))


@dataclass(frozen=True, kw_only=True)
class Search(Generic[T]):
    """One search of a retriever that gives a list."""

    query: str
    scope: str | None
    k: int | None
    describe: Callable[[T], Candidate]
    mark: Callable[[T, str], T]
    """Gives a copy of a result whose text starts with a prefix."""
    widen: Callable[[int], Invoke] | None = None
    """None if the retriever cannot be asked for more."""

    def fetch(self, call: Call) -> Flow[list[T]]:
        """The flow for a call that gives `k` results by itself."""
        if not (self.k and self.widen):
            return (yield from replace(self, k=None).rank((yield call)))
        found: list[T] = yield from rerank(
            call,
            query=self.query,
            k=self.k,
            scope=self.scope,
            widen=self.widen,
            read=self._candidates,
            rebuild=lambda found, shown: [found[n] for n in shown],
            mark=lambda found, marks: as_shown(found, Shown(range(len(found)), marks), self.mark),
            reaches=False,
        )
        return list(found)  # a target is known by identity, and a retriever may hand out one list twice

    def rank(self, found: Sequence[T]) -> Flow[list[T]]:
        shown = yield Rank(self.query, self._candidates(found), k=self.k, scope=self.scope)
        return as_shown(found, shown, self.mark)

    def _candidates(self, found: Sequence[T]) -> list[Candidate]:
        return numbered(map(self.describe, found))


def as_shown(found: Sequence[T], shown: Shown, mark: Callable[[T, str], T]) -> list[T]:
    return [mark(found[n], shown.marks[n]) if n in shown.marks else found[n] for n in shown]


class Reranker:
    """Runs flows under one source name."""

    def __init__(self, bridge: Bridge, name: str) -> None:
        gateway = bridge.wrap(_Gateway(), name=name, adapter=_GivenFlow())
        self.run, self.arun = gateway.run, gateway.arun

    def retrieve(self, search: Search[T], unchanged: Callable[[], list[T]]) -> list[T]:
        return self.run(search.fetch, unchanged) if search.widen else self.cut(search, unchanged())

    async def aretrieve(self, search: Search[T], unchanged: Callable[[], Awaitable[list[T]]]) -> list[T]:
        if search.widen:
            return await self.arun(search.fetch, unchanged)
        return await self.acut(search, await unchanged())

    def cut(self, search: Search[T], found: Sequence[T]) -> list[T]:
        """Re-ranks a list that is already here, and keeps `k` of it."""
        return self.run(lambda _: search.rank(found), lambda: list(found[: search.k]))

    async def acut(self, search: Search[T], found: Sequence[T]) -> list[T]:
        async def unchanged() -> list[T]:
            return list(found[: search.k])

        return await self.arun(lambda _: search.rank(found), unchanged)
