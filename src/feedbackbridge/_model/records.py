"""What the ledger stores and the ranking reads. Private, so it may change with a migration."""

import os
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from .facts import Facts
from .marks import Mark
from .say import SEPARATOR, UNGRANTED
from .values import Verdict

# How a recall was served. "observed" is one that we could only record, such as finished text.
Arm = Literal["ranked", "interleaved", "holdout", "shadow", "observed"]

Reaction = Literal["positive", "negative", "correction"]

ERASED = "(erased)"
RATER = "feedbackbridge.rater"
"""The key in a recall's context for whom the page was ranked, if that is not the turn's user."""
OWNERS = "feedbackbridge.owners"
"""The key in a recall's context for the user of each scope that the vendor names otherwise."""
NO_USERS = "feedbackbridge.no_users"
"""The key in a recall's context for the names of scopes that are no user's, even if a user is called so."""
NAMESAKE = "feedbackbridge.namesake"
"""The key in the context of a recall that searched the own memories of a user with such a name."""
PAGE = "feedbackbridge.page"
"""The key in a recall's context for how its page came about, and how it differs from the vendor's."""


Where = Literal["first", "higher", "on", "same", "lower", "last", "off", "out"]
"""Where a placement puts a candidate. "on" and "off" are of the page; "out" is not in the order at all."""
Reason = Literal[
    "withheld", "copy", "marked", "suspected", "invalidated", "lifted", "lowered", "kept",
    "corrected", "reached", "needed", "under", "interleaved", "cut",
]  # fmt: skip


class Placement(NamedTuple):
    """Something that overrides a candidate's score. `explain` puts each reason into words."""

    candidate: int
    where: Where
    reason: Reason
    details: Sequence[Any] = ()
    """A withholding event's seq, a `Mark`, the vendor's index of one reached, or the chance of one cut."""


def new_id(prefix: str) -> str:
    """Time-ordered, so that inserts land at the end of an index."""
    return f"{prefix}_{time.time_ns() // 1000:014x}{os.urandom(6).hex()}"


def turn_key(turn_id: str, user: str | None) -> str:
    """Names a turn in one string, for where there is no room for its user beside its id."""
    return f"{turn_id}{SEPARATOR}{user}" if user else str(turn_id)


def without_texts(context: Mapping[str, Any], route: Mapping[str, Any] | None) -> dict[str, Any]:
    """Leaves out what may hold a user's words: the values of a search's filters, and the route's `texts`."""
    wordy = {"filters", *(route.get("texts", ()) if route else ())}
    return {key: value for key, value in context.items() if key not in wordy}


def is_filtered(context: Mapping[str, Any]) -> bool:
    """Says whether a call reached only a part of its scope."""
    return bool(context.get("filters") or context.get("tags"))


class Place(NamedTuple):
    """Where a corrected fact belongs."""

    recall_id: str
    source: str
    scope: str


class Fix(NamedTuple):
    """What an outcome with a correction does beside voting."""

    copy_key: str
    place: Place | None = None
    """Where to lift the fact, if anywhere."""
    replaced: Collection[tuple[str, str]] = ()
    doubted: Collection[tuple[str, str]] = ()
    """The recall and the id of each memory that it replaces, and that it may replace."""
    needs_review: bool = True
    inferred: bool = False
    """It was read in a chat, so it hides nothing and restores nothing."""


class Member(NamedTuple):
    """A candidate as a recall keeps it. Its text is stored once, elsewhere, under `digest`."""

    id: str
    scope: str
    digest: str
    score: float | None
    invalidated: bool
    copy_key: str = ""
    """Equal for copies of one text by one agent. Only a search has it: it is stored with the text."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RecallRecord:
    id: str
    at: float
    source: str
    scope: str
    turn_id: str | None
    """The outermost turn: the unit that a holdout assigns."""
    arm: Arm
    query: str | None
    pool: Sequence[Member]
    """In the vendor's order."""
    order: Sequence[int]
    """Indices into `pool`, best first, without the withheld."""
    shown: Sequence[int]
    withheld: Mapping[int, int]
    """For an index into `pool`, the seq of the event that withheld or demoted it."""
    seen_seq: int
    """The newest event that the ranking could have read."""
    ranking: str
    fingerprint: bytes
    trace: bytes
    """`fingerprint` and `trace` mean something only to the version named in `ranking`."""
    account: str
    route: Mapping[str, Any] | None
    context: Mapping[str, Any]
    user: str | None = None
    """Whose turn it was."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The policy and the experiment under which it was ranked."""
    _by_id: dict[str, Member] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def shown_ids(self) -> list[str]:
        return [self.pool[index].id for index in self.shown]

    @property
    def vendor_page(self) -> Sequence[int]:
        """Indices into `pool`: what the call would have returned without us, the withheld included."""
        own: Sequence[int] = self.context.get(PAGE, {}).get("own", range(len(self.shown)))
        return own

    @property
    def characters(self) -> Sequence[int]:
        """The length of the texts shown, and of the vendor's own page. Both 0 before format 3."""
        lengths: Sequence[int] = self.context.get(PAGE, {}).get("characters", (0, 0))
        return lengths

    @property
    def placements(self) -> list[Placement]:
        """Empty before format 3."""
        listed = self.context.get(PAGE, {}).get("placements", ())
        return [Placement(candidate, where, reason, details) for candidate, where, reason, *details in listed]

    @property
    def marks(self) -> dict[int, Mark]:
        """The marks that it was served with, by index into `pool`."""
        return {each.candidate: Mark(*each.details) for each in self.placements if each.reason == "marked"}

    def gives_say(self, rater: str, trust: float, scope: str) -> bool:
        """Whether a rater decides in a scope, and does not only propose.

        That takes full trust, or a scope of their own. Someone whose trust the program has lowered
        has that only in their own turn.
        """
        is_own = self.is_scope_of(rater, scope) and (trust == UNGRANTED or rater == self.user)
        return trust >= 1 or is_own

    def is_scope_of(self, person: str | None, scope: str) -> bool:
        if not person or scope in self.context.get(NO_USERS, ()):
            return False
        return person in (scope, self.context.get(OWNERS, {}).get(scope))

    def trust_in(self, rater: str, vote: "Vote", scope: str) -> float:
        """Gives a vote's trust in a scope: full with a say, though a thumb keeps a trust that was lowered."""
        may_rise = vote.memory_id or vote.trust == UNGRANTED
        return 1.0 if may_rise and self.gives_say(rater, vote.trust, scope) else vote.trust

    def member(self, memory_id: str) -> Member:
        """The candidate with that id. `missing` may name one that was none; its text is then unknown."""
        if not self._by_id:
            owners = {member.scope for member in self.pool}
            # The search may have been made in one name, an agent's, of memories that another owns.
            sole_owner = owners.pop() if len(owners) == 1 else ERASED
            stranger = Member("", self.scope if sole_owner == ERASED else sole_owner, "", None, False)
            self._by_id.update({member.id: member for member in (*reversed(self.pool), stranger)})
        return self._by_id.get(memory_id) or self._by_id[""]._replace(id=memory_id)


