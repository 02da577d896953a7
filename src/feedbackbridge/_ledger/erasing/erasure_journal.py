"""Keeps erasures in a local file until the ledger has them, so that a crash during an outage loses none.

Each bridge has a file of its own, which exists only while it holds something, and which the bridge keeps
locked. A file that nobody has locked was left by a process that has ended.
"""

import glob
import json
import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor

from ..._model.records import new_id
from ..backends.files import PRIVATE
from .erasure_requests import Erasure


class Journal:
    """Not safe between threads. A write may raise OSError."""

    def __init__(self, prefix: Path) -> None:
        self._prefix = prefix
        self._file: BinaryIO | None = None

    def add(self, erasure: Erasure) -> None:
        self._append(erasure.to_json())

    def withdraw(self, erasure: Erasure) -> None:
        self._append(json.dumps(erasure.id))

    def keep_only(self, erasures: Collection[Erasure]) -> None:
        """Moves to a new file, since the old one names what has been erased."""
        old, self._file = self._file, None
        try:
            for erasure in erasures:
                self.add(erasure)
            if old is not None:
                Path(old.name).unlink(missing_ok=True)
        finally:
            if old is not None:
                old.close()

    def close(self) -> None:
        """Leaves the file for another bridge."""
        if self._file is not None:
            self._file.close()
            self._file = None

    def everyones(self) -> list[Erasure]:
        found: list[Erasure] = []
        for path in self._paths():
            with suppress(OSError):
                found += _read(path.read_bytes())
        return found

    def abandoned(self) -> Iterator[list[Erasure]]:
        """Yields what each abandoned file holds, and deletes that file when the caller asks for the next."""
        for path in self._paths():
            with suppress(OSError), path.open("rb") as file:
                # In a shared folder, another user must not be able to order an erasure.
                if _lock(file) and os.fstat(file.fileno()).st_uid == os.geteuid():
                    yield _read(file.read())
                    path.unlink()

    def _paths(self) -> list[Path]:
        try:
            return list(self._prefix.parent.glob(f"{glob.escape(self._prefix.name)}_*"))
        except OSError:
            return []

    def _append(self, line: str) -> None:
        if sys.platform == "win32":  # which cannot delete a file that is open
            return
        while self._file is None:
            self._prefix.parent.mkdir(0o700, parents=True, exist_ok=True)
            file = open(new_id(str(self._prefix)), "xb", 0, opener=_private)  # noqa: SIM115
            if _lock(file):
                self._file = file
            else:  # another bridge took it for an abandoned one
                file.close()
        # The line break comes first, so that a line cut short by a full disk spoils no other.
        self._file.write(f"\n{line}".encode())


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, PRIVATE)


def _lock(file: BinaryIO) -> bool:
    """False if another bridge holds the file, or has deleted it."""
    return lock_descriptor(file.fileno(), blocking=False) and os.fstat(file.fileno()).st_nlink > 0


def _read(content: bytes) -> list[Erasure]:
    """A line is an erasure, or the id of an earlier one that was withdrawn."""
    found: dict[str, Erasure] = {}
    for line in content.splitlines():
        with suppress(ValueError):
            if line.startswith(b'"'):
                found.pop(json.loads(line), None)
            else:
                erasure = Erasure.from_json(line)
                found[erasure.id] = erasure
    return list(found.values())
