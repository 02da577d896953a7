"""Does interleaving find a real gain, and no false one? Replays a stream with answers and no ratings.

`benchmarks.streams` describes the file.
"""

import argparse
import random
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from feedbackbridge import Bridge, Candidate, LearnedBlend, OneValence, insights

from . import streams
from .recall_quality import reader

LOOK_EVERY = 100
ORDERS = {
    "learned": "the default configuration",
    "text": "text features from the start, so that the orders differ whatever the reader does",
    "equal": "two orders that differ and are equally good: each is the vendor's, with noise of its own",
}


class Noise:
    """Blurs the vendor's scores once for the vendor's side, and again as our reranker."""

    def __init__(self, seed: int) -> None:
        self.draw, self.scores = random.Random(f"noise {seed}"), {}

    def vendor(self, found: list[Candidate]) -> list[Candidate]:
        self.scores = {each.text: each.score for each in found}
        blurred = [replace(each, score=self._blurred(each.text)) for each in found]
        return sorted(blurred, key=lambda each: -each.score)

    def reranker(self, query: str, texts: list[str]) -> list[float]:
        return [self._blurred(text) for text in texts]

    def _blurred(self, text: str) -> float:
        return self.scores[text] + self.draw.gauss(0, 0.05)


def replay(
    bridge: Bridge, scopes: list[dict], kind: str, seed: int, vendor=list
) -> tuple[int, insights.Interleaving]:
    """Stops at the first verdict, as an impatient team would. Gives the number of turns, and the result."""
    draw, turns = random.Random(seed), 0
    for scope in scopes:
        for query in draw.sample(scope["queries"], len(scope["queries"])):
            turns += 1
            found = vendor(streams.candidates(scope, query))
            with bridge.turn(f"{seed}/{turns}") as turn:
                recall = bridge.rank(query["text"], found, scope=scope["scope"], k=scope["k"])
            bridge.record_answer(turn.id, streams.answer(kind, scope, query, recall, draw))
            if turns % LOOK_EVERY == 0 and (result := insights.stats(bridge).interleaving).turns_needed == 0:
                return turns, result
    return turns, insights.stats(bridge).interleaving


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interleaving", description=__doc__)
    parser.add_argument("stream", type=Path)
    parser.add_argument("--reader", choices=reader.KINDS, default="careful")
    described = "; ".join(f"{name}: {meaning}" for name, meaning in ORDERS.items())
    parser.add_argument("--orders", choices=ORDERS, default="learned", help=described)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--share", type=float, default=0.5, help="of the turns that are interleaved")
    options = parser.parse_args()
    scopes = streams.load(options.stream)
    conclusions = Counter()
    for seed in range(options.seeds):
        noise = Noise(seed)
        settings, vendor = {"policy": LearnedBlend(text_features=options.orders == "text")}, list
        if options.orders == "equal":
            # This policy ignores answers, so our side learns nothing from them.
            settings, vendor = {"policy": OneValence(), "reranker": noise.reranker}, noise.vendor
        with (
            tempfile.TemporaryDirectory() as folder,
            Bridge(Path(folder, "ledger.db"), strict=True, interleave=options.share, **settings) as bridge,
        ):
            turns, result = replay(bridge, scopes, options.reader, seed, vendor)
        conclusions[result.conclusion] += 1
        print(f"seed {seed}, after {turns:,} turns: {result}", flush=True)
    print(dict(conclusions))


if __name__ == "__main__":
    main()
