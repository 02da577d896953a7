"""The bridge as one token may use it. Routes and pages reach the ledger only through here.

The docstring of a method that `_api` makes a route is that route's public description.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from feedbackbridge import (
    Bridge,
    Candidate,
    Correction,
    CorrectionPlan,
    Erased,
    InvalidInputError,
    LedgerError,
    Receipt,
    UnknownTargetError,
    insights,
)

from ..bridge import parts_of
from ..insights._access import names_no_user, split_owner
from . import _schemas as schemas
from ._access import Aim
from ._errors import RefusalError
from ._reader import Filters, Reader
from ._registry import Registry
from ._tokens import END_USER_TRUST, Grant, Signer, without_suffix

DEFAULT_SOURCE = "default"
_PageSize = Annotated[int, Field(ge=1, le=1000)]
_THUMBS = (True, False, "helpful", "unhelpful")
_COMPLAINTS = (False, "unhelpful", "wrong", "stale")
_NO_CLIENT = "the service was started without --client, so add the fact at the vendor yourself"
_OTHER_SOURCE = "the turn searched another source than that of the service's client"


class Service:
    """What one running service is made of."""

    def __init__(self, bridge: Bridge, token: str, client: object, banner: str | None) -> None:
        options = parts_of(bridge).options
        self.bridge, self.banner, self.signer = bridge, banner, Signer(token)
        self.registry = Registry(bridge, self.signer)
        # A `rank` that names no source is taken to be of this client's memories.
        self.clients = (
            [] if client is None else [bridge.wrap(client), bridge.wrap(client, name=DEFAULT_SOURCE)]
        )
        """The vendor's client, wrapped under each source whose corrections it writes."""
        self.on_wrong = "shadow" if options.shadow else options.on_wrong
        self.judges = options.judge is not None


