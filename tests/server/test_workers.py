"""A turn over a personal and a shared scope, through `serve --workers 2` on PostgreSQL.

The vendor is Mem0's real client against the stand-in for hosted Mem0, which two processes can share.
Each step names the worker that takes it.
"""

import io
import os
import signal
import time
from contextlib import closing
from types import SimpleNamespace

import httpx
import mem0
import pytest

from feedbackbridge import Bridge, insights
from tests.support.mem0_platform import Mem0Platform
from tests.support.postgres import Cluster, require_postgres
from tests.support.service import TOKEN, running

from .clients import Forms, code

pytestmark = pytest.mark.external

CLIENT = """
import os, pathlib, mem0

def client():
    pathlib.Path(f"{{os.getpid()}}.pid").touch()
    return mem0.MemoryClient(api_key="m0-made-up", host={url!r})
"""
QUESTION = "How long do refunds take, and where do I live?"


class Shop:
    """An application that searches Mem0 itself, and has the service rank what it finds."""

    def __init__(self, url, workers, vendor, ledger):
        self.url, self.workers, self.vendor, self.ledger = url, workers, vendor, ledger
        self.memory = mem0.MemoryClient(api_key="m0-made-up", host=vendor.url)

    def send(self, worker, token, method, path, **options):
        """Connects while the other worker is paused, so that this one must accept."""
        headers = {"authorization": f"Bearer {token}"} if token else {}
        with httpx.Client(base_url=self.url, headers=headers, trust_env=False, timeout=60) as http:
            os.kill(self.workers[1 - worker], signal.SIGSTOP)
            try:
                http.get("/healthz")
            finally:
                os.kill(self.workers[1 - worker], signal.SIGCONT)
            return http.request(method, path, **options)

    def attempt(self, worker, token, route, **body):
        return self.send(worker, token, "POST", f"/v1/{route}", json=body)

    def ok(self, *arguments, **body):
        return self.attempt(*arguments, **body).raise_for_status().json()

    def turn(self, worker, token, user, turn):
        """Gives the texts that reach the prompt, and the turn's stored id."""
        texts = []
        for scope, filters in [(user, {"user_id": user}), ("handbook", {"agent_id": "handbook"})]:
            hits = self.memory.search(QUESTION, filters=filters)["results"]
            found = [{"id": hit["id"], "text": hit["memory"]} for hit in hits]
            search = {"query": QUESTION, "candidates": found, "scope": scope, "user": user, "turn": turn}
            ranked = self.ok(worker, token, "rank", **search)
            texts += [item["text"] for item in ranked["items"]]
        return SimpleNamespace(texts=texts, id=ranked["turn"])

    def owners_of(self, text):
        stored = self.vendor.memories.values()
        return [(each["user_id"], each["agent_id"]) for each in stored if each["memory"] == text]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    require_postgres()
    folder = tmp_path_factory.mktemp("workers")
    with closing(Cluster()) as cluster, Mem0Platform() as vendor:
        (folder / "vendor.py").write_text(CLIENT.format(url=vendor.url))
        ledger = cluster.new_database()
        options = ["--ledger", ledger, "--workers", 2, "--client", "vendor:client"]
        with running("serve", *options, cwd=folder) as service:
            deadline = time.monotonic() + 120
            while (
                len(workers := {int(each.stem) for each in folder.glob("*.pid")} - {service.process.pid}) < 2
            ):
                assert time.monotonic() < deadline, "The workers did not start."
                time.sleep(0.1)
            assert TOKEN not in service.printed
            yield Shop(service.url, sorted(workers), vendor, ledger)


def tenant(shop, name, **more):
    return shop.ok(0, TOKEN, "tokens", rater=name, scopes=[f"{name}/*"], shared=["handbook"], **more)


