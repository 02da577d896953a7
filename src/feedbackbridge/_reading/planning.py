"""Works out what a correction would do. It stores nothing."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from .._learning.restating import LONGEST, Relation, relation, rewords
from .._ledger import Ledger, owners, recalls
from .._ledger.feedback.signals import TurnView
from .._ledger.judging.replies import Subject
from .._model.records import ERASED, Member, OutcomeRequest, Place, RecallRecord
from .._model.text import ONE_WORD, copy_forms, is_question, overlap
from .._model.validation import quote
from .._model.values import Candidate
from .._turns.texts import TurnTexts
from ..errors import InvalidInputError, MemoryNotShownError, UnknownTargetError
from .judge.asking import MOST_MEMORIES, Asker

_SCOPES_JUDGED = 4
_ALWAYS_PLAUSIBLE = 2
_CLEAR_TOPIC = 3 * ONE_WORD
_NO_SAY = "the rater has no say in the scope where the fact belongs, so it waits for review"
_NO_OWNER = (
    "the turn searched several scopes or a shared one, and does not say whose the fact is. "
    "Name one with scope=, or open the turn with user="
)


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


class Choices(NamedTuple):
    """What is settled beforehand, beside the request's `memory_ids`."""

    scope: str | None = None
    replaces_nothing: bool = False
    inferred: Collection[tuple[str, str]] | None = None
    """For a correction that was read in a chat: the recall and the id of each memory that it is about."""


class Plan(NamedTuple):
    aim: Aim
    """As far as the rater has the say."""
    proposed: Sequence[Shown]
    """What it would replace, if its rater had the say."""
    recall: RecallRecord
    """The search that is to find the fact."""
    place: Place | None
    refusal: str | None
    """Why there is no place."""
    needs_review: bool


