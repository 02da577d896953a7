"""Finds which of the shown memories an answer drew on, from their words alone.

Each memory is scored by a small logistic model of the terms that it shares with the answer. Terms that the
question already had count apart, since an answer can repeat them without reading anything. The best memory is
taken, its terms are struck from the answer, and the rest compete for what is left. Position plays no part.

The weights were fitted to DSTC9 track 1 (Kim et al., 2020), DSTC11 track 5 (Zhao et al., 2023), doc2dial
(Feng et al., 2020) and PersonaChat with Dialogue NLI's labels (Zhang et al., 2018; Welleck et al., 2019), and
to echoes and longer answers generated from them.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import chain
from math import fsum, inf, log, log1p
from operator import mul
from typing import NamedTuple

from .citations import cited
from .terms import Terms, folded, terms_in, terms_of, words_of
from .vocabulary import REFUSAL, REFUSAL_WITHOUT_SPACES, YES_OR_NO

# From a query, an answer and texts: how much of each text's meaning the answer adds to the query, up to 1.
AddedMeaning = Callable[[str, str, Sequence[str]], Sequence[float]]

_SENTENCE = re.compile(r"[^.!?\n。؟।]+[.!?\n。؟।]*")
_ASCII_REFUSAL = re.compile(rf"\b(?:{REFUSAL})", re.VERBOSE)  # several times as fast as the next
_REFUSAL = re.compile(rf"\b(?:{REFUSAL})|{REFUSAL_WITHOUT_SPACES}", re.VERBOSE)
_YES_OR_NO = re.compile(YES_OR_NO, re.VERBOSE)
_OFFER_SHARE = 0.3  # what a question counts for after a statement, where it is mostly an offer of more help
# These bound the time.
_LONGEST = 20_000
_MOST_RIVALS, _MOST_USED = 50, 20


class _Features(NamedTuple):
    """How one memory relates to the answer. Terms are "repeated" if the question has them, and else "new"."""

    constant: float
    new: float  # weight of the new terms that the two share
    repeated_with_phrases: float  # weight of the shared repeated terms, if they stand in the memory's phrases
    repeated_with_yes_or_no: float  # the same, if the answer affirms or denies
    all_of_answer: float  # weight of all shared terms, as a share of the answer
    on_topic: float  # weight of the terms that the memory shares with the question
    memory_length: float
    refuses: float
    chance: float  # a long answer's length, times the share of the memory that it lacks


_WEIGHTS = _Features(
    constant=-0.04,
    new=3.21,
    repeated_with_phrases=0.97,
    repeated_with_yes_or_no=3.50,
    all_of_answer=3.87,
    on_topic=1.70,
    memory_length=-2.21,
    refuses=-0.81,
    chance=-1.0,
)
_FIRST, _FURTHER = 0.15, 1.2  # the score that the best memory needs, and that each one after it does
_SHORT = 15.0  # the weight of an answer of two sentences, beyond which words are shared by chance
_LOOK_ALIKE = 0.9  # of what the answer takes from the best memory; a rival with more explains it as well
_MORE_ON_TOPIC = 0.3  # about one word of the question that only the rival has
_SURE = 2.0  # above this score, an embedding model is not worth its cost
_MEANING_WEIGHT, _MEANING_BY_CHANCE = 15.0, 0.3


class _Answer(NamedTuple):
    asked: Terms
    new: dict[str, float]
    repeated: dict[str, float]
    pairs: set[tuple[str, str]]
    yes_or_no: bool
    refuses: bool


def used_memories(
    query: str,
    answer: str,
    texts: Sequence[str],
    ids: Sequence[str] = (),
    added_meaning: AddedMeaning | None = None,
) -> list[int]:
    """Return the positions in `texts` of the memories that the answer drew on, in ascending order.

    Args:
        query: What was asked. Join the queries of a turn that made several searches.
        answer: What the model replied.
        texts: Everything that the turn showed, in the order shown. Equal texts share one fate.
        ids: The id of each text, so that an answer can cite it.
        added_meaning: Asked only if the words leave doubt.
    """
    # A model's reasoning goes through memories that it then rejects.
    answer = answer.rpartition("</think>")[2]
    if named := cited(query, answer, texts, ids):
        return named
    # Sorted, so that not even a tie depends on the order shown.
    memories = {text: terms_of(text[:_LONGEST]) for text in sorted(set(texts)) if text}
    if not memories:
        return []
    said = _parse(query[-_LONGEST:], answer[:_LONGEST])
    on_topic = _shared(said.asked.weights, memories)
    scores = _scores(said, memories, on_topic)
    if added_meaning and said.new and not said.refuses and max(scores.values()) < _SURE:
        for text, added in zip(memories, added_meaning(query, answer, list(memories)), strict=True):
            if added > _MEANING_BY_CHANCE:
                scores[text] = max(scores[text], -2.0) + _MEANING_WEIGHT * (added - _MEANING_BY_CHANCE)
    memories = {text: memories[text] for text in nlargest(_MOST_RIVALS, scores, key=scores.__getitem__)}
    used: list[str] = []
    while len(used) < _MOST_USED:
        best = max(scores, key=scores.__getitem__)
        if scores[best] < (_FURTHER if used else _FIRST):
            break
        best = _nearest_the_question(best, said, memories, scores, on_topic)
        used.append(best)
        said = _without(said, memories[best])
        scores = _scores(said, memories, on_topic) | dict.fromkeys(used, -inf)
    return [position for position, text in enumerate(texts) if text in used]


def _nearest_the_question(
    best: str, said: _Answer, memories: dict[str, Terms], scores: dict[str, float], on_topic: dict[str, float]
) -> str:
    """Chooses among look-alikes, such as one rule for two hotels, that the answer does not tell apart."""
    taken = {
        term: weight for term, weight in (said.repeated | said.new).items() if term in memories[best].weights
    }
    rivals = [
        text
        for text, memory in memories.items()
        if scores[text] > -inf
        and on_topic[text] > on_topic[best] + _MORE_ON_TOPIC
        and sum(weight for term, weight in taken.items() if term in memory.weights)
        > _LOOK_ALIKE * sum(taken.values())
    ]
    return max(rivals, key=on_topic.__getitem__, default=best)


def _parse(query: str, answer: str) -> _Answer:
    asked = terms_of(query)
    sentences = []
    for text in _SENTENCE.findall(folded(answer)):
        rest, refusals = (_ASCII_REFUSAL if text.isascii() else _REFUSAL).subn(" ", text)
        sentences.append((text, terms_in(words_of(rest)), refusals > 0, text.endswith(("?", "؟"))))
    states = any(terms.total > 1 and not asks for _, terms, _, asks in sentences)
    new: dict[str, float] = {}
    repeated: dict[str, float] = {}
    pairs: set[tuple[str, str]] = set()
    verdicts: set[str] = set()
    for text, terms, refuses, asks in sentences:
        share = _OFFER_SHARE if states and asks else 1.0
        for term, weight in terms.weights.items():
            if term not in asked.weights:
                new[term] = max(weight * share, new.get(term, 0))
            elif not refuses:
                repeated[term] = max(weight * share, repeated.get(term, 0))
        if share == 1 and not refuses:
            pairs |= terms.pairs - asked.pairs
            verdicts.update(match[0].strip() for match in _YES_OR_NO.finditer(text))
    if verdicts:  # the question's own do not count; it stands at the end, after any system prompt
        verdicts.difference_update(match[0].strip() for match in _YES_OR_NO.finditer(folded(query[-300:])))
    return _Answer(asked, new, repeated, pairs, bool(verdicts), any(each[2] for each in sentences))


def _without(said: _Answer, memory: Terms) -> _Answer:
    """What a used memory leaves to be explained."""
    return said._replace(
        new={term: weight for term, weight in said.new.items() if term not in memory.weights},
        repeated={term: weight for term, weight in said.repeated.items() if term not in memory.weights},
        pairs=said.pairs - memory.pairs,
    )


def _scores(said: _Answer, memories: dict[str, Terms], on_topic: dict[str, float]) -> dict[str, float]:
    """The log odds of each memory against none. One that the answer takes nothing from has no chance."""
    new, repeated = _shared(said.new, memories), _shared(said.repeated, memories)
    whole = sum(said.new.values()) + sum(said.repeated.values())
    length = log(max(whole / _SHORT, 1))
    scores = dict.fromkeys(memories, -inf)
    for text, memory in memories.items():
        restated = min(repeated[text], 1)
        with_phrases = restated and restated * min(len(said.pairs & memory.pairs) / 2, 1)
        if new[text] or with_phrases or (restated and said.yes_or_no):
            features = _Features(
                constant=1.0,
                new=log1p(2 * new[text]),
                repeated_with_phrases=with_phrases,
                repeated_with_yes_or_no=restated * said.yes_or_no,
                all_of_answer=(new[text] + repeated[text]) / (whole + 1),
                on_topic=min(on_topic[text], 1),
                memory_length=log1p(memory.total),
                refuses=said.refuses,
                chance=length * max(1 - (new[text] + repeated[text]) / memory.total, 0),
            )
            scores[text] = sum(map(mul, _WEIGHTS, features))
    return scores


def _shared(weights: dict[str, float], memories: dict[str, Terms]) -> dict[str, float]:
    """How much of `weights` each memory has. A term counts for less the more of them have it."""
    shared = {text: weights.keys() & memory.weights.keys() for text, memory in memories.items()}
    holders = Counter(chain.from_iterable(shared.values()))
    worth = {term: weights[term] / (1 + (count - 1) ** 2 / 2) for term, count in holders.items()}
    # `fsum` gives the same in any order, and that of a set differs between processes.
    return {text: fsum(map(worth.__getitem__, terms)) for text, terms in shared.items()}
