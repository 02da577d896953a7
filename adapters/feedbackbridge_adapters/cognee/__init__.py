"""Cognee 1.6: the `cognee` module itself, on its local stores or after `cognee.serve`.

Limits and assumptions:

- A wider search calls no language model, but enters Cognee's search history. With `ENABLE_LAST_ACCESSED` it
  stamps the hits that we cut. If `recall`'s router picks the type we search twice, and under `FEELING_LUCKY`
  a withheld hit's place stays empty.
- `rerank_context` covers `RAG_COMPLETION`, `HYBRID_COMPLETION`, `only_context` lists and `GRAPH_COMPLETION`,
  but not its variants. Earlier answers in the session can still bring a withheld fact into a prompt.
- Cognee does not return a session entry's id, so we match its question and answer. Overlapping identical
  calls may swap entries, and the rating of an expired one fails.
- Undoing an applied weight is exact unless another rating has since moved it. `feedback_influence` turns a
  hybrid completion into a graph completion.
- With `ENABLE_BACKEND_ACCESS_CONTROL=false` all datasets are searched, so they share the empty scope.
- `forget(memory_only=True)` erases nothing here, so a withheld text stays so when it is indexed again.
  `session.delete_session` only warns.

On a server:

- An answer's sources have no text, so verdicts follow the id alone. An `only_context` result loses only a
  memory that is one line or sentence of it.
- `search` ignores `session_id`, only the last 20 entries are listed, and a rating cannot be cleared.
- Only `forget` erases, and a document can be listed only in a dataset of under 5,000 passages.

Expiry, the list of 20, access stamps and the hybrid order were read in Cognee's source, and not tested.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import cognee
from cognee.base_config import get_base_config
from cognee.exceptions import CogneeApiError
from cognee.infrastructure.databases.cache import get_cache_config
from cognee.tasks.ingestion.data_item import DataItem

from feedbackbridge.adapter import (
    Adapter,
    Delivery,
    Failure,
    Flow,
    Handler,
    Invoke,
    Message,
    require_version,
)

from .. import _marks, _shared
from . import _deletes, _facts
from ._local import Local
from ._scopes import Scopes, current_backend
from ._searches import DEFAULT_COUNT, SHARED_STORE, Searches
from ._shapes import EntryGoneError, is_nothing_stored

__all__ = ["CogneeAdapter"]


def adapter_for(client: object) -> Adapter:
    if client is not cognee:
        advice = "Wrap the module itself, also after cognee.serve(): bridge.wrap(cognee)."
        raise _shared.refusal(client, "Cognee", advice)
    return CogneeAdapter()


class CogneeAdapter(Adapter):
    """Pass one as `bridge.wrap(cognee, adapter=...)` to opt in. Both options need Cognee's local stores.

    Args:
        rerank_context: Also re-rank and refill what a completion retrieved, which by default is only cleaned.
        apply_weights: Apply each forwarded rating to the feedback weights in Cognee's graph.
    """

    name = "cognee"
    write_fact = staticmethod(_facts.write)
    nearest = staticmethod(_facts.nearest)
    memories = staticmethod(_facts.page_of)

    def __init__(self, *, rerank_context: bool = False, apply_weights: bool = False) -> None:
        require_version("cognee", at_least=(1, 6, 6), below=(2,))
        self._rerank_context, self._apply_weights = rerank_context, apply_weights
        self._scopes = Scopes()
        self._searches = Searches(self._scopes, rerank_context=rerank_context, apply_weights=apply_weights)

    def handlers(self) -> Mapping[str, Handler]:
        return {
            **dict.fromkeys(("search", "recall"), self._searches.handle),
            **dict.fromkeys(("add", "remember", "update"), _marks.unmarking("data")),
            **_deletes.handlers(self._scopes),
        }

    def place(self, client: Any) -> str:
        return current_backend().place

    def account(self, client: Any) -> str:
        return current_backend().account

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        try:
            return (yield Invoke(client.search, query, cognee.SearchType.CHUNKS, datasets=[scope], top_k=k))
        except (CogneeApiError, RuntimeError) as error:
            # A scope exists only from its first write on, and an agent searches before that.
            if is_nothing_stored(error):
                return None
            raise

    def default_count(self, scope: str) -> int:
        return DEFAULT_COUNT

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        lone = len(messages) == 1 and messages[0]["role"] == "user"
        text = messages[0]["content"] if lone else _shared.transcript(messages)
        # Given a bare string that looks like a path or an address, local Cognee reads what it points to.
        data = DataItem(text, literal_text=True) if isinstance(current_backend(), Local) else text
        return (yield Invoke(client.remember, data, scope))

    def forward(self, client: Any, delivery: Delivery) -> Flow[Mapping[str, Any] | None]:
        score = None if delivery.verdict is None else round(3 + 2 * delivery.value)
        # Cognee keeps the earlier text when it is given None.
        text = delivery.reason or ("" if delivery.earlier.get("has_text") else None)
        yield Invoke(current_backend().rate, delivery.context, score, text)
        return {"has_text": bool(text)}

    def failure(self, error: Exception) -> Failure | None:
        if isinstance(error, EntryGoneError):
            return Failure(404)
        # After cognee.serve(), the status is only in the message.
        if isinstance(error, RuntimeError) and (
            said := re.match(r"Remote \w+ failed \((\d{3})\)", str(error))
        ):
            return Failure(int(said[1]))
        return Failure(error.status_code) if isinstance(error, CogneeApiError) else None

    def diagnose(self, client: Any) -> Flow[Sequence[str]]:
        yield from ()
        backend = current_backend()
        if not isinstance(backend, Local):
            opted_in = self._rerank_context or self._apply_weights
            return ["rerank_context and apply_weights do nothing after cognee.serve()."] if opted_in else []
        influence, caching = get_base_config().default_feedback_influence, get_cache_config().caching
        findings = {
            SHARED_STORE: not backend.isolates,
            "Cognee's CACHING is off, so answers have no session entry to rate.": not caching,
            (
                "DEFAULT_FEEDBACK_INFLUENCE is 0, so Cognee ignores the weights that apply_weights moves, "
                "unless a call passes feedback_influence."
            ): self._apply_weights and not influence,
            (
                f"DEFAULT_FEEDBACK_INFLUENCE is {influence}: Cognee answers HYBRID_COMPLETION with "
                "GRAPH_COMPLETION, and ratings that improve() applies move its ranking as well as ours."
            ): influence > 0 and not self._apply_weights,
        }
        return [finding for finding, holds in findings.items() if holds]
