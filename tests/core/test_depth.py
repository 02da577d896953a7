"""A search goes no deeper than pays."""

import time

import pytest

from feedbackbridge import Bridge, InvalidInputError
from tests.support.notebook import notebook, texts

ASK, NOTES = "Where do parcels go?", [f"Note {n}" for n in range(300)]


def wanting(bridge, memory_id="m100"):
    memory = notebook(bridge, *NOTES)
    bridge.outcome(memory.search(ASK), "missing", memory_ids=[memory_id])
    memory.limits.clear()
    return memory


def test_a_miss_is_remembered_for_its_filter_and_for_ever_longer(bridge, monkeypatch):
    memory, now, deep_at = wanting(bridge), time.monotonic(), []
    for minute in range(30):
        monkeypatch.setattr(time, "monotonic", lambda minute=minute: now + 61 * minute)
        memory.search(ASK if minute % 2 else ASK.lower(), without=["m100"])
        deep_at += [minute] * (memory.limits[-1] == 500)
    assert deep_at == [0, 1, 5, 21]


def test_a_miss_under_one_filter_does_not_stop_the_search_under_another(bridge):
    memory = wanting(bridge)
    memory.search(ASK, without=["m100"])
    assert "Note 100" in texts(memory.search(ASK))


def test_filters_that_never_recur_rest_too(bridge):
    memory = wanting(bridge)
    for run in range(20):
        memory.search(ASK, without=["m100", f"run {run}"])
    assert memory.limits.count(500) == 3


def test_a_memory_that_was_found_is_sought_near_its_place_until_it_moves(bridge):
    memory = wanting(bridge, "m40")
    assert all("Note 40" in texts(memory.search(ASK)) for _ in range(2))
    assert memory.limits == [30, 500, 30, 90]
    for n in range(200):
        memory.add(f"Newer note {n}", at=20)
    assert ["Note 40" in texts(memory.search(ASK)) for _ in range(2)] == [False, True]


def test_a_reranker_and_an_embedder_are_asked_once(ledger_path):
    calls = []

    def reranker(query, found):
        calls.append("reranker")
        return [-n for n in range(len(found))]

    def embedder(text):
        calls.extend(["embedder"] * (text == ASK))
        return [len(text), 1.0, text.count("e")]

    with Bridge(ledger_path, strict=True, reranker=reranker, embedder=embedder) as bridge:
        memory = wanting(bridge)
        calls.clear()
        memory.search(ASK)
    assert (memory.limits, calls) == ([30, 500], ["embedder", "reranker"])


@pytest.mark.parametrize(("most", "limits"), [(1, [3]), (10, [10]), (120, [30, 120])])
def test_max_fetch_bounds_every_request(ledger_path, most, limits):
    with Bridge(ledger_path, strict=True, max_fetch=most) as bridge:
        memory = wanting(bridge)
        assert len(memory.search(ASK)) == 3
    assert memory.limits == limits


@pytest.mark.parametrize("most", [0, -1, 2.5, "30", True])
def test_a_bad_max_fetch_is_refused(ledger_path, most):
    with pytest.raises(InvalidInputError, match="max_fetch"):
        Bridge(ledger_path, max_fetch=most)
