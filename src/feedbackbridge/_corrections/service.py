"""Works out what a correction replaces, stores it as one outcome, and writes the new fact."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from .._feedback import correcting, judging
from .._feedback.correcting import Shown
from .._feedback.facts.replacement import Setting, affirms
from .._feedback.meanings import Meanings
from .._ledger import Ledger, corrections, learning, recalls
from .._ledger.signals import TurnView
from .._model.facts import TEXT_PART
from .._model.records import Fix, OutcomeRequest, Place, RecallRecord, Vote
from .._model.values import Correction, Receipt
from .._runtime.judge import Judge
from .._runtime.telemetry import cause_of, count, log
from .._signals.unstored import UnstoredTexts
from ..adapter import Fact, Flow
from ..errors import InvalidInputError, UnknownTargetError, UnsupportedClientError

_SAME_TOPIC = 0.6  # the cosine from which a correction in other words may be aimed at a memory
_NO_OWNER = (
    "the turn searched several scopes, and the fact could belong to any. "
    "Open the turn with user=, or pass the id of one recall as the target"
)


class Writer(NamedTuple):
    """A wrapped client, as far as a correction needs it."""

    source: str
    write: Callable[[Fact], Flow[Any]]


class _Plan(NamedTuple):
    request: OutcomeRequest
    places: Sequence[Place]
    """Where the fact may belong, as far as the rater has the say."""
    aimed_at: Sequence[Shown]
    needs_review: bool


@dataclass(kw_only=True)
class CorrectionService:
    ledger: Ledger
    meanings: Meanings | None
    judge: Judge | None
    unstored: UnstoredTexts
    store_outcome: Callable[[OutcomeRequest], Receipt]

    def correct(self, request: OutcomeRequest, writer: Writer | None) -> Generator[Any, Any, Correction]:
        """Our side comes first, so that the old fact is withheld even if the vendor is down."""
        stored: tuple[Correction, Fact | None] = yield partial(
            self._store, request, writer.source if writer else None
        )
        result, fact = stored
        if fact and writer:
            try:
                yield from writer.write(fact)
            except Exception as error:
                count("failures", action="write a correction", error=type(error).__name__)
                result = replace(result, write="failed", error=_safe_cause(error))
            else:
                yield partial(self._note_written, result.id)
                result = replace(result, write="written")
        if result.error:
            log.warning(
                "The correction %s is stored, but its fact is not written: %s", result.id, result.error
            )
        return result

    def _note_written(self, outcome_id: str) -> None:
        with self.ledger.write() as session:
            corrections.note_written(session, outcome_id)

    def _store(self, request: OutcomeRequest, source: str | None) -> tuple[Correction, Fact | None]:
        """Stores the outcome. Also gives the fact, if that is still to be written."""
        view = self.ledger.turn_view(request.target)
        _check_target(view, source)
        plan = self._plan(request, view, source)
        receipt = self.store_outcome(plan.request)
        with self.ledger.read() as session:
            done = corrections.effects_of(session, receipt.id)
        result = Correction(
            id=receipt.id,
            withheld=receipt.withheld,
            demoted=done.doubted,
            restored=done.restored,
            needs_review=plan.needs_review,
            write="written" if done.written else "skipped",
            error=None,
        )
        places = [place for place in plan.places if source in (None, place.source)]
        if done.written or not places:
            return result, None
        if len({place.scope for place in places}) > 1 and not plan.aimed_at:
            return (replace(result, write="failed", error=_NO_OWNER) if source else result), None
        recall = next(each for each in view.recalls if each.id == places[0].recall_id)
        return self._fact_to_write(result, plan, recall, places[0].scope, can_write=source is not None)

    def _fact_to_write(
        self, result: Correction, plan: _Plan, recall: RecallRecord, scope: str, *, can_write: bool
    ) -> tuple[Correction, Fact | None]:
        text = plan.request.correction or ""
        ours = [
            each.member.id for each in plan.aimed_at if each.recall is recall and each.member.scope == scope
        ]
        with self.ledger.read() as session:
            stored = zip(recall.pool, corrections.copy_keys_and_texts(session, recall), strict=True)
            known = {member.id: each for member, each in stored if member.scope == scope and each[0]}
            like = next((each for each in (*ours, *recall.shown_ids) if each in known), None)
            agent = (known[like][0] or "")[TEXT_PART:] if like else ""
            key = self.ledger.copy_key(text, None) + agent
            # Only `release` lifts a hold for `wrong`.
            if corrections.withholds_text(
                session, recall.source, scope, key, self.ledger.text_digest(text, "")
            ):
                return replace(result, needs_review=True), None
            context = recalls.context_of(session, recall)
        setting = Setting(speaker=correcting.speaker_of(recall, scope))
        hidden = {recall.pool[index].id for index in recall.withheld} - {*result.restored} | {
            *result.withheld
        }
        for memory_id, (its_key, its_text) in known.items():
            if its_key == key or (memory_id not in hidden and its_text and affirms(text, its_text, setting)):
                return replace(result, write="present"), None
        fact = Fact(text=text, scope=scope, like=like, context=context, replaces=like in ours)
        return result, fact if can_write else None

    def _plan(self, request: OutcomeRequest, view: TurnView, source: str | None) -> _Plan:
        text, by_id = request.correction or "", {recall.id: recall for recall in view.recalls}
        certain, doubted = self._aim(request, view)

        def has_say(recall_id: str, scope: str) -> bool:
            return by_id[recall_id].gives_say(request.rater, request.trust, scope)

        def permitted(shown: Sequence[Shown]) -> list[Shown]:
            return [each for each in shown if has_say(each.recall.id, each.member.scope)]

        aimed_at = permitted(certain) or certain
        # A doubt is too weak a reason to write one user's fact into a scope that others read.
        own_doubts = [each for each in doubted if each.recall.user == each.member.scope]
        places = correcting.places_for(view.recalls, aimed_at or own_doubts, text)
        places = [place for place in places if has_say(place.recall_id, place.scope)]
        place = next((each for each in places if each.source == source), places[0] if places else None)
        fix = Fix(
            text_key=self.ledger.copy_key(text, None),
            gist=self.ledger.gist_key(text, place.scope) if place else "",
            place=place,
            doubted=[(each.recall.id, each.member.id) for each in permitted(doubted) if place],
            needs_review=not places or len(permitted([*certain, *doubted])) < len(certain) + len(doubted),
        )
        request = replace(request, fix=fix)
        if named := request.memory_ids or tuple(dict.fromkeys(each.member.id for each in certain)):
            request = replace(request, verdict="stale", value=-1.0, memory_ids=named)
        elif vote := self._bare_hold(request, view):
            request = replace(request, verdict=vote.verdict, value=vote.value)
        return _Plan(request, places, aimed_at, fix.needs_review)

    def _bare_hold(self, request: OutcomeRequest, view: TurnView) -> Vote | None:
        """Finds the rater's bare `wrong` or `stale`, which an outcome with another verdict would undo."""
        if not view.votes:
            return None
        with self.ledger.read() as session:
            says = learning.ask_live(session, [recall.id for recall in view.recalls], request.rater)()
        vote = next((vote for votes in says.values() for vote in votes if vote.implied), None)
        text = request.correction or ""
        if vote and any(each.text and affirms(text, each.text, each.setting) for each in self._shown(view)):
            return None
        return vote

    def _aim(self, request: OutcomeRequest, view: TurnView) -> tuple[list[Shown], list[Shown]]:
        """Gives the shown memories that the correction replaces, and those that it may replace."""
        text, shown = request.correction or "", self._shown(view)
        if request.memory_ids:
            return [each for each in shown if each.member.id in request.memory_ids], []
        shown = self._with_meaning(text, shown)
        judged = self._judged(text, view, shown)
        weighed = [
            (each, correcting.weigh(text, each, said)) for each, said in zip(shown, judged, strict=True)
        ]
        return correcting.sort_out(weighed, judged=any(judged))

    def _shown(self, view: TurnView) -> list[Shown]:
        found = []
        for recall in view.recalls:
            kept, signal = self.unstored.of(recall.id), view.signals.get(recall.id)
            used = signal.used if signal else None
            with self.ledger.read() as session:
                gone = recalls.forgotten_ids(session, recall)
            for place, (memory_id, text) in enumerate(view.texts[recall.id].items()):
                member = recall.member(memory_id)
                setting = Setting(
                    query=recall.query or kept.query or "",
                    speaker=correcting.speaker_of(recall, member.scope),
                    used=memory_id in (used or ()),
                    first=not used and place == 0,
                )
                if memory_id not in gone:
                    found.append(Shown(recall, member, text or kept.texts.get(memory_id), setting))
        return found

    def _with_meaning(self, text: str, shown: list[Shown]) -> list[Shown]:
        """Marks the shown memory that is closest in meaning, if it is close."""
        readable = [each for each in shown if each.text][: judging.MOST_MEMORIES]
        if self.meanings is None or not readable:
            return shown
        try:
            cosines = [self.meanings.cosine(text, each.text or "") for each in readable]
        except Exception as error:
            log.warning("Could not embed a correction, and read it by its words: %s", cause_of(error))
            return shown
        closest = readable[cosines.index(max(cosines))] if max(cosines) >= _SAME_TOPIC else None
        return [each._replace(setting=replace(each.setting, close=each is closest)) for each in shown]

    def _judged(self, text: str, view: TurnView, shown: Sequence[Shown]) -> list[bool | None]:
        """Gives the judge's view of each memory, or None where it has none."""
        asked = [n for n, each in enumerate(shown) if each.text][: judging.MOST_MEMORIES]
        numbers = None
        if self.judge and asked:
            texts = [shown[n].text or "" for n in asked]
            reply = self.judge.ask(
                correcting.correction_prompt(shown[0].setting.query, view.answer, text, texts)
            )
            numbers = None if reply is None else judging.numbers_in(reply, len(asked))
        said = {} if numbers is None else {n: number in numbers for number, n in enumerate(asked, 1)}
        return [said.get(n) for n in range(len(shown))]


def _check_target(view: TurnView, source: str | None) -> None:
    if not view.recalls:
        raise UnknownTargetError("That turn searched nothing, so it has nothing to correct. Use remember().")
    if source and source not in (sources := sorted({recall.source for recall in view.recalls})):
        raise InvalidInputError(
            f"client is wrapped as {source!r}, but the target searched {', '.join(map(repr, sources))}. "
            "Pass the client that made the search."
        )


def _safe_cause(error: Exception) -> str:
    """Leaves out a vendor's message, which may quote a key."""
    if isinstance(error, UnsupportedClientError):
        return str(error)
    status = getattr(error, "status_code", None)
    return f"{type(error).__name__}{f' (HTTP {status})' if isinstance(status, int) else ''}"
