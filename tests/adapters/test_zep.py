"""Zep 4's graph: scopes, odd items, finished text, deletes, and the plain search and write."""

import pytest
from zep_cloud import AsyncZep, Zep
from zep_cloud.core.api_error import ApiError

from feedbackbridge import Bridge, FeedbackBridgeError
from feedbackbridge.testing import MEMORIES, QUERY
from feedbackbridge_adapters.zep_cloud import context_block
from tests.support.postgres import postgres_url  # noqa: F401
from tests.support.timeouts import watch_timeouts
from tests.support.zep import KINDS, ZepStandIn


@pytest.fixture
def server():
    with ZepStandIn() as started:
        yield started


@pytest.fixture
def ana(server):
    return server.add_graph(user_id="ana")


@pytest.fixture
def graph(ana):
    return ana["uuid"]


@pytest.fixture
def zep(bridge, server):
    return bridge.wrap(Zep(base_url=f"{server.url}/api/v4", api_key="key"))


def ids(zep, graph, size=None):
    return [edge.uuid_ for edge in zep.graph.search_edges(graph, query=QUERY, page_size=size).items]


def stored_texts(bridge, target):
    return [each.text for each in bridge.explain(target) if each.text]


@pytest.mark.parametrize("way", ["bridge.search", "graph.lookup", "user.get"])
def test_erasing_a_user_id_takes_their_graph(bridge, server, zep, ana, graph, way):
    server.add(graph, ["Ana takes insulin."])
    if way == "bridge.search":
        found = bridge.search(zep, QUERY, scope="ana")
    else:
        zep.graph.lookup(user_id="ana") if way == "graph.lookup" else zep.user.get(ana["user_uuid"])
        found = zep.graph.search_edges(graph, query=QUERY)
    bridge.outcome(found, "stale")
    assert [each["text"] for each in bridge.export_user("ana")["memories"]] == ["Ana takes insulin."]
    assert bridge.erase(scope="ana").recalls == 1
    assert not bridge.erase(scope=graph)


def test_a_graphs_two_keys_are_one_scope(bridge, server, zep, ana, graph):
    [edge] = server.add(graph, MEMORIES[:1])
    page = zep.graph.search_edges(ana["user_uuid"], query=QUERY)
    assert bridge.outcome(page, "stale").forwarding == {"zep": "unsupported"}
    assert ids(zep, graph) == ids(zep, ana["user_uuid"]) == []
    assert bridge.explain(page).recalls[0].scope == graph
    bridge.erase(scope=graph)
    assert ids(zep, ana["user_uuid"]) == [edge]


@pytest.mark.parametrize(
    ("dates", "rises"),
    [
        ({"invalid_at": "2020-01-01T00:00:00Z"}, False),
        ({"invalid_at": "2020-01-01"}, False),
        ({"invalid_at": "last spring"}, False),
        ({"expired_at": "2020-01-01T00:00:00.123456789Z"}, False),
        ({"invalid_at": "2999-01-01T00:00:00Z"}, True),
    ],
)
def test_an_invalidated_edge_gets_no_boost(bridge, server, zep, graph, dates, rises):
    server.add(graph, ["fact 1", "fact 2"])
    [edge] = server.add(graph, ["fact 3"], **dates)
    bridge.outcome(zep.graph.search_edges(graph, query=QUERY), "helpful", memory_ids=[edge])
    assert (ids(zep, graph).index(edge) < 2) is rises


def test_a_fact_edited_under_its_id_comes_back(bridge, server, zep, graph):
    [edge] = server.add(graph, ["Ana lives in Lisbon."])
    page = zep.graph.search_edges(graph, query=QUERY)
    server.items[graph, "edges"][0]["fact"] = "Ana lives in Porto."
    bridge.outcome(page, "stale")
    assert ids(zep, graph) == [edge]


def test_edges_without_a_uuid_or_a_fact_are_kept(bridge, server, zep, graph):
    server.add(graph, ["fact 1", "fact 2", ""], uuid=None)
    [edge] = server.add(graph, ["fact 3"])
    bridge.outcome(zep.graph.search_edges(graph, query=QUERY), "wrong", memory_ids=[edge])
    assert [each.fact for each in zep.graph.search_edges(graph, query=QUERY, page_size=1)] == [
        "fact 1",
        "fact 2",
        "",
    ]


