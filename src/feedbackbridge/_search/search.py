"""One search: what was asked, by whom, and what is given back."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from .._model.facts import Wanted
from .._model.marks import MARKS, without_marks
from .._model.records import NAMESAKE, NO_USERS, OWNERS, RATER, Arm, new_id
from .._model.validation import MAX_ID, MAX_QUERY, check_candidates, check_count, check_text, usable_score
from .._model.values import Candidate, Recall
from .._runtime.repair import fitted, repaired
from .._turns.turns import Caller, check_context
from ..adapter import Call, Rank, Shown
from ..errors import InvalidInputError
from .page import Page


class Served(NamedTuple):
    recall: Recall
    shown: Shown


class Short(NamedTuple):
    """Asks for more of the vendor's results. Nothing has been recorded."""

    wanted: Wanted | None = None
    """What the pool lacks. None if it is only too small, since much of it is withheld."""


@dataclass(slots=True)
class Search:
    """One list to rank. Call `checked` or `repaired` first."""

    source: str
    request: Rank
    caller: Caller
    account: str = ""
    call: Call | None = None
    """The user's call of the vendor."""
    queues_deletes: bool = False
    wanted: Wanted | None = None
    """What these results were fetched for, after the last were `Short` of it."""
    has_reached: bool = False
    """The call has gone far down for a memory already, which it does once at most."""
    owners: Mapping[str, str] = field(default_factory=dict)
    """By scope, the user for whom the vendor keeps it under another name. Empty for a shared one."""
    agents: frozenset[str] = frozenset()
    """The names of its scopes that the adapter says are no user's."""
    namesakes: frozenset[str] = frozenset()
    """Its users who have the name of such a scope, be that in this search or not."""

    id: str = field(init=False)
    at: float = field(init=False)
    given: Sequence[Candidate] = field(init=False)
    """The candidates as they were handed in. Those of `request` have no marks, and may be fewer."""
    positions: Sequence[int] = field(init=False)
    """The index of each candidate among the `given`."""
    scores: Sequence[float | None] = field(init=False)
    arm: Arm = field(init=False)
    fingerprint: bytes = field(init=False)
    textless: Collection[str] = ()
    """The ids whose text is not stored, since a vendor's delete would not find it or has not yet run."""
    reached: Mapping[int, int] = field(default_factory=dict)
    """For each candidate that was fetched from further down, its index among the vendor's results."""

    def checked(self) -> Self:
        """Raises `InvalidInputError` for a request that is not fit to rank."""
        request = self.request
        self.given = check_candidates(request.candidates)
        check_text("The query", request.query, MAX_QUERY)
        if request.scope is not None:
            check_text("The scope", request.scope, MAX_ID)
        if request.k is not None:
            check_count("k", request.k)
        check_count("offset", request.offset)
        self.scores = [usable_score(each) for each in self.given]
        if any(each.text.startswith(MARKS) for each in self.given):
            self.request = replace(request, candidates=without_marks(self.given))
        self.id, self.at, self.positions = new_id("rc"), time.time(), range(len(self.given))
        return self

    def repaired(self) -> Self:
        """Like `checked`, for a vendor's reply. The caller did not write it, and could not mend it."""
        try:
            return self.checked()
        except InvalidInputError:
            self.request, renamed = repaired(self.request)
            self.textless = {self.request.candidates[index].id for index in renamed}
            self.owners = {fitted(scope): owner for scope, owner in self.owners.items()}
            return self.checked()

    def keep(self, kept: Sequence[int]) -> None:
        """Goes on with only these candidates."""
        request = self.request
        earlier = {place for place, index in enumerate(kept) if index in request.earlier}
        self.request = replace(request, candidates=[request.candidates[n] for n in kept], earlier=earlier)
        self.scores, self.positions = [self.scores[n] for n in kept], [self.positions[n] for n in kept]

    def served(self, page: Page) -> Served:
        """Gives the page in terms of the `given`. A text that came with a mark does not get a second one."""
        shown, given = [self.positions[index] for index in page.shown], self.given
        marks = {self.positions[n]: page.marks[n].prefix for n in page.shown if n in page.marks}
        marks = {n: prefix for n, prefix in marks.items() if not given[n].text.startswith(MARKS)}
        items = [replace(given[n], text=marks[n] + given[n].text) if n in marks else given[n] for n in shown]
        return Served(Recall(self.id, items), Shown(shown, marks, len(page.trimmed)))

    @property
    def is_paging(self) -> bool:
        return bool(self.request.offset or self.request.earlier or self.request.peek)

    @property
    def rater(self) -> str | None:
        """Whom the page is ranked for: the turn's user, unless a turn names another."""
        named = [turn._context[RATER] for turn in self.caller.turns if RATER in turn._context]
        return named[-1] if named else self.caller.user

    @property
    def may_reach(self) -> bool:
        return bool(self.request.reaches and self.request.deeper and not (self.is_paging or self.has_reached))

    # Whose it is. The ledger files a user and an agent of one name under one scope. Such a user, a namesake,
    # therefore gets no say there, and nothing of theirs is set beside the agent's memories.

    @property
    def no_users(self) -> frozenset[str]:
        return self.agents | self.namesakes

    @property
    def is_a_namesakes(self) -> bool:
        """Whether it is of a user's own memories, filed with a scope that is not theirs."""
        return self.request.personal and self.request.scope in self.no_users

    @property
    def user_at_home(self) -> str | None:
        """The turn's user, unless the scope of their name is not theirs."""
        return None if self.caller.user in self.no_users else self.caller.user

    @property
    def is_own(self) -> bool:
        return self.request.personal or self.user_at_home == (self.request.scope or "")

    def named_owners(self) -> dict[str, str]:
        """Only of the scope searched and of the user's own, since erasing anyone else leaves the context."""
        return {
            scope: owner
            for scope, owner in self.owners.items()
            if owner and (scope == self.request.scope or owner == self.caller.user)
        }

    def context(self) -> dict[str, Any]:
        """Gives the turns' facts and the adapter's, and what a later outcome needs to tell who has a say."""
        context = {key: value for turn in self.caller.turns for key, value in turn._context.items()}
        if self.request.context:
            context |= check_context(self.request.context)
        context.pop(OWNERS, None)  # it grants a say, so it is never taken from a caller
        if self.owners and (named := self.named_owners()):
            context[OWNERS] = named
        if self.agents or self.namesakes:
            context[NO_USERS] = sorted(self.no_users)
            context |= {NAMESAKE: True} if self.is_a_namesakes else {}
        return context
