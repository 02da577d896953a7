"""The real hosted clients against the stand-in."""

import inspect
import json
import os
from pathlib import Path

import jsonschema
import mem0
import pytest
from mem0.client.types import DeleteAllMemoryOptions, SearchMemoryOptions
from mem0.exceptions import MemoryNotFoundError, RateLimitError, ValidationError
from mem0.memory import telemetry

from feedbackbridge import Bridge, UnknownTargetError, UnsupportedClientError, adapter
from feedbackbridge._ledger.erasing import queued_deletes
from feedbackbridge._runtime import flows as _flows
from feedbackbridge._runtime.workers import Workers
from feedbackbridge_adapters.mem0 import Mem0Adapter, adapter_for
from tests.forwarding.shelf import entries, eventually
from tests.support.mem0_platform import OWNER_KEYS, Mem0Platform
from tests.support.timeouts import watch_timeouts

QUERY, ANA = "Where does Ana live?", {"user_id": "ana"}


@pytest.fixture
def server():
    with Mem0Platform() as started:
        for n in range(40):
            started.store(
                f"Ana lives in town {n}", {"even": n % 2 == 0}, user_id="ana", agent_id=f"bot{n % 2}"
            )
        yield started


@pytest.fixture
def bridge(server, bridge):
    """Closes while the server is still up."""
    return bridge


@pytest.fixture
def memory(bridge, server):
    return bridge.wrap(mem0.MemoryClient(api_key="m0-secret-key", host=server.url))


@pytest.fixture(params=["MemoryClient", "AsyncMemoryClient"])
def either(request, bridge, server):
    return bridge.wrap(getattr(mem0, request.param)(api_key="m0-secret-key", host=server.url))


async def settled(value):
    return await value if inspect.isawaitable(value) else value


def ids(result):
    return [hit["id"] for hit in result["results"]]


def withhold_first(bridge, memory):
    hits = memory.search(QUERY, filters=ANA, top_k=3)
    bridge.outcome(hits, "wrong", memory_ids=ids(hits)[:1])
    return ids(hits)[0]


async def test_each_verdict_becomes_mem0s_word_and_a_retraction_nulls(bridge, server, either):
    hits = await settled(either.search(QUERY, filters=ANA))
    words = {"helpful": "POSITIVE", -0.5: "NEGATIVE", "wrong": "VERY_NEGATIVE", "stale": "VERY_NEGATIVE"}
    rated = dict(zip(ids(hits), words, strict=False))
    receipts = [await bridge.aoutcome(hits, v, memory_ids=[m], reason="why") for m, v in rated.items()]
    whole = await bridge.aoutcome(hits, "unhelpful")
    await bridge.aflush()
    assert server.ratings == {m: (words[verdict], "why") for m, verdict in rated.items()}
    assert whole.forwarding == {"mem0": "unsupported"}

    await bridge.aretract(receipts[0])
    await bridge.aoutcome(hits, 0, memory_ids=[ids(hits)[1]], reason="no view")
    await bridge.aflush()
    assert [server.ratings[each] for each in ids(hits)[:2]] == [(None, None)] * 2
    assert (await bridge.areceipt(receipts[0])).forwarding == {"mem0": "sent"}


def test_429_then_503_then_down_across_a_restart_applies_each_rating_once(server, ledger_path):
    with Bridge(ledger_path) as first:
        hits = first.wrap(mem0.MemoryClient("key", server.url)).search(QUERY, filters=ANA, top_k=3)
        server.fail(429, retry_after=1, path="/feedback")
        server.fail(503, times=1000, path="/feedback")
        receipt = first.outcome(hits, "helpful", memory_ids=ids(hits))
        eventually(lambda: len(server.received("/feedback")) >= 2)
        server.stop()
    server.recover()
    server.start()
    with Bridge(ledger_path) as second:
        assert second.receipt(receipt).forwarding == {"mem0": "queued"}
        second.wrap(mem0.MemoryClient("key", server.url))
        second.flush()
        assert second.receipt(receipt).forwarding == {"mem0": "sent"}
    attempts = server.received("/feedback")
    assert [each.status for each in attempts[:2]] == [429, 503]
    assert sorted(each.json["memory_id"] for each in attempts if each.applied) == sorted(ids(hits))


