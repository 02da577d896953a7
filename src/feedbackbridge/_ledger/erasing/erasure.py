"""Finds all that an erasure covers, and removes it in transactions that are each short.

What leads to other rows goes last, so an erasure that was cut short can start again from the top.
"""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from time import sleep as pause
from typing import Any, TypeAlias, TypeVar

from ..._learning.signals import without_asker
from ..._learning.state import without_choices
from .. import migrations, outbox, recalls
from ..correcting.facts import WITHHELD, are_copies_in_sql
from ..database import PAUSE, Database, Row, Session, batches, first, placeholders, select_in
from ..feedback import evidence, retraining, signals, training
from ..judging import judged
from . import erasure_requests, queued_deletes, redaction, tombstones
from .erasure_requests import Erasure
from .person import RECALL_SIZES, Person, Scope
from .whose_rows import Rows, having

T = TypeVar("T")
Write: TypeAlias = Callable[[], AbstractContextManager[Session]]

RECALLS = 50
ROWS = 500
"""How many recalls, and how many rows of any other table, one transaction takes."""

_FEW_ANSWERS = 500
"""Each is read to see what it was shown. In a scope with more, a vendor's delete does not wait for that."""

_IN_SCOPE = "source = ? AND scope = ?"
# What may quote a memory that its recall showed: an answer or a follow-up, and a note on the whole recall.
_ANSWERED = """SELECT g.recall_id, s.recall_id FROM fb_recall_scopes s JOIN fb_signals g USING (recall_id)
               WHERE coalesce(g.answer, g.followup) IS NOT NULL AND s.scope IN (?)"""
_NOTED = """SELECT v.seq, v.recall_id FROM fb_recall_scopes s
            JOIN fb_votes v ON v.recall_id = s.recall_id JOIN fb_events e ON e.seq = v.seq
            WHERE v.memory_id = '' AND coalesce(e.reason, e.correction) IS NOT NULL AND s.scope IN (?)"""


def carry_out(database: Database, write: Write, erasure: Erasure) -> bool:
    """Says whether anything matched."""
    job = _Job(database, write, erasure)
    if erasure.vendor_queues:
        job.in_batches(queued_deletes.note, job.read(queued_deletes.rows_for, erasure))
    if erasure.everything:
        job.erase_source()
    for name in erasure.scopes:
        job.erase_person(name)
    for ids in batches(erasure.memory_ids, RECALLS):
        job.erase_memories(ids)
    return job.matched


