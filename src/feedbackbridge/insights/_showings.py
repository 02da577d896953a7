"""Says where a memory was shown, and to whom. The proxy needs that to place a vendor's feedback call."""

from collections.abc import Collection, Mapping
from itertools import chain, islice
from typing import Any, NamedTuple

from ..bridge import Bridge
from ._access import Internals
from ._lookups import showings

_COMPARED = 50


class Showing(NamedTuple):
    recall_id: str
    user: str | None
    scope: str
    """The memory's."""
    scopes: set[str]
    """All that the search reached."""
    context: Mapping[str, Any]
    seen_by_others: bool
    """It was lately shown in the turn of a user who is not its scope."""


def newest(
    bridge: Bridge, source: str, memory_id: str, recall_id: str | None, turn_id: str | None, user: str | None
) -> Showing | None:
    """Gives the newest search that showed the memory, and one of the user's own if there is any."""
    ledger = Internals(bridge).ledger
    with ledger.read() as session:
        found = showings.of_memory(session, source, memory_id, recall_id or turn_id)
        if not (recent := list(islice(found, _COMPARED))):
            return None
        if turn_id and not (recall_id or user) and len({each.user for each in recent}) > 1:
            return None  # several users have a turn with this id
        recall = (
            next((each for each in chain(recent, found) if each.user == user), recent[0])
            if user
            else recent[0]
        )
    scope = recall.member(memory_id).scope
    scopes = {recall.scope, *(member.scope for member in recall.pool)} - {""}
    seen_by_others = any(each.user not in (None, scope) for each in recent)
    return Showing(recall.id, recall.user, scope, scopes, recall.context, seen_by_others)


def ratings_by(
    bridge: Bridge, source: str, memory_id: str, rater: str, verdicts: Collection[str]
) -> list[str]:
    with Internals(bridge).ledger.read() as session:
        return showings.ratings_by(session, source, memory_id, rater, verdicts) if verdicts else []
