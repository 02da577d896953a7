"""The buttons that change something. Each leads back to its page with a notice."""

from collections.abc import Callable, Mapping

from fastapi import Response
from starlette.datastructures import FormData

from feedbackbridge import (
    Correction,
    ErasureDueError,
    ExplainedCandidate,
    InvalidInputError,
    Receipt,
    UnknownTargetError,
    insights,
)

from ...insights._text import counted, shorten
from .. import _schemas as schemas
from .._caller import Caller, Service
from .._errors import RefusalError, refusal_for
from .._schemas import checked
from .visit import Notice, Visit, routes

_MOST_CHOICES = 100
_CARRIED = ("item_id", "item_scope", "focus", "undo_focus")
_QUOTED = 3
_EFFECTS = {
    "withhold": "Searches leave {} out.",
    "demote": "Searches still show {}, last and marked, since this service is set not to withhold.",
    "shadow": "Searches still show {}, since this service runs in shadow mode and changes no results.",
}
_DISMISSED = {
    "correction": "Dismissed. The proposal has no effect, and other proposals stay listed.",
    "followup": "Dismissed.",
    "suspected": "It stays marked, and leaves this list.",
    "outdated": "It stays marked, and leaves this list.",
    "withheld": "It stays withheld, and leaves this list.",
}
_KEPT = "It leaves this list until someone complains again."


@routes.post("/actions/{name}")
def act(visit: Visit, name: str) -> Response:
    if name not in _ACTIONS:
        raise RefusalError("unknown_route", "There is no such action. Load the page again.")
    return visit.go_back(_ACTIONS[name](visit.caller, visit.fields))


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
        caller.retract(schemas.RetractionRequest(id=receipt.id))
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
    source = str(form.get("source", "")) or None
    caller.close_gap(request, source)
    if undo:
        return Notice("Undone. The gap is back on the list.")
    fields = {"gap": request.id, "scope": request.scope, "source": source}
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
    return _retracted(caller, caller.retract(checked(schemas.RetractionRequest, id=form.get("outcome_id"))))


def _retracted(caller: Caller, receipt: Receipt) -> Notice:
    try:
        turn = caller.turn(receipt.id)
    except UnknownTargetError:
        return Notice("Undone.")
    sentences = ["Undone."]
    if any(each.id == receipt.id and each.correction for each in turn.outcomes):
        sentences.append("Any fact that it stored at the vendor now counts as withheld.")
    if held := {*receipt.memory_ids} & {each for recall in turn.recalls for each in recall.withheld}:
        stay = "The memory stays" if len(held) == 1 else f"{len(held)} memories stay"
        sentences.append(f"{stay} withheld by another report. Release ends them all.")
    return Notice(" ".join(sentences), tone="warn" if held else "good")


def _end_access(caller: Caller, form: FormData) -> Notice:
    caller.end_token(checked(schemas.RetractionRequest, id=form.get("id")).id)
    return Notice("Access ended. Its holder is signed out, and tokens made from it are ended too.")


def _erase(caller: Caller, form: FormData) -> Notice:
    asked = checked(schemas.ErasureRequest, scope=form.get("scope"), staff="staff" in form)
    if str(form.get("confirm", "")).strip() != asked.scope.strip():
        raise InvalidInputError("The name that you typed is not the same, so nothing was erased.")
    try:
        erased = caller.erase(asked)
    except ErasureDueError as error:
        return Notice(refusal_for(error).message, tone="warn", page="/users")
    searches, texts = counted(erased.recalls, "search", "searches"), counted(erased.memories, "memory text")
    # The form is offered only where there is something to erase, so finding nothing means a second click.
    what = f"Erased {searches}, {texts} and {counted(erased.outcomes, 'rating')}." if erased else "Erased."
    return Notice(f"{what} The vendor's own memories stay until they are deleted there.", page="/users")


@routes.post("/correct")
def check(visit: Visit) -> Response:
    """The first step of a correction: see and choose what it replaces and who gets it."""
    caller, form = visit.caller, visit.fields
    turn, asked, shown = _draft(caller, form)
    plan = caller.plan_correction(asked.model_copy(update={"memory_ids": asked.memory_ids or None}))
    replaced = {*plan.withheld, *(asked.memory_ids or ())}
    used = {each for recall in turn.recalls for each in recall.used or ()}
    shown.sort(key=lambda each: (each.id not in replaced, each.id not in plan.demoted, each.id not in used))
    searched = [*(recall.scope for recall in turn.recalls), *(each.scope for each in shown)]
    places = [
        each for each in dict.fromkeys([turn.user, *searched]) if each and caller.grant.may_search(each)
    ]
    # Where the fact replaces nothing, a guess could publish a person's own, or keep a rule from everyone.
    homes = {each.scope for each in shown if each.id in replaced} or set(places)
    return visit.page(
        "correct.html",
        turn=turn,
        text=asked.text,
        shown=shown[:_MOST_CHOICES],
        left_out=len(shown[_MOST_CHOICES:]),
        replaced=replaced,
        likely=plan.demoted,
        used=used,
        places=places,
        place=homes.pop() if len(homes) == 1 else None,
        searched=searched,
        carried={name: form.get(name) for name in _CARRIED},
        here=visit.back,
    )


