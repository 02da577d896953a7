"""The flows for an MCP server: its search tools are re-ranked, and its deletes are followed.

A search is not widened if its count is unknown or it pages by cursor or offset, so a withheld memory's place
then stays empty. A result with images or resources keeps its order. Other fields beside the list, such as a
summary, come from the wider call.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from cachetools import LRUCache
from mcp import MCPError
from mcp.types import CallToolResult, ReadResourceResult, TextResourceContents, Tool

from feedbackbridge import Candidate
from feedbackbridge import adapter as steps
from feedbackbridge.adapter import Call, Flow, is_count, numbered

from .._failures import log, warn_not_widened
from .._marks import strings_in
from ._json import reports_error
from ._presets import Preset, SearchTool, arguments_of
from ._results import Arguments, Listing, Page, Reader, SecondLook, UnreadableError, only_text, text_result

_PAGING_ARGUMENTS = {"cursor", "offset", "page", "page_token", "skip"}
_NEGATIONS = {"NOT", "ne", "nin"}
_PAGED_SEARCHES_KEPT = 256


@dataclass(frozen=True)
class Recalled:
    """A result that was recorded. Any other comes back bare."""

    result: CallToolResult
    id_field: str | None = None
    made_ids: Sequence[str] = ()
    advice: str | None = None


class ServerFlows:
    def __init__(self, preset: Preset, tools: Mapping[str, Tool], scope: str | None) -> None:
        self.preset, self.tools, self.scope = preset, tools, scope
        self.pages: LRUCache[str, list[list[str]]] = LRUCache(_PAGED_SEARCHES_KEPT)
        """For each recent search that has pages, the ids that each of them showed."""

    def read_resource(self, call: Call) -> Flow[Any]:
        result, read = (yield call), self.preset.resource
        if not (read and isinstance(result, ReadResourceResult)):
            return result
        # A server that divides one person's memories into scopes does not say which a resource is in.
        scope, contents = None if self.preset.personal else self.scope, []
        for each in result.contents:
            if isinstance(each, TextResourceContents):
                cleaned = yield from _checked(text_result(each.text), read, scope, drop=True)
                each = each.model_copy(update={"text": only_text(cleaned)})
            contents.append(each)
        return result.model_copy(update={"contents": contents})

    def call_tool(self, call: Call) -> Flow[Any]:
        """A call that is `resumed` continues one that asked for input, so its arguments must not change."""
        name, arguments = call.get("tool"), call.get("arguments")
        if name in self.tools and (search := self.preset.searches.get(name)):
            return (yield from _Search(self, search, call).run())
        look_inside = self.preset.inside.get(name)
        inside = (yield from look_inside(call)) if look_inside else ()
        result = yield call
        if not _succeeded(result):
            return result
        if forget := self.preset.deletes.get(name):
            gone = forget(arguments)
            yield replace(gone, memory_ids=[*gone.memory_ids, *inside])
        if (write := self.preset.writes.get(name)) and (stored := write(arguments)):
            yield steps.Stored(stored, self.scope or "")
        if read := self.preset.listings.get(name):
            return (yield from _checked(result, read, None, drop=False))
        return result


class _Search:
    """One call of a search tool."""

    def __init__(self, server: ServerFlows, tool: SearchTool, call: Call) -> None:
        self._server, self._tool, self._call = server, tool, call
        arguments, taken = call.get("arguments"), arguments_of(server.tools[call.get("tool")])
        limit_name = next((name for name in tool.limit if name in taken), None)
        schema = taken.get(limit_name or "", {})
        page = _count(_first(arguments, tool.page, 1))
        # Cutting a wider result would make paging that we do not know skip hits.
        unknown_paging = (_PAGING_ARGUMENTS - set(tool.page)) & taken.keys()
        caps = [tool.max_limit, *(each.get("maximum") for each in (schema, *schema.get("anyOf", ())))]
        scopes = _names_under(arguments, tool.scope)
        self._query, self._page = str(_first(arguments, tool.query, "")), page or 1
        self._scope = scopes.pop() if len(scopes) == 1 else None
        self._size = _count(_first(arguments, tool.limit, schema.get("default") or tool.default_limit))
        self._cap = min((int(cap) for cap in caps if cap), default=None)
        self._widens_by = None if unknown_paging or not page or call.get("resumed") else limit_name
        self._others = {key: each for key, each in arguments.items() if key not in (*tool.limit, *tool.page)}
        self._key = json.dumps([call.get("tool"), self._size, self._others], sort_keys=True)

    def run(self) -> Flow[Any]:
        arguments = self._call.get("arguments")
        advice = self._tool.unrankable(arguments)
        if not advice and (widened := (yield from self._widened())):
            return widened
        result = yield self._call
        if not _succeeded(result):
            return result
        if advice:
            yield steps.Warn(advice)
            yield steps.Rank(self._query, [], scope=self._scope, observe=True)
            return Recalled(result, advice=advice)
        try:
            listing = yield from self._read(arguments, result)
        except (UnreadableError, MCPError) as error:
            why = error if isinstance(error, UnreadableError) else "the server refused a second look"
            log.warning("A result of %s was not re-ranked, because %s.", self._call.get("tool"), why)
            if isinstance(error, UnreadableError) and error.listing:
                return (yield from self._without_mentions(error.listing, result, ()))
            return result
        at_least = 0 if self._page == 1 and self._tool.may_trim else len(listing.candidates)
        ranked, places = yield from self._rank(listing, (), at_least=at_least)
        return (yield from self._shown(listing, ranked, places, more=False, unchanged=result))

    def _widened(self) -> Flow[Recalled | None]:
        """None if there is no reason or no way to fetch more, and the caller's own call must be made."""
        if self._widens_by is None or (size := self._size) is None:
            return None
        wanted, is_first = size * self._page, self._page == 1
        depth = yield steps.Widen(wanted, self._cap)
        while depth > wanted and (listing := (yield from self._fetch({self._widens_by: depth}))):
            # A later page is ranked from a deeper pool, maybe after an outcome, so places have shifted.
            # Leaving out what the earlier pages showed is the one way to neither lose nor repeat a hit.
            earlier = self._earlier_pages()
            offset = wanted - size if earlier is None else 0
            ranked, places = yield from self._rank(
                listing,
                set(chain(*earlier or ())),
                k=size,
                offset=offset,
                deeper=depth <= len(listing.candidates) and steps.Widen(depth, self._cap),
                reaches=is_first,
                at_least=0 if is_first else size,
            )
            if not isinstance(places, steps.FetchMore):
                is_full = len(places) == size and len(ranked) > offset + size
                return (yield from self._shown(listing, ranked, places, more=is_full or places.trimmed > 0))
            depth = places.depth
        return None

    def _fetch(self, limit: Arguments) -> Flow[Listing | None]:
        """A call that we changed may be refused where the caller's own works, as under an unstated cap."""
        arguments = {**self._others, **limit}
        try:
            result = yield self._call.replace(arguments=arguments)
            return (yield from self._read(arguments, result)) if _succeeded(result) else None
        except UnreadableError:
            return None
        except MCPError as error:
            # Whatever its code: servers report a bad argument as an internal error too.
            warn_not_widened(error)
            return None

    def _read(self, arguments: Arguments, result: CallToolResult) -> Flow[Listing]:
        if isinstance(found := self._tool.read(result), SecondLook):
            return found.read((yield self._call.replace(arguments=found.change(arguments))))
        return found

    def _rank(self, listing: Listing, seen: Collection[str], **options: Any) -> Flow[tuple[list[int], Any]]:
        """Gives the hits that were ranked, and what `Rank` says, whose places count among those."""
        # A hit that is one withheld fact and nothing else goes with it.
        hidden, _ = yield from self._rank_facts(listing, listing.bare_facts, peek=True)
        emptied = {n for n in listing.bare_facts if listing.facts[n][0].id in hidden}
        candidates = numbered(listing.candidates)
        ranked = [n for n, each in enumerate(candidates) if n not in emptied and each.id not in seen]
        hits = [candidates[n] for n in ranked]
        return ranked, (yield steps.Rank(self._query, hits, scope=self._scope_of(listing), **options))

    def _rank_facts(
        self, listing: Listing, hits: Iterable[int], *, peek: bool = False
    ) -> Flow[tuple[set[str], dict[str, str]]]:
        """Ranks the single facts of some hits, and gives the ids of those to leave out, and the marks."""
        if not (facts := _facts_in(listing, hits)):
            return set(), {}
        scope = self._scope_of(listing)
        kept = yield steps.Rank(self._query, facts, scope=scope, peek=peek, at_least=len(facts))
        hidden = {each.id for each in facts} - {facts[n].id for n in kept}
        return hidden, {facts[n].id: prefix for n, prefix in kept.marks.items()}

    def _shown(
        self,
        listing: Listing,
        ranked: Sequence[int],
        places: steps.Shown,
        *,
        more: bool,
        unchanged: CallToolResult | None = None,
    ) -> Flow[Recalled]:
        """`unchanged` is the result of the caller's own call, which is given as it is if nothing moves."""
        shown = [ranked[place] for place in places]
        hidden, fact_marks = yield from self._rank_facts(listing, shown)
        marks = _still_marked({ranked[n]: prefix for n, prefix in places.marks.items()}, listing, hidden)
        result = unchanged
        if result is None or hidden or marks or fact_marks or shown != list(range(len(listing.candidates))):
            page = Page(shown, marks, hidden, fact_marks, self._page, self._size, more)
            result = yield from self._without_mentions(listing, listing.rebuild(page), shown)
        candidates = numbered(listing.candidates)
        ids = [candidates[n].id for n in shown]
        if self._tool.page and (earlier := self._earlier_pages()) is not None:
            self._server.pages[self._key] = [*earlier, ids]
        return Recalled(result, listing.id_field, made_ids=() if listing.id_field else ids)

    def _without_mentions(
        self, listing: Listing, result: CallToolResult, shown: Sequence[int]
    ) -> Flow[CallToolResult]:
        """Asks the ledger only if the result quotes a hit that is not `shown`, which is rare."""
        others = set(range(len(listing.candidates))) - set(shown)
        if not (listing.blank and others) or listing.blank(result, others) is result:
            return result
        standing = yield steps.Check(listing.candidates, self._scope_of(listing))
        return listing.blank(result, set(standing.withheld))

    def _scope_of(self, listing: Listing) -> str | None:
        owners = {each.owner for each in listing.candidates}
        return (owners.pop() if len(owners) == 1 else None) or self._scope or self._server.scope

    def _earlier_pages(self) -> list[list[str]] | None:
        """None if the caller skipped a page, or read it from another process."""
        pages = self._server.pages.get(self._key, [])[: self._page - 1]
        return pages if len(pages) == self._page - 1 else None


