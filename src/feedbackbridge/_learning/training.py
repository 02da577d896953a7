"""Trains a source's state on one lesson: an outcome, or a reading of a turn's answer.

A lesson weighs its sender's trust times the reliability of the raters and scopes behind it. The constants
were chosen by hand, on the streams of docs/benchmarks.md.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._model.records import ERASED, PAGE, RecallRecord, Signal, Vote
from .._model.say import UNGRANTED
from .._model.text import rater_tag, scope_tag, stored_hash
from .cut import Bet
from .effects import Lesson
from .evidence import value_of
from .meaning import Array
from .model import (
    ANCHOR,
    ANSWERS_FADE,
    FLIPPED,
    FROM_SIGNALS,
    NOTHING,
    OUTCOMES_FADE,
    WITHOUT_ANCHOR,
    Estimate,
)
from .prediction import Prediction, chances, eligible, flip_rate, read_trace
from .reader import share_of_use
from .reliability import Report, choice_odds, log_odds, weight_in_training
from .state import State, Track, read_state, read_summary, write_state
from .switches import OFF, Mechanism
from .tally import PageReading, unpacked

_LESSONS_KEPT = 256  # raters who repeat a verdict do so soon after it
_CORRECTS_FIRST = 0.1  # the relative odds that someone who corrects names the first memory as helpful
_VAGUE_WEIGHT = 0.5  # a thumb alone also rates much that is not the memories
_NEW_RATER = 3  # what a rater's first outcome counts for, since several people are harder to fool than one
_INVERTED_AT = 1.0  # log odds of swapped thumbs at which the guard is shut, whatever else is known
_PROVEN = 4.0  # log odds from which a scope's answers bear the anchor out
_READ_BEYOND = 20  # unshown candidates of each recall that a judge is sure to be given
_NEGLIGIBLE = 1e-6


class _Page(NamedTuple):
    """A recall, as the model saw it."""

    features: Array
    eligible: Array
    shown: list[int]
    chosen: list[int]
    """The candidates that the lesson is about."""

    @classmethod
    def of(cls, recall: RecallRecord, memory_ids: Collection[str]) -> "_Page":
        features = read_trace(recall.trace).features
        return cls(features, eligible(recall), list(recall.shown), _indices(recall, memory_ids))

    @property
    def is_chosen(self) -> Array:
        """Has a value for each shown memory."""
        return np.array([index in self.chosen for index in self.shown], bool)

    def predicted(self, weights: Array) -> Prediction:
        return Prediction(weights, self.features, self.eligible)

    def chances(self, weights: Array) -> Array:
        return chances(weights, self.features, self.eligible)


def trained(stored: bytes, source: str, lesson: Lesson) -> bytes:
    """Trains one source's state. What an erased scope or rater said teaches nothing."""
    recalls = [recall for recall in lesson.recalls if recall.source == source and recall.scope != ERASED]
    if not recalls or lesson.rater.startswith(ERASED):
        return stored
    ids = {recall.id for recall in recalls}
    signals = {key: signal for key, signal in lesson.signals.items() if key in ids}
    state = before = read_state(stored)
    if lesson.votes:
        votes = [vote for vote in lesson.votes if vote.recall_id in ids]
        lesson = lesson._replace(recalls=recalls, signals=signals, votes=votes)
        state = _after_outcome(_tallied_by_name(state, lesson), lesson, read_summary(stored).weights)
    elif read := [(recall, signals[recall.id]) for recall in recalls if recall.id in signals]:
        if not lesson.seq and any(signal.judged for _, signal in read):
            # A replay has only the judge's reading, which must also stand in for the first one.
            state = _after_answer(state, [(recall, each._replace(judged=False)) for recall, each in read])
        state = _after_answer(_tallied_by_answer(state, read), read)
    return stored if state is before else write_state(state)


# Outcomes