@pytest.mark.parametrize(
    ("code", "expected"), [(401, "failed"), (413, "failed"), (429, "queued"), (503, "queued")]
)
async def test_the_status_and_retry_after_are_read_through_the_sdks_errors(
    bridge, server, either, code, expected
):
    hits = await settled(either.search(QUERY, filters=ANA))
    server.fail(code, retry_after=600, path="/feedback")
    await bridge.aoutcome(hits, "helpful", memory_ids=ids(hits)[:1])
    await bridge.aflush()
    [entry] = entries(bridge)
    assert (entry.status, len(server.received("/feedback"))) == (expected, 1)
    assert entry.note.endswith(f"(HTTP {code})")


async def test_a_reason_is_kept_from_mem0s_telemetry(bridge, server, either, monkeypatch):
    events = []
    monkeypatch.setattr(telemetry.client_telemetry, "capture_event", lambda *event: events.append(event))
    monkeypatch.setattr(telemetry, "MEM0_TELEMETRY", True)
    hits = await settled(either.search(QUERY, filters=ANA))
    await bridge.aoutcome(hits, "stale", memory_ids=ids(hits)[:1], reason="a private matter")
    await bridge.aflush()
    assert server.ratings == {ids(hits)[0]: ("VERY_NEGATIVE", "a private matter")}
    assert events and "private" not in str(events)
    await settled(either.feedback(ids(hits)[0], "NEGATIVE", "a private matter"))
    assert "private" in str(events)


def test_another_project_gets_no_rating_and_the_ledger_no_key(server, ledger_path):
    with Bridge(ledger_path) as first:
        recall_id = first.recall_id(
            first.wrap(mem0.MemoryClient("m0-secret", server.url)).search(QUERY, filters=ANA)
        )
    with Bridge(ledger_path) as second:
        second.wrap(mem0.MemoryClient("another", server.url), name="mem0")
        second.outcome(recall_id, "helpful", memory_ids=[next(iter(server.memories))])
    assert server.ratings == {}
    assert not any(b"m0-secret" in each.read_bytes() for each in ledger_path.parent.glob("ledger.db*"))


async def test_a_rating_outlives_a_client_that_was_closed(bridge, server):
    async with bridge.wrap(mem0.AsyncMemoryClient("key", server.url)) as memory:
        hits = await memory.search(QUERY, filters=ANA)
    receipt = await bridge.aoutcome(hits, "helpful", memory_ids=ids(hits)[:1])
    await bridge.aflush()
    assert bridge.receipt(receipt).forwarding == {"mem0": "queued"}
    bridge.wrap(mem0.AsyncMemoryClient("key", server.url))
    await bridge.aflush()
    assert bridge.receipt(receipt).forwarding == {"mem0": "sent"}


@pytest.mark.parametrize(
    ("arguments", "keywords", "count", "fetched"),
    [
        ((), {"filters": ANA}, 10, 30),
        ((), {"filters": ANA, "top_k": None}, 10, 30),
        ((SearchMemoryOptions(filters=ANA, top_k=4),), {}, 4, 30),
        ((), {"options": SearchMemoryOptions(filters=ANA, top_k=4), "top_k": 2}, 2, 30),
        ((), {"filters": ANA, "top_k": 900}, 39, 1000),
    ],
)
def test_the_count_is_found_wherever_it_is_given(bridge, server, memory, arguments, keywords, count, fetched):
    withheld = withhold_first(bridge, memory)
    found = ids(memory.search(QUERY, *arguments, **keywords, unknown="kept"))
    assert len(found) == count and withheld not in found
    sent = server.received("/search")[-1].json
    assert sent == {"query": QUERY, "filters": ANA, "top_k": fetched, "unknown": "kept"}


def test_until_an_outcome_the_request_is_the_callers(server, memory):
    memory.search(QUERY, filters=ANA)
    assert server.received("/search")[0].json == {"query": QUERY, "filters": ANA}