def erase_answers(database: Database, write: Write, erasures: Sequence[Erasure]) -> None:
    """Carries out erasures of `only_answers`, with one search of each source for all of them."""
    sql = "SELECT scope, memory_id FROM fb_forgotten WHERE source = ? AND memory_id IN (?)"
    for source in {each.source or "" for each in erasures}:
        ids = {memory_id for each in erasures if each.source == source for memory_id in each.memory_ids}
        with database.read() as session:
            answered = _showing(session, source, set(select_in(session, sql, [source], ids)), _ANSWERED)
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

    def read(self, find: Callable[..., T], *args: object) -> T:
        with self.database.read() as session:
            return find(session, *args)

    def _repeat(self, step: Callable[..., bool | None], *args: object) -> None:
        while True:
            with self.write() as session:
                # Another process may have finished it, and what has been recorded since is not to go.
                if not (erasure_requests.is_listed(session, self.erasure) and step(session, *args)):
                    return
            pause(PAUSE)

    def in_batches(
        self, step: Callable[[Session, list[T]], None], items: Iterable[T], size: int = ROWS
    ) -> None:
        for number, some in enumerate(batches(items, size)):
            if number:
                pause(PAUSE)
            self._repeat(step, some)

    def _delete(self, session: Session, table: str, where: str, values: Row) -> bool:
        key = migrations.primary_keys()[table]
        keys = session.all(f"SELECT {key} FROM {table} WHERE {where} LIMIT {ROWS}", values)
        one = " AND ".join(f"{column} = ?" for column in key.split(", "))
        # In the order in which searches lock rows, or the two could deadlock.
        session.many(f"DELETE FROM {table} WHERE {one}", sorted(keys))
        self.matched |= bool(keys)
        return len(keys) == ROWS

    # A person, and their scopes

    def erase_person(self, name: str) -> None:
        if recalls.is_erased(name):
            return
        with self.database.read() as session:
            erasure = self.erasure
            person = Person.named(
                session, name, erasure.source, staff=erasure.staff, personal=erasure.personal
            )
            keeps_holds = erasure.unconfirmed and any(_has_holds(session, s) for s in person.scopes)
        self._repeat(person.note_namesake)
        self._repeat(tombstones.add, [("scope", scope.name) for scope in person.scopes])
        if keeps_holds:
            for scope in person.scopes:
                self._erase_texts(scope)
            return
        self._erase_found_alone(person)
        if person.is_rater:
            self._erase_rater(person)
        for scope in person.scopes:
            self._repeat(self._scopes_share, person, scope)
        if person.name and not person.is_rater:
            self._rename_rater(person)
        elif person.name:
            self.in_batches(
                partial(_unlearn_from_windows, name=name), sorted(self.read(person.answered_about))
            )

    def _erase_found_alone(self, person: Person) -> None:
        """Only their recalls lead to these memories, so this comes before those go."""
        memories = self.read(person.found_alone)
        # A reading does not say which memories it is about. Any other that goes can be asked for again.
        for place in sorted({each[:2] for each in memories}):
            self._repeat(self._delete, "fb_readings", _IN_SCOPE, place)
        self._erase_each(memories)

    def _erase_rater(self, person: Person) -> None:
        """Takes what only their name as a rater leads to."""
        for some in batches(self.read(person.rated_alone), RECALLS):
            ids = [recall_id for turn in some for recall_id in turn]
            self._repeat(redaction.leave, ids, person, person.scopes[0], ids)
        self._rename_rater(person)

    def _rename_rater(self, person: Person) -> None:
        said = set(self.read(person.said))
        self.matched |= bool(said)
        # The new name comes from the erasure's id, so that it is the same after a crash.
        nobody = f"{recalls.ERASED} {self.erasure.id[-12:]}"
        self._repeat(redaction.rename_rater, person, nobody, said, RECALLS)

    def _scopes_share(self, session: Session, person: Person, scope: Scope) -> bool:
        # Each transaction starts with the recalls, since the scope may still be in use.
        if self._scopes_recalls(session, person, scope):
            return True
        _unlearn_answers(session, scope)
        return self._scopes_rows(session, scope)

    def _scopes_recalls(self, session: Session, person: Person, scope: Scope) -> bool:
        page, more = recalls.one_transactions_share(scope.recalls(session, RECALLS), RECALLS)
        self.matched |= bool(page)
        asked = scope.asked(page)
        if beside := scope.beside(session, asked, RECALLS):
            # These go first, because only the others lead to them.
            page, more = recalls.one_transactions_share(beside, RECALLS)[0], True
            asked = [row[0] for row in page]
        redaction.leave(session, [row[0] for row in page], person, scope, asked)
        return more

    def _scopes_rows(self, session: Session, scope: Scope) -> bool:
        name, source, spared = scope
        where, values = (
            ("scope = ?", [name]) if source is None else ("scope = ? AND source = ?", [name, source])
        )
        where, values = f"{where} AND {scope.unspared('source')}", [*values, *spared]
        return (
            # Turns that searched nothing, and the outcomes on them, belong to no source.
            any(self._delete(session, table, "user_id = ?", [name]) for table in having(Rows.OF_USER))
            or self._delete(session, "fb_events", "scope = ? AND source IS NULL", [name])
            or any(
                self._delete(session, table, _IN_SCOPE, [each, name])
                for table in having(Rows.OF_SCOPE)
                for each in scope.sources_in(session, table)
            )
            or any(
                self._delete(session, table, where, values)
                for table in ("fb_events", "fb_forgotten", "fb_memories")
            )
        )

    def _erase_texts(self, scope: Scope) -> None:
        """Takes a scope's words, and leaves the bare verdicts from which its holds derive."""
        with self.database.read() as session:
            found = scope.recalls(session)
            asked = scope.asked(found)
            # These first, because only the scope's own recalls lead to them.
            ids = [row[0] for row in scope.beside(session, asked)]
            ids += {*asked, *(key for key, _, searched, _ in found if searched == scope.name)}
            sql = "SELECT source, scope, memory_id FROM fb_memories WHERE source = ? AND scope = ?"
            memories = set(session.all(sql, [scope.source, scope.name]))
        self.matched = True
        self._erase_each(memories)
        self.in_batches(redaction.erase_words, ids, RECALLS)
        self._repeat(self._delete, "fb_events", "scope = ? AND source IS NULL", [scope.name])

    # A source

    def erase_source(self) -> None:
        source, after = self.erasure.source or "", ""
        self._repeat(tombstones.add, [("source", source)])
        if self.erasure.unconfirmed and (scopes := self.read(_scopes_if_withholding, source)):
            for name in scopes:
                self.erase_person(name)
            return
        finding = f"{RECALL_SIZES} WHERE r.source = ? AND r.id > ? ORDER BY r.id LIMIT {RECALLS}"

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
        source = self.erasure.source or ""
        self._repeat(tombstones.add, [("memory", source, each) for each in memory_ids])
        if owned := self.read(_owners, source, memory_ids):
            self._erase_owned(source, owned)

    def _erase_each(self, memories: Collection[tuple[str, str, str]]) -> None:
        """Takes memories by source, scope and id. Another scope's memory of the same id stays."""
        for source in sorted({each[0] for each in memories}):
            owned = sorted(each[1:] for each in memories if each[0] == source)
            for some in batches(owned, RECALLS):
                self._erase_owned(source, set(some))

    def _erase_owned(self, source: str, owned: set[tuple[str, str]]) -> None:
        """Their votes hold no text and stay, and with them any hold."""
        memory_ids = sorted({memory_id for _, memory_id in owned})
        self.matched = True
        # This stops new notes and answers about them, so the old ones can be found outside the lock.
        self._repeat(_forget, source, owned)
        with self.database.read() as session:
            noted = {vote[0] for vote in _votes_naming(session, source, memory_ids) if vote[1:] in owned}
            noted |= _showing(session, source, owned, _NOTED) | _stating(session, source, owned)
            beyond_few = f"{_ANSWERED} LIMIT 1 OFFSET {_FEW_ANSWERS}"
            has_many = select_in(session, beyond_few, [], {scope for scope, _ in owned})
            answered = set() if has_many else _showing(session, source, owned, _ANSWERED)
        if has_many:
            self._repeat(erasure_requests.add, [Erasure(source, memory_ids=memory_ids, only_answers=True)])
        self.in_batches(redaction.erase_notes, noted)
        self.in_batches(signals.erase_texts, answered)

        def finish(session: Session) -> bool:
            _forget(session, source, owned)
            for scope in sorted({scope for scope, _ in owned}):
                ids = [memory_id for owner, memory_id in owned if owner == scope]
                where = f"source = ? AND scope = ? AND memory_id IN ({placeholders(len(ids))})"
                judged.unlink(session, (source, scope), ids)
                tables = (*having(Rows.OF_MEMORY), "fb_memories")
                if any(self._delete(session, table, where, [source, scope, *ids]) for table in tables):
                    return True
            outbox.erase_memories(session, source, memory_ids)
            return False

        self._repeat(finish)


