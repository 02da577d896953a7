import shutil

import pytest

from feedbackbridge import Bridge, IncompatibleLedgerError, OneValence
from feedbackbridge._ledger import Ledger, migrations
from tests.fixtures.make_ledger_v1 import MEMORIES, PATH, QUESTION
from tests.forwarding.shelf import Shelf, ShelfServer, wrap
from tests.support.toy import ask, order

from .helpers import contents, rows

LATER = "CREATE TABLE fb_later (id TEXT PRIMARY KEY); ALTER TABLE fb_events ADD COLUMN mood TEXT"


@pytest.fixture
def version_1(tmp_path):
    return shutil.copy(PATH, tmp_path / "version-1.db")


def test_a_version_1_ledger_keeps_working(version_1, bridge):
    origin = Ledger(version_1)
    origin.copy_to(bridge._ledger)
    origin.close()
    with Bridge(version_1, strict=True, retention_days=None) as in_place:
        assert_works(in_place)
    assert_works(bridge)


def assert_works(bridge):
    def shown():
        return [item.id for item in bridge.rank(QUESTION, MEMORIES, scope="ana").items]

    assert sorted(shown()) == ["cat", "porto", "tea"]
    assert shown().index("porto") < shown().index("cat")
    assert [each.id for each in bridge.explain("first-answer")] == [each.id for each in MEMORIES]
    bridge.rebuild()
    explained = {each.id: each for each in bridge.explain(bridge.rank(QUESTION, MEMORIES, scope="ana").id)}
    assert [past.verdict for past in explained["porto"].outcomes] == ["helpful"]
    [stale] = explained["lisbon"].outcomes
    assert (stale.rater, stale.reason) == ("ana", "moved in May")
    bridge.retract(stale.id)
    bridge.release("deleted")
    assert len(shown()) == 5
    assert bridge.outcome("unrated", "wrong", memory_ids=["cat"]).withheld == ("cat",)


def test_what_a_version_1_ledger_had_queued_is_delivered(version_1):
    with ShelfServer() as server, Bridge(version_1, strict=True, retention_days=None) as bridge:
        wrap(bridge, Shelf(server.url))
        bridge.flush()
    assert (server.said, server.ratings[0]["reason"]) == ([("m2", "helpful")], "on point")


def test_an_upgraded_ledger_has_the_tables_of_a_new_one(version_1, ledger_path):
    """Fails when a released step is edited instead of a new one added."""
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with Bridge(version_1) as upgraded, Bridge(ledger_path) as new:
        assert rows(upgraded, schema) == rows(new, schema)


def test_a_later_step_runs_once_and_older_releases_then_refuse(bridge, ledger_location, monkeypatch):
    bridge.outcome(recall := ask(bridge), "wrong", memory_ids=["a"])
    with monkeypatch.context() as later:
        later.setattr(migrations, "STEPS", (*migrations.STEPS, LATER))
        later.setattr(migrations, "VERSION", migrations.VERSION + 1)
        for _ in range(2):
            with Bridge(ledger_location, strict=True, retention_days=None) as upgraded:
                assert order(ask(upgraded)) == "bcd"
                assert rows(upgraded, "SELECT * FROM fb_later") == []
    before = contents(bridge)
    with pytest.raises(IncompatibleLedgerError, match="Upgrade feedbackbridge"):
        Bridge(ledger_location)
    for still_running in (lambda: bridge.outcome(recall, "helpful"), lambda: bridge.erase(scope="ana")):
        with pytest.raises(IncompatibleLedgerError, match="Upgrade feedbackbridge"):
            still_running()
    assert contents(bridge) == before


def test_a_newer_file_is_left_byte_for_byte(ledger_path):
    with Bridge(ledger_path) as bridge, bridge._ledger.write() as session:
        session.run("UPDATE fb_meta SET value = '999' WHERE name = 'version'")
    before = {path: path.read_bytes() for path in ledger_path.parent.iterdir()}
    with pytest.raises(IncompatibleLedgerError, match="version 999"):
        Bridge(ledger_path)
    assert {path: path.read_bytes() for path in ledger_path.parent.iterdir()} == before


def test_a_recall_keeps_its_user_and_the_settings_that_are_not_the_defaults(bridge, ledger_location):
    with Bridge(ledger_location, strict=True, policy=OneValence(alpha=0), holdout=0.1) as other:
        with other.turn("turn", user="bob"):
            ask(other)
        [stored] = other._ledger.turn_view("turn").recalls
    assert stored.user == "bob"
    assert stored.settings == {"policy": "OneValence", "alpha": 0, "holdout": 0.1}
    [plain] = bridge._ledger.turn_view(ask(bridge).id).recalls
    assert (plain.user, plain.settings) == (None, {})
