"""A stand-in for hosted Mem0, built from its OpenAPI file. It ranks by shared words, not as Mem0 does."""

import json
import uuid
from collections import Counter
from dataclasses import replace

from .standin import Reply, StandIn, by_overlap, route

OWNER_KEYS = ("user_id", "agent_id", "app_id", "run_id")
_CREATED = "2026-01-01T00:00:00Z"


def matches(memory, filters):
    def holds(key, wanted):
        if key in ("AND", "OR"):
            return (all if key == "AND" else any)(matches(memory, part) for part in wanted)
        if key == "metadata":
            return wanted.items() <= memory["metadata"].items()
        if key == "categories":
            names = wanted.get("in", [wanted.get("contains")]) if isinstance(wanted, dict) else wanted
            return not set(names).isdisjoint(memory.get("categories", ()))
        if isinstance(wanted, dict):
            return memory[key] in wanted.get("in", [wanted.get("eq")])
        return memory[key] is not None if wanted == "*" else memory[key] == wanted

    return all(holds(key, wanted) for key, wanted in filters.items())


def _as_listed(memory):
    """Outside the newest search, `run_id` is called `session_id`."""
    return {"session_id" if key == "run_id" else key: value for key, value in memory.items()}


class Mem0Platform(StandIn):
    """Each key is a project of its own, though all see the same memories."""

    def __init__(self):
        super().__init__()
        self.memories, self.decay = {}, False
        self.ratings = {}
        self.returned = Counter()
        """What Memory Decay would reinforce."""
        self.queue = None
        """Make it a list, and deletes by filter wait there for `finish_deletes`, as at Mem0."""
        self.entities_per_page = 100
        self._made = 0

    def store(self, text, metadata=None, **owners):
        memory = {"id": self._new_id(), "memory": text, "metadata": metadata or {}, "created_at": _CREATED}
        memory["updated_at"] = _CREATED
        self.memories[memory["id"]] = memory | {key: owners.get(key) for key in OWNER_KEYS}
        return memory["id"]

    def finish_deletes(self):
        while self.queue:
            self.memories.pop(self.queue.pop(), None)

    def _new_id(self):
        self._made += 1
        return str(uuid.uuid5(uuid.NAMESPACE_OID, str(self._made)))

    def _matching(self, filters):
        if not any(key in str(filters) for key in OWNER_KEYS):
            raise Reply(400, {"error": "filters must name an entity"})
        return [each for each in self.memories.values() if matches(each, filters)]

    def _delete_matching(self, filters):
        wipes = filters == dict.fromkeys(OWNER_KEYS, "*")
        for memory in list(self.memories.values()) if wipes else self._matching(filters):
            if self.queue is None:
                del self.memories[memory["id"]]
            else:
                self.queue.append(memory["id"])
        return {"message": "Deletion queued", "event_id": self._new_id()}

    @route("GET", "/v1/ping/")
    def ping(self, request):
        project = uuid.uuid5(uuid.NAMESPACE_OID, request.headers["Authorization"]).hex
        return {"status": "ok", "org_id": "org-0001", "project_id": project, "user_email": "ana@example.com"}

    @route("GET", "/api/v1/orgs/organizations/{org_id}/projects/{project_id}/")
    def project(self, request, org_id, project_id):
        return {"decay": self.decay}

    @route("DELETE", "/api/v1/orgs/organizations/{org_id}/projects/{project_id}/")
    def delete_project(self, request, org_id, project_id):
        self.memories.clear()
        return {"message": "Project deleted"}

    @route("POST", "/v3/memories/add/")
    @route("POST", "/v1/memories/")
    def add(self, request):
        owners = {key: request.json.get(key) for key in OWNER_KEYS}
        texts = [message["content"] for message in request.json["messages"]]
        ids = [self.store(text, request.json.get("metadata"), **owners) for text in texts]
        if categories := [name for each in request.json.get("custom_categories", ()) for name in each]:
            for id_ in ids:
                self.memories[id_]["categories"] = categories
        if request.json.get("infer", True) or request.json.get("async_mode"):
            return {"event_id": self._new_id(), "status": "PENDING"}
        added = [{"id": i, "data": {"memory": self.memories[i]["memory"]}, "event": "ADD"} for i in ids]
        return {"status": "SUCCEEDED", "results": added}

    @route("POST", "/v3/memories/search/")
    def search(self, request):
        count, fields = request.json.get("top_k", 10), request.json.get("fields")
        if not 1 <= count <= 1000:
            raise Reply(400, {"error": "top_k must be from 1 to 1000"})
        beside = {key: request.json[key] for key in ("metadata", "categories") if key in request.json}
        found = [each for each in self._matching(request.json.get("filters")) if matches(each, beside)]
        ranked = by_overlap(request.json["query"], found, lambda memory: memory["memory"])[:count]
        self.returned.update(memory["id"] for memory, _ in ranked)
        hits = [memory | {"score": score} for memory, score in ranked]
        return {"results": [{key: hit[key] for key in fields or hit} for hit in hits]}

    @route("POST", "/v1/memories/search/")
    @route("POST", "/v2/memories/search/")
    def older_search(self, request):
        """Version 1 of the route takes owners at the top level. Both answer with a bare list."""
        owners = {key: request.json[key] for key in OWNER_KEYS if key in request.json}
        filters = owners if request.path.startswith("/v1") else request.json.get("filters")
        hits = self.search(replace(request, json=request.json | {"filters": filters}))["results"]
        return [_as_listed(hit) if request.path.startswith("/v2") else hit for hit in hits]

    @route("POST", "/v3/memories/")
    def listing(self, request):
        found = self._matching(request.json["filters"])
        page, size = int(request.query.get("page", 1)), int(request.query.get("page_size", 100))
        if page < 1 or not 1 <= size <= 200:
            raise Reply(400, {"error": "page_size must be from 1 to 200"})
        more = f"{self.url}/v3/memories/?page={page + 1}" if page * size < len(found) else None
        return {
            "count": len(found),
            "next": more,
            "previous": None,
            "results": [_as_listed(each) for each in found[(page - 1) * size :][:size]],
        }

    @route("GET", "/v1/memories/{memory_id}/")
    def get(self, request, memory_id):
        if memory_id not in self.memories:
            raise Reply(404, {"error": "Memory not found"})
        return _as_listed(self.memories[memory_id])

    @route("PUT", "/v1/memories/{memory_id}/")
    def update(self, request, memory_id):
        self.get(request, memory_id)
        memory = self.memories[memory_id]
        memory["memory"] = request.json.get("text", memory["memory"])
        return {"text" if key == "memory" else key: value for key, value in memory.items()}

    @route("PUT", "/v1/batch/")
    def batch_update(self, request):
        for each in request.json["memories"]:
            self.memories[each["memory_id"]]["memory"] = each["text"]
        return {"message": "Memories updated"}

    @route("POST", "/v1/feedback/")
    def feedback(self, request):
        if request.json["memory_id"] not in self.memories:
            raise Reply(400, {"error": "no such memory"})
        said = {key: request.json.get(key) for key in ("feedback", "feedback_reason")}
        self.ratings[request.json["memory_id"]] = tuple(said.values())
        return {"id": self._new_id(), **said}

    @route("DELETE", "/v1/memories/{memory_id}/")
    def delete(self, request, memory_id):
        if self.memories.pop(memory_id, None) is None:
            raise Reply(404, {"error": "Memory not found"})
        return {"message": "Memory deleted"} | ({"cascade_count": 1} if request.query else {})

    @route("DELETE", "/v1/memories/")
    def delete_all(self, request):
        # Any other parameter, such as the `filters` that the SDK can send, is not in the description.
        filters = {key: request.query[key] for key in OWNER_KEYS if key in request.query}
        if "metadata" in request.query:
            filters["metadata"] = json.loads(request.query["metadata"])
        return self._delete_matching(filters)

    @route("DELETE", "/v1/batch/")
    def batch_delete(self, request):
        if len(request.json["memories"]) > 1000:
            raise Reply(400, {"error": "at most 1000 memories"})
        for each in request.json["memories"]:
            del self.memories[each["memory_id"]]
        return {"message": "Memories deleted"}

    @route("GET", "/v1/entities/")
    def entities(self, request):
        named = {(key, each[key]) for each in self.memories.values() for key in OWNER_KEYS if each[key]}
        fixed = {"owner": "ana", "created_at": _CREATED, "updated_at": _CREATED}
        found = [
            {"id": name, "name": name, "type": key.removesuffix("_id"), **fixed}
            for key, name in sorted(named, key=lambda pair: (OWNER_KEYS.index(pair[0]), pair[1]))
        ]
        page = found[: self.entities_per_page]
        more = f"{self.url}/v1/entities/?page=2" if page != found else None
        return {"count": len(found), "next": more, "previous": None, "results": page}

    @route("DELETE", "/v2/entities/{entity_type}/{entity_id}/")
    def delete_entity(self, request, entity_type, entity_id):
        return self._delete_matching({f"{entity_type}_id": entity_id})
