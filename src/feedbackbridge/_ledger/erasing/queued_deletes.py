"""What is kept of erased memories that their vendor may go on returning, because its deletes are queued.

Each row is only a hash. One kind says that a memory or a scope is being deleted, so that its text is not
stored again, and it expires. The other says that a memory was withheld, and it stays in case the delete
never finishes. That hash takes in the memory's id, so it cannot affect a memory that is added later.
"""

import hashlib
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..._model.records import Member
from .. import owners
from ..database import Session, select_in
from ..recalls import ANY_TEXT, DAY
from .erasure_requests import Erasure

_LONGEST_DELETE = 7 * DAY
_MEMORIES = "SELECT memory_id FROM fb_memories WHERE source = ?"
_HOLDS = "SELECT memory_id, digest FROM fb_holds WHERE source = ?"
# A hold is on a text, and so also on the copies of it that have other ids.
_COPIES = """SELECT memory_id, digest FROM fb_memories m WHERE source = ? AND EXISTS (
    SELECT 1 FROM fb_holds h WHERE h.source = m.source AND h.scope = m.scope AND h.digest = m.digest)"""


class Deleted(NamedTuple):
    """Indices into a pool."""

    all: set[int]
    withheld: set[int]


def rows_for(session: Session, erasure: Erasure) -> list[tuple[str, float | None]]:
    """Call it before erasing."""
    source, memory_ids = erasure.source or "", erasure.memory_ids
    scopes = [
        name
        for name in erasure.scopes
        if not (erasure.personal and owners.names_no_user(session, source, name))
    ]

    def find(sql: str) -> set[tuple[str, ...]]:
        if erasure.everything:
            return set(session.all(sql, [source]))
        in_scopes = select_in(session, f"{sql} AND scope IN (?)", [source], scopes)
        return {*in_scopes, *select_in(session, f"{sql} AND memory_id IN (?)", [source], memory_ids)}

    deleted = {_hash(source, "memory", each) for each in (*memory_ids, *(row[0] for row in find(_MEMORIES)))}
    if not erasure.vendor_reuses_scopes:  # any memory that is later found in them counts as deleted
        deleted |= {_hash(source, "scope", each) for each in scopes}
    # A hash that withholds for good is not needed beside a hold that stays.
    holds = set() if erasure.unconfirmed else find(_HOLDS) | find(_COPIES)
    withheld = {_hash(source, "withheld", *row) for row in holds}
    until = time.time() + _LONGEST_DELETE
    return [*((each, until) for each in sorted(deleted)), *((each, None) for each in sorted(withheld))]


def note(session: Session, rows: Sequence[tuple[str, float | None]]) -> None:
    session.many(
        """INSERT INTO fb_queued_deletes (hash, expires) VALUES (?, ?)
           ON CONFLICT (hash) DO UPDATE SET expires = excluded.expires""",
        rows,
    )


def among(session: Session, source: str, pool: Sequence[Member]) -> Deleted:
    hashes = [_hashes_of(source, each.id, each.scope, each.digest) for each in pool]
    sql = "SELECT hash FROM fb_queued_deletes WHERE (expires IS NULL OR expires > ?) AND hash IN (?)"
    found = {row[0] for row in select_in(session, sql, [time.time()], set().union(*hashes))}
    return Deleted(
        {n for n, each in enumerate(hashes) if not found.isdisjoint(each[:2])},
        {n for n, each in enumerate(hashes) if not found.isdisjoint(each[2:])},
    )


@lru_cache(maxsize=16_384)
def _hashes_of(source: str, memory_id: str, scope: str, digest: str) -> tuple[str, ...]:
    """Two that would say that the memory is being deleted, and two that it was withheld."""
    withheld = (_hash(source, "withheld", memory_id, each) for each in (digest, ANY_TEXT + memory_id))
    return _hash(source, "memory", memory_id), _hash(source, "scope", scope), *withheld


def _hash(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=16).hexdigest()
