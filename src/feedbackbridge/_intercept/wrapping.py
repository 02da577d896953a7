"""Joins a client and its adapter to a bridge, and carries out the steps that the adapter yields."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, wraps
from typing import Any

from .._forwarding import Forwarder
from .._model.records import new_id
from .._model.validation import check_candidates
from .._model.values import Recall
from .._runtime import flows
from .._runtime.telemetry import log
from .._runtime.workers import Workers, is_async
from .._search.results import RecentResults
from .._search.service import SearchService, check_request, vendor_order
from .._search.turns import check_context, open_turns, turns_now
from ..adapter import Adapter, Annotate, Call, Flow, Forget, Handler, Invoke, Rank, Warn, Widen
from .proxy import Proxy

_NOT_SENT = object()


@dataclass(frozen=True, kw_only=True)
class Wrapping:
    """The interceptor behind one wrapped client."""

    client: Any
    adapter: Adapter
    source: str
    service: SearchService
    results: RecentResults
    workers: Workers
    forwarder: Forwarder
    warned: set[str]
    _wrappers: dict[str, tuple[Any, Callable[..., Any]]] = field(default_factory=dict, init=False)

    @cached_property
    def paths(self) -> dict[str, Handler]:
        return dict(self.adapter.handlers())

    @property
    def clones(self) -> tuple[str, ...]:
        return tuple(self.adapter.clones)

    def proxy(self) -> Any:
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
        def steps(args: tuple[Any, ...], kwargs: dict[str, Any]) -> flows.Steps[Any]:
            self.forwarder.note_loop(self.client)
            call = Call(method, *args, **kwargs)
            call.client, call.again = self.client, wrapper
            outer, in_turns = _Interception(self, call), turns_now()

            def resumed(flow: Flow[Any]) -> flows.Steps[Any]:
                with in_turns():
                    return (yield from _Interception(self, None, outer).steps(lambda: flow))

            call.resume = lambda flow: shell(resumed(flow), self.workers)
            return outer.steps(partial(self.paths[path], call))

        def blocking(*args: Any, **kwargs: Any) -> Any:
            return flows.run(steps(args, kwargs), self.workers)

        async def awaiting(*args: Any, **kwargs: Any) -> Any:
            return await flows.arun(steps(args, kwargs), self.workers)

        shell: Callable[..., Any] = flows.arun if is_async(method) else flows.run
        wrapper: Callable[..., Any] = wraps(method)(awaiting if is_async(method) else blocking)
        return wrapper


@dataclass
class _Interception:
    """One intercepted call, from the adapter's first step to the result."""

    wrapping: Wrapping
    call: Call | None
    outer: "_Interception | None" = None
    """The call that resumed this flow. Recalls made before it returns belong to its result."""
    recalls: list[Recall] = field(default_factory=list)
    recall_ids: dict[int, str] = field(default_factory=dict)
    """By the id() of the step that made each."""
    finished: bool = False
    result: Any = None
    asked: bool = False

    def steps(self, start: Callable[[], Flow[Any]]) -> flows.Steps[Any]:
        unchanged_result: Any = _NOT_SENT
        vendor_error: Exception | None = None
        try:
            flow = start()
            step = next(flow)
            while True:
                if not isinstance(step, Invoke):
                    step = flow.send((yield from self._carry_out(step)))
                    continue
                try:
                    answer = yield step
                except Exception as error:
                    vendor_error = error
                    step = flow.throw(error)
                    continue
                except GeneratorExit:
                    flow.close()
                    raise
                if step is self.call:
                    unchanged_result = answer
                step = flow.send(answer)
        except StopIteration as finished:
            result = finished.value
        except Exception as error:
            if error is vendor_error:
                raise
            self.wrapping.service.fail_open(f"handle a {self.wrapping.adapter.name} call", error)
            self.recalls = [Recall(new_id("rc"), [])]
            result = None if unchanged_result is _NOT_SENT else unchanged_result
            if unchanged_result is _NOT_SENT and self.call is not None:
                result = yield self.call
        self.finished = True
        if self.recalls:
            # A stream is the result of every flow that reads a piece of it.
            if self.outer and self.outer.result is result:
                self.recalls = self.outer.recalls = [*self.outer.recalls, *self.recalls]
            recall = self.recalls[0] if len(self.recalls) == 1 else (yield self._join_recalls)
            self.wrapping.results.add(result, recall)
        self.result = result
        return result

    def _carry_out(self, step: Widen | Rank | Forget | Annotate | Warn) -> flows.Steps[Any]:
        service, source = self.wrapping.service, self.wrapping.source
        match step:
            case Widen():
                self.asked = not service.shadow and not service.counts_retrievals
                if service.knows_depth(source):
                    return service.depth(source, step)
                return (yield partial(service.depth, source, step))
            case Rank():
                return (yield partial(self._rank, step))
            case Forget():
                yield partial(self._forget, step)
            case Annotate() if step.rank is not None:
                yield partial(self._annotate, self.recall_ids[id(step.rank)], step)
            case Annotate():
                for turn in open_turns(service.ledger):
                    yield partial(turn.annotate, step.context)
            case Warn() if step.message not in self.wrapping.warned:
                self.wrapping.warned.add(step.message)
                log.warning("%s", step.message)
        return None

    def _rank(self, request: Rank) -> list[int] | None:
        wrapping = self.wrapping
        try:
            check_candidates(request.candidates)
            scores, account = check_request(request), wrapping.adapter.account(wrapping.client)
        except Exception as error:
            wrapping.service.fail_open("rank the vendor's results", error)
            served = vendor_order(request)
        else:
            ranked = wrapping.service.serve(
                wrapping.source, request, scores, account=account, asked=self.asked
            )
            if ranked is None:
                return None
            served = ranked
        if not request.peek:
            owner = self.outer if self.outer and not self.outer.finished else self
            owner.recalls.append(Recall(served.recall_id, [request.candidates[n] for n in served.shown]))
            owner.recall_ids[id(request)] = served.recall_id
        return served.shown

    def _annotate(self, recall_id: str, step: Annotate) -> None:
        with self.wrapping.service.failing_open("annotate a recall"):
            self.wrapping.service.ledger.annotate_recall(recall_id, check_context(step.context))

    def _forget(self, step: Forget) -> None:
        service, source = self.wrapping.service, self.wrapping.source
        # The vendor's delete has happened, so it is not turned into an error; but the operator must act.
        with service.failing_open("erase what the vendor deleted; run bridge.erase() for that scope"):
            if step.everything:
                service.ledger.erase_source(source)
            for scope in step.scopes:
                service.ledger.erase_scope(scope, source)
            if step.memory_ids:
                service.ledger.erase_memories(source, step.memory_ids)

    def _join_recalls(self) -> Recall:
        """A result with several lists has a recall for each, and one id that stands for them all."""
        joined = Recall(new_id("rc"), [item for recall in self.recalls for item in recall.items])
        with self.wrapping.service.failing_open("record a recall"):
            self.wrapping.service.ledger.link(joined.id, [recall.id for recall in self.recalls])
        return joined