def test_finished_text_is_recorded_and_warned_of_once(bridge, server, zep, graph, caplog):
    server.add(graph, MEMORIES)
    result = zep.graph.get_context(graph, query=QUERY, include_results=True)
    first = result.results.edges[0].uuid_
    bridge.outcome(result, "stale", memory_ids=[first])
    assert (
        zep.graph.get_context(graph, query=QUERY, include_results=True).results.edges
        == result.results.edges[1:]
    )
    bridge.outcome(zep.graph.get_context(graph, query=QUERY), "missing")
    for _ in range(2):
        bridge.outcome(zep.thread.get_context("thread"), "helpful")
        assert zep.graph.query(graph_uuids=[graph], query=QUERY).answer == "In Lisbon."
    for call in "graph.get_context", "thread.get_context", "graph.query":
        assert caplog.text.count(f"Zep's {call}") == 1
    assert first not in ids(zep, graph)


def test_a_context_block_is_built_from_the_reranked_pages_in_hand(bridge, server, zep, graph):
    [stale] = server.add(graph, ["Ana lives in Lisbon."])
    server.add(graph, ["Ana lives\nin Porto."], valid_at="2026-05-01T09:00:00Z")
    server.add(
        graph, ["Ana lived in Madrid."], valid_at="2019-02-01T00:00:00Z", invalid_at="2021-03-01T00:00:00Z"
    )
    server.add(graph, ["Beyond the page."])
    server.add(graph, ["A cyclist."], "nodes")
    bridge.outcome(zep.graph.search_edges(graph, query=QUERY), "stale", memory_ids=[stale])
    edges = zep.graph.search_edges(graph, query=QUERY, page_size=2)
    assert context_block(edges, zep.graph.search_nodes(graph, query=QUERY)).splitlines() == [
        "- Ana lives in Porto. (from 2026-05-01)",
        "- Ana lived in Madrid. (from 2019-02-01 until 2021-03-01)",
        "- Ana: A cyclist.",
    ]


def test_deletes_erase_the_texts_that_go_and_no_others(bridge, server, zep, graph):
    [node], [episode] = server.add(graph, ["A cyclist."], "nodes"), server.add(graph, ["said"], "episodes")
    server.add(graph, [f"linked {n}" for n in range(5)], target_node_uuid=node)
    server.add(graph, ["derived"], episode_uuids=[episode])
    server.add(graph, ["shared"], episode_uuids=[episode, "another"])
    server.add(graph, ["member 1", "member 2"], hyperedge_uuid="whole")
    plain, part = server.add(graph, ["plain", "part"])
    with bridge.turn("message"):
        for kind in KINDS:
            getattr(zep.graph, f"search_{kind}")(graph, query=QUERY)
    assert len(stored_texts(bridge, "message")) == 13
    zep.graph.node.delete(graph, node)
    zep.graph.episode.delete(graph, episode_uuid=episode)
    zep.graph.edge.delete(graph, plain)
    zep.graph.hyperedge.delete(graph, "whole")
    zep.graph.hyperedge.delete_edge(graph, "other", part)
    assert stored_texts(bridge, "message") == ["shared"]


@pytest.mark.parametrize(("part", "key"), [("user", "user_uuid"), ("graph", "uuid"), ("graph", "user_uuid")])
def test_deleting_an_owner_erases_what_was_recorded_under_either_key(bridge, server, zep, ana, part, key):
    server.add(ana["uuid"], MEMORIES)
    pages = [
        search(ana["user_uuid"], query=QUERY) for search in (zep.graph.search_edges, zep.graph.search_nodes)
    ]
    getattr(zep, part).delete(ana[key])
    for page in pages:
        with pytest.raises(FeedbackBridgeError):
            bridge.explain(page)


def test_a_refused_delete_erases_nothing_and_a_failed_look_up_stops_no_delete(
    bridge, server, zep, ana, caplog, monkeypatch
):
    [edge] = server.add(ana["uuid"], ["a fact"])
    page = zep.graph.search_edges(ana["uuid"], query=QUERY)
    server.fail(403)
    with pytest.raises(ApiError):
        zep.graph.edge.delete(ana["uuid"], edge)
    assert stored_texts(bridge, page) == ["a fact"]
    server.fail(503)
    timeouts = watch_timeouts(monkeypatch)
    zep.user.delete(ana["user_uuid"])
    assert timeouts == [5, 60]
    assert not server.graphs
    assert "bridge.erase()" in caplog.text


@pytest.mark.parametrize("client_type", [Zep, AsyncZep])
def test_plain_search_and_remember_go_by_the_applications_user_id(bridge, server, client_type):
    zep = bridge.wrap(client_type(base_url=f"{server.url}/api/v4", api_key="key"))
    assert bridge.search(zep, QUERY, scope="bo").items == []
    assert not server.graphs
    bridge.remember(zep, "I live in Porto.", scope="bo")
    bridge.remember(zep, "I cycle.", scope="bo")
    server.requests.clear()
    recall = bridge.search(zep, QUERY, scope="bo", k=1)
    assert len(server.requests) == 1
    assert [each.text for each in recall.items] == ["user: I live in Porto."]
    bridge.outcome(recall, "stale")
    assert [each.text for each in bridge.search(zep, QUERY, scope="bo", k=80).items] == ["user: I cycle."]


