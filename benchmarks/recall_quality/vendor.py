"""Real open-source Mem0's answers for a scope, and a client that serves them again."""

import copy
import hashlib
import json
import tempfile
from pathlib import Path

from feedbackbridge.local import local_mem0

from .datasets import Scope

DEPTH = 30


def cache_file(scope: Scope, cache: Path) -> Path:
    """Names the file after the scope's texts, so that other data never gets these answers."""
    texts = json.dumps([scope.memories, [query.text for query in scope.queries]])
    return cache / f"{scope.name}-{hashlib.sha256(texts.encode()).hexdigest()[:12]}.json"


def ask_mem0(scope: Scope, advance) -> dict[str, list[tuple[int, float]]]:
    """Gives each query's hits: indices into the scope's memories, with their scores."""
    index, hits = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        mem0 = local_mem0(folder, in_memory=True)
        for n, text in enumerate(scope.memories):
            [added] = mem0.add(text, user_id=scope.name, infer=False)["results"]
            index[added["id"]] = n
            advance()
        for query in scope.queries:
            found = mem0.search(query.text, filters={"user_id": scope.name}, top_k=DEPTH)
            hits[query.text] = [(index[hit["id"]], hit["score"]) for hit in found["results"]]
            advance()
    return hits


class Vendor:
    """Mem0 answers each query once, and repeats come from the cache: its answers never change."""

    def __init__(self, scope: Scope, cache: Path, advance) -> None:
        self.scope, path = scope, cache_file(scope, cache)
        if not path.exists():
            unfinished = path.with_suffix(".part")
            unfinished.write_text(json.dumps({"memories": scope.memories, "hits": ask_mem0(scope, advance)}))
            unfinished.replace(path)
        self._hits = json.loads(path.read_bytes())["hits"]
        scores = path.with_suffix(".scores")
        self.reranked = json.loads(scores.read_bytes()) if scores.exists() else None
        """For each query, the cross-encoder's score of each hit, once `cross_encoder.py` has been run."""

    def client(self, mem0, *, scored: bool):
        """Gives a copy of a `mem0.Memory` to wrap. Of a transcript, it searches for the last message."""

        def search(query, *, filters, top_k):
            hits, texts = self._hits[query.rpartition("\nUser: ")[2]][:top_k], self.scope.memories
            return {
                "results": [
                    {"id": f"{self.scope.name}/{n}", "memory": texts[n], "score": score if scored else None}
                    | filters
                    for n, score in hits
                ]
            }

        client = copy.copy(mem0)
        client.search = search
        return client

    def cross_encoder_scores(self, query: str) -> list[float]:
        """Hits beyond the depth that was scored come after the others, in Mem0's order."""
        scores = self.reranked[query]
        return scores + [min(scores) - 0.01 * n for n in range(1, len(self._hits[query]) - len(scores) + 1)]

    def hits(self, query: str, *, scored: bool) -> list[tuple[int, float]]:
        """Without scores, a rule that needs them gets ones that fall evenly with position."""
        return [
            (memory, score if scored else 1 - n / (2 * DEPTH))
            for n, (memory, score) in enumerate(self._hits[query])
        ]
