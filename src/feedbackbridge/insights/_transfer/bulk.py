"""Stores a file's ratings: reads them all, checks them all against the ledger, and only then writes."""

import hashlib
import pickle
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..._bridge.parts import Parts
from ..._learning import voting
from ..._ledger import log, recalls
from ..._ledger.database import PAUSE, Session, first, insert, select_in
from ..._ledger.feedback import learning, outcomes
from ..._ledger.paging import Progress, Scratch
from ..._model.records import OutcomeRequest, turn_key
from ..._model.say import UNGRANTED, Address
from ..._model.text import normalised
from ..._model.validation import check_memory_ids, quote
from ...errors import FeedbackBridgeError, LedgerError, UnknownTargetError
from .._files import at_line
from . import cells
from .layouts import Layouts
from .ratings import Rating

# The rows wait on disk, so that memory does not grow with the file.
SCHEMA = """
    CREATE TABLE ratings (position INTEGER PRIMARY KEY, stem, numbered, said, at, vote, rating);
    CREATE TABLE planned (vote PRIMARY KEY, said)"""
# A row with no id of its own is numbered, to tell it from earlier rows that say the same.
_IN_ORDER = """
    SELECT position, stem || CASE WHEN numbered
        THEN '-' || row_number() OVER (PARTITION BY stem ORDER BY position) ELSE '' END,
        said, rating
    FROM ratings ORDER BY {order}"""
_TIMES = """SELECT count(at) = count(*), (SELECT at FROM ratings WHERE at ORDER BY position LIMIT 1),
    (SELECT at FROM ratings WHERE at ORDER BY position DESC LIMIT 1) FROM ratings"""
_CHANGED_VOTE = "SELECT rating FROM ratings GROUP BY vote HAVING min(said) <> max(said) LIMIT 1"
_NOTE = f"""{insert("fb_imported", "id, said, at")}
            ON CONFLICT (id) DO UPDATE SET said = excluded.said, at = excluded.at"""
_ROWS_AT_ONCE = 50
_LOCK_SECONDS = 0.05
"""A transaction ends after the row that takes it past this, so that searches and outcomes get their turn."""
_UNKNOWN_LISTED = 500


class Waiting(NamedTuple):
    """A row of a file. Its `id` and `said` are keyed hashes."""

    position: int
    id: str
    said: str
    rating: Rating


