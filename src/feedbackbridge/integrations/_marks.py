"""Puts marks on copies of JSON values, and takes them off what is written back."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from feedbackbridge.adapter import unmarked

_TEXT_KEYS = ("text", "memory", "content", "fact")

_Path = Sequence[str | int]


def marked(value: Any, prefix: str, text: str) -> Any:
    """Marks the string in a value that is most likely to be its `text`, and not an id or a label."""

    def likelihood(found: tuple[_Path, str]) -> tuple[bool, bool, bool, int]:
        path, string = found
        return string == text, any(key in _TEXT_KEYS for key in path), " " in string, len(string)

    best = max(strings_in(value, ()), key=likelihood, default=None)
    return value if best is None else replaced(value, best[0], prefix + unmarked(best[1]))


def without_marks(value: Any) -> Any:
    """Gives the value itself if no line of any string in it starts with a mark."""
    return with_strings(value, lambda _, string: "\n".join(map(unmarked, string.split("\n"))))


def with_strings(value: Any, change: Callable[[_Path, str], str]) -> Any:
    """Changes each string in a value, given with its path. Only what leads to a change is copied."""
    for path, string in list(strings_in(value, ())):
        if (changed := change(path, string)) != string:
            value = replaced(value, path, changed)
    return value


def strings_in(value: Any, path: _Path) -> Iterator[tuple[_Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from strings_in(each, (*path, key))


def replaced(value: Any, path: _Path, new: object) -> Any:
    """Copies only what leads to `path`."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy
