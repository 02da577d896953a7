"""The bodies of the JSON routes. The library checks the limits on texts, so that they are stated once."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Annotated, Literal, TypeVar

from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    ValidationError,
    model_validator,
)

from feedbackbridge import InvalidInputError, insights

from ._errors import STATUS

MAX_ID = 512
MAX_LIST = 5_000
LONGEST_LIFE = 3650 * 86_400

Id = Annotated[str, Field(min_length=1, max_length=MAX_ID, coerce_numbers_to_str=True)]
Target = Annotated[Id, Field(description="A recall id or a turn id.")]
MemoryIds = Annotated[list[Id], Field(max_length=MAX_LIST, fail_fast=True)]
OwnScopes = Annotated[list[Annotated[Id, Field(pattern=r"^[^*]*\*?$")]], Field(min_length=1, max_length=100)]
SharedScopes = Annotated[list[Annotated[Id, Field(pattern=r"^[^*]+\*?$")]], Field(max_length=100)]
Right = Literal["review", "erase", "tokens"]
ReviewKind = Literal[
    "correction",
    "followup",
    "suspected",
    "outdated",
    "harmful",
    "contested",
    "never_useful",
    "withheld",
    "relied_upon",
]


class Body(BaseModel):
    # A misspelled field that was ignored would look as if it had worked.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _few_unknown_fields(cls, given: object) -> object:
        """Spares pydantic from building an error for each of thousands. One is enough to refuse the body."""
        if not isinstance(given, dict) or len(given) <= len(fields := cls.model_fields):
            return given
        unknown = islice((name for name in given if name not in fields), 3)
        return {name: given[name] for name in (*fields, *unknown) if name in given}


class Candidate(Body):
    """One result of your retriever."""

    id: Id
    text: str = Field(default_factory=str)
    score: StrictFloat | None = None
    owner: Id | None = None
    """The scope that the memory belongs to, where that differs from the search's."""
    agent: Id | None = None
    """Tells apart the agents that share a scope. A verdict on one's text spares the other's."""
    created_at: AwareDatetime | None = None
    """When it was stored, with a time zone. A judge needs this to tell which of two facts is the newer."""


class RankRequest(Body):
    query: str
    candidates: Annotated[list[Candidate], Field(max_length=MAX_LIST, fail_fast=True)]
    """Best first. Send more than `k`, so that there is something to move up."""
    scope: Id | None = None
    """Whose memories were searched."""
    k: Annotated[StrictInt, Field(ge=0, le=MAX_LIST)] | None = None
    """How many to show. All by default."""
    turn: Id | None = None
    """Your own id for the turn, such as a chat message's."""
    user: Id | None = None
    """Whose turn it is."""
    source: Id | None = None
    """Keeps two retrievers apart, which then learn apart."""


class AboutTurn(Body):
    target: Target
    user: Id | None = None
    """Whose turn it is, where users share a turn id."""


class OutcomeRequest(AboutTurn):
    verdict: StrictBool | StrictFloat | StrictStr
    """helpful, unhelpful, wrong, stale or missing; true or false; or a number from -1 to 1."""
    memory_ids: MemoryIds | None = None
    """The shown memories that the verdict is about. Without them it is about the whole recall."""
    reason: str | None = None
    correction: str | None = None


class AnswerRequest(AboutTurn):
    answer: str


class FollowupRequest(AboutTurn):
    followup: str
    """The user's next message."""


class CorrectionRequest(AboutTurn):
    text: str
    """The true fact."""
    memory_ids: MemoryIds | None = None
    """The shown memories that it replaces, or an empty list for none. By default they are worked out."""
    scope: Id | None = None
    """Where the fact belongs. By default with what it replaces, or else with the turn's user."""


class RetractionRequest(Body):
    id: Id
    """The id of an outcome or a correction."""


class ReleaseRequest(Body):
    memory_id: Id
    scope: Id | None = None
    source: Id | None = None


class DismissalRequest(Body):
    id: str
    """The id of an item of the review queue."""
    scope: Id | None = None
    """The item's scope. A token with several scopes must give it."""
    undo: StrictBool = False
    """Puts the item back."""


class ErasureRequest(Body):
    # With a stated default, generated TypeScript types would require the field.
    scope: Id
    staff: StrictBool = Field(default_factory=bool)
    """Also takes what a colleague of that name said about other people's turns."""
    dry_run: StrictBool = Field(default_factory=bool)
    """Only counts."""


class TokenRequest(Body):
    rater: Id
    """Who the holder's outcomes are filed under."""
    trust: Annotated[StrictFloat, Field(ge=0, le=1)] | None = None
    """By default 0.5 for one person's own scope or a `turn`, and else your own."""
    scopes: OwnScopes | None = None
    """The holder's own scopes; by default the one named `rater`. `acme/*` stands for all that start with
    `acme/`, and `*` for all."""
    shared: SharedScopes | None = None
    """Scopes that the holder may search and rate, but not look into or withhold from."""
    rights: Annotated[list[Right], Field(max_length=10)] | None = None
    """`review` releases, dismisses and undoes others' outcomes. `erase` erases and exports a user.
    `tokens` makes, lists and ends tokens. By default none."""
    turn: Id | None = None
    """Makes a token for a browser, which can send a thumb on this turn and do nothing else."""
    user: Id | None = None
    """Whose `turn` it is, where users share a turn id. By default the rater's."""
    expires_in: Annotated[StrictInt, Field(ge=1, le=LONGEST_LIFE)] | None = None
    """Seconds. By default 30 days, or one day with `turn`; never past your own token's end."""


@dataclass
class Item:
    """`text` has a prefix such as `[outdated]` if the memory is marked. Put it in the prompt as it is."""

    id: str
    text: str
    score: float | None
    owner: str | None


@dataclass
class Ranked:
    """The candidates to show, in order. `id` and `turn` are targets for any token that may see the turn."""

    id: str
    items: list[Item]
    turn: str | None


@dataclass
class AnswerReply:
    """The ids of the shown memories that the answer drew on."""

    used: list[str]


@dataclass
class FollowupReply:
    reaction: Literal["positive", "negative", "correction"] | None


@dataclass
class ErasureReply:
    """`found` is false if the ledger held nothing under that name."""

    found: bool
    recalls: int
    memories: int
    outcomes: int


@dataclass
class TokenReply:
    """`id` is no secret, and is what ends the token."""

    id: str
    token: str
    expires_at: datetime


@dataclass
class ListedToken:
    id: str
    rater: str
    trust: float
    scopes: list[str]
    shared: list[str]
    rights: list[Right]
    expires_at: datetime


@dataclass
class TokenList:
    """The newest first. For the next page, pass `next` as `after`."""

    items: list[ListedToken]
    next: str | None


@dataclass
class ReviewPage:
    """For the next page, pass `next` as `after`. Unless it is `complete`, there may be more than `total`.

    `skipped` items were on earlier pages. `hidden` ones are from turns that the token cannot see.
    """

    items: list[insights.ReviewItem]
    total: int
    skipped: int
    hidden: int
    complete: bool
    next: str | None


@dataclass
class Status:
    status: Literal["ok"]


@dataclass
class Problem:
    """`code` is stable. `message` is for people, and may change."""

    code: Annotated[str, Field(json_schema_extra={"enum": [*STATUS]})]
    message: str


@dataclass
class ErrorReply:
    error: Problem


Checked = TypeVar("Checked", bound=Body)


def checked(kind: type[Checked], **fields: object) -> Checked:
    """Builds a body from Python arguments, raising the library's own error for a bad one."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidInputError(f"{problem['loc'][0]}: {problem['msg']}.") from None
