"""The learned blend, its guard, similarity, and the alternative policies, on simulated traffic."""

import random
import statistics
from zlib import crc32

import numpy as np
import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, LearnedBlend, OneValence
from feedbackbridge._learning.windows import BUCKET_SIZES
from tests.support.toy import QUERY, UNRELATED, ask, dump, order, pool

TOPICS = ["refund", "shipping", "password", "invoice", "warranty", "discount"]
WORDS = ["urgent", "today", "again", "account", "order", "parcel", "mobile", "website", "team", "problem"]


class Helpdesk:
    """A retriever that puts the right memory anywhere among its first five. Only outcomes reveal it."""

    def __init__(self, bridge, seed=0):
        self.bridge, self.random = bridge, random.Random(seed)
        self.answers = dict(zip(TOPICS, "abcdef", strict=True))

    def ask(self, scope="desk"):
        topic = self.random.choice(TOPICS)
        self.right = self.answers[topic]
        ids = self.random.sample([each for each in "abcdefghij" if each != self.right], 9)
        ids.insert(self.random.randrange(5), self.right)
        self.vendors = "".join(ids[:2])
        query = f"{topic} {' '.join(self.random.sample(WORDS, 2))} {topic}s"
        return ask(self.bridge, query, pool(ids), scope=scope, k=2)

    def run(self, count, report):
        """The share of the last hundred recalls that showed the right memory."""
        hits = []
        for _ in range(count):
            recall = self.ask()
            hits.append(self.right in order(recall))
            self.receipt = report(recall, hits[-1])
        return statistics.fmean(hits[-100:])

    def cite(self, recall, hit):
        return self.bridge.outcome(recall, hit, memory_ids=[self.right] if hit else None)


def confidence(bridge):
    return bridge.explain(ask(bridge)).recalls[0].confidence


@pytest.mark.slow
def test_thumbs_alone_teach_which_memory_answers_which_query(bridge):
    assert Helpdesk(bridge).run(400, bridge.outcome) > 0.8  # the retriever's own order gives 0.4
    assert confidence(bridge) > 0.9


@pytest.mark.slow
def test_junk_thumbs_leave_the_vendors_order(bridge):
    desk = Helpdesk(bridge)
    desk.run(400, lambda recall, _: bridge.outcome(recall, desk.random.random() < 0.5))
    assert all(order(desk.ask()) == desk.vendors for _ in range(50))


@pytest.mark.slow
def test_old_evidence_gives_way_when_the_answers_change(bridge):
    desk = Helpdesk(bridge)
    assert desk.run(300, desk.cite) > 0.9
    desk.answers = dict(zip(TOPICS, "jihgab", strict=True))
    assert desk.run(300, desk.cite) > 0.8


def test_a_memory_pinned_by_name_sinks_once_it_keeps_failing(bridge):
    for _ in range(10):
        bridge.outcome(ask(bridge, k=1), "helpful", memory_ids=["a"])
    shown = ""
    for _ in range(20):
        recall = ask(bridge, k=1)
        shown += order(recall)
        bridge.outcome(recall, order(recall) == "b")
    assert shown.startswith("aa")
    assert shown.endswith("bb")


@pytest.mark.slow
def test_a_named_outcome_acts_at_once_under_a_trained_blend(bridge):
    desk = Helpdesk(bridge)
    desk.run(200, desk.cite)
    assert confidence(bridge) > 0.9
    recall = ask(bridge, k=6)
    last = order(recall)[-1]
    receipt = bridge.outcome(recall, "helpful", memory_ids=[last])
    for query in (QUERY, "Which city does Ana live in?"):
        assert order(ask(bridge, query, k=6)).index(last) < 5
    bridge.retract(receipt)
    assert order(ask(bridge, k=6)) == order(recall)


def test_a_rebuild_reproduces_the_weights_and_clears_a_retractions_residue(bridge):
    def weights():
        return [state for _, _, state in dump(bridge)["fb_blends"]]

    desk = Helpdesk(bridge)
    desk.run(60, desk.cite)
    learned = weights()
    desk.run(1, desk.cite)
    bridge.retract(desk.receipt)
    assert weights() != learned
    bridge.rebuild()
    assert weights() == learned


def test_toggling_a_vote_does_not_steer_the_weights(bridge):
    recall = ask(bridge)
    bridge.outcome(recall, True)
    [(_, _, learned)] = dump(bridge)["fb_blends"]
    for n in range(10):
        bridge.outcome(recall, n % 2 == 1)
    assert dump(bridge)["fb_blends"][0][2] == learned


