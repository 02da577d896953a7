"""Reads and marks Supermemory's memories and chunks, which come in a model for each route."""

from typing import Any

from feedbackbridge.adapter import Candidate

from .. import _marks
from .._filing import moment

CAP = 100
"""The most items in one reply."""

mark = _marks.on_field("memory", "chunk", "content")


def candidate(item: Any) -> Candidate:
    fields = vars(item)
    system = fields.get("system")
    ended = fields.get("is_latest") is False or bool(fields.get("is_forgotten"))
    return Candidate(
        id=item.id,
        text=fields.get("memory") or fields.get("chunk") or fields.get("content") or "",
        score=fields.get("similarity"),
        invalidated=fields.get("memory") is not None and ended,
        created_at=moment(getattr(system, "created_at", None) or getattr(system, "updated_at", None)),
    )


def candidate_if_item(part: Any) -> Candidate | None:
    """A document is no memory, though its chunks are."""
    fields = getattr(type(part), "model_fields", ())
    is_item = "id" in fields and ("memory" in fields or ("content" in fields and "title" not in fields))
    return candidate(part) if is_item else None
