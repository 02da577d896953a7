"""What one token may read. Each read is bounded, unless it is asked to take in everything."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from feedbackbridge import Explanation, insights

from . import _schemas as schemas
from ._access import Access

NEWEST_RECALLS = 10_000
NEWEST_SEARCHED = 2_000
NEWEST_OUTCOMES = 2_000
NEWEST_FLAGS = 500
NEWEST_COUNTED = 250
FLAGGED = ("correction", "followup", "suspected", "outdated", "withheld")


@dataclass(frozen=True)
class Filters:
    scope: str | None = None
    source: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    everything: bool = False
    """Lifts the bound on how much is read, so that the cost grows with the ledger."""

    def newest(self, bound: int) -> int | None:
        return None if self.everything else bound


class Reader(Access):
    def turn(self, target: str, user: str | None = None) -> insights.FoundTurn:
        return self._own_turn(target, user)[1]

    def turns(
        self,
        filters: Filters,
        *,
        containing: str | None = None,
        memory_id: str | None = None,
        before: str | None = None,
        limit: int,
    ) -> tuple[list[insights.FoundTurn], str | None]:
        """Gives the newest turns that match, and the `before` of the next page if there may be one."""
        found = insights.find_turns(
            self._bridge,
            **self._narrowed(filters),
            containing=containing,
            memory_id=memory_id,
            before=before,
            limit=limit,
            newest=filters.newest(NEWEST_SEARCHED),
        )
        more = min(turn.matched[0] for turn in found) if len(found) == limit else None
        # Words may have matched in an answer, which is hidden where only a part of the turn may be seen.
        visible = filter(self.owns_turn, found) if containing else map(self.visible_part, found)
        return list(filter(None, visible)), more

    def turns_named(self, id_prefix: str, *, limit: int) -> list[insights.FoundTurn]:
        found = insights.find_turns(self._bridge, id_prefix=id_prefix, limit=limit)
        return list(filter(self.owns_turn, found))

    def recall_showing(self, memory_id: str, scope: str, source: str) -> str | None:
        """Finds the newest recall that showed a memory, since a verdict on a memory needs one."""
        turns, _ = self.turns(Filters(scope, source), memory_id=memory_id, limit=10)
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
            scope=self._matching(scope),
            memory_id=memory_id,
            containing=containing,
            limit=limit,
        )

    def texts_of(self, memory_id: str, scope: str, source: str) -> list[insights.FoundMemory]:
        """Gives each text that a memory has had, the one that was seen last first."""
        found = self.memories(scope=scope, memory_id=memory_id, limit=20)
        return [each for each in found if each.source == source]

    def names(self, start: str = "", *, after: str | None = None, limit: int) -> list[str]:
        """Gives the users and scopes whose names start so."""
        patterns = [
            f"{start}*" if each.endswith("*") and start.startswith(each[:-1]) else each
            for each in self.grant.scopes or ("*",)
        ]
        if not (patterns := [each for each in patterns if each.startswith(start)]):
            return []
        return insights.find_scopes(self._bridge, scope=insights.Scopes(*patterns), after=after, limit=limit)

    def explain(self, target: schemas.Target, user: schemas.Id | None = None) -> Explanation:
        """Says why each candidate of a turn or a recall stood where it did."""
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

    def stats(self, filters: Filters) -> insights.Stats:
        found = insights.stats(self._bridge, **self._narrowed(filters), newest=filters.newest(NEWEST_RECALLS))
        suspects = tuple(each for each in found.suspects if self.grant.owns(each.name))
        # The warnings name the suspects, who may be another tenant's users.
        return found if suspects == found.suspects else replace(found, suspects=suspects, warnings=())

    def review(
        self, kind: schemas.ReviewKind, filters: Filters, *, after: str | None = None, limit: int
    ) -> schemas.ReviewPage:
        """With a `limit` of 0 it only counts, and reads less."""
        newest = filters.newest(NEWEST_FLAGS if kind in FLAGGED else NEWEST_OUTCOMES)
        found = insights.review(
            self._bridge,
            kind,
            scope=self._matching(filters.scope),
            source=filters.source,
            after=after,
            limit=limit,
            newest=newest if limit else NEWEST_COUNTED,
        )
        items = list(filter(None, map(self._own_part, found)))
        hidden = len(found.sections[kind]) - len(items)
        return schemas.ReviewPage(
            items, found.totals[kind], found.skipped, hidden, found.complete, found.next
        )

    def gaps(self, filters: Filters) -> list[insights.Gap]:
        seen_in_part = False

        def may_see(recall_id: str) -> bool:
            nonlocal seen_in_part
            seen_in_part |= self.may_see_id(recall_id) and not self.may_see_id(recall_id, whole=True)
            return self.may_see_id(recall_id)

        found = insights.gaps(
            self._bridge,
            **self._narrowed(filters),
            limit=None,
            newest=filters.newest(NEWEST_RECALLS),
            only=may_see if self.grant.limited else None,
        )
        # A note on a gap is about its whole turn.
        return [replace(each, reasons=(), corrections=()) for each in found] if seen_in_part else found

    def _matching(self, scope: str | None) -> str | None:
        """Checks a filter by scope, in which `acme/*` stands for a tenant as it does in a token."""
        if scope is not None and scope.endswith("*"):
            return insights.Scopes(self.readable_scope(scope) or scope)
        return self.readable_scope(scope)

    def _narrowed(self, filters: Filters) -> dict[str, Any]:
        return {
            "scope": self._matching(filters.scope),
            "source": filters.source,
            "since": _zoned(filters.since),
            "until": _zoned(filters.until),
        }


def _zoned(moment: datetime | None) -> datetime | None:
    """Takes a time with no zone as UTC, since a caller cannot know the service's own zone."""
    return moment.replace(tzinfo=UTC) if moment and moment.tzinfo is None else moment
