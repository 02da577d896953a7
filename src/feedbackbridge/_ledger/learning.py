"""Derives learned state from the log. Live writes and a rebuild go through the same functions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from .. import _ranking as ranking
from .._model.records import Event, RecallRecord, Vote
from . import evidence, recalls
from .database import BATCH, Session, first

DERIVED_TABLES = ("fb_live_votes", "fb_holds", "fb_marks", "fb_evidence", "fb_blends")
EVENT_COLUMNS = ", ".join(Event._fields)

_VOTES = """SELECT v.recall_id, v.memory_id, v.implied, e.seq, e.verdict, e.value, e.trust
            FROM fb_votes v JOIN fb_events e ON e.seq = v.seq"""
_LIVE_VOTES = f"""{_VOTES} JOIN fb_live_votes l
                  ON l.recall_id = v.recall_id AND l.memory_id = v.memory_id AND l.seq = v.seq"""
_STORE_BLEND = """INSERT INTO fb_blends VALUES (?, ?, ?)
                  ON CONFLICT (source) DO UPDATE SET seq = excluded.seq, state = excluded.state"""
_SEQ = attrgetter("seq")


class Change(NamedTuple):
    """What one event did to one rater's votes on one recall."""

    recall: RecallRecord
    rater: str
    added: Sequence[Vote]
    removed: Sequence[Vote]


def live_votes(session: Session, recall_id: str, rater: str) -> list[Vote]:
    return _votes(session, f"{_LIVE_VOTES} WHERE l.recall_id = ? AND l.rater = ?", [recall_id, rater])


def votes_of(session: Session, seq: int, *, live: bool = False) -> list[Vote]:
    return _votes(session, f"{_LIVE_VOTES if live else _VOTES} WHERE v.seq = ?", [seq])


def apply(session: Session, event: Event, loaded: Sequence[RecallRecord] = ()) -> list[Change]:
    """Brings derived state up to an event that is in the log. `loaded` saves reading recalls again."""
    changes = _apply_to_memories(session, event, {recall.id: recall for recall in loaded})
    # A changed vote does not train again, or a rater could steer the shared weights by toggling it.
    new = [(change.recall, change.added) for change in changes if change.added and not change.removed]
    for source in dict.fromkeys(change.recall.source for change in changes):
        state = first(session, "SELECT state FROM fb_blends WHERE source = ?", [source]) or b""
        session.run(_STORE_BLEND, [source, event.seq, _trained(state, source, new)])
    return changes


def _trained(state: bytes, source: str, rated: Sequence[tuple[RecallRecord, Sequence[Vote]]]) -> bytes:
    """By one outcome, which may cover the recalls of several sources."""
    ours = [(recall, votes) for recall, votes in rated if recall.source == source]
    votes = [vote for _, of_recall in ours for vote in of_recall]
    return ranking.learn(state, [recall for recall, _ in ours], votes) if votes else state


def _apply_to_memories(session: Session, event: Event, known: Mapping[str, RecallRecord]) -> list[Change]:
    if event.kind == "release":
        text = [event.source, event.scope, event.digest]
        session.run("DELETE FROM fb_holds WHERE source = ? AND scope = ? AND digest = ?", text)
    if event.kind not in ("outcome", "retraction"):
        return []
    changes = []
    for recall, votes in _by_recall(session, votes_of(session, event.retracts or event.seq), known):
        before = live_votes(session, recall.id, event.rater)
        if event.kind == "retraction":
            change = Change(recall, event.rater, [], [vote for vote in before if vote.seq == event.retracts])
        else:
            replaced = [old for old in before if any(new.replaces(old) for new in votes)]
            change = Change(recall, event.rater, votes, replaced)
        apply_change(session, change, before, event.seq)
        changes.append(change)
    return changes


