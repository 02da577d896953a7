"""Commands that move the ledger's data and look after it."""

import sys
from contextlib import closing
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

import typer

from .. import insights
from .._ledger import Ledger
from .._ledger.outbox import STATUSES
from ..bridge import Bridge, parts_of
from ..errors import InvalidInputError
from ..insights._files import writing
from ..insights._text import counted, to_json
from ..insights._transfer.layouts import FIELDS
from ..insights._transfer.training import FORMS
from . import _options as common
from ._opening import absence, importing_bridge, on_ledger, open_bridge
from ._options import Settings, destination, narrowing, number_option, with_settings
from ._output import Lines, Result, Table, progress, say, warn

_LISTED = 20


@on_ledger()
def export(
    bridge: Bridge,
    output: common.Output = "-",
    form: Annotated[
        str, typer.Option("--format", help=f"log, or training data: {', '.join(FORMS)}.")
    ] = "log",
    weak: Annotated[
        bool, typer.Option("--weak", help="Also take labels from votes on whole recalls.")
    ] = False,
    inferred: Annotated[
        bool, typer.Option("--inferred", help="Also take labels from answers, and mark them.")
    ] = False,
    scope: common.Scope = None,
    source: common.Source = None,
) -> Result | None:
    """Write the whole log, or training data, as JSON Lines."""
    chosen: Any = form.lower()
    if chosen not in ("log", *FORMS):
        raise InvalidInputError(f"Unknown format {form!r}. Use log, {', '.join(FORMS)}.")
    if chosen == "log" and (weak or inferred or scope is not None or source is not None):
        raise InvalidInputError(
            "The format 'log' is always whole. "
            "--scope, --source, --weak and --inferred are for training data."
        )
    training = partial(
        insights.export_training, form=chosen, weak=weak, inferred=inferred, scope=scope, source=source
    )
    write = insights.export if chosen == "log" else training
    with progress("Exporting") as advance:
        lines = write(bridge, destination(output), progress=advance)
    if not lines:
        hint = "" if weak else " --weak also takes labels from votes on whole recalls."
        warn(f"The outcomes so far make no {chosen} example{narrowing(scope, source)}.{hint}")
    summary = f"Wrote {counted(lines, 'line')} to {output}."
    return None if output == "-" else Result({"output": output, "format": chosen, "lines": lines}, summary)


@with_settings("forward", "forward_reasons")
def import_(
    settings: Settings,
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="An exported log, or ratings in CSV or JSON; - for stdin."),
    ],
    encoding: common.Encoding = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check the file, and store nothing.")] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Apply rows that an earlier import applied.")
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=COLUMN", help=f"Where the file keeps one of: {', '.join(FIELDS)}. Repeatable."
        ),
    ] = None,
    scale: Annotated[
        str | None, typer.Option(metavar="WORST..BEST", help="The range of the scores, such as 0..1 or 1..5.")
    ] = None,
    score_name: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of several kinds of score to import.")
    ] = None,
    skip_unknown: Annotated[
        bool, typer.Option("--skip-unknown", help="Leave out the rows whose turn is not in the ledger.")
    ] = False,
    ledger: common.Ledger = None,
    as_json: common.Json = False,
) -> None:
    """Restore an exported log, or store outcomes in bulk."""
    source = sys.stdin.buffer if file == "-" else file
    with importing_bridge(ledger, keep=not dry_run, **settings) as bridge, progress("Importing") as advance:
        done = insights.import_file(
            bridge,
            source,
            encoding=encoding,
            dry_run=dry_run,
            again=again,
            columns=_mapping(column or []),
            scale=None if scale is None else _range(scale),
            score_name=score_name,
            skip_unknown=skip_unknown,
            progress=advance,
        )
        if done.kind != "log" and (problem := absence(ledger)):
            raise InvalidInputError(problem)
    if done.ignored_columns:
        warn(f"Ignored the columns {', '.join(map(repr, done.ignored_columns))}.")
    if done.kind == "outcomes" and (left_out := done.rows - done.outcomes):
        warn(f"Left out {counted(left_out, 'row')} with another score, none or an unknown target.")
    if unknown := done.unknown_targets:
        listed = ", ".join(map(repr, unknown[:_LISTED])) + (
            " and so on; --json lists them all" * (len(unknown) > _LISTED)
        )
        warn(f"The ledger does not know {counted(len(unknown), 'target')}: {listed}.")
    summary = (
        f"{'Would import' if dry_run else 'Imported'} {counted(done.new_outcomes, 'new outcome')} from "
        f"{counted(done.rows, 'record' if done.kind == 'log' else 'row')}"
        f"{f' exported by {done.tool}' if done.tool else ''}"
    )
    known = done.outcomes - done.new_outcomes
    summary += f"; {known:,} imported or reported before." if known else "."
    Result(done, summary).show(as_json)


def _mapping(pairs: list[str]) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for pair in pairs:
        field, equals, path = map(str.strip, pair.partition("="))
        if not equals or field in mapping:
            raise InvalidInputError(
                f"Cannot use --column {pair!r}. Map each field once, as in target=message_id."
            )
        mapping[field] = path
    return mapping


def _range(scale: str) -> tuple[float, float]:
    try:
        worst, best = map(float, scale.split(".."))
    except ValueError:
        raise InvalidInputError(
            f"Cannot use --scale {scale!r}. Give the worst and best score, as in 1..5."
        ) from None
    return worst, best


StaffOption = Annotated[
    bool, typer.Option("--staff", help="Also take what was said under that name as staff.")
]


