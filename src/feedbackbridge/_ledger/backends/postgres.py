"""The PostgreSQL database, for processes on several machines.

Behind a pooler in transaction mode, a connection keeps its settings inside each transaction, so that they
never reach other applications. It leaves no prepared statement or lock behind.
"""

import math
import os
import re
import selectors
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.numeric import NumericBinaryLoader

from ..._runtime.workers import Gate, time_left
from ...errors import IncompatibleLedgerError, InvalidInputError, LedgerError
from .. import database, migrations
from ..database import Batch, Session, decode, first
from . import postgres_urls
from .breaker import Breaker
from .pipeline import Pipeline, Prepared
from .pool import Pool

_DEFAULTS = {
    "fallback_application_name": "feedbackbridge",
    "connect_timeout": "2",
    "keepalives_idle": "30",
    "keepalives_interval": "5",
    "keepalives_count": "3",
}
_WRITE_LOCK = int.from_bytes(b"fbledger")
_READERS, _RECORDERS = 7, 3
"""How many of a process's searches may read, and record, at a time."""
_CONNECTIONS = _READERS + _RECORDERS
_PATIENT_CONNECTIONS = 5
"""Counted apart, so that neither searches nor outcomes can crowd the other out."""
_GRACE = 1.0
"""How long after the server should have given up on a lock we give up on the server."""
_STATEMENT_WAIT = 60.0
_ROW = re.compile(r"(?<=VALUES )\([?, ]+\)")
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
# A plan that is made while a table is small reads all of it for each candidate, and is kept as it grows.
_BY_INDEX = "SELECT set_config('enable_seqscan', 'off', true)"
# Planning a search takes several times as long as running it.
_KEEP_PLAN = f"{_BY_INDEX}, set_config('plan_cache_mode', 'force_generic_plan', true)"
_PROBE_READING = """LOCK fb_meta, fb_blends, fb_evidence, fb_holds, fb_signal_windows,
    fb_rated_texts, fb_facts, fb_proofs, fb_judged IN ACCESS SHARE MODE"""
_PROBE_RECORDING = "LOCK fb_recalls, fb_recall_scopes, fb_turns, fb_memories IN ROW EXCLUSIVE MODE"


def _until(deadline: float, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
    """psycopg resumes a waiting operation several times a second, with nothing ready."""
    try:
        wanted = next(steps)
        while True:
            ready = yield wanted
            if not ready and time.monotonic() > deadline:
                raise psycopg.OperationalError("the server did not answer in time")
            wanted = steps.send(ready)
    except StopIteration as done:
        return done.value


class _TextLoader(Loader):
    format = psycopg.pq.Format.BINARY

    def load(self, data: Buffer) -> str:
        return decode(data)


class _NumberLoader(NumericBinaryLoader):
    """Gives sums and averages as SQLite would."""

    def load(self, data: Buffer) -> Any:
        number = super().load(data)
        return int(number) if number.as_tuple().exponent == 0 else float(number)


class _Connection(psycopg.Connection[tuple[Any, ...]]):
    patience = 0.0
    """Seconds after which to give up on a server that has gone silent, which no setting of its own can do."""
    pooled = False
    """A pooler lends the server's session to others, so settings must not outlast a transaction."""
    statements: Prepared

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(_until(time.monotonic() + self.patience, gen), *args, **kwargs)

    def run(self, *statements: str) -> None:
        self.execute("; ".join(statements).encode())

    def lone_statements(self, *beginning: str, prepare: bool = False) -> Pipeline:
        """Gives a session in which each round trip is a transaction of its own."""
        if self.pooled:
            return Pipeline(self, beginning=[_BEGIN, *_settings("SET LOCAL"), *beginning], ending=["COMMIT"])
        return Pipeline(self, beginning=beginning, prepared=self.statements if prepare else None)

    def usable(self) -> bool:
        """An idle connection has nothing to read, unless the server has hung up."""
        if self.closed:
            return False
        with getattr(selectors, "PollSelector", selectors.SelectSelector)() as selector:
            selector.register(self.fileno(), selectors.EVENT_READ)
            return not selector.select(0)

    def disown(self) -> None:
        """Lets go of the socket without a goodbye, which would end the parent's session."""
        with suppress(psycopg.Error), Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), self.fileno(), inheritable=False)