def _checked(result: CallToolResult, read: Reader, scope: str | None, *, drop: bool) -> Flow[CallToolResult]:
    """Marks what was read without a search. Unless it is to `drop`, what is withheld stays, to be edited."""
    with suppress(UnreadableError):
        listing = read(result)
        hits = range(len(listing.candidates))
        found = [*listing.candidates, *_facts_in(listing, hits)]
        standing = yield steps.Check(found, scope)
        if standing.marks or standing.withheld:
            withheld = {found[n].id for n in standing.withheld}
            shown = [n for n in hits if not (drop and n in standing.withheld)]
            marks = _still_marked(standing.marks, listing, withheld)
            by_id = {found[n].id: prefix for n, prefix in standing.marks.items()}
            return listing.rebuild(Page(shown, marks, withheld if drop else (), by_id))
    return result


def _facts_in(listing: Listing, hits: Iterable[int]) -> list[Candidate]:
    return list({each.id: each for n in hits if listing.facts for each in listing.facts[n]}.values())


def _still_marked(marks: Mapping[int, str], listing: Listing, hidden: Collection[str]) -> dict[int, str]:
    """A hit is disputed for being like a withheld text. Once its withheld facts are out, the rest is not."""
    mended = {n for n, inside in enumerate(listing.facts) if any(each.id in hidden for each in inside)}
    return {n: prefix for n, prefix in marks.items() if n not in mended or prefix != "[disputed] "}


def _succeeded(result: object) -> bool:
    return isinstance(result, CallToolResult) and not reports_error(result)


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
