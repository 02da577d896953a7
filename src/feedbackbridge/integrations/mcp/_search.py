"""The adapter for an MCP server: its search tools are re-ranked, and its deletes are followed.

A search is not widened if its count is unknown or it pages by cursor or offset, so a withheld memory's place
then stays empty. A result with images or resources keeps its order. Other fields beside the list, such as a
summary, come from the wider call.
"""

import json
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cachetools import LRUCache
from mcp import MCPError
from mcp.types import CallToolResult, ReadResourceResult, TextResourceContents, Tool

from feedbackbridge import Candidate
from feedbackbridge.adapter import (
    Adapter,
    Call,
    Check,
    FetchMore,
    Flow,
    Handler,
    Rank,
    Shown,
    Stored,
    Warn,
    Widen,
    is_count,
    numbered,
)

from .._failures import log, warn_not_widened
from .._marks import strings_in
from ._facts import still_marked, unique
from ._json import reports_error
from ._presets import Preset, SearchTool, arguments_of
from ._results import Arguments, Listing, Page, UnreadableError

_PAGING_ARGUMENTS = {"cursor", "offset", "page", "page_token", "skip"}
_NEGATIONS = {"NOT", "ne", "nin"}
_PAGED_SEARCHES_KEPT = 256


class ToolCaller:
    """The client that the bridge wraps. Each request brings its own way to reach the server."""

    async def call(
        self,
        tool: str,
        arguments: Arguments,
        send: Callable[[str, Arguments], Awaitable[Any]],
        *,
        resumed: bool,
    ) -> Any:
        """`resumed`: the call continues one that asked for input, so its arguments must not change."""
        return await send(tool, arguments)

    async def read_resource(self, send: Callable[[], Awaitable[Any]]) -> Any:
        return await send()


@dataclass(frozen=True)
class Recalled:
    """A result that was recorded. Any other comes back bare."""

    result: CallToolResult
    id_field: str | None = None
    made_ids: Sequence[str] = ()
    advice: str | None = None


class _Request(NamedTuple):
    query: str
    scope: str | None
    size: int | None
    page: int
    limit_name: str | None
    """None if the call cannot be widened."""
    cap: int | None
    others: Arguments
    """All but the limit and the page."""


