"""The real command in front of the real servers, driven by the official client. Run `make test-mcp`."""

import json
import os
import re
import sqlite3
from contextlib import closing

import pytest
from mcp import types

from tests.mcp_server.driving import ROOT, document, eventually, ids, launched, prose, rate, recall_id
from tests.support import cognee_engine
from tests.support.model_server import DIMENSIONS, EMBEDDING_MODEL, ModelServer
from tests.support.standin import StandIn, route

pytestmark = pytest.mark.live

SDK1 = ROOT / ".venv-mcp-sdk1/bin"
# The server has no setting for the API's address.
MEM0_ON_LOOPBACK = """
import functools, sys
from mem0_mcp_server import server
server.MemoryClient = functools.partial(server.MemoryClient, host=sys.argv[1])
server.main()
"""


class Mem0Api(StandIn):
    """Like the API's specification, it knows `top_k` and not the `limit` that the server sends."""

    @route("GET", "/v1/ping/")
    def ping(self, request):
        return {"org_id": "org", "project_id": "project", "user_email": "ana@example.com"}

    @route("POST", "/v3/memories/search/")
    def search(self, request):
        hits = [{"id": f"m{n}", "memory": f"Fact {n}.", "user_id": "ana", "score": 0.5} for n in range(20)]
        return {"results": hits[: request.json.get("top_k", 10)]}


def basic_memory(ledger_path, home, models):
    settings = {
        "AUTO_UPDATE": "false",
        "NO_PROMOS": "1",
        "FORCE_LOCAL": "true",
        # Semantic search cannot be turned off, and its own model would be a download.
        "SEMANTIC_EMBEDDING_PROVIDER": "openai",
        "SEMANTIC_EMBEDDING_API_BASE": models.url,
        "SEMANTIC_EMBEDDING_API_KEY": "unused",
        "SEMANTIC_EMBEDDING_MODEL": EMBEDDING_MODEL,
        "SEMANTIC_EMBEDDING_DIMENSIONS": str(DIMENSIONS),
        "CONFIG_DIR": str(home / "config"),
    }
    env = {f"BASIC_MEMORY_{name}": value for name, value in settings.items()}
    env |= {"HOME": str(home), "FASTMCP_CHECK_FOR_UPDATES": "off", "OPENAI_BASE_URL": models.url}
    return launched(ledger_path, "--", ROOT / ".venv-basic-memory/bin/basic-memory", "mcp", env=env)


def permalinks(result):
    return re.findall(r"^- permalink: (\S+)$", result.content[0].text, re.M)


@pytest.fixture
def models():
    with ModelServer(respond=cognee_engine.respond) as server:
        yield server


