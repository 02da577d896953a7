"""Turns the user's embedding model, whatever its interface, into what the ranking compares."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._learning.meaning import PROBES, Meaning, Space
from .._runtime.workers import is_async
from ..errors import InvalidInputError


class QueryEmbedder:
    def __init__(self, model: object) -> None:
        # LangChain, then LlamaIndex, whose models are callable too but on nodes.
        function = getattr(model, "embed_query", None) or getattr(model, "get_query_embedding", model)
        if not callable(function):
            raise InvalidInputError(
                "embedder must be a function from a string to a vector, or a LangChain or LlamaIndex "
                f"embedding model, not a {type(model).__name__}."
            )
        if is_async(function):
            raise InvalidInputError("embedder must not be async. Async searches call it in a worker thread.")
        self._function: Callable[[str], Sequence[float]] = function
        self._space: Space | None = None

    def __call__(self, query: str) -> Meaning | None:
        if self._space is None:
            self._space = Space(np.stack([self.vector(probe) for probe in PROBES]))
        return self._space.meaning(self.vector(query))

    def vector(self, text: str) -> Any:
        vector = np.asarray(self._function(text), dtype=np.float32).squeeze()
        if vector.ndim != 1 or not np.isfinite(vector).all():
            raise InvalidInputError("The embedder must return one vector of finite numbers for a string.")
        return vector
