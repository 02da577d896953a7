"""Fine-tunes a cross-encoder on the bridge's training export, and plugs it back in as the reranker.

It replays the first scope of a stream, in the format that benchmarks/interleaving.py describes. With a ledger
of your own, you need only `export_training` and `fine_tune`. Install requirements.txt in a new environment.
"""

import argparse
import gzip
import json
import random
import tempfile
from pathlib import Path

from datasets import Dataset
from sentence_transformers.cross_encoder import (
    CrossEncoder,
    CrossEncoderTrainer,
    CrossEncoderTrainingArguments,
    losses,
)

from feedbackbridge import Bridge, Candidate, insights

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
DEPTH = 10


def fine_tune(model: CrossEncoder, pairs: Path, folder: Path) -> None:
    settings = CrossEncoderTrainingArguments(
        output_dir=str(folder),
        num_train_epochs=1,
        per_device_train_batch_size=16,
        learning_rate=3e-5,
        save_strategy="no",
        report_to="none",
    )
    examples = Dataset.from_json(str(pairs), cache_dir=str(folder))
    loss = losses.BinaryCrossEntropyLoss(model)
    CrossEncoderTrainer(model=model, args=settings, train_dataset=examples, loss=loss).train()


def hits(bridge: Bridge, scope: dict, queries: list[dict], *, rate: bool = False) -> list[bool]:
    """Says for each query whether a right memory was shown. With `rate`, also tells the bridge which."""
    found = []
    for query in queries:
        pool = [Candidate(str(n), scope["memories"][n], score) for n, score in query["candidates"][:DEPTH]]
        recall = bridge.rank(query["text"], pool, scope=scope["scope"], k=scope["k"])
        good = [item.id for item in recall.items if int(item.id) in query["relevant"]]
        if rate:
            bridge.outcome(recall, bool(good), memory_ids=good or None)
        found.append(bool(good))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", type=Path)
    parser.add_argument("--earlier", type=int, default=500, help="queries to collect outcomes on")
    parser.add_argument("--later", type=int, default=250, help="other queries, to measure on")
    parser.add_argument("--save", metavar="FOLDER", help="where to keep the fine-tuned model")
    options = parser.parse_args()
    with (gzip.open if options.stream.suffix == ".gz" else open)(options.stream, "rb") as file:
        scope = json.loads(file.readline())
    if not 0 < options.later < options.earlier + options.later <= len(scope["queries"]):
        parser.error(f"--earlier and --later must be above 0, and add up to at most {len(scope['queries'])}")
    queries = random.Random(0).sample(scope["queries"], options.earlier + options.later)
    earlier, later = queries[: options.earlier], queries[options.earlier :]

    with tempfile.TemporaryDirectory() as scratch:
        folder, model = Path(scratch), CrossEncoder(MODEL)

        def measure(name: str, reranker: CrossEncoder | None) -> list[bool]:
            # A new ledger, so that only the reranker can make a difference.
            with Bridge(folder / f"{name}.db", strict=True, reranker=reranker, reranker_timeout=60) as fresh:
                found = hits(fresh, scope, later)
            print(f"{name}: hit@{scope['k']} {sum(found) / len(found):.1%}", flush=True)
            return found

        with Bridge(folder / "rated.db", strict=True) as bridge:
            hits(bridge, scope, earlier, rate=True)
            written = insights.export_training(bridge, folder / "pairs.jsonl", form="pairs", weak=True)
        print(f"{written:,} labelled pairs", flush=True)
        measure("the vendor's order", None)
        before = measure("the cross-encoder as published", model)
        fine_tune(model, folder / "pairs.jsonl", folder / "training")
        changes = [new - old for new, old in zip(measure("fine-tuned", model), before, strict=True)]
        print(f"Fine-tuning won {changes.count(1)} of the later queries, and lost {changes.count(-1)}.")
    if options.save:
        model.save_pretrained(options.save)


if __name__ == "__main__":
    main()