async def test_basic_memory(ledger_path, tmp_path, models):
    async with basic_memory(ledger_path, tmp_path, models) as client:

        async def search(**arguments):
            # Notes are embedded in the background, so only a text search has a settled order.
            asked = {"query": "deploy", "page_size": 3, "search_type": "text", **arguments}
            return await client.call_tool("search_notes", asked)

        assert {"memory_feedback", "write_note"} <= {tool.name for tool in (await client.list_tools()).tools}
        assert "Basic Memory" in client.instructions
        assert (await client.list_prompts()).prompts
        [guide, *_] = (await client.list_resources()).resources
        assert (await client.read_resource(guide.uri)).contents
        for n in range(7):
            note = {"title": f"Way {n}", "directory": "ops", "content": f"- [fact] We deploy with tool {n}."}
            assert "Created note" in prose(await client.call_tool("write_note", note))

        everything = permalinks(await search(page_size=10))
        first = await search()
        assert len(everything) == 7, prose(first)
        top, second, third = permalinks(first)
        assert (await rate(client, first, "stale", top))["withheld"] == [top]
        after = await search()
        assert permalinks(after) == everything[1:4]
        assert after.content[0].text.endswith("*3 results | page 1, page_size 3 | more available*")
        assert top not in str(after.structured_content)

        [move] = (await rate(client, after, "helpful", third))["moved"]
        pages = [permalinks(await search(page=page)) for page in (1, 2)]
        assert pages[0][:2] == [third, second]
        assert (move["before"], move["after"]) == (2, 1)
        assert sorted(pages[0] + pages[1]) == sorted(everything[1:])
        for more in ({}, {"compact": True}):
            listed = document(await search(output_format="json", **more))
            assert [hit["permalink"] for hit in listed["results"]] == pages[0]
            assert (listed["current_page"], listed["page_size"], listed["has_more"]) == (1, 3, True)
        assert permalinks(await search(search_all_projects=True)) == pages[0]

        by_default = await search(search_type=None, min_similarity=0.1, page_size=10)
        assert sorted(permalinks(by_default)) == sorted(everything[1:])
        await rate(client, by_default, "wrong", everything[-1])
        assert sorted(permalinks(await search(search_type=None, page_size=10))) == sorted(everything[1:-1])

        # Observations share their note's external_id, and are rated one by one.
        facts = await search(entity_types=["observation"])
        await rate(client, facts, "wrong", permalinks(facts)[0])
        assert permalinks(await search(entity_types=["observation"]))[:2] == permalinks(facts)[1:]

        await rate(client, await search(query="nothingatall"), "missing")
        await client.call_tool(
            "edit_note", {"identifier": top, "operation": "append", "content": "Now by CI."}
        )
        edited = await search(page_size=10, output_format="json")
        [note] = [hit for hit in document(edited)["results"] if hit["permalink"] == top]
        assert note["content"].strip() == "Now by CI."

        facts = "- [home] Ana lives in Lisbon #place (since 2020)\n- [pet] Ana has a dog\n- works_at [[Acme]]"
        await client.call_tool("write_note", {"title": "Ana", "directory": "people", "content": facts})
        fix = {"recall_id": recall_id(await search(query="Ana")), "text": "Ana lives in Porto."}
        done = (await client.call_tool("memory_correct", fix)).structured_content
        for more in ({}, {"entity_types": ["observation"]}):
            found = await search(query="Ana", output_format="json", **more)
            assert "Ana has a dog" in prose(found)
            assert "Lisbon" not in prose(found) + str(found.structured_content)
        note = prose(await client.call_tool("read_note", {"identifier": "people/ana"}))
        assert "\n[withheld] - [home] Ana lives in Lisbon" in note
        assert "\n- [pet] Ana has a dog" in note
        link = re.search(r"^permalink: (\S+)$", note, re.M)[1]
        [resource] = (await client.read_resource(f"memory://{link}")).contents
        assert ("Lisbon" in resource.text, "dog" in resource.text) == (False, True)
        await client.call_tool("memory_undo", {"outcome_id": done["outcome_id"]})
        assert "Lisbon" in prose(await search(query="Ana", output_format="json"))


def reference_server(ledger_path, folder, *options):
    server = ROOT / ".servers/mcp-memory/node_modules/.bin/mcp-server-memory"
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / ".servers/node/bin")])
    env = {"MEMORY_FILE_PATH": str(folder / "graph.jsonl"), "PATH": path}
    return launched(ledger_path, *options, "--", server, env=env, cwd=ROOT)


