"""Stores answers and follow-ups, and keeps each memory's window of the signals about it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..._learning import effects
from ..._learning.effects import Change
from ..._learning.readings import StoredSignal, from_sender
from ..._learning.signals import signal_entries, signal_members, with_signal
from ..._learning.voting import Rated
from ..._model.records import ERASED, Member, RecallRecord, Sender, Signal
from .. import recalls
from ..backends import locks
from ..database import Session, ask_in, insert, run_in
from . import evidence, learning
from .training import Trainer

_WINDOWS = "fb_signal_windows"

Update = Callable[[str, StoredSignal, int], StoredSignal]
"""From a recall's id, its stored signal and the seq of its newest vote, makes the signal to store."""


class TurnView(NamedTuple):
    """What reading a target's answer or follow-up needs."""

    recalls: Sequence[RecallRecord]
    """Empty for a turn that searched nothing."""
    texts: Mapping[str, Mapping[str, str | None]]
    """By recall id, the text of each shown memory by its id, in the order shown. None if it is not kept."""
    signals: Mapping[str, Signal]
    """By recall id, for the recalls that have one."""
    answer: str | None
    followup: str | None
    votes: int
    """How many votes the recalls have."""
    sender: Sender | None = None
    """Who sent what is now being read."""


def view(session: Session, target: str) -> TurnView:
    found = recalls.ask_target(session, target)().recalls
    ids = [recall.id for recall in found]
    shown = {recall.id: [recall.pool[index] for index in recall.shown] for recall in found}
    texts = {recall.id: recalls.ask_texts(session, recall.source, shown[recall.id]) for recall in found}
    votes = ask_in(session, "SELECT count(*) FROM fb_live_votes WHERE recall_id IN (?)", [], ids)
    stored = learning.ask_signals(session, ids)()
    answers = [each.answer for each in stored.values() if each.answer]
    followups = [each.followup for each in stored.values() if each.followup]
    answer, followup = (max(said, key=lambda r: r.at).text if said else None for said in (answers, followups))
    return TurnView(
        recalls=found,
        texts={key: {m.id: text for m, text in zip(shown[key], texts[key](), strict=True)} for key in ids},
        signals={recall.id: stored[recall.id].about(recall) for recall in found if recall.id in stored},
        answer=answer,
        followup=followup,
        votes=sum(count for (count,) in votes()),
    )


def store(
    session: Session, seen: TurnView, update: Update, missed: Collection[str] = ()
) -> tuple[bool, bool]:
    """Gives whether anything changed, and whether training has caught up.

    `missed` has the ids of the unshown candidates that the update names.
    """
    ids = [recall.id for recall in seen.recalls]
    sql = f"SELECT {recalls.COLUMNS} FROM fb_recalls WHERE id IN (?) {locks.for_update(session)}"
    rows = ask_in(session, sql, [], ids)
    shown = {key for recall in seen.recalls for key in evidence.keys_of(recall, recall.shown_ids)}
    missed = {*missed, *(each for signal in seen.signals.values() for each in signal.missed)}
    touched = {key for recall in seen.recalls for key in _keys(recall, missed)}
    locks.lock_memories(session, shown | touched)
    seq = locks.ask_seq(session)
    live = learning.ask_live(session, ids)
    sql = "SELECT recall_id, max(seq) FROM fb_votes WHERE recall_id IN (?) GROUP BY recall_id"
    last_votes = ask_in(session, sql, [], ids)
    named = {recall.id: [member.id for member in recall.pool] for recall in seen.recalls}
    unrated = learning.ask_unrated(session, seen.recalls, named)
    signal_windows = evidence.ask_windows(session, _WINDOWS, touched)
    windows = evidence.Windows(session, shown, replacing=seen.votes) if seen.votes else None
    trainer = Trainer(session, {recall.source for recall in seen.recalls})

    # Erasure may have removed or rewritten a recall since it was seen.
    now = {recall.id: recall for recall in map(recalls.from_row, rows()) if recall.scope != ERASED}
    before = {key: each._replace(recall=now[key]) for key, each in unrated().items() if key in now}
    quotable = all(
        each.id in now
        and now[each.id].pool == each.pool
        and before[each.id].forgotten.isdisjoint(each.shown_ids)
        for each in seen.recalls
    ) and not any(recalls.is_erased(memory_id) for each in now.values() for memory_id in each.shown_ids)
    last_vote: dict[str, int] = dict(last_votes())
    after = {
        key: each._replace(
            signal=from_sender(each.signal, new if quotable else _without_texts(new), seen.sender)
        )
        for key, each in before.items()
        if (new := update(key, each.signal, last_vote.get(key, 0))) != each.signal
    }
    if not after:
        return False, True

    run_in(session, "DELETE FROM fb_signals WHERE recall_id IN (?)", after)
    signals = [learning.signal_row(key, each.signal) for key, each in after.items()]
    session.many(insert("fb_signals", learning.SIGNAL_COLUMNS), signals)
    entries = [(each.recall, each.signal.about(each.recall), each.forgotten) for each in after.values()]
    # Another writer may have named some since the turn was seen.
    missed |= {each for rated in before.values() for each in rated.signal.about(rated.recall).missed}
    unforeseen = {key for each in after.values() for key in _keys(each.recall, missed)} - touched
    old = signal_windows() | evidence.ask_windows(session, _WINDOWS, unforeseen)()
    _set_entries(session, old, entries, missed)
    says = {key: votes for key, votes in live().items() if key[0] in after}
    if says:
        pairs = zip(learning.with_votes(before, says), learning.with_votes(after, says), strict=True)
        learning.write(session, [Change(*pair) for pair in pairs], windows)
    else:  # without votes, it cannot change what is withheld
        locks.release_before_disk(session)
    answered = [each for each in after.values() if each.used is not None]
    # A turn teaches twice at most: when its answer is first read, and when a judge first reads that.
    is_first = answered and all(each.used is None for each in before.values())
    is_first = is_first or (_is_judged(answered) and not _is_judged(before.values()))
    locks.take_seq(session)
    lesson = effects.taught(seq(), answered if is_first else [])
    return True, trainer.train(lesson, {each.recall.source for each in after.values()})


