"""Stores a file's ratings: reads them all, checks them all against the ledger, and only then writes."""

import pickle
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..._bridge.parts import Parts
from ..._learning import voting
from ..._ledger import log, recalls
from ..._ledger.database import PAUSE, Session, first, insert, select_in
from ..._ledger.feedback import learning, outcomes
from ..._ledger.paging import Progress, Scratch
from ..._model.records import OutcomeRequest, turn_key
from ..._model.say import UNGRANTED, Address, Trust
from ..._model.text import normalised
from ..._model.validation import check_memory_ids, quote
from ...errors import FeedbackBridgeError, LedgerError, UnknownTargetError
from .._files import at_line
from . import cells
from .layouts import Layout
from .ratings import Rating, keyed_hash

# The rows wait on disk, so that memory does not grow with the file.
SCHEMA = """
    CREATE TABLE ratings (position INTEGER PRIMARY KEY, stem, numbered, said, at, vote, rating);
    CREATE TABLE planned (vote PRIMARY KEY, said)"""
# A row with no id of its own is numbered, to tell it from earlier rows that say the same.
_IN_ORDER = """
    SELECT position, stem || CASE WHEN numbered
        THEN '-' || row_number() OVER (PARTITION BY stem ORDER BY position) ELSE '' END,
        said, at, vote, rating
    FROM ratings ORDER BY {order}"""
_NOTE = f"""{insert("fb_imported", "id, said, at")}
            ON CONFLICT (id) DO UPDATE SET said = excluded.said, at = excluded.at"""
_ROWS_AT_ONCE = 50
_LOCK_SECONDS = 0.05
"""A transaction ends after the row that takes it past this, so that searches and outcomes get their turn."""
_UNKNOWN_LISTED = 500


class Waiting(NamedTuple):
    """A row of a file. Its `id`, `said` and `vote` are keyed hashes."""

    position: int
    id: str
    said: str
    at: float | None
    vote: str
    rating: Rating


