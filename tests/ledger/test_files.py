"""Locations, permissions, backups and copies."""

import os
import stat
import sys
import traceback
from pathlib import Path

import pytest

from feedbackbridge import Bridge, IncompatibleLedgerError, InvalidInputError, LedgerError
from feedbackbridge._ledger import Ledger, paging
from tests.support.postgres import PASSWORD
from tests.support.toy import ask, order

from .helpers import contents, rows

SECRET = "hunter2"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("", "is empty"),
        ("  ", "is empty"),
        (":memory:", "must outlive the process"),
        ("a\x00b.db", "NUL"),
        (5, "of type 'int'"),
        ("sqlite:///ledger.db", "this sqlite: URL"),
        ("file:ledger.db?mode=memory", "this file: URL"),
        (f"mysql://me:{SECRET}@127.0.0.1/db", "this mysql: URL"),
        (f"postgresql+psycopg://me:{SECRET}@127.0.0.1/db", "starts with postgresql://"),
        (Path(f"postgresql://me:{SECRET}@127.0.0.1/db"), "starts with postgresql://"),
        (f"host=127.0.0.1 password={SECRET}", "connection keywords"),
        (f"postgresql://me:{SECRET}%zz@127.0.0.1/db", "percent-encode"),
        (f"postgresql://me:a@{SECRET}@127.0.0.1/db", "percent-encode"),
        (f"postgresql://me:{SECRET}/a@127.0.0.1/db", "percent-encode"),
    ],
)
def test_a_bad_location_is_named_without_its_password(tmp_path, monkeypatch, location, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InvalidInputError, match=message) as raised:
        Bridge(location)
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_password_is_reported_but_not_repeated(postgres_url, caplog):
    with Bridge(postgres_url.replace(PASSWORD, SECRET)) as bridge:
        assert order(ask(bridge)) == "abc"
        with pytest.raises(LedgerError, match="password authentication failed") as raised:
            bridge.outcome("turn", "helpful")
    assert SECRET not in caplog.text + "".join(traceback.format_exception(raised.value))


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "feedbackbridge._ledger.backends.postgres", raising=False)
    with pytest.raises(IncompatibleLedgerError, match="'postgres' extra"):
        Bridge("postgresql:///never-reached")


def test_some_other_file_is_left_untouched(ledger_path):
    ledger_path.write_text("Dear diary, " * 100)
    with pytest.raises(IncompatibleLedgerError, match="not a feedbackbridge ledger"):
        Bridge(ledger_path)
    assert [path.read_text() for path in ledger_path.parent.iterdir()] == ["Dear diary, " * 100]


def test_a_ledger_that_must_exist(ledger_path):
    with pytest.raises(IncompatibleLedgerError, match="There is no ledger"):
        Ledger(ledger_path, create=False)
    assert not ledger_path.exists()


def test_a_folder_that_appears_later(tmp_path):
    (tmp_path / "volume").write_text("in the way")
    with Bridge(tmp_path / "volume" / "ledger.db") as bridge:
        assert order(ask(bridge)) == "abc"
        (tmp_path / "volume").unlink()
        assert bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"]).withheld == ("a",)


@pytest.mark.parametrize("touched", [False, True])
def test_every_file_is_private(tmp_path, touched):
    path = tmp_path / "data" / "ledger.db"
    umask = os.umask(0)
    try:
        if touched:
            path.parent.mkdir(0o700)
            path.touch()
        with Bridge(path, strict=True) as bridge:
            ask(bridge)
            bridge.backup(path.with_name("backup.db"))
            modes = {each.name: mode(each) for each in path.parent.iterdir()}
    finally:
        os.umask(umask)
    assert modes == dict.fromkeys(
        ["backup.db", "ledger.db", "ledger.db-lock", "ledger.db-shm", "ledger.db-wal"], 0o600
    )
    assert mode(path.parent) == 0o700


@pytest.mark.parametrize(("fsync", "level"), [(False, 1), (True, 2)])
def test_fsync_is_for_outcomes_and_never_for_searches(ledger_path, fsync, level):
    with Bridge(ledger_path, fsync=fsync) as bridge:
        with bridge._ledger.write() as session:
            assert session.all("PRAGMA synchronous") == [(level,)]
        assert rows(bridge, "PRAGMA synchronous") == [(1,)]


def test_a_backup_is_taken_while_another_writes(ledger_path, tmp_path):
    with Bridge(ledger_path, strict=True) as bridge, Bridge(ledger_path) as other:
        bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
        before = contents(bridge)
        with other._ledger.write() as session:
            session.run("DELETE FROM fb_holds")
            bridge.backup(tmp_path / "backup.db")
        with pytest.raises(InvalidInputError, match="exists already"):
            bridge.backup(ledger_path)
    with Bridge(tmp_path / "backup.db", strict=True) as restored:
        assert contents(restored) == before
        assert order(ask(restored)) == "bcd"


def test_postgres_points_to_its_own_backup_tool(postgres_url, ledger_path):
    with Bridge(postgres_url) as bridge, pytest.raises(InvalidInputError, match="pg_dump"):
        bridge.backup(ledger_path)


def test_a_copy_is_whole_or_nothing(bridge, tmp_path, monkeypatch):
    monkeypatch.setattr(paging, "PAGE", 4)
    with Bridge(tmp_path / "origin.db", strict=True) as origin:
        origin.outcome(ask(origin).id, "wrong", memory_ids=["a"], reason="nul\x00")
        for n in range(9):
            with origin.turn(f"turn {n % 3}"):
                origin.outcome(ask(origin, scope=f"Scope{'ab'[n % 2]}{n}").id, "helpful")
        empty, pages = contents(bridge), iter(range(5))
        with pytest.raises(IndexError):
            origin._ledger.copy_to(bridge._ledger, lambda _: [0, 0, 0][next(pages)])
        assert contents(bridge) == empty

        assert origin._ledger.copy_to(bridge._ledger)["fb_events"] == 10
        assert contents(bridge) == contents(origin)
        with pytest.raises(InvalidInputError, match="not empty"):
            origin._ledger.copy_to(bridge._ledger)
    assert order(ask(bridge)) == "bcd"
    assert bridge.outcome("turn 0", "unhelpful").id
