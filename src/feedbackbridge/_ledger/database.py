"""What the ledger needs of a database. All SQL above this layer is shared, with `?` placeholders."""

import hashlib
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar

URGENT_WAIT = 1.0
PATIENT_WAIT = 10.0
"""Seconds to wait for a lock: for a search, and for anything else."""
BATCH = 500
PAUSE = 0.01
"""Seconds between the transactions of a long job, for other writers to get the lock."""

T = TypeVar("T")
Row: TypeAlias = Sequence[Any]
Batch: TypeAlias = tuple[str, Sequence[Row]]
"""A statement, and the rows to run it with."""
Rows: TypeAlias = list[tuple[Any, ...]]
Later: TypeAlias = Callable[[], T]
"""A result that was asked for. All that is asked before the first is needed shares one round trip."""


class Session(Protocol):
    """Runs statements in order. An error may surface only at the next result, or at the commit."""

    concurrent: bool
    """Others may be writing too, so this one must lock what it changes."""
    index_hint: str
    """Follows a table's name, to look it up in the index named in the braces. Empty if that needs no hint."""

    def run(self, sql: str, values: Row = ()) -> None: ...
    def many(self, sql: str, rows: Iterable[Row]) -> None: ...
    def all(self, sql: str, values: Row = ()) -> Rows: ...
    def ask(self, sql: str, values: Row = ()) -> Later[Rows]: ...


class Database(Protocol):
    """Every failure is a LedgerError. An `urgent` call serves a search, and waits only briefly."""

    location: str
    """Without any password."""
    journal_prefix: Path
    """How the names of this machine's files of due erasures begin."""
    writers: int
    """How many of a process's searches may record at a time."""

    def read(
        self, *, urgent: bool = False, consistent: bool = False, quick: bool = False
    ) -> AbstractContextManager[Session]:
        """Each statement sees all that was committed before it, or if `consistent`, before the first.

        `quick` promises that every statement looks a few rows up by their keys, which saves time.
        """

    def read_as_found(self) -> AbstractContextManager[Session]:
        """Reads a ledger that cannot be opened for use, in whatever format it has, and writes nothing."""

    def write(
        self, *, unless_down: bool = False, concurrent: bool = False
    ) -> AbstractContextManager[Session]:
        """A transaction that excludes every other `write`, but that `concurrent` ones may overlap.

        With `unless_down`, it does not wait for a database that an earlier call has waited for in vain.
        """

    def append(self, batches: Sequence[Batch]) -> None:
        """Urgent and atomic, for what a search records. Inserts only, none reading another's rows."""

    def scrub(self, rewrite_up_to: float, *, urgent: bool = False) -> bool:
        """Clears deleted text out of the database's files, as far as that is in our power.

        Doing it fully means rewriting them. False if they are over that many bytes, and were not.
        """

    def backup(self, path: Path) -> None: ...
    def describe(self) -> dict[str, str]: ...
    def close(self) -> None: ...


class Sessions:
    """Opens the many short transactions of a long job, and lets other writers in between them."""

    def __init__(self, database: Database, pause: float = PAUSE) -> None:
        self.database, self.read = database, database.read
        self._pause, self._first = pause, True

    def write(self) -> AbstractContextManager[Session]:
        if not self._first:
            time.sleep(self._pause)
        self._first = False
        return self.database.write()


def first(session: Session, sql: str, values: Row = ()) -> Any:
    """The first column of the first row, or None."""
    rows = session.all(sql, values)
    return rows[0][0] if rows else None


def placeholders(count: int) -> str:
    return ", ".join("?" * count)


def insert(table: str, columns: str) -> str:
    return f"INSERT INTO {table} ({columns}) VALUES ({placeholders(columns.count(',') + 1)})"


def delete(table: str, columns: str, *, not_by: str = "") -> str:
    """Builds the DELETE of one row. It is kept from looking the row up by the columns in `not_by`.

    Thousands of rows can share a seq or a recall, and PostgreSQL may still prefer their small index.
    """
    hidden = {"seq": "seq + 0", "recall_id": "recall_id || ''"}
    names = [hidden[name] if name in not_by.split(", ") else name for name in columns.split(", ")]
    return f"DELETE FROM {table} WHERE {' AND '.join(f'{name} = ?' for name in names)}"


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    listed = list(items)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def ask_in(session: Session, sql: str, values: Row, items: Iterable[Any]) -> Later[Rows]:
    """Asks with a statement whose last placeholder is `IN (?)`, for any number of items."""
    parts = [session.ask(_listing(sql, some), [*values, *some]) for some in batches(items)]
    return lambda: [row for part in parts for row in part()]


def select_in(session: Session, sql: str, values: Row, items: Iterable[Any]) -> Rows:
    return ask_in(session, sql, values, items)()


def run_in(session: Session, sql: str, items: Iterable[Any]) -> None:
    for some in batches(items):
        session.run(_listing(sql, some), some)


def _listing(sql: str, items: Row) -> str:
    return sql.replace("IN (?)", f"IN ({placeholders(len(items))})")


def stamp_of(value: bytes) -> int:
    """Gives the number that is stored beside a large value, so that a reader can tell if its copy is current.

    It always has 48 bits, so that a driver sends every one as the same type.
    """
    return int.from_bytes(hashlib.sha256(value).digest()[:6]) | 1 << 47


# PostgreSQL refuses NUL and both databases refuse lone surrogates, so those are stored as a
# noncharacter and four hex digits.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff\ufdd0]")
_ESCAPED = re.compile("\ufdd0([0-9a-f]{4})")


def escape(row: Row) -> list[Any]:
    """Makes values storable as they enter a driver."""
    return [
        _UNSTORABLE.sub(lambda match: f"\ufdd0{ord(match[0]):04x}", value)
        if isinstance(value, str) and not (value.isascii() and "\x00" not in value)
        else value
        for value in row
    ]


def decode(stored: bytes | bytearray | memoryview) -> str:
    """Reads a stored text, for a driver to call in place of its own decoder."""
    text = str(stored, "utf-8")
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text) if "\ufdd0" in text else text
