"""Decides which recalls an answer is recorded for: those of its whole turn, or only a block's own."""

from collections import OrderedDict
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from feedbackbridge import Bridge, Turn

T = TypeVar("T")

_RECENT = 1024

# Per turn id and user, the one session and question that it served, or None if there were several. All the
# blocks of a bridge share it, since a program may build new ones for each message.
_served: WeakKeyDictionary[Bridge, OrderedDict[object, tuple[object, str] | None]] = WeakKeyDictionary()


class Asked(NamedTuple):
    """A question that a block searched for."""

    session: object
    question: str
    searches: str
    """An id that stands for the block's own searches."""
    turn_id: str | None
    user: str | None

    def target(self, bridge: Bridge) -> Turn | str:
        """The turn, unless the turn spans several questions, whose answers must be kept apart."""
        if self.turn_id and _served[bridge].get((self.turn_id, self.user)) == (self.session, self.question):
            return bridge.turn(self.turn_id, user=self.user)
        return self.searches


def note_question(bridge: Bridge, session: object, question: str, searches: str, user: str | None) -> Asked:
    """Ties a question to the turn that is open now. Its answer may be read only after that has ended."""
    turn_id = bridge.open_turns[-1].id if bridge.open_turns else None
    if turn_id:
        served, this = _served.setdefault(bridge, OrderedDict()), (session, question)
        keep(served, (turn_id, user), this if served.get((turn_id, user), this) == this else None)
    return Asked(session, question, searches, turn_id, user)


def keep(recent: OrderedDict[Any, T], key: object, value: T) -> None:
    """Stores a value as the newest, and forgets the oldest beyond a fixed number."""
    recent.pop(key, None)
    recent[key] = value
    with suppress(KeyError):  # another thread got there first
        while len(recent) > _RECENT:
            recent.popitem(last=False)