@dataclass(frozen=True, slots=True, kw_only=True)
class OutcomeRequest:
    """An outcome as the caller gave it, checked but not yet matched with recalls."""

    target: str
    verdict: Verdict
    value: float
    memory_ids: tuple[str, ...]
    rater: str
    trust: float
    reason: str | None
    correction: str | None
    origin: str = "caller"
    fix: Fix | None = None
    trust_of: Callable[[str], float] | None = None
    """Given while no rater is named, and the rater and the trust are still to follow from the turn's user."""

    def by_default_of(self, user: str | None) -> "OutcomeRequest":
        if self.trust_of is None:
            return self
        return replace(self, rater=user or "", trust=self.trust_of(user or ""), trust_of=None)


class Vote(NamedTuple):
    """What one outcome says about one recall, or about one memory in it."""

    recall_id: str
    memory_id: str
    """Empty for the whole recall."""
    implied: bool
    """The caller named no memory, but only this one was shown."""
    seq: int
    verdict: Verdict
    value: float
    trust: float
    corrects: bool = False
    """Its outcome also says what is true instead."""

    @property
    def calls_false(self) -> bool:
        """With a say, this withholds the memory. Without, it proposes that."""
        return bool(self.memory_id) and self.verdict in ("wrong", "stale")

    @property
    def withholds(self) -> bool:
        return self.calls_false and self.trust >= 1


class Sender(NamedTuple):
    """Whose word a signal is."""

    tag: int = 0
    """A hash of their name, or 0 for the program and for anyone with full trust."""
    trust: float = 1.0


class Signal(NamedTuple):
    """What a turn's answer and follow-up say of one recall."""

    recall_id: str
    used: tuple[str, ...] | None
    """The shown ids that the answer drew on. None while no answer is known."""
    reaction: Reaction | None = None
    missed: tuple[str, ...] = ()
    """The ids of candidates that were not shown, and that a judge says the answer needed."""
    answered: bool = True
    """False if the answer says that it does not know."""
    fact: str | None = None
    """What a judge takes a correcting follow-up to say is true."""
    judged: bool = False
    """A judge read the answer, so `used` does not rest on shared words."""
    sender: Sender = Sender()


class Event(NamedTuple):
    """A row of the log. A `review` marks an item of the review queue as dealt with."""

    seq: int
    id: str
    kind: Literal["outcome", "retraction", "release", "review", "set_aside", "reinstatement"]
    at: float
    rater: str = ""
    verdict: Verdict = "neutral"
    value: float = 0.0
    trust: float = 1.0
    reason: str | None = None
    correction: str | None = None
    retracts: int | None = None
    # The text that a release or a review is about.
    source: str | None = None
    scope: str | None = None
    digest: str | None = None
    memory_id: str | None = None
    origin: str = "caller"
    """How it came into the log."""
    turn_id: str | None = None
    """Only for an outcome on a turn that searched nothing. It has no votes; `scope` is the turn's user, and
    this is its `turn_key`."""


class Snapshot(NamedTuple):
    """All that one ranking reads. The sequences run parallel to the pool."""

    model: bytes | None
    """None until the source has an outcome or a signal."""
    seq: int
    evidence: Sequence[bytes]
    withheld: Mapping[int, int]
    times_shown: Sequence[int]
    signals: Sequence[bytes] = ()
    facts: Facts = Facts()
    """For the search to apply around the ranking, which does not read it."""

    @classmethod
    def blank(cls, size: int) -> "Snapshot":
        return cls(None, 0, [b""] * size, {}, [0] * size)
