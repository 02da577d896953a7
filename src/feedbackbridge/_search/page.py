"""Turns the order by score into a page. Whatever overrides the score is a `Placement`, made here."""

import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from .._learning import ranking
from .._learning.cut import Bet, Needs, Offer, bet_on, deserves_a_look, prices_of
from .._learning.history import History
from .._model.marks import Mark
from .._model.records import Placement, Reason, Where
from .._model.text import rater_tag
from ..adapter import Rank
from .marking import DEMOTED
from .pool import Pool

_BROUGHT_IN = 4  # a judge's word fills at most one place in so many of a full page, and at least one
_RECENT_SECONDS = 7 * 86_400


class Page:
    """One page in the making, in indices into the pool. It starts in the vendor's order.

    Call `follow` if it is ranked, then `withhold`, then `trim` if that is on, and last `finish`.
    """

    def __init__(self, request: Rank, reached: Mapping[int, int]) -> None:
        self._request, self._reached = request, reached
        self.under = {n for n, each in enumerate(request.candidates) if each.under_threshold}
        """What the vendor's default threshold would have left out."""
        self._by_score: Sequence[int] = range(len(request.candidates))
        self.order = [n for n in self._by_score if n not in self.under]
        self._vendors = [n for n in self.order if n not in reached] if reached else self.order
        """What the vendor would have offered without us."""
        self.placements: list[Placement] = []
        self.marks: dict[int, Mark] = {}
        self.corrected: list[int] = []
        self.trimmed: list[int] = []
        self.shown: list[int] = []
        self._needs: Needs | None = None
        self._bet: Bet | None = None

    def _place(self, indices: Iterable[int], where: Where, reason: Reason) -> None:
        self.placements += [Placement(index, where, reason) for index in indices]

    def _placed(self, where: Where) -> list[int]:
        return [each.candidate for each in self.placements if each.where == where]

    def _lead_with(self, first: Sequence[int]) -> None:
        leading = set(first)
        self.order = [*first, *[index for index in self.order if index not in leading]]

    def _window(self, order: Sequence[int]) -> list[int]:
        """Gives the part of an order that the caller asked for."""
        request = self._request
        return [index for index in order if index not in request.earlier][request.offset :][: request.k]

    def follow(self, ranked: ranking.Ranked, pool: Pool, fingerprint: bytes) -> None:
        """Takes the ranking's order, and brings forward what is known to belong on the page."""
        self._ranked, self._by_score, self.order = ranked, ranked.order, list(ranked.order)
        self.placements += ranked.placements()
        self._place(pool.copies, "out", "copy")
        self.marks = dict(pool.marks)
        if pool.stated_by:
            found = pool.corrected(self._request.query, fingerprint)
            self.corrected = [index for index in found if index in self.order and pool.may_rise(index)]
            self._place(self.corrected, "first", "corrected")
            self._lead_with(self.corrected)
        if self._reached:
            self._bring_reached(pool)
        if self.marks:
            self.order = with_replacements(self.order, self.marks)
        if self.under or ranked.has_judged:
            needed = self._needed()
            self._bar_under_threshold(needed)
            self._bring_in(needed)
        self.placements += [Placement(n, "out", "marked", self.marks[n]) for n in sorted(pool.hidden)]

    def _bring_reached(self, pool: Pool) -> None:
        """Gives up to half of the page's places, its last, to what was fetched from further down."""
        self.placements += [Placement(n, "on", "reached", [at]) for n, at in self._reached.items()]
        size = self._request.k or len(self.order)
        far = [n for n in self.order[size:] if n in self._reached and pool.may_rise(n)][: max(1, size // 2)]
        self._lead_with([*self.order[: max(size - len(far), min(len(self.corrected), size))], *far])

    def _needed(self) -> list[int]:
        """Gives what may be brought in for being needed: on a judge's word, or from under the threshold."""
        candidates, needs, judged = self._request.candidates, self._known_needs(), self._ranked.has_judged
        eligible = [n for n in self.order if n in self.under or (judged and needs[n].by_judge)]
        return [n for n in eligible if needs[n].needed and not (n in self.marks or candidates[n].invalidated)]

    def _bar_under_threshold(self, needed: Collection[int]) -> None:
        """Leaves out what lies under the vendor's threshold, unless it is known to belong on the page."""
        barred = self.under.difference(needed, self.corrected, self._reached)
        barred -= _replacing([n for n in self.order if n not in barred], self.marks)
        self.order = [n for n in self.order if n not in barred]

    def _bring_in(self, needed: Collection[int]) -> None:
        """Swaps needed memories for the last of the page that nothing speaks for."""
        marks, needs, size = self.marks, self._known_needs(), self._request.k or len(self.order)
        page, late = self.order[:size], [n for n in self.order[size:] if n in needed]
        vendors_first = {min(page)} if len(page) > 1 else set()
        firm = self._firm() | _replacing(page, marks) | vendors_first
        spare = [n for n in reversed(page) if n not in firm and not needs[n].needed]
        swapped = dict(zip(spare[: max(1, size // _BROUGHT_IN)], late, strict=False))
        page = [*(n for n in page if n not in swapped), *swapped.values()]
        if self._ranked.has_judged:
            leading = {*self.corrected, *(n for n in page if needs[n].needed and n not in marks)}
            page.sort(key=lambda n: n not in leading)
        own = self._window(self._vendors)
        self._place([n for n in page if n in needed and n not in own], "on", "needed")
        self._lead_with(page)

    def _known_needs(self) -> Needs:
        """Most pages without `trim` never ask."""
        if self._needs is None:
            self._needs = Needs(self._ranked.history, len(self._request.candidates))
        return self._needs

    def _firm(self) -> set[int]:
        """Gives the candidates whose place has been promised, which nothing after takes from them."""
        promised: tuple[Reason, ...] = ("lifted", "kept", "corrected", "reached")
        return {each.candidate for each in self.placements if each.reason in promised}

    def interleave(self, drafted: Sequence[int]) -> None:
        ours, self.order = self.order, with_replacements(drafted, self.marks)
        self._place([n for n in ours if n not in self.order and n not in self.under], "out", "interleaved")

    def withhold(self, withheld: Mapping[int, int], where: Where) -> None:
        """Places what is withheld, and takes out all that has been placed "out"."""
        demoted = [n for n in sorted(withheld) if n not in self.under] if where == "last" else []
        for index, seq in withheld.items():
            is_barred = where == "last" and index in self.under
            self.placements.append(Placement(index, "out" if is_barred else where, "withheld", [seq]))
        self.marks |= dict.fromkeys(demoted, DEMOTED)
        if moved := {*self._placed("out"), *demoted}:
            self.order = [*(index for index in self.order if index not in moved), *demoted]
        if earlier := self._request.earlier:
            self._lead_with([index for index in self.order if index in earlier])

    def trim(self, user: str | None, now: float, draw: str) -> None:
        """Moves what is not worth its place to the end of the first page, and places that "off".

        A later page is whole, and comes from the same order. `draw` decides whether the first is whole too.
        """
        request = self._request
        if not self.order[: request.k]:
            return
        prices = prices_of(self._ranked)
        if prices.is_misled:
            self._keep_to_vendors_page()
        page = self.order[: request.k]
        offer = Offer(
            page=page,
            vendors=self._vendors[: request.k],
            lengths=[len(each.text) for each in request.candidates],
            kept={*self._firm(), *page[: request.at_least]},
            recent=[n for n in page if _is_recent(request, n, now)],
            personal=_is_personal(request, user, self._ranked.history),
        )
        bet = bet_on(offer, self._ranked, self._known_needs(), now)
        staying = {n for n, level in zip(page, bet.levels, strict=True) if level >= bet.price}
        staying |= _replacing(staying, self.marks)
        if not request.offset:
            self._bet = bet
            going = [(n, chance) for n, chance in zip(page, bet.chances, strict=True) if n not in staying]
            luck = zlib.crc32(f"whole {draw}".encode(errors="surrogatepass")) / 2**32
            if not going or luck < prices.whole_share or deserves_a_look(self._ranked):
                return
            self.trimmed = [index for index, _ in going]
            self.placements += [Placement(index, "off", "cut", [chance]) for index, chance in going]
        self._lead_with([index for index in page if index in staying])

    def _keep_to_vendors_page(self) -> None:
        """While the model is in doubt, only a vote or a need under the threshold displaces anything."""
        page, running = self.order[: self._request.k], set(self._ranked.order)
        firm = (self._firm() | self.under).intersection(page)
        rest = [n for n in sorted(self.order) if n in running and not self._known_needs()[n].objected]
        chosen = with_replacements([*sorted(firm), *rest, *self.order], self.marks)[: len(page)]
        self._lead_with([index for index in self.order if index in chosen])

    def finish(self) -> None:
        """Settles what is shown. Marked memories go last on the page: further, they would be hidden."""
        self.shown = [index for index in self._window(self.order) if index not in self.trimmed]
        # A later step, such as an interleaved draw, may have taken back a place on the page.
        self.placements = [
            each
            for each in self.placements
            if each.reason not in ("needed", "kept") or each.candidate in self.shown
        ]
        if marked := [index for index in self.shown if index in self.marks]:
            self.placements += [Placement(index, "last", "marked", self.marks[index]) for index in marked]
            self.shown = [*(index for index in self.shown if index not in self.marks), *marked]
            on_page, page = set(self.shown), iter(self.shown)
            self.order = [next(page) if index in on_page else index for index in self.order]
        # What was left under the threshold stays in the order, for a judge to read.
        if self.under and (left := self.under.difference(self.order, self._placed("out"))):
            barred = [index for index in self._by_score if index in left]
            self._place(barred, "off", "under")
            self.order = [*self.order, *barred]

    def notes(self) -> dict[str, Any]:
        """Gives what the recall keeps of how its page came about, for `explain`, reports and learning."""
        candidates, own = self._request.candidates, self._window(self._vendors)
        added = sum([len(self.marks[n].prefix) for n in self.shown if n in self.marks])
        ours, vendors = (sum([len(candidates[n].text) for n in page]) for page in (self.shown, own))
        notes: dict[str, Any] = {"characters": [ours + added, vendors]}
        if self.placements:
            notes["placements"] = [[*each[:3], *each.details] for each in self.placements]
        if own != list(range(len(self.shown))):
            notes["own"] = own
        if self._bet:
            notes["bet"] = list(self._bet)
        return notes


def with_replacements(order: Sequence[int], marks: Mapping[int, Mark]) -> list[int]:
    """Moves each replacement up to the memory that it replaces, so that no cut leaves only the old one."""
    placed: dict[int, None] = {}
    running = set(order)
    for first in order:
        chain: dict[int, None] = {}
        index = first
        while index in running and index not in placed and index not in chain:
            chain[index] = None
            if index not in marks or (following := marks[index].replacement) is None:
                break
            index = following
        placed.update(dict.fromkeys(reversed(chain)))
    return list(placed)


def _replacing(page: Collection[int], marks: Mapping[int, Mark]) -> set[int]:
    """Gives what replaces the marked memories of a page, and what replaces those in turn."""
    found: set[int] = set()
    waiting = list(page) if marks else []
    while waiting:
        mark = marks.get(waiting.pop())
        if mark and mark.replacement is not None and mark.replacement not in found:
            found.add(mark.replacement)
            waiting.append(mark.replacement)
    return found


def _is_recent(request: Rank, index: int, now: float) -> bool:
    created_at = request.candidates[index].created_at
    return created_at is not None and now - created_at.timestamp() < _RECENT_SECONDS


def _is_personal(request: Rank, user: str | None, history: History | None) -> bool:
    """Says whether a scope is one person's: by its name, the adapter's word, or who has been shown it."""
    if user and user == request.scope:
        return True
    people = history.askers() if history else set()
    asker = {rater_tag(user)} if user else set()
    return people <= asker and (request.personal or bool(people))
