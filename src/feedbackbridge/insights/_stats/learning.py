"""Whether each source is learning, and whose reports it has stopped believing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ..._learning.reader import FEW_USES, LEAST_ANSWERS, Reader
from ..._learning.reliability import LEAST_REPORTS
from ..._learning.state import State, read_state
from ..._ledger.database import Session
from ..._ledger.recalls import is_erased
from ..._model.text import rater_tag, scope_tag
from ..._model.validation import quote
from .._narrowing import Selection, matches, newest_outcomes

_SUSPECT_BELOW = 0.5
_SUSPECTS_NAMED = 5
_RECENT_OUTCOMES = 10_000
_ONE_SIDED = 25  # thumbs down for each one up
_LEAST_BALANCE = 0.5  # below it, thumbs are nearly all of one kind
_DECIDED = 2.0  # log odds from which a finding is worth stating
_VOICES = """SELECT DISTINCT r.source, r.scope, e.rater
    FROM fb_events e CROSS JOIN fb_votes v CROSS JOIN fb_recalls r
    WHERE e.seq IN ({newest}) AND v.seq = e.seq AND r.id = v.recall_id"""


@dataclass(frozen=True, kw_only=True)
class Learning:
    """The state of one source's shared model. Outcomes that name a memory act whether it is on or off."""

    on: bool
    """It changes the vendor's order."""
    inputs: tuple[Literal["outcomes", "answers"], ...]
    """Those that it has learned enough from."""
    lacks: tuple[str, ...]
    """A sentence for each of the other inputs."""
    stuck: bool
    """It is off, and more of the same input will not turn it on."""
    summary: str


@dataclass(frozen=True, kw_only=True)
class Suspect:
    """A rater or scope whose reports disagree with everyone else's, and so count for less."""

    kind: Literal["rater", "scope"]
    name: str
    source: str
    belief: float
    """The share of the usual weight that its reports still get, from 0 to 1."""


def assess(
    session: Session, asked: Selection, searched: set[str]
) -> tuple[dict[str, Learning], list[Suspect]]:
    """Covers the `searched` sources and, unless a scope is asked for, all others with a model."""
    models: dict[str, bytes] = dict(session.all("SELECT source, state FROM fb_blends"))
    others = {source for source in models if asked.scope is None and asked.source in (None, source)}
    states = {source: read_state(models.get(source)) for source in sorted(searched | others)}
    learned = {source: _learning(state) for source, state in states.items()}
    return learned, _suspects(session, asked.scope, states)


def _learning(state: State) -> Learning:
    missing: Mapping[Literal["outcomes", "answers"], tuple[str, bool] | None] = {
        "outcomes": None if state.outcomes.guard.confidence else _outcomes_lack(state),
        "answers": None if state.answers.guard.confidence else _answers_lack(state.reader),
    }
    used = tuple(name for name, lack in missing.items() if not lack)
    lacks = tuple(
        f"To learn from {name} too: {lack[0]}" if used else lack[0] for name, lack in missing.items() if lack
    )
    stuck = not used and any(is_stuck for _, is_stuck in filter(None, missing.values()))
    summary = " ".join([f"On, from {' and '.join(used)}." if used else "Off.", *lacks])
    return Learning(on=bool(used), inputs=used, lacks=lacks, stuck=stuck, summary=summary)


def _outcomes_lack(state: State) -> tuple[str, bool]:
    """Says what is missing, and whether more of the same will not help."""
    standing, any_suspect = state.standing, bool(state.outcomes.standings.suspects())
    if not standing.reports:
        return "No outcome has been reported that says how well a search went.", False
    if standing.balance < _LEAST_BALANCE:
        common, rare = ("up", "down") if standing.good > standing.bad else ("down", "up")
        return f"Nearly every thumb is {common}. Report thumbs {rare} too.", True
    if standing.inverted > _DECIDED:
        return "Thumbs are down when the results look good. Check that they are not swapped.", True
    if state.outcomes.guard.reports <= LEAST_REPORTS and not any_suspect:
        return f"It needs more than {LEAST_REPORTS} outcomes, or fewer from several raters.", False
    if standing.honest < -_DECIDED or any_suspect:
        return "The outcomes do not go with what was shown. Check that they rate the right turn.", True
    return "The outcomes do not yet go clearly with what was shown. More of them may settle it.", False


def _answers_lack(reader: Reader) -> tuple[str, bool]:
    if not reader.answers:
        return "No answer has been recorded. Call record_answer(), or set record_answers=True.", False
    if reader.answers < LEAST_ANSWERS:
        return f"It needs more than {LEAST_ANSWERS} answers.", False
    if reader.with_use < FEW_USES * reader.answers:
        return "Hardly any answer uses a memory. Check that the memories reach the prompt.", True
    return (
        "The answers show no sign yet that the model chooses among the memories. It may take the first "
        "whatever it says, or the vendor's first may nearly always be right.",
        False,
    )


def _suspects(session: Session, scope: str | None, states: Mapping[str, State]) -> list[Suspect]:
    """The least believed first. A model knows only hashes, so we try the names in the newest outcomes."""
    doubts = {
        (source, tag): belief
        for source, state in states.items()
        for tag, belief in state.outcomes.standings.suspects().items()
        if belief < _SUSPECT_BELOW
    }
    if not doubts:
        return []
    newest, values = newest_outcomes(session, scope, "kind = 'outcome'", _RECENT_OUTCOMES)
    found = set()
    for source, searched, rater in session.all(_VOICES.format(newest=newest), values):
        voices: Any = ("rater", rater, rater_tag(rater)), ("scope", searched, scope_tag(searched))
        for kind, name, tag in voices:
            if (source, tag) in doubts and matches(scope, searched) and not is_erased(name):
                found.add(Suspect(kind=kind, name=name, source=source, belief=doubts[source, tag]))
    return sorted(found, key=lambda each: (each.belief, each.source, each.kind, each.name))


def suspects_warning(found: Iterable[Suspect]) -> Iterator[str]:
    if names := list(dict.fromkeys(map(_name, found))):
        more = f" and {len(names) - _SUSPECTS_NAMED:,} more" if len(names) > _SUSPECTS_NAMED else ""
        yield (
            f"The reports of {', '.join(names[:_SUSPECTS_NAMED])}{more} disagree with the rest, and count "
            "for little in shared learning. Check that their thumbs are not swapped or random. "
            "'feedbackbridge set-aside RATER' takes back a rater's reports, and a trust below 1 "
            "limits their later ones."
        )


def thumb_warnings(verdicts: Mapping[str, int]) -> Iterator[str]:
    """Faults in how thumbs are wired, which show in their mere numbers."""
    if verdicts.get("unhelpful", 0) > _ONE_SIDED * (verdicts.get("helpful", 0) + 1):
        yield (
            f"{verdicts['unhelpful']:,} outcomes are unhelpful and {verdicts.get('helpful', 0):,} helpful. "
            "Thumbs of one kind cannot tell a good order from a bad one, so report thumbs up too."
        )
    if verdicts.get("neutral", 0) > 10 * verdicts.get("unhelpful", 0):
        yield (
            f"{verdicts['neutral']:,} of the outcomes are 0, which is neutral, and next to none is "
            "unhelpful. If 0 is your thumb down, report a bool or -1, or import with --scale 0..1."
        )


def _name(suspect: Suspect) -> str:
    return f"the {suspect.kind} {quote(suspect.name)}" if suspect.name else f"the default {suspect.kind}"
