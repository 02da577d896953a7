"""Commands that show what the ledger learned, and whether the setup is sound."""

import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from datetime import UTC, datetime, timedelta
from itertools import starmap
from typing import Annotated, Any

import typer

from .. import insights
from .._model.validation import quote
from ..bridge import Bridge
from ..errors import FeedbackBridgeError, InvalidInputError, LedgerError
from ..insights._doctor import checkup, judge_trial, ledger_checks
from ..insights._review.decisions import Decision, decide
from ..insights._review.items import HEADINGS, subject, telling_notes
from ..insights._stats.arms import CAVEAT
from ..insights._stats.interleaving import MEASURES
from ..insights._text import counted, percent, shorten
from . import _options as common
from ._loading import load_judge, load_object
from ._opening import absence, on_ledger, open_bridge
from ._options import destination, narrowing, number_option
from ._output import Lines, Result, Table, progress

Decisions = list[tuple[insights.ReviewItem, Decision]]
DaysOption = Annotated[
    float | None, number_option("--days", float, "Count only the recalls of the last so many days.")
]
SinceOption = Annotated[
    str | None, typer.Option(metavar="DATE", help="Count from this day or time on, such as 2026-05-01 (UTC).")
]
UntilOption = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="Count up to the end of this day, or up to this time (UTC)."),
]


@on_ledger()
def stats(
    bridge: Bridge,
    days: DaysOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    scope: common.Scope = None,
    source: common.Source = None,
) -> Result:
    """Show what changed for the model, whether that helps, and whether each source is learning."""
    with progress("Counting"):
        found = insights.stats(bridge, **_period(days, since, until), scope=scope, source=source)
    return Result(found, _stats_lines(found))


def _stats_lines(found: insights.Stats) -> Lines:
    if found.changes.recalls:
        yield str(found.changes)
    yield f"{counted(found.recalls, 'recall')}, {found.rated_recalls:,} rated ({percent(found.rated_share)})"
    if found.answered_recalls:
        yield f"{found.answered_recalls:,} answered ({percent(found.answered_share)})"
    if found.outcomes:
        verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in found.verdicts.items())
        yield f"{counted(found.outcomes, 'outcome')}: {verdicts}"
    if found.judge.calls:
        yield f"The judge: {found.judge}"
    if found.arms:
        yield ""
        yield Table(
            ["Arm", ">Turns", ">Rated", ">Success", ">95% interval"], starmap(_arm_row, found.arms.items())
        )
    yield ""
    for name, state in found.learning.items():
        yield f"Learning for {name}: {state.summary}"
    if found.interleaving.turns:
        yield f"Interleaved with the vendor's order: {found.interleaving}."
        yield MEASURES
    yield f"Re-ranking against the holdout: {found.comparison}."
    if found.rated_recalls:
        yield CAVEAT
    for warning in found.warnings:
        yield f"warning: {warning}"


@on_ledger()
def review(
    bridge: Bridge,
    scope: common.Scope = None,
    source: common.Source = None,
    limit: common.Limit = 20,
    include_done: Annotated[bool, typer.Option("--all", help="Also list what was marked as done.")] = False,
    done: Annotated[
        list[str] | None,
        typer.Option("--done", metavar="ID", help="Mark a memory as dealt with. Repeatable."),
    ] = None,
    hook: Annotated[
        str | None,
        typer.Option(
            metavar="MODULE:NAME", help="Call this with every item; it returns 'done', 'release' or None."
        ),
    ] = None,
    rater: common.Rater = None,
) -> Result:
    """List the memories that most deserve a look."""
    if done and hook:
        raise InvalidInputError(f"Give either --done {done[0]!r} or --hook {hook!r}, not both.")
    if hook:
        return _decided(_run_hook(bridge, hook, scope, source, rater))
    if done:
        return _decided(_mark_done(bridge, done, scope, source, rater))
    with progress("Reading") as advance:
        queue = insights.review(
            bridge, scope=scope, source=source, limit=limit, include_done=include_done, progress=advance
        )
    nothing = f"Nothing needs a look{narrowing(scope, source)}."
    return Result(queue, _review_tables(queue) if any(queue.totals.values()) else nothing)


