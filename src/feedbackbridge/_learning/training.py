"""Trains a source's state on one outcome."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._model.records import RecallRecord, Signal, Vote
from . import codec
from .evidence import value_of
from .meaning import Array
from .model import ANCHOR, FLIPPED, FROM_SIGNALS, NOTHING, OUTCOMES_FADE, WITHOUT_ANCHOR, Estimate
from .prediction import Prediction, chances, flip_rate
from .standing import Report, log_odds
from .state import State, Summary
from .trace import eligible

_LESSONS_KEPT = 256  # raters who repeat a verdict do so soon after it
_SURE = 0.7  # how often an honest choice follows the model and not chance
_CORRECTS_FIRST = 0.1  # the relative odds that someone who corrects names the first memory as helpful
_CHOICE_WEIGHT = 0.6  # one rater's choices are not independent, so each counts for less
# No rater or scope trains the weights more than all the others together. But a source may have little else,
# so the busiest one keeps this share of its weight.
_LEAST_WEIGHT = 0.25
_VAGUE_WEIGHT = 0.5  # a thumb alone also rates much that is not the memories
_NEGLIGIBLE = 1e-6
_ALONE = 0.95  # the share from which it is simply the source's only one


class _Lesson(NamedTuple):
    """What one outcome says of one recall."""

    features: Array
    eligible: Array
    shown: list[int]
    rated: list[int]
    """The candidates that it names, or that the answer used, or else all those shown."""


def learn(
    state: bytes,
    recalls: Sequence[RecallRecord],
    votes: Sequence[Vote],
    *,
    rater: str = "",
    signals: Mapping[str, Signal] | None = None,
) -> bytes:
    """Trains on the `votes` of one outcome, on the `recalls` of one source.

    A verdict on a turn is one observation, however many recalls it covers and however many raters repeat
    it. Counted once for each, a few junk thumbs would pass the guard's test.
    """
    vote = votes[0]
    good, weight = value_of(vote) > 0, abs(value_of(vote)) * vote.trust
    # A thumb down on an answer that used nothing still says that nothing shown helped.
    used = _rated(recalls, votes, signals or {})
    rated = used or ([] if good else _rated(recalls, votes, {}))
    # That a memory is false says nothing of how to find relevant ones.
    falsity = vote.memory_id and vote.verdict in ("wrong", "stale")
    if not weight or falsity or not rated:
        return state

    before = codec.read_state(state)
    person = codec.rater_tag(rater if vote.trust < 1 else _sole_owner(recalls, rater))
    if not before.raters.admit(person):
        return state
    answered = any(each.used is not None for each in (signals or {}).values())
    is_vague = not (vote.memory_id or answered)
    lessons = [_lesson(recall, group, before.reader.confidence) for recall, group in rated]
    served = codec.read_summary(state)
    report = _report(lessons, vote, served.weights)
    scopes = sorted({codec.scope_tag(recall.pool[index].scope) for recall, group in rated for index in group})
    # The outcomes that name no rater may come from anyone, so only their scopes are judged.
    raters = [codec.rater_tag(rater)] if rater else []
    known = {tag: before.standing(tag) for tag in (*raters, *scopes)}
    judged = {tag: known[tag][0].after(report, 1) for tag in raters}
    # A full-weight outcome has a tag of its own, or a slight one that came first could silence it.
    lesson_tag = codec.lesson_tag([(each.recall_id, each.memory_id) for each in votes], good, weight >= 1)
    if lesson_tag in np.frombuffer(before.lessons, "<u4"):
        return codec.write_state(before.with_standings(judged, 0)) if judged else state

    def believed(but: int | None = None) -> float:
        return weight * min((each.belief for tag, (each, _) in known.items() if tag != but), default=1.0)

    judged |= {tag: known[tag][0].after(report, believed(but=tag)) for tag in scopes}
    influence = weight * min(each.influence * _fair_weight(share) for each, share in known.values())
    balance = min(each.balance for each, _ in known.values())
    estimate = before.from_outcomes
    if is_vague:
        influence *= _VAGUE_WEIGHT
        estimate = estimate.hedged(influence * balance)
    if vote.memory_id or not (answered and before.reader.confidence):
        for lesson in lessons:
            estimate = _taught(estimate, lesson, vote, influence / len(lessons), balance)
    elif used and influence * balance > _NEGLIGIBLE:
        for lesson in lessons:
            estimate = _taught_beside_answer(
                estimate, lesson, good, influence * balance / len(lessons), served
            )
    new_rater = any(not known[tag][0].reports for tag in raters)
    after = replace(
        before.with_standings(judged, believed()),
        from_outcomes=estimate.settled(OUTCOMES_FADE),
        guard=before.guard.after(
            report, believed() * min(each.upright for each, _ in known.values()), new_rater=new_rater
        ),
        raters=before.raters.after(person),
        lessons=(lesson_tag.to_bytes(4, "little") + before.lessons)[: 4 * _LESSONS_KEPT],
    )
    return codec.write_state(after)


def _sole_owner(recalls: Sequence[RecallRecord], rater: str) -> str:
    """Gives the user or the rater who owns all that was found. What is said of that is one person's case."""
    person = recalls[0].user or rater
    is_own = all(each.is_scope_of(person, member.scope) for each in recalls for member in each.pool)
    return person if is_own else ""


def _fair_weight(share: float) -> float:
    return 1.0 if share > _ALONE or share <= 0.5 else max(_LEAST_WEIGHT, (1 - share) / share)


def without_outcomes(state: bytes) -> bytes:
    """Keeps only what signals taught, which a rebuild cannot get back once their recalls have expired."""
    before = codec.read_state(state)
    if not before.reader.answers:
        return b""
    return codec.write_state(
        State(
            from_signals=before.from_signals,
            reader=before.reader,
            choices=before.choices,
            askers=before.askers,
            tally=before.tally,
        )
    )


