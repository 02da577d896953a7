"""Cognee's `recall`, which answers in plain text: a count, then one paragraph a hit, with no ids."""

import re
from collections.abc import Sequence
from functools import partial

from mcp.types import CallToolResult

from feedbackbridge import Candidate

from .._candidates import text_id
from ._results import Arguments, Listing, Page, UnreadableError, only_text, replacing

_LIST_TYPES = ("CHUNKS", "CHUNKS_LEXICAL", "SUMMARIES")
_COUNT = re.compile(r"(\d+) memor(?:y|ies) found|no matching memories")
_BETWEEN_HITS = re.compile(r"\n\n(?=\[(?:graph|session|session_context|trace|code|tools|skills)\] )")


def unrankable(arguments: Arguments) -> str | None:
    if str(arguments.get("search_type")).upper() in _LIST_TYPES:
        return None
    return f"Only a recall with search_type {', '.join(_LIST_TYPES)} lists memories that can be re-ranked."


def read(result: CallToolResult) -> Listing:
    summary, _, body = only_text(result).partition("\n")
    if not (count := _COUNT.match(summary)):
        raise UnreadableError("it is no list of memories")
    if not count[1]:
        return Listing([], lambda _: result, None)
    hits = _BETWEEN_HITS.split(body)
    if len(hits) != int(count[1]):
        raise UnreadableError("its paragraphs do not match its count")
    texts = [hit.partition("] ")[2] or hit for hit in hits]
    return Listing([Candidate(text_id(text), text) for text in texts], partial(_rebuild, result, hits), None)


def _rebuild(result: CallToolResult, hits: Sequence[str], page: Page) -> CallToolResult:
    # A hit starts with its kind, as in "[graph] ", and its text follows.
    shown = [hits[n].replace("] ", f"] {page.marks.get(n, '')}", 1) for n in page.shown]
    count = len(shown)
    summary = f"{count} {'memory' if count == 1 else 'memories'} found\n" if count else "no matching memories"
    return replacing(
        result,
        (only_text(result), summary + "\n\n".join(shown)),
        ({"count": len(hits), "state": "found"}, {"count": count, "state": "found" if count else "none"}),
    )
