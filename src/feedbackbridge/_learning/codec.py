"""Every byte that ranking stores, in every released format.

Weights and features are stored with their names, so a release can add or drop a feature: one that the
bytes lack starts afresh, and one that this release does not know is left out. Bytes of the second format
begin with a header that those of the first cannot begin with.
"""

import json
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .guard import Guard
from .meaning import BITS, Array
from .model import FALLBACK, FEATURES, ORIGINS, PARAMETERS, PRIOR, PRIOR_COVARIANCE, Estimate
from .plausibility import RECORD
from .reader import Habits, Reader
from .standing import Standing
from .state import STANDING_ROW, State, Summary, served_tally
from .trace import PLAIN_COLUMNS, Trace
from .voices import Teachers

_HEADER = b"\x02\xff\xff\xff\xff\xff\xff\xff"  # as the first format's opening weight, not a number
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
_STEPS = 20  # a stored feature is one byte, in steps of 1/20
_NO_FALLBACK = -50.0  # log odds
_PROVEN = 4.0  # the log odds given to a first-format guard that was open


def stored_hash(value: str) -> int:
    """Hashes a text for storage. Changing it would cut every stored query off from new ones."""
    return zlib.crc32(value.encode(errors="surrogatepass"))


@lru_cache(maxsize=2**15)
def letter_slot(run: str) -> int:
    """Hashes a run of characters to twice its slot in a fingerprint, plus 1 for a positive sign."""
    # CRC is linear, so like runs would get like slots without the multiplication.
    return (stored_hash(run) * 0x9E3779B1 & 0xFFFFFFFF) >> 22


def rater_tag(rater: str) -> int:
    """Gives 0 for the outcomes that name no rater."""
    return stored_hash(f"rater {rater}") if rater else 0


def scope_tag(scope: str) -> int:
    return stored_hash(f"scope {scope}")


def lesson_tag(*parts: object) -> int:
    return stored_hash(repr(parts))


# Parameters


def _tags(names: Iterable[str]) -> bytes:
    return np.array([stored_hash(name) % 2**16 for name in names], "<u2").tobytes()


_TAGS = _tags(each.name for each in PARAMETERS)
_FIRST_TAGS, _SECOND_TAGS = _tags(_FIRST_NAMES), _tags(_SECOND_NAMES)
# Weights that were learned without an outcome feature have made up for it, so it starts at 0 beside them.
_IF_NOT_STORED = np.where(ORIGINS == "outcomes", 0, PRIOR)


@lru_cache(maxsize=16)
def _matched(tags: bytes) -> tuple[Array, Array]:
    """Finds the parameters that both have: their places in this release, and in the stored bytes."""
    stored, known = (np.frombuffer(each, "<u2").tolist() for each in (tags, _TAGS))
    ours = [place for place, tag in enumerate(known) if tag in stored]
    return np.array(ours), np.array([stored.index(known[place]) for place in ours])


def _weights(tags: bytes, stored: Array) -> Array:
    weights, (ours, theirs) = _IF_NOT_STORED.copy(), _matched(tags)
    weights[ours] = stored[theirs]
    return weights


def _estimate(tags: bytes, stored: bytes) -> Estimate:
    size, (ours, theirs) = len(tags) // 2, _matched(tags)
    numbers = np.frombuffer(stored, "<f8", size + size**2).reshape(size + 1, size)
    covariance = PRIOR_COVARIANCE.copy()
    covariance[ours[:, None], ours] = numbers[theirs[:, None] + 1, theirs]
    return Estimate(_weights(tags, numbers[0]), covariance)


def _joined(*parts: bytes) -> bytes:
    """Puts the header before the parts, and its length before each. A later format may add parts."""
    return _HEADER + b"".join(len(part).to_bytes(4, "little") + part for part in parts)


def _parts(stored: bytes, count: int) -> list[bytes]:
    parts, start = [], len(_HEADER)
    for _ in range(count):
        end = start + 4 + int.from_bytes(stored[start : start + 4], "little")
        parts.append(stored[start + 4 : end])
        start = end
    return parts


# A source's state

_BELIEF = np.dtype([("tag", "<u4"), ("belief", "<f4")])


