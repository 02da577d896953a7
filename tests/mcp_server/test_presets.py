"""The presets against stand-ins written from each server's source. test_live.py runs the real servers."""

import json

import pytest
from mcp import Client, types
from mcp.server import Server

from feedbackbridge import UnknownTargetError
from tests.mcp_server.driving import document, prose, proxied, rate, recall_id
from tests.mcp_server.toy import text, tool

CITIES = ["Lisbon", "Porto", "Madrid", "Oslo"]


def stand_in(answer, *tools):
    async def list_tools(context, params):
        return types.ListToolsResult(tools=list(tools))

    async def call_tool(context, params):
        return answer(params.name, **params.arguments)

    return Server("stand-in", on_list_tools=list_tools, on_call_tool=call_tool)


def wrapped(value):
    return text(value, structured={"result": value})


def cities(result):
    return sorted((city for city in CITIES if city in prose(result)), key=prose(result).index)


@pytest.mark.parametrize("limit", ["limit", "top_k"])
async def test_mem0(bridge, limit):
    def answer(name, **arguments):
        hits = [
            {"id": f"m{n}", "memory": city, "user_id": "ana", "score": 0.5} for n, city in enumerate(CITIES)
        ]
        return wrapped(json.dumps({"results": hits[: arguments[limit]]} if "query" in arguments else {}))

    server = stand_in(answer, tool("search_memories", query={}, filters={}, **{limit: {"default": None}}))
    asked = {"query": "Where?", "filters": {"AND": [{"user_id": "ana"}]}, limit: 2}
    async with proxied(bridge, server, scope="ben") as client:
        reply = await rate(client, await client.call_tool("search_memories", asked), "stale", "m1")
        assert (reply["withheld"], "no say" in reply["summary"]) == ([], True)
        bridge.retract(reply["outcome_id"])
    async with proxied(bridge, server, scope="ana") as client:
        await rate(client, await client.call_tool("search_memories", asked), "stale", "m0")
        after = await client.call_tool("search_memories", asked)
        assert cities(after) == ["Porto", "Madrid"]

        await client.call_tool("delete_all_memories", {"user_id": "ana", "run_id": "one"})
        [recall] = bridge.explain(recall_id(after)).recalls
        assert (recall.source, recall.scope) == ("mem0-mcp", "ana")
        await client.call_tool("delete_all_memories", {"user_id": "ana"})
        with pytest.raises(UnknownTargetError):
            bridge.explain(recall_id(after))


def graphiti(deleted):
    def answer(name, max_facts=10, max_nodes=10, **arguments):
        hits = [{"uuid": f"{name}-{n}", "group_id": "ana", "name": "Ana"} for n in range(4)]
        if name == "search_nodes":
            nodes = [{**hit, "summary": city} for hit, city in zip(hits, CITIES, strict=True)]
            return wrapped({"message": "Nodes retrieved successfully", "nodes": nodes[:max_nodes]})
        facts = [{**hit, "fact": city, "invalid_at": None} for hit, city in zip(hits, CITIES, strict=True)]
        return wrapped({"message": "Found", "facts": facts[:max_facts]} if "query" in arguments else deleted)

    return stand_in(
        answer,
        tool("search_memory_facts", query={}, max_facts={"default": 10}),
        tool("search_nodes", query={}, max_nodes={"default": 10}),
    )


@pytest.mark.parametrize(
    ("name", "limit"), [("search_memory_facts", "max_facts"), ("search_nodes", "max_nodes")]
)
async def test_graphiti(bridge, name, limit):
    asked = {"query": "Where?", limit: 2}
    async with proxied(bridge, graphiti({}), scope="ana") as client:
        first = await client.call_tool(name, asked)
        assert "by its uuid" in prose(first)
        await rate(client, first, "wrong", f"{name}-1")
        after = await client.call_tool(name, asked)
    assert cities(after) == ["Lisbon", "Madrid"]
    assert after.structured_content["result"] == document(after)


@pytest.mark.parametrize(("reply", "erased"), [({"message": "Deleted"}, True), ({"error": "Down"}, False)])
async def test_only_a_delete_that_succeeded_erases_our_copy(bridge, reply, erased):
    async with proxied(bridge, graphiti(reply)) as client:
        found = await client.call_tool("search_memory_facts", {"query": "Where?"})
        await client.call_tool("delete_entity_edge", {"uuid": "search_memory_facts-0"})
    assert ("Lisbon" not in [each.text for each in bridge.explain(recall_id(found))]) is erased


def cognee(calls, texts=CITIES):
    def answer(name, top_k=15, **arguments):
        calls.append(top_k)
        hits = [f"[graph] {each}" for each in texts[:top_k]]
        block = {
            "type": "text",
            "text": f"{len(hits)} memories found ({len(hits)} from main)\n" + "\n\n".join(hits),
            "_meta": {"cognee/memory": {"count": len(hits), "state": "found"}},
        }
        return types.CallToolResult(content=[block], structured_content={"result": [block]})

    return stand_in(answer, tool("recall", query={}, search_type={}, top_k={"default": 15}))


