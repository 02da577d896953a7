"""Carries one intercepted call from the adapter's first step to the caller's result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..._ledger.searching import turns
from ..._model.records import new_id
from ..._model.validation import check_candidates
from ..._model.values import Candidate, Recall
from ..._runtime import flows
from ..._runtime.repair import fitted, repaired
from ..._runtime.telemetry import count, log
from ..._runtime.vendor_errors import fails_at_any_size
from ..._turns.caller import Caller
from ..._turns.turns import check_context
from ...adapter import (
    Annotate,
    Call,
    Check,
    Exchange,
    Flow,
    Forget,
    Invoke,
    Rank,
    Shown,
    Sought,
    Standing,
    Step,
    Stored,
    Warn,
    Widen,
)
from ...errors import InvalidInputError
from ..checking import standing_of
from ..content import cut, within_threshold
from ..queued_deletes import serve_around_deletes
from ..service import Search, Served, check_request
from .caps import Widening
from .deletes import Deletes

if TYPE_CHECKING:
    from .wrapping import Wrapping

T = TypeVar("T")

_NOT_SENT = object()


def _scopes(scope: str | None, memories: Sequence[Candidate]) -> list[str]:
    """What a vendor returned may be anything, until it has been checked."""
    named = [scope, *(getattr(each, "owner", None) for each in memories)]
    return [each for each in named if isinstance(each, str)]


@dataclass
class Interception:
    """Performs the steps of an adapter's flow. A plain search yields Widen, then Invoke, then Rank."""

    wrapping: "Wrapping"
    awaits: bool
    """The caller is on an event loop, which must not be blocked."""
    call: Call | None
    """None for a flow that was resumed."""
    caller: Caller
    widening: Widening
    recalls: list[Recall] = field(default_factory=list)
    recall_ids: dict[int, str] = field(default_factory=dict)
    """By the id() of the Rank step that made each."""
    finished: bool = False
    result: Any = None
    _unchanged_result: Any = _NOT_SENT
    _vendor_error: Exception | None = None

    def __post_init__(self) -> None:
        self._deletes = Deletes(self.wrapping, self.awaits)

    async def run(self, start: Callable[[], Flow[Any]]) -> Any:
        self.result, self.finished = await self._follow_wide_then_plain(start), True
        await self.publish(self.result)
        return self.result

    async def _follow_wide_then_plain(self, start: Callable[[], Flow[Any]]) -> Any:
        """Runs the flow again at the caller's own count if the vendor refuses our wider search."""
        try:
            return await self.follow(start)
        except Exception as error:
            ours = error is self._vendor_error and self.widening.may_be_the_cause
            if not ours or fails_at_any_size(error, self.wrapping.adapter):
                raise
            cause = type(error).__name__  # its message may quote a key or a user's text
        refused = self.widening.give_up()
        result = await self.follow(start)
        self.widening.cap.note_refusal(refused)
        count("narrowed", source=self.wrapping.source)
        self.wrapping.service.recorder.warnings.warn(
            f"A search of {self.wrapping.source!r} for {refused} results failed with {cause}, so it was sent "
            "as given. Later searches will ask for fewer.",
            key=("narrowed", self.wrapping.source),
        )
        return result

    async def follow(self, start: Callable[[], Flow[Any]]) -> Any:
        """Gives the flow's result or, if the flow itself fails, that of the call as the user made it."""
        service = self.wrapping.service
        try:
            with self._deletes.settling():
                return await flows.drive(start(), self._perform)
        except Exception as error:
            if error is self._vendor_error:
                raise
            service.fail_open(f"handle a {self.wrapping.adapter.name} call", error)
        await self._work(service.note_unrecorded, self.caller)
        self.recalls = [Recall(new_id("rc"), [])]
        if self._unchanged_result is not _NOT_SENT:
            return self._unchanged_result
        return self.call and await self._send(self.call)

    async def publish(self, result: Any) -> None:
        """Makes the result a target for outcomes."""
        if self.recalls:
            recall = self.recalls[0] if len(self.recalls) == 1 else await self._work(self._join_recalls)
            self.wrapping.results.add(result, recall)

    def resumed(self) -> "Interception":
        """Gives the interception for a flow that this call's adapter starts later."""
        caller = Caller.here(self.wrapping.service.recorder)
        return Interception(self.wrapping, self.awaits, None, caller, self.widening, [], self.recall_ids)

    async def _perform(self, step: Step) -> Any:
        match step:
            case Widen():
                return await self._widen(step)
            case Invoke():
                return await self._invoke(step)
            case Rank():
                self.caller.warn_if_turn_lost(self.wrapping.service.recorder)
                await self._look_up_owners(step.scope, step.candidates)
                shown = await self._work(self._rank, step)
                self.widening.note_ranked(len(step.candidates), goes_deeper=shown is None and not step.seeks)
                return shown
            case Sought():
                return [each.text for each in self.caller.wanted.facts] if self.caller.wanted else []
            case Check():
                return await self._work(self._standing, step)
            case Stored():
                await self._stored(step)
            case Forget():
                await self._deletes.forget(step)
            case Annotate() if step.rank is not None:
                await self._work(self._annotate, self.recall_ids[id(step.rank)], step)
            case Annotate():
                for turn in self.caller.turns:
                    await self._work(turn.annotate, step.context)
            case Exchange():
                recall_ids = [self.recall_ids[id(each)] for each in step.ranks]
                job = partial(self.wrapping.record_exchange, step, self.caller, recall_ids)
                await self._send(self.caller.budget.spend_on(job))  # not on the searches' threads
            case Warn() if step.message not in self.wrapping.warned:
                self.wrapping.warned.add(step.message)
                log.warning("%s", step.message)
        return None

    async def _work(self, function: Callable[..., T], *args: Any) -> T:
        """Runs blocking work of our own, under the call's deadline."""
        job = self.caller.budget.spend_on(partial(function, *args))
        return await self.wrapping.workers.serve(job) if self.awaits else job()

    async def _send(self, step: flows.Step) -> Any:
        if self.awaits:
            return await flows.perform_async(self.wrapping.workers, step)
        return await flows.perform_blocking(self.wrapping.workers.wait, step)

    async def _look_up_owners(self, scope: str | None, memories: Sequence[Candidate]) -> None:
        if user := self.caller.user:
            await flows.drive(self.wrapping.owners.look_up(_scopes(scope, memories), user), self._send)

    async def _stored(self, step: Stored) -> None:
        if not await self._work(self.wrapping.is_a_namesakes, step):
            self.wrapping.show_the_judge(step)
            await self._look_up_owners(step.scope, step.memories)
            await self._work(self.wrapping.note_restated, step, self.caller)

    async def _widen(self, step: Widen) -> int:
        service, source = self.wrapping.service, self.wrapping.source
        if service.knows_depth(source):
            depth = service.depth(source, step, self.caller)
        else:
            depth = await self._work(service.depth, source, step, self.caller)
        return self.widening.allow(step.k, depth)

    async def _invoke(self, step: Invoke) -> Any:
        try:
            result = await self._send(step)
        except Exception as error:
            self._vendor_error = error
            if not fails_at_any_size(error, self.wrapping.adapter):
                self.widening.note_failure()
            raise
        if step is self.call:
            self._unchanged_result = result
        return result

    def _rank(self, request: Rank) -> Shown | None:
        service = self.wrapping.service
        served: Served | None
        try:
            search = self._checked(request)
        except Exception as error:
            service.fail_open("rank the vendor's results", error)
            service.note_unrecorded(self.caller)
            candidates = request.candidates
            served = self._unranked(request)
        else:
            candidates, queues = search.request.candidates, self.wrapping.adapter.queues_deletes
            served = serve_around_deletes(service, search) if queues else service.serve(search)
        if served and not request.peek:
            self.recalls.append(served.recall(candidates))
            self.recall_ids[id(request)] = served.recall_id
        return served.marked(candidates) if served else None

    def _unranked(self, request: Rank) -> Served:
        """Serves a reply that cannot be ranked, such as a very long one, less what is withheld."""
        withheld = (
            () if request.observe else self._standing(Check(request.candidates, request.scope)).withheld
        )
        kept = [index for index in range(len(request.candidates)) if index not in withheld]
        return Served(new_id("rc"), cut(within_threshold(kept, request), request))

    def _standing(self, step: Check) -> Standing:
        service, queues = self.wrapping.service, self.wrapping.adapter.queues_deletes
        return standing_of(service, self.wrapping.source, step, queues_deletes=queues)

    def _checked(self, request: Rank) -> Search:
        renamed: set[int] = set()
        try:
            check_candidates(request.candidates)
            scores = check_request(request)
        except InvalidInputError:
            # The caller did not write these values, and could not mend them.
            request, renamed = repaired(request)
            check_candidates(request.candidates)
            scores = check_request(request)
        account = self.wrapping.adapter.account(self.wrapping.client)
        owners = self.wrapping.owners.of(_scopes(request.scope, request.candidates), self.caller.user)
        no_users = [
            name for pair in owners.items() if self.wrapping.adapter.is_no_users(pair[0]) for name in pair
        ]
        return Search(
            self.wrapping.source,
            request,
            scores,
            self.caller,
            account,
            renamed,
            owners=owners,
            agents=frozenset(map(fitted, (*request.no_users, *no_users))),
            arguments=self.call and (self.call.args, self.call.kwargs),
        )

    def _annotate(self, recall_id: str, step: Annotate) -> None:
        recorder = self.wrapping.service.recorder
        with recorder.failing_open("annotate a recall"):
            batches = turns.annotate_recall(recall_id, check_context(step.context))
            recorder.amend("annotate a recall", batches, [recall_id])

    def _join_recalls(self) -> Recall:
        """Gives one id that stands for all the recalls of a result with several lists."""
        joined = Recall(new_id("rc"), [item for recall in self.recalls for item in recall.items])
        ids = [recall.id for recall in self.recalls]
        self.wrapping.service.recorder.amend("record a recall", turns.link(joined.id, ids), [joined.id, *ids])
        return joined
