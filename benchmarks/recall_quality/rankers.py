"""feedbackbridge, and what it is compared with."""

from collections import defaultdict
from functools import cache, partial
from pathlib import Path

import numpy as np

from feedbackbridge import Bridge
from feedbackbridge._learning.features import FEATURES, Pool, match_features
from feedbackbridge._model.records import Member

from .vendor import Vendor


class Product:
    """A wrapped Mem0 client with the default configuration, on a new SQLite ledger."""

    def __init__(self, ledger: Path, mem0, *, scored: bool, embedder=None, reranks: bool = False) -> None:
        reranker = self._cached_scores if reranks else None
        self.bridge = Bridge(ledger, strict=True, embedder=embedder, reranker=reranker, reranker_timeout=60)
        self.wrapped = cache(lambda vendor: self.bridge.wrap(vendor.client(mem0, scored=scored)))

    def search(self, vendor: Vendor, query: str, sent: str) -> list[int]:
        """`sent` is the query as the host passes it on, which may be inside a transcript."""
        scope, self.asking = vendor.scope, (vendor, query)
        self.result = self.wrapped(vendor).search(sent, filters={"user_id": scope.name}, top_k=scope.k)
        self.ids = {int(hit["id"].rpartition("/")[2]): hit["id"] for hit in self.result["results"]}
        return list(self.ids)

    def report(self, helpful: bool, cited: list[int]) -> None:
        self.bridge.outcome(self.result, helpful, memory_ids=[self.ids[each] for each in cited] or None)

    def answer(self, text: str) -> None:
        self.bridge.record_answer(self.result, text)

    def _cached_scores(self, query: str, texts: list[str]) -> list[float]:
        vendor, asked = self.asking
        return vendor.cross_encoder_scores(asked)


class VendorOrder:
    def __init__(self, *, scored: bool) -> None:
        self.scored = scored

    def search(self, vendor: Vendor, query: str, sent: str) -> list[int]:
        hits = vendor.hits(query, scored=self.scored)
        order = np.argsort(-self.scores(vendor, query, hits), kind="stable") if hits else []
        self.shown = [hits[n][0] for n in order[: vendor.scope.k]]
        return self.shown

    def scores(self, vendor, query, hits):
        return -np.arange(len(hits))

    def report(self, helpful: bool, cited: list[int]) -> None:
        """It does not learn."""

    def answer(self, text: str) -> None:
        """It does not read answers."""


class CrossEncoderAlone(VendorOrder):
    def scores(self, vendor, query, hits):
        return np.array(vendor.cross_encoder_scores(query))


class TextOnly(VendorOrder):
    """The control: our text features at their starting weights, and no feedback at all."""

    def scores(self, vendor, query, hits):
        pool = [Member("", "", "", score if self.scored else None, False) for _, score in hits]
        texts = [vendor.scope.memories[memory] for memory, _ in hits]
        rows = match_features(Pool(query, pool, texts, None))
        return [each.prior for each in FEATURES[: len(rows)]] @ rows


class PublishedRule(VendorOrder):
    """One value for each memory, moved a step towards each reward, then mixed with the vendor's score."""

    def __init__(self, mix, step: float, *, scored: bool) -> None:
        super().__init__(scored=scored)
        self.mix, self.step = mix, step
        self.by_scope = defaultdict(lambda: defaultdict(float))

    def scores(self, vendor, query, hits):
        self.values = self.by_scope[vendor.scope.name]
        scores, values = np.array([(score, self.values[memory]) for memory, score in hits]).T
        return self.mix(scores, values, vendor.scope.k)

    def report(self, helpful: bool, cited: list[int]) -> None:
        for memory in self.shown:
            rewarded = memory in cited if cited else helpful
            self.values[memory] += self.step * ((1 if rewarded else -1) - self.values[memory])


def _weighted(influence, scores, values, k):
    return scores + influence * (values - scores)


def _multiplied(alpha, scores, values, k):
    return scores + alpha * scores * values


def _standardised(shortlist, scores, values, k):
    kept = values[: shortlist * k]
    mixed = np.full(len(scores), -np.inf)
    mixed[: len(kept)] = 10 * scores[: len(kept)] + ((kept - kept.mean()) / (kept.std() or 1)).clip(-3, 3)
    return mixed


# Each is reported at whichever of its settings does best in the row.
BASELINES = {
    "Mem0": [VendorOrder],
    "text only": [TextOnly],
    "cross-encoder alone": [CrossEncoderAlone],
    "Cognee rule": [partial(PublishedRule, partial(_weighted, each), 0.1) for each in (0.1, 0.2, 0.4)],
    "Mnemoverse rule": [partial(PublishedRule, partial(_multiplied, each), 0.3) for each in (0.1, 0.3, 0.5)],
    "MemRL rule": [partial(PublishedRule, partial(_standardised, each), 0.3) for each in (2, 10)],
}
