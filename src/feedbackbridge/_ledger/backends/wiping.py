"""Zeroes the unused bytes of a SQLite file where they lie, which no SQL statement can do.

`secure_delete` zeroes a row, but not the copies of it that were left when it moved between pages. VACUUM
drops those, but holds up every writer for a time that grows with the file.

Wipe only inside a read that began while the write-ahead log was empty. That read sees each
page in the file itself, so SQLite writes nothing there until it ends, and other writers go on in the log.
The layouts are those of SQLite's documented file format.
"""

import os
import sqlite3
import struct
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..database import Session, first

_PAGES_AT_ONCE = 32
_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By the first byte of a b-tree's page."""
_MOST_PAGES = 2**25
"""Other pages start with a page's number. Below this, none can be taken for a b-tree's."""
_descriptors: list[int] = []
"""Never closed: that would drop the locks of every SQLite connection that this process has to the file."""


def is_possible(session: Session) -> bool:
    """Not with auto-vacuum, whose own pages start as a b-tree's do."""
    is_plain = not first(session, "PRAGMA auto_vacuum") and first(session, "PRAGMA page_count") < _MOST_PAGES
    return is_plain and sys.platform != "win32"


class Wiper:
    def __init__(self, path: Path, inode: int, page_size: int) -> None:
        self._file, self._log, self._page_size = _descriptor(path), Path(f"{path.resolve()}-wal"), page_size
        if os.fstat(self._file).st_ino != inode:
            raise OSError("the file was replaced while it was open")

    def log_is_empty(self) -> bool:
        return not self._log.stat().st_size

    def pages_in_log(self) -> set[int]:
        with self._log.open("rb") as log:
            frames = range(32, os.fstat(log.fileno()).st_size, 24 + self._page_size)
            return {int.from_bytes(os.pread(log.fileno(), 4, start)) for start in frames}

    def wipe(self, pages: set[int] | None = None) -> None:
        """Takes these pages, or all. The first holds only the schema, and is left alone."""
        free, count = self._free_pages(), os.fstat(self._file).st_size // self._page_size
        if pages is None:
            for number in range(2, count + 1, _PAGES_AT_ONCE):
                self._wipe_run(number, _PAGES_AT_ONCE, free)
        for number in sorted(pages or ()):
            if number > 1:
                self._wipe_run(number, 1, free)
        os.fsync(self._file)

    def _read(self, number: int, count: int = 1) -> bytes:
        return os.pread(self._file, count * self._page_size, (number - 1) * self._page_size)

    def _free_pages(self) -> dict[int, int]:
        """Gives where the unused part of each begins. They hold text only if another program freed them."""
        free: dict[int, int] = {}
        trunk, total = struct.unpack_from(">II", self._read(1), 32)
        with suppress(struct.error):
            while trunk and trunk not in free:
                following, count = struct.unpack_from(">II", page := self._read(trunk))
                free |= dict.fromkeys(struct.unpack_from(f">{count}I", page, 8), 0) | {trunk: 8 + 4 * count}
                trunk = following
        if len(free) != total:
            raise sqlite3.DatabaseError("the file is damaged")
        return free

    def _wipe_run(self, number: int, count: int, free: dict[int, int]) -> None:
        found, size = self._read(number, count), self._page_size
        wiped = bytearray(found)
        for n in range(len(found) // size):
            page = memoryview(wiped)[n * size : (n + 1) * size]
            for start, end in [(free[number + n], size)] if number + n in free else _unused(page):
                page[start:end] = bytes(end - start)
        if wiped != found and os.pwrite(self._file, wiped, (number - 1) * size) < len(wiped):
            raise OSError("the disk took only part of a write")


def _unused(page: memoryview) -> list[tuple[int, int]]:
    """Gives the gap between a b-tree page's pointers and its cells, and the free blocks among those."""
    if not (header := _HEADER_SIZES.get(page[0])):
        return []
    block, cells, content = struct.unpack_from(">HHH", page, 1)
    ranges = [(header + 2 * cells, content or 2**16)]
    while ranges[-1][1] <= block <= len(page) - 4:
        following, length = struct.unpack_from(">HH", page, block)
        ranges.append((block + 4, block + max(length, 4)))
        block = following
    # What a damaged page calls unused may be somebody's rows.
    is_sound = not block and all(start <= end <= len(page) for start, end in ranges)
    if not is_sound or np.frombuffer(page, ">u2", cells, header).min(initial=0xFFFF) < content:
        raise sqlite3.DatabaseError("the file is damaged")
    return ranges


def _descriptor(path: Path) -> int:
    for each in _descriptors:
        with suppress(OSError):  # a program may close all descriptors when it becomes a daemon
            if os.path.samestat(os.fstat(each), path.stat()):
                return each
    _descriptors.append(opened := os.open(path, os.O_RDWR))
    return opened
