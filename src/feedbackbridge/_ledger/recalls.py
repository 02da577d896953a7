"""Recalls in the log: how they are written, and found again by recall id or turn id."""

import json
import math
import struct
from collections.abc import Sequence
from typing import Any

from .._model.records import ERASED as ERASED
from .._model.records import Member, RecallRecord
from .._model.validation import quote
from ..errors import UnknownTargetError
from .database import Batch, Row, Session, first, insert, run_in, select_in

COLUMNS = (
    "id, at, source, scope, turn_id, arm, query, seen_seq, ranking, account, route, context, sketch, pool, "
    "trace"
)
LINK_TURN = "INSERT INTO fb_turns (turn_id, recall_id) VALUES (?, ?) ON CONFLICT DO NOTHING"
MEMORY_VERSION = "source = ? AND memory_id = ? AND scope = ? AND digest = ?"
UNRATED = "NOT EXISTS (SELECT 1 FROM fb_votes v WHERE v.recall_id = r.id)"
ANY_TEXT = "#"
"""Before its id, the digest of a memory that came without text."""
DAY = 86_400

_NAMES = COLUMNS.split(", ")
_INSERT = insert("fb_recalls", COLUMNS)
_LEAVE_SCOPE = "DELETE FROM fb_recall_scopes WHERE scope = ? AND recall_id = ?"
_COUNT_SHOWN = """
    INSERT INTO fb_memories (source, memory_id, scope, digest, times_shown, last_day, text)
    VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (source, memory_id, scope, digest) DO UPDATE SET
        times_shown = fb_memories.times_shown + excluded.times_shown,
        last_day = excluded.last_day,
        text = coalesce(fb_memories.text, excluded.text)
    WHERE excluded.times_shown > 0 OR excluded.last_day > fb_memories.last_day
        OR (fb_memories.text IS NULL AND excluded.text IS NOT NULL)
"""
_to_json = json.JSONEncoder(separators=(",", ":")).encode


def to_row(recall: RecallRecord) -> Row:
    return (
        *(recall.id, recall.at, recall.source, recall.scope, recall.turn_id, recall.arm, recall.query),
        *(recall.seen_seq, recall.ranking, recall.account, recall.route and _to_json(recall.route)),
        *(_to_json(recall.context), recall.fingerprint, _pack(recall), recall.trace),
    )


def from_row(row: Row) -> RecallRecord:
    fields: dict[str, Any] = dict(zip(_NAMES, row, strict=True))
    fields.update(
        _unpack(fields["pool"], fields["scope"]),
        fingerprint=fields.pop("sketch"),
        route=fields["route"] and json.loads(fields["route"]),
        context=json.loads(fields["context"]),
    )
    return RecallRecord(**fields)


def _pack(recall: RecallRecord) -> bytes:
    """A line of JSON, then 8 bytes for each member's digest, then 8 for each score."""
    pool = recall.pool
    blank = [n for n, member in enumerate(pool) if member.digest[:1] == ANY_TEXT]
    head = [
        [member.id for member in pool],
        [(n, member.scope) for n, member in enumerate(pool) if member.scope != recall.scope],
        [n for n, member in enumerate(pool) if member.invalidated],
        blank,
        recall.order,
        recall.shown,
        list(recall.withheld.items()),
    ]
    digests = bytes.fromhex("".join(["0" * 16 if m.digest[:1] == ANY_TEXT else m.digest for m in pool]))
    if len(digests) != 8 * len(pool):
        raise ValueError("A text's digest must be 16 hex digits.")
    scores = [math.nan if member.score is None else member.score for member in pool]
    return b"".join((_to_json(head).encode(), b"\n", digests, struct.pack(f"<{len(pool)}d", *scores)))


def _unpack(packed: bytes, scope: str) -> dict[str, Any]:
    head, _, tail = packed.partition(b"\n")
    ids, others, invalidated, blank, order, shown, withheld = json.loads(head)
    owners, digests = dict(others), tail[: 8 * len(ids)].hex(" ", 8).split()
    for n in blank:
        digests[n] = f"{ANY_TEXT}{ids[n]}"
    scores = struct.unpack_from(f"<{len(ids)}d", tail, 8 * len(ids))
    pool = [
        Member(memory_id, owners.get(n, scope), digest, None if score != score else score, n in invalidated)
        for n, (memory_id, digest, score) in enumerate(zip(ids, digests, scores, strict=True))
    ]
    return {"pool": pool, "order": order, "shown": shown, "withheld": dict(withheld)}


