"""What answers do to the order: only as much as their reader is seen to choose, and never against a rater."""

import random
import statistics

import pytest

from feedbackbridge import Bridge, Candidate
from feedbackbridge._learning.state import read_state
from tests.support.toy import dump

HANDBOOK = {
    "refund": "Payments go back onto the original card within five days.",
    "shipping": "A courier collects every box at noon from our warehouse.",
    "password": "Recovery links arrive by email, valid during one hour.",
    "invoice": "Receipts showing your tax number sit under Billing.",
    "warranty": "Broken devices get repaired free over two years.",
    "discount": "Students save ten percent after showing their campus badge.",
}
ASIDES = ["urgent", "today", "again", "account", "order", "mobile", "website", "team", "problem"]


class Desk:
    """A retriever in random order, so only the answers can reveal which memory fits which question."""

    def __init__(self, bridge):
        self.bridge, self.random = bridge, random.Random(0)

    def ask(self, topic=None):
        self.topic = topic or self.random.choice(sorted(HANDBOOK))
        ids = self.random.sample(sorted(HANDBOOK), len(HANDBOOK))
        self.vendors = ids[:3]
        query = f"{self.topic} {' '.join(self.random.sample(ASIDES, 2))} {self.topic}s"
        self.recall = self.bridge.rank(
            query, [Candidate(each, HANDBOOK[each]) for each in ids], scope="all", k=3
        )
        return [item.id for item in self.recall.items]

    def run(self, turns, reader):
        for _ in range(turns):
            used = reader(self, self.ask())
            self.bridge.record_answer(self.recall.id, HANDBOOK.get(used, "Let me think about that."))

    def hit_rate(self):
        return statistics.fmean(self.ask()[0] == self.topic for _ in range(40))

    def serves_the_vendors_order(self):
        return all(self.ask() == self.vendors for _ in range(20))


def careful(desk, shown):
    return desk.topic if desk.topic in shown else shown[0]


def parrot(desk, shown):
    return shown[0]


@pytest.fixture(scope="module")
def trained_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    with Bridge(folder / "ledger.db", strict=True) as bridge:
        Desk(bridge).run(200, careful)
        bridge.flush()
        bridge.backup(folder / "copy.db")
    return folder / "copy.db"


@pytest.fixture
def trained(trained_file, ledger_path):
    ledger_path.write_bytes(trained_file.read_bytes())
    with Bridge(ledger_path, strict=True) as bridge:
        yield Desk(bridge)


@pytest.mark.slow
def test_answers_alone_teach_which_memory_fits(trained):
    assert trained.hit_rate() > 0.9  # the retriever's own order gives one in six
    assert trained.ask("refund")[0] == "refund"
    assert next(iter(trained.bridge.explain(trained.recall))).terms["similar uses"] > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "reader",
    [parrot, lambda desk, shown: None, lambda desk, shown: desk.random.choice(shown)],
    ids=["takes the first", "uses none", "takes any"],
)
def test_a_reader_that_does_not_choose_moves_nothing(bridge, reader):
    desk = Desk(bridge)
    desk.run(200, reader)
    assert desk.serves_the_vendors_order()


@pytest.mark.slow
def test_what_answers_taught_outlives_their_recalls_and_a_rebuild(trained):
    assert trained.bridge.prune(0) == 200
    trained.bridge.rebuild()
    assert trained.hit_rate() > 0.9


def test_answers_do_not_overrule_the_least_trusted_outcome(trained):
    found = [Candidate(each, text) for each, text in HANDBOOK.items()]

    def ask():
        with trained.bridge.turn(user="guest"):
            return trained.bridge.rank("refund refunds", found, scope="all", k=3)

    recall = ask()
    assert recall.items[0].id == "refund"
    trained.bridge.outcome(recall, "unhelpful", memory_ids=["refund"], trust=0.01)
    for _ in range(10):
        trained.bridge.record_answer((recall := ask()).id, HANDBOOK["refund"])
    assert recall.items[0].id != "refund"
    uses = {
        each.id: sum(term for name, term in each.terms.items() if "use" in name)
        for each in trained.bridge.explain(recall)
    }
    assert uses["refund"] <= statistics.median(uses.values())


def test_a_thumb_down_on_an_answer_that_used_nothing_is_learned_from(bridge):
    desk = Desk(bridge)
    for _ in range(5):
        desk.run(1, lambda desk, shown: None)
        bridge.outcome(desk.recall, False)
    bridge.flush()
    [(_, _, state)] = dump(bridge)["fb_blends"]
    assert round(read_state(state).standing.reports) == 5


