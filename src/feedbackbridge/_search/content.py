"""Decides what a ranked page holds: needed memories come in, and under `trim` the rest goes."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from .._learning import ranking
from .._learning.cut import Needs, Offer, bet_on, deserves_a_look, prices_of
from .._model.marks import Mark, with_replacements
from ..adapter import Rank

_BROUGHT_IN = 4  # a judge's word fills at most one place in so many of a full page, and at least one
_RECENT_SECONDS = 7 * 86_400


def cut(order: Sequence[int], request: Rank) -> list[int]:
    return [index for index in order if index not in request.earlier][request.offset :][: request.k]


def under_threshold(request: Rank) -> set[int]:
    return {index for index, each in enumerate(request.candidates) if each.under_threshold}


def within_threshold(order: Sequence[int], request: Rank, admitted: Collection[int] = ()) -> list[int]:
    """Leaves out what lies under the vendor's threshold, but for what has been `admitted`."""
    return [n for n in order if not request.candidates[n].under_threshold or n in admitted]


def vendor_page(request: Rank, reached: Collection[int] = ()) -> list[int]:
    """Gives the candidates that the caller's own count and threshold would have let through."""
    found = [index for index in range(len(request.candidates)) if index not in reached]
    return cut(within_threshold(found, request), request)


@dataclass
class Content:
    """The content of one page. Call `admit`, and then `trim` if that is on."""

    request: Rank
    ranked: ranking.Ranked
    marks: Mapping[int, Mark]
    corrected: Collection[int]
    reached: Collection[int]
    """What a correction has put first, and what a deeper search has fetched."""
    notes: dict[str, Any] = field(default_factory=dict)
    """What the recall keeps, for `explain` and for learning."""

    @property
    def _placed(self) -> set[int]:
        return {*self.corrected, *self.reached}

    @cached_property
    def _needs(self) -> Needs:
        return Needs(self.ranked.history, len(self.request.candidates))

    def admit(self, order: Sequence[int]) -> list[int]:
        """Leaves out what lies under the vendor's threshold, and brings in what is known to be needed."""
        request, under = self.request, under_threshold(self.request)
        if not (under or self.ranked.has_judged):
            return list(order)
        needs, judged = self._needs, self.ranked.has_judged
        needed = [n for n in order if (n in under or (judged and needs[n].by_judge)) and needs[n].needed]
        needed = [n for n in needed if n not in self.marks and not request.candidates[n].invalidated]
        barred = under - {*needed, *self._placed}
        barred -= _replacing([n for n in order if n not in barred], self.marks)
        admitted = [n for n in order if n not in barred]

        size = request.k or len(admitted)
        page, late = admitted[:size], [n for n in admitted[size:] if n in needed]
        firm = {*self._placed, *self.ranked.promised(), *_replacing(page, self.marks)}
        firm |= {min(page)} if len(page) > 1 else set()
        spare = [n for n in reversed(page) if n not in firm and not needs[n].needed]
        swapped = dict(zip(spare[: max(1, size // _BROUGHT_IN)], late, strict=False))
        page = [*(n for n in page if n not in swapped), *swapped.values()]
        if self.ranked.has_judged:
            page.sort(key=lambda n: not (n in self.corrected or (needs[n].needed and n not in self.marks)))
        own = vendor_page(request, self.reached)
        if brought := [n for n in page if n in needed and n not in own]:
            self.notes["needed"] = brought
        return [*page, *(n for n in admitted if n not in page)]

    def with_barred(self, order: Sequence[int]) -> list[int]:
        """Appends what was left under the threshold, for a judge to read and for `explain` to list."""
        left = under_threshold(self.request).difference(order)
        if barred := [index for index in self.ranked.order if index in left] if left else []:
            self.notes["under"] = barred
        return [*order, *barred]

    def trim(self, order: Sequence[int], user: str | None, now: float, draw: str) -> list[int]:
        """Moves what is not worth its place to the end of the first page, and notes that as cut.

        A later page is whole, and comes from the same order. `draw` decides whether the first is whole too.
        """
        if not order[: self.request.k]:
            return list(order)
        request, outlooks = self.request, self.ranked.outlooks()
        prices = prices_of(outlooks[0])
        if prices.is_misled:
            order = self._with_vendors_page(order)
        page = list(order[: request.k])
        offer = Offer(
            page=page,
            vendors=vendor_page(replace(request, offset=0), self.reached),
            lengths=[len(each.text) for each in request.candidates],
            kept={*self._placed, *self.ranked.promised(), *page[: request.at_least]},
            recent=[n for n in page if _is_recent(request, n, now)],
            personal=_is_personal(request, user, self.ranked.history),
        )
        bet = bet_on(offer, outlooks, self._needs, now)
        staying = {n for n, level in zip(page, bet.levels, strict=True) if level >= bet.price}
        staying |= _replacing(staying, self.marks)
        going = [n for n in page if n not in staying]
        shortened = [*(n for n in page if n in staying), *going, *order[len(page) :]]
        if request.offset:
            return shortened
        self.notes["bet"] = bet
        chance = zlib.crc32(f"whole {draw}".encode(errors="surrogatepass")) / 2**32
        if not going or chance < prices.whole_share or deserves_a_look(outlooks[0]):
            return list(order)
        self.notes["cut"] = going
        return shortened

    def _with_vendors_page(self, order: Sequence[int]) -> list[int]:
        """While the model is in doubt, only a vote or a need under the threshold displaces anything."""
        page, running = order[: self.request.k], set(self.ranked.order)
        firm = {*self._placed, *self.ranked.promised(), *under_threshold(self.request)}.intersection(page)
        rest = [n for n in sorted(order) if n in running and not self._needs[n].objected]
        chosen = with_replacements([*sorted(firm), *rest, *order], self.marks)[: len(page)]
        if "needed" in self.notes:
            self.notes["needed"] = [index for index in self.notes["needed"] if index in chosen]
        return sorted(order, key=lambda index: index not in chosen)


def _replacing(page: Collection[int], marks: Mapping[int, Mark]) -> set[int]:
    """Gives what replaces the marked memories of a page, and what replaces those in turn."""
    found: set[int] = set()
    waiting = list(page)
    while waiting:
        mark = marks.get(waiting.pop())
        if mark and mark.replacement is not None and mark.replacement not in found:
            found.add(mark.replacement)
            waiting.append(mark.replacement)
    return found


def _is_recent(request: Rank, index: int, now: float) -> bool:
    created_at = request.candidates[index].created_at
    return created_at is not None and now - created_at.timestamp() < _RECENT_SECONDS


def _is_personal(request: Rank, user: str | None, history: ranking.History | None) -> bool:
    """Says whether a scope is one person's: by its name, the adapter's word, or who has been shown it."""
    if user and user == request.scope:
        return True
    people = history.askers() if history else set()
    asker = {ranking.rater_tag(user)} if user else set()
    return people <= asker and (request.personal or bool(people))
