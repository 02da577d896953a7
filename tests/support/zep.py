"""A stand-in for Zep Cloud's versions 3 and 4, built from the SDKs' routes and models.

Where the service's behaviour is not documented it takes the strictest reading: a cursor serves only the
query and page size that it was made for, and a search id only the Skills of its own page.
"""

import itertools
import json
import uuid
import zlib

from .cassettes import Service
from .standin import Reply, StandIn, by_overlap, route

KINDS = ("edges", "nodes", "episodes", "observations", "thread_summaries")
_TEXT_FIELDS = {"edges": "fact", "episodes": "content", "skills": "description"}
_CREATED = "2026-01-05T10:00:00Z"


class ZepStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.graphs, self.items, self.uses = {}, {}, {}
        self.default_page_size = 50
        self.max_page_size = 50
        self.on_search = None
        self.queues_deletes = False
        """Accept a delete and leave it undone, as version 4 does until its task has run."""
        self._numbers = itertools.count(1)
        self._search_ids, self._replies = {}, {}

    def new_uuid(self):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, str(next(self._numbers))))

    def add_graph(self, *, user_id=None, graph_id=None):
        graph = {"uuid": self.new_uuid(), "user_id": user_id, "graph_id": graph_id}
        self.graphs[graph["uuid"]] = graph | {"user_uuid": user_id and self.new_uuid()}
        return self.graphs[graph["uuid"]]

    def add(self, owner, texts, kind="edges", **fields):
        """Adds items to a graph, or Skills to an agent, and returns their UUIDs."""
        required = {
            "edges": {"name": "RELATES_TO", "source_node_uuid": "source", "target_node_uuid": "target"},
            "nodes": {"name": "Ana", "episode_uuids": [], "episode_uuids_truncated": False},
            "episodes": {},
            "skills": {"name": "A skill", "version": 1},
        }.get(kind, {"name": "Ana"})
        added = [
            {"uuid": self.new_uuid(), _TEXT_FIELDS.get(kind, "summary"): text, "created_at": _CREATED}
            | required
            | fields
            for text in texts
        ]
        self.items.setdefault((owner, kind), []).extend(added)
        return [item["uuid"] for item in added]

    def _graph(self, **keys):
        for graph in self.graphs.values():
            if any(value and graph[name] == value for name, value in keys.items()):
                return graph
        raise Reply(404, {"message": "not found"})

    def _addressed(self, key):
        return self._graph(uuid=key, user_uuid=key)["uuid"]

    def _ranked(self, owner, kind, query, **more):
        too_long = len(query.encode()) > 512 if kind == "skills" else len(query) > 400
        if not query or too_long:
            raise Reply(400, {"message": "query is missing or too long"})
        field = _TEXT_FIELDS.get(kind, "summary")
        ranked = by_overlap(query, self.items.get((owner, kind), []), lambda item: item[field])
        return [item | more | ({} if kind == "skills" else {"score": score}) for item, score in ranked]

    def _passes(self, graph, item, filters):
        """Knows edge types, and conditions of equality on the metadata of an item's episode."""
        filters = filters or {}
        sources = {item["uuid"], *item.get("episode_uuids", item.get("episodes", ()))}
        episodes = [each for each in self.items.get((graph, "episodes"), ()) if each["uuid"] in sources]
        metadata = {key: value for each in episodes for key, value in (each.get("metadata") or {}).items()}
        group = filters.get("metadata_filters") or filters.get("episode_metadata_filters") or {}
        return item.get("name") in filters.get("edge_types", [item.get("name")]) and all(
            metadata.get(each["property_name"]) == each.get("value", each.get("property_value"))
            for each in group.get("filters", ())
        )

    def _find(self, item_uuid):
        for (graph, _), items in self.items.items():
            for item in items:
                if item["uuid"] == item_uuid:
                    return graph, item
        raise Reply(404, {"message": "not found"})

    def _page(self, request, items, default, cap):
        size = int(request.query.get("page_size", default))
        stamp = f"{zlib.crc32(json.dumps([size, request.json], sort_keys=True).encode()):x}"
        made_for, _, offset = request.query.get("cursor", f"{stamp}.0").partition(".")
        if not 1 <= size <= cap or made_for != stamp:
            raise Reply(400, {"message": "invalid page_size or cursor"})
        end = int(offset) + size
        return {"items": items[int(offset) : end]} | (
            {"next_cursor": f"{stamp}.{end}"} if items[end:] else {}
        )

    def _remove(self, item_uuid):
        for items in self.items.values():
            for item in items:
                if item["uuid"] == item_uuid:
                    items.remove(item)
                    return {}
        raise Reply(404, {"message": "not found"})

    def _once(self, request, apply):
        key = request.headers["Idempotency-Key"]
        if key not in self._replies:
            self._replies[key] = apply()
        return self._replies[key]

    # Version 4

    @route("POST", "/api/v4/graphs/{key}/search/{kind}")
    def search(self, request, key, kind):
        if self.on_search:
            self.on_search(request)
        graph = self._addressed(key)
        ranked = self._ranked(graph, kind.replace("-", "_"), request.json["query"], graph_uuid=graph)
        passing = [item for item in ranked if self._passes(graph, item, request.json.get("filters"))]
        return self._page(request, passing, self.default_page_size, self.max_page_size)

    @route("POST", "/api/v4/graphs/{key}/context")
    def graph_context(self, request, key):
        graph = self._addressed(key)
        edges = self._ranked(graph, "edges", request.json["query"], graph_uuid=graph)[:3]
        results = {"results": {"edges": edges}} if request.json.get("include_results") else {}
        return {"context": "\n".join(edge["fact"] for edge in edges)} | results

    @route("POST", "/api/v4/graphs/query")
    def query(self, request):
        return {"answer": "In Lisbon."}

    @route("GET", "/api/v2/threads/{thread}/messages")
    def thread_messages(self, request, thread):
        """A thread is named after its user."""
        return {"messages": [], "user_id": self._graph(user_id=thread)["user_id"]}

    @route("GET", "/api/v4/threads/{thread}")
    def thread(self, request, thread):
        return {"uuid": thread, "graph_uuid": self._graph(user_id=thread)["uuid"]}

    @route("GET", "/api/v4/threads/{thread}/context")
    @route("GET", "/api/v2/threads/{thread}/context")
    def thread_context(self, request, thread):
        """Laid out as by `compose_context_string` in version 3 of the SDK."""
        graph = next((key for key, each in self.graphs.items() if each["user_id"] == thread), None)
        facts = [edge["fact"] for edge in self.items.get((graph, "edges"), ())]
        lines = [f"  - {fact} (Date range: 2026-01-05 10:00:00 - present)" for fact in facts]
        return {"context": "\n".join(["<FACTS>", *lines, "</FACTS>"])}

    @route("POST", "/api/v4/threads/{thread}/messages")
    @route("POST", "/api/v2/threads/{thread}/messages")
    @route("POST", "/api/v2/threads/{thread}/messages-batch")
    def add_messages(self, request, thread):
        if any(len(each["content"]) > 4096 for each in request.json["messages"]):
            raise Reply(400, {"message": "content is limited to 4,096 characters"})
        return self.thread_context(request, thread) if request.json.get("return_context") else {}

    @route("POST", "/api/v4/graphs/lookup")
    def lookup(self, request):
        return self._graph(**request.json)

    @route("GET", "/api/v4/graphs/{key}")
    def get_graph(self, request, key):
        return self.graphs[self._addressed(key)]

    @route("POST", "/api/v4/users")
    @route("POST", "/api/v2/users")
    def create_user(self, request):
        return self.get_user(request, self.add_graph(user_id=request.json["user_id"])["user_uuid"])

    @route("GET", "/api/v4/users/{key}")
    @route("GET", "/api/v2/users/{key}")
    def get_user(self, request, key):
        graph = self._graph(user_uuid=key, user_id=key)
        return {"uuid": graph["user_uuid"], "graph_uuid": graph["uuid"], "user_id": graph["user_id"]}

    @route("DELETE", "/api/v4/users/{key}")
    @route("DELETE", "/api/v4/graphs/{key}")
    @route("DELETE", "/api/v2/users/{key}")
    @route("DELETE", "/api/v2/graph/{key}")
    def delete_graph(self, request, key):
        graph = self._graph(uuid=key, user_uuid=key, user_id=key, graph_id=key)
        if not self.queues_deletes:
            del self.graphs[graph["uuid"]]
        return {}

    @route("POST", "/api/v4/graphs/{key}/episodes")
    def add_episode(self, request, key):
        return {"episode": self._ingest(self._addressed(key), request.json)}

    def _ingest(self, graph, sent, **edge):
        """Extracts one fact, word for word."""
        data = sent.get("data") or sent["fact"]
        if len(data) > 10_000:
            raise Reply(400, {"message": "data is limited to 10,000 characters"})
        labels = {"metadata": sent["metadata"]} if "metadata" in sent else {}
        [episode] = self.add(graph, [data], "episodes", **labels)
        self.add(graph, [data], episode_uuids=[episode], episodes=[episode], **edge)
        return self.items[graph, "episodes"][-1]

    def _add_edge(self, graph, sent, source, target):
        ends = {"source_node_uuid": source or self.new_uuid(), "target_node_uuid": target or self.new_uuid()}
        self._ingest(graph, sent, name=sent["fact_name"], valid_at=sent.get("valid_at"), **ends)
        return self.items[graph, "edges"][-1]

    @route("POST", "/api/v4/graphs/{key}/edges")
    def add_edges(self, request, key):
        def add(sent):
            ends = (sent[end].get("uuid") for end in ("source_node", "target_node"))
            return {"uuid": self._add_edge(self._addressed(key), sent, *ends)["uuid"], "fact": sent["fact"]}

        return self._once(
            request, lambda: {"edges": list(map(add, request.json["edges"])), "task": {"status": "pending"}}
        )

    @route("GET", "/api/v4/graphs/{key}/edges/{item}")
    @route("GET", "/api/v4/graphs/{key}/episodes/{item}")
    @route("GET", "/api/v2/graph/edge/{item}")
    @route("GET", "/api/v2/graph/episodes/{item}")
    def get_item(self, request, item, key=None):
        graph, found = self._find(item)
        return found | ({"graph_uuid": graph} if key else {})

    @route("PATCH", "/api/v4/graphs/{key}/edges/{item}")
    @route("PATCH", "/api/v2/graph/edge/{item}")
    def update_edge(self, request, item, key=None):
        self._find(item)[1].update(request.json)
        return self.get_item(request, item, key)

    @route("POST", "/api/v4/graphs/{key}/edges/list")
    def list_edges(self, request, key):
        graph = self._addressed(key)
        edges = self.items.get((graph, "edges"), [])
        if not request.json.get("filters"):
            return self._page(request, [edge | {"graph_uuid": graph} for edge in edges], 2, 100)
        [(name, [wanted])] = request.json["filters"].items()
        find = _touching if name == "connected_node_uuids" else _derived_from
        return self._page(request, find(edges, wanted), 2, 100)

    @route("GET", "/api/v4/graphs/{key}/hyperedges/{hyperedge}")
    def get_hyperedge(self, request, key, hyperedge):
        edges = self.items[self._addressed(key), "edges"]
        return {
            "edges": [{"uuid": edge["uuid"]} for edge in edges if edge.get("hyperedge_uuid") == hyperedge]
        }

    @route("DELETE", "/api/v4/graphs/{key}/{kind}/{item}")
    @route("DELETE", "/api/v4/graphs/{key}/hyperedges/{hyperedge}/edges/{item}")
    @route("DELETE", "/api/v2/graph/{kind}/{item}")
    def delete_item(self, request, item, key=None, kind=None, hyperedge=None):
        """Leaves the edges that Zep would delete along with it, so that tests can see what we forgot."""
        return {} if kind == "hyperedges" or self.queues_deletes else self._remove(item)

    # Agent Skills

    @route("POST", "/api/v4/agents/{agent}/skills/search")
    def search_skills(self, request, agent):
        page = self._page(request, self._ranked(agent, "skills", request.json["query"]), 5, 20)
        search_id = f"search-{next(self._numbers)}"
        self._search_ids[search_id] = [skill["uuid"] for skill in page["items"]]
        return page | {"search_id": search_id}

    @route("POST", "/api/v4/agents/{agent}/context")
    def agent_context(self, request, agent):
        skills = self._ranked(agent, "skills", request.json.get("objective", "any"))[:2]
        snapshot = [{"skill_uuid": skill["uuid"], "version": skill["version"]} for skill in skills]
        return {"context": "\n".join(skill["description"] for skill in skills), "snapshot": snapshot}

    @route("GET", "/api/v4/agents/{agent}/skills/{skill}/versions/{version}")
    def skill_version(self, request, agent, skill, version):
        return {"markdown": self._find(skill)[1]["description"], "version": int(version)}

    @route("DELETE", "/api/v4/agents/{agent}")
    def delete_agent(self, request, agent):
        return {}

    @route("POST", "/api/v4/agents/{agent}/skills/{skill}/uses")
    def create_use(self, request, agent, skill):
        sent = request.json
        if skill not in self._search_ids.get(sent["search_id"], ()) or not sent["trace_uuid"]:
            raise Reply(400, {"message": "that search did not return this Skill"})

        def create():
            use = {"uuid": self.new_uuid(), "skill_uuid": skill, "trace_uuid": sent["trace_uuid"]}
            self.uses[use["uuid"]] = use | {
                "outcomes": [sent["outcome"]["outcome"]] if "outcome" in sent else []
            }
            return use

        return self._once(request, create)

    @route("POST", "/api/v4/agents/{agent}/skills/{skill}/uses/{use}/outcome")
    def add_outcome(self, request, agent, skill, use):
        return self._once(request, lambda: self.uses[use]["outcomes"].append(request.json["outcome"]) or {})

    # Version 3

    @route("POST", "/api/v2/graph/search")
    def search_v3(self, request):
        sent = request.json
        graph = self._named(sent)
        kind, limit = sent.get("scope") or "edges", sent.get("limit") or 10
        if limit > 50:
            raise Reply(400, {"message": "limit is at most 50"})
        if kind != "auto":
            ranked = self._ranked(graph, kind, sent["query"])
            return {
                kind: [each for each in ranked if self._passes(graph, each, sent.get("search_filters"))][
                    :limit
                ]
            }
        edges = self._ranked(graph, "edges", sent["query"])[:3]
        raw = {"edges": edges} if sent.get("return_raw_results") else {}
        return {"context": "\n".join(edge["fact"] for edge in edges)} | raw

    @route("POST", "/api/v2/graph")
    def add_v3(self, request):
        return self._ingest(self._named(request.json), request.json)

    def _named(self, sent):
        return self._graph(user_id=sent.get("user_id"), graph_id=sent.get("graph_id"))["uuid"]

    @route("POST", "/api/v2/graph/add-fact-triple")
    def add_fact_triple(self, request):
        sent = request.json
        ends = sent.get("source_node_uuid"), sent.get("target_node_uuid")
        return {"edge": self._add_edge(self._named(sent), sent, *ends)}

    @route("GET", "/api/v2/graph/{graph_id}")
    def get_graph_v3(self, request, graph_id):
        return self._graph(graph_id=graph_id)

    @route("POST", "/api/v2/graph/edge/{kind}/{name}")
    def list_edges_v3(self, request, kind, name):
        edges = self.items.get((self._named({f"{kind}_id": name}), "edges"), [])
        sent = request.json or {}
        after = sent.get("uuid_cursor")
        start = next((n + 1 for n, edge in enumerate(edges) if edge["uuid"] == after), 0)
        return edges[start:][: min(sent.get("limit", 50), 4)]

    @route("GET", "/api/v2/graph/node/{node}/entity-edges")
    def edges_of_node(self, request, node):
        return _touching(self._all_edges(), node)

    @route("GET", "/api/v2/graph/episodes/{episode}/mentions")
    def mentions(self, request, episode):
        return {"edges": _derived_from(self._all_edges(), episode)}

    def _all_edges(self):
        return [edge for (_, kind), edges in self.items.items() if kind == "edges" for edge in edges]


def _touching(edges, node):
    return [edge for edge in edges if node in (edge["source_node_uuid"], edge["target_node_uuid"])]


def _derived_from(edges, episode):
    return [edge for edge in edges if episode in edge.get("episode_uuids", edge.get("episodes", ()))]


def service(name):
    return Service(
        name=name,
        sdk="zep-cloud",
        local=ZepStandIn,
        local_origin="stand-in: built from the SDK's routes and models; no traffic of the live service",
        key_variable="ZEP_API_KEY",
        live_url="https://api.getzep.com",
        private=["project_uuid"],
    )
