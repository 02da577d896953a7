"""The real Mnemoverse clients against the stand-in."""

import asyncio
import inspect
from uuid import UUID

import pytest
from mnemoverse import AsyncMnemoClient, MnemoClient

from feedbackbridge import Bridge, OneValence, UnsupportedClientError, adapter
from feedbackbridge._forwarding import delivery
from feedbackbridge.testing import AdapterContract, Vendor
from feedbackbridge_adapters.mnemoverse import adapter_for
from tests.forwarding.shelf import entries, eventually
from tests.support.flows import all_pages, run, stored_by
from tests.support.mnemoverse_core import MnemoverseCore

QUERY = "Where does Ana live?"


class Mnemoverse(Vendor):
    dated = corrects = True

    def __init__(self, client, server):
        self.client, self.server = client, server

    def seed(self, name, texts):
        for text in texts:
            self.server.store(text, name)
        return name

    def search(self, client, query, owner, k):
        return client.read(query, domain=owner, **({} if k is None else {"top_k": k}))

    def ids(self, result):
        return ids(result)

    def texts(self, result):
        return contents(result)

    def comparable(self, result):
        return result

    def fail(self, client):
        return client.read(QUERY, top_k=501)


class TestMnemoverse(AdapterContract):
    @pytest.fixture(scope="class", params=[MnemoClient, AsyncMnemoClient])
    @classmethod
    def vendor(cls, request):
        with MnemoverseCore() as server:
            yield Mnemoverse(request.param("key", server.url), server)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(delivery, "retry_wait", lambda attempts: 0.05)
    with MnemoverseCore() as started:
        for n in range(40):
            started.store(f"Ana lives in town {n}", "ana")
        yield started


@pytest.fixture
def memory(server, bridge):
    with bridge.wrap(MnemoClient("mk-secret-key", server.url)) as client:
        yield client


def ids(result):
    return [str(item.atom_id) for item in result.items]


def rate(bridge, result, verdict="helpful", place=0, **options):
    receipt = bridge.outcome(result, verdict, memory_ids=[result.items[place].atom_id], **options)
    bridge.flush()
    return bridge.receipt(receipt).forwarding.get("mnemoverse")


@pytest.mark.parametrize("kind", [MnemoClient, AsyncMnemoClient])
async def test_a_rating_carries_the_id_the_value_the_domain_and_the_querys_concepts(server, bridge, kind):
    client = bridge.wrap(kind("key", server.url))
    result = client.read(QUERY)
    result = await result if inspect.isawaitable(result) else result
    assert isinstance(result.items[1].atom_id, UUID)
    await bridge.aoutcome(result, "unhelpful")
    await bridge.aoutcome(result, -0.5, memory_ids=[result.items[1].atom_id], reason="not sent")
    await bridge.aflush()
    [request] = server.received("/feedback")
    said = {"atom_ids": ids(result)[1:2], "outcome": -0.5, "domain": "ana"}
    assert request.json == said | {"query_concepts": ["where", "does", "ana", "live"]}
    assert request.headers["X-Api-Key"] == "key"
    if inspect.isawaitable(closing := client.close()):
        await closing


def test_an_async_clients_rating_needs_no_event_loop(server, bridge):
    assert rate(bridge, asyncio.run(bridge.wrap(AsyncMnemoClient("key", server.url)).read(QUERY))) == "sent"
    assert len(server.received("/feedback")) == 1


def test_a_shared_rooms_memory_is_rated_under_the_rooms_name(server, bridge, memory):
    atom_id = server.store("Ana lives here", "xroom:team")
    assert rate(bridge, memory.read(QUERY, domain="xroom:team")) == "sent"
    assert server.atoms[atom_id]["valence"] == 0.1


def test_failures_are_not_repeated_and_leave_the_callers_breaker_closed(server, bridge, memory):
    result = memory.read(QUERY)
    server.fail(503, times=100, path="/feedback", body={"message": "busy", "retryable": True})
    assert {rate(bridge, result, place=n) for n in range(6)} == {"unknown"}
    assert len(server.received("/feedback")) == 6
    assert len(memory.read(QUERY).items) == 10


def test_a_lost_answer_counts_once(server, bridge, memory):
    result = memory.read(QUERY)
    server.fail(None, applied=True, path="/feedback")
    assert rate(bridge, result) == "unknown"
    assert server.atoms[ids(result)[0]]["valence"] == 0.1


