"""Says which candidates are known to be needed, and what `trim` may cut from one page.

A memory's worth is its chance of being needed, for each unit of its length. `trim` cuts what is worth less
than the price, which `tally` sets.

A page is personal if its scope has the name of the turn's user, if only that user's answers have been shown
it, or if the adapter says so. One person's answers shorten only their own pages.
"""

import math
import struct
from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from .history import SEVERAL, History
from .meaning import Array
from .queries import ALIKE, LEADERS, beyond
from .ranking import Ranked
from .windows import GOOD, NAMED

_SAME_RESULTS = 0.55
"""How far beyond chance two questions' first results must agree, for them to be alike in other words."""
_FEWEST_RESULTS = 6  # fewer agree too often by chance
# How far two lists of so many first results agree by chance, times the size of the pool.
_BY_CHANCE = {
    count: sum(n**-0.5 for n in range(1, count + 1)) ** 2 / sum(1 / n for n in range(1, count + 1))
    for count in range(_FEWEST_RESULTS, LEADERS + 1)
}
_LEAST_CLOSENESS = 0.3
_NEEDED = 0.3  # the share of the remarks; it is low, since a gap costs more than a spare memory
_THUMB_DOWN = 3  # in readings by a judge
_OVERLOOKED = 0.1  # how often a reading passes over a memory that was needed
_TIED = 1e-5  # weights that differ by a smaller share differ only by rounding
_MOST_READINGS = 3  # more are not independent
_ESTABLISHED = 3
"""The answers that a memory must have been shown for, before silence about it means anything."""


class Need(NamedTuple):
    """What a judge or a person has said of one candidate for questions like this one."""

    share: float = 0.0
    """Of those remarks, the share that says that it was needed."""
    by_judge: bool = False
    """Whether a judge made any in its favour."""
    discount: float = 1.0
    """What its chance shrinks by, for having been passed over."""
    objected: bool = False
    """Whether a person has named it as unhelpful."""

    @property
    def needed(self) -> bool:
        return self.share >= _NEEDED


class Needs(dict[int, Need]):
    """Each candidate's `Need` by its index, worked out when it is first asked for."""

    def __init__(self, history: History | None, size: int) -> None:
        self.seen: list[int] = [0] * size
        """For how many recent answers each candidate was shown."""
        self._size, self._readings = size, 0.0
        self._said: list[list[float]] = []
        """The `totals` of all remarks. `_heard` is the same, less the praise that too few others gave."""
        if history is None:
            return
        counts = history.weight > 0
        self.seen = np.bincount(history.window, counts)[size:].tolist()
        closeness = _closeness(history)[history.query] * (counts & (history.at_once_share != 0))
        if not (closest := closeness.max()):
            return
        # One remark on the very question outweighs dozens on barely like ones, and where there is such a
        # remark, they count for still less.
        weight = history.weight * closeness**2 * closeness * (closeness / closest) ** 2
        self._said = self._heard = history.totals(weight).tolist()
        if history.of_others.any():
            self._heard = history.totals(weight * ~_said_by_too_few(history, weight)).tolist()
        # A judge reads the unshown candidates too, so its reading passes over all that it did not name.
        if (read := (weight > 0) & ~history.is_outcome).any():
            readings, which = np.unique(history.entries["seq"][read], return_inverse=True)
            of_each = np.zeros(len(readings), weight.dtype)
            np.maximum.at(of_each, which, weight[read])
            self._readings = float(of_each.sum())

    def __missing__(self, index: int) -> Need:
        need = self[index] = self._need(index) if self._said else Need()
        return need

    def _need(self, index: int) -> Need:
        thumbs_down, _, named_bad, named_good = self._heard[index]
        passed, picked, *_ = self._heard[self._size + index]
        in_favour, against = named_good + picked, named_bad + passed
        share = in_favour / (in_favour + against + _THUMB_DOWN * thumbs_down + 1e-9)
        # A person's word on a memory stands over a judge's.
        named = 0.0 if math.isclose(named_good, named_bad, rel_tol=_TIED) else named_good - named_bad
        if named:
            share = float(named > 0)
        passed_over = max(against, self._readings * (self.seen[index] >= _ESTABLISHED))
        if share < _NEEDED:
            share = min(share, in_favour / (passed_over + 1e-9))
        # What too few others have said cannot bring a memory in, but it does keep it from being written off.
        praise = self._said[index][NAMED + GOOD] + self._said[self._size + index][GOOD]
        if named >= 0 and praise > against * (1 + _TIED):
            passed_over = 0
        return Need(share, picked > 0, _OVERLOOKED ** min(passed_over, _MOST_READINGS), named < 0)


