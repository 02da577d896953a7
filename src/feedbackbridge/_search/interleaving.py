"""Mixes the vendor's page with ours, so that what gets used shows which gives the model more.

A model reads the whole page, so a memory that both sides would show proves nothing, wherever it stands.
A coin gives each of the other places to one side, and a reader that goes by position alone favours neither.
"""

import hashlib
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from .._learning.state import read_state
from .._model.records import Snapshot
from .page import Page, with_replacements
from .search import Search

_SEARCHES_KEPT = 1024


class Draft(NamedTuple):
    order: list[int]
    ours: set[int]
    vendors: set[int]
    """Each team has what the other side would not have shown."""

    def contest(self, shown: Sequence[int], snapshot: Snapshot) -> dict[str, object]:
        """Gives what a recall keeps: the shown memories of our team, then those of the vendor's."""
        teams = [[index for index in shown if index in team] for team in (self.ours, self.vendors)]
        if not any(teams):
            return {}
        # Fixed before the answer is known, so that it cannot favour the answers that suit one side.
        return {"contested": teams, "chooses": int(read_state(snapshot.model).answers.guard.confidence > 0)}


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
    size: int = 0
    seed: bytes = b""


class Lottery:
    """Says which turns are interleaved, and tosses their coins. A turn's id decides, in every process."""

    def __init__(self, share: float) -> None:
        self._share = share
        # By a hash of the search, since its turn and its query are a user's data.
        self._first_page_of = lru_cache(_SEARCHES_KEPT)(lambda _: _FirstPage())

    def draft_for(self, search: Search, page: Page) -> Draft | None:
        """Mixes our order with the vendor's, if the search's turn is interleaved."""
        request, turn_id = search.request, search.caller.turn_key
        # A later page must get the draft that the first one had.
        first = self._first_page_of(hash((turn_id, search.source, request.scope, request.query)))
        if not (search.is_paging and first.seed):
            first.size, first.seed = request.k or len(page.order), os.urandom(16)
        size, seed = first.size, first.seed
        if turn_id is not None:
            # Not the holdout's hash, which would tie the two draws together.
            seed = hashlib.sha256(turn_id.encode(errors="surrogatepass")).digest()
        coins = random.Random(seed)
        if coins.random() >= self._share:
            return None
        # A corrected fact stays corrected, even in an experiment.
        fixed = {*page.corrected, *(mark.replacement for mark in page.marks.values())}
        offered = [index for index in sorted(page.order) if index in fixed or index not in page.under]
        return draft(page.order, with_replacements([*page.corrected, *offered], page.marks), size, coins)