class BulkImport:
    def __init__(self, parts: Parts, work: Scratch, again: bool, progress: Progress) -> None:
        self._parts, self._work, self._again, self._progress = parts, work, again, progress
        self._newest_on_top, self._all_dated = False, True
        self._first_time = self._last_time = 0.0
        self._imported_up_to = 0
        self.unknown: dict[str, int | str] = {}
        """Each target that cannot be rated, with the place of a row that has it."""
        self.skipped = 0
        self._why_unknown = ""

    def read(self, ratings: Iterable[Rating]) -> None:
        with self._parts.ledger.read() as session:
            key, files = log.identity(session)[0], set(log.imports(session))
        # The first release knew no rows, only files, by a running hash of their values.
        running = keyed_hash(key)
        for position, rating in enumerate(ratings, 1):
            running.update(rating.said.encode())
            if files and running.hexdigest() in files:
                self._imported_up_to = position
            # A spreadsheet may drop a time's seconds.
            minute = rating.time // 60 if rating.time and rating.known_by_time else None
            identity = (rating.own_id, rating.targets[0]) if rating.own_id else (rating.said, minute)
            row_id, said, vote = (
                keyed_hash(key, text).hexdigest() for text in (ascii(identity), rating.said, rating.vote)
            )
            row = (position, row_id, not rating.own_id, said, rating.time, vote, pickle.dumps(rating))
            self._work.add("ratings", "position, stem, numbered, said, at, vote, rating", [row])
            self._all_dated &= rating.time is not None
            if rating.time:
                self._first_time, self._last_time = self._first_time or rating.time, rating.time
            self._progress(1)

    def settle_order(self, layout: Layout, *, has_dates: bool) -> None:
        """Of two rows for one vote the later stands. Where rows have times, those say which that is."""
        # Rows with the same time go the way that the file runs.
        self._newest_on_top = self._first_time > self._last_time or (
            self._first_time == self._last_time and layout.tool is not None
        )
        dated = has_dates or "time" in layout.paths
        changed_vote = "SELECT rating FROM ratings GROUP BY vote HAVING min(said) <> max(said) LIMIT 1"
        for (pickled,) in self._work.rows(changed_vote) if dated and not self._all_dated else ():
            rating = pickle.loads(pickled)
            raise at_line(
                rating.place,
                f"Another row rates {quote(rating.targets[0])} differently, and not every "
                f"{layout.paths.get('time', ['date'])[0]!r} can be read to tell which is later. "
                "Write times like 2026-05-31 14:00:00, or import the file as it was exported.",
            )

    def check(self) -> int:
        """Raises for a row that the ledger would refuse, and gives the number of new outcomes. Only reads."""
        new = 0
        for rows in self._batches():
            with self._parts.ledger.read() as session:
                for row in filter(self._is_due, self._unseen(session, rows)):
                    try:
                        repeats = _is_retry(session, _request(session, row.rating, self._parts.trust))
                    except UnknownTargetError as error:
                        self._skip(row.rating, error)
                    except LedgerError:
                        raise
                    except FeedbackBridgeError as error:
                        raise at_line(row.rating.place, error) from None
                    else:
                        in_file = self._repeats_last(row)
                        new += not (repeats if in_file is None else in_file)
            self._progress(len(rows))
        return new

    def refuse_unknown(self) -> None:
        if not self.unknown:
            return
        (_, place), *others = self.unknown.items()
        listed = ", ".join(f"{quote(target)} ({_lower(at)})" for target, at in others[:_UNKNOWN_LISTED])
        if len(others) > _UNKNOWN_LISTED:
            listed += " and so on; --dry-run --skip-unknown --json lists them all"
        also = f" The same goes for {len(others):,} more: {listed}." if others else ""
        advice = "Pass --skip-unknown to import the other rows."
        raise at_line(place, UnknownTargetError(f"{self._why_unknown}{also} {advice}"))

    def store(self) -> int:
        """Gives the number of new outcomes. Each row is noted with its outcome, so a second run goes on."""
        self.unknown, self.skipped, new = {}, 0, 0
        for rows in self._batches():
            self._progress(len(rows))
            try:
                while rows:
                    stored, rows = self._store_some(rows)
                    new += stored
            except LedgerError as error:
                raise type(error)(
                    f"{error} The import stopped after {new:,} new outcomes. Run it again to store the rest."
                ) from error
        return new

    def _store_some(self, rows: list[Waiting]) -> tuple[int, list[Waiting]]:
        """One short transaction. Gives the number of new outcomes, and the rows that are left."""
        new, done = 0, []
        with self._parts.ledger.write() as session:
            until = time.monotonic() + _LOCK_SECONDS
            # Asked again under the lock, since another process may be importing the same rows.
            waiting = iter(self._unseen(session, rows))
            for row in waiting:
                try:
                    if self._is_due(row):
                        request = _request(session, row.rating, self._parts.trust)
                        new += outcomes.store(session, request, self._parts.forwarder.options).is_new
                    done.append(row)
                except UnknownTargetError as error:
                    self._skip(row.rating, error)
                if time.monotonic() > until:
                    break
            session.many(_NOTE, [(row.id, row.said, row.at) for row in done])
        if done:
            time.sleep(PAUSE)
        return new, list(waiting)

    def _batches(self) -> Iterator[list[Waiting]]:
        """Oldest first."""
        order = ("at, " if self._all_dated else "") + ("position DESC" if self._newest_on_top else "position")
        stored = self._work.rows(_IN_ORDER.format(order=order))
        rows = (Waiting._make([*known_by, pickle.loads(rating)]) for *known_by, rating in stored)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield batch

    def _unseen(self, session: Session, rows: list[Waiting]) -> list[Waiting]:
        """The rows that are new, or were edited since. An older export of an edited row is neither."""
        if self._again:
            return rows
        sql = "SELECT id, said, at FROM fb_imported WHERE id IN (?)"
        known = {
            row_id: (said, at) for row_id, said, at in select_in(session, sql, [], [row.id for row in rows])
        }

        def is_new(row: Waiting) -> bool:
            said, at = known.get(row.id, (None, None))
            return row.said != said and (at is None or row.at is None or row.at >= at)

        return list(filter(is_new, rows))

    def _repeats_last(self, row: Waiting) -> bool | None:
        """Whether a row says the same as the last one passed here for its vote. None for the first."""
        last = list(self._work.rows("SELECT said FROM planned WHERE vote = ?", [row.vote]))
        self._work.rows("INSERT OR REPLACE INTO planned (vote, said) VALUES (?, ?)", [row.vote, row.said])
        return last[0][0] == row.said if last else None

    def _is_due(self, row: Waiting) -> bool:
        return self._again or row.position > self._imported_up_to

    def _skip(self, rating: Rating, error: UnknownTargetError) -> None:
        self._why_unknown = self._why_unknown or str(error)
        self.unknown.setdefault(rating.targets[0], rating.place)
        self.skipped += 1