def erase(session: Session, found: Sequence[RecallRecord]) -> None:
    """Removes the recalls' answers and follow-ups, and their entries in every memory's window."""
    stored = learning.ask_signals(session, [recall.id for recall in found])()
    signalled = [recall for recall in found if recall.id in stored]
    missed = {each for recall in signalled for each in stored[recall.id].about(recall).missed}
    keys = {key for recall in signalled for key in _keys(recall, missed)}
    windows = evidence.ask_windows(session, _WINDOWS, keys)()
    _set_entries(session, windows, [(recall, None, set()) for recall in signalled], missed)
    erase_texts(session, stored)


def erase_texts(session: Session, recall_ids: Iterable[str]) -> None:
    """Removes the texts of the recalls' answers and follow-ups, also from the rest of their turns."""
    ids = list(recall_ids)
    erased = "UPDATE fb_signals SET answer = NULL, followup = NULL, fact = NULL WHERE recall_id IN"
    beside = """SELECT other.id FROM fb_recalls own JOIN fb_turns t ON t.recall_id = own.id
        JOIN fb_turns same ON same.turn_id = t.turn_id JOIN fb_recalls other ON other.id = same.recall_id
        WHERE coalesce(other.user_id = own.user_id, TRUE) AND own.id IN (?)"""
    run_in(session, f"{erased} ({beside})", ids)
    run_in(session, f"{erased} (?)", ids)


def _set_entries(
    session: Session,
    old: Mapping[evidence.Key, bytes],
    entries: Iterable[tuple[RecallRecord, Signal | None, Collection[str]]],
    missed: Collection[str],
) -> None:
    """Sets each recall's entry in the windows of its memories, but for those that were deleted.

    `missed` has the ids that the signals name as missed, or named before.
    """
    new = dict(old)
    for recall, signal, forgotten in entries:
        said = signal_entries(recall, signal)
        for member in signal_members(recall, missed):
            if member.id not in forgotten and not recalls.is_erased(member.id):
                key = _key(recall, member)
                new[key] = with_signal(new.get(key, b""), recall, said.get(member))
    evidence.store_windows(session, _WINDOWS, {k: each for k, each in new.items() if each != old.get(k, b"")})


def _is_judged(found: Iterable[Rated]) -> bool:
    return any(each.signal.about(each.recall).judged for each in found)


def _keys(recall: RecallRecord, missed: Collection[str]) -> set[evidence.Key]:
    return {_key(recall, member) for member in signal_members(recall, missed)}


def _key(recall: RecallRecord, member: Member) -> evidence.Key:
    return recall.source, member.scope, member.id


def _without_texts(signal: StoredSignal) -> StoredSignal:
    """They may quote a deleted memory, and would have been erased with it had they come sooner."""
    answer, followup = (each and each._replace(text=None) for each in (signal.answer, signal.followup))
    return signal._replace(answer=answer, followup=followup, fact=None)