@pytest.mark.parametrize(
    "search",
    [
        {"filters": {"AND": [ANA, {"agent_id": "bot0"}]}},
        {"filters": {"agent_id": "bot0"}},
        {"filters": {"OR": [ANA, {"user_id": "bo"}]}},
        {"filters": {"user_id": "*"}},
        {"filters": {"user_id": {"in": ["ana"]}}, "fields": ["id", "memory", "agent_id"]},
    ],
)
def test_learning_follows_the_owner_however_the_filter_is_spelled(bridge, memory, search):
    withheld = withhold_first(bridge, memory)
    found = ids(memory.search(QUERY, **search))
    assert len(found) == 10 and withheld not in found


def test_fields_without_the_text_pass_through_with_a_warning(memory, caplog):
    assert memory.search(QUERY, filters=ANA, top_k=1, fields=["score"])["results"][0].keys() == {"score"}
    assert "`fields`" in caplog.text


def test_a_superseded_memory_gets_no_boost(bridge, server, memory):
    hits = memory.search(QUERY, filters=ANA, top_k=3)
    bridge.outcome(hits, "helpful", memory_ids=ids(hits)[2:])
    # The API description has this field only in listings, so the stand-in's search never sends it.
    hits["results"][2]["replaced_by"] = ids(hits)[0]
    server.fail(200, path="/search", body=hits)
    assert ids(memory.search(QUERY, filters=ANA, top_k=3)) == ids(hits)


def test_the_sdks_errors_reach_the_caller_after_one_request(bridge, server, memory):
    withhold_first(bridge, memory)
    with pytest.raises(ValueError, match="Top-level entity"):
        memory.search(QUERY, user_id="ana")
    server.fail(429, retry_after=7, path="/search")
    with pytest.raises(RateLimitError) as raised:
        memory.search(QUERY, filters=ANA)
    assert (raised.value.debug_info["retry_after"], len(server.received("/search"))) == (7, 2)


@pytest.mark.parametrize("kind", [mem0.MemoryClient, mem0.AsyncMemoryClient])
def test_diagnose_warns_of_memory_decay_which_would_reinforce_what_we_cut(bridge, server, memory, kind):
    withheld = withhold_first(bridge, memory)
    memory.search(QUERY, filters=ANA, top_k=3)
    assert (len(server.returned), server.returned[withheld]) == (30, 2)

    client, workers = kind("key", server.url), Workers()
    assert _flows.run(adapter_for(client).diagnose(client), workers) == []
    server.decay = True
    assert "Memory Decay" in _flows.run(adapter_for(client).diagnose(client), workers)[0]
    workers.close()


def still_ratable(bridge, hits, memory_id):
    try:
        bridge.outcome(hits, "helpful", memory_ids=[memory_id])
    except UnknownTargetError:
        return False
    return True


DELETES = {
    "one": lambda memory, first: memory.delete(first),
    "batch": lambda memory, first: memory.batch_delete([{"memory_id": first}]),
    "agent": lambda memory, _: memory.delete_all(agent_id="bot0"),
    "agent entity": lambda memory, _: memory.delete_users(agent_id="bot0"),
    "user and agent": lambda memory, _: memory.delete_all(user_id="ana", agent_id="bot0"),
    "user and metadata": lambda memory, _: memory.delete_all(user_id="ana", metadata='{"even": true}'),
}


@pytest.mark.parametrize("how", DELETES)
def test_deleting_part_of_a_scope_forgets_that_part_alone(bridge, memory, how):
    hits = memory.search(QUERY, filters=ANA, top_k=4)
    first, second, _, fourth = ids(hits)
    bridge.outcome(hits, "wrong", memory_ids=[second])
    DELETES[how](memory, first)
    assert not still_ratable(bridge, hits, first)
    assert still_ratable(bridge, hits, fourth)
    assert second not in ids(memory.search(QUERY, filters=ANA))


