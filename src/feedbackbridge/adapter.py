"""The adapter protocol: all that a vendor's module needs from feedbackbridge.

An adapter does no I/O. Its methods are generators ("flows") that yield steps and are sent each step's
result, so one flow serves a sync client and an async one:

    def search(call):
        return (yield from rerank(...))

An error from the vendor goes straight to the caller. If the flow itself fails, the caller gets the
result of the call as they made it.
"""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import metadata
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from ._model.values import Candidate, Verdict
from .errors import UnsupportedClientError

__all__ = [
    "Adapter",
    "Annotate",
    "Call",
    "Candidate",
    "Delivery",
    "Exchange",
    "Fact",
    "Failure",
    "Flow",
    "Forget",
    "Handler",
    "Invoke",
    "Message",
    "Rank",
    "Route",
    "UnsupportedClientError",
    "Warn",
    "Widen",
    "is_count",
    "require_version",
    "rerank",
]

T = TypeVar("T")


class Invoke:
    """Step: call the vendor. Gives the result, awaited if need be."""

    def __init__(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs


class Call(Invoke):
    """The call that the user made. Yield it to send it unchanged."""

    client: Any
    """The bare client."""
    again: Callable[..., Any]
    """The wrapped method, for results that fetch more later, such as pagers."""
    resume: Callable[["Flow[Any]"], Any]
    """Runs another flow, from inside the vendor's call or after it. Awaitable if this call is async."""

    def get(self, name: str, default: Any = None) -> Any:
        """An argument, whether it was given by position or by keyword."""
        if name in self.kwargs:
            return self.kwargs[name]
        position = self._position(name)
        return default if position is None else self.args[position]

    def replace(self, **changes: Any) -> Invoke:
        args, kwargs = list(self.args), dict(self.kwargs)
        for name, value in changes.items():
            if (position := self._position(name)) is None:
                kwargs[name] = value
            else:
                args[position] = value
        return Invoke(self.function, *args, **kwargs)

    def _position(self, name: str) -> int | None:
        bound = inspect.ismethod(self.function)
        names = _positional_names(getattr(self.function, "__func__", self.function))[bound:]
        return names.index(name) if name in names[: len(self.args)] else None


@lru_cache(maxsize=256)
def _positional_names(function: Callable[..., Any]) -> tuple[str, ...]:
    parameters = inspect.signature(function).parameters.values()
    return tuple(p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))


@dataclass(frozen=True, kw_only=True)
class Route:
    """A vendor's native feedback route. It is stored with the recall, so any process can queue for it."""

    name: str
    rates: Literal["memory", "recall"]
    """A "memory" route gets only votes that name one. A "recall" route gets one verdict for it all."""
    slot: str | None = None
    """The context key whose value tells the vendor's slots apart, beside the memory id if one is rated."""
    needs: Sequence[str] = ()
    """Context keys without which the route is unsupported."""
    texts: Sequence[str] = ()
    """Context keys that hold a user's text, and so are not stored under `store_text=False`."""
    overwrites: bool = True
    """The vendor keeps one rating per slot, and so gets the newest live vote. Else ratings add up."""
    idempotent: bool = True
    retractable: bool = True
    moves_ranking: bool = False
    """The vendor's own ranking reads the rating, so we must not count it again."""


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """One rating to send. A `verdict` of None takes the earlier one back."""

    route: str
    key: str
    """A UUID that stays the same over every attempt."""
    verdict: Verdict | None
    value: float
    reason: str | None
    memory_id: str | None
    shown_ids: Sequence[str]
    query: str | None
    scope: str
    context: Mapping[str, Any]
    earlier: Mapping[str, Any]
    """What `Adapter.forward` last returned for this slot."""


@dataclass(frozen=True, kw_only=True)
class Fact:
    """A corrected fact, to be stored where the search that was corrected will find it."""

    text: str
    scope: str
    like: str | None
    """The id of a memory that the search returned: the one replaced, if there is one."""
    context: Mapping[str, Any]
    """The `context` of that search's `Rank`."""


class Failure(NamedTuple):
    """What a vendor's error says about a delivery."""

    status: int | None = None
    retry_after: float | None = None


@dataclass(frozen=True)
class Widen:
    """Step: gives the number of results to ask for. That is `k` until there is something to re-rank by."""

    k: int
    cap: int | None = None


@dataclass(frozen=True)
class Rank:
    """Step: rank and record one list. Gives the indices of the candidates to show, in order."""

    query: str
    candidates: Sequence[Candidate]
    k: int | None = None
    scope: str | None = None
    offset: int = 0
    deeper: bool = False
    """The vendor has more. If withholding leaves too few, record nothing and give None."""
    observe: bool = False
    """The result is out of our hands: record it as it is."""
    earlier: Collection[int] = ()
    """Candidates that earlier pages dealt with. They keep the first places, and are not shown again."""
    peek: bool = False
    """Only give the order, and record nothing. Lets a pager count what earlier pages held."""
    route: Route | None = None
    context: Mapping[str, Any] = field(default_factory=dict)
    """JSON facts that forwarding will need. Never a secret."""
    reaches: bool = field(default=False, kw_only=True)
    """The flow asks `Widen` again after None. It may then get None for a memory that lies further down."""


@dataclass(frozen=True)
class Forget:
    """Step: the vendor deleted these memories, these scopes, or everything; erase our side too."""

    memory_ids: Sequence[str] = ()
    scopes: Sequence[str] = ()
    everything: bool = False
    expected: bool = False
    """Yielded just before the delete is sent: erase this only if the vendor's answer never comes.

    Each later `Forget` without it replaces the oldest one with it.
    """