def _after_outcome(state: State, lesson: Lesson, served: Array) -> State:
    """A verdict on a turn is one observation, however many recalls it covers and raters repeat it.

    Counted once for each, a few junk thumbs would pass the guard's test. `served` are the weights in use.
    """
    _, recalls, signals, votes, rater = lesson
    track, vote = state.outcomes, votes[0]
    good, trust = value_of(vote) > 0, abs(value_of(vote)) * vote.trust
    # A thumb down on an answer that used nothing still says that nothing shown helped.
    rated = _rated(recalls, votes, signals) or ([] if good else _rated(recalls, votes, {}))
    # That a memory is false says nothing of how to find relevant ones.
    falsity = vote.memory_id and vote.verdict in ("wrong", "stale")
    person = rater_tag(rater if vote.trust < 1 else _sole_owner(recalls, rater))
    if not trust or falsity or not rated or not track.teachers.admit(person):
        return state
    pages = [page for _, page in rated]
    if not state.answers.guard.confidence:
        pages = [page._replace(features=page.features * ~FROM_SIGNALS[:NOTHING]) for page in pages]
    report = _report(pages, vote, served)

    # The outcomes that name no rater may come from anyone, so only their scopes are judged.
    raters = [rater_tag(rater)] if rater else []
    scopes = sorted({scope_tag(recall.pool[n].scope) for recall, page in rated for n in page.chosen})
    known = {tag: track.standings.find(tag) for tag in (*raters, *scopes)}
    judged = {tag: known[tag].after(report, 1) for tag in raters}
    # A full-weight outcome has a tag of its own, or a slight one that came first could silence it.
    lesson_tag = stored_hash(repr(([(each.recall_id, each.memory_id) for each in votes], good, trust >= 1)))
    if lesson_tag in np.frombuffer(state.lessons, "<u4") and Mechanism.REPEATS not in OFF:
        if not judged:
            return state
        return state._replace(outcomes=track._replace(standings=track.standings.after(judged)))
    for scope in scopes:
        # A scope is not blamed for an unreliable rater, nor for another scope.
        others = min((each.reliability() for tag, each in known.items() if tag != scope), default=1.0)
        judged[scope] = known[scope].after(report, trust * others)

    weight, estimate = trust * weight_in_training(known.values()), track.estimate
    # Once answers train, they have told which memory was used, and a thumb would teach that a second time.
    if vote.memory_id or not (signals and state.answers.guard.confidence):
        balance = 1 if vote.memory_id else min(each.balance for each in known.values())
        estimate = _taught(estimate, pages, vote, weight * balance, is_vague=not (vote.memory_id or signals))
    standing = state.standing.after(report, weight)
    is_new = Mechanism.NEW_RATERS not in OFF and any(not known[tag].reports for tag in raters)
    reports = track.guard.reports + weight * (_NEW_RATER if is_new else 1)
    track = track._replace(
        estimate=estimate,
        # Swapped thumbs become predictable once they are learned from, so that alone is no proof.
        guard=track.guard.after(reports, standing.honest, at_most=_INVERTED_AT - standing.inverted),
        standings=track.standings.after(judged),
        teachers=track.teachers.after(person),
    )
    lessons = (lesson_tag.to_bytes(4, "little") + state.lessons)[: 4 * _LESSONS_KEPT]
    return state._replace(outcomes=track, standing=standing, lessons=lessons)


def _sole_owner(recalls: Sequence[RecallRecord], rater: str) -> str:
    """Gives the user or the rater who owns all that was found. What is said of that is one person's case."""
    person = recalls[0].user or rater
    is_own = all(each.is_scope_of(person, member.scope) for each in recalls for member in each.pool)
    return person if is_own else ""


def _rated(
    recalls: Sequence[RecallRecord], votes: Sequence[Vote], signals: Mapping[str, Signal]
) -> list[tuple[RecallRecord, _Page]]:
    """Finds what the votes name, or what the answer used, or else all shown, in each recall that has any."""
    rated = []
    for recall in recalls:
        ids = {vote.memory_id for vote in votes if vote.recall_id == recall.id}
        if "" in ids:
            used = signals[recall.id].used if recall.id in signals else None
            ids = set(recall.shown_ids if used is None else used)
        if (page := _Page.of(recall, ids)).chosen:
            rated.append((recall, page))
    return rated


def _is_thumb(vote: Vote) -> bool:
    """Says whether a vote tells if any of the shown memories helped."""
    return not vote.memory_id or vote.verdict == "helpful"


def _report(pages: Sequence[_Page], vote: Vote, weights: Array) -> Report:
    """Sets an outcome beside the predictions for it, none of which has yet learned from it."""
    good, predicted, honest, correcting = value_of(vote) > 0, 0.0, 0.0, 0.0
    anchored: list[float] = []
    for page in pages:
        shown, chance, by_anchor = page.shown, page.chances(weights), page.chances(ANCHOR)
        predicted += float(chance[shown].sum()) / len(pages)
        anchored += [float(np.sort(by_anchor)[-len(shown) :].sum())] * (by_anchor.argmax() in shown)
        if vote.memory_id and vote.verdict != "missing" and len(shown) > 1:
            by_evidence = page.chances(WITHOUT_ANCHOR)[shown]
            by_evidence[0] *= _CORRECTS_FIRST
            honest += choice_odds(chance[shown], page.is_chosen, good=good) / len(pages)
            correcting += choice_odds(by_evidence, page.is_chosen, good=good) / len(pages)
    favourite = log_odds(max(anchored)) if anchored else None
    return Report(honest, correcting, good if _is_thumb(vote) else None, log_odds(predicted), favourite)


