"""The ledger's format, as numbered forward-only steps. A released step is never edited."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from .._learning.released import current_window
from ..errors import IncompatibleLedgerError, LedgerError
from . import settings
from .database import Later, Session, batches, stamp_of

# TEXT and the words in braces are all that differs between databases.
_FIRST = """
CREATE TABLE fb_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The log.
CREATE TABLE fb_recalls (
    id TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL, source TEXT NOT NULL, scope TEXT NOT NULL,
    turn_id TEXT, arm TEXT NOT NULL, query TEXT, seen_seq BIGINT NOT NULL, ranking TEXT NOT NULL,
    account TEXT NOT NULL, route TEXT, context TEXT NOT NULL, sketch {bytes} NOT NULL,
    pool {bytes} NOT NULL, trace {bytes} NOT NULL
);
CREATE INDEX fb_recalls_by_time ON fb_recalls (at);
CREATE TABLE fb_recall_scopes (
    scope TEXT NOT NULL, recall_id TEXT NOT NULL, PRIMARY KEY (scope, recall_id)
) {keyed};
CREATE TABLE fb_memories (
    source TEXT NOT NULL, memory_id TEXT NOT NULL, scope TEXT NOT NULL, digest TEXT NOT NULL,
    times_shown BIGINT NOT NULL, last_day INTEGER NOT NULL, text TEXT,
    PRIMARY KEY (source, memory_id, scope, digest)
);
CREATE INDEX fb_memories_by_scope ON fb_memories (scope);
CREATE TABLE fb_turns (
    turn_id TEXT NOT NULL, recall_id TEXT NOT NULL, PRIMARY KEY (turn_id, recall_id)
) {keyed};
CREATE INDEX fb_turns_by_recall ON fb_turns (recall_id);
CREATE TABLE fb_dropped (recall_id TEXT PRIMARY KEY) {keyed};
CREATE TABLE fb_annotations (
    recall_id TEXT NOT NULL, id TEXT NOT NULL, context TEXT NOT NULL, PRIMARY KEY (recall_id, id)
) {keyed};
CREATE TABLE fb_events (
    seq {serial} PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    rater TEXT NOT NULL, verdict TEXT NOT NULL, value DOUBLE PRECISION NOT NULL,
    trust DOUBLE PRECISION NOT NULL, reason TEXT, correction TEXT, retracts BIGINT,
    source TEXT, scope TEXT, digest TEXT, memory_id TEXT
);
CREATE INDEX fb_events_by_retracted ON fb_events (retracts) WHERE retracts IS NOT NULL;
CREATE INDEX fb_events_by_scope ON fb_events (scope) WHERE scope IS NOT NULL;
CREATE INDEX fb_events_missing ON fb_events (seq) WHERE verdict = 'missing';
CREATE TABLE fb_votes (
    seq BIGINT NOT NULL, recall_id TEXT NOT NULL, memory_id TEXT NOT NULL, implied INTEGER NOT NULL,
    PRIMARY KEY (seq, recall_id, memory_id)
) {keyed};
CREATE INDEX fb_votes_by_recall ON fb_votes (recall_id);
CREATE INDEX fb_votes_by_memory ON fb_votes (memory_id) WHERE memory_id <> '';
CREATE TABLE fb_echoes (
    recall_id TEXT NOT NULL, seq BIGINT NOT NULL, memory_id TEXT NOT NULL,
    PRIMARY KEY (recall_id, seq, memory_id)
) {keyed};
CREATE TABLE fb_forgotten (
    source TEXT NOT NULL, memory_id TEXT NOT NULL, scope TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (source, memory_id, scope)
) {keyed};
CREATE INDEX fb_forgotten_by_scope ON fb_forgotten (scope);
CREATE TABLE fb_counts (
    day INTEGER NOT NULL, source TEXT NOT NULL, arm TEXT NOT NULL, recalls BIGINT NOT NULL,
    turns BIGINT NOT NULL, distinct_turns BIGINT NOT NULL, PRIMARY KEY (day, source, arm)
) {keyed};

