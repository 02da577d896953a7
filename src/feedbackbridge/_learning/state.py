"""All that a source has learned beside each memory's evidence, and the part of it that a search needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from .guard import Guard
from .meaning import Array
from .model import FROM_SIGNALS, Estimate, bounded, combined, tethered
from .plausibility import RECORD
from .reader import Habits, Reader
from .standing import Standing
from .voices import Teachers

STANDING_ROW = np.dtype(
    [("tag", "<u4"), ("belief", "<f4"), ("share", "<f4"), ("standing", "<f4", len(Standing._fields))]
)
"""A rater or a scope. `share` is its part of the source's recent outcomes."""
_STANDINGS_KEPT = 128  # anyone busy enough to matter is among this many
_SHARE_OVER = 1000  # outcomes


class Summary(NamedTuple):
    weights: Array
    confidence: float
    thumb_weight: float
    habits: Habits
    beliefs: Mapping[int, float]
    """By their tags, the raters and scopes that are not believed in full."""
    tally: bytes = b""


def served_tally(by_answers: bytes, by_name: bytes, confidence: float) -> bytes:
    """Outcomes stand in where no answers are recorded, once they have borne the model out."""
    return by_answers or (by_name if confidence else b"")


@dataclass(frozen=True)
class State:
    """Outcomes and signals train apart, so that neither can wear the other down or outlast its guard."""

    from_outcomes: Estimate = field(default_factory=Estimate)
    guard: Guard = field(default_factory=Guard)
    standings: Array = field(default_factory=lambda: np.zeros(0, STANDING_ROW))
    """The busiest and the most suspect raters and scopes."""
    lessons: bytes = b""
    """A tag for each of the latest lessons, by which a repeat of one is known."""
    from_signals: Estimate = field(default_factory=Estimate)
    reader: Reader = field(default_factory=Reader)
    choices: Array = field(default_factory=lambda: np.zeros(0, RECORD))
    """How plausibly the latest scopes chose in their answers."""
    raters: Teachers = field(default_factory=Teachers)
    askers: Teachers = field(default_factory=Teachers)
    """Who is behind the outcomes that trained it, and behind the answers."""
    tally: bytes = b""
    tally_by_name: bytes = b""
    """What answers, and what outcomes, have shown of the cut that `trim` makes. `_learning` reads them."""

    def without(self, *, outcomes: bool, signals: bool) -> Self:
        blank, state = State(), self
        if outcomes:
            state = replace(
                state,
                from_outcomes=blank.from_outcomes,
                guard=blank.guard,
                standings=blank.standings,
                tally_by_name=b"",
            )
        return (
            replace(state, from_signals=blank.from_signals, reader=blank.reader, tally=b"")
            if signals
            else state
        )

    def summary(self) -> Summary:
        weights, by_signals = bounded(self.from_outcomes.weights), self.reader.confidence
        if by_signals:
            both = combined(self.from_outcomes, self.from_signals)
            weights = weights + by_signals * (both - weights)
        suspects = self.standings[self.standings["belief"] < 1]
        return Summary(
            tethered(np.where(FROM_SIGNALS, by_signals * weights, weights)),
            max(self.guard.confidence, by_signals),
            self.guard.thumb_weight,
            self.reader.habits,
            dict(zip(suspects["tag"].tolist(), suspects["belief"].tolist(), strict=True)),
            served_tally(self.tally, self.tally_by_name, max(self.guard.confidence, by_signals)),
        )

    def standing(self, tag: int) -> tuple[Standing, float]:
        """Gives a rater's or a scope's standing, and its share of the recent outcomes."""
        for row in self.standings[self.standings["tag"] == tag]:
            return Standing(*row["standing"].tolist()), float(row["share"])
        return Standing(), 0.0

    def with_standings(self, judged: Mapping[int, Standing], weight: float) -> Self:
        """Counts one outcome, of that weight, for the raters and scopes behind it."""
        rate = weight / (min(self.guard.standing.reports, _SHARE_OVER) + 1)
        rows = [
            (tag, standing.belief, self.standing(tag)[1] * (1 - rate) + rate, standing)
            for tag, standing in judged.items()
        ]
        others = self.standings[(self.standings["tag"][:, None] != list(judged)).all(axis=1)]
        others["share"] *= 1 - rate
        if (excess := len(others) + len(rows) - _STANDINGS_KEPT) > 0:
            others = np.delete(others, (others["share"] + 1 - others["belief"]).argsort()[:excess])
        return replace(self, standings=np.append(others, np.array(rows, STANDING_ROW)))
