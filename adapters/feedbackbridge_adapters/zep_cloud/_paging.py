"""Re-ranks Zep 4's pagers.

A page holds the best of the items that no earlier page has dealt with. Zep's cursor cannot say which those
are, so ours names them. It needs no stored state, and outcomes between two pages cannot disturb it.
"""

import base64
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pydantic

from feedbackbridge.adapter import Call, Candidate, Flow, Rank, Route, Widen, is_count

from .. import _marks, _shared
from ._common import graph_of, id_of
from ._reads import follow

_PREFIX = "feedbackbridge1."
_MAX_POOL = 1000


class _Position(pydantic.BaseModel):
    start: str | None
    """Zep's cursor at the point where re-ranking began."""
    size: int | None
    """The page size to go on asking Zep for, since its cursors may be tied to one."""
    done: list[str] = []
    """Short hashes of the items that were shown, or passed over as withheld."""

    def encode(self) -> str:
        return _PREFIX + base64.urlsafe_b64encode(self.model_dump_json().encode()).decode().rstrip("=")

    @classmethod
    def decode(cls, cursor: object) -> "_Position | None":
        """None unless the cursor is one of ours. Zep refuses a damaged one in its own words."""
        if not isinstance(cursor, str) or not cursor.startswith(_PREFIX):
            return None
        try:
            return cls.model_validate_json(base64.urlsafe_b64decode(cursor.removeprefix(_PREFIX) + "=="))
        except ValueError:
            return None


class _LoadedCursor(str):
    """Brings along the pages that were fetched already, so that iterating asks Zep for each only once."""

    pages: Sequence[Any]


class _Entry(NamedTuple):
    item: Any
    page: Any
    tag: str
    done: bool


@dataclass
class _Window:
    """Zep's pages from the position's start onwards."""

    call: Call
    position: _Position
    pages: list[Any]
    done: set[str]
    stalled: bool = False

    @property
    def more(self) -> bool:
        if not self.pages:
            return True
        *earlier, last = self.pages
        repeated = any(page.response.next_cursor == last.response.next_cursor for page in earlier)
        # Like the SDK's own iterator, take an empty page after the first for the end.
        return bool(last.has_next and not repeated and (last.items or not earlier))

    def entries(self) -> list[_Entry]:
        """In Zep's order. An item that slipped from one page to the next is listed once."""
        found: dict[str, _Entry] = {}
        for page in self.pages:
            for item in page.items or ():
                tag = _tag(item)
                found.setdefault(tag, _Entry(item, page, tag, tag in self.done))
        return list(found.values())

    def waiting(self) -> list[_Entry]:
        return [entry for entry in self.entries() if not entry.done]

    def fill(self, count: int, *, needed: int) -> Flow[None]:
        """Pages beyond the `needed` items only widen the choice, so they are fetched like a look-up."""
        while self.more and (waiting := len(self.waiting())) < count:
            cursor = self.pages[-1].response.next_cursor if self.pages else self.position.start
            changes: dict[str, Any] = {"cursor": cursor, "page_size": self.position.size}
            if waiting >= needed:
                # The caller's `timeout` would win over ours.
                given = {**(self.call.get("request_options") or {}), "timeout": None}
                changes["request_options"] = given | _shared.BRIEF
            try:
                self.pages.append((yield self.call.replace(**changes)))
            except Exception:
                if not self.waiting():
                    raise
                # The caller did not ask for this page. If Zep stays down, they hear of it when they do.
                self.stalled = True
                yield _shared.not_fetched("Zep")
                return


