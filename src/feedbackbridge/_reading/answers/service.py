"""Reads an answer or a follow-up by its words, stores the signal, and has the judge read it again later."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..._learning.ranking import rater_tag
from ..._ledger import Ledger
from ..._ledger.feedback.signals import TurnView
from ..._ledger.searching import recalls
from ..._model.records import RecallRecord, Sender
from ..._model.say import UNGRANTED, Address, Trust
from ..._model.validation import check_text
from ..._model.values import AnswerSignal, FollowupSignal
from ..._runtime.telemetry import RareWarnings, cause_of, count, span
from ..._turns.turns import make_known
from ...errors import UnknownTargetError
from ..judge.asking import Asker
from ..words.answers import used_memories
from ..words.followups import reaction_to
from ..words.meanings import Meanings
from .rereading import OnCorrection, Rereader, Speaker
from .unstored import Texts, UnstoredTexts

MAX_MESSAGE = 100_000
_BARE_THANKS = 12  # bytes, which leave no room for anything but the thanks


class _Shown(NamedTuple):
    recall_id: str
    memory_id: str
    text: str


@dataclass(kw_only=True)
class SignalService:
    """Takes `targets`: the ids of the recalls or turns that one answer was written from."""

    ledger: Ledger
    meanings: Meanings | None
    judge: Asker | None
    judge_share: float
    unstored: UnstoredTexts
    trust: Trust
    on_correction: OnCorrection | None = None

    def __post_init__(self) -> None:
        self._warnings = RareWarnings()

    def record_answer(
        self, targets: Sequence[str], text: str, rater: str | None = None, trust: float | None = None
    ) -> AnswerSignal:
        check_text("The answer", text, MAX_MESSAGE)
        with span("answer") as attributes:
            targets, view = self._sent(targets, rater, trust)
            if not text.strip():  # such as a message that only calls a tool
                return AnswerSignal(used=())
            shown = self._shown(view)
            texts, ids = [each.text for each in shown], [each.memory_id for each in shown]
            found = used_memories(self._query(view), text, texts, ids, self.meanings and self._added_meaning)
            used = _by_recall(view, shown, found)
            attributes.update(shown=len(shown), used=len(found))
            if len(used) < len(view.recalls):
                self._warnings.warn(
                    "An answer could not be compared with memories whose text is not known. Under "
                    "store_text=False, record it in the process that searched, or have it cite their ids."
                )
            self.unstored.keep_answer(view, text)
            if self.ledger.store_answer(view, text, used):
                count("signals", kind="answer")
                self._judge_later(view, partial(self._judge_answer, targets, text))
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
            targets, view = self._sent(targets, rater, trust)
            reaction = reaction_to(self._answer(view), text)
            if text.strip() and self.ledger.store_followup(view, text, reaction):
                count("signals", kind="followup")
                if reaction != "positive" or len(text.encode(errors="replace")) > _BARE_THANKS:
                    speaker = self._speaker(view, rater, trust, written_by)
                    self._judge_later(view, partial(self._judge_followup, targets, text, speaker))
        return FollowupSignal(reaction=reaction)

    def judge_again(self, target: str) -> None:
        """Queues what the judge has not read of a turn, such as after a program was stopped."""
        targets, view = self._sent([target], None, None)
        if view.answer and not all(signal.judged for signal in view.signals.values()):
            self._judge_later(view, partial(self._judge_answer, targets, view.answer))
        if view.followup and len(view.followup.encode(errors="replace")) > _BARE_THANKS:
            speaker = self._speaker(view, None, None, "")
            self._judge_later(view, partial(self._judge_followup, targets, view.followup, speaker))

    def flush(self, timeout: float) -> None:
        if self.judge:
            self.judge.flush(timeout)

    def close(self) -> None:
        if self.judge:
            self.judge.close()

    def _sent(
        self, targets: Sequence[str], rater: str | None, stated: float | None
    ) -> tuple[list[Address], TurnView]:
        """Gives the view with its sender, and targets that stay this user's if another takes the same id."""
        view = self._view(targets)
        user = next((recall.user for recall in view.recalls if recall.user), "")
        name = user if rater is None else rater
        trust = self.trust.of(name, stated)
        if trust >= 1 and user not in ("", name):
            # A trusted sender only passes on what a user's own questions brought about.
            name, trust = user, self.trust.of(user)
        sender = Sender(rater_tag(name) if trust < 1 else 0, trust)
        return [Address(each, user, exact=True) for each in targets], view._replace(sender=sender)

    def _speaker(
        self, view: TurnView, rater: str | None, stated: float | None, written_by: str | None
    ) -> Speaker:
        """The words are the turn's user's, unless someone without full trust sends them as their own."""
        user = next((recall.user for recall in view.recalls if recall.user), "")
        if written_by is not None:
            name = user or written_by
            return Speaker(name, self.trust.of(name) if name else UNGRANTED, told_the_vendor=True)
        name = user if rater is None else rater
        trust = self.trust.of(name, stated)
        return (
            Speaker(user, self.trust.of(user))
            if trust >= 1 and user not in ("", name)
            else Speaker(name, trust)
        )

    def _added_meaning(self, query: str, answer: str, texts: Sequence[str]) -> Sequence[float]:
        assert self.meanings is not None
        try:
            return self.meanings(query, answer, texts)
        except Exception as error:
            self._warnings.warn(f"Could not embed an answer, and read it by its words: {cause_of(error)}")
            return [0.0] * len(texts)

    # The judge reads the ledger again, so that it is sent nothing that has been erased meanwhile.

    def _judge_later(self, view: TurnView, job: Callable[[Rereader], None]) -> None:
        def run(judge: Asker) -> None:
            with suppress(UnknownTargetError):
                job(Rereader(judge, self.ledger, self.unstored))

        # By the id, so that a turn's answer and its follow-up are both judged, or neither is.
        if self.judge and zlib.crc32(view.recalls[0].id.encode()) / 2**32 < self.judge_share:
            self.judge.later(partial(run, self.judge))

    def _judge_answer(self, targets: Sequence[str], text: str, rereader: Rereader) -> None:
        if (view := self._view(targets)).recalls:
            rereader.answer(view, self._query(view), text)

    def _judge_followup(
        self, targets: Sequence[str], text: str, speaker: Speaker, rereader: Rereader
    ) -> None:
        if (view := self._view(targets)).recalls:
            reading = rereader.followup(view, self._query(view), self._answer(view) or "", text)
            if reading and reading.reaction == "correction" and self.on_correction:
                self.on_correction(view, speaker, text, reading.fact)

    # What the turn showed

    def _view(self, targets: Sequence[str]) -> TurnView:
        for target in targets:
            make_known(self.ledger, target)
        view, *others = map(self.ledger.turn_view, targets)
        for other in others:
            view = view._replace(
                recalls=[*view.recalls, *other.recalls],
                texts={**view.texts, **other.texts},
                signals={**view.signals, **other.signals},
                votes=view.votes + other.votes,
            )
        return view

    def _shown(self, view: TurnView) -> list[_Shown]:
        kept = {recall.id: self._kept(recall).texts for recall in view.recalls}
        return [
            _Shown(recall_id, memory_id, text or kept[recall_id].get(memory_id, ""))
            for recall_id, texts in view.texts.items()
            for memory_id, text in texts.items()
        ]

    def _query(self, view: TurnView) -> str:
        return "\n".join(
            dict.fromkeys(each.query or self.unstored.of(each.id).query or "" for each in view.recalls)
        )

    def _answer(self, view: TurnView) -> str | None:
        kept = [self._kept(recall).answer for recall in view.recalls]
        return view.answer or (kept[0] if kept and all(kept) else None)

    def _kept(self, recall: RecallRecord) -> Texts:
        """What this process has of the recall, less deleted memories and an answer that may quote them."""
        kept = self.unstored.of(recall.id)
        if not kept.texts:
            return kept
        with self.ledger.read() as session:
            gone = recalls.forgotten_ids(session, recall)
        texts = {memory_id: text for memory_id, text in kept.texts.items() if memory_id not in gone}
        return Texts(kept.query, texts, None if gone else kept.answer)


def _by_recall(view: TurnView, shown: Sequence[_Shown], found: Sequence[int]) -> dict[str, list[str]]:
    """Leaves out a recall whose texts are all unknown, since finding no use of them proves nothing."""
    readable = {each.recall_id for each in shown if each.text}
    used: dict[str, list[str]] = {
        key: [] for key, texts in view.texts.items() if key in readable or not texts
    }
    for at in found:
        used.setdefault(shown[at].recall_id, []).append(shown[at].memory_id)
    return used
