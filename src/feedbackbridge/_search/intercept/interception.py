"""Stands in for a client's methods, and carries each call from the adapter's first step to its result."""

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, TypeVar

from ..._ledger.searching import turns
from ..._model.facts import Wanted
from ..._model.records import new_id
from ..._model.values import Candidate, Recall
from ..._reading.judge.watch import Vendor
from ..._runtime import flows
from ..._runtime.repair import fitted
from ..._runtime.telemetry import count, log
from ..._runtime.vendor_errors import fails_at_any_size
from ..._runtime.workers import is_async
from ..._turns.turns import Caller, check_context, reopened
from ...adapter import (
    Adapter,
    Annotate,
    Call,
    Check,
    Exchange,
    FetchMore,
    Flow,
    Forget,
    Invoke,
    Rank,
    Shown,
    Step,
    Stored,
    Warn,
    Widen,
)
from ..checking import standing_of, unranked
from ..search import Search, Served, Short
from . import writes
from .deletes import Deletes
from .proxy import Proxy
from .wrapping import Wrapping

T = TypeVar("T")

REST_SECONDS = 60.0
"""How long after a refusal to ask only for what is known to work. The cause may have been a passing one."""
_NOT_SENT = object()


@dataclass
class Cap:
    """How many results one method gives. After a refusal it rests, then tries halfway to that count."""

    works: int = 0
    refused: int | None = None
    rests_until: float = 0.0

    def limit(self, k: int, depth: int) -> int:
        """Gives the count to ask for in place of `depth`. It is never below the caller's `k`."""
        refused, safe = self.refused, max(k, self.works)
        if refused is None:
            return depth
        if time.monotonic() < self.rests_until:
            return min(safe, depth)
        return min(max(safe, (safe + refused + 1) // 2), depth)

    def note_success(self, count: int) -> None:
        self.works = max(self.works, count)
        if self.refused is not None and count >= self.refused:
            self.refused = None

    def note_refusal(self, depth: int) -> None:
        self.refused, self.rests_until = depth, time.monotonic() + REST_SECONDS
        if self.works >= depth:
            self.works = 0


@dataclass(kw_only=True)
class Interceptor(Wrapping):
    """What a `Proxy` asks for the methods that stand in for the client's."""

    caps: dict[tuple[str, str], Cap]
    """By source and method. Shared by the bridge's clients, since some programs make one for each request."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.clones = tuple(self.adapter.clones)
        exchanges = self.adapter.exchange_handlers() if self.exchanges else {}
        self.paths = {**self.adapter.handlers(), **exchanges}
        self._wrappers: dict[str, tuple[Any, Callable[..., Any]]] = {}

    def proxy(self) -> Any:
        self.stores.admit(self.adapter, self.client, self.name)
        self.forwarder.register(self.source, self.adapter, self.client)
        return Proxy(self.client, self)

    def wrap_another(self, client: Any) -> Any:
        return replace(self, client=client).proxy()

    def intercept(self, path: str, method: Callable[..., Any]) -> Callable[..., Any]:
        known = self._wrappers.get(path)
        if known is None or known[0] != method:
            known = self._wrappers[path] = method, self._wrapper(path, method)
        return known[1]

    def _wrapper(self, path: str, method: Callable[..., Any]) -> Callable[..., Any]:
        service, awaits = self.service, is_async(method)
        cap = self.caps.setdefault((self.source, path), Cap())
        forwards = type(self.adapter).forward is not Adapter.forward

        async def intercepted(*args: Any, **kwargs: Any) -> Any:
            if forwards:
                self.forwarder.note_loop(self.client)
            # A shadow bridge must write nothing to the vendor.
            if service.watch and not service.options.shadow:
                service.watch.last_used[self.source] = Vendor(self.source, self.adapter, self.client)
            call = Call(method, *args, **kwargs)
            caller = Caller.here(service.recorder, may_defer=not awaits)
            interception = Interception(self, cap, call, caller, awaits=awaits)
            call.client, call.again, call.resume = self.client, wrapper, as_given(interception.resume)
            return await interception.run(partial(self.paths[path], call))

        def as_given(function: Callable[..., Any]) -> Callable[..., Any]:
            """Makes a coroutine function sync if the vendor's method is."""
            return function if awaits else lambda *args, **kwargs: flows.complete(function(*args, **kwargs))

        wrapper: Callable[..., Any] = wraps(method)(as_given(intercepted))
        return wrapper


class Interception:
    """Performs the steps of an adapter's flow. A plain search yields Widen, then Invoke, then Rank."""

    def __init__(
        self, wrapping: Wrapping, cap: Cap, call: Call | None, caller: Caller, *, awaits: bool
    ) -> None:
        self._wrapping, self._service, self._cap, self._caller = wrapping, wrapping.service, cap, caller
        self._call = call  # None for a flow that was resumed
        self._awaits = awaits  # the caller is on an event loop, which must not be blocked
        self._recalls: list[Recall] = []
        self._recall_ids: dict[int, str] = {}  # by the id() of the Rank step that made each
        self._result: Any = _NOT_SENT
        self._unchanged_result: Any = _NOT_SENT
        self._vendor_error: Exception | None = None
        self._deletes: Deletes | None = None
        self._widened_to = 0
        self._may_widen = True
        self._has_ranked = self._is_fetching_more = self._has_reached = False
        self._wanted: Wanted | None = None  # what the vendor is being asked for once more

    async def run(self, start: Callable[[], Flow[Any]]) -> Any:
        refusal = None
        try:
            self._result = await self._follow(start)
        except Exception as error:
            # Once something is recorded, a repeat would double it.
            ours = error is self._vendor_error and self._widened_to and not self._has_ranked
            if not ours or fails_at_any_size(error, self._wrapping.adapter):
                raise
            refusal = type(error).__name__  # its message may quote a key or a user's text
        if refusal:
            self._result = await self._follow_unwidened(start, refusal)
        await self._publish(self._result)
        self._call = None  # it points back here, and the circle would keep the result until a collection
        return self._result

    async def resume(self, flow: Flow[Any]) -> Any:
        """Is `Call.resume`. Its flows count towards the turns that were open when the call was made."""
        with reopened(self._caller.blocks):
            caller = Caller.here(self._service.recorder)
            later = Interception(self._wrapping, self._cap, None, caller, awaits=self._awaits)
            later._recall_ids, later._may_widen = self._recall_ids, self._may_widen
            result = await later._follow(lambda: flow)
            self._has_ranked |= later._has_ranked
            if self._result is _NOT_SENT:
                self._recalls += later._recalls
                return result
            if later._recalls and result is self._result:
                # A stream is the result of every flow that reads a piece of it.
                later._recalls = self._recalls = [*self._recalls, *later._recalls]
            await later._publish(result)
        return result

    async def _follow(self, start: Callable[[], Flow[Any]]) -> Any:
        """Gives the flow's result or, if the flow itself fails, that of the call as the user made it."""
        earlier = sys.exception()
        try:
            try:
                return await flows.drive(start(), self._perform)
            finally:
                if self._deletes:
                    self._deletes.end(sys.exception(), earlier)
        except Exception as error:
            if error is self._vendor_error:
                raise
            self._service.fail_open(f"handle a {self._wrapping.adapter.name} call", error)
        await self._work(self._service.note_unrecorded, self._caller)
        self._recalls = [Recall(new_id("rc"), [])]
        if self._unchanged_result is not _NOT_SENT:
            return self._unchanged_result
        return self._call and await self._send(self._call)

    async def _follow_unwidened(self, start: Callable[[], Flow[Any]], refusal: str) -> Any:
        """Runs the flow again at the caller's own count, after the vendor has refused our wider search."""
        source, refused, self._may_widen = self._wrapping.source, self._widened_to, False
        result = await self._follow(start)
        self._cap.note_refusal(refused)
        count("narrowed", source=source)
        self._service.recorder.warnings.warn(
            f"A search of {source!r} for {refused} results failed with {refusal}, so it was sent "
            "as given. Later searches will ask for fewer.",
            key=("narrowed", source),
        )
        return result

    async def _publish(self, result: Any) -> None:
        """Makes the result a target for outcomes."""
        if self._recalls:
            recall = self._recalls[0] if len(self._recalls) == 1 else await self._work(self._join_recalls)
            self._service.recorder.results.add(result, recall)

    async def _perform(self, step: Step) -> Any:
        match step:
            case Widen():
                return await self._widen(step)
            case Invoke():
                return await self._invoke(step)
            case Rank():
                return await self._rank(step)
            case Check():
                source, queues = self._wrapping.source, self._wrapping.adapter.queues_deletes
                return await self._work(
                    partial(standing_of, queues_deletes=queues), self._service, source, step
                )
            case Stored():
                await self._stored(step)
            case Forget():
                self._deletes = self._deletes or Deletes(self._wrapping, self._awaits)
                await self._deletes.forget(step)
            case Annotate() if step.rank is not None:
                await self._work(self._annotate, self._recall_ids[id(step.rank)], step)
            case Annotate():
                for turn in self._caller.turns:
                    await self._work(turn.annotate, step.context)
            case Exchange():
                recall_ids = [self._recall_ids[id(each)] for each in step.ranks]
                job = partial(writes.record_exchange, self._wrapping, step, self._caller, recall_ids)
                await self._send(self._caller.budget.spend_on(job))  # not on the searches' threads
            case Warn() if step.message not in self._wrapping.warned:
                self._wrapping.warned.add(step.message)
                log.warning("%s", step.message)
        return None

    async def _work(self, function: Callable[..., T], *args: Any) -> T:
        """Runs blocking work of our own, under the call's deadline."""
        job = self._caller.budget.spend_on(partial(function, *args))
        return await self._service.ledger.workers.serve(job) if self._awaits else job()

    async def _send(self, step: flows.Step) -> Any:
        if self._awaits:
            return await flows.perform_async(self._service.ledger.workers.run, step)
        return await flows.perform_blocking(self._service.ledger.workers.wait, step)

    async def _widen(self, step: Widen) -> int:
        if not self._may_widen:
            return step.k
        service, source = self._service, self._wrapping.source
        least = self._wanted.reach if self._wanted else 0
        if service.knows_depth(source):
            depth = service.depth(source, step, self._caller, least)
        else:
            depth = await self._work(service.depth, source, step, self._caller, least)
        if (depth := self._cap.limit(step.k, depth)) > step.k:
            self._widened_to = depth
        return depth

    async def _invoke(self, step: Invoke) -> Any:
        try:
            result = await self._send(step)
        except Exception as error:
            self._vendor_error = error
            # A smaller search has just worked, so the count is the likely cause.
            if self._is_fetching_more and not fails_at_any_size(error, self._wrapping.adapter):
                self._cap.note_refusal(self._widened_to)
            raise
        if step is self._call:
            self._unchanged_result = result
        return result

    async def _rank(self, step: Rank) -> Shown | FetchMore | None:
        self._caller.warn_if_turn_lost(self._service.recorder)
        scopes = await self._scopes(step.scope, step.candidates)
        request, wider = step, step.deeper if isinstance(step.deeper, Widen) else None
        if wider and (depth := await self._widen(wider)) <= wider.k:
            request = replace(step, deeper=False)
        served = await self._work(self._serve, request, scopes)
        self._cap.note_success(len(step.candidates))
        self._is_fetching_more = isinstance(served, Short) and not step.seeks
        self._has_ranked |= not self._is_fetching_more
        if isinstance(served, Served):
            if not step.peek:
                self._recalls.append(served.recall)
                self._recall_ids[id(step)] = served.recall.id
            return served.shown
        wanted = self._wanted = served.wanted
        self._has_reached |= wanted is not None
        if step.seeks and wanted:
            return FetchMore(texts=[each.text for each in wanted.facts])
        if wider is None:
            return None  # the flow goes on to its next page, or yields Widen again
        return FetchMore(max(depth, await self._widen(wider)))

    async def _scopes(self, scope: str | None, memories: Sequence[Candidate]) -> set[str]:
        """Gives the scopes of these memories that may have an owner, after asking the vendor who that is."""
        if not self._wrapping.has_owners:
            return set()
        # What a vendor returned may be anything, until it has been checked.
        named = [scope, *[getattr(each, "owner", None) for each in memories]]
        scopes = {each for each in named if each and isinstance(each, str)}
        if self._wrapping.finds_owners and (user := self._caller.user):
            await flows.drive(self._wrapping.look_up_owners(scopes, user), self._send)
        return scopes

    async def _stored(self, step: Stored) -> None:
        if not await self._work(writes.is_a_namesakes, self._wrapping, step):
            writes.show_the_judge(self._wrapping, step)
            await self._scopes(step.scope, step.memories)
            await self._work(writes.note_restated, self._wrapping, step, self._caller)

    def _serve(self, request: Rank, scopes: set[str]) -> Served | Short:
        wrapping, service, adapter = self._wrapping, self._service, self._wrapping.adapter
        wanted, self._wanted = self._wanted, None
        try:
            owners = wrapping.owners_of(scopes, self._caller.user) if scopes else {}
            no_users = [name for pair in owners.items() if adapter.is_no_users(pair[0]) for name in pair]
            search = Search(
                wrapping.source,
                request,
                self._caller,
                account=adapter.account(wrapping.client),
                call=self._call,
                queues_deletes=adapter.queues_deletes,
                wanted=wanted,
                has_reached=self._has_reached,
                owners=owners,
                agents=frozenset(map(fitted, (*request.no_users, *no_users))),
            ).repaired()
        except Exception as error:
            service.fail_open("rank the vendor's results", error)
            service.note_unrecorded(self._caller)
            return unranked(service, wrapping.source, request, queues_deletes=adapter.queues_deletes)
        return service.serve(search)

    def _annotate(self, recall_id: str, step: Annotate) -> None:
        recorder = self._service.recorder
        with recorder.failing_open("annotate a recall"):
            batches = turns.annotate_recall(recall_id, check_context(step.context))
            recorder.amend("annotate a recall", batches, [recall_id])

    def _join_recalls(self) -> Recall:
        """Gives one id that stands for all the recalls of a result with several lists."""
        joined = Recall(new_id("rc"), [item for recall in self._recalls for item in recall.items])
        ids = [recall.id for recall in self._recalls]
        self._service.recorder.amend("record a recall", turns.link(joined.id, ids), [joined.id, *ids])
        return joined
