"""Remembers for a day what was erased, so that a record which some process still holds is not written later.

A tombstone is a time and a hash under the ledger's key. It names nothing.
"""

import hashlib
import time
from collections.abc import Iterable

from .. import settings
from ..database import BATCH, Session, first, select_in
from ..recalls import DAY

KEPT_SECONDS = DAY
GUARD = "INSERT INTO fb_tombstones (hash, at) SELECT hash, at FROM fb_tombstones WHERE at >= ?"
"""Does nothing unless something was erased since that time, and then fails the write that it is part of."""

Name = tuple[str, ...]
"""("scope", scope), ("source", source) or ("memory", source, id)."""


def add(session: Session, names: Iterable[Name]) -> None:
    # Also here, since a ledger that keeps its recalls for ever is never pruned.
    expired = f"SELECT hash FROM fb_tombstones WHERE at < ? LIMIT {BATCH}"
    session.run(f"DELETE FROM fb_tombstones WHERE hash IN ({expired})", [time.time() - KEPT_SECONDS])
    session.many(
        """INSERT INTO fb_tombstones (hash, at) VALUES (?, ?)
           ON CONFLICT (hash) DO UPDATE SET at = excluded.at""",
        [(each, time.time()) for each in _hashes(session, names)],
    )


def erased_since(
    session: Session, at: float, source: str | None, scopes: Iterable[str], memory_ids: Iterable[str]
) -> set[str]:
    """Gives the kinds of name that were. Call it inside the write that depends on the answer."""
    if not first(session, "SELECT 1 FROM fb_tombstones WHERE at >= ? LIMIT 1", [at]):
        return set()
    names: list[Name] = [("scope", scope) for scope in scopes]
    if source is not None:
        names += [("source", source), *(("memory", source, each) for each in memory_ids)]
    hashes = _hashes(session, names)
    found = select_in(session, "SELECT hash FROM fb_tombstones WHERE at >= ? AND hash IN (?)", [at], hashes)
    return {hashes[each][0] for (each,) in found}


def _hashes(session: Session, names: Iterable[Name]) -> dict[str, Name]:
    key = settings.key(session)
    return {
        hashlib.blake2b(ascii(name).encode(), key=key, digest_size=12).hexdigest(): name for name in names
    }
