"""A large SQLite ledger is wiped in place: erased text leaves its files, and nobody waits for that."""

import gzip
import math
import random
import sqlite3
import struct
from contextlib import closing

import pytest

from feedbackbridge import Bridge, Candidate, ErasureDueError, LedgerError
from feedbackbridge._ledger.backends import sqlite, wiping
from tests.support.toy import ask, order

from .helpers import ROOT, contents, on_disk, rows

USERS = [f"<{random.Random(n).getrandbits(40):x}>" for n in range(40)]


@pytest.fixture(autouse=True)
def every_ledger_is_large(monkeypatch):
    monkeypatch.setattr(sqlite, "_VACUUM_UP_TO", 0)


@pytest.fixture
def bridge(ledger_path):
    with Bridge(ledger_path, strict=True, retention_days=None) as opened:
        yield opened


def search(bridge, users, times, seed=1):
    """Rows of many sizes arrive in no order, so they keep moving between pages."""
    draw = random.Random(seed)
    for n in range(times):
        user = draw.choice(users)
        found = [Candidate(f"{user}{each}", user + "x" * each * 9) for each in draw.sample(range(20), 4)]
        with bridge.turn(f"{user}{n}"):
            bridge.rank(user, found, scope=user)


def before_each_pass(monkeypatch, first, second=lambda: None):
    """The first pass takes the whole file. The second, under the lock, takes what was written meanwhile."""
    wipe = wiping.Wiper.wipe

    def interrupted(self, pages=None):
        first() if pages is None else second()
        wipe(self, pages)

    monkeypatch.setattr(wiping.Wiper, "wipe", interrupted)


def leave_text_in_every_gap(path, text):
    """Stands for the copies that moving rows leaves, which chance puts in few pages."""
    data = bytearray(path.read_bytes())
    size = int.from_bytes(data[16:18])
    for start in range(size, len(data), size):
        cells, content = struct.unpack_from(">HH", data, start + 3)
        if data[start] in (2, 5, 10, 13) and content - 12 - 2 * cells > 100:
            middle = start + (12 + 2 * cells + content) // 2
            data[middle : middle + len(text)] = text.encode()
    path.write_bytes(data)


def assert_sound(bridge):
    assert rows(bridge, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.slow
def test_no_copy_is_left_where_rows_moved_between_pages(bridge, ledger_path):
    search(bridge, USERS, 400)
    for user in USERS[:30]:
        bridge.erase(scope=user)
        assert on_disk(ledger_path.parent, [user, USERS[-1]]) == [USERS[-1]]
    assert_sound(bridge)


def test_outcomes_go_on_meanwhile_and_no_old_bytes_come_back(ledger_path, monkeypatch, short_waits):
    with Bridge(ledger_path) as first:
        search(first, USERS, 50)
    leave_text_in_every_gap(ledger_path, "left over")
    receipts = []
    with Bridge(ledger_path, strict=True) as bridge, Bridge(ledger_path, strict=True) as other:
        other.outcome(ask(other, scope="ben"), "helpful")
        before_each_pass(
            monkeypatch,
            lambda: receipts.append(other.outcome(ask(other), "wrong", memory_ids=["a"])),
            lambda: contents(other),  # which fills its cache with pages that are yet to be wiped
        )
        # Not through `erase`, whose own last commit would empty that cache unless another came first.
        assert bridge._ledger.database.scrub(math.inf)
        assert on_disk(ledger_path.parent, ["left over"]) == []
        for each in (other, bridge):
            each.outcome(ask(each), "helpful")
            assert order(ask(each)) == "bcd"
        assert on_disk(ledger_path.parent, ["left over"]) == []
        assert bridge.receipt(receipts[0]).withheld == ("a",)
        assert_sound(bridge)


@pytest.mark.parametrize("settings", ["page_size = 1024", "page_size = 65536", "auto_vacuum = FULL"])
def test_what_another_program_deleted_goes_too_and_no_row_changes(ledger_path, settings):
    with Bridge(ledger_path) as bridge:
        search(bridge, USERS[1:], 30)
    with closing(sqlite3.connect(ledger_path, isolation_level=None)) as tool:
        tool.executescript(
            f"""PRAGMA journal_mode = DELETE; PRAGMA {settings}; VACUUM; PRAGMA secure_delete = OFF;
                CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept'), ('a short secret'), ('kept');
                INSERT INTO notes VALUES (replace(hex(zeroblob(20000)), '00', 'a long secret'));
                DELETE FROM notes WHERE text LIKE '%secret%'"""
        )
    assert on_disk(ledger_path.parent, ["a short secret"])
    with Bridge(ledger_path, strict=True) as bridge:
        before = contents(bridge)
        bridge.erase(scope=USERS[0])
        assert on_disk(ledger_path.parent, ["a short secret", "a long secret", "kept"]) == ["kept"]
        assert contents(bridge) | {"fb_tombstones": None} == before | {"fb_tombstones": None}
        assert_sound(bridge)


@pytest.mark.parametrize("release", ["ledger-v1.sqlite", "ledger-v2.sqlite.gz"])
def test_a_file_that_a_release_wrote(ledger_path, release):
    data = (ROOT / "tests/fixtures" / release).read_bytes()
    ledger_path.write_bytes(gzip.decompress(data) if release.endswith(".gz") else data)
    leave_text_in_every_gap(ledger_path, "left over")
    with Bridge(ledger_path, strict=True, retention_days=None) as bridge:
        users = {scope for (scope,) in rows(bridge, "SELECT scope FROM fb_memories")}
        assert on_disk(ledger_path.parent, ["left over", "in Lisbon"]) == ["left over", "in Lisbon"]
        for user in users:
            bridge.erase(scope=user)
        assert on_disk(ledger_path.parent, ["left over", "in Lisbon"]) == []
        assert_sound(bridge)


def test_a_read_that_begins_meanwhile_leaves_the_erasure_due(bridge, ledger_path, monkeypatch, short_waits):
    search(bridge, USERS[:2], 10)
    with closing(sqlite3.connect(ledger_path, isolation_level=None, check_same_thread=False)) as reader:

        def begin_reading():
            if not reader.in_transaction:
                reader.execute("BEGIN").execute("SELECT count(*) FROM fb_recalls")
                bridge.outcome(ask(bridge), "helpful")

        with monkeypatch.context() as patch, pytest.raises(ErasureDueError, match="read has ended"):
            before_each_pass(patch, begin_reading)
            bridge.erase(scope=USERS[0])
    bridge.flush()
    assert on_disk(ledger_path.parent, USERS[:2]) == [USERS[1]]


def test_a_damaged_page_is_not_wiped(ledger_path):
    with Bridge(ledger_path) as bridge:
        bridge.outcome(ask(bridge), "helpful")
    with closing(sqlite3.connect(ledger_path)) as tool:
        tool.executescript("CREATE TABLE notes (text); INSERT INTO notes VALUES ('my only copy')")
        [(page,)] = tool.execute("SELECT rootpage FROM sqlite_master WHERE name = 'notes'")
        [(size,)] = tool.execute("PRAGMA page_size")
    with ledger_path.open("r+b") as file:
        file.seek((page - 1) * size + 5)
        file.write(size.to_bytes(2))  # now it says that none of the page is in use
    with Bridge(ledger_path) as bridge, pytest.raises(LedgerError, match="damaged"):
        bridge.erase(scope="ben")
    assert on_disk(ledger_path.parent, ["my only copy"])
