"""Who is speaking, how far they are trusted, and which user's turn they mean."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Self

from ..errors import InvalidInputError, UnknownTargetError
from .validation import check_name, check_share, quote

UNGRANTED = 0.999
"""The trust of a person whom `trust` does not mention: heard in full, but short of a say in any scope."""

SEPARATOR = "\x1f"


class Trust:
    """What the program has granted to each rater. The rater `""` is the program itself."""

    def __init__(self, granted: Mapping[Any, float] | Callable[[str], float | None] | None) -> None:
        self.granted = granted if callable(granted) else _look_up({} if granted is None else granted)

    def of(self, rater: str, stated: float | None = None) -> float:
        """Gives the trust `stated` in a call, or else the rater's usual one."""
        trust = self.granted(rater) if stated is None else stated
        if trust is None:
            return UNGRANTED if rater else 1.0
        return check_share("trust", trust)


def _look_up(table: Mapping[Any, float]) -> Callable[[str], float | None]:
    if not isinstance(table, Mapping):
        raise InvalidInputError(f"trust must map raters to numbers, or be a function, not {quote(table)}.")
    keys = {check_name("A rater in trust", rater): rater for rater in table}
    for rater, each in table.items():
        check_share(f"The trust of {quote(rater)}", each)

    def look_up(rater: str) -> float | None:
        # Not `get`, which would pass over a defaultdict's default.
        try:
            return table[keys.get(rater, rater)]
        except KeyError:
            return None

    return look_up


class Address(str):
    """A recall id or a turn id that also says whose turn is meant, since users may share a turn id.

    Attributes:
        user: Their turn is taken if they have one with this id. Empty if nobody is named.
        exact: No other user's turn will do.
    """

    user: str
    exact: bool

    def __new__(cls, target: str, user: str | None = None, exact: bool = False) -> Self:
        address = super().__new__(cls, target)
        address.user, address.exact = user or "", exact and bool(user)
        return address

    @classmethod
    def of(cls, target: str) -> Self:
        return target if isinstance(target, cls) else cls(target)

    def whose(self, users: Collection[str]) -> str | None:
        """Picks among the `users` who have a turn with this id."""
        if self.user in users:
            return self.user
        if users and self.exact:
            raise UnknownTargetError(
                f"{quote(self.user)} has no turn with the id {quote(str(self))}. "
                "To mean another user's, pass bridge.turn(turn_id, user=...) as the target."
            )
        if len(users) > 1:
            raise InvalidInputError(
                f"Several users have a turn with the id {quote(str(self))}. Say whose is meant: name them "
                "as the rater, or pass bridge.turn(turn_id, user=...) as the target."
            )
        return next(iter(users), None)
