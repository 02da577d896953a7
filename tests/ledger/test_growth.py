"""What a search reads does not grow with the ledger. Rows are counted, not timed."""

import pytest

from feedbackbridge import Bridge
from feedbackbridge._ledger import migrations
from feedbackbridge._ledger.database import first
from feedbackbridge._ledger.searching import snapshots
from tests.support.toy import Toy, ToyAdapter, ids

ROWS_READ = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^fb_'"
# Each is one memory's share of what outcomes and answers leave behind.
FILLINGS = {
    "fb_rated_texts": "id, id, id",
    "fb_holds": "id, n, id, id",
    "fb_evidence": "id, '', n",
    "fb_signal_windows": "id, '', n",
    "fb_proofs": "n, n, id, id, 1, ''",
}


def add_rated_texts(bridge, start, stop):
    """Half go into the searched scope, and the rest into a hundred others."""
    scope = "CASE WHEN mod(n, 2) = 0 THEN '' ELSE 'user' || mod(n, 200) END"
    numbers = f"generate_series({start}, {stop - 1}) n, left(md5(n::text), 16) id"
    with bridge._ledger.write() as session:
        for table, columns in FILLINGS.items():
            session.run(f"INSERT INTO {table} SELECT 'toy', {scope}, {columns} FROM {numbers}")


def count_rows_read(monkeypatch):
    counts, read = [], snapshots.read

    def counted(session, *args, **kwargs):
        session.run("BEGIN")  # between transactions, the server may reset its counts
        before = first(session, ROWS_READ)
        found = read(session, *args, **kwargs)
        counts.append(first(session, ROWS_READ) - before)
        return found

    monkeypatch.setattr(snapshots, "read", counted)
    return counts


@pytest.mark.parametrize(
    ("earlier", "analysed"),
    [(0, False), (10, False), (10, True)],
    ids=["planned afresh", "planned while small", "analysed while small"],
)
def test_a_ledger_whose_statistics_are_missing_or_old(postgres_url, monkeypatch, earlier, analysed):
    with Bridge(postgres_url, strict=True, retention_days=None) as bridge:
        with bridge._ledger.write() as session:
            for table in migrations.primary_keys():
                session.run(f"ALTER TABLE {table} SET (autovacuum_enabled = false)")
        toy = bridge.wrap(Toy(), adapter=ToyAdapter())
        bridge.outcome(toy.search("q"), "wrong", memory_ids=["m0"])
        toy.memories[1] = {"id": "a copy", "text": "memory 0"}
        if analysed:
            with bridge._ledger.write() as session:
                session.run("ANALYZE")
        for _ in range(earlier):
            toy.search("q")
        counts = count_rows_read(monkeypatch)
        for start, stop in [(1000, 3000), (3000, 11_000)]:
            add_rated_texts(bridge, start, stop)
            assert ids(toy.search("q")) == ["m2", "m3", "m4", "m5"]
    smaller, larger = counts
    assert 0 < larger <= smaller < 100


def test_a_question_that_has_been_rated_many_times(postgres_url, monkeypatch):
    with Bridge(postgres_url, strict=True, retention_days=None) as bridge:
        toy = bridge.wrap(Toy(), adapter=ToyAdapter())
        bridge.outcome(toy.search("q"), "helpful", memory_ids=["m1"])
        with bridge._ledger.write() as session:
            session.run(
                """INSERT INTO fb_proofs
                   SELECT source, scope, topic, seq + n, recall_id, memory_id, weight, fingerprint
                   FROM fb_proofs, generate_series(1, 1000) n"""
            )
            assert first(session, "SELECT count(*) FROM fb_proofs") > 2000
        counts = count_rows_read(monkeypatch)
        toy.search("q")
    [count] = counts
    assert 0 < count < 100
