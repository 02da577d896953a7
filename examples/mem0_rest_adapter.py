"""An adapter for Mem0's self-hosted REST server, over a sync or async httpx client.

    client = bridge.wrap(httpx.Client(base_url="http://localhost:8888"), adapter=Mem0Rest())

An outcome's target is the response, not its JSON. Only `get`, `post`, `put` and `delete` are intercepted, so
`request`, `send` and `stream` pass by, and the client needs a `base_url`. The server must take `top_k`, which
those from before Mem0 2 do not. It has no feedback route, so receipts say `unsupported`.

The routes follow `server/main.py` and `server/routers/entities.py` in mem0ai/mem0. The tests use a loopback
stand-in for them, in front of real open-source Mem0; the server itself was not run. Run as a program, this
file plays the server in the same way. docs/adapters.md explains adapters.
"""

from datetime import datetime

import httpx

from feedbackbridge.adapter import (
    Adapter,
    Candidate,
    Check,
    Forget,
    Invoke,
    Listing,
    Stored,
    Warn,
    WriteRefusedError,
    Written,
    rerank,
    unmarked,
)

DEFAULT_COUNT = 20
OWNER_KEYS = ("user_id", "agent_id", "run_id")


class Mem0Rest(Adapter):
    name = "mem0-rest"

    def handlers(self):
        return {"get": on_get, "post": on_post, "put": on_put, "delete": on_delete}

    def search(self, client, query, scope, k):
        body = {"query": query, "filters": {"user_id": scope}, "top_k": k}
        return (yield Invoke(client.post, "/search", json=body)).raise_for_status()

    def remember(self, client, messages, scope):
        body = {"messages": list(messages), "user_id": scope}
        return (yield Invoke(client.post, "/memories", json=body)).raise_for_status()

    def write_fact(self, client, fact):
        place = yield from place_of(client, fact)
        body = {"messages": [{"role": "user", "content": fact.text}], "infer": False, **place}
        stored = (yield Invoke(client.post, "/memories", json=body)).raise_for_status().json()["results"]
        if not stored:
            raise WriteRefusedError("Mem0 answered, but did not store the fact.")
        return Written(stored[0]["id"])

    def nearest(self, client, fact, k):
        owners = ids_in((yield from place_of(client, fact)))
        found = yield Invoke(client.post, "/search", json={"query": fact.text, "filters": owners, "top_k": k})
        return [each for each in read(found) if each.owner == fact.scope]

    def memories(self, client, scope, cursor):
        """The server has no pages, so each search of a user's memories asks for more than the last."""
        seen = cursor or set()
        body = {"query": "*", "filters": {"user_id": scope}, "top_k": 2 * len(seen) + 500, "threshold": 0}
        found = read((yield Invoke(client.post, "/search", json=body)))
        new = [each for each in found if each.id not in seen]
        return Listing(new, seen | {each.id for each in new} if len(found) == body["top_k"] else None)


def place_of(client, fact):
    """The owners and metadata of the memory that a fact replaces, or else the owners that were searched."""
    if fact.like and fact.replaces:
        old = (yield Invoke(client.get, f"/memories/{fact.like}")).raise_for_status()
        if old.content and old.json():
            return {**ids_in(old.json()), "metadata": old.json().get("metadata")}
    # The search may have been of a shared scope, whose ids would show this user's fact to everyone.
    return ids_in(fact.context) if owner(fact.context) == fact.scope else {"user_id": fact.scope}


def on_get(call):
    """A listing keeps a withheld memory, and marks it."""
    path, _ = address_of(call)
    response = yield call
    if path[:1] != ["memories"] or len(path) > 2 or not (response.is_success and response.content):
        return response
    answer = response.json() or {"results": []}
    hits = answer.get("results", [answer])
    standing = yield Check([candidate(hit) for hit in hits])
    if not standing.marks:
        return response
    hits = marked(hits, standing.marks)
    return with_json(response, {**answer, "results": hits} if "results" in answer else hits[0])


def on_post(call):
    path, _ = address_of(call)
    if path == ["search"]:
        return (yield from search(call))
    if path == ["memories"] and isinstance(call.get("json"), dict):
        return (yield from add(call))
    response = yield call
    if path == ["reset"] and response.is_success:
        yield Forget(everything=True)
    return response


def add(call):
    body = call.get("json")
    # The call itself is changed, not replaced: if this flow failed later, a call never sent would be sent.
    call.kwargs["json"] = {**body, "messages": [without_mark(each, "content") for each in body["messages"]]}
    response = yield call
    # To hand a marked text back is not to state it anew.
    if response.is_success and (scope := owner(body)) and call.get("json") == body:
        stored = [each for each in response.json()["results"] if each.get("event") in ("ADD", "UPDATE")]
        key = next(iter(ids_in(body)))
        yield Stored([candidate(each) for each in stored], scope, {key: scope})
    return response


def on_put(call):
    if address_of(call)[0][:1] == ["memories"] and isinstance(call.get("json"), dict):
        call.kwargs["json"] = without_mark(call.get("json"), "text")
    return (yield call)


def without_mark(fields, name):
    return {**fields, name: unmarked(fields[name])} if isinstance(fields.get(name), str) else fields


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
    owners = ids_in({**filters, **ids_in(body)} if isinstance(filters, dict) else body)
    try:
        return (
            yield from rerank(
                call,
                query=body.get("query"),
                k=DEFAULT_COUNT if body.get("top_k") is None else body["top_k"],
                scope=owner(owners),
                context=lambda _: owners,
                widen=lambda depth: call.replace(json={**body, "top_k": depth}),
                read=read,
                mark=lambda response, marks: with_hits(response, marked(response.json()["results"], marks)),
                rebuild=lambda response, shown: with_hits(
                    response, [response.json()["results"][n] for n in shown]
                ),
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
    return [candidate(hit) for hit in response.json()["results"]]


def candidate(hit):
    created_at = datetime.fromisoformat(hit["created_at"]) if hit.get("created_at") else None
    return Candidate(hit["id"], hit["memory"], hit.get("score"), owner=owner(hit), created_at=created_at)


def ids_in(fields):
    return {key: fields[key] for key in OWNER_KEYS if fields.get(key) and isinstance(fields[key], str)}


def owner(fields):
    return next(iter(ids_in(fields).values()), None)


def marked(hits, marks):
    return [{**hit, "memory": marks.get(n, "") + hit["memory"]} for n, hit in enumerate(hits)]


def with_hits(response, hits):
    return with_json(response, {**response.json(), "results": hits})


def with_json(response, answer):
    about_the_old_bytes = ("content-length", "content-encoding", "transfer-encoding")
    rebuilt = httpx.Response(
        response.status_code,
        headers=[pair for pair in response.headers.multi_items() if pair[0] not in about_the_old_bytes],
        json=answer,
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
