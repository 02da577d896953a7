"""Whether our memories or the vendor's get used, where both were shown side by side."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from .._access import moment
from .._text import counted
from .sequential import ENOUGH_TURNS, Conclusion, concluded, outlook, turns_needed, width
from .teams import Credit

MEASURES = "Interleaving measures what the model gained. Only a holdout shows whether users are happier."

# Our order and the reading of answers both like words that the query has, so misreading leans our way.
# A lead must be larger than it could explain: so much for each turn that an answer decided, because a use
# is missed or put down to a look-alike, and so much for each answer to a page with a memory of our team,
# because a use is seen where none was.
_MISREAD, _IMAGINED = 0.15, 0.02
_ASSUMED_LEAD = 0.2  # until there are enough turns to go by


@dataclass(frozen=True, kw_only=True)
class Interleaving:
    """Our lead over the vendor, among the interleaved turns that favoured one side."""

    conclusion: Conclusion = "not enough data"
    difference: float | None = None
    """The share of those turns that we won, minus the share that the vendor won."""
    low: float | None = None
    high: float | None = None
    """A 95% interval that holds however often you look, and allows for misread answers."""
    turns: int = 0
    """All interleaved turns, whether or not they favoured a side."""
    wins: int = 0
    losses: int = 0
    unproven_answers: int = 0
    """Answers that do not count, since the model had not been seen to choose among memories."""
    turns_needed: int | None = None
    """About how many more turns of all your traffic a verdict needs: 0 if there is one, None if unknown."""
    since: datetime | None = None
    until: datetime | None = None
    """The first and the last turn that counted. A turn with no outcome counts until its recalls expire."""

    def __str__(self) -> str:
        if not (self.since and self.until):
            return "not enough data (no turn has been interleaved)"
        counts = (
            f"ours won {self.wins:,} and the vendor's {self.losses:,} of "
            f"{counted(self.turns, 'interleaved turn')}, {self.since:%Y-%m-%d} to {self.until:%Y-%m-%d}"
        )
        if self.difference is None or self.low is None or self.high is None:
            found = f"not enough data ({counts}; a verdict needs {ENOUGH_TURNS} with a winner)"
            if self.unproven_answers:
                found += "; answers count only once the model has been seen to choose among memories"
        else:
            found = (
                f"{self.conclusion}, {self.difference * 100:+.1f} points "
                f"(95% interval {self.low * 100:+.1f} to {self.high * 100:+.1f}); {counts}"
            )
        return found + outlook(self.turns_needed)


def judge(credits: Iterable[Credit]) -> Interleaving:
    """Gives the verdict. A turn counts once, because all its recalls share their coins."""
    turns = defaultdict(list)
    for credit in credits:
        turns[credit.turn].append(credit)
    if not turns:
        return Interleaving()
    decisions = [_decided(own) for own in turns.values()]
    tally = Counter(decisions)
    wins, losses = (tally["outcome", side] + tally["answer", side] for side in (1, -1))
    by_answer = tally["answer", 1] + tally["answer", -1]
    exposed = sum(
        decider == "answer" and any(each.shows_ours for each in own)
        for (decider, _), own in zip(decisions, turns.values(), strict=True)
    )
    allowance = _MISREAD * by_answer + _IMAGINED * exposed
    times = [own[0].at for own in turns.values()]
    found = Interleaving(
        turns=len(turns),
        wins=wins,
        losses=losses,
        unproven_answers=tally["unproven", 0],
        since=moment(min(times)),
        until=moment(max(times)),
    )
    if not (decided := wins + losses):
        return found
    difference, doubt, lead = (wins - losses) / decided, allowance / decided, _ASSUMED_LEAD
    if decided >= ENOUGH_TURNS:
        reach, lead = _radius(decided) + doubt, abs(difference) - doubt
        low, high = max(-1.0, difference - reach), min(1.0, difference + reach)
        found = replace(found, conclusion=concluded(low, high), difference=difference, low=low, high=high)
    if found.conclusion in ("better", "worse"):
        return replace(found, turns_needed=0)
    traffic = sum(1 / own[0].share for own in turns.values())
    return replace(found, turns_needed=turns_needed(traffic, lambda more: _radius(more * decided) < lead))


def _radius(decided: float) -> float:
    return width(decided) / math.sqrt(decided)


def _decided(turn: Sequence[Credit]) -> tuple[str, int]:
    """Says what decides a turn, and for which side: 1 for ours, -1 for the vendor's, 0 for neither."""
    if named := [each.named for each in turn if each.named is not None]:
        return "outcome", _sign(sum(named))
    answered = [each for each in turn if each.used is not None]
    # What was used for an answer that its user rejected earns nothing.
    if not answered or any(each.objected for each in turn):
        return "nothing", 0
    if proven := [each.used or 0 for each in answered if each.chooses]:
        return "answer", _sign(sum(proven))
    return "unproven", 0


def _sign(balance: float) -> int:
    return (balance > 1e-9) - (balance < -1e-9)
