"""Cognee in this process."""

from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

import cognee
from cognee.context_global_variables import (
    backend_access_control_enabled,
    set_database_global_context_variables,
)
from cognee.infrastructure.databases.graph import get_graph_engine
from cognee.infrastructure.databases.relational import get_relational_config, get_relational_engine
from cognee.modules.data.methods import get_authorized_existing_datasets, get_datasets
from cognee.modules.data.models import Dataset
from cognee.modules.users.methods import get_default_user, get_user
from cognee.tasks.ingestion.data_item import DataItem

from feedbackbridge.adapter import Call

from ._shapes import EntryGoneError, Session, as_list, relation_id, session_name

_RECENT_ENTRIES = 200


class Local:
    @property
    def place(self) -> str:
        config = get_relational_config()
        place = config.db_path if config.db_provider == "sqlite" else f"{config.db_host}:{config.db_port}"
        return f"local {place} {config.db_name}"

    account = place

    @property
    def isolates(self) -> bool:
        """Whether each dataset has stores of its own."""
        return bool(backend_access_control_enabled())

    async def own_datasets(self) -> dict[str, str]:
        """Names by id: the default user's datasets, or on a server those of the API key's user."""
        user = await get_default_user()
        return {str(dataset.id): dataset.name for dataset in await get_datasets(user.id)}

    async def dataset_ids(self, name: str | None, user: Any) -> list[str]:
        """The dataset of that name, or without one all that the user could delete."""
        asked, permission = ([], "delete") if name is None else ([name], "read")
        found = await get_authorized_existing_datasets(asked, permission, user or await get_default_user())
        return [str(dataset.id) for dataset in found]

    async def has_dataset(self, dataset_id: str) -> bool:
        """Whether this is the id of a dataset within reach, whoever owns it."""
        return await _owner(dataset_id) is not None

    async def search(self, dataset_id: str, query: str, k: int, node_sets: list[str]) -> Any:
        asked = {"dataset_ids": [UUID(dataset_id)], "top_k": k, "node_name": node_sets or None}
        return await cognee.search(query, cognee.SearchType.CHUNKS, await _owner(dataset_id), **asked)

    async def remember(
        self, dataset_id: str, text: str, node_sets: list[str], metadata: dict[str, Any]
    ) -> str:
        """Adds and indexes a text, without the `improve` that would follow. Gives the status."""
        result = await cognee.remember(
            DataItem(text, external_metadata=metadata or None, literal_text=True),
            dataset_id=UUID(dataset_id),
            user=await _owner(dataset_id),
            self_improvement=False,
            **({"node_set": node_sets} if node_sets else {}),
        )
        return str(result.status)

    async def session(self, call: Call, dataset_id: str | None, during: tuple[float, float]) -> Session:
        """Gives the session's address, and the entries that the call may have written, likeliest first."""
        user = call.get("user") or await get_default_user()
        if dataset_id is None:
            # Without access control a result names no dataset, though a lone one still names the session.
            asked = as_list(call.get("dataset_ids") or call.get("datasets"))
            searched = await get_authorized_existing_datasets(asked, "read", user)
            dataset_id = str(searched[0].id) if len(searched) == 1 else None
        session_id = call.get("session_id") or session_name(dataset_id)
        recent = await cognee.session.get_session(session_id, _RECENT_ENTRIES, user)
        start, end = during
        return (
            {"session_id": session_id, "user_id": str(user.id), "dataset_id": dataset_id},
            # Oldest first: a session's turns take their turn, so the first call to return wrote first.
            [e.model_dump() for e in recent if start <= datetime.fromisoformat(e.time).timestamp() <= end],
        )

    async def passages(self, dataset_id: str | None, node_ids: Collection[str]) -> dict[str, str]:
        """The texts, by id, of those nodes that are known to be chunks or summaries."""
        async with _graph(dataset_id) as graph:
            return await _passages(graph, node_ids)

    async def memory_ids(self, dataset_id: str, data_id: str | None, scope: str) -> list[str]:
        """What goes when this document, or else the whole dataset, is deleted."""

        def doomed(references: list[str]) -> bool:
            return data_id is None or all(data_id in reference for reference in references)

        async with _graph(dataset_id) as graph:
            nodes = await graph.find_node_source_refs_by_dataset(dataset_id)
            edges = await graph.find_edge_source_refs_by_dataset(dataset_id)
            passages = await _passages(graph, [node for node in nodes if doomed(nodes[node])])
        relations = [edge for edge in edges if doomed(edges[edge])]
        return [
            *passages,
            *(relation_id(scope, e.source_id, e.relationship_name, e.target_id) for e in relations),
        ]

    async def rate(self, entry: Mapping[str, Any], score: int | None, text: str | None) -> None:
        """`entry` is a session's address with a `qa_id`. The score is from 1 to 5; None takes it back."""
        session_id, qa_id = entry["session_id"], entry["qa_id"]
        user = await get_user(UUID(entry["user_id"]))
        if score is None:
            found = await cognee.session.delete_feedback(session_id, qa_id, user)
        else:
            found = await cognee.session.add_feedback(session_id, qa_id, text, score, user)
        if not found:
            raise EntryGoneError
        if entry.get("apply_weights"):
            # It reaches far into Cognee, so a release that moves those parts breaks only the opt-in.
            from ._weights import move_weights

            async with _graph(entry["dataset_id"], user.id) as graph:
                await move_weights(graph, user, session_id, qa_id)


async def _owner(dataset_id: str) -> Any:
    """Gives the user who owns a dataset, or None if there is no such dataset."""
    try:
        key = UUID(dataset_id)
    except ValueError:
        return None
    async with get_relational_engine().get_async_session() as session:
        dataset = await session.get(Dataset, key)
    return dataset and await get_user(dataset.owner_id)


@asynccontextmanager
async def _graph(dataset_id: str | None, writer: UUID | None = None) -> AsyncIterator[Any]:
    dataset, permission = UUID(dataset_id) if dataset_id else None, "write" if writer else None
    async with set_database_global_context_variables(dataset, writer, permission_type=permission):
        yield await get_graph_engine()


async def _passages(graph: Any, node_ids: Collection[str]) -> dict[str, str]:
    nodes = await graph.get_nodes(list(node_ids)) if node_ids else []
    return {str(node["id"]): node["text"] for node in nodes if node.get("text")}
