import json
import logging
import sqlite3
from contextlib import closing

import pytest
from mcp import MCPError, types

from feedbackbridge import Bridge, InvalidInputError
from feedbackbridge.integrations.mcp._json import JsonLayout
from tests.mcp_server.driving import document, find, ids, mapping, prose, proxied, rate, recall_id
from tests.mcp_server.toy import NOTES, Toy, both, text

SHAPES = {
    "text and structure": both,
    "text alone": lambda hits: text({"results": hits}),
    "a bare list": lambda hits: text(hits),
    "JSON in a string": lambda hits: text(
        {"results": hits}, structured={"result": json.dumps({"results": hits})}
    ),
    "a wrapped object": lambda hits: text({"results": hits}, structured={"result": {"results": hits}}),
    "a block for each hit": lambda hits: text(*hits, structured={"result": hits}),
    "prose beside structure": lambda hits: text(
        " ".join(h["text"] for h in hits), structured={"memories": hits}
    ),
    "a copy in another order": lambda hits: text({"results": hits[::-1]}, structured={"results": hits}),
    "a copy of the best few": lambda hits: text({"results": hits[:2]}, structured={"results": hits}),
    "another list beside it": lambda hits: text({"results": hits}, ["deploying"]),
    "prose beside JSON": lambda hits: text(" ".join(h["text"] for h in hits), {"results": hits}),
}


async def test_before_any_outcome_the_call_and_the_result_are_the_servers(bridge):
    toy = Toy()
    async with proxied(bridge, toy.server(), mapping()) as client:
        result = await find(client)
    assert toy.calls == [{"query": "How do we deploy?"}]
    assert result.content[:-1] == both(NOTES[:3]).content
    assert result.structured_content == {**both(NOTES[:3]).structured_content, "recall_id": recall_id(result)}
    assert [each.id for each in bridge.explain(recall_id(result))] == ["n0", "n1", "n2"]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
