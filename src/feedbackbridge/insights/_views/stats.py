"""Success rates by arm, and whether re-ranking beats the holdout."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from ..._ledger import recalls
from ..._ledger.database import Session, first
from ..._model.validation import quote
from ...bridge import Bridge
from ...errors import InvalidInputError
from .._access import PAGE, ledger_of
from .._text import counted
from .intervals import Tally, difference, wilson

ARMS = ("ranked", "holdout", "shadow", "observed")
ENOUGH_TURNS = 30
CAVEAT = "Only rated turns count, and they may differ from the turns that nobody rated."
_RECENT_RECALLS = 2000

# A turn is the unit that the holdout assigns, so it counts once, however many recalls and votes it has.
# The inner query gives a row for each outcome of a turn, and one with no seq for its unrated recalls.
_TURNS = """
    WITH trial AS (
        SELECT source, min(at) AS opened, max(at) AS closed FROM fb_recalls WHERE arm = 'holdout'
        GROUP BY source
    ), said AS (
        SELECT coalesce(r.turn_id, r.id) AS turn, r.arm, l.seq, min(r.at) AS at,
            max(CASE WHEN r.at BETWEEN t.opened AND t.closed THEN 1 ELSE 0 END) AS in_trial,
            max(CASE WHEN l.memory_id = '' OR v.implied = 1 THEN 1 ELSE 0 END) AS whole
        FROM fb_recalls r
        LEFT JOIN trial t ON t.source = r.source
        LEFT JOIN fb_live_votes l ON l.recall_id = r.id
        LEFT JOIN fb_votes v ON v.seq = l.seq AND v.recall_id = l.recall_id AND v.memory_id = l.memory_id
        WHERE {chosen} AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)
        GROUP BY 1, 2, 3
    ), turns AS (
        SELECT s.arm, CAST(min(s.at) AS BIGINT) / 3600 AS hours, max(s.in_trial) AS in_trial, coalesce(
            sum(CASE WHEN s.whole = 1 THEN {weight} END), sum({weight})
        ) AS balance
        FROM said s LEFT JOIN fb_events e ON e.seq = s.seq AND e.trust > 0 GROUP BY s.turn, s.arm
    )
    SELECT hours, arm, in_trial, count(*), count(balance), count(CASE WHEN balance > 1e-9 THEN 1 END)
    FROM turns GROUP BY 1, 2, 3"""
_WEIGHT = "e.trust * CASE WHEN e.verdict = 'missing' THEN -1 ELSE e.value END"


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


class Cell(NamedTuple):
    """The turns of one arm that began in one hour."""

    hour: int
    arm: str
    in_trial: int
    turns: int
    rated: int
    successes: int


class Selection(NamedTuple):
    since: float
    source: str | None

    @classmethod
    def of(cls, since: datetime | None, source: str | None) -> "Selection":
        if not isinstance(since, datetime | None):
            raise InvalidInputError(f"since must be a datetime, not {quote(since)}.")
        return cls(since.timestamp() if since else 0.0, source)

    def condition(self, time: str = "r.at", unit: int = 1) -> tuple[str, list[Any]]:
        start = self.since if unit == 1 else int(self.since // unit)
        if self.source is None:
            return f"{time} >= ?", [start]
        return f"{time} >= ? AND r.source = ?", [start, self.source]


def stats(bridge: Bridge, *, since: datetime | None = None, source: str | None = None) -> Stats:
    """How many recalls get rated, each arm's success rate, and whether re-ranking beats the holdout.

    A turn is a success if its verdicts, weighted by trust, add up to more than zero. Verdicts on the
    whole turn decide; those that name memories count only where there is none. `missing` counts as -1.
    """
    with ledger_of(bridge).read(consistent=True) as session:
        return measure(session, Selection.of(since, source))[0]


def measure(session: Session, selection: Selection) -> tuple[Stats, list[Cell]]:
    chosen, values = selection.condition()
    cells = [Cell(*row) for row in session.all(_TURNS.format(chosen=chosen, weight=_WEIGHT), values)]
    kept = first(session, f"SELECT count(*) FROM fb_recalls r WHERE {chosen}", values)
    votes = f"FROM fb_live_votes l JOIN fb_recalls r ON r.id = l.recall_id WHERE {chosen}"
    rated = first(session, f"SELECT count(DISTINCT l.recall_id) {votes}", values)
    by_verdict = f"SELECT verdict, count(*) FROM fb_events WHERE seq IN (SELECT l.seq {votes}) GROUP BY 1"
    verdicts = dict(Counter(dict(session.all(by_verdict, values))).most_common())

    # Retention removes unrated recalls, and leaves their number behind.
    days, values = selection.condition("r.day", 86_400)
    turns = "distinct_turns" if selection.source is None else "turns"
    pruned = session.all(
        f"SELECT arm, sum(recalls), sum({turns}) FROM fb_counts r WHERE {days} GROUP BY arm", values
    )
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
        recent=_activity(session, selection),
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


def _activity(session: Session, selection: Selection) -> Activity:
    chosen, values = selection.condition()
    seen = changed = with_withheld = 0
    before: list[str] = []
    while seen < _RECENT_RECALLS and (
        rows := session.all(
            f"""SELECT {recalls.COLUMNS} FROM fb_recalls r WHERE {chosen} {"AND id < ?" if before else ""}
                ORDER BY id DESC LIMIT {PAGE}""",
            values + before,
        )
    ):
        for recall in map(recalls.from_row, rows):
            start = recall.order.index(recall.shown[0]) if recall.shown else 0
            changed += list(recall.shown) != list(range(start, start + len(recall.shown)))
            with_withheld += bool(recall.withheld)
        seen, before = seen + len(rows), [recall.id]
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
