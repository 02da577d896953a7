"""Whether our memories or the vendor's get used, where both were shown side by side."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from ..._ledger.database import Session, batches
from ..._model.records import turn_key
from .._access import moment
from .._narrowing import Selection
from .._text import counted
from .._votes import objected, rated_recalls
from .intervals import ENOUGH_TURNS, Conclusion, concluded, outlook, turns_needed, width

MEASURES = "Interleaving measures what the model gained. Only a holdout shows whether users are happier."

# Our order and the reading of answers both like words that the query has, so misreading leans our way.
# A lead must be larger than it could explain: so much for each turn that an answer decided, because a use
# is missed or put down to a look-alike, and so much for each answer to a page with a memory of our team,
# because a use is seen where none was.
_MISREAD, _IMAGINED = 0.15, 0.02
_ASSUMED_LEAD = 0.2  # until there are enough turns to go by
_INTERLEAVED = """
    SELECT r.id, coalesce(r.turn_id, r.id), r.user_id, r.at, r.settings, g.used, g.reaction,
        (SELECT 1 FROM fb_live_votes l WHERE l.recall_id = r.id LIMIT 1)
    FROM fb_recalls r LEFT JOIN fb_signals g ON g.recall_id = r.id
    WHERE r.arm = 'interleaved' AND {chosen}
        AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)"""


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


class Credit(NamedTuple):
    """One interleaved recall. A balance is above 0 if it favours our team, and below if the vendor's."""

    turn: str
    at: float
    share: float
    """The share of turns that were being interleaved."""
    named: float | None
    """The balance of the outcomes that name a memory, if there are any."""
    used: int | None
    """The balance of what the answer used, if there is an answer and the recall has teams."""
    chooses: bool
    """The model had been seen to choose among memories."""
    objected: bool
    shows_ours: bool = True
    """The page has a memory that only we would have shown."""


def credits(session: Session, selection: Selection) -> Iterator[Credit]:
    chosen, values = selection.condition()
    for rows in batches(session.all(_INTERLEAVED.format(chosen=chosen), values)):
        rated_ids = [row[0] for row in rows if row[-1]]
        rated = {each[0].id: each for each in rated_recalls(session, rated_ids)}
        for recall_id, turn, user, at, stored, used, reaction, _ in rows:
            settings = json.loads(stored or "{}")
            ours, vendors = settings.get("contested", ((), ()))
            sides = dict.fromkeys(ours, 1) | dict.fromkeys(vendors, -1)
            recall, votes = rated.get(recall_id, (None, []))
            named = None
            if recall and (naming := [vote for vote in votes if vote.memory_id and vote.lean]):
                by_id = {recall.pool[index].id: side for index, side in sides.items()}
                named = sum(by_id.get(vote.memory_id, 0) * vote.lean * vote.trust for vote in naming)
            balance = sum(sides.get(index, 0) for index in json.loads(used)) if used and sides else None
            share, chooses = settings.get("interleave", 1), bool(settings.get("chooses"))
            rejected = objected(reaction, votes)
            yield Credit(turn_key(turn, user), at, share, named, balance, chooses, rejected, bool(ours))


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
