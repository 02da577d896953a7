"""Keeps one person who has no say from teaching the weights that others are served by.

People are known here by their tags. The program, and anyone with a say, has the tag 0.
"""

from typing import NamedTuple, Self

_LONGEST_LEAD = 8  # lessons
_COMPANY = 20  # lessons that cancel out, from which a source is no longer one person's
_DOMINANT_LEAD = 0.2  # of all lessons; a shorter lead means a share of 60% at most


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
