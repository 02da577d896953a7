"""Success rates by arm, and whether re-ranking beats the holdout."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby
from typing import Any, Literal

from ..._model.records import RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge
from ...errors import InvalidInputError
from .. import _narrowing as narrowing
from .._access import Internals, check_filters, check_limit, moment, seconds
from .._text import counted
from . import needs, teams, totals
from .changes import Changes, count_changes
from .interleaving import Interleaving, judge
from .intervals import Tally, difference, wilson
from .judge import JudgeUsage, usage
from .learning import Learning, Suspect, assess, suspects_warning, thumb_warnings
from .sequential import ENOUGH_TURNS as ENOUGH_TURNS
from .sequential import concluded, outlook, turns_needed
from .totals import Cell, Selection

ARMS = ("ranked", "interleaved", "holdout", "shadow", "observed")
_ASSUMED_RATES = (0.75, 0.65)  # re-ranked and holdout, until there are enough turns to go by
CAVEAT = "Only rated turns count, and they may differ from the turns that nobody rated."


@dataclass(frozen=True, kw_only=True)
class ArmStats:
    """The turns that were served one way. The rate and its 95% interval are None until one is rated."""

    turns: int
    rated: int
    successes: int
    rate: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The success rate of re-ranked turns minus that of holdout turns, with its 95% interval."""

    conclusion: Literal["better", "worse", "no clear difference", "not enough data"]
    difference: float | None
    low: float | None
    high: float | None
    ranked_turns: int
    holdout_turns: int
    """The rated turns that were compared: those served while both arms ran."""
    sequential_low: float | None = None
    sequential_high: float | None = None
    """The interval behind `conclusion`. It holds at every look; `low` to `high` holds for one."""
    turns_needed: int | None = None
    """About how many more turns of all your traffic a verdict needs: 0 if there is one, None if unknown."""

    def __str__(self) -> str:
        turns = f"{self.ranked_turns:,} re-ranked and {self.holdout_turns:,} holdout turns"
        low, high, ahead = self.sequential_low, self.sequential_high, outlook(self.turns_needed)
        low, high = (self.low, self.high) if low is None else (low, high)
        if self.difference is None or low is None or high is None:
            return f"not enough data ({turns} were rated side by side; each arm needs {ENOUGH_TURNS}){ahead}"
        return (
            f"{self.conclusion}, {self.difference * 100:+.1f} points "
            f"(95% interval {low * 100:+.1f} to {high * 100:+.1f}) over {turns}{ahead}"
        )


@dataclass(frozen=True, kw_only=True)
class Activity:
    """What the bridge did to the newest recalls."""

    recalls: int
    changed: int
    """The caller got something other than the vendor's own first results."""
    with_withheld: int
    """A candidate was withheld or demoted, or in shadow mode would have been."""


@dataclass(frozen=True, kw_only=True)
class Day:
    """The turns that began on one day, in UTC."""

    date: date
    turns: int
    rated: int
    successes: int


@dataclass(frozen=True, kw_only=True)
class Stats:
    """Only outcomes count as ratings. Answers and follow-ups never do."""

    changes: Changes = field(default_factory=Changes)
    recalls: int
    rated_recalls: int
    rated_share: float | None
    outcomes: int
    verdicts: Mapping[str, int]
    """Outcomes that still stand, by verdict."""
    arms: Mapping[str, ArmStats]
    comparison: Comparison
    recent: Activity
    warnings: tuple[str, ...]
    answered_recalls: int = 0
    answered_share: float | None = None
    """Among the recalls that have not expired, since an answer expires with its recall."""
    learning: Mapping[str, Learning] = field(default_factory=dict)
    """By source, as it is now, whatever the period."""
    suspects: tuple[Suspect, ...] = ()
    """Among those behind the newest 10,000 outcomes."""
    days: tuple[Day, ...] = ()
    window_start: datetime | None = None
    """If `newest` left out older recalls, the time from which the rest were counted."""
    interleaving: Interleaving = field(default_factory=Interleaving)
    judge: JudgeUsage = field(default_factory=JudgeUsage)
    """It is not counted by scope or source, so it is empty where those narrow the rest."""