@dataclass(frozen=True, kw_only=True)
class PagedSearch:
    """The handler for one search method."""

    owner: str
    """The argument that names the graph or the agent."""
    default_count: int
    cap: int
    candidate: Callable[[Any], Candidate]
    mark: _marks.Mark
    route: Route | None = None
    context: Callable[[Call, Any], Mapping[str, Any]] = lambda call, response: {}
    """Facts that hold for all of a page. Items for which they differ never share one."""

    def __call__(self, call: Call) -> Flow[Any]:
        asked, cursor = call.get("page_size"), call.get("cursor")
        k = self.default_count if asked is None else asked
        if not is_count(k):
            return (yield call)
        depth = yield Widen(k)
        position = _Position.decode(cursor)
        if position is None and depth == k:
            return (yield from self._unwidened(call))
        if position is None:
            keep_size = cursor or k >= self.cap
            position = _Position(start=cursor, size=asked if keep_size else min(depth, self.cap))
        window = _Window(call, position, list(getattr(cursor, "pages", ())), set(position.done))
        yield from window.fill(1, needed=1)
        if asked is None and position.size is None and window.pages[0].has_next:
            # Zep has just shown what its default is.
            k = len(window.pages[0].items or ()) or k
        # Each further page costs a round trip, so look only about half of one beyond the cut.
        return (yield from self._page(window, k, min(depth, k + ((position.size or k) + 1) // 2)))

    def _unwidened(self, call: Call) -> Flow[Any]:
        page = yield call
        items = page.items or []
        shown = yield self._rank(call, items, page, at_least=len(items))
        if shown != list(range(len(items))) or shown.marks:
            # The first outcome came in during the call. No item is held over, so Zep's cursor still serves.
            items = _marks.shown_of(items, shown, self.mark)
            if not items and page.has_next:
                position = _Position(start=page.response.next_cursor, size=call.get("page_size"))
                return (yield from self._page(_Window(call, position, [], set()), len(page.items), 1))
            page = replace(page, items=items, response=page.response.model_copy(update={"items": items}))
        return replace(page, get_next=follow(call, page.response.next_cursor))

    def _page(self, window: _Window, k: int, depth: int) -> Flow[Any]:
        call = window.call
        while True:
            yield from window.fill(depth, needed=k)
            waiting = window.waiting()
            page = waiting[0].page if waiting else window.pages[-1]
            facts = self.context(call, page.response)
            # Items that are done stay in the pool, so that places count from the top of the first page.
            pool = [e for e in window.entries() if e.done or self.context(call, e.page.response) == facts]
            earlier = {n for n, entry in enumerate(pool) if entry.done}
            deeper = (
                window.more and not window.stalled and len(waiting) + len(earlier) == len(pool) < _MAX_POOL
            )
            shown = yield self._rank(
                call, [e.item for e in pool], page, k=k, earlier=earlier, deeper=deeper, at_least=1
            )
            if shown is None:
                depth = len(waiting) + k
                continue
            items = _marks.shown_of([entry.item for entry in pool], shown, self.mark)
            # What `trim` cut waits for the next page. Otherwise a short page means that the rest is withheld.
            done = shown if shown.trimmed or len(shown) == k else range(len(pool))
            window.done.update(pool[n].tag for n in done)
            has_next = window.more or bool(window.waiting())
            # The SDK's iterator stops at an empty page, which would lose all that follows.
            if items or not has_next:
                return _rebuild(window, page, items, has_next)

    def _rank(self, call: Call, pool: Sequence[Any], page: Any, **how: Any) -> Rank:
        candidates = [self.candidate(item) for item in pool]
        scope = graph_of(candidates, str(call.get(self.owner)))
        context = self.context(call, page.response)
        how["personal"] = self.owner == "graph_uuid"  # the id does not say whether a graph is a user's
        return Rank(call.get("query"), candidates, scope=scope, route=self.route, context=context, **how)


def _rebuild(window: _Window, page: Any, items: list[Any], has_next: bool) -> Any:
    cursor = window.position.model_copy(update={"done": sorted(window.done)}).encode()
    loaded = _LoadedCursor(cursor)
    loaded.pages = window.pages
    listed = items if items or page.items is not None else None
    response = page.response.model_copy(update={"items": listed, "next_cursor": cursor if has_next else None})
    return replace(
        page, items=listed, response=response, has_next=has_next, get_next=follow(window.call, loaded)
    )


def _tag(item: Any) -> str:
    return base64.urlsafe_b64encode(hashlib.blake2b(id_of(item).encode(), digest_size=6).digest()).decode()
