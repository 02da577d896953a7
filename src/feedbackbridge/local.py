"""Open-source Mem0 that needs no API key: local Qdrant and a small ONNX embedding model."""

import logging
import os
import uuid
import warnings
import weakref
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import httpx
import platformdirs

from .errors import FeedbackBridgeError, UnsupportedClientError

__all__ = ["local_mem0"]

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_NEEDS_EXTRA = "Local Mem0 needs the packages mem0ai and fastembed. Install feedbackbridge's 'demo' extra."


def local_mem0(folder: str | os.PathLike[str], *, asynchronous: bool = False, in_memory: bool = False) -> Any:
    """Gives an open-source Mem0 client that needs no API key. Install the `demo` extra first.

    It has no language model, so add with `infer=False`. The embedding model is downloaded once.

    Args:
        folder: Where it keeps its files. One process at a time can open them.
        asynchronous: Give an `AsyncMemory` instead of a `Memory`.
        in_memory: Keep the memories only as long as the process lives.
    """
    folder = Path(folder)
    _prepare(folder)
    import mem0

    store = {"embedding_model_dims": DIMENSIONS, "collection_name": "memories", "on_disk": True}
    if in_memory:
        from qdrant_client import QdrantClient

        store |= {"client": QdrantClient(":memory:"), "collection_name": uuid.uuid4().hex}
    config = {
        "embedder": {"provider": "fastembed", "config": {"model": MODEL, "embedding_dims": DIMENSIONS}},
        "vector_store": {"provider": "qdrant", "config": {**store, "path": str(folder / "qdrant")}},
        # Mem0 builds an LLM client whether or not it is used.
        "llm": {
            "provider": "openai",
            "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9/v1"},
        },
        "history_db_path": str(folder / "history.db"),
    }
    try:
        memory = (mem0.AsyncMemory if asynchronous else mem0.Memory).from_config(config)
    except (ValueError, httpx.TransportError) as error:
        # fastembed has no error type of its own for a failed download.
        if isinstance(error, ValueError) and MODEL not in str(error):
            raise
        raise FeedbackBridgeError(
            f"Could not download the embedding model {MODEL}. The first run needs to reach Hugging Face."
        ) from error
    # Keyword scoring needs a second download, and results would depend on whether that succeeded.
    memory.vector_store._bm25_encoder = False
    # Left to the interpreter's shutdown, closing Qdrant's folder prints a traceback.
    weakref.finalize(memory.vector_store, memory.vector_store.client.close)
    return memory


def _prepare(folder: Path) -> None:
    if find_spec("mem0") is None:
        raise UnsupportedClientError(_NEEDS_EXTRA)
    folder.mkdir(parents=True, exist_ok=True)
    # Mem0 reads these when it is imported.
    os.environ["MEM0_TELEMETRY"] = "False"
    os.environ.setdefault("MEM0_DIR", str(folder))
    # Its notices that spaCy is absent do not concern semantic search.
    logging.getLogger("mem0.utils.spacy_models").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", "Payload indexes have no effect in the local Qdrant")
    _register_model()


def _register_model() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault(
        "FASTEMBED_CACHE_PATH", str(platformdirs.user_cache_path("feedbackbridge") / "models")
    )
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    except ImportError as error:
        raise UnsupportedClientError(_NEEDS_EXTRA) from error
    if all(known["model"] != MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(
            MODEL,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=MODEL),
            dim=DIMENSIONS,
            model_file="onnx/model.onnx",
        )
