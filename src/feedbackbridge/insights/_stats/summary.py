"""Counts a period's recalls, verdicts and calls of the judge, and puts them beside the other figures."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby

from ..._ledger import recalls
from ..._ledger.database import Session
from ..._ledger.recalls import DAY
from ..._model.records import RecallRecord
from ..._model.validation import quote
from ...bridge import Bridge, parts_of
from .._access import check_limit, finish_training, moment
from .._narrowing import Selection, is_small, reading, select
from .._text import counted
from .arms import ARMS, IS_RATING, ArmStats, Cell, Comparison, compare, count_turns, holdout_warnings, sum_up
from .changes import Activity, Changes, count_activity, count_changes
from .interleaving import Interleaving, credits, judge
from .learning import Learning, Suspect, assess, suspects_warning, thumb_warnings

_RECENT_RECALLS = 2000


@dataclass(frozen=True, kw_only=True)
class JudgeUsage:
    """What the judge was asked by every process on the ledger, over whole days in UTC."""

    calls: int = 0
    """Each retry is one. A stored reading is none."""
    characters: int = 0
    """Of the prompts or, for a `Judge` of your own, of the texts that it was given."""
    failures: int = 0
    """Calls that raised, took too long, or gave a reply of no use."""
    skipped: int = 0
    """Questions that were not asked, because the judge was down or too far behind."""
    seconds: float = 0.0

    def __str__(self) -> str:
        skipped = f", {self.skipped:,} not asked" if self.skipped else ""
        sent = f"{counted(self.calls, 'call')} with {counted(self.characters, 'character')}"
        return f"{sent}, {self.failures:,} failed{skipped}"


def usage(session: Session, since: float, until: float) -> JudgeUsage:
    sql = "SELECT day, calls, characters, failures, skipped, seconds FROM fb_judge_calls WHERE day >= ?"
    days = [row[1:] for row in session.all(sql, [int(since // DAY)]) if row[0] * DAY < until]
    calls, characters, failures, skipped, seconds = (sum(day[n] for day in days) for n in range(5))
    return JudgeUsage(calls=calls, characters=characters, failures=failures, skipped=skipped, seconds=seconds)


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


def measure(bridge: Bridge, asked: Selection, newest: int | None = None) -> tuple[Stats, list[Cell]]:
    finish_training(ledger := parts_of(bridge).ledger)
    with reading(ledger, by_index=newest is not None) as session:
        selection = _narrowed(session, asked, newest)
        cells, pruned = count_turns(session, selection), _pruned(session, selection)
        kept, rated, answered = _recall_counts(session, selection)
        verdicts = _verdicts(session, selection)
        interleaved = any(cell.arm == "interleaved" for cell in cells)
        interleaving = judge(credits(session, selection) if interleaved else ())
        latest = _newest_recalls(session, selection)
        changes = count_changes(session, latest)
        learned, doubted = assess(session, asked, {recall.source for recall in latest})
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
        recent=count_activity(latest),
        interleaving=interleaving,
        judge=judge_usage,
        warnings=(
            *_warnings(total, rated + answered, selection),
            *(holdout_warnings(cells) if total else ()),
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


def _narrowed(session: Session, selection: Selection, newest: int | None) -> Selection:
    """With a later start, if it has more than `newest` recalls to read."""
    selection = selection._replace(small_scope=is_small(session, selection.scope))
    if newest is None:
        return selection
    chosen, values = selection.condition()
    newer = max(check_limit(newest, "newest"), 1) - 1
    sql = f"SELECT at FROM fb_recalls r WHERE {chosen} ORDER BY at DESC LIMIT 2 OFFSET {newer}"
    edge = session.all(sql, values)
    return selection._replace(since=edge[0][0]) if len(edge) > 1 else selection


def _recall_counts(session: Session, selection: Selection) -> tuple[int, int, int]:
    """How many recalls are kept, how many of them are rated, and how many have an answer."""
    chosen, values = selection.condition()
    [counts] = session.all(
        f"""SELECT count(*), count((SELECT 1 FROM fb_live_votes l CROSS JOIN fb_events e
                    WHERE l.recall_id = r.id AND e.seq = l.seq AND {IS_RATING} LIMIT 1)),
                count((SELECT 1 FROM fb_signals g WHERE g.recall_id = r.id AND g.answered_at IS NOT NULL))
            FROM fb_recalls r WHERE {chosen}""",
        values,
    )
    return counts


def _verdicts(session: Session, selection: Selection) -> dict[str, int]:
    """The outcomes that still stand, the commonest verdict first."""
    chosen, values = selection.condition()
    standing = f"""SELECT l.seq FROM fb_recalls r CROSS JOIN fb_live_votes l
                   WHERE l.recall_id = r.id AND {chosen}"""
    rows = session.all(
        f"SELECT verdict, count(*) FROM fb_events e WHERE seq IN ({standing}) AND {IS_RATING} GROUP BY 1",
        values,
    )
    return dict(Counter(dict(rows)).most_common())


def _pruned(session: Session, selection: Selection) -> list[tuple[str, int, int]]:
    """For each arm, the numbers of recalls and of turns that retention removed."""
    if selection.scope is not None:
        return []  # those numbers are not kept by scope
    days = [int(selection.since // recalls.DAY), math.ceil(min(selection.until / recalls.DAY, 2**30))]
    turns, of_source = ("distinct_turns", "") if selection.source is None else ("turns", "AND source = ?")
    return session.all(
        f"""SELECT arm, sum(recalls), sum({turns}) FROM fb_counts WHERE day >= ? AND day < ? {of_source}
            GROUP BY arm""",
        [*days, selection.source] if of_source else days,
    )


def _newest_recalls(session: Session, selection: Selection) -> list[RecallRecord]:
    chosen, values = selection.condition()
    sql = f"SELECT id FROM fb_recalls r WHERE {chosen} ORDER BY at DESC, id DESC LIMIT {_RECENT_RECALLS}"
    return recalls.load_all(session, [recall_id for (recall_id,) in session.all(sql, values)])


def _days(cells: Iterable[Cell]) -> Iterator[Day]:
    for day, own in groupby(sorted(cells), key=lambda cell: cell.hour // 24):
        total = sum_up(list(own))
        yield Day(
            date=moment(day * 86_400).date(), turns=total.turns, rated=total.rated, successes=total.successes
        )


def _warnings(total: int, with_feedback: int, selection: Selection) -> Iterator[str]:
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