@pytest.mark.parametrize(
    "delete",
    [
        lambda memory: memory.delete_all(user_id="ana"),
        lambda memory: memory.delete_all(user_id="ana", filters={"agent_id": "bot0"}),
        lambda memory: memory.delete_all(user_id="*"),
        lambda memory: memory.delete_all(**dict.fromkeys(OWNER_KEYS, "*")),
        lambda memory: memory.project.delete(),
        lambda memory: memory.delete_users("ana"),
        lambda memory: memory.reset(),
    ],
)
async def test_deleting_a_user_erases_the_scope(bridge, either, delete):
    hits = await settled(either.search(QUERY, filters=ANA))
    await settled(delete(either))
    with pytest.raises(UnknownTargetError, match="No recall"):
        bridge.explain(hits)


def test_a_delete_that_fails_forgets_nothing_and_one_we_cannot_follow_warns(bridge, server, memory, caplog):
    hits = memory.search(QUERY, filters=ANA)
    server.fail(404, path="/v1/memories/")
    with pytest.raises(MemoryNotFoundError):
        memory.delete(ids(hits)[1])
    assert still_ratable(bridge, hits, ids(hits)[1])
    server.fail(500, path="/v3/memories/")
    memory.delete_all(agent_id="bot0")
    assert len(server.memories) == 20
    assert "Could not list" in caplog.text


def test_a_delete_by_filters_alone_is_followed_only_if_the_service_takes_it(bridge, server, memory):
    """The SDK offers `filters`, and the API description does not have it."""
    hits, options = memory.search(QUERY, filters=ANA), DeleteAllMemoryOptions(filters={"AND": [ANA]})
    with pytest.raises(ValidationError):
        memory.delete_all(options)
    assert still_ratable(bridge, hits, ids(hits)[0])
    server.fail(200, path="/v1/memories/")
    memory.delete_all(options)
    assert not still_ratable(bridge, hits, ids(hits)[0])


@pytest.mark.parametrize("delete", [lambda memory: memory.reset(), lambda memory: memory.delete_users()])
def test_a_reset_erases_only_the_first_page_of_entities_as_mem0_does(bridge, server, memory, caplog, delete):
    wrong, right = (server.store(f"Bo lives in {town}", user_id="bo") for town in ("Faro", "Braga"))
    anas, bos = (memory.search(QUERY, filters={"user_id": name}) for name in ("ana", "bo"))
    receipt = bridge.outcome(bos, "wrong", memory_ids=[wrong])
    server.entities_per_page = 1
    delete(memory)
    assert not still_ratable(bridge, anas, ids(anas)[0])
    assert ids(memory.search(QUERY, filters={"user_id": "bo"})) == [right]
    assert "Repeat the delete" in caplog.text
    bridge.retract(receipt)
    assert wrong in ids(memory.search(QUERY, filters={"user_id": "bo"}))


@pytest.mark.parametrize(
    "delete",
    [
        lambda memory: memory.delete_all(user_id="ana"),
        lambda memory: memory.delete_all(agent_id="*"),
        lambda memory: memory.delete_all(**dict.fromkeys(OWNER_KEYS, "*")),
        lambda memory: memory.reset(),
    ],
)
def test_while_a_delete_is_queued_nothing_withheld_returns_and_no_text_is_stored(
    bridge, server, memory, ledger_path, delete
):
    withheld, server.queue = withhold_first(bridge, memory), []
    delete(memory)
    with Bridge(ledger_path, strict=True) as another:
        hits = another.wrap(mem0.MemoryClient("m0-secret-key", server.url)).search(
            QUERY, filters=ANA, top_k=3
        )
        assert ids(hits) and withheld not in ids(hits)
        assert all(hit["memory"] for hit in hits["results"])
        assert not any(each.text for each in another.explain(hits))
    bridge.flush()
    assert not any(b"lives in town" in each.read_bytes() for each in ledger_path.parent.glob("ledger.db*"))

    server.finish_deletes()
    server.store("Ana lives in town 0", user_id="ana")
    assert [each.text for each in bridge.explain(memory.search(QUERY, filters=ANA))] == [
        "Ana lives in town 0"
    ]


def test_a_queued_delete_also_covers_memories_that_no_search_had_returned(bridge, server, memory):
    server.queue = []
    memory.delete_all(user_id="ana")
    assert not any(each.text for each in bridge.explain(memory.search(QUERY, filters=ANA)))


