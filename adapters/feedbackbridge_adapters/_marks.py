"""Puts marks on copies of a vendor's items, and takes them off what goes back to the vendor."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from feedbackbridge.adapter import MARKS, Call, Candidate, Check, Flow, Handler

# At the start of a line, or after the bullet, number or speaker that a program put before it.
_MARKED = re.compile(
    rf"^([ \t]*(?:(?:[-*•]|\d+[.)]|\w+:) )?)(?:{'|'.join(map(re.escape, MARKS))})+", re.MULTILINE
)

Mark = Callable[[Any, str], Any]
"""Gives a copy of an item with a prefix before its text."""


def on_field(*names: str) -> Mark:
    """Marks the first of these fields that holds a text, in a dict or a pydantic model."""

    def mark(item: Any, prefix: str) -> Any:
        fields = item if isinstance(item, Mapping) else vars(item)
        name = next((name for name in names if fields.get(name)), None)
        return item if name is None else _with(item, {name: prefix + fields[name]})

    return mark


def marked(items: Sequence[Any], marks: Mapping[int, str], mark: Mark) -> list[Any]:
    return [mark(item, marks[n]) if n in marks else item for n, item in enumerate(items)]


def in_list(field: str, mark: Mark) -> Callable[[Any, Mapping[int, str]], Any]:
    """The `mark` of `rerank`, for a pydantic result that holds its items in this field."""
    return lambda result, marks: _with(result, {field: marked(getattr(result, field), marks, mark)})


def listed(
    result: Any, read: Callable[[Any], Candidate | None], mark: Mark, scope: str | None = None
) -> Flow[Any]:
    """Gives a listing with its withheld and doubted memories marked, wherever in it they are.

    `read` is given each part of the result, and gives None for those that are no memory.
    """
    found: dict[int, Candidate] = {}

    def note(part: Any) -> Any:
        if (candidate := read(part)) is not None:
            found[id(part)] = candidate
        return part

    _rewritten(result, note)
    if not found:
        return result
    standing = yield Check(list(found.values()), scope)
    marks = {key: standing.marks[n] for n, key in enumerate(found) if n in standing.marks}
    return _rewritten(result, lambda part: mark(part, marks[id(part)]) if id(part) in marks else part)


def kept(
    items: Sequence[Any], found: Sequence[Candidate], mark: Mark, scope: str | None
) -> Flow[dict[int, Any]]:
    """For a result that fills a prompt and keeps its order. Gives the items to show, by index."""
    standing = yield Check(found, scope)
    return {
        n: item for n, item in enumerate(marked(items, standing.marks, mark)) if n not in standing.withheld
    }


def unmark(call: Call, *names: str) -> None:
    """Takes the marks off these arguments. The call itself is changed, so that it is still sent only once."""
    for name in names:
        given = call.get(name)
        if (plain := _rewritten(given, _without_marks)) is not given:
            changed = call.replace(**{name: plain})
            call.args, call.kwargs = changed.args, changed.kwargs


def unmarking(*names: str) -> Handler:
    """The handler for a write that may be given a text which we marked, in one of these arguments."""

    def handler(call: Call) -> Flow[Any]:
        unmark(call, *names)
        return (yield call)

    return handler


def _without_marks(part: Any) -> Any:
    if isinstance(part, str) and "[" in part and _MARKED.search(part):
        return _MARKED.sub(r"\1", part)
    return part


def _rewritten(value: Any, change: Callable[[Any], Any]) -> Any:
    """Applies `change` to a value and all that it holds. Only what changes, or holds a change, is copied."""
    value = change(value)
    if type(value) in (list, tuple):
        if value and isinstance(value[0], float):
            return value  # an embedding
        parts = [_rewritten(part, change) for part in value]
        return value if all(new is old for new, old in zip(parts, value, strict=True)) else type(value)(parts)
    if isinstance(value, dict) or hasattr(type(value), "model_copy"):
        fields = value if isinstance(value, dict) else vars(value)
        changes = {name: new for name, old in fields.items() if (new := _rewritten(old, change)) is not old}
        return _with(value, changes) if changes else value
    return value


def _with(item: Any, changes: Mapping[str, Any]) -> Any:
    return {**item, **changes} if isinstance(item, Mapping) else item.model_copy(update=changes)
