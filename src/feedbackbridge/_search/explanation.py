"""Why a recall came out as it did."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .._learning import ranking
from .._learning.cut import Bet
from .._ledger import Ledger
from .._ledger.database import Session
from .._ledger.feedback import evidence, outcomes
from .._ledger.searching import recalls
from .._model.records import PAGE, Event, RecallRecord
from .._model.values import Verdict
from .page import MOVED

_OUTCOMES_LISTED = 5


@dataclass(frozen=True, kw_only=True)
class PastOutcome:
    """An outcome that bears on a candidate."""

    id: str
    verdict: Verdict
    rater: str
    reason: str | None
    query: str | None
    named: bool
    similarity: float | None
    """How much its query resembles this one, from 0 to 1. None if that did not matter."""


@dataclass(frozen=True, kw_only=True)
class ExplainedCandidate:
    """Positions count from 1. `final_position` is None for a candidate that was withheld, or a copy."""

    recall_id: str
    id: str
    text: str | None
    scope: str
    vendor_position: int
    vendor_score: float | None
    final_position: int | None
    shown: bool
    terms: Mapping[str, float]
    """The parts that add up to its `score`, by name."""
    score: float
    withheld: bool
    mark: str | None
    """How its text was marked, such as `outdated` or `disputed`."""
    why: str | None
    """What set its place apart from its score, if anything did."""
    outcomes: tuple[PastOutcome, ...]


@dataclass(frozen=True, kw_only=True)
class ExplainedRecall:
    """One recall, as it was ranked at the time."""

    id: str
    at: float
    """Seconds since 1970."""
    source: str
    scope: str
    query: str | None
    arm: str
    """How it was served, such as `ranked`, `holdout` or `shadow`; `observed` if it could only be recorded."""
    ranking: str
    """The version of the ranking formula."""
    confidence: float
    """How far the learned model had earned the right to replace the vendor's order, from 0 to 1."""
    candidates: tuple[ExplainedCandidate, ...]


@dataclass(frozen=True)
class Explanation:
    """One recall, or all of a turn's. Iterating gives the candidates, each recall's in final order.

    `str()` gives a readable listing.
    """

    recalls: tuple[ExplainedRecall, ...]

    def __iter__(self) -> Iterator[ExplainedCandidate]:
        return (candidate for recall in self.recalls for candidate in recall.candidates)

    def __str__(self) -> str:
        lines = []
        for recall in self.recalls:
            lines.append(f"{recall.query!r} ({recall.arm}, confidence {recall.confidence:.2f})")
            for each in recall.candidates:
                place = (
                    "withheld"
                    if each.withheld
                    else f"{each.final_position or 'copy'}{'*' if each.shown else ''}"
                )
                terms = ", ".join(f"{name} {value:+.2f}" for name, value in each.terms.items() if value)
                lines.append(f"  {each.vendor_position} -> {place}  {(each.text or each.id)[:80]!r}  {terms}")
                lines += [f"      {each.why}"] if each.why else []
                lines += [f"      {past.id}: {past.verdict} for {past.query!r}" for past in each.outcomes]
        return "\n".join(lines)


def explain(ledger: Ledger, target: str) -> Explanation:
    with ledger.read() as session:
        found = recalls.resolve_searched(session, target)
        return Explanation(tuple(_explain(session, each) for each in found))


def _explain(session: Session, recall: RecallRecord) -> ExplainedRecall:
    trace = ranking.read_trace(recall)
    texts = recalls.texts(session, recall)
    places = {index: place for place, index in enumerate(recall.order, 1)}
    moved = recall.context.get(MOVED, {})
    marks = recall.marks
    reached = dict(moved.get("reached", ()))
    candidates = []
    for index in [*recall.order, *(n for n in range(len(recall.pool)) if n not in places)]:
        member, why = recall.pool[index], trace.notes.get(index)
        past = _past_outcomes(session, recall, index)
        if index in moved.get("corrected", ()):
            why = "put first, since it is what a correction said for a similar query"
        elif index not in places:
            why = "left out as a copy of another result"
        if mark := marks.get(index):
            why = f"marked as {mark.kind}: {mark.reason}"
            if mark.replacement is not None:
                why += f"; {recall.pool[mark.replacement].id} takes its place"
            if cause := mark.seq and outcomes.event_at(session, mark.seq):
                past = [_past(cause, None, False, None), *(each for each in past if each.id != cause.id)]
        if content := _about_content(recall, index):
            why = f"{content}; {why}" if why else content
        if index in reached:
            fetched = "fetched by a second, deeper search, since it was wanted for a similar query"
            why = f"{fetched}; {why}" if why else fetched
        if index in recall.withheld:
            hold = outcomes.event_at(session, recall.withheld[index])
            why = f"reported {hold.verdict if hold else 'wrong or stale'}"
            if hold and hold.verdict not in ("wrong", "stale"):
                hold, why = None, "written for a correction that has since been undone or replaced"
            past = [_past(hold, None, True, None), *past] if hold else past
        candidates.append(
            ExplainedCandidate(
                recall_id=recall.id,
                id=member.id,
                text=texts[index],
                scope=member.scope,
                vendor_position=reached.get(index, index) + 1,
                vendor_score=member.score,
                final_position=places.get(index),
                shown=index in recall.shown,
                terms=trace.terms[index],
                score=sum(trace.terms[index].values()),
                withheld=index in recall.withheld and index not in places,
                mark=mark.kind if mark else None,
                why=why,
                outcomes=tuple(past),
            )
        )
    return ExplainedRecall(
        id=recall.id,
        at=recall.at,
        source=recall.source,
        scope=recall.scope,
        query=recall.query,
        arm=recall.arm,
        ranking=recall.ranking,
        confidence=trace.confidence,
        candidates=tuple(candidates),
    )


def _about_content(recall: RecallRecord, index: int) -> str | None:
    """Says why a candidate was brought onto the page, or kept off one that had room for it."""
    notes = recall.context.get(PAGE, {})
    if index in notes.get("under", ()):
        return "left out, since it is under the vendor's threshold and not known to be needed"
    if index in notes.get("needed", ()):
        return "brought in, since it was needed for a similar query"
    if index in recall.trimmed:
        bet = Bet(*notes["bet"])
        chance = bet.chances[bet.page.index(index)]
        return f"cut, since its chance of being needed, {chance:.2%}, does not pay for its length"
    return None


def _past_outcomes(session: Session, recall: RecallRecord, index: int) -> list[PastOutcome]:
    """Lists the most similar of the outcomes that the ranking read, as far as they still stand."""
    member = recall.pool[index]
    marks = evidence.newest(session, recall.source, member, up_to=recall.seen_seq)
    window = ranking.window_of((mark.entry, mark.fingerprint) for mark in marks)
    past = []
    for position, named, similarity in ranking.influences(recall, member, window)[:_OUTCOMES_LISTED]:
        if event := outcomes.event_at(session, marks[position].seq):
            past.append(_past(event, recalls.query_of(session, marks[position].recall_id), named, similarity))
    return past


def _past(event: Event, query: str | None, named: bool, similarity: float | None) -> PastOutcome:
    return PastOutcome(
        id=event.id,
        verdict=event.verdict,
        rater=event.rater,
        reason=event.reason,
        query=query,
        named=named,
        similarity=similarity,
    )
