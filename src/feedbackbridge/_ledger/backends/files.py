"""The files beside a SQLite ledger: who may read them, and the lock that writers take turns on.

The lock is meant to rule out a race that can lose commits in SQLite before 3.51.3. Windows has none.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

PRIVATE = 0o600


def create_private(path: Path) -> None:
    """Raises FileExistsError if something is there."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, PRIVATE))


def lock_path(ledger: Path) -> Path:
    return ledger.with_name(f"{ledger.name}-lock")


class WriteLock:
    """Held around every write and checkpoint.

    Before 3.51.3, SQLite can lose commits when a checkpoint races with a write on another connection.
    It has to be a file of its own: closing any descriptor of the database drops SQLite's locks on it.
    """

    def __init__(self, ledger: Path, path: Path) -> None:
        try:
            self._descriptor = os.open(path, os.O_RDONLY)
        except FileNotFoundError:
            like = ledger.stat()
            self._descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, like.st_mode & 0o666)
            if sys.platform != "win32":
                # A command run as root must not lock the ledger's owner out.
                with suppress(PermissionError):
                    os.fchown(self._descriptor, like.st_uid, like.st_gid)

    def try_acquire(self, *, shared: bool = False) -> bool:
        if sys.platform != "win32":
            try:
                fcntl.flock(self._descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
        return True

    def close(self) -> None:
        if sys.platform != "win32":
            # Closing alone would leave it held by a subprocess that is just starting.
            fcntl.flock(self._descriptor, fcntl.LOCK_UN)
        os.close(self._descriptor)
