"""Single facts, corrections and undoing, against a stand-in for Basic Memory."""

import re

import pytest

from tests.mcp_server.driving import prose, proxied, rate, recall_id
from tests.mcp_server.test_presets import basic_memory

ANA = "- [home] Ana lives in Lisbon #place\n- [pet] Ana has a dog\n- works_at [[Acme]]"


@pytest.fixture(params=[{}, {"output_format": "json"}], ids=["markdown", "json"])
def search(request):
    return lambda client: client.call_tool("search_notes", {"query": "Where does Ana live?", **request.param})


def everything(result):
    return prose(result) + str(result.structured_content)


async def test_a_stale_fact_goes_and_the_rest_of_its_note_stays(bridge, search):
    notes = {"ana": ANA, "ben": "- [home] Ben lives in Madrid"}
    async with proxied(bridge, basic_memory(notes)) as client:
        found = await search(client)
        reply = await rate(client, found, "stale", "ana")
        assert reply["withheld"] == []
        assert "Lisbon" in prose(await search(client))

        fact = re.search(r'- (\S+) ".*Lisbon"', reply["summary"])[1]
        assert (await rate(client, found, "stale", fact))["withheld"] == [fact]
        notes["ana"] += "\n- [food] Ana likes figs"
        after = await search(client)
    assert "Lisbon" not in everything(after)
    assert all(word in prose(after) for word in ("dog", "Acme", "figs", "Madrid"))


async def test_a_note_of_one_fact_returns_without_it_when_a_line_is_added(bridge, search):
    notes = {"ana": "- [home] Ana lives in Lisbon", "ben": "- [home] Ben lives in Madrid"}
    async with proxied(bridge, basic_memory(notes)) as client:
        assert (await rate(client, await search(client), "stale", "ana"))["withheld"] == ["ana"]
        notes["ana"] += "\n- [pet] Ana has a dog"
        after = await search(client)
    assert "dog" in prose(after)
    assert "Lisbon" not in everything(after)


async def test_prose_of_several_sentences_is_demoted(bridge, search):
    notes = {"ana": "Ana lives in Lisbon. She has a dog.", "ben": "Ben lives in Madrid."}
    async with proxied(bridge, basic_memory(notes)) as client:
        reply = await rate(client, await search(client), "stale", "ana")
        after = prose(await search(client))
    assert "says more than one thing" in reply["summary"]
    assert after.index("Madrid") < after.index("dog")


@pytest.mark.parametrize("named", [{}, {"memory_ids": ["ana"]}], ids=["bare", "note named"])
async def test_a_correction_finds_the_fact_and_can_be_undone(bridge, search, named):
    async with proxied(bridge, basic_memory({"ana": ANA.replace("Ana lives", "lives")})) as client:
        fix = {"recall_id": recall_id(await search(client)), "text": "Home lives in Porto", **named}
        done = await client.call_tool("memory_correct", fix)
        after = await search(client)
        assert "Lisbon" not in everything(after)
        assert "dog" in prose(after)
        assert "save it as a memory too" in prose(done)

        outcome_id = re.search(r"^outcome_id: (\S+)$", prose(done), re.M)[1]
        assert not (await client.call_tool("memory_undo", {"outcome_id": outcome_id})).is_error
        assert "Lisbon" in prose(await search(client))
        unknown = await client.call_tool("memory_undo", {"outcome_id": "oc_none"})
    assert unknown.is_error
    assert "No outcome has the id" in prose(unknown)


async def test_any_spelling_of_wrong_spares_a_note_of_several_facts(bridge, search):
    async with proxied(bridge, basic_memory({"ana": ANA})) as client:
        assert (await rate(client, await search(client), "Very negative", "ana"))["withheld"] == []


async def test_notes_of_one_name_in_two_folders_keep_their_own_facts(bridge, search):
    tea = "- [drink] Likes tea"
    notes = {"ana/profile": f"{tea}\n- [pet] Has a dog", "ben/profile": f"{tea}\n- [pet] Has a cat"}
    async with proxied(bridge, basic_memory(notes)) as client:
        reply = await rate(client, await search(client), "stale", "ana/profile")
        found = await search(client)
        assert prose(found).count("Likes tea") == 2
        await rate(client, found, "stale", re.search(r'- (\S+) ".*tea"', reply["summary"])[1])
        assert prose(await search(client)).count("Likes tea") == 1
