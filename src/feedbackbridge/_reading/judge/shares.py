"""Divides a turn's candidates among calls of the judge, so that none holds two people's memories."""

import time
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..._ledger import recalls
from ..._ledger.database import Session
from ..._ledger.feedback.signals import TurnView
from ..._ledger.judging.replies import Subject
from ..._model.records import RecallRecord
from ..._turns.texts import MOST_UNSHOWN, TurnTexts

_MOST_CALLS = 4
"""For one answer that was shown the memories of several people."""


class Offered(NamedTuple):
    """A candidate of one of a turn's recalls."""

    recall_id: str
    id: str
    scope: str
    text: str


class Share(NamedTuple):
    """What one call may see."""

    subject: Subject
    shown: list[Offered]
    unshown: list[Offered]


def shares_of(session: Session, view: TurnView, texts: TurnTexts) -> tuple[list[Share], bool]:
    """Also says whether every shown text is still known."""

    def offered(recall: RecallRecord, indices: Sequence[int]) -> list[Offered]:
        members, kept = [recall.pool[index] for index in indices], texts.unstored(recall.id).texts
        stored = recalls.ask_texts(session, recall.source, members)
        gone = recalls.forgotten_ids(session, recall, [member.id for member in members])
        return [
            Offered(recall.id, member.id, member.scope, known)
            for member, text in zip(members, stored(), strict=True)
            if member.id not in gone and (known := text or kept.get(member.id))
        ]

    since, first = time.time(), view.recalls[0]
    shown = [each for recall in view.recalls for each in offered(recall, recall.shown)]
    # Each search's best come first, so that a limit cuts them all alike.
    ranks = zip_longest(*(offered(recall, _unshown(recall)) for recall in view.recalls))
    unshown = [each for rank in ranks for each in rank if each]
    scopes = list(dict.fromkeys(each.scope for each in (*shown, *unshown))) or [first.scope]
    groups = _kept_apart(session, scopes, first.user, {recall.scope for recall in view.recalls})
    shares = []
    for group in groups[:_MOST_CALLS]:
        ours = [[each for each in listed if each.scope in group] for listed in (shown, unshown)]
        ids = [each.id for listed in ours for each in listed]
        shares.append(Share(Subject(first.source, first.user or group[0], since, ids, group), *ours))
    return shares, len(shown) == sum(len(recall.shown) for recall in view.recalls)


def _unshown(recall: RecallRecord) -> list[int]:
    out = {*recall.shown, *recall.withheld}
    return [index for index in recall.order if index not in out][:MOST_UNSHOWN]


def _kept_apart(
    session: Session, scopes: Sequence[str], user: str | None, searched: set[str]
) -> list[list[str]]:
    """Groups scopes so that no call holds two people's memories.

    Any scope may be someone's. The user's own goes with one other, such as a handbook, under whose name
    nobody has had a turn. Each of the rest goes alone.
    """
    if user is None or user not in scopes:
        return [[scope] for scope in scopes]
    # A search of an agent's memories also finds what other users keep under that agent.
    others = sorted((scope for scope in scopes if scope != user), key=lambda scope: scope not in searched)
    sql = "SELECT 1 FROM fb_recalls WHERE user_id = ? LIMIT 1"
    nobodys = [scope for scope in others[:_MOST_CALLS] if not session.all(sql, [scope])]
    shared = [scope for scope in nobodys[:1] if scope in searched or (len(nobodys) == 1 and "" in searched)]
    return [[user, *shared], *([scope] for scope in others if scope not in shared)]
