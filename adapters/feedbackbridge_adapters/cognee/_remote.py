"""A Cognee server, after `cognee.serve`.

Cognee's own client cannot read sessions, hides the status of an error, and is tied to one event loop, so
these requests are ours.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import quote

import httpx

from feedbackbridge.adapter import Call

from .. import _shared
from ._shapes import EntryGoneError, Session, session_name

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
        # If it lists datasets and yet refuses this, it runs without authentication, for one user.
        me = await self._request("users/me", absent=httpx.codes.UNAUTHORIZED)
        return {each["id"]: each["name"] for each in datasets if me is None or me["id"] == each["ownerId"]}

    async def dataset_ids(self, name: str | None, user: Any) -> list[str]:
        return [each for each, its_name in (await self.own_datasets()).items() if name in (None, its_name)]

    async def has_dataset(self, dataset_id: str) -> bool:
        return any(each["id"] == dataset_id for each in await self._request("datasets"))

    async def search(
        self, dataset_id: str, query: str, k: int, node_sets: list[str], kind: str = "CHUNKS"
    ) -> Any:
        body = {"query": query, "searchType": kind, "datasetIds": [dataset_id], "topK": k}
        return await self._request("search", json=body | ({"nodeName": node_sets} if node_sets else {}))

    async def remember(
        self, dataset_id: str, text: str, node_sets: list[str], metadata: dict[str, Any]
    ) -> str:
        """Cognee's own client would leave out the node sets and the metadata."""
        form = {"datasetId": dataset_id, "self_improvement": "false", "node_set": node_sets}
        form |= {"external_metadata": json.dumps([metadata])} if metadata else {}
        # Named by its content, so that one fact does not pass for a new version of another.
        name = f"correction_{hashlib.sha256(text.encode()).hexdigest()[:16]}.txt"
        files = {"data": (name, text.encode(), "text/plain")}
        reply = await self._request("remember", seconds=_INDEXING_SECONDS, data=form, files=files)
        return str(reply.get("status"))

    async def session(self, call: Call, dataset_id: str | None, during: tuple[float, float]) -> Session:
        # Only `recall` passes session_id on to a server.
        named = call.get("session_id") if call.function.__name__ == "recall" else None
        session_id = named or session_name(dataset_id)
        found = await self._request(f"sessions/{quote(session_id, safe='')}", absent=httpx.codes.NOT_FOUND)
        # Newest first: the server's clock cannot tell us which were there before the call.
        return {"session_id": session_id}, found["qas"][::-1] if found else []

    async def passages(self, dataset_id: str | None, node_ids: Collection[str]) -> dict[str, str]:
        return {}

    async def memory_ids(self, dataset_id: str, data_id: str | None, scope: str) -> list[str]:
        chunks = [
            hit["id"] for hit in await self._list("CHUNKS", dataset_id) if hit["document_id"] == data_id
        ]
        summaries = await self._list("SUMMARIES", dataset_id)
        return chunks + [hit["id"] for hit in summaries if hit["source_chunk_id"] in chunks]

    async def rate(self, entry: Mapping[str, Any], score: int | None, text: str | None) -> None:
        rating = {"type": "feedback", "qa_id": entry["qa_id"], "feedback_score": score, "feedback_text": text}
        body = {"entry": rating, "session_id": entry["session_id"]}
        reply = await self._request("remember/entry", json=body)
        # An unknown entry is answered with 200.
        if reply.get("status") == "errored":
            raise EntryGoneError

    async def _list(self, search_type: str, dataset_id: str) -> list[Any]:
        """A server lists passages only as the hits of a search."""
        [found] = await self.search(dataset_id, "*", _LISTED_PASSAGES, [], search_type)
        hits: list[Any] = found["search_result"]
        if len(hits) == _LISTED_PASSAGES:
            raise LookupError("The dataset is too large to list.")
        return hits

    async def _request(self, path: str, *, absent: int = 0, seconds: float = 0, **content: Any) -> Any:
        """Posts the `content`, or without any gets. Gives None for the status `absent`."""
        method, usual = ("POST", _shared.ENGINE_SECONDS) if content else ("GET", _shared.REQUEST_SECONDS)
        async with httpx.AsyncClient(timeout=seconds or usual, verify=_ssl_context()) as client:
            url, headers = f"{self.url}/api/v1/{path}", {"X-Api-Key": self.key}
            response = await client.request(method, url, headers=headers, **content)
        return None if response.status_code == absent else response.raise_for_status().json()
