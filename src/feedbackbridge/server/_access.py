"""What a token may see and touch: the rules that keep tenants apart.

A limited token sees a turn if the turn is its own: one of its scopes was searched or was the turn's user,
and nothing in it belongs to a scope that the token may not search. Any other turn is answered exactly as
one that does not exist, so that guessing ids tells nothing.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from feedbackbridge import Bridge, InvalidInputError, UnknownTargetError, insights

from . import _schemas as schemas
from ._errors import RefusalError
from ._tokens import END_USER_TRUST, SUFFIX_LENGTH, Grant


class Access:
    """The checks for one request."""

    def __init__(self, bridge: Bridge, grant: Grant) -> None:
        self._bridge, self.grant = bridge, grant
        self._visible: dict[str, bool] = {}

    def may_see(self, turn: insights.FoundTurn) -> bool:
        grant = self.grant
        if not grant.limited:
            return True
        users = {recall.user for recall in turn.recalls if recall.user}
        return (
            all(map(grant.owns, users))
            and all(map(grant.may_search, _scopes_in(turn.recalls)))
            and bool(users or any(grant.owns(recall.scope) for recall in turn.recalls))
        )

    def may_see_id(self, stored_id: str) -> bool:
        """Says whether the turn of a recall or an outcome may be seen."""
        if self.grant.limited and stored_id not in self._visible:
            try:
                self._visible[stored_id] = self.may_see(insights.find_turn(self._bridge, stored_id))
            except UnknownTargetError:
                self._visible[stored_id] = False
        return self._visible.get(stored_id, True)

    def may_retract(self, turn: insights.FoundTurn, outcome: insights.FoundOutcome) -> bool:
        if outcome.rater == self.grant.rater:
            return True
        # Someone else may have used this turn to withhold a shared memory from everyone.
        rated = [recall for recall in turn.recalls if recall.id in outcome.recall_ids]
        ours = self.grant.owns(outcome.rater) or all(map(self.grant.owns, _scopes_in(rated)))
        return "review" in self.grant.rights and ours

    def readable_scope(self, scope: str | None) -> str | None:
        """Checks a filter by scope. A limited token always reads one scope at a time."""
        if not self.grant.limited:
            return scope
        scope = self.grant.sole_scope if scope is None else scope
        if scope is None:
            raise InvalidInputError("This token is limited to some scopes. Say which of them you mean.")
        if not self.grant.owns(scope):
            raise RefusalError("forbidden", f"The scope {scope!r} is not one of this token's own.")
        return scope

    def _managed_scope(self, right: schemas.Right, scope: str | None) -> str | None:
        self.grant.require(right)
        return self.readable_scope(scope)

    def _user_of(self, request: schemas.RankRequest) -> str | None:
        """Checks whose search this is, and whose memories it holds."""
        grant = self.grant
        if not grant.limited:
            return request.user
        if request.scope is None:
            raise InvalidInputError("This token is limited to some scopes. Name the one that was searched.")
        for scope in {request.scope, *(each.owner for each in request.candidates if each.owner)}:
            if not grant.may_search(scope):
                raise RefusalError("forbidden", f"This token may not search the scope {scope!r}.")
        if request.user is None and grant.owns(request.scope):
            return grant.rater if request.scope == grant.rater else None
        # A search of a shared scope must be someone's, or its question would belong to no tenant.
        if request.user is None and grant.sole_scope is None:
            raise InvalidInputError("A search of a shared scope needs user, one of this token's own scopes.")
        return self.readable_scope(request.user)

    def _stored_turn_id(self, turn_id: str) -> str:
        if self.grant.limited and len(turn_id) > (room := schemas.MAX_ID - SUFFIX_LENGTH):
            raise RefusalError("limit_exceeded", f"With this token a turn id has at most {room} characters.")
        # Only its own suffix is left as it is, so the id that rank gave can be sent again.
        return turn_id.removesuffix(self.grant.turn_suffix) + self.grant.turn_suffix

    def _own_turn(self, target: str) -> tuple[str, insights.FoundTurn]:
        """Finds a turn of this token's, of one that it was made from, or of the application itself.

        The turns of a token with fewer scopes go only by their stored ids, since its holder could
        otherwise catch what is meant for someone else's turn.
        """
        for suffix in dict.fromkeys([self.grant.turn_suffix, *self.grant.makers, ""]):
            if len(stored_id := target + suffix) <= schemas.MAX_ID:
                with suppress(UnknownTargetError):
                    if self.may_see(turn := insights.find_turn(self._bridge, stored_id)):
                        return stored_id, turn
        raise UnknownTargetError(
            "No turn that this token may see has that id. It may have expired or been erased."
        )

    def _target_and_trust(
        self, target: str, named: Sequence[str] | None, *, only_named: bool = False
    ) -> tuple[str, float]:
        """Gives the target's stored id, and a trust too low to withhold if a shared memory may be meant.

        Praise for one memory counts against those shown with it. `only_named` says that no others are meant.
        """
        if not self.grant.limited:
            return target, self.grant.trust
        target, turn = self._own_turn(target)
        recalls = [recall for recall in turn.recalls if recall.id in turn.matched]
        meant = _scopes_in(recalls)
        if named and (ids := set(named)) <= {each for recall in recalls for each in recall.shown}:
            holding = [recall for recall in recalls if ids & recall.owners.keys()]
            owners = {recall.owners[each] for recall in holding for each in ids & recall.owners.keys()}
            meant = owners if only_named else _scopes_in(holding)
        ours = all(map(self.grant.owns, meant))
        return target, self.grant.trust if ours else min(self.grant.trust, END_USER_TRUST)

    def _corrected_and_trust(
        self, target: str, named: Sequence[str] | None, scope: str | None = None
    ) -> tuple[str, float]:
        """Is like `_target_and_trust`, for a correction of the `named` memories or else of `scope`.

        A correction can bring back a stale text in any scope of its target. So to keep its trust in a turn
        that also searched a shared scope, it is aimed at the token's own search alone.
        """
        target, trust = self._target_and_trust(target, None)
        if trust == self.grant.trust:
            return target, trust
        turn, ids = self._own_turn(target)[1], set(named or ())
        about = [
            recall
            for recall in turn.recalls
            if recall.id in turn.matched and (ids & {*recall.shown} if ids else scope in _scopes_in([recall]))
        ]
        one_place = len({(recall.source, recall.scope) for recall in about}) == 1
        if one_place and ids <= {*about[0].shown} and all(map(self.grant.owns, _scopes_in(about))):
            return about[0].id, self.grant.trust
        return target, trust

    def _own_part(self, item: insights.ReviewItem) -> insights.ReviewItem | None:
        """Takes out of an item what others asked and said, which may leave nothing to review."""
        if not self.grant.limited:
            return item
        notes = tuple(note for note in item.notes if self.may_see_id(note.outcome_id))
        if item.recall_id and self.may_see_id(item.recall_id):
            if item.kind in ("correction", "followup"):
                return replace(item, notes=notes)
            return replace(item, notes=notes, correction=None)
        if item.kind in ("correction", "followup"):
            return None
        return replace(
            item,
            notes=notes,
            correction=None,
            recall_id=None,
            turn_id=None,
            user=None,
            question=None,
            answer=None,
            shown=(),
        )


def _scopes_in(recalls: Iterable[insights.FoundRecall]) -> set[str]:
    return {scope for recall in recalls for scope in (recall.scope, *recall.owners.values())}
