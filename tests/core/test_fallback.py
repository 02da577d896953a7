"""The model falls back on the vendor's order when right answers change, and discounts its favourites."""

import random
import statistics

import pytest

from feedbackbridge import Candidate


class Desk:
    """Below the vendor's first result lie a memory with both of the query's words, and a decoy with one."""

    def __init__(self, bridge):
        self.bridge, self.random = bridge, random.Random(0)

    def found(self):
        self.words = words = [self.random.randbytes(3).hex() for _ in range(8)]
        self.matching, decoy = self.random.sample(words[1:4], 2)
        self.query = f"{self.matching} {self.random.randbytes(3).hex()}"
        texts = {self.matching: self.query, decoy: f"{self.matching} {decoy}"}
        return [
            Candidate(word, texts.get(word, f"{word} {word}"), 0.6 - n / 100) for n, word in enumerate(words)
        ]

    def search(self, found, k=2):
        self.recall = self.bridge.rank(self.query, found, k=k)
        return [item.id for item in self.recall.items]

    def turns(self, count, *, changed=0.0, names=True):
        """Rates that many searches. In the share that has `changed`, the vendor's first is the right one."""
        for _ in range(count):
            shown = self.search(self.found())
            right = self.words[0] if self.random.random() < changed else self.matching
            helped = right in shown and self.random.random() < 0.8
            self.bridge.outcome(self.recall, helped, memory_ids=[right] if helped and names else None)

    def share_shown(self):
        """Gives how often the vendor's first is shown, and how often the matching memory is."""
        pages = [(self.search(self.found()), self.words[0], self.matching) for _ in range(20)]
        return [statistics.fmean(page[n] in page[0] for page in pages) for n in (1, 2)]


@pytest.mark.slow
def test_the_vendors_first_result_returns_to_the_page_once_it_is_often_right(bridge):
    desk = Desk(bridge)
    desk.turns(100)
    assert desk.share_shown() == [0, 1]
    desk.turns(100, changed=0.35)
    assert desk.share_shown() == [1, 1]


@pytest.mark.slow
def test_thumbs_alone_keep_the_vendors_first_result_on_the_page(bridge):
    desk = Desk(bridge)
    desk.turns(40)
    desk.turns(300, names=False)
    assert desk.share_shown() == [1, 1]


@pytest.mark.slow
def test_but_not_against_thumbs_on_that_very_query(bridge):
    desk = Desk(bridge)
    desk.turns(40)
    desk.turns(300, names=False)
    found = desk.found()
    for _ in range(6):
        if found[0].id in desk.search(found):
            bridge.outcome(desk.recall, False)
    assert found[0].id not in desk.search(found)


@pytest.mark.parametrize(("trust", "discounted"), [(1, True), (0.01, False)])
def test_a_memory_that_the_vendor_finds_for_every_query_is_discounted(bridge, trust, discounted):
    desk, favourite = Desk(bridge), Candidate("favourite", "A note on everything.", 0.7)
    desk.turns(40)
    for _ in range(10):
        desk.search([favourite, *desk.found()], k=9)
        bridge.outcome(desk.recall, "helpful", memory_ids=[desk.matching], rater="guest", trust=trust)
    desk.search([favourite, *desk.found()])
    terms = {each.id: each.terms["found for unlike queries"] for each in bridge.explain(desk.recall)}
    assert (terms.pop("favourite") < -0.5) == discounted
    assert max(map(abs, terms.values())) < 0.5
