"""Zep's reads that we cannot re-rank: finished context loses what is withheld, and listings mark it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from feedbackbridge.adapter import Call, Exchange, Flow, Handler, Rank, Standing, Warn

from .. import _finished, _marks, _shared
from ._common import KINDS, candidate, candidate_if_item, graph_of, items_in, mark

_KNOWN_THREADS = 10_000
_UNKNOWN_OWNER = Warn(
    "Could not ask Zep whose thread it is. Its context may hold withheld memories, and an answer in it is "
    "not recorded."
)


def finished_text(
    result: Any, name: str, instead: str, recall: Rank, lists: Any = None
) -> Flow[tuple[Any, dict[str, Any]]]:
    """Gives the result with its `context` cleaned, and the same for the `lists` that it was made from.

    `recall` is recorded, with what stays of those as its candidates.
    """
    yield _shared.only_cleaned(f"Zep's {name}", instead)
    known = [candidate(item) for item in items_in(lists)]
    scope = graph_of(known, recall.scope)
    standing = Standing((), {})
    if scope:
        context, standing = yield from _finished.cleaned(result.context or "", scope, known)
        if context != (result.context or ""):
            result = result.model_copy(update={"context": context})
    shown = {each.id: each for n, each in enumerate(known) if n not in standing.withheld}
    yield replace(recall, query=recall.query or "", candidates=[*shown.values()], scope=scope, observe=True)
    return result, _cleaned_lists(lists, standing)


def _cleaned_lists(lists: Any, standing: Standing) -> dict[str, Any]:
    items = list(enumerate(_marks.marked(items_in(lists), standing.marks, mark)))
    cleaned = {}
    for kind in KINDS:
        if count := len(getattr(lists, kind, None) or ()):
            cleaned[kind] = [item for n, item in items[:count] if n not in standing.withheld]
            del items[:count]
    return cleaned


def listings(paths: str, scope_of: Callable[[Call], object]) -> Mapping[str, Handler]:
    """The handlers for these reads, each of which gives items or a pager of them."""

    def handler(call: Call) -> Flow[Any]:
        result, named = (yield call), scope_of(call)
        scope = str(named) if named else None
        if not hasattr(result, "has_next"):
            return (yield from _marks.listed(result, candidate_if_item, mark, scope))
        response = yield from _marks.listed(result.response, candidate_if_item, mark, scope)
        return replace(
            result, items=response.items, response=response, get_next=follow(call, response.next_cursor)
        )

    return dict.fromkeys(paths.split(), handler)


def follow(call: Call, cursor: str | None) -> Callable[[], Any]:
    """A pager's `get_next`, through the wrapped client."""
    return lambda: call.again(*call.args, **{**call.kwargs, "cursor": cursor})


class Threads:
    """Makes the handlers for a thread, none of whose calls names the user in whose scope it belongs.

    `argument` names the thread. Zep's `thread.get`, given these `options`, has its scope in this `field`.
    """

    def __init__(self, argument: str, field: str, instead: str, **options: Any) -> None:
        self._argument, self._field, self._instead, self._options = argument, field, instead, options
        self._scopes = _shared.Remembered[str](_KNOWN_THREADS)

    def context(self, name: str) -> Handler:
        def handler(call: Call) -> Flow[Any]:
            result = yield call
            scope = yield from self._scope(call)
            return (yield from finished_text(result, name, self._instead, Rank("", [], scope=scope)))[0]

        return handler

    def add_messages(self, name: str, *, records_answers: bool = False) -> Handler:
        def handler(call: Call) -> Flow[Any]:
            _marks.unmark(call, "messages")
            result = yield call
            has_context = call.get("return_context") not in (None, False, ...)
            scope = (yield from self._scope(call)) if has_context or records_answers else None
            if has_context:
                described = f"{name} with return_context=True"
                result, _ = yield from finished_text(
                    result, described, self._instead, Rank("", [], scope=scope)
                )
            if scope and records_answers:
                messages = [
                    each if isinstance(each, Mapping) else dict(each) for each in call.get("messages")
                ]
                yield Exchange(messages, scope, conversation=str(call.get(self._argument)))
            return result

        return handler

    def _scope(self, call: Call) -> Flow[str | None]:
        thread = str(call.get(self._argument))
        if not (scope := self._scopes.get(thread)):
            found = yield from _shared.attempt(_shared.brief(call.client.thread.get, thread, **self._options))
            scope = getattr(found, self._field, None)
        if not scope:
            yield _UNKNOWN_OWNER
            return None
        self._scopes.put(thread, scope)
        return scope
