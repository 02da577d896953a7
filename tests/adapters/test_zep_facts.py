"""Corrections, finished context and listings with the installed Zep SDK, 3 or 4, against the stand-in."""

from datetime import UTC, datetime
from importlib.metadata import version

import pytest
import zep_cloud

from feedbackbridge._search.intercept.discovery import find_adapter
from feedbackbridge.adapter import Fact, WriteRefusedError
from tests.support.flows import all_pages, run, stored_by
from tests.support.zep import ZepStandIn

IS_3 = version("zep-cloud").startswith("3.")
QUERY, LISBON, PORTO, TEA = (
    "Where does Ana live?",
    "Ana lives in Lisbon.",
    "Ana lives in Porto.",
    "Ana likes tea.",
)
WRITE = "/add-fact-triple" if IS_3 else "/edges"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("ZEP_API_URL", raising=False)
    with ZepStandIn() as started:
        yield started


@pytest.fixture
def bare(server):
    return zep_cloud.Zep(base_url=f"{server.url}/api/{'v2' if IS_3 else 'v4'}", api_key="key")


@pytest.fixture
def zep(bridge, bare):
    return bridge.wrap(bare)


@pytest.fixture
def ana(server):
    return server.add_graph(user_id="ana")


def named(graph):
    return {key: graph[key] for key in ("user_id", "graph_id") if graph[key]}


def search(zep, graph, kind="edges", filters=None):
    """Gives the result and its items."""
    if IS_3:
        result = zep.graph.search(query=QUERY, scope=kind, search_filters=filters, **named(graph))
        return result, getattr(result, kind)
    result = getattr(zep.graph, f"search_{kind}")(graph["uuid"], query=QUERY, filters=filters)
    return result, result.items


def texts(zep, graph, kind="edges", filters=None):
    return [getattr(each, "fact", None) or each.content for each in search(zep, graph, kind, filters)[1]]


def replace_first(bridge, zep, graph, kind="edges", filters=None, text=PORTO):
    result, items = search(zep, graph, kind, filters)
    return bridge.correct(result, text, memory_ids=[items[0].uuid_], client=zep)


def withhold_lisbon(bridge, server, zep, graph):
    lisbon, _ = server.add(graph["uuid"], [LISBON, TEA])
    bridge.outcome(search(zep, graph)[0], "wrong", memory_ids=[lisbon])
    return lisbon


def with_topic(topic):
    if IS_3:
        condition = {"property_name": "topic", "comparison_operator": "=", "property_value": topic}
        return {"episode_metadata_filters": {"type": "and", "filters": [condition]}}
    condition = {"property_name": "topic", "operator": "eq", "value": topic}
    return {"metadata_filters": {"type": "and", "filters": [condition]}}


def test_a_graphs_fact_goes_into_that_graph_and_not_to_a_user_of_its_name(bridge, server, zep):
    namesake, handbook = server.add_graph(user_id="handbook"), server.add_graph(graph_id="handbook")
    server.add(handbook["uuid"], [LISBON])
    assert replace_first(bridge, zep, handbook).error is None
    assert (texts(zep, handbook), texts(zep, namesake), len(server.graphs)) == ([PORTO], [], 2)


def test_a_fact_is_an_edge_of_the_same_kind_that_no_longer_points_at_the_old_value(bridge, server, zep, ana):
    [episode] = server.add(ana["uuid"], ["..."], "episodes", metadata={"topic": "home", "city": "Lisbon"})
    sources = {"episode_uuids": [episode], "episodes": [episode]}
    server.add(ana["uuid"], [LISBON], name="LIVES_IN", target_node_name="Lisbon", **sources)
    replace_first(bridge, zep, ana)
    [edge] = search(zep, ana, filters={"edge_types": ["LIVES_IN"], **with_topic("home")})[1]
    assert (edge.fact, edge.source_node_uuid) == (PORTO, "source")
    assert edge.target_node_uuid != "target"
    assert any("'Porto'" in str(each.json) for each in server.received(WRITE, "POST"))
    assert server.items[ana["uuid"], "episodes"][-1]["metadata"] == {"topic": "home"}


@pytest.mark.parametrize("kind", ["edges", "episodes"])
def test_a_fact_that_replaces_nothing_passes_the_filters(bridge, zep, ana, kind):
    filters = with_topic("home") | ({"edge_types": ["LIVES_IN"]} if kind == "edges" else {})
    assert bridge.correct(search(zep, ana, kind, filters)[0], PORTO, client=zep).error is None
    assert texts(zep, ana, kind, filters) == [PORTO]


def test_a_long_fact_is_a_text_episode_with_no_speaker(bridge, server, zep, ana):
    server.add(ana["uuid"], [LISBON])
    replace_first(bridge, zep, ana, text=(long := f"{PORTO} " * 20 + TEA))
    [sent] = [each.json for each in server.requests if "data" in (each.json or ())]
    assert (sent["type"], sent["data"]) == ("text", long)


