"""Asks every query once, and reports outcomes that are simulated from the data set's labels."""

import random
from collections import Counter, defaultdict, deque
from typing import NamedTuple

import numpy as np

from . import reader
from .vendor import Vendor


class Case(NamedTuple):
    name: str
    cites: bool = False
    rated: float = 1.0
    flipped: float = 0.0
    scored: bool = True
    drifts: bool = False
    embeds: bool = False
    answers: bool = False
    transcript: bool = False
    reranks: bool = False


CASES = (
    Case("cited", cites=True),
    Case("sparse", cites=True, rated=0.2),
    Case("thumbs"),
    Case("noisy", flipped=0.2),
    Case("random", flipped=0.5),
    Case("silent", rated=0),
    Case("cited, no scores", cites=True, scored=False),
    Case("thumbs, no scores", scored=False),
    Case("cited, drift", cites=True, drifts=True),
    Case("thumbs, drift", drifts=True),
    Case("thumbs, embedder", embeds=True),
    Case("no ratings", rated=0, answers=True),
    Case("5% thumbs", rated=0.05),
    Case("a transcript as the query", cites=True, transcript=True),
    Case("with reranker", cites=True, reranks=True),
)
_PROMPT = "System: You help our customers. Use the notes that you are given, and say when you do not know."
_EARLIER_EXCHANGES = 3

ANSWER = np.dtype([("query", int), ("progress", float), ("hit", float), ("reciprocal", float)])


def simulate(ranker, vendors: list[Vendor], case: Case, seed: int) -> np.ndarray:
    """One ANSWER for each query. The same seed gives every ranker the same order and the same rater."""
    draw, answers, first = random.Random(seed), [], 0
    for vendor in vendors:
        queries, memories = vendor.scope.queries, vendor.scope.memories
        chat, wording = deque(maxlen=_EARLIER_EXCHANGES), random.Random(f"{seed} {vendor.scope.name}")
        successors = _successors(vendor, draw) if case.drifts else {}
        for asked, index in enumerate(draw.sample(range(len(queries)), len(queries))):
            text, relevant = queries[index]
            progress = asked / len(queries)
            if progress >= 0.5:
                relevant = successors.get(relevant, relevant)
            sent = "\n".join([_PROMPT, *chat, f"User: {text}"]) if case.transcript else text
            shown = ranker.search(vendor, text, sent)
            if case.answers or case.transcript:
                used = reader.pick("careful", shown, relevant, wording)
                reply = reader.write(text, None if used is None else memories[used], wording)
                chat.append(f"User: {text}\nAssistant: {reply}")
                if case.answers:
                    ranker.answer(reply)
            good = [memory for memory in shown if memory in relevant]
            answers.append(
                (first + index, progress, bool(good), 1 / (shown.index(good[0]) + 1) if good else 0)
            )
            rated, flipped = draw.random() < case.rated, draw.random() < case.flipped
            if rated:
                ranker.report(bool(good) != flipped, good if case.cites else [])
        first += len(queries)
    return np.array(answers, ANSWER)


def _successors(vendor: Vendor, draw: random.Random) -> dict[frozenset[int], frozenset[int]]:
    """A third of the right answers pass to the wrong one that Mem0 most often returns in their place."""
    rivals = defaultdict(Counter)
    for text, relevant in vendor.scope.queries:
        hits = vendor.hits(text, scored=True)[:10]
        rivals[relevant].update(memory for memory, _ in hits if memory not in relevant)
    changed = draw.sample(list(rivals), len(rivals) // 3)
    return {each: frozenset(memory for memory, _ in rivals[each].most_common(1)) for each in changed}


def second_half(runs: list[np.ndarray]) -> np.ndarray:
    answers = np.concatenate(runs)
    return answers[answers["progress"] >= 0.5]


def gain(ours: np.ndarray, theirs: np.ndarray, measure: str) -> tuple[float, float, float]:
    """The mean paired difference and its 95% interval, by a bootstrap that keeps a query's runs together."""
    sums, counts = np.bincount(ours["query"], ours[measure] - theirs[measure]), np.bincount(ours["query"])
    sums, counts = sums[counts > 0], counts[counts > 0]
    picks = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[picks].sum(axis=1) / counts[picks].sum(axis=1), [2.5, 97.5])
    return sums.sum() / counts.sum(), low, high
