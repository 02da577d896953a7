"""What is to be erased, and where it is noted until all of it is gone: a table, and before that a file."""

import glob
import json
import os
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor

from ..._model.records import new_id
from ..._runtime.telemetry import RareWarnings
from ..._runtime.workers import importing
from ..backends.sqlite import PRIVATE
from ..database import Session, first, run_in


@dataclass(frozen=True)
class Erasure:
    source: str | None
    """The source whose vendor deleted something. None for `bridge.erase`, which covers every source."""
    scopes: Sequence[str] = ()
    memory_ids: Sequence[str] = ()
    everything: bool = False
    vendor_queues: bool = False
    """The vendor may go on returning what it is deleting."""
    vendor_reuses_scopes: bool = True
    unconfirmed: bool = False
    """The vendor never answered, and may have kept it all. What is withheld must then stay so."""
    staff: bool = False
    """It also takes what was said under that name as staff, and a scope of that name that is no user's."""
    personal: bool = False
    """What the vendor deleted is a user's."""
    only_answers: bool = False
    """The memories are gone, and what is left is to find the answers and follow-ups that may quote them."""
    rewrite_up_to: float = 0
    """Set once the rows are gone: the size in bytes up to which a SQLite file is then rewritten."""
    id: str = field(default_factory=lambda: new_id("er"))
    at: float = field(default_factory=lambda: time.time())

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str | bytes) -> "Erasure":
        """Raises ValueError for anything that `to_json` did not write."""
        return _validator()(json.loads(text))


@cache
def _validator() -> Callable[[object], Erasure]:
    with importing:
        from pydantic import TypeAdapter  # slow to load, and seldom needed

        return TypeAdapter(Erasure).validate_python


def add(session: Session, erasures: Collection[Erasure]) -> None:
    session.many(
        "INSERT INTO fb_erasures (id, request) VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(each.id, each.to_json()) for each in erasures],
    )


def listed(session: Session) -> list[Erasure]:
    found = []
    for (text,) in session.all("SELECT request FROM fb_erasures ORDER BY id"):
        with suppress(ValueError):  # an edited log can bring in anything, which must not hold up the rest
            found.append(Erasure.from_json(text))
    return found


def is_listed(session: Session, erasure: Erasure) -> bool:
    return bool(first(session, "SELECT 1 FROM fb_erasures WHERE id = ?", [erasure.id]))


def remove(session: Session, erasures: Collection[Erasure]) -> None:
    run_in(session, "DELETE FROM fb_erasures WHERE id IN (?)", [each.id for each in erasures])


class Journal:
    """Keeps erasures in a local file until the ledger has them, so that a crash in an outage loses none.

    Each bridge has a file of its own, which exists only while it holds something, and which the bridge keeps
    locked. A file that nobody has locked was left by a process that has ended.

    Not safe between threads.
    """

    def __init__(self, prefix: Path) -> None:
        self._prefix, self._warnings = prefix, RareWarnings()
        self._file: BinaryIO | None = None
        self._held: dict[str, Erasure] = {}

    def add(self, erasure: Erasure) -> None:
        self._held[erasure.id] = erasure
        self._append(erasure.to_json())

    def withdraw(self, erasure: Erasure) -> None:
        self._held.pop(erasure.id, None)
        if self._held:
            self._append(json.dumps(erasure.id))
        else:
            self.remove([])

    def remove(self, erasures: Collection[Erasure]) -> None:
        """Moves the rest to a new file, since the old one names what is being erased."""
        for each in erasures:
            self._held.pop(each.id, None)
        old, self._file = self._file, None
        if old is not None:
            with old, suppress(OSError):
                if all(self._append(each.to_json()) for each in self._held.values()):
                    Path(old.name).unlink()

    def close(self) -> None:
        """Leaves the file for another bridge."""
        if self._file is not None:
            self._file.close()
        self._file, self._held = None, {}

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
        # Unlike that of a Path, this one passes over a folder that cannot be read.
        return [*map(Path, glob.glob(f"{glob.escape(str(self._prefix))}_*"))]  # noqa: PTH207

    def _append(self, line: str) -> bool:
        if sys.platform == "win32":  # which cannot delete a file that is open
            return False
        try:
            while self._file is None:
                self._prefix.parent.mkdir(0o700, parents=True, exist_ok=True)
                file = open(new_id(str(self._prefix)), "xb", 0, opener=partial(os.open, mode=PRIVATE))  # noqa: SIM115
                if _lock(file):
                    self._file = file
                else:  # another bridge took it for an abandoned one
                    file.close()
            # The line break comes first, so that a line cut short by a full disk spoils no other.
            self._file.write(f"\n{line}".encode())
        except OSError as error:
            self._warnings.warn(f"An erasure could not be noted on disk, so a crash might lose it: {error}")
            return False
        return True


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
