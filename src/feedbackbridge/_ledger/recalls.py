"""Recalls in the log: how they are written, and found again by recall id or turn id."""

import json
import math
import re
import struct
import zlib
from array import array
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from .._model.records import ERASED as ERASED
from .._model.records import PAGE, Member, RecallRecord, turn_key
from .._model.say import SEPARATOR, Address
from .._model.validation import quote
from ..errors import InvalidInputError, UnknownTargetError
from .backends import locks
from .database import Batch, Later, Row, Session, ask_in, first, insert, run_in, select_in

ANY_TEXT = "#"
"""Before its id, the digest of a memory that came without text."""
COLUMNS = (
    "id, at, source, scope, turn_id, arm, query, seen_seq, ranking, account, route, context, sketch, pool, "
    "trace, user_id, settings"
)
LINK_TURN = "INSERT INTO fb_turns (turn_id, recall_id) VALUES (?, ?) ON CONFLICT DO NOTHING"
MEMORY_VERSION = "source = ? AND memory_id = ? AND scope = ? AND digest = ?"
UNRATED = "NOT EXISTS (SELECT 1 FROM fb_votes v WHERE v.recall_id = r.id)"
DAY = 86_400
TARGET = f"""SELECT id FROM fb_recalls WHERE id = ? AND scope <> '{ERASED}'
    UNION ALL SELECT recall_id FROM fb_turns t WHERE turn_id = ?
        AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = t.recall_id)"""
"""The ids of the recalls that answer to a target, which is given twice. They may be several users'."""
_USERS = f"""SELECT user_id FROM fb_recalls WHERE id IN ({TARGET}) AND user_id IS NOT NULL
    GROUP BY user_id ORDER BY user_id <> ?"""
LIKELY_USER = f"{_USERS} LIMIT 1"
"""The only user whose turn a target can be. It takes the target twice, and its address's user."""
_STATES = """SELECT turn_id, user_id, incomplete FROM fb_turn_states WHERE turn_id = ?
    OR (turn_id > ? AND turn_id < ?) ORDER BY coalesce(user_id, ?) <> ? LIMIT 3"""
NOTE_TURN = """INSERT INTO fb_turn_states (turn_id, at, user_id, incomplete) VALUES (?, ?, ?, ?)
    ON CONFLICT (turn_id) DO UPDATE SET at = excluded.at,
        user_id = coalesce(excluded.user_id, fb_turn_states.user_id),
        incomplete = CASE WHEN excluded.incomplete = 1 THEN 1 ELSE fb_turn_states.incomplete END"""

_POOL_BYTES_AT_ONCE = 200_000
"""About 5,000 candidates, which erasure and retention may each have to touch."""
_UUID_LENGTH = 36
_UUIDS = re.compile("(?:[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})*")
to_json = json.JSONEncoder(separators=(",", ":")).encode
_NAMES = COLUMNS.split(", ")
_INSERT = insert("fb_recalls", COLUMNS)
_JOIN_SCOPE = insert("fb_recall_scopes", "scope, recall_id")
_LEAVE_SCOPE = "DELETE FROM fb_recall_scopes WHERE scope = ? AND recall_id = ?"
_COUNT_SHOWN = """
    INSERT INTO fb_memories (source, memory_id, scope, digest, times_shown, last_day, text, copy_key)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (source, memory_id, scope, digest) DO UPDATE SET
        times_shown = fb_memories.times_shown + excluded.times_shown,
        last_day = excluded.last_day,
        text = coalesce(fb_memories.text, excluded.text),
        copy_key = coalesce(excluded.copy_key, fb_memories.copy_key)
    WHERE excluded.times_shown > 0 OR excluded.last_day > fb_memories.last_day
        OR (fb_memories.text IS NULL AND excluded.text IS NOT NULL)
        OR excluded.copy_key <> coalesce(fb_memories.copy_key, '')
"""


class Target(NamedTuple):
    """What a recall id or a turn id stands for."""

    recalls: list[RecallRecord]
    """In the order of their ids. Empty for a turn that searched nothing."""
    incomplete: bool
    """The turn made a search that was never recorded."""
    user: str | None
    """Whose turn it was."""