@dataclass
class BulkImport:
    _parts: Parts
    _work: Scratch
    _layouts: Layouts
    _again: bool
    _progress: Progress

    def __post_init__(self) -> None:
        self.unknown: dict[str, int | str] = {}
        """Each target that cannot be rated, with the place of a row that has it."""
        self.skipped = self._imported_up_to = 0
        self._why_unknown = self._order = ""

    def read(self, ratings: Iterable[Rating]) -> None:
        with self._parts.ledger.read() as session:
            key, files = log.identity(session)[0], set(() if self._again else log.imports(session))
        keyed_hash = partial(hashlib.blake2b, key=bytes.fromhex(key), digest_size=16)
        # The first release knew no rows, only files, by a running hash of their values.
        running, has_dates = keyed_hash(), False
        for position, rating in enumerate(ratings, 1):
            running.update(rating.said.encode())
            if files and running.hexdigest() in files:
                self._imported_up_to = position
            stem, said = (keyed_hash(text.encode()).hexdigest() for text in (_identity(rating), rating.said))
            row = (position, stem, "id" not in rating.fields, said, rating.time, rating.vote)
            self._work.rows("INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)", [*row, pickle.dumps(rating)])
            has_dates |= "dates" in rating.fields
            self._progress(1)
        self._order = self._oldest_first(has_dates)

    def _oldest_first(self, has_dates: bool) -> str:
        """Of two rows for one vote the later stands. Where rows have times, those say which that is."""
        [(all_dated, top, bottom)], layout = self._work.rows(_TIMES), self._layouts.current
        may_mislead = (has_dates or "time" in layout.paths) and not all_dated
        for (pickled,) in self._work.rows(_CHANGED_VOTE) if may_mislead else ():
            rating = pickle.loads(pickled)
            raise at_line(
                rating.place,
                f"Another row rates {quote(rating.targets[0])} differently, and not every "
                f"{layout.paths.get('time', ['date'])[0]!r} can be read to tell which is later. "
                "Write times like 2026-05-31 14:00:00, or import the file as it was exported.",
            )
        # Rows with the same time go the way that the file runs.
        newest_on_top = layout.tool is not None if top == bottom else top > bottom
        return ("at, " if all_dated else "") + ("position DESC" if newest_on_top else "position")

    def check(self) -> int:
        """Raises for a row that the ledger would refuse, and gives the number of new outcomes. Only reads."""
        new = 0
        for rows in self._batches():
            with self._parts.ledger.read() as session:
                for row in filter(self._is_due, self._unseen(session, rows)):
                    try:
                        repeats = _is_retry(session, self._request(session, row.rating))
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
                        request = self._request(session, row.rating)
                        new += outcomes.store(session, request, self._parts.forwarder.options).is_new
                    done.append(row)
                except UnknownTargetError as error:
                    self._skip(row.rating, error)
                if time.monotonic() > until:
                    break
            session.many(_NOTE, [(row.id, row.said, row.rating.time) for row in done])
        if done:
            time.sleep(PAUSE)
        return new, list(waiting)

    def _batches(self) -> Iterator[list[Waiting]]:
        stored = self._work.rows(_IN_ORDER.format(order=self._order))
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
            return row.said != said and (at is None or row.rating.time is None or row.rating.time >= at)

        return list(filter(is_new, rows))

    def _repeats_last(self, row: Waiting) -> bool | None:
        """Whether a row says the same as the last one passed here for its vote. None for the first."""
        last = list(self._work.rows("SELECT said FROM planned WHERE vote = ?", [row.rating.vote]))
        self._work.rows("INSERT OR REPLACE INTO planned VALUES (?, ?)", [row.rating.vote, row.said])
        return last[0][0] == row.said if last else None

    def _is_due(self, row: Waiting) -> bool:
        return row.position > self._imported_up_to

    def _skip(self, rating: Rating, error: UnknownTargetError) -> None:
        self._why_unknown = self._why_unknown or str(error)
        self.unknown.setdefault(rating.targets[0], rating.place)
        self.skipped += 1

    def _request(self, session: Session, rating: Rating) -> OutcomeRequest:
        request, fields = replace(rating.request, origin="import"), rating.fields
        if len(rating.targets) > 1:
            addresses = (Address(target, request.rater) for target in rating.targets)
            known = (target for target in addresses if _is_known(session, target))
            request = replace(request, target=next(known, request.target))
        # An end user is the turn's user, under the tool's own id for them.
        is_asker = "end_user" in fields or not request.rater
        asker = recalls.user_of(session, request.target) if is_asker else None
        rater = asker or _as_the_ledger_spells(session, request)
        trust = self._parts.trust.of(rater, request.trust if "trust" in fields else None)
        # A tool collects what people and models say, so its row that names nobody is not the program's word.
        if self._layouts.is_foreign and not rater and "trust" not in fields:
            trust = min(trust, UNGRANTED)
        if cells.may_be_several(fields.get("memory_ids")):
            pool = {member.id for each in recalls.resolve(session, request.target) for member in each.pool}
            named = check_memory_ids(cells.split_ids(fields["memory_ids"], pool) or None)
            request = replace(request, memory_ids=named)
        return replace(request, rater=rater, trust=trust)


def _identity(rating: Rating) -> str:
    if "id" in rating.fields:
        return ascii((str(cells.identifier(rating.fields["id"])), rating.targets[0]))
    # A spreadsheet may drop a time's seconds. A date that we only came across does not count.
    return ascii((rating.said, rating.time // 60 if rating.time and "time" in rating.fields else None))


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
