"""A LangGraph store whose searches are re-ranked."""

import copy
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeGuard

from langgraph.store.base import BaseStore, GetOp, Item, Op, PutOp, Result, SearchItem, SearchOp

from feedbackbridge import Bridge, Candidate
from feedbackbridge.adapter import Call, Check, Flow, Forget, Rank, Widen, is_count

from .._candidates import first_date, usable_id
from .._failures import warn_not_widened
from .._marks import marked, without_marks
from .._reranker import Gateway, as_shown
from .._twins import either, run
from .._users import scope_text

# Results are re-ranked within blocks of this size, whatever page is asked for. A pool that grew with
# the offset would give each page another order, and so lose some items and repeat others.
BLOCK = 50


class FeedbackStore(BaseStore):
    """Wraps any `BaseStore`. A search with a query is recorded and re-ranked; all else passes through.

    - A search without a query, and `get`, keep withheld items, marked, so that you can find and mend them.
    - A mark goes before the text in a copy of the value, and `put` takes it off.
    - With an `offset`, items move within blocks of 50 of the store's order, so pages neither lose nor
      repeat any. An outcome between two pages changes the order. While a comparison runs, page inside one
      turn.
    - An item that `put` gives new text is no longer withheld.
    - `delete` also erases the item from the ledger. Expiry by TTL does not.
    - Only the items that you receive have their TTL refreshed, by one extra batch of reads.

    Args:
        bridge: Records the searches.
        store: The store that holds the items.
        scope: Gives the owner of a namespace. By default its labels, joined by dots. With
            `lambda namespace: namespace[1]`, erasing the scope `ana` covers `("memories", "ana")`.
        text: Gives the text of a value, which is what a verdict is about. By default a value's only
            string, else all of it as JSON. Set it if values hold timestamps or counters, whose change would
            release a withheld item.
        source: Keeps the outcomes of two stores apart.
    """

    def __init__(
        self,
        bridge: Bridge,
        store: BaseStore,
        *,
        scope: Callable[[tuple[str, ...]], str] = ".".join,
        text: Callable[[Mapping[str, Any]], str] | None = None,
        source: str = "langgraph",
    ) -> None:
        self._store, self._scope, self._text = store, scope, text or _text_of
        self._gateway = Gateway.wrapped(bridge, source)
        self.supports_ttl, self.ttl_config = store.supports_ttl, store.ttl_config

    def __getattr__(self, name: str) -> Any:
        """What only some stores have, such as `setup`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._store, name)

    @staticmethod
    def memory_id(item: Item | PutOp) -> str:
        """The id by which an outcome names this item. A key alone is unique only within a namespace."""
        # Labels hold no dots, and with their slashes escaped no two items can share an id.
        namespace = ".".join(item.namespace).replace("%", "%25").replace("/", "%2F")
        return usable_id(f"{namespace}/{item.key}")

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return run(self._batch(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._batch(ops)

    async def _batch(self, given: Iterable[Op]) -> list[Result]:
        """Each ranked search alone, then the rest together. Stores, too, read before they write."""
        ops = [op._replace(value=without_marks(op.value)) if isinstance(op, PutOp) else op for op in given]
        results: dict[int, Result] = {}
        for n, op in enumerate(ops):
            if _is_ranked(op):
                results[n] = await either(self._gateway, "call", self._search, self._send_one, asked=op)
        if rest := {n: op for n, op in enumerate(ops) if n not in results}:
            answers = await either(self._gateway, "call", self._unranked, self._send, asked=[*rest.values()])
            results.update(zip(rest, answers, strict=True))
        return [results[n] for n in range(len(ops))]

    async def _send(self, asked: Sequence[Op]) -> Any:
        return await either(self._store, "batch", asked)

    async def _send_one(self, asked: Op) -> Any:
        return (await self._send([asked]))[0]

    def _search(self, call: Call) -> Flow[list[SearchItem]]:
        op, has_outcomes = call.get("asked"), (yield Widen(1)) > 1
        if has_outcomes and (page := (yield from self._page(op, call))) is not None:
            if page and op.refresh_ttl and self.supports_ttl:
                reads = [GetOp(item.namespace, item.key, refresh_ttl=True) for item in page]
                yield call.replace(send=self._send, asked=reads)
            return page
        found = yield call
        return as_shown(found, (yield self._rank(op, found, at_least=len(found))), self._marked)

    def _unranked(self, call: Call) -> Flow[list[Result]]:
        results: list[Any] = yield call
        last_writes = {self.memory_id(op): op.value for op in call.get("asked") if isinstance(op, PutOp)}
        if deleted := [memory_id for memory_id, value in last_writes.items() if value is None]:
            yield Forget(memory_ids=deleted)
        read = [each for result in results for each in (result if isinstance(result, list) else [result])]
        items, candidates = [], []
        for item in (each for each in read if isinstance(each, Item)):
            # A store also holds what is no memory, which `scope` and `text` need not be able to read.
            with suppress(LookupError):
                candidates.append(self._candidate(item))
                items.append(item)
        marks = (yield Check(candidates)).marks if items else {}
        copies = {id(items[index]): self._marked(items[index], prefix) for index, prefix in marks.items()}

        def shown(result: Any) -> Any:
            return list(map(shown, result)) if isinstance(result, list) else copies.get(id(result), result)

        return list(map(shown, results))

    def _page(self, op: SearchOp, call: Call) -> Flow[list[SearchItem] | None]:
        """None if the store refuses the wider search."""
        found: list[SearchItem] = []
        wanted: list[tuple[list[SearchItem], int, int]] = []
        depth, start, skip, room = 0, 0, op.offset, op.limit
        while room:
            if start == depth:
                depth = start + -(-(skip + room) // BLOCK) * BLOCK
                try:
                    # Items that the caller will not see must not have their lives extended.
                    found = yield call.replace(asked=op._replace(offset=0, limit=depth, refresh_ttl=False))
                except Exception as error:
                    warn_not_widened(error)
                    return None
            block = found[start : start + BLOCK]
            start += BLOCK
            if len(block) < BLOCK:
                wanted.append((block, skip, room))
                break
            kept = len((yield self._rank(op, block, peek=True)))
            if kept > skip:
                wanted.append((block, skip, room))
                room -= min(room, kept - skip)
            skip = max(0, skip - kept)
        page = []
        for block, skip, room in wanted:
            if block or len(wanted) == 1:
                # Only the first block is trimmed, so that an offset still finds the rest.
                at_least = 0 if (skip, room) == (op.offset, op.limit) and room <= BLOCK else room
                shown = yield self._rank(op, block, offset=skip, k=room, at_least=at_least)
                page += as_shown(block, shown, self._marked)
        return page

    def _rank(self, op: SearchOp, items: Sequence[SearchItem], **options: Any) -> Rank:
        candidates = [self._candidate(item) for item in items]
        try:
            scope = self._owner(op.namespace_prefix)
        except LookupError:  # the prefix is too short to name an owner; each item still has its own
            scope = None
        return Rank(op.query or "", candidates, scope=scope, **options)

    def _candidate(self, item: Item) -> Candidate:
        return Candidate(
            self.memory_id(item),
            self._text(item.value),
            getattr(item, "score", None),
            owner=self._owner(item.namespace),
            # `put` replaces the whole value, so its text is as old as its last write.
            created_at=first_date(item.updated_at, item.created_at),
        )

    def _marked(self, item: Any, prefix: str) -> Any:
        shown = copy.copy(item)
        shown.value = marked(item.value, prefix, self._text(item.value))
        return shown

    def _owner(self, namespace: tuple[str, ...]) -> str | None:
        return scope_text(self._scope(namespace)) if namespace else None


def _is_ranked(op: Op) -> TypeGuard[SearchOp]:
    return (
        isinstance(op, SearchOp)
        and op.query is not None
        and is_count(op.limit)
        and (op.offset == 0 or is_count(op.offset))
    )


def _text_of(value: Mapping[str, Any]) -> str:
    if len(value) == 1 and isinstance(only := next(iter(value.values())), str):
        return only
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
