"""The adapter protocol: all that a vendor's module needs from feedbackbridge.

An adapter does no I/O. Its methods are generators ("flows") that yield steps and are sent each step's
result, so one flow serves a sync client and an async one:

    def search(call):
        return (yield from rerank(...))

An error from the vendor is thrown into the flow, which may catch it, and otherwise reaches the caller
unchanged. If the flow itself fails, the caller gets the result of the call as they made it, which is sent
then unless the flow had sent it unchanged. Whatever a handler returns becomes the target for all the
recalls that it made.
"""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import metadata
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from ._model.marks import MARKS, unmarked
from ._model.values import Candidate, Verdict
from .errors import UnsupportedClientError, WriteRefusedError

__all__ = [
    "MARKS",
    "Adapter",
    "Annotate",
    "Call",
    "Candidate",
    "Check",
    "Delivery",
    "Exchange",
    "Fact",
    "Failure",
    "FetchMore",
    "Flow",
    "Forget",
    "Handler",
    "Invoke",
    "Listing",
    "Message",
    "Rank",
    "Route",
    "Shown",
    "Standing",
    "Stored",
    "UnsupportedClientError",
    "Warn",
    "Widen",
    "WriteRefusedError",
    "Written",
    "is_count",
    "numbered",
    "require_version",
    "rerank",
    "unmarked",
]

T = TypeVar("T")


class Invoke:
    """Step: call the vendor's `function` with `args` and `kwargs`. Gives the result, awaited if need be."""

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
    _names: tuple[str, ...] | None = None  # of the arguments that came by position

    def get(self, name: str, default: Any = None) -> Any:
        """Gives an argument, whether it came by position or keyword. The method's default is not applied."""
        if name in self.kwargs:
            return self.kwargs[name]
        position = self._position(name)
        return default if position is None else self.args[position]

    def replace(self, **changes: Any) -> Invoke:
        """Gives an `Invoke` of the same method with some arguments changed."""
        args, kwargs = list(self.args), dict(self.kwargs)
        for name, value in changes.items():
            if (position := self._position(name)) is None:
                kwargs[name] = value
            else:
                args[position] = value
        return Invoke(self.function, *args, **kwargs)

    def _position(self, name: str) -> int | None:
        if self._names is None:
            names = _positional_names(getattr(self.function, "__func__", self.function))
            self._names = names[inspect.ismethod(self.function) :][: len(self.args)]
        return self._names.index(name) if name in self._names else None


@lru_cache(maxsize=256)
def _positional_names(function: Callable[..., Any]) -> tuple[str, ...]:
    parameters = inspect.signature(function).parameters.values()
    return tuple(p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))


@dataclass(frozen=True, kw_only=True)
class Route:
    """A vendor's native feedback route. It is stored with the recall, so any process can queue for it."""

    name: str
    """Comes back as the delivery's `route`."""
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
    """A repeat does no harm. Otherwise a delivery that may have arrived becomes `unknown`, with no retry."""
    retractable: bool = True
    """The vendor can take a rating back."""
    moves_ranking: bool = False
    """The vendor's own ranking reads the rating, so we must not count it again."""


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """One rating to send."""

    route: str
    """The route's name."""
    key: str
    """A UUID that stays the same over every attempt. Use it as the idempotency key."""
    verdict: Verdict | None
    """None takes the earlier rating back."""
    value: float
    """The verdict's strength, from -1 to 1."""
    reason: str | None
    """None if there is none, or under `forward_reasons=False`."""
    memory_id: str | None
    """The rated memory, on a "memory" route."""
    shown_ids: Sequence[str]
    """What the recall showed."""
    query: str | None
    """The recall's query. None under `store_text=False`."""
    scope: str
    """The recall's scope."""
    context: Mapping[str, Any]
    """The facts from `Rank`, `Annotate` and `Bridge.turn(context=...)`."""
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
    """The `context` of that search's `Rank`. The search may have been of another scope than `scope`."""
    replaces: bool = False
    """`like` is the memory that is replaced, and so lends the fact all its owners and labels."""


class Written(NamedTuple):
    """What the vendor said on taking a fact."""

    memory_id: str | None = None
    queued: bool = False
    """It accepted the fact for later, so a search may not find it yet."""


class Listing(NamedTuple):
    """One page of a scope's memories."""

    candidates: Sequence[Candidate]
    cursor: Any = None
    """What gives the next page. None after the last."""


class Failure(NamedTuple):
    """What a vendor's error says about a delivery."""

    status: int | None = None
    retry_after: float | None = None


