"""Stores the judge's replies under a keyed hash of what it was asked, and counts its calls.

A reply holds positions and times, and never a text. Its row is made before the call and only updated
after it, so a reply that arrives after an erasure has nowhere to go.
"""

import hashlib
import time
from collections.abc import Sequence
from typing import NamedTuple

from .. import settings
from ..database import Session
from ..recalls import DAY


class Subject(NamedTuple):
    """Whose texts a question holds, and since when this process has had them."""

    source: str
    scope: str
    """The reply is stored under this scope, and erased with it."""
    since: float
    memory_ids: Sequence[str] = ()
    other_scopes: Sequence[str] = ()


class Usage(NamedTuple):
    calls: int = 0
    characters: int = 0
    failures: int = 0
    skipped: int = 0
    seconds: float = 0.0


def key_of(session: Session, question: object) -> str:
    return hashlib.blake2b(ascii(question).encode(), key=settings.key(session), digest_size=16).hexdigest()


def look_up(session: Session, key: str) -> tuple[str | None, bool]:
    """Gives the stored reply, if there is one, and whether some worker has the question in hand."""
    rows = session.all(
        "SELECT reply FROM fb_readings WHERE id = ? AND (until IS NULL OR until > ?)", [key, time.time()]
    )
    return (rows[0][0], rows[0][0] is None) if rows else (None, False)


def claim(session: Session, key: str, subject: Subject, seconds: float) -> None:
    """Call in the write in which `look_up` found nothing. The claim of a worker that dies runs out."""
    now = time.time()
    session.run("DELETE FROM fb_readings WHERE id = ?", [key])
    session.run(
        "INSERT INTO fb_readings (id, source, scope, at, until) VALUES (?, ?, ?, ?, ?)",
        [key, subject.source, subject.scope, now, now + seconds],
    )


def settle(session: Session, key: str, reply: str | None, until: float | None) -> str | None:
    """Ends a claim. A reply stands `until` then or for good, and is given back unless its row was erased."""
    if reply is None:
        session.run("DELETE FROM fb_readings WHERE id = ? AND reply IS NULL", [key])
        return None
    session.run("UPDATE fb_readings SET reply = ?, until = ? WHERE id = ?", [reply, until, key])
    return reply if session.all("SELECT 1 FROM fb_readings WHERE id = ?", [key]) else None


def count(session: Session, usage: Usage, *, replied: bool = False, failure: str | None = None) -> None:
    now = time.time()
    sums = ", ".join(f"{name} = fb_judge_calls.{name} + excluded.{name}" for name in Usage._fields)
    latest = ", ".join(
        f"{name} = coalesce(excluded.{name}, fb_judge_calls.{name})"
        for name in ("replied_at", "failed_at", "failure")
    )
    session.run(
        f"""INSERT INTO fb_judge_calls (day, {", ".join(Usage._fields)}, replied_at, failed_at, failure)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (day) DO UPDATE SET {sums}, {latest}""",
        [int(now // DAY), *usage, now if replied else None, now if failure else None, failure],
    )
