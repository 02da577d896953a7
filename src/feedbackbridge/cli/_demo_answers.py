"""The part of the demo in which the page gets shorter with no rating. Its figures are measured as it runs."""

import random
from operator import contains
from statistics import fmean
from typing import Any

from rich.console import Console
from rich.table import Table

from ..bridge import Bridge
from ._demo_handbook import OTHER_NOTES, RULES

_ROUNDS, _TURNS = 4, 100
_HANDBOOK = {"agent_id": "handbook"}


def learn_from_answers(console: Console, bridge: Bridge, bare: Any) -> None:
    """Asks a stream of questions, records each answer, and measures the pages against Mem0's own."""
    console.rule("A page that gets shorter, with no rating")
    for text in (*RULES, *OTHER_NOTES):
        bare.add(text, infer=False, **_HANDBOOK)
    memory = bridge.wrap(bare, name="handbook")
    right = {question: rule for rule, questions in RULES.items() for question in questions}
    console.print(
        f"A made-up handbook of {len(RULES) + len(OTHER_NOTES)} notes, and {len(right)} questions drawn at "
        "random, so they recur. The reader is simulated: it quotes the right rule if that is shown, and else "
        "the first note or nothing. The bridge has trim=True, and gets only "
        "bridge.record_answer(hits, answer). Mem0 is at its defaults.\n"
    )
    alone = {question: _texts(_search(bare, question)) for question in right}
    draws = random.Random(0)
    table = Table("questions", "right rule shown", "memories a page", "characters", box=None)
    for start in range(0, _ROUNDS * _TURNS, _TURNS):
        asked, pages = draws.choices(list(right), k=_TURNS), []
        for question in asked:
            hits = _search(memory, question)
            pages.append(_texts(hits))
            bridge.record_answer(hits, _simulated_answer(pages[-1], right[question], draws))
        rules = [right[question] for question in asked]
        theirs, ours = _figures([alone[question] for question in asked], rules), _figures(pages, rules)
        table.add_row(f"{start + 1}-{start + _TURNS}", *map("{} -> {}".format, theirs, ours))
    console.print("Mem0 alone -> through the bridge")
    console.print(table)

    question = asked[-1]
    console.print(f"\nFor {question!r}, Mem0 alone gives {len(alone[question])} memories. The bridge gave:")
    for text in pages[-1]:
        console.print(f"  - {text}")


def _figures(pages: list[list[str]], rules: list[str]) -> list[str]:
    return [
        f"{fmean(map(contains, pages, rules)):.0%}",
        f"{fmean(map(len, pages)):.1f}",
        f"{fmean(len(''.join(page)) for page in pages):.0f}",
    ]


def _search(memory: Any, question: str) -> Any:
    return memory.search(question, filters=_HANDBOOK)


def _texts(hits: Any) -> list[str]:
    return [hit["memory"] for hit in hits["results"]]


def _simulated_answer(shown: list[str], right: str, draws: random.Random) -> str:
    if right in shown:
        return f"The handbook says: {right}"
    return f"This may help: {shown[0]}" if shown and draws.random() < 0.5 else "Sorry, I do not know."
