"""Makes an outcome of a vendor's own feedback call, which names a memory but no search and no person."""

from collections.abc import Collection
from dataclasses import dataclass

from feedbackbridge import Bridge

from ..._wire import Rating, VendorApi
from ...insights import _showings as showings

ANONYMOUS = "(anonymous)"
"""All who rate a shared memory without a name count as one person, so no number of calls can hide it."""

_LONGEST_REASON = 20_000


@dataclass(frozen=True)
class Ratings:
    bridge: Bridge
    api: VendorApi
    shared: Collection[str]

    def store(self, rating: Rating, source: str, user: str | None, turn_id: str | None) -> str | None:
        """Gives the outcome's id, or None if there is none: no search in `source` showed the memory."""
        memory_id = rating.memory_id
        showing = showings.newest(self.bridge, source, memory_id, rating.recall_id, turn_id, user)
        if showing is None:
            return None
        # Unless the call says which search it means, the newest may well be another person's.
        is_tied = bool(rating.recall_id or turn_id)
        rater = user or (showing.user if is_tied else None) or self._owner(showing)
        if rater is None or rater in self.shared:
            rater = ANONYMOUS
        # The vendor keeps one rating for a memory, so a change of mind ends what the earlier one withheld.
        ended = {None: ("helpful", "unhelpful", "wrong"), "helpful": ("wrong",)}.get(rating.verdict, ())
        for outcome_id in showings.ratings_by(self.bridge, source, memory_id, rater, ended):
            self.bridge.retract(outcome_id)
        if rating.verdict is None:
            return None
        reason = rating.reason[:_LONGEST_REASON] if rating.reason else None
        return self.bridge.outcome(
            showing.recall_id, rating.verdict, memory_ids=[memory_id], rater=rater, reason=reason
        ).id

    def _owner(self, showing: showings.Showing) -> str | None:
        """Gives the user whose own memory it is, who is the only one to have been shown it."""
        users = self.api.users_among(showing.scopes, showing.context) - set(self.shared)
        return showing.scope if users == {showing.scope} and not showing.seen_by_others else None
