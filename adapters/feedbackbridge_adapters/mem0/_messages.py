"""Passes on the chat messages that are given to `add`."""

from collections.abc import Mapping
from typing import Any

from feedbackbridge.adapter import Call, Exchange, Flow

from ._filters import owner_of, required_owners
from ._sdk import options_of


def add(call: Call) -> Flow[Any]:
    result = yield call
    messages, options = call.get("messages"), options_of(call)
    owners = required_owners(options.get("filters")) | required_owners(options)
    # A bare string is a fact to store, which nobody said.
    if isinstance(messages, list | Mapping) and (scope := owner_of({}, owners)):
        yield Exchange(
            messages if isinstance(messages, list) else [messages],
            scope,
            conversation=owners.get("run_id"),
            shared="user_id" not in owners,
        )
    return result