def _correct(caller: Caller, form: FormData) -> Notice:
    _, asked, shown = _draft(caller, form)
    if asked.scope is None and any(each.scope for each in shown):
        raise InvalidInputError("Choose who will see the new fact.")
    dismissal = None
    if "item_id" in form:
        dismissal = checked(schemas.DismissalRequest, id=form["item_id"], scope=form.get("item_scope"))
        caller.grant.require("review")
    correction = caller.correct(asked)
    undo: dict[str, str | None] = {"outcome_id": correction.id}
    # A proposal whose fact did not reach the vendor stays listed, so that it can be approved again.
    if dismissal and not correction.needs_review and correction.write != "failed":
        caller.dismiss(dismissal)
        undo |= {"item_id": dismissal.id, "scope": dismissal.scope}
    notice = _of_correction(caller.service, correction, {each.id: each.text for each in shown})
    return notice._replace(undo=undo)


def _draft(
    caller: Caller, form: FormData
) -> tuple[insights.FoundTurn, schemas.CorrectionRequest, list[ExplainedCandidate]]:
    """The correction is about the whole turn, even if the form names one of its searches."""
    asked = checked(
        schemas.CorrectionRequest,
        **{name: form.get(name) for name in ("target", "user", "scope")},
        text=" ".join(str(form.get("text", "")).split()),
        memory_ids=form.getlist("memory_id"),
    )
    turn = caller.turn(asked.target, asked.user)
    asked = asked.model_copy(update={"target": turn.id, "user": turn.user})
    # A recall's `owners` lacks the memories of a scope that has been erased.
    known = {(scope, each) for recall in turn.recalls for each, scope in recall.owners.items()}
    shown = {(each.scope, each.id): each for each in caller.explain(turn.id, turn.user) if each.shown}
    return turn, asked, [each for key, each in shown.items() if key in known]


def of_withholding(service: Service) -> Notice:
    if service.on_wrong == "withhold":
        return Notice(f"Withheld. {_EFFECTS['withhold'].format('it')}")
    return Notice(f"Reported as wrong. {_EFFECTS[service.on_wrong].format('it')}", tone="warn")


def _of_correction(service: Service, correction: Correction, texts: Mapping[str, str | None]) -> Notice:
    """`texts` has the text of each shown memory, by its id."""

    def quoted(ids: tuple[str, ...]) -> str:
        named = ", ".join(f"“{shorten(texts.get(each) or each, 60).rstrip('.')}”" for each in ids[:_QUOTED])
        return f"{named} and {len(ids) - _QUOTED} more" if ids[_QUOTED:] else named

    if correction.scope is None:
        return Notice("Saved as a proposal, which waits for review. Nothing has changed yet.", tone="warn")
    sentences = ["Corrected."]
    if correction.withheld:
        effect = _EFFECTS[service.on_wrong].format("those" if correction.withheld[1:] else "that")
        sentences += [f"It replaces {quoted(correction.withheld)}.", effect]
    else:
        sentences.append("It replaces no memory.")
    if correction.demoted:
        sentences.append(f"Marked as disputed: {quoted(correction.demoted)}.")
    if correction.restored:
        sentences.append(
            f"{counted(len(correction.restored), 'withheld memory is', 'withheld memories are')} back."
        )
    place, cause = shorten(correction.scope, 60), shorten((correction.error or "").rstrip("."), 200)
    sentences.append(
        {
            "written": f"The new fact is stored for {place}.",
            "present": f"The new fact was already stored for {place}.",
            "skipped": f"The new fact is not stored: {cause}.",
            "failed": f"Storing the new fact failed: {cause}. It is safe to save it again.",
        }[correction.write]
    )
    done = correction.write in ("written", "present") and service.on_wrong == "withhold"
    return Notice(" ".join(sentences), tone="good" if done else "warn")


def _outcome(caller: Caller, form: FormData, verdict: object) -> Receipt:
    about = {"target": form.get("target"), "user": form.get("user")}
    memory_ids = form.getlist("memory_id") or None
    return caller.outcome(checked(schemas.OutcomeRequest, verdict=verdict, memory_ids=memory_ids, **about))


_ACTIONS: dict[str, Callable[[Caller, FormData], Notice]] = {
    "rate": _rate,
    "withhold": _withhold,
    "release": _release,
    "dismiss": _dismiss,
    "close": _close_gap,
    "undo": _undo,
    "end": _end_access,
    "erase": _erase,
    "correct": _correct,
}
