"""Finds memories and scopes, and says how the next search would treat a memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from ..._bridge.parts import Parts
from ..._ledger import recalls
from ..._ledger.database import Session, first
from ..._ledger.decisions import Key
from ..._ledger.feedback import outcomes
from ..._ledger.searching import snapshots
from ..._model.records import Member
from ..._search.pool import Pool
from ...bridge import Bridge, parts_of
from .._access import check_limit
from .._narrowing import AFTER_ALL, Scopes, among, reading
from .turns import RECENT_RECALLS, FoundOutcome, outcome_at
from .words import check_typed, holds, words_in

_MEMORIES_READ = 10_000
_NAMED_IN = (("fb_recall_scopes", "scope"), ("fb_recalls", "user_id"))
_MEMORIES = "SELECT source, scope, memory_id, digest, text, times_shown, last_day, copy_key FROM fb_memories"


@dataclass(frozen=True, kw_only=True)
class FoundMark:
    """A mark that stands. `Bridge.release` takes it off for good."""

    kind: str
    """`outdated` or `disputed`."""
    reason: str
    outcome_id: str | None
    """The outcome that casts it, if one does."""
    replacement_id: str | None
    replacement: str | None
    """The text of the memory that takes its place, if a search has returned that."""


@dataclass(frozen=True, kw_only=True)
class FoundMemory:
    """One text of one memory."""

    id: str
    source: str
    scope: str
    text: str | None
    times_shown: int
    withheld_by: FoundOutcome | None
    """The newest outcome that withholds it, or None if it is not withheld."""
    mark: FoundMark | None = None


class _Stored(NamedTuple):
    """A row of `_MEMORIES`."""

    source: str
    scope: str
    id: str
    digest: str
    text: str | None
    times_shown: int
    last_day: int
    copy_key: str | None


def find_memories(
    bridge: Bridge,
    *,
    scope: str | None = None,
    containing: str | None = None,
    memory_id: str | None = None,
    limit: int = 20,
) -> list[FoundMemory]:
    """Gives the memories that searches have returned, the most shown first.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only this scope's. Without it or `memory_id`, those of the scopes that were searched last.
            Up to 10,000 memories are looked at.
        containing: Only those that hold all these words, as in `find_turns`.
        memory_id: Only those with this id, the text that was seen last first.
        limit: The most memories to give.
    """
    check_typed(scope=scope, containing=containing, memory_id=memory_id)
    parts, most, words = parts_of(bridge), min(check_limit(limit), _MEMORIES_READ), words_in(containing)
    with reading(parts.ledger, by_index=True) as session:
        stored = _in_scope(session, scope) if memory_id is None else _with_id(session, memory_id, scope, most)
        holding = [each for each in stored if holds(words, each.text)]
        return [_found(parts, session, each) for each in holding[:most]]


def find_scopes(
    bridge: Bridge, *, scope: str | None = None, after: str | None = None, limit: int = 100
) -> list[str]:
    """Gives the names of the users and other scopes that have a recall, in order.

    Args:
        bridge: The bridge whose ledger is read.
        scope: Only those that these `Scopes` take.
        after: For the next page, the last name of the page before.
        limit: The most names to give.
    """
    check_typed(scope=scope, after=after)
    most, after, found = check_limit(limit), after or "", set[str]()
    patterns = scope.patterns if isinstance(scope, Scopes) else ("*",) if scope is None else (scope,)
    with reading(parts_of(bridge).ledger, by_index=True) as session:
        for pattern, (table, column) in product(patterns, _NAMED_IN):
            start = pattern.removesuffix("*")
            end = start + AFTER_ALL if pattern.endswith("*") else start
            least = f"SELECT min({column}) FROM {table} WHERE {column} <= ? AND {column}"
            # It hops from each name to the next, where DISTINCT would read every row.
            rows = session.all(
                f"""WITH RECURSIVE seen (name, n) AS (
                        SELECT ({least} {">= ?" if start > after else "> ?"}), 1
                        UNION ALL SELECT ({least} > name), n + 1 FROM seen WHERE name IS NOT NULL AND n <= ?
                    ) SELECT name FROM seen WHERE name IS NOT NULL""",
                [end, max(start, after), end, most],
            )
            found.update(name for (name,) in rows if not recalls.is_erased(name))
    return sorted(found)[:most]


def mark_at(parts: Parts, session: Session, key: Key) -> FoundMark | None:
    source, scope, memory_id, digest = key
    rows = session.all(f"{_MEMORIES} WHERE {recalls.MEMORY_VERSION}", [source, memory_id, scope, digest])
    return _found(parts, session, _Stored(*rows[0])).mark if rows else None


def _found(parts: Parts, session: Session, stored: _Stored) -> FoundMemory:
    """Asks the code that a search uses, as if that had found it alone, so that the two cannot disagree."""
    alone = [Member(stored.id, stored.scope, stored.digest, None, False, stored.copy_key or "")]
    snapshot = snapshots.read(session, stored.source, stored.scope, alone)[1]
    return FoundMemory(
        id=stored.id,
        source=stored.source,
        scope=stored.scope,
        text=stored.text,
        times_shown=stored.times_shown,
        withheld_by=outcome_at(session, snapshot.withheld.get(0, 0)),
        mark=_mark(session, parts.searches.pool(alone, [stored.text or ""], snapshot)),
    )


def _mark(session: Session, pool: Pool) -> FoundMark | None:
    if (mark := pool.marks.get(0)) is None:
        return None
    cause = outcomes.event_at(session, mark.seq) if mark.seq else None
    scope, replacement_id = pool.absent.get(0, (None, None))
    known = _with_id(session, replacement_id, scope, 1) if replacement_id else []
    return FoundMark(
        kind=mark.kind,
        reason=mark.reason,
        outcome_id=cause.id if cause and cause.kind == "outcome" else None,
        replacement_id=replacement_id,
        replacement=known[0].text if known else None,
    )


def _with_id(session: Session, memory_id: str, scope: str | None, most: int) -> list[_Stored]:
    """The text that was seen last comes first."""
    in_scope, values = among("scope", scope)
    sql = f"{_MEMORIES} WHERE source = ? AND memory_id = ? AND {in_scope} ORDER BY last_day DESC LIMIT ?"
    rows = (row for each in _sources(session) for row in session.all(sql, [each, memory_id, *values, most]))
    return sorted(map(_Stored._make, rows), key=lambda each: -each.last_day)


def _in_scope(session: Session, scope: str | None) -> list[_Stored]:
    """Gives a scope's memories, or those of the scopes searched last. The most shown comes first."""
    scopes = [scope]
    if scope is None:
        newest = session.all(f"SELECT scope FROM fb_recalls ORDER BY id DESC LIMIT {RECENT_RECALLS}")
        scopes = list(dict.fromkeys(each for (each,) in newest))
    found: list[_Stored] = []
    for each in scopes:
        if (room := _MEMORIES_READ - len(found)) <= 0:
            break
        in_scope, values = among("scope", each)
        rows = session.all(f"{_MEMORIES} WHERE {in_scope} LIMIT ?", [*values, room])
        found += [_Stored(*row) for row in rows]
    return sorted(found, key=lambda each: -each.times_shown)


def _sources(session: Session) -> Iterator[str]:
    """Steps through the key from one source to the next, where DISTINCT would read every row."""
    source = ""
    while source := first(session, "SELECT min(source) FROM fb_memories WHERE source > ?", [source]):
        yield source