class Caller(Reader):
    def __init__(self, service: Service, grant: Grant) -> None:
        super().__init__(service.bridge, grant)
        self.service = service

    # Recording

    async def rank(self, request: schemas.RankRequest) -> schemas.Ranked:
        """Re-ranks your retriever's results, leaves out what is withheld, and records what is shown."""
        user = self._user_of(request)
        turn_id = self._stored_turn_id(request.turn) if request.turn else None
        candidates = [Candidate(**dict(each)) for each in request.candidates]
        scopes = {each.owner or request.scope or "" for each in candidates}
        unverified = frozenset(scope for scope in scopes if not self._has_say(scope, user))
        turn = parts_of(self._bridge).servers_turn(turn_id, user, unverified=unverified)
        async with turn if turn_id or user or (unverified and self.service.judges) else nullcontext():
            recall = await self._bridge.arank(
                request.query,
                candidates,
                scope=request.scope,
                k=request.k,
                source=request.source or DEFAULT_SOURCE,
            )
        items = [schemas.Item(each.id, each.text, each.score, each.owner) for each in recall.items]
        return schemas.Ranked(recall.id, items, turn_id)

    def outcome(self, request: schemas.OutcomeRequest) -> Receipt:
        """Stores how a turn went, under the token's rater and trust. A retry counts once."""
        if self.grant.turn is not None:
            return self._thumb(request, self.grant.turn)
        aimed = request.target, request.user, request.memory_ids
        if request.correction:
            aim = self._aim_note(*aimed)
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

    def answer(self, request: schemas.AnswerRequest) -> schemas.AnswerReply:
        """Finds which shown memories an answer drew on, and learns from that."""
        target, trust = self._aim_at_whole(request.target, request.user)
        signal = self._bridge.record_answer(target, request.answer, rater=self.grant.rater, trust=trust)
        return schemas.AnswerReply(list(signal.used))

    def followup(self, request: schemas.FollowupRequest) -> schemas.FollowupReply:
        """Reads the user's next message for an objection, a correction or thanks."""
        target, trust = self._aim_at_whole(request.target, request.user)
        signal = self._bridge.record_followup(target, request.followup, rater=self.grant.rater, trust=trust)
        return schemas.FollowupReply(signal.reaction)

    def plan_correction(self, request: schemas.CorrectionRequest) -> CorrectionPlan:
        return self._bridge.plan_correction(
            self._aim(request.target, request.user).target,
            request.text,
            memory_ids=request.memory_ids,
            rater=self.grant.rater,
            trust=self.grant.trust,
        )

    def correct(self, request: schemas.CorrectionRequest) -> Correction:
        """Withholds what a true fact replaces, and writes that fact to the vendor if the service has a client."""  # noqa: E501
        aim, scope = self._correction(request)
        correct = partial(
            self._bridge.correct,
            aim.target,
            request.text,
            memory_ids=request.memory_ids,
            scope=scope,
            rater=self.grant.rater,
            trust=aim.trust,
        )
        # A client of another source than the turn's is refused before anything is stored. Any other
        # mistake is raised again by the last call.
        for client in self.service.clients:
            with suppress(InvalidInputError):
                return correct(client=client)
        correction = correct()
        if correction.write != "skipped" or correction.scope is None or correction.needs_review:
            return correction
        return replace(correction, error=_OTHER_SOURCE if self.service.clients else _NO_CLIENT)

    # Undoing and removing

    def retract(self, request: schemas.RetractionRequest) -> Receipt:
        """Undoes an outcome or a correction."""
        if self.grant.limited or "review" not in self.grant.rights:
            turn = self.turn(request.id)
            outcome = next((each for each in turn.outcomes if each.id == request.id), None)
            if outcome is None or not self.may_retract(turn, outcome):
                raise RefusalError(
                    "forbidden", "This token cannot retract that. Give the id of its own outcome."
                )
        return self._bridge.retract(request.id)

    def release(self, request: schemas.ReleaseRequest) -> None:
        """Lets a withheld memory come back, whoever reported it."""
        scope = self._managed_scope("review", request.scope)
        self._bridge.release(request.memory_id, scope=scope, source=request.source, rater=self.grant.rater)

    def dismiss(self, request: schemas.DismissalRequest) -> None:
        """Takes an item off the review queue until someone complains again, or puts it back."""
        scope = self._managed_scope("review", request.scope)
        insights.dismiss(self._bridge, request.id, scope=scope, undo=request.undo, rater=self.grant.rater)

    def close_gap(self, request: schemas.DismissalRequest, source: str | None) -> None:
        """`id` is the gap's last recall. `scope` and `source` are the filters under which it was listed."""
        self.grant.require("review")
        recall_id, scope = self.turn(request.id).matched[0], self._matching(request.scope)
        insights.close_gap(
            self._bridge, recall_id, undo=request.undo, scope=scope, source=source, rater=self.grant.rater
        )

    def erase(self, request: schemas.ErasureRequest) -> Erased:
        self._check_person(request.scope, request.staff)
        return self._bridge.erase(scope=request.scope, staff=request.staff, dry_run=request.dry_run)

    def holds_data_of(self, name: str) -> bool:
        """Says whether there is anything that this token could erase under a name."""
        may_erase = "erase" in self.grant.rights and self.grant.owns(name)
        return may_erase and bool(self._bridge.erase(scope=name, dry_run=True))

    def export_user(self, scope: schemas.Id, staff: bool = False) -> dict[str, Any]:
        """Gives all that an erasure of this user would remove, with nobody else's text."""
        self._check_person(scope, staff)
        return self._bridge.export_user(scope, staff=staff)

    # Auditing

    def audit(self, scope: str, before_judging: Callable[[int], None]) -> insights.Audit:
        """Goes by the source under which the scope was last searched, so that what is decided holds there."""
        self._managed_scope("review", name := split_owner(scope)[1])
        if not self.service.clients:
            raise InvalidInputError("An audit needs the vendor's client. Start the service with --client.")
        own, as_default = self.service.clients
        sources = {each.source for turn in self.turns(Filters(name), limit=1)[0] for each in turn.recalls}
        client = as_default if sources == {DEFAULT_SOURCE} else own
        return insights.audit(self._bridge, client, scope=scope, before_judging=before_judging)

    def apply_audit(self, found: insights.Audit, action: Any, memory_id: str | None) -> list[str]:
        memory_ids = None if memory_id is None else [memory_id]
        return insights.apply_audit(
            self._bridge, found, action, memory_ids=memory_ids, rater=self.grant.rater
        )

    # Tokens

    def token(self, request: schemas.TokenRequest) -> schemas.TokenReply:
        """Signs a token that allows no more than the caller's own."""
        self.grant.require("tokens")
        grant = self.grant.narrowed(request)
        if grant.scopes and request.scopes is None and names_no_user(self._bridge, grant.rater):
            raise InvalidInputError(
                f"{grant.rater!r} is also the name of an agent's or another shared scope, which this token "
                "would open. Give the user another name, or list that scope in scopes if it is meant."
            )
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

    def tokens(self, after: schemas.Id | None = None, limit: _PageSize = 100) -> schemas.TokenList:
        """Lists the tokens in force, but for those with `turn`. A limited token sees those made from it."""
        self.grant.require("tokens")
        return self.service.registry.listed(self.grant, after=after, limit=limit)

    def end_token(self, id: schemas.Id) -> None:
        """Ends a token at once on every worker, with its sessions and the tokens made from it."""
        if id != self.grant.id:  # any token may end itself
            self.grant.require("tokens")
        self.service.registry.end(id, by=self.grant)

    def _correction(self, request: schemas.CorrectionRequest) -> tuple[Aim, str | None]:
        """Gives the aim of a correction, and the scope to name for its fact.

        A correction that names a scope touches only that scope and the memories that it names. So a limited
        token keeps its trust wherever those are its own, whatever else the turn searched.
        """
        aim, scope = self._aim(request.target, request.user), request.scope
        if not self.grant.limited:
            return aim, scope
        if scope is not None and not self.grant.may_search(scope):
            raise RefusalError("forbidden", f"The scope {scope!r} is not one of this token's.")
        turn = self.turn(request.target, request.user)
        if scope is None and not self.may_see_id(turn.recalls[0].id, whole=True):
            scope = turn.recalls[0].scope
        elif scope is None and aim.trust < self.grant.trust:
            plan = self.plan_correction(request)
            is_own = not plan.needs_review and self._owns_memories(turn, [*plan.withheld, *plan.demoted])
            scope = plan.scope if is_own and plan.scope and self.grant.owns(plan.scope) else None
        if scope is None:
            return aim, None
        is_own = self.grant.owns(scope) and self._owns_memories(turn, request.memory_ids or ())
        return aim._replace(trust=self.grant.trust if is_own else min(aim.trust, END_USER_TRUST)), scope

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
        rater, user = self.grant.rater, self.grant.user
        rate = partial(
            self._bridge.outcome,
            verdict=request.verdict,
            rater=rater,
            trust=self.grant.trust,
            reason=request.reason,
        )
        try:
            return rate(self._address(turn_id, user))
        except UnknownTargetError:
            # The turn may have been sent with the rater's own token, which gave its id a suffix.
            theirs = turn_id + Grant(rater=rater, scopes=(rater,)).turn_suffix
            if turn_id != without_suffix(turn_id) or len(theirs) > schemas.MAX_ID:
                raise
            with suppress(UnknownTargetError):
                return rate(self._address(theirs, user))
            raise
