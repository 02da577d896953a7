"""Loads what the rules need to know about votes, and writes what they derive."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ..._learning import effects
from ..._learning.effects import Change, Derived
from ..._learning.readings import StoredSignal, StoredText
from ..._learning.voting import Rated
from ..._model.records import Event, RecallRecord, Sender, Vote
from .. import recalls
from ..correcting import facts
from ..database import Later, Row, Session, ask_in, delete, insert
from . import evidence

EVENT_COLUMNS = ", ".join(Event._fields)
LIVE_COLUMNS = "recall_id, rater, memory_id, seq"
HOLD_COLUMNS = ", ".join(effects.Hold._fields)
SIGNAL_COLUMNS = (
    "recall_id, used, reaction, answer, answer_digest, answer_by, answered_at, "
    "followup, followup_digest, followup_by, followed_at, cleared_seq, missed, unanswered, fact, "
    "sender, trust"
)
VOTES = """SELECT e.rater, v.recall_id, v.memory_id, v.implied, e.seq, e.verdict, e.value, e.trust,
           e.correction IS NOT NULL FROM fb_votes v JOIN fb_events e ON e.seq = v.seq"""
# A subquery, unlike a join, is sure to look each vote up by its whole key.
IS_LIVE = """v.seq = (SELECT l.seq FROM fb_live_votes l
                      WHERE l.recall_id = v.recall_id AND l.rater = e.rater AND l.memory_id = v.memory_id)"""

Says = dict[tuple[str, str], list[Vote]]
"""Votes by recall id and rater."""


def says_in(rows: Iterable[Row]) -> Says:
    """Groups the rows of a `VOTES` query."""
    found: Says = defaultdict(list)
    for rater, recall_id, memory_id, implied, seq, verdict, value, trust, corrects in sorted(
        map(tuple, rows)
    ):
        vote = Vote(recall_id, memory_id, bool(implied), seq, verdict, value, trust, bool(corrects))
        found[recall_id, rater].append(vote)
    return dict(found)


def ask_live(session: Session, recall_ids: Collection[str], rater: str | None = None) -> Later[Says]:
    """Asks for the live votes on some recalls, of one rater or of all."""
    of_rater, values = ("", []) if rater is None else ("e.rater = ? AND", [rater])
    rows = ask_in(session, f"{VOTES} WHERE {IS_LIVE} AND {of_rater} v.recall_id IN (?)", values, recall_ids)
    return lambda: says_in(rows())


def ask_signals(session: Session, recall_ids: Collection[str]) -> Later[dict[str, StoredSignal]]:
    rows = ask_in(session, f"SELECT {SIGNAL_COLUMNS} FROM fb_signals WHERE recall_id IN (?)", [], recall_ids)
    return lambda: {row[0]: _signal_from(row) for row in rows()}


def _signal_from(row: Row) -> StoredSignal:
    used = None if row[1] is None else tuple(json.loads(row[1]))
    answer, followup = (StoredText(*part) if part[1] is not None else None for part in (row[3:7], row[7:11]))
    missed = tuple(json.loads(row[12] or "[]"))
    sender = Sender() if row[15] is None else Sender(row[15], row[16])
    return StoredSignal(used, row[2], answer, followup, row[11] or 0, missed, not row[13], row[14], sender)


def signal_row(recall_id: str, signal: StoredSignal) -> list[Any]:
    used = None if signal.used is None else json.dumps(signal.used, separators=(",", ":"))
    texts = [value for each in (signal.answer, signal.followup) for value in each or [None] * 4]
    missed = json.dumps(signal.missed, separators=(",", ":")) if signal.missed else None
    findings = [missed, int(not signal.answered), signal.fact]
    return [recall_id, used, signal.reaction, *texts, signal.cleared_seq, *findings, *signal.sender]


def ask_unrated(
    session: Session, found: Sequence[RecallRecord], named: Mapping[str, Collection[str]]
) -> Later[dict[str, Rated]]:
    """Asks for all about each recall that is the same for every rater.

    `named` has, by recall id, the memories that votes name, since those need not have been shown.
    """
    ids = [recall.id for recall in found]
    signals = ask_signals(session, ids)
    echoes = ask_in(
        session, "SELECT recall_id, seq, memory_id FROM fb_echoes WHERE recall_id IN (?)", [], ids
    )
    forgotten = {each.id: recalls.ask_forgotten(session, each, named.get(each.id, ())) for each in found}
    dismissed = {each.id: _ask_dismissed(session, each, named.get(each.id, ())) for each in found}

    def gather() -> dict[str, Rated]:
        stored, echoed = defaultdict(StoredSignal, signals()), defaultdict(set)
        for recall_id, seq, memory_id in echoes():
            echoed[recall_id].add((seq, memory_id))
        return {
            key: Rated(each, "", [], echoed[key], forgotten[key](), stored[key], dismissed[key]())
            for key, each in zip(ids, found, strict=True)
        }

    return gather


def _ask_dismissed(
    session: Session, recall: RecallRecord, named: Collection[str]
) -> Later[dict[tuple[str, str], int]]:
    members = [recall.member(memory_id) for memory_id in named if memory_id]
    sql = """SELECT scope, digest, seq FROM fb_events e WHERE kind = 'review' AND source = ? AND scope = ?
             AND NOT EXISTS (SELECT 1 FROM fb_events x WHERE x.retracts = e.seq) AND digest IN (?)"""
    asked = [
        ask_in(session, sql, [recall.source, scope], {m.digest for m in members if m.scope == scope})
        for scope in {member.scope for member in members}
    ]
    return lambda: {(scope, digest): seq for rows in asked for scope, digest, seq in sorted(rows())}


def with_votes(unrated: Mapping[str, Rated], says: Says) -> list[Rated]:
    return [
        unrated[recall_id]._replace(rater=rater, live=votes)
        for (recall_id, rater), votes in sorted(says.items())
        if recall_id in unrated
    ]


def load(session: Session, recall_ids: Collection[str], says: Says) -> list[Rated]:
    """Loads the recalls of some votes, and all else that the rules need."""
    named: dict[str, list[str]] = defaultdict(list)
    for (recall_id, _), votes in says.items():
        named[recall_id] += [vote.memory_id for vote in votes if vote.memory_id]
    return with_votes(ask_unrated(session, recalls.load_all(session, [*recall_ids]), named)(), says)


def load_live(session: Session, recall_ids: Collection[str], rater: str) -> list[Rated]:
    return load(session, recall_ids, ask_live(session, recall_ids, rater)())


def write(session: Session, changes: Sequence[Change], windows: evidence.Windows | None = None) -> None:
    """Stores what some changes do to live votes, withholding and evidence."""
    old, new = effects.derive(c.before for c in changes), effects.derive(c.after for c in changes)
    fingerprints = {change.after.recall.id: change.after.recall.fingerprint for change in changes}
    write_rows(session, old, new, fingerprints)
    evidence.update(session, old.evidence, new.evidence, fingerprints, windows)


def write_rows(session: Session, old: Derived, new: Derived, fingerprints: Mapping[str, bytes]) -> None:
    """Leaves the evidence windows to the caller."""
    tables: list[tuple[str, str, str, set[Any], set[Any]]] = [
        ("fb_live_votes", LIVE_COLUMNS, "", old.live, new.live),
        ("fb_holds", HOLD_COLUMNS, "seq", old.holds, new.holds),
        ("fb_marks", evidence.ENTRY_COLUMNS, "recall_id", old.evidence, new.evidence),
    ]
    for table, columns, not_by, before, after in tables:
        session.many(delete(table, columns, not_by=not_by), sorted(before - after))
        session.many(insert(table, columns), sorted(after - before))
    facts.update_proofs(session, old.evidence, new.evidence, fingerprints)
    facts.refresh(session, [hold[:2] for hold in old.holds ^ new.holds])


def note_echo(session: Session, recall: RecallRecord, rater: str, seq: int, memory_id: str) -> None:
    """Notes that the vendor's ranking now reads this vote, so ours stops counting it for unlike queries."""
    says = load_live(session, [recall.id], rater)
    sql = insert("fb_echoes", "recall_id, seq, memory_id")
    session.run(f"{sql} ON CONFLICT DO NOTHING", [recall.id, seq, memory_id])
    write(session, [Change(each, each._replace(echoed=each.echoed | {(seq, memory_id)})) for each in says])


def apply(session: Session, decision: Event) -> None:
    """Brings derived state up to a decision about a text, of which only a release changes anything."""
    if decision.kind == "release":
        text = [decision.source, decision.scope, decision.digest]
        session.run("DELETE FROM fb_holds WHERE source = ? AND scope = ? AND digest = ?", text)
        facts.refresh(session, [(decision.source or "", decision.scope or "")])