def to_row(recall: RecallRecord) -> Row:
    return (
        *(recall.id, recall.at, recall.source, recall.scope, recall.turn_id, recall.arm, recall.query),
        *(recall.seen_seq, recall.ranking, recall.account, recall.route and to_json(recall.route)),
        *(to_json(recall.context), recall.fingerprint, pack(recall), recall.trace),
        *(recall.user, to_json(recall.settings) if recall.settings else None),
    )


def from_row(row: Row) -> RecallRecord:
    fields: dict[str, Any] = dict(zip(_NAMES, row, strict=True))
    fields.update(
        unpack(fields["pool"], fields["scope"]),
        fingerprint=fields.pop("sketch"),
        route=fields["route"] and json.loads(fields["route"]),
        context=json.loads(fields["context"]),
        user=fields.pop("user_id"),
        settings=json.loads(fields["settings"] or "{}"),
    )
    return RecallRecord(**fields)


def pack(recall: RecallRecord) -> bytes:
    """Packs a recall's candidates, which are most of its size, without loss.

    First comes JSON, deflated. Then, for each candidate: 16 bytes if the ids are UUIDs, 8 for its digest, and
    0, 4 or 8 for its score. Format 1 has the JSON as a plain line, with every id in it.
    """
    pool = recall.pool
    ids, uuids = _pack_ids([member.id for member in pool])
    head = [
        ids,
        [(n, member.scope) for n, member in enumerate(pool) if member.scope != recall.scope],
        [n for n, member in enumerate(pool) if member.invalidated],
        [n for n, member in enumerate(pool) if member.digest[:1] == ANY_TEXT],
        recall.order,
        recall.shown,
        list(recall.withheld.items()),
    ]
    digests = bytes.fromhex("".join(["0" * 16 if m.digest[:1] == ANY_TEXT else m.digest for m in pool]))
    if len(digests) != 8 * len(pool):
        raise ValueError("A text's digest must be 16 hex digits.")
    deflater = zlib.compressobj(1, wbits=10, memLevel=4)  # small, since setting up is most of the cost
    deflated = deflater.compress(to_json(head).encode()) + deflater.flush()
    return deflated + uuids + digests + _pack_scores([member.score for member in pool])


def unpack(packed: bytes, scope: str) -> dict[str, Any]:
    """Gives the fields of a RecallRecord that `pack` holds."""
    if packed[:1] == b"[":
        head, _, tail = packed.partition(b"\n")
    else:
        inflater = zlib.decompressobj()
        head, tail = inflater.decompress(packed), inflater.unused_data
    stated, others, invalidated, blank, order, shown, withheld = json.loads(head)
    ids, tail = _unpack_ids(stated, tail)
    digests, scores = tail[: 8 * len(ids)].hex(" ", 8).split(), _unpack_scores(tail[8 * len(ids) :], len(ids))
    for n in blank:
        digests[n] = f"{ANY_TEXT}{ids[n]}"
    owners, invalidated = dict(others), set(invalidated)
    pool = [
        Member(memory_id, owners.get(n, scope), digest, score, n in invalidated)
        for n, (memory_id, digest, score) in enumerate(zip(ids, digests, scores, strict=True))
    ]
    return {"pool": pool, "order": order, "shown": shown, "withheld": dict(withheld)}


def _pack_ids(ids: list[str]) -> tuple[list[str] | dict[str, int], bytes]:
    """Most vendors' ids are a UUID after a fixed prefix. Then the JSON has only that prefix and the count."""
    prefixes = {each[:-_UUID_LENGTH] for each in ids}
    endings = "".join([each[-_UUID_LENGTH:] for each in ids])
    if len(prefixes) != 1 or len(endings) != _UUID_LENGTH * len(ids) or not _UUIDS.fullmatch(endings):
        return ids, b""
    return {prefixes.pop(): len(ids)}, bytes.fromhex(endings.replace("-", ""))


def _unpack_ids(stated: list[str] | dict[str, int], tail: bytes) -> tuple[list[str], bytes]:
    if isinstance(stated, list):
        return stated, tail
    [(prefix, count)] = stated.items()
    digits = tail[: 16 * count].hex(" ", 16).split()
    return [f"{prefix}{d[:8]}-{d[8:12]}-{d[12:16]}-{d[16:20]}-{d[20:]}" for d in digits], tail[16 * count :]