def _rated(
    recalls: Sequence[RecallRecord], votes: Sequence[Vote], signals: Mapping[str, Signal]
) -> list[tuple[RecallRecord, list[int]]]:
    """Finds the candidates that the votes are about, in each recall that has any."""
    rated = []
    for recall in recalls:
        ids = {vote.memory_id for vote in votes if vote.recall_id == recall.id}
        if "" in ids:
            used = signals[recall.id].used if recall.id in signals else None
            ids = set(recall.shown_ids if used is None else used)
        if group := [index for index, member in enumerate(recall.pool) if member.id in ids]:
            rated.append((recall, group))
    return rated


def _lesson(recall: RecallRecord, rated: list[int], by_signals: float) -> _Lesson:
    features = codec.read_trace(recall.trace).features
    features[:, FROM_SIGNALS[:NOTHING]] *= bool(by_signals)
    return _Lesson(features, eligible(recall), list(recall.shown), rated)


def _is_thumb(vote: Vote) -> bool:
    """Says whether a vote tells if any of the shown memories helped."""
    return not vote.memory_id or vote.verdict == "helpful"


def _report(lessons: Sequence[_Lesson], vote: Vote, weights: Array) -> Report:
    """Sets an outcome beside the predictions for it, none of which has yet learned from it."""
    good, predicted, honest, correcting = value_of(vote) > 0, 0.0, 0.0, 0.0
    anchored: list[float] = []
    for features, in_running, shown, rated in lessons:
        chance, by_anchor = chances(weights, features, in_running), chances(ANCHOR, features, in_running)
        predicted += float(chance[shown].sum()) / len(lessons)
        anchored += [float(np.sort(by_anchor)[-len(shown) :].sum())] * (by_anchor.argmax() in shown)
        if vote.memory_id and vote.verdict != "missing" and len(shown) > 1:
            by_evidence = chances(WITHOUT_ANCHOR, features, in_running)[shown]
            by_evidence[0] *= _CORRECTS_FIRST
            named = np.array([index in rated for index in shown])
            honest += _choice_odds(chance[shown], named, good) / len(lessons)
            correcting += _choice_odds(by_evidence, named, good) / len(lessons)
    favourite = log_odds(max(anchored)) if anchored else None
    return Report(good if _is_thumb(vote) else None, log_odds(predicted), favourite, honest, correcting)


def _choice_odds(chance: Array, named: Array, good: bool) -> float:
    """Compares the chance of naming these memories with that of naming them at random."""
    among = chance / chance.sum()
    expected = among if good else (1 - among) / (len(among) - 1)
    return _CHOICE_WEIGHT * math.log(1 - _SURE + _SURE * len(among) * float(expected[named].mean()))


def _taught(estimate: Estimate, lesson: _Lesson, vote: Vote, weight: float, balance: float) -> Estimate:
    if weight < _NEGLIGIBLE:
        return estimate
    features, in_running, shown, rated = lesson
    good, group = value_of(vote) > 0, shown if _is_thumb(vote) else rated
    expected, gradients = thumb_chances(Prediction(estimate.weights, features, in_running), group)
    if not vote.memory_id:
        weight *= balance
    estimate = estimate.observing(expected, gradients, np.array([good, not good]), weight)
    if good and vote.verdict != "missing" and len(rated) < len(shown):
        among, gradients = choice_chances(Prediction(estimate.weights, features, in_running), shown)
        chosen = np.array([index in rated for index in shown]) / len(rated)
        estimate = estimate.observing(among, gradients, chosen, weight)
    return estimate


def _taught_beside_answer(
    estimate: Estimate, lesson: _Lesson, good: bool, weight: float, served: Summary
) -> Estimate:
    """Learns only what a thumb adds to its answer: whether the memory that was used did help.

    The answer has already taught which one was used, or that none was. The lesson is taken at the weights in
    use, since a few thumbs alone leave their own far from those, and the two would combine badly.
    """
    features, in_running, shown, rated = lesson
    predicted, used = Prediction(served.weights, features, in_running), np.isin(shown, rated)
    helped, gradient = served.habits.use_helped(predicted.chances[shown], predicted.gradients(shown), used)
    expected, gradients = _as_voted(served.weights, helped, gradient)
    return estimate.observing_at(served.weights, expected, gradients, np.array([good, not good]), weight)


def thumb_chances(predicted: Prediction, group: list[int]) -> tuple[Array, Array]:
    """Gives the chances that a rater says yes and no to "one of these helped", and their gradients."""
    inside, gradient = float(predicted.chances[group].sum()), predicted.gradients(group).sum(axis=0)
    return _as_voted(predicted.weights, inside, gradient)


def _as_voted(weights: Array, inside: float, gradient: Array) -> tuple[Array, Array]:
    """Turns the chance that a yes is true into those of a yes and a no from raters who sometimes slip."""
    flipped = flip_rate(weights)
    gradient[FLIPPED] = (1 - 2 * inside) * flipped
    yes = flipped + (1 - 2 * flipped) * inside
    return np.array([yes, 1 - yes]), np.outer([1, -1], (1 - 2 * flipped) * gradient)


def choice_chances(predicted: Prediction, shown: list[int]) -> tuple[Array, Array]:
    """Gives the chance that each shown memory is the one that helps, if one does, and their gradients."""
    gradients, total = predicted.gradients(shown), predicted.chances[shown].sum()
    among = predicted.chances[shown] / total
    return among, (gradients - np.outer(among, gradients.sum(axis=0))) / total