-- Derived from the log.
CREATE TABLE fb_live_votes (
    recall_id TEXT NOT NULL, rater TEXT NOT NULL, memory_id TEXT NOT NULL, seq BIGINT NOT NULL,
    PRIMARY KEY (recall_id, rater, memory_id)
) {keyed};
CREATE TABLE fb_holds (
    source TEXT NOT NULL, scope TEXT NOT NULL, digest TEXT NOT NULL, seq BIGINT NOT NULL,
    recall_id TEXT NOT NULL, memory_id TEXT NOT NULL,
    PRIMARY KEY (source, scope, digest, seq, recall_id, memory_id)
) {keyed};
CREATE INDEX fb_holds_by_seq ON fb_holds (seq);
CREATE TABLE fb_marks (
    source TEXT NOT NULL, scope TEXT NOT NULL, memory_id TEXT NOT NULL, lane INTEGER NOT NULL,
    seq BIGINT NOT NULL, recall_id TEXT NOT NULL, entry {bytes} NOT NULL,
    PRIMARY KEY (source, scope, memory_id, lane, seq, recall_id)
) {keyed};
CREATE TABLE fb_evidence (
    source TEXT NOT NULL, scope TEXT NOT NULL, memory_id TEXT NOT NULL, entries {bytes} NOT NULL,
    PRIMARY KEY (source, scope, memory_id)
);
CREATE TABLE fb_blends (source TEXT PRIMARY KEY, seq BIGINT NOT NULL, state {bytes} NOT NULL);

-- The outbox, which a rebuild and an export leave out.
CREATE TABLE fb_ballots (
    seat TEXT NOT NULL, trusted INTEGER NOT NULL, seq BIGINT NOT NULL, recall_id TEXT NOT NULL,
    memory_id TEXT NOT NULL, source TEXT NOT NULL, slot TEXT NOT NULL, rater TEXT NOT NULL,
    verdict TEXT NOT NULL, value DOUBLE PRECISION NOT NULL, with_reason INTEGER NOT NULL,
    pinned TEXT NOT NULL, PRIMARY KEY (seat, trusted, seq, recall_id, memory_id)
) {keyed};
CREATE INDEX fb_ballots_by_seq ON fb_ballots (seq);
CREATE INDEX fb_ballots_by_recall ON fb_ballots (recall_id);
CREATE INDEX fb_ballots_by_memory ON fb_ballots (memory_id);
CREATE TABLE fb_outbox (
    id BIGINT PRIMARY KEY, at DOUBLE PRECISION NOT NULL, source TEXT NOT NULL, account TEXT NOT NULL,
    route TEXT NOT NULL, slot TEXT NOT NULL, seat TEXT NOT NULL, cause BIGINT NOT NULL, seq BIGINT NOT NULL,
    recall_id TEXT NOT NULL, memory_id TEXT NOT NULL, verdict TEXT, value DOUBLE PRECISION NOT NULL,
    with_reason INTEGER NOT NULL, pinned TEXT NOT NULL, uuid TEXT NOT NULL, status TEXT NOT NULL,
    due DOUBLE PRECISION NOT NULL, attempts INTEGER NOT NULL, doubt INTEGER NOT NULL, claim TEXT,
    note TEXT, result TEXT
);
CREATE INDEX fb_outbox_by_seat ON fb_outbox (seat, status, id);
CREATE INDEX fb_outbox_by_cause ON fb_outbox (cause);
CREATE INDEX fb_outbox_by_seq ON fb_outbox (seq);
CREATE INDEX fb_outbox_by_recall ON fb_outbox (recall_id);
CREATE INDEX fb_outbox_by_memory ON fb_outbox (memory_id);
CREATE INDEX fb_outbox_due ON fb_outbox (source, account, due, id) WHERE status IN ('queued', 'sending');
CREATE INDEX fb_outbox_order ON fb_outbox (slot, id) WHERE status IN ('queued', 'sending');
CREATE INDEX fb_outbox_results ON fb_outbox (slot, id) WHERE result IS NOT NULL;
CREATE TABLE fb_pauses (
    source TEXT NOT NULL, account TEXT NOT NULL, ours DOUBLE PRECISION NOT NULL,
    theirs DOUBLE PRECISION NOT NULL, PRIMARY KEY (source, account)
) {keyed}
"""

_SECOND = """
ALTER TABLE fb_recalls ADD COLUMN user_id TEXT;
ALTER TABLE fb_recalls ADD COLUMN settings TEXT;
CREATE INDEX fb_recalls_by_user ON fb_recalls (user_id, id) WHERE user_id IS NOT NULL;
ALTER TABLE fb_events ADD COLUMN origin TEXT NOT NULL DEFAULT 'caller';
ALTER TABLE fb_events ADD COLUMN turn_id TEXT;
CREATE INDEX fb_events_by_turn ON fb_events (turn_id) WHERE turn_id IS NOT NULL;
CREATE INDEX fb_events_on_raters ON fb_events (seq) WHERE kind IN ('set_aside', 'reinstatement');
CREATE INDEX fb_marks_by_recall ON fb_marks (recall_id);
{sequence};
CREATE VIEW fb_last_seq AS SELECT CAST(value AS BIGINT) + {drawn} AS seq FROM fb_meta WHERE name = 'seq';

