"""Keeps a file's ratings aside until all are checked, and remembers which of them were imported."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..._learning import voting
from ..._ledger.database import Session, first, insert, select_in
from ..._ledger.feedback import learning, outcomes
from ..._ledger.paging import Scratch, scratch
from ..._ledger.searching import recalls
from ..._model.records import OutcomeRequest
from ..._model.say import turn_key

_SCHEMA = """
    CREATE TABLE ratings (position INTEGER PRIMARY KEY, stem, numbered, said, at, vote, rating);
    CREATE TABLE planned (vote PRIMARY KEY, said)"""
_IN_ORDER = """
    SELECT position, stem || CASE WHEN numbered
        THEN '-' || row_number() OVER (PARTITION BY stem ORDER BY position) ELSE '' END,
        said, at, vote, rating
    FROM ratings ORDER BY {order}"""
_NOTE = f"""{insert("fb_imported", "id, said, at")}
            ON CONFLICT (id) DO UPDATE SET said = excluded.said, at = excluded.at"""


class Waiting(NamedTuple):
    """A row of a file. Its `id`, `said` and `vote` are keyed hashes."""

    position: int
    id: str
    said: str
    at: float | None
    vote: str
    rating: Any


class Spool:
    """Holds the rows on disk, so that memory does not grow with the file."""

    def __init__(self, work: Scratch) -> None:
        self._work = work

    def add(self, row: Waiting, *, numbered: bool) -> None:
        """A row with no id of its own is `numbered`, to tell it from earlier rows that say the same."""
        values = (row.position, row.id, numbered, row.said, row.at, row.vote, pickle.dumps(row.rating))
        self._work.add("ratings", "position, stem, numbered, said, at, vote, rating", [values])

    def all_dated(self) -> bool:
        return not any(self._work.rows("SELECT 1 FROM ratings WHERE at IS NULL LIMIT 1"))

    def changed_vote(self) -> Any:
        """One of two ratings that cast the same vote differently, if there are any."""
        sql = "SELECT rating FROM ratings GROUP BY vote HAVING min(said) <> max(said) LIMIT 1"
        return next((pickle.loads(rating) for (rating,) in self._work.rows(sql)), None)

    def oldest_first(self, *, newest_on_top: bool) -> Iterator[Waiting]:
        order = ("at, " if self.all_dated() else "") + ("position DESC" if newest_on_top else "position")
        for *known_by, rating in self._work.rows(_IN_ORDER.format(order=order)):
            yield Waiting._make([*known_by, pickle.loads(rating)])

    def repeats_last(self, row: Waiting) -> bool | None:
        """Whether a row says the same as the last one passed here for its vote. None for the first."""
        last = list(self._work.rows("SELECT said FROM planned WHERE vote = ?", [row.vote]))
        self._work.rows("INSERT OR REPLACE INTO planned (vote, said) VALUES (?, ?)", [row.vote, row.said])
        return last[0][0] == row.said if last else None


@contextmanager
def spool() -> Iterator[Spool]:
    with scratch(_SCHEMA) as work:
        yield Spool(work)


def not_yet_imported(session: Session, rows: Sequence[Waiting]) -> list[Waiting]:
    """The rows that are new, or were edited since. An older export of an edited row is neither."""
    sql = "SELECT id, said, at FROM fb_imported WHERE id IN (?)"
    known = {row_id: (said, at) for row_id, said, at in select_in(session, sql, [], [row.id for row in rows])}

    def is_new(row: Waiting) -> bool:
        said, at = known.get(row.id, (None, None))
        return row.said != said and (at is None or row.at is None or row.at >= at)

    return list(filter(is_new, rows))


def is_retry(session: Session, request: OutcomeRequest) -> bool:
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


def note(session: Session, rows: Iterable[Waiting]) -> None:
    session.many(_NOTE, [(row.id, row.said, row.at) for row in rows])
