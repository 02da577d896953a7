"""Commands that say what is wrong with a memory before any change to the application."""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from .. import insights
from ..bridge import Bridge
from ..errors import FeedbackBridgeError, InvalidInputError
from ..insights._access import scratch_bridge
from ..insights._files import writing
from ..insights._text import counted, printable, shorten
from . import _options as common
from ._loading import load_judge, load_object
from ._opening import absence, ledger_location, open_bridge
from ._options import number_option
from ._output import Lines, Result, Table, progress, say, warn
from ._views import gaps_table

NeededClient = Annotated[str, common.CLIENT]
Kind = StrEnum("Kind", ["outdated", "duplicates", "unused"])
EstimateOption = Annotated[
    bool, typer.Option("--estimate", help="Only say how many calls the judge would get.")
]


class _EstimatedError(Exception):
    """Stops a run that was only to be estimated, and has the facts and a summary of them."""


def audit(
    client: NeededClient,
    scope: Annotated[
        str, typer.Option("--scope", help="The user or other scope to walk, such as agent_id=handbook.")
    ],
    judge: common.Judge = None,
    estimate: EstimateOption = False,
    mark: Annotated[bool, typer.Option("--mark", help="Mark what the judge finds outdated.")] = False,
    withhold: Annotated[
        bool, typer.Option("--withhold", help="Keep what is outdated out of searches.")
    ] = False,
    only: Annotated[
        list[str] | None,
        typer.Option("--only", metavar="ID", help="Mark or withhold just this memory. Repeatable."),
    ] = None,
    ids: Annotated[
        str | None,
        typer.Option("--ids", metavar="FILE", help="Write the ids to delete at the vendor, one a line."),
    ] = None,
    ids_of: Annotated[
        list[Kind] | None,
        typer.Option("--ids-of", help="Which ids to write; by default outdated and duplicates. Repeatable."),
    ] = None,
    limit: common.Limit = 20,
    rater: common.Rater = None,
    source: common.WrapName = None,
    ledger: common.Ledger = None,
    as_json: common.Json = False,
) -> None:
    """Find a scope's outdated, copied and unused memories. It changes nothing unless asked."""
    if mark and withhold:
        raise InvalidInputError("Give either --mark or --withhold, not both.")
    if judge is None and (mark or estimate):
        raise InvalidInputError(f"{'--mark' if mark else '--estimate'} needs --judge.")
    if only and not (mark or withhold):
        raise InvalidInputError(f"--only {only[0]!r} needs --mark or --withhold.")

    def announce(calls: int) -> None:
        _announce({"calls": calls}, f"The judge gets at most {counted(calls, 'call')}.", stop=estimate)

    changed = None
    # Before a team has deployed, it has no ledger.
    is_new = absence(ledger) is not None
    with _running(as_json, ""):
        vendor = load_object("--client", client, call=True)
        if is_new and not (mark or withhold):
            opened: AbstractContextManager[Bridge] = scratch_bridge(judge=load_judge(judge), forward=False)
        else:
            opened = open_bridge(ledger, create=is_new, judge=judge, forward=False)
        with opened as bridge, progress("Auditing") as advance:
            wrapped = bridge.wrap(vendor, name=source)
            found = insights.audit(bridge, wrapped, scope=scope, before_judging=announce, progress=advance)
            if ids is not None:
                listed = [
                    each.id for kind in ids_of or ("outdated", "duplicates") for each in getattr(found, kind)
                ]
                with writing(ids) as file:
                    file.writelines(f"{printable(each)}\n" for each in dict.fromkeys(listed))
            if mark or withhold:
                changed = insights.apply_audit(
                    bridge, found, "mark" if mark else "withhold", memory_ids=only or None, rater=rater
                )
    if is_new and changed is not None:
        warn(f"Made a new ledger, {ledger_location(ledger)!r}. Your application must use it.")
    notes = ["Nothing was changed. --mark or --withhold acts on what is outdated."]
    if changed is not None:
        done = f"{'Marked' if mark else 'Withheld'} {counted(len(changed), 'memory', 'memories')}"
        notes = [f"{done} in the ledger. 'feedbackbridge release ID' undoes that for one."]
    if is_new:
        notes.insert(
            0, "There is no ledger to say which memories go unused. Give --ledger, or replay with --keep."
        )
    lines = [*_audit_lines(found, limit, has_judge=judge is not None), *notes]
    Result({**vars(found), "changed": changed or []}, lines).show(as_json)


