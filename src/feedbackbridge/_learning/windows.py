"""A memory's window: its newest pieces of evidence, each an entry and the fingerprint of its query.

A memory has one window of outcomes and one of signals. They are bounded, so a search takes no longer as the
history grows.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from .._model.facts import NAMED_PROOF
from .meaning import Array
from .queries import FINGERPRINT

HEADER = b"\x02\xff\xff\xff\xff\xff\xff\xff"
"""Begins all bytes of the second format. Those of the first cannot begin with it."""

# A bucket is a sum of these. Each keeps its own newest evidence, so a flood of one kind, such as
# an end user's thumbs, cannot push out another, such as an operator's verdicts.
GOOD, NAMED, LOW_TRUST = 1, 2, 4
SIGNAL = 8  # in a window of its own
BUCKET_SIZES = (32, 32, 16, 32, 32, 32, 8, 16)
# Nor can one person without a say push out everyone else's.
ROOM_FOR_ONE = (32, 32, 16, 32, 8, 8, 2, 4)
_TELLING_SHARE = 0.7  # what a thumb up gives each of two memories

ENTRY = np.dtype(
    [
        ("seq", "<u4"),  # for a signal, a hash of its recall's id
        ("text", "<u4"),  # which text of the memory this is about; 0 for any
        ("bound", "<u2"),  # the position that a named memory must reach on a repeat of the query
        ("bucket", "u1"),
        ("echoed", "?"),  # the vendor's own ranking reads this vote too
        ("weight", "<f2"),  # the verdict's size times the rater's trust
        ("at_once", "<f2"),  # its signed share of the term that needs no learning, or a judge's verdict
        ("share", "<f2"),  # its share of the success or the failure
        ("credit", "<f2"),  # the probability, given the vote, that this memory helped
        ("surprise", "<f2"),  # that, less the probability before the vote
        ("rater", "<u4"),  # the first format ends before this
    ]
)
EVIDENCE = np.dtype([("entry", ENTRY), ("fingerprint", FINGERPRINT)])
RATER_AT = ENTRY.itemsize - 4


def write_entry(**fields: float) -> bytes:
    return np.array(tuple(fields.get(name, 0) for name in ENTRY.fields or ()), ENTRY).tobytes()


def bucket_of(entry: bytes) -> int:
    return int(np.frombuffer(entry.ljust(ENTRY.itemsize, b"\0"), ENTRY)["bucket"][0])


def rater_of(entry: bytes) -> int:
    return int.from_bytes(entry[RATER_AT:], "little")


def weight_as_proof(entry: bytes) -> int | None:
    """Says how far an entry shows that its memory belongs on the page. None if it says little."""
    [fields] = np.frombuffer(entry.ljust(ENTRY.itemsize, b"\0"), ENTRY)
    if fields["bucket"] == GOOD:
        return 1 if fields["share"] >= _TELLING_SHARE else None
    return {NAMED: 0, NAMED + GOOD: NAMED_PROOF}.get(int(fields["bucket"]))


def read_window(window: bytes) -> Array:
    return np.frombuffer(memoryview(window)[len(HEADER) :], EVIDENCE)


def write_window(evidence: Array) -> bytes:
    return HEADER + evidence.tobytes() if len(evidence) else b""


def window_of(evidence: Iterable[tuple[bytes, bytes]]) -> bytes:
    """Makes a window from entries and their recalls' fingerprints, oldest first."""
    body = b"".join(entry.ljust(ENTRY.itemsize, b"\0") + fingerprint for entry, fingerprint in evidence)
    return body and HEADER + body


def appended(
    window: bytes, entry: bytes, fingerprint: bytes, giving_way: Callable[[Array], int | None]
) -> bytes:
    """Appends a piece of evidence, for which another of its bucket may give way.

    `giving_way` is given the bucket's raters, oldest first, and says which, if any.
    """
    body = window[len(HEADER) :] + entry.ljust(ENTRY.itemsize, b"\0") + fingerprint
    entries = np.frombuffer(body, EVIDENCE)["entry"]
    alike = np.flatnonzero(entries["bucket"] == entries["bucket"][-1])
    if (place := giving_way(entries["rater"][alike])) is None:
        return HEADER + body
    start = int(alike[place]) * EVIDENCE.itemsize
    return HEADER + body[:start] + body[start + EVIDENCE.itemsize :]


def window_with(window: bytes, entry: bytes, fingerprint: bytes) -> bytes:
    """Appends a piece of evidence. Its rater's oldest, or its bucket's, gives way if there is no room."""
    bucket = bucket_of(entry)

    def giving_way(raters: Array) -> int | None:
        if raters[-1] and len(own := np.flatnonzero(raters == raters[-1])) > ROOM_FOR_ONE[bucket]:
            return int(own[0])
        return 0 if len(raters) > BUCKET_SIZES[bucket] else None

    return appended(window, entry, fingerprint, giving_way)


def fitting(entries: Sequence[bytes]) -> list[int]:
    """Says which of a memory's entries, given newest first, its window has room for."""
    kept, taken = [], Counter[object]()
    for place, entry in enumerate(entries):
        bucket, rater = bucket_of(entry), rater_of(entry)
        if taken[bucket] < BUCKET_SIZES[bucket] and not (
            rater and taken[bucket, rater] >= ROOM_FOR_ONE[bucket]
        ):
            taken.update([bucket, (bucket, rater)])
            kept.append(place)
    return kept


def last_objection(window: bytes) -> int:
    """Gives the seq of the newest fully trusted outcome that named the memory as bad, or 0."""
    entries = read_window(window)["entry"]
    return int(entries["seq"][entries["bucket"] == NAMED].max(initial=0))
