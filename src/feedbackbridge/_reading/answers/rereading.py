"""Has the judge read an answer or a follow-up that was first read by its words."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from ..._learning.readings import Findings
from ..._ledger import Ledger
from ..._ledger.database import Session
from ..._ledger.feedback.signals import TurnView
from ..._ledger.judging.readings import Subject
from ..._ledger.searching import recalls
from ..._model.records import RecallRecord
from ..judge.asking import MOST_MEMORIES, Asker
from ..judge.protocol import Reading
from .unstored import MOST_UNSHOWN, UnstoredTexts

_MOST_CALLS = 4
"""For one answer that was shown the memories of several people."""


class Offered(NamedTuple):
    """A candidate of one of a turn's recalls."""

    recall: RecallRecord
    index_in_pool: int
    text: str

    @property
    def id(self) -> str:
        return self.recall.pool[self.index_in_pool].id

    @property
    def scope(self) -> str:
        return self.recall.pool[self.index_in_pool].scope


class Speaker(NamedTuple):
    """Who wrote a follow-up."""

    name: str
    trust: float
    told_the_vendor: bool = False
    """The message came through a write, from which the vendor takes its facts itself."""


OnCorrection = Callable[[TurnView, Speaker, str, str | None], None]
"""Is given a follow-up that corrects the answer, and the fact that the judge read in it, if any."""


class _Share(NamedTuple):
    """What one call may see."""

    subject: Subject
    shown: list[Offered]
    unshown: list[Offered]


@dataclass
class Rereader:
    asker: Asker
    ledger: Ledger
    unstored: UnstoredTexts

    def answer(self, view: TurnView, question: str, text: str) -> None:
        """What the judge is not asked about, or cannot say, keeps its reading by words."""
        shares, complete = self._shares(view)
        if not complete:  # the answer may quote a memory that has been deleted
            return
        used = {key: set(signal.used or ()) for key, signal in view.signals.items()}
        missed: dict[str, list[str]] = {}
        answered = []
        for subject, shown, unshown in shares:
            given = _texts(shown, MOST_MEMORIES)
            others = _texts([each for each in unshown if each.text not in given], MOST_UNSHOWN)
            if (reading := self.asker.read(subject, question, given, others, text, None)) is None:
                continue
            answered.append(reading.answered)
            for each in _with_text(shown, given):
                used.setdefault(each.recall.id, set()).discard(each.id)
            for each in _with_text(shown, [given[at] for at in reading.used]):
                used[each.recall.id].add(each.id)
            for each in _with_text(unshown, [others[at] for at in reading.missed]):
                missed.setdefault(each.recall.id, []).append(each.id)
        if answered:
            findings = Findings(missed, any(answered))
            self.ledger.store_answer(view, text, used, "judge", only_if_current=True, findings=findings)

    def followup(self, view: TurnView, question: str, answer: str, text: str) -> Reading | None:
        """Gives the reading, if it was stored."""
        [(subject, shown, _), *_], _ = self._shares(view)
        reading = self.asker.read(subject, question, _texts(shown, MOST_MEMORIES), [], answer, text)
        if reading is None:
            return None
        stored = self.ledger.store_followup(
            view, text, reading.reaction, "judge", only_if_current=True, fact=reading.fact
        )
        return reading if stored else None

    def _shares(self, view: TurnView) -> tuple[list[_Share], bool]:
        """Divides a turn's candidates among calls. Also says whether every shown text is still known."""
        since, user = time.time(), view.recalls[0].user
        with self.ledger.read() as session:
            shown = [each for r in view.recalls for each in self._offered(session, r, r.shown)]
            # Each search's best come first, so that a limit cuts them all alike.
            ranks = zip_longest(*(self._offered(session, r, _unshown(r)) for r in view.recalls))
            unshown = [each for rank in ranks for each in rank if each]
            scopes = list(dict.fromkeys(each.scope for each in (*shown, *unshown))) or [view.recalls[0].scope]
            groups = _kept_apart(session, scopes, user, {recall.scope for recall in view.recalls})
        shares = []
        for group in groups[:_MOST_CALLS]:
            ours = [[each for each in listed if each.scope in group] for listed in (shown, unshown)]
            ids = [each.id for listed in ours for each in listed]
            shares.append(_Share(Subject(view.recalls[0].source, user or group[0], since, ids, group), *ours))
        return shares, len(shown) == sum(len(recall.shown) for recall in view.recalls)

    def _offered(self, session: Session, recall: RecallRecord, indices: Sequence[int]) -> list[Offered]:
        members, kept = [recall.pool[index] for index in indices], self.unstored.of(recall.id).texts
        stored = recalls.ask_texts(session, recall.source, members)
        gone = recalls.forgotten_ids(session, recall, [member.id for member in members])
        return [
            Offered(recall, index, known)
            for index, member, text in zip(indices, members, stored(), strict=True)
            if member.id not in gone and (known := text or kept.get(member.id))
        ]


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


def _texts(offered: Sequence[Offered], most: int) -> list[str]:
    return list(dict.fromkeys(each.text for each in offered))[:most]


def _with_text(offered: Sequence[Offered], texts: Sequence[str]) -> list[Offered]:
    return [each for each in offered if each.text in texts]
