"""A mark says, before a memory's text, that it may no longer be true. It never hides the memory."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

from .values import Candidate

MarkKind = Literal["outdated", "disputed", "withheld"]

MARKS = tuple(f"[{kind}] " for kind in get_args(MarkKind))
"""Every prefix that a mark can put before a text."""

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
