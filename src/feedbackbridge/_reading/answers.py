"""Reads an answer or a follow-up by its words, stores the signal, and has the judge read it again later."""

import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from .._learning.readings import Findings
from .._ledger import Ledger, owners, recalls
from .._ledger.database import Session
from .._ledger.feedback.signals import TurnView
from .._ledger.judging.replies import Subject
from .._model.records import RecallRecord, Sender
from .._model.say import UNGRANTED, Address, Trust
from .._model.text import rater_tag
from .._model.validation import check_text
from .._model.values import AnswerSignal, FollowupSignal
from .._runtime.telemetry import RareWarnings, cause_of, count, span
from .._turns.texts import MOST_UNSHOWN, TurnTexts
from .._turns.turns import make_known
from ..errors import UnknownTargetError
from .judge.asking import MOST_MEMORIES, Asker
from .words.followups import reaction_to
from .words.uses import Meanings, used_memories

MAX_MESSAGE = 100_000
_BARE_THANKS = 12  # bytes, which leave no room for anything but the thanks
_MOST_CALLS = 4  # of the judge, for one answer that was shown the memories of several people


class Speaker(NamedTuple):
    """Who wrote a follow-up."""

    name: str
    trust: float
    told_the_vendor: bool = False
    """The message came through a write, from which the vendor takes its facts itself."""


class _Offered(NamedTuple):
    """A candidate of one of a turn's recalls."""

    recall_id: str
    id: str
    scope: str
    text: str


_Share = tuple[Subject, list[_Offered], list[_Offered]]
"""What one call of the judge may see: whose it is, what was shown, and the next best."""
OnCorrection = Callable[[TurnView, Speaker, str, str | None], None]
"""Is given a follow-up that corrects the answer, and the fact that the judge read in it, if any."""


