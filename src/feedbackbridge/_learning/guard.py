"""The guard, which lets the model replace the vendor's order only as far as outcomes bear it out."""

from typing import NamedTuple, Self

from .standing import Report, Standing

LEAST_OUTCOMES = 25
"""From one rater. Fewer prove too little, however well they fit."""
NEW_RATER = 3
"""What a rater's first outcome counts for, since several people are harder to fool than one."""
_OPENS_AT, _OPEN_AT = 0.0, 1.0  # log odds that the outcomes are honest and not random
_INVERTED_AT = 1.0  # log odds of swapped thumbs at which it is shut, whatever else is known
_SLACK = 2.5  # log odds given once it is open, so that it takes evidence of junk to shut it again
_CLOSING_RATE = 0.05  # a short run of bad luck then does no harm
_SHUT_BELOW = 0.02  # the confidence would otherwise only tend to zero
_THUMBS_ON_CREDIT, _THUMBS_TO_FADE = 12, 25  # of the rarer kind; honest ones open the guard by then


class Guard(NamedTuple):
    """A running test of whether predictions, each made before its outcome, go with the outcomes."""

    confidence: float = 0.0
    outcomes: float = 0.0
    standing: Standing = Standing()

    @property
    def thumb_weight(self) -> float:
        """Says how much an unproven thumb counts. It runs out as good and bad ones pile up unproven."""
        rarer = min(self.standing.good, self.standing.bad)
        return min(1.0, max(0.0, 1 - (rarer - _THUMBS_ON_CREDIT) / _THUMBS_TO_FADE))

    def after(self, report: Report, weight: float, *, new_rater: bool) -> Self:
        standing = self.standing.after(report, weight)
        outcomes = self.outcomes + weight * (NEW_RATER if new_rater else 1)
        # Swapped thumbs become predictable once they are learned from, so that alone is no proof.
        proof = min(standing.honest + _SLACK * self.confidence, _INVERTED_AT - standing.inverted)
        earned = (proof - _OPENS_AT) / (_OPEN_AT - _OPENS_AT) if outcomes > LEAST_OUTCOMES else 0.0
        return type(self)(followed(self.confidence, earned), outcomes, standing)


def followed(confidence: float, earned: float) -> float:
    """Moves a confidence up at once to what has been earned, and down to it slowly."""
    earned = min(1.0, max(0.0, earned))
    confidence = max(earned, confidence + _CLOSING_RATE * (earned - confidence))
    return confidence if confidence > _SHUT_BELOW else 0.0