def _taught(
    estimate: Estimate, pages: Sequence[_Page], vote: Vote, weight: float, *, is_vague: bool
) -> Estimate:
    if weight < _NEGLIGIBLE:
        return estimate
    if is_vague:
        weight *= 1 if Mechanism.VAGUE_THUMBS in OFF else _VAGUE_WEIGHT
        estimate = estimate if Mechanism.HEDGE in OFF else estimate.hedged(weight)
    good, weight = value_of(vote) > 0, weight / len(pages)
    is_choice = good and vote.verdict != "missing" and Mechanism.CHOICE not in OFF
    for page in pages:
        group = page.shown if _is_thumb(vote) else page.chosen
        expected, gradients = thumb_chances(page.predicted(estimate.weights), group)
        estimate = estimate.observing(expected, gradients, np.array([good, not good]), weight)
        if is_choice and len(page.chosen) < len(page.shown):
            among, gradients = choice_chances(page.predicted(estimate.weights), page.shown)
            estimate = estimate.observing(among, gradients, page.is_chosen / len(page.chosen), weight)
    return estimate.settled(OUTCOMES_FADE)


def thumb_chances(predicted: Prediction, group: list[int]) -> tuple[Array, Array]:
    """Gives the chances of a yes and a no to "one of these helped", from raters who slip, with gradients."""
    inside, gradient = float(predicted.chances[group].sum()), predicted.gradients(group).sum(axis=0)
    flipped = flip_rate(predicted.weights)
    gradient[FLIPPED] = (1 - 2 * inside) * flipped
    yes = flipped + (1 - 2 * flipped) * inside
    return np.array([yes, 1 - yes]), np.outer([1, -1], (1 - 2 * flipped) * gradient)


def choice_chances(predicted: Prediction, shown: list[int]) -> tuple[Array, Array]:
    """Gives the chance that each shown memory is the one that helps, if one does, and their gradients."""
    gradients, total = predicted.gradients(shown), predicted.chances[shown].sum()
    among = predicted.chances[shown] / total
    return among, (gradients - np.outer(among, gradients.sum(axis=0))) / total


# Answers

_Read = Sequence[tuple[RecallRecord, Signal]]


def _after_answer(state: State, read: _Read) -> State:
    sender, is_judged = read[0][1].sender, any(signal.judged for _, signal in read)
    if is_judged:
        lessons = [(recall, signal) for recall, signal in read if recall.pool]
    else:
        lessons = [(recall, signal) for recall, signal in read if recall.shown]
        # That one search had the answer says little of how the others were ordered.
        lessons = [(recall, signal) for recall, signal in lessons if signal.used] or lessons
    if not (lessons and sender.trust and state.answers.teachers.admit(sender.tag)):
        return state
    before = state.answers.estimate
    for recall, signal in lessons:
        learn = _after_judge if is_judged else _after_words
        state = learn(state, recall, signal, sender.trust / len(lessons))
    at_home = sender.trust >= UNGRANTED and all(_is_own(recall, sender.tag) for recall, _ in read)
    track = state.answers
    track = track._replace(
        estimate=before if track.estimate is before else track.estimate.settled(ANSWERS_FADE),
        teachers=track.teachers.after(sender.tag, at_home=at_home),
    )
    return state._replace(answers=track)


def _after_words(state: State, recall: RecallRecord, signal: Signal, trust: float) -> State:
    """Words tell which of the shown memories were used, by choice or out of habit."""
    track, reader, page = state.answers, state.reader, _Page.of(recall, signal.used or ())
    scopes = sorted({scope_tag(recall.pool[index].scope) for index in page.shown})
    if (weight := trust * _reliability(track, scopes)) > _NEGLIGIBLE:
        predicted, habits = page.predicted(track.estimate.weights), reader.habits
        chance, seen = predicted.chances[page.shown], share_of_use(page.is_chosen)
        gradients = habits.use_gradients(predicted.gradients(page.shown))
        reader = reader.after(chance, seen, weight)
        track = track._replace(
            estimate=track.estimate.observing(habits.uses(chance), gradients, seen, weight),
            guard=track.guard.after(reader.answers, reader.proof(track.guard.confidence)),
        )
    if len(page.shown) > 1 and page.is_chosen.any():
        # Answers that follow any steady rule, such as "take the shortest", are predictable once they are
        # learned from. So their scopes are judged by the anchor, which learns nothing.
        odds = choice_odds(page.chances(ANCHOR)[page.shown], page.is_chosen)
        judged = {tag: track.standings.find(tag).after(Report(odds, odds), 1) for tag in scopes}
        track = track._replace(standings=track.standings.after(judged))
    return state._replace(answers=track, reader=reader)