@dataclass(kw_only=True)
class Answers:
    """Takes `targets`: the ids of the recalls or turns that one answer was written from."""

    ledger: Ledger
    texts: TurnTexts
    trust: Trust
    meanings: Meanings | None
    judge: Asker | None
    judge_share: float
    on_correction: OnCorrection

    def __post_init__(self) -> None:
        self._warnings = RareWarnings()

    def record_answer(
        self, targets: Sequence[str], text: str, rater: str | None = None, trust: float | None = None
    ) -> AnswerSignal:
        check_text("The answer", text, MAX_MESSAGE)
        with span("answer") as attributes:
            view, _ = self._sent(targets, rater, trust)
            if not text.strip():  # such as a message that only calls a tool
                return AnswerSignal(used=())
            shown = [(recall_id, key) for recall_id, texts in view.texts.items() for key in texts]
            ids, texts = [key for _, key in shown], [view.texts[at][key] or "" for at, key in shown]
            question = self.texts.question(view)
            found = used_memories(question, text, texts, ids, self.meanings and self._added_meaning)
            used = _by_recall(view, [shown[at] for at in found])
            attributes.update(shown=len(shown), used=len(found))
            if len(used) < len(view.recalls):
                self._warnings.warn(
                    "An answer could not be compared with memories whose text is not known. Under "
                    "store_text=False, record it in the process that searched, or have it cite their ids."
                )
            for recall in view.recalls:
                self.texts.unstored(recall.id).answer = text
            if self.ledger.store_answer(view, text, used):
                count("signals", kind="answer")
                self._judge_later(targets, view, partial(self._judge_answer, text))
        return AnswerSignal(used=tuple(dict.fromkeys(ids[at] for at in found)))

    def record_followup(
        self,
        targets: Sequence[str],
        text: str,
        rater: str | None = None,
        trust: float | None = None,
        *,
        written_by: str | None = None,
    ) -> FollowupSignal:
        """`written_by` is for a message taken from a write: whose it is, or empty if nobody can tell."""
        check_text("The follow-up", text, MAX_MESSAGE)
        with span("followup"):
            view, speaker = self._sent(targets, rater, trust)
            reaction = reaction_to(view.answer, text)
            if text.strip() and self.ledger.store_followup(view, text, reaction):
                count("signals", kind="followup")
                if reaction != "positive" or len(text.encode(errors="replace")) > _BARE_THANKS:
                    speaker = speaker if written_by is None else self._writer(view, written_by)
                    self._judge_later(targets, view, partial(self._judge_followup, text, speaker))
        return FollowupSignal(reaction=reaction)

    def judge_again(self, target: str) -> None:
        """Queues what the judge has not read of a turn, such as after a program was stopped."""
        view = self.texts.view(target)
        if view.answer and not all(signal.judged for signal in view.signals.values()):
            self._judge_later([target], view, partial(self._judge_answer, view.answer))
        if view.followup and len(view.followup.encode(errors="replace")) > _BARE_THANKS:
            speaker = self._writer(view, "")
            self._judge_later([target], view, partial(self._judge_followup, view.followup, speaker))

    def flush(self, timeout: float) -> None:
        if self.judge:
            self.judge.flush(timeout)

    def close(self) -> None:
        if self.judge:
            self.judge.close()

    def _sent(
        self, targets: Sequence[str], rater: str | None, stated: float | None
    ) -> tuple[TurnView, Speaker]:
        """The words are the turn's user's, unless someone without full trust sends them as their own."""
        for target in targets:
            make_known(self.ledger, target)
        view = self.texts.view(*targets)
        user = _user_of(view)
        name = user if rater is None else rater
        trust = self.trust.of(name, stated)
        if trust >= 1 and user not in ("", name):
            # A trusted sender only passes on what a user's own questions brought about.
            name, trust = user, self.trust.of(user)
        sender = Sender(rater_tag(name) if trust < 1 else 0, trust)
        return view._replace(sender=sender), Speaker(name, trust)

    def _writer(self, view: TurnView, written_by: str) -> Speaker:
        name = _user_of(view) or written_by
        return Speaker(name, self.trust.of(name) if name else UNGRANTED, told_the_vendor=True)

    def _added_meaning(self, query: str, answer: str, texts: Sequence[str]) -> Sequence[float]:
        assert self.meanings is not None
        try:
            return self.meanings(query, answer, texts)
        except Exception as error:
            self._warnings.warn(f"Could not embed an answer, and read it by its words: {cause_of(error)}")
            return [0.0] * len(texts)

    def _judge_later(
        self, targets: Sequence[str], view: TurnView, job: Callable[[Asker, TurnView], None]
    ) -> None:
        # These stay this user's, if another takes the same id.
        addresses = [Address(each, _user_of(view), exact=True) for each in targets]

        def run(judge: Asker) -> None:
            with suppress(UnknownTargetError):
                # Read again, so that the judge is sent nothing that has been erased meanwhile.
                if (now := self.texts.view(*addresses)).recalls:
                    job(judge, now)

        # By the id, so that a turn's answer and its follow-up are both judged, or neither is.
        if self.judge and zlib.crc32(view.recalls[0].id.encode()) / 2**32 < self.judge_share:
            self.judge.later(partial(run, self.judge))

    def _judge_answer(self, text: str, judge: Asker, view: TurnView) -> None:
        """What the judge is not asked about, or cannot say, keeps its reading by words."""
        shares, complete = self._shares(view)
        if not complete:  # the answer may quote a memory that has been deleted
            return
        used = {key: set(signal.used or ()) for key, signal in view.signals.items()}
        missed: dict[str, list[str]] = {}
        question, answered = self.texts.question(view), []
        for subject, shown, unshown in shares:
            given = _texts(shown, MOST_MEMORIES)
            others = _texts([each for each in unshown if each.text not in given], MOST_UNSHOWN)
            if (reading := judge.read(subject, question, given, others, text, None)) is None:
                continue
            answered.append(reading.answered)
            for each in _with_text(shown, given):
                used.setdefault(each.recall_id, set()).discard(each.id)
            for each in _with_text(shown, [given[at] for at in reading.used]):
                used[each.recall_id].add(each.id)
            for each in _with_text(unshown, [others[at] for at in reading.missed]):
                missed.setdefault(each.recall_id, []).append(each.id)
        if answered:
            findings = Findings(missed, any(answered))
            self.ledger.store_answer(view, text, used, "judge", findings=findings)

    def _judge_followup(self, text: str, speaker: Speaker, judge: Asker, view: TurnView) -> None:
        [(subject, shown, _), *_], _ = self._shares(view)
        question, given = self.texts.question(view), _texts(shown, MOST_MEMORIES)
        if (reading := judge.read(subject, question, given, [], view.answer or "", text)) is None:
            return
        stored = self.ledger.store_followup(view, text, reading.reaction, "judge", fact=reading.fact)
        if stored and reading.reaction == "correction":
            self.on_correction(view, speaker, text, reading.fact)

    def _shares(self, view: TurnView) -> tuple[list[_Share], bool]:
        """Divides a turn's candidates among calls. Also says whether every shown text is still known."""
        since, first = time.time(), view.recalls[0]
        with self.ledger.read() as session:
            shown = [each for recall in view.recalls for each in self._offered(session, recall, recall.shown)]
            # Each search's best come first, so that a limit cuts them all alike.
            ranks = zip_longest(*(self._offered(session, each, _unshown(each)) for each in view.recalls))
            unshown = [each for rank in ranks for each in rank if each]
            scopes = list(dict.fromkeys(each.scope for each in (*shown, *unshown))) or [first.scope]
            groups = _kept_apart(session, scopes, first.user, {recall.scope for recall in view.recalls})
        shares = []
        for group in groups[:_MOST_CALLS]:
            ours, others = ([each for each in listed if each.scope in group] for listed in (shown, unshown))
            ids = [each.id for each in ours + others]
            shares.append((Subject(first.source, first.user or group[0], since, ids, group), ours, others))
        return shares, len(shown) == sum(len(recall.shown) for recall in view.recalls)

    def _offered(self, session: Session, recall: RecallRecord, indices: Sequence[int]) -> list[_Offered]:
        members, kept = [recall.pool[index] for index in indices], self.texts.unstored(recall.id).texts
        stored = recalls.ask_texts(session, recall.source, members)
        gone = recalls.forgotten_ids(session, recall, [member.id for member in members])
        return [
            _Offered(recall.id, member.id, member.scope, known)
            for member, text in zip(members, stored(), strict=True)
            if member.id not in gone and (known := text or kept.get(member.id))
        ]


def _user_of(view: TurnView) -> str:
    return next((recall.user for recall in view.recalls if recall.user), "")


def _by_recall(view: TurnView, found: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    """Leaves out a recall whose texts are all unknown, since finding no use of them proves nothing."""
    used: dict[str, list[str]] = {
        key: [] for key, texts in view.texts.items() if any(texts.values()) or not texts
    }
    for recall_id, memory_id in found:
        used.setdefault(recall_id, []).append(memory_id)
    return used


def _texts(offered: Sequence[_Offered], most: int) -> list[str]:
    return list(dict.fromkeys(each.text for each in offered))[:most]


def _with_text(offered: Sequence[_Offered], texts: Sequence[str]) -> list[_Offered]:
    return [each for each in offered if each.text in texts]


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
    nobodys = [scope for scope in others[:_MOST_CALLS] if not owners.has_had_a_turn(session, scope)]
    shared = [scope for scope in nobodys[:1] if scope in searched or (len(nobodys) == 1 and "" in searched)]
    return [[user, *shared], *([scope] for scope in others if scope not in shared)]
