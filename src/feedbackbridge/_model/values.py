"""The values that callers hand over and get back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from numbers import Integral
from typing import Literal
from uuid import UUID

Id = str | int | UUID
"""An id, scope or rater as a caller may give it. It is kept as its usual spelling."""
Verdict = Literal["helpful", "unhelpful", "wrong", "stale", "missing", "neutral", "correction"]
ForwardStatus = Literal["queued", "sent", "failed", "unknown", "unsupported"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """One result of a retriever.

    `owner` is the scope that the memory belongs to, where that differs from the call's scope.
    `invalidated` says that the vendor no longer holds the memory true; it then gets no boost.
    `agent` tells apart the agents that share a scope. A verdict on one's text spares the other's.
    `created_at` is when the vendor stored it, with a time zone. It tells which of two facts is the newer.
    `under_threshold` says that the vendor's default score threshold would have left it out. It is then shown
    only if it is known to be needed.
    """

    id: str
    text: str = ""
    score: float | None = None
    owner: str | None = field(default=None, kw_only=True)
    invalidated: bool = field(default=False, kw_only=True)
    agent: str | None = field(default=None, kw_only=True)
    created_at: datetime | None = field(default=None, kw_only=True)
    under_threshold: bool = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        # An integer or a UUID stands for its usual spelling.
        if type(self.id) is not str or not (self.owner is None or type(self.owner) is str):
            for name in ("id", "owner"):
                if isinstance(given := getattr(self, name), Integral | UUID) and not isinstance(given, bool):
                    object.__setattr__(self, name, str(given))


@dataclass(frozen=True, slots=True)
class Recall:
    """The candidates to show, in order, and the id by which to report on them."""

    id: str
    items: list[Candidate]


@dataclass(frozen=True, slots=True, kw_only=True)
class Receipt:
    """Proof that an outcome is stored. `id` is what `Bridge.retract` takes."""

    id: str
    verdict: Verdict
    value: float
    recall_ids: tuple[str, ...]
    memory_ids: tuple[str, ...]
    withheld: tuple[str, ...]
    """The memories that this outcome withholds now."""
    retracted: bool
    forwarding: Mapping[str, ForwardStatus]
    """Per source, what became of the native feedback, or of its retraction. No entry: nothing to send."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AnswerSignal:
    """What an answer shows, read by its words. A judge may replace the stored reading later."""

    used: tuple[str, ...]
    """The ids of the shown memories that the answer drew on, in the order shown."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FollowupSignal:
    """What a follow-up shows, read by its words. A judge may replace the stored reading later."""

    reaction: Literal["positive", "negative", "correction"] | None
    """None if the message does not plainly react to the answer."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """What `Bridge.correct` did. `id` is that of its outcome, and is what `Bridge.retract` takes."""

    id: str
    withheld: tuple[str, ...]
    """The memories that it replaces."""
    demoted: tuple[str, ...]
    """The memories that it may replace. They are marked, and go into the review queue."""
    restored: tuple[str, ...]
    """The stale memories that it makes true again."""
    needs_review: bool
    """Some or all of it waits for review: its rater lacks the say, or its text was reported wrong."""
    scope: str | None
    """Where the new fact belongs. None if that cannot be told, or the rater has no say there."""
    write: Literal["written", "present", "skipped", "failed"]
    """What became of the new fact. `present`: the vendor has it already."""
    error: str | None
    """Why the write failed or was skipped. The same call again tries only the write."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CorrectionPlan:
    """What `Bridge.correct` would do with the same arguments. The fields are those of `Correction`."""

    withheld: tuple[str, ...]
    demoted: tuple[str, ...]
    scope: str | None
    needs_review: bool


@dataclass(frozen=True, slots=True)
class Erased:
    """How much `Bridge.erase` found of a person, as `Bridge.export_user` lists it. False if nothing."""

    recalls: int = 0
    """The searches of their turns."""
    memories: int = 0
    outcomes: int = 0
    other: int = 0
    """Further records, such as a turn that searched nothing."""

    def __bool__(self) -> bool:
        return any((self.recalls, self.memories, self.outcomes, self.other))