@on_ledger()
def gaps(
    bridge: Bridge,
    days: DaysOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    scope: common.Scope = None,
    source: common.Source = None,
    limit: common.Limit = 20,
    close: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Take a gap off the list until it is asked in vain again."),
    ] = None,
    rater: common.Rater = None,
) -> Result:
    """List the questions that went unanswered, the most frequent first."""
    if close is not None:
        insights.close_gap(bridge, close, scope=scope, source=source, rater=rater)
        return Result({"closed": close}, "Closed the gap.")
    found = insights.gaps(bridge, **_period(days, since, until), scope=scope, source=source, limit=None)
    nothing = f"No question went unanswered{narrowing(scope, source)}, by ratings or by recorded answers."
    return Result(found[:limit], [gaps_table(found, limit) if found else nothing])


def gaps_table(found: Sequence[insights.Gap], limit: int) -> Table:
    columns = [">Asked", "Known by", ">Scopes", "Queries", "What people said", "Last (UTC)"]
    return Table(columns, map(_gap_row, found[:limit]), f"Gaps ({len(found[:limit]):,} of {len(found):,})")


def _gap_row(gap: insights.Gap) -> list[object]:
    signs = {"rated missing": gap.missing, "judged unanswered": gap.unanswered, "used no memory": gap.unused}
    said = (*gap.reasons[:2], *(f"-> {text}" for text in gap.corrections[:2]))
    return [
        gap.reports,
        [f"{number:,} {sign}" for sign, number in signs.items() if number],
        gap.scope_count,
        [shorten(query, 120) for query in gap.queries] or "(no text stored)",
        [shorten(each, 120) for each in said],
        [gap.last_at, gap.last_recall_id],
    ]


@on_ledger()
def report(
    bridge: Bridge,
    output: common.Output,
    days: DaysOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    scope: common.Scope = None,
    source: common.Source = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = "Memory feedback report",
) -> Result | None:
    """Write one self-contained HTML page with plots."""
    chosen = {**_period(days, since, until), "scope": scope, "source": source}
    with progress("Reading") as advance:
        insights.report(bridge, destination(output), **chosen, title=title, progress=advance)
    return None if output == "-" else Result({"output": output}, f"Wrote {output}.")


def doctor(
    client: common.Client = None,
    query: Annotated[
        str | None, typer.Option(help="A query to try a rating on, in a scratch ledger.")
    ] = None,
    scope: Annotated[
        str | None, typer.Option(help="The user or other scope that the trial searches.")
    ] = None,
    judge: common.Judge = None,
    ledger: common.Ledger = None,
    as_json: common.Json = False,
) -> None:
    """Check a setup. Warnings alone exit with 0."""
    if problem := absence(ledger):
        checks = [insights.Check("ledger", "warning", problem)]
    else:
        try:
            with open_bridge(ledger) as bridge:
                checks = list(ledger_checks(bridge))
        except LedgerError as error:
            checks = [insights.Check("ledger", "failed", str(error))]
    with redirect_stdout(sys.stderr):  # what the user's code prints must not spoil the JSON
        if judge is not None:
            checks.append(judge_trial(load_judge(judge)))
        found = checkup(checks, load_object("--client", client, call=True) if client else None, query, scope)
    rows = [(check.name, check.status, check.detail) for check in found]
    Result(found, [Table(["Check", "Status", "Detail"], rows)]).show(as_json)
    if failed := next((check for check in found if check.status == "failed"), None):
        raise FeedbackBridgeError(failed.detail)


def _period(days: float | None, since: str | None, until: str | None) -> dict[str, Any]:
    if days is not None and since is not None:
        raise InvalidInputError(f"Give either --days {days:g} or --since {since!r}, not both.")
    start = _moment("--since", since) if days is None else datetime.now(UTC) - timedelta(days=days)
    return {"since": start, "until": _moment("--until", until, whole_day=True)}


