"""All that a source has learned beside each memory's evidence, its bytes, and the part that a search needs.

The bytes begin with a summary, so a search computes nothing and reads no further.
"""

import json
import struct
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from .._model.text import rater_tag, scope_tag
from .meaning import Array
from .model import (
    FROM_SIGNALS,
    PRIOR_COVARIANCE,
    TAGS,
    Estimate,
    bounded,
    combined,
    matched,
    tethered,
    weights_by_name,
)
from .reader import Habits, Reader
from .released import FIRST_TAGS
from .reliability import STANDING_ROW, Guard, Standing, Standings
from .switches import OFF, Mechanism
from .windows import HEADER

_LONGEST_LEAD = 8  # lessons
_COMPANY = 20  # lessons that cancel out, from which a source is no longer one person's
_DOMINANT_LEAD = 0.2  # of all lessons; a shorter lead means a share of 60% at most


class Teachers(NamedTuple):
    """Whether one person gave most of the lessons behind some weights, by Boyer and Moore's majority vote.

    People are known here by their tags. The program, and anyone with a say, has the tag 0.
    """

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
        if Mechanism.ONE_TEACHER in OFF:
            return self
        if person != self.leader and self.lead:
            return self._replace(lead=self.lead - 1, lessons=self.lessons + 1)
        # The program's lead is kept short, or one person could use all of it up.
        lead = self.lead + 1 if person else min(self.lead + 1, _LONGEST_LEAD)
        at_home = at_home and bool(self.at_home or not self.lead)
        return self._replace(leader=person, lead=lead, lessons=self.lessons + 1, at_home=at_home)


class Track(NamedTuple):
    """What one kind of feedback has taught, and how far that can be relied on."""

    estimate: Estimate = Estimate()
    guard: Guard = Guard()
    standings: Standings = Standings()
    teachers: Teachers = Teachers()
    tally: bytes = b""
    """What it has shown of the cut that `trim` makes."""


class Summary(NamedTuple):
    weights: Array
    confidence: float
    thumb_weight: float
    habits: Habits
    beliefs: Mapping[int, float]
    """By their tags, the reliability of the raters and scopes that are not believed in full."""
    tally: bytes


class State(NamedTuple):
    """Outcomes and answers train apart, so that neither can wear the other down or outlast its guard."""

    outcomes: Track = Track()
    standing: Standing = Standing()
    """That of all the outcomes together, which is their guard's proof."""
    lessons: bytes = b""
    """A tag for each of the latest outcomes, by which a repeat of one is known."""
    answers: Track = Track()
    reader: Reader = Reader()
    """What the answers have shown of their writer, which is their guard's proof."""

    def without_outcomes(self) -> "State":
        return State(answers=self.answers, reader=self.reader)

    def without_answers(self) -> "State":
        return State(self.outcomes, self.standing, self.lessons)

    def summary(self) -> Summary:
        weights, by_answers = bounded(self.outcomes.estimate.weights), self.answers.guard.confidence
        if by_answers:
            both = combined(self.outcomes.estimate, self.answers.estimate)
            weights = weights + by_answers * (both - weights)
        confidence = max(self.outcomes.guard.confidence, by_answers)
        return Summary(
            tethered(np.where(FROM_SIGNALS, by_answers * weights, weights)),
            confidence,
            self.standing.credit,
            self.reader.habits,
            self.outcomes.standings.suspects(),
            _served_tally(self.answers.tally, self.outcomes.tally, confidence),
        )


def _served_tally(by_answers: bytes, by_name: bytes, confidence: float) -> bytes:
    """Outcomes stand in where no answers are recorded, once they have borne the model out."""
    return by_answers or (by_name if confidence else b"")


# Bytes

_BELIEF = np.dtype([("tag", "<u4"), ("belief", "<f4")])
_CHOICE_ODDS = np.dtype([("tag", "<u4"), ("odds", "<f4")])
_PROVEN = 4.0  # the log odds given to a first-format guard that was open


