"""Puts marks on copies of a vendor's items, and takes them off what goes back to the vendor."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

from feedbackbridge.adapter import MARKS, Call, Candidate, Check, Flow, Handler, Shown, Stored, Warn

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
        return item if name is None else with_fields(item, {name: prefix + fields[name]})

    return mark


def marked(items: Sequence[Any], marks: Mapping[int, str], mark: Mark) -> list[Any]:
    return [mark(item, marks[n]) if n in marks else item for n, item in enumerate(items)]


def shown_of(items: Sequence[Any], shown: Shown, mark: Mark) -> list[Any]:
    return [mark(items[n], shown.marks[n]) if n in shown.marks else items[n] for n in shown]


def in_list(field: str, mark: Mark) -> Callable[[Any, Mapping[int, str]], Any]:
    """The `mark` of `rerank`, for a pydantic result that holds its items in this field."""
    return lambda result, marks: with_fields(result, {field: marked(getattr(result, field), marks, mark)})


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

    rewritten(result, note)
    if not found:
        return result
    standing = yield Check(list(found.values()), scope)
    marks = {key: standing.marks[n] for n, key in enumerate(found) if n in standing.marks}
    return rewritten(result, lambda part: mark(part, marks[id(part)]) if id(part) in marks else part)


def listing(read: Callable[[Any], Candidate | None], mark: Mark, scope: str | None = None) -> Handler:
    """The handler for a read whose result is `listed`. `scope` names the call's argument."""

    def handler(call: Call) -> Flow[Any]:
        return (yield from listed((yield call), read, mark, scope and str(call.get(scope))))

    return handler


def kept(
    items: Sequence[Any], found: Sequence[Candidate], mark: Mark, scope: str | None
) -> Flow[dict[int, Any]]:
    """For a result that fills a prompt and keeps its order. Gives the items to show, by index."""
    standing = yield Check(found, scope)
    return {
        n: item for n, item in enumerate(marked(items, standing.marks, mark)) if n not in standing.withheld
    }


def unmark(call: Call, *names: str) -> list[str]:
    """Takes the marks off these arguments, and gives the text that followed each.

    The call itself is changed, so that it is still sent only once.
    """
    handed_back: list[str] = []

    def without_marks(part: Any) -> Any:
        if not (isinstance(part, str) and "[" in part and (found := list(_MARKED.finditer(part)))):
            return part
        ends = [*(each.start() for each in found[1:]), len(part)]
        handed_back.extend(part[each.end() : end] for each, end in zip(found, ends, strict=True))
        return _MARKED.sub(r"\1", part)

    for name in names:
        given = call.get(name)
        if (plain := rewritten(given, without_marks)) is not given:
            changed = call.replace(**{name: plain})
            call.args, call.kwargs = changed.args, changed.kwargs
    return handed_back


def announce(step: Stored, handed_back: Sequence[str]) -> Flow[None]:
    """Yields the step, less the texts that came with our mark: to hand one back is not to state it anew."""
    new = [each for each in step.memories if not any(text.startswith(each.text) for text in handed_back)]
    if new:
        yield replace(step, memories=new)


def unmarking(*names: str, stores: Callable[[Call, Any], Iterable[Stored | Warn]] | None = None) -> Handler:
    """The handler for a write that may be given a text which we marked, in one of these arguments.

    `stores` reads in the call and its result what was stored, where the vendor tells.
    """

    def handler(call: Call) -> Flow[Any]:
        handed_back = unmark(call, *names)
        result = yield call
        for step in stores(call, result) if stores else ():
            if isinstance(step, Stored):
                yield from announce(step, handed_back)
            else:
                yield step
        return result

    return handler


def rewritten(value: Any, change: Callable[[Any], Any]) -> Any:
    """Applies `change` to a value and all that it holds. Only what changes, or holds a change, is copied."""
    value = change(value)
    if type(value) in (list, tuple):
        if value and isinstance(value[0], float):
            return value  # an embedding
        parts = [rewritten(part, change) for part in value]
        return value if all(new is old for new, old in zip(parts, value, strict=True)) else type(value)(parts)
    if isinstance(value, dict) or hasattr(type(value), "model_copy") or is_dataclass(type(value)):
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        changes = {name: new for name, old in fields.items() if (new := rewritten(old, change)) is not old}
        return with_fields(value, changes) if changes else value
    return value


def with_fields(item: Any, changes: Mapping[str, Any]) -> Any:
    """Gives a changed copy of a dict, a pydantic model or a dataclass."""
    if isinstance(item, Mapping):
        return {**item, **changes}
    return item.model_copy(update=changes) if hasattr(item, "model_copy") else replace(item, **changes)