def test_a_memory_whose_delete_never_finishes_stays_withheld(bridge, server, memory, monkeypatch):
    monkeypatch.setattr(queued_deletes, "_LONGEST_DELETE", -1)
    withheld, server.queue = withhold_first(bridge, memory), []
    memory.delete_all(user_id="ana")
    bridge.prune(90)
    with bridge._ledger.read() as session:
        assert session.all("SELECT expires FROM fb_queued_deletes") == [(None,)]
    hits = memory.search(QUERY, filters=ANA)
    assert withheld not in ids(hits)
    assert all(each.text for each in bridge.explain(hits))
    server.memories[withheld]["memory"] = "Ana does live in Porto"
    assert withheld in ids(memory.search(QUERY, filters=ANA))


@pytest.mark.parametrize(("options", "trust"), [({"shadow": True}, 1), ({}, 0.3)])
def test_shadow_and_low_trust_votes_stay_here_since_mem0_ranks_by_feedback(
    server, ledger_path, options, trust
):
    with Bridge(ledger_path, strict=True, **options) as bridge:
        hits = bridge.wrap(mem0.MemoryClient("key", server.url)).search(QUERY, filters=ANA)
        bridge.outcome(hits, "unhelpful", memory_ids=ids(hits)[:1], trust=trust)
        bridge.flush()
    assert server.ratings == {}


async def test_get_all_withholds_only_if_asked_to_and_keeps_mem0s_pages(bridge, server, memory, either):
    withheld, everything = withhold_first(bridge, memory), list(server.memories)
    assert withheld in ids(memory.get_all(filters=ANA))
    strict = bridge.wrap(either, adapter=Mem0Adapter(either, withhold_in_get_all=True))
    first, second = [await settled(strict.get_all(filters=ANA, page=n, page_size=5)) for n in (1, 2)]
    assert ids(first) + ids(second) == everything[1:10]
    assert first["next"] and first["count"] == 40


def test_a_runs_memory_has_one_owner_in_search_and_get_all(bridge, server):
    server.store("Bo likes tea", run_id="r")
    client, anyone = mem0.MemoryClient("key", server.url), {"run_id": "*"}
    memory = bridge.wrap(client, adapter=Mem0Adapter(client, withhold_in_get_all=True))
    bridge.outcome(memory.search("tea", filters=anyone), "wrong")
    assert ids(memory.get_all(filters=anyone)) == []


def test_a_delete_of_linked_memories_warns(server, memory, caplog):
    memory.delete(next(iter(server.memories)), delete_linked=True)
    assert "Could not list" in caplog.text


def test_the_listing_before_a_delete_has_a_short_timeout(memory, monkeypatch):
    timeouts = watch_timeouts(monkeypatch)
    memory.delete_all(agent_id="bot0")
    assert timeouts == [5, 300, 5]


async def test_deleting_a_run_spares_the_user_with_the_same_id(bridge, server, either):
    wrong = server.store("Ana lives in Lisbon", user_id="42")
    for run in "42", "43":
        server.store("Bo likes tea", run_id=run)
    bridge.outcome(await settled(either.search(QUERY, filters={"user_id": "42"})), "wrong")
    unshared = await settled(either.search(QUERY, filters={"run_id": "43"}))
    for run in "42", "43":
        await settled(either.delete_all(run_id=run))
    assert wrong not in ids(await settled(either.search(QUERY, filters={"user_id": "42"})))
    with pytest.raises(UnknownTargetError, match="No recall"):
        bridge.explain(unshared)


def test_a_delete_is_followed_over_several_pages(bridge, server, memory):
    last = [server.store(f"Bo likes tea {n}", user_id="bo", run_id="r") for n in range(201)][-1]
    hits = memory.search("Bo likes tea 200", filters={"user_id": "bo"})
    memory.delete_all(run_id="r")
    assert not still_ratable(bridge, hits, last)


async def test_the_bridges_own_search_and_remember(bridge, either):
    await bridge.aremember(either, "Bo likes tea", scope="bo")
    assert [each.text for each in (await bridge.asearch(either, "tea", scope="bo")).items] == ["Bo likes tea"]


