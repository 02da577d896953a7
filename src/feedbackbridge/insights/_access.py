"""The one place where insights and the commands reach inside a bridge, and the arguments that they share."""

import re
from datetime import UTC, datetime
from functools import partial

from .._bridge import reports
from .._ledger import Ledger
from .._ledger.database import first
from .._ledger.searching import owners
from .._model.validation import check_count, check_name, check_scope, quote
from .._turns.turns import Turn
from ..bridge import Bridge, parts_of
from ..errors import InvalidInputError

_TRAINING_SECONDS = 1.0


class Internals:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self._parts = bridge, (parts := parts_of(bridge))
        self.ledger, self.forwarder, self.workers = parts.ledger, parts.forwarder, parts.workers
        self.policy, self.shadow = parts.searches.policy, parts.searches.shadow
        self.demote = parts.searches.demote
        self.searches, self.signals = parts.searches, parts.signals
        self.store_text = parts.options.store_text
        self.check_outcome, self.trust = partial(reports.checked, parts), parts.trust
        self.results = parts.results

    def finish_training(self) -> None:
        finish_training(self.ledger)

    def turn_if_searched(self, turn_id: str, user: str | None) -> Turn:
        """Gives a turn that is not stored if it ends empty, as that of a refused request does."""
        turn = self._bridge.turn(turn_id, user=user)
        turn._is_known = True
        return turn

    def unverified_turn(self, turn_id: str | None, user: str | None, scopes: frozenset[str]) -> Turn:
        """Gives a turn whose candidates in these scopes may be made up, and so end no other memory."""
        turn = self._bridge.turn(turn_id, user=user)
        turn._unverified = scopes
        return turn

    def names_no_user(self, name: str) -> bool:
        with self.ledger.read() as session:
            return bool(owners.no_users_in(session, name))

    def use_workers_of(self, other: "Internals") -> None:
        self._parts.workers = other.workers


def finish_training(ledger: Ledger) -> None:
    """Lets the models catch up with the log, unless that takes long. Mostly there is nothing to do."""
    with ledger.read() as session:
        due = first(session, "SELECT 1 FROM fb_training LIMIT 1")
    if due:
        ledger.train(_TRAINING_SECONDS)


def split_owner(scope: str) -> tuple[str, str]:
    """Gives the kind of owner, if any, and the name in a scope such as "agent_id=handbook"."""
    found = re.fullmatch(r"([a-z]+_id)=(.+)", scope, re.DOTALL)
    return (found[1], found[2]) if found else ("", scope)


def check_limit(limit: int | None, name: str = "limit") -> int:
    return 2**62 if limit is None else min(2**62, check_count(name, limit))


def check_filters(scope: object, source: object) -> tuple[str | None, str | None]:
    return check_scope(scope), None if source is None else check_name("The source", source)


def seconds(name: str, given: datetime | None, default: float) -> float:
    if not isinstance(given, datetime | None):
        raise InvalidInputError(f"{name} must be a datetime, not {quote(given)}.")
    try:
        return given.timestamp() if given else default
    except (ValueError, OverflowError, OSError):
        raise InvalidInputError(f"{name} is out of range: {given}. Leave it out for no limit.") from None


def moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)