def test_a_fact_for_ones_own_scope_goes_to_that_user_who_is_never_created(server, bare, ana):
    server.add_graph(graph_id="bo")
    shared = {"graph_id": "handbook", "searched": "handbook", "filters": {"metadata": {"topic": "rules"}}}

    def write(scope):
        return run(
            find_adapter(bare).write_fact(bare, Fact(text=PORTO, scope=scope, like=None, context=shared))
        )

    written = write("ana")
    assert [edge.uuid_ for edge in search(bare, ana)[1]] == [written.memory_id]
    assert texts(bare, ana, filters=with_topic("rules")) == []
    with pytest.raises(WriteRefusedError, match="creates none"):
        write("bo")
    assert len(server.graphs) == 2


@pytest.mark.skipif(IS_3, reason="Skills came with version 4.")
def test_correcting_a_skill_search_makes_no_user(bridge, server, zep):
    agent = server.new_uuid()
    skills = server.add(agent, ["Refund an order"], "skills")
    page = zep.agent.skill.search(agent, query="refund")
    assert bridge.correct(page, "Ask first.", memory_ids=skills, client=zep).write == "failed"
    assert not server.graphs


@pytest.mark.skipif(IS_3, reason="Version 3 reports no task's status.")
def test_a_failed_task_inside_a_200_is_a_failure(bridge, server, zep, ana):
    result, _ = search(zep, ana)
    server.fail(200, path=ana["uuid"] + WRITE, body={"edges": [], "task": {"status": "failed"}})
    assert bridge.correct(result, PORTO, client=zep).write == "failed"


def test_a_write_whose_answer_is_lost_is_applied_once(server, bare, ana):
    server.fail(504, path=WRITE, method="POST", applied=True, retry_after=0)
    writing = find_adapter(bare).write_fact(bare, Fact(text=PORTO, scope="ana", like=None, context={}))
    if IS_3:
        with pytest.raises(zep_cloud.core.ApiError):
            run(writing)
    else:
        run(writing)
    assert texts(bare, ana) == [PORTO]


def test_a_graphs_context_loses_the_withheld_line_whether_or_not_results_are_asked_for(
    bridge, server, zep, ana
):
    withhold_lisbon(bridge, server, zep, ana)
    for asked in True, False:
        if IS_3:
            result = lists = zep.graph.search(
                query=QUERY, user_id="ana", scope="auto", return_raw_results=asked
            )
        else:
            result = zep.graph.get_context(ana["user_uuid"], query=QUERY, include_results=asked)
            lists = result.results
        assert result.context.strip() == TEA
        assert [edge.fact for edge in getattr(lists, "edges", None) or ()] == [TEA] * asked


def test_a_threads_context_loses_its_own_users_withheld_line_and_no_other(bridge, server, zep, ana):
    withhold_lisbon(bridge, server, zep, ana)
    server.add(server.add_graph(user_id="bo")["uuid"], [LISBON])
    get = zep.thread.get_user_context if IS_3 else zep.thread.get_context
    added = zep.thread.add_messages("ana", messages=[{"role": "user", "content": "Hi"}], return_context=True)
    expected = f"<FACTS>\n  - {TEA} (Date range: 2026-01-05 10:00:00 - present)\n</FACTS>"
    assert get("ana").context == added.context == expected
    assert LISBON in get("bo").context
    assert len([each for each in server.received("/threads/ana", "GET") if "context" not in each.path]) == 1


def test_listings_keep_a_withheld_edge_marked_on_every_page(bridge, server, zep, bare, ana):
    server.add(ana["uuid"], ["Ana has a dog.", "Ana has a cat."])
    lisbon = withhold_lisbon(bridge, server, zep, ana)
    listed = zep.graph.edge.get_by_user_id("ana") if IS_3 else list(zep.graph.edge.list(ana["uuid"]))
    assert [edge.fact for edge in listed[2:]] == [f"[withheld] {LISBON}", TEA]
    address = [lisbon] if IS_3 else [ana["uuid"], lisbon]
    edge = zep.graph.edge.get(*address)
    assert (type(edge), edge.fact) == (type(bare.graph.edge.get(*address)), f"[withheld] {LISBON}")


def test_a_mark_never_goes_back_to_zep(server, zep, ana):
    [edge], marked = server.add(ana["uuid"], [LISBON]), f"[outdated] {LISBON}"
    message = (zep_cloud.Message if IS_3 else zep_cloud.AddMessage)(role="user", content=marked)
    zep.thread.add_messages("ana", messages=[message])
    if IS_3:
        zep.graph.add(user_id="ana", type="text", data=marked)
        zep.graph.add_fact_triple(user_id="ana", fact=marked, fact_name="LIVES_IN")
        zep.graph.edge.update(edge, fact=marked)
    else:
        zep.graph.episode.add(ana["uuid"], data=marked)
        ends = {"source_node": {"name": "Ana"}, "target_node": {"name": "Lisbon"}}
        zep.graph.edge.add(ana["uuid"], edges=[{"fact": marked, "fact_name": "LIVES_IN", **ends}])
        zep.graph.edge.update(ana["uuid"], edge, fact=marked)
    sent = [str(each.json) for each in server.requests]
    assert [LISBON in each and "outdated" not in each for each in sent] == [True] * 4