@pytest.mark.slow
def test_an_approved_fact_goes_to_the_handbook_and_a_personal_one_to_its_user(shop):
    old, new = "Refunds take 14 days.", "Refunds take 30 days."
    rule = shop.vendor.store(old, agent_id="handbook")
    shop.vendor.store("Ana lives in Lisbon.", user_id="acme/ana")
    acme, ana = (
        tenant(shop, "acme")["token"],
        shop.ok(1, TOKEN, "tokens", rater="acme/ana", shared=["handbook"]),
    )
    sam = shop.ok(1, TOKEN, "tokens", rater="sam", scopes=["*"], rights=["review"])["token"]

    shop.turn(0, ana["token"], "acme/ana", "t1")
    own = shop.ok(1, ana["token"], "corrections", target="t1", text="Ana lives in Porto.")
    assert (own["write"], shop.owners_of("Ana lives in Porto.")) == ("written", [("acme/ana", None)])

    turn = shop.turn(0, acme, "acme/ana", "t2")
    assert turn.texts == ["Ana lives in Porto.", old]
    proposal = shop.ok(1, acme, "corrections", target="t2", text=new, memory_ids=[rule])
    assert (proposal["needs_review"], proposal["withheld"], shop.owners_of(new)) == (True, [], [])
    assert shop.turn(0, TOKEN, "ben", "t3").texts == [old]

    [item] = shop.send(0, sam, "GET", "/v1/review").json()["items"]
    approval = {"target": item["recall_id"], "text": item["correction"], "memory_ids": [item["memory_id"]]}
    assert shop.ok(0, sam, "corrections", **approval)["write"] == "written"
    shop.ok(1, sam, "corrections", **approval)
    assert shop.owners_of(new) == [(None, "handbook")]
    assert [shop.turn(worker, TOKEN, "ben", f"t4-{worker}").texts for worker in (0, 1)] == [[new]] * 2


def test_a_tenant_reaches_nothing_of_another_s_on_either_worker(shop):
    secret = shop.vendor.store("Ben lives at a SECRET address.", user_id="globex/ben")
    globex = tenant(shop, "globex")["token"]
    initech = tenant(shop, "initech", rights=["review", "erase", "tokens"])["token"]
    theirs = shop.turn(0, globex, "globex/ben", "t1")
    for worker in (0, 1):
        for target in ("t1", theirs.id):
            reply = shop.attempt(
                worker, initech, "outcomes", target=target, verdict="wrong", memory_ids=[secret]
            )
            assert code(reply) == (404, "unknown_target")
        assert code(shop.attempt(worker, initech, "erasures", scope="globex/ben")) == (403, "forbidden")
        assert shop.send(worker, initech, "GET", "/v1/stats").json()["recalls"] == 0
        assert shop.send(worker, globex, "GET", "/v1/stats").json()["recalls"] == 2
    assert shop.turn(1, globex, "globex/ben", "t2").texts == theirs.texts


def test_a_token_or_session_that_one_worker_ends_is_refused_by_the_other(shop):
    hooli, other = tenant(shop, "hooli"), tenant(shop, "other")
    shop.turn(1, hooli["token"], "hooli/cy", "t1")
    assert shop.send(0, TOKEN, "DELETE", f"/v1/tokens/{hooli['id']}").status_code == 200
    search = {"query": "q", "candidates": [], "scope": "hooli/cy"}
    assert code(shop.attempt(1, hooli["token"], "rank", **search)) == (401, "ended_token")

    signed_in = shop.send(0, None, "POST", "/sign-in", data={"token": other["token"]})
    cookie = {"cookie": signed_in.headers["set-cookie"].split(";")[0]}
    [(action, fields)] = Forms(shop.send(1, None, "GET", "/find", headers=cookie).text).buttons["Sign out"]
    shop.send(0, None, "POST", action, data=fields, headers=cookie)
    assert shop.send(1, None, "GET", "/find", headers=cookie).status_code == 401
    shop.turn(1, other["token"], "other/dee", "t1")


@pytest.mark.slow
def test_erasing_a_user_takes_their_whole_turn_and_spares_the_handbook_s_correction(shop):
    old, new = "Refunds by post take 9 days.", "Refunds by post take 5 days."
    rule = shop.vendor.store(old, agent_id="handbook")
    shop.vendor.store("Zacharias lives in Quimper.", user_id="zacharias")
    token = shop.ok(0, TOKEN, "tokens", rater="zacharias", shared=["handbook"])["token"]
    turn = shop.turn(0, token, "zacharias", "t1")
    shop.ok(1, token, "answers", target="t1", answer="You live in Quimper.")
    shop.ok(0, token, "outcomes", target="t1", verdict=False, reason="I left Quimper")
    shop.ok(1, TOKEN, "corrections", target=turn.id, text=new, memory_ids=[rule])
    assert "I left Quimper" in shop.send(0, TOKEN, "GET", "/v1/user-data?scope=zacharias").text

    assert shop.ok(1, TOKEN, "erasures", scope="zacharias")["recalls"] == 2
    assert shop.send(0, TOKEN, "GET", "/v1/explanation", params={"target": turn.id}).status_code == 404
    with Bridge(shop.ledger) as bridge:
        insights.export(bridge, log := io.StringIO())
    held = log.getvalue().lower()
    assert ("quimper" in held, "zacharias" in held) == (False, False)
    texts = shop.turn(0, TOKEN, "ben", "after the erasure").texts
    assert (old in texts, new in texts) == (False, True)
