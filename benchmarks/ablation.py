"""What does each feature and mechanism of learning earn? Switches each off in turn, and replays streams.

A part earns the points of hits that are lost without it, on the same seeds. In a case with junk, that is the
harm that it prevents. Once a part has earned half a point its other cases are skipped, unless you pass
--every-case. To show that several parts are idle, switch them off together: --off "hedge+length".

The cases are those of `benchmarks.traffic`, or of the file given as --script. That defines `CASES`, by name,
and `gain(scopes, case, seed, False)`, which gives the gain in points and the characters in percent of the
vendor's. It may define `TARGETS`, with each stream's cases. `benchmarks.streams` describes the streams.
"""

import argparse
import hashlib
import json
import runpy
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import feedbackbridge
from feedbackbridge._learning.features import FEATURES
from feedbackbridge._learning.switches import OFF, Mechanism

from . import streams, traffic

PARTS = {each.name.lower(): each.value for each in Mechanism} | {each.name: each.name for each in FEATURES}
ENOUGH = 0.5


class Trial(NamedTuple):
    stream: Path
    case: str

    def __str__(self) -> str:
        return f"{stream_name(self.stream)} {self.case}"


class Results:
    """Keeps each run in a file, so that a later call resumes. Runs of other code are ignored."""

    def __init__(self, path: Path, script: Path, run: Callable[[Trial, int], tuple[float, float]]) -> None:
        self._path, self._run = path, run
        code = [script, *sorted(Path(feedbackbridge.__file__).parent.rglob("*.py"))]
        self._code = hashlib.sha256(b"".join(each.read_bytes() for each in code)).hexdigest()[:12]

    def of(self, trial: Trial, off: str, seeds: int) -> tuple[float, float]:
        """Gives the mean gain and the mean size of the pages, without the parts that `off` names."""
        gains, sizes = zip(*(self._one(trial, off, seed) for seed in range(seeds)), strict=True)
        return fmean(gains), fmean(sizes)

    def _one(self, trial: Trial, off: str, seed: int) -> tuple[float, float]:
        key = {"code": self._code, "trial": str(trial), "off": off, "seed": seed}
        # Read afresh, so that several processes can share the work.
        for row in map(json.loads, self._path.read_text().splitlines() if self._path.exists() else ()):
            if key.items() <= row.items():
                return row["gain"], row["size"]
        OFF.update(PARTS[name] for name in off.split("+") if name)
        try:
            gain, size = self._run(trial, seed)
        finally:
            OFF.clear()
        with self._path.open("a") as file:
            print(json.dumps(key | {"gain": gain, "size": size}), file=file)
        return gain, size


def stream_name(path: Path) -> str:
    return path.name.partition(".")[0]


def parts_named(names: str) -> str:
    if unknown := [name for name in names.split("+") if name and name not in PARTS]:
        raise argparse.ArgumentTypeError(f"no part is called {unknown[0]!r}. They are: {'; '.join(PARTS)}")
    return names


def earnings(
    results: Results, trials: list[Trial], off: str, options: argparse.Namespace
) -> Iterator[tuple[float, Trial]]:
    for trial in trials:
        (gain, _), (without, _) = (results.of(trial, each, options.seeds) for each in ("", off))
        yield gain - without, trial
        if gain - without >= ENOUGH and not options.every_case:
            return


def arguments(given: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.ablation", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("streams", nargs="+", type=Path)
    parser.add_argument("--script", type=Path, default=Path(traffic.__file__))
    parser.add_argument("--case", action="append", help="by default, every case")
    parser.add_argument("--off", action="append", type=parts_named, help="by default each part; '' for none")
    parser.add_argument("--every-case", action="store_true")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--results", type=Path, default=Path("ablation.jsonl"))
    options = parser.parse_args(given)
    if not options.script.is_file():
        parser.error(f"there is no script {options.script}")
    return options


def main(given: list[str] | None = None) -> None:
    options = arguments(given)
    script, load = runpy.run_path(str(options.script)), cache(streams.load)
    cases = script["CASES"]
    if unknown := {*(options.case or ())} - {*cases}:
        raise SystemExit(f"No case is called {unknown.pop()!r}. They are: {', '.join(cases)}")
    trials = [
        Trial(path, case)
        for path in options.streams
        for case in options.case or script.get("TARGETS", {}).get(stream_name(path), cases)
    ]

    def run(trial: Trial, seed: int) -> tuple[float, float]:
        return script["gain"](load(trial.stream), cases[trial.case], seed, False)

    results = Results(options.results, options.script, run)
    for trial in trials:
        gain, size = results.of(trial, "", options.seeds)
        print(f"With everything on, {trial}: {gain:+.1f} at {size:.0f}% of the characters", flush=True)
    print("| Part | Earns most | In | Earns least | In | Cases run |")
    for off in filter(None, options.off or PARTS):
        earned = sorted(earnings(results, trials, off, options))
        cells = [f"{points:+.1f} | {trial}" for points, trial in (earned[-1], earned[0])]
        print("|", " | ".join([off, *cells, str(len(earned))]), "|", flush=True)


if __name__ == "__main__":
    main()
