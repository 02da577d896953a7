"""A mark says, before a memory's text, that it may no longer be true. It never hides the memory."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from .values import Candidate

MarkKind = Literal["outdated", "disputed", "withheld"]

MARKS = tuple(f"[{kind}] " for kind in get_args(MarkKind))
"""Every prefix that a mark can put before a text."""
MARKED = "feedbackbridge.marks"
"""The key in a recall's context under which its marks are kept."""

_PREFIXES = re.compile(f"(?:{'|'.join(map(re.escape, MARKS))})+")


class Mark(NamedTuple):
    kind: MarkKind
    reason: str
    """For `explain`. It is stored with the recall, so it quotes nobody's text."""
    replacement: int | None = None
    """The index of the candidate that takes its place, if that is in the pool."""
    seq: int = 0
    """The outcome that casts it, if one does. A release ends the marks that are older than itself."""

    @property
    def prefix(self) -> str:
        return f"[{self.kind}] "


def unmarked(text: str) -> str:
    """Gives the memory's own text, where one that we marked has been handed back."""
    found = _PREFIXES.match(text)
    return text[found.end() :] if found else text


def without_marks(candidates: Sequence[Candidate]) -> list[Candidate]:
    return [replace(each, text=unmarked(each.text)) if each.text[:1] == "[" else each for each in candidates]


def with_replacements(order: Sequence[int], marks: Mapping[int, Mark]) -> list[int]:
    """Moves each replacement up to the memory that it replaces, so that no cut leaves only the old one."""
    placed: dict[int, None] = {}
    running = set(order)
    for first in order:
        chain: dict[int, None] = {}
        index = first
        while index in running and index not in placed and index not in chain:
            chain[index] = None
            if index not in marks or (following := marks[index].replacement) is None:
                break
            index = following
        placed.update(dict.fromkeys(reversed(chain)))
    return list(placed)


def marked_last(order: Sequence[int], shown: Collection[int], marks: Collection[int]) -> list[int]:
    """Sends marked memories to the end of the page, and no further: off the page, they would be hidden."""
    on_page = set(shown)
    page = iter(sorted((index for index in order if index in on_page), key=lambda index: index in marks))
    return [next(page) if index in on_page else index for index in order]
