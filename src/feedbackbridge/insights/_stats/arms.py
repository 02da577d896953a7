"""Success rates by arm, and whether re-ranking beats the holdout."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..._ledger.database import Session
from ..._ledger.judging.judged import IN_CHAT
from .._narrowing import Selection
from .intervals import ENOUGH_TURNS, Conclusion, Tally, concluded, difference, outlook, turns_needed, wilson

ARMS = ("ranked", "interleaved", "holdout", "shadow", "observed")
_ASSUMED_RATES = (0.75, 0.65)  # re-ranked and holdout, until there are enough turns to go by
CAVEAT = "Only rated turns count, and they may differ from the turns that nobody rated."
IS_RATING = f"e.origin <> '{IN_CHAT}'"

# A turn is the unit that the holdout assigns, so it counts once, however many recalls and votes it has.
# Grouping by the bare `source` would make the planner walk the whole index by source.
# The inner query gives a row for each outcome of a turn, and one with no seq for its unrated recalls.
_TURNS = """
    WITH trial AS (
        SELECT source || '' AS source, min(at) AS opened, max(at) AS closed FROM fb_recalls r
        WHERE arm = 'holdout' AND {chosen} GROUP BY 1
    ), said AS (
        SELECT coalesce(r.turn_id, r.id) AS turn, r.user_id, r.arm, l.seq, min(r.at) AS at,
            max(CASE WHEN r.at BETWEEN t.opened AND t.closed THEN 1 ELSE 0 END) AS in_trial,
            max(CASE WHEN l.memory_id = '' OR v.implied = 1 THEN 1 ELSE 0 END) AS whole
        FROM fb_recalls r
        LEFT JOIN trial t ON t.source = r.source
        LEFT JOIN fb_live_votes l ON l.recall_id = r.id
        LEFT JOIN fb_votes v ON v.seq = l.seq AND v.recall_id = l.recall_id AND v.memory_id = l.memory_id
        WHERE {chosen} AND NOT EXISTS (SELECT 1 FROM fb_dropped d WHERE d.recall_id = r.id)
        GROUP BY 1, 2, 3, 4
    ), turns AS (
        SELECT s.arm, CAST(min(s.at) AS BIGINT) / 3600 AS hours, max(s.in_trial) AS in_trial, coalesce(
            sum(CASE WHEN s.whole = 1 THEN {weight} END), sum({weight})
        ) AS balance
        FROM said s LEFT JOIN fb_events e ON e.seq = s.seq AND e.trust > 0 AND {is_rating}
        GROUP BY s.turn, s.user_id, s.arm
    )
    SELECT hours, arm, in_trial, count(*), count(balance), count(CASE WHEN balance > 1e-9 THEN 1 END)
    FROM turns GROUP BY 1, 2, 3"""
_WEIGHT = "e.trust * CASE WHEN e.verdict IN ('missing', 'correction') THEN -1 ELSE e.value END"


class Cell(NamedTuple):
    """The turns of one arm that began in one hour."""

    hour: int
    arm: str
    in_trial: int
    turns: int
    rated: int
    successes: int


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

    conclusion: Conclusion = "not enough data"
    difference: float | None = None
    low: float | None = None
    high: float | None = None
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


def count_turns(session: Session, selection: Selection) -> list[Cell]:
    chosen, values = selection.condition()
    sql = _TURNS.format(chosen=chosen, weight=_WEIGHT, is_rating=IS_RATING)
    return [Cell(*row) for row in session.all(sql, values * 2)]


def sum_up(cells: Sequence[Cell]) -> ArmStats:
    rated, successes = sum(cell.rated for cell in cells), sum(cell.successes for cell in cells)
    rate, low, high = wilson(successes / rated, rated) if rated else (None, None, None)
    turns = sum(cell.turns for cell in cells)
    return ArmStats(turns=turns, rated=rated, successes=successes, rate=rate, low=low, high=high)


def compare(cells: Sequence[Cell]) -> Comparison:
    strata = _strata(cells, "successes", "rated")
    ranked, holdout = (sum(pair[arm].trials for pair in strata) for arm in (0, 1))
    found = Comparison(ranked_turns=ranked, holdout_turns=holdout)
    if min(ranked, holdout) < ENOUGH_TURNS:
        return replace(found, turns_needed=_turns_needed(cells, _ASSUMED_RATES))
    gap, low, high = difference(strata)
    _, lowest, highest = difference(strata, sequential=True)
    conclusion = concluded(lowest, highest)
    rate = sum(pair[1].successes for pair in strata) / holdout
    rates = min(1.0, max(0.0, rate + gap)), rate
    return replace(
        found,
        conclusion=conclusion,
        difference=gap,
        low=low,
        high=high,
        sequential_low=lowest,
        sequential_high=highest,
        turns_needed=_turns_needed(cells, rates) if conclusion == "no clear difference" else 0,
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


def holdout_warnings(cells: Sequence[Cell]) -> Iterator[str]:
    if not any(cell.arm in ("holdout", "interleaved") for cell in cells):
        yield "No holdout has run, so a gain cannot be measured. Start one with Bridge(holdout=0.1)."
    strata = _strata(cells, "rated", "turns")
    if strata and min(sum(pair[arm].trials for pair in strata) for arm in (0, 1)) >= ENOUGH_TURNS:
        gap, low, high = difference(strata)
        if low > 0 or high < 0:
            yield (
                f"Re-ranked turns get rated {'more' if gap > 0 else 'less'} often than holdout turns "
                f"({gap * 100:+.1f} points), so the arms' rated turns may not be alike."
            )