-- Turns that searched nothing, or lost the record of a search.
CREATE TABLE fb_turn_states (
    turn_id TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL, user_id TEXT, incomplete INTEGER NOT NULL
) {keyed};
CREATE INDEX fb_turn_states_by_time ON fb_turn_states (at);
CREATE INDEX fb_turn_states_by_user ON fb_turn_states (user_id) WHERE user_id IS NOT NULL;

-- Answers and follow-ups. The windows outlive them, so a rebuild leaves both alone.
CREATE TABLE fb_signals (
    recall_id TEXT PRIMARY KEY, used TEXT, reaction TEXT,
    answer TEXT, answer_digest TEXT, answer_by TEXT, answered_at DOUBLE PRECISION,
    followup TEXT, followup_digest TEXT, followup_by TEXT, followed_at DOUBLE PRECISION,
    cleared_seq BIGINT NOT NULL
);
CREATE TABLE fb_signal_windows (
    source TEXT NOT NULL, scope TEXT NOT NULL, memory_id TEXT NOT NULL, entries {bytes} NOT NULL,
    PRIMARY KEY (source, scope, memory_id)
);

-- Hashes of erased memories that their vendor may still return.
CREATE TABLE fb_queued_deletes (hash TEXT PRIMARY KEY, expires DOUBLE PRECISION) {keyed};
CREATE INDEX fb_queued_deletes_by_expiry ON fb_queued_deletes (expires);
-- Copies of a text share a key. That of a memory with votes outlasts the memory, as its hold does.
ALTER TABLE fb_memories ADD COLUMN copy_key TEXT;
CREATE TABLE fb_rated_texts (
    source TEXT NOT NULL, scope TEXT NOT NULL, memory_id TEXT NOT NULL, digest TEXT NOT NULL,
    copy_key TEXT NOT NULL, PRIMARY KEY (source, scope, memory_id, digest)
) {keyed};
CREATE INDEX fb_rated_texts_by_copy ON fb_rated_texts ((substr(copy_key, 1, 16) || scope));

-- What corrections state, the memories that they may replace, and the holds that they end.
CREATE TABLE fb_corrections (
    source TEXT NOT NULL, scope TEXT NOT NULL, seq BIGINT NOT NULL, recall_id TEXT NOT NULL,
    copy_key TEXT NOT NULL, gist TEXT NOT NULL, written INTEGER NOT NULL, needs_review INTEGER NOT NULL,
    PRIMARY KEY (source, scope, seq)
) {keyed};
CREATE INDEX fb_corrections_by_seq ON fb_corrections (seq);
CREATE TABLE fb_doubts (
    source TEXT NOT NULL, scope TEXT NOT NULL, memory_id TEXT NOT NULL, seq BIGINT NOT NULL,
    digest TEXT NOT NULL, recall_id TEXT NOT NULL, PRIMARY KEY (source, scope, memory_id, seq)
) {keyed};
CREATE INDEX fb_doubts_by_seq ON fb_doubts (seq);
CREATE TABLE fb_restorations (
    source TEXT NOT NULL, scope TEXT NOT NULL, seq BIGINT NOT NULL, hold_seq BIGINT NOT NULL,
    recall_id TEXT NOT NULL, memory_id TEXT NOT NULL,
    PRIMARY KEY (source, scope, seq, hold_seq, recall_id, memory_id)
) {keyed};
CREATE INDEX fb_restorations_by_seq ON fb_restorations (seq);
CREATE INDEX fb_restorations_by_hold ON fb_restorations (hold_seq);

