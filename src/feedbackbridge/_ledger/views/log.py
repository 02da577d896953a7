"""Reads the log's tables for an export, and fills them from one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..._model.records import Event, RecallRecord
from .. import learning, migrations, recalls, replay
from ..database import Row, Session, Sessions, first, placeholders
from .paging import PAGE, Progress, paged

TABLES = {
    "memory": "fb_memories",
    "turn": "fb_turns",
    "dropped": "fb_dropped",
    "annotation": "fb_annotations",
    "echo": "fb_echoes",
    "deleted": "fb_forgotten",
    "queued_delete": "fb_queued_deletes",
    "pruned": "fb_counts",
}
"""The table of each kind of record that is simply one row."""
_IMPORTED = "import:"


def identity(session: Session) -> tuple[str, int]:
    """The ledger's key, and the seq of its newest event."""
    [(key, seq)] = session.all("SELECT value, seq FROM fb_meta, fb_last_seq WHERE name = 'key'")
    return key, seq


def try_writing(session: Session) -> None:
    session.run("UPDATE fb_meta SET value = value WHERE name = 'version'")


def imports(session: Session) -> list[str]:
    """The hashes of the files that were imported."""
    rows = session.all("SELECT name FROM fb_meta WHERE name LIKE ? ORDER BY name", [f"{_IMPORTED}%"])
    return [name.removeprefix(_IMPORTED) for (name,) in rows]


def note_import(session: Session, file_hash: str) -> None:
    sql = "INSERT INTO fb_meta (name, value) VALUES (?, '') ON CONFLICT DO NOTHING"
    session.run(sql, [_IMPORTED + file_hash])


def is_empty(session: Session) -> bool:
    tables = ("fb_recalls", "fb_memories", "fb_events")
    return not any(first(session, f"SELECT 1 FROM {table} LIMIT 1") for table in tables)


def has(session: Session, kind: str, record_id: str) -> bool:
    table = "fb_recalls" if kind == "recall" else "fb_events"
    return bool(first(session, f"SELECT 1 FROM {table} WHERE id = ?", [record_id]))


def rows(session: Session, kind: str, columns: Sequence[str]) -> Iterator[Row]:
    return paged(session, TABLES[kind], columns, migrations.primary_keys()[TABLES[kind]].split(", "))


def all_recalls(session: Session) -> Iterator[RecallRecord]:
    return map(recalls.from_row, paged(session, "fb_recalls", recalls.COLUMNS.split(", "), ["id"]))


def events(session: Session) -> Iterator[tuple[Event, list[Row]]]:
    """Each event, with the recall id, memory id and `implied` of its votes."""
    after = 0
    while page := session.all(
        f"SELECT {learning.EVENT_COLUMNS} FROM fb_events WHERE seq > ? ORDER BY seq LIMIT {PAGE}", [after]
    ):
        votes: dict[int, list[Row]] = defaultdict(list)
        for seq, *vote in session.all(
            """SELECT seq, recall_id, memory_id, implied FROM fb_votes
               WHERE seq > ? AND seq <= ? ORDER BY seq, recall_id, memory_id""",
            [after, page[-1][0]],
        ):
            votes[seq].append(vote)
        yield from ((event, votes[event.seq]) for event in map(Event._make, page))
        after = page[-1][0]


class Writer:
    """Writes the log's tables directly, in batches, so that nothing is sent to a vendor again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._batches: dict[tuple[str, str], list[Row]] = defaultdict(list)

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
        for (table, columns), batch in self._batches.items():
            marks = placeholders(columns.count(",") + 1)
            self._session.many(
                f"INSERT INTO {table} ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING", batch
            )
        self._batches.clear()

    def finish(self, key: str, last_seq: int, progress: Progress) -> None:
        """Takes on the log's key, and derives the learned state."""
        self.flush()
        seq = max(last_seq, identity(self._session)[1])
        self._session.many("UPDATE fb_meta SET value = ? WHERE name = ?", [(key, "key"), (str(seq), "seq")])
        self._session.run("DELETE FROM fb_meta WHERE name = 'pruned_to'")
        replay.rebuild(Sessions(within=self._session), progress)
