"""Re-ranks `search`."""

from collections.abc import Mapping
from typing import Any

from feedbackbridge.adapter import Call, Flow, Route, Warn, Widen, is_count, rerank

from ._facts import filing
from ._filters import named_owners, no_users, owner_of
from ._hits import candidates, with_marks
from ._sdk import HOSTED_CAP, Remote, before_2, hits_in, is_hosted, options_of, with_hits
from ._widening import DECAY_IS_ON, Decay, UnderThreshold, wider

# Mem0 documents that it uses feedback to improve search results.
FEEDBACK = Route(name="feedback", rates="memory", moves_ranking=True)
NEEDS_FIELDS = Warn("Outcomes cannot act on a Mem0 result unless `fields` includes 'id' and 'memory'.")
_RELATIONS = Warn("Mem0's graph `relations` are passed on as they are. They may repeat withheld memories.")


def search(call: Call, decay: Decay) -> Flow[Any]:
    options, hosted = options_of(call), is_hosted(call.client)
    if hides_text(options):
        yield NEEDS_FIELDS
        return (yield call)
    owners, (count_name, k) = named_owners(options), count_of(options, call.client)
    widened = wider(call, options, count_name, hosted)
    # The setting is looked up only once it matters.
    decays = hosted and is_count(k) and (yield Widen(k)) > k and (yield from decay.is_on(call.client))
    if decays and (yield Widen(k, costly=True)) == k:
        yield DECAY_IS_ON
    result = yield from rerank(
        call,
        query=call.get("query"),
        k=k,
        cap=HOSTED_CAP if hosted else None,
        scope=owner_of({}, owners),
        # The proxy keeps no key with which to deliver later.
        route=FEEDBACK if hosted and not isinstance(call.client, Remote) else None,
        context=lambda result: filing(options, owners, hits_in(result)),
        costly=decays,
        reaches=not options.get("rerank"),
        personal="user_id" in owners,
        no_users=lambda result: no_users(hits_in(result), owners),
        widen=widened.fetch,
        seek=widened.seek if isinstance(widened, UnderThreshold) else None,
        read=lambda result: candidates(result, owners, hosted, widened.under_threshold),
        mark=with_marks,
        rebuild=lambda result, shown: with_hits(result, [hits_in(result)[n] for n in shown]),
    )
    if isinstance(result, Mapping) and result.get("relations"):
        yield _RELATIONS
    return (yield from widened.finish(result))


def hides_text(options: Mapping[str, Any]) -> bool:
    fields = options.get("fields")
    return bool(fields and not {"id", "memory"} <= set(fields))


def count_of(options: Mapping[str, Any], client: Any) -> tuple[str, Any]:
    """The argument that sets the number of results, and that number."""
    if not is_hosted(client):
        name, default = ("limit", 100) if before_2(client) else ("top_k", 20)
        return name, options.get(name, default)
    # The client leaves None out of the request, so the server's default applies.
    if options.get("top_k") is not None:
        return "top_k", options["top_k"]
    # Programs for the older clients pass `limit`, which the service may or may not still read.
    limit = options.get("limit") if before_2(client) else None
    return ("top_k", 10) if limit is None else ("limit", limit)
