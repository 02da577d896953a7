"""Re-ranks `search`. It asks Mem0 for more than the caller did, without multiplying what that costs them."""

import inspect
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from feedbackbridge.adapter import Call, Flow, Invoke, Route, Warn, Widen, is_count, rerank

from .. import _shared
from ._facts import filing
from ._hits import candidates, named_owners, no_users, owner_of, with_marks
from ._sdk import HOSTED_CAP, Remote, before_2, hits_in, is_hosted, look_up, options_of, with_hits

# Mem0 documents that it uses feedback to improve search results.
FEEDBACK = Route(name="feedback", rates="memory", moves_ranking=True)
NEEDS_FIELDS = Warn("Outcomes cannot act on a Mem0 result unless `fields` includes 'id' and 'memory'.")
_RELATIONS = Warn("Mem0's graph `relations` are passed on as they are. They may repeat withheld memories.")
DECAY_IS_ON = Warn(
    "Memory Decay is on for this Mem0 project, and reinforces every memory that a search returns. Searches "
    "therefore ask for no more than your own count, unless you set Bridge(max_fetch=...)."
)
_SETTING_SECONDS = 3600.0
_SOUGHT = 3
_SERVER_THRESHOLD = 0.1


def search(call: Call, decay: "Decay") -> Flow[Any]:
    options, hosted = options_of(call), is_hosted(call.client)
    if hides_text(options):
        yield NEEDS_FIELDS
        return (yield call)
    owners, (count_name, k) = named_owners(options), count_of(options, call.client)
    widened = _wider(call, options, count_name, hosted)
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
    return (yield from widened.finish(result)) if isinstance(widened, BesideReranker) else result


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


class Wider:
    """The caller's search, for a larger count."""

    def __init__(self, call: Call, count_name: str) -> None:
        self.call, self.count_name = call, count_name
        self.under_threshold: set[str] = set()
        """The ids of the hits that Mem0's default threshold would have left out."""

    def fetch(self, depth: int) -> Flow[Any]:
        return (yield self.call.replace(**{self.count_name: depth}))


class UnderThreshold(Wider):
    """Also looks under the default threshold, which is free: Mem0 applies it after its store has answered."""

    def __init__(self, call: Call, count_name: str, default: float) -> None:
        super().__init__(call, count_name)
        self._default = default

    def fetch(self, depth: int) -> Flow[Any]:
        # The threshold is on the semantic score, which with keyword scoring only the details tell.
        result = yield self.call.replace(**{self.count_name: depth}, threshold=0.0, explain=True)
        hits = [dict(hit) for hit in hits_in(result)]
        if any("score_details" not in hit for hit in hits):
            # An older self-hosted server, which passes over `explain`.
            self.call.client.account.explains = False
            return (yield from super().fetch(depth))
        explains = self.call.get("explain")
        for hit in hits:
            details = hit.pop("score_details")
            if details["semantic_score"] < self._default:
                self.under_threshold.add(hit["id"])
            if explains:
                hit["score_details"] = {**details, "threshold": self._default}
        return with_hits(result, hits)

    def seek(self, result: Any, text: str) -> Flow[Any]:
        """No threshold lets through a memory whose similarity to the query is negative, so it scores 0."""
        known = {hit["id"] for hit in hits_in(result)}
        found = hits_in((yield self.call.replace(query=text, **{self.count_name: _SOUGHT})))
        new = [{**hit, "score": 0.0} for hit in found if hit["id"] not in known]
        self.under_threshold.update(hit["id"] for hit in new)
        return with_hits(result, [*hits_in(result), *new])


class BesideReranker(Wider):
    """Mem0's reranker may call a model for each hit, so it gets only those that the caller could be shown."""

    _own: Any = None

    def fetch(self, depth: int) -> Flow[Any]:
        plain = yield self.call.replace(**{self.count_name: depth}, rerank=False)
        if self._own is None:
            self._own = yield self.call
        own = {hit["id"]: hit for hit in hits_in(self._own)}
        return with_hits(self._own, [*own.values(), *(hit for hit in hits_in(plain) if hit["id"] not in own)])

    def finish(self, result: Any) -> Flow[Any]:
        """Gives the reranker's score to the hits that came into the caller's result from further down."""
        hits = hits_in(result)
        if self._own is None or not (new := [dict(hit) for hit in hits if "rerank_score" not in hit]):
            return result
        scoring = Invoke(self.call.client.reranker.rerank, self.call.get("query"), new, len(new))
        # If that fails, Mem0 too goes on without the scores.
        by_id = {hit["id"]: hit for hit in (yield from _shared.attempt(scoring)) or ()}
        return with_hits(result, [by_id.get(hit["id"], hit) for hit in hits])


def _wider(call: Call, options: Mapping[str, Any], count_name: str, hosted: bool) -> Wider:
    if hosted:
        return Wider(call, count_name)
    if isinstance(call.client, Remote):
        looks_under = call.client.account.explains and options.get("threshold") is None
        return UnderThreshold(call, count_name, _SERVER_THRESHOLD) if looks_under else Wider(call, count_name)
    defaults = _defaults(getattr(call.function, "__func__", call.function))
    reranks = options.get("rerank", defaults.get("rerank"))
    if reranks and getattr(call.client, "reranker", None):
        return BesideReranker(call, count_name)
    default = defaults.get("threshold")
    if isinstance(default, float) and "explain" in defaults and options.get("threshold") is None:
        return UnderThreshold(call, count_name, default)
    return Wider(call, count_name)


@lru_cache(maxsize=16)
def _defaults(search: Callable[..., Any]) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(search).parameters.items()}


class Decay:
    """Whether a hosted project has Memory Decay on. It is looked up once an hour."""

    def __init__(self) -> None:
        self._is_on, self._known_until = False, 0.0

    def is_on(self, client: Any) -> Flow[bool]:
        if time.monotonic() >= self._known_until:
            self._known_until = time.monotonic() + _SETTING_SECONDS
            path = f"/api/v1/orgs/organizations/{client.org_id}/projects/{client.project_id}/"
            project = yield from _shared.attempt(look_up(client, "GET", path, params={"fields": "decay"}))
            if isinstance(project, Mapping):
                self._is_on = bool(project.get("decay"))
        return self._is_on
