"""What released versions stored, where it differs from today's bytes."""

import numpy as np

from .meaning import Array
from .model import tags_of
from .queries import FINGERPRINT
from .windows import HEADER, RATER_AT, window_of

_FIRST_NAMES = (
    *("vendor position", "vendor score", "vendor margin", "shared words", "shared letters", "same subject"),
    *("length", "is a question", "similar successes", "similar credit", "closest success"),
    *("similar failures", "similar surprise", "all successes", "all credit", "all failures"),
    *("nothing helps", "flipped votes"),
)
_SECOND_NAMES = (
    *("vendor position", "vendor score", "vendor margin", "reranker position", "reranker score"),
    *("shared words", "shared letters", "same subject", "length", "is a question", "similar successes"),
    *("similar credit", "similar credit, by results", "closest success", "similar failures"),
    *("similar surprise", "all successes", "all credit", "all failures", "found for unlike queries"),
    *("similar uses", "closest use", "similar non-uses", "surprising uses", "surprising uses, by results"),
    *("all uses", "all non-uses", "nothing helps", "flipped votes", "fallback share"),
)
FIRST_TAGS = tags_of(_FIRST_NAMES)
SECOND_TAGS = tags_of(_SECOND_NAMES)
"""A trace with just these parameters leaves their tags out."""
_FIRST_FEATURES, _FIRST_OTHER_COLUMNS = 16, 5


def current_window(window: bytes) -> bytes:
    """Brings a window of the first format, which had no header and no raters, up to date."""
    if window.startswith(HEADER):
        return window
    size = RATER_AT + FINGERPRINT.itemsize
    pieces = (window[start : start + size] for start in range(0, len(window), size))
    return window_of((piece[:RATER_AT], piece[RATER_AT:]) for piece in pieces)


def first_trace(stored: bytes) -> tuple[float, Array, Array, Array]:
    """Gives the confidence, the weights, and for each candidate its features and its other columns."""
    numbers = np.frombuffer(stored, "<f4", len(_FIRST_NAMES) + 1)
    table = np.frombuffer(stored[numbers.nbytes :], "<f2").reshape(-1, _FIRST_FEATURES + _FIRST_OTHER_COLUMNS)
    return float(numbers[-1]), numbers[:-1], table[:, :_FIRST_FEATURES], table[:, _FIRST_FEATURES:]
