"""What does the model get, for how many characters? Replays streams with answers, no ratings and no judge.

Compares our page with the vendor's at a small size and at Mem0's default of 20, and `trim` with two cuts that
need no learning: a smaller `top_k`, and a cut at the largest gap in the vendor's scores. `benchmarks.streams`
describes the files.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from feedbackbridge import Bridge, Candidate

from . import streams

DEFAULT_PAGE = 20


class Turn(NamedTuple):
    found: list[Candidate]
    shown: list[Candidate]
    relevant: set[str]

    def hits(self, page: Sequence[Candidate]) -> bool:
        return any(each.id in self.relevant for each in page)


class Point(NamedTuple):
    characters: float
    """In percent of those on the vendor's default page."""
    hits: float


def replay(scopes: list[dict], seed: int, k: int, *, trim: bool) -> Iterator[Turn]:
    """Gives the second half of each scope's turns."""
    order, draw = random.Random(seed), random.Random(f"reader {seed}")
    with (
        tempfile.TemporaryDirectory() as folder,
        Bridge(Path(folder, "ledger.db"), strict=True, trim=trim) as bridge,
    ):
        for scope in scopes:
            queries = order.sample(scope["queries"], len(scope["queries"]))
            for number, query in enumerate(queries):
                found = streams.candidates(scope, query)
                recall = bridge.rank(query["text"], found, scope=scope["scope"], k=k)
                bridge.record_answer(recall, streams.answer("careful", scope, query, recall, draw))
                if number >= len(queries) // 2:
                    yield Turn(found, recall.items, {*map(str, query["relevant"])})


def point(turns: Sequence[Turn], pages: Sequence[Sequence[Candidate]]) -> Point:
    default = sum(len(each.text) for turn in turns for each in turn.found[:DEFAULT_PAGE])
    characters = sum(len(each.text) for page in pages for each in page)
    return Point(100 * characters / default, 100 * fmean(map(Turn.hits, turns, pages)))


def ours(turns: Sequence[Turn]) -> Point:
    return point(turns, [turn.shown for turn in turns])


def top(turns: Sequence[Turn], k: int) -> Point:
    return point(turns, [turn.found[:k] for turn in turns])


def before_largest_gap(found: Sequence[Candidate]) -> Sequence[Candidate]:
    page = found[:DEFAULT_PAGE]
    return page[: max(range(1, len(page)), key=lambda n: page[n - 1].score - page[n].score, default=1)]


def against_the_vendor(turns: Sequence[Turn], k: int) -> str:
    gains = [100 * (turn.hits(turn.shown) - turn.hits(turn.found[:k])) for turn in turns]
    margin, size = 1.96 * stdev(gains) / len(gains) ** 0.5, ours(turns).characters / top(turns, k).characters
    return f"{fmean(gains):+.1f} ±{margin:.1f} at {size:.0%}"


def draw_panel(axes, name: str, small: list[Turn], whole: list[Turn], trimmed: list[Turn]) -> None:
    curve = [top(whole, k) for k in range(1, DEFAULT_PAGE + 1)]
    axes.plot(*zip(*curve, strict=True), ".-", color="grey", label="vendor, top_k of 1 to 20")
    gap = point(whole, [before_largest_gap(turn.found) for turn in whole])
    axes.plot(*gap, "s", color="tab:orange", label="vendor, cut at the largest gap")
    axes.plot(*zip(ours(small), ours(whole), strict=True), "o", label="ours, small page and page of 20")
    axes.plot(*ours(trimmed), "*", color="tab:red", markersize=14, label="ours, page of 20 with trim")
    axes.set(title=name, xlabel="characters, % of the vendor's 20")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("streams", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, metavar="PNG")
    options = parser.parse_args()
    print("| Stream | Small k | Vendor | Ours | Vendor at 20 | Ours | With `trim` | Largest gap |")
    runs = {}
    for path in options.streams:
        name, scopes = path.name.partition(".")[0], streams.load(path)
        k = scopes[0]["k"]
        small, whole, trimmed = runs[name] = [
            list(replay(scopes, options.seed, size, trim=trim))
            for size, trim in ((k, False), (DEFAULT_PAGE, False), (DEFAULT_PAGE, True))
        ]
        cut = [turn._replace(shown=before_largest_gap(turn.found)) for turn in whole]
        cells = [name, k, f"{top(small, k).hits:.1f}", against_the_vendor(small, k)]
        cells += [f"{top(whole, DEFAULT_PAGE).hits:.1f}"]
        cells += [against_the_vendor(turns, DEFAULT_PAGE) for turns in (whole, trimmed, cut)]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    if options.plot:
        from matplotlib.figure import Figure

        figure = Figure((3 * len(runs), 3.8), layout="constrained")
        panels = figure.subplots(1, len(runs), squeeze=False)[0]
        for axes, (name, turns) in zip(panels, runs.items(), strict=True):
            draw_panel(axes, name, *turns)
        panels[0].set_ylabel("pages with a right memory, %")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
        figure.savefig(options.plot, dpi=100)


if __name__ == "__main__":
    main()
