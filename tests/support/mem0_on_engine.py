"""A stand-in for hosted Mem0's routes, built from its OpenAPI file, in front of real open-source Mem0.

No hosted service is called. No language model runs either, so a write stores each message as it is.
"""

import uuid

from .standin import Reply, StandIn, route

KEY = "m0-key-of-the-stand-in"
_OWNER_KEYS = ("user_id", "agent_id", "run_id")
_FIELDS = ("id", "memory", "user_id", "agent_id", "run_id", "metadata", "created_at", "updated_at")


def _as_described(hit, *more):
    return {name: hit.get(name) for name in (*_FIELDS, *more)} | {"categories": []}


class Mem0OnEngine(StandIn):
    def __init__(self, engine):
        super().__init__()
        self.engine = engine

    def _dispatch(self, request):
        if request.headers.get("Authorization") != f"Token {KEY}":
            return Reply(401, {"detail": "Invalid API key"})
        return super()._dispatch(request)

    @route("GET", "/v1/ping/")
    def ping(self, request):
        return {"status": "ok", "org_id": "org-1", "project_id": "project-1", "user_email": "ana@example.com"}

    @route("GET", "/api/v1/orgs/organizations/org-1/projects/project-1/")
    def project(self, request):
        return {"decay": False}

    @route("POST", "/v3/memories/add/")
    def add(self, request):
        sent, event_id = request.json, str(uuid.uuid4())
        owners = {key: sent[key] for key in _OWNER_KEYS if key in sent}
        said = [message for message in sent["messages"] if message["role"] == "user"]
        stored = self.engine.add(said, infer=False, metadata=sent.get("metadata"), **owners)["results"]
        if sent.get("infer", True):
            return {"message": "Queued", "status": "PENDING", "event_id": event_id}
        results = [{"id": each["id"], "data": {"memory": each["memory"]}, "event": "ADD"} for each in stored]
        return {"message": "Stored", "status": "SUCCEEDED", "event_id": event_id, "results": results}

    @route("POST", "/v3/memories/search/")
    def search(self, request):
        sent = request.json
        limits = {"top_k": sent.get("top_k", 10), "threshold": sent.get("threshold", 0.1)}
        found = self.engine.search(sent["query"], filters=sent["filters"], **limits)["results"]
        return {"results": [_as_described(hit, "score") for hit in found]}

    @route("POST", "/v3/memories/")
    def listing(self, request):
        found = self.engine.get_all(filters=request.json["filters"], top_k=100)["results"]
        return {"count": len(found), "next": None, "previous": None, "results": [*map(_as_described, found)]}

    @route("POST", "/v1/feedback/")
    def feedback(self, request):
        if self.engine.get(request.json["memory_id"]) is None:
            raise Reply(400, {"error": "no such memory"})
        return {"id": str(uuid.uuid4())} | {
            key: request.json.get(key) for key in ("feedback", "feedback_reason")
        }

    @route("DELETE", "/v2/entities/{kind}/{name}/")
    def delete_entity(self, request, kind, name):
        self.engine.delete_all(**{f"{kind}_id": name})
        return {"message": "Entity deleted", "event_id": str(uuid.uuid4())}
