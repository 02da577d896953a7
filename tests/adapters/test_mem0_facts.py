"""Corrections, marks and listings on whichever mem0ai is installed: the real engine, and the stand-in."""

from datetime import UTC, datetime

import mem0
import pytest

from feedbackbridge import Bridge, InvalidInputError
from feedbackbridge.adapter import Fact, Written
from feedbackbridge_adapters.mem0 import Mem0Adapter
from tests.adapters.test_mem0_versions import BEFORE_2, add, arguments, ids, open_source
from tests.support.flows import all_pages, run, stored_by
from tests.support.mem0_platform import Mem0Platform
from tests.support.timeouts import watch_timeouts

QUERY, LISBON, PORTO = "Where does Ana live?", "Ana lives in Lisbon.", "Ana lives in Porto."
ANA = {"user_id": "ana"}


@pytest.fixture
def server():
    with Mem0Platform() as started:
        yield started


@pytest.fixture
def hosted(server, bridge):
    return bridge.wrap(mem0.MemoryClient(api_key="key", host=server.url))


@pytest.fixture
def bare(tmp_path):
    return open_source(tmp_path / "store")


@pytest.fixture
def memory(bridge, bare):
    return bridge.wrap(bare)


def texts(result):
    return [hit["memory"] for hit in (result if isinstance(result, list) else result["results"])]


def local_search(memory, owners, **fields):
    return memory.search(
        QUERY, **(owners | {"filters": fields} if BEFORE_2 else {"filters": owners | fields})
    )


def hosted_search(hosted, filters, **options):
    return hosted.search(QUERY, filters=filters, **options, **({"version": "v2"} if BEFORE_2 else {}))


def replace_first(bridge, client, hits, text=PORTO):
    return bridge.correct(hits, text, memory_ids=ids(hits)[:1], client=client)


def stored(server, text=PORTO):
    [found] = [each for each in server.memories.values() if each["memory"] == text]
    return {key: found[key] for key in ("user_id", "agent_id", "app_id", "run_id", "metadata") if found[key]}


def test_a_fact_takes_over_the_owners_and_metadata_but_not_the_corrected_value(bridge, memory, bare):
    labels = {"category": "home", "city": "Lisbon", "floor": 3}
    add(bare, [LISBON], user_id="ana", agent_id="bot", run_id="r1", metadata=labels)
    assert replace_first(bridge, memory, local_search(memory, ANA)).write == "written"
    [hit] = local_search(memory, ANA | {"agent_id": "bot", "run_id": "r1"}, category="home")["results"]
    assert (hit["memory"], hit["metadata"]) == (PORTO, {"category": "home", "floor": 3})


def test_a_category_that_the_new_wording_lacks_is_kept(bridge, memory, bare):
    add(bare, ["Ana's home is where she lives, in Lisbon."], user_id="ana", metadata={"category": "home"})
    replace_first(bridge, memory, local_search(memory, ANA))
    assert texts(local_search(memory, ANA, category="home")) == [PORTO]


@pytest.mark.parametrize("field", [{"actor_id": "sam"}, {"role": "assistant"}, {"app_id": "shop"}], ids=str)
def test_open_source_fields_beside_the_owner_find_the_fact(bridge, memory, bare, field):
    message = {"role": "assistant", "name": "sam", "content": LISBON}
    bare.add([message], user_id="ana", metadata={"app_id": "shop"}, infer=False)
    assert replace_first(bridge, memory, local_search(memory, ANA, **field)).write == "written"
    assert texts(local_search(memory, ANA, **field)) == [PORTO]


@pytest.mark.skipif(BEFORE_2, reason="Local Qdrant takes OR from version 2 on.")
def test_metadata_inside_an_or_finds_the_fact_in_open_source(bridge, memory, bare):
    add(bare, [LISBON], user_id="ana", metadata={"topic": "home"})
    either = {"OR": [{"topic": "work"}, {"topic": "home"}]}
    replace_first(bridge, memory, local_search(memory, ANA, **either))
    assert texts(local_search(memory, ANA, **either)) == [PORTO]


