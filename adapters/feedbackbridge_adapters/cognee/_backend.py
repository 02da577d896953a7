"""What the adapter asks of Cognee beside the caller's own call, wherever Cognee runs."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, Protocol

from feedbackbridge.adapter import Call, Flow, Invoke

from .. import _shared

NOTHING_STORED = re.compile("DatasetNotFoundError|NoDataError|SearchPreconditionError")
"""How Cognee refuses to search a dataset that has nothing indexed."""


class EntryGoneError(LookupError):
    def __init__(self) -> None:
        super().__init__("Cognee no longer has this answer's session entry: it expired or was deleted.")


class Rating(NamedTuple):
    score: int | None
    """From 1 to 5; None takes it back."""
    text: str | None
    entry: Mapping[str, Any]
    """The recall's context: `qa_id` and the `Session.address`."""


class Session(NamedTuple):
    address: Mapping[str, Any]
    entries: list[Mapping[str, Any]]
    """The ones that a call may have written, the likeliest first."""


class Backend(Protocol):
    @property
    def place(self) -> str: ...

    @property
    def account(self) -> str: ...

    @property
    def isolates(self) -> bool:
        """Whether each dataset has stores of its own."""

    async def own_datasets(self) -> dict[str, str]:
        """Names by id: the default user's datasets, or on a server those of the API key's user."""

    async def dataset_ids(self, name: str | None, user: Any) -> list[str]:
        """The dataset of that name, or without one all that the user could delete."""

    async def has_dataset(self, dataset_id: str) -> bool:
        """Whether this is the id of a dataset within reach, whoever owns it."""

    async def chunks(self, dataset_id: str, query: str, k: int, node_sets: list[str]) -> list[Any]:
        """The hits of a plain search."""

    async def remember(
        self, dataset_id: str, text: str, node_sets: list[str], metadata: dict[str, Any]
    ) -> str:
        """Adds and indexes a text, without the `improve` that would follow. Gives the status."""

    async def session(self, call: Call, dataset_id: str | None, during: tuple[float, float]) -> Session: ...

    async def passages(self, dataset_id: str | None, node_ids: Collection[str]) -> dict[str, str]:
        """The texts, by id, of those nodes that are known to be chunks or summaries."""

    async def memory_ids(self, dataset_id: str, data_id: str | None, scope: str) -> list[str]:
        """What goes when this document, or else the whole dataset, is deleted."""

    async def rate(self, rating: Rating) -> None: ...


def look_up(function: Callable[..., Any], *args: Any) -> Flow[Any]:
    """A request of our own. Its failure must not reach the caller as if their call had failed."""
    try:
        return (yield from _shared.in_time(Invoke(function, *args)))
    except Exception as error:
        raise LookupError("A look-up in Cognee failed.") from error


def session_name(dataset_id: object) -> str:
    """The session that Cognee uses when a call names none."""
    return f"default_session_{dataset_id}" if dataset_id else "default_session"
