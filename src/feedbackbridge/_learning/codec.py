"""Every byte that ranking stores, in every released format.

Weights and features are stored with their names, so a release can add or drop a feature: one that the
bytes lack starts afresh, and one that this release does not know is left out. Bytes of the second format
begin with a header that those of the first cannot begin with.
"""

import json
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from .._model.text import rater_tag as rater_tag
from .._model.text import scope_tag as scope_tag
from .._model.text import stored_hash as stored_hash
from .guard import Guard
from .meaning import Array
from .model import FALLBACK, FEATURES, ORIGINS, PARAMETERS, PRIOR, PRIOR_COVARIANCE, Estimate
from .plausibility import RECORD
from .reader import Habits, Reader
from .standing import Standing
from .state import STANDING_ROW, State, Summary, served_tally
from .trace import PLAIN_COLUMNS, STEPS, Move, Trace
from .voices import Teachers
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
_PROVEN = 4.0  # the log odds given to a first-format guard that was open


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
    return HEADER + b"".join(len(part).to_bytes(4, "little") + part for part in parts)


def _parts(stored: bytes, count: int) -> list[bytes]:
    parts, start = [], len(HEADER)
    for _ in range(count):
        end = start + 4 + int.from_bytes(stored[start : start + 4], "little")
        parts.append(stored[start + 4 : end])
        start = end
    return parts


# A source's state

_BELIEF = np.dtype([("tag", "<u4"), ("belief", "<f4")])


def read_summary(stored: bytes | None) -> Summary:
    """Reads only what a search needs."""
    if not stored or not stored.startswith(HEADER):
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
    if stored and stored.startswith(HEADER) and (teachers := _parts(stored, 10)[9]):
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
    if not stored.startswith(HEADER):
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


def read_trace(stored: bytes) -> Trace:
    if stored.startswith(HEADER):
        try:
            tags, head, steps, terms = _parts(HEADER + zlib.decompress(stored[len(HEADER) :]), 4)
        except zlib.error as error:
            raise ValueError(f"the trace cannot be read: {error}") from None
        confidence, *rates = np.frombuffer(head, "<f4", _TRACE_HEAD.size // 4).tolist()
        tags, habits = tags or _SECOND_TAGS, Habits(*rates)
        weights = np.frombuffer(head, "<f2", offset=_TRACE_HEAD.size)
        rest = np.frombuffer(terms, "<f2").reshape(PLAIN_COLUMNS + 1, -1).T
        table = np.frombuffer(steps, "i1").reshape(-1 if len(rest) else len(weights), len(rest)).T / STEPS
    else:
        tags, habits, columns = _FIRST_TAGS, Habits(), _FIRST_NAMES.index("nothing helps")
        numbers = np.frombuffer(stored, "<f4", len(_FIRST_NAMES) + 1)
        confidence, weights = numbers[-1], numbers[:-1]
        table = np.frombuffer(stored[numbers.nbytes :], "<f2").reshape(-1, columns + PLAIN_COLUMNS + 1)
        rest = table[:, columns:]
    moves = {index: Move(int(move)) for index, move in enumerate(rest[:, -1].tolist()) if move}
    features, plain, (ours, theirs) = np.zeros((len(rest), len(FEATURES))), rest[:, :-1], _matched(tags)
    trace = Trace(float(confidence), _weights(tags, weights), habits, features, plain.astype(float), moves)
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
    tags = b"" if _TAGS == _SECOND_TAGS else _TAGS
    body = _joined(tags, head, features.tobytes(), rest.tobytes())[len(HEADER) :]
    # A small dictionary, since setting up the usual one takes longer than the work.
    packer = zlib.compressobj(6, wbits=11, memLevel=5)
    return HEADER + packer.compress(body) + packer.flush()
