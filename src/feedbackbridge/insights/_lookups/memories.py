"""Finds turns and memories. Each query follows an index and has a limit, whatever the ledger's size."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from ..._ledger.correcting import corrections, facts
from ..._ledger.database import Session, first, select_in
from ..._ledger.feedback import outcomes
from ..._ledger.searching import recalls, snapshots
from ..._model.records import Event, Member, RecallRecord, Snapshot
from ..._model.say import Address
from .. import _narrowing as narrowing
from .._narrowing import AFTER_ALL, Scopes
from .._narrowing import Selection

RECENT_RECALLS = 2_000
MEMORIES_READ = 10_000
_NEWEST_OUTCOMES = 50

_HEADS = """SELECT r.id, r.query, s.answer, s.followup FROM ({chosen} ORDER BY 1 DESC LIMIT ?) c
            JOIN fb_recalls r ON r.id = c.id LEFT JOIN fb_signals s ON s.recall_id = r.id"""
_NAMED_IN = (("fb_recall_scopes", "scope"), ("fb_recalls", "user_id"))
_MEMORIES = "SELECT source, scope, memory_id, digest, text, times_shown, last_day, copy_key FROM fb_memories"


class Head(NamedTuple):
    """Enough of a recall to tell whether it is wanted."""

    id: str
    query: str | None
    answer: str | None
    followup: str | None


class StoredMemory(NamedTuple):
    source: str
    scope: str
    id: str
    digest: str
    text: str | None
    times_shown: int
    last_day: int
    copy_key: str | None

    @property
    def member(self) -> Member:
        return Member(self.id, self.scope, self.digest, None, False, self.copy_key or "")


class Report(NamedTuple):
    """An outcome with what it is about."""

    event: Event
    recall_ids: tuple[str, ...]
    memory_ids: tuple[str, ...]
    standing: bool


def newest_heads(session: Session, chosen: Selection, before: str | None, most: int) -> list[Head]:
    """Gives the newest recalls that pass the filters."""
    # Only the scope or the few recalls may lead the query, which otherwise walks back by id.
    source = narrowing.among("r.source || ''", chosen.source)
    rest = f"r.at + 0 >= ? AND r.at + 0 < ? AND {source.text}"
    values = [before or AFTER_ALL, chosen.since, min(chosen.until, 1e15), *source.values]
    by_id = f"SELECT r.id FROM fb_recalls r WHERE r.id < ? AND {rest}"
    if chosen.scope is not None and not isinstance(chosen.scope, Scopes):
        in_scope = f"""SELECT s.recall_id AS id FROM fb_recall_scopes s CROSS JOIN fb_recalls r
                       WHERE r.id = s.recall_id AND s.recall_id < ? AND {rest} AND s.scope = ?"""
        queries, narrowed = [in_scope, f"{by_id} AND r.user_id = ?"], [chosen.scope]
    else:
        taken, narrowed = narrowing.takes(chosen.scope)
        if few := narrowing.few_recalls(session, chosen.scope, chosen.source):
            taken, narrowed = f"{taken} AND r.id IN ({few.text})", narrowed + few.values
        queries = [f"{by_id} AND {taken}"]
    rows = [
        row for sql in queries for row in session.all(_HEADS.format(chosen=sql), [*values, *narrowed, most])
    ]
    return [Head(*row) for _, row in sorted({row[0]: row for row in rows}.items(), reverse=True)[:most]]


def turns_starting(session: Session, prefix: str, most: int) -> list[Address]:
    sql = """SELECT DISTINCT t.turn_id, coalesce(r.user_id, '') FROM (
                 SELECT * FROM fb_turns WHERE turn_id >= ? AND turn_id < ? ORDER BY turn_id LIMIT ?
             ) t JOIN fb_recalls r ON r.id = t.recall_id ORDER BY 1, 2"""
    rows = session.all(sql, [prefix, prefix + AFTER_ALL, RECENT_RECALLS])
    named = {turn_id for turn_id, user in rows if user}
    return [Address(turn_id, user, exact=True) for turn_id, user in rows if user or turn_id not in named][
        :most
    ]


def recalls_rated_by(session: Session, outcome_id: str) -> list[RecallRecord]:
    sql = "SELECT DISTINCT v.recall_id FROM fb_events e JOIN fb_votes v ON v.seq = e.seq WHERE e.id = ?"
    return recalls.load_all(session, [recall_id for (recall_id,) in session.all(sql, [outcome_id])])


def signals(session: Session, recall_ids: Sequence[str]) -> list[tuple[Any, ...]]:
    """For each recall that has one: its id, the used pool indices as JSON, answer, follow-up and reaction."""
    sql = "SELECT recall_id, used, answer, followup, reaction FROM fb_signals WHERE recall_id IN (?)"
    return sorted(select_in(session, sql, [], recall_ids))


def reports_on(session: Session, recall_ids: Sequence[str], including: str) -> list[Report]:
    """Gives the newest outcomes on these recalls, newest first, and the one with the id `including`."""
    seqs = select_in(session, "SELECT DISTINCT seq FROM fb_votes WHERE recall_id IN (?)", [], recall_ids)
    wanted = {seq for (seq,) in sorted(seqs)[-_NEWEST_OUTCOMES:]}
    wanted.add(first(session, "SELECT seq FROM fb_events WHERE id = ?", [including]) or 0)
    return [report for seq in sorted(wanted, reverse=True) if (report := report_at(session, seq))]


def report_at(session: Session, seq: int) -> Report | None:
    if not seq or (event := outcomes.event_at(session, seq)) is None:
        return None
    votes = session.all(
        """SELECT v.recall_id, v.memory_id, l.seq FROM fb_votes v LEFT JOIN fb_live_votes l
           ON l.recall_id = v.recall_id AND l.rater = ? AND l.memory_id = v.memory_id AND l.seq = v.seq
           WHERE v.seq = ? ORDER BY v.recall_id, v.memory_id""",
        [event.rater, seq],
    )
    stands = _correction_stands(session, event) if event.correction else None
    return Report(
        event,
        recall_ids=tuple(dict.fromkeys(recall_id for recall_id, _, _ in votes)),
        memory_ids=tuple(dict.fromkeys(memory_id for _, memory_id, _ in votes if memory_id)),
        standing=any(live for _, _, live in votes) if stands is None else stands,
    )


def _correction_stands(session: Session, event: Event) -> bool | None:
    """A correction outlasts its votes, until it is undone or replaced. None if it is only a vote's note."""
    [(applied, stands, replaced)] = session.all(
        f"""SELECT EXISTS (SELECT 1 FROM fb_corrections WHERE seq = e.seq), {facts.stands("e.seq")},
                EXISTS (SELECT 1 FROM fb_replacements r
                        WHERE r.seq = e.seq AND r.hides = 1 AND {facts.stands("r.later")})
            FROM fb_events e WHERE e.seq = ?""",
        [event.seq],
    )
    return bool(stands and not replaced) if applied or event.verdict == "correction" else None


