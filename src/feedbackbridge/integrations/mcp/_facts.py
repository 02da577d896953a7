"""Single facts inside a hit, such as the observations of a note.

The facts of the hits shown are a recall of their own, so that a verdict can name one and spare the others.
"""

import re
from collections.abc import Iterable, Sequence

from feedbackbridge import Candidate, ExplainedCandidate

from .._candidates import text_id

_SEPARATOR = "#fact-"
_SENTENCE_END = re.compile(r"[.!?]\s+(?=\w)|[。！？]\s*(?=\w)")


def fact(
    hit_id: str, subject: str, text: str, owner: str | None = None, agent: str | None = None
) -> Candidate:
    """A fact that stands alone: "Has a dog" is one fact under Ana, and another under Ben."""
    whole = text if text.casefold().startswith(f"{subject.casefold()} ") else f"{subject}: {text}"
    return Candidate(f"{hit_id[:400]}{_SEPARATOR}{text_id(whole)[2:10]}", whole, owner=owner, agent=agent)


def is_fact(memory_id: str) -> bool:
    return _SEPARATOR in memory_id


def facts_of(hit_id: str, recalled: Iterable[ExplainedCandidate]) -> list[ExplainedCandidate]:
    return [each for each in recalled if each.id.startswith(f"{hit_id[:400]}{_SEPARATOR}")]


def says_more_than_one_thing(hit: ExplainedCandidate, facts: Sequence[ExplainedCandidate]) -> bool:
    """Whether withholding the hit might hide something true."""
    body = (hit.text or "").partition("\n")[2]
    if facts:
        return (
            len(facts) > 1
            or sum(bool(re.match(r"\W*\w", line)) and line[0] != "#" for line in body.splitlines()) > 1
        )
    return _SENTENCE_END.search(body) is not None
