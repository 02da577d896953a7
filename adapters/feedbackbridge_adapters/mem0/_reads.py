"""Re-ranks `search`, and withholds from `get_all`."""

from collections.abc import Mapping
from typing import Any

from feedbackbridge.adapter import Call, Candidate, Flow, Rank, Route, Warn, is_count, rerank

from .. import _shared
from ._facts import agent_of, filing
from ._filters import owner_of, required_owners
from ._sdk import BEFORE_2, HOSTED, hits_in, options_of, with_hits

# Mem0 documents that it uses feedback to improve search results.
_FEEDBACK = Route(name="feedback", rates="memory", moves_ranking=True)
HOSTED_CAP = 1000
_RANKED_AT_ONCE = 1000
_REFILLS = 3
_NEEDS_FIELDS = Warn("Outcomes cannot act on a Mem0 result unless `fields` includes 'id' and 'memory'.")
_RELATIONS = Warn("Mem0's graph `relations` are passed on as they are. They may repeat withheld memories.")


def search(call: Call) -> Flow[Any]:
    options, hosted = options_of(call), isinstance(call.client, HOSTED)
    if _hides_text(options):
        yield _NEEDS_FIELDS
        return (yield call)
    owners, (count_name, k) = _owners(options), _count(options, hosted)
    result = yield from rerank(
        call,
        query=call.get("query"),
        k=k,
        cap=HOSTED_CAP if hosted else None,
        scope=owner_of({}, owners),
        route=_FEEDBACK if hosted else None,
        context=lambda result: filing(options.get("filters"), owners, hits_in(result)),
        widen=lambda depth: call.replace(**{count_name: depth}),
        read=lambda result: _candidates(result, owners),
        rebuild=lambda result, shown: with_hits(result, [hits_in(result)[n] for n in shown]),
    )
    if isinstance(result, Mapping) and result.get("relations"):
        yield _RELATIONS
    return result


def get_all(call: Call) -> Flow[Any]:
    """Leaves out what is withheld, keeps Mem0's order, and records the rest as a recall."""
    options, hosted = options_of(call), isinstance(call.client, HOSTED)
    result = yield call
    if _hides_text(options):
        yield _NEEDS_FIELDS
        return result
    owners, (count_name, k) = _owners(options), _count(options, hosted)
    kept = yield from _not_withheld(result, owners)
    # A hosted page is not refilled, since the next one starts where Mem0 ended this one.
    if not hosted and is_count(k):
        depth = k
        for _ in range(_REFILLS):
            if len(kept) >= k or len(hits_in(result)) < depth:
                break
            depth *= 2
            try:
                result = yield call.replace(**{count_name: depth})
            except Exception:
                yield _shared.not_fetched("Mem0")
                break
            kept = yield from _not_withheld(result, owners)
        kept = kept[:k]
    shown = _candidates(kept[:_RANKED_AT_ONCE], owners)
    yield Rank("", shown, scope=owner_of({}, owners), observe=True, route=_FEEDBACK if hosted else None)
    return with_hits(result, kept)


def _not_withheld(result: Any, owners: Mapping[str, str]) -> Flow[list[Any]]:
    hits, kept = hits_in(result), []
    for start in range(0, len(hits), _RANKED_AT_ONCE):
        part = hits[start : start + _RANKED_AT_ONCE]
        allowed = yield Rank("", _candidates(part, owners), scope=owner_of({}, owners), peek=True)
        kept += [part[n] for n in sorted(allowed)]
    return kept


def _hides_text(options: Mapping[str, Any]) -> bool:
    fields = options.get("fields")
    return bool(fields and not {"id", "memory"} <= set(fields))


def _owners(options: Mapping[str, Any]) -> dict[str, str]:
    return required_owners(options.get("filters")) | required_owners(options)


def _count(options: Mapping[str, Any], hosted: bool) -> tuple[str, Any]:
    """The argument that sets the number of results, and that number."""
    if not hosted:
        name, default = ("limit", 100) if BEFORE_2 else ("top_k", 20)
        return name, options.get(name, default)
    # The client leaves None out of the request, so the server's default applies.
    if options.get("top_k") is not None:
        return "top_k", options["top_k"]
    # Programs for the older clients pass `limit`, which the service may or may not still read.
    return ("limit", options["limit"]) if BEFORE_2 and options.get("limit") is not None else ("top_k", 10)


def _candidates(result: Any, owners: Mapping[str, str]) -> list[Candidate]:
    return [_candidate(hit, owners) for hit in hits_in(result)]


def _candidate(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> Candidate:
    # A reranker orders by its own score and leaves `score` as it was.
    reranked = hit.get("rerank_score")
    return Candidate(
        id=hit["id"],
        text=hit.get("memory") or "",
        score=hit.get("score") if reranked is None else reranked,
        # `fields` may have left out an id that the filter names.
        owner=owner_of(hit, filtered),
        agent=agent_of(hit, filtered),
        invalidated=bool(hit.get("replaced_by")),
    )
