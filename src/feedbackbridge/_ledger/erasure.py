"""Finds all that an erasure covers, and removes it in transactions that are each short.

What leads to other rows goes last, so an erasure that was cut short can start again from the top.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from time import sleep as pause
from typing import TypeAlias

from .. import _ranking as ranking
from . import (
    erasure_requests,
    evidence,
    migrations,
    outbox,
    queued_deletes,
    recalls,
    redaction,
    signals,
    tombstones,
)
from .database import PAUSE, Database, Row, Session, batches, first, placeholders, select_in
from .erasure_requests import Erasure
from .tables import Rows, having

Write: TypeAlias = Callable[[], AbstractContextManager[Session]]

RECALLS = 50
ROWS = 500
"""How many recalls, and how many rows of any other table, one transaction takes."""

_FEW_ANSWERS = 500
"""Each is read to see what it was shown. In a scope with more, a vendor's delete does not wait for that."""

_KEYS = migrations.primary_keys()
_RECALLS = "SELECT r.id, length(r.pool), r.scope, r.user_id FROM fb_recalls r"
_ANSWERED = """SELECT s.recall_id FROM fb_recall_scopes s JOIN fb_signals g ON g.recall_id = s.recall_id
               WHERE coalesce(g.answer, g.followup) IS NOT NULL AND s.scope IN (?)"""


def carry_out(database: Database, write: Write, erasure: Erasure) -> bool:
    """Says whether anything matched."""
    job = _Job(database, write, erasure)
    if erasure.vendor_queues:
        job.note_queued_delete()
    if erasure.everything:
        job.erase_source()
    for scope in erasure.scopes:
        if not recalls.is_erased(scope):
            job.erase_scope(scope)
    for start in range(0, len(erasure.memory_ids), RECALLS):
        job.erase_memories(erasure.memory_ids[start : start + RECALLS])
    return job.matched


def erase_answers(database: Database, write: Write, erasures: Sequence[Erasure]) -> None:
    """Carries out erasures of `only_answers`, with one search of each source for all of them."""
    sql = "SELECT scope, memory_id FROM fb_forgotten WHERE source = ? AND memory_id IN (?)"
    for source in {each.source or "" for each in erasures}:
        ids = {memory_id for each in erasures if each.source == source for memory_id in each.memory_ids}
        with database.read() as session:
            answered = _answered_from(session, source, set(select_in(session, sql, [source], ids)))
        for some in batches(answered):
            with write() as session:
                signals.erase_texts(session, some)
            pause(PAUSE)