-- Derived, for searches to read. The kinds are in facts.py.
CREATE TABLE fb_facts (
    source TEXT NOT NULL, scope TEXT NOT NULL, kind INTEGER NOT NULL, seq BIGINT NOT NULL,
    memory_id TEXT NOT NULL, digest TEXT NOT NULL, recall_id TEXT NOT NULL, copy_key TEXT, text TEXT,
    fingerprint {bytes}, PRIMARY KEY (source, scope, kind, seq, memory_id, digest)
);
CREATE INDEX fb_facts_by_seq ON fb_facts (seq) WHERE kind IN (4, 5);
CREATE INDEX fb_facts_by_scope ON fb_facts (scope, seq) WHERE kind IN (4, 5);
CREATE INDEX fb_facts_by_recall ON fb_facts (recall_id);
INSERT INTO fb_facts (source, scope, kind, seq, memory_id, digest, recall_id, text)
    SELECT h.source, h.scope, 1, h.seq, h.memory_id, h.digest, h.recall_id, m.text
    FROM (SELECT *, row_number() OVER (PARTITION BY source, scope ORDER BY seq DESC) AS n FROM fb_holds) h
    JOIN fb_memories m
        ON m.source = h.source AND m.memory_id = h.memory_id AND m.scope = h.scope AND m.digest = h.digest
    WHERE n <= 32 AND length(m.text) <= 4000 ON CONFLICT DO NOTHING;
CREATE VIEW fb_suspects AS
    SELECT source, scope, memory_id, digest, seq, recall_id FROM fb_facts s
    WHERE kind IN (4, 5) AND NOT EXISTS (
        SELECT 1 FROM fb_facts r WHERE r.source = s.source AND r.scope = s.scope
            AND r.kind = 6 AND r.seq > s.seq AND r.digest = s.digest
    );
CREATE TABLE fb_proofs (
    source TEXT NOT NULL, scope TEXT NOT NULL, topic BIGINT NOT NULL, seq BIGINT NOT NULL,
    recall_id TEXT NOT NULL, memory_id TEXT NOT NULL, weight INTEGER NOT NULL, fingerprint {bytes} NOT NULL,
    PRIMARY KEY (topic, scope, source, seq, recall_id, memory_id)
) {keyed};
CREATE INDEX fb_proofs_by_memory ON fb_proofs (source, scope, memory_id);

-- The rows of files that were imported, by keyed hashes of their identity and of what they said.
CREATE TABLE fb_imported (id TEXT PRIMARY KEY, said TEXT NOT NULL, at DOUBLE PRECISION) {keyed};

-- For the review queue.
CREATE INDEX fb_events_correcting ON fb_events (seq) WHERE correction IS NOT NULL;
CREATE INDEX fb_events_by_text ON fb_events (scope, digest) WHERE digest IS NOT NULL;
CREATE INDEX fb_holds_by_scope ON fb_holds (scope, seq);
CREATE INDEX fb_signals_correcting ON fb_signals (followed_at) WHERE reaction = 'correction';

-- Erasures that are still due, and hashes of what the last day's erasures covered.
CREATE TABLE fb_erasures (id TEXT PRIMARY KEY, request TEXT NOT NULL);
CREATE TABLE fb_tombstones (hash TEXT PRIMARY KEY, at DOUBLE PRECISION NOT NULL) {keyed};
CREATE INDEX fb_tombstones_by_time ON fb_tombstones (at);
CREATE INDEX fb_events_by_rater ON fb_events (rater);

