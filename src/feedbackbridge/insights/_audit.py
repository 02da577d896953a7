"""Lists a scope's outdated, copied and unused memories, and marks or withholds them when asked."""

import json
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Literal, NamedTuple

from .._bridge.parts import Parts
from .._ledger import recalls
from .._ledger.database import batches, placeholders
from .._ledger.judging import judged
from .._ledger.judging.replies import Subject
from .._ledger.paging import PAGE, Progress, Scratch, no_progress, scratch
from .._ledger.recalls import unpack
from .._model.facts import may_be_one_agents
from .._model.validation import check_id, check_memory_ids, check_rater, is_aware, quote
from .._model.values import Candidate, Id
from .._reading.judge.asking import MOST_MEMORIES, Asker
from .._reading.judge.protocol import Endings
from .._reading.judge.review import Review, Sighting, in_batches
from .._runtime import flows
from .._runtime.workers import in_thread
from .._search.checking import standing_of
from .._search.search import Search
from .._search.service import SearchService
from .._turns.turns import Caller
from ..adapter import Adapter, Check, Fact, Rank
from ..bridge import Bridge, parts_of
from ..errors import InvalidInputError
from ._access import Owner, moment, split_owner, unwrapped
from ._text import counted

_OFTEN = 10
"""Answers that must have been shown a memory before it counts as unused."""
_ALL_PAIRS_UP_TO = 150  # memories, which take 15 calls
_NEIGHBOURS = 8
_AT_ONCE = 4

_SCHEMA = """
    CREATE TABLE memories (
        id UNIQUE, text, at, agent, digest, copy_key, state, invalidated, vouched, ended_by);
    CREATE INDEX by_copy ON memories (copy_key, at);
    CREATE TABLE showings (digest PRIMARY KEY, answers, uses);
    CREATE TABLE endings (copy_key PRIMARY KEY, ended_by, lapsed_at)"""
_COLUMNS = "m.rowid, m.id, m.text, m.at, m.agent, m.copy_key, m.state"
_KEPT_COPY = """(SELECT k.rowid FROM memories k WHERE k.copy_key = m.copy_key
    ORDER BY k.invalidated, k.at DESC, k.rowid LIMIT 1)"""
"""Of the copies of the memory `m`, the one that stands for all: the newest that the vendor holds true."""
_TO_JUDGE = f"m.rowid = {_KEPT_COPY} AND NOT invalidated AND coalesce(state, '') <> 'withheld'"
# What the vendor has invalidated and then stored anew is only a copy: withholding it would hide both.
_OUTDATED = f"""SELECT {_COLUMNS}, m.invalidated, e.copy_key IS NOT NULL AND NOT m.vouched, e.lapsed_at,
        coalesce(e.ended_by, m.ended_by)
    FROM memories m LEFT JOIN endings e USING (copy_key)
    WHERE m.state = 'withheld' OR (m.state = 'outdated' AND NOT m.invalidated)
        OR (e.copy_key IS NOT NULL AND NOT m.vouched)
        OR (SELECT min(invalidated) FROM memories c WHERE c.copy_key = m.copy_key)"""
_COPIES = f"""SELECT {_COLUMNS}, kept.id FROM memories m JOIN memories kept ON kept.rowid = {_KEPT_COPY}
    WHERE kept.rowid <> m.rowid"""
# An answer that uses one copy of a text uses them all.
_UNUSED = f"""SELECT {_COLUMNS}, answers FROM memories m JOIN showings USING (digest)
    WHERE answers >= {_OFTEN} AND m.copy_key NOT IN (
        SELECT copy_key FROM memories JOIN showings USING (digest) WHERE uses > 0)
    ORDER BY answers * length(text) DESC"""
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


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One memory that an audit lists."""

    id: str
    text: str
    evidence: str
    """Why, as a sentence."""
    characters: int
    """What it adds to each prompt that it is in."""
    created_at: datetime | None
    state: str | None
    """What searches do about it already: "outdated" or "disputed" for a mark, "withheld", or None."""
    other_id: str | None = None
    """The memory that replaces it, or the copy to keep."""
    other_text: str | None = None
    answers: int = 0
    """For an unused memory, how many recorded answers were shown it."""
    _memory: Candidate = field(repr=False)
    _end: Candidate | datetime | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Audit:
    """What is wrong with one scope. A memory may be in several lists."""

    source: str
    scope: str
    """As the ledger names it, where the vendor keeps the memories under an id of its own."""
    memories: int
    characters: int
    outdated: list[Finding]
    """By the judge, by the vendor, or by a person's report."""
    duplicates: list[Finding]
    """Exact copies, without the newest of each text."""
    unused: list[Finding]
    """Shown for ten or more recorded answers, of which none used it. It may still have shaped them."""
    unjudged: int
    """Memories for which there was no judge, no reading, no date, or no neighbour from the vendor."""


