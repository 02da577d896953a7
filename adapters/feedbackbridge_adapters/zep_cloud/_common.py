"""What the adapters for Zep 3 and Zep 4 share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from zep_cloud.core.api_error import ApiError

from feedbackbridge.adapter import Adapter, Call, Candidate, Flow, Handler, Invoke, Message, Rank

from .. import _shared

MAX_QUERY = 400
_MAX_EPISODE = 9_900
"""The limit is 10,000 characters. Zep's own integrations leave this margin."""

delete = partial(_shared.on_delete, "Zep")


class Zep(Adapter):
    name = "zep"

    def account(self, client: Any) -> str:
        # A key belongs to one project, and the client knows nothing else about that project.
        return f"{client._client_wrapper.get_base_url()} {client._client_wrapper.api_key}"


def unless_missing(step: Invoke) -> Flow[Any]:
    """Gives None in place of a 404."""
    try:
        return (yield step)
    except ApiError as error:
        if error.status_code != 404:
            raise
        return None


def finished_text(
    call: Call,
    name: str,
    instead: str,
    *,
    query: str | None = None,
    scope: str | None = None,
    offered: Callable[[Any], Sequence[Candidate]] = lambda _: (),
) -> Flow[Any]:
    result = yield call
    yield _shared.not_reranked(f"Zep's {name}", "it returns finished text", f"Use {instead} instead.")
    candidates = list({each.id: each for each in offered(result)}.values())
    yield Rank(query or "", candidates, scope=graph_of(candidates, scope), observe=True)
    return result


def adds_messages(name: str, instead: str) -> Handler:
    """The handler for a write that returns a context block if it is asked to."""

    def handler(call: Call) -> Flow[Any]:
        if call.get("return_context") in (None, False, ...):
            return (yield call)
        # The call does not name the thread's user, so no erasure would reach a query that was stored.
        return (yield from finished_text(call, f"{name} with return_context=True", instead))

    return handler


def episodes(messages: Sequence[Message]) -> list[str]:
    """One for each message, or several where it is too long. Each names the speaker."""
    return [
        f"{each['role']}: {piece}"
        for each in messages
        for piece in _shared.pieces(each["content"], _MAX_EPISODE - len(each["role"][:100]) - 2)
    ]


def graph_of(candidates: Sequence[Candidate], named: str | None) -> str | None:
    return next((each.owner for each in candidates if each.owner), named)
