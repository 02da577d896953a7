"""LlamaIndex: a memory block, retrievers and a node postprocessor."""

from .._extras import MissingExtraError

try:
    import llama_index.core  # noqa: F401
except ImportError as error:
    raise MissingExtraError("LlamaIndex", "llamaindex") from error

from ._memory import MemoryBlock, SkipFinalSearch
from ._retrievers import FeedbackPostprocessor, FeedbackRetriever, MemoryRetriever
from ._tools import correction_tool

__all__ = [
    "FeedbackPostprocessor",
    "FeedbackRetriever",
    "MemoryBlock",
    "MemoryRetriever",
    "SkipFinalSearch",
    "correction_tool",
]
