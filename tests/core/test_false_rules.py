"""Feedback that follows a steady false rule can be learned and predicted. Its reach is bounded."""

import random
import statistics

import pytest

from feedbackbridge import Candidate
from feedbackbridge._learning.state import read_state
from feedbackbridge._ledger.feedback import retraining
from feedbackbridge._model.text import scope_tag
from tests.support.toy import dump


class Library:
    """The right memory shares a word with the query, and is mostly first. Length means nothing."""

    def __init__(self, bridge):
        self.bridge, self.random = bridge, random.Random(0)

    def ask(self, scope):
        texts = [self.words(count) for count in self.random.sample(range(3, 20), 12)]
        found = [Candidate(text[:6], text, 0.6 - 0.1 * n**0.5) for n, text in enumerate(texts)]
        self.right, self.vendors = found[self.random.choice([0, 0, 0, 1, 2, 4])], found[:3]
        hint = self.right.id if self.random.random() < 0.5 else self.words(1)
        self.recall = self.bridge.rank(f"about {hint}", found, scope=scope, k=3)
        return self.right in self.recall.items

    def words(self, count):
        return " ".join(self.random.randbytes(3).hex() for _ in range(count))

    def prefer_the_shortest(self, by):
        self.ask("skewed")
        shortest = min(self.recall.items, key=lambda item: len(item.text))
        if by == "answers":
            self.bridge.record_answer(self.recall, shortest.text)
        else:
            self.bridge.outcome(self.recall, "helpful", memory_ids=[shortest.id])


def state_of(bridge):
    bridge.flush()
    [(_, _, state)] = dump(bridge)["fb_blends"]
    return read_state(state)


@pytest.mark.slow
@pytest.mark.parametrize("by", ["answers", "outcomes"])
def test_a_scope_that_prefers_short_memories_costs_a_bystander_little(bridge, by):
    library = Library(bridge)
    for _ in range(250):
        library.prefer_the_shortest(by)
    gains = [library.ask("bystander") - (library.right in library.vendors) for _ in range(100)]
    assert statistics.fmean(gains) > -0.05


@pytest.mark.slow
def test_its_answers_stop_training_once_another_scope_has_chosen_plausibly(bridge):
    library = Library(bridge)
    for _ in range(120):
        if library.ask("honest"):
            bridge.record_answer(library.recall, library.right.text)
        library.prefer_the_shortest("answers")
    before = state_of(bridge).answers.estimate.weights
    for _ in range(10):
        library.prefer_the_shortest("answers")
    assert state_of(bridge).answers.estimate.weights == pytest.approx(before, abs=1e-3)


@pytest.mark.parametrize("while_retraining", [False, True])
def test_erasing_a_scope_leaves_no_hash_of_its_name_in_the_model(bridge, while_retraining, monkeypatch):
    library = Library(bridge)
    for scope in ("ana", "ben"):
        library.ask(scope)
        bridge.record_answer(library.recall, library.recall.items[0].text)
    bridge.outcome(library.recall, True)
    if while_retraining:
        standing = retraining._standing

        def erase_first(*arguments):
            monkeypatch.undo()
            bridge.erase(scope="ana")
            return standing(*arguments)

        monkeypatch.setattr(retraining, "_standing", erase_first)
        bridge.rebuild()
    else:
        bridge.erase(scope="ana")
    assert state_of(bridge).answers.standings.rows["tag"].tolist() == [scope_tag("ben")]
