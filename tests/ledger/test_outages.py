"""Searches go on, outcomes raise, and all recovers. Waits are counted, not timed."""

import shutil
import tempfile
import threading
from contextlib import closing, suppress

import pytest

from feedbackbridge import Bridge, LedgerError
from feedbackbridge._ledger.backends import postgres, sqlite
from tests.support.postgres import PASSWORD, Cluster, require_postgres, shared_cluster
from tests.support.relay import Relay
from tests.support.toy import Toy, ToyAdapter, ids

from .helpers import Store, StoreAdapter, eventually, locked, worker

pytestmark = pytest.mark.usefixtures("short_waits")

VENDORS = ["m0", "m1", "m2", "m3"]
RANKED = ["m1", "m2", "m3", "m4"]


class App:
    """An application in which m0 is withheld."""

    def __init__(self, location, recall_id=None):
        self.bridge = Bridge(location, retention_days=None)
        self.client = self.bridge.wrap(Toy(), adapter=ToyAdapter())
        self.recall_id = recall_id
        if recall_id is None:
            eventually(self._report)

    def _report(self):
        self.recall_id = self.bridge.recall_id(self.client.search("q"))
        try:
            return self.bridge.outcome(self.recall_id, "wrong", memory_ids=["m0"])
        except (LedgerError, LookupError):  # the shortened waits can run out on a busy machine
            return False

    def close(self):
        self.bridge.close()

    def search(self):
        return ids(self.client.search("q"))

    def assert_degraded(self, waits, served=RANKED, *, reads=False):
        assert self.search() == served
        self.bridge._ledger.pending.catch_up()  # the first write is the one that waits
        waits.clear()
        assert [self.search() for _ in range(5)] == [served] * 5
        if reads:
            assert waits in ([], ["_borrow"] * 5)  # each search reads the server once
            waits.clear()
        vendor = Store(ana=["fact"])
        self.bridge.wrap(vendor, adapter=StoreAdapter()).delete("ana-0")
        assert vendor.memories == waits == []
        with pytest.raises(LedgerError, match="cannot be used") as raised:
            self.bridge.outcome(self.recall_id, "wrong", memory_ids=["m1"])
        assert PASSWORD not in str(raised.value)

    def _can_read(self):
        with suppress(LedgerError), self.bridge._ledger.read_for_search() as session:
            return session.all("SELECT 1 FROM fb_holds")

    def assert_recovers(self):
        eventually(self._can_read)
        assert self.bridge.outcome(self.recall_id, "wrong", memory_ids=["m1"]).withheld == ("m1",)
        eventually(lambda: self.search()[0] == "m2")


@pytest.fixture
def waits(monkeypatch):
    """Notes each time the test's own thread sleeps for a lock, or turns to the server."""
    noted = []

    def note(owner, name):
        original = getattr(owner, name)

        def noting(*args, **kwargs):
            if threading.current_thread() is threading.main_thread():
                noted.append(name)
            return original(*args, **kwargs)

        monkeypatch.setattr(owner, name, noting)

    note(sqlite.time, "sleep")
    note(postgres.PostgresDatabase, "_borrow")
    return noted


def test_locked(ledger_location, waits, caplog):
    with closing(App(ledger_location)) as app:
        caplog.clear()
        with locked(ledger_location):
            app.assert_degraded(waits, reads=True)
        app.assert_recovers()
    assert "Could not record a recall" in caplog.text


def test_locked_by_a_long_write_of_our_own(ledger_path, waits):
    with closing(App(ledger_path)) as app, Bridge(ledger_path) as other:
        with other._ledger.write():
            app.assert_degraded(waits, reads=True)
        assert "m0" not in app.search()


@pytest.mark.parametrize("fault", ["read-only", "full"])
def test_sqlite_cannot_be_written(fault):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        said = worker("survive", folder, fault).communicate(timeout=120)[0].splitlines()
    assert said == ["m1 m2 m3 m4", "m1 m2 m3 m4", "m1"]


@pytest.mark.parametrize("start", [0, 100], ids=["header", "pages"])
def test_corrupt_at_start_up_and_then_restored(ledger_path, tmp_path, waits, start):
    with closing(App(ledger_path)) as first:
        first.bridge.backup(tmp_path / "backup.db")
    sound = ledger_path.read_bytes()
    damaged = sound[:start] + b"\xa5" * (len(sound) - start)
    ledger_path.write_bytes(damaged)
    with closing(App(ledger_path, first.recall_id)) as app:
        app.assert_degraded(waits, VENDORS)
        assert ledger_path.read_bytes() == damaged
        (tmp_path / "backup.db").rename(ledger_path)
        app.assert_recovers()


def test_corrupt_while_open(ledger_path, tmp_path, waits):
    with closing(App(ledger_path)) as app:
        with Bridge(ledger_path) as other:
            other.backup(tmp_path / "backup.db")
            other.erase(scope="nobody")  # empties the WAL and every page cache
        with ledger_path.open("r+b") as file:
            file.seek(100)
            file.write(b"\xa5" * (ledger_path.stat().st_size - 100))
        app.assert_degraded(waits)
        shutil.copyfile(tmp_path / "backup.db", ledger_path)
        app.assert_recovers()


def test_no_outcome_is_acknowledged_into_a_deleted_file(ledger_path):
    with closing(App(ledger_path)) as app:
        for each in ledger_path.parent.iterdir():
            each.unlink()
        with pytest.raises(LedgerError):
            app.bridge.outcome(app.recall_id, "helpful")
        app.bridge.outcome(app.client.search("q"), "wrong", memory_ids=["m1"])
        with closing(App(ledger_path, "")) as other:
            assert app.search() == other.search() == ["m0", "m2", "m3", "m4"]


@pytest.mark.slow
@pytest.mark.external
def test_postgres_crashes_and_comes_back(waits):
    require_postgres()
    with (
        closing(Cluster()) as cluster,
        closing(App(cluster.url())) as app,
        closing(App(cluster.url(), app.recall_id)) as idle,
    ):
        cluster.stop()
        app.assert_degraded(waits)
        with closing(App(cluster.url(), app.recall_id)) as started_meanwhile:
            started_meanwhile.assert_degraded(waits, VENDORS)
            cluster.start()
            # Its pooled connection has died unnoticed, which costs it no call.
            assert idle.bridge.outcome(idle.recall_id, "missing").id
            eventually(lambda: "m0" not in started_meanwhile.search())
        app.assert_recovers()


def test_postgres_hangs(postgres_url, waits):
    with Relay(shared_cluster().port) as relay, closing(App(relay.reroute(postgres_url))) as app:
        relay.silent = True
        app.assert_degraded(waits)
        relay.silent = False
        app.assert_recovers()


def test_postgres_turns_read_only(postgres_url):
    name = postgres_url.rpartition("/")[2]
    with closing(App(postgres_url)) as app:
        shared_cluster().run(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        shared_cluster().run(
            f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        assert app.search() == RANKED
        with pytest.raises(LedgerError, match="read-only"):
            app.bridge.outcome(app.recall_id, "helpful")
        shared_cluster().run(f"ALTER DATABASE {name} RESET default_transaction_read_only")
        app.assert_recovers()
