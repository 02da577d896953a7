"""Merges the vendor's order with ours, so that what gets used shows which is the better one.

This is team-draft interleaving (Radlinski, Kurup and Joachims, 2008). Every place is equally likely to go to
either side, so a reader that goes by position alone favours neither.
"""

import hashlib
import os
import random
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

_SEARCHES_KEPT = 1024


class Draft(NamedTuple):
    order: list[int]
    ours: set[int]
    vendors: set[int]
    """What both sides would have picked next is in neither team."""

    def teams(self, shown: Sequence[int]) -> list[list[int]]:
        """Gives what a recall keeps: the shown memories of our team, then those of the vendor's."""
        return [[index for index in shown if index in team] for team in (self.ours, self.vendors)]


def draft(ranked: Sequence[int], first: Sequence[int], last: Collection[int], coins: random.Random) -> Draft:
    """In each round both sides pick their best memory that is left, and a coin says whose goes first.

    Args:
        ranked: Our order, as indices into the vendor's.
        first: Indices that go first, for neither team.
        last: Indices that go last, for neither team.
        coins: Decides each round.
    """
    running = [index for index in ranked if index not in last]
    taken = dict.fromkeys(first)
    ours, vendors = set(), set()
    sides = [(index for index in order if index not in taken) for order in (running, sorted(running))]
    for our_pick, vendors_pick in zip(*sides, strict=False):
        if our_pick != vendors_pick:
            ours.add(our_pick)
            vendors.add(vendors_pick)
        picks = (our_pick, vendors_pick) if coins.random() < 0.5 else (vendors_pick, our_pick)
        taken.update(dict.fromkeys(picks))
    return Draft([*taken, *(index for index in ranked if index in last)], ours, vendors)


class Lottery:
    """Says which turns are interleaved, and tosses their coins. A turn's id decides, in every process."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._last_seed = lru_cache(_SEARCHES_KEPT)(lambda search: [os.urandom(16)])

    def coins(self, turn_id: str | None, search: int, *, paging: bool) -> random.Random | None:
        """Gives the coins of an interleaved turn, and else None.

        Args:
            turn_id: None for a search outside any turn.
            search: A hash that such a search shares with its later pages.
            paging: It is a later page, and must get the coins that the first one had.
        """
        if turn_id is None:
            kept = self._last_seed(search)
            if not paging:
                kept[0] = os.urandom(16)
            seed = kept[0]
        else:
            # Not the holdout's hash, which would tie the two draws together.
            seed = hashlib.sha256(turn_id.encode(errors="surrogatepass")).digest()
        coins = random.Random(seed)
        return coins if coins.random() < self._share else None
