"""What the HTTP proxy and a vendor's module say to each other.

The module is `feedbackbridge_adapters.VENDOR._http`, and its `Api` is a `VendorApi`.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from .adapter import Adapter

Headers: TypeAlias = Sequence[tuple[str, str]]
"""With names in lower case. A name may repeat."""


class Request(NamedTuple):
    method: str
    path: str
    """As it was sent, still percent-encoded. So is the query."""
    query: str
    headers: Headers
    body: bytes


class Reply(NamedTuple):
    """A whole reply, no longer compressed. It has the methods of httpx's that adapters use."""

    status_code: int
    headers: Headers
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status_code < 300

    def json(self) -> Any:
        """Gives None for a body that is no JSON."""
        return parsed(self.body)

    def raise_for_status(self) -> Self:
        if not self.is_success:
            raise StatusError(self)
        return self


class StatusError(Exception):
    """The vendor answered with something other than success."""

    def __init__(self, response: Reply) -> None:
        super().__init__(f"HTTP {response.status_code}")
        self.response = response


def parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def encoded(value: Any) -> bytes:
    # Escaped to ASCII, because a text may hold half of a surrogate pair, which UTF-8 cannot carry.
    return json.dumps(value, separators=(",", ":")).encode()


class Send(Protocol):
    async def __call__(self, request: Request, seconds: float | None = None) -> Reply:
        """Sends a request to the upstream. A look-up of our own gives `seconds`; the caller's gives none."""


class Rating(NamedTuple):
    """What a vendor's own feedback call says."""

    memory_id: str
    verdict: str | None
    """None takes the earlier rating back."""
    reason: str | None
    recall_id: str | None


class Client(Protocol):
    """Stands for a vendor's SDK during one request. It is wrapped like any other client."""

    source: str
    adapter: Adapter
    """Its one handler is for `relay`."""
    fields: Mapping[str, Any]
    """The request's arguments, wherever in it they were."""
    query: str | None
    """What is searched for, if this is a search."""
    rating: Rating | None

    async def relay(self, /, **fields: Any) -> Any:
        """Sends the caller's request with these arguments. Gives the reply's JSON or raises `StatusError`."""

    def reply(self, result: Any, recall_id: str | None) -> Reply:
        """Gives the vendor's last reply, with this result in it."""


class VendorApi(Protocol):
    def __init__(self, address: str, name: str | None) -> None:
        """`name` is the source for an upstream that has one account, whatever the key."""

    def kind_of(self, request: Request) -> str | None:
        """Gives "read" or "write" for a route that the bridge follows, and None for any other."""

    async def client_for(self, request: Request, send: Send) -> Client | None:
        """Gives None if the request is to pass unread, as one with a key that the vendor refuses does."""

    def users_among(self, scopes: Iterable[str], context: Mapping[str, Any]) -> set[str]:
        """Picks the scopes that are users, from those of a recall with this context."""
