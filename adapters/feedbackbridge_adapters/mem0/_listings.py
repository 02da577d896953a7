"""Mem0's reads that have no query: `get`, `get_all`, and our own listing of a scope."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from feedbackbridge.adapter import Call, Candidate, Check, Flow, Invoke, Listing, Rank, is_count

from .. import _marks, _shared
from ._hits import OWNER_KEYS, candidates, mark, named_owners, no_users, owner_of, with_marks
from ._reads import FEEDBACK, NEEDS_FIELDS, count_of, hides_text
from ._sdk import hits_in, is_hosted, look_up, open_source_arguments, options_of, with_hits

_RECORDED = 1000
_REFILLS = 3
_PAGE_SIZE = 200
_OPEN_SOURCE_KEYS = ("user_id", "agent_id", "run_id")


def marking(call: Call) -> Flow[Any]:
    """Keeps every memory, because programs export and delete by listings."""
    options, result = options_of(call), (yield call)
    if hides_text(options):
        yield NEEDS_FIELDS
    if not result or hides_text(options):
        return result
    single = isinstance(result, Mapping) and "results" not in result
    hits = [result] if single else result
    standing = yield Check(candidates(hits, named_owners(options), is_hosted(call.client)))
    if not standing.marks:
        return result
    return with_marks(hits, standing.marks)[0] if single else with_marks(hits, standing.marks)


def withholding(call: Call) -> Flow[Any]:
    """Leaves out what is withheld, keeps Mem0's order, and records the rest as a recall."""
    options, hosted = options_of(call), is_hosted(call.client)
    result = yield call
    if hides_text(options):
        yield NEEDS_FIELDS
        return result
    owners, (count_name, k) = named_owners(options), count_of(options, call.client)
    kept = yield from _not_withheld(result, owners, hosted)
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
            kept = yield from _not_withheld(result, owners, hosted)
        kept = kept[:k]
    shown = [each for each, _ in kept[:_RECORDED]]
    yield Rank(
        "",
        shown,
        scope=owner_of({}, owners),
        observe=True,
        route=FEEDBACK if hosted else None,
        personal="user_id" in owners,
        no_users=no_users(hits_in(result), owners),
    )
    return with_hits(result, [hit for _, hit in kept])


def _not_withheld(result: Any, owners: Mapping[str, str], hosted: bool) -> Flow[list[tuple[Candidate, Any]]]:
    """Gives each memory that may be shown, with the hit to show for it."""
    found = candidates(result, owners, hosted)
    kept = yield from _marks.kept(hits_in(result), found, mark, None)
    return [(found[n], hit) for n, hit in kept.items()]


class Cursor(NamedTuple):
    keys: tuple[str, ...]
    """The kinds of owner that are still to be listed. A scope's name does not say which it is."""
    page: int = 1
    seen: frozenset[str] = frozenset()


def page_of(client: Any, scope: str, cursor: Cursor | None) -> Flow[Listing]:
    hosted = is_hosted(client)
    keys, page, seen = cursor or Cursor(OWNER_KEYS if hosted else _OPEN_SOURCE_KEYS)
    owner = {keys[0]: scope}
    if hosted:
        params = {"page": page, "page_size": _PAGE_SIZE}
        reply = yield from look_up(client, "POST", "/v3/memories/", json={"filters": owner}, params=params)
        hits, more = (reply["results"], bool(reply.get("next"))) if reply else ([], False)
    else:
        # Open source has no pages, so each listing is twice as long as the last.
        count = _PAGE_SIZE * 2**page
        hits = hits_in((yield Invoke(client.get_all, **open_source_arguments(client, owner, count))))
        more = len(hits) >= count
    new = [each for each in candidates(hits, owner, hosted) if each.owner == scope and each.id not in seen]
    keys, page = (keys, page + 1) if more else (keys[1:], 1)
    return Listing(new, Cursor(keys, page, seen.union(each.id for each in new)) if keys else None)