class PostgresDatabase:
    writers = _RECORDERS

    def __init__(self, url: str) -> None:
        if tuple(map(int, re.findall(r"\d+", psycopg.__version__)[:3])) < (3, 2, 11):
            raise IncompatibleLedgerError(
                f"With psycopg {psycopg.__version__}, a silent server would hang every search. "
                "Upgrade psycopg to 3.2.11 or later."
            )
        given = postgres_urls.parse(url)
        self._settings: dict[str, Any] = {**_DEFAULTS, **given, "client_encoding": "utf8"}
        user, port = given.get("user", ""), given.get("port", "")
        self.location = (
            f"postgresql://{user and f'{user}@'}{given.get('host', '')}{port and f':{port}'}"
            f"/{given.get('dbname', '')}"
        )
        self.journal_prefix = postgres_urls.journal_prefix(given)
        self._pool: Pool[_Connection] = Pool(self.location, disown=_Connection.disown)
        self._readers = Gate(_READERS)
        self._breaker = Breaker(lambda: self._probe(_PROBE_READING))
        # Apart, since a search that cannot be recorded must still read what is withheld.
        self._recording_breaker = Breaker(lambda: self._probe(_PROBE_RECORDING))

    @contextmanager
    def read(
        self, *, urgent: bool = False, consistent: bool = False, quick: bool = False
    ) -> Iterator[Session]:
        is_search = urgent and quick
        with self._readers if is_search else nullcontext(), self._connection(urgent) as connection:
            if quick:
                yield connection.lone_statements(_KEEP_PLAN if is_search else _BY_INDEX, prepare=True)
            elif consistent:
                connection.run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", *_settings("SET LOCAL"))
                connection.patience = math.inf
                yield Pipeline(connection)
            else:
                if not urgent:
                    # A short wait for a first answer, and only then a long one for slow statements.
                    connection.run("SELECT")
                    connection.patience = _STATEMENT_WAIT
                yield connection.lone_statements()

    def read_as_found(self) -> AbstractContextManager[Session]:
        raise LedgerError(f"The ledger {self.location!r} can be read only through its server.")

    @contextmanager
    def write(self, *, unless_down: bool = False, concurrent: bool = False) -> Iterator[Session]:
        if unless_down:
            self._breaker.check()
            self._recording_breaker.check()
        with self._connection(urgent=False) as connection:
            prepared = connection.statements if concurrent and not connection.pooled else None
            pipeline = Pipeline(connection, concurrent=concurrent, prepared=prepared)
            for statement in _beginning(concurrent, connection.pooled):
                pipeline.run(statement)
            version = migrations.ask_version(pipeline)  # a later release may have upgraded it
            if not concurrent:
                version()
                connection.patience = _STATEMENT_WAIT
            yield pipeline
            version()
            if not concurrent:
                pipeline.send()
                connection.patience = database.PATIENT_WAIT
            pipeline.run("COMMIT")
            pipeline.send()
        self._breaker.reset()
        self._recording_breaker.reset()

    def append(self, batches: Sequence[Batch]) -> None:
        """One statement, so one round trip. It does not wait for the disk; the next outcome's commit does."""
        if not (sizes := tuple((sql, len(rows)) for sql, rows in batches if rows)):
            return
        self._recording_breaker.check()
        with self._connection(urgent=True, recording=True) as connection:
            values = [value for _, rows in batches for row in rows for value in row]
            connection.lone_statements(_KEEP_PLAN, prepare=True).all(_as_one_statement(sizes), values)
        self._breaker.reset()
        self._recording_breaker.reset()

    def scrub(self, rewrite_up_to: float, *, urgent: bool = False) -> bool:
        """Dead rows and the server's WAL are for its own vacuum and checkpoints to clear."""
        return True

    def backup(self, path: Path) -> None:
        raise InvalidInputError("Only a SQLite ledger can be backed up this way. For PostgreSQL use pg_dump.")

    def describe(self) -> dict[str, str]:
        with self.read() as session:
            return {"database": "PostgreSQL", "database_version": first(session, "SHOW server_version")}

    def close(self) -> None:
        self._breaker.close()
        self._recording_breaker.close()
        self._pool.close()

    @contextmanager
    def _connection(self, urgent: bool, recording: bool = False) -> Iterator[_Connection]:
        if urgent:
            self._breaker.check()
        wait = database.URGENT_WAIT if urgent else database.PATIENT_WAIT
        try:
            with self._borrow(wait, _CONNECTIONS if urgent else _PATIENT_CONNECTIONS) as connection:
                yield connection
        except psycopg.Error as error:
            # Not the error's detail, which may quote a row.
            cause = error.diag.message_primary or " ".join(str(error).split())
            message = f"The ledger {self.location!r} cannot be used: {cause.rstrip('.?')}."
            if recording and isinstance(error, psycopg.errors.LockNotAvailable):
                self._recording_breaker.trip(message)
            elif _is_outage(error, urgent):
                self._pool.clear()
                self._breaker.trip(message)
            raise LedgerError(message) from None

    @contextmanager
    def _borrow(self, wait: float, limit: int) -> Iterator[_Connection]:
        with self._pool.borrow(
            lambda: self._connect(wait), _Connection.usable, time_left(wait), limit
        ) as connection:
            connection.patience = wait + _GRACE
            try:
                yield connection
            except psycopg.Error:
                # After a failover it may lead to a standby, so no connection that failed is kept.
                connection.close()
                raise
            finally:
                _end_transaction(connection)

    def _probe(self, sql: str) -> bool:
        try:
            with self._borrow(database.URGENT_WAIT, _CONNECTIONS) as connection:
                connection.run(_BEGIN, *_settings("SET LOCAL"), sql, "ROLLBACK")
        except (psycopg.Error, LedgerError):
            return False
        return True

    def _connect(self, wait: float) -> _Connection:
        # A pipeline prepares its own statements, with no further round trip.
        connection = _Connection.connect(autocommit=True, prepare_threshold=None, **self._settings)
        connection.patience, connection.statements = wait + _GRACE, {}
        connection.adapters.register_loader("text", _TextLoader)
        connection.adapters.register_loader("numeric", _NumberLoader)
        setup = Pipeline(connection)
        try:
            # A pooler makes up the process id that it reports on connecting.
            connection.pooled = first(setup, "SELECT pg_backend_pid()") != connection.info.backend_pid
            if not connection.pooled:
                connection.run(*_settings("SET"), "SET default_transaction_isolation = 'read committed'")
            if _version(setup) < migrations.VERSION:
                connection.patience = database.PATIENT_WAIT + _GRACE
                connection.run(*_beginning(concurrent=False, pooled=connection.pooled))
                connection.patience = math.inf  # indexing a large ledger takes time
                migrations.migrate(setup, _version(setup), migrations.POSTGRES_WORDS)
                _compress_quickly(setup)
                setup.all("COMMIT")
        except BaseException:
            connection.close()
            raise
        return connection


