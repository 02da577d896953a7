"""The SQLite database: one file, shared by the processes of one machine."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import lock_descriptor, unlock_descriptor

from ..._runtime.workers import time_left
from ...errors import ErasureDueError, IncompatibleLedgerError, InvalidInputError, LedgerError
from .. import database, migrations
from ..database import Batch, Later, Row, Rows, Session, decode, escape, first
from . import wiping
from .pool import Pool

PRIVATE = 0o600
"""Who may read the files of a ledger."""
_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = NORMAL",
    "secure_delete = ON",
    f"journal_size_limit = {2**26}",
)
_VACUUM_UP_TO = 8 * 2**20
"""Bytes. Rewriting so small a file holds up other writers only for a moment."""
_CROWDED = 5
"""How many times longer to wait for the lock while others are seen to commit."""


class _FileLock:
    """A lock on a file beside the ledger.

    It has to be a file of its own: closing any descriptor of the database drops SQLite's locks on it.
    """

    def __init__(self, ledger: Path, path: Path) -> None:
        self._held = False
        try:
            self._descriptor = os.open(path, os.O_RDONLY)
        except FileNotFoundError:
            like = ledger.stat()
            self._descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, like.st_mode & 0o666)
            if sys.platform != "win32":
                # A command run as root must not lock the ledger's owner out.
                with suppress(PermissionError):
                    os.fchown(self._descriptor, like.st_uid, like.st_gid)

    def is_deleted(self) -> bool:
        return not os.fstat(self._descriptor).st_nlink

    def try_acquire(self) -> bool:
        self._held = lock_descriptor(self._descriptor, blocking=False)
        return self._held

    def release(self) -> None:
        # A forked child shares the descriptor, and must not end its parent's turn.
        if self._held:
            self._held = False
            unlock_descriptor(self._descriptor)

    def close(self) -> None:
        self.release()  # closing alone would leave it held by a subprocess that is just starting
        os.close(self._descriptor)


class _Session:
    concurrent = False
    index_hint = "INDEXED BY {}"

    def __init__(self, path: Path, options: str = "") -> None:
        self.inode = path.stat().st_ino
        # With no busy timeout: SQLite's own waits grow to 100 ms, which starves whoever came first.
        uri = f"{path.absolute().as_uri()}?{options}"
        self.connection = sqlite3.connect(
            uri, uri=True, timeout=0, isolation_level=None, check_same_thread=False
        )
        self.connection.text_factory = decode
        self.lock: _FileLock | None = None
        """Opened for its first write, and then kept open, since every search writes."""
        self.wait = 0.0
        self.closed = False

    def run(self, sql: str, values: Row = ()) -> None:
        self.connection.execute(sql, escape(values))

    def many(self, sql: str, rows: Iterable[Row]) -> None:
        if listed := [escape(row) for row in rows]:
            self.connection.executemany(sql, listed)

    def all(self, sql: str, values: Row = ()) -> list[tuple[Any, ...]]:
        pauses = _pauses(self.wait)
        while True:
            try:
                return self.connection.execute(sql, escape(values)).fetchall()
            except sqlite3.OperationalError as error:
                if not (_is_busy(error) and next(pauses, False)):
                    raise

    def ask(self, sql: str, values: Row = ()) -> Later[Rows]:
        return self.all(sql, values).copy

    def close(self) -> None:
        self.closed = True
        self.connection.close()
        if self.lock:
            self.lock.close()
            self.lock = None


class SQLiteDatabase:
    writers = 1

    def __init__(self, path: Path, *, fsync: bool = False) -> None:
        self.path = path
        self.location = str(path)
        self.journal_prefix = path.with_name(f"{path.name}-erasures")
        self._lock_path = path.with_name(f"{path.name}-lock")
        self._fsync = fsync
        self._pool: Pool[_Session] = Pool(self.location)
        # The breaker: once a search has waited in vain, searches only try, until a write succeeds.
        self._stuck = False

    def read(
        self, *, urgent: bool = False, consistent: bool = False, quick: bool = False
    ) -> AbstractContextManager[Session]:
        return self._session(urgent, consistent=consistent)

    @contextmanager
    def read_as_found(self) -> Iterator[Session]:
        # Even a read has to make an index of the write-ahead log, unless it is told to keep that in memory.
        has_log = self.path.with_name(f"{self.path.name}-shm").exists()
        try:
            with closing(
                _Session(self.path, "mode=ro&readonly_shm=1" if has_log else "immutable=1")
            ) as session:
                yield session
        except (sqlite3.Error, OSError) as error:
            raise LedgerError(f"The ledger {self.location!r} cannot be read: {error}.") from error

    @contextmanager
    def write(self, *, unless_down: bool = False, concurrent: bool = False) -> Iterator[Session]:
        with self._session(urgent=unless_down and self._stuck) as session:
            if self._fsync:
                session.run("PRAGMA synchronous = FULL")
            try:
                with self._transaction(session):
                    migrations.version(session)  # a later release may have upgraded it since we connected
                    yield session
            finally:
                if self._fsync:
                    session.run("PRAGMA synchronous = NORMAL")

    def append(self, batches: Sequence[Batch]) -> None:
        with self._session(urgent=True) as session, self._transaction(session):
            for sql, rows in batches:
                session.many(sql, rows)

    def scrub(self, rewrite_up_to: float, *, urgent: bool = False) -> bool:
        with self._session(urgent) as session:
            size: int = first(session, "PRAGMA page_count") * first(session, "PRAGMA page_size")
            wipes = _VACUUM_UP_TO < size <= rewrite_up_to and wiping.is_possible(session)
            if size <= rewrite_up_to and not wipes:
                with self._write_lock(session, lambda: _try(session, "VACUUM")):
                    self._stuck = False
            # The lock is let go between tries, so that others go on while a reader holds us up.
            pauses = _pauses(session.wait)
            while not (self._wipe(session) if wipes else self._empty_wal(session)):
                if not next(pauses, False):
                    raise ErasureDueError(
                        f"The rows are erased, but a long read of {self.location!r} keeps their old pages "
                        "in its write-ahead log. They are cleared once the read has ended.",
                        waits_for_reader=True,
                    )
        return size <= rewrite_up_to

    def _empty_wal(self, session: _Session) -> bool:
        with self._write_lock(session):
            return _checkpoint(session)

    def _wipe(self, session: _Session) -> bool:
        """Wipes the file without the lock, and then, with it, the pages that were written meanwhile."""
        wiper = wiping.Wiper(self.path, session.inode, first(session, "PRAGMA page_size"))

        def freeze_file() -> bool:
            if _checkpoint(session):
                session.run("BEGIN")
                session.all("SELECT count(*) FROM sqlite_master")
                if wiper.log_is_empty():
                    return True
                session.connection.rollback()
            return False

        # One at a time, or each would be the long read that the other waits for.
        with closing(_FileLock(self.path, Path(f"{self.path}-rewrite"))) as turn:
            if not turn.try_acquire():
                return False
            with self._write_lock(session):
                if not freeze_file():
                    return False
            wiper.wipe()
            with self._write_lock(session):
                changed, pauses = wiper.pages_in_log(), _pauses(database.URGENT_WAIT)
                session.connection.rollback()
                while not freeze_file():
                    if not next(pauses, False):
                        return False
                wiper.wipe(changed)
                session.connection.rollback()
                # Cached pages would bring the old bytes back. A commit makes other connections drop theirs.
                session.all("PRAGMA shrink_memory")
                session.all(f"PRAGMA user_version = {first(session, 'PRAGMA user_version')}")
        return True

    def backup(self, path: Path) -> None:
        try:
            _create_private(path)
        except FileExistsError:
            raise InvalidInputError(f"{str(path)!r} exists already. Back up to a new path.") from None
        except OSError as error:
            raise LedgerError(f"Cannot write the backup: {error}.") from error
        try:
            with self._session(urgent=False) as session:
                session.all("VACUUM INTO ?", [str(path)])
                with path.open("r+b") as copy:
                    os.fsync(copy.fileno())
        except BaseException:
            path.unlink()
            raise

    def describe(self) -> dict[str, str]:
        return {"database": "SQLite", "database_version": sqlite3.sqlite_version}

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _session(self, urgent: bool, *, consistent: bool = False) -> Iterator[_Session]:
        wait = database.PATIENT_WAIT if not urgent else 0 if self._stuck else database.URGENT_WAIT
        try:
            with self._pool.borrow(
                lambda: self._connect(wait), lambda each: not each.closed, time_left(wait)
            ) as session:
                session.wait = wait
                try:
                    if os.stat(self.location).st_ino != session.inode:  # noqa: PTH116 (on every search)
                        raise OSError("the file was replaced while it was open, and is opened afresh")
                    if consistent:
                        session.run("BEGIN")
                    try:
                        yield session
                    finally:
                        session.connection.rollback()
                except (sqlite3.Error, OSError) as error:
                    # The file may come back as another, or with other permissions.
                    if not _is_busy(error):
                        session.close()
                        self._pool.clear()
                    raise
        except (sqlite3.Error, OSError) as error:
            self._stuck = self._stuck or _is_busy(error)
            raise LedgerError(f"The ledger {self.location!r} cannot be used: {error}.") from error

    @contextmanager
    def _transaction(self, session: _Session) -> Iterator[None]:
        with self._write_lock(session, lambda: _try(session, "BEGIN IMMEDIATE")):
            try:
                yield
                session.run("COMMIT")
            finally:
                session.connection.rollback()
        self._stuck = False

    @contextmanager
    def _write_lock(self, session: _Session, start: Callable[[], bool] = lambda: True) -> Iterator[None]:
        """Is held around every write and checkpoint.

        Before 3.51.3, SQLite can lose commits when a checkpoint races with a write on another connection.
        """
        if session.lock and session.lock.is_deleted():
            session.lock.close()
            session.lock = None
        lock = session.lock = session.lock or _FileLock(self.path, self._lock_path)
        pauses = _lock_pauses(session)
        try:
            while not (lock.try_acquire() and start()):
                if not next(pauses, False):
                    raise TimeoutError("it is locked by another writer")
            yield
        finally:
            lock.release()

    def _connect(self, wait: float) -> _Session:
        if not self.path.exists():
            with suppress(FileExistsError):
                _create_private(self.path)
        session = _Session(self.path)
        session.wait = wait
        try:
            current = self._version(session)
            if current == 0:
                self.path.chmod(PRIVATE)
                session.all(f"PRAGMA page_size = {migrations.SQLITE_PAGE}")
            for setting in _SETTINGS:
                session.all(f"PRAGMA {setting}")
            if current == 0:
                self._create(session)
            if current < migrations.VERSION:
                with self._transaction(session):
                    migrations.migrate(session, self._version(session), migrations.SQLITE_WORDS)
        except BaseException:
            session.close()
            raise
        return session

    def _create(self, session: _Session) -> None:
        """Takes a short cut where it is safe, and leaves the rest to the migration."""
        if first(session, "PRAGMA page_size") == migrations.SQLITE_PAGE:
            # Only this lock keeps the copy from overwriting a ledger that another process has just made.
            with self._write_lock(session, lambda: _try(session, "BEGIN IMMEDIATE")):
                session.connection.rollback()
                if self._version(session) == 0:
                    migrations.copy_new_ledger(session.connection)

    def _version(self, session: _Session) -> int:
        foreign = IncompatibleLedgerError(
            f"{self.location!r} is not a feedbackbridge ledger, and was left untouched. Choose another path."
        )
        try:
            tables = {name for (name,) in session.all("SELECT name FROM sqlite_master")}
        except sqlite3.DatabaseError as error:
            # A file with our lock beside it has been a ledger, so it is a damaged one.
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB and not self._lock_path.exists():
                raise foreign from None
            raise
        if tables and "fb_meta" not in tables:
            raise foreign
        return migrations.version(session) if tables else 0


def _create_private(path: Path) -> None:
    """Raises FileExistsError if something is there."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, PRIVATE))


def _is_busy(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0)
    return isinstance(error, TimeoutError) or code & 0xFF == sqlite3.SQLITE_BUSY


def _try(session: _Session, sql: str) -> bool:
    try:
        session.run(sql)
    except sqlite3.OperationalError as error:
        if not _is_busy(error):
            raise
        return False
    return True


def _checkpoint(session: _Session) -> bool:
    """Moves the write-ahead log into the file and empties it. False if a reader still needs it."""
    return not first(session, "PRAGMA wal_checkpoint(TRUNCATE)")


def _pauses(wait: float) -> Iterator[bool]:
    """Sleeps a short, random time at each step, until `wait` is over."""
    deadline, longest = time.monotonic() + time_left(wait), 0.0002
    while time.monotonic() < deadline:
        time.sleep(longest * os.urandom(1)[0] / 255)
        longest = min(2 * longest, 0.005)
        yield True


def _lock_pauses(session: _Session) -> Iterator[bool]:
    """A crowded ledger is worth a longer wait than a stuck one."""
    for _ in range(_CROWDED):
        seen = first(session, "PRAGMA data_version")
        yield from _pauses(session.wait)
        if first(session, "PRAGMA data_version") == seen:
            return
