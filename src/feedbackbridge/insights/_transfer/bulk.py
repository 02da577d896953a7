"""Stores a file's ratings: reads them all, checks them all against the ledger, and only then writes."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ..._ledger import log
from ..._ledger.database import PAUSE, Session
from ..._ledger.feedback import outcomes
from ..._ledger.paging import Progress
from ..._ledger.searching import recalls
from ..._model.records import OutcomeRequest
from ..._model.say import UNGRANTED, Address, Trust
from ..._model.validation import check_memory_ids, quote
from ...errors import FeedbackBridgeError, LedgerError, UnknownTargetError
from .._access import Internals
from .._files import at_line
from . import cells, imports
from .imports import Spool, Waiting
from .layouts import Layout
from .ratings import Rating, keyed_hash

_ROWS_AT_ONCE = 50
_LOCK_SECONDS = 0.05
"""A transaction ends after the row that takes it past this, so that searches and outcomes get their turn."""
_UNKNOWN_LISTED = 500


class BulkImport:
    def __init__(self, inside: Internals, spool: Spool, again: bool, progress: Progress) -> None:
        self._inside, self._spool, self._again, self._progress = inside, spool, again, progress
        self._newest_on_top = False
        self._first_time = self._last_time = 0.0
        self._imported_up_to = 0
        self.unknown: dict[str, int | str] = {}
        """Each target that cannot be rated, with the place of a row that has it."""
        self.skipped = 0
        self._why_unknown = ""

    def read(self, ratings: Iterable[Rating]) -> None:
        with self._inside.ledger.read() as session:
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
            self._spool.add(
                Waiting(position, row_id, said, rating.time, vote, rating), numbered=not rating.own_id
            )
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
        if dated and not self._spool.all_dated() and (rating := self._spool.changed_vote()):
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
            with self._inside.ledger.read() as session:
                for row in filter(self._is_due, self._unseen(session, rows)):
                    try:
                        repeats = imports.is_retry(session, _request(session, row.rating, self._inside.trust))
                    except UnknownTargetError as error:
                        self._skip(row.rating, error)
                    except LedgerError:
                        raise
                    except FeedbackBridgeError as error:
                        raise at_line(row.rating.place, error) from None
                    else:
                        in_file = self._spool.repeats_last(row)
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
        with self._inside.ledger.write() as session:
            until = time.monotonic() + _LOCK_SECONDS
            # Asked again under the lock, since another process may be importing the same rows.
            waiting = iter(self._unseen(session, rows))
            for row in waiting:
                try:
                    if self._is_due(row):
                        request = _request(session, row.rating, self._inside.trust)
                        new += outcomes.store(session, request, self._inside.forwarder.options).is_new
                    done.append(row)
                except UnknownTargetError as error:
                    self._skip(row.rating, error)
                if time.monotonic() > until:
                    break
            imports.note(session, done)
        if done:
            time.sleep(PAUSE)
        return new, list(waiting)

    def _batches(self) -> Iterator[list[Waiting]]:
        rows = self._spool.oldest_first(newest_on_top=self._newest_on_top)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            yield batch

    def _unseen(self, session: Session, rows: list[Waiting]) -> list[Waiting]:
        return rows if self._again else imports.not_yet_imported(session, rows)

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
    rater = asker or request.rater
    # A tool collects what people and models say, so a row of one that names nobody is not the program's word.
    is_unsigned = rating.from_tool and not rater and rating.trust is None
    granted = trust.of(rater, rating.trust)
    request = replace(request, rater=rater, trust=min(granted, UNGRANTED) if is_unsigned else granted)
    if rating.id_cell:
        pool = {member.id for each in recalls.resolve(session, request.target) for member in each.pool}
        request = replace(request, memory_ids=check_memory_ids(cells.split_ids(rating.id_cell, pool) or None))
    return request


def _is_known(session: Session, target: str) -> bool:
    try:
        recalls.resolve(session, target)
    except UnknownTargetError:
        return False
    return True


def _lower(place: int | str) -> str:
    return f"line {place}" if isinstance(place, int) else place.lower()
