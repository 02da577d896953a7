"""LangChain and LangGraph: agent middleware, tools, retrievers, a compressor and a store."""

from .._failures import needing

with needing("langchain", "LangChain 1.7 or newer"):
    import langchain.agents.middleware  # noqa: F401

from ._middleware import MemoryMiddleware
from ._retrievers import FeedbackCompressor, FeedbackRetriever, MemoryRetriever
from ._store import FeedbackStore
from ._tools import correction_tool, feedback_tool, recall_tool

__all__ = [
    "FeedbackCompressor",
    "FeedbackRetriever",
    "FeedbackStore",
    "MemoryMiddleware",
    "MemoryRetriever",
    "correction_tool",
    "feedback_tool",
    "recall_tool",
]
