"""Finds the candidates that say again, in nearly the same words, what some known texts say.

A rewording has most of the same words, and no other name, number or negation. The known texts are a scope's
32 newest withheld ones, and any that the vendor returns. Under `store_text=False` there are only the latter.
"""

from collections.abc import Sequence
from functools import partial

from .._learning.restating import LONGEST, rewords
from .._model.facts import TEXT_PART, FalseText, agent_part, may_be_one_agents
from .._model.records import Member
from .._model.text import text_cache


def by_words(known: Sequence[FalseText], pool: Sequence[Member], texts: Sequence[str]) -> dict[int, int]:
    """Gives, for each near copy or rewording of a text of its own scope and agent, that text's seq."""
    found = {}
    of_owner: dict[tuple[str, str], tuple[dict[str, int], tuple[tuple[str, int], ...]]] = {}
    for index, member in enumerate(pool) if known else ():
        owner = (member.scope, agent_part(member.copy_key))
        if owner not in of_owner:
            ours = sorted((each for each in known if _applies(each, member)), key=lambda each: each.seq)
            of_owner[owner] = (
                {each.copy_key[:TEXT_PART]: each.seq for each in ours if each.copy_key},
                tuple((each.text, each.seq) for each in ours if each.text and len(each.text) <= LONGEST),
            )
        near, said = of_owner[owner]
        reworded = _newest_reworded(said, texts[index]) if said and len(texts[index]) <= LONGEST else 0
        if seq := max(near.get(member.copy_key[:TEXT_PART], 0), reworded):
            found[index] = seq
    return found


def _applies(known: FalseText, member: Member) -> bool:
    return known.scope == member.scope and may_be_one_agents(known.copy_key or "", member.copy_key)


@partial(text_cache, size=2048)
def _newest_reworded(said: tuple[tuple[str, int], ...], text: str) -> int:
    return max((seq for each, seq in said if rewords(each, text)), default=0)
