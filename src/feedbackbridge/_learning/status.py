"""Says whether a source is learning, from what, and what it lacks."""

from collections.abc import Mapping
from typing import NamedTuple

from . import codec
from .guard import LEAST_OUTCOMES, Guard
from .reader import FEW_USES, LEAST_ANSWERS, Reader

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
        return self.beliefs.get(codec.rater_tag(rater), 1.0)

    def belief_in_scope(self, scope: str) -> float:
        return self.beliefs.get(codec.scope_tag(scope), 1.0)


def status(state: bytes | None) -> Status:
    found = codec.read_state(state)
    summary, guard, reader = found.summary(), found.guard, found.reader
    outcomes_lack = (None, False) if guard.confidence else _outcomes_lack(guard, bool(summary.beliefs))
    answers_lack = (None, False) if reader.confidence else _answers_lack(reader)
    return Status(
        summary.confidence,
        Input(guard.confidence, round(guard.standing.reports), *outcomes_lack),
        Input(reader.confidence, round(reader.answers), *answers_lack),
        summary.beliefs,
    )


def _outcomes_lack(guard: Guard, any_suspect: bool) -> tuple[str, bool]:
    standing = guard.standing
    if not standing.reports:
        return "No outcome has been reported that says how well a search went.", False
    if standing.balance < _ONE_SIDED:
        common, rare = ("up", "down") if standing.good > standing.bad else ("down", "up")
        return f"Nearly every thumb is {common}. Report thumbs {rare} too.", True
    if standing.inverted > _DECIDED:
        return "Thumbs are down when the results look good. Check that they are not swapped.", True
    if guard.outcomes <= LEAST_OUTCOMES and not any_suspect:
        return f"It needs more than {LEAST_OUTCOMES} outcomes, or fewer from several raters.", False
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
