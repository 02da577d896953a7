"""A source's running account of what cutting its pages would lose, and the price that follows from it.

The price is the highest at which pages lose no more than the vendor's own would. `cut` applies it.
The constants of both were chosen by hand, on the streams of docs/benchmarks.md.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np

from .cut import LEVELS, PER_HALVING, PRICES, Bet, Prices
from .meaning import Array

LEAST_PAGES = 30
_TOLERANCE = 0.005  # needed memories for each page
# The cut may spend what ranking has gained over the vendor's page, which words tend to understate.
# A judge counts the gain, and what it finds is worth more than the characters, so only this share is spent.
_SPENT_BY_JUDGE = 0.25
_DECAY = 0.998  # the account follows about the last 500 pages
_FEW_NEEDS = 0.05  # a judge that finds a need on fewer pages may be finding none at all
_JUDGE_LAPSES = 200  # pages in a row without its reading
_STRAY_USES = 0.12  # for each page: words find about so many uses that are none, anywhere on it
# An answer that leaves no word makes the model spread its chances. The least likely are overstated by about
# this much for each such page, up to a share of the pages.
_SPREAD, _MOST_SPREAD = 0.075, 0.4
_PLAIN = 0.85  # the share of personal pages with one visible use, from which words can be trusted on them
_FEW_PERSONAL = 0.1
_WHOLE_SHARE = 0.05  # of pages that go uncut, since words cannot show a use of what was not shown
_ALARMING = 0.25  # the test for a change tells the expected losses from so many more for each page
_LEAST_EXPECTED = 0.05  # so that no single page raises an alarm
_UNLIKELY = LEVELS - 2 * PER_HALVING  # the test watches at least the levels below this one
# Once a change is certain, the ranking is suspect until its own guard has forgotten the time before.
_CERTAIN, _WARY_PAGES = 6.0, 1000
_MOST_DOUBT = 8.0  # log odds; from about 3, every page is whole


class PageReading(NamedTuple):
    """What an answer or an outcome has told of one page, in indices into the pool."""

    at: float
    told: Collection[int]
    """The candidates whose use it could tell."""
    needed: Collection[int]
    person: int
    """The tag of whoever it came from. 0 for someone with a say, or who is nearly the source's only user."""


@dataclass(frozen=True)
class Account:
    """Fading sums over the pages that one kind of reader has read."""

    pages: float = 0.0
    with_need: float = 0.0
    gain: float = 0.0
    # By level: the chances of all memories, and the share of their page that those were. Then the same for
    # the memories whose use could be told, and how many of these were needed.
    chance: Array = field(default_factory=lambda: np.zeros(LEVELS))
    room: Array = field(default_factory=lambda: np.zeros(LEVELS))
    told_chance: Array = field(default_factory=lambda: np.zeros(LEVELS))
    told_room: Array = field(default_factory=lambda: np.zeros(LEVELS))
    needed: Array = field(default_factory=lambda: np.zeros(LEVELS))

    def after(self, bet: Bet, told: Array, needed: Array, gain: float, with_need: bool) -> "Account":
        chances, room = np.array(bet.chances), np.full(len(bet.page), 1 / max(len(bet.page), 1))
        by_level = (
            np.bincount(np.array(bet.levels, int), values, LEVELS + 1)[:LEVELS]
            for values in (chances, room, chances * told, room * told, needed)
        )
        added: tuple[Any, ...] = (1, with_need, gain, *by_level)
        return Account(*(_DECAY * old + new for old, new in zip(self.parts(), added, strict=True)))

    def parts(self) -> list[Array]:
        return [getattr(self, each.name) for each in fields(self)]

    def price(self, losses: Array, leeway: float) -> int:
        """`losses` has the needed memories that all these pages would lose, up to and with each level."""
        if self.pages < LEAST_PAGES:
            return 0
        allowed = _TOLERANCE * self.pages + leeway
        rising = np.maximum.accumulate(losses)
        halfway = (rising + np.append(rising[0], rising[:-1])) / 2  # rounds to the nearest level
        return int(np.searchsorted(halfway, allowed, side="right"))

    def losses_by_judge(self) -> Array:
        """Scales the expected losses by those found. With one imagined loss, a short record proves little."""
        losses: Array = self.chance.cumsum() * (self.needed.cumsum() + 1) / (self.told_chance.cumsum() + 1)
        return losses

    def leeway_by_words(self) -> float:
        """Both amounts are rough, so only the larger counts."""
        return max(self.gain, _SPREAD * min(self.pages - self.with_need, _MOST_SPREAD * self.pages))

    def losses_by_words(self) -> Array:
        """Seeing no use proves little, so what is seen can raise the expected losses and never lower them."""
        scale = self.room / (self.told_room + 1e-9)
        excess = (scale * (self.needed - _STRAY_USES * self.told_room)).cumsum()
        error = np.sqrt((scale**2 * self.needed).cumsum())
        losses: Array = np.maximum(self.chance.cumsum(), excess - 2 * error)
        return losses


_ACCOUNT_SIZE = np.hstack(Account().parts()).size


