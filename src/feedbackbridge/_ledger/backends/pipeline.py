"""Sends PostgreSQL many statements in one round trip."""

import re
from collections.abc import Generator, Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus, Format
from psycopg.pq.abc import PGconn, PGresult
from psycopg.waiting import Wait

from ..database import Later, Row, Rows, escape

_MOST_QUEUED = 2000
_MOST_PREPARED = 200
_MOST_PREPARED_VALUES = 1500
"""Enough for a search of 150 candidates. The length of a longer list is unlikely to come again."""

Prepared = dict[tuple[str, tuple[int, ...] | None], bytes]
"""The names under which a server session knows statements, by their text and the types of their values."""


class Pipeline:
    """A session that holds statements back until a result is needed, and then sends them all in order.

    psycopg's own pipeline mode makes an outcome or an answer take a quarter to a third longer.
    With `prepared`, the server keeps its plans, which are most of its work. That needs a session of our
    own: behind a transaction pooler, only the unnamed statement may be used.
    `beginning` and `ending` are the statements that go around each round trip.
    """

    index_hint = ""

    def __init__(
        self,
        connection: psycopg.Connection[Any],
        *,
        concurrent: bool = False,
        beginning: Sequence[str] = (),
        ending: Sequence[str] = (),
        prepared: Prepared | None = None,
    ) -> None:
        self._prepared = prepared
        self._beginning, self._ending = beginning, ending
        self.concurrent = concurrent
        self._connection = connection
        self._adapt = Transformer(connection)
        self._queued: list[tuple[str, Row, list[PGresult]]] = []

    def run(self, sql: str, values: Row = ()) -> None:
        self.ask(sql, values)

    def many(self, sql: str, rows: Iterable[Row]) -> None:
        for row in rows:
            self.ask(sql, row)

    def all(self, sql: str, values: Row = ()) -> Rows:
        return self.ask(sql, values)()

    def ask(self, sql: str, values: Row = ()) -> Later[Rows]:
        if len(self._queued) >= _MOST_QUEUED:
            self.send()
        answer: list[PGresult] = []
        self._queued.append((sql, escape(values), answer))

        def rows() -> Rows:
            if not answer:
                self.send()
            self._adapt.set_pgresult(answer[0])
            return self._adapt.load_rows(0, answer[0].ntuples, tuple)

        return rows

    def send(self) -> None:
        """Sends what is held back, and waits for the answers."""
        queued, self._queued = self._queued, []
        if not queued:
            return
        queued[:0] = [(sql, (), []) for sql in self._beginning]
        queued += [(sql, (), []) for sql in self._ending]
        server, adapt = self._connection.pgconn, self._adapt
        answers: list[list[PGresult]] = []
        last, name = None, b""
        try:
            server.enter_pipeline_mode()
            if self._prepared and len(self._prepared) >= _MOST_PREPARED:
                # Or else a process would keep planning whatever it happened not to run early in its life.
                self._prepared.clear()
                server.send_query_params(b"DEALLOCATE ALL", None)
                answers.append([])
            for sql, values, answer in queued:
                dumped = adapt.dump_sequence(values, [PyFormat.AUTO] * len(values)) if values else None
                types, formats = (adapt.types, adapt.formats) if values else (None, None)
                if (sql, types) != last:
                    last = sql, types
                    name, is_new = self._name(sql, types)
                    if is_new:
                        server.send_prepare(name, _numbered(sql).encode(), types)
                        answers.append([])
                server.send_query_prepared(name, dumped, formats, Format.BINARY)
                answers.append(answer)
            server.pipeline_sync()
            for answer, result in zip(answers, self._connection.wait(_results(server)), strict=True):
                answer.append(result)
            server.exit_pipeline_mode()
        except BaseException:
            self._connection.close()  # it is somewhere in the middle of the exchange
            raise

    def _name(self, sql: str, types: tuple[int, ...] | None) -> tuple[bytes, bool]:
        """Gives the name to run a statement by, and whether it must be prepared first."""
        known = self._prepared
        if known is not None and (sql, types) in known:
            return known[sql, types], False
        if known is None or len(types or ()) > _MOST_PREPARED_VALUES:
            return b"", True
        return known.setdefault((sql, types), f"fb_{len(known)}".encode()), True


def _results(server: PGconn) -> Generator[Wait, Any, list[PGresult]]:
    while server.flush():
        if (yield Wait.RW):
            server.consume_input()
    results: list[PGresult] = []
    while server.status == ConnStatus.OK:
        if server.is_busy():
            if (yield Wait.R):
                server.consume_input()
        elif (result := server.get_result()) is None:
            continue
        elif result.status == ExecStatus.PIPELINE_SYNC:
            return results
        elif result.status == ExecStatus.FATAL_ERROR:
            raise psycopg.errors.error_from_result(result)
        else:
            results.append(result)
    raise psycopg.OperationalError("the connection was lost")


@lru_cache(maxsize=256)
def _numbered(sql: str) -> str:
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)