class ServerAdapter(Adapter):
    def __init__(self, name: str, preset: Preset, tools: Mapping[str, Tool], scope: str | None) -> None:
        self.name = name
        self._preset, self._tools, self._scope = preset, tools, scope
        self._pages: LRUCache[str, list[list[str]]] = LRUCache(_PAGED_SEARCHES_KEPT)

    def handlers(self) -> Mapping[str, Handler]:
        return {"call": self._call, "read_resource": self._read_resource}

    def _read_resource(self, call: Call) -> Flow[Any]:
        result, clean = (yield call), self._preset.clean_resource
        if not (clean and isinstance(result, ReadResourceResult)):
            return result
        contents = list(result.contents)
        for index, each in enumerate(contents):
            if isinstance(each, TextResourceContents):
                with suppress(UnreadableError):
                    contents[index] = each.model_copy(
                        update={"text": (yield from clean(each.text, self._scope))}
                    )
        return result.model_copy(update={"contents": contents})

    def _call(self, call: Call) -> Flow[Any]:
        name, arguments = call.get("tool"), call.get("arguments")
        search = self._preset.searches.get(name) if name in self._tools else None
        advice = search.unrankable(arguments) if search else None
        if search and not advice:
            return (yield from self._search(call, search))
        look_inside = self._preset.inside.get(name)
        inside = (yield from look_inside(call)) if look_inside else ()
        result = yield call
        if not _succeeded(result):
            return result
        if search and advice:
            request = self._request(call, search)
            yield Warn(advice)
            yield Rank(request.query, [], scope=request.scope, observe=True)
            return Recalled(result, advice=advice)
        if forget := self._preset.deletes.get(name):
            gone = forget(arguments)
            yield replace(gone, memory_ids=[*gone.memory_ids, *inside])
        if (write := self._preset.writes.get(name)) and (stored := write(arguments)):
            yield Stored(stored, self._scope or "")
        if mark := self._preset.listings.get(name):
            with suppress(UnreadableError):
                return (yield from mark(result))
        return result

    def _search(self, call: Call, search: SearchTool) -> Flow[Any]:
        request = self._request(call, search)
        if widened := (yield from self._widened(call, search, request)):
            return widened
        result = yield call
        if not _succeeded(result):
            return result
        try:
            listing = yield from search.read(call, call.get("arguments"), result)
        except (UnreadableError, MCPError) as error:
            why = error if isinstance(error, UnreadableError) else "the server refused a second look"
            log.warning("A result of %s was not re-ranked, because %s.", call.get("tool"), why)
            if isinstance(error, UnreadableError) and error.listing:
                return (yield from self._without_mentions(request, error.listing, result, ()))
            return result
        candidates = numbered(listing.candidates)
        rest = yield from self._with_facts_left(request, listing)
        places = yield Rank(
            request.query,
            [candidates[index] for index in rest],
            scope=self._scope_of(request, candidates),
            at_least=0 if request.page == 1 and search.may_trim else len(rest),
        )
        page = yield from self._page(request, listing, rest, places, more=False)
        if page.hidden or page.marks or page.fact_marks or page.shown != list(range(len(candidates))):
            result = yield from self._without_mentions(request, listing, listing.rebuild(page), page.shown)
        return self._recalled(call, request, listing, result, [candidates[index] for index in page.shown])

    def _widened(self, call: Call, search: SearchTool, request: _Request) -> Flow[Recalled | None]:
        """None if there is no reason or no way to fetch more, and the caller's own call must be made."""
        if request.limit_name is None or request.size is None:
            return None
        wanted = request.size * request.page
        depth = yield Widen(wanted, request.cap)
        while depth > wanted:
            if not (
                listing := (yield from _fetch(call, search, {**request.others, request.limit_name: depth}))
            ):
                return None
            candidates = numbered(listing.candidates)
            # A later page is ranked from a deeper pool, maybe after an outcome, so places have shifted.
            # Leaving out what the earlier pages showed is the one way to neither lose nor repeat a hit.
            seen = self._earlier_pages(call, request)
            left = yield from self._with_facts_left(request, listing)
            rest = [index for index in left if seen is None or candidates[index].id not in seen]
            offset = wanted - request.size if seen is None else 0
            places = yield Rank(
                request.query,
                [candidates[index] for index in rest],
                k=request.size,
                offset=offset,
                scope=self._scope_of(request, candidates),
                deeper=depth <= len(candidates) and Widen(depth, request.cap),
                reaches=request.page == 1,
                at_least=0 if request.page == 1 else request.size,
            )
            if not isinstance(places, FetchMore):
                is_full = len(places) == request.size and len(rest) > offset + len(places)
                page = yield from self._page(
                    request, listing, rest, places, more=is_full or places.trimmed > 0
                )
                shown = [candidates[index] for index in page.shown]
                result = yield from self._without_mentions(
                    request, listing, listing.rebuild(page), page.shown
                )
                return self._recalled(call, request, listing, result, shown)
            depth = places.depth
        return None

    def _page(
        self, request: _Request, listing: Listing, ranked: Sequence[int], places: Shown, *, more: bool
    ) -> Flow[Page]:
        """`places` count among the hits that were `ranked`."""
        shown = [ranked[place] for place in places]
        hidden, fact_marks = yield from self._rank_facts(request, listing, shown)
        marks = {ranked[place]: prefix for place, prefix in places.marks.items()}
        marks = still_marked(marks, listing.facts, hidden)
        return Page(shown, request.page, request.size, more, hidden, marks, fact_marks)

    def _without_mentions(
        self, request: _Request, listing: Listing, result: CallToolResult, shown: Sequence[int]
    ) -> Flow[CallToolResult]:
        """Asks the ledger only if the result quotes a hit that is not `shown`, which is rare."""
        others = set(range(len(listing.candidates))) - set(shown)
        if not (listing.blank and others) or listing.blank(result, others) is result:
            return result
        standing = yield Check(listing.candidates, self._scope_of(request, listing.candidates))
        return listing.blank(result, set(standing.withheld))

    def _with_facts_left(self, request: _Request, listing: Listing) -> Flow[list[int]]:
        """Gives the hits to rank: all but those that are one withheld fact and nothing else."""
        hidden: set[str] = set()
        if listing.bare_facts:
            hidden, _ = yield from self._rank_facts(request, listing, listing.bare_facts, peek=True)
        emptied = {index for index in listing.bare_facts if listing.facts[index][0].id in hidden}
        return [index for index in range(len(listing.candidates)) if index not in emptied]

    def _rank_facts(
        self, request: _Request, listing: Listing, hits: Iterable[int], *, peek: bool = False
    ) -> Flow[tuple[set[str], dict[str, str]]]:
        """Ranks the single facts of some hits, and gives the ids of those to leave out, and the marks."""
        facts = unique(each for index in hits if listing.facts for each in listing.facts[index])
        if not facts:
            return set(), {}
        scope = self._scope_of(request, listing.candidates)
        kept = yield Rank(request.query, facts, scope=scope, peek=peek, at_least=len(facts))
        hidden = {each.id for each in facts} - {facts[index].id for index in kept}
        return hidden, {facts[index].id: prefix for index, prefix in kept.marks.items()}

    def _request(self, call: Call, search: SearchTool) -> _Request:
        arguments, taken = call.get("arguments"), arguments_of(self._tools[call.get("tool")])
        limit_name = next((name for name in search.limit if name in taken), None)
        schema = taken.get(limit_name or "", {})
        size = _count(_first(arguments, search.limit, schema.get("default") or search.default_limit))
        page = _count(_first(arguments, search.page, 1))
        # Cutting a wider result would make paging that we do not know skip hits.
        unknown_paging = (_PAGING_ARGUMENTS - set(search.page)) & taken.keys()
        caps = [search.max_limit, *(each.get("maximum") for each in (schema, *schema.get("anyOf", ())))]
        scopes = _names_under(arguments, search.scope)
        return _Request(
            query=str(_first(arguments, search.query, "")),
            scope=scopes.pop() if len(scopes) == 1 else None,
            size=size,
            page=page or 1,
            limit_name=None if unknown_paging or not page or call.get("resumed") else limit_name,
            cap=min((int(cap) for cap in caps if cap), default=None),
            others={
                key: value for key, value in arguments.items() if key not in (*search.limit, *search.page)
            },
        )

    def _scope_of(self, request: _Request, candidates: Sequence[Candidate]) -> str | None:
        owners = {each.owner for each in candidates}
        return (owners.pop() if len(owners) == 1 else None) or request.scope or self._scope

    def _earlier_pages(self, call: Call, request: _Request) -> set[str] | None:
        """None if the caller skipped a page, or read it from another process."""
        pages = self._pages.get(_search_key(call, request), [])[: request.page - 1]
        return {each for page in pages for each in page} if len(pages) == request.page - 1 else None

    def _recalled(
        self, call: Call, request: _Request, listing: Listing, result: CallToolResult, shown: list[Candidate]
    ) -> Recalled:
        ids = [each.id for each in shown]
        if self._preset.searches[call.get("tool")].page and self._earlier_pages(call, request) is not None:
            key = _search_key(call, request)
            self._pages[key] = [*self._pages.get(key, [])[: request.page - 1], ids]
        return Recalled(result, listing.id_field, made_ids=() if listing.id_field else ids)


