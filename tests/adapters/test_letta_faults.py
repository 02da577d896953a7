"""The real SDK against canned replies, for what a healthy Letta server cannot be made to show."""

import gc
import json
import weakref

import httpx
import pytest
from letta_client import InternalServerError, Letta

from feedbackbridge import Bridge, FeedbackBridgeError
from tests.support.standin import Reply, StandIn, route

PASSAGES = [{"id": f"passage-{n}", "content": f"Fact {n}.", "timestamp": "2026-01-01"} for n in range(3)]
TOOL = "archival_memory_search"


class CannedLetta(StandIn):
    def __init__(self):
        super().__init__()
        self.messages, self.ratings, self.agents = [], [], []

    @route("GET", "/v1/agents/{agent}/archival-memory/search")
    def search(self, request, agent):
        return {"count": len(PASSAGES), "results": PASSAGES}

    @route("POST", "/v1/passages/search")
    def search_all(self, request):
        return [{"passage": {"id": "passage-0", "text": "Fact 0.", "embedding": [0.0] * 4096}, "score": 0.0}]

    @route("POST", "/v1/archives/{archive}/passages")
    def create(self, request, archive):
        return {"id": f"passage-{len(self.requests)}", "archive_id": archive, **request.json}

    @route("GET", "/v1/archives/")
    def archives(self, request):
        return [{"id": "archive-1", "name": "notes"}]

    @route("GET", "/v1/archives/{archive}/agents")
    def agents_of(self, request, archive):
        return self.agents

    @route("POST", "/v1/agents/{agent}/messages")
    def send(self, request, agent):
        return {"messages": self.messages}

    @route("PATCH", "/v1/steps/{step}/feedback")
    def rate(self, request, step):
        self.ratings.append((step, request.json, request.headers["Authorization"]))
        return {"id": step}

    @route("DELETE", "/v1/agents/{agent}/archival-memory/{passage}")
    def delete(self, request, agent, passage):
        raise Reply(403, {"detail": "Not allowed."})


@pytest.fixture
def server():
    with CannedLetta() as running:
        yield running


@pytest.fixture
def client(bridge, server):
    return bridge.wrap(Letta(base_url=server.url, api_key="first"))


def search(client):
    return client.agents.passages.search("agent-1", query="facts")


def called(**part):
    return {"message_type": "tool_call_message", "tool_call": part, "tool_calls": part}


def returned(text, **more):
    fields = {"status": "success", "tool_call_id": "call-1", "tool_return": text, "step_id": "step-1"}
    return {"message_type": "tool_return_message", **fields, **more}


def test_a_search_outlives_a_failed_archive_lookup(bridge, client, server, caplog):
    server.fail(503, path="/archives")
    result = search(client)
    assert result.count == 3
    assert len(server.received("/archives")) == 1
    assert "`archives.list` failed" in caplog.text
    assert {each.scope for each in bridge.explain(result)} == {"agent-1"}
    assert {each.scope for each in bridge.explain(search(client))} == {"archive-1"}


def test_a_passage_stays_withheld_when_the_archive_lookup_fails(bridge, client, server):
    bridge.outcome(search(client), "wrong", memory_ids=["passage-0"])
    server.fail(503, path="/archives")
    another = bridge.wrap(Letta(base_url=server.url, api_key="first"))
    assert [hit.id for hit in search(another).results] == ["passage-1", "passage-2"]


def agent(name, *people):
    identities = [{"identifier_key": each, "identity_type": "user"} for each in people]
    return {"id": f"agent-{name}", "name": name, "identities": identities}


@pytest.mark.parametrize(
    ("user", "agents", "has_say"),
    [
        ("ana", [agent("ana")], True),
        ("agent-1", [agent("1")], True),
        ("ana", [agent("1", "ana"), agent("2", "ana")], True),
        ("ana", [agent("support")], False),
        ("ana", [agent("1", "ana", "ben")], False),
        ("ana", [agent("ana"), agent("ben")], False),
        ("ana", [], False),
    ],
)
def test_a_user_has_a_say_in_an_archive_that_only_their_agents_use(
    bridge, client, server, user, agents, has_say
):
    server.agents = agents
    with bridge.turn(user=user):
        result = search(client)
    assert bool(bridge.outcome(result, "wrong", memory_ids=["passage-0"]).withheld) == has_say
    assert search(client).count == 3 - has_say


def test_a_refused_delete_erases_nothing(bridge, client):
    result = search(client)
    with pytest.raises(Exception, match="Not allowed"):
        client.agents.passages.delete("passage-0", agent_id="agent-1")
    assert [each.text for each in bridge.explain(result)] == [each["content"] for each in PASSAGES]


def test_a_tool_call_that_comes_in_pieces(bridge, client, server):
    server.messages = [
        called(tool_call_id="call-1", name=TOOL),
        called(arguments='{"query": "Where '),
        called(tool_call_id="call-1", name=TOOL, arguments='is Ana?"}'),
        returned(json.dumps(PASSAGES)),
    ]
    (recall,) = bridge.explain(client.agents.messages.create("agent-1", input="Hi")).recalls
    assert (recall.query, len(recall.candidates)) == ("Where is Ana?", 3)


