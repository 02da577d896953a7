"""A scope is a dataset: by name if it is one's own, else by id, since each user has a `main_dataset`."""

from collections.abc import Callable
from typing import Any

from cognee.api.v1.serve.state import get_remote_client

from feedbackbridge.adapter import Call, Flow, Invoke

from .. import _shared
from ._local import Local
from ._remote import Remote
from ._shapes import as_list

Backend = Local | Remote
"""Answers what the adapter asks beside the caller's own call. `Local` explains the methods of both."""


def current_backend() -> Backend:
    """`cognee.serve` and `cognee.disconnect` switch the whole module, at any time."""
    connection = get_remote_client()
    return Local() if connection is None else Remote(connection.service_url, connection.api_key)


def look_up(function: Callable[..., Any], *args: Any) -> Flow[Any]:
    """A request of our own. Its failure must not reach the caller as if their call had failed."""
    try:
        return (yield from _shared.in_time(Invoke(function, *args)))
    except Exception as error:
        raise LookupError("A look-up in Cognee failed.") from error


class Scopes:
    def __init__(self) -> None:
        self._known: dict[tuple[str, str], str] = {}

    def of(self, dataset_id: object) -> Flow[str]:
        backend = current_backend()
        if dataset_id is None or not backend.isolates:
            return ""
        account, wanted = backend.account, str(dataset_id)
        if (account, wanted) not in self._known:
            names = {wanted: wanted} | (yield from look_up(backend.own_datasets))
            self._known.update({(account, each): name for each, name in names.items()})
        return self._known[account, wanted]

    def asked_for(self, call: Call) -> Flow[str]:
        """For a result that names no dataset, such as an empty one."""
        backend = current_backend()
        asked = as_list(call.get("dataset_ids") or call.get("datasets"))
        if len(asked) == 1 and isinstance(asked[0], str) and not call.get("dataset_ids"):
            asked = yield from look_up(backend.dataset_ids, asked[0], call.get("user"))
        return (yield from self.of(asked[0] if len(asked) == 1 else None))
