"""Letta's real server. Each scenario is played from its cassette, and `make test-letta` runs it live."""

import ast
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import letta_client
import pytest
from letta_client import AsyncLetta, Letta

from feedbackbridge import Bridge, FeedbackBridgeError
from feedbackbridge.adapter import Fact
from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from feedbackbridge_adapters.letta_client import adapter_for
from tests.signals.support import reactions, stored
from tests.support.cassettes import RECORD_VARIABLE, cassette
from tests.support.flows import all_pages, run, stored_by
from tests.support.letta import drain, embedding_config, new_agent, service, settle
from tests.support.letta_server import letta_server
from tests.support.model_server import ModelServer, tool_call

PAGE = Path(__file__).parents[2] / "docs/vendors/letta.md"
SEARCH = tool_call("archival_memory_search", query=QUERY, top_k=3)
LOOKUP = "/v1/archives/"


@pytest.fixture(scope="module")
def server():
    with letta_server() as url:
        yield url


@pytest.fixture(scope="module")
def models():
    with ModelServer() as running:
        yield running


class Scene:
    """One agent that holds MEMORIES, and a wrapped and a bare client."""

    def __init__(self, bare, bridge, models):
        self.bare, self.bridge, self.models = bare, bridge, models
        self.client = bridge.wrap(bare)
        self.agent = None
        self.requests = []

    def sent(self, path):
        return [request for request in self.requests if request.url.path.endswith(path)]

    async def search(self, k=3, *, agent=None, client=None, **options):
        passages = (client or self.client).agents.passages
        return await settle(passages.search(agent or self.agent, query=QUERY, top_k=k, **options))

    async def ids(self, *args, **options):
        return [hit.id for hit in (await self.search(*args, **options)).results]

    async def wide_ids(self, **options):
        return [hit.passage.id for hit in await settle(self.client.passages.search(query=QUERY, **options))]

    async def withhold_first(self, verdict="stale", **options):
        result = await self.search(**options)
        self.bridge.outcome(result, verdict, memory_ids=[result.results[0].id])
        return result.results[0].id

    async def archive(self):
        return (await settle(self.bare.archives.list(agent_id=self.agent))).items[0].id

    async def ask(self, *replies, **options):
        self.models.script(*replies)
        return await settle(self.client.agents.messages.create(self.agent, input=QUERY, **options))

    async def rate(self, target, verdict, **options):
        receipt = await self.bridge.aoutcome(target, verdict, **options)
        await self.bridge.aflush()
        return self.bridge.receipt(receipt)

    async def step(self, message):
        return await settle(self.bare.steps.retrieve(message.step_id))

    def shown(self, target):
        return [each.id for each in self.bridge.explain(target) if each.shown]


def connect(kind, url, hook=None):
    async def ahook(request):
        hook(request)

    sync = kind is Letta
    http = letta_client.DefaultHttpxClient if sync else letta_client.DefaultAsyncHttpxClient
    hooks = {"request": [hook if sync else ahook] if hook else []}
    return kind(base_url=url, api_key="not-a-real-key", http_client=http(event_hooks=hooks, trust_env=False))


@pytest.fixture(params=[Letta, AsyncLetta])
def kind(request):
    return request.param


@pytest.fixture(params=["cassette", pytest.param("server", marks=pytest.mark.live)])
def url(request):
    if request.param == "server":
        yield request.getfixturevalue("server")
        return
    recorded_from = request.getfixturevalue("server") if os.environ.get(RECORD_VARIABLE) else None
    # Both clients must make the same requests, so they share a cassette.
    with cassette(service(lambda: recorded_from), request.node.originalname.removeprefix("test_")) as tape:
        yield tape.url


@pytest.fixture
async def scene(kind, models, url, ledger_path):
    models.reset()
    requests = []
    async with Bridge(ledger_path, strict=True) as bridge:
        scene = Scene(connect(kind, url, requests.append), bridge, models)
        scene.agent = await new_agent(scene.bare, models.url, MEMORIES, tags=["support"])
        requests.clear()
        scene.requests = requests
        yield scene
    await settle(scene.bare.close())


def of_type(messages, kind):
    return [message for message in messages if message.message_type == f"{kind}_message"]


def dump(ledger_path):
    with closing(sqlite3.connect(ledger_path)) as database:
        return "\n".join(database.iterdump())


