"""Decides which recalls an answer is recorded for: those of its whole turn, or only a block's own."""

import threading
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from feedbackbridge import Bridge, Turn

LOCK = threading.Lock()
"""Guards every cache of `recent`, since runs may share a block across threads."""

# Per turn id and user, the one session and question that it served, or None if there were several. All the
# blocks of a bridge share it, since a program may build new ones for each message.
_served: WeakKeyDictionary[Bridge, LRUCache[object, tuple[object, str] | None]] = WeakKeyDictionary()


def recent() -> LRUCache[Any, Any]:
    return LRUCache(1024)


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
        with LOCK:
            served = self.turn_id and _served[bridge].get((self.turn_id, self.user))
        if served == (self.session, self.question):
            return bridge.turn(self.turn_id, user=self.user)
        return self.searches


def note_question(bridge: Bridge, session: object, question: str, searches: str, user: str | None) -> Asked:
    """Ties a question to the turn that is open now. Its answer may be read only after that has ended."""
    turn_id = bridge.open_turns[-1].id if bridge.open_turns else None
    if turn_id:
        with LOCK:
            served, this = _served.setdefault(bridge, recent()), (session, question)
            served[turn_id, user] = this if served.get((turn_id, user), this) == this else None
    return Asked(session, question, searches, turn_id, user)