@dataclass(frozen=True)
class Widen:
    """Step: gives the number of results to ask for. That is `k` until there is something to re-rank by.

    After that it is more, within the vendor's `cap`. If the vendor refuses the wider call, the handler is
    run again and gets `k`. It must therefore be safe to run twice up to its first `Rank`.
    """

    k: int
    cap: int | None = None
    costly: bool = field(default=False, kw_only=True)
    """Each result is paid for, or changes the vendor's state. Gives `k`, unless the user set `max_fetch`."""


class Shown(list[int]):
    """The indices of the candidates to show, in order."""

    def __init__(
        self, indices: Iterable[int] = (), marks: Mapping[int, str] | None = None, trimmed: int = 0
    ) -> None:
        super().__init__(indices)
        self.marks = marks or {}
        """By index, what to put before the text of a copy of that item, such as "[outdated] "."""
        self.trimmed = trimmed
        """How many more the page had room for, which `trim` cut. A pager has not reached its end then."""


@dataclass(frozen=True)
class FetchMore:
    """Says that the page would lack something. Nothing is recorded: fetch this, and yield `Rank` again."""

    depth: int = 0
    """How many results to ask for now."""
    texts: Sequence[str] = ()
    """For a `Rank` that `seeks`: the corrected facts to search for. Append their hits to the candidates."""


@dataclass(frozen=True)
class Rank:
    """Step: rank and record one list. Gives what is `Shown`, or `FetchMore` if the step offers that.

    Yield `Widen` and `Rank` yourself where `rerank` does not fit: for pages, finished text, or several
    lists in one result.
    """

    query: str
    """What was searched for."""
    candidates: Sequence[Candidate]
    """In the vendor's order, best first."""
    k: int | None = None
    """How many to show, or None for all."""
    scope: str | None = None
    """The recall's scope, and the owner of candidates that name none."""
    offset: int = 0
    """How many to skip."""
    deeper: Widen | bool = False
    """The vendor has more than the `k` of this `Widen`, which is the count that it was asked for.

    A pager, which cannot ask for a count, passes True, and gets None if it is to fetch its next page.
    """
    observe: bool = False
    """The result is out of our hands: record it as it is."""
    earlier: Collection[int] = ()
    """Candidates that earlier pages dealt with. They keep the first places, and are not shown again."""
    peek: bool = False
    """Only give the order, and record nothing. Lets a pager count what earlier pages held."""
    route: Route | None = None
    """The vendor's feedback route, if it has one."""
    context: Mapping[str, Any] = field(default_factory=dict)
    """JSON facts that forwarding or `write_fact` will need. Never a secret.

    Keep the values of the search's filters under "filters", which `store_text=False` does not store.
    """
    reaches: bool = field(default=False, kw_only=True)
    """It may go `deeper` for a memory that has proved itself, and not only to refill a short page."""
    seeks: bool = field(default=False, kw_only=True)
    """The vendor has no more for this query, but the flow can search for the `texts` of a `FetchMore`."""
    at_least: int = field(default=0, kw_only=True)
    """`trim` leaves so many, such as one for a pager that stops at an empty page."""
    personal: bool = field(default=False, kw_only=True)
    """The scope is one person's. Facts about someone shape an answer unquoted, so `trim` takes more care."""
    no_users: Collection[str] = field(default=(), kw_only=True)
    """The names of the scopes here that the vendor keeps for something other than a user, such as an agent.

    A user who has such a name gets no say there, and erasing that user spares the scope.
    """


@dataclass(frozen=True)
class Check:
    """Step: gives the `Standing` of memories that were read without a search. Nothing is recorded."""

    candidates: Sequence[Candidate]
    scope: str | None = None
    """The owner of candidates that name none."""


class Standing(NamedTuple):
    """What is known against the candidates of a `Check`, by index."""

    withheld: Collection[int]
    """Finished context leaves these out. A listing keeps them, marked."""
    marks: Mapping[int, str]
    """What to put before the text of each that is marked or withheld."""


@dataclass(frozen=True)
class Stored:
    """Step: a write has just stored these memories, which may end older ones."""

    memories: Sequence[Candidate]
    scope: str
    """The owner of memories that name none."""
    context: Mapping[str, Any] = field(default_factory=dict)
    """What `Adapter.nearest` needs to search beside them, in the form of a `Rank`'s context."""
    personal: bool = field(default=False, kw_only=True)
    """The scope is a user's, and not an agent's of the same name."""