def audit(
    bridge: Bridge,
    client: object,
    *,
    scope: Id,
    before_judging: Callable[[int], object] = lambda calls: None,
    progress: Progress = no_progress,
) -> Audit:
    """Walks a scope at the vendor, and says which memories are outdated, copied or never used.

    It changes nothing at the vendor, and no search. The ledger keeps the judge's replies, so that an audit
    that is repeated, or was stopped, does not pay for them again.

    Args:
        bridge: Its ledger says what answers used, and its judge what is outdated.
        client: A vendor's client, wrapped or not.
        scope: The user or other scope to list, such as "ana" or "agent_id=handbook".
        before_judging: Is told the most calls that the judge will get, before the first. Raise to stop.
        progress: Called with the number of memories, searches or calls done since its last call.
    """
    parts, owner = parts_of(bridge), split_owner(check_id("The scope", scope))
    client, adapter, source = unwrapped(client)
    parts.ledger.pending.flush(30)
    with scratch(_SCHEMA) as work:
        inventory = _Inventory(parts, adapter, client, source, owner, work, progress)
        inventory.take()
        inventory.count_uses()
        [(memories, characters)] = work.rows("SELECT count(*), coalesce(sum(length(text)), 0) FROM memories")
        unjudged = memories
        if asker := parts.signals.judge:
            calls, left_out = inventory.plan()
            before_judging(len(calls))
            unjudged = len(left_out | inventory.ask(asker, calls))
        return Audit(
            source=source,
            scope=inventory.place[1],
            memories=memories,
            characters=characters,
            outdated=sorted(inventory.outdated(), key=lambda each: -each.characters),
            duplicates=sorted(inventory.duplicates(), key=lambda each: (-each.characters, each.text)),
            unused=list(inventory.unused()),
            unjudged=unjudged,
        )


def apply_audit(
    bridge: Bridge,
    found: Audit,
    action: Literal["mark", "withhold"],
    *,
    memory_ids: Iterable[Id] | None = None,
    rater: Id | None = None,
) -> list[str]:
    """Marks or withholds what an audit found, and gives the ids for which that changed something.

    `bridge.release(memory_id)` undoes either. The vendor is not told.

    Args:
        bridge: The bridge that made the audit.
        found: The audit.
        action: "mark" takes what the judge found outdated. "withhold" reports a memory as stale, with full
            trust. That holds for its copies too, so a duplicate is for the vendor to delete.
        memory_ids: Some of the outdated or unused memories. By default, all that are outdated.
        rater: Who decides.
    """
    if action not in ("mark", "withhold"):
        raise InvalidInputError(f"The action must be 'mark' or 'withhold', not {quote(action)}.")
    known = {each.id: each for each in (*(found.unused if action == "withhold" else ()), *found.outdated)}
    ids = [each.id for each in found.outdated] if memory_ids is None else check_memory_ids(memory_ids)
    if strangers := [each for each in ids if each not in known]:
        kinds = "outdated or unused" if action == "withhold" else "outdated"
        raise InvalidInputError(f"Cannot {action} {quote(strangers[0])}: the audit did not find it {kinds}.")
    chosen = [known[each] for each in dict.fromkeys(ids) if known[each].state != "withheld"]
    if action == "withhold":
        return _withhold(bridge, found, chosen, check_rater(rater))
    return _mark(parts_of(bridge), found, [each for each in chosen if each.state != "outdated"])


