"""What a judge or a person has said of each candidate for questions like this one."""

from typing import NamedTuple

import numpy as np

from .codec import LEADERS
from .ranking import ALIKE, SEVERAL, Array, Remarks

_SAME_RESULTS = 0.55
"""How far beyond chance two questions' first results must agree, for them to be alike in other words."""
_FEWEST_RESULTS = 6  # fewer agree too often by chance
_LEAST_CLOSENESS = 0.3
_SHARPNESS = 3  # one remark on the very question outweighs dozens on barely like ones
_NEEDED = 0.3  # the share of the remarks; it is low, since a gap costs more than a spare memory
_THUMB_DOWN = 3  # in readings by a judge
_OVERLOOKED = 0.1  # how often a reading passes over a memory that was needed
_MOST_READINGS = 3  # more are not independent
ESTABLISHED = 3
"""The answers that a memory must have been shown for, before silence about it means anything."""


class Needs(NamedTuple):
    """Each array has a value for each candidate."""

    share: Array
    """Of the remarks on it for like questions, the share that says that it was needed."""
    by_judge: Array
    """Whether a judge made any such remark in its favour."""
    discount: Array
    """What its chance shrinks by, for having been passed over for like questions."""
    objected: Array
    """Whether a person has named it as unhelpful for a like question."""
    seen: Array
    """For how many recent answers it was shown."""

    @property
    def needed(self) -> Array:
        return self.share >= _NEEDED


def needs_of(remarks: Remarks | None, size: int) -> Needs:
    if remarks is None:
        nothing, never = np.zeros(size), np.zeros(size, bool)
        return Needs(share=nothing, by_judge=never, discount=np.ones(size), objected=never, seen=nothing)

    def total(values: Array) -> Array:
        return np.bincount(remarks.candidate, values, size)

    seen = total(remarks.is_signal & (remarks.weight > 0))
    closeness = _closeness(remarks, size) * (remarks.verdict != 0) * (remarks.weight > 0)
    # Where the very question has been read, those that are only like it count for still less.
    weight = remarks.weight * closeness**_SHARPNESS * (closeness / (closeness.max() or 1)) ** 2
    is_thumb = ~(remarks.is_signal | remarks.named)
    bearing = weight * ~is_thumb
    in_favour = bearing * remarks.good
    in_favour *= ~remarks.of_others | _is_widely_said(remarks, in_favour > 0, size)
    against, objections = total(bearing * ~remarks.good), total(weight * is_thumb * ~remarks.good)
    share = total(in_favour) / (total(in_favour) + against + _THUMB_DOWN * objections + 1e-9)
    # A person's word on a memory stands over a judge's.
    named = total(remarks.named * np.where(remarks.good, in_favour, -bearing))
    share = np.where(named == 0, share, named > 0)

    # A judge reads the unshown candidates too, so its reading of a turn passes over all that it did not name.
    readings, which = np.unique(remarks.recall, return_inverse=True)
    of_each = np.zeros(len(readings))
    np.maximum.at(of_each, which, bearing * remarks.is_signal)
    passed_over = np.maximum(against, of_each.sum() * (seen >= ESTABLISHED))
    share = np.where(share >= _NEEDED, share, np.minimum(share, total(in_favour) / (passed_over + 1e-9)))
    # What too few others have said cannot bring a memory in, but it does keep it from being written off.
    passed_over[(total(bearing * remarks.good) > against) & (named >= 0)] = 0
    return Needs(
        share=share,
        by_judge=total(in_favour * remarks.is_signal) > 0,
        discount=_OVERLOOKED ** np.minimum(passed_over, _MOST_READINGS),
        objected=named < 0,
        seen=seen,
    )


def _closeness(remarks: Remarks, size: int) -> Array:
    """Gives 0 for an unlike question, and up to 1 for the same one.

    A rewording may share no word with its question, but the vendor finds much the same for both.
    """
    beyond_alike = (remarks.strict - ALIKE) / (1 - ALIKE)
    if size >= _FEWEST_RESULTS:
        places = np.arange(1, min(size, LEADERS) + 1)
        by_chance = (places**-0.5).sum() ** 2 / (1 / places).sum() / size
        agreement = (remarks.of_results - by_chance) / (1 - by_chance)
        beyond_alike = np.maximum(beyond_alike, (agreement - _SAME_RESULTS) / (1 - _SAME_RESULTS))
    closeness: Array = (beyond_alike >= 0) * (_LEAST_CLOSENESS + (1 - _LEAST_CLOSENESS) * beyond_alike)
    return closeness


def _is_widely_said(remarks: Remarks, counted: Array, size: int) -> Array:
    """Says for each remark whether several other people have made a counted one on its memory."""
    pairs = np.unique(np.stack([remarks.candidate, remarks.person])[:, counted & remarks.of_others], axis=1)
    widely: Array = (np.bincount(pairs[0], minlength=size) >= SEVERAL)[remarks.candidate]
    return widely
