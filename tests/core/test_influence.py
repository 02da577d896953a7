"""No rater or scope can spoil the order for the others, and a few honest thumbs are enough."""

import random
import statistics

import numpy as np
import pytest

from feedbackbridge import Bridge, Candidate, LearnedBlend
from feedbackbridge._learning.model import ORIGINS, PRIOR, Estimate
from feedbackbridge._learning.state import State, Track, read_state, read_summary, write_state
from tests.support.toy import ask, dump, order

WORDS = [random.Random(n).randbytes(3).hex() for n in range(300)]


class Shop:
    """A fair retriever. The right memory shares a word with the query, and is first half of the time."""

    def __init__(self, bridge):
        self.bridge, self.random = bridge, random.Random(1)

    def ask(self, scope):
        words = self.random.sample(WORDS, 9)
        place = self.random.choice([0, 0, 0, 0, 1, 3, 8, 8])  # 8 is beyond the candidates
        lead = 0.3 if place == 0 else 0
        found = [
            Candidate(word, f"note {word}", 0.6 + lead * (n == 0) - n / 50)
            for n, word in enumerate(words[:8])
        ]
        self.right, self.vendors = words[place], words[:2]
        self.recall = self.bridge.rank(f"about {self.right}", found, scope=scope, k=2)
        self.shown = [item.id for item in self.recall.items]
        return self.right in self.shown

    def thumbs(self, count, scope, raters, *, swapped=False):
        for n in range(count):
            hit = self.ask(scope)
            self.bridge.outcome(self.recall, hit != swapped, rater=raters and f"{scope} {n % raters}")

    def gain(self, scope):
        return statistics.fmean(self.ask(scope) - (self.right in self.vendors) for _ in range(80))


def confidence(bridge):
    return bridge.explain(ask(bridge, scope="probe")).recalls[0].confidence


@pytest.mark.slow
@pytest.mark.parametrize("raters", [None, 20])
def test_a_tenant_with_swapped_thumbs_leaves_the_others_the_vendors_order(bridge, raters):
    shop = Shop(bridge)
    shop.thumbs(150, "swapped", raters, swapped=True)
    for _ in range(30):
        shop.ask("bystander")
        assert shop.shown == shop.vendors


@pytest.mark.slow
def test_nor_does_it_take_away_what_the_others_gain(bridge):
    shop = Shop(bridge)
    for _ in range(15):
        shop.thumbs(10, "swapped", 5, swapped=True)
        shop.thumbs(4, "honest", 5)
    assert shop.gain("bystander") > 0.05


@pytest.mark.slow
def test_a_rater_who_names_memories_at_random_stops_counting(bridge):
    shop = Shop(bridge)
    for _ in range(150):
        shop.ask("shared")
        named = [shop.random.choice(shop.shown)]
        bridge.outcome(shop.recall, shop.random.random() < 0.5, memory_ids=named, rater="vandal")

    def place_after_a_vote(rater):
        bridge.outcome(ask(bridge, scope=rater), "helpful", memory_ids=["c"], rater=rater)
        queries = ("Where does Ana live?", "Which city does Ana live in?")
        return [order(ask(bridge, query, scope=rater)).index("c") for query in queries]

    # Where nobody else rates, its word still lifts a memory for its own query.
    assert place_after_a_vote("vandal") == [1, 2]
    bridge.outcome(ask(bridge, scope="vandal"), "unhelpful", memory_ids=["c"], rater="vandal")
    assert order(ask(bridge, scope="vandal")).index("c") == 2
    assert max(place_after_a_vote("newcomer")) < 2


@pytest.mark.slow
@pytest.mark.parametrize("others_rate", [False, True])
def test_nor_can_it_push_a_shared_memory_down_for_a_query_that_everyone_asks(bridge, others_rate):
    shop = Shop(bridge)
    for _ in range(150):
        shop.ask("elsewhere")
        named = [shop.random.choice(shop.shown)]
        bridge.outcome(shop.recall, shop.random.random() < 0.5, memory_ids=named, rater="vandal")
    if others_rate:
        bridge.outcome(ask(bridge), True, rater="guest", trust=0.5)
        bridge.outcome(ask(bridge), "helpful", memory_ids=["b"], rater="vandal")
    bridge.outcome(ask(bridge), "unhelpful", memory_ids=["a"], rater="vandal")
    assert order(ask(bridge))[0] == "a"


def test_an_operator_who_only_corrects_the_vendor_is_still_believed(bridge):
    for word in WORDS[:60]:
        bridge.outcome(ask(bridge, word, scope=word), "helpful", memory_ids=["c"], rater="operator", trust=1)
    bridge.outcome(ask(bridge), "helpful", memory_ids=["c"], rater="operator", trust=1)
    assert order(ask(bridge, "Which city does Ana live in?")).index("c") < 2


def test_no_weights_turn_the_vendors_order_on_its_head():
    poisoned = write_state(State(Track(Estimate(-10 * np.abs(PRIOR)))))
    assert (read_summary(poisoned).weights[ORIGINS == "vendor"] > 0).all()


def test_a_few_votes_with_almost_no_trust_do_not_outweigh_many(bridge):
    for n in range(30):
        bridge.outcome(ask(bridge), "helpful", memory_ids=["a"], rater=f"user {n}", trust=0.5)
    for n in range(3):
        bridge.outcome(ask(bridge), "unhelpful", memory_ids=["a"], rater=f"troll {n}", trust=0.01)
    assert order(ask(bridge))[0] == "a"


@pytest.mark.parametrize("step", [0, 0.01], ids=["one trust", "many trusts"])
def test_raters_who_repeat_a_verdict_on_one_turn_prove_no_more_than_one(bridge, step):
    shop = Shop(bridge)
    for _ in range(6):
        hit = shop.ask("shared")
        for n in range(10):
            bridge.outcome(shop.recall, hit, rater=f"user {n}", trust=1 - n * step)
    bridge.flush()
    [(_, _, state)] = dump(bridge)["fb_blends"]
    assert read_state(state).standing.reports <= (12 if step else 6)


@pytest.mark.slow
@pytest.mark.parametrize("good", [True, False])
def test_thumbs_of_one_kind_never_open_the_guard(bridge, good):
    shop = Shop(bridge)
    for n in range(127):
        shop.ask("shared")
        bridge.outcome(shop.recall, good, rater=f"user {n % 40}")
    assert confidence(bridge) == 0


@pytest.mark.parametrize(("raters", "opens"), [(15, True), (None, False)])
def test_a_few_thumbs_open_the_guard_only_if_they_come_from_several_raters(bridge, raters, opens):
    Shop(bridge).thumbs(15, "shared", raters)
    assert (confidence(bridge) > 0.9) == opens


def test_text_features_can_be_on_from_the_start(ledger_path):
    with Bridge(ledger_path, policy=LearnedBlend(text_features=True), strict=True) as bridge:
        assert Shop(bridge).gain("shared") > 0.05


def test_random_thumbs_spread_over_many_small_scopes_stop_moving_anything(bridge):
    shop = Shop(bridge)
    for n in range(100):  # too few in each scope, and from each rater, to judge any one of them
        shop.ask(f"user {n}")
        bridge.outcome(shop.recall, shop.random.random() < 0.5, rater=f"user {n}")
    for recall in [ask(bridge, scope="late") for _ in range(5)]:
        bridge.outcome(recall, False, rater="late")
    assert order(ask(bridge, scope="late")) == "abc"
