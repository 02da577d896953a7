"""What the ledger knows of a scope's facts: copies, withheld texts, suspicions and corrections."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

TEXT_PART = 16
"""A copy key starts with so many characters that near copies share.

Then come a colon and eight that only exact copies share, which a key of format 2 lacks. The rest, if any,
stand for the memory's agent.
"""
_EXACT_END = TEXT_PART + 9
NAMED_PROOF = 2
"""The weight at which a memory has proved itself. A thumb up has 1, and a memory named as bad has 0."""


def agent_part(copy_key: str) -> str:
    return copy_key[_EXACT_END if _is_exact(copy_key) else TEXT_PART :]


def are_copies(one: str, other: str) -> bool:
    """Whether two copy keys stand for one text of one agent. A key of format 2 reaches as far as it did."""
    end = _EXACT_END if _is_exact(one) and _is_exact(other) else TEXT_PART
    return bool(one) and one[:end] == other[:end] and may_be_one_agents(one, other)


def _is_exact(copy_key: str) -> bool:
    return copy_key[TEXT_PART : TEXT_PART + 1] == ":"


def may_be_one_agents(copy_key: str, other: str) -> bool:
    """Whether a verdict on one memory reaches the other. It does unless two different agents keep them."""
    ours, theirs = agent_part(copy_key), agent_part(other)
    return ours == theirs or not ours or not theirs


class RatedCopy(NamedTuple):
    """A memory with votes, whose text is an exact or a near copy of a candidate's."""

    scope: str
    copy_key: str
    memory_id: str
    digest: str
    withheld_by: int | None
    window: bytes | None
    """Its evidence, unless it is a candidate itself."""


class FalseText(NamedTuple):
    """The text of a withheld memory, or of a correction that no longer holds."""

    scope: str
    copy_key: str | None
    """None for a hold from the first format."""
    text: str
    seq: int


class Suspicion(NamedTuple):
    """A memory that may reword, or be replaced by, what the outcome `seq` is about."""

    scope: str
    memory_id: str
    digest: str
    seq: int
    reworded: bool = False


class StatedFact(NamedTuple):
    """What a correction in force says is true."""

    scope: str
    copy_key: str
    text: str
    seq: int
    written: bool
    fingerprint: bytes


class Proof(NamedTuple):
    """A piece of evidence about a memory that is not a candidate."""

    scope: str
    memory_id: str
    seq: int
    weight: int
    fingerprint: bytes


class Ending(NamedTuple):
    """What the judge has found of a memory: one that it ends, or one that ends such a memory."""

    scope: str
    memory_id: str
    digest: str
    ended_by: str | None
    lapses_at: float | None
    vouched: bool
    withheld: bool
    known_since: float
    """The earliest time at which it is known to have been stored."""
    confirmed_at: float
    """When a correction in force last stated its text, or 0. Nothing older than that can end it."""


class Wanted(NamedTuple):
    """What should be on a page, and was not among the vendor's first results."""

    memories: Collection[tuple[str, str]]
    """The scope and the id of each that has proved itself."""
    facts: Sequence[StatedFact]
    depth: int
    """How many results those were."""
    reach: int = 0
    """How many to ask for now."""


@dataclass(slots=True)
class Facts:
    """What one search reads beside its snapshot. In most scopes it is all empty."""

    copies: list[RatedCopy] = field(default_factory=list)
    false_texts: list[FalseText] = field(default_factory=list)
    suspicions: list[Suspicion] = field(default_factory=list)
    releases: list[Suspicion] = field(default_factory=list)
    """Each with the seq of the release, which clears earlier suspicions."""
    restatements: list[Suspicion] = field(default_factory=list)
    """Like releases, for texts that their owner has stored anew."""
    withdrawn: list[FalseText] = field(default_factory=list)
    """What was written for corrections that have been undone or replaced, with the seq that did it."""
    overtaken: list[FalseText] = field(default_factory=list)
    """What corrections said that a later word may have replaced, with the seq of that."""
    stated: list[StatedFact] = field(default_factory=list)
    proofs: list[Proof] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
