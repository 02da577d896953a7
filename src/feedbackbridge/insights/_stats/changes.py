"""What the model was given that the vendor's own page would not have given it, and the other way round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..._ledger.database import Session
from ..._model.records import RecallRecord
from .._text import counted
from .._votes import answers_to, objected, with_votes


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


@dataclass(frozen=True, kw_only=True)
class Activity:
    """How many of the same recalls the bridge acted on, if only by another order."""

    recalls: int
    changed: int
    """The caller got something other than the vendor's own first results."""
    with_withheld: int
    """A candidate was withheld or demoted, or in shadow mode would have been."""


def count_changes(session: Session, newest: Sequence[RecallRecord]) -> Changes:
    answers, total = answers_to(session, newest), Counter[str]()
    for recall, votes in with_votes(session, newest):
        answer = answers[recall.id]
        # What was used for an answer that its user rejected was not what they needed.
        used = () if objected(answer.reaction, votes) else answer.used or ()
        named = {vote.memory_id for vote in votes if vote.lean > 0 or vote.verdict == "missing"}
        needed = {*used, *answer.missed, *(n for n, member in enumerate(recall.pool) if member.id in named)}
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
            judged=answer.read_by == "judge",
            marked=len(shown & recall.marks.keys()),
            withheld=len(left_out & {*recall.withheld, *recall.marks}),
            characters=characters,
            vendor_characters=vendor_characters,
        )
    return Changes(**{name: int(number) for name, number in total.items()})


def count_activity(newest: Sequence[RecallRecord]) -> Activity:
    changed = 0
    for recall in newest:
        start = recall.order.index(recall.shown[0]) if recall.shown else 0
        changed += list(recall.shown) != list(range(start, start + len(recall.shown)))
    withheld = sum(bool(recall.withheld) for recall in newest)
    return Activity(recalls=len(newest), changed=changed, with_withheld=withheld)
