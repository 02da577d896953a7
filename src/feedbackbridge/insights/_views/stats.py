"""Success rates by arm, and whether re-ranking beats the holdout."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from ..._ledger.views import totals
from ..._ledger.views.totals import Cell, Selection
from ..._model.records import RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge
from .._access import Internals
from .._text import counted
from .intervals import Tally, difference, wilson

ARMS = ("ranked", "holdout", "shadow", "observed")
ENOUGH_TURNS = 30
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

    def __str__(self) -> str:
        turns = f"{self.ranked_turns:,} re-ranked and {self.holdout_turns:,} holdout turns"
        if self.difference is None or self.low is None or self.high is None:
            return f"not enough data ({turns} were rated side by side; each arm needs {ENOUGH_TURNS})"
        return (
            f"{self.conclusion}, {self.difference * 100:+.1f} points "
            f"(95% interval {self.low * 100:+.1f} to {self.high * 100:+.1f}) over {turns}"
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
class Stats:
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


def stats(bridge: Bridge, *, since: datetime | None = None, source: str | None = None) -> Stats:
    """How many recalls get rated, each arm's success rate, and whether re-ranking beats the holdout.

    A turn is a success if its verdicts, weighted by trust, add up to more than zero. Verdicts on the
    whole turn decide; those that name memories count only where there is none. `missing` counts as -1.

    Args:
        bridge: The bridge whose ledger is read.
        since: Count only the recalls from this moment on.
        source: Count only this source.
    """
    return measure(bridge, Selection.of(since, source))[0]


def measure(bridge: Bridge, selection: Selection) -> tuple[Stats, list[Cell]]:
    with Internals(bridge).ledger.read(consistent=True) as session:
        cells, pruned = totals.cells(session, selection), totals.pruned(session, selection)
        kept, rated = totals.recall_counts(session, selection)
        verdicts = totals.verdicts(session, selection)
        recent = _activity(totals.newest_recalls(session, selection))
    total = kept + sum(number for _, number, _ in pruned)
    every = [*cells, *(Cell(0, arm, 0, number, 0, 0) for arm, _, number in pruned)]
    arms = {arm: sum_up(own) for arm in ARMS if (own := [cell for cell in every if cell.arm == arm])}
    found = Stats(
        recalls=total,
        rated_recalls=rated,
        rated_share=rated / total if total else None,
        outcomes=sum(verdicts.values()),
        verdicts=verdicts,
        arms=arms,
        comparison=compare(cells),
        recent=recent,
        warnings=tuple(_warnings(total, rated, cells, selection)),
    )
    return found, cells


def sum_up(cells: Sequence[Cell]) -> ArmStats:
    rated, successes = sum(cell.rated for cell in cells), sum(cell.successes for cell in cells)
    rate, low, high = wilson(successes / rated, rated) if rated else (None, None, None)
    turns = sum(cell.turns for cell in cells)
    return ArmStats(turns=turns, rated=rated, successes=successes, rate=rate, low=low, high=high)


def compare(cells: Iterable[Cell]) -> Comparison:
    strata = _strata(cells, "successes", "rated")
    ranked, holdout = (sum(pair[arm].trials for pair in strata) for arm in (0, 1))
    sizes = {"ranked_turns": ranked, "holdout_turns": holdout}
    if min(ranked, holdout) < ENOUGH_TURNS:
        return Comparison(conclusion="not enough data", difference=None, low=None, high=None, **sizes)
    gap, low, high = difference(strata)
    conclusion: Any = "better" if low > 0 else "worse" if high < 0 else "no clear difference"
    return Comparison(conclusion=conclusion, difference=gap, low=low, high=high, **sizes)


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


def _activity(newest: Iterable[RecallRecord]) -> Activity:
    seen = changed = with_withheld = 0
    for recall in newest:
        start = recall.order.index(recall.shown[0]) if recall.shown else 0
        changed += list(recall.shown) != list(range(start, start + len(recall.shown)))
        with_withheld += bool(recall.withheld)
        seen += 1
    return Activity(recalls=seen, changed=changed, with_withheld=with_withheld)


def _warnings(total: int, rated: int, cells: Sequence[Cell], selection: Selection) -> Iterable[str]:
    if not total:
        of_source = "" if selection.source is None else f" of the source {quote(selection.source)}"
        yield f"No recalls{of_source} are recorded{' in this period' if selection.since else ''}."
    elif not rated:
        yield (
            f"No recall has been rated, out of {counted(total, 'recall')}, so nothing is being learned. "
            "Call bridge.outcome() when you know how a turn went."
        )
    if total and not any(cell.arm == "holdout" for cell in cells):
        yield "No holdout has run, so a gain cannot be measured. Start one with Bridge(holdout=0.1)."
    strata = _strata(cells, "rated", "turns")
    if strata and min(sum(pair[arm].trials for pair in strata) for arm in (0, 1)) >= ENOUGH_TURNS:
        gap, low, high = difference(strata)
        if low > 0 or high < 0:
            yield (
                f"Re-ranked turns get rated {'more' if gap > 0 else 'less'} often than holdout turns "
                f"({gap * 100:+.1f} points), so the arms' rated turns may not be alike."
            )
