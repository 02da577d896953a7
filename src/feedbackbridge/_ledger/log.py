"""Says which tables an exported log carries, and fills a ledger from one or from another ledger."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._learning.state import without_outcomes
from .._model.records import Event, RecallRecord
from ..errors import InvalidInputError
from . import migrations, recalls, settings
from .database import PAUSE, Batch, Database, Row, Session, Sessions, first, insert
from .erasing.person import GRANTED_AFTER
from .feedback import learning, replay, training
from .paging import PAGE, Progress, pages

TABLES = {
    "memory": "fb_memories",
    "turn": "fb_turns",
    "dropped": "fb_dropped",
    "annotation": "fb_annotations",
    "echo": "fb_echoes",
    "deleted": "fb_forgotten",
    "queued_delete": "fb_queued_deletes",
    "pruned": "fb_counts",
    "turn_state": "fb_turn_states",
    "signal": "fb_signals",
    "signal_window": "fb_signal_windows",
    "erasure": "fb_erasures",
    "rated_text": "fb_rated_texts",
    "correction": "fb_corrections",
    "doubt": "fb_doubts",
    "restoration": "fb_restorations",
    "replacement": "fb_replacements",
    "fact": "fb_facts",
    "owner": "fb_owners",
    "namesake": "fb_namesakes",
    "imported_row": "fb_imported",
    "reading": "fb_readings",
    "judge_calls": "fb_judge_calls",
    "judged": "fb_judged",
    "token": "fb_tokens",
}
"""The table of each kind of record that is simply one row, with all of that table's columns.

The others have records of their own shape, are derived again by a restore, or hold work in progress, which
a restore must not repeat. A test fails for a table that is none of these.
"""
_RESTORING = "restoring"
_IMPORTED = "import:"


def identity(session: Session) -> tuple[str, int]:
    """The ledger's key, and the seq of its newest event."""
    return settings.key(session).hex(), first(session, "SELECT seq FROM fb_last_seq")


def trust_granted_after(session: Session) -> int:
    return int(settings.read(session, GRANTED_AFTER) or 0)


def imports(session: Session) -> list[str]:
    """The hashes of the files that the first release imported."""
    rows = session.all("SELECT name FROM fb_meta WHERE name LIKE ? ORDER BY name", [f"{_IMPORTED}%"])
    return [name.removeprefix(_IMPORTED) for (name,) in rows]


def is_empty(session: Session) -> bool:
    tables = ("fb_recalls", "fb_memories", "fb_events")
    return not any(first(session, f"SELECT 1 FROM {table} LIMIT 1") for table in tables)


def has(session: Session, kind: str, record_id: str) -> bool:
    table = "fb_recalls" if kind == "recall" else "fb_events"
    return bool(first(session, f"SELECT 1 FROM {table} WHERE id = ?", [record_id]))


class Writer:
    """Fills a scratch ledger's tables directly, in batches, so that nothing is sent to a vendor again."""

    def __init__(self, draft: Database) -> None:
        self._draft = draft
        self._batches: dict[tuple[str, str], list[Row]] = defaultdict(list)

    def add_import(self, file_hash: str) -> None:
        self._batches["fb_meta", "name, value"].append((_IMPORTED + file_hash, ""))

    def add_model(self, source: str, state: bytes) -> None:
        self._batches["fb_blends", "source, stamp, state"].append((source, 0, without_outcomes(state)))

    def add_row(self, kind: str, fields: Mapping[str, Any]) -> None:
        self._batches[TABLES[kind], ", ".join(fields)].append(list(fields.values()))

    def add_recall(self, recall: RecallRecord) -> None:
        self._batches["fb_recalls", recalls.COLUMNS].append(recalls.to_row(recall))
        scopes = recalls.scopes_of(recall) - {recalls.ERASED}
        self._batches["fb_recall_scopes", "scope, recall_id"] += [(each, recall.id) for each in scopes]

    def add_event(self, event: Event, votes: Sequence[Row]) -> None:
        self._batches["fb_events", learning.EVENT_COLUMNS].append(event)
        self._batches["fb_votes", "seq, recall_id, memory_id, implied"] += [(event.seq, *v) for v in votes]

    def flush(self) -> None:
        with self._draft.write() as session:
            for (table, names), batch in self._batches.items():
                session.many(f"{insert(table, names)} ON CONFLICT DO NOTHING", batch)
        self._batches.clear()

    def finish(self, key: str, last_seq: int, granted_after: int, progress: Progress) -> None:
        """Takes on the log's key, stamps what it held, and derives the learned state."""
        self.flush()
        with self._draft.write() as session:
            _take_on(session, key, last_seq)
            if granted_after:
                settings.write(session, GRANTED_AFTER, str(granted_after))
            migrations.stamp_values(session)
        replay.rebuild(Sessions(self._draft, pause=0), progress)


def _take_on(session: Session, key: str, last_seq: int) -> None:
    seq = max(last_seq, identity(session)[1])
    settings.write(session, "key", key)
    settings.write(session, "seq", str(seq))
    settings.remove(session, "pruned_to")


def unfinished_restore(session: Session) -> int | None:
    """The last seq of the log whose restore was begun here and has not ended."""
    seq = settings.read(session, _RESTORING)
    return None if seq is None else int(seq)


def begin_restore(session: Session, key: str, last_seq: int) -> None:
    """From here on, what others write has the log's key and comes after its events."""
    _take_on(session, key, last_seq)
    settings.write(session, _RESTORING, str(last_seq))


def copy_restored(origin: Session, target: Database, progress: Progress) -> None:
    """Copies a scratch ledger in short transactions. Doing it again completes one that was interrupted."""
    # Withholding comes first, and a search looks for it only in a source that has a model.
    with target.write() as session:
        training.store_models(session, dict(origin.all("SELECT source, state FROM fb_blends")))
    tables = migrations.primary_keys().keys() - {"fb_meta", "fb_blends"}
    for table in sorted(tables, key=lambda name: (name != "fb_holds", name)):
        for sql, rows in _inserts(origin, table):
            with target.write() as session:
                session.many(f"{sql} ON CONFLICT DO NOTHING", rows)
            progress(len(rows))
            time.sleep(PAUSE if len(rows) == PAGE else 0)
    of_the_log = "SELECT name, value FROM fb_meta WHERE name = ? OR name LIKE ?"
    with target.write() as session:
        for name, value in origin.all(of_the_log, [GRANTED_AFTER, f"{_IMPORTED}%"]):
            settings.write(session, name, value)
        settings.remove(session, _RESTORING)


def copy_whole(origin: Session, target: Session, progress: Progress) -> dict[str, int]:
    """Copies a ledger into an empty one, of either database. Gives the number of rows in each table."""
    copied = dict.fromkeys(migrations.primary_keys(), 0)
    if any(target.all(f"SELECT 1 FROM {table} LIMIT 1") for table in copied if table != "fb_meta"):
        raise InvalidInputError(
            "The target ledger is not empty, and was left untouched. Copy into a new one."
        )
    migrations.version(origin)  # refuses a later format, of which a copy would lose a part
    target.run("DELETE FROM fb_meta")
    for table in copied:
        for sql, rows in _inserts(origin, table):
            target.many(sql, rows)
            copied[table] += len(rows)
            progress(len(rows))
    # The sequence, which is part of the last seq, is no table.
    settings.write(target, "seq", str(identity(origin)[1]))
    return copied


def _inserts(origin: Session, table: str) -> Iterator[Batch]:
    names = ", ".join(migrations.columns(table))
    return ((insert(table, names), rows) for rows in pages(origin, table, names))
