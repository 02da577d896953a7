"""Which of a recall's candidates its turn is known to have needed."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..._ledger.database import Session, batches, select_in
from ..._ledger.paging import no_progress
from ..._model.records import RecallRecord
from .._votes import rated_recalls

_SIGNALS = "SELECT recall_id, used, missed, reaction, answer_by FROM fb_signals WHERE recall_id IN (?)"
_RATED = "SELECT DISTINCT recall_id FROM fb_live_votes WHERE recall_id IN (?)"


class Needs(NamedTuple):
    recall: RecallRecord
    needed: set[int]
    """Indices into its pool."""
    judged: bool


def of(session: Session, recalls: Sequence[RecallRecord]) -> Iterator[Needs]:
    ids = [recall.id for recall in recalls]
    signals = {recall_id: rest for recall_id, *rest in select_in(session, _SIGNALS, [], ids)}
    rated = batches(recall_id for (recall_id,) in select_in(session, _RATED, [], ids))
    votes_on = {recall.id: votes for recall, votes in rated_recalls(session, rated, None, no_progress)}
    for recall in recalls:
        used, missed, reaction, read_by = signals.get(recall.id, (None,) * 4)
        votes = [vote for vote in votes_on.get(recall.id, ()) if vote.trust and not vote.overruled(recall)]
        # What was used for an answer that its user rejected was not what they needed.
        objected = reaction in ("negative", "correction") or any(vote.lean < 0 for vote in votes)
        needed = {*json.loads(missed or "[]"), *(() if objected else json.loads(used or "[]"))}
        named = {vote.memory_id for vote in votes if vote.lean > 0 or vote.verdict == "missing"}
        needed.update(index for index, member in enumerate(recall.pool) if member.id in named)
        yield Needs(recall, needed, read_by == "judge")
