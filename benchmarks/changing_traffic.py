"""How soon does `trim` stop losing needed memories when traffic changes at a stroke?

Replays a stream with answers and no ratings until the page is short, and then changes it. The streams have
the form that `benchmarks.streams` describes. The reader is simulated, and the judge knows the labels.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from feedbackbridge import Bridge, Candidate, Reading

from . import streams
from .recall_quality import reader

PAGE, WINDOW = 20, 200
CHANGES = {
    "subject": "the second stream takes over, with memories and questions of its own",
    "vendor": "the vendor's order becomes random among its results, while its scores look as before",
    "answers": "the needed memory becomes one of the vendor's page at random",
}


class Turn(NamedTuple):
    scope: str
    question: str
    found: list[Candidate]
    needed: set[str]


class Labels:
    needed: frozenset[str] = frozenset()

    def outdated(self, memories: list[Candidate]) -> dict[int, int]:
        return {}

    def read(self, question: str, shown: list[str], unshown: list[str], *rest: object) -> Reading:
        used, missed = (
            [n for n, text in enumerate(each) if text in self.needed] for each in (shown, unshown)
        )
        return Reading(used=used, missed=missed)


def traffic(path: Path, draw: random.Random) -> Iterator[Turn]:
    for scope in streams.load(path):
        for query in draw.sample(scope["queries"], len(scope["queries"])):
            found = streams.candidates(scope, query)
            yield Turn(f"{path.name} {scope['scope']}", query["text"], found, {*map(str, query["relevant"])})


def changed(turn: Turn, change: str, draw: random.Random) -> Turn:
    if change == "answers":
        return turn._replace(needed={draw.choice(turn.found[:PAGE]).id})
    shuffled = draw.sample(turn.found, len(turn.found))
    found = [Candidate(new.id, new.text, old.score) for new, old in zip(shuffled, turn.found, strict=True)]
    return turn._replace(found=found)


def serve(bridge: Bridge, judge: Labels, turn: Turn, draw: random.Random) -> tuple[int, float]:
    """Gives our hit less the vendor's, and our characters as a share of theirs."""
    recall, vendors = bridge.rank(turn.question, turn.found, scope=turn.scope, k=PAGE), turn.found[:PAGE]
    texts = {each.id: each.text for each in recall.items}
    used = reader.pick("careful", list(texts), turn.needed, draw)
    judge.needed = frozenset(each.text for each in turn.found if each.id in turn.needed)
    bridge.record_answer(recall, reader.write(turn.question, texts.get(used), draw))
    bridge.flush()
    gain = bool(turn.needed & {*texts}) - any(each.id in turn.needed for each in vendors)
    return gain, sum(map(len, texts.values())) / sum(len(each.text) for each in vendors)


def turns_to_recover(gains: list[int]) -> int | None:
    """Gives the first turn that starts `WINDOW` turns with hits within a point of the vendor's."""
    starts = range(len(gains) - WINDOW + 1)
    return next((start for start in starts if fmean(gains[start : start + WINDOW]) >= -0.01), None)


def run(args: argparse.Namespace, change: str, seed: int) -> str:
    draw, judge = random.Random(seed), Labels()
    first = traffic(args.stream, draw)
    later = traffic(args.second, draw) if change == "subject" else (changed(t, change, draw) for t in first)
    with (
        tempfile.TemporaryDirectory() as folder,
        Bridge(
            Path(folder, "ledger.db"), strict=True, trim=True, judge=judge if args.judge else None
        ) as bridge,
    ):
        _, before = zip(
            *(serve(bridge, judge, turn, draw) for turn in islice(first, args.before)), strict=True
        )
        gains, after = zip(
            *(serve(bridge, judge, turn, draw) for turn in islice(later, args.after)), strict=True
        )
    line = f"{change:8} seed {seed}: {fmean(before[-WINDOW:]):.0%} of the characters before; "
    if (turns := turns_to_recover(list(gains))) is None:
        line += f"not back within {len(gains) - WINDOW} turns"
    else:
        line += f"back after {turns} turns, which lost {-sum(gains[:turns])} hits"
    return f"{line}; at the end {100 * fmean(gains[-WINDOW:]):+.1f} points at {fmean(after[-WINDOW:]):.0%}"


def main() -> None:
    changes = "; ".join(f"{name}: {meaning}" for name, meaning in CHANGES.items())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stream", type=Path)
    parser.add_argument("second", type=Path, help="the stream that takes over when the subject changes")
    parser.add_argument("--change", action="append", choices=CHANGES, help=changes)
    parser.add_argument("--judge", action="store_true")
    parser.add_argument("--before", type=int, default=600, help="turns before the change")
    parser.add_argument("--after", type=int, default=600, help="turns after it")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    for change in args.change or CHANGES:
        for seed in range(args.seeds):
            print(run(args, change, seed), flush=True)


if __name__ == "__main__":
    main()
