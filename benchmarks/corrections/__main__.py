"""Corrects a fact with no judge and no id, and counts what becomes of each memory on the next page.

The cases are model-written and model-labelled. Each page holds all of a case's memories, in a random order.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from feedbackbridge import Bridge, Candidate


class Case(NamedTuple):
    kind: str
    question: str
    answer: str
    correction: str
    replaced: list[str]
    true: list[str]


def cases() -> Iterator[Case]:
    for line in (Path(__file__).parent / "cases.txt").read_text(encoding="utf-8").splitlines():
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


def run(bridge: Bridge, name: str, case: Case, *, with_answer: bool) -> Counter[str]:
    """The case gets a source of its own, so that it learns nothing from the others."""
    found = [Candidate(str(n), text) for n, text in enumerate((*case.replaced, *case.true))]
    random.Random(name).shuffle(found)
    with bridge.turn(name, user="ana"):
        bridge.rank(case.question, found, scope="ana", source=name)
    if with_answer:
        bridge.record_answer(name, case.answer)
    bridge.correct(name, case.correction)
    after = {each.id: each.text for each in bridge.rank(case.question, found, scope="ana", source=name).items}
    counts: Counter[str] = Counter()
    for each in found:
        kind = (
            "replaced"
            if each.text in case.replaced
            else "true, beside a replacement"
            if case.replaced
            else "true, beside an addition"
        )
        fate = (
            "withheld" if each.id not in after else "untouched" if after[each.id] == each.text else "marked"
        )
        counts[f"{kind}: {fate}"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-answers", action="store_true", help="do not record the corrected answer")
    with_answer = not parser.parse_args().no_answers
    totals: Counter[str] = Counter()
    with TemporaryDirectory() as folder, Bridge(Path(folder) / "ledger.db", strict=True) as bridge:
        for number, case in enumerate(cases()):
            totals += run(bridge, f"case {number}", case, with_answer=with_answer)
    for name, count in sorted(totals.items()):
        print(name, count)


if __name__ == "__main__":
    main()
