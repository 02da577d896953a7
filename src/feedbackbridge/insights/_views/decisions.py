"""Lets an application act on the review queue, and remembers what it decided."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Literal, TypeAlias

from ..._ledger import learning, outcomes, recalls
from ..._ledger.database import Session, first
from ..._model.validation import quote
from ...bridge import Bridge, _rater
from ...errors import InvalidInputError
from .review import Key, ReviewItem, review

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

    The hook may do what it likes at the vendor. It returns "done" to take the memory off the queue until
    someone complains again, "release" to let it come back as well, or None to leave it. Each decision is
    stored at once, so a hook that raises is not asked again about earlier items.
    """
    if not callable(hook):
        raise InvalidInputError(f"The hook must be a function, not {quote(hook)}.")
    return decide(bridge, review(bridge, scope=scope, source=source, limit=limit), hook, rater)


def decide(
    bridge: Bridge, items: Iterable[ReviewItem], hook: Callable[[ReviewItem], Any], rater: str | None
) -> list[tuple[ReviewItem, Decision]]:
    name = _rater(rater)
    decided: dict[Key, tuple[ReviewItem, Decision]] = {}
    for item in items:
        if (key := (item.source, item.scope, item.memory_id or "", item._digest)) in decided:
            continue
        decision: Any = hook(item)
        if inspect.isawaitable(decision):
            decision = bridge._workers.wait(decision)
        if decision is None:
            continue
        if decision not in ("done", "release"):
            raise InvalidInputError(f"The hook must return 'done', 'release' or None, not {quote(decision)}.")
        with bridge._ledger.write() as session:
            _settle(session, item, "release" if decision == "release" and item.withheld else "review", name)
        decided[key] = item, decision
    return list(decided.values())


def _settle(session: Session, item: ReviewItem, kind: str, rater: str) -> None:
    # The hook may have erased the scope, and the log must not learn its name again.
    known = "SELECT 1 FROM {} WHERE scope = ? LIMIT 1"
    if any(
        first(session, known.format(table), [item.scope]) for table in ("fb_recall_scopes", "fb_memories")
    ):
        memory = {"source": item.source, "scope": item.scope, "memory_id": item.memory_id or ""}
        digests, by_id = {item._digest}, f"{recalls.ANY_TEXT}{item.memory_id}"
        held = "SELECT 1 FROM fb_holds WHERE source = ? AND scope = ? AND digest = ?"
        if kind == "release" and first(session, held, [item.source, item.scope, by_id]):
            digests.add(by_id)
        for digest in sorted(digests):
            learning.apply(session, outcomes.append(session, kind, rater=rater, digest=digest, **memory))
