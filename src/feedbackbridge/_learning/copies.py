"""Makes evidence follow a text from one copy of it to another, and reads single pieces of it."""

from collections.abc import Iterable

import numpy as np

from .._model.facts import NAMED_PROOF
from .._model.records import Member
from . import codec
from .evidence import GOOD, NAMED, text_tag

_TELLING_SHARE = 0.7  # what a thumb up gives each of two memories


def shared_window(member: Member, copies: Iterable[tuple[Member, bytes]]) -> bytes:
    """Joins the windows of a text's copies into one about `member`, oldest first."""
    parts = []
    for copy, window in copies:
        past = codec.read_window(window)
        parts.append(past[np.isin(past["entry"]["text"], (0, text_tag(copy)))])
    joined = np.concatenate(parts)
    joined["entry"]["text"] = text_tag(member)
    # One thumb on a page of three copies is one piece of evidence. A name says more than a thumb.
    entries = joined["entry"]
    joined = joined[
        np.lexsort((-entries["bound"].astype(int), (entries["bucket"] & NAMED) == 0, entries["seq"]))
    ]
    _, firsts = np.unique(joined["entry"]["seq"], return_index=True)
    return codec.write_window(joined[firsts])


def last_objection(window: bytes) -> int:
    """Gives the seq of the newest fully trusted outcome that named the memory as bad, or 0."""
    entries = codec.read_window(window)["entry"]
    return int(entries["seq"][entries["bucket"] == NAMED].max(initial=0))


def weight_as_proof(entry: bytes) -> int | None:
    """Says how far an entry shows that its memory belongs on the page. None if it says little."""
    [fields] = np.frombuffer(entry.ljust(codec.ENTRY.itemsize, b"\0"), codec.ENTRY)
    if fields["bucket"] == GOOD:
        return 1 if fields["share"] >= _TELLING_SHARE else None
    return {NAMED: 0, NAMED + GOOD: NAMED_PROOF}.get(int(fields["bucket"]))
