"""Finds what puts a memory or a turn into the review queue outright: a hold, a correction or a mark."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from ..._ledger import recalls
from ..._ledger.correcting import facts
from ..._ledger.database import Session, first, select_in
from ..._ledger.decisions import Key
from ..._ledger.paging import paged
from ..._ledger.store import Ledger
from ..._model.records import Member, RecallRecord
from .. import _narrowing as narrowing
from .._votes import NAMED, answers_to

Kind: TypeAlias = Literal["withheld", "correction", "followup", "suspected", "outdated"]

MARKED = ("suspected", "outdated")
STRETCH = 250
"""How many index entries one step of a search reads."""
NEWEST = 2**62
_ENOUGH_TO_COMPARE = 500
_LIVE_VOTES = f"""SELECT v.seq, v.recall_id, {NAMED} FROM fb_votes v CROSS JOIN fb_live_votes l
    WHERE (l.recall_id, l.memory_id, l.seq) = (v.recall_id, v.memory_id, v.seq) AND v.seq IN (?)"""
# A correction that names no memory stands whatever thumbs follow it.
_BARE_VOTES = f"""SELECT e.seq, v.recall_id, '' FROM fb_events e CROSS JOIN fb_votes v
    WHERE v.seq = e.seq AND e.verdict = 'correction' AND {facts.stands("e.seq")} AND e.seq IN (?)"""
# A mark that nothing stands behind is void: its cause was deleted, or withheld and not itself replaced.
_OUTDATED = """(
    SELECT source, scope, memory_id, digest, CAST(seen_at * 1000 AS BIGINT) AS seq, '' AS recall_id
    FROM fb_judged j WHERE (ended_by IS NOT NULL OR lapses_at IS NOT NULL) AND vouched = 0 AND (
        lapses_at <= {now} OR EXISTS (
            SELECT 1 FROM fb_judged c WHERE (c.source, c.scope, c.memory_id) = (j.source, j.scope, j.ended_by)
            AND (c.ended_by IS NOT NULL OR NOT EXISTS (
                SELECT 1 FROM fb_holds h WHERE (h.source, h.scope, h.digest) = (c.source, c.scope, c.digest)
            ))))) outdated"""
_TABLES = {"withheld": "fb_holds", "suspected": "fb_suspects", "outdated": _OUTDATED}


class Flag(NamedTuple):
    kind: Kind
    key: Key
    """A correction or follow-up that names no memory has no memory id, and the digest of its own text."""
    position: int
    """Larger is newer: an outcome's seq, or for a follow-up or the judge's mark a time in milliseconds."""
    recall_id: str
    text: str | None = None
    """A follow-up's."""
    user: str | None = None
    """Whose turn a correction or follow-up is from."""
    proposal: str = ""
    """Tells apart the different corrections of one memory, each of which is decided by itself."""


Stretch: TypeAlias = tuple[list[Flag], list[int]]
"""Some flags, and the positions that were read to find them."""


def key_of(source: str, member: Member) -> Key:
    # A memory that `missing` names may have been no candidate, and then its id stands in for its text.
    return source, member.scope, member.id, member.digest or f"id:{member.id}"


def proposal_of(ledger: Ledger, digest: str, correction: str) -> str:
    """Gives the digest under which a decision on one correction of a memory's text is logged."""
    return f"{digest}>{ledger.text_digest(correction, '')}"


def stretch(
    ledger: Ledger, session: Session, kind: Kind, scope: str | None, source: str | None, start: int
) -> Stretch:
    """The next flags, from `start` back. Some may not pass the filters."""
    if kind == "correction":
        return _corrections(ledger, session, scope, source, start)
    if kind == "followup":
        return _followups(session, scope, source, start)
    table = _TABLES[kind].format(now=time.time())
    chosen, values = narrowing.among("scope", scope)
    sql = f"SELECT seq FROM {table} WHERE {chosen} AND seq <= ? ORDER BY seq DESC LIMIT {STRETCH}"
    seqs = [seq for (seq,) in session.all(sql, [*values, start])]
    rows = session.all(
        f"""SELECT source, scope, memory_id, digest, seq, recall_id FROM {table}
            WHERE {chosen} AND seq BETWEEN ? AND ?""",
        [*values, min(seqs, default=NEWEST), start],
    )
    return [Flag(kind, row[:4], *row[4:]) for row in rows], seqs


def twins(session: Session) -> Iterator[Flag]:
    """Each memory that has a withheld text, also under an id that was never reported."""
    same = "FROM fb_holds h WHERE h.source = m.source AND h.scope = m.scope AND h.digest = m.digest"
    table = f"""(SELECT source, scope, memory_id, digest, (SELECT max(seq) {same}) AS seq,
                     (SELECT max(recall_id) {same}) AS recall_id
                 FROM fb_memories m WHERE EXISTS (SELECT 1 {same})) withheld"""
    columns = "source, scope, memory_id, digest, seq, recall_id"
    for *key, seq, recall_id in paged(session, table, columns, "source, memory_id, scope, digest"):
        yield Flag("withheld", tuple(key), seq, recall_id)


