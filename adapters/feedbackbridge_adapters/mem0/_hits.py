"""Reads and marks the memories in Mem0's replies."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from feedbackbridge.adapter import Candidate

from .. import _marks
from .._filing import moment
from ._filters import owner_of
from ._sdk import hits_in, with_hits

# A run is left out: a fact that returns in the next run is still the same agent's.
AGENT_KEYS = ("agent_id", "app_id")
_LONGEST_NAME = 512

mark = _marks.on_field("memory")


def with_marks(result: Any, marks: Mapping[int, str]) -> Any:
    return with_hits(result, _marks.marked(hits_in(result), marks, mark))


def candidates(result: Any, filtered: Mapping[str, str], hosted: bool) -> list[Candidate]:
    return [candidate(hit, filtered, hosted) for hit in hits_in(result)]


def candidate(hit: Mapping[str, Any], filtered: Mapping[str, str], hosted: bool) -> Candidate:
    """`filtered` fills in the ids that the filter names and the hit leaves out."""
    # A reranker orders by its own score and leaves `score` as it was.
    reranked = hit.get("rerank_score")
    # An edited text is as new as its edit. The platform also moves `updated_at` for work of its own.
    edited = None if hosted else hit.get("updated_at")
    return Candidate(
        id=hit["id"],
        text=hit.get("memory") or "",
        score=hit.get("score") if reranked is None else reranked,
        owner=owner_of(hit, filtered),
        agent=_agent_of(hit, filtered),
        invalidated=bool(hit.get("replaced_by")) or _has_expired(hit),
        created_at=moment(edited or hit.get("created_at")),
    )


def _agent_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> str | None:
    """Gives a name for the agent that keeps a memory among its user's."""
    names = [str(name) for key in AGENT_KEYS if (name := hit.get(key) or filtered.get(key))]
    has_user = hit.get("user_id") or filtered.get("user_id")
    return " ".join(names)[:_LONGEST_NAME] if names and has_user else None


def _has_expired(hit: Mapping[str, Any]) -> bool:
    last_day = moment(hit.get("expiration_date"))
    return last_day is not None and last_day.date() < datetime.now(UTC).date()
