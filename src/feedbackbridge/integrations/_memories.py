"""Searches a person's own scope, and the scopes that they share with others."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from feedbackbridge import Bridge, Candidate, InvalidInputError, Recall, Turn, UnsupportedClientError
from feedbackbridge.adapter import is_count

from ._steps import Step, Steps

Shared: TypeAlias = str | Sequence[str]
Kinds: TypeAlias = dict[str, str | None]
"""The kind of owner that each shared name has proved to be. Finding that out costs a search."""


def check_k(k: int) -> int:
    if not is_count(k):
        raise InvalidInputError(f"k must be a whole number, 1 or more, not {k!r}.")
    return k


class Found(NamedTuple):
    """What one scope gave."""

    recall_id: str
    items: Sequence[Candidate]
    shared: str | None = None
    """The scope's name, unless it is the person's own."""


class Memories:
    """A wrapped client, and the shared scopes that are searched beside each person's own."""

    def __init__(
        self, bridge: Bridge, client: object, shared: Shared, k: int, kinds: Kinds | None = None
    ) -> None:
        self.bridge, self.client, self.k = bridge, client, check_k(k)
        names = [shared] if isinstance(shared, str) else shared
        if not isinstance(names, list | tuple) or not all(isinstance(each, str) and each for each in names):
            raise InvalidInputError(f"shared must be a scope's name or a list of them, not {shared!r}.")
        self.shared = list(dict.fromkeys(names))
        self._kinds = {} if kinds is None else kinds

    def search(self, query: str, scope: str | None, within: Turn | None = None) -> Steps[list[Found]]:
        """Gives up to `k` memories of each scope, the person's own first."""
        found = [(yield from self.search_own(query, scope, within))] if scope else []
        for name in self.shared:
            found.append((yield from self.search_shared(query, name, within)))
        return found

    def as_one(self, query: str, scope: str | None, user: str | None) -> Steps[Recall]:
        """Gives all that `search` finds, under one id that stands for it all."""
        if scope and not self.shared:
            own = yield from self.search_own(query, scope, None)
            return Recall(own.recall_id, list(own.items))
        turn = self.bridge.turn(user=user)
        found = yield from self.search(query, scope, turn)
        return Recall(turn.id, [item for each in found for item in each.items])

    def search_own(self, query: str, scope: str, within: Turn | None) -> Steps[Found]:
        recall = yield self._step(query, scope, None, within)
        return Found(recall.id, recall.items)

    def search_shared(self, query: str, given: str, within: Turn | None) -> Steps[Found]:
        """A bare name may be an agent's id or a plain scope. Both are tried until one has given something."""
        kind, equals, name = given.partition("=")
        if equals and kind.endswith("_id"):
            return (yield from self._search_under(query, name, kind, within))
        if given in self._kinds:
            return (yield from self._search_under(query, given, self._kinds[given], within))
        try:
            agents = yield from self._search_under(query, given, "agent_id", within)
        except UnsupportedClientError:  # the vendor has no such owners
            agents = None
        if agents and agents.items:
            self._kinds[given] = "agent_id"
            return agents
        plain = yield from self._search_under(query, given, None, within)
        if agents and not plain.items:
            return agents
        self._kinds[given] = None
        if agents and within:
            yield Step(within, "drop", agents.recall_id)
        return plain

    def _search_under(self, query: str, name: str, kind: str | None, within: Turn | None) -> Steps[Found]:
        recall = yield self._step(query, name, kind, within)
        # An agent's id also finds what each user has told that agent, which is theirs alone.
        items = [each for each in recall.items if kind is None or each.owner in (None, name)]
        return Found(recall.id, items, name)

    def _step(self, query: str, scope: str, kind: str | None, within: Turn | None) -> Step:
        return Step(
            self.bridge, "search", self.client, query, scope=scope, k=self.k, under=kind, within=within
        )