def test_an_objection_turns_a_use_against_the_memory(trained):
    def uses_after(followup):
        found = [Candidate(each, text) for each, text in HANDBOOK.items()]
        recall = trained.bridge.rank("How is money returned?", found, scope=followup)
        trained.bridge.record_answer(recall.id, HANDBOOK["refund"])
        trained.bridge.record_followup(recall.id, followup)
        again = trained.bridge.explain(trained.bridge.rank("How is money returned?", found, scope=followup))
        return next(each.terms for each in again if each.id == "refund")

    thanked, neutral, objected = map(uses_after, ("Thanks, that helped!", "And parcels?", "That is wrong."))
    assert thanked["similar uses"] > neutral["similar uses"] > objected["similar uses"] == 0
    assert objected["similar non-uses"] < 0


def ask_beside(bridge, topic, intruder):
    """The retriever puts the intruder first for every question, and the right memory second."""
    others = [each for each in HANDBOOK if each != topic]
    found = [Candidate(each, HANDBOOK[each], 5 - n / 2) for n, each in enumerate([topic, *others])]
    return bridge.rank(
        f"Tell me about {topic}", [Candidate("intruder", intruder, 9), *found], scope="all", k=2
    )


def pages_after_answers_from_the_second(bridge, intruder):
    for topic in [*HANDBOOK] * 13:
        bridge.record_answer(ask_beside(bridge, topic, intruder), HANDBOOK[topic])
    return {topic: [item.id for item in ask_beside(bridge, topic, intruder).items] for topic in HANDBOOK}


def test_answers_that_always_use_the_second_memory_are_learned_from(bridge):
    pages = pages_after_answers_from_the_second(bridge, "Said hello")
    assert all(page[0] == topic for topic, page in pages.items())


def test_a_long_text_that_matches_everything_and_is_never_used_leaves_the_page(bridge):
    log = " ".join(f"Tell me about {topic}." for topic in HANDBOOK) * 60
    assert not any("intruder" in page for page in pages_after_answers_from_the_second(bridge, log).values())


def test_padding_earns_a_memory_nothing(trained):
    plain = "Parcels leave the depot on weekdays."
    padded = f"{plain} {' '.join(HANDBOOK.values())}"
    found = [
        *map(Candidate, HANDBOOK, HANDBOOK.values()),
        Candidate("plain", plain),
        Candidate("padded", padded),
    ]
    recall = trained.bridge.rank("Do parcels leave on weekdays?", found, scope="new")
    terms = {each.id: each.terms for each in trained.bridge.explain(recall)}
    assert terms["padded"]["shared words"] < terms["plain"]["shared words"]
    assert terms["padded"]["shared letters"] < terms["plain"]["shared letters"]
    assert terms["padded"]["length"] == terms["discount"]["length"]  # the longest of the others


def test_thumbs_do_not_teach_a_second_time_what_their_answers_taught(trained):
    def weights():
        trained.bridge.flush()
        [(_, _, state)] = dump(trained.bridge)["fb_blends"]
        return read_state(state).outcomes.estimate.weights

    before = weights()
    for _ in range(5):
        trained.run(1, lambda desk, shown: None)
        trained.bridge.outcome(trained.recall, False)
    assert weights() == pytest.approx(before)
    trained.run(1, careful)
    trained.bridge.outcome(trained.recall, True)
    assert weights() == pytest.approx(before)
    trained.run(1, careful)
    trained.bridge.outcome(trained.recall, True, memory_ids=[trained.topic])
    assert weights() != pytest.approx(before)


def test_one_thumb_down_may_be_a_slip_and_two_overrule_the_answers(trained):
    found = [Candidate(each, text) for each, text in HANDBOOK.items()]

    def ask():
        return trained.bridge.rank("refund refunds", found, scope="all", k=3)

    def lead_by_uses_after_a_thumb_down():
        trained.bridge.record_answer(recall := ask(), HANDBOOK["refund"])
        trained.bridge.outcome(recall, False)
        uses = {each.id: each.terms["similar uses"] for each in trained.bridge.explain(ask())}
        return uses.pop("refund") > max(uses.values())

    assert lead_by_uses_after_a_thumb_down()
    assert not lead_by_uses_after_a_thumb_down()