@pytest.mark.parametrize("retry_after", [1, "Wed, 21 Oct 2015 07:28:00 GMT"])
def test_a_refused_connection_and_a_429_are_tried_again(server, bridge, memory, retry_after):
    result = memory.read(QUERY)
    server.stop()
    server.fail(429, retry_after=retry_after, path="/feedback")
    receipt = bridge.outcome(result, "helpful", memory_ids=ids(result)[:1])
    eventually(lambda: entries(bridge)[0].attempts)
    server.start()
    eventually(lambda: bridge.receipt(receipt).forwarding != {"mnemoverse": "queued"})
    assert [each.status for each in server.received("/feedback")] == [429, 200]


def test_retry_after_is_honoured(server, bridge, memory):
    server.fail(429, retry_after=600, path="/feedback")
    assert rate(bridge, memory.read(QUERY)) == "queued"
    assert len(server.received("/feedback")) == 1


def test_a_refused_key_fails_and_an_answer_that_counts_nothing_is_not_called_sent(server, bridge, memory):
    result = memory.read(QUERY)
    server.fail(401, path="/feedback")
    assert rate(bridge, result) == "failed"
    del server.atoms[ids(result)[1]]
    assert rate(bridge, result, place=1) == "unknown"


def test_a_changed_vote_is_ours_alone(server, bridge, memory):
    result = memory.read(QUERY)
    assert [rate(bridge, result, verdict) for verdict in ("helpful", "wrong")] == ["sent", "unsupported"]
    assert server.atoms[ids(result)[0]]["valence"] == 0.1
    assert ids(result)[0] not in ids(memory.read(QUERY))


@pytest.mark.parametrize("forward", [True, False])
def test_a_vote_lifts_a_memory_for_unlike_queries_here_or_there_but_not_both(server, ledger_path, forward):
    # Under this policy the query-independent term acts from the first outcome on.
    bridge = Bridge(ledger_path, forward=forward, policy=OneValence())
    with bridge, MnemoClient("key", server.url) as bare:
        memory = bridge.wrap(bare)
        result = memory.read(QUERY)
        rate(bridge, result, place=4)
        for _ in range(2):
            by_id = {each.id: each.terms for each in bridge.explain(memory.read("a seaside town"))}
            rated, unrated = by_id[ids(result)[4]], by_id[ids(result)[5]]
            assert any(rated[name] and not unrated[name] for name in rated) != forward
            bridge.rebuild()
    assert bool(server.atoms[ids(result)[4]]["valence"]) == forward


def test_date_order_is_recorded_and_kept(server, bridge, memory):
    newest = memory.read(QUERY, order_by="recency", top_k=3)
    assert rate(bridge, newest, "wrong") == "sent"
    assert ids(memory.read(QUERY, order_by="recency", top_k=3)) == ids(newest)[1:]
    assert server.received("/read")[-1].json["top_k"] == 3
    assert ids(newest)[0] not in ids(memory.read(QUERY, top_k=40))


def test_associations_beyond_the_count_are_kept_until_we_cut(server, bridge, memory):
    server.associations = 2
    result = memory.read(QUERY, top_k=3)
    assert len(result.items) == 5
    assert rate(bridge, result, place=4) == "sent"
    assert len(memory.read(QUERY, top_k=3).items) == 3


def test_the_wider_read_stays_within_the_cap_and_keeps_the_rest(server, bridge, memory):
    rate(bridge, memory.read(QUERY), "wrong")
    result = memory.read(QUERY, top_k=400, min_relevance=0.1, concepts=["home"])
    sent = server.received("/read")[-1].json
    assert (sent["top_k"], sent["min_relevance"], sent["concepts"]) == (500, 0.1, ["home"])
    assert (len(result.items), result.query_concepts[0]) == (39, "where")


def test_a_superseded_memory_gets_no_boost(server, ledger_path):
    with Bridge(ledger_path, forward=False) as bridge, bridge.wrap(MnemoClient("key", server.url)) as memory:
        result = memory.read(QUERY, top_k=3)
        rate(bridge, result, place=2)
        server.atoms[ids(result)[2]]["superseded_by"] = ids(result)[0]
        assert ids(memory.read(QUERY, top_k=3, include_history=True)) == ids(result)


def test_another_key_gets_no_rating_and_the_ledger_no_key(server, ledger_path):
    with Bridge(ledger_path) as first, first.wrap(MnemoClient("mk-secret", server.url)) as memory:
        result = memory.read(QUERY)
        recall_id = first.recall_id(result)
    with Bridge(ledger_path) as second:
        second.wrap(MnemoClient("another", server.url))
        second.outcome(recall_id, "helpful", memory_ids=ids(result)[:1])
    assert server.received("/feedback") == []
    assert not any(b"mk-secret" in each.read_bytes() for each in ledger_path.parent.glob("ledger.db*"))