def _pack_scores(scores: Sequence[float | None]) -> bytes:
    if scores.count(None) == len(scores):
        return b""
    numbers = [math.nan if score is None else score for score in scores]
    is_single = array("d", array("f", numbers)).tobytes() == array("d", numbers).tobytes()
    return struct.pack(f"<{len(numbers)}{'f' if is_single else 'd'}", *numbers)


def _unpack_scores(packed: bytes, count: int) -> Sequence[float | None]:
    if not packed:
        return [None] * count
    numbers = struct.unpack(f"<{count}{'f' if len(packed) == 4 * count else 'd'}", packed)
    return [None if math.isnan(number) else number for number in numbers]


def is_erased(name: str) -> bool:
    """Whether a memory id, scope or rater is a placeholder that erasure left."""
    return name.startswith(ERASED)


def inserts(recall: RecallRecord, texts: Sequence[str | None], turn_ids: Sequence[str]) -> list[Batch]:
    row, shown, day = to_row(recall), set(recall.shown), int(recall.at // DAY)
    # Sorted, so that concurrent searches lock their rows in the same order.
    memories = sorted(
        (recall.source, memory_id, scope, digest, int(n in shown), day, texts[n], copy_key or None)
        for n, (memory_id, scope, digest, _, _, copy_key) in enumerate(recall.pool)
    )
    return [
        (_INSERT, [row]),
        (_JOIN_SCOPE, [(scope, recall.id) for scope in scopes_of(recall)]),
        (LINK_TURN, [(turn_id, recall.id) for turn_id in turn_ids]),
        (_COUNT_SHOWN, memories),
    ]


def load(session: Session, recall_id: str) -> RecallRecord | None:
    return next(iter(load_all(session, [recall_id])), None)


def load_all(session: Session, ids: Sequence[str]) -> list[RecallRecord]:
    sql = f"SELECT {COLUMNS} FROM fb_recalls WHERE id IN (?)"
    return [from_row(row) for row in select_in(session, sql, [], ids)]


def one_transactions_share(found: Sequence[Row], most: int) -> tuple[Sequence[Row], bool]:
    """Gives the first rows, and whether more may follow. A row's second value is the size of its pool."""
    sizes = accumulate(row[1] for row in found[:most])
    share = max(1, sum(size <= _POOL_BYTES_AT_ONCE for size in sizes))
    return found[:share], len(found) >= most or len(found) > share


def scopes_of(recall: RecallRecord) -> set[str]:
    return {recall.scope, *[member.scope for member in recall.pool]}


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
    for table in ("fb_signals", "fb_facts"):
        run_in(session, f"DELETE FROM {table} WHERE recall_id IN (?)", ids)
    run_in(session, "DELETE FROM fb_recalls WHERE id IN (?)", ids)


def ask_target(session: Session, target: str) -> Later[Target]:
    """Asks for the recall with this id, else the recalls of one user's turn with it. A writer locks them."""
    address = Address.of(target)
    rows = session.ask(
        f"""SELECT {COLUMNS} FROM fb_recalls WHERE id IN ({TARGET})
            AND (id = ? OR user_id IS NULL OR user_id = ({LIKELY_USER})) {locks.for_update(session)}""",
        [*[target] * 5, address.user],
    )
    sharing = _ask_sharing(session, address)

    def gather() -> Target:
        found = sorted(map(from_row, rows()), key=lambda each: each.id)
        if exact := [each for each in found if each.id == target]:
            return Target(exact, False, exact[0].user)
        users, states = sharing()
        user = address.whose(users)
        # A search that named no user belongs to the turn around it, if there is only one that it could be.
        ours = {user} if len(users) > 1 else {user, None}
        found = [each for each in found if each.user in ours]
        if not (found or states):
            raise UnknownTargetError(
                f"No recall or turn has the id {quote(str(target))}. It may have expired or been erased, or "
                "its search was not recorded. Check the id, and that both processes use the same ledger."
            )
        return Target(found, any(incomplete for whose, incomplete in states if whose in ours), user)

    return gather


def user_of(session: Session, target: str) -> str | None:
    """Gives the user whose recall or turn a target is, if it has one."""
    own = session.ask("SELECT user_id FROM fb_recalls WHERE id = ?", [target])
    address = Address.of(target)
    users, _ = _ask_sharing(session, address)()
    user: str | None = own()[0][0] if own() else address.whose(users)
    return user


def _ask_sharing(session: Session, address: Address) -> Later[tuple[set[str], list[tuple[str | None, int]]]]:
    """Asks for enough of the users of a turn id to pick one, and for each noted turn's user and state."""
    users = session.ask(f"{_USERS} LIMIT 2", [address, address, address.user])
    keys = [address, address + SEPARATOR, address + chr(ord(SEPARATOR) + 1)]
    rows = session.ask(_STATES, [*keys, address.user, address.user])

    def gather() -> tuple[set[str], list[tuple[str | None, int]]]:
        states = [(user, state) for key, user, state in rows() if key in (address, turn_key(address, user))]
        return {user for user, *_ in (*users(), *states) if user}, states

    return gather


def of_same_turn(session: Session, recall: RecallRecord) -> list[RecallRecord]:
    """Gives the recalls of a recall's turn, and none of another user's turn with that id."""
    if recall.turn_id:
        with suppress(UnknownTargetError, InvalidInputError):
            return resolve(session, Address(recall.turn_id, recall.user, exact=True))
    return []


def resolve(session: Session, target: str) -> list[RecallRecord]:
    """Gives a target's recalls, of which a turn that searched nothing has none."""
    return ask_target(session, target)().recalls


def resolve_searched(session: Session, target: str) -> list[RecallRecord]:
    """Like `resolve`, but refuses a turn that has no recall."""
    if found := resolve(session, target):
        return found
    raise UnknownTargetError(f"The turn {quote(target)} searched nothing, or its searches were not recorded.")


def query_of(session: Session, recall_id: str) -> str | None:
    query: str | None = first(session, "SELECT query FROM fb_recalls WHERE id = ?", [recall_id])
    return query


def texts(session: Session, recall: RecallRecord) -> list[str | None]:
    """Parallel to the pool. None for a text that was erased, expired or never stored."""
    return ask_texts(session, recall.source, recall.pool)()


def ask_texts(session: Session, source: str, members: Sequence[Member]) -> Later[list[str | None]]:
    sql = (
        "SELECT memory_id, digest, text FROM fb_memories WHERE source = ? AND scope = ? AND memory_id IN (?)"
    )
    asked = {
        scope: ask_in(session, sql, [source, scope], [m.id for m in members if m.scope == scope])
        for scope in {member.scope for member in members}
    }

    def gather() -> list[str | None]:
        found = {(key, scope, digest): text for scope, rows in asked.items() for key, digest, text in rows()}
        return [found.get(member[:3]) for member in members]

    return gather


def ask_context(session: Session, recall: RecallRecord) -> Later[dict[str, Any]]:
    """Asks for its turn's later annotations, under the recall's own facts, which are more exact."""
    rows = session.ask("SELECT context FROM fb_annotations WHERE recall_id = ? ORDER BY id", [recall.id])
    own = {key: value for key, value in recall.context.items() if key != PAGE}
    return lambda: {key: value for (row,) in rows() for key, value in json.loads(row).items()} | own


def context_of(session: Session, recall: RecallRecord) -> dict[str, Any]:
    return ask_context(session, recall)()


def ask_forgotten(session: Session, recall: RecallRecord, named: Collection[str] = ()) -> Later[set[str]]:
    """Asks which of its shown and the `named` memories were deleted or erased after the recall."""
    ids = {*recall.shown_ids, *named}
    sql = "SELECT memory_id FROM fb_forgotten WHERE source = ? AND at >= ? AND memory_id IN (?)"
    rows = ask_in(session, sql, [recall.source, recall.at], ids)
    return lambda: {memory_id for (memory_id,) in rows()} | set(filter(is_erased, ids))


def forgotten_ids(session: Session, recall: RecallRecord, named: Collection[str] = ()) -> set[str]:
    return ask_forgotten(session, recall, named)()