def replay(
    log: Annotated[
        str, typer.Argument(metavar="LOG", help="JSON Lines of chats, or Open WebUI's chat export.")
    ],
    client: NeededClient,
    shared: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[KEY=]SCOPE", help="Also search this scope, such as agent_id=handbook. Repeatable."
        ),
    ] = None,
    k: Annotated[
        int | None,
        number_option(
            "--count", int, "The results of a search; by default the vendor's own.", least=1, most=1000
        ),
    ] = None,
    judge: common.Judge = None,
    trim: common.Trim = False,
    estimate: EstimateOption = False,
    keep: Annotated[bool, typer.Option("--keep", help="Learn in the ledger, as a warm start.")] = False,
    encoding: common.Encoding = None,
    limit: common.Limit = 10,
    source: common.WrapName = None,
    ledger: common.Ledger = None,
    as_json: common.Json = False,
) -> None:
    """Try a bridge on past chats. It never writes to the vendor, and a run that was stopped goes on."""
    run = (str(Path.cwd()), log, client, shared, k, judge, trim, source)
    digest = hashlib.sha256(ascii(run).encode()).hexdigest()[:16]
    folder = platformdirs.user_cache_path("feedbackbridge") / "replays" / digest
    is_needed = folder.exists()

    def announce(plan: insights.ReplayPlan) -> None:
        nonlocal is_needed
        summary = counted(plan.turns, "turn") + (
            f", of which {plan.resumed:,} are done." if plan.resumed else "."
        )
        if judge is not None:
            summary += (
                f" The judge gets at most {counted(plan.readings, 'call')} to read answers, and up to about "
                f"{plan.comparisons:,} to find outdated memories."
            )
        _announce(plan, summary, stop=estimate)
        is_needed = True

    try:
        with _running(as_json, " The same command goes on from there."), progress("Replaying") as advance:
            found = insights.replay(
                log,
                load_object("--client", client, call=True),
                shared=shared or (),
                k=k,
                judge=load_judge(judge),
                trim=trim,
                ledger=ledger_location(ledger)
                if keep and not (estimate and absence(ledger))
                else folder / "ledger.db",
                name=source,
                encoding=encoding,
                before_start=announce,
                progress=advance,
            )
        is_needed = found.judge.failures + found.judge.skipped > 0 and found.judged < found.turns
        if is_needed:
            unread = counted(found.turns - found.judged, "turn")
            warn(f"The judge did not read {unread}. The same command asks it again.")
    finally:
        if is_needed and not keep:
            say(f"The unfinished replay, with the log's texts, stays in {folder}.", err=True)
        elif not is_needed:
            shutil.rmtree(folder, ignore_errors=True)
    if found.empty_scopes:
        names = ", ".join(map(repr, found.empty_scopes))
        warn(f"No search found anything in {names}. For Mem0's agents, give --shared agent_id=NAME.")
    kept = "What it learned is in the ledger." if keep else "Nothing was kept. --keep learns in your ledger."
    Result(found, [*_replay_lines(found, limit, has_judge=judge is not None, trim=trim), kept]).show(as_json)


def _announce(facts: object, summary: str, *, stop: bool) -> None:
    if stop:
        raise _EstimatedError(facts, summary)
    say(summary, err=True)


@contextmanager
def _running(as_json: bool, advice: str) -> Iterator[None]:
    """What the user's code prints must not spoil the JSON, and what it raises becomes one line."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except _EstimatedError as estimated:
        Result(*estimated.args).show(as_json)
        raise typer.Exit from None
    except (FeedbackBridgeError, BrokenPipeError):
        raise
    except Exception as error:
        problem = f"{type(error).__name__}: {shorten(str(error), 300).rstrip('.')}"
        raise FeedbackBridgeError(f"The vendor's client failed ({problem}).{advice}") from error


def _audit_lines(found: insights.Audit, limit: int, *, has_judge: bool) -> Lines:
    size = f"{counted(found.memories, 'memory', 'memories')} of {counted(found.characters, 'character')}"
    yield f"The scope {found.scope!r} has {size}."
    lists = {"Outdated": found.outdated, "Copies": found.duplicates, "Unused": found.unused}
    for title, listed in lists.items():
        title += f": {len(listed):,}, of {counted(sum(each.characters for each in listed), 'character')}"
        yield ""
        if listed:
            title += f" (the first {limit:,})" if len(listed) > limit else ""
            yield Table(
                ["Memory", ">Characters", "Evidence", "Now"], map(_finding_row, listed[:limit]), title=title
            )
        else:
            yield title
    yield ""
    if not has_judge:
        yield "Without --judge, only what the vendor or a person has called outdated is listed."
    elif found.unjudged:
        yield f"warning: {found.unjudged:,} were not judged, for lack of a date, a neighbour or a reply."


def _finding_row(found: insights.Finding) -> list[object]:
    other = [shorten(each, 160) for each in (found.other_text, found.other_id) if each]
    return [[shorten(found.text, 160), found.id], found.characters, [found.evidence, *other], found.state]


def _replay_lines(found: insights.Replay, limit: int, *, has_judge: bool, trim: bool) -> Lines:
    left_out = f" Left out {found.incomplete:,} with no answer or no question." if found.incomplete else ""
    yield f"Replayed {counted(found.turns, 'turn')}, with {counted(found.ratings, 'rating')}.{left_out}"
    saved, theirs = found.characters_saved, found.vendor_characters
    yield (
        f"Characters {'added' if saved < 0 else 'saved'}: {abs(saved):,} of the vendor's {theirs:,} "
        f"({abs(saved) / max(theirs, 1):.0%}).{'' if trim else ' --trim shortens pages.'}"
    )
    yield f"Facts that the answers used: {found.kept:,} kept, {found.lost:,} lost."
    if has_judge or found.outdated:
        caught = f"We marked or left out {found.outdated_caught:,}."
        yield f"Outdated facts on the vendor's pages: {found.outdated:,}. {caught}"
    yield f"The judge: {found.judge}." if has_judge else "Finding outdated facts takes --judge."
    for title, listed in (("Lost", found.lost_memories), ("Outdated", found.outdated_memories)):
        if rows := [(each.times, each.scope, [shorten(each.text, 160), each.id]) for each in listed[:limit]]:
            yield from (
                "",
                Table([">Times", "Scope", "Memory"], rows, f"{title} ({len(rows):,} of {len(listed):,})"),
            )
    yield ""
    if found.gaps:
        yield gaps_table(found.gaps, limit)
    else:
        yield "No question went unanswered."
    yield ""
    yield from found.limits
