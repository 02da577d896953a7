"""Whether a scope's answers choose memories as an honest reader would.

Answers that follow any steady rule, such as "take the shortest", are predictable once they are learned
from, and would pass the guard. So they are judged by the anchor, which learns nothing.
"""

import math
from collections.abc import Sequence

import numpy as np

from .meaning import Array

RECORD = np.dtype([("tag", "<u4"), ("odds", "<f4")])
"""A scope, and the log odds that its choices go with the anchor and are not random."""
_KEPT = 128  # the latest to answer; anyone busy enough to matter is among them
_LOWEST, _HIGHEST = -10.0, 8.0  # bounds on the log odds, so that a change is soon seen
_FULL_FROM = -2.0  # log odds; a little chance disagreement costs nothing
_PROVEN = 4.0
_SURE = 0.5  # how often an honest choice follows the anchor and not chance


def influence(records: Array, tags: Sequence[int]) -> float:
    """Says how much an answer in these scopes trains the shared weights, from 0 to 1."""
    if records["odds"].max(initial=0) < _PROVEN:
        return 1.0  # no scope bears the anchor out, so it may be the anchor that is wrong
    least = records["odds"][_among(records, tags)].min(initial=0)
    return math.exp(min(0.0, 2 * (float(least) - _FULL_FROM)))


def after(records: Array, tags: Sequence[int], by_anchor: Array, used: Array) -> Array:
    """Counts one answer, given each shown memory's chance by the anchor, and whether it was used."""
    if len(used) < 2 or not used.any():
        return records
    step = math.log(1 - _SURE + _SURE * float(by_anchor[used].mean() / by_anchor.mean()))
    own = _among(records, tags)
    before = dict(records[own].tolist())
    judged = [(tag, min(max(before.get(tag, 0.0) + step, _LOWEST), _HIGHEST)) for tag in tags]
    return np.concatenate([np.array(judged, RECORD), records[~own]])[:_KEPT]


def _among(records: Array, tags: Sequence[int]) -> Array:
    among: Array = (records["tag"][:, None] == tags).any(axis=1)
    return among
