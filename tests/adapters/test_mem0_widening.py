"""What Mem0 is asked for beyond the caller's own search: on the real engine, and on the hosted stand-in."""

import inspect
import json

import pytest
from mem0 import AsyncMemoryClient, MemoryClient

from feedbackbridge import Bridge
from tests.support.desk import Knows
from tests.support.mem0_platform import Mem0Platform

QUERY, ANA = "What should I make for dinner tonight?", {"user_id": "ana"}
ALLERGY = "Is allergic to peanuts"


def rounded(result):
    """The store's scores vary in their last digits."""
    return json.loads(
        json.dumps(result["results"]), parse_float=lambda text: pytest.approx(float(text), abs=1e-5)
    )


def texts(result):
    return [hit["memory"] for hit in result["results"]]


@pytest.fixture
def judged(ledger_path, mem0):
    for text in ("Loves Thai food", "Cooks on Sundays", ALLERGY, "Drives a Honda Civic"):
        mem0.add(text, user_id="ana", infer=False)
    assert ALLERGY not in texts(mem0.search(QUERY, filters=ANA))
    with Bridge(ledger_path, strict=True, judge=Knows({QUERY: [ALLERGY]})) as bridge:
        memory = bridge.wrap(mem0)
        hits = memory.search(QUERY, filters=ANA)
        assert hits["results"] == rounded(mem0.search(QUERY, filters=ANA))
        bridge.record_answer(hits, "Try satay.")
        bridge.flush()
        yield memory


def test_a_needed_fact_comes_from_under_the_default_threshold(judged, mem0):
    own, ours = rounded(mem0.search(QUERY, filters=ANA)), judged.search(QUERY, filters=ANA)["results"]
    assert (ours[0]["memory"], ours[0].keys(), ours[1:]) == (ALLERGY, own[0].keys(), own)
    explained = [client.search(QUERY, filters=ANA, explain=True) for client in (mem0, judged)]
    assert explained[1]["results"][1:] == rounded(explained[0])


@pytest.mark.parametrize("threshold", [0.1, 0.15])
def test_never_from_under_the_caller_s_own(judged, mem0, threshold):
    own, ours = (client.search(QUERY, filters=ANA, threshold=threshold) for client in (mem0, judged))
    assert texts(ours) == texts(own)


def test_mem0_s_reranker_scores_only_what_the_caller_could_be_shown(bridge, mem0):
    scored = []

    class Counting:
        def rerank(self, query, documents, top_k):
            scored.extend(documents)
            return [each | {"rerank_score": -n} for n, each in enumerate(reversed(documents))][:top_k]

    mem0.reranker, memory = Counting(), bridge.wrap(mem0)
    for n in range(40):
        mem0.add(f"Had dinner number {n} tonight", user_id="ana", infer=False)
    own = memory.search(QUERY, filters=ANA, top_k=5, rerank=True)
    bridge.outcome(own, "missing", memory_ids=["one that has expired"])
    scored.clear()
    assert texts(memory.search(QUERY, filters=ANA, top_k=5, rerank=True)) == texts(own)
    assert len(scored) == 5

    bridge.outcome(own, "stale", memory_ids=[own["results"][0]["id"]])
    scored.clear()
    refilled = memory.search(QUERY, filters=ANA, top_k=5, rerank=True)
    assert (texts(refilled)[:4], len(scored)) == (texts(own)[1:], 6)
    assert refilled["results"][4].keys() == own["results"][0].keys()


@pytest.fixture
def server():
    with Mem0Platform() as started:
        for n in range(40):
            started.store(f"Had dinner number {n}", {}, user_id="ana")
        yield started


@pytest.mark.parametrize("kind", [MemoryClient, AsyncMemoryClient])
@pytest.mark.parametrize(
    ("decay", "options", "max_fetch", "counts"),
    [
        (False, {}, None, [3, 30, 500, 30]),
        (False, {"rerank": True}, None, [3, 30, 30]),
        (True, {}, None, [3, 3, 3]),
        (True, {}, 100, [3, 30, 30]),
    ],
)
async def test_hosted_searches_are_not_multiplied(
    server, ledger_path, kind, decay, options, max_fetch, counts
):
    async def search():
        result = memory.search(QUERY, filters=ANA, top_k=3, **options)
        return await result if inspect.isawaitable(result) else result

    server.decay = decay
    async with Bridge(ledger_path, strict=True, max_fetch=max_fetch, forward=False) as bridge:
        memory = bridge.wrap(kind(api_key="key", host=server.url))
        await bridge.aoutcome(await search(), "missing", memory_ids=["one that was merged"])
        await search()
        await search()
    assert [each.json["top_k"] for each in server.received("/search")] == counts
    assert len(server.received("/projects/")) == 1