def returned_ids(message):
    return [passage["id"] for passage in ast.literal_eval(message.tool_return)]


# The caller's searches


async def test_an_outcome_changes_the_next_recall(scene):
    before = await scene.search()
    assert before == await scene.search(client=scene.bare)
    assert [request.url.params["top_k"] for request in scene.sent("/search")] == ["3", "3"]
    first, second, third = (hit.id for hit in before.results)
    scene.bridge.outcome(before, "stale", memory_ids=[first])
    scene.bridge.outcome(before, "helpful", memory_ids=[third])
    after = await scene.search()
    assert type(after) is type(before)
    assert [hit.id for hit in after.results][:2] == [third, second]
    assert after.count == len(after.results) == 3
    assert await scene.ids(client=scene.bare) == [first, second, third]


async def test_counts(scene):
    await settle(scene.bare.agents.passages.create(scene.agent, text="Ana has a dog."))
    first = await scene.withhold_first()
    for unset in (letta_client.omit, letta_client.NOT_GIVEN, None):
        assert len(await scene.ids(unset)) == 5
    everything = await scene.ids(0)
    assert len(everything) == 6
    assert first not in everything
    assert await scene.ids(1, extra_query={"top_k": 3}) == everything[:2]
    with pytest.raises(letta_client.InternalServerError):
        await scene.search(-1, client=scene.client.with_options(max_retries=0))


async def test_the_wide_search_stays_within_its_cap(scene):
    hits = await settle(scene.client.passages.search(query=QUERY, agent_id=scene.agent, limit=3))
    assert {hit.score for hit in hits} == {0.0}
    scene.bridge.outcome(hits, "helpful", memory_ids=[hits[2].passage.id])
    assert hits[2].passage.id in (await scene.wide_ids(agent_id=scene.agent, limit=3))[:2]
    assert len(await scene.wide_ids(agent_id=scene.agent)) == 6
    assert b'"limit":100' in scene.requests[-1].content
    with pytest.raises(letta_client.UnprocessableEntityError):
        await scene.wide_ids(agent_id=scene.agent, limit=101)


async def test_a_listing_by_date_keeps_its_order(scene):
    await scene.withhold_first()
    listed = await settle(scene.client.passages.search(agent_id=scene.agent, limit=6))
    assert [hit.passage.text for hit in listed] == [f"[withheld] {MEMORIES[0]}", *MEMORIES[1:]]


async def test_over_fetching_finds_tags_that_the_limit_hid(scene):
    await settle(scene.bare.agents.passages.create(scene.agent, text="The dog is five.", tags=["pets"]))
    result = await scene.search(tags=["pets"])
    assert result.count == 0
    scene.bridge.outcome(result, "missing")
    assert [hit.content for hit in (await scene.search(tags=["pets"])).results] == ["The dog is five."]


async def test_withheld_text_stays_withheld_under_a_new_id(scene):
    text = (await scene.search()).results[0].content
    await scene.withhold_first("wrong")
    await settle(scene.client.agents.passages.create(scene.agent, text=text))
    assert text not in [hit.content for hit in (await scene.search()).results]


async def test_clones_go_on_learning(scene):
    first = await scene.withhold_first(client=scene.client.with_options(timeout=50))
    assert first not in await scene.ids(client=scene.client.copy().with_options(max_retries=1))


async def test_search_and_remember_in_one_spelling(scene):
    archive = await scene.archive()
    chat = [{"role": "user", "content": "My cat is Tom."}, {"role": "assistant", "content": "Noted."}]
    await scene.bridge.aremember(scene.client, "The dog is five.", scope=scene.agent)
    await scene.bridge.aremember(scene.client, chat, scope=archive)
    dog = await scene.bridge.asearch(scene.client, "How old is the dog?", scope=archive, k=1)
    cat = await scene.bridge.asearch(scene.client, "What is my cat called?", scope=scene.agent, k=1)
    assert [item.text for item in dog.items] == ["The dog is five."]
    assert [item.text for item in cat.items] == ["user: My cat is Tom.\nassistant: Noted."]


# Corrections and listings


