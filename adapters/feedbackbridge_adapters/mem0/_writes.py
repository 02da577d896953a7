"""Follows `add` and `update`: no mark goes in, and the facts that come out are passed on."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from feedbackbridge.adapter import Call, Exchange, Flow, Stored

from .. import _marks, _shared
from ._facts import fetch, stored_in
from ._filters import named_owners, owner_of, owners_of
from ._hits import candidates
from ._sdk import Remote, is_hosted, options_of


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