def _after_judge(state: State, recall: RecallRecord, signal: Signal, trust: float) -> State:
    """A judge also reads what was not shown, so it tells which of a whole pool helps, or that none does."""
    track, scopes = state.answers, {scope_tag(member.scope) for member in recall.pool}
    if (weight := trust * _reliability(track, scopes)) <= _NEGLIGIBLE:
        return state
    page = _Page.of(recall, {*((signal.used or ()) if signal.answered else ()), *signal.missed})
    predicted, needed = page.predicted(track.estimate.weights), page.chosen
    # What may happen: one of the needed memories helps, or another one does, or none.
    by_candidate, chance = predicted.gradients(list(range(len(recall.pool)))), predicted.chances
    expected = np.array([*chance[needed], np.delete(chance, needed).sum(), 1 - chance.sum()])
    gradients = np.vstack(
        [by_candidate[needed], np.delete(by_candidate, needed, 0).sum(axis=0), -by_candidate.sum(axis=0)]
    )
    seen = np.array([*[1] * len(needed), 0, not needed]) / max(len(needed), 1)
    estimate = track.estimate.observing(expected, gradients, seen, weight)
    return state._replace(answers=track._replace(estimate=estimate))


def _reliability(answers: Track, scopes: Collection[int]) -> float:
    if answers.standings.most_honest < _PROVEN or Mechanism.RELIABLE_ANSWERS in OFF:
        return 1.0  # no scope bears the anchor out, so it may be the anchor that is wrong
    return weight_in_training(map(answers.standings.find, scopes))


def _is_own(recall: RecallRecord, person: int) -> bool:
    return all(
        rater_tag(recall.user or "") == person and recall.is_scope_of(recall.user, scope)
        for scope in {member.scope for member in recall.pool}
    )


# The cut


def _tallied_by_answer(state: State, read: _Read) -> State:
    sender = read[0][1].sender
    track = _tallied(state.answers, read, sender.tag) if sender.trust else None
    return state._replace(answers=track) if track else state


def _tallied_by_name(state: State, lesson: Lesson) -> State:
    """An outcome that names what helped counts like an answer's words: it tells only of what was shown."""
    helped = [vote for vote in lesson.votes if vote.memory_id and vote.verdict == "helpful" and vote.trust]
    if not helped:
        return state
    read = [
        (recall, Signal(recall.id, tuple(vote.memory_id for vote in helped if vote.recall_id == recall.id)))
        for recall in lesson.recalls
    ]
    sender = rater_tag(lesson.rater) if helped[0].trust < 1 else 0
    track = _tallied(state.outcomes, read, sender, by_name=True)
    return state._replace(outcomes=track) if track else state


def _tallied(track: Track, read: _Read, sender: int, *, by_name: bool = False) -> Track | None:
    """Counts the recalls that were served with `trim` on. None if there is nothing to count."""
    bets = [
        (each, signal, Bet(*bet)) for each, signal in read if (bet := each.context.get(PAGE, {}).get("bet"))
    ]
    if not (bets and track.teachers.admit(sender)):
        return None
    tally = replace(unpacked(track.tally), by_name=by_name)
    person = 0 if sender == track.teachers.dominant else sender
    for recall, signal, bet in bets:
        found = _indices(recall, {*(signal.used or ()), *signal.missed})
        if signal.judged:
            given = recall.order[: len(recall.shown) + _READ_BEYOND]
            tally = tally.after_judge(bet, PageReading(recall.at, given, found, person), recall.vendor_page)
        else:
            tally = tally.after_words(bet, PageReading(recall.at, recall.shown, found, person))
    return track._replace(tally=tally.packed())


def _indices(recall: RecallRecord, memory_ids: Collection[str]) -> list[int]:
    return [index for index, member in enumerate(recall.pool) if member.id in memory_ids]
