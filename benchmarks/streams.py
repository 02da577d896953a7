"""Reads a stream: a vendor's results for a data set's queries, frozen so that they can be replayed.

A stream is JSON Lines, perhaps gzipped. Each line is a scope: its name in `scope`, `k`, a list of `memories`,
and `queries`. Each query has its `text`, its `candidates` as pairs of a memory's index and a score, the
indices of the `relevant` memories, and perhaps a person's `answer`.
"""

import gzip
import json
import random
from pathlib import Path

from feedbackbridge import Candidate, Recall

from .recall_quality import reader


def load(path: Path) -> list[dict]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            scopes = [json.loads(line) for line in file]
    except (OSError, ValueError) as error:
        raise SystemExit(f"Cannot read the stream {path}: {error}") from None
    for scope in scopes:
        answered = (query for query in scope["queries"] if "answer" in query)
        scope["written"] = {n: query["answer"] for query in answered for n in query["relevant"]}
    return scopes


def candidates(scope: dict, query: dict) -> list[Candidate]:
    return [Candidate(str(n), scope["memories"][n], score) for n, score in query["candidates"]]


def answer(kind: str, scope: dict, query: dict, recall: Recall, draw: random.Random) -> str:
    """Has a simulated reader answer from a page, in a person's words where the data set has them."""
    used = reader.pick(kind, [int(item.id) for item in recall.items], query["relevant"], draw)
    written = query.get("answer") if used in query["relevant"] else scope["written"].get(used)
    return written or reader.write(query["text"], None if used is None else scope["memories"][used], draw)