def stats(
    bridge: Bridge,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    scope: str | None = None,
    source: str | None = None,
    newest: int | None = None,
) -> Stats:
    """Says what changed for the model, whether that helps, and whether each source is learning.

    A turn is a success if its verdicts, weighted by trust, add up to more than zero. Verdicts on the
    whole turn decide; those that name memories count only where there is none. `missing` counts as -1.

    Args:
        bridge: The bridge whose ledger is read.
        since: Count only the recalls from this moment on.
        until: Count only the recalls before this moment.
        scope: Count only the recalls that involved this scope.
        source: Count only this source.
        newest: Read at most so many of the period's newest recalls, so that the cost does not grow with
            the ledger. Those of other sources and scopes may use up some of that number.
    """
    return measure(bridge, select(since, until, scope, source), newest)[0]


def select(
    since: datetime | None, until: datetime | None, scope: str | None, source: str | None
) -> Selection:
    start, end = seconds("since", since, 0.0), seconds("until", until, math.inf)
    if since and end < start:
        raise InvalidInputError(f"until ({until}) is before since ({since}). Swap them.")
    return Selection(start, end, *check_filters(scope, source))


def measure(bridge: Bridge, asked: Selection, newest: int | None = None) -> tuple[Stats, list[Cell]]:
    inside = Internals(bridge)
    inside.finish_training()
    with narrowing.reading(inside.ledger, by_index=newest is not None) as session:
        selection = totals.narrowed(session, asked, None if newest is None else check_limit(newest, "newest"))
        cells, pruned = totals.cells(session, selection), totals.pruned(session, selection)
        kept, rated, answered = totals.recall_counts(session, selection)
        verdicts = totals.verdicts(session, selection)
        interleaved = any(cell.arm == "interleaved" for cell in cells)
        interleaving = judge(teams.credits(session, selection) if interleaved else ())
        latest = list(totals.newest_recalls(session, selection))
        changes, (recent, sources) = count_changes(needs.of(session, latest)), _activity(latest)
        learned, doubted = assess(session, asked, sources)
        is_whole = asked.scope is None and asked.source is None
        judge_usage = usage(session, asked.since, asked.until) if is_whole else JudgeUsage()
    total = kept + sum(number for _, number, _ in pruned)
    every = [*cells, *(Cell(0, arm, 0, number, 0, 0) for arm, _, number in pruned)]
    arms = {arm: sum_up(own) for arm in ARMS if (own := [cell for cell in every if cell.arm == arm])}
    found = Stats(
        changes=changes,
        recalls=total,
        rated_recalls=rated,
        rated_share=rated / total if total else None,
        outcomes=sum(verdicts.values()),
        verdicts=verdicts,
        arms=arms,
        comparison=compare(cells),
        interleaving=interleaving,
        judge=judge_usage,
        recent=recent,
        warnings=(
            *_warnings(total, rated + answered, cells, selection),
            *(
                f"Learning for {quote(name)} cannot start. {' '.join(each.lacks)}"
                for name, each in learned.items()
                if each.stuck
            ),
            *thumb_warnings(verdicts),
            *suspects_warning(doubted),
        ),
        answered_recalls=answered,
        answered_share=answered / kept if kept else None,
        learning=learned,
        suspects=tuple(doubted),
        days=tuple(_days(cells)),
        window_start=moment(selection.since) if selection.since > asked.since else None,
    )
    return found, cells


def sum_up(cells: Sequence[Cell]) -> ArmStats:
    rated, successes = sum(cell.rated for cell in cells), sum(cell.successes for cell in cells)
    rate, low, high = wilson(successes / rated, rated) if rated else (None, None, None)
    turns = sum(cell.turns for cell in cells)
    return ArmStats(turns=turns, rated=rated, successes=successes, rate=rate, low=low, high=high)


