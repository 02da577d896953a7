"""Keeps concurrent writers apart on PostgreSQL. A writer that has the whole ledger to itself needs none.

To rule out deadlock, a writer locks in this order: recalls, memories, the outbox. It draws its seq after
locking its memories, so that each memory's evidence arrives in the order of the log.
"""

import zlib
from collections.abc import Collection

from ..database import Later, Session

_ANY_MEMORY, _MEMORY, _OUTBOX, _TRAINING = (int.from_bytes(b"fbl" + bytes([n])) for n in range(4))
_MOST_LOCKS = 200
"""A writer with more memories locks them all at once, since the server's table of locks is small."""
_IN_FLIGHT = int.from_bytes(b"fbs") << 40
"""Plus a seq, a shared lock that says: a writer with some later seq has not committed yet."""
_SETTLED = f"""
    SELECT CASE WHEN pg_try_advisory_xact_lock({_TRAINING}, 0) THEN (
        SELECT least(min(key) - {_IN_FLIGHT}, {2**40}) FROM (
            SELECT (CAST(classid AS BIGINT) << 32) + CAST(objid AS BIGINT) AS key FROM pg_locks
            WHERE locktype = 'advisory' AND objsubid = 1 AND pid <> pg_backend_pid()
                AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        ) theirs WHERE key >= {_IN_FLIGHT}
    ) END"""


def for_update(session: Session) -> str:
    """Gives the ending for a SELECT of recalls that locks them."""
    return "ORDER BY id FOR UPDATE" if session.concurrent else ""


def lock_memories(session: Session, keys: Collection[tuple[str, str, str]]) -> None:
    if not session.concurrent:
        return
    if len(keys) > _MOST_LOCKS:
        session.run(f"SELECT pg_advisory_xact_lock({_ANY_MEMORY}, 0)")
        return
    numbers = sorted({zlib.crc32(ascii(tuple(key)).encode()) >> 1 for key in keys})
    each = "".join(f", pg_advisory_xact_lock({_MEMORY}, ?)" for _ in numbers)
    session.run(f"SELECT pg_advisory_xact_lock_shared({_ANY_MEMORY}, 0){each}", numbers)


def lock_outbox(session: Session) -> None:
    if session.concurrent:
        session.run(f"SELECT pg_advisory_xact_lock({_OUTBOX}, 0)")


def release_before_disk(session: Session) -> None:
    """Commits without waiting for the disk, as a search does. A crash of the server may lose the write."""
    if session.concurrent:
        session.run("SET LOCAL synchronous_commit = off")


def ask_seq(session: Session) -> Later[int]:
    """Draws the next seq. Call `take_seq` if it is used.

    A seq is the sum of a counter and a sequence, and never comes round again, whatever erasure removes.
    A lone writer raises the counter, which a rollback undoes. Concurrent ones draw from the sequence.
    """
    if session.concurrent:
        session.run(f"SELECT pg_advisory_xact_lock_shared({_IN_FLIGHT} + seq) FROM fb_last_seq")
        rows = session.ask("SELECT CAST(value AS BIGINT) + nextval('fb_seq') FROM fb_meta WHERE name = 'seq'")
    else:
        rows = session.ask("SELECT seq + 1 FROM fb_last_seq")
    return lambda: int(rows()[0][0])


def take_seq(session: Session) -> None:
    if not session.concurrent:
        session.run("UPDATE fb_meta SET value = CAST(CAST(value AS BIGINT) + 1 AS TEXT) WHERE name = 'seq'")


def try_training(session: Session) -> Later[float]:
    """Tries for the right to train, and gives the seq up to which no other writer is still at work.

    That is 0 if another is training. Call it after `ask_seq`, and train no further than that seq.
    """
    if not session.concurrent:
        return lambda: float("inf")
    rows = session.ask(_SETTLED)
    return lambda: rows()[0][0] or 0
