"""Builds the small writes that a turn makes: further ids, dropped recalls, facts, and its own state."""

import time
from collections.abc import Collection, Mapping, Sequence
from json import dumps
from typing import Any

from ..._model.records import new_id, turn_key
from ..database import Batch
from ..recalls import LINK_TURN, NOTE_TURN

_ANNOTATE = "INSERT INTO fb_annotations (recall_id, id, context)"
_IN_TURN = "FROM fb_turns t JOIN fb_recalls r ON r.id = t.recall_id WHERE t.turn_id = ?"
# A turn that is opened again without its user is still theirs, unless others share its id.
_OWN = f"""{_IN_TURN} AND (r.user_id IS NULL OR r.user_id = ?
    OR (? = '' AND (SELECT count(DISTINCT r.user_id) {_IN_TURN}) = 1))"""


def note(turn_ids: Sequence[str], user: str | None, *, incomplete: bool) -> list[Batch]:
    """Records a turn that searched nothing or, if `incomplete`, one that lost the record of a search."""
    keys = sorted({turn_key(each, user) for each in turn_ids})
    return [(NOTE_TURN, [(key, time.time(), user, int(incomplete)) for key in keys])]


def link(turn_id: str, recall_ids: Sequence[str]) -> list[Batch]:
    return [(LINK_TURN, [(turn_id, each) for each in recall_ids])]


def alias(turn_id: str, users: Collection[str], other_id: str) -> list[Batch]:
    """`users` are those whose turn is meant, with "" for a turn that names none."""
    recalls = f"INSERT INTO fb_turns (turn_id, recall_id) SELECT ?, r.id {_OWN} ON CONFLICT DO NOTHING"
    state = """INSERT INTO fb_turn_states (turn_id, at, user_id, incomplete)
               SELECT ?, at, user_id, incomplete FROM fb_turn_states WHERE turn_id = ?
               ON CONFLICT (turn_id) DO UPDATE SET incomplete = 1 WHERE excluded.incomplete = 1"""
    return [
        (recalls, [(other_id, turn_id, user, user, turn_id) for user in users]),
        (state, [(turn_key(other_id, user), turn_key(turn_id, user)) for user in users]),
    ]


def drop(turn_id: str, target: str) -> list[Batch]:
    """Leaves out a recall, or all the recalls that `target` joins for a result with several lists."""
    sql = """INSERT INTO fb_dropped (recall_id) SELECT recall_id FROM fb_turns WHERE turn_id = ?
             AND (recall_id = ? OR recall_id IN (SELECT recall_id FROM fb_turns WHERE turn_id = ?))
             ON CONFLICT DO NOTHING"""
    return [(sql, [(turn_id, target, target)])]


def annotate(turn_id: str, users: Collection[str], context: Mapping[str, Any]) -> list[Batch]:
    sql = f"{_ANNOTATE} SELECT r.id, ?, ? {_OWN}"
    return [(sql, [(new_id("an"), dumps(context), turn_id, user, user, turn_id) for user in users])]


def annotate_recall(recall_id: str, context: Mapping[str, Any]) -> list[Batch]:
    sql = f"{_ANNOTATE} SELECT id, ?, ? FROM fb_recalls WHERE id = ?"
    return [(sql, [(new_id("an"), dumps(context), recall_id)])]
