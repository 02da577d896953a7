"""The real Graphiti engine, on embedded Kuzu."""

import asyncio
import uuid
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from graphiti_core import Graphiti
from graphiti_core.driver.driver import GraphProvider
from graphiti_core.edges import EntityEdge
from graphiti_core.errors import GroupIdValidationError, NodeNotFoundError
from graphiti_core.nodes import CommunityNode
from graphiti_core.search import search_config_recipes as recipes
from graphiti_core.search.search_filters import SearchFilters

from feedbackbridge import FeedbackBridgeError
from feedbackbridge.adapter import Fact
from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from feedbackbridge_adapters import _shared
from feedbackbridge_adapters.graphiti_core import adapter_for
from tests.support.flows import all_pages, run, stored_by
from tests.support.graphiti import (
    add_edge,
    add_episode,
    add_facts,
    add_node,
    create_indices,
    embed,
    engine,
    kuzu,
)
from tests.support.model_server import ModelServer
from tests.support.sdk_methods import check_classified

SHARED_RECIPES = (
    recipes.EDGE_HYBRID_SEARCH_RRF,
    recipes.EDGE_HYBRID_SEARCH_NODE_DISTANCE,
    recipes.COMBINED_HYBRID_SEARCH_CROSS_ENCODER,
)


@pytest.fixture(scope="module")
def models():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def driver():
    driver = kuzu()
    with driver.db:
        asyncio.run(create_indices(driver))
        yield driver


@pytest.fixture
def bare(driver, models, monkeypatch):
    # Graphiti's own `search` leaves its limit in these.
    for recipe in SHARED_RECIPES:
        monkeypatch.setattr(recipe, "limit", 10)
    return engine(driver, models.url)


@pytest.fixture
def graph(bare, bridge):
    return bridge.wrap(bare)


@pytest.fixture
def group():
    return uuid.uuid4().hex


@pytest.fixture
async def facts(driver, group):
    return await add_facts(driver, group, MEMORIES)


def ids(items):
    return [item.uuid for item in items]


def limited(recipe, limit):
    return recipe.model_copy(update={"limit": limit})


async def first_outcome(bridge, graph, group):
    """Turns over-fetching on without moving anything."""
    bridge.outcome(await graph.search(QUERY, group_ids=[group]), "missing")


def refuse_above(limit, monkeypatch, fault="error"):
    search = Graphiti.search_

    async def faulty(self, *, config, **rest):
        if config.limit <= limit:
            return await search(self, config=config, **rest)
        if fault == "hang":
            await asyncio.Event().wait()
        raise ConnectionError("Rate limited.")

    monkeypatch.setattr(Graphiti, "search_", faulty)


class Search(Vendor):
    dated = corrects = True

    def __init__(self, client):
        self.client = client

    async def seed(self, name, texts):
        await add_facts(self.client.driver, name, texts)
        return name

    def search(self, client, query, owner, k):
        return client.search(query, group_ids=[owner], **({} if k is None else {"num_results": k}))

    def ids(self, result):
        return ids(result)

    def texts(self, result):
        return [edge.fact for edge in result]

    def comparable(self, result):
        return [edge.model_dump() for edge in result]

    def fail(self, client):
        return self.search(client, QUERY, "not a valid group!", 3)


class AdvancedSearch(Search):
    def search(self, client, query, owner, k):
        config = {} if k is None else {"config": limited(recipes.COMBINED_HYBRID_SEARCH_CROSS_ENCODER, k)}
        return client.search_(query, group_ids=[owner], **config)

    def ids(self, result):
        return ids(result.edges)

    def texts(self, result):
        return [edge.fact for edge in result.edges]

    def comparable(self, result):
        return result.model_dump()

    async def seed(self, name, texts):
        # The suite follows one list, so the nodes are kept out of the group.
        ends = [await add_node(self.client.driver, "elsewhere", each) for each in ("Ana", "Home")]
        ends[0].group_id = name
        for text in texts:
            await add_edge(self.client.driver, *ends, text)
        return name


class TestContract(AdapterContract):
    @pytest.fixture(params=[Search, AdvancedSearch])
    def vendor(self, request, bare):
        return request.param(bare)


