"""Simulated kinds of feedback, good and bad, for `benchmarks.ablation` to replay a stream under."""

import random
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import streams
from feedbackbridge import Bridge, Recall


class Turn(NamedTuple):
    bridge: Bridge
    scope: dict
    query: dict
    recall: Recall
    draw: random.Random

    @property
    def helped(self) -> list[str]:
        return [item.id for item in self.recall.items if int(item.id) in self.query["relevant"]]

    def answer(self, reader: str) -> None:
        text = streams.answer(reader, self.scope, self.query, self.recall, self.draw)
        self.bridge.record_answer(self.recall, text)

    def rate(self, good: bool, named: list[str] | None = None) -> None:
        rater = f"person {self.draw.randrange(100)}"
        self.bridge.outcome(self.recall, good, memory_ids=named or None, rater=rater)


def thumbs(turn: Turn) -> None:
    if turn.draw.random() < 0.1:
        turn.rate(bool(turn.helped))


def after_a_change(turn: Turn) -> None:
    """Many bare thumbs. `gain` changes the right answers under them."""
    if turn.draw.random() < 0.5:
        turn.rate(bool(turn.helped))


def changed(query: dict) -> dict:
    """Every other memory stops being right, and the vendor's best guess beside it takes its place."""
    others = [memory for memory, _ in query["candidates"] if memory not in query["relevant"]]
    return query | {"relevant": others[:1]} if min(query["relevant"], default=1) % 2 == 0 else query


def named(turn: Turn) -> None:
    if turn.draw.random() < 0.25:
        turn.rate(bool(turn.helped), turn.helped)


def beside_junk(turn: Turn) -> None:
    """The program itself also rates a memory at random, under one name."""
    named(turn)
    memory, good = turn.draw.choice(turn.recall.items), turn.draw.random() < 0.5
    turn.bridge.outcome(turn.recall, good, memory_ids=[memory.id], rater="broken job", trust=1)


def beside_swapped(turn: Turn) -> None:
    """Another tenant asks the same, and has its thumbs wired the wrong way round."""
    named(turn)
    found, tenant = streams.candidates(turn.scope, turn.query), f"tenant of {turn.scope['scope']}"
    theirs = turn._replace(
        recall=turn.bridge.rank(turn.query["text"], found, scope=tenant, k=turn.scope["k"])
    )
    theirs.rate(not theirs.helped)


CASES: dict[str, Callable[[Turn], None]] = {
    "thumbs": thumbs,
    "after-a-change": after_a_change,
    "named": named,
    "answers": lambda turn: turn.answer("careful"),
    "parrot": lambda turn: turn.answer("parrot"),
    "random-thumbs": lambda turn: turn.rate(turn.draw.random() < 0.5),
    "beside-junk": beside_junk,
    "beside-swapped": beside_swapped,
}


def gain(scopes: list[dict], feedback: Callable[[Turn], None], seed: int, *_: object) -> tuple[float, float]:
    """Gives the points of hits gained, and the characters in percent, on each scope's second half."""
    order, draw = random.Random(seed), random.Random(f"feedback {seed}")
    gains, ours, vendors = [], 0, 0
    with TemporaryDirectory() as folder, Bridge(Path(folder, "ledger.db"), strict=True) as bridge:
        for scope in scopes:
            queries = order.sample(scope["queries"], len(scope["queries"]))
            half = len(queries) // 2
            if feedback is after_a_change:
                queries[half:] = map(changed, queries[half:])
            for number, query in enumerate(queries):
                found, k = streams.candidates(scope, query), scope["k"]
                recall = bridge.rank(query["text"], found, scope=scope["scope"], k=k)
                feedback(turn := Turn(bridge, scope, query, recall, draw))
                if number >= half:
                    gains.append(bool(turn.helped) - any(int(m.id) in query["relevant"] for m in found[:k]))
                    ours += sum(len(each.text) for each in recall.items)
                    vendors += sum(len(each.text) for each in found[:k])
    return 100 * fmean(gains), 100 * ours / vendors