-- Training that is still to be done.
CREATE TABLE fb_training (
    seq BIGINT NOT NULL, recall_id TEXT NOT NULL, source TEXT NOT NULL, kind TEXT NOT NULL,
    PRIMARY KEY (seq, recall_id)
) {keyed};
CREATE TABLE fb_retraining (
    source TEXT PRIMARY KEY, claim TEXT NOT NULL, until DOUBLE PRECISION NOT NULL, requested INTEGER NOT NULL
) {keyed}
"""

_THIRD = """
-- What a judge finds in an answer or a follow-up.
ALTER TABLE fb_signals ADD COLUMN missed TEXT;
ALTER TABLE fb_signals ADD COLUMN unanswered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE fb_signals ADD COLUMN fact TEXT;
ALTER TABLE fb_signals ADD COLUMN sender BIGINT;
ALTER TABLE fb_signals ADD COLUMN trust DOUBLE PRECISION NOT NULL DEFAULT 1;

-- The replies of the judge, by a keyed hash of the texts that it was sent, and its calls by day.
CREATE TABLE fb_readings (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, scope TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
    until DOUBLE PRECISION, reply TEXT
) {keyed};
CREATE INDEX fb_readings_by_scope ON fb_readings (source, scope);
CREATE INDEX fb_readings_by_time ON fb_readings (at);
CREATE TABLE fb_judge_calls (
    day INTEGER PRIMARY KEY, calls BIGINT NOT NULL, characters BIGINT NOT NULL, failures BIGINT NOT NULL,
    skipped BIGINT NOT NULL, seconds DOUBLE PRECISION NOT NULL, replied_at DOUBLE PRECISION,
    failed_at DOUBLE PRECISION, failure TEXT
) {keyed};

-- The memories that have been put before the judge, and what ends each.
CREATE TABLE fb_judged (
    source TEXT NOT NULL, scope TEXT NOT NULL, memory_id TEXT NOT NULL, digest TEXT NOT NULL,
    copy_key TEXT NOT NULL, created_at DOUBLE PRECISION, stated_at DOUBLE PRECISION,
    seen_at DOUBLE PRECISION NOT NULL, due_at DOUBLE PRECISION, ended_by TEXT,
    lapses_at DOUBLE PRECISION, vouched INTEGER NOT NULL, PRIMARY KEY (source, scope, memory_id)
) {keyed};
CREATE INDEX fb_judged_by_cause ON fb_judged (source, scope, ended_by) WHERE ended_by IS NOT NULL;
CREATE INDEX fb_judged_by_memory ON fb_judged (source, memory_id);
CREATE INDEX fb_judged_ended ON fb_judged ((CAST(seen_at * 1000 AS BIGINT)))
    WHERE ended_by IS NOT NULL OR lapses_at IS NOT NULL;

-- The service's tokens and ended sessions.
CREATE TABLE fb_tokens (
    id TEXT PRIMARY KEY, expires DOUBLE PRECISION NOT NULL, made_from TEXT NOT NULL, user_id TEXT,
    holder TEXT, ended INTEGER NOT NULL
);
CREATE INDEX fb_tokens_by_user ON fb_tokens (user_id) WHERE user_id IS NOT NULL;

-- The user for whom a vendor keeps a scope under an id of its own. Empty for a shared scope.
CREATE TABLE fb_owners (
    source TEXT NOT NULL, scope TEXT NOT NULL, user_id TEXT NOT NULL, PRIMARY KEY (source, scope)
) {keyed};
CREATE INDEX fb_owners_by_user ON fb_owners (user_id);
-- Staff whom an erasure has spared, since it was of an end user of the same name.
CREATE TABLE fb_namesakes (rater TEXT PRIMARY KEY) {keyed};
-- How many erasures wait for what answers taught to be learned afresh.
ALTER TABLE fb_retraining ADD COLUMN answers INTEGER NOT NULL DEFAULT 0;
-- Up to here every rater had full trust by default, so it does not show who was staff.
INSERT INTO fb_meta (name, value) SELECT 'trust_granted_after', seq || '' FROM fb_last_seq;

-- A correction's fact is known by its text, and no longer by a hash of its gist. It is written once.
ALTER TABLE fb_corrections RENAME TO fb_old_corrections;
CREATE TABLE fb_corrections (
    source TEXT NOT NULL, scope TEXT NOT NULL, seq BIGINT NOT NULL, recall_id TEXT NOT NULL,
    copy_key TEXT NOT NULL, written INTEGER NOT NULL, needs_review INTEGER NOT NULL,
    queued INTEGER NOT NULL DEFAULT 0, claimed_at DOUBLE PRECISION, PRIMARY KEY (source, scope, seq)
) {keyed};
INSERT INTO fb_corrections (source, scope, seq, recall_id, copy_key, written, needs_review)
    SELECT source, scope, seq, recall_id, copy_key, written, needs_review FROM fb_old_corrections;
