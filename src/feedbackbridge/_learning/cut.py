"""Chooses what to cut from one page, and learns from its answer how that went.

A page is personal if its scope has the name of the turn's user, if only that user's answers have been shown
it, or if the adapter says so. One person's answers shorten only their own pages.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._model.records import PAGE, RecallRecord, Signal, Vote
from . import codec
from .needs import ESTABLISHED, Needs, needs_of
from .ranking import Array, Outlook
from .tally import NEVER_CUT, Bet, PageReading, Tally, level_of, unpacked

_WELL_KNOWN = 8  # answers that a memory was shown for
_LENGTH_MATTERS = 2.0  # up to this factor; beyond it, a likely memory could be cut for its length alone
_VENDORS_FIRST = 2  # which words alone never cut
_FRUITLESS = 3  # answers to one question
_READ_BEYOND = 20  # unshown candidates of each recall that a judge is sure to be given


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


def tally_of(outlook: Outlook) -> Tally:
    return unpacked(outlook.tally)


def bet_on(offer: Offer, outlooks: Sequence[Outlook], needs: Needs, now: float) -> Bet:
    """Prices a page. A candidate gets its best chance under any outlook. `needs` are the first one's."""
    tally, page, size = tally_of(outlooks[0]), list(offer.page), len(offer.lengths)
    leading = [] if tally.is_judged else list(offer.vendors[:_VENDORS_FIRST])
    first, *others = (_not_written_off(each, leading) for each in outlooks)
    chances, at_best = first.chances * needs.discount, _at_best(first, needs)
    for other in others:
        at_best = np.maximum(at_best, _at_best(other, needs_of(other.remarks, size)))
    lengths = np.array(offer.lengths)[page] + 1.0
    relative = (lengths / lengths.mean()).clip(1 / _LENGTH_MATTERS, _LENGTH_MATTERS)
    levels = level_of(at_best[page] / relative)

    kept = {*offer.kept, *leading}
    # Among well-known memories a newcomer has no record to compete with, and cut, it would never get one.
    is_new = np.isin(page, [*offer.recent]) | (np.median(needs.seen[page]) >= _WELL_KNOWN)
    gets_a_chance = is_new & (needs.seen[page] < ESTABLISHED) & (needs.discount[page] == 1)
    levels[np.isin(page, [*kept]) | gets_a_chance] = NEVER_CUT
    return Bet(
        page=page,
        levels=levels.tolist(),
        chances=chances[page].round(5).tolist(),
        price=tally.price(now, personal=offer.personal, chooses=first.chooses),
        gain=round(float(chances[page].sum() - chances[list(offer.vendors)].sum()), 5),
        personal=offer.personal,
    )


def deserves_a_look(outlook: Outlook) -> bool:
    """Says whether a page should be whole because its question has come back, and would lose again and again.

    That is so the second time, and a few times more while no answer to it has used anything.
    """
    if (remarks := outlook.remarks) is None or tally_of(outlook).is_judged:
        return False
    same = remarks.is_signal & (remarks.strict >= 1) & (remarks.weight > 0)
    asked = len(np.unique(remarks.recall[same]))
    return asked == 1 or (1 < asked <= _FRUITLESS and not remarks.good[same].any())


def _not_written_off(outlook: Outlook, leading: list[int]) -> Outlook:
    """Gives the vendor's first results back their chance by the match, at the cost of all the others.

    Where words miss their uses, the model takes them for useless, and hands their chance to the rest.
    """
    chances = outlook.chances.copy()
    chances[leading] = np.maximum(chances[leading], outlook.by_match[leading])
    return outlook._replace(chances=chances * outlook.chances.sum() / chances.sum())


def _at_best(outlook: Outlook, needs: Needs) -> Array:
    """Gives each candidate's chance with the benefit of the doubt.

    The model favours what it knows, so a memory that was seldom shown keeps its chance by the match alone.
    """
    unproven = outlook.by_match * (1 - needs.seen / _WELL_KNOWN) * (needs.seen < np.median(needs.seen))
    chances: Array = np.maximum(np.maximum(outlook.chances, unproven) * needs.discount, needs.share)
    return chances


def learn_cut_by_name(
    state: bytes, recalls: Sequence[RecallRecord], votes: Sequence[Vote], rater: str
) -> bytes:
    """Counts an outcome that names what helped. Like an answer's words, it tells only of what was shown."""
    helped = [vote for vote in votes if vote.memory_id and vote.verdict == "helpful" and vote.trust]
    if not (helped and (bets := _bets(recalls))):
        return state
    before, tag = codec.read_state(state), codec.rater_tag(rater) if helped[0].trust < 1 else 0
    if not before.raters.admit(tag):
        return state
    tally = replace(unpacked(before.tally_by_name), by_name=True)
    person = 0 if tag == before.raters.dominant else tag
    for recall, bet in bets:
        used = _indices(recall, {vote.memory_id for vote in helped if vote.recall_id == recall.id})
        tally = tally.after_words(bet, PageReading(recall.at, recall.shown, used, person))
    return codec.write_state(replace(before, tally_by_name=tally.packed()))


def learn_cut(state: bytes, recalls: Sequence[RecallRecord], signals: Mapping[str, Signal]) -> bytes:
    """Counts one reading of a turn's answer."""
    read = [(recall, bet, signals[recall.id]) for recall, bet in _bets(recalls) if recall.id in signals]
    if not read:
        return state
    before, sender = codec.read_state(state), read[0][2].sender
    if not (sender.trust and before.askers.admit(sender.tag)):
        return state
    tally, person = unpacked(before.tally), 0 if sender.tag == before.askers.dominant else sender.tag
    for recall, bet, signal in read:
        found = _indices(recall, {*(signal.used or ()), *signal.missed})
        if signal.judged:
            given = recall.order[: len(recall.shown) + _READ_BEYOND]
            tally = tally.after_judge(bet, PageReading(recall.at, given, found, person), recall.vendor_page)
        else:
            tally = tally.after_words(bet, PageReading(recall.at, recall.shown, found, person))
    return codec.write_state(replace(before, tally=tally.packed()))


def _bets(recalls: Sequence[RecallRecord]) -> list[tuple[RecallRecord, Bet]]:
    """Keeps the recalls that were served with `trim` on."""
    return [(each, Bet(*bet)) for each in recalls if (bet := each.context.get(PAGE, {}).get("bet"))]


def _indices(recall: RecallRecord, memory_ids: Collection[str]) -> list[int]:
    return [index for index, member in enumerate(recall.pool) if member.id in memory_ids]
