"""Lists a scope's outdated, copied and unused memories, and marks or withholds them when asked."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from ..._bridge.parts import Parts
from ..._ledger.database import batches
from ..._ledger.paging import Progress, no_progress, scratch
from ..._model.validation import check_id, check_memory_ids, check_rater, quote
from ..._model.values import Candidate, Id
from ..._reading.judge.review import Review, Sighting
from ..._search.search import Search
from ..._search.service import SearchService
from ..._turns.turns import Caller
from ...adapter import Rank
from ...bridge import Bridge, parts_of
from ...errors import InvalidInputError
from .._access import moment, split_owner, unwrapped
from .._text import counted
from . import judging
from .inventory import COLUMNS, KEPT_COPY, SCHEMA, Inventory, Listed

_OFTEN = 10
"""Answers that must have been shown a memory before it counts as unused."""

# What the vendor has invalidated and then stored anew is only a copy: withholding it would hide both.
_OUTDATED = f"""SELECT {COLUMNS}, m.invalidated, e.copy_key IS NOT NULL AND NOT m.vouched, e.lapsed_at,
        coalesce(e.ended_by, m.ended_by)
    FROM memories m LEFT JOIN endings e USING (copy_key)
    WHERE m.state = 'withheld' OR (m.state = 'outdated' AND NOT m.invalidated)
        OR (e.copy_key IS NOT NULL AND NOT m.vouched)
        OR (SELECT min(invalidated) FROM memories c WHERE c.copy_key = m.copy_key)"""
_COPIES = f"""SELECT {COLUMNS}, kept.id FROM memories m JOIN memories kept ON kept.rowid = {KEPT_COPY}
    WHERE kept.rowid <> m.rowid"""
# An answer that uses one copy of a text uses them all.
_UNUSED = f"""SELECT {COLUMNS}, answers FROM memories m JOIN showings USING (digest)
    WHERE answers >= {_OFTEN} AND m.copy_key NOT IN (
        SELECT copy_key FROM memories JOIN showings USING (digest) WHERE uses > 0)
    ORDER BY answers * length(text) DESC"""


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
    parts, (key, name) = parts_of(bridge), split_owner(check_id("The scope", scope))
    client, adapter, source = unwrapped(client)
    parts.ledger.pending.flush(30)
    with scratch(SCHEMA) as work:
        inventory = Inventory(parts, adapter, client, source, name, work, key)
        inventory.take(progress)
        inventory.count_uses()
        [(memories, characters)] = work.rows("SELECT count(*), coalesce(sum(length(text)), 0) FROM memories")
        unjudged = memories
        if asker := parts.signals.judge:
            calls, left_out = judging.plan(inventory, progress)
            before_judging(len(calls))
            unjudged = len(left_out | judging.ask(inventory, asker, calls, progress))
        return Audit(
            source=source,
            scope=inventory.place[1],
            memories=memories,
            characters=characters,
            outdated=sorted(_outdated(inventory), key=lambda each: -each.characters),
            duplicates=sorted(_duplicates(inventory), key=lambda each: (-each.characters, each.text)),
            unused=list(_unused(inventory)),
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


def _finding(inventory: Inventory, memory: Listed, evidence: str, **more: Any) -> Finding:
    return Finding(
        id=memory.id,
        text=memory.text,
        evidence=evidence,
        characters=len(memory.text),
        created_at=memory.created_at,
        state=memory.state,
        _memory=memory.candidate(inventory.place[1]),
        **more,
    )


def _outdated(inventory: Inventory) -> Iterator[Finding]:
    for *row, invalidated, is_ended, lapsed_at, ended_by in inventory.work.rows(_OUTDATED):
        memory, later = Listed(*row), next(inventory.where("id = ?", ended_by), None)
        if later and (is_ended or memory.state == "outdated"):
            evidence, end = (
                "The judge found that a later memory replaces it.",
                later.candidate(inventory.place[1]),
            )
            yield _finding(inventory, memory, evidence, other_id=later.id, other_text=later.text, _end=end)
        elif is_ended and lapsed_at is not None:
            evidence = f"The judge found that it was true only until {moment(lapsed_at):%Y-%m-%d}."
            yield _finding(inventory, memory, evidence, _end=moment(lapsed_at))
        elif invalidated:
            yield _finding(inventory, memory, "The vendor no longer holds it true.")
        elif memory.state == "withheld":
            yield _finding(inventory, memory, "It was reported wrong or stale.")
        else:
            yield _finding(inventory, memory, "Searches already mark it as outdated.")


def _duplicates(inventory: Inventory) -> Iterator[Finding]:
    for *row, kept in inventory.work.rows(_COPIES):
        yield _finding(inventory, Listed(*row), "Another memory has the same text.", other_id=kept)


def _unused(inventory: Inventory) -> Iterator[Finding]:
    for *row, answers in inventory.work.rows(_UNUSED):
        memory = Listed(*row)
        cost = counted(answers * len(memory.text), "character")
        evidence = f"It was shown for {answers:,} answers, which took {cost}, and none used it."
        yield _finding(inventory, memory, evidence, answers=answers)
