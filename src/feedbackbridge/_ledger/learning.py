"""Derives learned state from the log. Live writes and a rebuild go through the same functions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from .._feedback import effects
from .._feedback.effects import Change
from .._feedback.voting import Rated
from .._model.records import Event, RecallRecord, Vote
from . import evidence, recalls
from .database import BATCH, Session, first, insert

DERIVED_TABLES = ("fb_live_votes", "fb_holds", "fb_marks", "fb_evidence", "fb_blends")
EVENT_COLUMNS = ", ".join(Event._fields)

_VOTES = """SELECT v.recall_id, v.memory_id, v.implied, e.seq, e.verdict, e.value, e.trust
            FROM fb_votes v JOIN fb_events e ON e.seq = v.seq"""
_LIVE_VOTES = f"""{_VOTES} JOIN fb_live_votes l
                  ON l.recall_id = v.recall_id AND l.memory_id = v.memory_id AND l.seq = v.seq"""
_STORE_MODEL = """INSERT INTO fb_blends (source, seq, state) VALUES (?, ?, ?)
                  ON CONFLICT (source) DO UPDATE SET seq = excluded.seq, state = excluded.state"""
_SEQ = attrgetter("seq")


def load(session: Session, recall: RecallRecord, rater: str, named: Sequence[str] = ()) -> Rated:
    """Loads what the rules need. `named` are the memories of votes that are about to be cast."""
    live = _votes(session, f"{_LIVE_VOTES} WHERE l.recall_id = ? AND l.rater = ?", [recall.id, rater])
    echoed = session.all("SELECT seq, memory_id FROM fb_echoes WHERE recall_id = ?", [recall.id])
    forgotten = recalls.forgotten_ids(session, recall, [*named, *(vote.memory_id for vote in live)])
    return Rated(recall, rater, live, set(echoed), forgotten)


def votes_of(session: Session, seq: int, *, live: bool = False) -> list[Vote]:
    return _votes(session, f"{_LIVE_VOTES if live else _VOTES} WHERE v.seq = ?", [seq])


def apply(session: Session, event: Event) -> list[Change]:
    """Brings derived state up to an event that is in the log."""
    changes = _plan(session, event, {})
    write(session, event, changes)
    return changes


def write(session: Session, event: Event, changes: Sequence[Change]) -> None:
    _write_memories(session, event, changes)
    # A changed vote does not train again, or a rater could steer the shared weights by toggling it.
    new = [(change.recall, change.added) for change in changes if change.added and not change.removed]
    for source in dict.fromkeys(change.recall.source for change in changes):
        state = first(session, "SELECT state FROM fb_blends WHERE source = ?", [source]) or b""
        session.run(_STORE_MODEL, [source, event.seq, effects.trained(state, source, new)])


def _plan(session: Session, event: Event, known: Mapping[str, RecallRecord]) -> list[Change]:
    return [
        effects.plan(event, votes, load(session, recall, event.rater, [vote.memory_id for vote in votes]))
        for recall, votes in _by_recall(session, votes_of(session, event.retracts or event.seq), known)
    ]


def _write_memories(session: Session, event: Event, changes: Sequence[Change]) -> None:
    if event.kind == "release":
        text = [event.source, event.scope, event.digest]
        session.run("DELETE FROM fb_holds WHERE source = ? AND scope = ? AND digest = ?", text)
    for recall, rater, added, removed, withholding, old, new in changes:
        for table in ("fb_live_votes", "fb_holds"):
            sql = f"DELETE FROM {table} WHERE seq = ? AND recall_id = ? AND memory_id = ?"
            session.many(sql, [(vote.seq, recall.id, vote.memory_id) for vote in removed])
        live = [(recall.id, rater, vote.memory_id, vote.seq) for vote in added]
        session.many(insert("fb_live_votes", "recall_id, rater, memory_id, seq"), live)
        holds = [(recall.source, *recall.member(v.memory_id)[:3], v.seq, recall.id) for v in withholding]
        session.many(insert("fb_holds", "source, memory_id, scope, digest, seq, recall_id"), holds)
        evidence.replace(session, recall, old, new, event.seq)


def note_echo(session: Session, recall: RecallRecord, rater: str, seq: int, memory_id: str) -> None:
    """Notes that the vendor's ranking now reads this vote, so ours stops counting it for unlike queries."""
    before = load(session, recall, rater)
    after = before._replace(echoed=before.echoed | {(seq, memory_id)})
    sql = insert("fb_echoes", "recall_id, seq, memory_id")
    session.run(f"{sql} ON CONFLICT DO NOTHING", [recall.id, seq, memory_id])
    evidence.replace(session, recall, effects.evidence(before), effects.evidence(after), newest_seq=0)


def rebuild(session: Session, progress: Callable[[int], None] = lambda _: None) -> None:
    """Replays the log, then trains the weights on the votes that still stand."""
    for table in DERIVED_TABLES:
        session.run(f"DELETE FROM {table}")
    newest: dict[str, int] = {}
    for page, known in _pages(session):
        for event in page:
            changes = _plan(session, event, known)
            _write_memories(session, event, changes)
            newest |= {change.recall.source: event.seq for change in changes}
        progress(len(page))
    states = dict.fromkeys(newest, b"")
    for page, known in _pages(session):
        standing = _votes(session, f"{_LIVE_VOTES} WHERE v.seq BETWEEN ? AND ?", [page[0].seq, page[-1].seq])
        for _, of_event in groupby(sorted(standing, key=_SEQ), key=_SEQ):
            rated = list(_by_recall(session, of_event, known))
            for source in {recall.source for recall, _ in rated}:
                states[source] = effects.trained(states[source], source, rated)
        progress(len(page))
    session.many(_STORE_MODEL, [(source, seq, states[source]) for source, seq in newest.items()])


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
