"""Carries one intercepted call from the adapter's first step to the caller's result."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from .._model.records import new_id
from .._model.validation import check_candidates
from .._model.values import Recall
from .._runtime import flows
from .._runtime.telemetry import log
from .._search.service import Served, check_request, vendor_order
from .._search.turns import check_context, open_turns
from ..adapter import Annotate, Call, Flow, Forget, Invoke, Rank, Warn, Widen

if TYPE_CHECKING:
    from .wrapping import Wrapping

_NOT_SENT = object()


@dataclass
class Interception:
    """Performs the steps of an adapter's flow. A plain search yields Widen, then Invoke, then Rank."""

    wrapping: "Wrapping"
    runner: flows.Runner
    call: Call | None
    """None for a flow that was resumed."""
    recalls: list[Recall] = field(default_factory=list)
    recall_ids: dict[int, str] = field(default_factory=dict)
    """By the id() of the Rank step that made each."""
    finished: bool = False
    result: Any = None
    _rated_is_fresh: bool = False
    _unchanged_result: Any = _NOT_SENT
    _vendor_error: Exception | None = None

    async def run(self, start: Callable[[], Flow[Any]]) -> Any:
        self.result, self.finished = await self.follow(start), True
        await self.publish(self.result)
        return self.result

    async def follow(self, start: Callable[[], Flow[Any]]) -> Any:
        """Gives the flow's result or, if the flow itself fails, that of the call as the user made it."""
        try:
            return await flows.drive(start(), self._perform)
        except Exception as error:
            if error is self._vendor_error:
                raise
            self.wrapping.service.fail_open(f"handle a {self.wrapping.adapter.name} call", error)
        self.recalls = [Recall(new_id("rc"), [])]
        if self._unchanged_result is not _NOT_SENT:
            return self._unchanged_result
        return self.call and await self.runner(self.call)

    async def publish(self, result: Any) -> None:
        """Makes the result a target for outcomes."""
        if self.recalls:
            recall = self.recalls[0] if len(self.recalls) == 1 else await self.runner(self._join_recalls)
            self.wrapping.results.add(result, recall)

    async def _perform(self, step: Invoke | Widen | Rank | Forget | Annotate | Warn) -> Any:
        match step:
            case Widen():
                return await self._widen(step)
            case Invoke():
                return await self._invoke(step)
            case Rank():
                return await self.runner(partial(self._rank, step))
            case Forget():
                await self.runner(partial(self._forget, step))
            case Annotate() if step.rank is not None:
                await self.runner(partial(self._annotate, self.recall_ids[id(step.rank)], step))
            case Annotate():
                for turn in open_turns(self.wrapping.service.ledger):
                    await self.runner(partial(turn.annotate, step.context))
            case Warn() if step.message not in self.wrapping.warned:
                self.wrapping.warned.add(step.message)
                log.warning("%s", step.message)
        return None

    async def _widen(self, step: Widen) -> Any:
        service, source = self.wrapping.service, self.wrapping.source
        self._rated_is_fresh = not service.shadow and not service.counts_retrievals
        depth = partial(service.depth, source, step)
        return depth() if service.knows_depth(source) else await self.runner(depth)

    async def _invoke(self, step: Invoke) -> Any:
        try:
            result = await self.runner(step)
        except Exception as error:
            self._vendor_error = error
            raise
        if step is self.call:
            self._unchanged_result = result
        return result

    def _rank(self, request: Rank) -> list[int] | None:
        service, source = self.wrapping.service, self.wrapping.source
        served: Served | None
        try:
            check_candidates(request.candidates)
            scores, account = check_request(request), self.wrapping.adapter.account(self.wrapping.client)
        except Exception as error:
            service.fail_open("rank the vendor's results", error)
            served = vendor_order(request)
        else:
            served = service.serve(source, request, scores, account, rated_is_fresh=self._rated_is_fresh)
        if served and not request.peek:
            self.recalls.append(Recall(served.recall_id, [request.candidates[n] for n in served.shown]))
            self.recall_ids[id(request)] = served.recall_id
        return served.shown if served else None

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
        """Gives one id that stands for all the recalls of a result with several lists."""
        joined = Recall(new_id("rc"), [item for recall in self.recalls for item in recall.items])
        with self.wrapping.service.failing_open("record a recall"):
            self.wrapping.service.ledger.link(joined.id, [recall.id for recall in self.recalls])
        return joined
