"""Mixes the vendor's page with ours, so that what gets used shows which gives the model more.

A model reads the whole page, so a memory that both sides would show proves nothing, wherever it stands.
A coin gives each of the other places to one side, and a reader that goes by position alone favours neither.
"""

import hashlib
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import zip_longest
from typing import NamedTuple

_SEARCHES_KEPT = 1024


class Draft(NamedTuple):
    order: list[int]
    ours: set[int]
    vendors: set[int]
    """Each team has what the other side would not have shown."""

    def teams(self, shown: Sequence[int]) -> list[list[int]]:
        """Gives what a recall keeps: the shown memories of our team, then those of the vendor's."""
        return [[index for index in shown if index in team] for team in (self.ours, self.vendors)]


def draft(ours: Sequence[int], vendors: Sequence[int], size: int, coins: random.Random) -> Draft:
    """Fills a page with what both orders have among their first `size`, and then from either by the coins.

    A memory that the vendor would never show has no rival on a short page, so its place may stay empty.
    """
    our_page, vendors_page = dict.fromkeys(ours[:size]), dict.fromkeys(vendors[:size])
    only_ours = [index for index in our_page if index not in vendors_page]
    only_vendors = [index for index in vendors_page if index not in our_page]
    picks = [coins.choice(rivals) for rivals in zip_longest(only_ours, only_vendors)]
    page = [index for index in our_page if index in vendors_page]
    page += [index for index in picks if index is not None]
    rest = [index for index in ours if index not in page] if None not in picks else []
    return Draft([*page, *rest], set(only_ours), set(only_vendors))


@dataclass
class _FirstPage:
    size: int
    seed: bytes = field(default_factory=partial(os.urandom, 16))


class Lottery:
    """Says which turns are interleaved, and tosses their coins. A turn's id decides, in every process."""

    def __init__(self, share: float) -> None:
        self._share = share
        self._first_pages = lru_cache(_SEARCHES_KEPT)(lambda turn_id, search: list[_FirstPage]())

    def draw(
        self, turn_id: str | None, search: int, size: int, *, paging: bool
    ) -> tuple[int, random.Random] | None:
        """Gives the size of an interleaved search's first page, and its coins. None for any other search.

        Args:
            turn_id: None for a search outside any turn.
            search: A hash that a search shares with its later pages.
            size: The size of this page.
            paging: It is a later page, and must get the draft that the first one had.
        """
        kept = self._first_pages(turn_id, search)
        if not (paging and kept):
            kept[:] = [_FirstPage(size)]
        [first] = kept
        # Not the holdout's hash, which would tie the two draws together.
        seed = (
            first.seed if turn_id is None else hashlib.sha256(turn_id.encode(errors="surrogatepass")).digest()
        )
        coins = random.Random(seed)
        return (first.size, coins) if coins.random() < self._share else None