def _has_holds(session: Session, scope: Scope) -> bool:
    sql = f"SELECT 1 FROM {WITHHELD} WHERE source = ? AND scope = ? LIMIT 1"
    return scope.source not in scope.spared and bool(session.all(sql, [scope.source, scope.name]))


def _scopes_if_withholding(session: Session, source: str) -> list[str]:
    """Gives all of a source's scopes, or none if nothing is withheld in it."""
    if not session.all(f"SELECT 1 FROM {WITHHELD} WHERE source = ? LIMIT 1", [source]):
        return []
    each = [f"SELECT scope FROM {table} WHERE source = ?" for table in ("fb_memories", "fb_recalls")]
    return [name for (name,) in session.all(" UNION ".join(each), [source, source])]


def _unlearn_answers(session: Session, scope: Scope) -> None:
    """Reaches its answers that have expired, and takes the hash of its name out of the models."""
    answered = "SELECT 1 FROM fb_signal_windows WHERE source = ? AND scope = ? LIMIT 1"
    for source, state in session.all("SELECT source, state FROM fb_blends"):
        if scope.covers(source):
            if (rest := without_choices(state, scope.name)) != state:
                training.store_models(session, {source: rest})
            if rest != state or session.all(answered, [source, scope.name]):
                retraining.request(session, [source], answers=True)


