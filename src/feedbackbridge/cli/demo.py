"""`feedbackbridge demo`: the whole loop on real open-source Mem0, with no API key."""

import random
import tempfile
from operator import contains
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from ..bridge import Bridge
from ..insights._access import scratch_bridge
from ..local import MODEL, local_mem0
from ._outcomes import explained
from ._output import Result, say
from ._simulated_shop import ARTICLES, DECOYS, simulate
from .serve import PORT, PortOption, operator_token, run

MEMORIES = (
    "Ana lives in Lisbon.",
    "Ana swims on Tuesdays.",
    "Ana's sister is a pilot.",
    "Ana works as a nurse on night shifts.",
    "Ana loves cooking dinner for her friends.",
    "Ana's favourite dinner is grilled sardines.",
    "Ana likes to eat out on Fridays.",
    "Ana is allergic to peanuts.",
    "Ana has a dog called Bolo.",
)
USEFUL, CORRECTION = MEMORIES[7], "Ana lives in Porto."
_ROUNDS, _TURNS = 4, 100
_HANDBOOK = {"agent_id": "handbook"}
_SIMULATED = "Simulated traffic: the shop, its customers and its answers are made up, and nothing is kept."


def command(
    serve: Annotated[
        bool, typer.Option("--serve", help="Open the console on simulated traffic. Needs the `server` extra.")
    ] = False,
    port: PortOption = PORT,
) -> None:
    """Watch a fact give way and a page get shorter, on real Mem0, with no key. Needs the `demo` extra."""
    if serve:
        _serve_shop(port)
        return
    console = Console(markup=False, highlight=False, soft_wrap=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        local_mem0(Path(folder), in_memory=True) as bare,
        Bridge(Path(folder) / "ledger.db", strict=True, trim=True) as bridge,
    ):
        _learn_from_people(console, bridge, bridge.wrap(bare))
        _learn_from_answers(console, bridge, bare)


def _serve_shop(port: int) -> None:
    """Serves the console over a temporary ledger of simulated traffic."""
    token = operator_token()
    with scratch_bridge(holdout=0.2, interleave=0.6, strict=True) as bridge:

        def build() -> Any:
            from ..server import create_app

            say("Simulating two weeks of an online shop's assistant...")
            return create_app(bridge, token=token, client=simulate(bridge), banner=_SIMULATED)

        run(build, token, port=port)


def _learn_from_people(console: Console, bridge: Bridge, memory: Any) -> None:
    def search(query: str, top_k: int) -> Any:
        hits = memory.search(query, filters={"user_id": "ana"}, top_k=top_k)
        console.print(f"\n>>> hits = memory.search({query!r}, top_k={top_k}, ...)", style="bold")
        for place, hit in enumerate(hits["results"], 1):
            console.print(f"  {place}. {hit['memory']}  (Mem0's score {hit['score']:.2f})")
        return hits

    def tell(call: str, result: str) -> None:
        console.print(f"\n>>> bridge.{call}", style="bold cyan")
        console.print(f"  {result}")

    ids = {text: memory.add(text, user_id="ana", infer=False)["results"][0]["id"] for text in MEMORIES}
    console.print(f"Stored {len(ids)} memories in Mem0 (local Qdrant, {MODEL}).")

    console.rule("A corrected fact gives way")
    fix = bridge.correct(search("Where does Ana live?", 3), CORRECTION, rater="ana", client=memory)
    result = f"the new fact: {fix.write}; memories withheld: {len(fix.withheld)}"
    tell(f"correct(hits, {CORRECTION!r}, rater='ana', client=memory)", result)
    search("Where does Ana live?", 3)

    console.rule("A useful memory below the cut")
    reworded = "What could I cook for Ana's dinner tonight?"
    search(reworded, 3)
    hits = search("What should I cook Ana for dinner?", 6)
    receipt = bridge.outcome(hits, "helpful", memory_ids=[ids[USEFUL]])
    tell(f"outcome(hits, 'helpful', memory_ids=[<{USEFUL}>])", f"stored as {receipt.id}")
    found = bridge.explain(search(reworded, 3))
    tell("explain(hits)", "The terms add up to a score: Mem0's own order, and the ratings of that memory.")
    Result(found, explained(found)).show(as_json=False)


def _learn_from_answers(console: Console, bridge: Bridge, bare: Any) -> None:
    """Asks a stream of questions, records each answer, and measures the pages against Mem0's own."""
    console.rule("A page that gets shorter, with no rating")
    for text in (*ARTICLES, *DECOYS):
        bare.add(text, infer=False, **_HANDBOOK)
    memory = bridge.wrap(bare, name="handbook")
    right = {question: rule for rule, questions in ARTICLES.items() for question in questions}
    console.print(
        f"A made-up shop's handbook of {len(ARTICLES) + len(DECOYS)} notes, and {len(right)} questions drawn "
        "at random, so they recur. The reader is simulated: it quotes the right rule if that is shown, and "
        "else the first note or nothing. The bridge has trim=True, and gets only "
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
