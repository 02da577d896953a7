"""A stand-in for the routes of Mem0's self-hosted REST server, in front of real open-source Mem0.

The routes and shapes follow server/main.py and server/routers/entities.py of mem0ai/mem0. The real server
adds authentication and keeps its vectors in pgvector. No language model runs here, so nothing is inferred.
"""

from .standin import Reply, StandIn, route

_OWNER_KEYS = ("user_id", "agent_id", "run_id")


def _given(fields, names):
    return {name: fields[name] for name in names if fields.get(name) is not None}


def _owners(fields):
    if not (named := _given(fields, _OWNER_KEYS)):
        raise Reply(400, {"detail": "name a user, an agent or a run"})
    return named


class Mem0RestStandIn(StandIn):
    def __init__(self, engine):
        super().__init__()
        self.engine = engine

    @route("POST", "/memories")
    def add(self, request):
        return self.engine.add(
            request.json["messages"],
            infer=False,
            metadata=request.json.get("metadata"),
            **_owners(request.json),
        )

    @route("GET", "/memories")
    def get_all(self, request):
        return self.engine.get_all(filters=_owners(request.query))

    @route("GET", "/memories/{memory_id}")
    def get(self, request, memory_id):
        return self.engine.get(memory_id)

    @route("PUT", "/memories/{memory_id}")
    def update(self, request, memory_id):
        return self.engine.update(memory_id, request.json["text"])

    @route("POST", "/search")
    def search(self, request):
        sent = request.json
        if not isinstance(sent.get("query"), str) or not isinstance(sent.get("filters") or {}, dict):
            raise Reply(422, {"detail": "query must be a string, and filters an object"})
        filters = (sent.get("filters") or {}) | _given(sent, _OWNER_KEYS)
        try:
            return self.engine.search(sent["query"], filters=filters, **_given(sent, ["top_k", "threshold"]))
        except ValueError as error:
            raise Reply(400, {"detail": str(error)}) from None

    @route("DELETE", "/memories/{memory_id}")
    def delete(self, request, memory_id):
        try:
            return self.engine.delete(memory_id)
        except ValueError as error:
            raise Reply(404, {"detail": str(error)}) from None

    @route("DELETE", "/memories")
    def delete_all(self, request):
        return self.engine.delete_all(**_owners(request.query))

    @route("DELETE", "/entities/{kind}/{name}")
    def delete_entity(self, request, kind, name):
        return self.engine.delete_all(**{f"{kind}_id": name})

    @route("POST", "/reset")
    def reset(self, request):
        self.engine.reset()
        return {"message": "reset"}