@pytest.mark.usefixtures("facts")
class TestLimits:
    async def counts(self, client, group):
        searches = (client.search(QUERY, group_ids=[group], num_results=k) for k in (4, 1, 3, 2))
        return [len(edges) for edges in await asyncio.gather(*searches)]

    async def test_on_their_own_concurrent_searches_get_each_others_count(self, bare, group):
        assert await self.counts(bare, group) != [4, 1, 3, 2]

    @pytest.mark.parametrize("rated", [False, True])
    async def test_concurrent_searches_each_get_their_own_count(self, bridge, graph, group, rated):
        if rated:
            await first_outcome(bridge, graph, group)
        assert await self.counts(graph, group) == [4, 1, 3, 2]

    async def test_no_recipe_is_written_to(self, bridge, graph, group, facts):
        await first_outcome(bridge, graph, group)
        own = limited(recipes.EDGE_HYBRID_SEARCH_RRF, 2)
        await graph.search(QUERY, group_ids=[group], num_results=2)
        await graph.search(QUERY, facts[0].source_node_uuid, [group], 2)
        await graph.search_(QUERY, group_ids=[group])
        await graph.search_(QUERY, own, [group])
        assert [recipe.limit for recipe in (*SHARED_RECIPES, own)] == [10, 10, 10, 2]

    async def test_a_centred_search_by_position_is_graphitis_own(self, bare, graph, driver, group):
        near = await add_node(driver, group, "Rui")
        edge = await add_edge(driver, near, near, "Ana lives next door to her friend Rui.")
        arguments = (QUERY, near.uuid, [group], 5)
        assert ids(await graph.search(*arguments)) == ids(await bare.search(*arguments))
        assert (await graph.search(*arguments))[0].uuid == edge.uuid
        assert (await graph.search(QUERY, None, [group], 5))[0].uuid != edge.uuid

    async def test_over_fetching_does_not_shift_the_order(self, bridge, bare, graph, driver):
        places = ("Faro", "Braga", "a flat", "a boat", "the north", "a quiet street", "the old town", "Leeds")
        await add_facts(
            driver, "shifting", [*MEMORIES, *(f"Ana, they say, does live in {p}." for p in places)]
        )
        await first_outcome(bridge, graph, "shifting")

        async def heads(client, width=None):
            return [ids(await client.search(QUERY, None, ["shifting"], width or k))[:k] for k in (1, 2, 3, 4)]

        assert await heads(graph) == await heads(bare) != await heads(bare, 30)

    async def test_it_fetches_again_when_withholding_empties_the_list(
        self, bridge, graph, driver, monkeypatch
    ):
        await add_facts(driver, "many", [f"Ana lives in flat {n}." for n in range(34)])
        result = await graph.search(QUERY, group_ids=["many"], num_results=34)
        bridge.outcome(result, "wrong", memory_ids=ids(result[:32]))
        assert set(ids(await graph.search(QUERY, group_ids=["many"], num_results=2))) == set(ids(result[32:]))
        refuse_above(30, monkeypatch)
        assert set(ids(await graph.search(QUERY, group_ids=["many"], num_results=2))) <= set(ids(result[32:]))

    @pytest.mark.parametrize("fault", ["error", "hang"])
    async def test_our_wider_search_cannot_fail_the_callers(
        self, bridge, bare, graph, group, monkeypatch, caplog, fault
    ):
        before = await graph.search(QUERY, group_ids=[group], num_results=3)
        bridge.outcome(before, "stale", memory_ids=ids(before[:1]))
        refuse_above(3, monkeypatch, fault)
        monkeypatch.setattr(_shared, "REQUEST_SECONDS", 0.01)
        assert ids(await graph.search(QUERY, group_ids=[group], num_results=3)) == ids(before[1:])
        assert "Could not fetch further results" in caplog.text

    async def test_on_falkordb_the_limit_stays_per_group(self, bridge, bare, graph, driver, group):
        # Graphiti's real routing for FalkorDB, with Kuzu standing in for each group's database.
        bare.clients.driver = SimpleNamespace(provider=GraphProvider.FALKORDB, clone=lambda database: driver)
        other = f"{group}-other"
        await add_facts(driver, other, MEMORIES)
        before = await graph.search(QUERY, group_ids=[group, other], num_results=2)
        assert ids(before) == ids(await bare.search(QUERY, group_ids=[group, other], num_results=2))
        bridge.outcome(before, "stale", memory_ids=ids(before[:1]))
        after = await graph.search(QUERY, group_ids=[group, other], num_results=2)
        assert [edge.group_id for edge in after] == [group, group, other, other]
        assert before[0].uuid not in ids(after)

    async def test_an_override_of_search_still_runs(self, bridge, bare, driver, models, group, caplog):
        class OneTenant(Graphiti):
            async def search(self, query, num_results=3):
                return await super().search(query, group_ids=[group], num_results=num_results)

        graph = bridge.wrap(engine(driver, models.url, OneTenant))
        before = await graph.search(QUERY)
        bridge.outcome(before, "stale", memory_ids=ids(before[:1]))
        assert ids(await graph.search(QUERY)) == ids(before[1:])
        assert recipes.EDGE_HYBRID_SEARCH_RRF.limit == 3
        assert caplog.text.count("overrides `search`") == 1


