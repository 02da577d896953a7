"""Reads the log a page at a time, so that memory does not grow with it."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

from .._ledger import Ledger, recalls
from .._ledger.database import Row, Session, escape, placeholders, unescape
from .._model.records import RecallRecord
from .._model.validation import check_count, quote
from .._model.values import Verdict
from ..bridge import Bridge
from ..errors import InvalidInputError, LedgerError

Progress: TypeAlias = Callable[[int], None]
"""Called with the number of rows done since the last call."""

PAGE = 500
_LIVE_VOTES = """
    SELECT l.recall_id, l.memory_id, e.seq, e.id, e.at, e.rater, e.verdict, e.value, e.trust, e.reason,
        e.correction, (SELECT count(*) FROM fb_holds h
                       WHERE h.seq = l.seq AND h.recall_id = l.recall_id AND h.memory_id = l.memory_id)
    FROM fb_live_votes l JOIN fb_events e ON e.seq = l.seq WHERE l.recall_id > ? AND l.recall_id <= ?"""


class LiveVote(NamedTuple):
    """A vote that was neither retracted nor replaced, with its outcome."""

    recall_id: str
    memory_id: str
    seq: int
    outcome_id: str
    at: float
    rater: str
    verdict: Verdict
    value: float
    trust: float
    reason: str | None
    correction: str | None
    holding: int

    @property
    def lean(self) -> float:
        """What it says of the memory that it names, or else of each that was shown."""
        return 1.0 if self.verdict == "missing" and self.memory_id else self.value

    @property
    def overruled(self) -> bool:
        """It withheld a memory that has been released since."""
        withheld = bool(self.memory_id) and self.verdict in ("wrong", "stale") and self.trust >= 1
        return withheld and not self.holding


def no_progress(rows: int) -> None:
    pass


def ledger_of(bridge: Bridge) -> Ledger:
    if not isinstance(bridge, Bridge):
        raise InvalidInputError(f"The first argument must be a Bridge, not {quote(bridge)}.")
    return bridge._ledger


def check_limit(limit: int | None) -> int:
    return 2**62 if limit is None else min(2**62, check_count("limit", limit))


def moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)


def paged(session: Session, table: str, columns: Sequence[str], key: Sequence[str]) -> Iterator[Row]:
    """A whole table, in the order of `key`, which must be unique and among the columns."""
    select, order = f"SELECT {', '.join(columns)} FROM {table}", ", ".join(key)
    rows = session.all(f"{select} ORDER BY {order} LIMIT {PAGE}")
    while rows:
        yield from rows
        last = [rows[-1][columns.index(name)] for name in key]
        rows = session.all(
            f"{select} WHERE ({order}) > ({placeholders(len(key))}) ORDER BY {order} LIMIT {PAGE}", last
        )


def memories(session: Session, column: str) -> Iterator[Row]:
    """Each memory's source, scope, id and digest, and one more column."""
    columns = ["source", "scope", "memory_id", "digest", column]
    return paged(session, "fb_memories", columns, ["source", "memory_id", "scope", "digest"])


def holds(session: Session) -> Iterator[Row]:
    key = ["source", "scope", "digest", "seq", "recall_id", "memory_id"]
    return paged(session, "fb_holds", key, key)


def rated_recalls(
    session: Session, source: str | None, progress: Progress
) -> Iterator[tuple[RecallRecord, list[LiveVote]]]:
    """Each recall that has live votes, with them."""
    after = ""
    while ids := session.all(
        f"SELECT DISTINCT recall_id FROM fb_live_votes WHERE recall_id > ? ORDER BY recall_id LIMIT {PAGE}",
        [after],
    ):
        votes = defaultdict(list)
        for row in session.all(_LIVE_VOTES, [after, ids[-1][0]]):
            votes[row[0]].append(LiveVote(*row))
        for recall in recalls.load_all(session, [each for (each,) in ids]):
            if source in (None, recall.source):
                yield recall, votes[recall.id]
        progress(len(ids))
        after = ids[-1][0]


class Scratch:
    """A private SQLite database for sorting and summing. It spills to a file that has no name."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def many(self, sql: str, rows: Iterator[Row] | Sequence[Row]) -> None:
        self._connection.executemany(sql, map(escape, rows))

    def rows(self, sql: str, values: Row = ()) -> Iterator[tuple[Any, ...]]:
        return map(unescape, self._connection.execute(sql, escape(values)))


@contextmanager
def scratch(schema: str) -> Iterator[Scratch]:
    try:
        with closing(sqlite3.connect("")) as connection:
            connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -4000; {schema}")
            yield Scratch(connection)
    except sqlite3.OperationalError as error:
        raise LedgerError(
            f"A temporary file cannot be used: {error}. Set TMPDIR to a roomy folder."
        ) from error