@on_ledger()
def erase(
    bridge: Bridge,
    scope: Annotated[str, typer.Option(help="The user or other scope to erase.")],
    staff: StaffOption = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what would go.")] = False,
) -> Result:
    """Remove all that the ledger holds about a scope, for good."""
    if not scope:
        # An unset shell variable must not erase all that was searched without a scope.
        raise InvalidInputError(
            "--scope '' is empty. To erase the recalls that have no scope, call bridge.erase(scope='')."
        )
    with progress("Erasing"):
        found = bridge.erase(scope=scope, staff=staff, dry_run=dry_run)
    summary = (
        f"{'Would erase' if dry_run else 'Erased'} the scope {scope!r}: {counted(found.recalls, 'recall')}, "
        f"{counted(found.outcomes, 'outcome')} and {counted(found.memories, 'memory record')}. "
        "The vendor's memories stay."
    )
    return Result(
        {"scope": scope, **asdict(found), "matched": bool(found)}, summary if found else _nobody(scope)
    )


def export_user(
    name: Annotated[str, typer.Argument(help="The user, scope or rater.")],
    output: common.Output = "-",
    staff: StaffOption = False,
    ledger: common.Ledger = None,
) -> None:
    """Write all that the ledger holds about one person, as JSON."""
    if not name:
        raise InvalidInputError("The name is empty. Name a user, a scope or a rater.")
    with open_bridge(ledger) as bridge:
        data = bridge.export_user(name, staff=staff)
    if not any(data[part] for part in ("recalls", "memories", "outcomes", "other")):
        say(_nobody(name), err=True)
    with writing(destination(output)) as file:
        print(to_json(data, indent=2), file=file)


def _nobody(name: str) -> str:
    return f"Nothing matched {name!r}: no scope, user or rater has that name. Check the spelling."


@on_ledger()
def prune(
    bridge: Bridge,
    days: Annotated[
        float | None,
        number_option("--days", float, "Keep those of the last so many days, not the ledger's period."),
    ] = None,
) -> Result:
    """Remove old unrated recalls."""
    with progress("Pruning"):
        removed = bridge.prune(days)
    age = "the ledger keeps them" if days is None else f"{days:g} days"
    return Result({"removed": removed}, f"Removed {counted(removed, 'unrated recall')} older than {age}.")


@on_ledger()
def rebuild(bridge: Bridge) -> Result:
    """Derive all learned state again from the log."""
    with progress("Rebuilding") as advance:
        parts_of(bridge).ledger.rebuild(advance)
    return Result({"rebuilt": True}, "Rebuilt the learned state from the log.")


@on_ledger()
def backup(
    bridge: Bridge,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A path that does not exist yet.")],
) -> Result:
    """Copy a SQLite ledger to a new file, while it is in use."""
    with progress("Backing up"):
        bridge.backup(_not_stdout(file))
    return Result({"output": file}, f"Wrote {file}.")


@on_ledger()
def copy(
    bridge: Bridge, target: Annotated[str, typer.Argument(metavar="PATH|URL", help="A new or empty ledger.")]
) -> Result:
    """Copy the ledger into another, such as from SQLite to PostgreSQL."""
    with closing(Ledger(_not_stdout(target))) as other, progress("Copying") as advance:
        rows = sum(parts_of(bridge).ledger.copy_to(other, advance).values())
    return Result(
        {"target": other.location, "rows": rows}, f"Copied {counted(rows, 'row')} to {other.location}."
    )


def _not_stdout(target: str) -> str:
    if target == "-":
        raise InvalidInputError("A ledger cannot be written to '-'. Name a file, or use 'export'.")
    return target


@on_ledger()
def outbox(
    bridge: Bridge,
    status: Annotated[
        list[str] | None,
        typer.Option("--status", help=f"List entries that are: {', '.join(STATUSES)}. Repeatable."),
    ] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Queue the failed entries again.")] = False,
    unknown: Annotated[
        bool, typer.Option("--unknown", help="With --retry: also those that may have arrived.")
    ] = False,
    ids: Annotated[
        list[int] | None,
        number_option("--id", int, "With --retry: only this entry. Repeatable.", most=10**15),
    ] = None,
    source: common.Source = None,
    limit: common.Limit = 20,
) -> Result:
    """Show native feedback that is queued or has failed, or retry it."""
    if (unknown or ids) and not retry:
        raise InvalidInputError(f"{'--unknown' if unknown else '--id'!r} goes with --retry.")
    if retry and status:
        raise InvalidInputError(f"--status {status[0]!r} does not narrow --retry. Use --id or --source.")
    if retry:
        queued = insights.retry_outbox(bridge, ids=ids or (), source=source, unknown=unknown)
        summary = f"Queued {counted(queued, 'entry', 'entries')} again, for your application to send."
        if ids and queued < len(set(ids)):
            raise InvalidInputError(
                f"Not all of {ids} could be retried. See 'feedbackbridge outbox'. {summary}"
            )
        return Result({"queued": queued}, summary)
    found = insights.outbox(
        bridge, source=source, statuses=status or ("queued", "failed", "unknown"), limit=limit
    )
    return Result(
        found, _outbox_tables(found) if found.counts else f"The outbox is empty{narrowing(None, source)}."
    )


def _outbox_tables(found: insights.Outbox) -> Lines:
    counts = [
        (name, *(by_status.get(each, 0) for each in STATUSES)) for name, by_status in found.counts.items()
    ]
    yield Table(["Source", *(f">{each.capitalize()}" for each in STATUSES)], counts)
    columns = [">Id", "Queued (UTC)", "Source", "Status", "Verdict", "Memory", ">Attempts", "Note"]
    rows = [
        (str(e.id), e.at, e.source, e.status, e.verdict or "take back", e.memory_id, e.attempts, e.note)
        for e in found.entries
    ]
    if rows:
        yield from ("", Table(columns, rows))
