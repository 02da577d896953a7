"""What the bundled adapters have in common.

A look-up is a request that the caller did not make but waits behind. It is never retried, it has a time
limit, and its failure never fails the caller's call.
"""

import asyncio
import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from cachetools import LRUCache

from feedbackbridge.adapter import Call, Flow, Forget, Handler, Invoke, Message, UnsupportedClientError, Warn

T = TypeVar("T")

REQUEST_SECONDS = 5
"""For a look-up that is one HTTP request."""
ENGINE_SECONDS = 30
"""For a look-up that an engine answers in several steps."""
MOST_LISTED = 10_000
"""Where the listing of what a delete will remove is given up."""
ONCE = {"max_retries": 0}
"""The `request_options` of a write that carries no idempotency key."""
BRIEF = {**ONCE, "timeout_in_seconds": REQUEST_SECONDS}
"""Those of a look-up, in the spelling that Zep 3, Zep 4 and Supermemory all take."""

_lock = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child must not inherit it from a thread that holds it
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


class Remembered(Generic[T]):
    """What look-ups have found, as far as it is still in use. Threads may share it."""

    def __init__(self, most: int) -> None:
        self._known = LRUCache[str, T](most)

    def get(self, key: str) -> T | None:
        with _lock:
            return self._known.get(key)

    def put(self, key: str, value: T) -> T | None:
        """Gives what was known before."""
        with _lock:
            before, self._known[key] = self._known.get(key), value
        return before


def require_client(client: object, vendor: str, *kinds: type) -> None:
    if not isinstance(client, kinds):
        *others, last = (kind.__name__ for kind in kinds)
        supported = f"{', '.join(others)} and {last}" if others else last
        raise refusal(client, vendor, f"Supported are instances of {supported}.")


def refusal(client: object, vendor: str, advice: str) -> UnsupportedClientError:
    given = getattr(client, "__name__", type(client).__name__)
    return UnsupportedClientError(f"Cannot wrap {vendor}'s {given}. {advice}")


def transcript(messages: Sequence[Message]) -> str:
    return "\n".join(f"{message['role']}: {message['content']}" for message in messages)


def pieces(text: str, limit: int) -> list[str]:
    """Splits a text that is too long for one write, between words where it can. Nothing is left out."""
    found = []
    while len(text) > limit:
        end = max(text.rfind(space, limit // 2, limit) for space in " \n") + 1 or limit
        found.append(text[:end])
        text = text[end:]
    return [*found, text]


def pick(result: Any, field: str, shown: Sequence[int]) -> Any:
    """A copy of a pydantic result, with only these items in one of its lists."""
    items = getattr(result, field)
    return result.model_copy(update={field: [items[n] for n in shown]})


def brief(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Invoke:
    """A look-up through an SDK that takes `BRIEF`."""
    return Invoke(function, *args, **kwargs, request_options=BRIEF)


def in_time(step: Invoke) -> Flow[Any]:
    """For an async function that takes no timeout."""

    async def limited() -> Any:
        async with asyncio.timeout(ENGINE_SECONDS):
            return await step.function(*step.args, **step.kwargs)

    return (yield Invoke(limited))


def attempt(look_up: Flow[Any] | Invoke) -> Flow[Any]:
    """Gives None in place of an error."""
    try:
        return (yield look_up) if isinstance(look_up, Invoke) else (yield from look_up)
    except Exception:
        return None


def not_reranked(what: str, why: str, instead: str) -> Warn:
    return Warn(
        f"{what} is recorded but cannot be re-ranked, because {why}. It may hold withheld memories. {instead}"
    )


def only_cleaned(what: str, instead: str) -> Warn:
    return Warn(
        f"{what} returns finished text, which cannot be re-ranked. Withheld facts are taken out, but a "
        f"summary may repeat them in other words. To avoid that, use {instead}."
    )


def not_fetched(vendor: str) -> Warn:
    return Warn(f"Could not fetch further results from {vendor}, so fewer were re-ranked.")


def not_listed(vendor: str) -> Warn:
    return Warn(f"Could not list all that a delete removed from {vendor}. Call bridge.erase() for its scope.")


def deleting(call: Call, vendor: str, named: Forget, listing: Flow[Forget] | None = None) -> Flow[Any]:
    """Sends a delete. `named` is what the call says will go, and `listing` asks the vendor what else."""
    listed = Forget() if listing is None else (yield from attempt(listing))
    others = listed or Forget()
    doomed = replace(
        named,
        memory_ids=[*named.memory_ids, *others.memory_ids],
        scopes=list({*named.scopes, *others.scopes}),
    )
    yield replace(doomed, expected=True)
    result = yield call
    if listed is None:
        yield not_listed(vendor)
    yield doomed
    return result


def on_delete(
    vendor: str,
    *,
    memory: str | None = None,
    scope: str | None = None,
    also: Callable[[Call], Flow[Forget]] | None = None,
    personal: bool = False,
) -> Handler:
    """`memory` and `scope` name the call's argument. `personal` is as for `Forget`."""

    def handler(call: Call) -> Flow[Any]:
        memory_ids, scopes = ([str(call.get(name))] if name else [] for name in (memory, scope))
        return deleting(
            call, vendor, Forget(memory_ids, scopes, personal=personal), also(call) if also else None
        )

    return handler
