"""A stand-in for Mnemoverse, built from its SDK's models. Its ranking is shared words plus valence."""

import uuid
from datetime import UTC, datetime, timedelta

from .standin import Reply, StandIn, by_overlap, route

_START = datetime(2026, 1, 5, tzinfo=UTC)


class MnemoverseCore(StandIn):
    def __init__(self):
        super().__init__()
        self.atoms = {}
        self.associations = 0
        """How many items a read with associations returns beyond `top_k`."""
        self.declines = False
        """Turns writes away inside a 200, as the vendor's gate does with a text that is like a stored one."""

    def store(self, content, domain="general", **fields):
        atom_id = str(uuid.uuid5(uuid.NAMESPACE_OID, str(len(self.atoms))))
        fixed = {"valence": 0.0, "importance": 0.5, "source": "semantic", "concepts": []}
        fixed["created_at"] = (_START + timedelta(minutes=len(self.atoms))).isoformat()
        self.atoms[atom_id] = {"atom_id": atom_id, "content": content, "domain": domain, **fixed, **fields}
        return atom_id

    @route("POST", "/api/v1/memory/write")
    def write(self, request):
        if not 1 <= len(request.json["content"]) <= 10_000:
            raise Reply(422, {"message": "content must have 1 to 10,000 characters"})
        return self._write(request.json)

    def _write(self, sent):
        if self.declines:
            return {"stored": False, "reason": "too similar to an existing memory"}
        labels = {name: sent[name] for name in ("metadata", "fingerprint") if name in sent}
        return {
            "stored": True,
            "atom_id": self.store(sent["content"], sent.get("domain", "general"), **labels),
        }

    @route("POST", "/api/v1/memory/write-batch")
    def write_batch(self, request):
        results = [{"index": n, **self._write(each)} for n, each in enumerate(request.json["items"])]
        stored = sum(each["stored"] for each in results)
        return {"total_count": len(results), "stored_count": stored, "results": results}

    @route("POST", "/api/v1/memory/recent")
    def recent(self, request):
        atoms = [each for each in self.atoms.values() if request.json.get("domain") in (None, each["domain"])]
        start = int(request.json.get("cursor") or 0)
        end = start + min(request.json.get("limit", 20), 25)
        return {"items": atoms[::-1][start:end], "next_cursor": str(end) if atoms[end:] else None}

    @route("POST", "/api/v1/memory/read")
    def read(self, request):
        asked = request.json
        if not 1 <= asked["top_k"] <= 500:
            raise Reply(422, {"message": "top_k must be from 1 to 500"})
        if not 1 <= len(asked["query"]) <= 5000:
            raise Reply(422, {"message": "query must have 1 to 5,000 characters"})
        atoms = [each for each in self.atoms.values() if asked.get("domain") in (None, each["domain"])]
        items = [
            atom | {"similarity": score, "relevance": round(score * (1 + atom["valence"] / 2), 6)}
            for atom, score in by_overlap(asked["query"], atoms, lambda atom: atom["content"])
        ]
        if asked.get("order_by") == "recency":
            items.sort(key=lambda item: -list(self.atoms).index(item["atom_id"]))
        else:
            items.sort(key=lambda item: -item["relevance"])
        return {
            "items": items[: asked["top_k"] + self.associations * asked["include_associations"]],
            "episodic_hit": False,
            "query_concepts": asked["query"].lower().strip("?").split(),
            "expanded_concepts": [],
            "search_time_ms": 1.0,
        }

    @route("POST", "/api/v1/memory/feedback")
    def feedback(self, request):
        said = request.json
        rated = [self.atoms[each] for each in said["atom_ids"] if each in self.atoms]
        # A shared room's memories are found only under the room's name.
        rated = [a for a in rated if not a["domain"].startswith("xroom:") or a["domain"] == said["domain"]]
        for atom in rated:
            atom["valence"] = round(atom["valence"] + said["outcome"] / 10, 6)
        return {"updated_count": len(rated), "avg_valence": rated[0]["valence"] if rated else 0.0}