def _version(session: Session) -> int:
    sql = "SELECT 1 FROM pg_tables WHERE tablename = 'fb_meta' AND schemaname = ANY (current_schemas(false))"
    return migrations.version(session) if session.all(sql) else 0


def _compress_quickly(session: Session) -> None:
    """Feedback rewrites these values under a lock, and the default method takes much of that time."""
    if session.all(
        "SELECT 1 FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)"
    ):
        for table, column in migrations.STAMPED.items():
            session.run(f"ALTER TABLE {table} ALTER {column} SET COMPRESSION lz4")


def _settings(verb: str) -> list[str]:
    # Compiling a statement would take far longer than running it.
    return [f"{verb} lock_timeout = {int(database.URGENT_WAIT * 1000)}", f"{verb} jit = off"]


def _beginning(concurrent: bool, pooled: bool) -> list[str]:
    """Gives the statements that begin a write."""
    return [
        _BEGIN,
        *(["SET LOCAL jit = off"] if pooled else []),
        *([_BY_INDEX] if concurrent else []),
        f"SET LOCAL lock_timeout = {max(1, int(time_left(database.PATIENT_WAIT) * 1000))}",
        # This frees the locks of a writer whose machine has frozen or vanished.
        "SET LOCAL idle_in_transaction_session_timeout = '60s'",
        f"SELECT pg_advisory_xact_lock{'_shared' if concurrent else ''}({_WRITE_LOCK})",
    ]


def _end_transaction(connection: _Connection) -> None:
    status = psycopg.pq.TransactionStatus
    if connection.pgconn.transaction_status == status.INTRANS:
        connection.patience = _GRACE
        with suppress(psycopg.Error):
            connection.rollback()
    if connection.pgconn.transaction_status != status.IDLE:
        connection.close()


def _is_outage(error: psycopg.Error, urgent: bool) -> bool:
    """As against a refusal that came at once, or that concerns only this call's values."""
    if isinstance(error, psycopg.errors.LockNotAvailable):
        return urgent
    return isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08")[:2] in ("08", "57")


@lru_cache(maxsize=256)
def _as_one_statement(inserts: tuple[tuple[str, int], ...]) -> str:
    """Joins inserts, each given with the number of its rows."""
    parts = ", ".join(f"part{n} AS ({_with_rows(*each)})" for n, each in enumerate(inserts))
    return f"WITH {parts} SELECT set_config('synchronous_commit', 'off', true)"


def _with_rows(sql: str, rows: int) -> str:
    return _ROW.sub(lambda row: ", ".join([row[0]] * rows), sql, count=1)
