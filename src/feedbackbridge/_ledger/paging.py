"""Reads the log a page at a time, so that memory does not grow with it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any, TypeAlias

from ..errors import LedgerError
from . import migrations
from .database import Row, Session, decode, escape, placeholders

Progress: TypeAlias = Callable[[int], None]
"""Called with the number of rows done since the last call."""

PAGE = 500


def no_progress(rows: int) -> None:
    pass


def pages(session: Session, table: str, columns: str, key: str = "") -> Iterator[list[Row]]:
    """A whole table in the order of its primary key, or a subquery in that of a unique `key`."""
    key = key or migrations.primary_keys()[table]
    width, after, last = key.count(",") + 1, "", tuple[Any, ...]()
    order = ", ".join(str(n + 1) for n in range(width))
    while rows := session.all(
        f"SELECT {key}, {columns} FROM {table} {after} ORDER BY {order} LIMIT {PAGE}", last
    ):
        yield [row[width:] for row in rows]
        after, last = f"WHERE ({key}) > ({placeholders(width)})", rows[-1][:width]


def paged(session: Session, table: str, columns: str, key: str = "") -> Iterator[Row]:
    return chain.from_iterable(pages(session, table, columns, key))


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
