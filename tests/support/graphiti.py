"""The real Graphiti engine on embedded Kuzu, with real embeddings and no language model."""

import asyncio
import sys
import warnings
from datetime import UTC, datetime
from functools import cache

from graphiti_core import Graphiti
from graphiti_core.cross_encoder import CrossEncoderClient
from graphiti_core.edges import EntityEdge, EpisodicEdge
from graphiti_core.embedder import EmbedderClient
from graphiti_core.graph_queries import get_fulltext_indices
from graphiti_core.llm_client import LLMConfig
from graphiti_core.llm_client.openai_generic_client import OpenAIGenericClient
from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode

from tests.support import graphiti_kuzu
from tests.support.embedding import text_embedder


@cache
def embed(text):
    return next(iter(text_embedder().embed([text]))).tolist()


class Embedder(EmbedderClient):
    async def create(self, input_data):
        await asyncio.sleep(0)  # as a remote embedder would, which lets other searches run
        return embed(input_data if isinstance(input_data, str) else input_data[0])

    async def create_batch(self, input_data_list):
        return [embed(text) for text in input_data_list]


class CosineReranker(CrossEncoderClient):
    async def rank(self, query, passages):
        scores = [sum(a * b for a, b in zip(embed(query), embed(each), strict=True)) for each in passages]
        return sorted(zip(passages, scores, strict=True), key=lambda pair: -pair[1])


def kuzu():
    installed = sys.modules.pop("kuzu", None)
    sys.modules["kuzu"] = graphiti_kuzu
    try:
        from graphiti_core.driver.kuzu_driver import KuzuDriver
    finally:
        del sys.modules["kuzu"]
        sys.modules.update({"kuzu": installed} if installed else {})
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        driver = KuzuDriver()
    # Graphiti reads this whenever an episode names a group, and its Kuzu driver never sets it.
    driver._database = ""
    return driver


async def create_indices(driver):
    """Graphiti leaves these out on Kuzu, and then cannot search."""
    for statement in get_fulltext_indices(driver.provider):
        await driver.execute_query(statement)


def engine(driver, model_url, kind=Graphiti):
    chat = OpenAIGenericClient(LLMConfig(api_key="unused", base_url=model_url, model="gpt-4o-mini"))
    return kind(graph_driver=driver, llm_client=chat, embedder=Embedder(), cross_encoder=CosineReranker())


async def add_node(driver, group, name, summary=""):
    node = EntityNode(name=name, group_id=group, summary=summary, name_embedding=embed(name))
    await node.save(driver)
    return node


async def add_edge(driver, source, target, fact, **fields):
    edge = EntityEdge(
        source_node_uuid=source.uuid,
        target_node_uuid=target.uuid,
        group_id=source.group_id,
        name="RELATES",
        fact=fact,
        fact_embedding=embed(fact),
        created_at=datetime.now(UTC),
        **fields,
    )
    await edge.save(driver)
    return edge


async def add_facts(driver, group, facts):
    """Each fact is an edge from one shared node."""
    ana, home = await add_node(driver, group, "Ana"), await add_node(driver, group, "Home")
    return [await add_edge(driver, ana, home, fact) for fact in facts]


async def add_episode(driver, group, content, edges=(), nodes=()):
    now = datetime.now(UTC)
    episode = EpisodicNode(
        name="note",
        group_id=group,
        source=EpisodeType.text,
        source_description="",
        content=content,
        valid_at=now,
        entity_edges=[edge.uuid for edge in edges],
    )
    await episode.save(driver)
    for edge in edges:
        edge.episodes.append(episode.uuid)
        await edge.save(driver)
    for node in nodes:
        ends = {"source_node_uuid": episode.uuid, "target_node_uuid": node.uuid}
        await EpisodicEdge(group_id=group, created_at=now, **ends).save(driver)
    return episode
