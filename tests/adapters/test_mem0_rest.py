"""The guide's example adapter, against a stand-in for the REST routes in front of real open-source Mem0."""

import gzip
import inspect
import json
import os
import subprocess
import sys
import uuid

import httpx
import pytest

from examples import mem0_rest_adapter
from examples.mem0_rest_adapter import Mem0Rest
from feedbackbridge import UnknownTargetError
from feedbackbridge.local import local_mem0
from feedbackbridge.testing import MEMORIES, QUERY, AdapterContract, Vendor
from tests.support.flows import run
from tests.support.mem0_rest import Mem0RestStandIn
from tests.support.pages import ROOT, Page

GUIDE = ROOT / "docs" / "adapters.md"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Mem0RestStandIn(local_mem0(tmp_path_factory.mktemp("mem0"), in_memory=True)) as started:
        yield started


@pytest.fixture
def client(bridge, server):
    with bridge.wrap(httpx.Client(base_url=server.url, timeout=120), adapter=Mem0Rest()) as wrapped:
        yield wrapped


@pytest.fixture
def user(server):
    return seed(server, uuid.uuid4().hex, MEMORIES)


def seed(server, name, texts):
    for text in texts:
        server.engine.add(text, user_id=name, agent_id=f"agent-{name}", infer=False)
    return name


def body(user, **more):
    return {"query": QUERY, "filters": {"user_id": user}, "top_k": 3} | more


def ids(response):
    return [hit["id"] for hit in response.json()["results"]]


def withhold_first(bridge, client, user):
    response = client.post("/search", json=body(user))
    bridge.outcome(response, "stale", memory_ids=ids(response)[:1])
    return ids(response)[0]


class Rest(Vendor):
    adapter = Mem0Rest()
    dated = corrects = True

    def __init__(self, client, server):
        self.client, self.server = client, server

    def seed(self, name, texts):
        return seed(self.server, name, texts)

    def search(self, client, query, owner, k):
        return client.post("/search", json=body(owner, query=query, top_k=k))

    def ids(self, result):
        return ids(result)

    def texts(self, result):
        return [hit["memory"] for hit in result.json()["results"]]

    def comparable(self, result):
        # Local Qdrant's scores wobble around the seventh digit.
        return [{**hit, "score": pytest.approx(hit["score"], abs=1e-5)} for hit in result.json()["results"]]

    async def fail(self, client):
        response = client.post("/search", json={"query": "no owner"})
        (await response if inspect.isawaitable(response) else response).raise_for_status()


class TestContract(AdapterContract):
    @pytest.fixture(params=[httpx.Client, httpx.AsyncClient])
    def vendor(self, request, server):
        vendor = Rest(request.param(base_url=server.url, timeout=120), server)
        yield vendor
        vendor.wait(vendor.client.aclose()) if request.param is httpx.AsyncClient else vendor.client.close()


def test_every_spelling_of_a_search_shares_what_was_learned(bridge, client, server, user):
    stale = withhold_first(bridge, client, user)
    for url, sent in [
        ("search", body(user)),
        (httpx.URL(f"{server.url}/search"), body(user)),
        ("/search", body(user, filters=None, user_id=user)),
        ("/search", body(user, filters={"agent_id": f"agent-{user}"})),
    ]:
        shown = ids(client.post(url=url, json=sent))
        assert len(shown) == 3
        assert stale not in shown
        assert sent["top_k"] == 3


def test_the_default_count_is_the_engines(server):
    assert (
        inspect.signature(server.engine.search).parameters["top_k"].default == mem0_rest_adapter.DEFAULT_COUNT
    )


@pytest.mark.parametrize(
    ("change", "status"), [({"filters": {}}, 400), ({"filters": [1]}, 422), ({"query": None}, 422)]
)
def test_a_refusal_reaches_the_caller_and_is_no_recall(bridge, client, user, change, status):
    withhold_first(bridge, client, user)
    response = client.post("/search", json=body(user, **change))
    assert response.status_code == status
    with pytest.raises(UnknownTargetError):
        bridge.recall_id(response)


def test_an_error_from_the_callers_hook_is_not_swallowed(client):
    client.event_hooks["response"].append(httpx.Response.raise_for_status)
    with pytest.raises(httpx.HTTPStatusError):
        client.post("/search", json={"query": "no owner"})


def test_a_raw_body_passes_through_with_a_warning(bridge, client, user, caplog):
    stale = withhold_first(bridge, client, user)
    raw = {"content": json.dumps(body(user)), "headers": {"Content-Type": "application/json"}}
    assert ids(client.post("/search", **raw))[0] == stale
    assert "json=..." in caplog.text