def _fetch(call: Call, search: SearchTool, arguments: Arguments) -> Flow[Listing | None]:
    """A call that we changed may be refused where the caller's own would work, as under an unstated cap."""
    try:
        result = yield call.replace(arguments=arguments)
        return (yield from search.read(call, arguments, result)) if _succeeded(result) else None
    except UnreadableError:
        return None
    except MCPError as error:
        # Whatever its code: servers report a bad argument as an internal error too.
        warn_not_widened(error)
        return None


def _succeeded(result: object) -> bool:
    return isinstance(result, CallToolResult) and not reports_error(result)


def _search_key(call: Call, request: _Request) -> str:
    return json.dumps([call.get("tool"), request.size, request.others], sort_keys=True)


def _first(arguments: Arguments, names: Sequence[str], default: object) -> object:
    return next((arguments[name] for name in names if arguments.get(name) is not None), default)


def _count(value: Any) -> int | None:
    # Models write numbers as strings, and servers accept them.
    number = int(value) if isinstance(value, str) and value.isdecimal() else value
    return number if is_count(number) else None


def _names_under(arguments: Arguments, keys: Sequence[str]) -> set[str]:
    """Gives the names that the arguments ask for under these keys, at any depth of a filter."""
    return {
        name
        for path, name in strings_in(dict(arguments), ())
        if name not in ("", "*") and _NEGATIONS.isdisjoint(path) and any(key in keys for key in path)
    }
