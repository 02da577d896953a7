"""What answers and follow-ups teach: each memory's signal window, and the weights that answers train."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from .._model.records import Member, RecallRecord, Signal
from . import codec, plausibility
from .evidence import GOOD, SIGNAL, text_tag
from .meaning import Array
from .model import ANCHOR
from .prediction import Prediction, chances
from .reader import Habits
from .trace import eligible

# How many uses and non-uses a memory keeps. Every search reads them, so each one has its price.
_KEPT = {SIGNAL + GOOD: 48, SIGNAL: 16}
_NEGLIGIBLE = 1e-3  # a lesson that weighs less would only make the others be forgotten


def signal_members(recall: RecallRecord) -> list[Member]:
    """Lists the memories whose signal windows a signal on this recall may change."""
    return [recall.pool[index] for index in recall.shown]


def signal_entries(recall: RecallRecord, signal: Signal | None) -> list[bytes | None]:
    """Gives what a signal says of each of the `signal_members`, or None for each if it says nothing."""
    if signal is None or not signal.sender.trust or (signal.used is None and not signal.reaction):
        return [None] * len(recall.shown)
    trace = codec.read_trace(recall.trace)
    chance = chances(trace.weights, trace.features, eligible(recall))[list(recall.shown)]
    seen = None if signal.used is None else _seen(recall, signal.used)
    entries: list[bytes | None] = []
    for place, member in enumerate(signal_members(recall)):
        used, credit = _read(signal, trace.habits, chance, seen, place)
        entry = codec.write_entry(
            seq=codec.stored_hash(recall.id),
            text=text_tag(member),
            bucket=SIGNAL + GOOD * used,
            weight=signal.sender.trust,
            rater=signal.sender.tag,
            share=credit if used else 1 - credit,
            credit=credit,
            surprise=credit - float(chance[place]),
        )
        entries.append(entry)
    return entries


def with_signal(window: bytes, recall: RecallRecord, entry: bytes | None) -> bytes:
    """Sets what one recall says of a memory in its signal window. With no entry, removes that."""
    past = codec.read_window(window)
    if (own := past["entry"]["seq"] == codec.stored_hash(recall.id)).any():
        window = codec.write_window(past[~own])
    if entry is None:
        return window
    return codec.window_with(
        window, entry, recall.fingerprint, partial(_giving_way, _KEPT[codec.bucket_of(entry)])
    )


def _giving_way(room: int, people: Array) -> int | None:
    """Picks the oldest entry of whoever has the most, so that a person's flood pushes out only their own."""
    if len(people) <= room:
        return None
    if not people.any():
        return 0
    _, firsts, counts = np.unique(people, return_index=True, return_counts=True)
    return int(firsts[counts == counts.max()].min())


def _read(
    signal: Signal, habits: Habits, chance: Array, seen: Array | None, place: int
) -> tuple[bool, float]:
    """Says whether a shown memory was of use, and its chance of helping given the signal."""
    if seen is None:
        used, credit = True, float(chance[place] / chance.sum())
    else:
        used = bool(seen[place])
        # Several memories can help one answer, so each used one is read as if it had been the only one.
        credit = float(habits.credit(chance, np.eye(len(seen))[place] if used else seen)[place])
    if used and signal.reaction in ("negative", "correction"):
        return False, 0.0
    if used and signal.reaction == "positive" and signal.used:
        credit = (1 + credit) / 2
    return used, credit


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
    before, sender = codec.read_state(state), signals[lessons[0][0].id].sender
    if not (sender.trust and before.askers.admit(sender.tag)):
        return state
    estimate, reader, choices = before.from_signals, before.reader, before.choices
    for recall, used in lessons:
        features, in_running = codec.read_trace(recall.trace).features, eligible(recall)
        shown, seen = list(recall.shown), _seen(recall, used)
        tags = sorted({codec.scope_tag(member.scope) for member in signal_members(recall)})
        weight = sender.trust * plausibility.influence(choices, tags) / len(lessons)
        by_anchor = chances(ANCHOR, features, in_running)[shown]
        choices = plausibility.after(choices, tags, by_anchor, seen[:-1] > 0)
        if weight > _NEGLIGIBLE:
            predicted, habits = Prediction(estimate.weights, features, in_running), reader.habits
            chance, gradients = predicted.chances[shown], habits.use_gradients(predicted.gradients(shown))
            estimate = estimate.observing(habits.uses(chance), gradients, seen, weight)
            reader = reader.after(chance, seen, weight)
    if estimate is not before.from_signals:
        estimate = estimate.settled()
    askers = before.askers.after(sender.tag)
    return codec.write_state(
        replace(before, from_signals=estimate, reader=reader, choices=choices, askers=askers)
    )


def without_choices(state: bytes, scope: str) -> bytes:
    """Forgets how plausibly a scope chose."""
    before = codec.read_state(state)
    own = before.choices["tag"] == codec.scope_tag(scope)
    return codec.write_state(replace(before, choices=before.choices[~own])) if own.any() else state


def with_choices_of(state: bytes, other: bytes | None) -> bytes:
    """Takes from another state how plausibly each scope chose."""
    return state and codec.write_state(
        replace(codec.read_state(state), choices=codec.read_state(other).choices)
    )


def _seen(recall: RecallRecord, used: Sequence[str]) -> Array:
    """Gives the share of the answer's use that each shown memory had, and last, that none had."""
    flags = [each in used for each in recall.shown_ids]
    seen: Array = np.array([*flags, not any(flags)]) / max(1, sum(flags))
    return seen