DROP TABLE fb_old_corrections;
CREATE INDEX fb_corrections_by_seq ON fb_corrections (seq);
UPDATE fb_facts SET digest = '',
    text = (SELECT correction FROM fb_events e WHERE e.seq = fb_facts.seq AND length(correction) <= 4000)
    WHERE kind IN (2, 3);
INSERT INTO fb_facts (source, scope, kind, seq, memory_id, digest, recall_id, copy_key)
    SELECT c.source, c.scope, 7, e.seq, '', c.copy_key, c.recall_id, c.copy_key
    FROM fb_corrections c JOIN fb_events e ON e.retracts = c.seq
    WHERE c.written = 1 AND NOT EXISTS (
        SELECT 1 FROM fb_corrections o
        WHERE o.source = c.source AND o.scope = c.scope AND o.copy_key = c.copy_key
            AND NOT EXISTS (SELECT 1 FROM fb_events u WHERE u.retracts = o.seq)
    ) ON CONFLICT DO NOTHING;
CREATE INDEX fb_facts_withdrawn ON fb_facts (seq) WHERE kind = 7;

-- The corrections that a later event has replaced, plainly or perhaps.
CREATE TABLE fb_replacements (
    source TEXT NOT NULL, scope TEXT NOT NULL, seq BIGINT NOT NULL, later BIGINT NOT NULL,
    hides INTEGER NOT NULL, PRIMARY KEY (source, scope, seq, later)
) {keyed};
CREATE INDEX fb_replacements_by_seq ON fb_replacements (seq);
CREATE INDEX fb_replacements_by_later ON fb_replacements (later);

-- A search fetches a window or the weights only if their stamp has changed.
ALTER TABLE fb_evidence ADD COLUMN stamp BIGINT NOT NULL DEFAULT 0;
ALTER TABLE fb_signal_windows ADD COLUMN stamp BIGINT NOT NULL DEFAULT 0;
{stamp_indexes};
ALTER TABLE fb_blends RENAME COLUMN seq TO stamp;

