"""Reads, marks, writes and lists the passages of an archive."""

from collections.abc import Iterator, Sequence
from typing import Any

from letta_client.types import Passage

from feedbackbridge.adapter import (
    Call,
    Candidate,
    Fact,
    Flow,
    Invoke,
    Listing,
    Stored,
    WriteRefusedError,
    Written,
)

from .. import _marks, _shared
from .._filing import inherited, moment
from ._archives import briefly

CAP = 100
"""Of `passages.search`."""
# Letta refuses a passage of over 8,192 tokens, and no token is shorter than a byte.
_MOST_BYTES = 8000

mark = _marks.on_field("text", "content")


def candidate(passage: Any, score: float | None = None) -> Candidate:
    return Candidate(
        passage.id,
        passage.text,
        score,
        owner=passage.archive_id,
        invalidated=bool(passage.is_deleted),
        created_at=moment(passage.created_at),
    )


listing = _marks.listing(lambda part: candidate(part) if isinstance(part, Passage) else None, mark)


def filing(call: Call) -> dict[str, Any]:
    """The context of a search. Tags may be all that tells users apart in one archive."""
    tags = call.get("tags")
    if not tags or not isinstance(tags, list | tuple):
        return {}
    return {"tags": list(tags), "tag_match_mode": call.get("tag_match_mode") or "any"}


def created(call: Call, result: Any) -> Iterator[Stored]:
    for passage in result if isinstance(result, list) else [result]:
        if scope := passage.archive_id or call.get("archive_id"):
            yield Stored([candidate(passage)], scope, {"tags": passage.tags or [], "tag_match_mode": "all"})


def add(client: Any, scope: str, text: str, **labels: Any) -> Flow[list[Any]]:
    """Sends each piece once, since the SDK's retries carry no idempotency key."""
    once = client.with_options(max_retries=0)
    holder = once.archives if scope.startswith("archive-") else once.agents
    made = []
    for piece in _shared.pieces(text, _MOST_BYTES * len(text) // (len(text.encode(errors="replace")) or 1)):
        result = yield Invoke(holder.passages.create, scope, text=piece, **labels)
        made += result if isinstance(result, list) else [result]
    return made


def write(client: Any, fact: Fact) -> Flow[Written]:
    if not _owner(fact.scope):
        raise WriteRefusedError("Letta keeps passages by archive, and this scope is no archive or agent.")
    tags = fact.context.get("tags") or []
    old = None
    if fact.like and fact.replaces:
        # A passage cannot be fetched by its id, but a correction is worded much like it.
        old = next((each for each in (yield from _search(client, fact, CAP)) if each.id == fact.like), None)
    if old is not None:
        tags = old.tags or []
    elif len(tags) > 1 and fact.context.get("tag_match_mode") == "any":
        raise WriteRefusedError(
            "The search took any of several tags, so the fact could belong to any of them."
        )
    labels: dict[str, Any] = {"tags": tags} if tags else {}
    if old is not None and old.metadata and fact.scope.startswith("archive-"):
        labels["metadata"] = inherited(old.metadata, old.text, fact.text)
    if not (made := (yield from add(client, fact.scope, fact.text, **labels))):
        raise WriteRefusedError("Letta answered, but did not store the fact.")
    return Written(made[0].id)


def nearest(client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
    if not _owner(fact.scope):
        return []
    tags = fact.context.get("tags")
    # Letta applies tags after the limit.
    found = yield from _search(client, fact, CAP if tags else min(k, CAP))
    if tags == []:
        # An untagged passage is everyone's, and must not end one that a tag gives to someone.
        found = [each for each in found if not each.tags]
    return [candidate(each) for each in found[:k]]


def page_of(client: Any, scope: str, cursor: tuple[dict[str, Any], frozenset[str]] | None) -> Flow[Listing]:
    """Only an agent's passages have pages, so an archive's are walked by date."""
    if not _owner(scope):
        return Listing([])
    bound, seen = cursor or ({}, frozenset())
    hits = yield Invoke(client.passages.search, **_owner(scope), limit=CAP, **bound)
    new = [candidate(hit.passage) for hit in hits if hit.passage.id not in seen]
    if len(hits) < CAP:
        return Listing(new)
    if not new:
        raise LookupError(f"Letta cannot list over {CAP} passages that have the same date.")
    first, last = hits[0].passage.created_at, hits[-1].passage.created_at
    bound = {"end_date" if first > last else "start_date": last}
    return Listing(new, (bound, seen.union(each.id for each in new)))


def _owner(scope: str) -> dict[str, str]:
    kind = scope.partition("-")[0]
    return {f"{kind}_id": scope} if kind in ("archive", "agent") and kind != scope else {}


def _search(client: Any, fact: Fact, limit: int) -> Flow[Sequence[Any]]:
    tagged = {name: fact.context[name] for name in ("tags", "tag_match_mode") if fact.context.get("tags")}
    hits = yield Invoke(
        briefly(client).passages.search, **_owner(fact.scope), query=fact.text, limit=limit, **tagged
    )
    return [hit.passage for hit in hits]
