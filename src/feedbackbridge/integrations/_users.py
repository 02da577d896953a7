"""Decides whose memories and whose turn a run has. A model's tool call is trusted as far as they are."""

from collections.abc import Callable
from typing import NamedTuple
from uuid import UUID

from feedbackbridge import Bridge, ExplainedRecall, InvalidInputError

from ._twins import either


class Speaker(NamedTuple):
    """For whom a model acts."""

    scope: str | None
    user: str | None

    @property
    def owns_scope(self) -> bool:
        """A scope with another name than its user's may be everyone's."""
        return self.user is not None and self.user == self.scope


def scope_text(given: object) -> str | None:
    """Applications often keep their user ids as numbers or UUIDs."""
    if given is None:
        return None
    if isinstance(given, bool) or not isinstance(given, str | int | UUID) or given == "":
        raise InvalidInputError(f"A scope must be a user's id, such as 'ana', not {given!r}.")
    return str(given)


def turn_user(bridge: Bridge, named_by_run: object) -> str | None:
    """Gives the user of the caller's own turn, or else the one that the run names, if that is a valid id.

    On a turn with no user, a thumb that names no rater would be the program's word, with a say everywhere.
    """
    if given := next((turn.user for turn in reversed(bridge.open_turns) if turn.user), None):
        return given
    try:
        return bridge.turn(user=scope_text(named_by_run)).user
    except InvalidInputError:
        return None


async def tool_trust(
    bridge: Bridge, rater: str, target: str, is_own: Callable[[ExplainedRecall, str], bool]
) -> float | None:
    """Gives full trust where all that `target` found is the person's own, and else the rater's usual trust.

    `is_own` is asked of a recall and each of its scopes. A trust that the program gave the rater wins.
    """
    if bridge.granted_trust(rater) is not None:
        return None
    recalls = (await either(bridge, "explain", target)).recalls
    scopes = [
        (each, scope) for each in recalls for scope in {c.scope for c in each.candidates} or {each.scope}
    ]
    return 1.0 if all(is_own(*each) for each in scopes) else None


async def own_trust(bridge: Bridge, rater: str, target: str, is_own: bool) -> float | None:
    """As `tool_trust`, for a search of one scope. `is_own` says whether that is the person's."""
    return await tool_trust(bridge, rater, target, lambda recall, scope: is_own and scope == recall.scope)