def test_a_fact_that_replaces_nothing_passes_the_filter_of_an_empty_search(bridge, memory):
    hits = local_search(memory, {"agent_id": "bot"}, category="home")
    assert bridge.correct(hits, PORTO, client=memory).write == "written"
    [hit] = local_search(memory, {"agent_id": "bot"}, category="home")["results"]
    assert hit["memory"] == PORTO and "user_id" not in hit


@pytest.mark.parametrize("shared", [{"agent_id": "support"}, {"user_id": "handbook"}], ids=str)
def test_a_fact_for_ones_own_scope_takes_nothing_from_the_shared_search(bridge, memory, bare, shared):
    add(bare, ["Parcels go to where you live."], **shared, metadata={"topic": "parcels"})
    add(bare, ["Where Ana likes tea."], user_id="ana", agent_id="support", metadata={"topic": "parcels"})
    with bridge.turn("message-1", user="ana"):
        local_search(memory, shared, topic="parcels")
    assert bridge.correct("message-1", PORTO, client=memory).write == "written"
    assert PORTO not in texts(local_search(bare, shared))
    assert PORTO in texts(local_search(bare, ANA))


HOME = {"metadata": {"topic": "home"}}


@pytest.mark.parametrize(
    ("filters", "options"),
    [
        (ANA, HOME),
        ({"AND": [ANA, HOME]}, {}),
        ({"AND": [ANA, {"OR": [{"metadata": {"topic": "work"}}, HOME]}]}, {}),
        ({"AND": [ANA, {"run_id": {"in": ["r0", "r1"]}}]}, {}),
        (ANA, {"categories": ["places"]}),
    ],
    ids=["beside the filter", "inside it", "inside an OR", "one of several runs", "categories"],
)
def test_the_hosted_search_that_was_corrected_finds_the_fact(bridge, server, hosted, filters, options):
    old = server.store(LISBON, {"topic": "home", "city": "Lisbon"}, user_id="ana", run_id="r1")
    server.memories[old]["categories"] = ["places"]
    assert replace_first(bridge, hosted, hosted_search(hosted, filters, **options)).write == "written"
    assert texts(hosted_search(hosted, filters, **options)) == [PORTO]
    assert stored(server) == {"user_id": "ana", "run_id": "r1", **HOME}


@pytest.mark.parametrize("deleted", [False, True], ids=["there", "deleted meanwhile"])
@pytest.mark.parametrize("key", ["run_id", "agent_id", "app_id"])
def test_a_fact_of_a_run_or_agent_makes_no_user(bridge, server, hosted, key, deleted):
    old = server.store(LISBON, **{key: "r1"})
    hits = hosted_search(hosted, {"OR": [ANA, {key: "r1"}]})
    if deleted:
        del server.memories[old]
    assert replace_first(bridge, hosted, hits).write == "written"
    assert stored(server) == {key: "r1"}


def test_the_look_up_is_brief_and_its_failure_writes_nothing_half_filed(bridge, server, hosted, monkeypatch):
    old = server.store(LISBON, HOME["metadata"], user_id="ana", agent_id="bot")
    hits, timeouts = hosted_search(hosted, ANA), watch_timeouts(monkeypatch)
    server.fail(503, path=old, times=9)
    assert replace_first(bridge, hosted, hits).write == "failed"
    assert len(server.memories) == 1 and 5 in timeouts
    server.recover()
    assert replace_first(bridge, hosted, hits).write == "written"
    assert stored(server) == {"user_id": "ana", "agent_id": "bot", **HOME}


