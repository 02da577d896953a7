"""Finds which of the shown memories an answer drew on, from their words alone.

Each memory is scored by a small logistic model of the terms that it shares with the answer, and with the
sentence of the answer that is most like it. Terms that the question already had count apart, since an answer
can repeat them without reading anything. The best memory is taken, its terms are struck from the answer, and
the rest compete for what is left. Position plays no part.

`benchmarks/fit_answers.py` fits the weights, and credits the data.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import chain
from math import fsum, inf, log1p
from operator import mul
from typing import Any, NamedTuple, Self

import numpy as np

from ..._learning.meaning import PROBES, Space
from ..._model.text import Terms, folded, is_of_long_word, names_in, terms_in, terms_of, words_of
from .citations import cited
from .phrases import REFUSAL, REFUSAL_WITHOUT_SPACES, YES_OR_NO

# From a query, an answer and texts: how much of each text's meaning the answer adds to the query, up to 1.
AddedMeaning = Callable[[str, str, Sequence[str]], Sequence[float]]

_SENTENCE = re.compile(r"[^.!?\n。؟।]+[.!?\n。؟।]*")
_CLAUSE_END = re.compile(r"[,;:、،—]")
_ASCII_REFUSAL = re.compile(rf"\b(?:{REFUSAL})", re.VERBOSE)  # several times as fast as the next
_REFUSAL = re.compile(rf"\b(?:{REFUSAL})|{REFUSAL_WITHOUT_SPACES}", re.VERBOSE)
_YES_OR_NO = re.compile(YES_OR_NO, re.VERBOSE)
_OFFER_SHARE = 0.3  # what a question counts for after a statement, where it is mostly an offer of more help
# These bound the time.
_LONGEST = 20_000
_MOST_RIVALS, _MOST_USED, _MOST_SENTENCES = 50, 20, 100


class Features(NamedTuple):
    """How one memory relates to the answer. Terms are "repeated" if the question has them, and else "new"."""

    constant: float
    further: float  # another memory has been found used already
    unexplained: float  # if so, how much of the answer is left
    new: float  # weight of the new terms that the two share
    long_words: float  # how many of those are long, and so seldom shared by chance
    own_name: float  # one is a name or number that no other memory has, where the answer says much else
    phrases: float  # pairs of neighbouring words that the two share, other than two of the question's
    repeated_with_phrases: float  # weight of the shared repeated terms, if they stand in the memory's phrases
    repeated_with_yes_or_no: float  # the same, if a short answer affirms or denies
    all_of_answer: float  # weight of all shared terms, as a share of the answer
    all_of_sentence: float  # the same, of the sentence for which that is highest
    all_of_memory: float  # the same, of the memory
    on_topic: float  # weight of the terms that the memory shares with the question
    memory_length: float
    both_long: float  # words shared by chance grow with the product of the two lengths
    refuses: float


WEIGHTS = Features(
    constant=-1.97,
    further=-2.55,
    unexplained=0.66,
    new=0.53,
    long_words=1.13,
    own_name=1.88,
    phrases=0.42,
    repeated_with_phrases=1.51,
    repeated_with_yes_or_no=0.54,
    all_of_answer=3.79,
    all_of_sentence=3.13,
    all_of_memory=5.35,
    on_topic=0.89,
    memory_length=-0.43,
    both_long=-2.17,
    refuses=-0.82,
)
_SHORT = 15.0  # the weight of an answer of two sentences
_CROWDED = 500  # the product of two texts' weights at which they share about a word by chance
_LOOK_ALIKE = 0.9  # of what the answer takes from the best memory; a rival with more explains it as well
_MORE_ON_TOPIC = 0.3  # about one word of the question that only the rival has
_SURE = 2.0  # above this score, an embedding model is not worth its cost
_MEANING_WEIGHT, _MEANING_BY_CHANCE = 15.0, 0.3
_EMBEDDED = 2000  # characters, which most models cut at anyway
_MOST_EMBEDDED = 50  # texts; each may be a call to a hosted model


class Answer(NamedTuple):
    """What an answer says, less what the memories found so far explain."""

    asked: Terms
    new: dict[str, float]
    repeated: dict[str, float]
    sentences: list[dict[str, float]]
    names: frozenset[str]
    pairs: set[tuple[str, str]]
    yes_or_no: bool
    refuses: bool
    further: bool = False

    def without(self, memory: Terms) -> Self:
        def rest(weights: dict[str, float]) -> dict[str, float]:
            return {term: weight for term, weight in weights.items() if term not in memory.weights}

        return self._replace(
            sentences=list(map(rest, self.sentences)),
            new=rest(self.new),
            repeated=rest(self.repeated),
            pairs=self.pairs - memory.pairs,
            further=True,
        )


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
    said = parse(query[-_LONGEST:], answer[:_LONGEST])
    on_topic = _shared(said.asked.weights, memories)
    scores = _scores(said, memories)
    if added_meaning and said.new and not said.refuses and max(scores.values()) < _SURE:
        for text, added in zip(memories, added_meaning(query, answer, list(memories)), strict=True):
            if added > _MEANING_BY_CHANCE:
                scores[text] = max(scores[text], -2.0) + _MEANING_WEIGHT * (added - _MEANING_BY_CHANCE)
    memories = {text: memories[text] for text in nlargest(_MOST_RIVALS, scores, key=scores.__getitem__)}
    used: list[str] = []
    while len(used) < _MOST_USED:
        best = max(scores, key=scores.__getitem__)
        if scores[best] < 0:
            break
        best = _nearest_the_question(best, said, memories, scores, on_topic)
        used.append(best)
        said = said.without(memories[best])
        scores = _scores(said, memories) | dict.fromkeys(used, -inf)
    return [position for position, text in enumerate(texts) if text in used]


def _nearest_the_question(
    best: str, said: Answer, memories: dict[str, Terms], scores: dict[str, float], on_topic: dict[str, float]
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


def parse(query: str, answer: str) -> Answer:
    asked = terms_of(query)
    sentences = []
    for text in _SENTENCE.findall(folded(answer)):
        rest = _without_refusals(text)
        sentences.append((text, terms_in(words_of(rest)), rest != text, text.endswith(("?", "؟"))))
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
            pairs.update(pair for pair in terms.pairs if not asked.weights.keys() >= {*pair})
            verdicts.update(match[0].strip() for match in _YES_OR_NO.finditer(text))
    if verdicts:  # the question's own do not count; it stands at the end, after any system prompt
        verdicts.difference_update(match[0].strip() for match in _YES_OR_NO.finditer(folded(query[-300:])))
    return Answer(
        asked=asked,
        new=new,
        repeated=repeated,
        sentences=[each[1].weights for each in sentences[:_MOST_SENTENCES]],
        names=names_in(answer),
        pairs=pairs,
        yes_or_no=bool(verdicts),
        refuses=any(each[2] for each in sentences),
    )


def _without_refusals(sentence: str) -> str:
    """Drops each clause that refuses. What it names is what the model did not find."""
    refusal = _ASCII_REFUSAL if sentence.isascii() else _REFUSAL
    if not refusal.search(sentence):
        return sentence
    # Marked first, since a refusal may hold a comma.
    return " ".join(each for each in _CLAUSE_END.split(refusal.sub("\0", sentence)) if "\0" not in each)


def _scores(said: Answer, memories: dict[str, Terms]) -> dict[str, float]:
    """The log odds of each memory against none."""
    scores = {text: sum(map(mul, WEIGHTS, each)) for text, each in features_of(said, memories).items()}
    return dict.fromkeys(memories, -inf) | scores


def features_of(said: Answer, memories: dict[str, Terms]) -> dict[str, Features]:
    """Leaves out a memory that the answer takes nothing from."""
    on_topic, whole = _shared(said.asked.weights, memories), said.new | said.repeated
    taken, total, found = _worth(whole, memories), sum(whole.values()), {}
    sentences = [(each.keys(), sum(each.values())) for each in said.sentences]
    for text, memory in memories.items():
        worth = taken[text]
        new_terms = worth.keys() & said.new.keys()
        new, both = _sum(worth, new_terms), fsum(worth.values())
        restated, phrases = min(both - new, 1), len(said.pairs & memory.pairs)
        with_phrases = restated * min(phrases / 2, 1)
        if not (new or with_phrases or (restated and said.yes_or_no)):
            continue
        # The question's words are the memory's only as far as something else shows that it was read.
        if (support := min(new + phrases / 2 + said.yes_or_no, 1)) < 1:
            worth = {term: each * (term in new_terms or support) for term, each in worth.items()}
            both = fsum(worth.values())
        shares = {term: worth[term] / said.new[term] for term in new_terms}
        has_own_name = any(shares[term] == 1 for term in new_terms & said.names & memory.names)
        found[text] = Features(
            constant=1.0,
            further=said.further,
            unexplained=said.further * log1p(min(total, 2 * _SHORT)),
            new=log1p(2 * new),
            long_words=log1p(_sum(shares, filter(is_of_long_word, shares))),
            own_name=has_own_name * (said.further or min(total / _SHORT, 1)),
            phrases=log1p(phrases),
            repeated_with_phrases=with_phrases,
            repeated_with_yes_or_no=restated * said.yes_or_no / max(total / _SHORT, 1) ** 2,
            all_of_answer=both / (total + 1),
            all_of_sentence=max(_sum(worth, worth.keys() & terms) / (size + 1) for terms, size in sentences),
            all_of_memory=both / (memory.total + 1),
            on_topic=min(on_topic[text], 1),
            memory_length=log1p(memory.total),
            both_long=log1p(memory.total * total / _CROWDED),
            refuses=said.refuses,
        )
    return found


def _shared(weights: dict[str, float], memories: dict[str, Terms]) -> dict[str, float]:
    """How much of `weights` each memory has."""
    return {text: fsum(worth.values()) for text, worth in _worth(weights, memories).items()}


def _worth(weights: dict[str, float], memories: dict[str, Terms]) -> dict[str, dict[str, float]]:
    """The terms of `weights` that each memory has. A term counts for less the more of them have it."""
    shared = {text: weights.keys() & memory.weights.keys() for text, memory in memories.items()}
    holders = Counter(chain.from_iterable(shared.values()))
    worth = {term: weights[term] / (1 + (count - 1) ** 2 / 2) for term, count in holders.items()}
    return {text: {term: worth[term] for term in terms} for text, terms in shared.items()}


def _sum(weights: dict[str, float], terms: Iterable[str]) -> float:
    # `fsum` gives the same in any order, and that of a set differs between processes.
    return fsum(map(weights.__getitem__, terms))


class Meanings:
    """Tells how much of each memory's meaning an answer adds to the question, in whatever words."""

    def __init__(self, vector_of: Callable[[str], Any]) -> None:
        self._vector_of = vector_of
        self._space: Space | None = None
        self._direction = lru_cache(maxsize=1024)(self._embed)

    def __call__(self, query: str, answer: str, texts: Sequence[str]) -> list[float]:
        if len(texts) > _MOST_EMBEDDED:
            return [0.0] * len(texts)
        asked, said = self._embed(query[-_EMBEDDED:]), self._embed(answer[:_EMBEDDED])
        # What is left once the question's direction is taken out, so that an echo adds nothing.
        added = said - (said @ asked) * asked
        return [float(added @ self._direction(text[:_EMBEDDED])) for text in texts]

    def _embed(self, text: str) -> Any:
        self._space = self._space or Space(np.stack([self._vector_of(probe) for probe in PROBES]))
        return self._space.centred(self._vector_of(text))