@dataclass(frozen=True)
class Forget:
    """Step: the vendor deleted these memories, these scopes, or everything; erase our side too.

    It reaches only this source. Name a scope only if all of it is gone, because its withheld memories are
    forgotten with it.
    """

    memory_ids: Sequence[str] = ()
    scopes: Sequence[str] = ()
    everything: bool = False
    expected: bool = False
    """Yielded just before the delete is sent: if the vendor's answer never comes, erase the texts of this.

    What is withheld there then stays so.

    Each later `Forget` without it replaces the oldest one with it.
    """
    personal: bool = field(default=False, kw_only=True)
    """The scopes are users'. One of the same name that is known to be no user's stays."""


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
    one_source: bool = False
    """A user of the same name in another source is another person, whose searches these cannot answer."""


@dataclass(frozen=True)
class Warn:
    """Step: log this, once per bridge."""

    message: str


Step: TypeAlias = Invoke | Widen | Rank | Check | Stored | Forget | Annotate | Exchange | Warn
Flow: TypeAlias = Generator[Step, Any, T]
"""A generator that yields steps, and is sent the result of each."""
Handler: TypeAlias = Callable[[Call], Flow[Any]]
"""A function from the user's call to the flow that serves it."""
Message: TypeAlias = Mapping[str, str]
"""A chat message: `role` and `content`."""


class Adapter(ABC):
    """Knows one vendor's SDK. Only `name` and `handlers` are required."""

    name: str
    """The source that its recalls are filed under, unless `wrap` is given another."""
    clones: Sequence[str] = ()
    """Methods that return another client, such as `with_options`. Their results are wrapped too."""
    queues_deletes: bool = False
    """The vendor may go on returning a memory after it has accepted the delete. It never reuses an id."""
    reuses_scopes: bool = True
    """A deleted scope can come back under the same name. Matters only with `queues_deletes`."""

    @abstractmethod
    def handlers(self) -> Mapping[str, Handler]:
        """The calls to intercept, by dotted attribute path, such as "graph.search"."""

    def exchange_handlers(self) -> Mapping[str, Handler]:
        """The calls that carry chat messages, which yield `Exchange`. Used only under `record_answers`."""
        return {}

    def searched_scope(self, scope: str) -> str:
        """The scope under which `search` files its recalls, where that differs from the one it is given."""
        return scope

    def place(self, client: Any) -> str:
        """Tells the vendor's stores apart by what lasts, such as an address and a collection, never a key."""
        return ""

    def owner_of(self, scope: str) -> str | None:
        """The user for whom the vendor keeps a scope of another name: for their say, and their erasure."""
        return None

    def is_no_users(self, scope: str) -> bool:
        """Says whether the name that `owner_of` gives for a scope is no user's. See `Rank.no_users`."""
        return False

    def find_owner(self, client: Any, scope: str, user: str) -> Flow[str | None]:
        """Like `owner_of`, but may ask the bare client. Gives "" for a scope that is known to be shared.

        It runs in a turn of this `user`, and its answer is kept for some minutes.
        """
        yield from ()
        return None

    def account(self, client: Any) -> str:
        """Tells the vendor's accounts apart, so that feedback goes to the right one. Stored as a hash."""
        return ""

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        """The vendor's plain search, made on the wrapped client. Serves `Bridge.search`."""
        raise UnsupportedClientError(f"The {self.name} adapter has no plain search. Call the client itself.")

    def search_under(self, client: Any, query: str, key: str, scope: str, k: int) -> Flow[Any]:
        """Like `search`, for a scope that the vendor keeps under a `key` such as "agent_id"."""
        raise UnsupportedClientError(f"The {self.name} adapter has no kinds of owner. Leave out '{key}='.")

    def default_count(self, scope: str) -> int:
        """How many results the vendor's search gives when no count is named. A replay asks for as many."""
        return 10

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        """The vendor's plain write. Serves `Bridge.remember`."""
        raise UnsupportedClientError(f"The {self.name} adapter cannot write. Call the client itself.")

    def write_fact(self, client: Any, fact: Fact) -> Flow[Any]:
        """Stores a corrected fact through the bare client, word for word if the vendor can.

        It may give a `Written`, and raises `WriteRefusedError` if the vendor's reply declines the fact.
        """
        return self.remember(client, [{"role": "user", "content": fact.text}], fact.scope)

    def nearest(self, client: Any, fact: Fact, k: int) -> Flow[Sequence[Candidate]]:
        """Searches the bare client for the `k` memories of the fact's owner that are most like it."""
        yield from ()
        return ()

    def memories(self, client: Any, scope: str, cursor: Any) -> Flow[Listing]:
        """Lists one page of a scope through the bare client. The first `cursor` is None."""
        raise UnsupportedClientError(f"The {self.name} adapter cannot list a scope's memories.")

    def memories_under(self, client: Any, key: str, scope: str, cursor: Any) -> Flow[Listing]:
        """Like `memories`, for only what the vendor keeps under a `key` such as "agent_id"."""
        raise UnsupportedClientError(f"The {self.name} adapter has no kinds of owner. Leave out '{key}='.")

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
    """Says whether `value` is a positive integer. Any other count is left for the vendor to judge."""
    return isinstance(value, int) and not isinstance(value, bool) and value > 0