def test_a_search_that_was_approved_in_an_earlier_request(bridge, client, server):
    server.messages = [returned(str(PASSAGES), name=TOOL)]
    (recall,) = bridge.explain(client.agents.messages.create("agent-1", input="Hi")).recalls
    assert (recall.query, len(recall.candidates)) == ("", 3)


@pytest.mark.parametrize(
    ("name", "text", "warns"),
    [(TOOL, str(PASSAGES)[:40], True), (TOOL, "[1, 2]", True), ("web_search", str(PASSAGES), False)],
)
def test_other_tool_returns_pass_through(bridge, client, server, caplog, name, text, warns):
    server.messages = [returned(text, name=name)]
    response = client.agents.messages.create("agent-1", input="Hi")
    assert response.messages[0].tool_return == text
    assert ("Could not read the passages" in caplog.text) == warns
    with pytest.raises(FeedbackBridgeError):
        bridge.recall_id(response)


def test_a_stream_that_the_caller_drops_gives_up_its_connection(bridge):
    event = f"data: {json.dumps(returned('[]', name=TOOL))}\n\n".encode()
    response = httpx.Response(200, content=iter([event, event]))
    http = httpx.Client(transport=httpx.MockTransport(lambda _: response))
    client = bridge.wrap(Letta(base_url="http://127.0.0.1", api_key="first", http_client=http))
    stream = client.agents.messages.create("agent-1", input="Hi", streaming=True)
    next(stream)
    assert bridge.recall_id(stream)
    assert not response.is_closed
    del stream
    gc.collect()
    assert response.is_closed


def test_hits_that_the_caller_drops_do_not_pile_up_with_their_embeddings(client):
    passages = [weakref.ref(client.passages.search(query="facts")[0].passage) for _ in range(60)]
    gc.collect()
    assert sum(passage() is not None for passage in passages) < 30


def test_a_rating_outlasts_an_outage_without_the_sdks_own_retries(bridge, client, server):
    with bridge.turn(context={"step_id": "step-1"}):
        result = search(client)
    server.fail(429, retry_after=0, path="/feedback")
    server.fail(503, path="/feedback")
    receipt = bridge.outcome(result, "wrong", reason="Ana moved.")
    bridge.flush()
    assert bridge.receipt(receipt).forwarding == {"letta": "sent"}
    assert server.ratings == [("step-1", {"feedback": "negative"}, "Bearer first")]
    assert [each.headers["X-Stainless-Retry-Count"] for each in server.received("/feedback")] == ["0"] * 3


def test_a_rating_waits_for_a_client_with_the_same_key(server, ledger_path):
    bare = Letta(base_url=server.url, api_key="first")
    with Bridge(ledger_path) as bridge, bridge.turn("message-1", context={"step_id": "step-1"}):
        search(bridge.wrap(bare))
    with Bridge(ledger_path) as bridge:
        other = bridge.wrap(bare.with_options(api_key="second"), name="letta")
        receipt = bridge.outcome("message-1", "helpful")
        bridge.flush(timeout=1)
        assert bridge.receipt(receipt).forwarding == {"letta": "queued"}
        _same = other.with_options(api_key="first")
        bridge.flush()
    assert server.ratings == [("step-1", {"feedback": "positive"}, "Bearer first")]


def test_only_a_client_can_be_wrapped(bridge, server):
    with pytest.raises(FeedbackBridgeError, match="instances of Letta and AsyncLetta"):
        bridge.wrap(Letta(base_url=server.url, api_key="first").agents)


def test_a_write_whose_answer_is_lost_is_not_sent_again(bridge, client, server):
    result = search(client)
    server.fail(504, times=2, path="/archive-1/passages", applied=True)
    assert bridge.correct(result, "Ana likes tea.", client=client).write == "failed"
    with pytest.raises(InternalServerError):
        bridge.remember(client, "Ana likes tea.", scope="archive-1")
    assert len(server.received("/archive-1/passages")) == 2


@pytest.mark.parametrize("word", ["tea ", "\N{TEACUP WITHOUT HANDLE} "])
def test_a_long_text_is_split_to_fit_a_passage(bridge, client, server, word):
    bridge.remember(client, word * 25_000, scope="archive-1")
    sent = [each.json["text"] for each in server.received("/archive-1/passages")]
    assert "".join(sent) == word * 25_000
    assert max(len(each.encode()) for each in sent) <= 8192


def test_a_fact_is_not_guessed_into_one_of_several_tags(bridge, client, server):
    result = client.agents.passages.search("agent-1", query="tea", tags=["ana", "handbook"])
    assert bridge.correct(result, "Ana likes tea.", client=client).write == "failed"
    assert not server.received("/archive-1/passages")