def apply_change(session: Session, change: Change, before: Sequence[Vote], seq: int) -> None:
    recall, rater = change.recall, change.rater
    for vote in change.removed:
        session.run(
            "DELETE FROM fb_live_votes WHERE recall_id = ? AND rater = ? AND memory_id = ?",
            [recall.id, rater, vote.memory_id],
        )
        session.run(
            "DELETE FROM fb_holds WHERE seq = ? AND recall_id = ? AND memory_id = ?",
            [vote.seq, recall.id, vote.memory_id],
        )
    session.many(
        "INSERT INTO fb_live_votes VALUES (?, ?, ?, ?)",
        [(recall.id, rater, vote.memory_id, seq) for vote in change.added],
    )
    for vote in change.added:
        if vote.withholds and not recalls.is_erased(vote.memory_id):
            member = recall.member(vote.memory_id)
            session.run(
                "INSERT INTO fb_holds VALUES (?, ?, ?, ?, ?, ?)",
                [recall.source, member.scope, member.digest, seq, recall.id, member.id],
            )
    after = [*(vote for vote in before if vote not in change.removed), *change.added]
    evidence.replace_marks(
        session, recall, marks(session, recall, before), marks(session, recall, after), seq
    )


def marks(session: Session, recall: RecallRecord, votes: Sequence[Vote]) -> set[ranking.Evidence]:
    if not votes:
        return set()
    gone = recalls.forgotten_ids(session, recall, [vote.memory_id for vote in votes])
    echoed = session.all("SELECT seq, memory_id FROM fb_echoes WHERE recall_id = ?", [recall.id])
    return {mark for mark in ranking.evidence_from(recall, votes, set(echoed)) if mark.member.id not in gone}


def note_echo(session: Session, recall: RecallRecord, rater: str, seq: int, memory_id: str) -> None:
    """The vendor's own ranking now reads this vote, so ours stops counting it for unlike queries."""
    votes = live_votes(session, recall.id, rater)
    before = marks(session, recall, votes)
    session.run("INSERT INTO fb_echoes VALUES (?, ?, ?) ON CONFLICT DO NOTHING", [recall.id, seq, memory_id])
    evidence.replace_marks(session, recall, before, marks(session, recall, votes), newest_seq=0)


def rebuild(session: Session, progress: Callable[[int], None] = lambda _: None) -> None:
    """Replays the log, then trains the weights on the votes that still stand."""
    for table in DERIVED_TABLES:
        session.run(f"DELETE FROM {table}")
    newest: dict[str, int] = {}
    for page, known in _pages(session):
        for event in page:
            newest |= {each.recall.source: event.seq for each in _apply_to_memories(session, event, known)}
        progress(len(page))
    states = dict.fromkeys(newest, b"")
    for page, known in _pages(session):
        standing = _votes(session, f"{_LIVE_VOTES} WHERE v.seq BETWEEN ? AND ?", [page[0].seq, page[-1].seq])
        for _, of_event in groupby(sorted(standing, key=_SEQ), key=_SEQ):
            rated = list(_by_recall(session, of_event, known))
            for source in {recall.source for recall, _ in rated}:
                states[source] = _trained(states[source], source, rated)
        progress(len(page))
    session.many(_STORE_BLEND, [(source, seq, states[source]) for source, seq in newest.items()])


def _pages(session: Session) -> Iterator[tuple[list[Event], dict[str, RecallRecord]]]:
    """The whole log in order, each page with the recalls that it rates."""
    seq, sql = 0, f"SELECT {EVENT_COLUMNS} FROM fb_events WHERE seq > ? ORDER BY seq LIMIT {BATCH}"
    while rows := session.all(sql, [seq]):
        rated = session.all(
            "SELECT DISTINCT recall_id FROM fb_votes WHERE seq > ? AND seq <= ?", [seq, rows[-1][0]]
        )
        found = recalls.load_all(session, [recall_id for (recall_id,) in rated])
        yield [Event(*row) for row in rows], {recall.id: recall for recall in found}
        seq = rows[-1][0]


def _votes(session: Session, sql: str, values: list[str] | list[int]) -> list[Vote]:
    rows = session.all(sql, values)
    return sorted(Vote(recall, memory, bool(implied), *rest) for recall, memory, implied, *rest in rows)


def _by_recall(
    session: Session, votes: Iterable[Vote], known: Mapping[str, RecallRecord]
) -> Iterator[tuple[RecallRecord, list[Vote]]]:
    for recall_id, group in groupby(votes, key=lambda vote: vote.recall_id):
        if recall := known.get(recall_id) or recalls.load(session, recall_id):
            yield recall, list(group)
