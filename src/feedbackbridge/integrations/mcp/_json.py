"""Reads and rebuilds search results that are JSON, wherever in the result the server put it."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from mcp.types import CallToolResult, ContentBlock, TextContent

from feedbackbridge import Candidate
from feedbackbridge.adapter import Check, Flow

from .._candidates import first_date, text_id
from .._marks import marked, replaced, strings_in
from ._mentions import blanked
from ._results import Listing, Page, UnreadableError, only_text, replacing


class _Found(NamedTuple):
    items: list[Any]
    rebuild: Callable[[Page], Any]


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
        items = self.items_of(result)
        candidates = [self.candidate(item) for item in items]
        id_field = self.id if all(isinstance(item, dict) for item in items) else None
        listing = Listing(
            candidates, partial(self.rebuild, result), id_field, blank=partial(self._blank, items)
        )
        structured = result.structured_content
        if len(_texts(result)) < len(result.content):
            error = UnreadableError("it holds images or resources, which cannot be matched to its hits")
        elif not self._find(structured) and self._quotes(structured, items):
            error = UnreadableError("its structured content holds the hits in another shape than its text")
        else:
            return listing
        error.listing = listing
        raise error

    def _blank(self, items: Sequence[Any], result: CallToolResult, gone: Collection[int]) -> CallToolResult:
        # A true memory may hold the words of a withheld one.
        spared = {each for n, item in enumerate(items) if n not in gone for each in _nested_strings(item)}
        texts = [max(self._texts_of(items[n]), key=len, default="") for n in gone]
        return blanked(result, texts, spared)

    def _texts_of(self, hit: Any) -> list[str]:
        return [hit] if isinstance(hit, str) else _fields(hit, self.text)

    def mark_listing(self, result: CallToolResult) -> Flow[CallToolResult]:
        """Keeps all of a list or a single hit that was read without a search, and marks what is withheld."""
        try:
            items = self.items_of(result)
        except UnreadableError:
            text = only_text(result)
            hit = _parse(text)
            if not isinstance(hit, dict) or not (marks := (yield Check([self.candidate(hit)])).marks):
                return result
            new = self.marked(hit, marks[0])
            return replacing(result, (text, json.dumps(new, ensure_ascii=False)), (hit, new))
        marks = (yield Check([self.candidate(item) for item in items])).marks
        if not marks:
            return result
        return self.rebuild(result, Page(range(len(items)), None, None, more=False, marks=marks))

    def items_of(self, result: CallToolResult) -> list[Any]:
        for copy in (result.structured_content, *_texts(result)):
            if found := self._find(copy):
                return found.items
        raise UnreadableError(f"it holds no JSON list at {' or '.join(map(repr, self.items))}")

    def rebuild(self, result: CallToolResult, page: Page) -> CallToolResult:
        """Every copy of the list is rewritten, or a withheld memory would reach the model in another."""
        items, structured, edit = self.items_of(result), result.structured_content, page.edit
        marks = page.marks
        page = page._replace(edit=lambda hit, index: self.marked(edit(hit, index), marks.get(index, "")))
        if found := self._find(structured):
            structured = found.rebuild(page)
        blocks = result.content
        if len(blocks) == len(items) and [_parse(text) for text in _texts(result)] == items:
            # How the SDK sends a list.
            content = [_holding(blocks[n], items[n], page.edit(items[n], n)) for n in page.shown]
        else:
            content = self._rebuild_blocks(blocks, structured, items, page)
        return result.model_copy(update={"content": content, "structured_content": structured})

    def marked(self, hit: Any, prefix: str) -> Any:
        """Of several text fields the longest gets the mark, since a short one may serve as a name."""
        if not prefix or isinstance(hit, str):
            return prefix + hit if prefix else hit
        path = max(
            (each for each in self.text if _has(hit, each)),
            key=lambda each: len(str(_at(hit, each) or "")),
            default=None,
        )
        return (
            hit if path is None else replaced(hit, path.split("."), marked(_at(hit, path) or "", prefix, ""))
        )

    def _rebuild_blocks(
        self, blocks: Sequence[ContentBlock], structured: Any, items: Sequence[Any], page: Page
    ) -> list[ContentBlock]:
        lists = [self._find(block.text) if isinstance(block, TextContent) else None for block in blocks]
        if not any(lists):
            # Prose cannot be reordered, so the structured content is shown in its place.
            return [TextContent(text=json.dumps(structured, ensure_ascii=False))]
        return [
            block.model_copy(update={"text": found.rebuild(page)}) if found else block
            for block, found in zip(blocks, lists, strict=True)
            if found or not (isinstance(block, TextContent) and self._quotes(block.text, items))
        ]

    def _quotes(self, value: Any, items: Sequence[Any]) -> bool:
        """Whether any hit's text is anywhere in a JSON value."""
        texts = [text for item in items for text in self._texts_of(item)]
        return any(text and text in string for string in _nested_strings(value) for text in texts)

    def _find(self, value: Any) -> _Found | None:
        return next(filter(None, (_find(value, path.split(".")) for path in self.items)), None)

    def candidate(self, item: Any) -> Candidate:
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


def _holding(block: ContentBlock, old: Any, new: Any) -> ContentBlock:
    text = new if isinstance(new, str) else json.dumps(new, ensure_ascii=False)
    return block if new == old else block.model_copy(update={"text": text})


def score_of(item: Mapping[str, Any]) -> float | None:
    return score if isinstance(score := item.get("score"), int | float) else None


def reports_error(result: CallToolResult) -> bool:
    """Several servers answer with {"error": ...} and leave `is_error` unset."""
    documents = (_parse(text) for text in _texts(result))
    return result.is_error or any(isinstance(each, dict) and each.get("error") for each in documents)


def _find(value: Any, path: Sequence[str]) -> _Found | None:
    if isinstance(value, list):
        return _Found(value, lambda page: [page.edit(value[index], index) for index in page.shown])
    if isinstance(value, str):
        parsed = _parse(value)
        if isinstance(parsed, list | dict) and (inner := _find(parsed, path)):
            return _Found(inner.items, lambda page: json.dumps(inner.rebuild(page), ensure_ascii=False))
    elif isinstance(value, dict) and path:
        # The SDKs put whatever is not a plain object under "result".
        key, rest = (path[0], path[1:]) if path[0] in value else ("result", path)
        if found := _find(value.get(key), rest):
            return _Found(
                found.items,
                lambda page: {**value, **_counters(value, len(found.items), page), key: found.rebuild(page)},
            )
    return None


def _counters(holder: Mapping[str, Any], fetched: int, page: Page) -> dict[str, Any]:
    """The fields beside the list that would otherwise describe our wider call."""
    values = {
        **dict.fromkeys(("page", "current_page"), page.number),
        **dict.fromkeys(("limit", "page_size", "top_k"), page.size),
        "count": len(page.shown) if holder.get("count") == fetched else None,
        "has_more": page.more or None,
    }
    return {key: value for key, value in values.items() if key in holder and value is not None}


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


def _at(item: Any, path: str, absent: Any = None) -> Any:
    for key in path.split("."):
        item = item.get(key, absent) if isinstance(item, dict) else absent
    return item


def _has(item: Any, path: str) -> bool:
    return _at(item, path, ...) is not ...


def _fields(item: Any, paths: Sequence[str]) -> list[str]:
    values = (_at(item, path) for path in paths)
    return [str(value) for value in values if value is not None and value is not False and value != ""]
