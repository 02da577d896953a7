"""Commands that report on recalls and explain them."""

import asyncio
from typing import Annotated

import typer

from .._model.values import Correction, Receipt
from .._search.explanation import ExplainedCandidate, Explanation
from ..bridge import Bridge
from ..insights._text import counted, shorten
from ..insights._transfer.cells import number_or_word
from . import _options as common
from ._loading import load_client
from ._opening import on_ledger, open_bridge
from ._options import Settings, number_option, with_settings
from ._output import Lines, Result, Table

Target = Annotated[str, typer.Argument(metavar="TARGET", help="A recall id or a turn id.")]
MemoryOption = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="A memory that it is about, or replaces. Repeatable.")
]
TrustOption = Annotated[
    float | None, number_option("--trust", float, "From 0 to 1. Below 1, it only proposes.", most=1)
]


@on_ledger("forward", "forward_reasons")
def outcome(
    bridge: Bridge,
    target: Target,
    verdict: Annotated[
        str,
        typer.Argument(
            metavar="VERDICT", help="helpful, unhelpful, wrong, stale, missing, true, false, or -1 to 1."
        ),
    ],
    memory: MemoryOption = None,
    rater: common.Rater = None,
    trust: TrustOption = None,
    reason: Annotated[str | None, typer.Option(help="Why.")] = None,
    correction: Annotated[str | None, typer.Option(help="What the memory should say.")] = None,
) -> Result:
    """Report how a recall or a turn went."""
    # Unknown options get this far, so that a verdict such as -0.5 is not taken for one.
    for argument in (target, verdict):
        if argument.startswith("--"):
            raise typer.BadParameter(f"No such option: {argument!r}.")
    receipt = bridge.outcome(
        target,
        number_or_word(verdict),
        memory_ids=memory or None,
        rater=rater,
        trust=trust,
        reason=reason,
        correction=correction,
    )
    return _receipt("Stored", receipt)


@with_settings("judge", "forward", "ledger")
def correct(
    settings: Settings,
    target: Target,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What is true, as one fact.")],
    memory: MemoryOption = None,
    scope: Annotated[
        str | None, typer.Option(metavar="NAME", help="Where the fact belongs. Worked out by default.")
    ] = None,
    client: common.Client = None,
    source: common.WrapName = None,
    rater: common.Rater = None,
    trust: TrustOption = None,
    as_json: common.Json = False,
) -> None:
    """Say what is true, and withhold the memories that it replaces. With --client, write the fact."""

    async def run() -> Correction:
        async with open_bridge(**settings) as bridge:
            wrapped = bridge.wrap(await load_client(client), name=source) if client else None
            return await bridge.acorrect(
                target, text, client=wrapped, memory_ids=memory or None, scope=scope, rater=rater, trust=trust
            )

    done = asyncio.run(run())
    lists = {"Withheld": done.withheld, "Marked": done.demoted, "True again": done.restored}
    lines = [
        f"Stored {done.id}{', for review' if done.needs_review else ''}.",
        *(f"{label}: {', '.join(ids)}" for label, ids in lists.items() if ids),
        f"Writing the new fact: {done.write}{f' ({done.error})' if done.error else ''}",
    ]
    Result(done, lines).show(as_json)
    if done.write == "failed":
        raise typer.Exit(1)


@on_ledger("forward")
def retract(
    bridge: Bridge,
    outcome_id: Annotated[str, typer.Argument(metavar="OUTCOME_ID", help="The id that 'outcome' printed.")],
) -> Result:
    """Undo an outcome."""
    return _receipt("Retracted", bridge.retract(outcome_id))


@on_ledger()
def release(
    bridge: Bridge,
    memory_id: Annotated[str, typer.Argument(metavar="MEMORY_ID", help="As 'review' lists it.")],
    scope: common.Scope = None,
    source: common.Source = None,
    rater: common.Rater = None,
) -> Result:
    """Let a withheld memory come back."""
    bridge.release(memory_id, scope=scope, source=source, rater=rater)
    return Result({"released": memory_id}, f"Released {memory_id!r}.")


@on_ledger("forward")
def set_aside(
    bridge: Bridge,
    rater: Annotated[str, typer.Argument(metavar="RATER", help="As the outcomes name them.")],
    undo: Annotated[bool, typer.Option("--undo", help="Let their outcomes count again.")] = False,
) -> Result:
    """Stop a rater's past outcomes from counting."""
    outcomes = bridge.reinstate(rater) if undo else bridge.set_aside(rater)
    done = f"{'Reinstated' if undo else 'Set aside'} {counted(outcomes, 'outcome')} of {rater!r}."
    return Result({"rater": rater, "outcomes": outcomes, "set_aside": not undo}, done)


@on_ledger()
def explain(bridge: Bridge, target: Target) -> Result:
    """Show why a recall came out as it did."""
    return Result(found := bridge.explain(target), explained(found))


def explained(found: Explanation) -> Lines:
    for recall in found.recalls:
        yield f"Query: {shorten(recall.query, 300) or '(no text stored)'}"
        yield (
            f"{recall.id}, source {recall.source}, scope {recall.scope or '-'}, arm {recall.arm}, "
            f"confidence {recall.confidence:.2f}"
        )
        yield Table([">Final", ">Vendor", "Memory", "Why"], map(_row, recall.candidates))
        yield ""


def _row(candidate: ExplainedCandidate) -> list[object]:
    why = [candidate.why] if candidate.why else []
    for past in candidate.outcomes:
        details = (
            past.rater and f"by {past.rater}",
            past.query and f"for {past.query!r}",
            past.reason and f"because {past.reason!r}",
        )
        why.append(" ".join([f"{past.id}: {past.verdict}", *(shorten(each, 80) for each in details if each)]))
    terms = ", ".join(
        f"{name} {value:+.2f}" for name, value in candidate.terms.items() if abs(value) >= 0.005
    )
    place = (
        "withheld"
        if candidate.withheld
        else f"{'' if candidate.shown else 'cut, '}{candidate.final_position or 'a copy'}"
    )
    memory = [shorten(candidate.text, 80), candidate.id]
    return [place, candidate.vendor_position, memory, [terms, *why] if terms else why]


def _receipt(done: str, receipt: Receipt) -> Result:
    about = f"{', '.join(receipt.memory_ids)} in " if receipt.memory_ids else ""
    lines = [
        f"{done} {receipt.id}: {receipt.verdict} for {about}{counted(len(receipt.recall_ids), 'recall')}.",
        *([f"Withheld: {', '.join(receipt.withheld)}"] if receipt.withheld else []),
        *(f"Native feedback to {source}: {status}" for source, status in receipt.forwarding.items()),
    ]
    return Result(receipt, lines)
