"""Joins a client and its adapter to a bridge, and builds the methods that stand in for the client's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Any

from ..._forwarding import Forwarder
from ..._ledger.correcting import restatements
from ..._model.caching import cached_property
from ..._model.marks import MARKS
from ..._model.validation import check_id
from ..._reading.answers.exchanges import Exchanges
from ..._reading.judge.vendor import Vendor
from ..._runtime import flows
from ..._runtime.repair import repaired
from ..._runtime.workers import Workers, is_async
from ..._turns.caller import Caller
from ..._turns.results import RecentResults
from ...adapter import Adapter, Call, Exchange, Handler, Rank, Stored
from ..service import SearchService
from .caps import Cap, Widening
from .interception import Interception
from .owners import Owners
from .proxy import Proxy
from .stores import Stores
from .streams import resumer


@dataclass(frozen=True, kw_only=True)
class Wrapping:
    """The interceptor behind one wrapped client."""

    client: Any
    adapter: Adapter
    name: str | None
    """The source's name, if the user gave one."""
    stores: Stores
    service: SearchService
    results: RecentResults
    workers: Workers
    forwarder: Forwarder
    exchanges: Exchanges | None
    """None unless answers are taken from messages."""
    warned: set[str]
    caps: dict[tuple[str, str], Cap]
    """By source and method. Shared by the bridge's clients, since some programs make one for each request."""
    _wrappers: dict[str, tuple[Any, Callable[..., Any]]] = field(default_factory=dict, init=False)

    @cached_property
    def source(self) -> str:
        return check_id("name", self.name or self.adapter.name)

    @cached_property
    def owners(self) -> Owners:
        return Owners(self.source, self.adapter, self.client, self.stores.owners)

    @cached_property
    def paths(self) -> dict[str, Handler]:
        return {**self.adapter.handlers(), **(self.adapter.exchange_handlers() if self.exchanges else {})}

    @property
    def clones(self) -> tuple[str, ...]:
        return tuple(self.adapter.clones)

    def proxy(self) -> Any:
        self.stores.admit(self.adapter, self.client, self.name)
        self.forwarder.register(self.source, self.adapter, self.client)
        return Proxy(self.client, self)

    def wrap_another(self, client: Any) -> Any:
        return replace(self, client=client).proxy()

    def without_exchanges(self) -> Any:
        """Gives the wrapped client for a write whose messages the bridge takes care of itself."""
        return Proxy(self.client, replace(self, exchanges=None))

    def record_exchange(self, step: Exchange, caller: Caller, recall_ids: Sequence[str] = ()) -> None:
        if self.exchanges:
            with self.service.failing_open("record an answer"):
                self.exchanges.record(self.source, step, caller, recall_ids)

    def is_a_namesakes(self, step: Stored) -> bool:
        """What a user stores for themselves says nothing about an agent's scope of the same name."""
        if step.personal:
            with self.service.failing_open("find whose a scope is"):
                return self.service.namesakes.is_one(self.source, step.scope)
        return False

    def show_the_judge(self, step: Stored) -> None:
        """Call in the caller's own thread. It returns at once."""
        if self.service.watch:
            with self.service.failing_open("queue memories for the judge"):
                facts = repaired(Rank("", step.memories, scope=step.scope))[0]
                vendor = Vendor(self.adapter, self.client)
                self.service.watch.stored(
                    self.source, facts.scope or "", facts.candidates, step.context, vendor
                )

    def note_restated(self, step: Stored, caller: Caller) -> None:
        with self.service.failing_open("look for stale facts that were stored anew"):
            # To hand back a text that we marked is not to state it anew.
            user, stored = caller.user, [each for each in step.memories if not each.text.startswith(MARKS)]
            # In a user's turn, only their own scope is theirs to speak for.
            scopes = {each.owner or step.scope for each in stored}
            owners = self.owners.of(scopes, user)
            ours = {scope for scope in scopes if user is None or user in (scope, owners.get(scope))}
            if user and self.service.namesakes.is_one(self.source, user):
                ours = {scope for scope in ours if scope != user and not self.adapter.is_no_users(scope)}
            stored = [each for each in stored if (each.owner or step.scope) in ours]
            restatements.note(self.service.ledger, self.source, step.scope, stored, user, caller.turn_ids)

    def intercept(self, path: str, method: Callable[..., Any]) -> Callable[..., Any]:
        known = self._wrappers.get(path)
        if known is None or known[0] != method:
            known = self._wrappers[path] = method, self._wrapper(path, method)
        return known[1]

    def _wrapper(self, path: str, method: Callable[..., Any]) -> Callable[..., Any]:
        async def intercepted(*args: Any, **kwargs: Any) -> Any:
            self.forwarder.note_loop(self.client)
            # A shadow bridge must write nothing to the vendor.
            if self.service.watch and not self.service.shadow:
                self.service.watch.last_used[self.source] = Vendor(self.adapter, self.client)
            call = Call(method, *args, **kwargs)
            caller = Caller.here(self.service.recorder, may_defer=not awaits)
            interception = Interception(self, awaits, call, caller, Widening(cap))
            call.client, call.again, call.resume = self.client, wrapper, as_given(resumer(interception))
            return await interception.run(partial(self.paths[path], call))

        def as_given(function: Callable[..., Any]) -> Callable[..., Any]:
            """Makes a coroutine function sync if the vendor's method is."""
            return function if awaits else lambda *args, **kwargs: flows.complete(function(*args, **kwargs))

        awaits, cap = is_async(method), self.caps.setdefault((self.source, path), Cap())
        wrapper: Callable[..., Any] = wraps(method)(as_given(intercepted))
        return wrapper
