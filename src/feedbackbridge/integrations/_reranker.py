"""Re-ranks results that come from no vendor's client, along the path that wrapped clients take.

That path over-fetches only once there are outcomes, fails open, and makes the result a valid target.
"""

from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Any, Generic, Self, TypeAlias, TypeVar

from feedbackbridge import Bridge, Candidate
from feedbackbridge.adapter import Adapter, Call, Flow, Handler, Rank, Shown, numbered, rerank

from ._twins import either, run

T = TypeVar("T")

_Send: TypeAlias = Callable[..., Coroutine[Any, Any, Any]]


class Gateway:
    """Stands where a vendor's client would. Each call brings its own flow and its own way to be sent.

    `send(**asked)` is the call as the user made it. The flow may replace `send`, or any of `asked`.
    """

    @classmethod
    def wrapped(cls, bridge: Bridge, source: str) -> Self:
        return bridge.wrap(cls(), name=source, adapter=_GivenFlow())

    def call(self, flow: Handler, send: _Send, **asked: Any) -> Any:
        return run(send(**asked))

    async def acall(self, flow: Handler, send: _Send, **asked: Any) -> Any:
        return await send(**asked)


class _GivenFlow(Adapter):
    name = "framework"

    def handlers(self) -> Mapping[str, Handler]:
        return dict.fromkeys(("call", "acall"), lambda call: call.get("flow")(call))


class Reranker(Generic[T]):
    """Serves one source. `mark` gives a copy of a result whose text starts with a prefix."""

    def __init__(
        self, bridge: Bridge, source: str, describe: Callable[[T], Candidate], mark: Callable[[T, str], T]
    ) -> None:
        self._gateway, self._describe, self._mark = Gateway.wrapped(bridge, source), describe, mark

    async def retrieve(
        self, query: str, scope: str | None, k: int | None, own_count: int | None, fetch: _Send
    ) -> list[T]:
        """`fetch` takes a `count`, or None for the retriever's own. `own_count` is None if that is fixed."""
        if own_count is None:
            return await self.cut(query, scope, k, await fetch(None))

        def flow(call: Call) -> Flow[list[T]]:
            found: list[T] = yield from rerank(
                call,
                query=query,
                k=k or own_count,
                scope=scope,
                widen=lambda depth: call.replace(count=depth),
                read=self._candidates,
                rebuild=lambda found, shown: [found[n] for n in shown],
                mark=lambda found, marks: as_shown(found, Shown(range(len(found)), marks), self._mark),
                reaches=False,
            )
            return list(found)  # a target is known by identity, and a retriever may hand out one list twice

        ranked: list[T] = await either(self._gateway, "call", flow, fetch, count=k)
        return ranked

    async def cut(self, query: str, scope: str | None, k: int | None, found: Sequence[T]) -> list[T]:
        """Re-ranks a list that is already here, and keeps `k` of it."""

        def flow(call: Call) -> Flow[list[T]]:
            shown = yield Rank(query, self._candidates(found), k=k, scope=scope)
            return as_shown(found, shown, self._mark)

        async def unranked(count: int | None) -> list[T]:
            return list(found[:count])

        ranked: list[T] = await either(self._gateway, "call", flow, unranked, count=k)
        return ranked

    def _candidates(self, found: Sequence[T]) -> list[Candidate]:
        return numbered(map(self._describe, found))


def as_shown(found: Sequence[T], shown: Shown, mark: Callable[[T, str], T]) -> list[T]:
    return [mark(found[n], shown.marks[n]) if n in shown.marks else found[n] for n in shown]
