"""Decides what is kept of a recall's answer and follow-up when either is recorded, perhaps again."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from .._model.records import Reaction, RecallRecord, Sender, Signal
from .._model.say import UNGRANTED

Reader = Literal["words", "judge"]


class StoredText(NamedTuple):
    """An answer or a follow-up, and who read it."""

    text: str | None
    digest: str
    """Tells the same text from another, also where no text is stored."""
    by: Reader
    at: float


class StoredSignal(NamedTuple):
    """All that the ledger keeps of one recall's answer and follow-up."""

    used: tuple[int, ...] | None = None
    """Indices into the pool, which erasure leaves as they are."""
    reaction: Reaction | None = None
    answer: StoredText | None = None
    followup: StoredText | None = None
    cleared_seq: int = 0
    """Votes up to this seq imply no name, because an answer did not use the memory. It never goes down,
    or a regenerated answer could withhold."""
    missed: tuple[int, ...] = ()
    """Indices into the pool, of candidates that were not shown."""
    answered: bool = True
    fact: str | None = None
    sender: Sender = Sender()

    def about(self, recall: RecallRecord) -> Signal:
        used = None if self.used is None else tuple(recall.pool[index].id for index in self.used)
        missed = tuple(recall.pool[index].id for index in self.missed)
        judged = self.answer is not None and self.answer.by == "judge"
        return Signal(recall.id, used, self.reaction, missed, self.answered, self.fact, judged, self.sender)


class Findings(NamedTuple):
    """What a reading of an answer shows, beside what it used."""

    missed: Mapping[str, Collection[str]] = {}
    """Memory ids, by recall id."""
    answered: bool = True


def shown_indices(recall: RecallRecord, memory_ids: Collection[str]) -> tuple[int, ...]:
    wanted = set(memory_ids)
    return tuple(index for index in recall.shown if recall.pool[index].id in wanted)


def unshown_indices(recall: RecallRecord, memory_ids: Collection[str]) -> tuple[int, ...]:
    return tuple(
        n for n, member in enumerate(recall.pool) if member.id in memory_ids and n not in recall.shown
    )


def with_answer(
    old: StoredSignal,
    answer: StoredText,
    used: tuple[int, ...] | None,
    missed: tuple[int, ...],
    answered: bool,
    last_vote: int,
) -> StoredSignal:
    """`last_vote` is the seq of the newest vote on the recall, or 0."""
    reads_otherwise = (used, missed, answered) != (old.used, old.missed, old.answered)
    if not _replaces(answer, old.answer, reads_otherwise):
        return old
    if old.answer and old.answer.digest != answer.digest and old.reaction != "correction":
        old = old._replace(reaction=None)  # it was about the other answer; a correction still needs review
    # A name is implied only where one memory was shown, so any use is a use of that one.
    cleared_seq = last_vote if used == () else old.cleared_seq
    return old._replace(used=used, missed=missed, answered=answered, answer=answer, cleared_seq=cleared_seq)


def from_sender(old: StoredSignal, new: StoredSignal, sender: Sender | None) -> StoredSignal:
    """Gives a signal the least trust of those who sent its parts. A judge's reading has no `sender`."""
    weakest = sender if sender and sender.trust <= old.sender.trust else old.sender
    # Someone whose trust was lowered must not end another's hold by sending an answer.
    cleared_seq = new.cleared_seq if weakest.trust >= UNGRANTED else old.cleared_seq
    return new._replace(sender=weakest, cleared_seq=cleared_seq)


def with_followup(
    old: StoredSignal, followup: StoredText, reaction: Reaction | None, fact: str | None
) -> StoredSignal:
    if not _replaces(followup, old.followup, reaction != old.reaction):
        return old
    return old._replace(reaction=reaction, fact=fact, followup=followup)


def _replaces(new: StoredText, old: StoredText | None, reads_otherwise: bool) -> bool:
    if old is None:
        return True
    if new.digest != old.digest:
        return new.by != "judge"  # a judge has read a text that has since been replaced
    return reads_otherwise if new.by == old.by else new.by == "judge"
