"""Sums up each memory's votes, and sorts memories and flags into the review queue's sections."""

import json
import math
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from ..._ledger import decisions, recalls
from ..._ledger.database import Session
from ..._ledger.decisions import Key
from ..._ledger.feedback import outcomes
from ..._ledger.paging import Scratch
from ..._ledger.store import Ledger
from ..._model.records import Event, RecallRecord
from ..._model.validation import MAX_ID, quote
from ...errors import InvalidInputError
from .. import _narrowing as narrowing
from .._votes import LiveVote, rated_recalls
from . import flags
from .flags import Flag

Kind: TypeAlias = flags.Kind | Literal["harmful", "never_useful", "contested", "relied_upon"]

FLAGGED: tuple[flags.Kind, ...] = get_args(flags.Kind)
OFTEN = 5
_NOTES_LISTED = 5
_KEYS_AT_ONCE = 200

_KEY = "source, scope, memory_id, digest"
_SUMS = ("rated", "helpful", "unhelpful", "benefit", "harm")
_NEWEST = ("last_complaint", "blamed_in", "rated_in")
SCHEMA = f"""
    CREATE TABLE tallies ({_KEY}, {", ".join(_SUMS + _NEWEST)}, PRIMARY KEY ({_KEY})) WITHOUT ROWID;
    CREATE TABLE facts ({_KEY}, times, held, withheld, settled, deleted, PRIMARY KEY ({_KEY})) WITHOUT ROWID;
    CREATE TABLE flags (kind, {_KEY}, position, recall_id, text, user, proposal);
    CREATE INDEX by_text ON flags (source, scope, digest, position)"""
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

    @property
    def id(self) -> str:
        key = (*self.key[:3], self.proposal or self.key[3])
        return urlsafe_b64encode(json.dumps(key, separators=(",", ":")).encode()).decode().rstrip("=")


def key_of(given: object) -> Key:
    """Reads an entry's id."""
    with suppress(ValueError, TypeError, RecursionError):
        source, scope, memory_id, digest = key = json.loads(urlsafe_b64decode(f"{given}=="))
        if isinstance(key, list) and all(isinstance(part, str) and len(part) <= 2 * MAX_ID for part in key):
            return source, scope, memory_id, digest
    raise InvalidInputError(f"{quote(given)} is not the id of an item in the review queue.")


@dataclass
class _Tally:
    """Has the columns `_SUMS` and `_NEWEST`, in their order."""

    rated: int = 0
    helpful: int = 0
    unhelpful: int = 0
    benefit: float = 0.0
    harm: float = 0.0
    last_complaint: int = 0
    blamed_in: str = ""
    rated_in: str = ""

    def add(self, vote: LiveVote, shared_by: int, *, alone: bool) -> None:
        self.rated += 1
        self.rated_in = max(self.rated_in, vote.recall_id)
        if vote.lean > 0:
            self.helpful += alone
            self.benefit += 1 / shared_by
        else:
            self.unhelpful += alone
            self.harm += 1 / shared_by
            self.last_complaint = max(self.last_complaint, vote.seq)
            self.blamed_in = max(self.blamed_in, vote.recall_id)


@dataclass
class Queue:
    """The queue as far as the votes and flags that were added to it reach."""

    _ledger: Ledger
    session: Session
    _work: Scratch
    """Has the tables of `SCHEMA`."""
    scope: str | None
    _source: str | None
    _include_done: bool

    def add_votes(self, pages: Iterable[list[str]]) -> None:
        """Takes the ids of recalls, each at most once."""
        for ids in pages:
            tallies: dict[Key, _Tally] = defaultdict(_Tally)
            for recall, votes in rated_recalls(self.session, ids, self._source):
                for vote in votes:
                    self._count(tallies, recall, vote)
            self._work.many(_ADD_TALLY, [(*key, *vars(each).values()) for key, each in tallies.items()])

    def _count(self, tallies: Mapping[Key, _Tally], recall: RecallRecord, vote: LiveVote) -> None:
        members = vote.subjects(recall) if vote.lean and not recalls.is_erased(vote.memory_id) else []
        for member in (each for each in members if narrowing.matches(self.scope, each.scope)):
            key = flags.key_of(recall.source, member)
            if vote.memory_id and vote.correction and vote.trust < 1:
                proposal = flags.proposal_of(self._ledger, key[3], vote.correction)
                if self._is_decided(key, proposal, vote.seq):
                    continue
            tallies[key].add(vote, len(members), alone=bool(vote.memory_id) or len(recall.shown) == 1)
            if vote.memory_id and vote.lean < 0:
                # It has no section of its own, but is listed with its memory.
                self._work.add("flags", f"kind, {_KEY}, position", [("complaint", *key, vote.seq)])

    def add_newest(self, kind: flags.Kind, start: int, budget: int) -> int | None:
        """Adds about `budget` flags, from `start` back. Gives where the rest start, if there may be any."""
        for _ in range(max(1, math.ceil(budget / flags.STRETCH))):
            found, read = flags.stretch(self._ledger, self.session, kind, self.scope, self._source, start)
            self.add_flags(found)
            if len(read) < flags.STRETCH:
                return None
            start = min(read) - 1
        return start

    def add_flags(self, found: Iterable[Flag]) -> None:
        kept = [
            each
            for each in found
            if self._source in (None, each.key[0])
            and narrowing.matches(self.scope, each.key[1], each.user)
            and not (each.proposal and self._is_decided(each.key, each.proposal, each.position))
        ]
        rows = [(each.kind, *each.key, *each[2:]) for each in kept]
        self._work.add("flags", f"kind, {_KEY}, position, recall_id, text, user, proposal", rows)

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

    def events(self, section: Kind, entry: Entry) -> list[Event]:
        """Gives the outcomes to list with an entry, the newest first."""
        source, scope, _, digest = entry.key
        same_text = """FROM flags WHERE source = ? AND scope = ? AND digest = ? AND ? IN ('', proposal)
                       AND kind NOT IN ('followup', 'outdated')"""
        if section != "suspected":
            same_text += " AND kind <> 'suspected'"  # that outcome is about another memory
        # The outcomes that withhold it and its newest correction are listed, however many came later.
        seqs = {
            seq
            for kinds, most in (("", _NOTES_LISTED), ("withheld", _NOTES_LISTED), ("correction", 1))
            for (seq,) in self._work.rows(
                f"SELECT DISTINCT position {same_text} AND ? IN ('', kind) ORDER BY 1 DESC LIMIT {most}",
                [source, scope, digest, entry.proposal, kinds],
            )
        }
        events = (outcomes.event_at(self.session, seq) for seq in sorted(seqs, reverse=True))
        return [event for event in events if event]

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
            values, rows = [part for key in some for part in key], []
            for *key, times, held, by_id, settled, deleted in self.session.all(sql, values):
                done = (-1, False) if self._include_done else (settled or -1, deleted)
                rows.append((*key, times, held or 0, bool(held or by_id), *done))
            self._work.add("facts", f"{_KEY}, times, held, withheld, settled, deleted", rows)
