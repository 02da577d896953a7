"""Decides what a correction replaces, and where its fact belongs."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from .._model.records import ERASED, Member, Place, RecallRecord
from .._model.text import ONE_WORD, is_question, overlap
from .restating import LONGEST, Restated, restates, rewords

_CLEAR_TOPIC = 3 * ONE_WORD


class Shown(NamedTuple):
    """A memory that the corrected answer was given."""

    recall: RecallRecord
    member: Member
    text: str | None
    used: bool | None
    """None if no answer was recorded."""

    @property
    def scope(self) -> str:
        return self.member.scope

    @property
    def ids(self) -> tuple[str, str]:
        return self.recall.id, self.member.id


class Aim(NamedTuple):
    """The shown memories that a correction bears on."""

    replaced: Sequence[Shown] = ()
    doubted: Sequence[Shown] = ()


class Said(NamedTuple):
    """One correction of a turn, with the ids of the memories that it bears on."""

    text: str
    replaced: set[str]
    doubted: set[str]


def restated(text: str, shown: Sequence[Shown]) -> list[Shown]:
    """Gives the memories that the text most plainly restates, unless a recorded answer passed them over."""
    found: dict[Restated, list[Shown]] = {how: [] for how in Restated}
    for each in shown:
        if each.text and each.used is not False:
            found[restates(text, each.text, [each.scope, each.recall.user or ""])].append(each)
    return found[Restated.PLAINLY] or [each for each in found[Restated.WITH_ANOTHER_SUBJECT] if each.used]


def are_one_fact(memories: Sequence[Shown]) -> bool:
    """Two values that stood side by side show that there can be several, so neither is sure to be meant."""
    first, *others = memories
    return all(each.scope == first.scope and rewords(first.text or "", each.text or "") for each in others)


def behind_the_answer(text: str, shown: Sequence[Shown]) -> list[Shown]:
    """Gives the memories that the answer used, less those that the text is clearly not about."""
    used = [
        each for each in shown if each.used and not is_question(text) and not rewords(text, each.text or "")
    ]
    shared = [_in_common(text, each) for each in used]
    best = max(shared, default=0.0)
    return [each for each, ours in zip(used, shared, strict=True) if best < _CLEAR_TOPIC or ours > best / 3]


def touches_on(text: str, memory: Shown) -> bool:
    return memory.used is not False and _in_common(text, memory) > ONE_WORD


def _in_common(text: str, memory: Shown) -> float:
    return overlap(text[:LONGEST], (memory.text or "")[: 4 * LONGEST])


def own_scope(recalls: Sequence[RecallRecord], rater: str) -> str | None:
    """Gives where a fact belongs that replaces nothing. None for a guess, which might publish it."""
    user = next((recall.user for recall in recalls if recall.user), None)
    searched = [(recall, scope) for recall in recalls for scope in sorted(_owners(recall))]
    if own := user or rater:
        for recall, scope in searched:
            if recall.is_scope_of(own, scope):
                return scope
    scopes = {scope for _, scope in searched}
    return user or (scopes.pop() if len(scopes) == 1 else None)


def place_in(scope: str, recalls: Sequence[RecallRecord], aimed_at: Collection[Shown]) -> Place:
    """Picks the search whose filters the fact must pass."""
    best = [each.recall for each in aimed_at if each.scope == scope and each.recall in recalls]
    recall = next(iter([*best, *(each for each in recalls if scope in _owners(each)), *recalls]))
    return Place(recall.id, recall.source, scope)


def _owners(recall: RecallRecord) -> set[str]:
    return {recall.member("").scope, *(member.scope for member in recall.pool)} - {ERASED}


def replaces_earlier(later: Said, earlier: Said) -> bool:
    """Says whether a second correction of one turn plainly takes the place of the first."""
    if later.replaced and earlier.replaced:
        return not later.replaced.isdisjoint(earlier.replaced)
    return restates(later.text, earlier.text) == Restated.PLAINLY


def may_replace_earlier(later: Said, earlier: Said) -> bool:
    if later.replaced:
        return bool(earlier.doubted) and earlier.doubted <= later.replaced
    return not later.doubted.isdisjoint(earlier.replaced | earlier.doubted)
