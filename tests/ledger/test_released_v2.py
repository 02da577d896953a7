"""A ledger of format 2 and its exported log open whole, and what they withheld and learned holds."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from feedbackbridge import Bridge, Candidate, insights
from feedbackbridge._learning.state import read_state
from feedbackbridge._ledger import migrations
from feedbackbridge._ledger.backends.location import open_database
from feedbackbridge._ledger.database import insert
from feedbackbridge._model.text import scope_tag
from tests.fixtures.make_ledger_v2 import EXPECTED, LEDGER, LOG, WHERE, counts, memories
from tests.fixtures.make_trained_v1 import reworded_orders
from tests.support.notebook import texts

from .helpers import rows

RELEASED = json.loads(EXPECTED.read_text("utf-8"))
PAGES = {
    "ana": ["Ana lives in Porto.", "Ana has a dog.", "[disputed] Ana now lives in Lisbon"],
    "ben": ["Ben teaches now.", "Ben has a dog.", "[disputed] Ben is a nurse."],
    "cleo": ["Cleo lives in Lisbon.", "Cleo has a dog."],
    "dan": ["Dan lives in Lisbon.", "Dan has a dog."],
    "eva": ["Eva now lives in Porto.", "Eva has a dog."],
    "finn": ["Finn has a dog."],
    "gus": ["Gus plays the cello.", "Gus has a dog."],
    "hal": ["Hal lives in Lisbon.", "Hal has a dog."],
    "ida": ["Ida lives in Lisbon.", "Ida has a dog."],
}


@pytest.fixture(params=["ledger", "log"])
def upgraded(request, tmp_path, ledger_location):
    if request.param == "ledger":
        (tmp_path / "released.db").write_bytes(gzip.decompress(LEDGER.read_bytes()))
        fill_as_released(tmp_path / "released.db", ledger_location)
    with Bridge(ledger_location, strict=True, retention_days=None) as bridge:
        if request.param == "log":
            insights.import_file(bridge, LOG)
        yield bridge


def fill_as_released(path, location):
    """Makes a ledger of format 2 on either database, so that the migration itself runs there."""
    with pytest.MonkeyPatch.context() as released, closing(sqlite3.connect(path)) as origin:
        released.setattr(migrations, "STEPS", migrations.STEPS[:2])
        released.setattr(migrations, "VERSION", 2)
        with (
            closing(open_database(location, create=True, fsync=False)) as database,
            database.write() as session,
        ):
            session.run("DELETE FROM fb_meta")
            for table in migrations.primary_keys():
                columns = ", ".join(migrations.columns(table))
                session.many(
                    insert(table, columns), origin.execute(f"SELECT {columns} FROM {table}").fetchall()
                )


def page(bridge, user, found=None):
    found = found or [each for each in memories() if each.owner == user]
    return texts(bridge.rank(WHERE, found, scope=user, source="notebook"))


def test_it_opens_whole_and_serves_what_it_had_learned(upgraded):
    assert counts(upgraded) == RELEASED["counts"]
    assert rows(upgraded, "SELECT DISTINCT digest FROM fb_facts WHERE kind IN (2, 3)") == [("",)]
    for _ in range(2):
        assert {user: page(upgraded, user) for user in PAGES} == PAGES
        assert {query: ids[0] for query, ids in reworded_orders(upgraded).items()} == RELEASED["first"]
        upgraded.rebuild()


def test_it_still_knows_how_reliably_a_scopes_answers_chose(upgraded):
    [(state,)] = rows(upgraded, "SELECT state FROM fb_blends WHERE source = 'default'")
    handbook = read_state(bytes(state)).answers.standings.find(scope_tag("handbook"))
    assert handbook.honest == pytest.approx(-3.147, abs=1e-3)


def test_a_hold_whose_text_was_never_stored_still_reaches_its_copies(upgraded):
    assert page(upgraded, "finn", [Candidate("copy", "finn uses the VPN in Lisbon")]) == []


def test_its_recalls_still_say_what_overrode_their_scores(upgraded):
    turns = insights.find_turns(upgraded)
    told = {each.why.split(",")[0] for turn in turns for each in upgraded.explain(turn.id) if each.why}
    assert {"put first", "put last", "reported stale"} <= told


def test_its_turns_and_corrections_can_be_explained_corrected_and_undone(upgraded):
    turn = insights.find_turn(upgraded, "doubted")
    assert (turn.user, turn.answer, turn.reaction) == ("ben", "You are a nurse.", "correction")
    assert upgraded.correct("added", "Gus plays the cello.").write == "written"
    assert upgraded.correct("undone", "Dan lives in Oslo.").write == "written"
    assert page(upgraded, "dan") == ["Dan lives in Oslo.", "Dan has a dog."]
    [withheld] = [each for each in upgraded.explain("reworded") if each.withheld]
    upgraded.retract(withheld.outcomes[0].id)
    assert sorted(page(upgraded, "ana")) == [
        "Ana has a dog.",
        "Ana lives in Lisbon.",
        "Ana now lives in Lisbon",
    ]
