import pytest
from zep_cloud import AsyncZep, Zep

from feedbackbridge.testing import AdapterContract, Vendor
from tests.support.flows import DATES
from tests.support.zep import KINDS, ZepStandIn


class ZepSearch(Vendor):
    def __init__(self, server, client_type, kind):
        self.server, self.kind = server, kind
        self.dated, self.corrects = kind != "skills", kind in ("edges", "episodes")
        self.client = client_type(base_url=f"{server.url}/api/v4", api_key="key")

    def seed(self, name, texts):
        owner = self.server.add_graph(user_id=name)["uuid"]
        for text, date in zip(texts, DATES, strict=False):
            self.server.add(owner, [text], self.kind, created_at=date)
        return owner

    def search(self, client, query, owner, k):
        skills = self.kind == "skills"
        method = client.agent.skill.search if skills else getattr(client.graph, f"search_{self.kind}")
        return method(owner, query=query, **({} if k is None else {"page_size": k}))

    def ids(self, result):
        return [item.uuid_ for item in result.items]

    def texts(self, result):
        field = {"edges": "fact", "episodes": "content", "skills": "description"}.get(self.kind, "summary")
        return [getattr(item, field) for item in result.items]

    def comparable(self, result):
        return result.items, result.response.items, result.has_next, result.response.next_cursor

    def fail(self, client):
        return self.search(client, "", self.seed("empty", ()), 3)


class TestZep4(AdapterContract):
    @pytest.fixture(
        scope="class",
        params=[(client_type, kind) for kind in (*KINDS, "skills") for client_type in (Zep, AsyncZep)],
        ids=lambda param: f"{param[0].__name__}-{param[1]}",
    )
    @classmethod
    def vendor(cls, request):
        with ZepStandIn() as server:
            yield ZepSearch(server, *request.param)