class _Parts(NamedTuple):
    """In the order stored. Those that the second format lacks are empty there."""

    tags: bytes
    summary: bytes
    beliefs: bytes
    from_outcomes: bytes
    from_answers: bytes
    proofs: bytes
    standings: bytes
    lessons: bytes
    choice_odds: bytes
    """The second format's form of `answer_standings`."""
    teachers: bytes
    tally: bytes
    tally_by_name: bytes
    answer_standings: bytes


def joined(*parts: bytes) -> bytes:
    """Puts the header before the parts, and its length before each. A later format may add parts."""
    return HEADER + b"".join(len(part).to_bytes(4, "little") + part for part in parts)


def split(stored: bytes, count: int) -> list[bytes]:
    found, start = [], len(HEADER)
    for _ in range(count):
        end = start + 4 + int.from_bytes(stored[start : start + 4], "little")
        found.append(stored[start + 4 : end])
        start = end
    return found


def read_summary(stored: bytes) -> Summary:
    return _stored_summary(_parts(stored)) if stored.startswith(HEADER) else read_state(stored).summary()


def read_summary_for(stored: bytes | None, people: Iterable[str], *, uncut: bool = False) -> Summary:
    """Reads what a search needs. Leaves out what mostly one person has taught, unless it is for them.

    How the model chose among that person's own memories may still order an `uncut` page, which loses nothing.
    """
    if not stored or not stored.startswith(HEADER):
        return _summary_without(stored, outcomes=False, answers=False)
    parts = _parts(stored)
    raters, askers = _teachers(parts.teachers) if parts.teachers else (Teachers(), Teachers())
    if raters.dominant or askers.dominant:
        allowed = {0, *map(rater_tag, people)}
        outcomes, answers = raters.dominant not in allowed, askers.dominant not in allowed
        if answers and uncut and askers.at_home:
            untrimmed = _summary_without(stored, outcomes=outcomes, answers=True).tally
            return _summary_without(stored, outcomes=outcomes, answers=False)._replace(tally=untrimmed)
        if outcomes or answers:
            return _summary_without(stored, outcomes=outcomes, answers=answers)
    return _stored_summary(parts)


def _parts(stored: bytes) -> _Parts:
    return _Parts(*split(stored, len(_Parts._fields)))


def _stored_summary(parts: _Parts) -> Summary:
    numbers = np.frombuffer(parts.summary, "<f8")
    confidence, thumb_weight, *habits = numbers[:5].tolist()
    return Summary(
        numbers[5:] if parts.tags == TAGS else weights_by_name(parts.tags, numbers[5:]),
        confidence,
        thumb_weight,
        Habits(*habits),
        dict(np.frombuffer(parts.beliefs, _BELIEF).tolist()),
        _served_tally(parts.tally, parts.tally_by_name, confidence),
    )


@lru_cache(maxsize=8)
def _summary_without(stored: bytes | None, *, outcomes: bool, answers: bool) -> Summary:
    state = read_state(stored)
    state = state.without_outcomes() if outcomes else state
    return (state.without_answers() if answers else state).summary()


def read_state(stored: bytes | None) -> State:
    if not stored:
        return State()
    if not stored.startswith(HEADER):
        return _first_state(stored)
    parts = _parts(stored)
    proofs = json.loads(parts.proofs)
    (by_outcomes, reports, standing), (by_answers, *sums) = proofs["guard"], proofs["reader"]
    reader = Reader(*sums)
    # An earlier format does not say who taught it, so that counts as the program's teaching.
    earlier = (Teachers(lessons=round(count)) for count in (reports, reader.answers))
    raters, askers = _teachers(parts.teachers) if parts.teachers else earlier
    of_raters, of_scopes = (
        Standings(np.frombuffer(each, STANDING_ROW)) for each in (parts.standings, parts.answer_standings)
    )
    if choices := np.frombuffer(parts.choice_odds, _CHOICE_ODDS).tolist():
        of_scopes = Standings.of({tag: Standing(honest=odds, correcting=odds) for tag, odds in choices})
    from_outcomes = _estimate(parts.tags, parts.from_outcomes)
    from_answers = _estimate(parts.tags, parts.from_answers)
    return State(
        outcomes=Track(from_outcomes, Guard(by_outcomes, reports), of_raters, raters, parts.tally_by_name),
        standing=Standing(*standing),
        lessons=parts.lessons,
        answers=Track(from_answers, Guard(by_answers, reader.answers), of_scopes, askers, parts.tally),
        reader=reader,
    )


