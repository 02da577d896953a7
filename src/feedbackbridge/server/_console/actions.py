"""What the console's buttons do. Each leads back to its page, with a notice and a way to undo it."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from typing import Literal, NamedTuple
from urllib.parse import unquote

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from feedbackbridge import Correction, InvalidInputError, Receipt, UnknownTargetError

from .. import _schemas as schemas
from .._caller import Caller
from .._errors import RefusalError
from .._schemas import checked
from .rendering import counted, redirect
from .session import SignedInRoute, leave_notice

_OUR_PAGE = re.compile(r"/[a-z]*(\?[!-~]*)?")
_TYPED = ("text", "confirm")
"""The fields that a person fills in. The hidden ones come percent-encoded."""
_WRITES = {
    "written": "The new fact was written to the vendor.",
    "present": "The vendor already holds the new fact.",
    "skipped": "The new fact was not written to the vendor, so add it there.",
    "failed": "Writing the new fact to the vendor failed. It is safe to send the correction again.",
}

routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


class Notice(NamedTuple):
    text: str
    undo: dict[str, str | None] | None = None
    """The fields of the form that undoes it."""
    tone: Literal["good", "warn"] = "good"


@routes.post("/actions/{name}")
def act(request: Request, name: str) -> Response:
    sent = request.state.form.multi_items()
    form = FormData([(field, value if field in _TYPED else unquote(value)) for field, value in sent])
    back = str(form.get("back", ""))
    request.state.back = back if _OUR_PAGE.fullmatch(back) else "/"
    if name not in _ACTIONS:
        raise RefusalError("unknown_route", "There is no such action. Load the page again.")
    notice = _ACTIONS[name](request.state.caller, form)
    reply = redirect(request, "/find" if name == "erase" else request.state.back)
    leave_notice(request, reply, notice._asdict())
    return reply


def _rate(caller: Caller, form: FormData) -> Notice:
    receipt = _outcome(caller, form, form.get("verdict"))
    return Notice(f"Rated {receipt.verdict}.", {"outcome_id": receipt.id})


def _withhold(caller: Caller, form: FormData) -> Notice:
    if "target" not in form:
        memory_id, scope, source = (str(form.get(name, "")) for name in ("memory_id", "scope", "source"))
        if (recall_id := caller.recall_showing(memory_id, scope, source)) is None:
            raise UnknownTargetError(
                "No recent turn showed this memory. Withhold it from the next that does."
            )
        form = FormData(target=recall_id, memory_id=memory_id)
    receipt = _outcome(caller, form, "wrong")
    if not receipt.withheld and caller.grant.fully_trusted:
        # After a release, the same report again counts as a retry, and changes nothing.
        caller.retract(receipt.id)
        receipt = _outcome(caller, form, "wrong")
    if not receipt.withheld:
        return Notice("Reported as wrong. This token cannot withhold it.", {"outcome_id": receipt.id}, "warn")
    return Notice("Withheld. The next search leaves it out.", {"outcome_id": receipt.id})


def _release(caller: Caller, form: FormData) -> Notice:
    request = checked(schemas.ReleaseRequest, **_fields(form, "memory_id", "scope", "source"))
    memories = caller.memories(scope=request.scope, memory_id=request.memory_id, limit=20)
    reports = [each.withheld_by for each in memories if each.withheld_by and each.source == request.source]
    caller.release(request)
    # To withhold it again, report it again where it was reported before.
    undo: list[dict[str, str | None]] = [
        {"target": report.recall_ids[0], "memory_id": request.memory_id}
        for report in reports
        if request.memory_id in report.memory_ids and caller.may_see_id(report.id)
    ]
    return Notice("Released. Searches can return it again.", undo[0] if undo else None)


def _correct(caller: Caller, form: FormData) -> Notice:
    correction = _correction(caller, form)
    return _said_of(correction)._replace(undo={"outcome_id": correction.id})


def _approve(caller: Caller, form: FormData) -> Notice:
    dismissal = checked(schemas.DismissalRequest, id=form.get("item_id"), scope=form.get("scope"))
    # Dismissed first, since a later dismissal would also hide the memory from the list of those withheld.
    caller.dismiss(dismissal)
    with ExitStack() as unless_done:
        unless_done.callback(caller.dismiss, dismissal.model_copy(update={"undo": True}))
        correction = _correction(caller, form, dismissal.scope)
        if correction.needs_review or correction.write == "failed":
            return _said_of(correction)._replace(undo={"outcome_id": correction.id})
        unless_done.pop_all()
    undo = {"outcome_id": correction.id, "item_id": dismissal.id, "scope": dismissal.scope}
    return _said_of(correction)._replace(undo=undo)


def _dismiss(caller: Caller, form: FormData) -> Notice:
    request = checked(schemas.DismissalRequest, id=form.get("item_id"), scope=form.get("scope"))
    caller.dismiss(request)
    undo = {"item_id": request.id, "scope": request.scope}
    return Notice("Dismissed. It comes back if someone complains again.", undo)


def _undo(caller: Caller, form: FormData) -> Notice:
    if "memory_id" in form:
        return _withhold(caller, form)._replace(undo=None)
    if "item_id" in form:
        caller.dismiss(
            checked(schemas.DismissalRequest, id=form["item_id"], scope=form.get("scope"), undo=True)
        )
    if "outcome_id" in form or "item_id" not in form:
        caller.retract(checked(schemas.RetractionRequest, id=form.get("outcome_id")).id)
    return Notice("Undone.")


def _erase(caller: Caller, form: FormData) -> Notice:
    scope = checked(schemas.ErasureRequest, scope=form.get("scope")).scope
    if str(form.get("confirm", "")).strip() != scope.strip():
        raise InvalidInputError("The name that you typed is not the same, so nothing was erased.")
    if not caller.erase(schemas.ErasureRequest(scope=scope)):
        return Notice("The ledger held no turn or memory under that name. Check the spelling.", tone="warn")
    return Notice("Erased. The ledger holds nothing more about them.")


def _fields(form: FormData, *names: str) -> dict[str, object]:
    return {name: form.get(name) for name in names}


def _outcome(caller: Caller, form: FormData, verdict: object) -> Receipt:
    named = form.getlist("memory_id") or None
    return caller.outcome(
        checked(schemas.OutcomeRequest, target=form.get("target"), verdict=verdict, memory_ids=named)
    )


def _correction(caller: Caller, form: FormData, scope: str | None = None) -> Correction:
    named = form.getlist("memory_id") or None
    return caller.correct(
        checked(schemas.CorrectionRequest, **_fields(form, "target", "text"), memory_ids=named), scope
    )


def _said_of(correction: Correction) -> Notice:
    if correction.needs_review:
        return Notice("The correction is recorded, and waits in the review queue.", tone="warn")
    withheld = counted(len(correction.withheld), "memory is", "memories are") if correction.withheld else ""
    doubted = " What it may replace now goes last, and is under Rewordings." if correction.demoted else ""
    text = f"Corrected. {withheld or 'No memory is'} withheld.{doubted} {_WRITES[correction.write]}"
    return Notice(text, tone="good" if correction.write in ("written", "present") else "warn")


_ACTIONS: dict[str, Callable[[Caller, FormData], Notice]] = {
    "rate": _rate,
    "withhold": _withhold,
    "release": _release,
    "correct": _correct,
    "approve": _approve,
    "dismiss": _dismiss,
    "undo": _undo,
    "erase": _erase,
}