@pytest.mark.usefixtures("facts")
class TestSeveralLists:
    CONFIG = limited(recipes.COMBINED_HYBRID_SEARCH_CROSS_ENCODER, 2)

    @pytest.fixture(autouse=True)
    async def more_kinds(self, driver, group):
        await add_node(driver, group, "Ana's flat", "Where Ana lives.")
        await add_node(driver, group, "Ana's street", "Ana lives on it.")
        name = "Where Ana lives"
        await CommunityNode(name=name, group_id=group, summary="Homes.", name_embedding=embed(name)).save(
            driver
        )

    def scores(self, results):
        items = [*results.edges, *results.nodes, *results.communities]
        scores = [
            *results.edge_reranker_scores,
            *results.node_reranker_scores,
            *results.community_reranker_scores,
        ]
        return dict(zip(ids(items), scores, strict=True))

    async def test_each_score_moves_with_its_item(self, bridge, bare, graph, group):
        theirs = self.scores(await bare.search_(QUERY, limited(self.CONFIG, 30), [group]))
        before = await graph.search_(QUERY, self.CONFIG, [group])
        bridge.outcome(before, "helpful", memory_ids=[before.edges[1].uuid])
        bridge.outcome(before, "wrong", memory_ids=[before.nodes[0].uuid])
        after = await graph.search_(QUERY, self.CONFIG, [group])
        assert ids(after.edges) == ids(before.edges)[::-1]
        assert len(after.nodes) == 2
        assert before.nodes[0].uuid not in ids(after.nodes)
        assert len(self.scores(after)) == 5
        assert self.scores(after).items() <= theirs.items()

    async def test_one_id_stands_for_every_list(self, bridge, graph, group):
        results = await graph.search_(QUERY, self.CONFIG, [group])
        explanation = bridge.explain(bridge.recall_id(results))
        assert len(explanation.recalls) == 3
        assert {each.id for each in explanation} == set(self.scores(results))

    async def test_a_verdict_on_the_whole_does_not_name_a_lists_only_item(self, bridge, graph, group):
        results = await graph.search_(QUERY, self.CONFIG, [group])
        assert len(results.communities) == 1
        assert bridge.outcome(results, "wrong").withheld == ()

    async def test_scores_that_graphiti_does_not_pair_are_kept(self, bridge, bare, graph, group, facts):
        arguments = (QUERY, limited(recipes.EDGE_HYBRID_SEARCH_NODE_DISTANCE, 3), [group])
        centre = facts[0].source_node_uuid
        before = await graph.search_(*arguments, centre)
        assert before.model_dump() == (await bare.search_(*arguments, centre)).model_dump()
        assert (len(before.edges), len(before.edge_reranker_scores)) == (3, 1)
        bridge.outcome(before, "stale", memory_ids=ids(before.edges[:1]))
        after = await graph.search_(*arguments, centre)
        assert len(after.edges) == 3
        assert before.edges[0].uuid not in ids(after.edges)
        assert after.edge_reranker_scores == before.edge_reranker_scores


@pytest.mark.parametrize(
    ("field", "days", "rises"),
    [("expired_at", -1, False), ("invalid_at", -1, False), ("invalid_at", 9, True)],
)
async def test_an_invalidated_edge_gets_no_boost(bridge, graph, driver, group, facts, field, days, rises):
    edge = (await graph.search(QUERY, group_ids=[group]))[2]
    await edge.load_fact_embedding(driver)
    setattr(edge, field, datetime.now(UTC) + timedelta(days))
    await edge.save(driver)
    before = await graph.search(QUERY, group_ids=[group])
    bridge.outcome(before, "helpful", memory_ids=[edge.uuid])
    after = await graph.search(QUERY, group_ids=[group])
    assert (ids(after).index(edge.uuid) < ids(before).index(edge.uuid)) == rises


async def test_an_outcome_follows_the_edge_into_a_search_of_several_groups(bridge, graph, group, facts):
    result = await graph.search(QUERY, group_ids=[group])
    receipt = bridge.outcome(result, "wrong", memory_ids=ids(result[:1]))
    assert set(ids(await graph.search(QUERY, group_ids=[group, "other"]))) == set(ids(result[1:]))
    assert receipt.forwarding == {"graphiti": "unsupported"}