async def test_a_fact_keeps_the_tags_of_what_it_replaces_and_listings_are_marked(scene):
    bridge, passages = scene.bridge, scene.client.agents.passages
    [old] = await settle(passages.create(scene.agent, text="Bo lives in Faro.", tags=["bo", "home"]))
    result = await scene.search(30, tags=["bo"])
    fix = await bridge.acorrect(result, "Bo lives in Braga.", memory_ids=[old.id], client=scene.client)
    assert fix.write == "written"
    [hit] = (await scene.search(30, tags=["bo", "home"], tag_match_mode="all")).results
    assert hit.content == "Bo lives in Braga."
    marked = "[withheld] Bo lives in Faro."
    assert [each.text for each in await settle(passages.list(scene.agent))] == [
        *MEMORIES,
        marked,
        hit.content,
    ]
    by_date = await settle(scene.client.passages.search(agent_id=scene.agent))
    assert marked in [each.passage.text for each in by_date]
    [again] = await settle(passages.create(scene.agent, text=marked))
    assert again.text == "Bo lives in Faro."


@pytest.mark.live
async def test_a_write_is_passed_on_and_its_archive_is_searched_by_tag_and_listed(
    server, models, monkeypatch
):
    bare = connect(Letta, server)
    agent = await new_agent(bare, models.url, MEMORIES)
    [old] = bare.agents.passages.create(agent, text="Lives in Faro.", tags=["bo"])
    bare.agents.passages.create(agent, text="Lives in Faro.", tags=["cy"])
    [step] = stored_by(bare, "agents.passages.create", agent, text="Lives in Braga.", tags=["bo"])
    fact = Fact(text=step.memories[0].text, scope=step.scope, like=None, context=step.context)
    itself, older = run(adapter_for(bare).nearest(bare, fact, 5))
    assert (itself.id, older.id, step.scope) == (step.memories[0].id, old.id, old.archive_id)
    assert older.created_at < itself.created_at
    monkeypatch.setattr("feedbackbridge_adapters.letta_client._passages.CAP", 4)
    for scope in agent, step.scope:
        listed = [each.id for page in all_pages(bare, scope) for each in page]
        assert sorted(listed) == sorted(each.id for each in bare.agents.passages.list(agent))


# Scopes


async def test_a_passage_has_one_scope_however_it_is_found(scene):
    archive = await scene.archive()
    colleague = await new_agent(scene.bare, scene.models.url)
    await settle(scene.bare.agents.archives.attach(archive, agent_id=colleague))
    with scene.bridge.turn("all"):
        first = await scene.withhold_first()
        assert first not in await scene.ids(agent=colleague)
        assert first not in await scene.wide_ids(agent_id=scene.agent)
        assert first not in await scene.wide_ids(archive_id=archive)
        await scene.ask(SEARCH, "In Lisbon.")
    assert {each.scope for each in scene.bridge.explain("all")} == {archive}


async def test_a_missing_passage_is_credited_to_the_archive(scene):
    result, fourth = await scene.search(), (await scene.ids(4, client=scene.bare))[3]
    scene.bridge.outcome(result, "missing", memory_ids=[fourth])
    assert fourth in await scene.ids()


async def test_an_agent_that_is_given_another_archive_leaves_its_outcomes_behind(scene):
    await scene.withhold_first()
    await scene.search()
    assert len(scene.sent(LOOKUP)) == 1
    config = embedding_config(scene.models.url)
    other = (await settle(scene.bare.archives.create(name="other", embedding_config=config))).id
    for text in MEMORIES:
        await settle(scene.bare.archives.passages.create(other, text=text))
    await settle(scene.bare.agents.archives.detach(await scene.archive(), agent_id=scene.agent))
    await settle(scene.bare.agents.archives.attach(other, agent_id=scene.agent))
    assert await scene.ids() == await scene.ids(client=scene.bare)


# The agent's own searches


async def test_the_agents_own_search_is_recorded_and_can_be_rated(scene, caplog):
    awkward = 'Ana\'s "flat"\nis where she does live, in Lisbon ☀ \\ [1].'
    await settle(scene.bare.agents.passages.create(scene.agent, text=awkward))
    response = await scene.ask(tool_call("archival_memory_search", query=QUERY, top_k=7), "In Lisbon.")
    (recall,) = scene.bridge.explain(response).recalls
    assert (recall.query, recall.arm) == (QUERY, "observed")
    assert {each.text for each in recall.candidates} == {*MEMORIES, awkward}
    found = returned_ids(*of_type(response.messages, "tool_return"))
    assert scene.shown(response) == found

    await scene.rate(response, "stale", memory_ids=found[:1])
    assert found[0] not in await scene.ids()
    assert scene.shown(await scene.ask(SEARCH, "In Lisbon.")) == found[:3]
    assert caplog.text.count("cannot be re-ranked") == 1