def _moment(option: str, given: str | None, *, whole_day: bool = False) -> datetime | None:
    if given is None:
        return None
    try:
        moment = datetime.fromisoformat(given)
        moment += timedelta(days=whole_day and len(given) <= len("2026-05-01"))
    except (ValueError, OverflowError):
        raise InvalidInputError(
            f"Cannot read {option} {given!r}. Write 2026-05-01 or 2026-05-01T14:30."
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _arm_row(name: str, arm: insights.ArmStats) -> list[object]:
    interval = f"{percent(arm.low)} to {percent(arm.high)}" if arm.rated else None
    return [name, arm.turns, arm.rated, percent(arm.rate), interval]


def _handle(item: insights.ReviewItem) -> str:
    """A correction that names no memory goes by its outcome's id, and a follow-up by its recall's."""
    return item.memory_id or (item.notes[0].outcome_id if item.notes else item.recall_id or "")


def _review_tables(queue: insights.Review) -> Lines:
    columns = ["Memory", ">Shown", ">Benefit", ">Harm", "Who and why"]
    for kind, items in queue.sections.items():
        if items:
            title = f"{HEADINGS[kind]} ({len(items)} of {queue.totals[kind]:,})"
            yield from (Table(columns, map(_review_row, items), title), "")


def _review_row(item: insights.ReviewItem) -> list[object]:
    notes = []
    for note in telling_notes(item):
        reason = f": {shorten(note.reason, 160)}" if note.reason else ""
        notes.append(f"{note.verdict} by {note.rater or 'the default rater'} on {note.at:%Y-%m-%d}{reason}")
        notes += [f"-> {shorten(note.correction, 300)}"] if note.correction else []
    notes += [f"-> {shorten(item.correction, 300)}"] if item.kind == "followup" and item.correction else []
    notes += [f"asked: {shorten(item.question, 160)}"] if item.question and item.memory_id else []
    notes += [f"answered: {shorten(item.answer, 160)}"] if item.answer else []
    text = shorten(item.text or subject(item), 160)
    where = f"{_handle(item)} ({', '.join(filter(None, (item.scope, item.source)))})"
    return [[text, where], item.times_shown, f"{item.benefit:,.1f}", f"{item.harm:,.1f}", notes]


def _run_hook(
    bridge: Bridge, name: str, scope: str | None, source: str | None, rater: str | None
) -> Decisions:
    try:
        with redirect_stdout(sys.stderr):
            return insights.resolve(
                bridge, load_object("--hook", name), scope=scope, source=source, rater=rater
            )
    except FeedbackBridgeError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise InvalidInputError(
            f"The hook {name!r} raised {type(error).__name__}: {error} "
            f"({place.filename}, line {place.lineno}). Its earlier decisions are stored."
        ) from error


def _mark_done(
    bridge: Bridge, names: list[str], scope: str | None, source: str | None, rater: str | None
) -> Decisions:
    queue = insights.review(bridge, scope=scope, source=source, limit=None)
    items = [item for item in queue if item.kind != "relied_upon" and _handle(item) in names]
    for name in names:
        places = sorted({(item.scope, item.source) for item in items if _handle(item) == name})
        if not places:
            raise InvalidInputError(f"{name!r} is not waiting for review{narrowing(scope, source)}.")
        if len(places) > 1:
            raise InvalidInputError(
                f"{name!r} is in each of {quote(places)}. Choose with --scope and --source."
            )
    return decide(bridge, items, lambda _: "done", rater)


def _decided(decided: Decisions) -> Result:
    lines = [f"{decision}: {_handle(item)}" for item, decision in decided]
    listed = [{"decision": decision, "item": item} for item, decision in decided]
    return Result(listed, [*lines, f"Decided {counted(len(decided), 'item')}."])