async def test_cognee_chunks(bridge):
    asked = {"query": "Where?", "search_type": "chunks", "top_k": 2}
    async with proxied(bridge, cognee([], [f"{city}\n\n[1] A footnote." for city in CITIES])) as client:
        first = await client.call_tool("recall", asked)
        shown = [each.id for each in bridge.explain(recall_id(first))]
        assert f"in the order shown: {shown[0]}, {shown[1]}" in prose(first)
        await rate(client, first, "wrong", shown[0])
        after = await client.call_tool("recall", asked)
    assert after.content[0].text == (
        "2 memories found\n[graph] Porto\n\n[1] A footnote.\n\n[graph] Madrid\n\n[1] A footnote."
    )
    assert after.content[0].meta["cognee/memory"]["count"] == 2
    assert after.structured_content["result"] == [
        after.content[0].model_dump(by_alias=True, exclude_none=True)
    ]


async def test_cognees_generated_answer_is_never_widened_and_says_what_to_use(bridge, caplog):
    calls = []
    async with proxied(bridge, cognee(calls)) as client:
        await rate(client, await client.call_tool("recall", {"query": "Where?"}), "unhelpful")
        answer = await client.call_tool("recall", {"query": "Where?"})
    assert calls == [15, 15]
    assert "search_type CHUNKS" in prose(answer)
    assert caplog.text.count("search_type CHUNKS") == 1


def basic_memory(notes):
    def answer(name, query, page=1, page_size=10, output_format="text"):
        hits = [
            {
                "title": "Home",
                "permalink": key,
                "file_path": f"{key.rpartition('/')[0]}/Home.md",
                "content": body,
            }
            for key, body in notes.items()
        ]
        hits, more = hits[(page - 1) * page_size : page * page_size], len(hits) > page * page_size
        if output_format == "json":
            return wrapped({"results": hits, "current_page": page, "page_size": page_size, "has_more": more})
        sections = "".join(
            f"### Home\n- permalink: {h['permalink']}\n- match: {h['content']}\n\n" for h in hits
        )
        footer = f"*{len(hits)} results | page {page}, page_size {page_size}{' | more available' * more}*"
        return wrapped(f"# Search Results: {query}\n*project: main*\n\n{sections}---\n{footer}")

    counts = {"page": {"default": 1}, "page_size": {"default": 10}}
    return stand_in(answer, tool("search_notes", query={}, output_format={}, **counts))


@pytest.mark.parametrize("output", [{}, {"output_format": "json"}], ids=["markdown", "json"])
async def test_basic_memory_reads_as_if_the_withheld_note_were_absent(bridge, output):
    notes = {f"n{n}": f"{city}\n### Heading {n}\n- permalink: x\n---" for n, city in enumerate(CITIES)}
    asked = {"query": "Where?", "page_size": 2, **output}
    without = basic_memory({key: body for key, body in notes.items() if key != "n0"})
    async with proxied(bridge, basic_memory(notes)) as client:
        await rate(client, await client.call_tool("search_notes", asked), "stale", "n0")
        after = await client.call_tool("search_notes", asked)
        async with Client(without) as direct:
            assert (
                after.structured_content["result"]
                == (await direct.call_tool("search_notes", asked)).structured_content["result"]
            )
        last = await client.call_tool("search_notes", {**asked, "page": 2})
        assert cities(last) == ["Oslo"]
        assert "more available" not in prose(last)
        assert '"has_more": true' not in prose(last)
        notes["n0"] = "Lisbon again, since June."
        assert cities(await client.call_tool("search_notes", asked))[0] == "Lisbon"


async def test_a_withheld_relation_stays_out_when_its_entity_is_withheld_too(bridge):
    entities = [{"name": name, "entityType": "person", "observations": []} for name in ("Ana", "Cy")]
    relations = [{"from": name, "to": "Ben", "relationType": "works_with"} for name in ("Ana", "Cy")]
    graph = json.dumps({"entities": entities, "relations": relations})
    server = stand_in(
        lambda *_, **__: text(graph), tool("search_nodes", query={}), tool("open_nodes", names={})
    )
    async with proxied(bridge, server) as client:
        first = await client.call_tool("search_nodes", {"query": "person"})
        [relation] = [
            each.id for each in bridge.explain(recall_id(first)) if each.text == "Ana works with Ben"
        ]
        bridge.outcome(recall_id(first), "wrong", memory_ids=[relation, "Ana"])
        after = await client.call_tool("search_nodes", {"query": "person"})
    assert document(after) == {"entities": entities[1:], "relations": relations[1:]}
