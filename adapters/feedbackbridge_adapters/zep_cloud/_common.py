"""What Zep 3 and Zep 4 share. A graph's items have much the same fields in both, mostly optional."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from zep_cloud.core.api_error import ApiError

from feedbackbridge.adapter import Adapter, Candidate, Flow, Invoke, Message, WriteRefusedError

from .. import _marks, _shared
from .._filing import moment

MAX_QUERY = 400
MAX_EPISODE = 9_900
"""The limit is 10,000 characters. Zep's own integrations leave this margin."""

delete = partial(_shared.on_delete, "Zep")
KINDS = ("edges", "nodes", "episodes", "observations", "thread_summaries")
_TEXTS = ("fact", "summary", "content")

mark = _marks.on_field(*_TEXTS, "name")


class Zep(Adapter):
    name = "zep"

    def place(self, client: Any) -> str:
        return str(client._client_wrapper.get_base_url())

    def account(self, client: Any) -> str:
        # A key belongs to one project, and the client knows nothing else about that project.
        return f"{client._client_wrapper.get_base_url()} {client._client_wrapper.api_key}"


def no_such_graph() -> WriteRefusedError:
    return WriteRefusedError("Zep has no user or graph of that name, and a correction creates none.")


def unless_missing(*ways: Invoke) -> Flow[Any]:
    """Gives the first answer that is no 404, or else None."""
    for way in ways:
        try:
            return (yield way)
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


def items_in(result: Any) -> list[Any]:
    """Those of a result that has a list for each kind."""
    return [item for kind in KINDS for item in getattr(result, kind, None) or ()]


def id_of(item: Any) -> str:
    if item.uuid_:
        return str(item.uuid_)
    content = item.model_dump_json(exclude={"score", "relevance", "selection_rank"})
    return f"no-uuid-{hashlib.blake2b(content.encode(), digest_size=8).hexdigest()}"


def candidate(item: Any) -> Candidate:
    return Candidate(
        id=id_of(item),
        text=_text(item),
        # Whether a higher `score` is better depends on the reranker; for `relevance` it always is.
        score=getattr(item, "relevance", None),
        # A call may name a user's graph by either of two UUIDs, and the item names it by one.
        owner=getattr(item, "graph_uuid", None),
        invalidated=bool(getattr(item, "expired_at", None)) or _has_passed(_end(item)),
        created_at=moment(getattr(item, "created_at", None)),
    )


def candidate_if_item(part: Any) -> Candidate | None:
    fields = getattr(type(part), "model_fields", ())
    return candidate(part) if "uuid_" in fields and any(name in fields for name in _TEXTS) else None


def context_block(*results: Any) -> str:
    """Text for a prompt from graph searches: a line for each item, with the dates between which it held.

    Takes Zep 4's pagers, of which it reads the page in hand, and Zep 3's results.
    """
    lines = []
    for result in results:
        for item in (result.items or ()) if hasattr(result, "has_next") else items_in(result):
            start, end = getattr(item, "valid_at", None), _end(item) or getattr(item, "expired_at", None)
            dates = " ".join(f"{word} {at[:10]}" for word, at in (("from", start), ("until", end)) if at)
            if text := " ".join(_text(item).split()):
                lines.append(f"- {text} ({dates})" if dates else f"- {text}")
    return "\n".join(lines)


def _text(item: Any) -> str:
    if "summary" in type(item).model_fields:
        return ": ".join(part for part in (getattr(item, "name", None), item.summary) if part)
    return getattr(item, "fact", None) or getattr(item, "content", None) or ""


def _end(item: Any) -> str | None:
    return getattr(item, "invalid_at", None) or getattr(item, "end_at", None)


def _has_passed(end: str | None) -> bool:
    """A fact can be given an end that is still to come, such as that of a lease."""
    parsed = moment(end)
    return bool(end) and (parsed is None or parsed <= datetime.now(UTC))
