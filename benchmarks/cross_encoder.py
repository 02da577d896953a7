"""Adds a cross-encoder's scores to the benchmark's cache. It needs only sentence-transformers."""

import argparse
import json
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder that the benchmark's --cache has filled")
    parser.add_argument("--depth", type=int, default=30, help="score only so many of each query's hits")
    parser.add_argument("--only", default="*", metavar="PATTERN", help="of the scopes' names")
    options = parser.parse_args()
    files = sorted(options.cache.glob(f"{options.only}-*.json"))
    if not files:
        parser.error("the folder holds none of Mem0's answers; run the benchmark with --cache first")
    model = CrossEncoder(MODEL, device="cpu")
    # Weights of 8 bits save time, and hardly change the scores.
    torch.ao.quantization.quantize_dynamic(model.model.bert.encoder, {torch.nn.Linear}, inplace=True)
    for path in files:
        if not path.with_suffix(".scores").exists():
            cached = json.loads(path.read_bytes())
            hits = {query: found[: options.depth] for query, found in cached["hits"].items()}
            path.with_suffix(".scores").write_text(json.dumps(score(model, cached["memories"], hits)))


def score(model: CrossEncoder, memories: list[str], hits: dict[str, list]) -> dict[str, list[float]]:
    pairs = [(query, memories[memory]) for query, found in hits.items() for memory, _ in found]
    # Pairs of one length need no padding.
    lengths = [len(tokens) for tokens in model.tokenizer(pairs)["input_ids"]]
    scores = {}
    for length in sorted(set(lengths)):
        some = [pair for pair, own in zip(pairs, lengths, strict=True) if own == length]
        scores.update(zip(some, model.predict(some, show_progress_bar=False).tolist(), strict=True))
    return {query: [round(scores[query, memories[n]], 3) for n, _ in found] for query, found in hits.items()}


if __name__ == "__main__":
    main()