@dataclass(frozen=True)
class Tally:
    last_answer: float = 0.0
    """When the newest recall that it has counted was made."""
    since_judged: float = 0.0
    doubt: float = 0.0
    """The log odds, by a cumulative-sum test, that unlikely memories are now needed more than expected."""
    wary_for: float = 0.0
    """For how many more pages the ranking displaces nothing."""
    raised_by: float = 0.0
    """A few bits for the person who last raised the doubt. In company, nobody raises it twice in a row."""
    personal: float = 0.0
    plain: float = 0.0
    """Of the pages read by words, those from a person's own scope; and of these, those with one use."""
    by_name: bool = False
    """It counts outcomes that name what helped, as if they were answers."""
    words: Account = field(default_factory=Account)
    judge: Account = field(default_factory=Account)

    @property
    def is_judged(self) -> bool:
        return self.judge.pages >= LEAST_PAGES and self.since_judged < _JUDGE_LAPSES

    def prices(self) -> Prices:
        if self.is_judged:
            finds_needs = self.judge.with_need >= _FEW_NEEDS * self.judge.pages
            leeway = _SPENT_BY_JUDGE * self.judge.gain
            shared = personal = self.judge.price(self.judge.losses_by_judge(), leeway) if finds_needs else 0
        else:
            price = self.words.price(self.words.losses_by_words(), self.words.leeway_by_words())
            # A fact about someone shapes an answer without showing in it, unless the question asks for it.
            is_plain = self.personal >= LEAST_PAGES and self.plain >= _PLAIN * self.personal
            shared = price if is_plain or self.personal <= _FEW_PERSONAL * self.words.pages else 0
            personal = price if is_plain else 0
        # Doubt leaves more pages whole, which soon settles the doubt either way.
        whole_share = _WHOLE_SHARE * (math.exp(self.doubt) - self.is_judged)
        return Prices(
            shared=shared,
            personal=personal,
            as_of=self.last_answer,
            whole_share=whole_share,
            is_judged=self.is_judged,
            is_misled=whole_share >= 1 or self.wary_for > 0,
            by_name=self.by_name,
        )

    def after_words(self, bet: Bet, reading: PageReading) -> Self:
        told, needed = np.isin(bet.page, [*reading.told]), np.isin(bet.page, [*reading.needed])
        tested = self._tested(bet, reading, _STRAY_USES) if told.all() and not self.is_judged else self
        return replace(
            tested,
            last_answer=max(reading.at, self.last_answer),
            since_judged=self.since_judged + 1,
            wary_for=max(tested.wary_for - 1, 0),
            personal=_DECAY * self.personal + bet.personal,
            plain=_DECAY * self.plain + (bet.personal and len(reading.needed) == 1),
            words=self.words.after(bet, told, needed, bet.gain, bool(reading.needed)),
        )

    def after_judge(self, bet: Bet, reading: PageReading, vendors: Collection[int]) -> Self:
        told, needed = np.isin(bet.page, [*reading.told]), np.isin(bet.page, [*reading.needed])
        gain = needed.sum() - len({*reading.needed} & {*vendors})
        return replace(
            self._tested(bet, reading, 0) if self.is_judged else self,
            last_answer=max(reading.at, self.last_answer),
            since_judged=0,
            judge=self.judge.after(bet, told, needed, gain, bool(reading.needed)),
        )

    def _tested(self, bet: Bet, reading: PageReading, stray: float) -> Self:
        """Raises the doubt if an unlikely memory was needed, and otherwise lowers it."""
        unlikely = np.array(bet.levels) < max(bet.price, _UNLIKELY)
        if not unlikely.any():
            return self
        expected = np.array(bet.chances)[unlikely].sum() + stray * unlikely.mean()
        expected = min(max(expected, _LEAST_EXPECTED), 0.5)
        if not np.isin(bet.page, [*reading.needed])[unlikely].any():
            return replace(self, doubt=max(self.doubt + math.log(1 - _ALARMING / (1 - expected)), 0))
        person = reading.person and reading.person % 251 + 1
        if person and person == self.raised_by and self.doubt:
            return self
        doubt = min(self.doubt + math.log(1 + _ALARMING / expected), _MOST_DOUBT)
        wary_for = _WARY_PAGES if doubt >= _CERTAIN else self.wary_for
        return replace(self, doubt=doubt, wary_for=wary_for, raised_by=person)

    def packed(self) -> bytes:
        """Ends with the prices, so that no search has to work them out."""
        *numbers, words, judge = (getattr(self, each.name) for each in fields(self))
        sums = np.hstack([*numbers, *words.parts(), *judge.parts()]).astype("<f8")
        return sums.tobytes() + PRICES.pack(*self.prices())


def unpacked(stored: bytes) -> Tally:
    if not stored:
        return Tally()
    sums, first = np.frombuffer(stored, "<f8"), len(fields(Tally)) - 2
    parts = sums[:first].tolist()
    for account in sums[first : first + 2 * _ACCOUNT_SIZE].reshape(2, -1):
        parts.append(Account(*account[:3].tolist(), *account[3:].reshape(-1, LEVELS)))
    return Tally(*parts)
