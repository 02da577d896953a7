"""feedbackbridge, and what it is compared with."""

from collections import defaultdict
from functools import cache, partial
from pathlib import Path

import numpy as np

from feedbackbridge import Bridge
from feedbackbridge._model.records import Member
from feedbackbridge._ranking.features import pool_features
from feedbackbridge._ranking.model import FEATURES

from .vendor import Vendor


class Product:
    """A wrapped Mem0 client with the default configuration, on a new SQLite ledger."""

    def __init__(self, ledger: Path, *, scored: bool, embedder=None) -> None:
        self.bridge = Bridge(ledger, strict=True, embedder=embedder)
        self.wrapped = cache(lambda vendor: self.bridge.wrap(vendor.client(scored=scored)))

    def search(self, vendor: Vendor, query: str) -> list[int]:
        scope = vendor.scope
        self.result = self.wrapped(vendor).search(query, filters={"user_id": scope.name}, top_k=scope.k)
        self.ids = {vendor.index[hit["id"]]: hit["id"] for hit in self.result["results"]}
        return list(self.ids)

    def report(self, helpful: bool, cited: list[int]) -> None:
        self.bridge.outcome(self.result, helpful, memory_ids=[self.ids[each] for each in cited] or None)


class VendorOrder:
    def __init__(self, *, scored: bool) -> None:
        self.scored = scored

    def search(self, vendor: Vendor, query: str) -> list[int]:
        hits = vendor.hits(query, scored=self.scored)
        order = np.argsort(-self.scores(vendor, query, hits), kind="stable") if hits else []
        self.shown = [hits[n][0] for n in order[: vendor.scope.k]]
        return self.shown

    def scores(self, vendor, query, hits):
        return -np.arange(len(hits))

    def report(self, helpful: bool, cited: list[int]) -> None:
        """It does not learn."""


class TextOnly(VendorOrder):
    """The control: our text features at their starting weights, and no feedback at all."""

    def scores(self, vendor, query, hits):
        pool = [Member("", "", "", score if self.scored else None, False) for _, score in hits]
        features = pool_features(query, pool, [vendor.scope.memories[memory] for memory, _ in hits])
        return sum(each.prior * features[each.name] for each in FEATURES if each.name in features)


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
    "Cognee rule": [partial(PublishedRule, partial(_weighted, each), 0.1) for each in (0.1, 0.2, 0.4)],
    "Mnemoverse rule": [partial(PublishedRule, partial(_multiplied, each), 0.3) for each in (0.1, 0.3, 0.5)],
    "MemRL rule": [partial(PublishedRule, partial(_standardised, each), 0.3) for each in (2, 10)],
}
