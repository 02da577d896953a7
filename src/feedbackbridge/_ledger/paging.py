"""Reads the log a page at a time, so that memory does not grow with it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, TypeAlias

from ..errors import LedgerError
from .database import Row, Session, decode, escape, placeholders

Progress: TypeAlias = Callable[[int], None]
"""Called with the number of rows done since the last call."""

PAGE = 500


def no_progress(rows: int) -> None:
    pass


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


class Scratch:
    """A private SQLite database for sorting and summing. It spills to a file that has no name."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.text_factory = decode

    def many(self, sql: str, rows: Iterator[Row] | Sequence[Row]) -> None:
        self._connection.executemany(sql, map(escape, rows))

    def add(self, table: str, columns: str, rows: Iterator[Row] | Sequence[Row]) -> None:
        marks = placeholders(columns.count(",") + 1)
        self.many(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", rows)

    def rows(self, sql: str, values: Row = ()) -> Iterator[tuple[Any, ...]]:
        return self._connection.execute(sql, escape(values))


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
