"""The embedding model of `local_mem0`, on its own."""

from functools import cache

from feedbackbridge import local


@cache
def text_embedder():
    local._register_model()
    from fastembed import TextEmbedding

    return TextEmbedding(local.MODEL)
