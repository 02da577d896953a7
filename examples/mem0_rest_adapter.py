"""An adapter for Mem0's self-hosted REST server, over a sync or async httpx client.

    client = bridge.wrap(httpx.Client(base_url="http://localhost:8888"), adapter=Mem0Rest())

An outcome's target is the response, not its JSON. Only `post` and `delete` are intercepted, so `request`,
`send` and `stream` pass by, and the client needs a `base_url`. The server must take `top_k`, which those from
before Mem0 2 do not. It has no feedback route, so receipts say `unsupported`.

The routes follow `server/main.py` and `server/routers/entities.py` in mem0ai/mem0. The tests use a loopback
stand-in for them, in front of real open-source Mem0; the server itself was not run. Run as a program, this
file plays the server in the same way. docs/adapters.md explains adapters.
"""

import httpx

from feedbackbridge.adapter import Adapter, Candidate, Forget, Invoke, Warn, rerank

DEFAULT_COUNT = 20
OWNER_KEYS = ("user_id", "agent_id", "run_id")


class Mem0Rest(Adapter):
    name = "mem0-rest"

    def handlers(self):
        return {"post": on_post, "delete": on_delete}

    def search(self, client, query, scope, k):
        body = {"query": query, "filters": {"user_id": scope}, "top_k": k}
        return (yield Invoke(client.post, "/search", json=body)).raise_for_status()

    def remember(self, client, messages, scope):
        body = {"messages": list(messages), "user_id": scope}
        return (yield Invoke(client.post, "/memories", json=body)).raise_for_status()


def on_post(call):
    path, _ = address_of(call)
    if path == ["search"]:
        return (yield from search(call))
    response = yield call
    if path == ["reset"] and response.is_success:
        yield Forget(everything=True)
    return response


def address_of(call):
    """The path's segments below the base URL, and the query parameters."""
    base = call.client.base_url
    url = call.client.build_request("GET", call.get("url"), params=call.get("params")).url
    ours = url.netloc == base.netloc and url.path.startswith(base.path)
    return url.path.removeprefix(base.path).split("/") if ours else [], url.params


def search(call):
    body = call.get("json")
    if not isinstance(body, dict):
        yield Warn("A Mem0 search is re-ranked only if its body is passed as json=...")
        return (yield call)
    filters = body.get("filters")
    try:
        return (
            yield from rerank(
                call,
                query=body.get("query"),
                k=DEFAULT_COUNT if body.get("top_k") is None else body["top_k"],
                scope=owner({**filters, **body} if isinstance(filters, dict) else body),
                widen=lambda depth: call.replace(json={**body, "top_k": depth}),
                read=read,
                rebuild=rebuild,
            )
        )
    except Refused as refused:
        return refused.response


class Refused(Exception):
    """httpx returns a 4xx or 5xx as a result. It must reach the caller, and is not an empty recall."""

    def __init__(self, response):
        self.response = response


def read(response):
    if not response.is_success:
        raise Refused(response)
    hits = response.json()["results"]
    return [Candidate(hit["id"], hit["memory"], hit.get("score"), owner=owner(hit)) for hit in hits]


def owner(ids):
    return next((ids[key] for key in OWNER_KEYS if ids.get(key) and isinstance(ids[key], str)), None)


def rebuild(response, shown):
    answer = response.json()
    about_the_old_bytes = ("content-length", "content-encoding", "transfer-encoding")
    rebuilt = httpx.Response(
        response.status_code,
        headers=[pair for pair in response.headers.multi_items() if pair[0] not in about_the_old_bytes],
        json={**answer, "results": [answer["results"][index] for index in shown]},
        request=response.request,
        extensions=response.extensions,
        history=response.history,
    )
    rebuilt.elapsed = response.elapsed
    return rebuilt


def on_delete(call):
    path, params = address_of(call)
    response = yield call
    if response.is_success:
        match path, [key for key in OWNER_KEYS if params.get(key)]:
            case ["memories", memory_id], _:
                yield Forget(memory_ids=[memory_id])
            case ["memories"], ["user_id"]:
                yield Forget(scopes=[params["user_id"]])
            case ["entities", "user", user_id], _:
                yield Forget(scopes=[user_id])
            case ["memories"] | ["entities", _, _], _:
                yield Warn("Mem0 does not say what this delete removed. Call bridge.erase() for its scopes.")
    return response


def main():
    import json
    import tempfile
    from pathlib import Path

    from feedbackbridge import Bridge
    from feedbackbridge.local import local_mem0

    def serve(request):
        found = engine.search(**json.loads(request.content))
        return httpx.Response(200, content=iter([json.dumps(found).encode()]))

    def ask():
        body = {"query": "Where does Ana live?", "filters": {"user_id": "ana"}, "top_k": 2}
        response = client.post("/search", json=body)
        print([hit["memory"] for hit in response.json()["results"]])
        return response, [hit["id"] for hit in response.json()["results"]]

    with (
        tempfile.TemporaryDirectory() as folder,
        local_mem0(Path(folder), in_memory=True) as engine,
        Bridge(Path(folder) / "ledger.db", strict=True) as bridge,
    ):
        for text in ("Ana lives in Lisbon.", "Ana moved to Porto in May.", "Ana grew up in Coimbra."):
            engine.add(text, user_id="ana", infer=False)
        bare = httpx.Client(base_url="http://localhost:8888", transport=httpx.MockTransport(serve))
        client = bridge.wrap(bare, adapter=Mem0Rest())

        response, before = ask()
        bridge.outcome(response, "stale", memory_ids=before[:1])
        _, after = ask()
        assert len(after) == 2
        assert before[0] not in after


if __name__ == "__main__":
    main()
