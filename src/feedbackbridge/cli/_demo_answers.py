"""The part of the demo in which Mem0 gets better with no rating. Its figures are measured as it runs."""

import random
from typing import Any

from rich.console import Console
from rich.table import Table

from ..bridge import Bridge
from ._demo_handbook import OTHER_NOTES, RULES

_ROUNDS, _TURNS, _SHOWN = 4, 100, 3
_HANDBOOK = {"agent_id": "handbook"}


def learn_from_answers(console: Console, bridge: Bridge, bare: Any) -> None:
    """Asks a stream of questions, records each answer, and counts how often the right rule was shown."""
    console.rule("Learning from answers, with no rating")
    for text in (*RULES, *OTHER_NOTES):
        bare.add(text, infer=False, **_HANDBOOK)
    memory = bridge.wrap(bare, name="handbook")
    right = {question: rule for rule, questions in RULES.items() for question in questions}
    console.print(
        f"A made-up handbook of {len(RULES) + len(OTHER_NOTES)} notes, and {len(right)} questions drawn at "
        "random, so they recur. The reader is simulated: it quotes the right rule if that is shown, and else "
        "the first note or nothing. The bridge gets only bridge.record_answer(hits, answer).\n"
    )
    alone = {question: _texts(_search(bare, question)) for question in right}
    draws = random.Random(0)
    table = Table(
        "questions", "Mem0 alone", "with answers", title=f"Right rule in the top {_SHOWN}", box=None
    )
    for start in range(0, _ROUNDS * _TURNS, _TURNS):
        theirs = ours = 0
        for question in draws.choices(list(right), k=_TURNS):
            hits = _search(memory, question)
            bridge.record_answer(hits, _simulated_answer(_texts(hits), right[question], draws))
            theirs += right[question] in alone[question]
            ours += right[question] in _texts(hits)
        table.add_row(f"{start + 1}-{start + _TURNS}", f"{theirs / _TURNS:.0%}", f"{ours / _TURNS:.0%}")
    console.print(table)


def _search(memory: Any, question: str) -> Any:
    return memory.search(question, filters=_HANDBOOK, top_k=_SHOWN)


def _texts(hits: Any) -> list[str]:
    return [hit["memory"] for hit in hits["results"]]


def _simulated_answer(shown: list[str], right: str, draws: random.Random) -> str:
    if right in shown:
        return f"The handbook says: {right}"
    return f"This may help: {shown[0]}" if shown and draws.random() < 0.5 else "Sorry, I do not know."
