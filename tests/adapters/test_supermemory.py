import httpx
import pytest
from supermemory import AsyncSupermemory, Supermemory

from feedbackbridge import FeedbackBridgeError, insights
from feedbackbridge.adapter import Fact, WriteRefusedError, Written
from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from feedbackbridge_adapters.supermemory import adapter_for, approve, decline
from tests.support.flows import DATES, all_pages, run
from tests.support.supermemory import SupermemoryStandIn
from tests.support.timeouts import watch_timeouts


def ids(result):
    return [hit.id for hit in result.results]


class SupermemorySearch(Vendor):
    dated = corrects = True

    def __init__(self, server, client_type, mode):
        self.server, self.mode = server, mode
        self.client = client_type(base_url=server.url, api_key="key")

    def seed(self, name, texts):
        for n, text in enumerate(texts):
            is_chunk = self.mode == "chunks" or (self.mode == "hybrid" and n % 2)
            self.server.add(
                name,
                [text],
                "chunk" if is_chunk else "memory",
                system={"createdAt": DATES[n], "updatedAt": DATES[n]},
            )
        return name

    def search(self, client, query, owner, k):
        return client.search(owner, query=query, search_mode=self.mode, **({} if k is None else {"limit": k}))

    def ids(self, result):
        return ids(result)

    def texts(self, result):
        return texts(result)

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


def test_merged_results_and_profiles_can_be_rated_and_lose_what_is_withheld(
    bridge, server, memory, facts, caplog
):
    bridge.outcome(memory.profile("ana"), "wrong", memory_ids=[facts[0], "aggregated_1"])
    profile = memory.profile("ana").profile
    assert ([each.id for each in profile.static], profile.dynamic, profile.buckets) == (
        facts[1:],
        [],
        {"home": []},
    )
    assert ids(memory.search("ana", query=QUERY, rerank="aggregate")) == facts[1:10]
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


LISBON, PORTO = "Ana lives in Lisbon.", "Ana lives in Porto."
HOME = {"field": "topic", "operator": "eq", "value": "home"}


def texts(result):
    return [hit.memory or hit.chunk for hit in result.results]


def write(server, text=PORTO):
    bare = Supermemory(base_url=server.url, api_key="key")
    return run(adapter_for(bare).write_fact(bare, Fact(text=text, scope="ana", like=None, context={})))


@pytest.mark.parametrize(("mode", "kind"), [("memories", "memory"), ("chunks", "chunk")])
def test_a_fact_is_stored_as_given_with_the_metadata_of_what_it_replaces(bridge, server, memory, mode, kind):
    old = server.add("ana", [LISBON], kind, metadata={"topic": "home", "city": "Lisbon"})
    bridge.correct(memory.search("ana", query=QUERY, search_mode=mode), PORTO, memory_ids=old, client=memory)
    found = memory.search("ana", query=QUERY, filter=HOME)
    assert (texts(found), found.results[0].metadata) == ([PORTO], {"topic": "home"})
    assert getattr(found.results[0], kind) == PORTO


def test_a_fact_that_replaces_nothing_passes_the_filter(bridge, memory):
    either = {"operator": "or", "operands": [HOME | {"operator": "neq"}, HOME]}
    both = {"operator": "and", "operands": [either, HOME | {"field": "team", "value": "red"}]}
    bridge.correct(memory.search("ana", query=QUERY, filter=both), PORTO, client=memory)
    assert texts(memory.search("ana", query=QUERY, filter=both)) == [PORTO]


@pytest.mark.parametrize(
    ("text", "sent"), [(PORTO, PORTO), ("https://ana.example", "Link: https://ana.example")]
)
def test_without_the_direct_route_a_fact_is_a_document_that_is_processed_at_once(server, text, sent):
    server.fail(404, path="/v4/memories")
    assert write(server, text) == Written(queued=True)
    assert server.requests[-1].json == {"content": sent, "dreaming": "instant"}


def test_a_refusal_inside_a_200_is_a_failure(bridge, server, memory):
    server.fail(200, body={"memories": []})
    with pytest.raises(WriteRefusedError):
        write(server)
    server.fail(200, body={"id": "doc", "status": "failed"})
    with pytest.raises(WriteRefusedError):
        bridge.remember(memory, PORTO, scope="ana")


def test_a_write_whose_answer_is_lost_is_not_sent_again(bridge, server, memory):
    server.fail(504, times=2, applied=True, retry_after=0)
    with pytest.raises(httpx.HTTPStatusError):
        write(server)
    with pytest.raises(Exception, match="504"):
        bridge.remember(memory, PORTO, scope="ana")
    assert [each.path for each in server.requests] == ["/v4/memories", "/ns/ana/document"]


def test_listings_and_related_memories_are_marked_and_the_mark_never_goes_back(bridge, server, memory):
    [old], [chunk] = server.add("ana", [LISBON]), server.add("ana", ["Ana rents."], "chunk")
    related = {
        "parents": [{"id": old, "memory": LISBON, "relation": "updates"}],
        "children": [],
        "siblings": [],
    }
    server.add("ana", [PORTO], included={"related": related})
    bridge.outcome(memory.search("ana", query=QUERY), "wrong", memory_ids=[old, chunk])
    marked = memory.memories.get("ana", old).memory
    assert marked == f"[withheld] {LISBON}"
    assert [each.memory for each in memory.list("ana", "memories", page=1, limit=9).memories] == [
        marked,
        PORTO,
    ]
    assert memory.list("ana", "chunks", page=1, limit=9).chunks[0].content == "[withheld] Ana rents."
    assert memory.search("ana", query=QUERY).results[0].included.related.parents[0].memory == marked
    memory.add("bo", content=marked)
    assert server.requests[-1].json == {"content": LISBON}


def test_a_namespace_is_listed_page_by_page_and_searched_for_neighbours(server, facts):
    bare, chunks = Supermemory(base_url=server.url, api_key="key"), server.add("ana", [LISBON], "chunk")
    pages = all_pages(bare, "ana")
    assert [[each.id for each in page] for page in pages] == [facts[:100], facts[100:], chunks]
    [near] = run(adapter_for(bare).nearest(bare, Fact(text=PORTO, scope="ana", like=None, context={}), 1))
    assert (near.text, near.created_at.isoformat()) == (LISBON, "2026-01-05T10:00:00+00:00")