async def test_parallel_searches_are_each_recorded(scene):
    response = await scene.ask([SEARCH, tool_call("archival_memory_search", query="sea", top_k=1)], "Done.")
    recalls = scene.bridge.explain(response).recalls
    assert {(each.query, len(each.candidates)) for each in recalls} == {(QUERY, 3), ("sea", 1)}


async def test_a_failed_search_is_no_recall(scene):
    response = await scene.ask(tool_call("archival_memory_search", query="x", end_datetime="soon"), "Sorry.")
    assert of_type(response.messages, "tool_return")[0].status == "error"
    with pytest.raises(FeedbackBridgeError):
        scene.bridge.recall_id(response)


@pytest.mark.filterwarnings("ignore:deprecated")  # agents.messages.stream is
async def test_streams_are_recorded(scene):
    conversation = await settle(scene.bare.conversations.create(agent_id=scene.agent))
    agents, conversations = scene.client.agents.messages, scene.client.conversations.messages
    for send in (
        lambda: agents.create(scene.agent, input=QUERY, streaming=True),
        lambda: agents.stream(scene.agent, input=QUERY, stream_tokens=True),
        lambda: conversations.create(conversation.id, input=QUERY),
    ):
        scene.models.script(SEARCH, "In Lisbon.")
        stream = await settle(send())
        assert type(stream) in (letta_client.Stream, letta_client.AsyncStream)
        messages = await drain(stream)
        assert of_type(messages, "assistant")[0].content == "In Lisbon."
        (recall,) = scene.bridge.explain(stream).recalls
        assert (recall.query, recall.scope) == (QUERY, scene.agent)
        assert scene.shown(stream) == returned_ids(*of_type(messages, "tool_return"))


@pytest.mark.live
@pytest.mark.parametrize(
    "options", [{}, {"streaming": True, "stream_tokens": True}], ids=["whole", "streamed"]
)
async def test_answers_and_followups_are_recorded_hands_free(kind, models, server, ledger_path, options):
    models.reset()
    async with Bridge(ledger_path, strict=True, record_answers=True) as bridge:
        scene = Scene(connect(kind, server), bridge, models)
        scene.agent = await new_agent(scene.bare, models.url, MEMORIES)

        async def say(text, *replies):
            models.script(*replies)
            reply = await settle(scene.client.agents.messages.create(scene.agent, input=text, **options))
            if options:
                await drain(reply)
            return reply

        search = tool_call("archival_memory_search", query=QUERY, top_k=len(MEMORIES))
        reply = await say(QUERY, search, "She is based in Lisbon.")
        assert (stored(bridge, reply), reactions(bridge, reply)) == (["Ana lives in Lisbon."], set())
        await say("No, she moved to Porto.", "Noted.")
        assert (stored(bridge, reply), reactions(bridge, reply)) == (["Ana lives in Lisbon."], {"correction"})
    await settle(scene.bare.close())


async def test_a_stream_stands_for_all_its_searches_and_keeps_its_turn(scene):
    with scene.bridge.turn("message-1"):
        stream = await scene.ask(SEARCH, SEARCH, SEARCH, "In Lisbon.", streaming=True)
    await drain(stream)
    assert len(scene.bridge.explain(stream).recalls) == 3
    assert len(scene.bridge.explain("message-1").recalls) == 3


@pytest.mark.parametrize("kind", [Letta])
async def test_the_pages_client_tool_is_re_ranked(scene, caplog):
    (code,) = (
        each for each in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.S) if "def ask" in each
    )
    page = {"bridge": scene.bridge, "client": scene.client}
    exec(code, page)
    stale = (await scene.search()).results[0].content
    await scene.withhold_first()
    scene.models.script(tool_call("archival_memory_search", query=QUERY), "By the river.")
    with scene.bridge.turn("message-1"):
        answer = page["ask"](scene.agent, QUERY).messages[-1]
    assert answer.content == "By the river."
    (recall,) = scene.bridge.explain("message-1").recalls
    assert recall.arm == "ranked"
    given = ast.literal_eval(
        re.search(r'"tool_return":(".*?")[,}]', scene.sent("/messages")[-1].content.decode())[1]
    )
    assert set(given.split("\n")) == set(MEMORIES) - {stale}
    await scene.rate("message-1", "helpful")
    assert (await scene.step(answer)).feedback == "positive"
    assert "cannot be re-ranked" not in caplog.text


