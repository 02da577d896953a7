"""Fits the weights by which `_reading/words/uses.py` tells which memories an answer used.

    python benchmarks/fit_answers.py FILE [FILE ...]

A file has JSON lines, gzipped or not, of one of these forms:

- `{"query", "answer", "memories": [text], "used": [position]}`
- `{"memories": [text], "queries": [{"text", "answer", "relevant", "candidates"}]}`, where the last two
  list positions, the latter each with a score
- `{"memories": [{"id", "text"}], "turns": [{"query", "answer", "used": [id], "mentioned": [id]}]}`

People's answers are short, so longer ones and longer memories are put together from them. A third of the
examples is held out for the printed figures, and the printed weights are fitted to all.

The weights in use come from DSTC9 track 1 (Kim et al., 2020), DSTC11 track 5 (Zhao et al., 2023), doc2dial
(Feng et al., 2020), PersonaChat with Dialogue NLI's labels (Zhang et al., 2018; Welleck et al., 2019), and 84
model-written, model-labelled turns of an assistant.
"""

import argparse
import gzip
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from feedbackbridge._model.text import terms_of
from feedbackbridge._reading.words import uses

MOST_OF_A_FILE = 2000
SMALL_FILE = 600  # its examples are weighted up to this many, and too few to make new ones from
MODEL_WEIGHT = 3.5  # a language model's answers are what the weights are for, so they count more
MADE_SHARE = 0.15  # of a file's examples, for each way of making new ones
PENALTY = 1.0
# Added to the weight of a further memory, since the labels mostly name one use and leave out others.
LEANING = 0.5


class Example(NamedTuple):
    query: str
    answer: str
    memories: list[str]
    used: list[str]
    weight: float = 1.0


def examples_in(path: Path, rng: random.Random) -> Iterator[Example]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        rows: list[dict[str, Any]] = [json.loads(line) for line in file]
    for row in rows:
        memories = row["memories"]
        if "used" in row:
            yield Example(row["query"], row["answer"], memories, [memories[at] for at in row["used"]])
        for turn in row.get("turns", ()):
            texts = {each["id"]: each["text"] for each in memories if each["id"] not in turn["mentioned"]}
            yield Example(
                turn["query"],
                turn["answer"],
                [*texts.values()],
                [texts[id_] for id_ in turn["used"]],
                MODEL_WEIGHT,
            )
        for query in row.get("queries", ()):
            others = [memories[at] for at, _ in query["candidates"] if at not in query["relevant"]]
            used = memories[rng.choice(query["relevant"])]
            yield Example(query["text"], query["answer"], [used, *others[: rng.choice((2, 4, 19))]], [used])


def sampled(examples: list[Example], rng: random.Random) -> list[Example]:
    """Keeps their order, so that the last third is about other people and documents than the rest."""
    kept = rng.sample(range(len(examples)), min(len(examples), MOST_OF_A_FILE))
    return [examples[at] for at in sorted(kept)]


def made_from(
    examples: list[Example], padding: list[str], rng: random.Random
) -> Iterator[tuple[str, Example]]:
    def strangers(shown: list[str], count: int) -> list[Example]:
        """Examples that have nothing to do with these memories."""
        return [each for each in rng.sample(examples, count) if {*shown}.isdisjoint(each.memories)]

    def padded(shown: list[str], *said: str) -> str:
        lines = [
            *said,
            *rng.sample(padding, rng.randint(2, 8)),
            *(each.answer for each in strangers(shown, rng.random() < 0.3)),
        ]
        return "\n".join(f"- {line}" for line in rng.sample(lines, len(lines)))

    def passage(text: str, shown: list[str]) -> str:
        return " ".join(
            [text, *(rng.choice(each.memories) for each in strangers(shown, rng.choice((1, 3, 12))))]
        )

    def some_of(text: str) -> str:
        return " ".join(word for word in text.split() if rng.random() < 0.6)

    for one in rng.sample(examples, int(MADE_SHARE * len(examples))):
        query, _, shown, used, _ = one
        yield "padded", one._replace(answer=padded(shown, one.answer))
        yield "only padding", Example(query, padded(shown, some_of(query)), shown, [])
        yield "echo", Example(query, f"{some_of(query)} {rng.choice(padding)[:30]}", shown, [])
        quoted = rng.sample(sorted({*shown}), min(rng.randint(1, 2), len({*shown})))
        yield "quoted", Example(query, " ".join(map(some_of, [query, *quoted])), shown, quoted)
        telling = (max(text.split()[-4:], key=len) for text in quoted)
        yield "terse", Example(query, " and ".join(telling), shown, quoted)
        parts = [one, *strangers(shown, rng.randint(1, 3))]
        all_shown = [text for each in parts for text in dict.fromkeys(each.used + each.memories[:4])]
        all_used = [text for each in parts for text in each.used]
        yield (
            "several",
            Example(query, padded(all_shown, *(each.answer for each in parts)), all_shown, all_used),
        )
        both = [text for each in parts[:2] for text in each.used]
        yield "two", Example(query, " ".join(each.answer for each in parts[:2]), all_shown, both)
        if all_used:
            joined = " ".join(all_used)
            rivals = [passage(text, all_used) for text in shown[:4] if text not in used]
            yield (
                "spread",
                Example(
                    query, padded(all_shown, *(each.answer for each in parts)), [joined, *rivals], [joined]
                ),
            )
        longer = {text: passage(text, shown) if rng.random() < 0.5 else text for text in [*shown[:5], *used]}
        answer = padded(shown, one.answer) if rng.random() < 0.5 else one.answer
        yield "passages", Example(query, answer, [*longer.values()], [longer[text] for text in used])