@pytest.mark.slow
def test_what_a_search_reads_is_bounded_and_refills_on_retraction(bridge):
    def size():
        return max(len(row[3]) for row in dump(bridge)["fb_evidence"])

    def rate(count):
        return [bridge.outcome(ask(bridge, k=1), "helpful", memory_ids=["a"]) for _ in range(count)]

    rate(max(BUCKET_SIZES))
    full, before = size(), dump(bridge)["fb_evidence"]
    receipts = rate(100)
    assert size() == full
    for receipt in receipts:
        bridge.retract(receipt)
    assert dump(bridge)["fb_evidence"] == before


def test_graded_outcomes_are_proportional(bridge):
    def term(value):
        bridge.outcome(ask(bridge, scope=str(value)), value, memory_ids=["c"])
        [rated] = [each for each in bridge.explain(ask(bridge, scope=str(value))) if each.id == "c"]
        return rated.terms["named outcomes"]

    assert term(0.5) == pytest.approx(term(1) / 2) == pytest.approx(-term(-0.5))
    assert term(0) == 0


@pytest.mark.parametrize(
    ("query", "paraphrase", "unrelated"),
    [
        ("アナはどこに住んでいますか", "アナは今どこに住んでいるの", "プリンターのインクの予算は"),
        ("安娜住在哪里", "安娜现在住在哪个城市", "打印机墨水的预算是多少"),
        ("อันนาอาศัยอยู่ที่ไหน", "ตอนนี้อันนาอาศัยอยู่เมืองไหน", "งบประมาณหมึกพิมพ์เท่าไร"),
        ("안나는 어디에 살아요?", "안나는 지금 어디에 살고 있어요", "프린터 잉크 예산은 얼마입니까"),
        ("Где живёт Анна?", "В каком городе живёт Анна", "Какой бюджет на чернила?"),
        ("أين تسكن آنا؟", "في أي مدينة تسكن آنا", "ما ميزانية حبر الطابعة؟"),
        ("आना कहाँ रहती है?", "आना किस शहर में रहती है", "स्याही का बजट कितना होगा"),
        ("What is the refund policy?", "refund policies", "What is the capital of France?"),
    ],
    ids=["ja", "zh", "th", "ko", "ru", "ar", "hi", "en"],
)
def test_similarity_works_in_any_script(bridge, query, paraphrase, unrelated):
    bridge.outcome(ask(bridge, query), "helpful", memory_ids=["c"])
    assert order(ask(bridge, paraphrase)).index("c") < 2
    assert order(ask(bridge, unrelated, k=6)) == "abcdef"


def test_long_queries_do_not_all_look_alike(bridge):
    draw = random.Random(0)
    first, second = (" ".join(draw.randbytes(3).hex() for _ in range(3000)) for _ in range(2))
    bridge.outcome(ask(bridge, first), "helpful", memory_ids=["c"])
    assert order(ask(bridge, f"{first} thanks")).index("c") < 2
    assert order(ask(bridge, second)) == "abc"


SYNONYM = "Home address, please"


def embedder(salt=0, dimensions=64, offset=0):
    def embed(text):
        seed = crc32((QUERY if text == SYNONYM else text).encode()) + salt
        return (np.random.default_rng(seed).normal(size=dimensions) + offset).tolist()

    return embed


def langchain_model():
    from langchain_core.embeddings import Embeddings

    class Model(Embeddings):
        embed_query = staticmethod(embedder())
        embed_documents = None

    return Model()


def llamaindex_model():
    from llama_index.core.embeddings import MockEmbedding

    class Model(MockEmbedding):
        def _get_query_embedding(self, query):
            return embedder()(query)

    return Model(embed_dim=64)


@pytest.mark.parametrize(
    "model",
    [
        embedder,
        lambda: embedder(offset=3),
        pytest.param(langchain_model, marks=pytest.mark.external),
        pytest.param(llamaindex_model, marks=pytest.mark.external),
    ],
    ids=["function", "narrow cone", "langchain", "llamaindex"],
)
def test_an_embedder_finds_paraphrases_that_share_no_word(ledger_path, model):
    with Bridge(ledger_path, embedder=model(), strict=True) as bridge:
        bridge.outcome(ask(bridge), "helpful", memory_ids=["c"])
        assert order(ask(bridge, SYNONYM)).index("c") < 2
        assert order(ask(bridge, UNRELATED)) == "abc"


