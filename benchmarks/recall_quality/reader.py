"""Stands in for the language model: picks one of the shown memories, or none, and writes an answer."""

import random
from collections.abc import Collection, Sequence

KINDS = ("careful", "parrot", "ignores")
_SLIPS, _GUESSES = 0.15, 0.4


def pick(kind: str, shown: Sequence[int], relevant: Collection[int], draw: random.Random) -> int | None:
    """A careful reader mostly finds a right memory. A parrot takes the first, and the third kind none."""
    if kind == "ignores" or not shown:
        return None
    if kind == "parrot":
        return shown[0]
    good = [memory for memory in shown if memory in relevant]
    if good and draw.random() >= _SLIPS:
        return good[0]
    return shown[0] if draw.random() < _GUESSES else None


def write(question: str, memory: str | None, draw: random.Random) -> str:
    """Repeats a stretch of the question, and retells a stretch of the memory with some words left out."""
    topic = " ".join(_stretch(question, 0.5, draw))
    if memory is None:
        return f"As for {topic}, that would be one for a colleague."
    told = [word for word in _stretch(memory, 0.75, draw) if draw.random() < 0.85]
    return f"As for {topic}, it seems that {' '.join(told)}"


def _stretch(text: str, share: float, draw: random.Random) -> list[str]:
    words = text.split()
    length = round(share * len(words))
    start = draw.randint(0, len(words) - length)
    return words[start : start + length]
