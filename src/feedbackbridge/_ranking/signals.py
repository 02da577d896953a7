"""What answers and follow-ups teach: each memory's signal window, and the weights that answers train."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from .._model.records import Member, RecallRecord, Signal
from . import codec
from .evidence import GOOD, SIGNAL, text_tag
from .meaning import Array
from .model import chance_gradients, chances
from .trace import eligible

# How many uses and non-uses a memory keeps. Every search reads them, so each one has its price.
_KEPT = {SIGNAL + GOOD: 48, SIGNAL: 16}


def signal_members(recall: RecallRecord) -> list[Member]:
    """Lists the memories whose signal windows a signal on this recall may change."""
    return [recall.pool[index] for index in recall.shown]


def with_signal(window: bytes, recall: RecallRecord, member: Member, signal: Signal | None) -> bytes:
    """Sets what one recall says of a memory in its signal window. With no signal, removes that."""
    tag = codec.stored_hash(recall.id)
    past = codec.read_window(window)
    past = past[past["entry"]["seq"] != tag]
    if signal is None or member.id not in recall.shown_ids or (signal.used is None and not signal.reaction):
        return codec.write_window(past)
    used, credit, before = _read(recall, signal, recall.shown_ids.index(member.id))
    bucket = SIGNAL + GOOD * used
    entry = codec.write_entry(
        seq=tag,
        text=text_tag(member),
        bucket=bucket,
        weight=1,
        share=credit if used else 1 - credit,
        credit=credit,
        surprise=credit - before,
    )
    return codec.window_with(codec.write_window(past), entry, recall.fingerprint, _KEPT[bucket])


def _read(recall: RecallRecord, signal: Signal, place: int) -> tuple[bool, float, float]:
    """Says whether a shown memory was of use, and its chance of helping after and before the signal."""
    trace = codec.read_trace(recall.trace)
    chance = chances(trace.weights, trace.features, eligible(recall))[list(recall.shown)]
    before = float(chance[place])
    if signal.used is None:
        used, credit = True, before / float(chance.sum())
    else:
        seen = _seen(recall, signal.used)
        used = bool(seen[place])
        # Several memories can help one answer, so each used one is read as if it had been the only one.
        credit = float(trace.habits.credit(chance, np.eye(len(seen))[place] if used else seen)[place])
    if used and signal.reaction in ("negative", "correction"):
        return False, 0.0, before
    if used and signal.reaction == "positive" and signal.used:
        credit = (1 + credit) / 2
    return used, credit, before


def learn_signals(state: bytes, recalls: Sequence[RecallRecord], signals: Mapping[str, Signal]) -> bytes:
    """Trains on a turn's first answer, on the `recalls` of one source."""
    answered = [
        (recall, used)
        for recall in recalls
        if recall.shown and recall.id in signals and (used := signals[recall.id].used) is not None
    ]
    # That one search had the answer says little of how the others were ordered.
    lessons = [(recall, used) for recall, used in answered if used] or answered
    if not lessons:
        return state
    before = codec.read_state(state)
    estimate, reader = before.from_signals, before.reader
    for recall, used in lessons:
        features, shown, seen = (
            codec.read_trace(recall.trace).features,
            list(recall.shown),
            _seen(recall, used),
        )
        chance, habits = chances(estimate.weights, features, eligible(recall)), reader.habits
        gradients = habits.use_gradients(chance_gradients(chance, features, shown))
        estimate = estimate.observing(habits.uses(chance[shown]), gradients, seen, 1 / len(lessons))
        reader = reader.after(chance[shown], seen, 1 / len(lessons))
    return codec.write_state(replace(before, from_signals=estimate.settled(), reader=reader))


def _seen(recall: RecallRecord, used: Sequence[str]) -> Array:
    """Gives the share of the answer's use that each shown memory had, and last, that none had."""
    flags = [each in used for each in recall.shown_ids]
    seen: Array = np.array([*flags, not any(flags)]) / max(1, sum(flags))
    return seen
