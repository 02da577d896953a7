"""Audits a scope at the vendor, and marks, withholds or releases what that finds.

An audit can call the judge, which costs money, so only a form starts one. Nothing of it is kept between
requests: each action audits again, from the judge's stored replies.
"""

from dataclasses import replace

from fastapi import Response

from feedbackbridge import UnknownTargetError, insights

from ...insights._text import counted
from .. import _schemas as schemas
from .._caller import Caller
from .._http import json_download
from .._schemas import checked
from .actions import of_withholding
from .rendering import address
from .visit import Notice, Typed, Visit, routes

_CALLS_UNASKED = 20
_LISTED = 100
_LISTS = ("outdated", "duplicates", "unused")


class _CostlyError(Exception):
    """Stops an audit before the judge is called, so that a person can agree to its cost."""


@routes.get("/audit")
def choose(visit: Visit, scope: Typed = None) -> Response:
    visit.caller.grant.require("review")
    return visit.page("audit.html", scope=scope, found=None, calls=None)


@routes.post("/audit")
def run(visit: Visit) -> Response:
    caller, form = visit.caller, visit.fields
    scope = checked(schemas.ErasureRequest, scope=visit.text("scope") or visit.text("text").strip()).scope
    visit.back = address("/audit", scope=scope)

    def before_judging(calls: int) -> None:
        if calls > _CALLS_UNASKED and "agreed" not in form:
            raise _CostlyError(calls)

    try:
        found = caller.audit(scope, before_judging)
    except _CostlyError as costly:
        return visit.page("audit.html", scope=scope, found=None, calls=costly.args[0])
    if (action := visit.text("action")) == "download":
        ids = {name: [each.id for each in getattr(found, name)] for name in _LISTS}
        return json_download(ids, "audit.json")
    if action:
        notice, found = _act(caller, found, action, visit.text("memory_id") or None)
        visit.notice = notice._asdict() | {"focus": form.get("focus")}
    return visit.page("audit.html", scope=scope, found=found, calls=None, most=_LISTED)


def _act(
    caller: Caller, found: insights.Audit, action: str, memory_id: str | None
) -> tuple[Notice, insights.Audit]:
    """Without a `memory_id`, it acts on all that are outdated. Also gives the audit as it then stands."""
    changed, state = [memory_id], None
    if action == "release":
        asked = checked(schemas.ReleaseRequest, memory_id=memory_id, scope=found.scope, source=found.source)
        try:
            caller.release(asked)
            notice = Notice("Searches show it again, with no mark.")
        except UnknownTargetError:
            notice = Notice("It is not withheld or marked by us, so nothing changed.", tone="warn")
            changed = []
    else:
        changed = [*caller.apply_audit(found, action, memory_id)]
        state = "outdated" if action == "mark" else "withheld"
        notice = Notice(f"Marked {counted(len(changed), 'memory', 'memories')} as outdated.")
        if changed and action == "withhold":
            notice = of_withholding(caller.service)
        elif not changed:
            notice = Notice("That was done already.")

    def updated(findings: list[insights.Finding]) -> list[insights.Finding]:
        return [replace(each, state=state) if each.id in changed else each for each in findings]

    return notice, replace(found, outdated=updated(found.outdated), unused=updated(found.unused))