@pytest.mark.parametrize("version", ["0.1.30", "3.0.0"])
def test_another_major_version_is_refused(bridge, server, monkeypatch, version):
    client = mem0.MemoryClient("key", server.url)
    monkeypatch.setattr(adapter.metadata, "version", lambda _: version)
    with pytest.raises(UnsupportedClientError, match=f"mem0ai {version} is not supported.*>=0.1.118,<3"):
        bridge.wrap(client)


def as_json_schema(node):
    """OpenAPI 3.0 has its own way of allowing null."""
    if not isinstance(node, dict):
        return [as_json_schema(each) for each in node] if isinstance(node, list) else node
    inner = {key: as_json_schema(value) for key, value in node.items()}
    return {"anyOf": [inner, {"type": "null"}]} if node.get("nullable") is True else inner


def undescribed(body, schema):
    """The keys, at any depth, that the schema does not name."""
    if isinstance(body, list):
        return {key for each in body for key in undescribed(each, schema.get("items", {}))}
    known = schema.get("properties")
    if not (isinstance(body, dict) and known):
        return set()
    return set(body.keys() - known.keys()).union(
        *(undescribed(body[k], known[k]) for k in body if k in known)
    )


def test_the_stand_in_and_our_requests_agree_with_mem0s_openapi_file(bridge, server, memory, monkeypatch):
    if not (file := Path(os.environ.get("MEM0_OPENAPI_FILE", ""))).is_file():
        pytest.skip("Set MEM0_OPENAPI_FILE to a copy of Mem0's openapi.json.")
    spec = json.loads(file.read_text())
    paths, dispatch, exchanges = spec["paths"], server._dispatch, []
    monkeypatch.setattr(server, "_dispatch", lambda r: exchanges.append((r, dispatch(r))) or exchanges[-1][1])

    client = mem0.MemoryClient("key", server.url)
    _flows.run(adapter_for(client).diagnose(client), Workers())
    memory.add("Bo likes tea", user_id="bo", infer=False)
    bridge.remember(memory, "Bo likes cake", scope="bo")
    hits = memory.search(QUERY, filters=ANA)
    receipt = bridge.outcome(hits, "stale", memory_ids=ids(hits)[:1], reason="moved")
    bridge.flush()
    memory.search(QUERY, filters=ANA, top_k=900)
    bridge.retract(receipt)
    bridge.flush()
    memory.delete(ids(hits)[0], delete_linked=True)
    memory.batch_delete([{"memory_id": ids(hits)[1]}])
    memory.delete_all(agent_id="bot0")
    memory.reset()
    server.store("Ana lives in Faro", user_id="ana")
    memory.client.post("/v1/memories/search/", json={"query": QUERY, **ANA})
    memory.client.post("/v2/memories/search/", json={"query": QUERY, "filters": ANA})
    memory.project.delete()

    routes = [each for method in vars(Mem0Platform).values() for each in getattr(method, "routes", ())]
    for method, pattern in routes:
        template = pattern.pattern.replace("(?P<", "{").replace(">[^/]+)", "}")
        operation = paths[template][method.lower()]
        seen = [(q, a) for q, a in exchanges if q.method == method and pattern.fullmatch(q.path)]
        assert seen, template
        for request, answer in seen:
            parameters = {each["name"]: each["schema"] for each in operation.get("parameters", ())}
            # Mem0's documentation of Memory Decay passes this to `project.get`; the file leaves it out.
            parameters |= {"fields": {"type": "string"}} if "/projects/" in template else {}
            for name, value in request.query.items():
                schema = parameters[name]
                jsonschema.validate(
                    value if schema["type"] == "string" else json.loads(value.lower()), schema
                )
            described = [(answer.body, operation["responses"][str(answer.status)])]
            described += [(request.json, operation["requestBody"])] if request.json else []
            for body, part in described:
                schema = part["content"]["application/json"]["schema"]
                if "$ref" in schema:
                    schema = spec["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
                jsonschema.Draft4Validator(as_json_schema(schema)).validate(body)
                assert not undescribed(body, schema), template
