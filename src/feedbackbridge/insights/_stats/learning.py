"""Whether each source is learning, and whose reports it has stopped believing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from ..._learning.status import Input, Status, status
from ..._ledger.database import Session
from ..._ledger.searching.recalls import is_erased
from ..._model.validation import quote
from .._narrowing import Selection, newest_outcomes

_SUSPECT_BELOW = 0.5
_SUSPECTS_NAMED = 5
_RECENT_OUTCOMES = 10_000
_ONE_SIDED = 25  # thumbs down for each one up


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
    models = dict(session.all("SELECT source, state FROM fb_blends"))
    others = {source for source in models if asked.scope is None and asked.source in (None, source)}
    statuses = {source: status(models.get(source)) for source in sorted(searched | others)}
    any_doubt = any(belief < _SUSPECT_BELOW for each in statuses.values() for belief in each.beliefs.values())
    voices = _recent_voices(session, asked.scope) if any_doubt else []
    return (
        {source: _learning(status) for source, status in statuses.items()},
        _suspects(statuses, (voice for voice in voices if asked.scope in (None, voice[1]))),
    )


def _recent_voices(session: Session, scope: str | None) -> list[tuple[str, str, str]]:
    """The source, scope and rater of the newest outcomes. A model knows these only by their hashes."""
    newest, values = newest_outcomes(session, scope, "kind = 'outcome'", _RECENT_OUTCOMES)
    return session.all(
        f"""SELECT DISTINCT r.source, r.scope, e.rater
            FROM fb_events e CROSS JOIN fb_votes v CROSS JOIN fb_recalls r
            WHERE e.seq IN ({newest}) AND v.seq = e.seq AND r.id = v.recall_id""",
        values,
    )


def _learning(status: Status) -> Learning:
    inputs: Mapping[Literal["outcomes", "answers"], Input] = {
        "outcomes": status.outcomes,
        "answers": status.answers,
    }
    used = tuple(name for name, each in inputs.items() if each.confidence > 0)
    on = status.confidence > 0
    lacks = tuple(
        f"To learn from {name} too: {each.lacks}" if on else each.lacks
        for name, each in inputs.items()
        if each.lacks
    )
    state = f"On, from {' and '.join(used)}." if on and used else "On." if on else "Off."
    stuck = not on and any(each.stuck for each in inputs.values())
    return Learning(on=on, inputs=used, lacks=lacks, stuck=stuck, summary=" ".join([state, *lacks]))


def _suspects(statuses: Mapping[str, Status], voices: Iterable[tuple[str, str, str]]) -> list[Suspect]:
    """The least believed first."""
    found = set()
    for source, scope, rater in voices:
        if status := statuses.get(source):
            found.add(Suspect(kind="rater", name=rater, source=source, belief=status.belief_in_rater(rater)))
            found.add(Suspect(kind="scope", name=scope, source=source, belief=status.belief_in_scope(scope)))
    doubted = (each for each in found if each.belief < _SUSPECT_BELOW and not is_erased(each.name))
    return sorted(doubted, key=lambda each: (each.belief, each.source, each.kind, each.name))


def suspects_warning(found: Iterable[Suspect]) -> Iterator[str]:
    names = list(dict.fromkeys(_name(each) for each in found))
    if names:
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
