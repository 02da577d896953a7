"""Passes on the messages that are added to a thread, under the scope in which its user is searched."""

from collections.abc import Callable, Mapping
from typing import Any

from feedbackbridge.adapter import Call, Exchange, Flow, Handler, Warn

from .. import _shared

_KNOWN_THREADS = 10_000
_UNKNOWN_OWNER = Warn("Could not ask Zep whose thread it is, so an answer in it was not recorded.")


class AddMessages:
    """Extends the call's usual `handler`. `argument` names the thread, and `look_up` finds its scope."""

    def __init__(
        self, handler: Handler, argument: str, look_up: Callable[[Any, str], Flow[str | None]]
    ) -> None:
        self._handler, self._argument, self._look_up = handler, argument, look_up
        self._scopes: dict[str, str] = {}

    def __call__(self, call: Call) -> Flow[Any]:
        result = yield from self._handler(call)
        thread = str(call.get(self._argument))
        scope = self._scopes.get(thread) or (yield from _shared.attempt(self._look_up(call.client, thread)))
        if not scope:
            yield _UNKNOWN_OWNER
            return result
        if len(self._scopes) >= _KNOWN_THREADS:
            self._scopes.clear()
        self._scopes[thread] = scope
        messages = [each if isinstance(each, Mapping) else dict(each) for each in call.get("messages")]
        yield Exchange(messages, scope, conversation=thread)
        return result