async def test_an_empty_result_can_be_reported(bridge, graph, group):
    result = await graph.search_(QUERY, group_ids=[group])
    assert len(bridge.outcome(result, "missing").recall_ids) == 1


async def test_wrong_arguments_get_graphitis_own_error(graph):
    with pytest.raises(TypeError, match=r"Graphiti\.search\(\) got an unexpected keyword argument 'limit'"):
        await graph.search(QUERY, limit=3)


def test_only_the_engine_can_be_wrapped(bridge, driver):
    with pytest.raises(FeedbackBridgeError, match="instances of Graphiti"):
        bridge.wrap(driver)


async def test_remember_and_search_in_one_spelling(bridge, graph, models, group):
    entities = [{"name": name, "entity_type_id": 0} for name in ("Ana", "Porto")]
    ends = {"source_entity_name": "Ana", "target_entity_name": "Porto"}
    edges = [{**ends, "relation_type": "LIVES_IN", "fact": "Ana lives in Porto."}]
    models.reset()
    models.script({"extracted_entities": entities}, {"edges": edges})
    await bridge.aremember(graph, "I moved to Porto.", scope=group)
    assert "user: I moved to Porto." in models.prompts[0].text
    recall = await bridge.asearch(graph, QUERY, scope=group, k=1)
    assert [(item.text, item.owner) for item in recall.items] == [("Ana lives in Porto.", group)]


class TestDeletes:
    @pytest.fixture
    async def recorded(self, bridge, graph, group, facts):
        """Gives the ids of the edges whose text the ledger still holds."""
        result = await graph.search(QUERY, group_ids=[group])

        def texts():
            return {each.id for each in bridge.explain(result) if each.text}

        assert texts() == set(ids(facts))
        return texts

    async def test_an_episode_takes_only_the_edges_that_go_with_it(
        self, graph, driver, group, facts, recorded
    ):
        doomed = await add_episode(driver, group, "First", edges=facts[:2])
        await add_episode(driver, group, "Second", edges=facts[1:2])
        await graph.remove_episode(doomed.uuid)
        assert recorded() == set(ids(facts[1:]))

    async def test_an_unknown_episode_gets_graphitis_own_error(self, graph, facts, recorded, caplog):
        with pytest.raises(NodeNotFoundError):
            await graph.remove_episode("unknown")
        assert "Could not list" not in caplog.text
        assert recorded() == set(ids(facts))

    async def test_edges(self, graph, facts, recorded):
        await graph.edges.entity.delete(facts[0])
        await graph.edges.entity.delete_by_uuids(ids(facts[1:3]))
        assert recorded() == set(ids(facts[3:]))

    async def test_a_node_takes_its_edges(self, graph, facts, recorded):
        await graph.nodes.entity.delete_by_uuids([facts[0].source_node_uuid])
        assert recorded() == set()

    async def test_a_look_up_that_hangs_stops_no_delete(self, bare, graph, group, facts, monkeypatch, caplog):
        monkeypatch.setattr(EntityEdge, "get_by_node_uuid", lambda *_: asyncio.Event().wait())
        monkeypatch.setattr(_shared, "ENGINE_SECONDS", 0.01)
        await graph.nodes.entity.delete_by_uuids([facts[0].source_node_uuid])
        assert await bare.search(QUERY, group_ids=[group]) == []
        assert "Could not list" in caplog.text

    async def test_a_groups_episodes_leave_its_edges(self, bridge, graph, driver, group, facts, recorded):
        episode = await add_episode(driver, group, "Rui sold his boat.")
        results = await graph.search_("boat")
        assert episode.content in [each.text for each in bridge.explain(results)]
        assert ids(results.episodes) == [episode.uuid]
        await graph.nodes.episode.delete_by_group_id(group)
        assert episode.content not in [each.text for each in bridge.explain(results)]
        assert recorded() == set(ids(facts))

    async def test_a_groups_entities_take_the_scope(self, graph, group, recorded):
        await graph.nodes.entity.delete_by_group_id(group)
        with pytest.raises(FeedbackBridgeError):
            recorded()

    async def test_a_transaction_erases_nothing(self, graph, driver, facts, recorded, caplog):
        async with driver.transaction() as tx:
            await graph.edges.entity.delete(facts[0], tx)
        assert recorded() == set(ids(facts))
        assert "rolled back" in caplog.text


@pytest.mark.parametrize("scope", ["ana@example.com", "auth0|123"])
async def test_graphiti_refuses_a_scope_that_is_no_group_id_and_says_why(bridge, graph, scope):
    with pytest.raises(GroupIdValidationError, match="alphanumeric"):
        await bridge.asearch(graph, QUERY, scope=scope)
    with pytest.raises(GroupIdValidationError, match="alphanumeric"):
        await bridge.aremember(graph, "Ana lives in Lisbon.", scope=scope)


