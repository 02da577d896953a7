"""Zep 3's SDK cannot be installed beside version 4. `make test-zep3` runs these in an environment with it."""

import uuid

import pytest
from zep_cloud import AsyncZep, Zep

from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from feedbackbridge_adapters.zep_cloud import context_block
from tests.support.cassettes import cassette
from tests.support.flows import DATES
from tests.support.sdk_methods import check_classified
from tests.support.zep import KINDS, ZepStandIn, service

pytestmark = pytest.mark.live


@pytest.fixture(scope="module", autouse=True)
def explicit_address():
    # This variable overrides `base_url` in version 3, and would send the tests elsewhere.
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ZEP_API_URL", raising=False)
        yield


def connect(server, client_type=Zep):
    return client_type(base_url=f"{server.url}/api/v2", api_key="key")


class Zep3Search(Vendor):
    def __init__(self, server, client_type, kind):
        self.server, self.kind, self.client = server, kind, connect(server, client_type)
        self.dated, self.corrects = True, kind in ("edges", "episodes")

    def seed(self, name, texts):
        graph = self.server.add_graph(user_id=name)["uuid"]
        for text, date in zip(texts, DATES, strict=False):
            self.server.add(graph, [text], self.kind, created_at=date)
        return name

    def search(self, client, query, owner, k):
        return client.graph.search(query=query, user_id=owner, scope=self.kind, **({"limit": k} if k else {}))

    def ids(self, result):
        return [item.uuid_ for item in getattr(result, self.kind)]

    def texts(self, result):
        field = {"edges": "fact", "episodes": "content"}.get(self.kind, "summary")
        return [getattr(item, field) for item in getattr(result, self.kind)]

    def comparable(self, result):
        return result

    def fail(self, client):
        return self.search(client, QUERY, "nobody", 3)


class TestZep3(AdapterContract):
    @pytest.fixture(
        scope="class",
        params=[(client_type, kind) for kind in KINDS for client_type in (Zep, AsyncZep)],
        ids=lambda param: f"{param[0].__name__}-{param[1]}",
    )
    @classmethod
    def vendor(cls, request):
        with ZepStandIn() as server:
            yield Zep3Search(server, *request.param)


@pytest.fixture
def server():
    with ZepStandIn() as started:
        yield started


@pytest.fixture
def graph(server):
    return server.add_graph(user_id="ana", graph_id="team")["uuid"]


@pytest.fixture
def zep(bridge, server):
    return bridge.wrap(connect(server))


def ids(zep, **options):
    return [edge.uuid_ for edge in zep.graph.search(query=QUERY, **(options or {"user_id": "ana"})).edges]


def withhold(bridge, zep, memory_ids, **options):
    result = zep.graph.search(query=QUERY, **(options or {"user_id": "ana"}))
    return bridge.outcome(result, "wrong", memory_ids=memory_ids)


def test_the_default_count_the_cap_and_unused_kinds_are_kept(bridge, server, graph, zep):
    edges = server.add(graph, [f"fact {n}" for n in range(60)])
    assert withhold(bridge, zep, edges[:1]).forwarding == {"zep": "unsupported"}
    assert ids(zep) == ids(zep, user_id="ana", limit=None, scope=None) == edges[1:11]
    assert ids(zep, user_id="ana", limit=40) == edges[1:41]
    assert max(each.json.get("limit") or 0 for each in server.requests) == 50
    assert zep.graph.search(query=QUERY, user_id="ana").nodes is None


def test_the_ids_in_finished_text_can_be_rated(bridge, server, graph, zep, caplog):
    server.add(graph, MEMORIES)
    auto = {"query": QUERY, "user_id": "ana", "scope": "auto", "return_raw_results": True}
    result = zep.graph.search(**auto)
    bridge.outcome(result, "stale", memory_ids=[result.edges[0].uuid_])
    assert zep.graph.search(**auto).edges == result.edges[1:]
    assert server.requests[-1].json == server.requests[0].json
    bridge.outcome(zep.thread.get_user_context("thread"), "helpful")
    assert caplog.text.count("scope='auto'") == caplog.text.count("get_user_context") == 1
    block = context_block(zep.graph.search(query=QUERY, user_id="ana", limit=3))
    assert len(block.splitlines()) == 3
    assert result.edges[0].fact not in block


def test_deletes_take_our_side_along(bridge, server, graph, zep):
    [node], [episode] = server.add(graph, ["Ana"], "nodes"), server.add(graph, ["said"], "episodes")
    server.add(graph, ["linked"], source_node_uuid=node)
    server.add(graph, ["derived"], episodes=[episode])
    server.add(graph, ["shared"], episodes=[episode, "another"])
    [plain] = server.add(graph, ["plain"])
    with bridge.turn("message"):
        for kind in KINDS:
            zep.graph.search(query=QUERY, user_id="ana", scope=kind)
    zep.graph.node.delete(node), zep.graph.episode.delete(episode), zep.graph.edge.delete(plain)
    assert [each.text for each in bridge.explain("message") if each.text] == ["shared"]


@pytest.mark.parametrize(("part", "owner"), [("user", {"user_id": "ana"}), ("graph", {"graph_id": "team"})])
def test_deleting_an_owner_erases_its_scope(bridge, server, graph, zep, part, owner):
    withhold(bridge, zep, server.add(graph, ["a fact"]), **owner)
    getattr(zep, part).delete(**owner)
    again = server.add(server.add_graph(**owner)["uuid"], ["a fact"])
    assert ids(zep, **owner) == again


def test_plain_search_and_remember(bridge, zep):
    assert bridge.search(zep, QUERY, scope="bo").items == []
    bridge.remember(zep, "I live in Porto.", scope="bo")
    bridge.remember(zep, "I cycle.", scope="bo")
    assert [each.text for each in bridge.search(zep, QUERY, scope="bo", k=1).items] == [
        "user: I live in Porto."
    ]


def test_replayed_search(bridge):
    with cassette(service("zep3"), "graph") as tape:
        zep = bridge.wrap(Zep(base_url=f"{tape.url}/api/v2", api_key=tape.key))
        user = tape.value("user", lambda: f"feedbackbridge-{uuid.uuid4().hex}")
        bridge.remember(zep, [{"role": "user", "content": text} for text in MEMORIES], scope=user)
        tape.pause(120)
        first = ids(zep, user_id=user, limit=2)[0]
        withhold(bridge, zep, [first], user_id=user, limit=2)
        after = ids(zep, user_id=user, limit=2)
        zep.user.delete(user)
    assert len(after) == 2
    assert first not in after


@pytest.mark.parametrize("method", ["add_messages", "add_messages_batch"])
def test_adding_messages_is_recorded_when_it_returns_context(bridge, zep, caplog, method):
    messages = [{"role": "user", "content": "Where do I live?"}]
    result = getattr(zep.thread, method)("thread", messages=messages, return_context=True)
    assert bridge.outcome(result, "unhelpful").recall_ids == (bridge.recall_id(result),)
    assert f"{method} with return_context=True returns finished text" in caplog.text


def test_long_texts_are_fitted_to_zeps_limits_and_none_is_lost(bridge, server, graph, zep):
    text = "Ana lives in Lisbon. " * 1500
    bridge.remember(zep, text, scope="ana")
    assert "".join(each["content"].removeprefix("user: ") for each in server.items[graph, "episodes"]) == text
    assert len(bridge.search(zep, text, scope="ana", k=2).items) == 2


def test_every_public_method_is_classified(server):
    check_classified(connect(server), "zep3", "zep")