def is_erased(name: str) -> bool:
    """Whether a memory id, scope or rater is a placeholder that erasure left."""
    return name.startswith(ERASED)


def inserts(recall: RecallRecord, texts: Sequence[str | None], turn_ids: Sequence[str]) -> list[Batch]:
    row, shown, day = to_row(recall), set(recall.shown), int(recall.at // DAY)
    # Sorted, so that concurrent searches lock their rows in the same order.
    memories = sorted(
        (recall.source, member.id, member.scope, member.digest, int(index in shown), day, text)
        for index, (member, text) in enumerate(zip(recall.pool, texts, strict=True))
    )
    return [
        (_INSERT, [row]),
        (insert("fb_recall_scopes", "scope, recall_id"), [(scope, recall.id) for scope in scopes_of(recall)]),
        (LINK_TURN, [(turn_id, recall.id) for turn_id in turn_ids]),
        (_COUNT_SHOWN, memories),
    ]


def load(session: Session, recall_id: str) -> RecallRecord | None:
    return next(iter(load_all(session, [recall_id])), None)


def load_all(session: Session, ids: Sequence[str]) -> list[RecallRecord]:
    sql = f"SELECT {COLUMNS} FROM fb_recalls WHERE id IN (?)"
    return [from_row(row) for row in select_in(session, sql, [], ids)]


def scopes_of(recall: RecallRecord) -> set[str]:
    return {recall.scope, *(member.scope for member in recall.pool)}


def rewrite(session: Session, old: RecallRecord, new: RecallRecord) -> None:
    """For erasure, which only ever takes scopes away."""
    session.run("DELETE FROM fb_recalls WHERE id = ?", [old.id])
    session.run(_INSERT, to_row(new))
    session.many(_LEAVE_SCOPE, [(scope, old.id) for scope in scopes_of(old) - scopes_of(new)])


def unlink(session: Session, ids: Sequence[str]) -> None:
    """Takes recalls out of their turns."""
    for table in ("fb_turns", "fb_dropped", "fb_annotations"):
        run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", ids)


def delete(session: Session, found: Sequence[RecallRecord]) -> None:
    """Call once they have no votes."""
    ids = [recall.id for recall in found]
    unlink(session, ids)
    session.many(_LEAVE_SCOPE, [(scope, recall.id) for recall in found for scope in scopes_of(recall)])
    run_in(session, "DELETE FROM fb_recalls WHERE id IN (?)", ids)


def resolve(session: Session, target: str) -> list[RecallRecord]:
    """The recall with this id, else the recalls of the turn with it, in the order of their ids."""
    if (recall := load(session, target)) and recall.scope != ERASED:
        return [recall]
    rows = session.all(
        f"""SELECT {COLUMNS} FROM fb_recalls WHERE id IN (
                SELECT recall_id FROM fb_turns t WHERE turn_id = ?
                AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = t.recall_id)
            )""",
        [target],
    )
    if not rows:
        raise UnknownTargetError(
            f"No recall or turn has the id {quote(target)}. It may have expired or been erased, or its "
            "search was not recorded. Check the id, and that both processes use the same ledger."
        )
    return sorted(map(from_row, rows), key=lambda each: each.id)


def query_of(session: Session, recall_id: str) -> str | None:
    query: str | None = first(session, "SELECT query FROM fb_recalls WHERE id = ?", [recall_id])
    return query


def texts(session: Session, recall: RecallRecord) -> list[str | None]:
    """Parallel to the pool. None for a text that was erased, expired or never stored."""
    sql = f"SELECT text FROM fb_memories WHERE {MEMORY_VERSION}"
    return [first(session, sql, [recall.source, *member[:3]]) for member in recall.pool]


def context_of(session: Session, recall: RecallRecord) -> dict[str, Any]:
    """Its turn's later annotations, under the recall's own facts, which are more exact."""
    rows = session.all("SELECT context FROM fb_annotations WHERE recall_id = ? ORDER BY id", [recall.id])
    return {key: value for (row,) in rows for key, value in json.loads(row).items()} | dict(recall.context)


def forgotten_ids(session: Session, recall: RecallRecord, named: Sequence[str] = ()) -> set[str]:
    """Those of its shown and the `named` memories that were deleted or erased after the recall."""
    ids = {*recall.shown_ids, *named}
    sql = "SELECT memory_id FROM fb_forgotten WHERE source = ? AND at >= ? AND memory_id IN (?)"
    rows = select_in(session, sql, [recall.source, recall.at], ids)
    return {memory_id for (memory_id,) in rows} | set(filter(is_erased, ids))
