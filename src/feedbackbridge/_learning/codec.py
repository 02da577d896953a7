"""The bytes of traces and evidence, in every released format. `state` has those of a source's model.

Weights and features are stored with their names, so a release can add or drop a feature: one that the
bytes lack starts afresh, and one that this release does not know is left out. Bytes of the second format
begin with a header that those of the first cannot begin with.
"""

import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from .._model.text import stored_hash
from .meaning import Array
from .model import FALLBACK, FEATURES, ORIGINS, PARAMETERS, PRIOR
from .reader import Habits
from .trace import PLAIN_COLUMNS, STEPS, Move, Trace
from .windows import HEADER

_FIRST_NAMES = (
    *("vendor position", "vendor score", "vendor margin", "shared words", "shared letters", "same subject"),
    *("length", "is a question", "similar successes", "similar credit", "closest success"),
    *("similar failures", "similar surprise", "all successes", "all credit", "all failures"),
    *("nothing helps", "flipped votes"),
)
# A trace with just these parameters leaves their names out.
_SECOND_NAMES = (
    *("vendor position", "vendor score", "vendor margin", "reranker position", "reranker score"),
    *("shared words", "shared letters", "same subject", "length", "is a question", "similar successes"),
    *("similar credit", "similar credit, by results", "closest success", "similar failures"),
    *("similar surprise", "all successes", "all credit", "all failures", "found for unlike queries"),
    *("similar uses", "closest use", "similar non-uses", "surprising uses", "surprising uses, by results"),
    *("all uses", "all non-uses", "nothing helps", "flipped votes", "fallback share"),
)
_LARGEST_HALF = 6e4
_NO_FALLBACK = -50.0  # log odds


# Parameters


def _tags(names: Iterable[str]) -> bytes:
    return np.array([stored_hash(name) % 2**16 for name in names], "<u2").tobytes()


TAGS = _tags(each.name for each in PARAMETERS)
FIRST_TAGS, _SECOND_TAGS = _tags(_FIRST_NAMES), _tags(_SECOND_NAMES)
# Weights that were learned without an outcome feature have made up for it, so it starts at 0 beside them.
_IF_NOT_STORED = np.where(ORIGINS == "outcomes", 0, PRIOR)


@lru_cache(maxsize=16)
def matched(tags: bytes) -> tuple[Array, Array]:
    """Finds the parameters that both have: their places in this release, and in the stored bytes."""
    stored, known = (np.frombuffer(each, "<u2").tolist() for each in (tags, TAGS))
    ours = [place for place, tag in enumerate(known) if tag in stored]
    return np.array(ours), np.array([stored.index(known[place]) for place in ours])


def weights_by_name(tags: bytes, stored: Array) -> Array:
    weights, (ours, theirs) = _IF_NOT_STORED.copy(), matched(tags)
    weights[ours] = stored[theirs]
    return weights


def joined(*parts: bytes) -> bytes:
    """Puts the header before the parts, and its length before each. A later format may add parts."""
    return HEADER + b"".join(len(part).to_bytes(4, "little") + part for part in parts)


def parts(stored: bytes, count: int) -> list[bytes]:
    found, start = [], len(HEADER)
    for _ in range(count):
        end = start + 4 + int.from_bytes(stored[start : start + 4], "little")
        found.append(stored[start + 4 : end])
        start = end
    return found


# A recall's trace

_TRACE_HEAD = struct.Struct("<4f")  # the confidence and the reader's habits; the weights follow


def read_trace(stored: bytes) -> Trace:
    if stored.startswith(HEADER):
        try:
            tags, head, steps, terms = parts(HEADER + zlib.decompress(stored[len(HEADER) :]), 4)
        except zlib.error as error:
            raise ValueError(f"the trace cannot be read: {error}") from None
        confidence, *rates = np.frombuffer(head, "<f4", _TRACE_HEAD.size // 4).tolist()
        tags, habits = tags or _SECOND_TAGS, Habits(*rates)
        weights = np.frombuffer(head, "<f2", offset=_TRACE_HEAD.size)
        rest = np.frombuffer(terms, "<f2").reshape(PLAIN_COLUMNS + 1, -1).T
        table = np.frombuffer(steps, "i1").reshape(-1 if len(rest) else len(weights), len(rest)).T / STEPS
    else:
        tags, habits, columns = FIRST_TAGS, Habits(), _FIRST_NAMES.index("nothing helps")
        numbers = np.frombuffer(stored, "<f4", len(_FIRST_NAMES) + 1)
        confidence, weights = numbers[-1], numbers[:-1]
        table = np.frombuffer(stored[numbers.nbytes :], "<f2").reshape(-1, columns + PLAIN_COLUMNS + 1)
        rest = table[:, columns:]
    moves = {index: Move(int(move)) for index, move in enumerate(rest[:, -1].tolist()) if move}
    features, plain, (ours, theirs) = np.zeros((len(rest), len(FEATURES))), rest[:, :-1], matched(tags)
    trace = Trace(
        float(confidence), weights_by_name(tags, weights), habits, features, plain.astype(float), moves
    )
    if FALLBACK not in ours:
        trace.weights[FALLBACK] = _NO_FALLBACK  # it was ranked without one
    has_column = ours < len(FEATURES)
    trace.features[:, ours[has_column]] = table[:, theirs[has_column]]
    return trace


def write_trace(trace: Trace) -> bytes:
    """Stores a column at a time, since whole columns are often zero and then take almost no room."""
    head = _TRACE_HEAD.pack(trace.confidence, *trace.habits) + trace.weights.astype("<f2").tobytes()
    features = np.rint(trace.features.T * STEPS).astype("i1")
    rest = np.zeros((PLAIN_COLUMNS + 1, len(trace.plain)), "<f2")
    rest[:-1] = np.maximum(np.minimum(trace.plain.T, _LARGEST_HALF), -_LARGEST_HALF)
    for index, move in trace.moves.items():
        rest[-1, index] = move
    tags = b"" if TAGS == _SECOND_TAGS else TAGS
    body = joined(tags, head, features.tobytes(), rest.tobytes())[len(HEADER) :]
    # A small dictionary, since setting up the usual one takes longer than the work.
    packer = zlib.compressobj(6, wbits=11, memLevel=5)
    return HEADER + packer.compress(body) + packer.flush()
