"""Reads and rebuilds search results that are JSON, wherever in the result the server put it."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from mcp.types import CallToolResult, ContentBlock, TextContent

from feedbackbridge import Candidate
from feedbackbridge.adapter import unmarked

from .._candidates import first_date, text_id
from .._marks import marked, replaced, strings_in, with_strings
from ._results import Listing, Page, UnreadableError, only_text, replacing

_GAP = "[withheld]"
_NOT_PROSE = {"type", "data", "blob", "uri", "mimeType"}


class _Found(NamedTuple):
    """A list of hits inside a value. `holding` gives that value with other hits in its place."""

    items: list[Any]
    holding: Callable[[list[Any], Page], Any]


@dataclass(frozen=True, kw_only=True)
class JsonLayout:
    """Each setting is a dotted path."""

    items: Sequence[str] = ("results", "memories")
    """The first that leads to a list. A result that is itself a list needs none."""
    id: str | None = "id"
    text: Sequence[str] = ("text", "memory", "content")
    """Joined, as far as present."""
    owner: Sequence[str] = ()
    """The first that is present."""
    invalidated: Sequence[str] = ()
    agent: Sequence[str] = ()
    stored: Sequence[str] = ("updated_at", "updatedAt", "created_at", "createdAt")
    """When its text was stored: the first that is a date."""

    def read(self, result: CallToolResult) -> Listing:
        items, structured = self.items_of(result), result.structured_content
        listing = self._listing(result, items)
        if len(_texts(result)) < len(result.content):
            raise UnreadableError(
                "it holds images or resources, which cannot be matched to its hits", listing
            )
        if not self._find(structured) and self._quotes(structured, items):
            raise UnreadableError(
                "its structured content holds the hits in another shape than its text", listing
            )
        return listing

    def read_any(self, result: CallToolResult) -> Listing:
        """Takes a list of hits, or a single one."""
        with suppress(UnreadableError):
            return self._listing(result, self.items_of(result))
        if not isinstance(hit := _parse(text := only_text(result)), dict):
            raise UnreadableError("it is no JSON object")

        def rebuild(page: Page) -> CallToolResult:
            new = self._marked(hit, page.marks.get(0, ""))
            return replacing(result, (text, _dumped(new)), (hit, new))

        return Listing([self._candidate(hit)], rebuild, self.id)

    def items_of(self, result: CallToolResult) -> list[Any]:
        for copy in (result.structured_content, *_texts(result)):
            if found := self._find(copy):
                return found.items
        raise UnreadableError(f"it holds no JSON list at {' or '.join(map(repr, self.items))}")

    def rebuild(self, result: CallToolResult, hits: Sequence[Any], page: Page) -> CallToolResult:
        """Every copy of the list is rewritten, or a withheld memory would reach the model in another."""
        items, structured, blocks = self.items_of(result), result.structured_content, result.content
        shown = [self._marked(hits[n], page.marks.get(n, "")) for n in page.shown]
        if found := self._find(structured):
            structured = found.holding(shown, page)
        lists = [self._find(block.text) if isinstance(block, TextContent) else None for block in blocks]
        copies = [found if found and len(found.items) == len(items) else None for found in lists]
        if len(blocks) == len(items) and [_parse(text) for text in _texts(result)] == items:
            # How the SDK sends a list.
            pairs = zip(page.shown, shown, strict=True)
            content = [blocks[n] if hit == items[n] else _with_text(blocks[n], hit) for n, hit in pairs]
        elif any(copies):
            content = [
                _with_text(block, found.holding(shown, page)) if found else block
                for block, found in zip(blocks, copies, strict=True)
                if found or not (isinstance(block, TextContent) and self._quotes(block.text, items))
            ]
        else:
            # Prose cannot be reordered, so the structured content is shown in its place.
            content = [TextContent(text=_dumped(structured))]
        return result.model_copy(update={"content": content, "structured_content": structured})

    def _listing(self, result: CallToolResult, items: list[Any]) -> Listing:
        candidates, rebuild = [self._candidate(item) for item in items], partial(self.rebuild, result, items)
        id_field = self.id if all(isinstance(item, dict) for item in items) else None
        return Listing(candidates, rebuild, id_field, blank=partial(self._blank, items))

    def _blank(self, items: Sequence[Any], result: CallToolResult, gone: Collection[int]) -> CallToolResult:
        """Takes texts out of parts such as a summary. Gives the result itself if it quotes none of them."""
        # A true memory may hold the words of a withheld one.
        spared = {each for n, item in enumerate(items) if n not in gone for each in _nested_strings(item)}
        texts = [max(self._texts_of(items[n]), key=len, default="") for n in gone]

        def in_string(path: Sequence[str | int], string: str) -> str:
            if unmarked(string) in spared:
                return string
            if isinstance(old := _parse(string), dict | list):
                new = with_strings(old, in_string)
                return string if new is old else _dumped(new)
            for text in texts:
                if text and text in string:
                    string = re.sub(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])", _GAP, string)
            return string

        def in_result(path: Sequence[str | int], string: str) -> str:
            return string if path[0] == "content" and _NOT_PROSE & {*path} else in_string(path, string)

        new = with_strings(old := result.model_dump(by_alias=True, exclude_none=True), in_result)
        return result if new is old else CallToolResult.model_validate(new)

    def _texts_of(self, hit: Any) -> list[str]:
        return [hit] if isinstance(hit, str) else _fields(hit, self.text)

    def _marked(self, hit: Any, prefix: str) -> Any:
        """Of several text fields the longest gets the mark, since a short one may serve as a name."""
        if isinstance(hit, str):
            return prefix + hit
        texts = {path: _at(hit, path) or "" for path in self.text if _has(hit, path)}
        if not (prefix and texts):
            return hit
        path = max(texts, key=lambda each: len(str(texts[each])))
        return replaced(hit, path.split("."), marked(texts[path], prefix, ""))

    def _quotes(self, value: Any, items: Sequence[Any]) -> bool:
        """Whether any hit's text is anywhere in a JSON value."""
        texts = [text for item in items for text in self._texts_of(item)]
        return any(text and text in string for string in _nested_strings(value) for text in texts)

    def _find(self, value: Any) -> _Found | None:
        return next(filter(None, (_find(value, path.split(".")) for path in self.items)), None)

    def _candidate(self, item: Any) -> Candidate:
        if isinstance(item, str):
            return Candidate(text_id(item), item)
        if not (texts := _fields(item, self.text)) and not any(_has(item, path) for path in self.text):
            raise UnreadableError(f"a hit has no field {' or '.join(map(repr, self.text))}")
        text = "\n".join(texts)
        if not (ids := [text_id(text)] if self.id is None else _fields(item, [self.id])):
            raise UnreadableError(f"a hit has no field {self.id!r}")
        return Candidate(
            ids[0],
            text,
            score_of(item),
            owner=next(iter(_fields(item, self.owner)), None),
            agent=next(iter(_fields(item, self.agent)), None),
            invalidated=bool(_fields(item, self.invalidated)),
            created_at=first_date(*(_at(item, path) for path in self.stored)),
        )


