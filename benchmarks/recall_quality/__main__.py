"""Measures recall quality end to end, through a wrapped real Mem0, and prints Markdown tables."""

import argparse
import tempfile
from functools import cache, partial
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from feedbackbridge.local import local_mem0
from tests.support.embedding import text_embedder

from . import datasets, figures
from .rankers import BASELINES, CrossEncoderAlone, Product
from .simulation import CASES, second_half, simulate
from .vendor import Vendor

PLOTTED = ("thumbs", "cited", "cited, drift")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recall_quality", description=__doc__)
    parser.add_argument("--locomo", type=Path, help="locomo10.json or locomo10.zip")
    parser.add_argument("--banking77", type=Path, nargs=2, metavar=("TRAIN", "TEST"), help="its CSV files")
    parser.add_argument("--case", action="append", choices=[case.name for case in CASES])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="where to save the learning curves")
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keeps Mem0's answers, and cross_encoder.py's scores"
    )
    options = parser.parse_args()
    try:
        data = {"BANKING77": datasets.banking77(*options.banking77)} if options.banking77 else {}
        data |= {"LoCoMo": datasets.locomo(options.locomo)} if options.locomo else {}
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"cannot read the data ({error!r}); give the files as they are published")
    if not data:
        parser.error("give --locomo, --banking77, or both")

    cases = [case for case in CASES if not options.case or case.name in options.case]
    with Progress(console=Console(stderr=True)) as progress:
        results = {
            name: measure(name, scopes, cases, options.seeds, options.cache, progress)
            for name, scopes in data.items()
        }
    print(
        f"hit@k, %\n\n{figures.table(results, 'hit')}\n\nMRR@k, %\n\n{figures.table(results, 'reciprocal')}"
    )
    for case in cases:
        if options.plots and case.name in PLOTTED:
            figures.plot(results, case.name, options.plots / f"curve-{case.name.replace(', ', '-')}.png")


def measure(name, scopes, cases, seeds: int, kept: Path | None, progress: Progress) -> dict:
    embed = cache(lambda text: next(iter(text_embedder().embed(text))))
    size = sum(len(scope.memories) + len(scope.queries) for scope in scopes)
    loading = progress.add_task(f"{name}: loading Mem0", total=size)
    running = progress.add_task(f"{name}: replaying", total=len(cases) * seeds)
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        (kept := kept or Path(scratch)).mkdir(parents=True, exist_ok=True)
        vendors = [Vendor(scope, kept, partial(progress.advance, loading)) for scope in scopes]
        progress.update(loading, completed=size)
        mem0 = local_mem0(Path(scratch, "mem0"), in_memory=True)
        has_scores = all(vendor.reranked for vendor in vendors)
        if not has_scores:
            progress.console.print(f"{name}: no cross-encoder scores. Run cross_encoder.py on the --cache.")
        for case in cases:
            if case.reranks and not has_scores:
                continue
            row = results[case.name] = {}
            for baseline, settings in BASELINES.items():
                tries = (
                    [simulate(new(scored=case.scored), vendors, case, seed) for seed in range(seeds)]
                    for new in settings
                    if has_scores or new is not CrossEncoderAlone
                )
                row[baseline] = max(tries, key=lambda runs: second_half(runs)["hit"].mean(), default=[])
            for seed in range(seeds):
                ledger = Path(scratch, f"{case.name} {seed}.db")
                embedder = embed if case.embeds else None
                product = Product(ledger, mem0, scored=case.scored, embedder=embedder, reranks=case.reranks)
                with product.bridge:
                    row.setdefault(figures.OURS, []).append(simulate(product, vendors, case, seed))
                progress.advance(running)
    return results


if __name__ == "__main__":
    main()
