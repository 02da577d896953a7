"""Lets the docs' blocks that need a key or a server run unchanged, against a stand-in on loopback.

Each function starts and fills a stand-in and points the SDK's client at it. It gets the page's namespace,
to add the names that the page leaves to its reader, and afterwards to call the coroutines that the page
only defines. SDKs are imported late, so that a page pays only for its own.
"""

import asyncio
import os
from contextlib import contextmanager
from functools import partialmethod
from unittest import mock

from .standin import StandIn

FACTS = ("Ana lives in Lisbon.", "Ana moved to Porto in May.", "Ana is allergic to peanuts.")


def _always(client_class, **settings):
    return mock.patch.object(client_class, "__init__", partialmethod(client_class.__init__, **settings))


@contextmanager
def mem0(names):
    from mem0 import MemoryClient

    from .mem0_platform import Mem0Platform

    with Mem0Platform() as server, _always(MemoryClient, api_key="key", host=server.url):
        for fact in FACTS:
            server.store(fact, user_id="ana")
        yield


@contextmanager
def zep(names):
    from zep_cloud import Zep

    from .zep import ZepStandIn

    with ZepStandIn() as server, _always(Zep, api_key="key", base_url=f"{server.url}/api/v4"):
        graph = server.add_graph(user_id="ana")["uuid"]
        server.add(graph, FACTS)
        server.add(graph, ["Ana is a nurse."], "nodes")
        yield


@contextmanager
def supermemory(names):
    from supermemory import Supermemory

    from .supermemory import SupermemoryStandIn

    with SupermemoryStandIn() as server, _always(Supermemory, api_key="key", base_url=server.url):
        server.add("ana", FACTS)
        yield


@contextmanager
def mnemoverse(names):
    from mnemoverse import MnemoClient

    from .mnemoverse_core import MnemoverseCore

    with MnemoverseCore() as server, _always(MnemoClient, api_key="key", base_url=server.url):
        for fact in FACTS:
            server.store(fact, domain="ana")
        yield


@contextmanager
def graphiti(names):
    """The real engine, on embedded Kuzu. A search never calls the language model."""
    from .graphiti import add_facts, create_indices, engine, kuzu

    driver = kuzu()
    asyncio.run(create_indices(driver))
    asyncio.run(add_facts(driver, "ana", FACTS))
    with StandIn() as no_model:
        embedded = engine(driver, no_model.url)

        def connect(graph, uri, user, password):
            vars(graph).update(vars(embedded))

        names.update(uri=None, user=None, password=None)
        with mock.patch.object(type(embedded), "__init__", connect):
            yield
        asyncio.run(names["main"]())


@contextmanager
def cognee(names):
    """The real engine on its local stores, with a scripted language model."""
    from .cognee_engine import load, seed

    async def use(engine):
        await seed(engine, "ana", FACTS)
        for coroutine in ("answer", "prompt_for"):
            await names[coroutine]("Where does Ana live?")

    with load() as (engine, _):
        yield
        asyncio.run(use(engine))


@contextmanager
def langfuse(names):
    from tests.insights import exports

    from .tracing_tools import LangfuseStandIn

    with LangfuseStandIn(list(map(exports.langfuse, exports.THUMBS))) as server:
        # The SDK keeps one client for each public key.
        keys = {"LANGFUSE_PUBLIC_KEY": f"pk-{server.port}", "LANGFUSE_SECRET_KEY": "key"}
        with mock.patch.dict(os.environ, keys, LANGFUSE_BASE_URL=server.url):
            yield server.scores


@contextmanager
def langsmith(names):
    from langsmith import Client

    from tests.insights import exports

    from .tracing_tools import LangSmithStandIn

    with (
        LangSmithStandIn(list(map(exports.langsmith, exports.THUMBS))) as server,
        _always(Client, api_key="key", api_url=server.url),
    ):
        yield server.feedback


@contextmanager
def service(names):
    """The real service, on the page's own ledger."""
    from .service import TOKEN, running

    with running("serve") as started:
        os.environ.update(FEEDBACKBRIDGE_URL=started.url, FEEDBACKBRIDGE_TOKEN=TOKEN)
        yield


STAND_INS = {
    "Cognee with a model key and a dataset": cognee,
    "a graph database and a model key": graphiti,
    "a Langfuse key": langfuse,
    "a LangSmith key": langsmith,
    "a Mem0 key": mem0,
    "a Mnemoverse key": mnemoverse,
    "a running service": service,
    "a Supermemory key": supermemory,
    "a Zep key": zep,
}
"""By the words of a block's `needs` marker."""