def test_behind_a_gateway_that_adds_a_prefix_and_compresses(bridge, server, user):
    def gateway(request):
        packed = gzip.compress(json.dumps(server.engine.search(**json.loads(request.content))).encode())
        headers = {"Content-Encoding": "gzip", "Content-Length": str(len(packed)), "X-Request-ID": "7"}
        return httpx.Response(200, headers=headers, content=iter([packed]))

    bare = httpx.Client(base_url=f"{server.url}/mem0", transport=httpx.MockTransport(gateway))
    client = bridge.wrap(bare, adapter=Mem0Rest())
    stale = withhold_first(bridge, client, user)
    response = client.post("/search", json=body(user))
    assert stale not in ids(response)
    assert response.headers["X-Request-ID"] == "7"
    assert int(response.headers["Content-Length"]) == len(response.content)
    assert response.elapsed.total_seconds() > 0
    assert stale in ids(client.post(f"{server.url}/search", json=body(user)))


def test_the_plain_write_and_search(bridge, client):
    bridge.remember(client, "Bo lives in Oslo.", scope="bo")
    recall = bridge.search(client, "Where does Bo live?", scope="bo")
    assert [item.text for item in recall.items] == ["Bo lives in Oslo."]


def test_a_deleted_memorys_text_leaves_the_ledger(bridge, client, user):
    response = client.post("/search", json=body(user))
    deleted, *kept = response.json()["results"]
    client.delete(f"/memories/{deleted['id']}").raise_for_status()
    assert [each.text for each in bridge.explain(response) if each.text] == [hit["memory"] for hit in kept]


@pytest.mark.parametrize(
    ("method", "url", "forgotten"),
    [
        ("delete", "/memories?user_id={user}", True),
        ("delete", "/entities/user/{user}", True),
        ("post", "/reset", True),
        ("delete", "/memories?user_id={user}&agent_id=agent-{user}", False),
        ("delete", "/entities/agent/agent-{user}", False),
    ],
)
def test_wider_deletes_erase_our_side_or_warn(bridge, client, server, user, caplog, method, url, forgotten):
    stale = withhold_first(bridge, client, user)
    text = server.engine.get(stale)["memory"]
    getattr(client, method)(url.format(user=user)).raise_for_status()
    # A text that is still withheld stays so under a new id.
    seed(server, user, [text])
    assert (text in client.post("/search", json=body(user)).text) == forgotten
    assert ("bridge.erase()" in caplog.text) != forgotten


def test_a_refused_delete_erases_nothing(bridge, client, server, user):
    stale = withhold_first(bridge, client, user)
    server.fail(403, path="/memories")
    assert client.delete("/memories", params={"user_id": user}).status_code == 403
    assert stale not in ids(client.post("/search", json=body(user)))


class TestTheGuide:
    @pytest.mark.slow
    def test_its_contract_test_passes_outside_this_suite(self, server, tmp_path):
        [suite] = [block for block in Page(GUIDE).blocks if "(AdapterContract)" in block.code]
        (tmp_path / "test_theirs.py").write_text(suite.code)
        ran = subprocess.run(
            [sys.executable, "-m", "pytest", "-q"],
            cwd=tmp_path,
            env=os.environ
            | {
                "MEM0_URL": server.url,
                "PYTHONPATH": str(ROOT / "examples"),
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            },
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr


def test_a_fact_is_filed_like_the_memory_that_it_replaces(bridge, client, server):
    agent = uuid.uuid4().hex
    [old] = server.engine.add(MEMORIES[0], agent_id=agent, metadata={"topic": "home"}, infer=False)["results"]
    response = client.post("/search", json=body(None, filters={"agent_id": agent}))
    bridge.correct(response, "Ana lives in Porto.", memory_ids=[old["id"]], client=client)
    [hit] = client.post("/search", json=body(None, filters={"agent_id": agent, "topic": "home"})).json()[
        "results"
    ]
    assert (hit["memory"], hit.get("user_id")) == ("Ana lives in Porto.", None)


def test_listings_are_marked_and_the_mark_never_goes_back(bridge, client, server, user):
    stale = withhold_first(bridge, client, user)
    marked, plain = client.get(f"/memories/{stale}").json()["memory"], server.engine.get(stale)["memory"]
    assert marked == f"[withheld] {plain}"
    listed = client.get("/memories", params={"user_id": user}).json()["results"]
    assert {hit["memory"] for hit in listed} == {marked, *MEMORIES} - {plain}
    client.put(f"/memories/{stale}", json={"text": marked})
    client.post("/memories", json={"messages": [{"role": "user", "content": marked}], "user_id": user})
    assert [plain in str(each.json) and marked not in str(each.json) for each in server.requests[-2:]] == [
        True
    ] * 2


def test_a_users_memories_can_be_listed(client, user):
    listing = run(Mem0Rest().memories(client.__wrapped__, user, None))
    assert (sorted(each.text for each in listing.candidates), listing.cursor) == (sorted(MEMORIES), None)
