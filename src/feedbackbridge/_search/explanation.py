"""Why a recall came out as it did."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .._learning import ranking
from .._learning.prediction import read_trace
from .._learning.windows import window_of
from .._ledger import Ledger, recalls
from .._ledger.database import Session
from .._ledger.feedback import evidence, outcomes
from .._model.marks import Mark
from .._model.records import PAGE, Event, Placement, Reason, RecallRecord
from .._model.values import Verdict

_OUTCOMES_LISTED = 5
_WHY: dict[Reason, str] = {
    "reached": "fetched by a second, deeper search, since it was wanted for a similar query",
    "under": "left out, since it is under the vendor's threshold and not known to be needed",
    "needed": "brought in, since it was needed for a similar query",
    "cut": "cut, since its chance of being needed, {:.2%}, does not pay for its length",
    "marked": "marked as {}: {}",
    "corrected": "put first, since it is what a correction said for a similar query",
    "copy": "left out as a copy of another result",
    "interleaved": "left out by the draw between our page and the vendor's",
    "lifted": "lifted above where it stood when it was last reported helpful for this query",
    "lowered": "lowered below where it stood when it was last reported unhelpful for this query",
    "invalidated": "invalidated by the vendor, so kept no higher than the vendor put it",
    "kept": "kept on the page, because one person's feedback alone would have pushed it off",
    "suspected": "put last, because it may repeat or have been replaced by a fact that was corrected",
}
"""In the order in which they are told. A placement's details fill the braces."""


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
    """Positions count from 1. `final_position` is None for one that was left out, as when withheld."""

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
    origins: Mapping[str, str]
    """What each term comes from: `vendor`, `reranker`, `text`, `outcomes`, `signals` or `popularity`."""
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
                place = "withheld" if each.withheld else str(each.final_position or "out")
                place += "*" if each.shown else ""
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
    trace = read_trace(recall.trace)
    origins, terms = trace.told(recall)
    texts = recalls.texts(session, recall)
    places = {index: place for place, index in enumerate(recall.order, 1)}
    placed: dict[int, dict[Reason, Placement]] = defaultdict(dict)
    for each in recall.placements if PAGE in recall.context else _unlisted(recall, trace.placements()):
        placed[each.candidate][each.reason] = each
    candidates = []
    for index in [*recall.order, *(n for n in range(len(recall.pool)) if n not in places)]:
        member, reasons = recall.pool[index], placed[index]
        why, past = _reasons(session, recall, reasons, _past_outcomes(session, recall, index))
        candidates.append(
            ExplainedCandidate(
                recall_id=recall.id,
                id=member.id,
                text=texts[index],
                scope=member.scope,
                vendor_position=(reasons["reached"].details[0] if "reached" in reasons else index) + 1,
                vendor_score=member.score,
                final_position=places.get(index),
                shown=index in recall.shown,
                terms=terms[index],
                score=sum(terms[index].values()),
                withheld="withheld" in reasons and reasons["withheld"].where == "out",
                mark=reasons["marked"].details[0] if "marked" in reasons else None,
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
        origins=origins,
        candidates=tuple(candidates),
    )


def _reasons(
    session: Session, recall: RecallRecord, placed: Mapping[Reason, Placement], past: list[PastOutcome]
) -> tuple[str | None, list[PastOutcome]]:
    """Puts a candidate's placements into words. The outcome that caused one goes before the `past` ones."""
    if "withheld" in placed:
        hold = outcomes.event_at(session, *placed["withheld"].details)
        if hold is None:
            return "reported wrong or stale", past
        if hold.verdict not in ("wrong", "stale"):
            return "written for a correction that has since been undone or replaced", past
        return f"reported {hold.verdict}", [_past(hold, None, True, None), *past]
    told = {reason: text.format(*placed[reason].details) for reason, text in _WHY.items() if reason in placed}
    if "marked" in placed:
        mark = Mark(*placed["marked"].details)
        if mark.replacement is not None:
            told["marked"] += f"; {recall.pool[mark.replacement].id} takes its place"
        if cause := mark.seq and outcomes.event_at(session, mark.seq):
            past = [_past(cause, None, False, None), *(each for each in past if each.id != cause.id)]
    return "; ".join(told.values()) or None, past


def _unlisted(recall: RecallRecord, moves: list[Placement]) -> list[Placement]:
    """Gives the placements of a recall that has no list: one of format 1 or 2, or an erased user's."""
    moved = recall.context.get("feedbackbridge.moved", {})
    left_out = set(range(len(recall.pool))).difference(recall.order)
    return [
        *(moves if recall.arm == "ranked" else ()),
        *(Placement(n, "first", "corrected") for n in moved.get("corrected", ())),
        *(Placement(n, "on", "reached", [at]) for n, at in moved.get("reached", ())),
        *(Placement(n, "out", "copy") for n in left_out.difference(recall.withheld)),
        *(
            Placement(n, "out" if n in left_out else "last", "withheld", [seq])
            for n, seq in recall.withheld.items()
        ),
    ]


def _past_outcomes(session: Session, recall: RecallRecord, index: int) -> list[PastOutcome]:
    """Lists the most similar of the outcomes that the ranking read, as far as they still stand."""
    member = recall.pool[index]
    marks = evidence.newest(session, recall.source, member, up_to=recall.seen_seq)
    window = window_of((mark.entry, mark.fingerprint) for mark in marks)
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
