"""What answers and follow-ups teach: each memory's signal window, and the weights that answers train."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from .._model.records import Member, RecallRecord, Sender, Signal
from .._model.say import UNGRANTED
from . import codec, plausibility
from .history import text_tags
from .meaning import Array
from .model import ANCHOR, ANSWERS_FADE
from .prediction import Prediction, chances
from .reader import Habits
from .trace import eligible
from .windows import GOOD, SIGNAL, appended, bucket_of, read_window, write_entry, write_window

# How many uses and non-uses a memory keeps. Every search reads them, so each one has its price.
_KEPT = {SIGNAL + GOOD: 48, SIGNAL: 16}
_NEGLIGIBLE = 1e-3  # a lesson that weighs less would only make the others be forgotten


def signal_members(recall: RecallRecord, missed: Collection[str] = ()) -> list[Member]:
    """Lists the memories whose windows a signal on this recall changes, if it names those as `missed`."""
    return [*(recall.pool[index] for index in recall.shown), *(m for m in recall.pool if m.id in missed)]


def signal_entries(recall: RecallRecord, signal: Signal | None) -> dict[Member, bytes]:
    """Gives what a signal says of each memory. One that was missed gets a use, as if it had been shown."""
    if signal is None or not signal.sender.trust or (signal.used is None and not signal.reaction):
        return {}
    trace = codec.read_trace(recall.trace)
    of_pool, shown = chances(trace.weights, trace.features, eligible(recall)), list(recall.shown)
    seen = None if signal.used is None else _seen(recall, signal.used if signal.answered else ())
    chance = of_pool[shown]
    read = {index: _read(signal, trace.habits, chance, seen, place) for place, index in enumerate(shown)}
    read |= {index: (True, 1.0) for index, member in enumerate(recall.pool) if member.id in signal.missed}
    return {
        recall.pool[index]: write_entry(
            seq=codec.stored_hash(recall.id),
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
    if (own := past["entry"]["seq"] == codec.stored_hash(recall.id)).any():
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
    """Trains on a turn's first answer, or on a judge's reading of that, on the `recalls` of one source."""
    if any(each.judged for each in signals.values()):
        return _learn_readings(state, recalls, signals)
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
        estimate = estimate.settled(ANSWERS_FADE)
    askers = before.askers.after(sender.tag, at_home=_is_at_home(sender, recalls))
    return codec.write_state(
        replace(before, from_signals=estimate, reader=reader, choices=choices, askers=askers)
    )


def _learn_readings(state: bytes, recalls: Sequence[RecallRecord], signals: Mapping[str, Signal]) -> bytes:
    """A judge also reads what was not shown, so it tells which of a whole pool helps, or that none does."""
    read = [(each, signals[each.id]) for each in recalls if each.pool and each.id in signals]
    before, sender = codec.read_state(state), next(iter(signals.values())).sender
    if not (read and sender.trust and before.askers.admit(sender.tag)):
        return state
    estimate = before.from_signals
    for recall, signal in read:
        ids = {*((signal.used or ()) if signal.answered else ()), *signal.missed}
        needed = [index for index, member in enumerate(recall.pool) if member.id in ids]
        predicted = Prediction(estimate.weights, codec.read_trace(recall.trace).features, eligible(recall))
        # What may happen: one of the needed memories helps, or another one does, or none.
        by_candidate, chance = predicted.gradients(list(range(len(recall.pool)))), predicted.chances
        expected = np.array([*chance[needed], np.delete(chance, needed).sum(), 1 - chance.sum()])
        gradients = np.vstack(
            [by_candidate[needed], np.delete(by_candidate, needed, 0).sum(axis=0), -by_candidate.sum(axis=0)]
        )
        seen = np.array([*[1] * len(needed), 0, not needed]) / max(len(needed), 1)
        tags = sorted({codec.scope_tag(member.scope) for member in recall.pool})
        weight = sender.trust * plausibility.influence(before.choices, tags) / len(read)
        if weight > _NEGLIGIBLE:
            estimate = estimate.observing(expected, gradients, seen, weight)
    askers = before.askers.after(sender.tag, at_home=_is_at_home(sender, recalls))
    return codec.write_state(replace(before, from_signals=estimate.settled(ANSWERS_FADE), askers=askers))


def _is_at_home(sender: Sender, recalls: Sequence[RecallRecord]) -> bool:
    return sender.trust >= UNGRANTED and all(
        codec.rater_tag(each.user or "") == sender.tag and each.is_scope_of(each.user, member.scope)
        for each in recalls
        for member in each.pool
    )


def without_asker(window: bytes, user: str) -> bytes:
    """Takes what one user's answers said out of a memory's signal window."""
    past = read_window(window)
    theirs = past["entry"]["rater"] == codec.rater_tag(user)
    return write_window(past[~theirs]) if theirs.any() else window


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
