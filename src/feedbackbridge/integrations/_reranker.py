"""Re-ranks a framework's own results along the path that wrapped clients take.

That path over-fetches only once there are outcomes, fails open, and makes the result a valid target.
"""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from feedbackbridge import Bridge, Candidate
from feedbackbridge.adapter import Adapter, Call, FetchMore, Flow, Handler, Invoke, Rank, Shown, Widen

from ._ids import distinct

T = TypeVar("T")

log = logging.getLogger("feedbackbridge")


class _Gateway:
    """Stands where a vendor's client would. `unchanged` is the call as the user made it."""

    def run(self, flow: Handler, unchanged: Callable[[], Any]) -> Any:
        return unchanged()

    async def arun(self, flow: Handler, unchanged: Callable[[], Awaitable[Any]]) -> Any:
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
        if self.k and self.widen:
            depth, found = (yield Widen(self.k)), list[T]()
            while depth > self.k:
                try:
                    found = yield self.widen(depth)
                except Exception:
                    if not found:
                        raise  # the bridge sends the search as given, and remembers the cap
                    return (yield from self.rank(found))
                shown = yield self._step(found, deeper=len(found) >= depth and Widen(depth))
                if not isinstance(shown, FetchMore):
                    return as_shown(found, shown, self.mark)
                depth = shown.depth
        return (yield from replace(self, k=None).rank((yield call)))

    def rank(self, found: Sequence[T]) -> Flow[list[T]]:
        return as_shown(found, (yield self._step(found)), self.mark)

    def _step(self, found: Sequence[T], *, deeper: Widen | bool = False) -> Rank:
        candidates = distinct(map(self.describe, found))
        return Rank(self.query, candidates, k=self.k, scope=self.scope, deeper=deeper)


def as_shown(found: Sequence[T], shown: Shown, mark: Callable[[T, str], T]) -> list[T]:
    return [mark(found[n], shown.marks[n]) if n in shown.marks else found[n] for n in shown]


class Reranker:
    """Runs flows under one source name."""

    def __init__(self, bridge: Bridge, name: str) -> None:
        self._gateway = bridge.wrap(_Gateway(), name=name, adapter=_GivenFlow())

    def run(self, flow: Callable[[Call], Flow[T]], unchanged: Callable[[], T]) -> T:
        result: T = self._gateway.run(flow, unchanged)
        return result

    async def arun(self, flow: Callable[[Call], Flow[T]], unchanged: Callable[[], Awaitable[T]]) -> T:
        result: T = await self._gateway.arun(flow, unchanged)
        return result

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


def warn_not_widened(error: Exception) -> None:
    # The message is left out because it may quote a user's text.
    log.warning("A search for more results failed with %s, so it is sent as given.", type(error).__name__)