async def test_the_reference_server(ledger_path, tmp_path):
    async with reference_server(ledger_path, tmp_path) as client:

        async def graph(tool="search_nodes", **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.structured_content["entities"] == document(result)["entities"]
            return result, {each["name"]: each["observations"] for each in document(result)["entities"]}

        people = {"Ana": ["Lives in Lisbon", "Has a dog"], "Ben": ["Lives in Lisbon", "Plays chess"]}
        entities = [
            {"name": name, "entityType": "person", "observations": said} for name, said in people.items()
        ]
        await client.call_tool("create_entities", {"entities": entities})
        knows = {"from": "Ana", "to": "Ben", "relationType": "works_with"}
        await client.call_tool("create_relations", {"relations": [knows]})
        first, found = await graph(query="Lisbon")
        assert found == people

        fix = {"recall_id": recall_id(first), "text": "Ana lives in Porto."}
        done = (await client.call_tool("memory_correct", fix)).structured_content
        added = {"entityName": "Ana", "contents": ["Lives in Porto"]}
        await client.call_tool("add_observations", {"observations": [added]})
        corrected = {**people, "Ana": ["Has a dog", "Lives in Porto"]}
        assert (await graph(query="person"))[1] == corrected
        assert (await graph("open_nodes", names=["Ana", "Ben"]))[1] == corrected
        whole, found = await graph("read_graph")
        assert (found, document(whole)["relations"]) == (corrected, [knows])

        [resource] = (await client.read_resource("memory://knowledge-graph")).contents
        assert json.loads(resource.text) == document(whole)

        reply = await rate(client, whole, "wrong", "Ana")
        assert reply["withheld"] == []
        await rate(client, whole, "wrong", re.search(r'- (\S+) "Ana works with Ben"', reply["summary"])[1])
        assert document((await graph("read_graph"))[0])["relations"] == []

        await client.call_tool("memory_undo", {"outcome_id": done["outcome_id"]})
        assert "Lives in Lisbon" in (await graph(query="dog"))[1]["Ana"]

        assert texts_with(ledger_path, "Has a dog")
        await client.call_tool("delete_entities", {"entityNames": ["Ana"]})
        assert texts_with(ledger_path, "Ana") == []
        assert texts_with(ledger_path, "Plays chess")


def texts_with(ledger_path, words):
    with closing(sqlite3.connect(ledger_path)) as database:
        return database.execute("SELECT text FROM fb_memories WHERE instr(text, ?)", [words]).fetchall()


async def test_the_reference_server_with_a_judge(ledger_path, tmp_path):
    judge = "--judge", "tests.support.moves:MovesJudge"
    async with reference_server(ledger_path, tmp_path, *judge) as client:

        async def observations():
            return document(await client.call_tool("search_nodes", {"query": "Ana"}))["entities"][0][
                "observations"
            ]

        ana = {"name": "Ana", "entityType": "person", "observations": ["Lives in Lisbon", "Has a dog"]}
        await client.call_tool("create_entities", {"entities": [ana]})
        await observations()
        moved = {"entityName": "Ana", "contents": ["Moved to Porto"]}
        await client.call_tool("add_observations", {"observations": [moved]})
        said = await eventually(observations, lambda said: "[outdated]" in str(said))
        assert said == ["[outdated] Lives in Lisbon", "Has a dog", "Moved to Porto"]

        as_shown = {"entityName": "Ana", "observations": said[:1]}
        await client.call_tool("delete_observations", {"deletions": [as_shown]})
        assert await observations() == said[1:]


async def test_cognee(ledger_path, tmp_path, models):
    env = cognee_engine.settings(tmp_path, models.url) | {"FASTMCP_CHECK_FOR_UPDATES": "off"}
    info = types.Implementation(name="editor", version="1")
    async with launched(
        ledger_path, "--", SDK1 / "cognee-mcp", env=env, cwd=tmp_path, client_info=info
    ) as client:
        for fact in ("Ana lives in Lisbon.", "Ana moved to Porto in May."):
            assert "dataset=editor_memory" in prose(await client.call_tool("remember", {"data": fact}))
        asked = {"query": "Where does Ana live?", "search_type": "CHUNKS", "top_k": 1}
        first = await client.call_tool("recall", asked)
        assert "Lisbon" in prose(first)
        await rate(client, first, "stale", re.search(r"in the order shown: (\S+)", prose(first))[1])
        after = await client.call_tool("recall", asked)
        assert after.content[0].text == "1 memory found\n[graph] Ana moved to Porto in May."
        assert "search_type CHUNKS" in prose(await client.call_tool("recall", {"query": asked["query"]}))


async def test_mem0(ledger_path, tmp_path):
    with Mem0Api() as api:
        server = SDK1 / "python", "-c", MEM0_ON_LOOPBACK, api.url
        async with launched(
            ledger_path, "--", *server, env={"MEM0_API_KEY": "unused"}, cwd=tmp_path
        ) as client:
            asked = {"query": "Facts?", "filters": {"user_id": "ana"}, "limit": 3}
            await rate(client, await client.call_tool("search_memories", asked), "wrong", "m0")
            after = await client.call_tool("search_memories", asked)
    assert ids(after) == ["m1", "m2", "m3"]
    assert after.structured_content["result"] == after.content[0].text