def compare(cells: Sequence[Cell]) -> Comparison:
    strata = _strata(cells, "successes", "rated")
    ranked, holdout = (sum(pair[arm].trials for pair in strata) for arm in (0, 1))
    sizes: dict[str, Any] = {"ranked_turns": ranked, "holdout_turns": holdout}
    if min(ranked, holdout) < ENOUGH_TURNS:
        needed = _turns_needed(cells, _ASSUMED_RATES)
        return Comparison(
            conclusion="not enough data", difference=None, low=None, high=None, turns_needed=needed, **sizes
        )
    gap, low, high = difference(strata)
    _, lowest, highest = difference(strata, sequential=True)
    conclusion = concluded(lowest, highest)
    rate = sum(pair[1].successes for pair in strata) / holdout
    rates = min(1.0, max(0.0, rate + gap)), rate
    return Comparison(
        conclusion=conclusion,
        difference=gap,
        low=low,
        high=high,
        sequential_low=lowest,
        sequential_high=highest,
        turns_needed=_turns_needed(cells, rates) if conclusion == "no clear difference" else 0,
        **sizes,
    )


def _turns_needed(cells: Sequence[Cell], rates: tuple[float, float]) -> int | None:
    """Supposes that the arms go on being rated as often as so far, and succeed at these rates."""
    tried = [cell for cell in cells if cell.in_trial]
    rated = [sum(cell.rated for cell in tried if cell.arm == arm) for arm in ("ranked", "holdout")]

    def settles(more: float) -> bool:
        sizes = [round(more * each) for each in rated]
        if min(sizes) < ENOUGH_TURNS:
            return False
        ranked, holdout = (Tally(round(rate * size), size) for rate, size in zip(rates, sizes, strict=True))
        return concluded(*difference([(ranked, holdout)], sequential=True)[1:]) != "no clear difference"

    return turns_needed(sum(cell.turns for cell in tried), settles) if all(rated) else None


def _strata(cells: Iterable[Cell], successes: str, trials: str) -> list[tuple[Tally, Tally]]:
    """The re-ranked and the holdout arm, for each day on which both had a trial."""
    days: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    for cell in cells:
        for name in (successes, trials) if cell.in_trial else ():
            days[cell.hour // 24][cell.arm, name] += getattr(cell, name)
    strata = []
    for _, day in sorted(days.items()):
        ranked, holdout = (Tally(day[arm, successes], day[arm, trials]) for arm in ("ranked", "holdout"))
        if ranked.trials and holdout.trials:
            strata.append((ranked, holdout))
    return strata


def _days(cells: Iterable[Cell]) -> Iterator[Day]:
    for day, own in groupby(sorted(cells), key=lambda cell: cell.hour // 24):
        total = sum_up(list(own))
        yield Day(
            date=moment(day * 86_400).date(), turns=total.turns, rated=total.rated, successes=total.successes
        )


def _activity(newest: Iterable[RecallRecord]) -> tuple[Activity, set[str]]:
    """Also gives the recalls' sources."""
    sources = set()
    seen = changed = with_withheld = 0
    for recall in newest:
        start = recall.order.index(recall.shown[0]) if recall.shown else 0
        changed += list(recall.shown) != list(range(start, start + len(recall.shown)))
        with_withheld += bool(recall.withheld)
        seen += 1
        sources.add(recall.source)
    return Activity(recalls=seen, changed=changed, with_withheld=with_withheld), sources


def _warnings(total: int, with_feedback: int, cells: Sequence[Cell], selection: Selection) -> Iterable[str]:
    if not total:
        filters = (("source", selection.source), ("scope", selection.scope))
        of = " and".join(f" of the {name} {quote(value)}" for name, value in filters if value is not None)
        dated = selection.since or selection.until < math.inf
        yield f"No recalls{of} are recorded{' in this period' if dated else ''}."
    elif not with_feedback:
        yield (
            f"No recall has been rated or answered, out of {counted(total, 'recall')}, so nothing is being "
            "learned. Call bridge.record_answer() with each answer, and bridge.outcome() with each rating."
        )
    if total and not any(cell.arm in ("holdout", "interleaved") for cell in cells):
        yield "No holdout has run, so a gain cannot be measured. Start one with Bridge(holdout=0.1)."
    strata = _strata(cells, "rated", "turns")
    if strata and min(sum(pair[arm].trials for pair in strata) for arm in (0, 1)) >= ENOUGH_TURNS:
        gap, low, high = difference(strata)
        if low > 0 or high < 0:
            yield (
                f"Re-ranked turns get rated {'more' if gap > 0 else 'less'} often than holdout turns "
                f"({gap * 100:+.1f} points), so the arms' rated turns may not be alike."
            )
