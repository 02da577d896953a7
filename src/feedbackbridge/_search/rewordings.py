"""Finds the candidates that reword a withheld text: by their words, by the embedder, and by the judge."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial

from .._feedback import judging
from .._feedback.correcting import rewording_prompt
from .._feedback.facts.rewordings import may_reword, rewords, shares_words, swaps_one_word
from .._feedback.meanings import Meanings
from .._ledger import Ledger, facts
from .._model.facts import TEXT_PART, FalseText, Suspicion, may_be_one_agents
from .._model.records import Member
from .._runtime.deadlines import time_left
from .._runtime.judge import Judge

_SAME_MEANING = 0.8  # the cosine from which two texts that the words cannot tell apart count as one claim
_EMBEDDED_AT_ONCE = 8  # new texts in one search, each of which may be a call to a hosted model
_JUDGED_AT_ONCE = 3
_ALWAYS_COMPARED = 3  # so many of the first results are compared even if they share no word
_REMEMBERED = 20_000


@dataclass(frozen=True, slots=True)
class OpenPair:
    """A candidate and a false text of which the words cannot say whether they agree."""

    false: FalseText
    index: int


def by_words(false: Sequence[FalseText], pool: Sequence[Member], texts: Sequence[str]) -> dict[int, int]:
    """Gives, for each candidate that rewords a false text of its own scope and agent, that text's seq."""
    found = {}
    of_owner: dict[tuple[str, str], tuple[tuple[str, int], ...]] = {}
    for index, member in enumerate(pool):
        owner = (member.scope, member.copy_key[TEXT_PART:])
        if owner not in of_owner:
            of_owner[owner] = tuple((each.text, each.seq) for each in false if applies(each, member))
        if of_owner[owner] and (seq := _newest_reworded(of_owner[owner], texts[index])):
            found[index] = seq
    return found


def applies(false: FalseText, member: Member) -> bool:
    return false.scope == member.scope and may_be_one_agents(false.copy_key or "", member.copy_key)


@lru_cache(maxsize=2048)
def _newest_reworded(false: tuple[tuple[str, int], ...], text: str) -> int:
    return max((seq for each, seq in false if rewords(each, text)), default=0)


class Models:
    """Asks the embedder and the judge, where given, about the first results that the words leave open."""

    def __init__(self, ledger: Ledger, meanings: Meanings | None, judge: Judge | None) -> None:
        self._ledger, self._meanings, self._judge = ledger, meanings, judge
        self._embedded, self._judged = _Recent(), _Recent()

    def __bool__(self) -> bool:
        return bool(self._meanings or self._judge)

    def open_pairs(
        self, false: Sequence[FalseText], pool: Sequence[Member], texts: Sequence[str], first: Sequence[int]
    ) -> list[OpenPair]:
        return [
            OpenPair(each, index)
            for place, index in enumerate(first)
            for each in false
            if applies(each, pool[index]) and _is_open(each.text, texts[index], place < _ALWAYS_COMPARED)
        ]

    def by_meaning(self, pairs: Sequence[OpenPair], texts: Sequence[str]) -> dict[int, int]:
        found, room = {}, _EMBEDDED_AT_ONCE
        for pair in pairs if self._meanings else ():
            both = pair.false.text, texts[pair.index]
            new = [text for text in both if hash(text) not in self._embedded]
            if swaps_one_word(*both) or (new and (len(new) > room or not time_left())):
                continue
            room -= len(new)
            assert self._meanings is not None
            if self._meanings.cosine(*both) >= _SAME_MEANING:
                found[pair.index] = pair.false.seq
            self._embedded.add(map(hash, new))
        return found

    def judge_later(
        self,
        source: str,
        recall_id: str,
        pairs: Sequence[OpenPair],
        pool: Sequence[Member],
        texts: Sequence[str],
    ) -> None:
        """What the judge finds is stored, and so goes last from the next search on."""
        if self._judge is None:
            return
        waiting: dict[FalseText, list[int]] = {}
        for pair in pairs:
            if hash((pair.false, pool[pair.index][:3])) not in self._judged:
                waiting.setdefault(pair.false, []).append(pair.index)
        for false, indices in list(waiting.items())[:_JUDGED_AT_ONCE]:
            self._judged.add(hash((false, pool[index][:3])) for index in indices)
            asked = [
                (Suspicion(false.scope, pool[n].id, pool[n].digest, false.seq), texts[n]) for n in indices
            ]
            self._judge.later(partial(self._ask, self._judge, source, recall_id, false.text, asked))

    def _ask(
        self, judge: Judge, source: str, recall_id: str, false: str, asked: Sequence[tuple[Suspicion, str]]
    ) -> None:
        reply = judge.ask(rewording_prompt(false, [text for _, text in asked]))
        if reply and (numbers := judging.numbers_in(reply, len(asked))):
            found = [asked[number - 1][0] for number in numbers]
            self._ledger.database.append(facts.suspecting(source, recall_id, found))


@lru_cache(maxsize=4096)
def _is_open(false: str, text: str, whatever_the_words: bool) -> bool:
    return may_reword(false, text) and (whatever_the_words or shares_words(false, text))


class _Recent(OrderedDict[int, None]):
    """A bounded set of hashes."""

    def add(self, hashes: Iterable[int]) -> None:
        self.update(dict.fromkeys(hashes))
        with suppress(KeyError):  # another thread got there first
            while len(self) > _REMEMBERED:
                self.popitem(last=False)
