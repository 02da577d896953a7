"""What a token may see and touch: the rules that keep tenants apart.

A limited token sees a turn if the turn is its own: one of its scopes was searched or was the turn's user,
and nothing in it belongs to a scope that the token may not search. Any other turn is answered exactly as
one that does not exist, so that guessing ids tells nothing.

A reviewer also sees other people's searches of the reviewer's own scopes, such as a handbook, but nothing
else of those turns.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from feedbackbridge import Bridge, InvalidInputError, Turn, UnknownTargetError, insights

from . import _schemas as schemas
from ._errors import RefusalError
from ._tokens import END_USER_TRUST, SUFFIX_LENGTH, Grant


class Aim(NamedTuple):
    """What to pass to the bridge for a request's target."""

    target: str | Turn
    trust: float


class Access:
    """The checks for one request."""

    def __init__(self, bridge: Bridge, grant: Grant) -> None:
        self._bridge, self.grant = bridge, grant
        self._visible: dict[str, tuple[bool, bool]] = {}

    def owns_turn(self, turn: insights.FoundTurn) -> bool:
        grant = self.grant
        if not grant.limited:
            return True
        users = {recall.user for recall in turn.recalls if recall.user}
        return (
            all(map(grant.owns, users))
            and all(map(grant.may_search, _scopes_in(turn.recalls)))
            and bool(users or any(grant.owns(recall.scope) for recall in turn.recalls))
        )

    def visible_part(self, turn: insights.FoundTurn) -> insights.FoundTurn | None:
        """Gives the whole turn, or for a reviewer one search of their own scopes, or None."""
        if self.owns_turn(turn):
            return turn
        matched = (each for each in turn.recalls if each.id in turn.matched)
        recall = next((each for each in matched if all(map(self.grant.owns, _scopes_in([each])))), None)
        if recall is None or "review" not in self.grant.rights:
            return None
        return insights.FoundTurn(
            id=recall.id,
            user=None,
            recalls=(replace(recall, user=None),),
            matched=(recall.id,),
            answer=None,
            followup=None,
            reaction=None,
            outcomes=tuple(each for each in turn.outcomes if each.recall_ids == (recall.id,)),
        )

    def may_see_id(self, stored_id: str, *, whole: bool = False) -> bool:
        """Says whether a recall or an outcome may be seen, or with `whole`, all of its turn."""
        if not self.grant.limited:
            return True
        if stored_id not in self._visible:
            self._visible[stored_id] = False, False
            with suppress(UnknownTargetError):
                turn = insights.find_turn(self._bridge, stored_id)
                self._visible[stored_id] = self._seen(turn, stored_id) is not None, self.owns_turn(turn)
        return self._visible[stored_id][whole]

    def may_retract(self, turn: insights.FoundTurn, outcome: insights.FoundOutcome) -> bool:
        # A staff member of the same name may have given it.
        could_give = self.grant.fully_trusted and self._owns_memories(turn, outcome.memory_ids)
        if outcome.rater == self.grant.rater and (outcome.trust < 1 or could_give):
            return True
        # Someone else may have used this turn to withhold a shared memory from everyone.
        rated = [recall for recall in turn.recalls if recall.id in outcome.recall_ids]
        ours = (outcome.rater != self.grant.rater and self.grant.owns(outcome.rater)) or all(
            map(self.grant.owns, _scopes_in(rated))
        )
        return "review" in self.grant.rights and ours

    def readable_scope(self, scope: str | None) -> str | None:
        """Checks a filter by scope. Without one, a limited token reads all of its own."""
        if scope is None and self.grant.scopes is not None:
            return self.grant.sole_scope or insights.Scopes(*self.grant.scopes)
        if scope is not None and not self.grant.owns(scope):
            raise RefusalError("forbidden", f"The scope {scope!r} is not one of this token's own.")
        return scope

    def _managed_scope(self, right: schemas.Right, scope: str | None) -> str | None:
        self.grant.require(right)
        if isinstance(scope := self.readable_scope(scope), insights.Scopes):
            raise InvalidInputError("This token is limited to some scopes. Say which of them you mean.")
        return scope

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

    def _has_say(self, scope: str, user: str | None) -> bool:
        return self.grant.owns(scope) and (self.grant.fully_trusted or scope == user == self.grant.rater)

    def _stored_turn_id(self, turn_id: str) -> str:
        if self.grant.limited and len(turn_id) > (room := schemas.MAX_ID - SUFFIX_LENGTH):
            raise RefusalError("limit_exceeded", f"With this token a turn id has at most {room} characters.")
        # Only its own suffix is left as it is, so the id that rank gave can be sent again.
        return turn_id.removesuffix(self.grant.turn_suffix) + self.grant.turn_suffix

    def _address(self, target: str, user: str | None) -> str | Turn:
        return self._bridge.turn(target, user=user) if user else target

    def _seen(self, turn: insights.FoundTurn, target: str) -> insights.FoundTurn | None:
        """A part of a turn is never found by the turn's id, which would let its ids be probed."""
        part = self.visible_part(turn)
        if part is None or part is turn or target in (part.id, *(each.id for each in part.outcomes)):
            return part
        return None

    def _own_turn(self, target: str, user: str | None = None) -> tuple[str | Turn, insights.FoundTurn]:
        """Finds a turn of this token's, of one that it was made from, or of the application itself.

        The turns of a token with fewer scopes go only by their stored ids, since its holder could
        otherwise catch what is meant for someone else's turn.
        """
        suffixes = dict.fromkeys([self.grant.turn_suffix, *self.grant.makers, ""])
        stored_ids = [target + each for each in suffixes if len(target + each) <= schemas.MAX_ID]
        users = [user] if user else dict.fromkeys([self.grant.sole_scope, None])
        for stored_id, whose in product(stored_ids, users):
            try:
                turn = insights.find_turn(self._bridge, self._address(stored_id, whose))
            except UnknownTargetError:
                continue
            except InvalidInputError:
                # Several users have a turn with this id. A limited token must not learn of the others'.
                if self.grant.limited and stored_id == target:
                    continue
                raise InvalidInputError("Several users have a turn with that id. Send user too.") from None
            if part := self._seen(turn, stored_id):
                return stored_id if stored_id in part.matched else self._address(stored_id, part.user), part
        raise UnknownTargetError(
            "No turn that this token may see has that id. It may have expired or been erased."
        )

    def _aim(
        self, target: str, user: str | None, named: Sequence[str] | None = None, *, only_named: bool = False
    ) -> Aim:
        """Gives the target as it is stored, and a trust too low to withhold if a shared memory may be meant.

        Praise for one memory counts against those shown with it. `only_named` says that no others are meant.
        """
        if not self.grant.limited:
            return Aim(self._address(target, user), self.grant.trust)
        address, turn = self._own_turn(target, user)
        recalls = [recall for recall in turn.recalls if recall.id in turn.matched]
        meant = _scopes_in(recalls)
        if named and (ids := set(named)) <= {each for recall in recalls for each in recall.shown}:
            holding = [recall for recall in recalls if ids & recall.owners.keys()]
            owners = {recall.owners[each] for recall in holding for each in ids & recall.owners.keys()}
            meant = owners if only_named else _scopes_in(holding)
        ours = all(map(self.grant.owns, meant))
        return Aim(address, self.grant.trust if ours else min(self.grant.trust, END_USER_TRUST))

    def _aim_at_whole(self, target: str, user: str | None, likely: str | None = None) -> Aim:
        """Is like `_aim`, for what only a turn's owner may send, such as its answer.

        If no `user` is named, the turn of the `likely` one is taken where they have one.
        """
        if likely and not user:
            with suppress(UnknownTargetError):
                return self._aim_at_whole(target, likely)
        aim = self._aim(target, user)
        if self.grant.limited and not self.owns_turn(insights.find_turn(self._bridge, aim.target)):
            raise RefusalError("forbidden", "This token may review that search, but the turn is not its own.")
        return aim

    def _owns_memories(self, turn: insights.FoundTurn, memory_ids: Collection[str]) -> bool:
        owners = (
            recall.owners[each] for recall in turn.recalls for each in recall.owners.keys() & memory_ids
        )
        return all(map(self.grant.owns, owners))

    def _aim_note(self, target: str, user: str | None, named: Sequence[str] | None) -> Aim:
        """Is like `_aim`, for an outcome that also says what is true.

        That can bring back a stale text in any scope of its target. So to keep its trust in a turn that
        also searched a shared scope, it is aimed at the token's own search alone.
        """
        aim = self._aim(target, user)
        if aim.trust == self.grant.trust:
            return aim
        turn, ids = self._own_turn(target, user)[1], set(named or ())
        about = [each for each in turn.recalls if each.id in turn.matched and ids & {*each.shown}]
        one_place = len({(recall.source, recall.scope) for recall in about}) == 1
        if one_place and ids <= {*about[0].shown} and all(map(self.grant.owns, _scopes_in(about))):
            return Aim(about[0].id, self.grant.trust)
        return aim

    def _own_part(self, item: insights.ReviewItem) -> insights.ReviewItem | None:
        """Takes out of an item what others asked and said, which may leave nothing to review."""
        if not self.grant.limited:
            return item
        notes = tuple(note for note in item.notes if self.may_see_id(note.outcome_id))
        proposes = item.kind in ("correction", "followup")
        item = replace(item, notes=notes, correction=item.correction if proposes else None)
        if item.recall_id and self.may_see_id(item.recall_id, whole=True):
            return item
        if proposes and not item.recall_id and not item.source:
            return item  # its turn searched nothing, and its scope is its user
        if proposes and not (item.kind == "correction" and notes):
            return None
        item = replace(item, turn_id=None, user=None, answer=None)
        if item.recall_id and self.may_see_id(item.recall_id):
            return item
        return replace(item, recall_id=None, question=None, shown=())


def _scopes_in(recalls: Iterable[insights.FoundRecall]) -> set[str]:
    return {scope for recall in recalls for scope in (recall.scope, *recall.owners.values())}
