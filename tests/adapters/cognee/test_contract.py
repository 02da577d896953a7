from itertools import cycle

import pytest

from feedbackbridge.testing import MEMORIES, AdapterContract, Vendor
from tests.support.cognee_engine import ANA, TWIN

pytestmark = pytest.mark.usefixtures("shared_datasets")


class Recall(Vendor):
    method = "recall"
    dated = True

    def __init__(self, client):
        self.client, self._datasets = client, cycle((ANA, TWIN))

    def seed(self, name, texts):
        # Building a graph takes seconds. The suite never writes to one, and each test has a new ledger.
        assert texts == MEMORIES
        return next(self._datasets)

    def search(self, client, query, owner, k):
        count = {} if k is None else {"top_k": k}
        return getattr(client, self.method)(query, client.SearchType.CHUNKS, datasets=[owner], **count)

    def ids(self, result):
        return [hit.raw["id"] for hit in result]

    def texts(self, result):
        assert all(hit.text == hit.raw["text"] for hit in result)
        return [hit.text for hit in result]

    def comparable(self, result):
        return result

    def fail(self, client):
        return self.search(client, "Who?", "no_such_dataset", 3)


class Search(Recall):
    method = "search"

    def ids(self, result):
        return [hit["id"] for hit in result[0]["search_result"]]

    def texts(self, result):
        return [hit["text"] for hit in result[0]["search_result"]]


class TestLocalCognee(AdapterContract):
    @pytest.fixture(params=[Recall, Search])
    def vendor(self, request, cognee):
        return request.param(cognee)
