"""Reads and marks the memories in Mem0's replies."""

from collections.abc import Collection, Mapping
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


def candidates(
    result: Any, filtered: Mapping[str, str], hosted: bool, under_threshold: Collection[str] = ()
) -> list[Candidate]:
    """`filtered` fills in the ids that the filter names and a hit leaves out."""
    found, agent_id, app_id = [], filtered.get("agent_id"), filtered.get("app_id")
    # This runs for every hit of every search, so what few hits have is looked into only where it is there.
    for hit in hits_in(result):
        # A reranker orders by its own score and leaves `score` as it was.
        reranked = hit.get("rerank_score")
        # An edited text is as new as its edit. The platform also moves `updated_at` for work of its own.
        edited = None if hosted else hit.get("updated_at")
        has_agent = agent_id or app_id or hit.get("agent_id") or hit.get("app_id")
        last_day = hit.get("expiration_date")
        found.append(
            Candidate(
                hit["id"],
                hit.get("memory") or "",
                hit.get("score") if reranked is None else reranked,
                owner=owner_of(hit, filtered),
                agent=_agent_of(hit, filtered) if has_agent else None,
                invalidated=bool(hit.get("replaced_by") or (last_day and _is_past(last_day))),
                created_at=moment(edited or hit.get("created_at")),
                under_threshold=hit["id"] in under_threshold,
            )
        )
    return found


def _agent_of(hit: Mapping[str, Any], filtered: Mapping[str, str]) -> str | None:
    """Gives a name for the agent that keeps a memory among its user's."""
    names = [str(name) for key in AGENT_KEYS if (name := hit.get(key) or filtered.get(key))]
    return " ".join(names)[:_LONGEST_NAME] if hit.get("user_id") or filtered.get("user_id") else None


def _is_past(day: object) -> bool:
    given = moment(day)
    return given is not None and given.date() < datetime.now(UTC).date()
