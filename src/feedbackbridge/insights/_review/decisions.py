"""Lets an application act on the review queue, and remembers what it decided."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Literal, TypeAlias

from ..._ledger.decisions import Key, reopen, settle
from ..._model.validation import check_rater, quote
from ...bridge import Bridge, parts_of
from ...errors import InvalidInputError, UnknownTargetError
from .._access import check_filters
from .flags import MARKED
from .items import ReviewItem
from .pages import review
from .queue import key_of

Decision: TypeAlias = Literal["done", "release"] | None


def resolve(
    bridge: Bridge,
    hook: Callable[[ReviewItem], Decision | Awaitable[Decision]],
    *,
    scope: str | None = None,
    source: str | None = None,
    limit: int | None = None,
    rater: str | None = None,
) -> list[tuple[ReviewItem, Decision]]:
    """Calls `hook` with each item of the queue, and gives back those that it decided.

    Each decision is stored at once, so a hook that raises is not asked again about earlier items.

    The queue is read once, at the start, and a decision also covers complaints that arrive during the run.

    Args:
        bridge: The bridge whose queue is worked on.
        hook: May be async, and act at the vendor. It returns "done" to take the memory off the queue until
            someone complains again, "release" to let it come back as well, or None to leave it.
        scope: Only the memories of this scope.
        source: Only this source.
        limit: The most items from each section, or None for all.
        rater: Who decides.
    """
    if not callable(hook):
        raise InvalidInputError(f"The hook must be a function, not {quote(hook)}.")
    return decide(bridge, review(bridge, scope=scope, source=source, limit=limit), hook, rater)


def dismiss(
    bridge: Bridge, item_id: str, *, undo: bool = False, scope: str | None = None, rater: str | None = None
) -> None:
    """Takes an item off the review queue until someone complains again. What is withheld stays withheld.

    A proposed correction is dismissed by itself, and others of the same memory stay.

    Args:
        bridge: The bridge whose queue it is in.
        item_id: The item's `id`.
        undo: Put a dismissed item back instead.
        scope: Refuse an item that is not of this scope.
        rater: Who decides.
    """
    ledger, key, name = parts_of(bridge).ledger, key_of(item_id), check_rater(rater)
    unknown = UnknownTargetError(f"No item has the id {quote(item_id)}. Its scope may have been erased.")
    if check_filters(scope, None)[0] not in (None, key[1]):
        raise unknown
    with ledger.write() as session:
        if undo:
            reopen(session, key, name)
        elif not settle(session, key, "review", name):
            raise unknown


def decide(
    bridge: Bridge, items: Iterable[ReviewItem], hook: Callable[[ReviewItem], Any], rater: str | None
) -> list[tuple[ReviewItem, Decision]]:
    parts, name = parts_of(bridge), check_rater(rater)
    decided: dict[Key, tuple[ReviewItem, Decision]] = {}
    for item in items:
        if (key := (item.source, item.scope, item.memory_id or "", item._digest)) in decided:
            continue
        decision: Any = hook(item)
        if inspect.isawaitable(decision):
            decision = parts.workers.wait(decision)
        if decision is None:
            continue
        if decision not in ("done", "release"):
            raise InvalidInputError(f"The hook must return 'done', 'release' or None, not {quote(decision)}.")
        releases = decision == "release" and (item.withheld or item.kind in MARKED)
        with parts.ledger.write() as session:
            settle(session, key, "release" if releases else "review", name)
        decided[key] = item, decision
    return list(decided.values())