def _mark(parts: Parts, found: Audit, chosen: Sequence[Finding]) -> list[str]:
    if not (asker := parts.signals.judge):
        raise InvalidInputError("Only what a judge finds outdated can be marked. Give a judge, or withhold.")
    marked = []
    for each in chosen:
        end = Sighting(each._end, time.time()) if isinstance(each._end, Candidate) else each._end
        review = Review(asker, parts.ledger, (found.source, found.scope))
        if end and review.accept(Sighting(each._memory, time.time()), end):
            marked.append(each.id)
    return marked


def _withhold(bridge: Bridge, found: Audit, chosen: Sequence[Finding], rater: str) -> list[str]:
    """An outcome is about a recall, so the memories are recorded as one, which teaches no order."""
    parts = parts_of(bridge)
    searches = SearchService(parts.ledger, replace(parts.options, strict=True))
    for some in batches(each._memory for each in chosen):
        request = Rank("", some, scope=found.scope, observe=True)
        search = Search(found.source, request, Caller([], may_defer=False)).checked()
        searches.serve(search)
        ids = [each.id for each in some]
        bridge.outcome(search.id, "stale", memory_ids=ids, rater=rater, trust=1.0, reason="Found by an audit")
    return [each.id for each in chosen]


class _Listed(NamedTuple):
    """A row of `_COLUMNS`."""

    number: int
    id: str
    text: str
    at: float | None
    agent: str | None
    copy_key: str
    state: str | None

    def candidate(self, scope: str) -> Candidate:
        created_at = None if self.at is None else moment(self.at)
        return Candidate(self.id, self.text, owner=scope, agent=self.agent, created_at=created_at)