def _unlearn_from_windows(session: Session, keys: Sequence[evidence.Key], name: str) -> None:
    windows = evidence.ask_windows(session, "fb_signal_windows", keys)()
    rest = {key: without_asker(window, name) for key, window in windows.items()}
    evidence.store_windows(session, "fb_signal_windows", rest)
    retraining.request(session, [source for source, _, _ in keys], answers=True)


def _votes_naming(session: Session, source: str, memory_ids: Sequence[str]) -> list[tuple[int, str, str]]:
    """Gives the seq of each, and the scope and id of its memory."""
    sql = """SELECT v.seq, v.recall_id, v.memory_id FROM fb_votes v JOIN fb_recalls r ON r.id = v.recall_id
             WHERE r.source = ? AND v.memory_id <> '' AND v.memory_id IN (?)"""
    return [
        (seq, recall.member(memory_id).scope, memory_id)
        for seq, recall_id, memory_id in select_in(session, sql, [source], memory_ids)
        if (recall := recalls.load(session, recall_id))
    ]


def _owners(session: Session, source: str, memory_ids: Sequence[str]) -> set[tuple[str, str]]:
    """Gives each (scope, id) under which the ledger knows these memories."""
    owned = {vote[1:] for vote in _votes_naming(session, source, memory_ids)}
    for table in ("fb_memories", "fb_judged"):
        sql = f"SELECT scope, memory_id FROM {table} WHERE source = ? AND memory_id IN (?)"
        owned.update(select_in(session, sql, [source], memory_ids))
    return owned


def _stating(session: Session, source: str, owned: set[tuple[str, str]]) -> set[int]:
    """Corrections whose fact is one of these memories."""
    sql = f"""SELECT c.seq, m.scope, m.memory_id
              FROM fb_memories m JOIN fb_corrections c USING (source, scope)
              WHERE {are_copies_in_sql("c", "m")} AND source = ? AND m.memory_id IN (?)"""
    rows = select_in(session, sql, [source], {memory_id for _, memory_id in owned})
    return {row[0] for row in rows if row[1:] in owned}


def _showing(session: Session, source: str, owned: set[tuple[str, str]], sql: str) -> set[Any]:
    """Runs a query for the scopes of these memories. Gives the keys of the rows whose recall showed one."""
    rows = select_in(session, sql, [], {scope for scope, _ in owned})
    showing = {
        recall.id
        for ids in batches({recall_id for _, recall_id in rows})
        for recall in recalls.load_all(session, ids)
        if recall.source == source
        and any((recall.pool[n].scope, recall.pool[n].id) in owned for n in recall.shown)
    }
    return {key for key, recall_id in rows if recall_id in showing}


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
