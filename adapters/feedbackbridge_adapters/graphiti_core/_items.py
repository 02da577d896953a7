"""Reads and marks Graphiti's edges, nodes and episodes."""

from datetime import UTC, datetime
from typing import Any

from graphiti_core.edges import EntityEdge
from graphiti_core.nodes import CommunityNode, EntityNode, EpisodicNode
from graphiti_core.utils.datetime_utils import ensure_utc

from feedbackbridge.adapter import Candidate

from .. import _marks
from .._filing import moment

mark = _marks.on_field("fact", "content", "summary", "name")


def candidate(item: Any, score: float | None = None) -> Candidate:
    invalidated = False
    if isinstance(item, EntityEdge):
        text, ends = item.fact, ensure_utc(item.invalid_at)
        invalidated = item.expired_at is not None or (ends is not None and ends <= datetime.now(UTC))
    elif isinstance(item, EpisodicNode):
        text = item.content
    else:
        text = f"{item.name}: {item.summary}" if item.summary else item.name
    created_at = moment(item.created_at)
    return Candidate(
        item.uuid, text, score, owner=item.group_id, invalidated=invalidated, created_at=created_at
    )


def candidate_if_item(part: Any) -> Candidate | None:
    return (
        candidate(part) if isinstance(part, EntityEdge | EntityNode | EpisodicNode | CommunityNode) else None
    )