def _closeness(history: History) -> Array:
    """Gives, for each past question, 0 if it is unlike and up to 1 if it is the same.

    A rewording may share no word with its question, but the vendor finds much the same for both.
    """
    beyond_alike = beyond(history.queries.strict, ALIKE)
    if history.size >= _FEWEST_RESULTS:
        by_chance = _BY_CHANCE[min(history.size, LEADERS)] / history.size
        same_results = by_chance + (1 - by_chance) * _SAME_RESULTS
        beyond_alike = np.maximum(beyond_alike, beyond(history.queries.of_results, same_results))
    closeness: Array = (beyond_alike >= 0) * (_LEAST_CLOSENESS + (1 - _LEAST_CLOSENESS) * beyond_alike)
    return closeness


def _said_by_too_few(history: History, weight: Array) -> Array:
    """Finds other people's remarks in favour of a memory for which fewer than several of them have spoken."""
    praise = history.of_others & history.good & (weight > 0) & (history.named | ~history.is_outcome)
    candidates = history.window % history.size
    pairs = set(zip(candidates[praise].tolist(), history.person[praise].tolist(), strict=True))
    people = np.bincount([candidate for candidate, _ in pairs], minlength=history.size)
    too_few: Array = praise & (people[candidates] < SEVERAL)
    return too_few


# The cut

LEVELS, PER_HALVING = 40, 4
"""Worth is counted in levels, from 0. What has the level `LEVELS` is never cut."""
_HIGHEST_PRICE = 0.025  # whatever the tally says, a memory that is worth more stays
_STALE_SECONDS = 7 * 86_400
_WELL_KNOWN = 8  # answers that a memory was shown for
_LENGTH_MATTERS = 2.0  # up to this factor; beyond it, a likely memory could be cut for its length alone
_VENDORS_FIRST = 2  # which words alone never cut
_FRUITLESS = 3  # answers to one question


class Prices(NamedTuple):
    """What a search needs of a source's tally."""

    shared: int = 0
    personal: int = 0
    """The lowest level that stays, on each kind of page."""
    as_of: float = 0.0
    whole_share: float = 0.0
    """The share of pages to leave uncut."""
    is_judged: bool = False
    is_misled: bool = False
    """The model has lately been so wrong that it should displace nothing of the vendor's page."""
    by_name: bool = False


PRICES = struct.Struct("<2H2d3?x")


class Offer(NamedTuple):
    """A page before the cut. All but `lengths` hold indices into the pool."""

    page: Sequence[int]
    vendors: Sequence[int]
    lengths: Sequence[int]
    kept: Collection[int]
    """What must stay, whatever its chance."""
    recent: Collection[int]
    """What the vendor stored only lately."""
    personal: bool


class Bet(NamedTuple):
    """What a recall keeps of its page before the cut, for its answer to be set against."""

    page: Sequence[int]
    """Indices into the pool. `levels` and `chances` run parallel."""
    levels: Sequence[int]
    chances: Sequence[float]
    price: int
    """The levels below it were cut, or would have been if the page had not been left whole."""
    gain: float
    """How many more needed memories the page is expected to hold than the vendor's."""
    personal: bool