def test_every_public_method_is_classified(bare):
    check_classified(bare, "graphiti", "graphiti")


PORTO = "Ana lives in Porto."


class TestFacts:
    async def test_a_fact_is_an_edge_of_the_same_kind_and_needs_no_model(
        self, bridge, graph, driver, models, group
    ):
        ana, lisbon = await add_node(driver, group, "Ana"), await add_node(driver, group, "Lisbon")
        old = await add_edge(driver, ana, lisbon, MEMORIES[0], attributes={"topic": "home", "city": "Lisbon"})
        asked = len(models.prompts)
        edges = await graph.search(QUERY, group_ids=[group])
        assert (await bridge.acorrect(edges, PORTO, memory_ids=[old.uuid], client=graph)).write == "written"
        [new] = await graph.search(
            QUERY, group_ids=[group], search_filter=SearchFilters(edge_types=[old.name])
        )
        assert (new.fact, new.source_node_uuid, new.attributes) == (PORTO, ana.uuid, {"topic": "home"})
        assert (await graph.nodes.entity.get_by_uuid(new.target_node_uuid)).name == "Porto"
        assert len(models.prompts) == asked

    async def test_a_fact_that_replaces_nothing_passes_the_filter(self, bridge, graph, group):
        how = {"group_ids": [group], "search_filter": SearchFilters(edge_types=["LIVES_IN"])}
        await bridge.acorrect(await graph.search(QUERY, **how), PORTO, client=graph)
        assert [edge.fact for edge in await graph.search(QUERY, **how)] == [PORTO]

    async def test_a_search_of_nodes_finds_its_correction(self, bridge, graph, driver, group):
        old, how = await add_node(driver, group, "Ana", "Lives in Lisbon."), recipes.NODE_HYBRID_SEARCH_RRF
        found = await graph.search_(QUERY, config=how, group_ids=[group])
        await bridge.acorrect(found, PORTO, memory_ids=[old.uuid], client=graph)
        assert [node.name for node in (await graph.search_(QUERY, config=how, group_ids=[group])).nodes] == [
            PORTO
        ]

    async def test_listings_are_marked_and_the_mark_is_not_saved(self, bridge, graph, bare, group, facts):
        bridge.outcome(await graph.search(QUERY, group_ids=[group]), "wrong", memory_ids=[facts[0].uuid])
        listed = await graph.edges.entity.get_by_group_ids([group])
        assert sorted(edge.fact for edge in listed) == sorted([f"[withheld] {MEMORIES[0]}", *MEMORIES[1:]])
        await graph.edges.entity.save(await graph.edges.entity.get_by_uuid(facts[0].uuid))
        assert (await bare.edges.entity.get_by_uuid(facts[0].uuid)).fact == MEMORIES[0]

    def test_a_write_is_passed_on_and_its_group_is_searched_and_listed(
        self, bare, driver, group, monkeypatch
    ):
        facts = asyncio.run(add_facts(driver, group, MEMORIES))
        ended = facts[1].model_copy(update={"expired_at": datetime.now(UTC)})
        monkeypatch.setattr(bare, "add_episode", lambda **_: SimpleNamespace(edges=[facts[0], ended]))
        [step] = stored_by(bare, "add_episode", episode_body="...")
        assert (step.scope, [each.id for each in step.memories]) == (group, [facts[0].uuid])
        near = run(
            adapter_for(bare).nearest(bare, Fact(text=MEMORIES[0], scope=group, like=None, context={}), 2)
        )
        assert (len(near), near[0].id, near[0].created_at) == (2, facts[0].uuid, facts[0].created_at)
        monkeypatch.setattr("feedbackbridge_adapters.graphiti_core._PAGE_SIZE", 3)
        assert sorted(each.id for page in all_pages(bare, group) for each in page) == sorted(ids(facts))


@pytest.mark.slow
def test_neo4j_stores_are_told_apart_by_address_and_database():
    from graphiti_core.driver.neo4j_driver import Neo4jDriver

    def place(port, database, password="secret"):
        # Making a driver opens no connection.
        driver = Neo4jDriver(f"bolt://127.0.0.1:{port}", "neo4j", password, database=database)
        return adapter_for(Graphiti.__new__(Graphiti)).place(SimpleNamespace(driver=driver))

    assert place(1, "a") == place(1, "a", "another")
    assert len({place(1, "a"), place(2, "a"), place(1, "b")}) == 3
