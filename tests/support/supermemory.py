"""A stand-in for Supermemory, built from the SDK's routes and models and two other documented routes."""

import itertools

from .cassettes import Service
from .standin import Reply, StandIn, by_overlap, route

_SYSTEM = {"createdAt": "2026-01-05T10:00:00Z", "updatedAt": "2026-01-05T10:00:00Z"}


class SupermemoryStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.namespaces, self.documents = {}, {}
        self.connectors = {}
        """The ids of the chunks and memories that each has imported."""
        self._numbers = itertools.count(1)

    def add(self, namespace, texts, kind="memory", **fields):
        defaults = {"metadata": {}, "isLatest": True, "isInference": False, "system": _SYSTEM}
        added = [{"id": f"{kind}_{next(self._numbers)}", kind: text} | defaults | fields for text in texts]
        self.namespaces.setdefault(namespace, []).extend(added)
        return [each["id"] for each in added]

    def _drop(self, namespace, ids):
        held = self.namespaces.get(namespace, [])
        self.namespaces[namespace] = [each for each in held if each["id"] not in ids]
        return [each for each in held if each["id"] in ids]

    @route("POST", "/ns/{namespace}/search")
    def search(self, request, namespace):
        sent = request.json
        limit = 10 if sent.get("limit") is None else sent["limit"]
        if not sent["query"] or not 1 <= limit <= 100:
            raise Reply(400, {"error": "invalid query or limit"})
        left_out = {"memories": "chunk", "chunks": "memory"}.get(sent.get("searchMode"))
        held = [each for each in self.namespaces.get(namespace, []) if left_out not in each]
        held = [each for each in held if _passes(each["metadata"], sent.get("filter"))]
        ranked = by_overlap(sent["query"], held, lambda each: each.get("memory") or each["chunk"])
        return {
            "results": [each | {"similarity": score} for each, score in ranked[:limit]],
            "searchTime": 12.5,
        }

    @route("POST", "/ns/{namespace}/profile")
    def profile(self, request, namespace):
        facts = [{"id": each["id"], "memory": each["memory"]} for each in self.namespaces[namespace]]
        summary = {"id": "aggregated_1", "memory": "Ana moves often."}
        return {"profile": {"static": facts, "dynamic": [summary], "buckets": {"home": facts[:1]}}}

    @route("POST", "/ns/{namespace}/document")
    def add_document(self, request, namespace):
        """Keeps the content as one chunk, and each of its lines as a memory."""
        content, document = request.json["content"], f"doc_{next(self._numbers)}"
        lines = [] if request.json.get("taskType") == "superrag" else content.splitlines()
        metadata = request.json.get("metadata") or {}
        self.documents[document] = {
            "chunks": self.add(namespace, [content], "chunk", metadata=metadata),
            "memories": self.add(namespace, lines, metadata=metadata),
        }
        return {"id": document, "status": "queued"}

    @route("POST", "/v4/memories")
    def add_memories(self, request):
        made, namespace = [], request.json["containerTag"]
        for each in request.json["memories"]:
            [id_] = self.add(namespace, [each["content"]], metadata=each.get("metadata", {}))
            made.append({"id": id_, "memory": each["content"], "isStatic": False})
        return Reply(201, {"documentId": f"doc_{next(self._numbers)}", "memories": made})

    @route("GET", "/ns/{namespace}/document/{document}")
    def get_document(self, request, namespace, document):
        if document not in self.documents:
            raise Reply(404, {"error": "not found"})
        parts = request.query.get("include", "").split(",")
        return {"id": document} | {
            part: [{"id": id_} for id_ in self.documents[document][part]] for part in parts
        }

    @route("DELETE", "/ns/{namespace}/document")
    def delete_documents(self, request, namespace):
        missing = [id_ for id_ in request.json["ids"] if id_ not in self.documents]
        for document in set(request.json["ids"]) - set(missing):
            for ids in self.documents.pop(document).values():
                self._drop(namespace, ids)
        errors = [{"id": id_, "error": "not found"} for id_ in missing]
        return {"count": len(request.json["ids"]) - len(missing), "errors": errors}

    @route("GET", "/ns/{namespace}/memories/{memory}")
    def get_memory(self, request, namespace, memory):
        for each in self.namespaces.get(namespace, []):
            if each["id"] == memory and "memory" in each:
                return each
        raise Reply(404, {"error": "not found"})

    @route("DELETE", "/ns/{namespace}/memories")
    def forget(self, request, namespace):
        return _forgotten(self._drop(namespace, request.json["ids"]))

    @route("DELETE", "/ns/{namespace}/memories/semantic")
    def forget_matching(self, request, namespace):
        matches = [
            each for each in self.namespaces[namespace] if request.json["query"] in each.get("memory", "")
        ]
        if not request.json["dryRun"]:
            self._drop(namespace, [each["id"] for each in matches])
        return _forgotten(matches)

    @route("POST", "/ns/{namespace}/list/{collection}")
    def listing(self, request, namespace, collection):
        kind = {"chunks": "chunk", "memories": "memory"}[collection]
        held = [each for each in self.namespaces.get(namespace, []) if kind in each]
        page, limit = int(request.query["page"]), int(request.query["limit"])
        counts = {"currentPage": page, "totalItems": len(held), "totalPages": -(-len(held) // limit)}
        held = [each | {"content": each["chunk"]} if kind == "chunk" else each for each in held]
        listed = {collection: held[(page - 1) * limit :][:limit]}
        return {"documents": [], "chunks": [], "memories": [], "pagination": counts} | listed

    @route("DELETE", "/ns/{namespace}/connectors/{connector}")
    def delete_connector(self, request, namespace, connector):
        imported = self.connectors.pop(connector)
        if request.query.get("deleteDocuments") != "false":
            self._drop(namespace, imported)
        return {"id": connector, "deleted": True}

    @route("DELETE", "/ns/{namespace}")
    def delete_namespace(self, request, namespace):
        counts = {"deletedDocumentsCount": 0, "deletedMemoriesCount": len(self.namespaces.pop(namespace))}
        return {"status": "deleted", "namespace": namespace} | counts

    @route("POST", "/v3/container-tags/{namespace}/inferred/{memory}/review")
    def review(self, request, namespace, memory):
        held, approved = self.get_memory(request, namespace, memory), request.json["action"] == "approve"
        if not held["isInference"]:
            raise Reply(409, {"error": "not reviewable"})
        if approved:
            held["isInference"] = False
        else:
            self._drop(namespace, [memory])
        status = "approved" if approved else "declined"
        return {
            "id": memory,
            "isInference": not approved,
            "isForgotten": not approved,
            "reviewStatus": status,
        }


def _passes(metadata, condition):
    if not condition:
        return True
    if condition["operator"] in ("and", "or"):
        join = all if condition["operator"] == "and" else any
        return join(_passes(metadata, each) for each in condition["operands"])
    return (metadata.get(condition["field"]) == condition["value"]) == (condition["operator"] == "eq")


def _forgotten(matches):
    listed = [{"id": each["id"], "memory": each["memory"]} for each in matches]
    return {"count": len(listed), "errors": [], "matches": listed}


SERVICE = Service(
    name="supermemory",
    sdk="supermemory",
    local=SupermemoryStandIn,
    local_origin="stand-in: built from the SDK's routes and models; no traffic of the live service",
    key_variable="SUPERMEMORY_API_KEY",
    live_url="https://api.supermemory.ai",
)