def read_summary(stored: bytes | None) -> Summary:
    """Reads only what a search needs."""
    if not stored or not stored.startswith(_HEADER):
        return _first_summary(stored or b"")
    tags, head, beliefs, *_, by_answers, by_name = _parts(stored, 12)
    numbers = np.frombuffer(head, "<f8")
    confidence, thumb_weight, *habits = numbers[:5].tolist()
    believed = dict(np.frombuffer(beliefs, _BELIEF).tolist())
    return Summary(
        _weights(tags, numbers[5:]),
        confidence,
        thumb_weight,
        Habits(*habits),
        believed,
        served_tally(by_answers, by_name, confidence),
    )


def read_summary_for(stored: bytes | None, people: Iterable[str], *, uncut: bool = False) -> Summary:
    """Leaves out what mostly one person has taught, unless the search is for them.

    How the model chose among that person's own memories may still order an `uncut` page, which loses nothing.
    """
    if stored and stored.startswith(_HEADER) and (teachers := _parts(stored, 10)[9]):
        allowed = {0, *map(rater_tag, people)}
        raters, askers = _teachers(teachers)
        outcomes, signals = raters.dominant not in allowed, askers.dominant not in allowed
        if signals and uncut and askers.at_home:
            untrimmed = _summary_without(stored, outcomes, True).tally
            return _summary_without(stored, outcomes, False)._replace(tally=untrimmed)
        if outcomes or signals:
            return _summary_without(stored, outcomes, signals)
    return read_summary(stored)


@lru_cache(maxsize=8)
def _summary_without(stored: bytes, outcomes: bool, signals: bool) -> Summary:
    return read_state(stored).without(outcomes=outcomes, signals=signals).summary()


def _teachers(stored: bytes) -> list[Teachers]:
    return [Teachers(*each) for each in np.frombuffer(stored, "<u4").reshape(2, -1).tolist()]


@lru_cache(maxsize=8)
def _first_summary(stored: bytes) -> Summary:
    return read_state(stored).summary()


def read_state(stored: bytes | None) -> State:
    if not stored:
        return State()
    if not stored.startswith(_HEADER):
        confidence, outcomes, _, _, good, bad, _, mean_good = struct.unpack("<8d", stored[-64:])
        standing = Standing(outcomes, mean_good=mean_good, honest=_PROVEN * confidence)
        return State(
            _estimate(_FIRST_TAGS, stored),
            Guard(confidence, outcomes, standing._replace(good=good, bad=bad)),
            raters=Teachers(lessons=round(outcomes)),
        )
    tags, _, _, from_outcomes, from_signals, named, *rest = _parts(stored, 12)
    standings, lessons, choices, teachers, tally, tally_by_name = rest
    fields = json.loads(named)
    confidence, outcomes, proof = fields["guard"]
    reader = Reader(*fields["reader"])
    # An earlier format does not say who taught it, so that counts as the program's teaching.
    earlier = (Teachers(lessons=round(count)) for count in (outcomes, reader.answers))
    raters, askers = _teachers(teachers) if teachers else earlier
    return State(
        from_outcomes=_estimate(tags, from_outcomes),
        guard=Guard(confidence, outcomes, Standing(*proof)),
        standings=np.frombuffer(standings, STANDING_ROW),
        lessons=lessons,
        from_signals=_estimate(tags, from_signals),
        reader=reader,
        raters=raters,
        askers=askers,
        tally=tally,
        tally_by_name=tally_by_name,
        choices=np.frombuffer(choices, RECORD),
    )


def write_state(state: State) -> bytes:
    summary = state.summary()
    return _joined(
        _TAGS,
        np.array(
            [summary.confidence, summary.thumb_weight, *summary.habits, *summary.weights], "<f8"
        ).tobytes(),
        np.array(list(summary.beliefs.items()), _BELIEF).tobytes(),
        np.vstack(state.from_outcomes, dtype="<f8").tobytes(),
        np.vstack(state.from_signals, dtype="<f8").tobytes(),
        json.dumps({"guard": state.guard, "reader": state.reader}).encode(),
        state.standings.tobytes(),
        state.lessons,
        state.choices.tobytes(),
        np.array([state.raters, state.askers], "<u4").tobytes(),
        state.tally,
        state.tally_by_name,
    )


# A recall's trace

_TRACE_HEAD = struct.Struct("<4f")  # the confidence and the reader's habits; the weights follow


def storable(features: Array) -> Array:
    """Rounds features to what a trace keeps of them, so that an explanation adds up to the order."""
    rounded: Array = np.rint(features * _STEPS).clip(-127, 127) / _STEPS
    return rounded


