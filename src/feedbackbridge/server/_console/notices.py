"""What the console says after an action. Each sentence goes by what happened, not by what was asked for."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from fastapi import Request, Response

from feedbackbridge import Correction

from ...insights._text import counted, shorten
from .._caller import Service
from .rendering import redirect
from .session import leave_notice

_QUOTED = 3
_EFFECTS = {
    "withhold": "Searches leave {} out.",
    "demote": "Searches still show {}, last and marked, since this service is set not to withhold.",
    "shadow": "Searches still show {}, since this service runs in shadow mode and changes no results.",
}


class Notice(NamedTuple):
    text: str
    undo: dict[str, str | None] | None = None
    """The fields of the form that undoes it."""
    tone: Literal["good", "warn"] = "good"


def go_back(request: Request, notice: Notice, path: str | None = None) -> Response:
    """Leads to the page that the form came from, which shows the notice where the form said."""
    form = request.state.form
    undo = notice.undo and notice.undo | {"focus": form.get("undo_focus") or form.get("focus")}
    reply = redirect(request, path or request.state.back)
    leave_notice(request, reply, notice._asdict() | {"undo": undo, "focus": form.get("focus")})
    return reply


def of_withholding(service: Service) -> Notice:
    if service.on_wrong == "withhold":
        return Notice(f"Withheld. {_EFFECTS['withhold'].format('it')}")
    return Notice(f"Reported as wrong. {_EFFECTS[service.on_wrong].format('it')}", tone="warn")


def of_correction(service: Service, correction: Correction, texts: Mapping[str, str | None]) -> Notice:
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
