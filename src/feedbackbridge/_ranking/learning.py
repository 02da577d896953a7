"""Updates the model from one outcome."""

from collections.abc import Sequence

import numpy as np

from .._model.records import RecallRecord, Vote
from .codec import read_model, read_trace, write_model
from .evidence import value_of
from .meaning import Array
from .model import FLIPPED, NOTHING, SIZE, Model, chances, flip_rate
from .trace import eligible


def learn(state: bytes, recalls: Sequence[RecallRecord], votes: Sequence[Vote]) -> bytes:
    """Trains the model on the `votes` of one outcome, on the `recalls` of one source.

    A verdict on a turn is one observation, however many recalls it covers. Counted once for each, a few
    junk thumbs would pass the guard's test.
    """
    vote = votes[0]
    good, weight = value_of(vote) > 0, abs(value_of(vote)) * vote.trust
    lessons = [(recall, group) for recall in recalls if (group := _rated(recall, votes))]
    # That a memory is false says nothing of how to find relevant ones.
    falsity = vote.memory_id and vote.verdict in ("wrong", "stale")
    if not weight or falsity or not lessons:
        return state

    model = before = read_model(state)
    as_thumb = not vote.memory_id or vote.verdict == "helpful"
    prediction, agreement, share = 0.0, 0.0, 1 / len(lessons)
    for recall, group in lessons:
        shown, features = list(recall.shown), read_trace(recall.trace).features
        chance = chances(model.weights, features, eligible(recall)) + 1e-12
        # The guard must not be shown a prediction that has already learned from this outcome.
        foreseen = chance if model is before else chances(before.weights, features, eligible(recall))
        prediction += share * float(foreseen[shown].sum())
        model = _observe_group(model, features, chance, shown if as_thumb else group, good, share * weight)
        if vote.memory_id and vote.verdict != "missing" and len(shown) > 1:
            chosen = np.array([index in group for index in shown])
            agreement += share * (0.5 if good else -0.5) * float(foreseen[shown] @ (chosen - chosen.mean()))
            if good:
                model = _observe_choice(model, features[shown], chance[shown], chosen, share * weight)
    guard, of_thumb = before.guard.with_thumb(prediction, good, weight) if as_thumb else (before.guard, 0.0)
    return write_model(model.settled(guard.with_agreement(of_thumb + agreement, weight)))


def _rated(recall: RecallRecord, votes: Sequence[Vote]) -> list[int]:
    """The candidates that the votes name, or all of those shown."""
    named = {vote.memory_id for vote in votes if vote.recall_id == recall.id}
    if "" in named:
        return list(recall.shown)
    return [index for index, member in enumerate(recall.pool) if member.id in named]


def _observe_group(
    model: Model, features: Array, chance: Array, group: list[int], good: bool, weight: float
) -> Model:
    """The rater says whether the one that helps is in the group."""
    flipped, inside = flip_rate(model.weights), float(chance[group].sum())
    gradient = np.zeros(SIZE)
    gradient[:NOTHING] = chance[group] @ features[group] - inside * (chance @ features)
    gradient[NOTHING] = -inside * (1 - chance.sum())
    gradient[FLIPPED] = (1 - 2 * inside) * flipped
    expected = flipped + (1 - 2 * flipped) * inside
    return model.observing((1 - 2 * flipped) * gradient, good - expected, expected * (1 - expected) / weight)


def _observe_choice(model: Model, features: Array, chance: Array, chosen: Array, weight: float) -> Model:
    """The rater says which of those shown it was."""
    start, among = model.weights, np.maximum(chance / chance.sum(), 1e-4)
    gradients = np.zeros((len(among), SIZE))
    gradients[:, :NOTHING] = among[:, None] * (features - among @ features)
    for gradient, expected, seen in zip(gradients, among, chosen / chosen.sum(), strict=True):
        error = seen - expected - gradient @ (model.weights - start)
        model = model.observing(gradient, error, expected / weight)
    return model
