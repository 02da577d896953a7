"""What the ledger knows of a scope's facts: copies, withheld texts, suspicions and corrections."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import NamedTuple

TEXT_PART = 16
"""A copy key starts with so many characters that near copies share.

Then come a colon and eight that only exact copies share, which a key of format 2 lacks. The rest, if any,
stand for the memory's agent.
"""
_EXACT_END = TEXT_PART + 9
NAMED_PROOF = 2
"""The weight at which a memory has proved itself. A thumb up has 1, and a memory named as bad has 0."""
RESTATED = "restated"
"""The origin of a release that nobody asked for: the text's owner stored it anew."""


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


class Kind(IntEnum):
    """What a row of `fb_facts` is. The numbers are stored, and the format's own SQL has some of them."""

    FALSE = 1
    """The text of a withheld memory."""
    STATED = 2
    """What a correction in force says is true."""
    WRITTEN = 3
    """The same, once the vendor has been given it."""
    DOUBTED = 4
    """A memory that a correction may replace."""
    REWORDED = 5
    """A memory that may reword a withheld one. Searches add these."""
    RELEASED = 6
    """A release, which clears earlier suspicions. Its origin stands in the place of the copy key."""
    WITHDRAWN = 7
    """What was written for a correction that an event has undone or replaced. The seq is of that event."""
    OVERTAKEN = 8
    """What a correction says that a later event may have replaced. The seq is of that event."""


class Fact(NamedTuple):
    """A row of `fb_facts`. What its kind has no use for is empty."""

    kind: int
    scope: str
    seq: int
    copy_key: str = ""
    """Empty for a hold from the first format too."""
    text: str = ""
    digest: str = ""
    recall_id: str = ""
    memory_id: str = ""
    fingerprint: bytes = b""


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
    facts: Sequence[Fact]
    depth: int
    """How many results those were."""
    reach: int = 0
    """How many to ask for now."""


class Facts(NamedTuple):
    """What one search reads beside its snapshot. In most scopes it is all empty."""

    rows: Sequence[Fact] = ()
    copies: Sequence[RatedCopy] = ()
    proofs: Sequence[Proof] = ()
    endings: Sequence[Ending] = ()

    def of(self, *kinds: Kind) -> list[Fact]:
        return [each for each in self.rows if each.kind in kinds]
