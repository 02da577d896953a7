"""How much feedback counts: its sender's declared trust, times a reliability that is learned here.

One test serves raters, scopes and whole sources. Each report is set beside what was predicted for it, and a
`Standing` keeps the log odds of three explanations of the reports, against the explanation that they are
random. A `Guard` turns such proof into the confidence with which a source's weights are used.

The constants were chosen by hand, on the streams of docs/benchmarks.md.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

import numpy as np

from .meaning import Array
from .switches import OFF, Mechanism

# How much a thumb's log odds move with the prediction's. Low enough for a rater who errs one time in five.
_SLOPE = 0.45
_STEEPEST = 3.0  # log odds from the mean beyond which a prediction counts no more
_MEAN_OVER = 100  # the running means follow about this many thumbs
_SURE = 0.7  # how often an honest choice follows the prediction and not chance
_CHOICE_WEIGHT = 0.6  # one rater's choices are not independent, so each counts for less
_LOWEST, _HIGHEST = -10.0, 8.0  # bounds on the log odds, so that a rater who changes is soon seen to
# The log odds with which a stranger is believed. Honest raters lose that much about one time in 50.
_HEAD_START, _HEAD_START_ON_INVERSION = 4.0, 3.0
_FULL_BELIEF = 0.85  # from here on, a little chance disagreement costs nothing
_WARINESS = 1.2  # halves a lesson once swapped thumbs are about 2.5 times as likely as not
_IGNORED = 0.01  # a lesson that is less reliable would only make the others be forgotten
_BOTH_KINDS = 20  # thumbs count in full once about one in this many is of the rarer kind
_THUMBS_ON_CREDIT, _THUMBS_TO_FADE = 12, 25  # of the rarer kind; honest ones open the guard by then


class Report(NamedTuple):
    """One outcome or answer, beside what was predicted for it."""

    honest: float
    correcting: float
    """The log odds of its choice among those shown, under each explanation."""
    good: bool | None = None
    """None unless it says whether any of those shown helped."""
    predicted: float = 0.0
    """The log odds, by the model, that one of them helps."""
    anchored: float | None = None
    """The same by the anchor, that one of its own first few helps. None if its favourite was not shown."""


def choice_odds(chance: Array, named: Array, *, good: bool = True) -> float:
    """Compares the chance of naming these shown memories with that of naming them at random."""
    among = chance / chance.sum()
    expected = among if good else (1 - among) / (len(among) - 1)
    return _CHOICE_WEIGHT * math.log(1 - _SURE + _SURE * len(among) * float(expected[named].mean()))


class Standing(NamedTuple):
    reports: float = 0.0
    good: float = 0.0
    bad: float = 0.0
    mean_good: float = 0.5
    mean_predicted: float = 0.0
    anchored: float = 0.0
    mean_anchored: float = 0.0
    honest: float = 0.0
    """Its reports go with the predictions."""
    correcting: float = 0.0
    """It names memories only where the first result is wrong, as an operator does."""
    inverted: float = 0.0
    """Its thumbs go against the anchor. The model would not do here, for it learns from those thumbs."""

    def reliability(self, *, in_training: bool = False) -> float:
        """Says how much its reports count, from 0 to 1.

        Training asks more, since the weights reach every scope. Someone who only corrects is right about each
        memory, but is no fair sample. Swapped thumbs do the most harm, so their first sign counts.
        """
        if Mechanism.RELIABILITY in OFF:
            return 1.0
        is_excused = not in_training and Mechanism.CORRECTORS not in OFF
        informative = _chance(
            _HEAD_START + (max(self.honest, self.correcting) if is_excused else self.honest)
        )
        upright = _chance(_HEAD_START_ON_INVERSION - self.inverted)
        if in_training and Mechanism.WARINESS not in OFF:
            upright *= min(1.0, 2 * _chance(-_WARINESS * self.inverted))
        return min(1.0, informative * upright / _FULL_BELIEF)

    @property
    def balance(self) -> float:
        """Falls towards 0 for thumbs that are all up or all down, which say nothing about an order."""
        return _balance(self.good + 1, self.bad + 1)

    @property
    def credit(self) -> float:
        """Says how much a thumb counts while the guard is shut. It runs out as both kinds pile up."""
        spent = 0 if Mechanism.THUMBS_ON_CREDIT in OFF else min(self.good, self.bad) - _THUMBS_ON_CREDIT
        return min(1.0, max(0.0, 1 - spent / _THUMBS_TO_FADE))

    def after(self, report: Report, weight: float) -> Self:
        judged = self if report.good is None else self._after_thumb(report, report.good, weight)
        return judged._replace(
            reports=self.reports + weight,
            honest=_bounded(judged.honest + weight * report.honest),
            correcting=_bounded(judged.correcting + weight * report.correcting),
        )

    def _after_thumb(self, report: Report, good: bool, weight: float) -> Self:
        thumbs = self.good + self.bad
        # Until both kinds have come, a prediction that drifts their way would pass for agreement.
        varied = _balance(self.good, self.bad)
        honest = weight * varied * self._log_odds(good, report.predicted - self.mean_predicted)
        judged = self._replace(
            good=self.good + weight * good,
            bad=self.bad + weight * (not good),
            mean_good=_mean(self.mean_good, good, thumbs + 2, weight),
            mean_predicted=_mean(self.mean_predicted, report.predicted, thumbs, weight),
            honest=self.honest + honest,
            correcting=self.correcting + honest,
        )
        if report.anchored is None:
            return judged
        inverted = self._log_odds(good, self.mean_anchored - report.anchored) if self.anchored else 0.0
        return judged._replace(
            anchored=self.anchored + weight,
            mean_anchored=_mean(self.mean_anchored, report.anchored, self.anchored, weight),
            inverted=_bounded(self.inverted + weight * inverted),
        )

    def _log_odds(self, good: bool, deviation: float) -> float:
        """Compares a thumb's chance if it follows a prediction with its chance at this rater's usual rate."""
        usual = min(max(self.mean_good if good else 1 - self.mean_good, 1e-3), 1 - 1e-3)
        shift = _SLOPE * min(max(deviation if good else -deviation, -_STEEPEST), _STEEPEST)
        return math.log(_chance(log_odds(usual) + shift) / usual)


def weight_in_training(standings: Iterable[Standing]) -> float:
    """A lesson is as reliable as the least reliable of the raters and scopes behind it."""
    least = min((each.reliability(in_training=True) for each in standings), default=1.0)
    return least if least > _IGNORED else 0.0


STANDING_ROW = np.dtype(
    [("tag", "<u4"), ("belief", "<f4"), ("share", "<f4"), ("standing", "<f4", len(Standing._fields))]
)
"""A rater or a scope. `belief` is its reliability, and `share` its part of the source's recent reports."""
_HONEST = Standing._fields.index("honest")
_STANDINGS_KEPT = 128  # anyone busy enough to matter is among this many
_SHARE_OVER = 1000  # reports


