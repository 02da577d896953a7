"""Says whether a source is learning, from what, and what it lacks."""

from collections.abc import Mapping
from typing import NamedTuple

from .._model.text import rater_tag, scope_tag
from .reader import FEW_USES, LEAST_ANSWERS, Reader
from .reliability import LEAST_REPORTS
from .state import State, read_state

_ONE_SIDED = 0.5  # the balance below which thumbs are nearly all of one kind
_DECIDED = 2.0  # log odds from which a finding is worth stating


class Input(NamedTuple):
    """How far one kind of input has earned the right to change the order."""

    confidence: float
    seen: int
    """About how many recent ones have been learned from."""
    lacks: str | None
    """A sentence that says what is missing, while the confidence is 0."""
    stuck: bool
    """More of the same will not help."""


class Status(NamedTuple):
    confidence: float
    """How far the model has replaced the vendor's order, from 0 to 1."""
    outcomes: Input
    answers: Input
    beliefs: Mapping[int, float]

    def belief_in_rater(self, rater: str) -> float:
        return self.beliefs.get(rater_tag(rater), 1.0)

    def belief_in_scope(self, scope: str) -> float:
        return self.beliefs.get(scope_tag(scope), 1.0)


def status(stored: bytes | None) -> Status:
    state = read_state(stored)
    by_outcomes, by_answers = state.outcomes.guard.confidence, state.answers.guard.confidence
    beliefs = state.outcomes.standings.suspects()
    outcomes_lack = (None, False) if by_outcomes else _outcomes_lack(state, bool(beliefs))
    answers_lack = (None, False) if by_answers else _answers_lack(state.reader)
    return Status(
        max(by_outcomes, by_answers),
        Input(by_outcomes, round(state.standing.reports), *outcomes_lack),
        Input(by_answers, round(state.reader.answers), *answers_lack),
        beliefs,
    )


def _outcomes_lack(state: State, any_suspect: bool) -> tuple[str, bool]:
    standing = state.standing
    if not standing.reports:
        return "No outcome has been reported that says how well a search went.", False
    if standing.balance < _ONE_SIDED:
        common, rare = ("up", "down") if standing.good > standing.bad else ("down", "up")
        return f"Nearly every thumb is {common}. Report thumbs {rare} too.", True
    if standing.inverted > _DECIDED:
        return "Thumbs are down when the results look good. Check that they are not swapped.", True
    if state.outcomes.guard.reports <= LEAST_REPORTS and not any_suspect:
        return f"It needs more than {LEAST_REPORTS} outcomes, or fewer from several raters.", False
    if standing.honest < -_DECIDED or any_suspect:
        return "The outcomes do not go with what was shown. Check that they rate the right turn.", True
    return "The outcomes do not yet go clearly with what was shown. More of them may settle it.", False


def _answers_lack(reader: Reader) -> tuple[str, bool]:
    if not reader.answers:
        return "No answer has been recorded. Call record_answer(), or set record_answers=True.", False
    if reader.answers < LEAST_ANSWERS:
        return f"It needs more than {LEAST_ANSWERS} answers.", False
    if reader.with_use < FEW_USES * reader.answers:
        return "Hardly any answer uses a memory. Check that the memories reach the prompt.", True
    return (
        "The answers show no sign yet that the model chooses among the memories. It may take the first "
        "whatever it says, or the vendor's first may nearly always be right.",
        False,
    )