-- For the views of one source, and for a search's look outside its pool.
CREATE INDEX fb_recalls_by_source ON fb_recalls (source, at);
CREATE INDEX fb_proofs_in_favour ON fb_proofs (topic, scope, memory_id) WHERE weight > 0
"""

SQLITE_PAGE = 16384
"""Bytes. A recall takes about 2 kB, so smaller pages would be up to a half empty."""
SQLITE_WORDS = {
    "bytes": "BLOB",
    "keyed": "WITHOUT ROWID",
    "serial": "INTEGER",
    "text": "TEXT",
    # There is only ever one writer.
    "sequence": "",
    "drawn": "0",
    # To reach a stamp in its table, SQLite would read the window beside it.
    "stamp_indexes": """CREATE INDEX fb_evidence_stamps ON fb_evidence (source, scope, memory_id, stamp);
        CREATE INDEX fb_signal_windows_stamps ON fb_signal_windows (source, scope, memory_id, stamp)""",
}
POSTGRES_WORDS = {
    "bytes": "BYTEA",
    "keyed": "",
    "serial": "BIGINT",
    # Byte order, as in SQLite: it is faster, and the same on every server.
    "text": 'TEXT COLLATE "C"',
    "sequence": "CREATE SEQUENCE fb_seq",
    "drawn": "(SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM fb_seq)",
    "stamp_indexes": "",
}

STEPS = (_FIRST, _SECOND, _THIRD)
VERSION = len(STEPS)
STAMPED = {"fb_blends": "state", "fb_evidence": "entries", "fb_signal_windows": "entries"}
"""The large values that feedback rewrites, each with its table."""


def version(session: Session) -> int:
    """Reads the format of a database that has our tables, and refuses one that we must not use."""
    return ask_version(session)()


def ask_version(session: Session) -> Later[int]:
    rows = session.ask("SELECT value FROM fb_meta WHERE name = 'version'")
    return lambda: _checked(rows()[0][0] if rows() else "")


def _checked(stated: str) -> int:
    if not stated.isdecimal():
        raise LedgerError("The ledger is damaged: it states no format version. Restore it from a backup.")
    if int(stated) > VERSION:
        raise IncompatibleLedgerError(
            f"The ledger has format version {stated}, and this release reads up to {VERSION}. "
            "It was left untouched. Upgrade feedbackbridge."
        )
    return int(stated)


def migrate(session: Session, current: int, words: Mapping[str, str]) -> None:
    """Call inside the write lock, with the version read inside it: others may be opening too."""
    if current >= VERSION:
        return
    for step in STEPS[current:]:
        for statement in _statements(step, words):
            session.run(statement)
    if 0 < current < 3:
        stamp_values(session)
    for name, value in (_first_settings() if current == 0 else {"version": str(VERSION)}).items():
        settings.write(session, name, value)


def stamp_values(session: Session) -> None:
    """Stamps the windows and weights of an earlier format or a log, and brings windows up to date."""
    for table, column in STAMPED.items():
        key = primary_keys()[table]
        by_key = " AND ".join(f"{name} = ?" for name in key.split(", "))
        for keys in batches(session.all(f"SELECT {key} FROM {table}")):
            asked = [
                (each, session.ask(f"SELECT {column} FROM {table} WHERE {by_key}", each)) for each in keys
            ]
            values = [(each, rows()[0][0]) for each, rows in asked]
            if table == "fb_evidence":
                values = [(each, current_window(value)) for each, value in values]
            session.many(
                f"UPDATE {table} SET {column} = ?, stamp = ? WHERE {by_key}",
                [(value, stamp_of(value), *each) for each, value in values],
            )


def _statements(step: str, words: Mapping[str, str]) -> Iterator[str]:
    return filter(str.strip, step.replace(" TEXT", " {text}").format_map(words).split(";"))


def _first_settings() -> dict[str, str]:
    return {"version": str(VERSION), "seq": "0", "key": os.urandom(16).hex()}


class Column(NamedTuple):
    type: str
    """The first word of it, as SQLite spells it."""
    nullable: bool
    added_later: bool
    """An older log does not have it."""


class _Schema(NamedTuple):
    columns: dict[str, dict[str, Column]]
    keys: dict[str, str]
    image: bytes


def primary_keys() -> dict[str, str]:
    """Every table, with the columns of its key."""
    return _schema(STEPS).keys


def columns(table: str) -> dict[str, Column]:
    return _schema(STEPS).columns[table]


def copy_new_ledger(target: sqlite3.Connection) -> None:
    """Fills an empty SQLite database at one stroke, in a quarter of the time that the steps take."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as draft:
        draft.deserialize(_schema(STEPS).image)
        draft.executemany("INSERT INTO fb_meta (name, value) VALUES (?, ?)", _first_settings().items())
        draft.backup(target)


@cache
def _schema(steps: tuple[str, ...]) -> _Schema:
    """Takes the steps in memory, and asks SQLite what they have made."""
    catalog = """SELECT t.name, c.name, c.type, c."notnull", c.pk
                 FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"""
    first_in: dict[tuple[str, str], int] = {}
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as draft:
        draft.execute(f"PRAGMA page_size = {SQLITE_PAGE}")
        for number, step in enumerate(steps):
            draft.executescript(";".join(_statements(step, SQLITE_WORDS)))
            rows = draft.execute(catalog).fetchall()
            first_in = {row[:2]: first_in.get(row[:2], number) for row in rows}
        found = _Schema({}, {}, draft.serialize())
    for table, grouped in groupby(rows, key=itemgetter(0)):
        own = list(grouped)
        created = min(first_in[row[:2]] for row in own)
        found.columns[table] = {
            name: Column(kind.split()[0], not (required or in_key), first_in[table, name] > created)
            for _, name, kind, required, in_key in own
        }
        found.keys[table] = ", ".join(name for _, name, *_, place in sorted(own, key=itemgetter(4)) if place)
    return found
