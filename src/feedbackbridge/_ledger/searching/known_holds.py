"""A process's own copy of what is withheld, which serves while the ledger cannot be read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..._model.facts import TEXT_PART, are_copies
from ..._model.records import Event, Member
from ...errors import LedgerError
from .. import migrations, settings
from ..correcting.facts import WITHHELD
from ..database import Database, Session
from ..recalls import ANY_TEXT

EVERY_SECONDS = 10.0
_MOST = 100_000
_OF_FORMAT_1 = "(SELECT source, scope, memory_id, digest, NULL AS copy_key, seq FROM fb_holds) withheld"


class _Hold(NamedTuple):
    source: str
    scope: str
    memory_id: str
    digest: str
    copy_key: str | None
    seq: int

    def covers(self, member: Member) -> bool:
        """Is asked only of a member with its digest or its text. It goes by the rules of snapshots.py."""
        return member.id == self.memory_id or not self.copy_key or are_copies(self.copy_key, member.copy_key)


_Index = dict[tuple[str, str, str], frozenset[_Hold]]
"""By source, scope, and either the digest or the text's part of the copy key."""


class _Copy(NamedTuple):
    by_text: _Index
    holds: int = 0
    total: int = 0
    """The sum of their seqs. With the count, it shows whether any have ended."""
    last_seq: int = 0


class KnownHolds:
    """Takes no lock: an entry is only ever replaced whole, and the next refresh mends a lost one."""

    def __init__(self, database: Database, on_source: Callable[[str], None]) -> None:
        self._database, self._on_source = database, on_source
        self._copy = _Copy({})
        self._noted: _Index = {}
        """What this process has learned since its last refresh."""

    def among(self, source: str, pool: Sequence[Member]) -> dict[int, int]:
        """Gives the index of each withheld member, with the seq of its verdict."""
        return {
            place: hold.seq
            for place, member in enumerate(pool)
            for index in (self._copy.by_text, self._noted)
            for key in (member.digest, ANY_TEXT + member.id, member.copy_key[:TEXT_PART])
            for hold in index.get((source, member.scope, key), ())
            if hold.covers(member)
        }

    def note_search(self, source: str, pool: Sequence[Member], withheld: Mapping[int, int]) -> None:
        for place, seq in withheld.items():
            if seq > self._copy.last_seq:
                each = pool[place]
                self._add(self._noted, [_Hold(source, each.scope, each.id, each.digest, each.copy_key, seq)])

    def ask_outcome(self, session: Session, outcome: Event) -> Callable[[], None]:
        """Asks for the holds that an outcome has made. Call what it gives once they are committed."""
        if outcome.verdict not in ("wrong", "stale") and outcome.correction is None:
            return lambda: None
        rows = session.ask(f"SELECT * FROM {WITHHELD} WHERE seq = ?", [outcome.seq])
        return lambda: self._add(self._noted, map(_Hold._make, rows()))

    def refresh(self) -> None:
        """Keeps the copy that it has if the ledger cannot be read."""
        with suppress(LedgerError), self._database.read() as session:
            self._read(session, WITHHELD)

    def salvage(self) -> bytes | None:
        """Reads a ledger that cannot be opened for use, as on a full disk. Gives its key if that works."""
        with suppress(LedgerError), self._database.read_as_found() as session:
            self._read(session, WITHHELD if migrations.version(session) > 1 else _OF_FORMAT_1)
            return settings.key(session)
        return None

    def _add(self, index: _Index, holds: Iterable[_Hold]) -> None:
        for hold in holds:
            self._on_source(hold.source)
            for text in (hold.digest, hold.copy_key[:TEXT_PART]) if hold.copy_key else (hold.digest,):
                key = hold.source, hold.scope, text
                index[key] = index.get(key, frozenset()) | {hold}

    def _read(self, session: Session, table: str) -> None:
        copy, noted = self._copy, self._noted.copy()
        [(holds, total, last_seq)] = session.all(f"SELECT count(*), sum(seq), max(seq) FROM {table}")
        newest = f"SELECT * FROM {table} WHERE seq > ? ORDER BY seq DESC LIMIT {_MOST}"
        index, rows = copy.by_text, session.all(newest, [copy.last_seq])
        expected = copy.holds + len(rows), copy.total + sum(row[-1] for row in rows)
        if copy.holds and expected != (holds, total or 0):
            index, rows = {}, session.all(newest, [0])
        self._add(index, map(_Hold._make, rows))
        self._copy = _Copy(index, holds, int(total or 0), last_seq or 0)
        for key, old in noted.items():
            if self._noted.get(key) is old:
                self._noted.pop(key, None)
