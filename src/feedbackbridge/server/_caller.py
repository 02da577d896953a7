"""The bridge as one token may use it. Routes and pages reach the ledger only through here."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from feedbackbridge import (
    Bridge,
    Candidate,
    Correction,
    Erased,
    Explanation,
    InvalidInputError,
    LedgerError,
    Receipt,
    insights,
)

from . import _schemas as schemas
from ._access import Access
from ._errors import RefusalError
from ._registry import Registry
from ._tokens import Grant, Signer, without_suffix

NEWEST_RECALLS = 10_000
"""The most that one request for figures reads, so that its cost does not grow with the ledger."""
_THUMBS = (True, False, "helpful", "unhelpful")
_COMPLAINTS = (False, "unhelpful", "wrong", "stale")
_NO_CLIENT = "the service was started without --client, so add the fact at the vendor yourself"
_OTHER_SOURCE = "the turn searched another source than that of the service's client"


@dataclass(frozen=True)
class Service:
    """What one running service is made of."""

    bridge: Bridge
    signer: Signer
    registry: Registry
    clients: tuple[object, ...]
    """The vendor's client, wrapped under each source whose corrections it writes."""
    banner: str | None


class Caller(Access):
    def __init__(self, service: Service, grant: Grant) -> None:
        super().__init__(service.bridge, grant)
        self.service = service

    # Recording

    async def rank(self, request: schemas.RankRequest) -> schemas.Ranked:
        user = self._user_of(request)
        turn_id = self._stored_turn_id(request.turn) if request.turn else None
        candidates = [
            Candidate(
                each.id, each.text, each.score, owner=each.owner, agent=each.agent, created_at=each.created_at
            )
            for each in request.candidates
        ]
        async with self._bridge.turn(turn_id, user=user) if turn_id or user else nullcontext():
            recall = await self._bridge.arank(
                request.query,
                candidates,
                scope=request.scope,
                k=request.k,
                source=request.source or "default",
            )
        items = [schemas.Item(each.id, each.text, each.score, each.owner) for each in recall.items]
        return schemas.Ranked(recall.id, items, turn_id)

    def outcome(self, request: schemas.OutcomeRequest) -> Receipt:
        if self.grant.turn is not None:
            return self._thumb(request, self.grant.turn)
        aimed = request.target, request.user, request.memory_ids
        if request.correction:
            aim = self._aim_correction(*aimed)
        else:
            aim = self._aim(*aimed, only_named=request.verdict in _COMPLAINTS)
        return self._bridge.outcome(
            aim.target,
            request.verdict,
            memory_ids=request.memory_ids,
            rater=self.grant.rater,
            trust=aim.trust,
            reason=request.reason,
            correction=request.correction,
        )

    def record_answer(self, request: schemas.AnswerRequest) -> schemas.AnswerReply:
        target, trust = self._aim_at_whole(request.target, request.user)
        signal = self._bridge.record_answer(target, request.answer, rater=self.grant.rater, trust=trust)
        return schemas.AnswerReply(list(signal.used))

    def record_followup(self, request: schemas.FollowupRequest) -> schemas.FollowupReply:
        target, trust = self._aim_at_whole(request.target, request.user)
        signal = self._bridge.record_followup(target, request.followup, rater=self.grant.rater, trust=trust)
        return schemas.FollowupReply(signal.reaction)

    def correct(self, request: schemas.CorrectionRequest, scope: str | None = None) -> Correction:
        """Stores a correction. `scope` is where its fact belongs, if that is known."""
        target, trust = self._aim_correction(request.target, request.user, request.memory_ids, scope)
        correct = partial(
            self._bridge.correct,
            target,
            request.text,
            memory_ids=request.memory_ids,
            rater=self.grant.rater,
            trust=trust,
        )
        # A client of another source than the turn's is refused before anything is stored. Any other
        # mistake is raised again by the last call.
        for client in self.service.clients:
            with suppress(InvalidInputError):
                return correct(client=client)
        correction = correct()
        if correction.write != "skipped" or correction.needs_review:
            return correction
        return replace(correction, error=_OTHER_SOURCE if self.service.clients else _NO_CLIENT)

    # Undoing and removing

    def retract(self, outcome_id: str) -> Receipt:
        if self.grant.limited or "review" not in self.grant.rights:
            turn = self.turn(outcome_id)
            outcome = next((each for each in turn.outcomes if each.id == outcome_id), None)
            if outcome is None or not self.may_retract(turn, outcome):
                raise RefusalError(
                    "forbidden", "This token cannot retract that. Give the id of its own outcome."
                )
        return self._bridge.retract(outcome_id)

    def release(self, request: schemas.ReleaseRequest) -> None:
        scope = self._managed_scope("review", request.scope)
        self._bridge.release(request.memory_id, scope=scope, source=request.source, rater=self.grant.rater)

    def dismiss(self, request: schemas.DismissalRequest) -> None:
        scope = self._managed_scope("review", request.scope)
        insights.dismiss(self._bridge, request.id, scope=scope, undo=request.undo, rater=self.grant.rater)

    def erase(self, request: schemas.ErasureRequest) -> Erased:
        self._check_person(request.scope, request.staff)
        return self._bridge.erase(scope=request.scope, staff=request.staff, dry_run=request.dry_run)

    def export_user(self, name: str, *, staff: bool = False) -> dict[str, Any]:
        self._check_person(name, staff)
        return self._bridge.export_user(name, staff=staff)

    # Tokens

    def make_token(self, request: schemas.TokenRequest) -> schemas.TokenReply:
        self.grant.require("tokens")
        grant = self.grant.narrowed(request)
        if request.turn is not None and self.grant.limited:
            # The new token has no scopes, so what they would decide is decided now.
            target, trust = self._aim_at_whole(request.turn, request.user, likely=request.rater)
            turn_id, user = (target, None) if isinstance(target, str) else (target.id, target.user)
            grant = replace(grant, turn=turn_id, user=user, trust=min(trust, grant.trust))
        grant, token = self.service.signer.issue(grant)
        # A chat must not fail for want of a thumb's token while the ledger is down.
        with suppress(LedgerError) if grant.turn else nullcontext():
            self.service.registry.add(grant)
        return schemas.TokenReply(grant.id, token, datetime.fromtimestamp(grant.expires_at or 0, UTC))

    def tokens(self, *, after: str | None, limit: int) -> schemas.TokenList:
        self.grant.require("tokens")
        return self.service.registry.listed(self.grant, after=after, limit=limit)

    def end_token(self, token_id: str) -> None:
        """Any token may end itself."""
        if token_id != self.grant.id:
            self.grant.require("tokens")
        self.service.registry.end(token_id, by=self.grant)

    # Reading

    def turn(self, target: str, user: str | None = None) -> insights.FoundTurn:
        return self._own_turn(target, user)[1]

    def turns(
        self,
        *,
        scope: str | None = None,
        id_prefix: str | None = None,
        containing: str | None = None,
        memory_id: str | None = None,
        before: str | None = None,
        limit: int,
    ) -> tuple[list[insights.FoundTurn], str | None]:
        """Gives the newest turns that match, and the `before` of the next page if there may be one."""
        found = insights.find_turns(
            self._bridge,
            scope=None if id_prefix else self.readable_scope(scope),
            id_prefix=id_prefix,
            containing=containing,
            memory_id=memory_id,
            before=before,
            limit=limit,
        )
        more = min(turn.matched[0] for turn in found) if len(found) == limit else None
        return [turn for turn in found if self.owns_turn(turn)], more

    def recall_showing(self, memory_id: str, scope: str, source: str) -> str | None:
        """Finds the newest recall that showed a memory, since a verdict on a memory needs one."""
        turns, _ = self.turns(scope=scope, memory_id=memory_id, limit=10)
        showing = (
            recall.id
            for turn in turns
            for recall in turn.recalls
            if recall.source == source and memory_id in recall.shown and recall.owners.get(memory_id) == scope
        )
        return next(showing, None)

    def memories(
        self, *, scope: str | None, memory_id: str | None = None, containing: str | None = None, limit: int
    ) -> list[insights.FoundMemory]:
        return insights.find_memories(
            self._bridge,
            scope=self.readable_scope(scope),
            memory_id=memory_id,
            containing=containing,
            limit=limit,
        )

    def explain(self, target: str, user: str | None = None) -> Explanation:
        explanation = self._bridge.explain(self._aim(target, user).target)
        if not self.grant.limited:
            return explanation
        # Other tenants rate shared memories too, and their questions and reasons are theirs.
        recalls = []
        for recall in explanation.recalls:
            candidates = tuple(
                replace(each, outcomes=tuple(past for past in each.outcomes if self.may_see_id(past.id)))
                for each in recall.candidates
            )
            recalls.append(replace(recall, candidates=candidates))
        return Explanation(tuple(recalls))

    def stats(
        self, *, scope: str | None, source: str | None, since: datetime | None, until: datetime | None
    ) -> insights.Stats:
        found = insights.stats(
            self._bridge,
            scope=self.readable_scope(scope),
            source=source,
            since=_zoned(since),
            until=_zoned(until),
            newest=NEWEST_RECALLS,
        )
        suspects = tuple(each for each in found.suspects if self.grant.owns(each.name))
        # The warnings name the suspects, who may be another tenant's users.
        return found if suspects == found.suspects else replace(found, suspects=suspects, warnings=())

    def review(
        self,
        kind: schemas.ReviewKind,
        *,
        scope: str | None,
        source: str | None,
        after: str | None,
        limit: int,
        newest: int | None = 1000,
    ) -> schemas.ReviewPage:
        scope = self.readable_scope(scope)
        found = insights.review(
            self._bridge, kind, scope=scope, source=source, after=after, limit=limit, newest=newest
        )
        items = list(filter(None, map(self._own_part, found)))
        return schemas.ReviewPage(items, found.totals[kind], found.skipped, found.complete, found.next)

    def gaps(self, *, scope: str | None, source: str | None) -> list[insights.Gap]:
        scope = self.readable_scope(scope)
        # For a limited token each report's turn must be read too, so it gets fewer.
        only, newest = (self.may_see_id, 200) if self.grant.limited else (None, 1_000)
        return insights.gaps(self._bridge, scope=scope, source=source, limit=50, newest=newest, only=only)

    def _check_person(self, name: str, staff: bool) -> None:
        self._managed_scope("erase", name)
        if staff and self.grant.limited:
            raise RefusalError("forbidden", "Only a token with every scope may set staff.")

    def _thumb(self, request: schemas.OutcomeRequest, turn_id: str) -> Receipt:
        if request.target not in (turn_id, without_suffix(turn_id)):
            raise RefusalError("forbidden", "This token is for another turn.")
        is_thumb = isinstance(request.verdict, bool | str) and request.verdict in _THUMBS
        if not is_thumb or request.memory_ids is not None or request.correction is not None:
            raise RefusalError("forbidden", "This token can send only helpful or unhelpful, and a reason.")
        target = self._address(turn_id, self.grant.user)
        return self._bridge.outcome(
            target, request.verdict, rater=self.grant.rater, trust=self.grant.trust, reason=request.reason
        )


def _zoned(moment: datetime | None) -> datetime | None:
    """Takes a time with no zone as UTC, since a caller cannot know the service's own zone."""
    return moment.replace(tzinfo=UTC) if moment and moment.tzinfo is None else moment