def choices_in(example: Example) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Gives each step of a right reading: the options' features, and which are right. The last is none."""
    said, left = uses.parse(example.query, example.answer), {*example.used}
    memories = {text: terms_of(text) for text in sorted({*example.memories})}
    while found := {
        text: each
        for text, each in uses.features_of(said, memories).items()
        if text in left or text not in example.used
    }:
        right = [text for text in found if text in left]
        yield (
            np.array([*found.values(), np.zeros(len(uses.WEIGHTS))]),
            np.array([*(text in left for text in found), not right]),
        )
        if not right:
            return
        best = max(right, key=lambda text: found[text].new)
        said = said.without(memories[best])
        left.remove(best)


def fitted(choices: list[tuple[np.ndarray, np.ndarray, float]]) -> uses.Features:
    """Makes the right options likeliest, by Newton's method on a conditional logit."""
    tables, flags, counts = zip(*choices, strict=True)
    features, right, sizes = np.vstack(tables), np.concatenate(flags), [len(each) for each in flags]
    starts, count = np.cumsum([0, *sizes[:-1]]), np.repeat(counts, sizes)

    def shares(odds: np.ndarray) -> np.ndarray:
        return odds / np.add.reduceat(odds, starts).repeat(sizes)

    weights = np.zeros(features.shape[1])
    for _ in range(25):
        odds = np.exp(features @ weights)
        chances = shares(odds)
        centred = features - np.add.reduceat(chances[:, None] * features, starts).repeat(sizes, axis=0)
        curvature = (centred.T * chances * count) @ centred + PENALTY * np.eye(len(weights))
        slope = (count * (shares(odds * right) - chances)) @ features - PENALTY * weights
        weights += 0.5 * np.linalg.solve(curvature, slope)
    weights[uses.Features._fields.index("further")] += LEANING
    return uses.Features(*weights.round(2).tolist())


def figures(examples: list[Example]) -> str:
    count: Counter[str] = Counter()
    for query, answer, memories, used, _ in examples:
        found = {memories[at] for at in uses.used_memories(query, answer, memories)}
        count.update(used=len(used), found=len(found & {*used}), false=len(found - {*used}))
    return (
        f"{len(examples)} answers: {count['found']} of {count['used']} uses found, and {count['false']} false"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    rng, held_out, kept, rest = random.Random(0), defaultdict(list), [], []
    files = {path.name: sampled(list(examples_in(path, rng)), rng) for path in parser.parse_args().files}
    large = {name: examples for name, examples in files.items() if len(examples) >= SMALL_FILE}
    for name, examples in files.items():
        # Answers from the same file would often use a memory by accident.
        padding = [each.answer for other, theirs in large.items() if other != name for each in theirs]
        cut, weight = len(examples) * 2 // 3, max(1, SMALL_FILE / len(examples))
        for part, choices in ((examples[:cut], kept), (examples[cut:], rest)):
            made = made_from(part, padding, rng) if name in large and padding else ()
            for kind, example in [*((name, each) for each in part), *made]:
                choices += [(*each, weight * example.weight) for each in choices_in(example)]
                held_out[kind] += [example] * (choices is rest)
    uses.WEIGHTS = fitted(kept)
    for kind, examples in held_out.items():
        print(f"{kind:28}{figures(examples)}")
    print(fitted(kept + rest))


if __name__ == "__main__":
    main()