def test_without_stored_text_the_querys_concepts_are_neither_kept_nor_sent(server, ledger_path):
    with (
        Bridge(ledger_path, store_text=False) as bridge,
        bridge.wrap(MnemoClient("key", server.url)) as memory,
    ):
        assert rate(bridge, memory.read("zanzibar")) == "sent"
    assert "query_concepts" not in server.received("/feedback")[0].json
    assert not any(b"zanzibar" in each.read_bytes() for each in ledger_path.parent.glob("ledger.db*"))


def test_the_bridges_own_search_and_remember(bridge, memory):
    bridge.remember(memory, "Bo likes tea", scope="bo")
    assert [each.text for each in bridge.search(memory, "tea", scope="bo").items] == ["Bo likes tea"]


def test_an_unsupported_version_is_refused(bridge, server, monkeypatch):
    monkeypatch.setattr(adapter.metadata, "version", lambda _: "0.2.0")
    with pytest.raises(UnsupportedClientError, match=r"mnemoverse 0\.2\.0 is not supported"):
        bridge.wrap(MnemoClient("key", server.url))


def test_long_texts_and_counts_are_fitted_to_the_limits_and_none_is_lost(bridge, server, memory):
    text = "Bo likes tea. " * 2000
    bridge.remember(memory, text, scope="bo")
    assert "".join(each["content"] for each in server.atoms.values() if each["domain"] == "bo") == text
    assert len(bridge.search(memory, text, scope="bo", k=600).items) == 3


LISBON, PORTO = "Bo lives in Lisbon.", "Bo lives in Porto."


def contents(result):
    return [item.content for item in result.items]


def test_a_declined_fact_has_failed_and_can_be_sent_again(bridge, server, memory):
    old = server.store(LISBON, "bo", metadata={"topic": "home", "city": "Lisbon"})
    result, server.declines = memory.read(QUERY, domain="bo", fingerprint="task-1"), True
    assert bridge.correct(result, PORTO, memory_ids=[old], client=memory).write == "failed"
    server.declines = False
    assert bridge.correct(result, PORTO, memory_ids=[old], client=memory).write == "written"
    assert contents(memory.read(QUERY, domain="bo")) == [PORTO]
    labels = {"domain": "bo", "metadata": {"topic": "home"}, "fingerprint": "task-1"}
    assert server.received("/write")[-1].json == {"content": PORTO, **labels}


def test_a_declined_message_is_warned_of(bridge, server, memory, caplog):
    server.declines = True
    bridge.remember(memory, PORTO, scope="bo")
    assert "declined to store" in caplog.text


def test_a_fact_whose_answer_is_lost_is_not_sent_again(bridge, server, memory):
    result = memory.read(QUERY, domain="bo")
    server.fail(504, path="/write", applied=True)
    assert bridge.correct(result, PORTO, client=memory).write == "failed"
    assert len(server.received("/write")) == 1


def test_a_read_by_date_withholds_a_listing_marks_and_the_mark_never_goes_back(bridge, server, memory):
    old, _ = server.store(LISBON, "bo"), server.store(PORTO, "bo")
    bridge.outcome(memory.read(QUERY, domain="bo"), "wrong", memory_ids=[old])
    assert contents(memory.read(QUERY, domain="bo", order_by="recency")) == [PORTO]
    marked = f"[withheld] {LISBON}"
    assert contents(memory.recent(domain="bo")) == [PORTO, marked]
    memory.write(marked, domain="cy")
    memory.write_batch([{"content": marked, "domain": "cy"}])
    assert [each["content"] for each in server.atoms.values() if each["domain"] == "cy"] == [LISBON] * 2


def test_a_write_is_passed_on_and_its_domain_is_searched_and_listed(server):
    old = server.store(LISBON, "bo")
    with MnemoClient("key", server.url) as bare:
        [step] = stored_by(bare, "write_batch", [{"content": PORTO, "domain": "bo"}])
        fact = adapter.Fact(text=step.memories[0].text, scope=step.scope, like=None, context=step.context)
        itself, older = run(adapter_for(bare).nearest(bare, fact, 5))
        assert (itself.id, older.id) == (step.memories[0].id, old)
        assert older.created_at < itself.created_at
        assert [len(page) for page in all_pages(bare, "ana")] == [25, 15]