@dataclass
class _Inventory:
    """A scope's memories and what is known of each, in a temporary file, so that any number fit."""

    parts: Parts
    adapter: Adapter
    client: Any
    """The bare one."""
    source: str
    scope: Owner
    work: Scratch
    progress: Progress
    _owner: str | None = None
    """The scope under which searches file the memories, such as the archive of a Letta agent."""

    def take(self) -> None:
        (key, name), cursor = self.scope, None
        while True:
            if key:
                flow = self.adapter.memories_under(self.client, key, name, cursor)
            else:
                flow = self.adapter.memories(self.client, name, cursor)
            found, cursor = flows.run(flow, self.parts.workers)
            self._note_owner(found)
            for some in batches(each for each in found if each.text.strip()):
                self._add(some)
            self.progress(len(found))
            if cursor is None:
                return

    @property
    def place(self) -> judged.Place:
        return self.source, self._owner or self.adapter.searched_scope(self.scope.name)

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

    def plan(self) -> tuple[list[list[int]], set[int]]:
        """Gives the numbers of the memories for each call, and of those that cannot be judged well.

        These have no date, or the vendor's search gave no neighbours, so they meet others only by chance.
        """
        unjudged = {each.number for each in self._where(f"{_TO_JUDGE} AND at IS NULL")}
        dated = f"{_TO_JUDGE} AND at IS NOT NULL ORDER BY at, id"
        numbers = [each.number for each in self._where(dated)]
        if len(numbers) <= _ALL_PAIRS_UP_TO:
            return in_batches(numbers, [], MOST_MEMORIES), unjudged
        wanted, near = set(numbers), {}
        for each in self._where(dated):
            near[each.number] = tuple(n for n in self._nearest(each) if n in wanted)
            self.progress(1)
        return list(_packed(near)), unjudged | {number for number, found in near.items() if not found}

    def ask(self, asker: Asker, calls: Sequence[Sequence[int]]) -> set[int]:
        """Fills the table of endings, and gives the memories that were in a call that gave no reading."""
        (source, scope), since, unread = self.place, time.time(), set[int]()

        def endings(memories: Sequence[_Listed]) -> Endings | None:
            subject = Subject(source, scope, since, [each.id for each in memories])
            return asker.endings(subject, [each.candidate(scope) for each in memories])[0]

        for some in batches(calls, _AT_ONCE):
            condition = "rowid IN ({}) ORDER BY at, text"
            asked = [list(self._where(condition.format(placeholders(len(call))), *call)) for call in some]
            replies = [in_thread("audit", partial(endings, memories)) for memories in asked]
            for memories, found in zip(asked, map(Future.result, replies), strict=True):
                unread.update(each.number for each in memories if found is None)
                self.work.add("endings", "copy_key, ended_by, lapsed_at", _sound(memories, found or {}))
                self.progress(1)
        return unread

    def outdated(self) -> Iterator[Finding]:
        for *row, invalidated, is_ended, lapsed_at, ended_by in self.work.rows(_OUTDATED):
            later, state = next(self._where("id = ?", ended_by), None), _Listed(*row).state
            if later and (is_ended or state == "outdated"):
                evidence = "The judge found that a later memory replaces it."
                end = later.candidate(self.place[1])
                yield self._finding(row, evidence, other_id=later.id, other_text=later.text, _end=end)
            elif is_ended and lapsed_at is not None:
                evidence = f"The judge found that it was true only until {moment(lapsed_at):%Y-%m-%d}."
                yield self._finding(row, evidence, _end=moment(lapsed_at))
            elif invalidated:
                yield self._finding(row, "The vendor no longer holds it true.")
            elif state == "withheld":
                yield self._finding(row, "It was reported wrong or stale.")
            else:
                yield self._finding(row, "Searches already mark it as outdated.")

    def duplicates(self) -> Iterator[Finding]:
        for *row, kept in self.work.rows(_COPIES):
            yield self._finding(row, "Another memory has the same text.", other_id=kept)

    def unused(self) -> Iterator[Finding]:
        for *row, answers in self.work.rows(_UNUSED):
            cost = counted(answers * len(_Listed(*row).text), "character")
            evidence = f"It was shown for {answers:,} answers, which took {cost}, and none used it."
            yield self._finding(row, evidence, answers=answers)

    def _finding(self, row: Sequence[Any], evidence: str, **more: Any) -> Finding:
        memory = (listed := _Listed(*row)).candidate(self.place[1])
        return Finding(
            id=memory.id,
            text=memory.text,
            evidence=evidence,
            characters=len(memory.text),
            created_at=memory.created_at,
            state=listed.state,
            _memory=memory,
            **more,
        )

    def _nearest(self, memory: _Listed) -> list[int]:
        """Asks the vendor for the memories most like one. Each is given as the number of its kept copy."""
        fact, count = Fact(text=memory.text, scope=self.place[1], like=memory.id, context={}), _NEIGHBOURS + 1
        found = flows.run(self.adapter.nearest(self.client, fact, count), self.parts.workers)
        sql = f"SELECT {_KEPT_COPY} FROM memories m WHERE id = ?"
        return [number for each in found[:count] for (number,) in self.work.rows(sql, [each.id])]

    def _where(self, condition: str, *values: object) -> Iterator[_Listed]:
        rows = self.work.rows(f"SELECT {_COLUMNS} FROM memories m WHERE {condition}", values)
        return map(_Listed._make, rows)

    def _note_owner(self, found: Sequence[Candidate]) -> None:
        owners = sorted({each for each in (self._owner, *(memory.owner for memory in found)) if each})
        if len(owners) > 1:
            problem = f"{quote(self.scope.name)} has the memories of {quote(owners)}."
            raise InvalidInputError(f"{problem} Audit each of those.")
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


def _packed(near: Mapping[int, Sequence[int]]) -> Iterator[list[int]]:
    """Puts each memory in one call with all its neighbours. Theirs come next, since most are the same."""
    waiting, batch = set(near), dict[int, None]()
    for start in near:
        queue = deque([start])
        while queue:
            if (number := queue.popleft()) not in waiting:
                continue
            together = dict.fromkeys([number, *near[number]])
            if len(batch | together) > MOST_MEMORIES:
                yield list(batch)
                batch = {}
                queue.clear()
            batch |= together
            waiting.remove(number)
            queue.extend(near[number])
    yield list(batch)


def _sound(memories: Sequence[_Listed], found: Endings) -> Iterator[tuple[str, str | None, float | None]]:
    """Dates decide which memory is the newer, whatever the judge says."""
    for position, end in found.items():
        old = memories[position]
        if isinstance(end, int):
            new = memories[end]
            if (new.at or 0) > (old.at or 0) and may_be_one_agents(new.copy_key, old.copy_key):
                yield old.copy_key, new.id, None
        elif end.timestamp() <= time.time():
            yield old.copy_key, None, end.timestamp()
