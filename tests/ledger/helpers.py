import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import psycopg

from feedbackbridge import Candidate
from feedbackbridge._ledger import migrations
from feedbackbridge.adapter import Adapter, Forget, Route, rerank

ROOT = Path(__file__).parents[2]
DERIVED_TABLES = ("fb_live_votes", "fb_holds", "fb_marks", "fb_evidence", "fb_blends", "fb_proofs")


def rows(bridge, sql, *values):
    with bridge._ledger.read() as session:
        return session.all(sql, values)


def size(bridge, table):
    return rows(bridge, f"SELECT count(*) FROM {table}")[0][0]


def contents(bridge, tables=None):
    """The rows of each table that has any."""
    with bridge._ledger.read(consistent=True) as session:
        found = {
            table: session.all(f"SELECT * FROM {table}") for table in tables or migrations.primary_keys()
        }
    return {table: sorted(each, key=repr) for table, each in found.items() if each}


def mentions(bridge, text):
    """The tables that hold this text anywhere."""
    return [table for table, each in contents(bridge).items() if text in repr(each)]


def on_disk(folder, texts):
    """Read by another process: closing a database's file in this one would drop SQLite's locks."""
    data = subprocess.run(["cat", *folder.glob("ledger.db*")], capture_output=True, check=True).stdout
    return [text for text in texts if text.encode() in data]


def assert_replays(bridge, *, weights=False):
    tables = [table for table in DERIVED_TABLES if weights or table != "fb_blends"]
    bridge.flush()
    live = contents(bridge, tables)
    bridge.rebuild()
    assert contents(bridge, tables) == live


def delete_memories(bridge, source, memory_ids):
    """Deletes through a wrapped client, whose vendor has nothing to do."""
    vendor = SimpleNamespace(delete_many=lambda ids: None)
    bridge.wrap(vendor, name=source, adapter=StoreAdapter()).delete_many(ids=memory_ids)


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def worker(job, *arguments):
    """Starts a function of workers.py in a process of its own."""
    command = [sys.executable, "-m", "tests.ledger.workers", job, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


class Store:
    """A vendor with owners, deletes and a feedback route."""

    def __init__(self, **owned):
        self.memories = [
            (f"{owner}-{n}", text, owner) for owner, texts in owned.items() for n, text in enumerate(texts)
        ]

    def search(self, query, owner, limit=3):
        return [memory for memory in self.memories if memory[2] == owner][:limit]

    def delete(self, memory_id):
        self.memories = [memory for memory in self.memories if memory[0] != memory_id]

    def delete_all(self, owner):
        self.memories = [memory for memory in self.memories if memory[2] != owner]

    def reset(self):
        self.memories = []


class StoreAdapter(Adapter):
    name = "store"

    def __init__(self, *, routed=False):
        self.route = Route(name="feedback", rates="memory") if routed else None

    def handlers(self):
        return {
            "search": self._search,
            "delete": lambda call: _then(call, Forget(memory_ids=[call.get("memory_id")])),
            "delete_many": lambda call: _then(call, Forget(memory_ids=call.get("ids"))),
            "delete_all": lambda call: _then(call, Forget(scopes=[call.get("owner")])),
            "reset": lambda call: _then(call, Forget(everything=True)),
        }

    def _search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("limit", 3),
            scope=call.get("owner"),
            route=self.route,
            widen=lambda depth: call.replace(limit=depth),
            read=lambda hits: [Candidate(memory_id, text) for memory_id, text, _ in hits],
            rebuild=lambda hits, shown: [hits[n] for n in shown],
        )


def _then(call, step):
    result = yield call
    yield step
    return result


@contextmanager
def locked(location):
    if location.startswith("postgresql:"):
        with psycopg.connect(location) as other:
            other.execute("LOCK fb_recalls, fb_events")
            yield
    else:
        with closing(sqlite3.connect(location, isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            yield
