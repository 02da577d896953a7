"""Decides whose turn a framework's run is."""

from feedbackbridge import Bridge, InvalidInputError

from ._options import scope_text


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