def test_an_added_edge_is_passed_on_and_its_neighbours_are_found(server, bare):
    graph = server.add_graph(graph_id="handbook")
    server.add(graph["uuid"], [LISBON])
    edge = {"fact": PORTO, "fact_name": "LIVES_IN"}
    if IS_3:
        [step] = stored_by(bare, "graph.add_fact_triple", graph_id="handbook", **edge)
    else:
        edge |= {"source_node": {"name": "Ana"}, "target_node": {"name": "Porto"}}
        [step] = stored_by(bare, "graph.edge.add", graph["uuid"], edges=[edge])
    fact = Fact(text=step.memories[0].text, scope=step.scope, like=None, context=step.context)
    itself, older = run(find_adapter(bare).nearest(bare, fact, 5))
    assert (itself.id, older.text) == (step.memories[0].id, LISBON)
    assert older.created_at == datetime(2026, 1, 5, 10, tzinfo=UTC)


@pytest.mark.parametrize("key", ["user_id", "graph_id"])
def test_a_scope_is_listed_page_by_page(server, bare, key):
    facts = [f"Fact {n}" for n in range(9)]
    server.add(server.add_graph(**{key: "x"})["uuid"], facts)
    pages = all_pages(bare, "x")
    assert [each.text for page in pages for each in page] == facts
    assert max(map(len, pages)) < len(facts)
    assert not any(all_pages(bare, "nobody"))


def test_an_end_users_fact_goes_to_their_own_graph_whichever_was_searched(bridge, server, zep, ana):
    handbook = server.add_graph(graph_id="handbook")
    server.add(handbook["uuid"], ["Parcels go to where you live."])
    for graph, filters, fact in (ana, with_topic("home"), PORTO), (handbook, None, TEA):
        with bridge.turn(fact, user="ana"):
            search(zep, graph, filters=filters)
        assert bridge.correct(fact, fact, client=zep).write == "written"
        assert fact in texts(zep, ana, filters=filters)
    assert texts(zep, handbook) == ["Parcels go to where you live."]


@pytest.mark.skipif(IS_3, reason="Zep 3 names a graph by its user")
@pytest.mark.parametrize("named_by", ["user_id", "user_uuid"])
def test_an_end_user_has_a_say_in_their_own_graph_alone(bridge, server, zep, ana, named_by):
    others = server.add_graph(graph_id="ana"), server.add_graph(user_id="ben")
    for graph in ana, *others:
        server.add(graph["uuid"], [LISBON])
        with bridge.turn(user=ana[named_by]):
            search(zep, graph)
            done = replace_first(bridge, zep, graph)
        assert done.needs_review == (graph is not ana)
        assert texts(zep, graph) == [PORTO if graph is ana else LISBON]
    assert bridge.export_user(ana[named_by])["scopes"] == [ana[named_by], ana["uuid"]]


@pytest.mark.skipif(IS_3, reason="Zep 3 names a graph by its user")
def test_a_graphs_owner_is_asked_for_once_and_never_fails_a_search(bridge, server, zep, ana):
    server.add(ana["uuid"], [LISBON])
    server.fail(503, path="/users/")
    for _ in range(2):
        with bridge.turn(user="ana"):
            assert texts(zep, ana) == [LISBON]
    assert len(server.received("/users/")) == 1


def test_a_shared_graph_is_erased_by_its_id_and_is_no_users(bridge, server, zep):
    graph = server.add_graph(graph_id="handbook")
    server.add(graph["uuid"], [LISBON])
    if not IS_3:
        zep.graph.lookup(graph_id="handbook")
    with bridge.turn(user="ana"):
        assert replace_first(bridge, zep, graph).needs_review
    assert bridge.erase(scope="ana").memories == 0
    assert bridge.erase(scope="handbook").memories == 1


def test_a_user_with_the_name_of_a_shared_graph_has_no_say_there_and_is_erased_alone(bridge, server, zep):
    graph = server.add_graph(graph_id="handbook")
    withhold_lisbon(bridge, server, zep, graph)
    for user in "handbook", "ana":
        with bridge.turn(user=user):
            result, [tea] = search(zep, graph)
        assert not bridge.outcome(result, "wrong", memory_ids=[tea.uuid_], rater="handbook").withheld
    assert bridge.erase(scope="handbook").recalls == 1
    assert texts(zep, graph) == [TEA]
    assert bridge.erase(scope="handbook", staff=True).memories == 2