@dataclass(kw_only=True)
class Planner:
    ledger: Ledger
    judge: Asker | None
    texts: TurnTexts

    def plan(self, request: OutcomeRequest, choices: Choices, source: str | None) -> Plan:
        """`source` is that of the client which is to write the fact, if there is one."""
        view = self.texts.view(request.target)
        _check_target(view, request, source)
        text, shown = request.correction or "", self._shown(view)
        own = _own_scope(view.recalls, request.rater) if choices.scope is None else choices.scope
        aim = self._aim(request, choices, shown, own)

        def has_say(memory: Shown) -> bool:
            return memory.recall.gives_say(request.rater, request.trust, memory.scope)

        replaced = [each for each in aim.replaced if has_say(each)]
        scope = own
        if choices.scope is None and (homes := {each.scope for each in replaced or aim.replaced}):
            scope = own if own in homes else homes.pop() if len(homes) == 1 else None
        elif choices.scope is None and scope and scope != request.rater and self._would_publish(scope, view):
            scope = None
        searches = [each for each in view.recalls if source in (None, each.source)]
        place = _place_in(scope or "", searches, [*aim.replaced, *aim.doubted])
        recall = next(each for each in searches if each.id == place.recall_id)
        may_write = scope is not None and recall.gives_say(request.rater, request.trust, scope)

        # Words about oneself must not cast doubt on a shared rule that the answer happened to use.
        touched = [each for each in shown if each.used is not False and _in_common(text, each) > ONE_WORD]
        if choices.inferred is not None:
            touched = list(aim.doubted)
        elif aim.replaced or choices.replaces_nothing or choices.scope is not None:
            touched = []
        elsewhere = [each for each in touched if each.scope != scope]
        doubted = [each for each in aim.doubted if has_say(each) and (each.scope == scope or each in touched)]
        proposed = [each for each in aim.replaced if not has_say(each)]
        return Plan(
            Aim(replaced, doubted),
            proposed,
            recall,
            place if may_write else None,
            None if may_write else _NO_OWNER if scope is None else _NO_SAY,
            needs_review=not may_write or bool(proposed or elsewhere),
        )

    def _would_publish(self, scope: str, view: TurnView) -> bool:
        """The only scope of a turn with no user may be a handbook, and the fact a customer's address."""
        if any(recall.user for recall in view.recalls):
            return False
        with self.ledger.read() as session:
            return owners.is_shared(session, scope)

    def denied_by(self, text: str, view: TurnView, rater: str, trust: float) -> list[Shown]:
        """Gives the shown memories that the judge finds ended by a text, where the rater has the say."""
        shown = [each for each in self._shown(view) if each.recall.gives_say(rater, trust, each.scope)]
        judged = self._judged(text, shown, _own_scope(view.recalls, rater)) or Aim()
        return [*judged.replaced, *judged.doubted]

    def _aim(self, request: OutcomeRequest, choices: Choices, shown: Sequence[Shown], own: str | None) -> Aim:
        text = request.correction or ""
        if choices.replaces_nothing:
            return Aim()
        if choices.inferred is not None:
            return Aim(doubted=[each for each in shown if each.ids in choices.inferred])
        if request.memory_ids:
            named = [each for each in shown if each.member.id in request.memory_ids]
            # Two scopes may use one id.
            ours = {each.member.id for each in named if each.scope == own}
            return Aim([each for each in named if each.scope == own or each.member.id not in ours])
        if choices.scope is not None:
            shown = [each for each in shown if each.scope == choices.scope]
        restated = _restated(text, shown)
        restated = [each for each in restated if each.scope == own] or restated
        judged = self._judged(text, shown, own)
        if judged is not None and not judged.doubted:
            # The words cannot tell a second hobby from a new one. The judge can, though it may have erred.
            return Aim(judged.replaced, [each for each in restated if each not in judged.replaced])
        suspected = judged.doubted if judged else ()
        if restated and _are_one_fact(restated):
            return Aim(restated, [each for each in suspected if each not in restated])
        return Aim(doubted=suspected or restated or _behind_the_answer(text, shown))

    def _judged(self, text: str, shown: Sequence[Shown], own: str | None) -> Aim | None:
        """Gives what the judge picks in the first scope where it picks anything. None if it gave no view."""
        by_scope: dict[tuple[str, str], list[Shown]] = defaultdict(list)
        for each in sorted(shown, key=lambda each: (each.scope != own, not each.used)):
            # An old copy of the text would seem to be what ends the others.
            if each.text and copy_forms(each.text) != copy_forms(text):
                by_scope[each.recall.source, each.scope].append(each)
        if self.judge is None or not by_scope:
            return None
        # The day is enough, and lets a repeated call use the stored reading.
        today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
        for (source, scope), memories in list(by_scope.items())[:_SCOPES_JUDGED]:
            asked = memories[: MOST_MEMORIES - 1]
            older = [Candidate(each.member.id, each.text or "", owner=scope) for each in asked]
            newest = Candidate("correction", text, owner=scope, created_at=today)
            ends, _ = self.judge.endings(Subject(source, scope, time.time()), [*older, newest])
            if ends is None:
                return None
            if picked := [each for n, each in enumerate(asked) if ends.get(n) == len(asked)]:
                # One statement seldom ends most of a page. The judge may have been misled, so it only marks.
                is_plausible = len(picked) <= max(_ALWAYS_PLAUSIBLE, len(asked) // 2)
                return Aim(picked) if is_plausible else Aim(doubted=picked)
        return Aim()

    def _shown(self, view: TurnView) -> list[Shown]:
        found = []
        for recall in view.recalls:
            signal = view.signals.get(recall.id)
            used = None if signal is None or signal.used is None else set(signal.used)
            with self.ledger.read() as session:
                gone = recalls.forgotten_ids(session, recall)
            found += [
                Shown(recall, recall.member(key), text, None if used is None else key in used)
                for key, text in view.texts[recall.id].items()
                if key not in gone
            ]
        # An answer in which we found no memory at all has not passed one over for another.
        return found if any(each.used for each in found) else [each._replace(used=None) for each in found]


def _restated(text: str, shown: Sequence[Shown]) -> list[Shown]:
    """Gives the memories that the text most plainly restates, unless a recorded answer passed them over."""
    found: dict[Relation | None, list[Shown]] = defaultdict(list)
    for each in shown:
        if each.text and each.used is not False:
            found[relation(each.text, text, [each.scope, each.recall.user or ""])].append(each)
    return found[Relation.CONFLICTS] or [each for each in found[Relation.OTHER_SUBJECT] if each.used]


def _are_one_fact(memories: Sequence[Shown]) -> bool:
    """Two values that stood side by side show that there can be several, so neither is sure to be meant."""
    first, *others = memories
    return all(each.scope == first.scope and rewords(first.text or "", each.text or "") for each in others)


def _behind_the_answer(text: str, shown: Sequence[Shown]) -> list[Shown]:
    """Gives the memories that the answer used, less those that the text is clearly not about."""
    used = [
        each for each in shown if each.used and not is_question(text) and not rewords(text, each.text or "")
    ]
    shared = [_in_common(text, each) for each in used]
    best = max(shared, default=0.0)
    return [each for each, ours in zip(used, shared, strict=True) if best < _CLEAR_TOPIC or ours > best / 3]


def _in_common(text: str, memory: Shown) -> float:
    return overlap(text[:LONGEST], (memory.text or "")[: 4 * LONGEST])


def _own_scope(recalls: Sequence[RecallRecord], rater: str) -> str | None:
    """Gives where a fact belongs that replaces nothing. None for a guess, which might publish it."""
    user = next((recall.user for recall in recalls if recall.user), None)
    searched = [(recall, scope) for recall in recalls for scope in sorted(_owners(recall))]
    if own := user or rater:
        for recall, scope in searched:
            if recall.is_scope_of(own, scope):
                return scope
    scopes = {scope for _, scope in searched}
    return user or (scopes.pop() if len(scopes) == 1 else None)


def _place_in(scope: str, recalls: Sequence[RecallRecord], aimed_at: Collection[Shown]) -> Place:
    """Picks the search whose filters the fact must pass."""
    best = [each.recall for each in aimed_at if each.scope == scope and each.recall in recalls]
    recall = next(iter([*best, *(each for each in recalls if scope in _owners(each)), *recalls]))
    return Place(recall.id, recall.source, scope)


def _owners(recall: RecallRecord) -> set[str]:
    return {recall.member("").scope, *(member.scope for member in recall.pool)} - {ERASED}


def _check_target(view: TurnView, request: OutcomeRequest, source: str | None) -> None:
    if not view.recalls:
        raise UnknownTargetError("That turn searched nothing, so it has nothing to correct. Use remember().")
    if source and source not in (sources := sorted({recall.source for recall in view.recalls})):
        raise InvalidInputError(
            f"client is wrapped as {source!r}, but the target searched {', '.join(map(repr, sources))}. "
            "Pass the client that made the search."
        )
    shown = dict.fromkeys(memory_id for recall in view.recalls for memory_id in recall.shown_ids)
    if strangers := [each for each in request.memory_ids if each not in shown]:
        raise MemoryNotShownError(
            f"Memory {quote(strangers[0])} was not shown by {quote(request.target)}, which showed "
            f"{quote(list(shown))}. Name one of those."
        )