def numbered(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Numbers a repeated id (`7`, `7#2`). Every result is kept, since the caller would have had them all."""
    found = list(candidates)
    taken, last_number = {each.id for each in found}, dict[str, int]()
    for index, each in enumerate(found):
        number = last_number.get(each.id, 0) + 1
        if number > 1:
            while f"{each.id}#{number}" in taken:
                number += 1
            found[index] = replace(each, id=f"{each.id}#{number}")
        last_number[each.id] = number
    return found


def rerank(
    call: Call,
    *,
    query: str,
    k: int,
    widen: Callable[[int], Invoke | Flow[T]],
    read: Callable[[T], Sequence[Candidate] | Flow[Sequence[Candidate]]],
    rebuild: Callable[[T, Sequence[int]], T],
    mark: Callable[[T, Mapping[int, str]], T] | None = None,
    cap: int | None = None,
    scope: str | None = None,
    route: Route | None = None,
    context: Callable[[T], Mapping[str, Any]] = lambda _: {},
    costly: bool = False,
    reaches: bool = True,
    seek: Callable[[T, str], Flow[T]] | None = None,
    personal: bool = False,
    no_users: Callable[[T], Collection[str]] = lambda _: (),
) -> Flow[T]:
    """Widens, ranks and rebuilds a call that returns one ranked list.

    It fetches deeper if withholding leaves too few. Leave the caller's arguments and the vendor's fields,
    the score too, as they are.

    Args:
        call: The user's call.
        query: What was searched for.
        k: The count that the caller expects, the vendor's default included. If `is_count` refuses it, the
            call passes through.
        widen: Gives the same call for a larger count, or a flow that makes it. If that also looks under the
            vendor's default threshold, `read` must set `under_threshold` on what it finds there.
        read: Gives the candidates in a result, best first. It may be a flow.
        rebuild: Gives a result of the vendor's own type that holds only the items at these indices.
        mark: Gives a copy of a result in which the texts at these indices start with these prefixes.
            Without it, a marked memory only goes last.
        cap: The most results that the vendor gives.
        scope: The recall's scope, and the owner of candidates that name none.
        route: The vendor's feedback route, if it has one.
        context: Gives the JSON facts in a result that the route will need.
        costly: As for `Widen`.
        reaches: Whether a second, much deeper search may be made for a memory that has proved itself.
        seek: Gives a result with the hits appended that the same call finds for another query. It fetches a
            corrected fact that the vendor does not connect with the question.
        personal: As for `Rank`.
        no_users: Gives a result's names for `Rank`.
    """

    def fetch(depth: int) -> Flow[T]:
        wider = widen(depth)
        fetched: T = (yield wider) if isinstance(wider, Invoke) else (yield from wider)
        return fetched

    if not is_count(k):
        unranked: T = yield call
        return unranked
    depth = yield Widen(k, cap, costly=costly)
    result: T = (yield call) if depth == k else (yield from fetch(depth))
    vendor_failed, may_seek = False, reaches and not costly
    while True:
        found = read(result)
        candidates = (yield from found) if isinstance(found, Generator) else found
        has_more = k < depth <= len(candidates) and not vendor_failed
        seeks, may_seek = bool(seek) and may_seek and k < depth and not has_more, False
        shown = yield Rank(
            query,
            candidates,
            # Some vendors return more than they were asked for; an unchanged call keeps it all.
            k=None if depth == k else k,
            scope=scope,
            deeper=has_more and Widen(depth, cap),
            reaches=reaches and not costly,
            seeks=seeks,
            personal=personal,
            no_users=no_users(result),
            route=route,
            context=context(result),
        )
        if not isinstance(shown, FetchMore):
            if mark and shown.marks:
                result = mark(result, shown.marks)
            return result if shown == list(range(len(candidates))) else rebuild(result, shown)
        try:
            if seek and seeks:
                for text in shown.texts:
                    result = yield from seek(result, text)
            else:
                depth = shown.depth
                result = yield from fetch(depth)
        except Exception:
            # The caller never asked for this call, and has results to be given.
            vendor_failed = True


def require_version(distribution: str, *, at_least: tuple[int, ...], below: tuple[int, ...]) -> None:
    """Raises `UnsupportedClientError` for an SDK outside a range, such as from `(2,)` to below `(3,)`."""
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
