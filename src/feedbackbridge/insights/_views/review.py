"""The review queue: the memories that most deserve an operator's attention."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias

from ..._ledger import Ledger, outcomes, recalls
from ..._ledger.database import Session, first
from ..._model.records import RecallRecord
from ..._model.values import Verdict
from ...bridge import Bridge
from .._access import (
    LiveVote,
    Progress,
    Scratch,
    check_limit,
    holds,
    ledger_of,
    memories,
    moment,
    no_progress,
    paged,
    rated_recalls,
    scratch,
)

Kind: TypeAlias = Literal["withheld", "correction", "harmful", "never_useful", "contested", "relied_upon"]
Key: TypeAlias = tuple[str, str, str, str]  # source, scope, memory id, digest

HEADINGS: Mapping[Kind, str] = {
    "withheld": "Withheld",
    "correction": "Proposed corrections",
    "harmful": "More harm than help",
    "never_useful": "Often shown, never reported useful",
    "contested": "Contested",
    "relied_upon": "Most relied upon",
}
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
_ADD_TALLY = """
    INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (source, scope, memory_id, digest)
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


@dataclass(frozen=True, kw_only=True)
class Note:
    """Who said what about a memory."""

    outcome_id: str
    at: datetime
    verdict: Verdict
    rater: str
    reason: str | None
    correction: str | None


@dataclass(frozen=True, kw_only=True)
class ReviewItem:
    """One text of one memory. A correction that names no memory has no `memory_id` and no `text`."""

    kind: Kind
    source: str
    scope: str
    memory_id: str | None
    text: str | None
    """None also if it was deleted, has expired or was never stored."""
    _digest: str
    times_shown: int
    helpful: int
    unhelpful: int
    """Votes that name the memory, or rate a recall that showed nothing else."""
    benefit: float
    harm: float
    """Those votes, and its share of each vote on a whole recall."""
    withheld: bool
    correction: str | None
    """The newest that was proposed."""
    notes: tuple[Note, ...]
    """The newest complaints and corrections that name it."""


@dataclass(frozen=True, kw_only=True)
class Review:
    """Iterating gives every item, section by section. A memory can be in more than one."""

    sections: Mapping[Kind, tuple[ReviewItem, ...]]
    totals: Mapping[Kind, int]
    """The size of each section before `limit`."""

    def __iter__(self) -> Iterator[ReviewItem]:
        return (item for section in self.sections.values() for item in section)


def review(
    bridge: Bridge,
    *,
    scope: str | None = None,
    source: str | None = None,
    limit: int | None = 20,
    include_done: bool = False,
    progress: Progress = no_progress,
) -> Review:
    """The queue, with up to `limit` items in each section, ordered by usage and harm."""
    ledger, most = ledger_of(bridge), check_limit(limit)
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
            sections[kind] = tuple(_item(session, work, kind, row) for row in rows)
    return Review(sections=sections, totals=totals)


def telling_notes(item: ReviewItem) -> list[Note]:
    """The notes that say why the item is in its section."""
    if item.kind == "withheld":
        return [note for note in item.notes if note.verdict in ("wrong", "stale")]
    if item.kind == "correction":
        return [note for note in item.notes if note.correction]
    return [] if item.kind == "relied_upon" else sorted(item.notes, key=lambda note: not note.reason)[:2]


def _tally(ledger: Ledger, session: Session, work: Scratch, source: str | None, progress: Progress) -> None:
    tallies: dict[Key, list[float]] = defaultdict(lambda: [0, 0, 0.0, 0.0, 0, 0])
    notes: list[tuple[Any, ...]] = []

    def flush() -> None:
        work.many(_ADD_TALLY, ((*key, *tally) for key, tally in tallies.items()))
        work.many("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", notes)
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
    work.many("INSERT INTO shown VALUES (?, ?, ?, ?, ?)", memories(session, "times_shown"))
    work.many("INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?)", holds(session))
    if not include_done:
        key = ["source", "memory_id", "scope"]
        deleted = (row[:2] for row in paged(session, "fb_forgotten", key, key))
        work.many("INSERT OR IGNORE INTO deleted VALUES (?, ?)", deleted)
        decisions = "(SELECT source, scope, digest, seq FROM fb_events WHERE scope IS NOT NULL) decisions"
        rows = paged(session, decisions, ["source", "scope", "digest", "seq"], ["seq"])
        work.many("INSERT INTO settled VALUES (?, ?, ?, ?)", rows)


def _item(session: Session, work: Scratch, kind: Kind, row: Sequence[Any]) -> ReviewItem:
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
    notes = tuple(
        Note(
            outcome_id=event.id,
            at=moment(event.at),
            verdict=event.verdict,
            rater=event.rater,
            reason=event.reason,
            correction=event.correction,
        )
        for event in events
        if event
    )
    sql = "SELECT text FROM fb_memories WHERE source = ? AND scope = ? AND digest = ? AND memory_id = ?"
    return ReviewItem(
        kind=kind,
        source=source,
        scope=scope,
        memory_id=memory_id or None,
        text=first(session, sql, [*text, memory_id]),
        _digest=digest,
        times_shown=times or 0,
        helpful=helpful,
        unhelpful=unhelpful,
        benefit=round(benefit, 3),
        harm=round(harm, 3),
        withheld=bool(withheld),
        correction=next((note.correction for note in notes if note.correction), None),
        notes=notes,
    )
