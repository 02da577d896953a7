"""Sums up each memory's votes, sorts the memories into the review queue's sections, and logs decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from ..._model.records import Event, RecallRecord
from .. import learning, outcomes, recalls
from ..database import Session, first
from ..store import Ledger
from .paging import Progress, Scratch, paged, scratch
from .votes import LiveVote, holds, memories, rated_recalls

Kind: TypeAlias = Literal["withheld", "correction", "harmful", "never_useful", "contested", "relied_upon"]
Key: TypeAlias = tuple[str, str, str, str]  # source, scope, memory id, digest
Item: TypeAlias = tuple[dict[str, Any], list[Event]]  # its fields, and the outcomes to quote

OFTEN = 5
_NOTES_LISTED = 5
_TALLIES_IN_MEMORY = 20_000

_KEY = "source, scope, memory_id, digest"
_SCHEMA = f"""
    CREATE TABLE tallies (
        {_KEY}, helpful, unhelpful, benefit, harm, last_complaint, last_correction, PRIMARY KEY ({_KEY})
    ) WITHOUT ROWID;
    CREATE TABLE shown ({_KEY}, times);
    CREATE TABLE holds (source, scope, digest, seq, recall_id, memory_id);
    CREATE TABLE settled (source, scope, digest, seq);
    CREATE TABLE deleted (source, memory_id, PRIMARY KEY (source, memory_id));
    CREATE TABLE notes ({_KEY}, seq);
    CREATE INDEX tallies_by_text ON tallies (source, scope, digest);
    CREATE INDEX notes_by_text ON notes (source, scope, digest, seq);
    CREATE INDEX holds_by_text ON holds (source, scope, digest, seq);
    CREATE INDEX settled_by_text ON settled (source, scope, digest, seq);
    CREATE INDEX shown_by_memory ON shown ({_KEY})"""
_ADD_TALLY = f"""
    INSERT INTO tallies ({_KEY}, helpful, unhelpful, benefit, harm, last_complaint, last_correction)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (source, scope, memory_id, digest)
    DO UPDATE SET helpful = helpful + excluded.helpful, unhelpful = unhelpful + excluded.unhelpful,
        benefit = benefit + excluded.benefit, harm = harm + excluded.harm,
        last_complaint = max(last_complaint, excluded.last_complaint),
        last_correction = max(last_correction, excluded.last_correction)"""
_SAME_TEXT = "source = k.source AND scope = k.scope AND digest = k.digest"
# A memory that was reported without text is listed once, by that report, but all its texts are withheld.
_MEMORIES = f"""
    CREATE TABLE memories AS SELECT {_KEY}, times, coalesce(helpful, 0) AS helpful,
        coalesce(unhelpful, 0) AS unhelpful, coalesce(benefit, 0.0) AS benefit, coalesce(harm, 0.0) AS harm,
        coalesce(last_complaint, 0) AS last_complaint, coalesce(last_correction, 0) AS last_correction,
        coalesce((SELECT max(seq) FROM holds WHERE {_SAME_TEXT}), 0) AS held,
        EXISTS (SELECT 1 FROM holds WHERE source = k.source AND scope = k.scope
                AND digest IN (k.digest, '{recalls.ANY_TEXT}' || k.memory_id)) AS withheld,
        coalesce((SELECT max(seq) FROM settled WHERE {_SAME_TEXT}), -1) AS settled
    FROM (SELECT {_KEY} FROM shown UNION SELECT {_KEY} FROM notes UNION SELECT {_KEY} FROM holds) k
    LEFT JOIN shown USING ({_KEY}) LEFT JOIN tallies USING ({_KEY})
    WHERE times IS NOT NULL
        OR NOT EXISTS (SELECT 1 FROM deleted WHERE source = k.source AND memory_id = k.memory_id)"""
_OPEN = "times IS NOT NULL AND NOT withheld AND last_complaint > settled"
# Shares such as three thirds must add up to a whole vote, hence 0.999.
_SECTIONS: Mapping[Kind, tuple[str, str]] = {
    "withheld": ("held > max(settled, 0)", "times DESC, harm DESC, held DESC"),
    "correction": ("last_correction > max(settled, 0)", "times DESC, harm DESC, last_correction DESC"),
    "harmful": (f"{_OPEN} AND harm > 0.999 AND harm > benefit + 0.001", "harm - benefit DESC, times DESC"),
    "never_useful": (f"{_OPEN} AND times >= {OFTEN} AND benefit = 0", "harm DESC, times DESC"),
    "contested": (
        "times IS NOT NULL AND last_complaint > settled AND min(helpful, unhelpful) > 0 "
        "AND (withheld OR min(helpful, unhelpful) * 3 >= max(helpful, unhelpful))",
        "min(helpful, unhelpful) DESC, times DESC",
    ),
    "relied_upon": (
        "times > 0 AND NOT withheld AND benefit > harm + 0.001",
        "benefit - harm DESC, times DESC",
    ),
}


def read(
    ledger: Ledger, scope: str | None, source: str | None, most: int, include_done: bool, progress: Progress
) -> tuple[dict[Kind, list[Item]], dict[Kind, int]]:
    """Each section's first items, and its size."""
    with ledger.read(consistent=True) as session, scratch(_SCHEMA) as work:
        _tally(ledger, session, work, source, progress)
        _load_memories(session, work, include_done)
        work.rows(_MEMORIES)
        chosen = "coalesce(source = ?, 1) AND coalesce(scope = ?, 1)"
        sections, totals = {}, {}
        for kind, (condition, order) in _SECTIONS.items():
            where = f"FROM memories WHERE {chosen} AND {condition}"
            [(totals[kind],)] = work.rows(f"SELECT count(*) {where}", [source, scope])
            rows = work.rows(
                f"""SELECT {_KEY}, times, helpful, unhelpful, benefit, harm, withheld {where}
                    ORDER BY {order}, {_KEY} LIMIT ?""",
                [source, scope, most],
            )
            sections[kind] = [_item(session, work, row) for row in rows]
    return sections, totals