def _request(session: Session, rating: Rating, trust: Trust) -> OutcomeRequest:
    request = replace(rating.request, origin="import")
    if len(rating.targets) > 1:
        addresses = (Address(target, request.rater) for target in rating.targets)
        known = (target for target in addresses if _is_known(session, target))
        request = replace(request, target=next(known, request.target))
    asker = recalls.user_of(session, request.target) if rating.is_asker or not request.rater else None
    rater = asker or _as_the_ledger_spells(session, request)
    # A tool collects what people and models say, so a row of one that names nobody is not the program's word.
    is_unsigned = rating.from_tool and not rater and rating.trust is None
    granted = trust.of(rater, rating.trust)
    request = replace(request, rater=rater, trust=min(granted, UNGRANTED) if is_unsigned else granted)
    if rating.id_cell:
        pool = {member.id for each in recalls.resolve(session, request.target) for member in each.pool}
        request = replace(request, memory_ids=check_memory_ids(cells.split_ids(rating.id_cell, pool) or None))
    return request


def _as_the_ledger_spells(session: Session, request: OutcomeRequest) -> str:
    """An editor may store an accent as a character of its own, which must not make the rater a stranger."""
    found = () if request.rater.isascii() else recalls.resolve(session, request.target)
    names = {normalised("NFC", name): name for each in found for name in (each.scope, each.user) if name}
    return names.get(normalised("NFC", request.rater), request.rater)


def _is_retry(session: Session, request: OutcomeRequest) -> bool:
    """Whether storing an outcome would change nothing. Raises what storing it would raise, but only reads."""
    target = recalls.ask_target(session, request.target)()
    ids = [recall.id for recall in target.recalls]
    live = learning.ask_live(session, ids, request.rater)
    unrated = learning.ask_unrated(session, target.recalls, dict.fromkeys(ids, request.memory_ids))
    rated = [each._replace(live=live().get((key, request.rater), [])) for key, each in unrated().items()]
    request = voting.without_unsafe_notes(request, rated)
    votes = voting.cast(request, rated, incomplete=target.incomplete)
    counts = Counter(vote.seq for each in rated for vote in each.live)
    if not ids:
        sql = "SELECT max(seq) FROM fb_events WHERE turn_id = ? AND rater = ?"
        if seq := first(session, sql, [turn_key(request.target, target.user), request.rater]):
            counts[seq] = first(session, "SELECT count(*) FROM fb_events WHERE retracts = ?", [seq])
    standing = {event: count for seq, count in counts.items() if (event := outcomes.event_at(session, seq))}
    return voting.repeated(request, votes, rated, standing) is not None


def _is_known(session: Session, target: str) -> bool:
    try:
        recalls.resolve(session, target)
    except UnknownTargetError:
        return False
    return True


def _lower(place: int | str) -> str:
    return f"line {place}" if isinstance(place, int) else place.lower()