def write_state(state: State) -> bytes:
    summary, outcomes, answers = state.summary(), state.outcomes, state.answers
    head = [summary.confidence, summary.thumb_weight, *summary.habits, *summary.weights.tolist()]
    proofs = {"guard": [*outcomes.guard, state.standing], "reader": [answers.guard.confidence, *state.reader]}
    parts = _Parts(
        tags=TAGS,
        summary=np.array(head, "<f8").tobytes(),
        beliefs=np.array(list(summary.beliefs.items()), _BELIEF).tobytes(),
        from_outcomes=np.vstack(outcomes.estimate, dtype="<f8").tobytes(),
        from_answers=np.vstack(answers.estimate, dtype="<f8").tobytes(),
        proofs=json.dumps(proofs).encode(),
        standings=outcomes.standings.rows.tobytes(),
        lessons=state.lessons,
        choice_odds=b"",
        teachers=np.array([outcomes.teachers, answers.teachers], "<u4").tobytes(),
        tally=answers.tally,
        tally_by_name=outcomes.tally,
        answer_standings=answers.standings.rows.tobytes(),
    )
    return joined(*parts)


def _first_state(stored: bytes) -> State:
    confidence, reports, _, _, good, bad, _, mean_good = struct.unpack("<8d", stored[-64:])
    estimate, teachers = _estimate(FIRST_TAGS, stored), Teachers(lessons=round(reports))
    return State(
        Track(estimate, Guard(confidence, reports), teachers=teachers),
        Standing(reports, good, bad, mean_good, honest=_PROVEN * confidence),
    )


def _estimate(tags: bytes, stored: bytes) -> Estimate:
    size = len(tags) // 2
    numbers = np.frombuffer(stored, "<f8", size + size**2).reshape(size + 1, size)
    if tags == TAGS:
        return Estimate(numbers[0].copy(), numbers[1:].copy())
    covariance, (ours, theirs) = PRIOR_COVARIANCE.copy(), matched(tags)
    covariance[ours[:, None], ours] = numbers[theirs[:, None] + 1, theirs]
    return Estimate(weights_by_name(tags, numbers[0]), covariance)


def _teachers(stored: bytes) -> list[Teachers]:
    return [Teachers(*each) for each in struct.iter_unpack("<4I", stored)]


# Forgetting


def without_outcomes(stored: bytes) -> bytes:
    """Keeps only what answers taught, which a rebuild cannot get back once their recalls have expired."""
    state = read_state(stored)
    return write_state(state.without_outcomes()) if state.reader.answers else b""


def without_choices(stored: bytes, scope: str) -> bytes:
    """Forgets how reliably a scope's answers chose."""
    state = read_state(stored)
    rest = state.answers.standings.without([scope_tag(scope)])
    return stored if len(rest.rows) == len(state.answers.standings.rows) else _with_choices(state, rest)


def with_choices_of(stored: bytes, other: bytes | None) -> bytes:
    """Takes from another state how reliably each scope's answers chose."""
    return stored and _with_choices(read_state(stored), read_state(other).answers.standings)


def _with_choices(state: State, standings: Standings) -> bytes:
    return write_state(state._replace(answers=state.answers._replace(standings=standings)))
