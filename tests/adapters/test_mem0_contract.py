import asyncio

import mem0
import pytest

from feedbackbridge.local import local_mem0
from feedbackbridge.testing import AdapterContract, Vendor
from tests.support.flows import DATES
from tests.support.mem0_platform import Mem0Platform


class OpenSourceMem0(Vendor):
    dated = corrects = True

    def __init__(self, client):
        self.client = client

    async def seed(self, name, texts):
        for text in texts:
            added = self.client.add(text, user_id=name, infer=False)
            if asyncio.iscoroutine(added):
                await added
        return name

    def search(self, client, query, owner, k):
        return client.search(query, filters={"user_id": owner}, **({} if k is None else {"top_k": k}))

    def ids(self, result):
        return [hit["id"] for hit in result["results"]]

    def texts(self, result):
        return [hit["memory"] for hit in result["results"]]

    def comparable(self, result):
        # Local Qdrant's scores wobble around the seventh digit.
        return [{**hit, "score": pytest.approx(hit["score"], abs=1e-5)} for hit in result["results"]]

    def fail(self, client):
        return client.search("no filters")


class TestOpenSourceMem0(AdapterContract):
    @pytest.fixture(scope="class", params=["sync", "async"])
    @classmethod
    def vendor(cls, request, tmp_path_factory):
        folder = tmp_path_factory.mktemp("mem0")
        return OpenSourceMem0(local_mem0(folder, asynchronous=request.param == "async", in_memory=True))


class HostedMem0(OpenSourceMem0):
    def __init__(self, client, server):
        self.client, self.server = client, server

    def seed(self, name, texts):
        for text, date in zip(texts, DATES, strict=False):
            self.server.memories[self.server.store(text, user_id=name)]["created_at"] = date
        return name

    def comparable(self, result):
        return result


class TestHostedMem0(AdapterContract):
    @pytest.fixture(scope="class", params=["MemoryClient", "AsyncMemoryClient"])
    @classmethod
    def vendor(cls, request):
        with Mem0Platform() as server:
            yield HostedMem0(getattr(mem0, request.param)(api_key="key", host=server.url), server)