def prices_of(ranked: Ranked) -> Prices:
    return Prices(*PRICES.unpack(ranked.tally[-PRICES.size :])) if ranked.tally else Prices()


def bet_on(offer: Offer, ranked: Ranked, needs: Needs, now: float) -> Bet:
    """Prices a page. No one other person's evidence may lower a candidate's chance of staying."""
    prices, page = prices_of(ranked), list(offer.page)
    leading = [] if prices.is_judged else list(offer.vendors[:_VENDORS_FIRST])
    expected, at_best = _chances(ranked, needs, page, leading)
    chances = {index: expected[index] * needs[index].discount for index in (*page, *offer.vendors)}
    if quieter := ranked.without_loudest():
        _, without = _chances(quieter, Needs(quieter.history, len(offer.lengths)), page, leading)
        at_best = list(map(max, at_best, without))

    # Among well-known memories a newcomer has no record to compete with, and cut, it would never get one.
    is_well_known = median([needs.seen[index] for index in page]) >= _WELL_KNOWN
    usual_length, levels = sum([offer.lengths[index] + 1 for index in page]) / len(page), []
    for index, chance in zip(page, at_best, strict=True):
        is_new = (is_well_known or index in offer.recent) and needs.seen[index] < _ESTABLISHED
        stays = index in offer.kept or index in leading or (is_new and needs[index].discount == 1)
        length = min(max((offer.lengths[index] + 1) / usual_length, 1 / _LENGTH_MATTERS), _LENGTH_MATTERS)
        levels.append(LEVELS if stays else _level_of(chance / length))
    # Words tell what was needed only once answers show that their writer picks what it needs.
    applies = (prices.is_judged or prices.by_name or ranked.chooses) and now - prices.as_of <= _STALE_SECONDS
    return Bet(
        page=page,
        levels=levels,
        chances=[round(chances[index], 5) for index in page],
        price=(prices.personal if offer.personal else prices.shared) if applies else 0,
        gain=round(sum(map(chances.__getitem__, page)) - sum(map(chances.__getitem__, offer.vendors)), 5),
        personal=offer.personal,
    )


def deserves_a_look(ranked: Ranked) -> bool:
    """Says whether a page should be whole because its question has come back, and would lose again and again.

    That is so the second time, and a few times more while no answer to it has used anything.
    """
    if (history := ranked.history) is None or prices_of(ranked).is_judged:
        return False
    same = ~history.is_outcome & (history.strict >= 1) & (history.weight > 0)
    asked = len(set(history.entries["seq"][same].tolist()))
    return asked == 1 or (1 < asked <= _FRUITLESS and not history.good[same].any())


def _chances(
    ranked: Ranked, needs: Needs, page: list[int], leading: list[int]
) -> tuple[list[float], list[float]]:
    """Gives each candidate's chance, and for those on the page also that with the benefit of the doubt."""
    # Where words miss the uses of the vendor's first results, the model takes those for useless, and hands
    # their chance to the rest. So they get back their chance by the match, at the cost of all the others.
    learned, by_match = ranked.chances()
    restored = [max(each, by_match[n]) if n in leading else each for n, each in enumerate(learned)]
    scale = sum(learned) / sum(restored)
    chances = [each * scale for each in restored]

    # The model favours what it knows, so a memory that was seldom shown keeps its chance by the match alone.
    usually_seen, at_best = median(needs.seen), []
    for index in page:
        need, seen = needs[index], needs.seen[index]
        unproven = by_match[index] * (1 - seen / _WELL_KNOWN) if seen < usually_seen else 0.0
        at_best.append(max(max(chances[index], unproven) * need.discount, need.share))
    return chances, at_best


def _level_of(worth: float) -> int:
    steps = math.floor(PER_HALVING * math.log2(max(worth, 1e-9) / _HIGHEST_PRICE))
    return min(max(steps + LEVELS, 0), LEVELS)
