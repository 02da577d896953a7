"""Calls the user's embedding model and reranker, whatever their interfaces."""

import contextvars
import inspect
import math
import operator
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from cachetools import LRUCache

from .._learning.meaning import PROBES, Meaning, Space
from .._model.validation import quote
from .._runtime.workers import NoAnswerError, PerProcess, TimedCalls, is_async, notice_fork
from ..errors import InvalidInputError

Scorer = Callable[[str, list[str]], Iterable[Any]]

_MOST_OVERDUE = 4  # calls given up on and still running, each of which keeps a thread and perhaps a core
_LISTS_KEPT = 256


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


class Reranker(PerProcess):
    """Runs each call on a daemon thread, so that a model that hangs can hold up neither a search nor exit."""

    def __init__(self, model: object, timeout: float) -> None:
        if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise InvalidInputError(f"reranker_timeout must be seconds above 0, not {quote(timeout)}.")
        self._score, self._timeout = _scorer(model), timeout
        self._calls = TimedCalls("reranker", _MOST_OVERDUE)
        super().__init__()

    def _reset(self) -> None:
        self._lock, self._recent = threading.Lock(), LRUCache[int, list[float]](_LISTS_KEPT)

    def scores(self, query: str, texts: Sequence[str], *, paging: bool = False) -> list[float]:
        """Gives a score for each text, or none at all if the reranker cannot tell them apart.

        While `paging`, a recent list gets what it got before, even if that was no scores. Otherwise the
        pages would be cut from different orders, and repeat some memories and skip others.
        """
        notice_fork()
        key, scores = hash((query, *texts)), list[float]()
        with self._lock:
            if paging and key in self._recent:
                return self._recent[key]
        run = contextvars.copy_context().run
        try:
            scores = self._calls.within(self._timeout, partial(run, self._ask, query, texts))
        except NoAnswerError as error:
            raise NoAnswerError(f"Under reranker_timeout={self._timeout:g}, {error}.") from None
        finally:
            with self._lock:
                self._recent[key] = scores
        return scores

    def _ask(self, query: str, texts: Sequence[str]) -> list[float]:
        return _checked(self._score(query, list(texts)), len(texts))


def _scorer(model: Any) -> Scorer:
    # In this order, because a sentence-transformers model also has `rank`, and is callable.
    interfaces: dict[str, Callable[..., Any]]
    interfaces = {"predict": _by_pairs, "rerank": operator.call, "rank": _by_results}
    # Only its class tells Mem0's `rerank`, which takes dicts, from fastembed's.
    if any(each.__module__.startswith("mem0.") for each in type(model).__mro__):
        interfaces["rerank"] = _by_documents
    name = next((each for each in interfaces if callable(getattr(model, each, None))), None)
    function = getattr(model, name) if name else model
    if not callable(function) or isinstance(model, type):
        raise InvalidInputError(
            "reranker must be a function from a query and texts to scores, or a loaded "
            f"sentence-transformers, fastembed, rerankers or Mem0 model, not a {type(model).__name__}."
        )
    if is_async(function) or is_async(type(function).__call__):
        raise InvalidInputError("reranker must not be async. Every search calls it in a worker thread.")
    if name == "predict" and "show_progress_bar" in inspect.signature(function).parameters:
        function = partial(function, show_progress_bar=False)
    return partial(interfaces[name] if name else operator.call, function)


def _by_pairs(predict: Callable[..., Any], query: str, texts: list[str]) -> Any:
    return predict([(query, text) for text in texts])


def _by_documents(rerank: Callable[..., Any], query: str, texts: list[str]) -> Any:
    documents = [{"memory": text, "index": index} for index, text in enumerate(texts)]
    scored = rerank(query, documents, top_k=len(texts))
    return [each["rerank_score"] for each in sorted(scored, key=lambda each: each["index"])]


def _by_results(rank: Callable[..., Any], query: str, texts: list[str]) -> Any:
    """The rerankers package sorts its results, and some of its models give a rank without a score."""
    results = rank(query, texts, doc_ids=list(range(len(texts)))).results
    by_text = sorted(results, key=lambda result: int(result.document.doc_id))
    return [-result.rank if result.score is None else result.score for result in by_text]


def _checked(given: Any, expected: int) -> list[float]:
    """Gives the scores within -1..1, where no arithmetic on them can overflow."""
    listed = list(given) if isinstance(given, Iterator) else given
    try:
        scores = np.asarray(listed, dtype=float).squeeze()
    except (TypeError, ValueError, OverflowError):
        scores = np.zeros(0)
    if scores.shape != (expected,) or not np.isfinite(scores).all():
        raise InvalidInputError("The reranker must return one finite number for each text, in their order.")
    return [] if scores.min() == scores.max() else (scores / np.abs(scores).max()).tolist()