@dataclass
class _Job:
    """A method that takes a session does one transaction's share, and says whether more may be left."""

    database: Database
    write: Write
    erasure: Erasure
    matched: bool = False

    def _repeat(self, step: Callable[[Session], bool | None]) -> None:
        while True:
            with self.write() as session:
                # Another process may have finished it, and what has been recorded since is not to go.
                if not (erasure_requests.is_listed(session, self.erasure) and step(session)):
                    return
            pause(PAUSE)

    def _delete(self, session: Session, table: str, where: str, values: Row) -> bool:
        keys = session.all(f"SELECT {_KEYS[table]} FROM {table} WHERE {where} LIMIT {ROWS}", values)
        one = " AND ".join(f"{column} = ?" for column in _KEYS[table].split(", "))
        # In the order in which searches lock rows, or the two could deadlock.
        session.many(f"DELETE FROM {table} WHERE {one}", sorted(keys))
        self.matched |= bool(keys)
        return len(keys) == ROWS

    def note_queued_delete(self) -> None:
        erasure = self.erasure
        with self.database.read() as session:
            rows = queued_deletes.rows_for(
                session,
                erasure.source or "",
                everything=erasure.everything,
                scopes=erasure.scopes,
                memory_ids=erasure.memory_ids,
                closed_scopes=() if erasure.vendor_reuses_scopes else erasure.scopes,
            )
        for some in batches(rows):
            self._repeat(partial(queued_deletes.note, rows=some))

    # A scope

    def erase_scope(self, scope: str) -> None:
        self._repeat(partial(tombstones.add, names=[("scope", scope)]))
        # Each transaction starts with the recalls, since the scope may still be in use.
        steps = (self._scopes_recalls, self._scopes_rater, self._scopes_rows, self._scopes_choices)
        self._repeat(lambda session: any(step(session, scope) for step in steps))

    def _scopes_recalls(self, session: Session, scope: str) -> bool:
        """Takes the recalls that hold the scope's memories, and all that a user of its name asked."""
        source = self.erasure.source
        in_source, sources = ("1 = 1", []) if source is None else ("r.source = ?", [source])
        # One vendor's delete leaves the user's own scope at the others, which still have their memories.
        by_user = f"{_RECALLS} WHERE r.user_id = ? AND (r.scope <> ? OR {in_source})"
        by_scope = (
            f"{_RECALLS} JOIN fb_recall_scopes s ON s.recall_id = r.id WHERE s.scope = ? AND {in_source}"
        )
        found = [
            *session.all(f"{by_user} LIMIT {RECALLS}", [scope, scope, *sources]),
            *session.all(f"{by_scope} LIMIT {RECALLS}", [scope, *sources]),
        ]
        page, more = recalls.one_transactions_share(list(dict.fromkeys(found)), RECALLS)
        self.matched |= bool(page)
        # Where no user was named, a turn counts as belonging to each scope that it searched.
        asked = [key for key, _, searched, user in page if scope and (user or searched) == scope]
        beside = select_in(
            session,
            f"""{_RECALLS} WHERE r.user_id IS NULL AND r.scope <> ? AND r.id IN (
                    SELECT other.recall_id FROM fb_turns t JOIN fb_turns other ON other.turn_id = t.turn_id
                    WHERE t.recall_id IN (?)
                ) LIMIT {RECALLS}""",
            [scope],
            asked,
        )
        if beside:
            # These go first, because only the others lead to them.
            page, more = recalls.one_transactions_share(beside, RECALLS)[0], True
            asked = [row[0] for row in page]
        redaction.leave_scope(
            session, recalls.load_all(session, [row[0] for row in page]), scope, source, asked
        )
        return more

    def _scopes_choices(self, session: Session, scope: str) -> None:
        """Takes the hash of its name out of the models, which keep those of the latest scopes to answer."""
        for source, state in session.all("SELECT source, state FROM fb_blends"):
            if (
                self.erasure.source in (None, source)
                and (rest := ranking.without_choices(state, scope)) != state
            ):
                session.run("UPDATE fb_blends SET state = ? WHERE source = ?", [rest, source])

    def _scopes_rater(self, session: Session, scope: str) -> bool:
        if not scope or self.erasure.source is not None:
            return False
        # The new name comes from the erasure's id, so that it is the same after a crash.
        renamed = redaction.rename_rater(session, scope, f"{recalls.ERASED} {self.erasure.id[-12:]}", RECALLS)
        self.matched |= renamed
        return renamed

    def _scopes_rows(self, session: Session, scope: str) -> bool:
        source = self.erasure.source
        for table in having(Rows.OF_SCOPE):
            for each in _sources_in(session, table) if source is None else [source]:
                if self._delete(session, table, "source = ? AND scope = ?", [each, scope]):
                    return True
        where, values = (
            ("scope = ?", [scope]) if source is None else ("scope = ? AND source = ?", [scope, source])
        )
        return (
            # Turns that searched nothing, and the outcomes on them, belong to no source.
            any(self._delete(session, table, "user_id = ?", [scope]) for table in having(Rows.OF_USER))
            or self._delete(session, "fb_events", "scope = ? AND source IS NULL", [scope])
            or any(
                self._delete(session, table, where, values)
                for table in ("fb_events", "fb_forgotten", "fb_memories")
            )
        )

    # A source

    def erase_source(self) -> None:
        source, after = self.erasure.source or "", ""
        self._repeat(partial(tombstones.add, names=[("source", source)]))
        finding = f"{_RECALLS} WHERE r.source = ? AND r.id > ? ORDER BY r.id LIMIT {RECALLS}"

        def remove(session: Session, found: Sequence[Row]) -> bool:
            nonlocal after
            page, more = recalls.one_transactions_share(found, RECALLS)
            redaction.remove(session, recalls.load_all(session, [row[0] for row in page]))
            after = page[-1][0] if page else after
            self.matched |= bool(page)
            return more

        def finish(session: Session) -> bool:
            tables = (*having(Rows.OF_SCOPE), "fb_forgotten", "fb_memories", *having(Rows.OF_SOURCE))
            return (
                remove(session, session.all(finding, [source, after]))
                or self._delete(session, "fb_events", "scope IS NOT NULL AND source = ?", [source])
                or any(self._delete(session, table, "source = ?", [source]) for table in tables)
            )

        # No index leads to a source's recalls, so all but the very newest are looked for outside the lock.
        while True:
            with self.database.read() as session:
                newest = first(session, "SELECT max(id) FROM fb_recalls") or ""
                found = session.all(finding, [source, after])
            if not found:
                break
            with self.write() as session:
                if not erasure_requests.is_listed(session, self.erasure):
                    return
                remove(session, found)
            pause(PAUSE)
        after = newest
        self._repeat(finish)

    # Single memories

    def erase_memories(self, memory_ids: Sequence[str]) -> None:
        """Their votes hold no text and stay, and with them any hold."""
        source = self.erasure.source or ""
        self._repeat(partial(tombstones.add, names=[("memory", source, each) for each in memory_ids]))
        with self.database.read() as session:
            if not (owned := _owners(session, source, memory_ids)):
                return
        self.matched = True
        # This stops new notes and answers about them, so the old ones can be found outside the lock.
        self._repeat(partial(_forget, source=source, owned=owned))
        with self.database.read() as session:
            noted = {seq for seq, _, _ in _votes_naming(session, source, memory_ids)}
            noted |= _noted_as_a_whole(session, source, owned)
            beyond_few = f"{_ANSWERED} LIMIT 1 OFFSET {_FEW_ANSWERS}"
            has_many = select_in(session, beyond_few, [], {scope for scope, _ in owned})
            answered = set() if has_many else _answered_from(session, source, owned)
        if has_many:
            later = Erasure(source, memory_ids=memory_ids, only_answers=True)
            self._repeat(partial(erasure_requests.add, erasures=[later]))
        notes, answers = list(batches(noted)), list(batches(answered))

        def finish(session: Session) -> bool:
            redaction.erase_notes(session, notes.pop() if notes else [])
            signals.erase_texts(session, answers.pop() if answers else [])
            if notes or answers:
                return True
            _forget(session, source, owned)
            for scope in sorted({scope for scope, _ in owned}):
                ids = [memory_id for owner, memory_id in owned if owner == scope]
                where = f"source = ? AND scope = ? AND memory_id IN ({placeholders(len(ids))})"
                if any(
                    self._delete(session, table, where, [source, scope, *ids])
                    for table in having(Rows.OF_MEMORY)
                ):
                    return True
            outbox.erase_memories(session, source, memory_ids)
            where = f"source = ? AND memory_id IN ({placeholders(len(memory_ids))})"
            return self._delete(session, "fb_memories", where, [source, *memory_ids])

        self._repeat(finish)


