"""`reranker=` sets the starting order, and can never fail or stall a search."""

import math
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, OneValence
from tests.support.toy import QUERY, Toy, ToyAdapter, ids

POOL = [Candidate(f"m{n}", f"note {n}", 1 - n / 10) for n in range(6)]
VENDORS, REVERSED = ["m0", "m1", "m2"], ["m5", "m4", "m3"]


def backwards(query, texts):
    return range(len(texts))


def shown(bridge, **options):
    return [item.id for item in bridge.rank(QUERY, POOL, k=3, **options).items]


class SentenceTransformers:
    """Stand-ins with the three libraries' signatures."""

    def predict(self, pairs, show_progress_bar=None):
        assert show_progress_bar is False
        return np.array([float(text[-1]) for query, text in pairs if query == QUERY], np.float32)

    rank = __call__ = print


class FastEmbed:
    def rerank(self, query, documents):
        yield from backwards(query, documents)


class RerankersWithoutScores:
    def rank(self, query, docs, doc_ids):
        documents = [SimpleNamespace(doc_id=each) for each in reversed(doc_ids)]
        results = [SimpleNamespace(document=each, score=None, rank=n) for n, each in enumerate(documents, 1)]
        return SimpleNamespace(results=results)


def huge(query, texts):
    return [n * 1e307 for n in range(len(texts))]


@pytest.mark.parametrize("policy", [None, OneValence()])
@pytest.mark.parametrize(
    "reranker", [backwards, huge, SentenceTransformers(), FastEmbed(), RerankersWithoutScores()]
)
def test_its_order_is_served_before_any_feedback(ledger_path, reranker, policy):
    with Bridge(ledger_path, strict=True, reranker=reranker, policy=policy) as bridge:
        assert shown(bridge) == REVERSED


async def test_an_async_search_is_widened_and_scored_off_the_loop(ledger_path):
    threads, vendor = [], Toy()

    def reranker(query, texts):
        threads.append(threading.current_thread())
        return backwards(query, texts)

    with Bridge(ledger_path, strict=True, reranker=reranker) as bridge:
        hits = await bridge.wrap(vendor, adapter=ToyAdapter()).asearch(QUERY)
    assert vendor.limits == [30]
    assert ids(hits) == ids(vendor.search(QUERY, 30))[::-1][: len(hits)]
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()


def test_outcomes_overrule_it_and_a_preview_agrees(ledger_path):
    with Bridge(ledger_path, strict=True, reranker=backwards) as bridge:
        recall = bridge.rank(QUERY, POOL, k=3)
        bridge.outcome(recall, "wrong", memory_ids=["m5"])
        bridge.outcome(recall, "helpful", memory_ids=["m3"])
        now = shown(bridge)
        assert sorted(now) == ["m2", "m3", "m4"]
        assert now[0] == "m3"
    with Bridge(ledger_path, strict=True, reranker=backwards) as bridge:
        assert [item.id for item in bridge.preview(recall.id)[0].items[:3]] == now


@pytest.mark.parametrize(
    "reply",
    [
        None,
        3,
        "123456",
        [1, 2],
        [math.nan] * 6,
        [math.inf] * 6,
        ["a"] * 6,
        [[0, 1]] * 6,
        {0: 1},
        KeyError(QUERY),
    ],
)
def test_nonsense_and_errors_leave_the_rest_working(ledger_path, caplog, reply):
    def reranker(query, texts):
        texts.clear()
        if isinstance(reply, Exception):
            raise reply
        return reply

    with Bridge(ledger_path, reranker=reranker) as bridge:
        bridge.outcome(bridge.rank(QUERY, POOL), "wrong", memory_ids=["m0"])
        assert shown(bridge) == ["m1", "m2", "m3"]
    assert "Could not get the reranker's scores" in caplog.text
    assert QUERY not in caplog.text


def test_one_that_hangs_is_given_up_on_and_not_piled_upon(ledger_path, caplog):
    release, threads = threading.Event(), []

    def hangs(query, texts):
        threads.append(threading.current_thread())
        release.wait()
        return backwards(query, texts)

    with Bridge(ledger_path, reranker=hangs, reranker_timeout=0.01) as bridge:
        assert [shown(bridge) for _ in range(10)] == [VENDORS] * 10
        assert len(threads) <= 4
        assert "reranker_timeout=0.01" in caplog.text
        release.set()
        for thread in threads:
            thread.join()
        bridge._parts.searches.reranker._timeout = 60
        assert shown(bridge) == REVERSED


@pytest.mark.parametrize("first_fails", [True, False])
def test_pages_are_cut_from_one_order_when_it_is_flaky(ledger_path, first_fails):
    replies = [None, range(6)] if first_fails else [range(6), None]
    with Bridge(ledger_path, reranker=lambda query, texts: replies.pop(0)) as bridge:
        assert sorted(shown(bridge) + shown(bridge, offset=3)) == [each.id for each in POOL]


@pytest.mark.parametrize("options", [{"shadow": True}, {"holdout": 1}])
def test_the_vendors_order_is_served_without_asking_it(ledger_path, options):
    with Bridge(ledger_path, strict=True, reranker=lambda query, texts: 1 / 0, **options) as bridge:
        assert shown(bridge) == VENDORS


async def awaited(query, texts):
    """Never called."""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reranker": "cross-encoder/ms-marco-MiniLM-L6-v2"}, "loaded"),
        ({"reranker": FastEmbed}, "not a type"),
        ({"reranker": awaited}, "async"),
        ({"reranker": backwards, "reranker_timeout": 0}, "seconds above 0"),
        ({"reranker": backwards, "reranker_timeout": "1"}, "seconds above 0"),
    ],
)
def test_bad_options_are_refused(ledger_path, options, message):
    with pytest.raises(InvalidInputError, match=message):
        Bridge(ledger_path, **options)