def _corrections(
    ledger: Ledger, session: Session, scope: str | None, source: str | None, start: int
) -> Stretch:
    correcting = "correction IS NOT NULL AND seq <= ?"
    newest, values = narrowing.newest_outcomes(session, scope, correcting, STRETCH, source)
    events = session.all(
        f"SELECT seq, rater, correction FROM fb_events WHERE seq IN ({newest})", [start, *values]
    )
    seqs, votes = [seq for seq, _, _ in events], defaultdict(list)
    for seq, *vote in sorted(
        {row for sql in (_LIVE_VOTES, _BARE_VOTES) for row in select_in(session, sql, [], seqs)}
    ):
        votes[seq].append(vote)
    ids = {recall_id for of_event in votes.values() for recall_id, _ in of_event}
    known = {recall.id: recall for recall in recalls.load_all(session, sorted(ids))}
    applied = select_in(
        session, "SELECT seq FROM fb_corrections WHERE needs_review = 0 AND seq IN (?)", [], seqs
    )
    flags, homes = list(_unsearched(ledger, session, seqs)), _Homes(session, [*known.values()])
    for seq, rater, text in (event for event in events if event[2] and event[:1] not in applied):
        whole = []
        for recall_id, memory_id in votes[seq]:
            recall = known[recall_id]
            if not memory_id:
                whole.append(recall)
            elif not recalls.is_erased(memory_id):
                key = key_of(recall.source, recall.member(memory_id))
                proposal = proposal_of(ledger, key[3], text)
                flags.append(Flag("correction", key, seq, recall_id, user=recall.user, proposal=proposal))
        if whole:
            recall, owner = homes.of(whole, rater)
            key = (recall.source, owner, "", f"new:{ledger.text_digest(text, '')}")
            flags.append(Flag("correction", key, seq, recall.id, user=recall.user))
    return flags, seqs


def _unsearched(ledger: Ledger, session: Session, seqs: Sequence[int]) -> Iterator[Flag]:
    """The standing corrections of turns that searched nothing. They have no source and no recall."""
    sql = """SELECT seq, scope, correction FROM fb_events e WHERE turn_id IS NOT NULL AND correction <> ''
             AND NOT EXISTS (SELECT 1 FROM fb_events undone WHERE undone.retracts = e.seq)
             AND seq = (SELECT max(seq) FROM fb_events WHERE turn_id = e.turn_id AND rater = e.rater)
             AND seq IN (?)"""
    for seq, user, text in select_in(session, sql, [], seqs):
        yield Flag("correction", ("", user or "", "", f"new:{ledger.text_digest(text, '')}"), seq, "")


def _followups(session: Session, scope: str | None, source: str | None, start: int) -> Stretch:
    few = narrowing.few_recalls(session, scope, source)
    chosen = "reaction = 'correction'" + (f" AND recall_id IN ({few.text})" if few else "")
    values, before = few.values if few else [], (start + 0.5) / 1000
    sql = f"SELECT followed_at FROM fb_signals WHERE {chosen} AND followed_at < ?"
    positions = [
        round(at * 1000) for (at,) in session.all(f"{sql} ORDER BY 1 DESC LIMIT {STRETCH}", [*values, before])
    ]
    # A follow-up is stored with each recall of its turn, at one time. All of them say whose it is.
    rows = session.all(
        f"""SELECT followed_at, followup_digest, followup, recall_id FROM fb_signals
            WHERE reaction = 'correction' AND followed_at IN ({sql} AND followed_at >= ?)""",
        [*values, before, (min(positions, default=start) - 0.5) / 1000],
    )
    known = {recall.id: recall for recall in recalls.load_all(session, [row[3] for row in rows])}
    by_turn = defaultdict(list)
    for at, digest, text, recall_id in sorted(rows, key=lambda row: row[3]):
        recall = known[recall_id]
        by_turn[round(at * 1000), digest, text, (recall.turn_id, recall.user)].append(recall)
    flags, homes = [], _Homes(session, [*known.values()])
    for (position, digest, text, _), found in by_turn.items():
        recall, owner = homes.of(found, None)
        key = (recall.source, owner, "", f"said:{digest}:{recall.id}")
        flags.append(Flag("followup", key, position, recall.id, text, recall.user))
    return flags, positions


class _Homes:
    """Chooses the one recall and scope under which to list what was said about a whole turn."""

    def __init__(self, session: Session, found: Sequence[RecallRecord]) -> None:
        self._session = session
        self._answers = answers_to(session, found)
        self._searches = cache(self._count_searches)

    def of(self, found: Sequence[RecallRecord], rater: str | None) -> tuple[RecallRecord, str]:
        """The scope that the answer drew on, else the user's own, else the least searched."""
        owners = {recall.member("").scope: recall for recall in reversed(found)}
        used = {each.pool[n].scope: each for each in found for n in self._answers[each.id].used or ()}
        searched = owners | {recall.pool[n].scope: recall for recall in found for n in recall.shown} | used
        for scope in (*(used if len(used) == 1 else ()), found[0].user, rater):
            if scope and scope in searched:
                return searched[scope], scope
        # A shared scope is searched by everyone.
        scope = min(reversed(owners), key=self._searches) if len(owners) > 1 else next(iter(owners))
        return owners[scope], scope

    def _count_searches(self, scope: str) -> int:
        sql = "SELECT count(*) FROM (SELECT 1 FROM fb_recall_scopes WHERE scope = ? LIMIT ?) found"
        return int(first(self._session, sql, [scope, _ENOUGH_TO_COMPARE]))
