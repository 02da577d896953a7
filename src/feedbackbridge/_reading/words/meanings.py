"""Compares an answer with memories by an embedding model, for answers that put them in other words."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..._learning.meaning import PROBES, Space

_LONGEST = 2000  # characters embedded, which most models cut at anyway
_MOST_TEXTS = 50  # each may be a call to a hosted model


class Meanings:
    """Tells how much of each memory's meaning an answer adds to the question."""

    def __init__(self, vector_of: Callable[[str], Any]) -> None:
        self._vector_of = vector_of
        self._space: Space | None = None
        self._direction = lru_cache(maxsize=1024)(self._embed)

    def __call__(self, query: str, answer: str, texts: Sequence[str]) -> list[float]:
        if len(texts) > _MOST_TEXTS:
            return [0.0] * len(texts)
        asked, said = self._embed(query[-_LONGEST:]), self._embed(answer[:_LONGEST])
        # What is left once the question's direction is taken out, so that an echo adds nothing.
        added = said - (said @ asked) * asked
        return [float(added @ self._direction(text[:_LONGEST])) for text in texts]

    def _embed(self, text: str) -> Any:
        self._space = self._space or Space(np.stack([self._vector_of(probe) for probe in PROBES]))
        return self._space.centred(self._vector_of(text))
