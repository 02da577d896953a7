"""A trimmed first page is not the last: pagers go on to what was cut."""

import pytest
from langgraph.store.memory import InMemoryStore
from zep_cloud import Zep

from feedbackbridge import Bridge
from feedbackbridge.integrations.langchain import FeedbackStore
from tests.mcp_server.driving import find, ids, mapping, proxied, recall_id
from tests.mcp_server.toy import NOTES, Toy
from tests.support.desk import Knows
from tests.support.zep import ZepStandIn

QUERY, TURNS = "How do we deploy?", 40


@pytest.fixture
def judge():
    return Knows()


@pytest.fixture
def bridge(ledger_path, judge):
    with Bridge(ledger_path, strict=True, trim=True, judge=judge) as opened:
        yield opened


def answered(bridge, target):
    bridge.record_answer(target, "Like this.")
    bridge.flush()


def test_a_zep_pager(bridge, judge):
    judge.needs[QUERY] = ["fact 2"]
    with ZepStandIn() as server:
        graph = server.add_graph(user_id="ana")["uuid"]
        facts = [f"fact {n}" for n in range(12)]
        server.add(graph, facts)
        zep = bridge.wrap(Zep(base_url=f"{server.url}/api/v4", api_key="key"))
        for _ in range(TURNS):
            answered(bridge, zep.graph.search_edges(graph, query=QUERY, page_size=5))
        pager = zep.graph.search_edges(graph, query=QUERY, page_size=5)
        assert [each.fact for each in pager.items] == ["fact 2"]
        assert sorted(each.fact for each in pager) == sorted(facts)


@pytest.mark.slow
async def test_an_mcp_server_s_pages(bridge, judge):
    judge.needs[QUERY] = [NOTES[1]["text"]]
    async with proxied(bridge, Toy(page={}).server(), mapping(page=["page"])) as client:
        for _ in range(TURNS):
            await bridge.arecord_answer(recall_id(await find(client)), "Like this.")
            await bridge.aflush()
        first, second = ids(await find(client)), ids(await find(client, page=2))
    assert (first, len(second)) == (["n1"], 3)
    assert {"n0", "n2"} <= {*second}


def test_a_langgraph_store_s_offsets(bridge, judge):
    store, notes = FeedbackStore(bridge, InMemoryStore()), [f"note {n}" for n in range(12)]
    judge.needs[QUERY] = ["note 2"]
    for note in notes:
        store.put(("ana",), note, {"text": note})
    for _ in range(TURNS):
        with bridge.turn() as turn:
            store.search(("ana",), query=QUERY, limit=5)
        answered(bridge, turn)
    read = [each.key for each in store.search(("ana",), query=QUERY, limit=5)]
    assert read == ["note 2"]
    while page := store.search(("ana",), query=QUERY, limit=5, offset=len(read)):
        read += [each.key for each in page]
    assert sorted(read) == sorted(notes)