def _with_text(block: ContentBlock, value: Any) -> ContentBlock:
    return block.model_copy(update={"text": value if isinstance(value, str) else _dumped(value)})


def score_of(item: Mapping[str, Any]) -> float | None:
    return score if isinstance(score := item.get("score"), int | float) else None


def reports_error(result: CallToolResult) -> bool:
    """Several servers answer with {"error": ...} and leave `is_error` unset."""
    documents = (_parse(text) for text in _texts(result))
    return result.is_error or any(isinstance(each, dict) and each.get("error") for each in documents)


def _find(value: Any, path: Sequence[str]) -> _Found | None:
    if isinstance(value, list):
        return _Found(value, lambda hits, page: hits)
    if isinstance(value, str):
        parsed = _parse(value)
        if isinstance(parsed, list | dict) and (inner := _find(parsed, path)):
            return _Found(inner.items, lambda hits, page: _dumped(inner.holding(hits, page)))
    elif isinstance(value, dict) and path:
        # The SDKs put whatever is not a plain object under "result".
        key, rest = (path[0], path[1:]) if path[0] in value else ("result", path)
        if found := _find(value.get(key), rest):
            return _Found(found.items, partial(_object_holding, value, key, found))
    return None


def _object_holding(holder: dict[str, Any], key: str, found: _Found, hits: list[Any], page: Page) -> Any:
    """Also sets the fields beside the list that would otherwise describe our wider call."""
    counters = {
        **dict.fromkeys(("page", "current_page"), page.number),
        **dict.fromkeys(("limit", "page_size", "top_k"), page.size),
        "count": len(hits) if holder.get("count") == len(found.items) else None,
        "has_more": page.more or None,
    }
    changed = {name: value for name, value in counters.items() if name in holder and value is not None}
    return {**holder, **changed, key: found.holding(hits, page)}


def _nested_strings(value: Any) -> Iterator[str]:
    for _, string in strings_in(value, ()):
        yield string
        # It may itself be JSON, in which quotes and line ends are escaped.
        if isinstance(inner := _parse(string), dict | list):
            yield from _nested_strings(inner)


def _texts(result: CallToolResult) -> list[str]:
    return [block.text for block in result.content if isinstance(block, TextContent)]


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _at(item: Any, path: str, absent: Any = None) -> Any:
    for key in path.split("."):
        item = item.get(key, absent) if isinstance(item, dict) else absent
    return item


def _has(item: Any, path: str) -> bool:
    return _at(item, path, ...) is not ...


def _fields(item: Any, paths: Sequence[str]) -> list[str]:
    values = (_at(item, path) for path in paths)
    return [str(value) for value in values if value is not None and value is not False and value != ""]
