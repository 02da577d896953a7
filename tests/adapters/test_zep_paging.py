"""Zep 4's pagers lose and repeat nothing, however they are walked and whenever outcomes arrive."""

import json
import random
import subprocess
import sys
from functools import partial
from itertools import islice

import pytest
from zep_cloud import AsyncZep, Zep
from zep_cloud.core.api_error import ApiError

from feedbackbridge import Bridge, FeedbackBridgeError
from tests.support.standin import route
from tests.support.timeouts import watch_timeouts
from tests.support.zep import ZepStandIn

QUERY = "What do we know?"
NO_RETRIES = {"max_retries": 0}


@pytest.fixture
def server():
    with ZepStandIn() as started:
        yield started


@pytest.fixture
def graph(server):
    return server.add_graph(user_id="ana")["uuid"]


@pytest.fixture
def edges(server, graph):
    """They tie, so this is also Zep's order."""
    return server.add(graph, [f"fact {n}" for n in range(120)])


@pytest.fixture
def bare(server):
    return Zep(base_url=f"{server.url}/api/v4", api_key="key")


@pytest.fixture
def search(bridge, bare, graph):
    zep = bridge.wrap(bare)
    return lambda size=None, **options: zep.graph.search_edges(graph, query=QUERY, page_size=size, **options)


def ids(items):
    return [item.uuid_ for item in items]


def test_unrated_requests_are_zeps_own_and_every_page_is_recorded(bridge, server, bare, graph, edges, search):
    theirs = list(bare.graph.search_edges(graph, query=QUERY).iter_pages())
    ours = list(search().iter_pages())
    assert [page.response for page in ours] == [page.response for page in theirs]
    sent = [(each.query, each.json) for each in server.requests]
    assert sent[:3] == sent[3:]
    assert bridge.outcome(ours[2], "wrong", memory_ids=edges[-1:]).withheld == (edges[-1],)


def test_a_default_call_is_refilled_from_beyond_the_cap(bridge, server, edges, search):
    bridge.outcome(search(), "stale", memory_ids=edges[:2])
    server.requests.clear()
    page = search()
    assert ids(page.items) == edges[2:52]
    assert page.response.items is page.items
    assert [sorted(each.query) for each in server.requests] == [[], ["cursor"]]


def test_a_page_that_only_widens_the_choice_is_not_waited_for(bridge, server, edges, search, monkeypatch):
    bridge.outcome(search(), "missing")
    server.requests.clear()
    server.on_search = lambda request: server.fail(503, times=9)
    timeouts = watch_timeouts(monkeypatch)
    page = search(request_options={"timeout": 90, "additional_headers": {"X-Tenant": "ana"}})
    assert ids(page.items) == edges[:50]
    assert timeouts == [90, 5]
    assert [each.headers["X-Tenant"] for each in server.requests] == ["ana", "ana"]


def test_another_default_page_size_at_zep_is_kept(bridge, server, edges, search):
    server.default_page_size = 20
    bridge.outcome(search(), "stale", memory_ids=edges[:1])
    assert [len(page.items) for page in search().iter_pages()] == [20] * 5 + [19]


@pytest.mark.parametrize("size", [1, 7, 50, None])
def test_iterating_gives_all_but_the_withheld_and_fetches_each_page_once(bridge, server, edges, search, size):
    bridge.outcome(search(), "wrong", memory_ids=edges[:50:7])
    server.requests.clear()
    assert ids(search(size)) == [each for each in edges if each not in edges[:50:7]]
    assert len(server.requests) <= 4


async def test_async_iteration_and_next_page(bridge, server, graph, edges):
    zep = bridge.wrap(AsyncZep(base_url=f"{server.url}/api/v4", api_key="key"))
    page = await zep.graph.search_edges(graph, query=QUERY, page_size=25)
    second = await page.next_page()
    await bridge.aoutcome(second, "wrong", memory_ids=edges[25:26])
    for pager in page, await zep.graph.search_edges(graph, query=QUERY, page_size=25):
        assert [edge.uuid_ async for edge in pager] == edges[:25] + edges[26:]


