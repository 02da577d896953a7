"""Writes to Mem0, and finds what is stored beside a fact.

A corrected fact goes where the memory that it replaces lives. In the caller's `add` and `update`, no mark
goes in, and the facts that come out are passed on.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import islice
from typing import Any
from urllib.parse import quote

from feedbackbridge.adapter import (
    Call,
    Candidate,
    Exchange,
    Fact,
    Flow,
    Invoke,
    Stored,
    WriteRefusedError,
    Written,
)

from .. import _marks, _shared
from .._filing import inherited
from ._hits import AGENT_KEYS, candidates, fields_in, named_owners, owner_of, owners_of, passing_values
from ._sdk import Remote, before_2, is_hosted, look_up, options_of, search_arguments

_MOST_KINDS = 50
# Fields that a filter can name and that Mem0 sets by itself.
_NOT_METADATA = {"id", "hash", "created_at", "updated_at", "expiration_date"}
_NOT_HOSTED_METADATA = {*_NOT_METADATA, "timestamp", "keywords", "memory_ids"}
# Open source returns these beside `metadata`.
_PROMOTED = ("actor_id", "role", "attributed_to")


def filing(
    options: Mapping[str, Any], owners: Mapping[str, str], hits: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """Gives the context from which a fact can be filed later. It is empty for a plain search of one user.

    `owners` holds the ids that the search insisted on, `inherits` the other fields that it looked at, and
    `filters` values that pass them. `kinds` says which of the hits' scopes are no users.
    """
    beside = {name: options[name] for name in ("metadata", "categories") if options.get(name)}
    filters = {"AND": [options.get("filters"), beside]}
    fields = fields_in(filters) | {key for key in AGENT_KEYS if any(hit.get(key) for hit in hits)}
    if owners.keys() == {"user_id"} and fields <= owners.keys():
        return {}
    userless = (hit for hit in hits if not hit.get("user_id"))
    first_ids = (pair for hit in userless for pair in islice(owners_of(hit, owners).items(), 1))
    kinds = {id_: key for key, id_ in first_ids if key != "user_id" and key not in owners}
    context = {
        "owners": dict(owners),
        "inherits": sorted(fields - owners.keys()),
        "filters": passing_values(filters),
        "kinds": dict(islice(kinds.items(), _MOST_KINDS)),
    }
    return {key: value for key, value in context.items() if value}


def users_among(scopes: Iterable[str], context: Mapping[str, Any]) -> set[str]:
    """Picks the scopes that are users, from those of a search whose `filing` gave this context."""
    owners = context.get("owners") or {}
    others = {*(context.get("kinds") or ()), *(id_ for key, id_ in owners.items() if key != "user_id")}
    return set(scopes) - others


def write(client: Any, fact: Fact) -> Flow[Written]:
    """Stores the text as it is. Inference might reword it, drop it, or change other memories."""
    hosted = is_hosted(client)
    owners, labels = yield from _place(client, fact)
    message, extras = {"role": "user", "content": fact.text}, dict[str, Any]()
    if not hosted:
        message["role"] = labels.pop("role", "user")
        if actor := labels.pop("actor_id", None):
            message["name"] = actor
    elif "categories" in fact.context.get("inherits", ()) and (categories := labels.pop("categories", None)):
        # The platform assigns categories itself. All that a write can do is narrow its choice.
        names = [categories] if isinstance(categories, str) else categories
        extras["custom_categories"] = [{name: name} for name in names]
    if hosted and before_2(client):
        extras["async_mode"] = False
    if labels:
        extras["metadata"] = labels
    reply = yield Invoke(client.add, [message], infer=False, **owners, **extras)
    if stored := stored_in(reply):
        return Written(str(stored[0]["id"]))
    statuses = statuses_in(reply)
    if "FAILED" in statuses or not any(statuses):
        raise WriteRefusedError("Mem0 answered, but did not store the fact.")
    return Written(queued="SUCCEEDED" not in statuses)


def nearest(client: Any, fact: Fact, k: int) -> Flow[list[Candidate]]:
    hosted = is_hosted(client)
    owners, labels = yield from _place(client, fact)
    arguments = search_arguments(client, owners, k)
    # A copy that the corrected search would not find is no reason to skip the write.
    looked_at = {*fact.context.get("inherits", ()), *fact.context.get("owners", ())} - {"categories"}
    if wanted := {key: value for key, value in labels.items() if key in looked_at}:
        if hosted:
            arguments["filters"] = {"AND": [arguments["filters"], {"metadata": wanted}]}
        else:
            plain = {key: value for key, value in wanted.items() if isinstance(value, str | int)}
            arguments["filters"] = arguments.get("filters", {}) | plain
    found = candidates((yield Invoke(client.search, fact.text, **arguments)), owners, hosted)
    return [each for each in found if each.owner == fact.scope]


def fetch(client: Any, memory_id: str) -> Flow[Any]:
    """Gives one memory, or None if it is gone."""
    if not is_hosted(client):
        return (yield Invoke(client.get, memory_id))
    path = f"/v1/memories/{quote(memory_id, safe='')}/"
    return (yield from look_up(client, "GET", path, params=client._prepare_params()))


def stored_in(reply: Any) -> list[dict[str, Any]]:
    """The memories that a reply to `add` says were made or rewritten. A queued write names none."""
    events = ({**(each.get("data") or {}), **each} for each in _events(reply))
    return [
        {"id": each["id"], "memory": each["memory"]}
        for each in events
        if each.get("event") in ("ADD", "UPDATE") and each.get("id") and each.get("memory")
    ]


def statuses_in(reply: Any) -> set[str | None]:
    return {each.get("status") for each in (reply, *_events(reply)) if isinstance(each, Mapping)}


def _events(reply: Any) -> list[Any]:
    return reply if isinstance(reply, list) else (reply or {}).get("results") or []


def _place(client: Any, fact: Fact) -> Flow[tuple[dict[str, str], dict[str, Any]]]:
    """Gives the ids under which the fact belongs, and its other fields."""
    hosted, context = is_hosted(client), fact.context
    required, looked_at = context.get("owners") or {}, set(context.get("inherits") or ())
    like = (yield from fetch(client, fact.like)) if fact.like else None
    kind = (context.get("kinds") or {}).get(fact.scope, "user_id")
    was_searched = owner_of({}, required) in (None, fact.scope) or "user_id" in looked_at
    if like and owner_of(like, required) == fact.scope and (fact.replaces or was_searched):
        ids = owners_of(like, required)
        kept = {next(iter(ids)), *required, *looked_at}
        owners = {key: id_ for key, id_ in ids.items() if fact.replaces or key in kept}
        labels = _labels_of(like, fact, looked_at)
    elif owner_of({}, required) == fact.scope:
        owners, labels = dict(required), _passing(fact, hosted)
    elif "user_id" in looked_at or kind != "user_id":
        owners, labels = {**required, kind: fact.scope}, _passing(fact, hosted)
    else:
        # The search was of someone else's memories. Its ids would show this person's fact to them.
        return {"user_id": fact.scope}, {}
    if not hosted and "app_id" in owners:
        labels["app_id"] = owners.pop("app_id")
    return owners, labels


def _passing(fact: Fact, hosted: bool) -> dict[str, Any]:
    own = _NOT_HOSTED_METADATA if hosted else _NOT_METADATA
    return {key: value for key, value in (fact.context.get("filters") or {}).items() if key not in own}


def _labels_of(like: Mapping[str, Any], fact: Fact, looked_at: set[str]) -> dict[str, Any]:
    labels = {**(like.get("metadata") or {}), **{key: like[key] for key in _PROMOTED if like.get(key)}}
    if "categories" in looked_at and like.get("categories"):
        labels["categories"] = like["categories"]
    if fact.replaces:
        return inherited(labels, like.get("memory"), fact.text, filtered=looked_at)
    # A memory that was only shown lends no more than the search needs.
    return {key: value for key, value in labels.items() if key in looked_at}


def add(call: Call, *, records_answers: bool = False) -> Flow[Any]:
    handed_back = _marks.unmark(call, "messages")
    result = yield call
    messages, options = call.get("messages"), options_of(call)
    owners = named_owners(options)
    if not (scope := owner_of({}, owners)):
        return result
    # The reply has no dates. Open source can be given one in the metadata, and the platform as `timestamp`.
    hosted = is_hosted(call.client)
    given = options.get("timestamp") if hosted else (options.get("metadata") or {}).get("created_at")
    facts = [fact | owners | {"created_at": given or datetime.now(UTC)} for fact in stored_in(result)]
    yield from _announce(facts, hosted, handed_back)
    # A bare string is a fact to store, which nobody said.
    if records_answers and isinstance(messages, list | Mapping):
        yield Exchange(
            messages if isinstance(messages, list) else [messages],
            scope,
            conversation=owners.get("run_id"),
            shared="user_id" not in owners,
            one_source=isinstance(call.client, Remote),
        )
    return result


def update(call: Call) -> Flow[Any]:
    handed_back = _marks.unmark(call, "text", "data", "options")
    result = yield call
    if text := call.get("text") or call.get("data") or options_of(call).get("text"):
        hosted, memory_id = is_hosted(call.client), str(call.get("memory_id"))
        # Only the memory itself says whose it is. The platform sends it back.
        edited = result if hosted else (yield from _shared.attempt(fetch(call.client, memory_id)))
        if edited and owner_of(edited, {}):
            fact = {**edited, "id": memory_id, "memory": text, "created_at": datetime.now(UTC)}
            yield from _announce([fact], hosted, handed_back)
    return result


def _announce(facts: list[dict[str, Any]], hosted: bool, handed_back: list[str]) -> Flow[None]:
    if facts:
        # A fact may end one of an earlier run, so its neighbours are sought under its owner alone.
        key, scope = next(iter(owners_of(facts[0], {}).items()))
        found = candidates(facts, {}, hosted)
        step = Stored(found, scope, {"owners": {key: scope}}, personal=key == "user_id")
        yield from _marks.announce(step, handed_back)