@pytest.mark.parametrize("reply", [{"status": "FAILED", "event_id": "e"}, {"results": []}], ids=str)
def test_a_refusal_inside_a_200_fails_and_can_be_tried_again(bridge, server, hosted, reply):
    server.store(LISBON, user_id="ana")
    hits = hosted_search(hosted, ANA)
    server.fail(200, body=reply, path="/v1/memories/" if BEFORE_2 else "/add/", method="POST")
    assert replace_first(bridge, hosted, hits).write == "failed"
    assert replace_first(bridge, hosted, hits).write == "written"
    assert texts(hosted_search(hosted, ANA)) == [PORTO]


def test_a_hosted_write_is_done_on_return_or_says_that_it_is_queued(server):
    client = mem0.MemoryClient(api_key="key", host=server.url)
    fact, adapter = Fact(text=PORTO, scope="ana", like=None, context={}), Mem0Adapter(client)
    assert run(adapter.write_fact(client, fact)) == Written(*server.memories)
    server.fail(200, body={"results": [{"status": "PENDING", "event_id": "e"}]})
    assert run(adapter.write_fact(client, fact)) == Written(queued=True)


def test_get_and_get_all_keep_a_withheld_memory_and_mark_it(bridge, memory, bare):
    lisbon, _ = add(bare, [LISBON, "Ana likes tea."], user_id="ana")
    bridge.outcome(local_search(memory, ANA), "wrong", memory_ids=[lisbon])
    listed, plain = (client.get_all(**arguments(**ANA)) for client in (memory, bare))
    marked = memory.get(lisbon)["memory"]
    assert marked.startswith("[") and marked.endswith(f"] {LISBON}")
    assert ids(listed) == ids(plain)
    assert sorted(texts(listed)) == ["Ana likes tea.", marked]
    assert LISBON in texts(plain)
    assert memory.get("00000000-0000-0000-0000-000000000000") is None


def test_a_mark_never_goes_back_to_mem0(bridge, memory, bare):
    [lisbon] = add(bare, [LISBON], user_id="ana")
    bridge.outcome(local_search(memory, ANA), "wrong", memory_ids=[lisbon])
    marked = memory.get(lisbon)["memory"]
    messages = [{"role": "user", "content": f"Known:\n- {marked}"}, {"role": "user", "content": "[note] Tea"}]
    memory.add(marked, user_id="bo", infer=False)
    memory.add(messages, user_id="bo", infer=False)
    memory.update(lisbon, marked.replace("Lisbon", "Porto"))
    assert set(texts(bare.get_all(**arguments(user_id="bo")))) == {
        LISBON,
        f"Known:\n- {LISBON}",
        "[note] Tea",
    }
    assert bare.get(lisbon)["memory"] == PORTO
    assert marked in messages[0]["content"]


def test_a_mark_never_goes_back_to_the_platform(bridge, server, hosted):
    old = server.store(LISBON, user_id="ana")
    bridge.outcome(hosted_search(hosted, ANA), "wrong", memory_ids=[old])
    marked = hosted.get(old)["memory"]
    assert marked != LISBON
    hosted.add([{"role": "user", "content": marked}], user_id="bo")
    hosted.update(old, text=marked)
    hosted.batch_update([{"memory_id": old, "text": marked}])
    assert [each.json for each in server.requests if marked in str(each.json)] == []


def test_a_write_passes_on_its_facts_and_their_neighbours_are_the_owners_alone(bare):
    add(bare, [LISBON], user_id="ana", run_id="r0", metadata={"created_at": "2020-01-01T00:00:00+00:00"})
    add(bare, [LISBON], user_id="bo")
    [step] = stored_by(bare, "add", PORTO, user_id="ana", run_id="r1", infer=False)
    [new] = step.memories
    assert (step.scope, new.text, bare.get(new.id)["memory"]) == ("ana", PORTO, PORTO)
    fact = Fact(text=new.text, scope=step.scope, like=new.id, context=step.context)
    itself, older = run(Mem0Adapter(bare).nearest(bare, fact, 5))
    assert (itself.id, older.text, older.owner) == (new.id, LISBON, "ana")
    assert older.created_at < new.created_at
    [edit] = stored_by(bare, "update", older.id, "Ana lives in Faro.")
    assert (edit.scope, edit.memories[0].text) == ("ana", "Ana lives in Faro.")
    assert edit.memories[0].created_at > new.created_at