def storable_weights(weights: Array) -> Array:
    """Does the same for the weights."""
    return weights.astype("<f2").astype(float)


def read_trace(stored: bytes) -> Trace:
    if stored.startswith(_HEADER):
        try:
            tags, head, features, plain = _parts(_HEADER + zlib.decompress(stored[len(_HEADER) :]), 4)
        except zlib.error as error:
            raise ValueError(f"the trace cannot be read: {error}") from None
        confidence, *rates = np.frombuffer(head, "<f4", _TRACE_HEAD.size // 4).tolist()
        tags, habits = tags or _SECOND_TAGS, Habits(*rates)
        weights = np.frombuffer(head, "<f2", offset=_TRACE_HEAD.size)
        rest = np.frombuffer(plain, "<f2").reshape(PLAIN_COLUMNS + 1, -1).T
        table = np.frombuffer(features, "i1").reshape(-1 if len(rest) else len(weights), len(rest)).T / _STEPS
    else:
        tags, habits, columns = _FIRST_TAGS, Habits(), _FIRST_NAMES.index("nothing helps")
        numbers = np.frombuffer(stored, "<f4", len(_FIRST_NAMES) + 1)
        confidence, weights = numbers[-1], numbers[:-1]
        table = np.frombuffer(stored[numbers.nbytes :], "<f2").reshape(-1, columns + PLAIN_COLUMNS + 1)
        rest = table[:, columns:]
    trace, (ours, theirs) = (
        Trace.blank(float(confidence), _weights(tags, weights), habits, len(rest)),
        _matched(tags),
    )
    if FALLBACK not in ours:
        trace.weights[FALLBACK] = _NO_FALLBACK  # it was ranked without one
    has_column = ours < len(FEATURES)
    trace.features[:, ours[has_column]] = table[:, theirs[has_column]]
    trace.plain[:], trace.moves[:] = rest[:, :-1], rest[:, -1]
    return trace


def write_trace(trace: Trace) -> bytes:
    """Stores a column at a time, since whole columns are often zero and then take almost no room."""
    head = _TRACE_HEAD.pack(trace.confidence, *trace.habits) + trace.weights.astype("<f2").tobytes()
    features = np.rint(trace.features.T * _STEPS).astype("i1")
    rest = np.vstack([trace.plain.T, trace.moves]).clip(-_LARGEST_HALF, _LARGEST_HALF).astype("<f2")
    tags = b"" if _TAGS == _SECOND_TAGS else _TAGS
    body = _joined(tags, head, features.tobytes(), rest.tobytes())[len(_HEADER) :]
    # A small dictionary, since setting up the usual one takes longer than the work.
    packer = zlib.compressobj(6, wbits=11, memLevel=5)
    return _HEADER + packer.compress(body) + packer.flush()


# Fingerprints and evidence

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
        ("seq", "<u4"),  # for a signal, a hash of its recall's id
        ("text", "<u4"),  # which text of the memory this is about; 0 for any
        ("bound", "<u2"),  # the position that a named memory must reach on a repeat of the query
        ("bucket", "u1"),
        ("echoed", "?"),  # the vendor's own ranking reads this vote too
        ("weight", "<f2"),  # the verdict's size times the rater's trust
        (
            "at_once",
            "<f2",
        ),  # its signed share of the term that needs no learning, or a judge's verdict
        ("share", "<f2"),  # its share of the success or the failure
        ("credit", "<f2"),  # the probability, given the vote, that this memory helped
        ("surprise", "<f2"),  # that, less the probability before the vote
        ("rater", "<u4"),  # the first format ends before this
    ]
)
EVIDENCE = np.dtype([("entry", ENTRY), ("fingerprint", FINGERPRINT)])
_FIRST_ENTRY = RATER_AT = ENTRY.itemsize - 4


def write_entry(**fields: float) -> bytes:
    return np.array(tuple(fields.get(name, 0) for name in ENTRY.fields or ()), ENTRY).tobytes()


def bucket_of(entry: bytes) -> int:
    return int(np.frombuffer(entry.ljust(ENTRY.itemsize, b"\0"), ENTRY)["bucket"][0])


def rater_of(entry: bytes) -> int:
    return int.from_bytes(entry[_FIRST_ENTRY:], "little")


