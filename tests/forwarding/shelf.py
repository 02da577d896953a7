"""A small vendor with every kind of feedback route: its server, its clients and its adapter."""

import time
from dataclasses import asdict

import httpx

from feedbackbridge import insights
from feedbackbridge.adapter import Adapter, Candidate, Invoke, Route, rerank
from tests.support.standin import StandIn, route

ONE_SLOT = Route(name="rate", rates="memory")
FINAL_SLOT = Route(name="rate", rates="memory", retractable=False)
ADDS_UP = Route(name="rate", rates="memory", overwrites=False, idempotent=False, retractable=False)
PER_STEP = Route(name="rate", rates="recall", slot="step", needs=("step",))


class ShelfServer(StandIn):
    def __init__(self):
        super().__init__()
        self.gate = None

    @property
    def ratings(self):
        """Those that were applied, in order."""
        return [each.json for each in self.received("/rate") if each.applied]

    @property
    def said(self):
        return [(each["memory_id"], each["verdict"]) for each in self.ratings]

    @route("POST", "/search")
    def search(self, request):
        return ["m1", "m2", "m3", "m4", "m5"][: request.json["k"]]

    @route("POST", "/rate")
    def rate(self, request):
        return {"number": len(self.requests)}

    def _answer(self, request):
        if self.gate and request.path == "/rate":
            self.gate()
        return super()._answer(request)


class Shelf:
    def __init__(self, url, account="acme", **options):
        self.account, self.http = account, httpx.Client(base_url=url, verify=False, **options)

    def post(self, path, body):
        return self.http.post(path, json={**body, "account": self.account}).raise_for_status().json()

    def search(self, query, k=3):
        return self.post("/search", {"k": k})


class AsyncShelf:
    def __init__(self, url, account="acme"):
        self.account, self.http = account, httpx.AsyncClient(base_url=url, verify=False)

    async def post(self, path, body):
        return (await self.http.post(path, json={**body, "account": self.account})).raise_for_status().json()

    async def search(self, query, k=3):
        return await self.post("/search", {"k": k})


class ShelfAdapter(Adapter):
    name = "shelf"

    def __init__(self, route=ONE_SLOT):
        self.route = route

    def handlers(self):
        return {"search": self._search}

    def account(self, client):
        return client.account

    def forward(self, client, delivery):
        return (yield Invoke(client.post, "/rate", asdict(delivery)))

    def _search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("k", 3),
            scope="ana",
            route=self.route,
            widen=lambda depth: call.replace(k=depth),
            read=lambda ids: [Candidate(each, f"text of {each}") for each in ids],
            rebuild=lambda ids, shown: [ids[n] for n in shown],
        )


def wrap(bridge, client, route=ONE_SLOT, **options):
    return bridge.wrap(client, adapter=ShelfAdapter(route), **options)


def status(bridge, receipt):
    return bridge.receipt(receipt).forwarding.get("shelf")


def entries(bridge, statuses=()):
    """Oldest first."""
    return list(reversed(insights.outbox(bridge, statuses=statuses, limit=None).entries))


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)
