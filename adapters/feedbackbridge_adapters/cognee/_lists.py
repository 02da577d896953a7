"""Re-ranks the search types that return hits. `top_k` counts per dataset, so each list is ranked alone."""

from typing import Any

from feedbackbridge.adapter import Call, FetchMore, Flow, Rank, Widen, is_count

from .. import _shared
from ._facts import filing
from ._scopes import Scopes
from ._shapes import Part, passage, search_type, split

LIST_TYPES = ("CHUNKS", "CHUNKS_LEXICAL", "SUMMARIES")
DEFAULT_COUNT = 15
# What `recall` mixes in from a session also follows top_k, best first.
_COUNTED_SOURCES = ("session", "trace")


def rerank_lists(call: Call, scopes: Scopes, fetched: list[Any] | None = None) -> Flow[list[Any]]:
    """`fetched` is the result of the call as it was made, if that has been sent already."""
    k = depth = call.get("top_k", DEFAULT_COUNT)
    # A model picks FEELING_LUCKY's type, and might pick a completion the second time.
    if is_count(k) and search_type(call) != "FEELING_LUCKY":
        depth = yield Widen(k)
    if fetched is None:
        fetched = yield (call if depth == k else call.replace(top_k=depth))
    elif depth != k:
        wider = yield from _fetch_more(call, depth)
        fetched, depth = (fetched, k) if wider is None else (wider, depth)
    assert fetched is not None

    kept: list[Any] = []
    parts = split(fetched)
    for part in parts:
        if part.source == "graph":
            kept += yield from _rank(call, part, (yield from scopes.of(part.dataset_id)), k, depth)
        else:
            kept += part.elements[:k] if depth != k and part.source in _COUNTED_SOURCES else part.elements
    if all(part.source != "graph" for part in parts):
        yield from record_nothing(call, scopes)
    return kept


def record_nothing(call: Call, scopes: Scopes) -> Flow[None]:
    """So that the caller can still report what was `missing`."""
    scope = yield from scopes.asked_for(call)
    yield Rank(call.get("query_text"), [], scope=scope, context=filing(call, scope))


def _rank(call: Call, part: Part, scope: str, k: int, depth: int) -> Flow[list[Any]]:
    widened = more = depth != k
    while True:
        hits = [passage(item) for item in part.items]
        shown = yield Rank(
            call.get("query_text"),
            hits,
            k=k if widened else None,
            scope=scope,
            deeper=more and depth <= len(hits) and Widen(depth),
            context=filing(call, scope),
        )
        if not isinstance(shown, FetchMore):
            return part.elements if shown == list(range(len(hits))) and not shown.marks else part.keep(shown)
        depth = shown.depth
        deeper = split((yield from _fetch_more(call, depth)) or [])
        same = [each for each in deeper if (each.source, each.dataset_id) == ("graph", part.dataset_id)]
        part, more = (same[0], True) if same else (part, False)


def _fetch_more(call: Call, depth: int) -> Flow[list[Any] | None]:
    """None on failure, since there are results in hand."""
    found: list[Any] | None = yield from _shared.attempt(_shared.in_time(call.replace(top_k=depth)))
    if found is None:
        yield _shared.not_fetched("Cognee")
    return found
