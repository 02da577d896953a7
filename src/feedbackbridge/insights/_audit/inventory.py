"""A scope's memories and what the ledger knows of each, in a temporary file, so that any number fit."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from ..._bridge.parts import Parts
from ..._ledger import recalls
from ..._ledger.judging import judged
from ..._ledger.paging import PAGE, Progress, Scratch
from ..._ledger.recalls import unpack
from ..._model.validation import is_aware, quote
from ..._model.values import Candidate
from ..._runtime import flows
from ..._search.checking import standing_of
from ...adapter import Adapter, Check, Fact
from ...errors import InvalidInputError
from .._access import moment

SCHEMA = """
    CREATE TABLE memories (
        id UNIQUE, text, at, agent, digest, copy_key, state, invalidated, vouched, ended_by);
    CREATE INDEX by_copy ON memories (copy_key, at);
    CREATE TABLE showings (digest PRIMARY KEY, answers, uses);
    CREATE TABLE endings (copy_key PRIMARY KEY, ended_by, lapsed_at)"""
COLUMNS = "m.rowid, m.id, m.text, m.at, m.agent, m.copy_key, m.state"
KEPT_COPY = """(SELECT k.rowid FROM memories k WHERE k.copy_key = m.copy_key
    ORDER BY k.invalidated, k.at DESC, k.rowid LIMIT 1)"""
"""Of the copies of the memory `m`, the one that stands for all: the newest that the vendor holds true."""

_COUNT = """INSERT INTO showings VALUES (?, ?, ?)
    ON CONFLICT (digest) DO UPDATE SET answers = answers + excluded.answers, uses = uses + excluded.uses"""
_ANSWERS = f"""SELECT r.id, r.scope, r.pool, s.used, s.missed
    FROM fb_recall_scopes o CROSS JOIN fb_recalls r CROSS JOIN fb_signals s
    WHERE o.scope = ? AND o.recall_id > ? AND r.id = o.recall_id AND r.source = ? AND s.recall_id = r.id
        AND s.used IS NOT NULL AND s.trust > 0
    ORDER BY o.recall_id LIMIT {PAGE}"""
_PRAISED = """SELECT DISTINCT t.digest FROM fb_rated_texts t
    JOIN fb_votes v ON v.memory_id = t.memory_id AND v.memory_id <> ''
    JOIN fb_live_votes l ON l.recall_id = v.recall_id AND l.memory_id = v.memory_id AND l.seq = v.seq
    JOIN fb_events e ON e.seq = v.seq
    WHERE t.source = ? AND t.scope = ? AND e.trust > 0 AND (e.value > 0 OR e.verdict = 'missing')"""


class Listed(NamedTuple):
    """A row of `COLUMNS`."""

    number: int
    id: str
    text: str
    at: float | None
    agent: str | None
    copy_key: str
    state: str | None

    @property
    def created_at(self) -> datetime | None:
        return None if self.at is None else moment(self.at)

    def candidate(self, scope: str) -> Candidate:
        return Candidate(self.id, self.text, owner=scope, agent=self.agent, created_at=self.created_at)


@dataclass
class Inventory:
    parts: Parts
    adapter: Adapter
    client: Any
    """The bare one."""
    source: str
    scope: str
    work: Scratch
    key: str = ""
    """The vendor's kind of owner, such as "agent_id". Empty for all that have the scope's name."""
    _owner: str | None = None
    """The scope under which searches file the memories, such as the archive of a Letta agent."""

    def take(self, progress: Progress) -> None:
        cursor = None
        while True:
            if self.key:
                flow = self.adapter.memories_under(self.client, self.key, self.scope, cursor)
            else:
                flow = self.adapter.memories(self.client, self.scope, cursor)
            found, cursor = flows.run(flow, self.parts.workers)
            self._note_owner(found)
            for start in range(0, len(found), PAGE):
                self._add([each for each in found[start : start + PAGE] if each.text.strip()])
            progress(len(found))
            if cursor is None:
                return

    @property
    def place(self) -> judged.Place:
        return self.source, self._owner or self.adapter.searched_scope(self.scope)

    def count_uses(self) -> None:
        """Counts, for each text, the recorded answers that were shown it and those that needed it."""
        (source, scope), after = self.place, ""
        with self.parts.ledger.read() as session:
            self.work.many(_COUNT, [(digest, 0, 1) for (digest,) in session.all(_PRAISED, self.place)])
            while rows := session.all(_ANSWERS, [scope, after, source]):
                for _, recall_scope, packed, used, missed in rows:
                    recall = unpack(packed, recall_scope)
                    needed = {*json.loads(used), *json.loads(missed or "[]")}
                    counts = [
                        (member.digest, int(n in recall["shown"]), int(n in needed))
                        for n in {*recall["shown"], *needed}
                        if (member := recall["pool"][n]).scope == scope and not recalls.is_erased(member.id)
                    ]
                    self.work.many(_COUNT, counts)
                after = rows[-1][0]

    def nearest(self, memory: Listed, count: int) -> list[int]:
        """Asks the vendor for the memories most like one. Each is given as the number of its kept copy."""
        fact = Fact(text=memory.text, scope=self.place[1], like=memory.id, context={})
        found = flows.run(self.adapter.nearest(self.client, fact, count + 1), self.parts.workers)
        sql = f"SELECT {KEPT_COPY} FROM memories m WHERE id = ?"
        return [number for each in found[: count + 1] for (number,) in self.work.rows(sql, [each.id])]

    def where(self, condition: str, *values: object) -> Iterator[Listed]:
        rows = self.work.rows(f"SELECT {COLUMNS} FROM memories m WHERE {condition}", values)
        return (Listed(*row) for row in rows)

    def _note_owner(self, found: Sequence[Candidate]) -> None:
        owners = sorted({each for each in (self._owner, *(memory.owner for memory in found)) if each})
        if len(owners) > 1:
            raise InvalidInputError(
                f"{quote(self.scope)} has the memories of {quote(owners)}. Audit each of those."
            )
        self._owner = next(iter(owners), None)

    def _add(self, found: list[Candidate]) -> None:
        ledger, (source, scope) = self.parts.ledger, self.place
        standing = standing_of(
            self.parts.searches, source, Check(found, scope), queues_deletes=self.adapter.queues_deletes
        )
        with ledger.read() as session:
            seen = judged.load(session, self.place, [each.id for each in found])
        rows = []
        for n, each in enumerate(found):
            digest, known = ledger.text_digest(each.text, each.id), seen.get(each.id)
            known = known if known and known.digest == digest else None
            date = each.created_at.timestamp() if each.created_at and is_aware(each.created_at) else None
            # The ledger knows of edits, and of writes that the vendor does not date.
            at = known.dated_at if known and known.dated_at else date
            state = standing.marks.get(n, "").strip("[] ") or None
            keys = digest, ledger.copy_key(each.text, each.agent) or digest
            verdict = (known.vouched, known.ended_by) if known else (0, None)
            rows.append((each.id, each.text, at, each.agent, *keys, state, int(each.invalidated), *verdict))
        columns = "id, text, at, agent, digest, copy_key, state, invalidated, vouched, ended_by"
        self.work.add("memories", columns, rows)