@pytest.mark.parametrize(
    "other", [None, embedder(salt=1), embedder(dimensions=7)], ids=["none", "salt", "size"]
)
def test_changing_the_embedder_falls_back_on_words_and_loses_nothing(ledger_path, other):
    with Bridge(ledger_path, embedder=embedder(), strict=True) as first:
        first.outcome(ask(first), "helpful", memory_ids=["c"])
        with Bridge(ledger_path, embedder=other, strict=True) as second:
            assert order(ask(second, "Which city does Ana live in?")).index("c") < 2
            assert order(ask(second, SYNONYM)) == "abc"
            second.rebuild()
        assert order(ask(first, SYNONYM)).index("c") < 2


def test_a_failing_embedder_costs_only_its_own_gain(ledger_path, caplog):
    with Bridge(ledger_path, embedder=lambda text: [float("nan")]) as bridge:
        bridge.outcome(ask(bridge), "helpful", memory_ids=["c"])
        assert order(ask(bridge)).index("c") < 2
    assert "finite numbers" in caplog.text


def test_one_valence_is_the_plain_multiplier_for_every_query(ledger_path):
    with Bridge(ledger_path, policy=OneValence(alpha=0.5, step=0.4), strict=True) as bridge:
        for verdict in (True, True, False):
            bridge.outcome(ask(bridge, k=6), verdict, memory_ids=["b"])
        scores = {each.id: each.score for each in bridge.explain(ask(bridge, UNRELATED))}
    valence = 0.64 + 0.4 * (-1 - 0.64)
    assert scores["b"] / scores["a"] == pytest.approx(0.8 * (1 + 0.5 * valence) / 0.9, abs=1e-3)


def test_counting_retrievals_is_an_option(ledger_path):
    with Bridge(ledger_path, policy=LearnedBlend(popularity=0.5), strict=True) as bridge:
        for _ in range(30):
            ask(bridge, candidates=pool("d"))
        assert order(ask(bridge))[0] == "d"
        assert order(ask(bridge, scope="ben")) == "abc"


@pytest.mark.parametrize("settings", [{"alpha": -1}, {"step": 2}, {"popularity": float("nan")}], ids=str)
def test_a_policy_refuses_bad_settings(settings):
    with pytest.raises(InvalidInputError, match=next(iter(settings))):
        OneValence(**settings)


def test_explain_gives_positions_terms_and_the_outcomes_behind_them(bridge):
    lifted = bridge.outcome(ask(bridge), "helpful", memory_ids=["c"], rater="eva", trust=1, reason="spot on")
    hold = bridge.outcome(ask(bridge, UNRELATED), "stale", memory_ids=["a"], reason="moved")
    recall = ask(bridge, "Which city does Ana live in?", k=2)
    bridge.outcome(recall, "unhelpful", memory_ids=["c"])  # too late to have counted
    explained = {each.id: each for each in bridge.explain(recall)}
    a, c = explained["a"], explained["c"]
    assert (c.vendor_position, c.final_position, c.shown, c.vendor_score) == (3, 1, True, 0.7)
    assert c.terms["named outcomes"] > 0
    assert [(past.id, past.query, past.rater, past.named) for past in c.outcomes] == [
        (lifted.id, QUERY, "eva", True)
    ]
    assert (a.withheld, a.final_position, a.why, a.outcomes[0].id) == (True, None, "reported stale", hold.id)
    assert "withheld" in str(bridge.explain(recall))


@pytest.mark.slow
def test_a_trained_blends_terms_add_up_to_its_order(bridge):
    desk = Helpdesk(bridge)
    desk.run(200, bridge.outcome)
    explained = list(bridge.explain(desk.ask()))
    scores = [each.score for each in explained]
    assert scores == pytest.approx(sorted(scores, reverse=True), abs=0.02)
    assert explained[0].terms["similar successes"] > 0
    assert explained[0].outcomes


def test_a_preview_ranks_again_and_records_nothing(bridge):
    recall = ask(bridge)
    bridge.outcome(recall, "helpful", memory_ids=["c"])
    before = dump(bridge)
    [again] = bridge.preview(recall)
    assert dump(bridge) == before
    assert order(again) == order(ask(bridge, k=6))


def test_a_verdict_on_an_id_without_text_holds_for_any_text(bridge):
    bridge.outcome(ask(bridge, candidates=[Candidate("a"), Candidate("b")]), "stale", memory_ids=["a"])
    assert order(ask(bridge)) == "bcd"
