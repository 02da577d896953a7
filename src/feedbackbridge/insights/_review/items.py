"""An item of the review queue, with who said what about it and the turn that put it there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from ..._bridge.parts import Parts
from ..._ledger import recalls
from ..._ledger.database import first
from ..._model.values import Verdict
from .._access import moment
from .._lookups.memories import FoundMark, mark_at
from .._votes import answers_to
from .flags import MARKED
from .queue import Entry, Kind, Queue

_TEXT = f"SELECT text FROM fb_memories WHERE {recalls.MEMORY_VERSION}"

HEADINGS: Mapping[Kind, str] = {
    "withheld": "Withheld",
    "correction": "Proposed corrections",
    "followup": "Corrections in follow-ups",
    "suspected": "Marked as disputed",
    "outdated": "Marked as outdated",
    "harmful": "More harm than help",
    "never_useful": "Often rated, never useful",
    "contested": "Contested",
    "relied_upon": "Most relied upon",
}


@dataclass(frozen=True, kw_only=True)
class Note:
    """Who said what about a memory."""

    outcome_id: str
    at: datetime
    verdict: Verdict
    rater: str
    reason: str | None
    correction: str | None


@dataclass(frozen=True, kw_only=True)
class ShownMemory:
    id: str
    scope: str
    text: str | None
    used: bool | None
    """Whether the answer drew on it. None while no answer is known."""


@dataclass(frozen=True, kw_only=True)
class ReviewItem:
    """One text of one memory. A correction that names no memory has no `memory_id` and no `text`."""

    kind: Kind
    source: str
    scope: str
    memory_id: str | None
    text: str | None
    """None also if it was deleted, has expired or was never stored."""
    _digest: str
    times_shown: int
    helpful: int
    unhelpful: int
    """Votes that name the memory, or rate a recall that showed nothing else."""
    benefit: float
    harm: float
    """Those votes, and its share of each vote on a whole recall."""
    withheld: bool
    correction: str | None
    """What is proposed, or in other sections the newest that was. In `followup`, the whole message."""
    notes: tuple[Note, ...]
    """The newest complaints and corrections that name it. In `correction`, those that propose this."""
    reports: int = 0
    """How many outcomes propose this correction, or withhold or mark this memory."""
    mark: FoundMark | None = None
    """Why it is marked, in the sections of marked memories."""
    id: str = ""
    """For `dismiss`. It is safe in a URL. Each proposed correction has its own."""
    recall_id: str | None = None
    """The recall that put it in this section, whose question, answer and results follow."""
    turn_id: str | None = None
    user: str | None = None
    question: str | None = None
    answer: str | None = None
    shown: tuple[ShownMemory, ...] = ()
    """What the whole turn showed, or under a `scope` filter only that recall."""


def subject(item: ReviewItem) -> str:
    """What to call an item that has no text of its own."""
    if not item.source:
        return "(nothing was searched)"
    return f"Asked: {item.question}" if item.question and not item.memory_id else "(no text stored)"


def telling_notes(item: ReviewItem) -> list[Note]:
    """The notes that say why the item is in its section."""
    if item.kind == "withheld":
        return [note for note in item.notes if note.verdict in ("wrong", "stale")]
    if item.kind in ("correction", "suspected"):
        return [note for note in item.notes if note.correction] or list(item.notes[:1])
    if item.kind in ("relied_upon", "outdated"):
        return []
    return sorted(item.notes, key=lambda note: not note.reason)[:2]


def items_of(parts: Parts, queue: Queue, kind: Kind, entries: list[Entry]) -> tuple[ReviewItem, ...]:
    return tuple(_with_turn(queue, _item(parts, queue, kind, each), each.recall_id) for each in entries)


def _item(parts: Parts, queue: Queue, kind: Kind, entry: Entry) -> ReviewItem:
    source, scope, memory_id, digest = entry.key
    events = queue.events(kind, entry)
    said = ("verdict", "rater", "reason", "correction")
    notes = tuple(Note(outcome_id=e.id, at=moment(e.at), **{n: getattr(e, n) for n in said}) for e in events)
    # A suspicion is no reason to rewrite a memory, so a hook finds nothing to write.
    proposed = (note.correction for note in notes if note.correction and kind != "suspected")
    return ReviewItem(
        id=entry.id,
        kind=kind,
        source=source,
        scope=scope,
        memory_id=memory_id or None,
        text=first(queue.session, _TEXT, [source, memory_id, scope, digest]),
        _digest=digest,
        times_shown=entry.times_shown,
        helpful=entry.helpful,
        unhelpful=entry.unhelpful,
        benefit=round(float(entry.benefit), 3),
        harm=round(float(entry.harm), 3),
        withheld=bool(entry.withheld),
        correction=entry.followup or next(proposed, None),
        notes=notes,
        reports=entry.reports,
        mark=mark_at(parts, queue.session, entry.key) if kind in MARKED else None,
    )


def _with_turn(queue: Queue, item: ReviewItem, recall_id: str) -> ReviewItem:
    """Adds what was asked, shown and answered around a recall, unless that has been erased."""
    session = queue.session
    if not (recall := recalls.load(session, recall_id)) or recall.scope == recalls.ERASED:
        return item
    turn = [recall, *(each for each in recalls.of_same_turn(session, recall) if each.id != recall.id)]
    answers, shown = answers_to(session, turn), []
    # Whoever may see only one scope must not be shown the turn's searches of others.
    for each in turn if queue.scope is None else [recall]:
        used = answers[each.id].used
        for index in each.shown:
            if not recalls.is_erased((member := each.pool[index]).id):
                text = first(session, _TEXT, [each.source, *member[:3]])
                was_used = None if used is None else index in used
                shown.append(ShownMemory(id=member.id, scope=member.scope, text=text, used=was_used))
    return replace(
        item,
        recall_id=recall.id,
        turn_id=recall.turn_id,
        user=recall.user,
        question=recall.query,
        answer=next((each.text for each in answers.values() if each.text), None),
        shown=tuple(shown),
    )