def test_plain_search_finds_named_graphs_uuids_and_a_user_made_again(bridge, server, zep, graph):
    team = server.add_graph(graph_id="team")["uuid"]
    server.add(team, ["ours"]), server.add(graph, ["old"])
    assert [bridge.search(zep, QUERY, scope=each).items[0].text for each in ("team", team, "ana")] == [
        "ours",
        "ours",
        "old",
    ]
    del server.graphs[graph]
    server.add(server.add_graph(user_id="ana")["uuid"], ["new"])
    assert bridge.search(zep, QUERY, scope="ana").items[0].text == "new"


def test_a_part_of_the_client_is_refused(bridge):
    with pytest.raises(FeedbackBridgeError, match="instances of Zep and AsyncZep"):
        bridge.wrap(Zep(base_url="http://127.0.0.1", api_key="key").graph)


def test_add_messages_is_recorded_only_when_it_returns_context(bridge, zep, caplog):
    messages = [{"role": "user", "content": "Where do I live?"}]
    with pytest.raises(FeedbackBridgeError):
        bridge.explain(zep.thread.add_messages("thread", messages=messages))
    assert not caplog.text
    result = zep.thread.add_messages("thread", messages=messages, return_context=True)
    assert result.context == "<FACTS>\n</FACTS>"
    assert bridge.outcome(result, "unhelpful").recall_ids == (bridge.recall_id(result),)
    assert "add_messages with return_context=True returns finished text" in caplog.text


@pytest.mark.parametrize(
    "text", ["Ana lives in Lisbon. " * 1500, "安娜住在里斯本" * 4000], ids=["words", "no spaces"]
)
def test_long_texts_are_fitted_to_zeps_limits_and_none_is_lost(bridge, server, zep, graph, text):
    bridge.remember(zep, text, scope="ana")
    episodes = [each["content"] for each in server.items[graph, "episodes"]]
    assert "".join(each.removeprefix("user: ") for each in episodes) == text
    assert len(bridge.search(zep, text, scope="ana", k=2).items) == 2


def test_while_a_users_delete_is_queued_nothing_withheld_returns_and_no_text_is_stored(
    bridge, server, zep, ana, graph
):
    seen = server.add(graph, MEMORIES[:2])
    bridge.outcome(zep.graph.search_edges(graph, query=QUERY), "wrong", memory_ids=seen[:1])
    unseen, server.queues_deletes = server.add(graph, MEMORIES[2:]), True
    zep.user.delete(ana["user_uuid"])
    pages = list(zep.graph.search_edges(graph, query=QUERY, page_size=2).iter_pages())
    assert sorted(edge.uuid_ for page in pages for edge in page.items) == sorted(seen[1:] + unseen)
    assert not any(stored_texts(bridge, page) for page in pages)


def test_while_an_edges_delete_is_queued_it_stays_withheld(bridge, server, zep, graph):
    wrong, deleted, kept = server.add(graph, MEMORIES[:3])
    bridge.outcome(zep.graph.search_edges(graph, query=QUERY), "wrong", memory_ids=[wrong])
    server.queues_deletes = True
    for edge in wrong, deleted:
        zep.graph.edge.delete(graph, edge)
    page = zep.graph.search_edges(graph, query=QUERY)
    assert {edge.uuid_ for edge in page.items} == {deleted, kept}
    assert stored_texts(bridge, page) == [MEMORIES[2]]


def test_if_the_wider_page_is_refused_the_callers_own_is_fetched_and_still_withholds(
    bridge, server, zep, graph
):
    edges = server.add(graph, [f"fact {n}" for n in range(12)])
    bridge.outcome(zep.graph.search_edges(graph, query=QUERY, page_size=5), "wrong", memory_ids=edges[:1])
    server.max_page_size = 5
    assert [edge.uuid_ for edge in zep.graph.search_edges(graph, query=QUERY, page_size=5)] == edges[1:]


@pytest.mark.slow
def test_a_queued_delete_holds_on_postgres_too(postgres_url, server, ana, graph):  # noqa: F811
    wrong, other = server.add(graph, MEMORIES[:2])
    server.queues_deletes = True
    with Bridge(postgres_url, strict=True) as bridge:
        zep = bridge.wrap(Zep(base_url=f"{server.url}/api/v4", api_key="key"))
        bridge.outcome(zep.graph.search_edges(graph, query=QUERY), "wrong", memory_ids=[wrong])
        zep.user.delete(ana["user_uuid"])
        bridge.prune(90)
        page = zep.graph.search_edges(graph, query=QUERY)
        assert ([edge.uuid_ for edge in page.items], stored_texts(bridge, page)) == ([other], [])
