"""LlamaIndex: a memory block, retrievers and a node postprocessor."""

from .._failures import needing

with needing("llamaindex", "LlamaIndex"):
    import llama_index.core  # noqa: F401

from ._memory import MemoryBlock, SkipFinalSearch, correction_tool
from ._retrievers import FeedbackPostprocessor, FeedbackRetriever, MemoryRetriever

__all__ = [
    "FeedbackPostprocessor",
    "FeedbackRetriever",
    "MemoryBlock",
    "MemoryRetriever",
    "SkipFinalSearch",
    "correction_tool",
]
