"""A stand-in for Mnemoverse, built from its SDK's models. Its ranking is shared words plus valence."""

import uuid

from .standin import Reply, StandIn, by_overlap, route


class MnemoverseCore(StandIn):
    def __init__(self):
        super().__init__()
        self.atoms = {}
        self.associations = 0
        """How many items a read with associations returns beyond `top_k`."""

    def store(self, content, domain="general", **fields):
        atom_id = str(uuid.uuid5(uuid.NAMESPACE_OID, str(len(self.atoms))))
        fixed = {"valence": 0.0, "importance": 0.5, "source": "semantic", "concepts": []}
        self.atoms[atom_id] = {"atom_id": atom_id, "content": content, "domain": domain, **fixed, **fields}
        return atom_id

    @route("POST", "/api/v1/memory/write")
    def write(self, request):
        if not 1 <= len(request.json["content"]) <= 10_000:
            raise Reply(422, {"message": "content must have 1 to 10,000 characters"})
        return {"stored": True, "atom_id": self.store(request.json["content"], request.json["domain"])}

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
