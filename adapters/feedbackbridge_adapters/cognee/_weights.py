"""Moves Cognee's feedback weights by one entry's rating.

`cognee.improve` would also store the rated answer as a chunk, and Cognee's weights pipeline would apply
every other rating in the session. Neither takes back a rating that has changed.
"""

from typing import Any

from cognee.context_global_variables import session_user
from cognee.infrastructure.session.get_session_manager import get_session_manager
from cognee.tasks.memify import feedback_weights_constants as keys
from cognee.tasks.memify.apply_feedback_weights import (
    DEFAULT_FEEDBACK_ALPHA,
    apply_feedback_weights,
    normalize_feedback_score,
)

from ._shapes import EntryGoneError

_SCORE = keys.MEMIFY_METADATA_FEEDBACK_WEIGHTS_APPLIED_SCORE_KEY
_SOURCE = keys.MEMIFY_METADATA_FEEDBACK_WEIGHTS_APPLIED_SOURCE_KEY
_MOVED = {
    "node": keys.MEMIFY_METADATA_FEEDBACK_WEIGHTS_APPLIED_NODE_IDS_KEY,
    "edge": keys.MEMIFY_METADATA_FEEDBACK_WEIGHTS_APPLIED_EDGE_IDS_KEY,
}


async def move_weights(graph: Any, user: Any, session_id: str, qa_id: str) -> None:
    """Safe to repeat: the entry lists the elements that have moved, and by which score."""
    sessions, where = get_session_manager(), {"user_id": str(user.id), "session_id": session_id}
    found = await sessions.get_session_entries_by_ids(qa_ids=[qa_id], **where)
    if not found:
        raise EntryGoneError
    entry = found[0].model_dump()
    applied = entry["memify_metadata"] = entry["memify_metadata"] or {}
    if applied.get(_SCORE) not in (None, entry["feedback_score"]):
        for kind, key in _MOVED.items():
            await _take_back(graph, kind, applied.get(key, []), applied)
            applied[key] = []
            await sessions.update_qa(qa_id=qa_id, memify_metadata={key: []}, **where)
    if entry["feedback_score"] is None or not entry["used_graph_element_ids"]:
        return
    token = session_user.set(user)
    try:
        counts = await apply_feedback_weights(entry | {"session_id": session_id})
    finally:
        session_user.reset(token)
    # Cognee logs the cause and goes on.
    if not counts["processed"]:
        raise ConnectionError("Cognee stored the rating but could not write its graph's weights.")


async def _take_back(graph: Any, kind: str, ids: list[str], applied: dict[str, Any]) -> None:
    """The inverse of Cognee's step, which is exact unless another rating has moved a weight since."""
    if not ids:
        return
    implicit = applied.get(_SOURCE) == keys.FEEDBACK_SOURCE_IMPLICIT
    step = DEFAULT_FEEDBACK_ALPHA * (keys.IMPLICIT_FEEDBACK_ALPHA_FACTOR if implicit else 1)
    target = normalize_feedback_score(applied[_SCORE])
    weights = await getattr(graph, f"get_{kind}_feedback_weights")(ids)
    before = {each: (weight - step * target) / (1 - step) for each, weight in weights.items()}
    await getattr(graph, f"set_{kind}_feedback_weights")(
        {each: round(min(1.0, max(0.0, weight)), 4) for each, weight in before.items()}
    )
