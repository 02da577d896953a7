"""Where real open-source Mem0 differs from what a wrapper might assume."""

import threading

import pytest

from feedbackbridge import UnknownTargetError, UnsupportedClientError

QUERY, ANA = "Where does Ana live?", {"user_id": "ana"}


@pytest.fixture
def memory(bridge, mem0):
    for town, agent in (("Lisbon", "bot"), ("Porto", None), ("Faro", None)):
        mem0.add(f"Ana lives in {town}.", user_id="ana", agent_id=agent, infer=False)
    return bridge.wrap(mem0)


def texts(result):
    return [hit["memory"] for hit in result["results"]]


def id_of(result, town):
    return next(hit["id"] for hit in result["results"] if town in hit["memory"])


def withhold(bridge, memory, town):
    hits = memory.search(QUERY, filters=ANA)
    return hits, bridge.outcome(hits, "stale", memory_ids=[id_of(hits, town)])


def test_there_is_no_feedback_route_and_so_no_delivery_thread(bridge, memory):
    before = set(threading.enumerate())
    assert withhold(bridge, memory, "Lisbon")[1].forwarding == {"mem0": "unsupported"}
    assert not [each for each in set(threading.enumerate()) - before if "outbox" in each.name]


def test_odd_counts_mean_what_they_mean_to_mem0(bridge, memory, mem0):
    for n in range(25):
        mem0.add(f"Ana lives at number {n}.", user_id="ana", infer=False)
    bridge.outcome(memory.search(QUERY, filters=ANA), "missing")
    assert len(texts(memory.search(QUERY, filters=ANA, limit=2))) == 20
    assert texts(memory.search(QUERY, filters=ANA, top_k=0)) == []
    with pytest.raises(TypeError):
        memory.search(QUERY, filters=ANA, top_k=None)
    with pytest.raises(ValueError, match="user_id"):
        memory.search(QUERY, user_id="ana")


def test_a_search_across_users_withholds_only_the_owners_copy(bridge, memory):
    memory.add("Ana lives in Lisbon.", user_id="bo", agent_id="bot", infer=False)
    withhold(bridge, memory, "Lisbon")
    for filters in ({"user_id": "*"}, {"agent_id": "bot"}):
        hits = memory.search(QUERY, filters=filters)["results"]
        assert [hit["user_id"] for hit in hits if "Lisbon" in hit["memory"]] == ["bo"]


def test_the_same_text_under_a_new_id_stays_withheld_and_new_text_under_the_old_id_does_not(
    bridge, memory, mem0
):
    hits, _ = withhold(bridge, memory, "Lisbon")
    # Through the bridge, this would be the owner stating it anew.
    mem0.add("ana lives in  lisbon", user_id="ana", infer=False)
    memory.update(id_of(hits, "Lisbon"), "Ana lives in Braga.")
    assert sorted(texts(memory.search(QUERY, filters=ANA))) == [
        f"Ana lives in {town}." for town in ("Braga", "Faro", "Porto")
    ]


def test_a_rerankers_order_and_scores_are_kept(bridge, memory, mem0):
    class Backwards:
        def rerank(self, query, documents, top_k):
            return [each | {"rerank_score": -n} for n, each in enumerate(reversed(documents))]

    mem0.reranker = Backwards()
    bridge.outcome(memory.search(QUERY, filters=ANA), "missing")
    hits = memory.search(QUERY, filters=ANA, rerank=True)
    assert texts(hits) == texts(mem0.search(QUERY, filters=ANA))[::-1]
    assert [hit["rerank_score"] for hit in hits["results"]] == [0, -1, -2]


@pytest.mark.parametrize(
    "delete",
    [
        lambda memory, lisbon: memory.delete(lisbon),
        lambda memory, _: memory.delete_all(agent_id="bot"),
        lambda memory, _: memory.delete_all("ana", "bot"),
    ],
)
def test_deleting_part_of_a_scope_forgets_that_part_alone(bridge, memory, delete):
    hits, _ = withhold(bridge, memory, "Porto")
    delete(memory, id_of(hits, "Lisbon"))
    with pytest.raises(UnknownTargetError, match="deleted"):
        bridge.outcome(hits, "helpful", memory_ids=[id_of(hits, "Lisbon")])
    assert texts(memory.search(QUERY, filters=ANA)) == ["Ana lives in Faro."]


@pytest.mark.parametrize("delete", [lambda memory: memory.delete_all(" ana "), lambda memory: memory.reset()])
def test_deleting_a_user_erases_the_scope(bridge, memory, delete):
    hits, _ = withhold(bridge, memory, "Porto")
    delete(memory)
    with pytest.raises(UnknownTargetError, match="No recall"):
        bridge.explain(hits)


def test_a_part_of_the_sdk_that_is_no_client_is_refused(bridge, mem0):
    with pytest.raises(UnsupportedClientError, match="Supported are instances of Memory"):
        bridge.wrap(mem0.vector_store)


def test_a_store_that_caps_its_results_does_not_make_a_search_fail(bridge, memory, mem0, monkeypatch):
    """Mem0 asks its store for four times `top_k`, and Chroma Cloud allows 300."""
    search = mem0.vector_store.search

    def capped(*args, top_k, **kwargs):
        if top_k > 300:
            raise ValueError("Quota exceeded: number of results")
        return search(*args, top_k=top_k, **kwargs)

    monkeypatch.setattr(mem0.vector_store, "search", capped)
    withhold(bridge, memory, "Lisbon")
    found = texts(memory.search(QUERY, filters=ANA, top_k=30))
    assert sorted(found) == ["Ana lives in Faro.", "Ana lives in Porto."]
