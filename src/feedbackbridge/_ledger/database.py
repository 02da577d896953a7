"""What the ledger needs of a database. All SQL above this layer is shared, with `?` placeholders."""

import re
from collections.abc import Iterable, Iterator, Sequence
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


class Session(Protocol):
    def run(self, sql: str, values: Row = ()) -> None: ...
    def many(self, sql: str, rows: Iterable[Row]) -> None: ...
    def all(self, sql: str, values: Row = ()) -> list[tuple[Any, ...]]: ...


class Database(Protocol):
    """Every failure is a LedgerError. An `urgent` call serves a search, and waits only briefly."""

    location: str
    """Without any password."""

    def read(self, *, urgent: bool = False, consistent: bool = False) -> AbstractContextManager[Session]:
        """Each statement sees all that was committed before it, or if `consistent`, before the first."""

    def write(self, *, unless_down: bool = False) -> AbstractContextManager[Session]:
        """A transaction that excludes every other `write`, so that the log has one order.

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


def first(session: Session, sql: str, values: Row = ()) -> Any:
    """The first column of the first row, or None."""
    rows = session.all(sql, values)
    return rows[0][0] if rows else None


def placeholders(count: int) -> str:
    return ", ".join("?" * count)


def insert(table: str, columns: str) -> str:
    return f"INSERT INTO {table} ({columns}) VALUES ({placeholders(columns.count(',') + 1)})"


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    listed = list(items)
    return (listed[start : start + BATCH] for start in range(0, len(listed), BATCH))


def select_in(session: Session, sql: str, values: Row, items: Iterable[Any]) -> list[tuple[Any, ...]]:
    """For a statement whose last placeholder is `IN (?)`, and any number of items."""
    return [row for some in batches(items) for row in session.all(_listing(sql, some), [*values, *some])]


def run_in(session: Session, sql: str, items: Iterable[Any]) -> None:
    for some in batches(items):
        session.run(_listing(sql, some), some)


def _listing(sql: str, items: Row) -> str:
    return sql.replace("IN (?)", f"IN ({placeholders(len(items))})")


# PostgreSQL refuses NUL and both databases refuse lone surrogates, so those are stored as a
# noncharacter and four hex digits.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff\ufdd0]")
_ESCAPED = re.compile("\ufdd0([0-9a-f]{4})")


def escape_all(rows: Sequence[Row]) -> Sequence[Row]:
    """One look at all the text first, since there is nearly never anything to do."""
    text = _all_text(rows)
    plain = "\x00" not in text and (text.isascii() or not _UNSTORABLE.search(text))
    return rows if plain else [escape(row) for row in rows]


def unescape_all(rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    return [unescape(row) for row in rows] if "\ufdd0" in _all_text(rows) else rows


def _all_text(rows: Sequence[Row]) -> str:
    return "".join([value for row in rows for value in row if isinstance(value, str)])


def escape(row: Row) -> list[Any]:
    return [
        _UNSTORABLE.sub(lambda match: f"\ufdd0{ord(match[0]):04x}", value)
        if isinstance(value, str) and not (value.isascii() and "\x00" not in value)
        else value
        for value in row
    ]


def unescape(row: Row) -> tuple[Any, ...]:
    return tuple(
        _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
        if isinstance(value, str) and "\ufdd0" in value
        else value
        for value in row
    )
