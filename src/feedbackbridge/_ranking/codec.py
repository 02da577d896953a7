"""Every byte that ranking stores, in every released format.

Weights and features are stored with their names, so a release can add or drop a feature: one that the
bytes lack gets its prior, and one that this release does not know is left out.
"""

import json
import struct
from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from .meaning import BITS, Array
from .model import PARAMETERS, PRIOR, PRIOR_COVARIANCE, Guard, Model
from .trace import PLAIN_COLUMNS, Trace

# The first format has no header and begins with a weight. Read as one, this header is not a number.
_NAMED = b"\x02\xff\xff\xff\xff\xff\xff\xff"
_FIRST_NAMES = (
    *("vendor position", "vendor score", "vendor margin", "shared words", "shared letters", "same subject"),
    *("length", "is a question", "similar successes", "similar credit", "closest success"),
    *("similar failures", "similar surprise", "all successes", "all credit", "all failures"),
    *("nothing helps", "flipped votes"),
)
_NOT_FEATURES = 2  # every format ends with two parameters that have no column in a trace
_LARGEST_HALF = 6e4

LETTER_SLOTS, LEADERS = 512, 8
FINGERPRINT = np.dtype(
    [
        ("scores", "<u2"),  # a hash of the vendor's first scores, or 0
        ("key", "<u4"),  # equal for repeats of one query
        ("space", "<u4"),  # the embedding model, or 0
        ("leaders", "<u2", LEADERS),  # the vendor's first results; 0 pads
        # Character runs hashed to +1 or -1 in a slot. Unlike a bitmap, long queries do not fill it up.
        ("filled", "<u8", LETTER_SLOTS // 64),
        ("signs", "<u8", LETTER_SLOTS // 64),
        ("meaning", "<u8", BITS // 64),
    ]
)
FINGERPRINT_FIELDS = struct.Struct(f"<HII{LEADERS}H{LETTER_SLOTS // 8}s{LETTER_SLOTS // 8}s{BITS // 8}s")
ENTRY = np.dtype(
    [
        ("seq", "<u4"),
        ("text", "<u4"),  # which text of the memory this is about; 0 for any
        ("bound", "<u2"),  # the position that a named memory must reach on a repeat of the query
        ("bucket", "u1"),
        ("echoed", "?"),  # the vendor's own ranking reads this vote too
        ("weight", "<f2"),  # the verdict's size times the rater's trust
        ("at_once", "<f2"),  # its signed share of the term that needs no learning
        ("share", "<f2"),  # its share of the success or the failure
        ("credit", "<f2"),  # the probability, given the vote, that this memory helped
        ("surprise", "<f2"),  # that, less the probability before the vote
    ]
)
EVIDENCE = np.dtype([("entry", ENTRY), ("fingerprint", FINGERPRINT)])


def stored_hash(value: str) -> int:
    """Hashes a text for storage. Changing it would cut every stored query off from new ones."""
    return crc32(value.encode(errors="surrogatepass"))


_TAGS = np.array([stored_hash(each.name) % 2**16 for each in PARAMETERS], "<u2").tobytes()
_FIRST_TAGS = np.array([stored_hash(name) % 2**16 for name in _FIRST_NAMES], "<u2").tobytes()


@lru_cache(maxsize=16)
def _matched(tags: bytes) -> tuple[list[int], list[int]]:
    """Finds the parameters that both have: their places in this release, and in the stored bytes."""
    stored, known = (np.frombuffer(each, "<u2").tolist() for each in (tags, _TAGS))
    ours = [place for place, tag in enumerate(known) if tag in stored]
    return ours, [stored.index(known[place]) for place in ours]


def _split(stored: bytes) -> tuple[bytes, bytes]:
    """Separates the tags of the parameters' names from what follows them."""
    if not stored.startswith(_NAMED):
        return _FIRST_TAGS, stored
    start = len(_NAMED) + 1
    end = start + 2 * stored[start - 1]
    return stored[start:end], stored[end:]


def _header() -> bytes:
    return _NAMED + bytes([len(PARAMETERS)]) + _TAGS


def read_model(stored: bytes | None) -> Model:
    weights, covariance = PRIOR.copy(), PRIOR_COVARIANCE.copy()
    if not stored:
        return Model(weights, covariance, Guard())
    tags, body = _split(stored)
    size, (ours, theirs) = len(tags) // 2, _matched(tags)
    numbers = np.frombuffer(body, "<f8", size + size**2)
    weights[ours] = numbers[theirs]
    covariance[np.ix_(ours, ours)] = numbers[size:].reshape(size, size)[np.ix_(theirs, theirs)]
    rest = body[numbers.nbytes :]
    guard = Guard(**json.loads(rest)) if stored.startswith(_NAMED) else Guard(*struct.unpack("<8d", rest))
    return Model(weights, covariance, guard)


def write_model(model: Model) -> bytes:
    numbers = np.concatenate([model.weights, model.covariance.ravel()], dtype="<f8")
    return _header() + numbers.tobytes() + json.dumps(model.guard._asdict()).encode()


def read_trace(stored: bytes) -> Trace:
    tags, body = _split(stored)
    size, (ours, theirs) = len(tags) // 2, _matched(tags)
    head, columns = np.frombuffer(body, "<f4", size + 1), size - _NOT_FEATURES
    table = np.frombuffer(body[head.nbytes :], "<f2").astype(float).reshape(-1, columns + PLAIN_COLUMNS + 1)
    trace = Trace.blank(float(head[-1]), PRIOR.copy(), len(table))
    trace.weights[ours] = head[theirs]
    trace.features[:, ours[:-_NOT_FEATURES]] = table[:, theirs[:-_NOT_FEATURES]]
    trace.plain[:], trace.moves[:] = table[:, columns:-1], table[:, -1]
    return trace


def write_trace(trace: Trace) -> bytes:
    head = np.array([*trace.weights, trace.confidence], "<f4")
    table = np.column_stack([trace.features, trace.plain, trace.moves]).clip(-_LARGEST_HALF, _LARGEST_HALF)
    return _header() + head.tobytes() + table.astype("<f2").tobytes()


def read_windows(windows: Sequence[bytes]) -> tuple[Array, list[int]]:
    """Gives all the evidence in one array, and how much of it each window holds."""
    return np.frombuffer(b"".join(windows), EVIDENCE), [len(each) // EVIDENCE.itemsize for each in windows]


def window_of(evidence: Iterable[tuple[bytes, bytes]]) -> bytes:
    """Makes a window from entries and their recalls' fingerprints, oldest first."""
    return b"".join(entry + fingerprint for entry, fingerprint in evidence)
