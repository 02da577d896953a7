"""Finds the candidates that deserve a mark: those that the judge found ended, and rewordings."""

import time
from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from .._learning.restating import LONGEST, rewords
from .._model.facts import TEXT_PART, Ending, Fact, agent_part, may_be_one_agents
from .._model.marks import Mark
from .._model.records import Member
from .._model.text import text_cache

WITHHELD = Mark("withheld", "reported wrong or stale")
DEMOTED = Mark("disputed", "reported wrong or stale")
DOUBTED = Mark("disputed", "a correction may have replaced it")
REWORDED = Mark("disputed", "it seems to repeat a text that is withheld")
OVERTAKEN = Mark("outdated", "it is what a correction said, and a later word has replaced that")
REPLACED = Mark("outdated", "the judge found that a later memory replaces it")
LAPSED = Mark("outdated", "the judge found that it was true only until a time that has passed")
SUPERSEDED = Mark("outdated", "the vendor no longer holds it true")


class Outdated(NamedTuple):
    mark: Mark
    absent: tuple[str, str] | None = None
    """The scope and the id of its replacement, where that is not in the pool."""


def outdated_in(
    pool: Sequence[Member], endings: Sequence[Ending], withheld: Collection[int]
) -> dict[int, Outdated]:
    indices = {(member.scope, member.id): index for index, member in enumerate(pool)}
    known = {each[:2]: each for each in endings}

    def is_unchanged(ending: Ending) -> bool:
        return (index := indices.get(ending[:2])) is None or pool[index].digest == ending.digest

    def may_replace(ending: Ending) -> bool:
        index = indices.get(ending[:2])
        is_out = ending.withheld or (index is not None and (index in withheld or pool[index].invalidated))
        return not is_out

    found, now = {}, time.time()
    for key, ending in known.items():
        if key not in indices or ending.vouched or not is_unchanged(ending):
            continue
        # The newest of those that followed it is the one to show.
        latest, last, visited = None, ending, {key}
        while (after := known.get((last.scope, last.ended_by or ""))) and after[:2] not in visited:
            if not is_unchanged(after):
                break
            if may_replace(after) and after.known_since > ending.confirmed_at:
                latest = after[:2]
            last = after
            visited.add(after[:2])
            if after.vouched:
                break
        if latest:
            at = indices.get(latest)
            found[indices[key]] = Outdated(REPLACED._replace(replacement=at), latest if at is None else None)
        elif ending.lapses_at is not None and ending.confirmed_at < ending.lapses_at <= now:
            found[indices[key]] = Outdated(LAPSED)
    return found


def reworded_in(known: Sequence[Fact], pool: Sequence[Member], texts: Sequence[str]) -> dict[int, int]:
    """Gives, for each near copy or rewording of a text of its own scope and agent, that text's seq.

    A rewording has most of the same words, and no other name, number or negation. The known texts are a
    scope's 32 newest withheld ones, and any that the vendor returns, which are all under `store_text=False`.
    """
    found = {}
    of_owner: dict[tuple[str, str], tuple[dict[str, int], tuple[tuple[str, int], ...]]] = {}
    for index, member in enumerate(pool):
        owner = (member.scope, agent_part(member.copy_key))
        if owner not in of_owner:
            ours = sorted((each for each in known if _applies(each, member)), key=lambda each: each.seq)
            by_key = {each.copy_key[:TEXT_PART]: each.seq for each in ours if each.copy_key}
            by_text = {each.text: each.seq for each in ours if each.text and len(each.text) <= LONGEST}
            of_owner[owner] = by_key, tuple(by_text.items())
        near, said = of_owner[owner]
        reworded = _newest_reworded(said, texts[index]) if said and len(texts[index]) <= LONGEST else 0
        if seq := max(near.get(member.copy_key[:TEXT_PART], 0), reworded):
            found[index] = seq
    return found


def _applies(known: Fact, member: Member) -> bool:
    return known.scope == member.scope and may_be_one_agents(known.copy_key, member.copy_key)


@partial(text_cache, size=2048)
def _newest_reworded(said: tuple[tuple[str, int], ...], text: str) -> int:
    return max((seq for each, seq in said if rewords(each, text)), default=0)
