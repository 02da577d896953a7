import httpx
import pytest
from supermemory import AsyncSupermemory, Supermemory

from feedbackbridge import FeedbackBridgeError, insights
from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from feedbackbridge_adapters.supermemory import approve, decline
from tests.support.supermemory import SupermemoryStandIn
from tests.support.timeouts import watch_timeouts


def ids(result):
    return [hit.id for hit in result.results]


class SupermemorySearch(Vendor):
    def __init__(self, server, client_type, mode):
        self.server, self.mode = server, mode
        self.client = client_type(base_url=server.url, api_key="key")

    def seed(self, name, texts):
        for n, text in enumerate(texts):
            is_chunk = self.mode == "chunks" or (self.mode == "hybrid" and n % 2)
            self.server.add(name, [text], "chunk" if is_chunk else "memory")
        return name

    def search(self, client, query, owner, k):
        return client.search(owner, query=query, search_mode=self.mode, **({} if k is None else {"limit": k}))

    def ids(self, result):
        return ids(result)

    def comparable(self, result):
        return result

    def fail(self, client):
        return client.search("ana", query="")


class TestSupermemory(AdapterContract):
    @pytest.fixture(
        scope="class",
        params=[
            (each, mode)
            for mode in ("memories", "chunks", "hybrid")
            for each in (Supermemory, AsyncSupermemory)
        ],
        ids=lambda param: f"{param[0].__name__}-{param[1]}",
    )
    @classmethod
    def vendor(cls, request):
        with SupermemoryStandIn() as server:
            yield SupermemorySearch(server, *request.param)


@pytest.fixture
def server():
    with SupermemoryStandIn() as started:
        yield started


@pytest.fixture
def memory(bridge, server):
    return bridge.wrap(Supermemory(base_url=server.url, api_key="key"))


@pytest.fixture
def facts(server):
    return server.add("ana", [f"fact {n}" for n in range(120)])


def stored_texts(bridge, target):
    return sorted(each.text for each in bridge.explain(target) if each.text)


def test_no_outcome_calls_post_feedback_or_anything_else(bridge, server, memory):
    inferred = server.add("ana", MEMORIES, isInference=True)
    result = memory.search("ana", query=QUERY)
    for verdict in "helpful", "unhelpful", "wrong", "stale", "missing", 0.5:
        for named in None, inferred[:1]:
            receipt = bridge.outcome(result, verdict, memory_ids=named, reason="why", correction="what")
            assert receipt.forwarding == {"supermemory": "unsupported"}
            bridge.flush()
    bridge.retract(receipt)
    bridge.close()
    assert [each.path for each in server.requests] == ["/ns/ana/search"]


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({}, 10),
        ({"limit": None}, 10),
        ({"limit": 60}, 60),
        ({"limit": 2, "extra_body": {"limit": 4}}, 4),
        ({"request_options": {"additional_body_parameters": {"limit": 3}}}, 3),
    ],
)
def test_the_count_is_kept_however_it_is_given(bridge, memory, facts, options, count):
    bridge.outcome(memory.search("ana", query=QUERY), "wrong", memory_ids=facts[:1])
    result = memory.search(namespace="ana", query=QUERY, **options)
    assert ids(result) == facts[1 : count + 1]
    assert result.search_time == 12.5


def test_derived_clients_go_on_learning(bridge, memory, facts):
    bridge.outcome(memory.search("ana", query=QUERY), "wrong", memory_ids=facts[:1])
    with memory as entered:
        for client in memory.with_options(timeout=5), memory.copy(), entered:
            assert ids(client.search("ana", query=QUERY, limit=1)) == facts[1:2]


def test_a_superseded_version_gets_no_boost(bridge, server, memory):
    before = server.add("ana", ["fact 1"]) + server.add("ana", ["fact 2"], isLatest=False)
    bridge.outcome(memory.search("ana", query=QUERY), "helpful", memory_ids=before[1:])
    assert ids(memory.search("ana", query=QUERY)) == before