@dataclass(frozen=True)
class Annotate:
    """Step: add facts to the context of every recall in the current turn."""

    context: Mapping[str, Any]
    rank: Rank | None = None
    """Add them only to the recall that this step of the same call made."""


@dataclass(frozen=True)
class Exchange:
    """Step: these chat messages were written to `scope`; take the answer and follow-up from them."""

    messages: Sequence[Mapping[str, Any]]
    """Each with `role` and `content`, oldest first."""
    scope: str
    conversation: str | None = None
    """Tells the conversations of one scope apart."""
    shared: bool = False
    """Several people write to this scope, so it does not say whose the messages are."""
    ranks: Sequence[Rank] = ()
    """The steps of the same call whose results the answer was written from, if any."""


@dataclass(frozen=True)
class Warn:
    """Step: log this, once per bridge."""

    message: str


Flow: TypeAlias = Generator[Invoke | Widen | Rank | Forget | Annotate | Exchange | Warn, Any, T]
Handler: TypeAlias = Callable[[Call], Flow[Any]]
Message: TypeAlias = Mapping[str, str]
"""A chat message: `role` and `content`."""


class Adapter(ABC):
    """Knows one vendor's SDK. Only `name` and `handlers` are required."""

    name: str
    """The source that its recalls are filed under, unless `wrap` is given another."""
    clones: Sequence[str] = ()
    """Methods that return another client, which must be wrapped too."""
    queues_deletes: bool = False
    """The vendor may go on returning a memory after it has accepted the delete. It never reuses an id."""
    reuses_scopes: bool = True
    """A deleted scope can come back under the same name. Matters only with `queues_deletes`."""

    @abstractmethod
    def handlers(self) -> Mapping[str, Handler]:
        """The calls to intercept, by dotted attribute path."""

    def exchange_handlers(self) -> Mapping[str, Handler]:
        """The calls that carry chat messages, which yield `Exchange`. Used only under `record_answers`."""
        return {}

    def searched_scope(self, scope: str) -> str:
        """The scope under which `search` files its recalls, where that differs from the one it is given."""
        return scope

    def account(self, client: Any) -> str:
        """Tells the vendor's accounts apart, so that feedback goes to the right one. Stored as a hash."""
        return ""

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        """The vendor's plain search, made on the wrapped client. Serves `Bridge.search`."""
        raise UnsupportedClientError(f"The {self.name} adapter has no plain search. Call the client itself.")

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        """The vendor's plain write. Serves `Bridge.remember`."""
        raise UnsupportedClientError(f"The {self.name} adapter cannot write. Call the client itself.")

    def write_fact(self, client: Any, fact: Fact) -> Flow[Any]:
        """Stores a corrected fact through the bare client, word for word if the vendor can."""
        return self.remember(client, [{"role": "user", "content": fact.text}], fact.scope)

    def forward(self, client: Any, delivery: Delivery) -> Flow[Mapping[str, Any] | None]:
        """Sends one rating, once, with the SDK's own retries off. May return JSON facts for the next."""
        raise UnsupportedClientError(f"The {self.name} adapter has no feedback route.")

    def failure(self, error: Exception) -> Failure | None:
        """Reads an error from `forward`. Needed only where the SDK hides the HTTP status or headers."""
        return None

    def diagnose(self, client: Any) -> Flow[Sequence[str]]:
        """Warnings about vendor settings that interfere with re-ranking. Writes nothing."""
        yield from ()
        return ()


def is_count(value: object) -> bool:
    """Anything else is left for the vendor to accept or refuse."""
    return isinstance(value, int) and not isinstance(value, bool) and value > 0


def rerank(
    call: Call,
    *,
    query: str,
    k: int,
    widen: Callable[[int], Invoke],
    read: Callable[[T], Sequence[Candidate] | Flow[Sequence[Candidate]]],
    rebuild: Callable[[T, Sequence[int]], T],
    cap: int | None = None,
    scope: str | None = None,
    route: Route | None = None,
    context: Callable[[T], Mapping[str, Any]] = lambda _: {},
) -> Flow[T]:
    """The whole flow for a call that returns one ranked list."""
    if not is_count(k):
        unranked: T = yield call
        return unranked
    depth = yield Widen(k, cap)
    result: T = yield (call if depth == k else widen(depth))
    vendor_failed = False
    while True:
        found = read(result)
        candidates = (yield from found) if isinstance(found, Generator) else found
        has_more = k < depth <= len(candidates) and not vendor_failed
        next_depth = (yield Widen(depth, cap)) if has_more else depth
        shown = yield Rank(
            query,
            candidates,
            # Some vendors return more than they were asked for; an unchanged call keeps it all.
            k=None if depth == k else k,
            scope=scope,
            deeper=next_depth > depth,
            reaches=True,
            route=route,
            context=context(result),
        )
        if shown is not None:
            return result if shown == list(range(len(candidates))) else rebuild(result, shown)
        depth = max(next_depth, (yield Widen(depth, cap)))
        further = widen(depth)
        try:
            result = yield further
        except Exception:
            # The caller never asked for this call, and has results to be given.
            vendor_failed = True


def require_version(distribution: str, *, at_least: tuple[int, ...], below: tuple[int, ...]) -> None:
    """Refuses an SDK version that the adapter was not written for."""
    try:
        installed = metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return  # a frozen or vendored copy has no metadata
    release = re.split(r"[^\d.]", installed)[0]
    numbers = (*(int(part) for part in release.split(".") if part), 0, 0)
    if not at_least <= numbers < below:
        low, high = (".".join(map(str, bound)) for bound in (at_least, below))
        raise UnsupportedClientError(
            f"{distribution} {installed} is not supported. Install '{distribution}>={low},<{high}'."
        )
