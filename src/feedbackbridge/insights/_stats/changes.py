"""What the model was given that the vendor's own page would not have given it, and the other way round."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..._ledger.database import Session, batches, select_in
from ..._model.records import RecallRecord
from .._text import counted
from .._votes import LiveVote, objected, rated_recalls

_SIGNALS = "SELECT recall_id, used, missed, reaction, answer_by FROM fb_signals WHERE recall_id IN (?)"
_RATED = "SELECT DISTINCT recall_id FROM fb_live_votes WHERE recall_id IN (?)"


@dataclass(frozen=True, kw_only=True)
class Changes:
    """What changed for the model in the newest recalls. Another order of the same memories is no change."""

    recalls: int = 0
    """How many were counted: at most 2,000."""
    gained: int = 0
    """Memories that an answer used or a rater praised, and that the vendor's page lacked."""
    lost: int = 0
    """Memories on the vendor's page that we left out, and that the judge or a rater found missing."""
    judged: int = 0
    """Recalls whose answer the judge read. In the others, only a rater can show a loss."""
    marked: int = 0
    """Memories that were shown with a mark, such as `[outdated]`."""
    withheld: int = 0
    """Memories on the vendor's page that were left out as wrong, stale or outdated."""
    characters: int = 0
    vendor_characters: int = 0

    @property
    def characters_saved(self) -> int:
        """Below 0 if our pages were the longer."""
        return self.vendor_characters - self.characters

    def __str__(self) -> str:
        saved = self.characters_saved
        share = f" ({abs(saved) / self.vendor_characters:.0%})" if self.vendor_characters else ""
        blind = f" Only the {self.judged:,} that a judge read, and ratings, can show a loss."
        return (
            f"In the newest {counted(self.recalls, 'recall')}, against the vendor's own pages: "
            f"{counted(self.gained, 'needed fact')} gained and {self.lost:,} lost, {self.marked:,} marked, "
            f"{self.withheld:,} withheld, and {counted(abs(saved), 'character')} "
            f"{'added' if saved < 0 else 'saved'}{share}.{blind if self.judged < self.recalls else ''}"
        )


def count_changes(session: Session, newest: Sequence[RecallRecord]) -> Changes:
    ids = [recall.id for recall in newest]
    signals = {recall_id: rest for recall_id, *rest in select_in(session, _SIGNALS, [], ids)}
    rated = batches(recall_id for (recall_id,) in select_in(session, _RATED, [], ids))
    votes = {recall.id: its for recall, its in rated_recalls(session, rated)}
    total = Counter[str]()
    for recall in newest:
        *signal, read_by = signals.get(recall.id, (None,) * 4)
        needed = _needed(recall, votes.get(recall.id, ()), *signal)
        shown, theirs = set(recall.shown), set(recall.vendor_page)
        left_out, (characters, vendor_characters) = theirs - shown, recall.characters
        # Another copy of a text tells the model nothing new.
        our_texts, their_texts, needed_texts = (
            {recall.pool[n].digest for n in each} for each in (shown, theirs, needed)
        )
        total.update(
            recalls=1,
            gained=len(needed_texts & (our_texts - their_texts)),
            lost=len(needed_texts & (their_texts - our_texts)),
            judged=read_by == "judge",
            marked=len(shown & recall.marks.keys()),
            withheld=len(left_out & {*recall.withheld, *recall.marks}),
            characters=characters,
            vendor_characters=vendor_characters,
        )
    return Changes(**{name: int(number) for name, number in total.items()})


def _needed(
    recall: RecallRecord,
    votes: Sequence[LiveVote],
    used: str | None,
    missed: str | None,
    reaction: str | None,
) -> set[int]:
    """Gives the indices of the candidates that the recall's turn is known to have needed."""
    # What was used for an answer that its user rejected was not what they needed.
    needed = {*json.loads(missed or "[]"), *(() if objected(reaction, votes) else json.loads(used or "[]"))}
    named = {vote.memory_id for vote in votes if vote.lean > 0 or vote.verdict == "missing"}
    return needed | {index for index, member in enumerate(recall.pool) if member.id in named}
