"""A Cognee server, after `cognee.serve`.

Cognee's own client cannot read sessions, hides the status of an error, and is tied to one event loop, so
these requests are ours.
"""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import quote

import httpx

from feedbackbridge.adapter import Call

from .. import _shared
from ._backend import NOTHING_STORED, EntryGoneError, Rating, Session, session_name
from ._shapes import split

_LISTED_PASSAGES = 5000
_INDEXING_SECONDS = 300

_ssl_context = cache(httpx.create_ssl_context)


@dataclass(frozen=True)
class Remote:
    url: str
    key: str = field(repr=False)
    isolates = True

    @property
    def place(self) -> str:
        return self.url

    @property
    def account(self) -> str:
        # Sessions belong to the key's user, and nothing else on the connection names that user.
        return f"{self.url} {self.key}"

    async def own_datasets(self) -> dict[str, str]:
        datasets = await self._request("datasets")
        try:
            me = (await self._request("users/me"))["id"]
        except httpx.HTTPStatusError as error:
            if error.response.status_code != httpx.codes.UNAUTHORIZED:
                raise
            # It has just listed datasets, so it runs without authentication, for one user.
            me = None
        return {each["id"]: each["name"] for each in datasets if me in (None, each["ownerId"])}

    async def dataset_ids(self, name: str | None, user: Any) -> list[str]:
        return [each for each, its_name in (await self.own_datasets()).items() if name in (None, its_name)]

    async def has_dataset(self, dataset_id: str) -> bool:
        return any(each["id"] == dataset_id for each in await self._request("datasets"))

    async def chunks(self, dataset_id: str, query: str, k: int, node_sets: list[str]) -> list[Any]:
        body = {"query": query, "searchType": "CHUNKS", "datasetIds": [dataset_id], "topK": k}
        try:
            found = await self._request("search", body | ({"nodeName": node_sets} if node_sets else {}))
        except httpx.HTTPStatusError as error:
            if NOTHING_STORED.search(error.response.text):
                return []
            raise
        return [hit for part in split(found) for hit in part.items]

    async def remember(
        self, dataset_id: str, text: str, node_sets: list[str], metadata: dict[str, Any]
    ) -> str:
        """Cognee's own client would leave out the node sets and the metadata."""
        form = {"datasetId": dataset_id, "self_improvement": "false", "node_set": node_sets}
        form |= {"external_metadata": json.dumps([metadata])} if metadata else {}
        # Named by its content, so that one fact does not pass for a new version of another.
        name = f"correction_{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
        files = {"data": (name, text.encode(), "text/plain")}
        return str(
            (await self._send("POST", "remember", _INDEXING_SECONDS, data=form, files=files)).get("status")
        )

    async def session(self, call: Call, dataset_id: str | None, during: tuple[float, float]) -> Session:
        # Only `recall` passes session_id on to a server.
        named = call.get("session_id") if call.function.__name__ == "recall" else None
        session_id = named or session_name(dataset_id)
        try:
            entries = (await self._request(f"sessions/{quote(session_id, safe='')}"))["qas"]
        except httpx.HTTPStatusError as error:
            if error.response.status_code != httpx.codes.NOT_FOUND:
                raise
            entries = []
        # Newest first: the server's clock cannot tell us which were there before the call.
        return Session({"session_id": session_id}, entries[::-1])

    async def passages(self, dataset_id: str | None, node_ids: Collection[str]) -> dict[str, str]:
        return {}

    async def memory_ids(self, dataset_id: str, data_id: str | None, scope: str) -> list[str]:
        chunks = [
            hit["id"] for hit in await self._list("CHUNKS", dataset_id) if hit["document_id"] == data_id
        ]
        summaries = await self._list("SUMMARIES", dataset_id)
        return chunks + [hit["id"] for hit in summaries if hit["source_chunk_id"] in chunks]

    async def rate(self, rating: Rating) -> None:
        entry = {
            "type": "feedback",
            "qa_id": rating.entry["qa_id"],
            "feedback_score": rating.score,
            "feedback_text": rating.text,
        }
        reply = await self._request(
            "remember/entry", {"entry": entry, "session_id": rating.entry["session_id"]}
        )
        # An unknown entry is answered with 200.
        if reply.get("status") == "errored":
            raise EntryGoneError

    async def _list(self, search_type: str, dataset_id: str) -> list[Any]:
        """A server lists passages only as the hits of a search."""
        body = {"query": "*", "searchType": search_type, "datasetIds": [dataset_id], "topK": _LISTED_PASSAGES}
        [found] = await self._request("search", body)
        hits: list[Any] = found["search_result"]
        if len(hits) == _LISTED_PASSAGES:
            raise LookupError("The dataset is too large to list.")
        return hits

    async def _request(self, path: str, body: Any = None) -> Any:
        if body is None:
            return await self._send("GET", path, _shared.REQUEST_SECONDS)
        return await self._send("POST", path, _shared.ENGINE_SECONDS, json=body)

    async def _send(self, method: str, path: str, seconds: float, **content: Any) -> Any:
        headers = {"X-Api-Key": self.key}
        async with httpx.AsyncClient(headers=headers, timeout=seconds, verify=_ssl_context()) as client:
            response = await client.request(method, f"{self.url}/api/v1/{path}", **content)
        return response.raise_for_status().json()
