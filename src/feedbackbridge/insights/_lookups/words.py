"""Looks for the words that someone typed into a search box."""

from collections.abc import Sequence

from ..._model.text import unaccented
from ..._model.validation import MAX_ID, MAX_NOTE, check_text

_APOSTROPHES = str.maketrans("", "", "'`\u2018\u201a\u201b")
"""People type these in many ways or not at all, as they do accents."""
_AROUND_WORDS = '"“”„«»‹›「」『』()[].,;:!?¿¡。、'


def check_typed(**filters: str | None) -> None:
    for name, given in filters.items():
        if given is not None:
            check_text(name, given, MAX_NOTE if name == "containing" else MAX_ID)


def _folded(text: str) -> str:
    return unaccented(text.replace("´", "")).translate(_APOSTROPHES)


def words_in(text: str | None) -> list[str]:
    return [word.strip(_AROUND_WORDS) or word for word in _folded(text or "").split()]


def holds(words: Sequence[str], *texts: str | None) -> bool:
    together = _folded(" ".join(filter(None, texts))) if words else ""
    return all(word in together for word in words)