class Standings(NamedTuple):
    """The busiest and the most suspect raters and scopes, by their tags."""

    rows: Array = np.zeros(0, STANDING_ROW)

    @classmethod
    def of(cls, standings: Mapping[int, Standing]) -> Self:
        rows = [(tag, each.reliability(), 1 / _SHARE_OVER, each) for tag, each in standings.items()]
        return cls(np.array(rows, STANDING_ROW))

    def find(self, tag: int) -> Standing:
        found = self.rows["standing"][self.rows["tag"] == tag].tolist()
        return Standing(*found[0]) if found else Standing()

    @property
    def most_honest(self) -> float:
        return float(self.rows["standing"][:, _HONEST].max(initial=0))

    def suspects(self) -> dict[int, float]:
        """Gives the reliability of those who are not believed in full."""
        rows = self.rows[self.rows["belief"] < 1]
        return dict(zip(rows["tag"].tolist(), rows["belief"].tolist(), strict=True))

    def after(self, judged: Mapping[int, Standing]) -> Self:
        """Counts one report for those behind it, and keeps their new standings."""
        theirs, others = self.of(judged).rows, self.without(judged).rows
        theirs["share"] += [self.rows["share"][self.rows["tag"] == tag].sum() for tag in judged]
        if (excess := len(others) + len(theirs) - _STANDINGS_KEPT) > 0:
            others = np.delete(others, (others["share"] + 1 - others["belief"]).argsort()[:excess])
        rows = np.append(others, theirs)
        rows["share"] *= 1 - 1 / _SHARE_OVER
        return type(self)(rows)

    def without(self, tags: Iterable[int]) -> Self:
        return type(self)(self.rows[(self.rows["tag"][:, None] != list(tags)).all(axis=1)])


LEAST_REPORTS = 25
"""From one rater. Fewer prove too little, however well they fit."""
_SLACK = 2.5  # proof that an open guard is given, so that it takes evidence against to shut it again
_CLOSING_RATE = 0.05  # a short run of bad luck then does no harm
_SHUT_BELOW = 0.02  # the confidence would otherwise only tend to zero


class Guard(NamedTuple):
    """Lets the weights replace the vendor's order only as far as outcomes, or answers, bear them out."""

    confidence: float = 0.0
    reports: float = 0.0

    def after(self, reports: float, proof: float, *, at_most: float = 1.0) -> Self:
        """Opens at once as the `proof` rises from 0 to 1, and shuts slowly. `reports` is their total."""
        held = 0.0 if Mechanism.STAYING_OPEN in OFF else self.confidence
        earned = max(0.0, min(proof + _SLACK * held, at_most, 1.0)) if reports > LEAST_REPORTS else 0.0
        confidence = 1.0 if Mechanism.GUARD in OFF else max(earned, held + _CLOSING_RATE * (earned - held))
        return type(self)(confidence if confidence > _SHUT_BELOW else 0.0, reports)


def log_odds(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def _balance(good: float, bad: float) -> float:
    return (
        1.0 if Mechanism.BOTH_KINDS in OFF else min(1.0, _BOTH_KINDS * min(good, bad) / (good + bad + 1e-9))
    )


def _bounded(odds: float) -> float:
    return min(max(odds, _LOWEST), _HIGHEST)


def _mean(mean: float, value: float, seen: float, weight: float) -> float:
    return mean + (value - mean) * weight / min(seen + weight, _MEAN_OVER)