def test_an_agents_neighbours_leave_out_its_users_memories(bare):
    add(bare, [LISBON], user_id="ana", agent_id="bot")
    [step] = stored_by(bare, "add", PORTO, agent_id="bot", infer=False)
    fact = Fact(text=PORTO, scope=step.scope, like=None, context=step.context)
    assert [each.text for each in run(Mem0Adapter(bare).nearest(bare, fact, 5))] == [PORTO]


def test_dates_and_what_mem0_has_ended_are_passed_on(server):
    changes = [{}, {"replaced_by": "x"}, {"expiration_date": "2020-01-01"}, {"expiration_date": "2999-01-01"}]
    for change in changes:
        server.memories[server.store(LISBON, user_id="ana")] |= change
    found = all_pages(mem0.MemoryClient(api_key="key", host=server.url), "ana")[0]
    assert [each.invalidated for each in found] == [False, True, True, False]
    assert {each.created_at for each in found} == {datetime(2026, 1, 1, tzinfo=UTC)}


@pytest.mark.parametrize("key", ["user_id", "agent_id", "run_id"])
def test_a_scope_is_listed_whole_and_alone(server, bare, key, monkeypatch):
    monkeypatch.setattr("feedbackbridge_adapters.mem0._listings._PAGE_SIZE", 2)
    facts = [f"Fact {n}" for n in range(9)]
    add(bare, facts, **{key: "x"})
    add(bare, [LISBON], user_id="bo", agent_id="x")
    for text in facts:
        server.store(text, **{key: "x"})
    server.store(LISBON, user_id="bo", agent_id="x")
    for client in bare, mem0.MemoryClient(api_key="key", host=server.url):
        pages = all_pages(client, "x")
        assert sorted(each.text for page in pages for each in page) == facts
        assert max(map(len, pages)) < len(facts)


def test_another_store_needs_a_name_of_its_own(ledger_path, tmp_path):
    def on_disk(name):
        return open_source(tmp_path / name, location=None)

    first, second = on_disk("first"), on_disk("second")
    with Bridge(ledger_path) as bridge:
        bridge.wrap(first)
    with Bridge(ledger_path) as bridge:
        with pytest.raises(InvalidInputError, match="another store"):
            bridge.wrap(second)
        bridge.wrap(second, name="second")
        bridge.wrap(first)


def test_handing_a_marked_text_back_does_not_state_it_anew(bridge, bare, monkeypatch):
    real = bare.add
    monkeypatch.setattr(bare, "add", lambda *args, **kwargs: real(*args, **kwargs | {"infer": False}))
    memory = bridge.wrap(bare)
    [lisbon] = add(bare, [LISBON], user_id="ana")
    bridge.outcome(local_search(memory, ANA), "stale", memory_ids=[lisbon])
    marked = memory.get(lisbon)["memory"]
    memory.update(lisbon, marked)
    add(memory, [marked], user_id="ana")
    bridge.remember(memory, marked, scope="ana")
    assert texts(local_search(memory, ANA)) == []
    add(memory, [LISBON], user_id="ana")
    assert set(texts(local_search(memory, ANA))) == {LISBON}


def test_without_stored_text_the_ledger_keeps_no_filters_values(ledger_path, bare):
    add(bare, [LISBON], user_id="ana", metadata={"clinic": "zanzibar"})
    with Bridge(ledger_path, strict=True, store_text=False) as bridge:
        memory = bridge.wrap(bare)
        replace_first(bridge, memory, local_search(memory, ANA, clinic="zanzibar"))
        assert texts(local_search(memory, ANA, clinic="zanzibar")) == [PORTO]
    assert not any(b"zanzibar" in each.read_bytes() for each in ledger_path.parent.glob("ledger.db*"))