def _evidence(window: bytes) -> bytes | memoryview:
    if window.startswith(_HEADER) or not window:
        return memoryview(window)[len(_HEADER) :]
    size = _FIRST_ENTRY + FINGERPRINT.itemsize
    pieces = (window[start : start + size] for start in range(0, len(window), size))
    return _evidence(window_of((piece[:_FIRST_ENTRY], piece[_FIRST_ENTRY:]) for piece in pieces))


def read_window(window: bytes) -> Array:
    return np.frombuffer(_evidence(window), EVIDENCE)


class Windows(NamedTuple):
    """Several windows in a row. Each begins with one blank entry, so that none is empty."""

    counts: Array
    """How many entries each window has."""
    entries: Array
    amounts: Array
    """The entries' fields from `weight` to `surprise`, a row for each."""
    fingerprints: Array
    """Each one once."""
    which: Array
    """For each entry, which of the fingerprints is its own."""


# With a window's header, which lands in bits that nothing reads, this makes the blank entry.
_BEFORE_HEADER = bytes(EVIDENCE.itemsize - len(_HEADER))
# An entry and the start of its fingerprint: the query, and the vendor's answer. The rest follows from those.
_FRONT = np.dtype([("entry", ENTRY), ("asked", "<u8"), ("space", "<u2"), ("leaders", "<u8", 2)])
_PARTS = np.dtype(
    {
        "names": ["front", "fingerprint"],
        "formats": [f"V{_FRONT.itemsize}", f"V{FINGERPRINT.itemsize}"],
        "offsets": [0, ENTRY.itemsize],
    }
)
_FIRST_AMOUNT, _AMOUNTS = 12, 5  # where `weight` begins in an entry, and how many like fields follow


def read_windows(windows: Sequence[bytes]) -> Windows:
    headed = [each if each.startswith(_HEADER) else _HEADER + _evidence(each) for each in windows]
    parts = np.frombuffer(_BEFORE_HEADER.join([b"", *headed]), _PARTS)
    # Copied together, these fit the processor's cache.
    front = parts["front"].copy().view(_FRONT)
    amounts = np.ndarray((_AMOUNTS, len(front)), "<f2", front, _FIRST_AMOUNT, (2, _FRONT.itemsize))
    leaders = front["leaders"]
    firsts, which = _distinct((leaders[:, 0] * 31 + leaders[:, 1]) * 31 + front["asked"])
    return Windows(
        counts=np.array([len(each) // EVIDENCE.itemsize + 1 for each in headed]),
        entries=front["entry"],
        amounts=amounts.astype(np.float32, order="C"),
        fingerprints=parts["fingerprint"][firsts].view(FINGERPRINT),
        which=which,
    )


def _distinct(keys: Array) -> tuple[Array, Array]:
    """Gives a place for each different key, and for every key, which of those it is."""
    order = keys.argsort()
    ordered, is_new, which = keys.take(order), np.ones(len(keys), bool), np.empty_like(order)
    is_new[1:] = ordered[1:] != ordered[:-1]
    which[order] = is_new.cumsum() - 1
    return order[is_new], which


def write_window(evidence: Array) -> bytes:
    return _HEADER + evidence.tobytes() if len(evidence) else b""


def window_of(evidence: Iterable[tuple[bytes, bytes]]) -> bytes:
    """Makes a window from entries and their recalls' fingerprints, oldest first."""
    body = b"".join(entry.ljust(ENTRY.itemsize, b"\0") + fingerprint for entry, fingerprint in evidence)
    return body and _HEADER + body


def window_with(
    window: bytes, entry: bytes, fingerprint: bytes, giving_way: Callable[[Array], int | None]
) -> bytes:
    """Appends a piece of evidence, for which another of its bucket may give way.

    `giving_way` is given the bucket's raters, oldest first, and says which, if any.
    """
    body = bytes(_evidence(window)) + entry.ljust(ENTRY.itemsize, b"\0") + fingerprint
    entries = np.frombuffer(body, EVIDENCE)["entry"]
    alike = np.flatnonzero(entries["bucket"] == entries["bucket"][-1])
    if (place := giving_way(entries["rater"][alike])) is None:
        return _HEADER + body
    start = int(alike[place]) * EVIDENCE.itemsize
    return _HEADER + body[:start] + body[start + EVIDENCE.itemsize :]