def test_merged_results_and_profiles_pass_through_and_can_be_rated(bridge, server, memory, facts, caplog):
    profile = memory.profile("ana")
    bridge.outcome(profile, "wrong", memory_ids=[facts[0], "aggregated_1"])
    assert memory.profile("ana") == profile
    assert ids(memory.search("ana", query=QUERY, rerank="aggregate")) == facts[:10]
    assert "limit" not in server.requests[-1].json
    assert caplog.text.count("profile") == caplog.text.count("'aggregate'") == 1
    assert ids(memory.search("ana", query=QUERY, rerank="order")) == facts[1:11]


def test_deletes_erase_what_went_and_a_dry_run_nothing(bridge, server, memory):
    [first, *_] = server.add("ana", ["by id", "by meaning", "kept"])
    document = memory.add("ana", content="line 1\nline 2")
    result = memory.search("ana", query=QUERY)
    memory.memories.forget_matching("ana", query="kept", dry_run=True)
    memory.memories.forget("bo", ids=[first])
    assert len(stored_texts(bridge, result)) == 6
    memory.memories.forget("ana", ids=[first])
    memory.memories.forget_matching("ana", query="meaning", dry_run=False)
    assert memory.documents.delete("ana", ids=["unknown", document.id]).count == 1
    assert stored_texts(bridge, result) == ["kept"]
    memory.namespaces.delete("ana")
    with pytest.raises(FeedbackBridgeError):
        bridge.explain(result)


def test_a_failed_look_up_stops_no_delete_and_costs_one_short_wait(server, memory, caplog, monkeypatch):
    documents = [memory.add("ana", content=f"line {n}").id for n in range(3)]
    timeouts = watch_timeouts(monkeypatch)
    server.fail(503)
    assert memory.documents.delete("ana", ids=documents).count == 3
    assert timeouts == [5, 60]
    assert "bridge.erase()" in caplog.text


@pytest.mark.parametrize("client_type", [Supermemory, AsyncSupermemory])
def test_an_operator_approves_and_declines_inferred_facts_only(bridge, server, client_type):
    memory, scope = bridge.wrap(client_type(base_url=server.url, api_key="key")), "team:ana"
    true, false = server.add(scope, ["true guess", "false guess"], isInference=True)
    others = server.add(scope, ["stated"]) + server.add(scope, ["a passage"], "chunk")
    bridge.outcome(bridge.search(memory, QUERY, scope=scope), "wrong", memory_ids=[true, false, *others])
    decided = insights.resolve(
        bridge, lambda item: (approve if "true" in item.text else decline)(memory, item)
    )
    assert {item.memory_id: decision for item, decision in decided} == {true: "release", false: "done"}
    assert {each["id"]: each["isInference"] for each in server.namespaces[scope]} == dict.fromkeys(
        [true, *others], False
    )
    assert [each.id for each in bridge.search(memory, QUERY, scope=scope).items] == [true]
    assert len(server.received("/review")) == 2


def test_a_refused_review_raises_and_leaves_the_item_queued(bridge, server, memory):
    server.add("ana", ["a guess"], isInference=True)
    bridge.outcome(memory.search("ana", query=QUERY), "wrong")
    server.fail(404, path="/review")
    with pytest.raises(httpx.HTTPStatusError):
        insights.resolve(bridge, lambda item: decline(memory, item))
    assert insights.review(bridge).totals["withheld"] == 1


@pytest.mark.parametrize(("delete_documents", "left"), [(None, 1), (False, 3)])
def test_deleting_a_connector_erases_what_it_imported(bridge, server, memory, facts, delete_documents, left):
    server.connectors["drive"] = server.add("ana", ["tea one"]) + server.add("ana", ["tea two"], "chunk")
    server.add("ana", ["tea three"])
    found = memory.search("ana", query="tea", limit=3)
    memory.connectors.delete("ana", "drive", delete_documents=delete_documents)
    assert len(stored_texts(bridge, found)) == left
    assert "tea three" in stored_texts(bridge, found)


@pytest.mark.parametrize(("status", "path"), [(500, "/list/"), (200, "/connectors/")])
def test_a_connector_delete_that_cannot_be_followed_warns(server, memory, facts, caplog, status, path):
    server.connectors["drive"] = facts[:1]
    server.fail(status, path=path, body={"id": "drive", "deleted": True})
    assert memory.connectors.delete("ana", "drive").deleted
    assert "Could not list" in caplog.text
