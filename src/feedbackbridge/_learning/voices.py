"""Keeps one person who has no say from deciding what others are shown.

People are known here by their tags. The program, and anyone with a say, has the tag 0.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import numpy as np

from .meaning import Array

SEVERAL = 3
"""So many people must agree before their word counts for others."""
_REPEATS = 2  # however often someone says a thing of a memory, it weighs as much as this many times
_LONGEST_LEAD = 8  # lessons
_COMPANY = 20  # lessons that cancel out, from which a source is no longer one person's
_DOMINANT_LEAD = 0.2  # of all lessons; a shorter lead means a share of 60% at most


class Listener(NamedTuple):
    """Whom a page is for."""

    user: str | None = None
    size: int | None = None
    """How many memories they will be shown, if not all."""
    no_users: Collection[str] = ()
    """Scopes that do not belong to the person of their name."""
    ignoring: int = 0
    """A person whose evidence is left out."""


def heard(people: Array, windows: Array, good: Array, thumbs: Array, pool_size: int) -> Array:
    """Gives the share of its weight that each piece of other people's evidence keeps.

    Args:
        people: Who gave each piece.
        windows: The window that it lies in: a candidate's index, plus `pool_size` for a signal.
        good: Whether it speaks for its memory.
        thumbs: Whether it is only a share of a verdict on a whole page, which singles no memory out.
        pool_size: The number of candidates.
    """
    known, person = np.unique(people, return_inverse=True)
    if len(known) < SEVERAL:
        return np.zeros(len(people))
    said = (windows * 2 + good) * len(known) + person
    repeats = np.bincount(said, minlength=4 * pool_size * len(known))
    agreeing = (repeats.reshape(-1, len(known)) > 0).sum(axis=1)[windows * 2 + good]
    shares: Array = np.minimum(1, _REPEATS / repeats[said]) * (good | thumbs | (agreeing >= SEVERAL))
    return shares


def has_lost_much(order: Sequence[int], size: int) -> bool:
    """Says whether a page lacks the vendor's first result, or more than one of the vendor's page."""
    vendors = sorted(order)[:size]
    lost = {*vendors} - {*order[:size]}
    return len(lost) > 1 or not lost.isdisjoint(vendors[:1])


def kept_on_page(order: list[int], without_them: Sequence[int], size: int) -> list[int]:
    """Leaves one person the last place of a page at most, and never that of the vendor's first result.

    Puts back into `order` what else the page would have held without them, and says which those are.
    """
    theirs = without_them[:size]
    safe = {*theirs[:-1], *({min(order)} & {*theirs})}
    if not (lost := [index for index in theirs if index in safe and index not in order[:size]]):
        return []
    displaced = [index for index in order[:size] if index not in safe][-len(lost) :]
    page = [index for index in order[:size] if index not in displaced] + lost
    order[:] = page + [index for index in order if index not in page]
    return lost


class Teachers(NamedTuple):
    """Whether one person gave most of the lessons behind some weights, by Boyer and Moore's majority vote."""

    leader: int = 0
    lead: int = 0
    lessons: int = 0
    at_home: bool = False
    """All of the leader's lessons were about their own memories, and their trust was not lowered."""

    @property
    def dominant(self) -> int:
        """The person for whom alone the weights may be used, or 0."""
        return self.leader if self.lead > _DOMINANT_LEAD * self.lessons else 0

    def admit(self, person: int) -> bool:
        """Says whether a lesson may train. In company, nobody gets far ahead of all the others together."""
        is_ahead = person == self.leader != 0 and self.lead >= _LONGEST_LEAD
        return not (is_ahead and self.lessons - self.lead >= _COMPANY)

    def after(self, person: int, *, at_home: bool = False) -> Self:
        if person != self.leader and self.lead:
            return self._replace(lead=self.lead - 1, lessons=self.lessons + 1)
        # The program's lead is kept short, or one person could use all of it up.
        lead = self.lead + 1 if person else min(self.lead + 1, _LONGEST_LEAD)
        at_home = at_home and bool(self.at_home or not self.lead)
        return self._replace(leader=person, lead=lead, lessons=self.lessons + 1, at_home=at_home)
