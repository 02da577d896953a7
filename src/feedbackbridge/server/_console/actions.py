"""The buttons that rate, withhold, release, dismiss and undo. Each leads back to its page with a notice."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData

from feedbackbridge import Receipt, UnknownTargetError

from .. import _schemas as schemas
from .._caller import Caller
from .._errors import RefusalError
from .._schemas import checked
from .notices import Notice, go_back, of_withholding
from .session import SignedInRoute

_DISMISSED = {
    "correction": "Dismissed. The proposal has no effect, and other proposals stay listed.",
    "followup": "Dismissed.",
    "suspected": "It stays marked, and leaves this list.",
    "outdated": "It stays marked, and leaves this list.",
    "withheld": "It stays withheld, and leaves this list.",
}
_KEPT = "It leaves this list until someone complains again."

routes = APIRouter(route_class=SignedInRoute, include_in_schema=False)


@routes.post("/actions/{name}")
def act(request: Request, name: str) -> Response:
    if name not in _ACTIONS:
        raise RefusalError("unknown_route", "There is no such action. Load the page again.")
    return go_back(request, _ACTIONS[name](request.state.caller, request.state.form))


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
    if not receipt.withheld:
        # After a release, the same report again counts as a retry, and changes nothing.
        caller.retract(receipt.id)
        receipt = _outcome(caller, form, "wrong")
    if not receipt.withheld:
        return Notice("Reported as wrong. This token cannot withhold it.", {"outcome_id": receipt.id}, "warn")
    return of_withholding(caller.service)._replace(undo={"outcome_id": receipt.id})


def _release(caller: Caller, form: FormData) -> Notice:
    request = checked(schemas.ReleaseRequest, **{n: form.get(n) for n in ("memory_id", "scope", "source")})
    texts = caller.texts_of(request.memory_id, request.scope or "", request.source or "")
    reports = [each.withheld_by for each in texts if each.withheld_by]
    try:
        caller.release(request)
    except UnknownTargetError:
        if not texts or reports or any(each.mark for each in texts):
            raise
        return Notice("It is neither withheld nor marked any more.")
    if not reports:
        return Notice("The mark is removed, and will not come back for the same reason.")
    # To withhold it again, report it again where it was reported before.
    undo: list[dict[str, str | None]] = [
        {"target": report.recall_ids[0], "memory_id": request.memory_id}
        for report in reports
        if request.memory_id in report.memory_ids and caller.may_see_id(report.id)
    ]
    return Notice("Released. Searches can show it again.", undo[0] if undo else None)


def _dismiss(caller: Caller, form: FormData) -> Notice:
    request = checked(schemas.DismissalRequest, id=form.get("item_id"), scope=form.get("scope"))
    caller.dismiss(request)
    return Notice(
        _DISMISSED.get(str(form.get("kind")), _KEPT), {"item_id": request.id, "scope": request.scope}
    )


def _close_gap(caller: Caller, form: FormData, *, undo: bool = False) -> Notice:
    request = checked(schemas.DismissalRequest, id=form.get("gap"), scope=form.get("scope"), undo=undo)
    caller.close_gap(request)
    if undo:
        return Notice("Undone. The gap is back on the list.")
    fields = {"gap": request.id, "scope": request.scope}
    return Notice("Closed. It comes back if the question goes unanswered again.", fields)


def _undo(caller: Caller, form: FormData) -> Notice:
    if "gap" in form:
        return _close_gap(caller, form, undo=True)
    if "memory_id" in form:
        return _withhold(caller, form)._replace(undo=None)
    if "item_id" in form:
        caller.dismiss(
            checked(schemas.DismissalRequest, id=form["item_id"], scope=form.get("scope"), undo=True)
        )
        if "outcome_id" not in form:
            return Notice("Undone. It is back on the list.")
    return _retract(caller, checked(schemas.RetractionRequest, id=form.get("outcome_id")).id)


def _retract(caller: Caller, outcome_id: str) -> Notice:
    receipt = caller.retract(outcome_id)
    try:
        turn = caller.turn(outcome_id)
    except UnknownTargetError:
        return Notice("Undone.")
    sentences = ["Undone."]
    if any(each.id == outcome_id and each.correction for each in turn.outcomes):
        sentences.append("Any fact that it stored at the vendor now counts as withheld.")
    if held := {*receipt.memory_ids} & {each for recall in turn.recalls for each in recall.withheld}:
        stay = "The memory stays" if len(held) == 1 else f"{len(held)} memories stay"
        sentences.append(f"{stay} withheld by another report. Release ends them all.")
    return Notice(" ".join(sentences), tone="warn" if held else "good")


def _outcome(caller: Caller, form: FormData, verdict: object) -> Receipt:
    about = {
        "target": form.get("target"),
        "user": form.get("user"),
        "memory_ids": form.getlist("memory_id") or None,
    }
    return caller.outcome(checked(schemas.OutcomeRequest, verdict=verdict, **about))


_ACTIONS: dict[str, Callable[[Caller, FormData], Notice]] = {
    "rate": _rate,
    "withhold": _withhold,
    "release": _release,
    "dismiss": _dismiss,
    "close": _close_gap,
    "undo": _undo,
}
