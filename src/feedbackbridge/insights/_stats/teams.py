"""What answers and outcomes say of the two teams of interleaved recalls."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ..._ledger.database import Session, batches
from ..._ledger.paging import no_progress
from ..._model.say import turn_key
from .._votes import rated_recalls
from .totals import Selection

_INTERLEAVED = """
    SELECT r.id, coalesce(r.turn_id, r.id), r.user_id, r.at, r.settings, g.used, g.reaction,
        (SELECT 1 FROM fb_live_votes l WHERE l.recall_id = r.id LIMIT 1)
    FROM fb_recalls r LEFT JOIN fb_signals g ON g.recall_id = r.id
    WHERE r.arm = 'interleaved' AND {chosen}
        AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)"""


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
        rated = {each[0].id: each for each in rated_recalls(session, [rated_ids], None, no_progress)}
        for recall_id, turn, user, at, stored, used, reaction, _ in rows:
            settings = json.loads(stored or "{}")
            ours, vendors = settings.get("contested", ((), ()))
            sides = dict.fromkeys(ours, 1) | dict.fromkeys(vendors, -1)
            named, objected = None, reaction in ("negative", "correction")
            if recall_id in rated:
                recall, votes = rated[recall_id]
                by_id = {recall.pool[index].id: side for index, side in sides.items()}
                votes = [vote for vote in votes if vote.trust and vote.lean and not vote.overruled(recall)]
                objected |= any(vote.lean < 0 for vote in votes)
                if naming := [vote for vote in votes if vote.memory_id]:
                    named = sum(by_id.get(vote.memory_id, 0) * vote.lean * vote.trust for vote in naming)
            balance = sum(sides.get(index, 0) for index in json.loads(used)) if used and sides else None
            share, chooses = settings.get("interleave", 1), bool(settings.get("chooses"))
            yield Credit(turn_key(turn, user), at, share, named, balance, chooses, objected, bool(ours))