def _sources_in(session: Session, table: str) -> list[str]:
    """Hops from each source to the next along an index, which then finds a scope's rows too."""
    rows = session.all(
        f"""WITH RECURSIVE seen (name) AS (
                SELECT min(source) FROM {table}
                UNION ALL
                SELECT (SELECT min(source) FROM {table} WHERE source > name) FROM seen WHERE name IS NOT NULL
            ) SELECT name FROM seen WHERE name IS NOT NULL"""
    )
    return [name for (name,) in rows]


def _votes_naming(session: Session, source: str, memory_ids: Sequence[str]) -> list[tuple[int, str, str]]:
    sql = """SELECT v.seq, v.recall_id, v.memory_id FROM fb_votes v JOIN fb_recalls r ON r.id = v.recall_id
             WHERE r.source = ? AND v.memory_id <> '' AND v.memory_id IN (?)"""
    return select_in(session, sql, [source], memory_ids)


def _owners(session: Session, source: str, memory_ids: Sequence[str]) -> set[tuple[str, str]]:
    """Gives each (scope, id) under which the ledger knows these memories."""
    sql = "SELECT scope, memory_id FROM fb_memories WHERE source = ? AND memory_id IN (?)"
    owned = set(select_in(session, sql, [source], memory_ids))
    for _, recall_id, memory_id in _votes_naming(session, source, memory_ids):
        if recall := recalls.load(session, recall_id):
            owned.add((recall.member(memory_id).scope, memory_id))
    return owned


def _noted_as_a_whole(session: Session, source: str, owned: set[tuple[str, str]]) -> set[int]:
    """Outcomes with a note on a whole recall that showed one of these memories, which it may quote."""
    rows = select_in(
        session,
        """SELECT v.seq, v.recall_id FROM fb_recall_scopes s
           JOIN fb_votes v ON v.recall_id = s.recall_id JOIN fb_events e ON e.seq = v.seq
           WHERE v.memory_id = '' AND coalesce(e.reason, e.correction) IS NOT NULL AND s.scope IN (?)""",
        [],
        {scope for scope, _ in owned},
    )
    showing = _showing(session, source, owned, {recall_id for _, recall_id in rows})
    return {seq for seq, recall_id in rows if recall_id in showing}


def _answered_from(session: Session, source: str, owned: set[tuple[str, str]]) -> set[str]:
    """Recalls that showed one of these memories, and have an answer or a follow-up that may quote it."""
    rows = select_in(session, _ANSWERED, [], {scope for scope, _ in owned})
    return _showing(session, source, owned, {recall_id for (recall_id,) in rows})


def _showing(session: Session, source: str, owned: set[tuple[str, str]], recall_ids: set[str]) -> set[str]:
    return {
        recall.id
        for ids in batches(recall_ids)
        for recall in recalls.load_all(session, ids)
        if recall.source == source
        and any((recall.pool[n].scope, recall.pool[n].id) in owned for n in recall.shown)
    }


def _forget(session: Session, source: str, owned: set[tuple[str, str]]) -> None:
    # The machine that recorded a recall may have a clock that runs ahead of ours.
    newest = f"""SELECT coalesce(max(at), 0) FROM fb_recalls
                 WHERE id IN (SELECT recall_id FROM fb_marks WHERE {evidence.MEMORY})"""
    asked = {key: session.ask(newest, [source, *key]) for key in sorted(owned)}
    session.many(
        """INSERT INTO fb_forgotten (source, scope, memory_id, at) VALUES (?, ?, ?, ?)
           ON CONFLICT (source, memory_id, scope) DO UPDATE SET at = excluded.at
           WHERE excluded.at > fb_forgotten.at""",
        [(source, *key, max([time.time(), *(at for (at,) in rows())])) for key, rows in asked.items()],
    )
