"""The calls on a thread. None names the thread's user, under whose scope its context and messages belong."""

from collections.abc import Callable, Mapping
from typing import Any

from feedbackbridge.adapter import Call, Exchange, Flow, Handler, Warn

from .. import _marks, _shared
from ._reads import finished_text

_KNOWN_THREADS = 10_000
_UNKNOWN_OWNER = Warn(
    "Could not ask Zep whose thread it is. Its context may hold withheld memories, and an answer in it is "
    "not recorded."
)


class Threads:
    """Makes the handlers. `argument` names the thread, and `look_up` finds its scope."""

    def __init__(self, argument: str, look_up: Callable[[Any, str], Flow[str | None]], instead: str) -> None:
        self._argument, self._look_up, self._instead = argument, look_up, instead
        self._scopes = _shared.Remembered[str](_KNOWN_THREADS)

    def context(self, name: str) -> Handler:
        def handler(call: Call) -> Flow[Any]:
            result = yield call
            scope = yield from self._scope(call)
            return (yield from finished_text(result, name, self._instead, scope=scope))[0]

        return handler

    def add_messages(self, name: str, *, records_answers: bool = False) -> Handler:
        def handler(call: Call) -> Flow[Any]:
            _marks.unmark(call, "messages")
            result = yield call
            has_context = call.get("return_context") not in (None, False, ...)
            scope = (yield from self._scope(call)) if has_context or records_answers else None
            if has_context:
                described = f"{name} with return_context=True"
                result, _ = yield from finished_text(result, described, self._instead, scope=scope)
            if scope and records_answers:
                messages = [
                    each if isinstance(each, Mapping) else dict(each) for each in call.get("messages")
                ]
                yield Exchange(messages, scope, conversation=str(call.get(self._argument)))
            return result

        return handler

    def _scope(self, call: Call) -> Flow[str | None]:
        thread = str(call.get(self._argument))
        scope = self._scopes.get(thread) or (yield from _shared.attempt(self._look_up(call.client, thread)))
        if not scope:
            yield _UNKNOWN_OWNER
            return None
        self._scopes.put(thread, scope)
        return scope
