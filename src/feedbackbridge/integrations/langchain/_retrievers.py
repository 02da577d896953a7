"""Retrievers and a document compressor."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from langchain_core.callbacks import (
    AsyncCallbackManagerForRetrieverRun,
    CallbackManagerForRetrieverRun,
    Callbacks,
)
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import Runnable, RunnableConfig, patch_config
from langchain_core.vectorstores import VectorStoreRetriever
from pydantic import ConfigDict, PositiveInt, PrivateAttr

from feedbackbridge import Bridge, Candidate, InvalidInputError
from feedbackbridge.adapter import Invoke, is_count, unmarked

from .._candidates import first_date, usable_id
from .._memories import Kinds, Memories, Shared, check_k
from .._reranker import Reranker, Search
from .._steps import Steps, arun, run
from .._users import turn_user
from ._scope import Scope, find_scope, require_scope, run_user_id

_COUNT_FIELDS = ("k", "top_k", "top_k_results")
_VECTOR_STORE_DEFAULT_K = 4


class _ConfiguredRetriever(BaseRetriever):
    """Hands the run's config on, which `BaseRetriever` keeps from its subclasses."""

    bridge: Bridge
    scope: Scope = None

    def invoke(self, input: str, config: RunnableConfig | None = None, **kwargs: Any) -> list[Document]:
        return super().invoke(input, config, run_config=config, **kwargs)

    async def ainvoke(
        self, input: str, config: RunnableConfig | None = None, **kwargs: Any
    ) -> list[Document]:
        return await super().ainvoke(input, config, run_config=config, **kwargs)

    def _scope_of(self, options: dict[str, Any]) -> Scope:
        given: Scope = options.pop("scope", None)
        return self.scope if given is None else given


class MemoryRetriever(_ConfiguredRetriever):
    """Any wrapped client as a retriever. `k` and `scope` can also be given to `invoke`.

    `scope` and `shared` are as for `MemoryMiddleware`, and `k` counts for each scope.
    """

    client: Any
    shared: Shared = ()
    k: PositiveInt = 5

    _kinds: Kinds = PrivateAttr(default_factory=dict)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return run(self._documents(query, options))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return await arun(self._documents(query, options))

    def _documents(self, query: str, options: dict[str, Any]) -> Steps[list[Document]]:
        config = options.pop("run_config", None)
        scope = require_scope(self._scope_of(options), config)
        if unknown := sorted(options.keys() - {"k", "verbose"}):
            # Ignoring a filter would return memories that the caller meant to leave out.
            raise InvalidInputError(f"MemoryRetriever takes k and scope, not {', '.join(unknown)}.")
        if not (scope or self.shared):
            return []
        memories = Memories(self.bridge, self.client, self.shared, options.get("k", self.k), self._kinds)
        recall = yield from memories.as_one(query, scope, turn_user(self.bridge, run_user_id(config)))
        documents = [
            Document(item.text, id=item.id, metadata={} if item.score is None else {"score": item.score})
            for item in recall.items
        ]
        return self.bridge.attach(documents, recall)


class FeedbackRetriever(_ConfiguredRetriever):
    """Re-ranks any other retriever. `k` is by default that retriever's own count.

    Once there is feedback, it asks for more if the retriever is a vector store's, or has a `k`, `top_k` or
    `top_k_results` field. That search has the retriever's usual costs and side effects, such as marking
    documents as accessed. If it fails, the original one is sent. From any other retriever, fetch plenty.

    A document with no id is known by a digest of its text, and a repeated id is numbered (`7`, `7#2`).
    `Bridge.explain` lists the ids. `source` keeps the outcomes of two collections apart. `k` and `scope`
    can also be given to `invoke`, whose other keywords are passed on.
    """

    retriever: Runnable[str, list[Document]]
    k: PositiveInt | None = None
    source: str = "langchain"

    _reranker: Reranker = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        super().model_post_init(context)
        self._reranker = Reranker(self.bridge, self.source)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return self._reranker.retrieve(*self._plan("invoke", query, run_manager.get_child(), options))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return await self._reranker.aretrieve(*self._plan("ainvoke", query, run_manager.get_child(), options))

    def _plan(
        self, method: str, query: str, callbacks: Any, options: dict[str, Any]
    ) -> tuple[Search[Document], Callable[[], Any]]:
        config, k = options.pop("run_config", None), options.pop("k", self.k)
        scope = find_scope(self._scope_of(options), config)
        config = patch_config(config, callbacks=callbacks)
        own_count = _count_of(self.retriever)

        def asking_for(count: int | None) -> Callable[[], Any]:
            retriever = self.retriever if count is None else _with_count(self.retriever, count)
            return partial(getattr(retriever, method), query, config, **options)

        search = Search(
            query=query,
            scope=scope,
            k=own_count if k is None else check_k(k),
            describe=_candidate,
            mark=_marked,
            widen=None if own_count is None else lambda depth: Invoke(asking_for(depth)),
        )
        return search, asking_for(None if own_count is None else k)


class FeedbackCompressor(BaseDocumentCompressor):
    """Re-ranks the documents that it is given and keeps `k`. It cannot fetch more, so give it plenty."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    bridge: Bridge
    k: PositiveInt | None = None
    scope: Scope = None
    source: str = "langchain"

    _reranker: Reranker = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        self._reranker = Reranker(self.bridge, self.source)

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        return self._reranker.cut(self._search(query), documents)

    async def acompress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        return await self._reranker.acut(self._search(query), documents)

    def _search(self, query: str) -> Search[Document]:
        return Search(query=query, scope=find_scope(self.scope), k=self.k, describe=_candidate, mark=_marked)


def _candidate(document: Document) -> Candidate:
    text, stored = unmarked(document.page_content), first_date(document.metadata.get("created_at"))
    return Candidate(usable_id(document.id, text), text, created_at=stored)


def _marked(document: Document, prefix: str) -> Document:
    return document.model_copy(update={"page_content": prefix + unmarked(document.page_content)})


def _count_of(retriever: object) -> int | None:
    """How many documents it returns, if that is a setting that we can change."""
    if isinstance(retriever, VectorStoreRetriever):
        declared = inspect.signature(retriever.vectorstore.similarity_search).parameters.get("k")
        default = declared.default if declared and is_count(declared.default) else _VECTOR_STORE_DEFAULT_K
        count: int = retriever.search_kwargs.get("k", default)
        return count
    field = _count_field(retriever)
    return None if field is None else getattr(retriever, field)


def _with_count(retriever: Any, count: int) -> Any:
    """A copy, because the retriever may be serving other threads."""
    if isinstance(retriever, VectorStoreRetriever):
        return retriever.model_copy(update={"search_kwargs": {**retriever.search_kwargs, "k": count}})
    return retriever.model_copy(update={_count_field(retriever): count})


def _count_field(retriever: object) -> str | None:
    fields = type(retriever).model_fields if isinstance(retriever, BaseRetriever) else {}
    return next(
        (name for name in _COUNT_FIELDS if name in fields and is_count(getattr(retriever, name))), None
    )
