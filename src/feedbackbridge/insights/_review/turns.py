"""What was asked, shown and answered around a recall."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from ..._ledger.database import Session, first, select_in
from ..._ledger.searching import recalls
from ..._model.records import RecallRecord


class Answer(NamedTuple):
    text: str | None = None
    used: Sequence[int] | None = None
    """Indices into the recall's pool."""
    reaction: str | None = None


class Shown(NamedTuple):
    id: str
    scope: str
    text: str | None
    used: bool | None


class Exchange(NamedTuple):
    turn_id: str | None = None
    question: str | None = None
    answer: str | None = None
    shown: Sequence[Shown] = ()
    user: str | None = None
    recall_id: str | None = None
    """None if the recall has been erased."""


def answers(session: Session, found: Sequence[RecallRecord]) -> list[Answer]:
    """One for each recall, blank where none is known."""
    sql = "SELECT recall_id, answer, used, reaction FROM fb_signals WHERE recall_id IN (?)"
    known = {
        recall_id: Answer(text, used and json.loads(used), reaction)
        for recall_id, text, used, reaction in select_in(session, sql, [], [recall.id for recall in found])
    }
    return [known.get(recall.id, Answer()) for recall in found]


def exchange(session: Session, recall_id: str, *, whole_turn: bool) -> Exchange:
    if not (recall := recalls.load(session, recall_id)) or recall.scope == recalls.ERASED:
        return Exchange()
    found = [recall, *(each for each in recalls.of_same_turn(session, recall) if each.id != recall.id)]
    said = answers(session, found)
    text_of = f"SELECT text FROM fb_memories WHERE {recalls.MEMORY_VERSION}"
    shown = [
        Shown(
            member.id,
            member.scope,
            first(session, text_of, [each.source, *member[:3]]),
            None if answer.used is None else index in answer.used,
        )
        for each, answer in zip(found if whole_turn else found[:1], said, strict=False)
        for index in each.shown
        if not recalls.is_erased((member := each.pool[index]).id)
    ]
    answer = next((each.text for each in said if each.text), None)
    return Exchange(recall.turn_id, recall.query, answer, shown, recall.user, recall.id)
