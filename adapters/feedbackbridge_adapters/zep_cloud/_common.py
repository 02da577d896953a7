"""What the adapters for Zep 3 and Zep 4 share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from zep_cloud.core.api_error import ApiError

from feedbackbridge.adapter import Adapter, Candidate, Flow, Invoke, Message, WriteRefusedError

from .. import _shared

MAX_QUERY = 400
MAX_EPISODE = 9_900
"""The limit is 10,000 characters. Zep's own integrations leave this margin."""

delete = partial(_shared.on_delete, "Zep")


class Zep(Adapter):
    name = "zep"

    def place(self, client: Any) -> str:
        return str(client._client_wrapper.get_base_url())

    def account(self, client: Any) -> str:
        # A key belongs to one project, and the client knows nothing else about that project.
        return f"{client._client_wrapper.get_base_url()} {client._client_wrapper.api_key}"


def no_such_graph() -> WriteRefusedError:
    return WriteRefusedError("Zep has no user or graph of that name, and a correction creates none.")


def unless_missing(step: Invoke) -> Flow[Any]:
    """Gives None in place of a 404."""
    try:
        return (yield step)
    except ApiError as error:
        if error.status_code != 404:
            raise
        return None


def episodes(messages: Sequence[Message]) -> list[str]:
    """One for each message, or several where it is too long. Each names the speaker."""
    return [
        f"{each['role']}: {piece}"
        for each in messages
        for piece in _shared.pieces(each["content"], MAX_EPISODE - len(each["role"][:100]) - 2)
    ]


def graph_of(candidates: Sequence[Candidate], named: str | None) -> str | None:
    return next((each.owner for each in candidates if each.owner), named)
