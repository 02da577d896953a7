"""Corrects facts on open-source Mem0, with no judge, and searches again. The cases are model-labelled.

The next search is right if its three results hold the new fact and no memory that the fact replaces.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from feedbackbridge import Bridge
from feedbackbridge.local import local_mem0

SHOWN = 3
BATCHES = ("tuning", "held_out")
# So that a page has something else to show.
BACKGROUND = [
    "The printer needs toner.",
    "The recycling is collected weekly.",
    "Meeting notes are in the wiki.",
]


class Case(NamedTuple):
    kind: str
    question: str
    answer: str
    correction: str
    replaced: list[str]
    true: list[str]


def cases(batch: str) -> Iterator[Case]:
    for line in (Path(__file__).parent / f"{batch}.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kind, question, answer, correction, replaced, true = (part.strip() for part in line.split("|"))
            yield Case(
                kind,
                question,
                answer,
                correction,
                replaced.split(" ; ") if replaced else [],
                true.split(" ; "),
            )


def run(case: Case, client: Any, *, with_answer: bool) -> Counter[str]:
    """Gives the case's counts, from a ledger of its own. Mem0 is left as it was."""
    texts = {
        client.add(text, user_id="ana", infer=False)["results"][0]["id"]: text
        for text in (*case.replaced, *case.true, *BACKGROUND)
    }
    with TemporaryDirectory() as folder, Bridge(Path(folder) / "ledger.db", strict=True) as bridge:
        memory = bridge.wrap(client)
        with bridge.turn("message", user="ana"):
            memory.search(case.question, filters={"user_id": "ana"}, top_k=SHOWN)
        if with_answer:
            bridge.record_answer("message", case.answer)
        fix = bridge.correct("message", case.correction, rater="ana", client=memory)
        after = memory.search(case.question, filters={"user_id": "ana"}, top_k=SHOWN)
        withheld = {each.text for each in bridge.explain(after) if each.withheld}
    client.delete_all(user_id="ana")
    page = [hit["memory"] for hit in after["results"]]
    # Mem0 leaves out what it finds unrelated, so a short page may have room for a memory that goes last.
    ahead = page[: len(page) - sum(texts[each] in page for each in fix.demoted)]
    return Counter(
        {
            "cases": 1,
            "right": int(case.correction in page and {*page}.isdisjoint(case.replaced)),
            "right, or but for the last place": int(
                case.correction in page[:1] and {*ahead}.isdisjoint(case.replaced)
            ),
            "replaced": len(case.replaced),
            "replaced and withheld": len(withheld & {*case.replaced}),
            "true": len(case.true) + len(BACKGROUND),
            "true and withheld": len(withheld - {*case.replaced}),
            "true and ranked last": sum(texts[each] not in case.replaced for each in fix.demoted),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", choices=BATCHES, action="append", help="both by default")
    parser.add_argument(
        "--no-answers", action="store_true", help="do not record the answer that is corrected"
    )
    parser.add_argument("--verbose", action="store_true", help="list the cases that went wrong")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        client = local_mem0(folder, in_memory=True)
        for batch in arguments.batch or BATCHES:
            totals: Counter[str] = Counter()
            for case in cases(batch):
                counts = run(case, client, with_answer=not arguments.no_answers)
                totals.update(counts)
                if arguments.verbose and (not counts["right"] or counts["true and withheld"]):
                    print(f"  {case.kind}: {case.correction} {dict(counts)}")
            print(f"{batch}: {totals['right'] / totals['cases']:.1%} right;", dict(totals))


if __name__ == "__main__":
    main()
