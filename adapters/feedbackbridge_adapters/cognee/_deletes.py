"""Erases our side of what is deleted through the wrapped module."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from feedbackbridge.adapter import Call, Flow, Forget, Handler, Warn

from .. import _shared
from ._local import Local
from ._scopes import Scopes, current_backend, look_up


def handlers(scopes: Scopes) -> Mapping[str, Handler]:
    local_only = ("delete", "datasets.delete_data", "datasets.empty_dataset", "datasets.delete_all")
    return {
        "forget": partial(_forget, scopes),
        "prune.prune_system": _prune,
        "session.delete_session": _delete_session,
        **dict.fromkeys(local_only, partial(_delete_locally, scopes)),
    }


def _forget(scopes: Scopes, call: Call) -> Flow[Any]:
    if call.get("everything"):
        return (yield from _delete(scopes, call, None, None, None))
    dataset_id, name = call.get("dataset_id"), call.get("dataset")
    # With memory_only the documents stay, and cognify brings their chunks back under the same ids.
    if call.get("memory_only") or not (dataset_id or name):
        return (yield call)
    if not isinstance(name, str | None):
        dataset_id, name = name, None
    return (yield from _delete(scopes, call, dataset_id, name, call.get("data_id")))


def _delete_locally(scopes: Scopes, call: Call) -> Flow[Any]:
    """These act on the local stores even after `cognee.serve`, when our recalls are the server's."""
    if not isinstance(current_backend(), Local):
        return (yield call)
    return (yield from _delete(scopes, call, call.get("dataset_id"), None, call.get("data_id")))


def _delete_session(call: Call) -> Flow[Any]:
    """No memory goes with a session, and the ledger files recalls by dataset, so it has nothing to go by."""
    if existed := (yield call):
        yield Warn(
            "A Cognee session was deleted, but the ledger still holds the questions that were asked in it. "
            "To remove them, call bridge.erase() for the dataset's scope."
        )
    return existed


def _prune(call: Call) -> Flow[Any]:
    if isinstance(current_backend(), Local) and call.get("graph", True) and call.get("vector", True):
        return (yield from _shared.deleting(call, "Cognee", Forget(everything=True)))
    return (yield call)


def _delete(scopes: Scopes, call: Call, dataset_id: object, name: str | None, data_id: object) -> Flow[Any]:
    """With neither an id nor a name, all of the user's datasets go."""
    backend = current_backend()
    memory_ids: list[str] = []
    emptied: list[str] = []
    listed = True
    try:
        if dataset_id:
            datasets = [str(dataset_id)]
        else:
            datasets = yield from look_up(backend.dataset_ids, name, call.get("user"))
        for dataset in datasets:
            scope = yield from scopes.of(dataset)
            if data_id or not backend.isolates:
                document = str(data_id) if data_id else None
                memory_ids += yield from look_up(backend.memory_ids, dataset, document, scope)
            else:
                emptied.append(scope)
    except LookupError:
        listed = False
    yield Forget(memory_ids, emptied, expected=True)
    result = yield call
    if isinstance(result, Mapping) and result.get("dataset_deleted") and listed and backend.isolates:
        emptied.append(scope)
    yield Forget(memory_ids=memory_ids, scopes=emptied)
    if not listed:
        yield _shared.not_listed("Cognee")
    return result
