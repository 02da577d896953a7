"""Gives what a turn asked, showed and answered. Under `store_text=False`, only this process knows that."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cachetools import FIFOCache

from .._ledger import Ledger, recalls
from .._ledger.feedback.signals import TurnView
from .._model.records import RecallRecord
from .._model.values import Candidate
from .._runtime.workers import PerProcess

MOST_UNSHOWN = 40
"""How many of the candidates that were not shown a judge is given with an answer."""

_KEPT_RECALLS = 1024


@dataclass
class Unstored:
    query: str | None = None
    texts: Mapping[str, str] = field(default_factory=dict)
    """Of the shown memories and the next best, by id."""
    answer: str | None = None


class TurnTexts(PerProcess):
    """It is only ever asked for recalls that the ledger still has, so an erased one cannot be reached."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self._ledger = ledger
        self._by_recall = FIFOCache[str, Unstored](_KEPT_RECALLS)

    def _reset(self) -> None:
        self._lock = threading.Lock()

    def keep(self, recall: RecallRecord, query: str, candidates: Sequence[Candidate]) -> None:
        kept = [*recall.shown, *recall.order[: len(recall.shown) + MOST_UNSHOWN]]
        texts = {candidates[at].id: candidates[at].text for at in kept}
        with self._lock:
            self._by_recall[recall.id] = Unstored(query, texts)

    def unstored(self, recall_id: str) -> Unstored:
        with self._lock:
            return self._by_recall.get(recall_id) or Unstored()

    def question(self, view: TurnView) -> str:
        queries = (each.query or self.unstored(each.id).query or "" for each in view.recalls)
        return "\n".join(dict.fromkeys(queries))

    def view(self, *targets: str) -> TurnView:
        """Joins the views of some recalls or turns, and fills in the texts that the ledger does not keep."""
        view, *others = map(self._ledger.turn_view, targets)
        for other in others:
            view = view._replace(
                recalls=[*view.recalls, *other.recalls],
                texts={**view.texts, **other.texts},
                signals={**view.signals, **other.signals},
                votes=view.votes + other.votes,
            )
        kept = {recall.id: self._undeleted(recall) for recall in view.recalls}
        answers = [each.answer for each in kept.values()]
        return view._replace(
            texts={
                recall_id: {key: text or kept[recall_id].texts.get(key) for key, text in texts.items()}
                for recall_id, texts in view.texts.items()
            },
            answer=view.answer or (answers[0] if answers and all(answers) else None),
        )

    def _undeleted(self, recall: RecallRecord) -> Unstored:
        """Leaves out deleted memories, and an answer that may quote them."""
        kept = self.unstored(recall.id)
        if not kept.texts:
            return kept
        with self._ledger.read() as session:
            gone = recalls.forgotten_ids(session, recall)
        texts = {memory_id: text for memory_id, text in kept.texts.items() if memory_id not in gone}
        return Unstored(kept.query, texts, None if gone else kept.answer)
