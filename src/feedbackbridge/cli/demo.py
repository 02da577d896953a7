"""`feedbackbridge demo`: the whole loop on real open-source Mem0, with no API key."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from ..bridge import Bridge
from ..local import MODEL, local_mem0
from ._demo_answers import learn_from_answers
from .serve import PORT, PortOption, serve_demo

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


def command(
    serve: Annotated[
        bool, typer.Option("--serve", help="Open the console on simulated traffic. Needs the `server` extra.")
    ] = False,
    port: PortOption = PORT,
) -> None:
    """Watch a fact give way and a page get shorter, on real Mem0, with no key. Needs the `demo` extra."""
    if serve:
        serve_demo(port)
        return
    console = Console(markup=False, highlight=False, soft_wrap=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        local_mem0(Path(folder), in_memory=True) as bare,
        Bridge(Path(folder) / "ledger.db", strict=True, trim=True) as bridge,
    ):
        demo = _Demo(console, bridge, bridge.wrap(bare))
        demo.corrected_fact()
        demo.useful_memory()
        learn_from_answers(console, bridge, bare)


class _Demo:
    def __init__(self, console: Console, bridge: Bridge, memory: Any) -> None:
        self.console, self.bridge, self.memory = console, bridge, memory
        self.ids = {
            text: memory.add(text, user_id="ana", infer=False)["results"][0]["id"] for text in MEMORIES
        }
        console.print(f"Stored {len(self.ids)} memories in Mem0 (local Qdrant, {MODEL}).")

    def corrected_fact(self) -> None:
        self.console.rule("A corrected fact gives way")
        hits = self.search("Where does Ana live?", 3)
        fix = self.bridge.correct(hits, CORRECTION, rater="ana", client=self.memory)
        call = f"bridge.correct(hits, {CORRECTION!r}, rater='ana', client=memory)"
        self.console.print(f"\n>>> {call}", style="bold cyan")
        self.console.print(f"  the new fact: {fix.write}; memories withheld: {len(fix.withheld)}")
        self.search("Where does Ana live?", 3)

    def useful_memory(self) -> None:
        self.console.rule("A useful memory below the cut")
        reworded = "What could I cook for Ana's dinner tonight?"
        self.search(reworded, 3)
        hits = self.search("What should I cook Ana for dinner?", 6)
        self.report(hits, "helpful", USEFUL)
        self.explain(self.search(reworded, 3))

    def search(self, query: str, top_k: int) -> Any:
        hits = self.memory.search(query, filters={"user_id": "ana"}, top_k=top_k)
        self.console.print(f"\n>>> hits = memory.search({query!r}, top_k={top_k}, ...)", style="bold")
        for place, hit in enumerate(hits["results"], 1):
            self.console.print(f"  {place}. {hit['memory']}  (Mem0's score {hit['score']:.2f})")
        return hits

    def report(self, hits: Any, verdict: str, text: str) -> None:
        receipt = self.bridge.outcome(hits, verdict, memory_ids=[self.ids[text]])
        call = f"bridge.outcome(hits, {verdict!r}, memory_ids=[<{text}>])"
        self.console.print(f"\n>>> {call}", style="bold cyan")
        self.console.print(f"  stored as {receipt.id}; memories withheld: {len(receipt.withheld)}")

    def explain(self, hits: Any) -> None:
        self.console.print("\n>>> bridge.explain(hits)", style="bold cyan")
        self.console.print("  The terms add up to a score: Mem0's own order, and the ratings of that memory.")
        table = Table("Mem0", "now", "memory", "terms", "because of", box=None)
        for each in self.bridge.explain(hits):
            table.add_row(
                str(each.vendor_position),
                "out" if each.withheld else str(each.final_position),
                each.text,
                "\n".join(f"{name} {value:+.2f}" for name, value in each.terms.items() if value),
                "\n".join(
                    f"{past.verdict} for {past.query!r}" if past.query else past.verdict
                    for past in each.outcomes
                ),
                style="" if each.shown else "dim",
            )
        self.console.print(table, soft_wrap=False)
