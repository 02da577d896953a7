"""Keeps the texts of the newest recalls in memory, so that answers can be read under `store_text=False`."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..._ledger.feedback.signals import TurnView
from ..._model.records import RecallRecord
from ..._model.values import Candidate

MOST_UNSHOWN = 40
"""How many of the candidates that were not shown a judge is given with an answer."""

_KEPT = 1024


@dataclass
class Texts:
    query: str | None = None
    texts: Mapping[str, str] = field(default_factory=dict)
    """Of the shown memories and the next best, by id."""
    answer: str | None = None


class UnstoredTexts:
    """It is only ever asked for recalls that the ledger still has, so an erased one cannot be reached."""

    def __init__(self) -> None:
        self._by_recall: OrderedDict[str, Texts] = OrderedDict()

    def keep(self, recall: RecallRecord, query: str, candidates: Sequence[Candidate]) -> None:
        kept = [*recall.shown, *recall.order[: len(recall.shown) + MOST_UNSHOWN]]
        self._by_recall[recall.id] = Texts(query, {candidates[at].id: candidates[at].text for at in kept})
        with suppress(KeyError):  # another thread got there first
            while len(self._by_recall) > _KEPT:
                self._by_recall.popitem(last=False)

    def keep_answer(self, view: TurnView, answer: str) -> None:
        for recall in view.recalls:
            self.of(recall.id).answer = answer

    def of(self, recall_id: str) -> Texts:
        return self._by_recall.get(recall_id) or Texts()