async def test_a_withheld_memory_leaves_every_copy_and_its_slot_is_refilled(bridge, shape):
    async with proxied(bridge, Toy(shape).server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        result = await find(client)
    for copy in filter(None, [prose(result), result.structured_content]):
        assert [note["id"] for note in NOTES if note["text"] in str(copy)] == ["n0", "n2", "n3"]


async def test_prose_that_quotes_one_of_several_text_fields_is_dropped(bridge):
    def shape(hits):
        return text(" ".join(hit["text"] for hit in hits), {"results": hits})

    toy = Toy(shape, notes=[{**note, "content": "More."} for note in NOTES])
    async with proxied(bridge, toy.server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        assert NOTES[1]["text"] not in prose(await find(client))


async def test_the_count_describes_what_was_shown(bridge):
    async with proxied(bridge, Toy().server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        assert document(await find(client, limit="2")) == {"results": [NOTES[0], NOTES[2]], "count": 2}


CLOSED = {
    "type": "object",
    "properties": {"results": {"type": "array"}, "count": {"type": "integer"}},
    "additionalProperties": False,
}


@pytest.mark.parametrize(
    "schema", [CLOSED, {"type": "object", "$ref": "#/$defs/it", "$defs": {"it": CLOSED}}]
)
async def test_the_client_accepts_the_recall_id_under_a_closed_schema(bridge, schema):
    async with proxied(bridge, Toy(output_schema=schema).server(), mapping()) as client:
        result = await find(client)
    assert result.structured_content["recall_id"] == recall_id(result)


def quoting(hits):
    return [{**hit, "text": f'She said:\n"{hit["text"]}"'} for hit in hits]


def with_links(hits):
    result = both(hits)
    result.content += [types.ResourceLink(name=hit["text"], uri=f"toy://{hit['id']}") for hit in hits]
    return result


@pytest.mark.parametrize(
    "shape",
    [
        lambda hits: text(f"{len(hits)} private notes"),
        lambda hits: text({"results": [{"text": "private"} for _ in hits]}),
        lambda hits: text({"results": [{"id": 1, "body": "private"} for _ in hits]}),
        lambda hits: text({"results": hits}, structured={"private": hits}),
        lambda hits: text({"results": quoting(hits)}, structured={"private": quoting(hits)}),
        lambda hits: text(
            {"results": quoting(hits)}, structured={"private": json.dumps({"a": quoting(hits)})}
        ),
        with_links,
    ],
)
async def test_an_unreadable_result_passes_unchanged_with_a_warning(bridge, shape, caplog):
    toy = Toy()
    async with proxied(bridge, toy.server(), mapping()) as client:
        await rate(client, await find(client), "unhelpful", "n1")
        toy.shape = shape
        result = await find(client)
    expected = shape(NOTES[:3])
    assert (result.content, result.structured_content) == (expected.content, expected.structured_content)
    assert "not re-ranked" in caplog.text
    assert "private" not in caplog.text


@pytest.mark.parametrize(
    "shape",
    [
        with_links,
        lambda hits: text({"results": hits}, structured={"private": hits}),
        lambda hits: text({"results": hits, "summary": " ".join(each["text"] for each in hits[:2])}),
    ],
    ids=["links", "another shape", "summary"],
)
async def test_no_part_of_a_result_quotes_a_withheld_memory(bridge, shape):
    toy = Toy()
    async with proxied(bridge, toy.server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        toy.shape = shape
        result = (await find(client)).model_dump_json()
    assert [each["text"] in result for each in NOTES[:3]] == [True, False, True]


@pytest.mark.parametrize("failure", [text("Down.", is_error=True), text({"error": "Down."})])
async def test_the_servers_errors_pass_without_a_recall_id(bridge, failure, caplog):
    async with proxied(bridge, Toy(lambda _: failure).server(), mapping()) as client:
        result = await find(client)
    assert (result.content, result.is_error) == (failure.content, failure.is_error)
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]


@pytest.mark.parametrize("code", [None, types.INVALID_PARAMS, types.INTERNAL_ERROR])
async def test_a_refused_wider_call_falls_back_to_the_callers_own(bridge, code):
    def capped(hits):
        if len(hits) > 10 and code:
            raise MCPError(code, "Too many.")
        return both(hits) if len(hits) <= 10 else text("Too many.", is_error=True)

    async with proxied(bridge, Toy(capped).server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        assert ids(await find(client)) == ["n0", "n2"]


async def test_the_schemas_maximum_caps_the_wider_call(bridge):
    toy = Toy(limit={"anyOf": [{"type": "integer", "maximum": 7}, {"type": "null"}], "default": 3})
    async with proxied(bridge, toy.server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        assert ids(await find(client)) == ["n0", "n2", "n3"]
    assert toy.calls[-1]["limit"] == 7


@pytest.mark.parametrize("arguments", [{"limit": None}, {"limit": {"type": "integer"}}, {"cursor": {}}])
async def test_a_search_that_cannot_be_widened_still_withholds(bridge, arguments):
    toy = Toy(**arguments)
    async with proxied(bridge, toy.server(), mapping()) as client:
        await rate(client, await find(client), "wrong", "n1")
        assert ids(await find(client)) == ["n0", "n2"]
    assert toy.calls[0] == toy.calls[1]


async def test_the_search_goes_deeper_when_all_that_was_fetched_is_withheld(bridge):
    async with proxied(bridge, Toy().server(), mapping()) as client:
        first = await find(client, limit=40)
        await rate(client, first, "wrong", *ids(first))
        assert ids(await find(client)) == ["n40", "n41", "n42"]


async def test_paging_loses_and_repeats_nothing_when_outcomes_arrive_between_pages(bridge):
    async with proxied(bridge, Toy(notes=NOTES[:70], page={}).server(), mapping(page=["page"])) as client:
        await rate(client, await find(client, limit=70), "helpful", "n65")
        seen = []
        for page in range(1, 9):
            result = await find(client, limit=10, page=page)
            seen += ids(result)
            if page < 4:
                await rate(client, result, ["wrong", "unhelpful", "stale"][page - 1], ids(result)[0])
    assert sorted(seen) == sorted(note["id"] for note in NOTES[:70])


async def test_a_page_asked_for_out_of_turn_is_cut_by_its_offset(bridge):
    async with proxied(bridge, Toy(page={}).server(), mapping(page=["page"])) as client:
        await rate(client, await find(client), "wrong", "n1")
        assert ids(await find(client, page=3)) == ["n7", "n8", "n9"]


async def test_hits_without_ids_are_given_some(bridge):
    toy = Toy(notes=["Ana lives in Lisbon.", "Ana lives in Porto.", "Ana lives in Porto.", "Ana sings."])
    async with proxied(bridge, toy.server(), mapping()) as client:
        first = await find(client)
        made = first.structured_content["memory_ids"]
        assert len(set(made)) == 3
        assert ", ".join(made) in prose(first)
        await rate(client, first, "stale", made[0])
        assert document(await find(client))["results"] == ["Ana lives in Porto.", "Ana sings."]


async def test_one_users_verdict_does_not_touch_anothers_equal_memory(bridge):
    preset = mapping(JsonLayout(owner=["user"]), scope=["user"])
    async with proxied(bridge, Toy(user={}).server(), preset) as client:
        await rate(client, await find(client, user="ana"), "wrong", "n0")
        assert ids(await find(client, user="ana"))[0] == "n1"
        assert ids(await find(client, user="bo"))[0] == "n0"


async def test_a_broken_ledger_leaves_search_working_and_makes_feedback_fail(ledger_path):
    with Bridge(ledger_path) as bridge:
        async with proxied(bridge, Toy().server(), mapping()) as client:
            await rate(client, await find(client), "wrong", "n1")
            with closing(sqlite3.connect(ledger_path)) as database:
                for (table,) in database.execute(
                    "SELECT name FROM sqlite_master WHERE type = 'table'"
                ).fetchall():
                    if table.startswith("fb_"):
                        database.execute(f"ALTER TABLE {table} RENAME TO gone_{table}")
            result = await find(client)
            reply = await client.call_tool(
                "memory_feedback", {"recall_id": recall_id(result), "verdict": "helpful"}
            )
    assert ids(result) == ["n0", "n2", "n3"], "what this process knew to be withheld stays out"
    assert reply.is_error
    assert ledger_path.name not in prose(reply)


@pytest.mark.parametrize(
    ("preset", "message"),
    [
        (None, "No preset fits.*--tool.*find, echo, ask"),
        (mapping(query=["q"]), "no argument 'q'.*query, limit"),
        (mapping(limit=["n"]), "no argument 'n'"),
    ],
)
async def test_a_mapping_that_does_not_fit_is_refused_at_the_start(bridge, preset, message):
    with pytest.RaisesGroup(pytest.RaisesExc(InvalidInputError, match=message)):
        async with proxied(bridge, Toy().server(), preset):
            pass