@pytest.mark.parametrize("by_cursor", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_outcomes_between_pages_lose_and_repeat_nothing(bridge, edges, search, by_cursor, seed):
    draw, seen, withheld = random.Random(seed), [], set()
    size, rated = draw.randint(9, 30), search()
    if seed % 2:
        bridge.outcome(rated, "missing")
    page = search(size)
    while True:
        assert not withheld & set(ids(page.items))
        seen += ids(page.items)
        if not page.has_next:
            break
        assert len(page.items) == size
        bridge.outcome(page, "unhelpful", memory_ids=draw.sample(ids(page.items), 3))
        bridge.outcome(rated, "missing", memory_ids=draw.sample(edges[50:], 3))
        withheld.add(doomed := draw.choice(edges[:50]))
        bridge.outcome(rated, "wrong", memory_ids=[doomed])
        page = search(size, cursor=page.response.next_cursor) if by_cursor else page.get_next()
    assert len(seen) == len(set(seen))
    assert set(seen) | withheld == set(edges)
    assert page.response.next_cursor is None


@pytest.mark.slow
def test_another_process_goes_on_from_the_cursor(bridge, ledger_path, server, graph, edges, search):
    bridge.outcome(search(4), "missing", memory_ids=edges[4:5])
    page = search(4)
    assert edges[4] in ids(page.items)
    program = """
import json, sys, feedbackbridge, zep_cloud
ledger, url, graph, query, cursor = sys.argv[1:]
zep = feedbackbridge.Bridge(ledger, strict=True).wrap(zep_cloud.Zep(base_url=url, api_key="key"))
print(json.dumps([edge.uuid_ for edge in zep.graph.search_edges(graph, query=query, cursor=cursor)]))
"""
    arguments = [ledger_path, f"{server.url}/api/v4", graph, QUERY, page.response.next_cursor]
    rest = json.loads(subprocess.check_output([sys.executable, "-c", program, *arguments]))
    assert sorted(ids(page.items) + rest) == sorted(edges)


def test_only_pages_that_the_caller_received_count_as_shown(bridge, edges, search):
    bridge.outcome(search(), "missing")
    with bridge.turn("message"):
        search(3).get_next()
    bridge.outcome("message", "helpful", memory_ids=edges[:6])
    with pytest.raises(FeedbackBridgeError):
        bridge.outcome("message", "helpful", memory_ids=edges[6:7])


def test_a_run_of_withheld_items_does_not_end_the_iteration(bridge, edges, search):
    for page in list(search().iter_pages())[:2]:
        bridge.outcome(page, "wrong", memory_ids=[each for each in ids(page.items) if each not in edges[:2]])
    assert ids(search(2)) == edges[:2] + edges[100:]


def test_a_fact_added_between_pages_repeats_nothing(bridge, server, graph, edges, search):
    bridge.outcome(search(), "missing")
    page = search(10)
    added = server.add(graph, [QUERY])
    assert sorted(ids(page.items) + ids(search(10, cursor=page.response.next_cursor))) == sorted(
        edges + added
    )


def test_a_failed_look_ahead_costs_the_caller_nothing(bridge, server, edges, search):
    bridge.outcome(search(), "stale", memory_ids=edges[:1])
    server.on_search = lambda request: server.fail(503, times=9)
    page = search(request_options=NO_RETRIES)
    assert ids(page.items) == edges[1:50]
    with pytest.raises(ApiError):
        page.get_next()
    server.on_search = None
    server.recover()
    assert ids(page) == edges[1:]


@pytest.mark.parametrize("doomed", [1, 3])
def test_the_first_outcome_may_arrive_during_the_call(bridge, server, edges, search, doomed):
    earlier = search(3)

    def another_thread(request):
        bridge.outcome(earlier, "wrong", memory_ids=edges[:doomed])
        bridge.rank(QUERY, [], source="zep")

    server.on_search = another_thread
    page = search(3)
    server.on_search = None
    assert page.items
    assert ids(page) == edges[doomed:]


def test_our_cursor_still_works_when_the_ledger_does_not(tmp_path, bridge, bare, graph, edges, search):
    bridge.outcome(search(4), "missing", memory_ids=edges[4:5])
    page = search(4)
    with Bridge(tmp_path / "broken.db") as broken:
        zep = broken.wrap(bare)
    (tmp_path / "broken.db").write_bytes(b"not a database" * 100)
    rest = zep.graph.search_edges(graph, query=QUERY, cursor=page.response.next_cursor)
    assert sorted(ids(page.items) + ids(rest)) == sorted(edges)


@pytest.mark.parametrize("options", [{"size": 0}, {"size": 51}, {"cursor": "feedbackbridge1.damaged"}])
def test_zep_refuses_bad_arguments_in_its_own_words(bridge, edges, search, options):
    bridge.outcome(search(), "missing")
    with pytest.raises(ApiError, match="invalid page_size or cursor"):
        search(**options)


def test_a_cursor_that_never_advances_ends_the_search(bridge):
    class Stuck(ZepStandIn):
        @route("POST", "/api/v4/graphs/{key}/search/edges")
        def search(self, request, key):
            return {"items": [{"uuid": "only", "fact": "a fact"}], "next_cursor": "same"}

    with Stuck() as server:
        zep = bridge.wrap(Zep(base_url=f"{server.url}/api/v4", api_key="key"))
        bridge.outcome(zep.graph.search_edges("graph", query=QUERY), "missing")
        assert ids(zep.graph.search_edges("graph", query=QUERY, page_size=5)) == ["only"]


@pytest.mark.parametrize("place", [2, 3, 7])
@pytest.mark.parametrize("verdict", ["helpful", "unhelpful"])
def test_an_outcome_moves_an_item_as_if_there_were_no_pages(tmp_path, bare, graph, edges, place, verdict):
    def order_after_outcome(size):
        with Bridge(tmp_path / f"{size}.db", strict=True) as bridge:
            search = partial(bridge.wrap(bare).graph.search_edges, graph, query=QUERY, page_size=size)
            bridge.outcome(search(), "missing")
            with bridge.turn("message"):
                list(islice(search(), 9))
            bridge.outcome("message", verdict, memory_ids=[edges[place]])
            return ids(search()).index(edges[place])

    paged = order_after_outcome(3)
    assert paged < place if verdict == "helpful" else paged > place
    assert paged == order_after_outcome(9)
