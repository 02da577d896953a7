"""How far a rater, a scope or a whole source can be believed, judged by how predictable its reports are.

Each keeps the log odds of three explanations of its reports, against the explanation that they are random.
"""

import math
from typing import NamedTuple, Self

# How much a thumb's log odds move with the prediction's. Low enough for a rater who errs one time in five.
_SLOPE = 0.45
_STEEPEST = 3.0  # log odds from the mean beyond which a prediction counts no more
_MEAN_OVER = 100  # the running means follow about this many thumbs
_LOWEST, _HIGHEST = -10.0, 8.0  # bounds on the log odds, so that a rater who changes is soon seen to
# The log odds with which a stranger is believed. Honest raters lose that much about one time in 50.
_HEAD_START, _HEAD_START_ON_INVERSION = 4.0, 3.0
_FULL_BELIEF = 0.85  # from here on, a little chance disagreement costs nothing
_HEAD_START_IN_TRAINING = 1.5  # smaller, since the shared weights reach every scope
_WARINESS = 1.2  # halves the influence once swapped thumbs are about 2.5 times as likely as not
_BOTH_KINDS = 20  # thumbs count in full once about one in this many is of the rarer kind


class Report(NamedTuple):
    """One outcome, beside what was predicted for it."""

    good: bool | None
    """None unless it says whether any of those shown helped."""
    predicted: float
    """The log odds, by the model, that one of them helps."""
    anchored: float | None
    """The same by the anchor, that one of its own first few helps. None if its favourite was not shown."""
    honest: float
    correcting: float
    """The log odds of its choice among those shown, under each explanation."""


class Standing(NamedTuple):
    reports: float = 0.0
    good: float = 0.0
    bad: float = 0.0
    mean_good: float = 0.5
    mean_predicted: float = 0.0
    anchored: float = 0.0
    mean_anchored: float = 0.0
    honest: float = 0.0
    """Its reports go with the model's predictions."""
    correcting: float = 0.0
    """It names memories only where the first result is wrong, as an operator does."""
    inverted: float = 0.0
    """Its thumbs go against the anchor. The model would not do here, for it learns from those thumbs."""

    @property
    def belief(self) -> float:
        """Says how much its evidence counts, from 0 to 1."""
        informative = _chance(max(self.honest, self.correcting) + _HEAD_START)
        return min(1.0, informative * _chance(_HEAD_START_ON_INVERSION - self.inverted) / _FULL_BELIEF)

    @property
    def upright(self) -> float:
        """Falls from 1 at the first sign of swapped thumbs, which do more harm than any others."""
        return min(1.0, 2 * _chance(-_WARINESS * self.inverted))

    @property
    def influence(self) -> float:
        """Says how much its reports train the shared weights, from 0 to 1."""
        return min(1.0, _chance(self.honest + _HEAD_START_IN_TRAINING) / _FULL_BELIEF) * self.upright

    @property
    def balance(self) -> float:
        """Falls towards 0 for thumbs that are all up or all down, which say nothing about an order."""
        return min(1.0, _BOTH_KINDS * (min(self.good, self.bad) + 1) / (self.good + self.bad + 2))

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
        varied = min(1.0, _BOTH_KINDS * min(self.good, self.bad) / (thumbs + 1e-9))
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


def log_odds(chance: float) -> float:
    return math.log((chance + 1e-6) / (1 - chance + 1e-6))


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


def _bounded(odds: float) -> float:
    return min(max(odds, _LOWEST), _HIGHEST)


def _mean(mean: float, value: float, seen: float, weight: float) -> float:
    return mean + (value - mean) * weight / min(seen + weight, _MEAN_OVER)
