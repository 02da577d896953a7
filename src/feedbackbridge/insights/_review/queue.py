"""Sums up each memory's votes, and sorts memories and flags into the review queue's sections."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from ..._ledger import decisions
from ..._ledger.database import Row, Session, first
from ..._ledger.feedback import outcomes
from ..._ledger.paging import Progress, Scratch, scratch
from ..._ledger.searching import recalls
from ..._ledger.store import Ledger
from ..._model.records import Event
from .. import _narrowing as narrowing
from .._votes import LiveVote, rated_recalls
from . import flags, turns
from .flags import Flag, Key

Kind: TypeAlias = flags.Kind | Literal["harmful", "never_useful", "contested", "relied_upon"]

FLAGGED: tuple[flags.Kind, ...] = get_args(flags.Kind)
OFTEN = 5
_NOTES_LISTED = 5
_TALLIES_IN_MEMORY = 20_000
_KEYS_AT_ONCE = 200

_KEY = "source, scope, memory_id, digest"
_SUMS = ("rated", "helpful", "unhelpful", "benefit", "harm")
_NEWEST = ("last_complaint", "blamed_in", "rated_in")
_SCHEMA = f"""
    CREATE TABLE tallies ({_KEY}, {", ".join(_SUMS + _NEWEST)}, PRIMARY KEY ({_KEY})) WITHOUT ROWID;
    CREATE TABLE flags (kind, {_KEY}, position, recall_id, text, user, proposal);
    CREATE TABLE facts ({_KEY}, times, held, withheld, settled, deleted, PRIMARY KEY ({_KEY})) WITHOUT ROWID;
    CREATE TABLE notes (source, scope, digest, kind, seq, PRIMARY KEY (source, scope, digest, kind, seq))"""
_ADD_TALLY = f"""
    INSERT INTO tallies ({_KEY}, {", ".join(_SUMS + _NEWEST)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT ({_KEY}) DO UPDATE SET {", ".join(f"{each} = {each} + excluded.{each}" for each in _SUMS)},
        {", ".join(f"{each} = max({each}, excluded.{each})" for each in _NEWEST)}"""
_SAME_TEXT = "source = k.source AND scope = k.scope AND digest = k.digest"
# A memory that was reported without text is listed once, by that report, but all its texts are withheld.
_FACTS = f"""
    WITH k ({_KEY}) AS (VALUES {{keys}}) SELECT {_KEY},
        (SELECT times_shown FROM fb_memories WHERE {_SAME_TEXT} AND memory_id = k.memory_id),
        (SELECT max(seq) FROM fb_holds WHERE {_SAME_TEXT}),
        (SELECT max(seq) FROM fb_holds
         WHERE source = k.source AND scope = k.scope AND digest = '{recalls.ANY_TEXT}' || k.memory_id),
        (SELECT max(seq) FROM fb_events e WHERE {_SAME_TEXT} AND {decisions.STANDING}),
        (SELECT count(*) FROM fb_forgotten WHERE source = k.source AND memory_id = k.memory_id)
    FROM k"""
_FIGURES = "coalesce(times, 0), " + ", ".join(f"coalesce({each}, 0)" for each in _SUMS[1:]) + ", withheld"
_NEWEST_FLAGS = f"""(SELECT {_KEY}, proposal, max(position) AS position, recall_id, text,
                         count(DISTINCT position) AS reports
                     FROM flags WHERE kind = '{{kind}}' GROUP BY {_KEY}, proposal)
                    LEFT JOIN tallies USING ({_KEY})"""
_OPEN = "times IS NOT NULL AND NOT withheld AND last_complaint > settled"
_BY_USAGE = "times DESC, coalesce(harm, 0) DESC, position DESC"
# Shares such as three thirds must add up to a whole vote, hence 0.999.
_SECTIONS: Mapping[Kind, tuple[str, str]] = {
    "withheld": ("position >= held AND position > settled", _BY_USAGE),
    "correction": ("position > settled", _BY_USAGE),
    "followup": ("settled < 0", "position DESC"),
    "suspected": ("NOT withheld AND position > settled", _BY_USAGE),
    "outdated": ("times IS NOT NULL AND NOT withheld AND settled < 0", _BY_USAGE),
    "harmful": (f"{_OPEN} AND harm > 0.999 AND harm > benefit + 0.001", "harm - benefit DESC, times DESC"),
    "never_useful": (f"{_OPEN} AND rated >= {OFTEN} AND benefit = 0", "harm DESC, times DESC"),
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


class Entry(NamedTuple):
    key: Key
    position: int
    recall_id: str
    followup: str | None
    proposal: str
    reports: int
    times_shown: int
    helpful: int
    unhelpful: int
    benefit: float
    harm: float
    withheld: bool


class Details(NamedTuple):
    text: str | None
    events: list[Event]
    exchange: turns.Exchange


@dataclass(slots=True)
class _Tally:
    rated: int = 0
    helpful: int = 0
    unhelpful: int = 0
    benefit: float = 0.0
    harm: float = 0.0
    last_complaint: int = 0
    blamed_in: str = ""
    rated_in: str = ""


class Queue:
    """The queue as far as the votes and flags that were added to it reach."""

    def __init__(
        self,
        ledger: Ledger,
        session: Session,
        work: Scratch,
        scope: str | None,
        source: str | None,
        include_done: bool,
    ) -> None:
        self._ledger, self.session, self._work, self._include_done = ledger, session, work, include_done
        self._scope, self._source = scope, source

    def add_votes(self, pages: Iterable[list[str]], progress: Progress) -> None:
        """Takes the ids of recalls, each at most once."""
        tallies: dict[Key, _Tally] = {}
        notes: list[Row] = []
        for recall, votes in rated_recalls(self.session, pages, self._source, progress):
            for vote in votes:
                lean = 0 if vote.overruled(recall) or not vote.trust else vote.lean
                members = vote.subjects(recall) if lean and not recalls.is_erased(vote.memory_id) else []
                keys = [flags.key_of(recall.source, member) for member in members]
                alone = bool(vote.memory_id) or len(recall.shown) == 1
                for key in (each for each in keys if narrowing.matches(self._scope, each[1])):
                    if vote.memory_id and vote.correction and vote.trust < 1:
                        proposal = flags.proposal_of(self._ledger, key[3], vote.correction)
                        if self._is_decided(key, proposal, vote.seq):
                            continue
                    _count(tallies.setdefault(key, _Tally()), vote, lean, len(keys), alone=alone)
                    if vote.memory_id and lean < 0:
                        notes.append((key[0], key[1], key[3], "complaint", vote.seq))
            if len(tallies) + len(notes) > _TALLIES_IN_MEMORY:
                self._flush(tallies, notes)
        self._flush(tallies, notes)

    def add_stretch(self, kind: flags.Kind, start: int) -> int | None:
        """Gives the position at which the next stretch starts, if there may be one."""
        found = flags.stretch(self._ledger, self.session, kind, self._scope, self._source, start)
        self.add_flags(found.flags)
        return found.rest

    def add_flags(self, found: Iterable[Flag]) -> None:
        kept = [
            each
            for each in found
            if self._source in (None, each.key[0])
            and narrowing.matches(self._scope, each.key[1], each.user)
            and not (each.proposal and self._is_decided(each.key, each.proposal, each.position))
        ]
        rows = [(each.kind, *each.key, *each[2:]) for each in kept]
        self._work.add("flags", f"kind, {_KEY}, position, recall_id, text, user, proposal", rows)
        notes = [
            (*each.key[:2], digest, each.kind, each.position)
            for each in kept
            for digest in filter(None, (each.key[3], each.proposal))
            if each.kind not in ("followup", "outdated")
        ]
        self._work.add("notes", "source, scope, digest, kind, seq", notes)

    def size(self, kind: Kind) -> int:
        return int(next(self._work.rows(f"SELECT count(*) {self._section(kind)}"))[0])

    def entries(self, kind: Kind, most: int = -1, offset: int = 0) -> list[Entry]:
        flagged = kind in FLAGGED
        tallied = "0, coalesce(nullif(blamed_in, ''), rated_in), NULL, '', 0"
        rows = self._work.rows(
            f"""SELECT {_KEY}, {"position, recall_id, text, proposal, reports" if flagged else tallied},
                {_FIGURES} {self._section(kind)} ORDER BY {_SECTIONS[kind][1]}, {_KEY} LIMIT ? OFFSET ?""",
            [most, offset],
        )
        return [Entry(cast(Key, row[:4]), *row[4:]) for row in rows]

    def details(self, section: Kind, entry: Entry) -> Details:
        source, scope, memory_id, digest = entry.key
        same_text = "FROM notes WHERE source = ? AND scope = ? AND digest = ?"
        if section != "suspected":
            same_text += " AND kind <> 'suspected'"  # that outcome is about another memory
        # The outcomes that withhold it and its newest correction are listed, however many came later.
        seqs = {
            seq
            for kinds, most in (("", _NOTES_LISTED), ("withheld", _NOTES_LISTED), ("correction", 1))
            for (seq,) in self._work.rows(
                f"SELECT DISTINCT seq {same_text} AND ? IN ('', kind) ORDER BY seq DESC LIMIT {most}",
                [source, scope, entry.proposal or digest, kinds],
            )
        }
        events = (outcomes.event_at(self.session, seq) for seq in sorted(seqs, reverse=True))
        text_of = f"SELECT text FROM fb_memories WHERE {recalls.MEMORY_VERSION}"
        return Details(
            first(self.session, text_of, [source, memory_id, scope, digest]),
            [event for event in events if event],
            # Whoever may see only one scope must not be shown the turn's searches of others.
            turns.exchange(self.session, entry.recall_id, whole_turn=self._scope is None),
        )

    def _is_decided(self, key: Key, proposal: str, seq: int) -> bool:
        return not self._include_done and decisions.newest(self.session, (*key[:3], proposal)) > seq

    def _section(self, kind: Kind) -> str:
        self._look_up_facts()
        rows = _NEWEST_FLAGS.format(kind=kind) if kind in FLAGGED else "tallies"
        return f"""FROM {rows} JOIN facts USING ({_KEY})
                   WHERE (times IS NOT NULL OR NOT deleted) AND {_SECTIONS[kind][0]}"""

    def _look_up_facts(self) -> None:
        """For the memories that have none yet."""
        keys = self._work.rows(
            f"""SELECT {_KEY} FROM tallies UNION SELECT {_KEY} FROM flags EXCEPT SELECT {_KEY} FROM facts
                ORDER BY {_KEY}"""
        )
        while some := list(islice(keys, _KEYS_AT_ONCE)):
            sql = _FACTS.format(keys=", ".join(["(?, ?, ?, ?)"] * len(some)))
            rows = []
            for *key, times, held, by_id, settled, deleted in self.session.all(
                sql, [p for k in some for p in k]
            ):
                done = (-1, False) if self._include_done else (settled or -1, deleted)
                rows.append((*key, times, held or 0, bool(held or by_id), *done))
            self._work.add("facts", f"{_KEY}, times, held, withheld, settled, deleted", rows)

    def _flush(self, tallies: dict[Key, _Tally], notes: list[Row]) -> None:
        rows = ((*key, *(getattr(tally, name) for name in _SUMS + _NEWEST)) for key, tally in tallies.items())
        self._work.many(_ADD_TALLY, rows)
        self._work.add("notes", "source, scope, digest, kind, seq", notes)
        tallies.clear()
        notes.clear()


@contextmanager
def empty(
    ledger: Ledger, scope: str | None, source: str | None, *, paged: bool, include_done: bool = False
) -> Iterator[Queue]:
    with narrowing.reading(ledger, by_index=paged) as session, scratch(_SCHEMA) as work:
        yield Queue(ledger, session, work, scope, source, include_done)


def _count(tally: _Tally, vote: LiveVote, lean: float, shared_by: int, *, alone: bool) -> None:
    tally.rated += 1
    tally.rated_in = max(tally.rated_in, vote.recall_id)
    if lean > 0:
        tally.helpful += alone
        tally.benefit += 1 / shared_by
    else:
        tally.unhelpful += alone
        tally.harm += 1 / shared_by
        tally.last_complaint = max(tally.last_complaint, vote.seq)
        tally.blamed_in = max(tally.blamed_in, vote.recall_id)