# Step feedback


async def test_a_rating_reaches_the_step_keeps_its_tags_and_can_be_retracted(scene):
    response = await scene.ask(SEARCH, "In Lisbon.")
    (searched,), (answered,) = (of_type(response.messages, each) for each in ("tool_return", "assistant"))
    await settle(scene.bare.steps.feedback.create(searched.step_id, tags=["reviewed"]))

    assert (await scene.rate(response, "helpful")).forwarding == {"letta": "sent"}
    assert (await scene.step(searched)).feedback == "positive"
    changed = await scene.rate(response, "unhelpful")
    step = await scene.step(searched)
    assert (step.feedback, step.tags) == ("negative", ["reviewed"])
    assert (await scene.step(answered)).feedback is None

    await scene.bridge.aretract(changed)
    await scene.bridge.aflush()
    step = await scene.step(searched)
    assert (step.feedback, step.tags) == (None, ["reviewed"])


async def test_a_turn_gives_its_direct_searches_the_answers_step(scene):
    with scene.bridge.turn("message-1"):
        hits = await scene.search()
        response = await scene.ask(SEARCH, "In Lisbon.")
    searched, answered = response.messages[-2:]
    await scene.rate(hits, "unhelpful")
    await scene.rate(response, "helpful")
    assert (await scene.step(answered)).feedback == "negative"
    assert (await scene.step(searched)).feedback == "positive"


async def test_a_search_with_no_step_is_not_forwarded(scene):
    assert (await scene.rate(await scene.search(), "helpful")).forwarding == {"letta": "unsupported"}
    assert not scene.sent("/feedback")


async def test_an_unknown_step_fails_once_and_visibly(scene):
    with scene.bridge.turn(context={"step_id": "step-00000000-0000-4000-8000-000000000000"}):
        hits = await scene.search()
    assert (await scene.rate(hits, "helpful")).forwarding == {"letta": "failed"}
    assert len(scene.sent("/feedback")) == 1


# Deletes


async def test_a_deleted_passage_is_erased(scene):
    result = await scene.search()
    first, second, third = result.results
    await settle(scene.client.agents.passages.delete(first.id, agent_id=scene.agent))
    await settle(scene.client.archives.passages.delete(second.id, archive_id=await scene.archive()))
    assert [each.text for each in scene.bridge.explain(result) if each.text] == [third.content]


async def test_a_deleted_archive_is_erased(scene, ledger_path):
    await scene.search()
    assert "Lisbon" in dump(ledger_path)
    await settle(scene.client.archives.delete(await scene.archive()))
    assert "Lisbon" not in dump(ledger_path)


async def test_a_deleted_agent_is_erased_but_its_archive_keeps_its_outcomes(scene, ledger_path):
    archive, first = await scene.archive(), await scene.withhold_first()
    assert QUERY in dump(ledger_path)
    await settle(scene.client.agents.delete(scene.agent))
    assert QUERY not in dump(ledger_path)
    left = await scene.wide_ids(archive_id=archive)
    assert len(left) == len(MEMORIES) - 1
    assert first not in left


# The contract


class AgentSearch(Vendor):
    count = "top_k"
    dated = corrects = True

    def __init__(self, client, models):
        self.client, self.models = client, models

    def seed(self, name, texts):
        return new_agent(self.client, self.models.url, texts)

    def search(self, client, query, owner, k):
        return self.method(client)(agent_id=owner, query=query, **({} if k is None else {self.count: k}))

    def method(self, client):
        return client.agents.passages.search

    def ids(self, result):
        return [hit.id for hit in result.results]

    def texts(self, result):
        return [hit.content for hit in result.results]

    def comparable(self, result):
        return result

    def fail(self, client):
        return self.search(client, QUERY, "no-such-agent", 3)


class WideSearch(AgentSearch):
    count = "limit"

    def method(self, client):
        return client.passages.search

    def ids(self, result):
        return [hit.passage.id for hit in result]

    def texts(self, result):
        return [hit.passage.text for hit in result]


@pytest.mark.live
class TestContract(AdapterContract):
    @pytest.fixture(params=[AgentSearch, WideSearch])
    def vendor(self, request, kind, server, models):
        return request.param(connect(kind, server), models)
