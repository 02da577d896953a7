"""What answers and follow-ups say of each memory, and the bounded window of that which a memory keeps."""

from collections.abc import Collection
from functools import partial

import numpy as np

from .._model.records import Member, RecallRecord, Signal
from .._model.text import rater_tag, stored_hash
from .history import text_tags
from .meaning import Array
from .prediction import chances, eligible, read_trace
from .reader import Habits, share_of_use
from .windows import GOOD, SIGNAL, appended, bucket_of, read_window, write_entry, write_window

# How many uses and non-uses a memory keeps. Every search reads them, so each one has its price.
_KEPT = {SIGNAL + GOOD: 48, SIGNAL: 16}


def signal_members(recall: RecallRecord, missed: Collection[str] = ()) -> list[Member]:
    """Lists the memories whose windows a signal on this recall changes, if it names those as `missed`."""
    return [*(recall.pool[index] for index in recall.shown), *(m for m in recall.pool if m.id in missed)]


def signal_entries(recall: RecallRecord, signal: Signal | None) -> dict[Member, bytes]:
    """Gives what a signal says of each memory. One that was missed gets a use, as if it had been shown."""
    if signal is None or not signal.sender.trust or (signal.used is None and not signal.reaction):
        return {}
    trace = read_trace(recall.trace)
    of_pool, shown = chances(trace.weights, trace.features, eligible(recall)), list(recall.shown)
    read = dict(zip(shown, _read(recall, signal, trace.habits, of_pool[shown]), strict=True))
    read |= {index: (True, 1.0) for index, member in enumerate(recall.pool) if member.id in signal.missed}
    return {
        recall.pool[index]: write_entry(
            seq=stored_hash(recall.id),
            text=text_tags([recall.pool[index]])[0],
            bucket=SIGNAL + GOOD * used,
            weight=signal.sender.trust,
            rater=signal.sender.tag,
            share=credit if used else 1 - credit,
            credit=credit,
            surprise=credit - float(of_pool[index]),
            at_once=signal.judged * (1 if used else -1),
        )
        for index, (used, credit) in read.items()
    }


def with_signal(window: bytes, recall: RecallRecord, entry: bytes | None) -> bytes:
    """Sets what one recall says of a memory in its signal window. With no entry, removes that."""
    past = read_window(window)
    if (own := past["entry"]["seq"] == stored_hash(recall.id)).any():
        window = write_window(past[~own])
    if entry is None:
        return window
    return appended(window, entry, recall.fingerprint, partial(_giving_way, _KEPT[bucket_of(entry)]))


def _giving_way(room: int, people: Array) -> int | None:
    """Picks the oldest entry of whoever has the most, so that a person's flood pushes out only their own."""
    if len(people) <= room:
        return None
    if not people.any():
        return 0
    _, firsts, counts = np.unique(people, return_index=True, return_counts=True)
    return int(firsts[counts == counts.max()].min())


def _read(recall: RecallRecord, signal: Signal, habits: Habits, chance: Array) -> list[tuple[bool, float]]:
    """Says of each shown memory whether it was of use, and its chance of helping given the signal."""
    if not recall.shown:
        return []
    if signal.used is None:
        used, credit = np.ones(len(chance), bool), chance / chance.sum()
    else:
        used = np.array([signal.answered and each in signal.used for each in recall.shown_ids])
        credit = habits.credit(chance, share_of_use(used))
        # Several memories can help one answer, so each used one is read as if it had been the only one.
        for place in np.flatnonzero(used) if used.sum() > 1 else ():
            credit[place] = habits.credit(chance, np.eye(len(chance) + 1)[place])[place]
    if signal.reaction in ("negative", "correction"):
        used, credit = np.zeros_like(used), credit * ~used
    elif signal.reaction == "positive" and signal.used:
        credit = np.where(used, (1 + credit) / 2, credit)
    return list(zip(used.tolist(), credit.tolist(), strict=True))


def without_asker(window: bytes, user: str) -> bytes:
    """Takes what one user's answers said out of a memory's signal window."""
    past = read_window(window)
    theirs = past["entry"]["rater"] == rater_tag(user)
    return write_window(past[~theirs]) if theirs.any() else window