def snapshot(session: Session, source: str, pool: Sequence[Member]) -> Snapshot:
    return snapshots.read(session, source, pool[0].scope, pool)[1]


def withheld_now(session: Session, source: str, pool: Sequence[Member]) -> dict[int, int]:
    """Gives each pool index that a search would withhold now, with the seq of the outcome behind that."""
    return dict(snapshot(session, source, pool).withheld) if pool else {}


def pool_with_copy_keys(session: Session, recall: RecallRecord) -> list[Member]:
    stored = zip(recall.pool, corrections.copy_keys_and_texts(session, recall), strict=True)
    return [member._replace(copy_key=copy_key or "") for member, (copy_key, _) in stored]


def memories_with_id(session: Session, memory_id: str, scope: str | None, most: int) -> list[StoredMemory]:
    in_scope, values = narrowing.among("scope", scope)
    sql = f"{_MEMORIES} WHERE source = ? AND memory_id = ? AND {in_scope} ORDER BY last_day DESC LIMIT ?"
    return [
        StoredMemory(*row)
        for source in _sources(session)
        for row in session.all(sql, [source, memory_id, *values, most])
    ]


def memory_at(session: Session, source: str, scope: str, memory_id: str, digest: str) -> StoredMemory | None:
    rows = session.all(f"{_MEMORIES} WHERE {recalls.MEMORY_VERSION}", [source, memory_id, scope, digest])
    return StoredMemory(*rows[0]) if rows else None


def memories_in(session: Session, scope: str | None) -> list[StoredMemory]:
    """Gives a scope's memories, or those of the scopes searched last, up to `MEMORIES_READ` in all."""
    scopes = [scope]
    if scope is None:
        newest = session.all(f"SELECT scope FROM fb_recalls ORDER BY id DESC LIMIT {RECENT_RECALLS}")
        scopes = list(dict.fromkeys(each for (each,) in newest))
    found: list[StoredMemory] = []
    for each in scopes:
        if (room := MEMORIES_READ - len(found)) <= 0:
            break
        in_scope, values = narrowing.among("scope", each)
        rows = session.all(f"{_MEMORIES} WHERE {in_scope} LIMIT ?", [*values, room])
        found += [StoredMemory(*row) for row in rows]
    return found


def names(session: Session, scope: str | None, after: str, most: int) -> list[str]:
    """Gives, in order, the users and scopes that searches have named. It hops from each to the next."""
    patterns = scope.patterns if isinstance(scope, Scopes) else ("*",) if scope is None else (scope,)
    found: set[str] = set()
    for pattern, (table, column) in product(patterns, _NAMED_IN):
        start = pattern.removesuffix("*")
        end = start + AFTER_ALL if pattern.endswith("*") else start
        least = f"SELECT min({column}) FROM {table} WHERE {column} <= ? AND {column}"
        rows = session.all(
            f"""WITH RECURSIVE seen (name, n) AS (
                    SELECT ({least} {">= ?" if start > after else "> ?"}), 1
                    UNION ALL SELECT ({least} > name), n + 1 FROM seen WHERE name IS NOT NULL AND n <= ?
                ) SELECT name FROM seen WHERE name IS NOT NULL""",
            [end, max(start, after), end, most],
        )
        found.update(name for (name,) in rows if not recalls.is_erased(name))
    return sorted(found)[:most]


def _sources(session: Session) -> Iterator[str]:
    """Steps through the key from one source to the next, where DISTINCT would read every row."""
    source = ""
    while source := first(session, "SELECT min(source) FROM fb_memories WHERE source > ?", [source]):
        yield source
