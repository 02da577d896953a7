"""A query as a fixed number of hashed bytes, from which its similarity to another can be told."""

from collections.abc import Sequence
from functools import lru_cache

from .._model import text
from .._model.records import Member
from .codec import FINGERPRINT_FIELDS, LEADERS, LETTER_SLOTS, letter_slot, stored_hash
from .focus import focus
from .meaning import BITS, Meaning

SHORT_HASHES = 4096  # two short lists of results rarely collide, and a table of them is quick to fill


def fingerprint_of(
    query: str, pool: Sequence[Member], meaning: Meaning | None, texts: Sequence[str] = ()
) -> bytes:
    words = text.content_words(text.plain(focus(query, texts)).split())
    sums: dict[int, int] = {}
    for mixed in map(letter_slot, {*text.runs(words, 3), *text.runs(words, 4)}):
        sums[mixed >> 1] = sums.get(mixed >> 1, 0) + (1 if mixed & 1 else -1)
    filled = sum([1 << slot for slot, total in sums.items() if total])
    signs = sum([1 << slot for slot, total in sums.items() if total > 0])
    leaders = [id_hash(member.id) for member in pool[:LEADERS]]
    key = _query_key(query)
    space, bits = meaning or (0, bytes(BITS // 8))
    scores = [f"{member.score:.4g}" for member in pool[:3] if member.score is not None]
    return FINGERPRINT_FIELDS.pack(
        _short_hash(" ".join(scores)) if scores else 0,
        key,
        space,
        *leaders + [0] * (LEADERS - len(leaders)),
        filled.to_bytes(LETTER_SLOTS // 8, "little"),
        signs.to_bytes(LETTER_SLOTS // 8, "little"),
        bits,
    )


def topics_of(fingerprint: bytes) -> set[int]:
    """Gives the numbers to file a query under: its own, and one for the vendor's first result."""
    _, key, _, first, *_ = FINGERPRINT_FIELDS.unpack(fingerprint)
    return {key, -first} if first else {key}


def topics_near(query: str, pool: Sequence[Member]) -> list[int]:
    """Gives the numbers under which repeats of a query, and most like ones, are filed."""
    return [_query_key(query), *(-id_hash(member.id) for member in pool[:4])]


def _query_key(query: str) -> int:
    return stored_hash(" ".join(query.casefold().split()).rstrip("?!.。？！ "))


def _short_hash(value: str) -> int:
    return stored_hash(value) % (SHORT_HASHES - 1) + 1


id_hash = lru_cache(maxsize=4096)(_short_hash)
