"""Per-memory evidence. Every entry is kept, so that the bounded window a search reads can be refilled."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..._learning.effects import Entry
from ..._learning.windows import BUCKET_SIZES, RATER_AT, ROOM_FOR_ONE, fitting, window_of, window_with
from ..._model.records import Member, RecallRecord
from ..database import Later, Session, ask_in, stamp_of

MEMORY = "source = ? AND scope = ? AND memory_id = ?"
ENTRY_COLUMNS = "source, scope, memory_id, lane, seq, recall_id, entry"
_NO_LIMIT = 2**62
_DEEPEST = 2000  # how far back one person's flood is looked past, for the entries of others

Key = tuple[str, str, str]
"""A memory's source, scope and id."""


class Stored(NamedTuple):
    seq: int
    recall_id: str
    bucket: int
    entry: bytes
    fingerprint: bytes


class Windows:
    """Asks for what changing some memories' windows will need, so that the change needs no further read.

    If nothing is replaced, new entries are the newest and need only appending. Otherwise each window is
    made again from its entries, of which as many more are read as may be `replacing` older ones.
    """

    def __init__(self, session: Session, keys: Collection[Key], *, replacing: int) -> None:
        self.replacing = replacing
        self.packed = ask_windows(session, "fb_evidence", () if replacing else keys)
        self.entries = {key: _ask_newest(session, key, replacing) for key in (keys if replacing else ())}


def keys_of(recall: RecallRecord, memory_ids: Iterable[str]) -> set[Key]:
    return {(recall.source, recall.member(each).scope, each) for each in memory_ids if each}


def newest(session: Session, source: str, member: Member, up_to: int = _NO_LIMIT) -> list[Stored]:
    """Gives the entries that fit a memory's window, oldest first."""
    return _fitting(_ask_newest(session, (source, member.scope, member.id), 0, up_to)())


def update(
    session: Session,
    old: set[Entry],
    new: set[Entry],
    fingerprints: Mapping[str, bytes],
    windows: Windows | None,
) -> None:
    """Brings the windows up to a change of entries that has been written. `fingerprints` go by recall id."""
    removed: dict[Key, set[Stored]] = defaultdict(set)
    added: dict[Key, set[Stored]] = defaultdict(set)
    for by_key, entries in ((removed, old - new), (added, new - old)):
        for each in entries:
            by_key[each[:3]].add(
                Stored(each.seq, each.recall_id, each.bucket, each.packed, fingerprints[each.recall_id])
            )
    keys = removed.keys() | added.keys()
    changed: dict[Key, bytes] = {}
    if windows and not windows.replacing:
        packed = windows.packed()
        for key, stored in added.items():
            for one in sorted(stored):
                window = changed.get(key) or packed.get(key, b"")
                changed[key] = window_with(window, one.entry, one.fingerprint)
    elif windows:
        for key in keys & windows.entries.keys():
            if len(removed[key]) <= windows.replacing:
                changed[key] = _window({*windows.entries[key]()} - removed[key] | added[key])
    store_windows(session, "fb_evidence", changed)
    refill(session, keys - changed.keys())


def refill(session: Session, keys: Iterable[Key]) -> None:
    """Makes windows again from their memories' entries."""
    asked = {key: _ask_newest(session, key, 0) for key in keys}
    store_windows(session, "fb_evidence", {key: _window(entries()) for key, entries in asked.items()})


def ask_windows(session: Session, table: str, keys: Iterable[Key]) -> Later[dict[Key, bytes]]:
    by_scope = defaultdict(list)
    for source, scope, memory_id in keys:
        by_scope[source, scope].append(memory_id)
    sql = f"""SELECT source, scope, memory_id, entries FROM {table}
              WHERE source = ? AND scope = ? AND memory_id IN (?)"""
    asked = [ask_in(session, sql, place, ids) for place, ids in by_scope.items()]
    return lambda: {row[:3]: row[3] for rows in asked for row in rows()}


def store_windows(session: Session, table: str, windows: Mapping[Key, bytes]) -> None:
    """Every change of a window goes through here, since searches go by the stamp."""
    session.many(
        f"""INSERT INTO {table} (source, scope, memory_id, entries, stamp) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (source, scope, memory_id)
            DO UPDATE SET entries = excluded.entries, stamp = excluded.stamp""",
        [(*key, window, stamp_of(window)) for key, window in sorted(windows.items()) if window],
    )
    session.many(f"DELETE FROM {table} WHERE {MEMORY}", [key for key, each in windows.items() if not each])


def _window(entries: Iterable[Stored]) -> bytes:
    return window_of((each.entry, each.fingerprint) for each in _fitting(entries))


def _fitting(entries: Iterable[Stored]) -> list[Stored]:
    """Gives the entries that a window has room for, oldest first."""
    newest_first = sorted(entries, reverse=True)
    return [newest_first[place] for place in reversed(fitting([each.entry for each in newest_first]))]


def _ask_newest(session: Session, key: Key, spare: int, up_to: int = _NO_LIMIT) -> Later[list[Stored]]:
    rows = session.ask(_newest_sql(spare), [*key, up_to] * len(BUCKET_SIZES))
    return lambda: sorted(map(Stored._make, rows()))


@lru_cache(maxsize=16)
def _newest_sql(spare: int) -> str:
    buckets = " UNION ALL ".join(
        f"SELECT * FROM ({_bucket_sql(bucket, spare)}) b" for bucket in range(len(BUCKET_SIZES))
    )
    return f"SELECT m.*, (SELECT sketch FROM fb_recalls WHERE id = m.recall_id) FROM ({buckets}) m"


def _bucket_sql(bucket: int, spare: int) -> str:
    size, for_one = BUCKET_SIZES[bucket], ROOM_FOR_ONE[bucket]
    columns, newest_first = "seq, recall_id, lane, entry", "ORDER BY seq DESC, recall_id DESC"
    entries = f"SELECT {columns} FROM fb_marks WHERE {MEMORY} AND lane = {bucket} AND seq <= ? {newest_first}"
    if for_one == size:
        return f"{entries} LIMIT {size + spare}"
    rater = f"substr(entry, {RATER_AT + 1})"
    return f"""SELECT {columns} FROM (
            SELECT *, row_number() OVER (PARTITION BY {rater} {newest_first}) AS nth,
                row_number() OVER ({newest_first}) AS place
            FROM ({entries} LIMIT {_DEEPEST}) deepest
        ) numbered WHERE nth <= {for_one + spare} OR place <= {size + spare}
        {newest_first} LIMIT {(size + spare) * (2 + spare)}"""
