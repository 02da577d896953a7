"""Retrievers and a document compressor."""

import inspect
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from langchain_core.callbacks import Callbacks
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import Runnable, RunnableConfig, patch_config
from langchain_core.vectorstores import VectorStoreRetriever
from pydantic import ConfigDict, PositiveInt, PrivateAttr

from feedbackbridge import Bridge, Candidate, InvalidInputError
from feedbackbridge.adapter import is_count, unmarked

from .._candidates import first_date, usable_id
from .._memories import Kinds, Memories, Shared, check_k
from .._reranker import Reranker
from .._twins import either, run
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

    def _get_relevant_documents(self, query: str, *, run_manager: Any, **options: Any) -> list[Document]:
        return run(self._retrieve(query, run_manager, options))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, **options: Any
    ) -> list[Document]:
        return await self._retrieve(query, run_manager, options)

    @abstractmethod
    async def _retrieve(self, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]: ...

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

    async def _retrieve(self, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        config = options.pop("run_config", None)
        scope = require_scope(self._scope_of(options), config)
        if unknown := sorted(options.keys() - {"k", "verbose"}):
            # Ignoring a filter would return memories that the caller meant to leave out.
            raise InvalidInputError(f"MemoryRetriever takes k and scope, not {', '.join(unknown)}.")
        if not (scope or self.shared):
            return []
        memories = Memories(self.bridge, self.client, self.shared, options.get("k", self.k), self._kinds)
        recall = await memories.as_one(query, scope, turn_user(self.bridge, run_user_id(config)))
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

    _reranker: Reranker[Document] = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        super().model_post_init(context)
        self._reranker = Reranker(self.bridge, self.source, _candidate, _marked)

    async def _retrieve(self, query: str, run_manager: Any, options: dict[str, Any]) -> list[Document]:
        config, k = options.pop("run_config", None), options.pop("k", self.k)
        scope = find_scope(self._scope_of(options), config)
        config = patch_config(config, callbacks=run_manager.get_child())

        async def fetch(count: int | None) -> Any:
            retriever = self.retriever if count is None else _with_count(self.retriever, count)
            return await either(retriever, "invoke", query, config, **options)

        k = None if k is None else check_k(k)
        return await self._reranker.retrieve(query, scope, k, _count_of(self.retriever), fetch)


class FeedbackCompressor(BaseDocumentCompressor):
    """Re-ranks the documents that it is given and keeps `k`. It cannot fetch more, so give it plenty."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    bridge: Bridge
    k: PositiveInt | None = None
    scope: Scope = None
    source: str = "langchain"

    _reranker: Reranker[Document] = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        self._reranker = Reranker(self.bridge, self.source, _candidate, _marked)

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        return run(self._reranker.cut(query, find_scope(self.scope), self.k, documents))

    async def acompress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        return await self._reranker.cut(query, find_scope(self.scope), self.k, documents)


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