def settle(session: Session, key: Key, kind: str, rater: str) -> None:
    """Logs a decision on an item: a "release" or a "review"."""
    source, scope, memory_id, digest = key
    # The hook may have erased the scope, and the log must not learn its name again.
    known = "SELECT 1 FROM {} WHERE scope = ? LIMIT 1"
    if any(first(session, known.format(table), [scope]) for table in ("fb_recall_scopes", "fb_memories")):
        memory = {"source": source, "scope": scope, "memory_id": memory_id}
        digests, by_id = {digest}, f"{recalls.ANY_TEXT}{memory_id}"
        held = "SELECT 1 FROM fb_holds WHERE source = ? AND scope = ? AND digest = ?"
        if kind == "release" and first(session, held, [source, scope, by_id]):
            digests.add(by_id)
        for each in sorted(digests):
            learning.apply(session, outcomes.append(session, kind, rater=rater, digest=each, **memory))


def _tally(ledger: Ledger, session: Session, work: Scratch, source: str | None, progress: Progress) -> None:
    tallies: dict[Key, list[float]] = defaultdict(lambda: [0, 0, 0.0, 0.0, 0, 0])
    notes: list[tuple[Any, ...]] = []

    def flush() -> None:
        work.many(_ADD_TALLY, ((*key, *tally) for key, tally in tallies.items()))
        work.add("notes", f"{_KEY}, seq", notes)
        tallies.clear()
        notes.clear()

    for recall, votes in rated_recalls(session, source, progress):
        for vote in (each for each in votes if not recalls.is_erased(each.memory_id)):
            keys, lean = _subjects(recall, vote), 0 if vote.overruled or not vote.trust else vote.lean
            for key in keys if lean else ():
                tally = tallies[key]
                tally[lean < 0] += len(keys) == 1
                tally[2 + (lean < 0)] += 1 / len(keys)
                if lean < 0 and vote.seq > tally[4]:
                    tally[4] = vote.seq
            if vote.correction:
                about = keys[0] if vote.memory_id else _unattached(ledger, recall, vote.correction)
                tallies[about][5] = max(tallies[about][5], vote.seq)
                notes.append((*about, vote.seq))
            elif vote.memory_id and lean < 0:
                notes.append((*keys[0], vote.seq))
        if len(tallies) + len(notes) > _TALLIES_IN_MEMORY:
            flush()
    flush()


def _subjects(recall: RecallRecord, vote: LiveVote) -> list[Key]:
    members = [recall.member(vote.memory_id)] if vote.memory_id else [recall.pool[n] for n in recall.shown]
    # A memory that `missing` names may have been no candidate, and then its id stands in for its text.
    return [(recall.source, each.scope, each.id, each.digest or f"id:{each.id}") for each in members]


def _unattached(ledger: Ledger, recall: RecallRecord, correction: str) -> Key:
    return recall.source, recall.member("").scope, "", f"new:{ledger.text_digest(correction, '')}"


def _load_memories(session: Session, work: Scratch, include_done: bool) -> None:
    work.add("shown", f"{_KEY}, times", memories(session, "times_shown"))
    work.add("holds", "source, scope, digest, seq, recall_id, memory_id", holds(session))
    if not include_done:
        key = ["source", "memory_id", "scope"]
        deleted = (row[:2] for row in paged(session, "fb_forgotten", key, key))
        work.add("deleted", "source, memory_id", deleted)
        decisions = "(SELECT source, scope, digest, seq FROM fb_events WHERE scope IS NOT NULL) decisions"
        rows = paged(session, decisions, ["source", "scope", "digest", "seq"], ["seq"])
        work.add("settled", "source, scope, digest, seq", rows)


def _item(session: Session, work: Scratch, row: Sequence[Any]) -> Item:
    source, scope, memory_id, digest, times, helpful, unhelpful, benefit, harm, withheld = row
    text = [source, scope, digest]
    same_text = "WHERE source = ? AND scope = ? AND digest = ?"
    newest = f"{same_text} ORDER BY seq DESC LIMIT {_NOTES_LISTED}"
    # The outcomes that withhold it and its newest correction are listed, however many came later.
    holding = {seq for (seq,) in work.rows(f"SELECT DISTINCT seq FROM holds {newest}", text)}
    [(corrected,)] = work.rows(f"SELECT max(last_correction) FROM tallies {same_text}", text)
    others = {seq for (seq,) in work.rows(f"SELECT DISTINCT seq FROM notes {newest}", text)}
    events = [
        outcomes.event_at(session, seq) for seq in sorted({*holding, *others, corrected or 0}, reverse=True)
    ]
    sql = "SELECT text FROM fb_memories WHERE source = ? AND scope = ? AND digest = ? AND memory_id = ?"
    return {
        "source": source,
        "scope": scope,
        "memory_id": memory_id or None,
        "text": first(session, sql, [*text, memory_id]),
        "_digest": digest,
        "times_shown": times or 0,
        "helpful": helpful,
        "unhelpful": unhelpful,
        "benefit": round(benefit, 3),
        "harm": round(harm, 3),
        "withheld": bool(withheld),
    }, list(filter(None, events))
