"""The facade."""

import asyncio
import os
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NoReturn, Self, TypeVar, cast

from ._forwarding import Forwarder
from ._learning import ranking
from ._ledger import Ledger
from ._ledger.erasing.erasure_requests import Erasure
from ._ledger.erasing.personal_data import PersonalData
from ._ledger.searching import recalls
from ._model.marks import unmarked
from ._model.records import Fix, OutcomeRequest, new_id
from ._model.say import Address, Trust
from ._model.validation import (
    MAX_NOTE,
    check_count,
    check_id,
    check_memory_ids,
    check_name,
    check_rater,
    check_scope,
    check_share,
    check_text,
    parse_verdict,
    quote,
)
from ._model.values import (
    AnswerSignal,
    Candidate,
    Correction,
    CorrectionPlan,
    Erased,
    FollowupSignal,
    Id,
    Recall,
    Receipt,
)
from ._reading.answers.exchanges import Exchanges
from ._reading.answers.service import SignalService
from ._reading.answers.unstored import UnstoredTexts
from ._reading.corrections.in_chat import ChatCorrections
from ._reading.corrections.planning import Choices, Planner
from ._reading.corrections.service import CorrectionService, Writer
from ._reading.judge.asking import Asker
from ._reading.judge.prompted import as_judge
from ._reading.judge.watch import Watch
from ._reading.words.meanings import Meanings
from ._reading.words.messages import as_text
from ._runtime import flows
from ._runtime.telemetry import count, span
from ._runtime.twins import document_twins
from ._runtime.workers import Workers, running_loop
from ._search import explanation
from ._search.embedding import QueryEmbedder
from ._search.intercept.caps import Cap
from ._search.intercept.discovery import find_adapter
from ._search.intercept.proxy import interceptor_of
from ._search.intercept.stores import Stores
from ._search.intercept.wrapping import Wrapping
from ._search.reranking import Reranker
from ._search.service import SearchService
from ._turns.caller import Caller
from ._turns.results import RecentResults
from ._turns.turns import Turn, address, open_turns
from .adapter import Adapter, Exchange, Flow, Message, Stored
from .errors import InvalidInputError, UnsupportedClientError

Client = TypeVar("Client")
Result = TypeVar("Result")


@document_twins
class Bridge:
    """Records recalls, takes outcomes, and re-ranks by them. Safe to share between threads and tasks.

    A `target` is a recent result object, a recall id or a turn id; the ids work in any process. Where users
    share a turn id, the rater's turn is meant, or pass `bridge.turn(turn_id, user=...)`. A method
    whose name starts with an extra `a`, such as `aoutcome`, is the async twin, with the same arguments.

    A result is a target by object identity, among the last 1,024 of that bridge. A copy or a part of it is
    not, so keep `recall_id(result)` or use a turn.

    Make one bridge for each process. It is a context manager, sync and async. Once it is closed, its
    wrapped clients return the vendor's results and outcomes raise.

    Args:
        ledger: A SQLite path or a `postgresql://` URL. By default `$FEEDBACKBRIDGE_LEDGER`, else
            `feedbackbridge.db` in the working folder.
        on_wrong: Whether a memory reported `wrong` or `stale` is withheld, or only marked and put last.
        on_outdated: Whether a memory that the judge finds outdated is marked, or left off the page.
        trust: Each rater's trust from 0 to 1, as a mapping or a function. 1 grants a say in every scope.
            Anyone that it leaves out, or gives None, has a say in their own scope and proposes elsewhere.
        policy: The ranking rule; `LearnedBlend()` by default.
        embedder: A function from a string to a vector, or a LangChain or LlamaIndex embedding model,
            to tell better which queries are alike and what an answer used.
        reranker: A function from a query and a list of texts to a score for each, highest best, or a
            sentence-transformers, fastembed or rerankers model. Results start from its order, and feedback
            teaches how far to trust it. Shadow mode and holdout turns do not call it.
        reranker_timeout: The seconds that a search waits for the reranker before going on without it.
        record_answers: Take answers and follow-ups from the chat messages that pass through wrapped clients,
            `remember` and the framework integrations.
        judge: Finds outdated memories, and reads answers and follow-ups, in the background. A function from
            a prompt to a text, a LangChain, LlamaIndex or Mem0 language model, or a `Judge`.
        judge_share: The share of turns whose answer and follow-up the judge reads.
        trim: Show fewer memories than were asked for, once answers show that the rest would not be used.
        max_fetch: The most results to ask a vendor for in one request, unless the call asks for more. Left
            unset, a call whose results each cost money or change the vendor's state is not widened at all.
        strict: Raise when a search cannot be ranked or recorded, instead of serving the vendor's order.
        shadow: Record and learn, but return the vendor's results untouched.
        holdout: The share of turns to serve in the vendor's order, less what is withheld, as a control.
        interleave: The share of turns to serve as a fair mix of the vendor's order and ours.
            `insights.stats` then says whose memories get used.
        forward: Send outcomes on to the vendor's own feedback route.
        forward_reasons: Send the reason's text along.
        store_text: If False, the ledger keeps hashed features, but no query or memory text.
        retention_days: How long unrated recalls are kept; None keeps them for ever. The ledger remembers it,
            and a bridge that is not given one goes by the ledger's, which starts at 90.
        fsync: On SQLite, wait for the disk at each outcome, so that it survives a power cut too.
    """

    def __init__(
        self,
        ledger: str | os.PathLike[str] | None = None,
        *,
        on_wrong: Literal["withhold", "demote"] = "withhold",
        on_outdated: Literal["mark", "withhold"] = "mark",
        trust: Mapping[Any, float] | Callable[[str], float | None] | None = None,
        policy: ranking.LearnedBlend | ranking.OneValence | None = None,
        embedder: object = None,
        reranker: object = None,
        reranker_timeout: float = 2.0,
        record_answers: bool = False,
        judge: object = None,
        judge_share: float = 1.0,
        trim: bool = False,
        max_fetch: int | None = None,
        strict: bool = False,
        shadow: bool = False,
        holdout: float = 0.0,
        interleave: float = 0.0,
        forward: bool = True,
        forward_reasons: bool = True,
        store_text: bool = True,
        retention_days: float | Literal["ledger"] | None = "ledger",
        fsync: bool = False,
    ) -> None:
        if on_wrong not in ("withhold", "demote"):
            raise InvalidInputError(f"on_wrong must be 'withhold' or 'demote', not {quote(on_wrong)}.")
        if on_outdated not in ("mark", "withhold"):
            raise InvalidInputError(f"on_outdated must be 'mark' or 'withhold', not {quote(on_outdated)}.")
        if not isinstance(policy, ranking.LearnedBlend | ranking.OneValence | None):
            raise InvalidInputError(f"policy must be a LearnedBlend or a OneValence, not {quote(policy)}.")
        _check_switches(
            record_answers=record_answers,
            trim=trim,
            strict=strict,
            shadow=shadow,
            forward=forward,
            forward_reasons=forward_reasons,
            store_text=store_text,
            fsync=fsync,
        )
        self._trust = Trust(trust)
        if max_fetch is not None and check_count("max_fetch", max_fetch) == 0:
            raise InvalidInputError("max_fetch must be 1 or more. With 1, no search is widened.")
        holdout, interleave = check_share("holdout", holdout), check_share("interleave", interleave)
        if interleave > 0 and (holdout == 1 or holdout + interleave > 1 + 1e-9):
            raise InvalidInputError("holdout and interleave are shares of all turns. Keep their sum to 1.")
        query_embedder = None if embedder is None else QueryEmbedder(embedder)
        asked_reranker = None if reranker is None else Reranker(reranker, reranker_timeout)
        self._workers, unstored = Workers(), UnstoredTexts()
        judge_share = check_share("judge_share", judge_share)
        reader = None if judge is None else as_judge(judge, self._workers.wait)
        self._ledger = Ledger(ledger, store_text=store_text, retention_days=retention_days, fsync=fsync)
        asked_judge = None if reader is None else Asker(reader, self._ledger, self._workers.wait)
        watch = None if asked_judge is None else Watch(asked_judge, self._ledger)
        meanings = None if query_embedder is None else Meanings(query_embedder.vector)
        self._service = SearchService(
            ledger=self._ledger,
            policy=policy or ranking.LearnedBlend(),
            embedder=query_embedder,
            reranker=asked_reranker,
            watch=watch,
            demote=on_wrong == "demote",
            hide_outdated=on_outdated == "withhold",
            max_fetch=max_fetch,
            trim=trim,
            strict=strict,
            shadow=shadow,
            holdout=holdout,
            interleave=interleave,
            keep_texts=None if store_text else unstored.keep,
        )
        planner = Planner(ledger=self._ledger, judge=asked_judge, unstored=unstored)
        self._corrections = CorrectionService(ledger=self._ledger, planner=planner, store_outcome=self._store)
        in_chat = (
            ChatCorrections(self._corrections, asked_judge, watch, self._workers)
            if asked_judge and watch
            else None
        )
        self._signals = SignalService(
            on_correction=in_chat,
            trust=self._trust,
            ledger=self._ledger,
            meanings=meanings,
            judge=asked_judge,
            judge_share=judge_share,
            unstored=unstored,
        )
        self._exchanges = Exchanges(self._signals) if record_answers else None
        self._results = RecentResults(partial(self._ledger.pending.settle, patient=True))
        self._forwarder = Forwarder(self._ledger, enabled=forward, reasons=forward_reasons)
        self._stores = Stores(self._ledger)
        self._warned: set[str] = set()
        self._caps: dict[tuple[str, str], Cap] = {}

    @property
    def record_answers(self) -> bool:
        """Whether answers are to be recorded without a call for each. Integrations go by it."""
        return self._exchanges is not None

    @property
    def open_turns(self) -> tuple[Turn, ...]:
        """The turns that a search made here would be filed under, outermost first."""
        return tuple(open_turns(self._ledger))

    def granted_trust(self, rater: Id) -> float | None:
        """Gives what `trust` says of `rater`, or None if it leaves them out. Integrations go by it."""
        return self._trust.granted(check_rater(rater))

    # Recalling

    def wrap(self, client: Client, *, name: str | None = None, adapter: Adapter | None = None) -> Client:
        """Gives the same client, whose searches are now recorded and re-ranked.

        It passes `isinstance` and pydantic validation, and keeps its static type. It stays wrapped through
        `with`, `copy.copy` and `copy.deepcopy`, which shares the client. It cannot be pickled.

        Args:
            client: A vendor's client, sync or async.
            name: The source to file its recalls under. A second store or account of one vendor needs one.
            adapter: An adapter for a client that no bundled one handles.
        """
        if isinstance(earlier := interceptor_of(client), Wrapping):
            client, adapter, name = earlier.client, adapter or earlier.adapter, name or earlier.name
        adapter = adapter or find_adapter(client)
        if not isinstance(adapter, Adapter):
            raise InvalidInputError(f"adapter must be an instance of Adapter, not {quote(adapter)}.")
        wrapping = Wrapping(
            client=client,
            adapter=adapter,
            name=None if name is None else check_id("name", name),
            stores=self._stores,
            service=self._service,
            results=self._results,
            workers=self._workers,
            forwarder=self._forwarder,
            exchanges=self._exchanges,
            warned=self._warned,
            caps=self._caps,
        )
        return cast(Client, wrapping.proxy())

    def rank(
        self,
        query: str,
        candidates: Iterable[Candidate],
        *,
        scope: Id | None = None,
        k: int | None = None,
        offset: int = 0,
        source: str = "default",
    ) -> Recall:
        """Re-ranks any retriever's results, and records those to show.

        Args:
            query: What was searched for.
            candidates: The retriever's results, best first. Pass more than `k`.
            scope: Who owns the memories, such as a user's id.
            k: How many to show; by default, all.
            offset: How many to skip, for a later page. Pages neither lose nor repeat an item if they have
                the same candidates, no feedback arrives between them and, while a comparison runs, one turn
                surrounds them all.
            source: The retriever's name. Sources learn apart.
        """
        return self._service.ranking_job(query, candidates, scope, k, offset, source)()

    def search(
        self, client: object, query: str, *, scope: Id, k: int = 5, under: str | None = None
    ) -> Recall:
        """Searches any wrapped `client` for the `k` memories of `scope` that best match `query`.

        `under` is the vendor's name for the kind of owner, where it is no user, such as Mem0's "agent_id".
        """
        recall = flows.run(self._search(client, query, scope, k, under), self._workers)
        self._service.recorder.wait_for([recall.id])
        return recall

    def remember(self, client: object, content: str | Sequence[Message], *, scope: Id) -> None:
        """Writes `content`, a text or a list of chat messages, to `scope` through any wrapped `client`."""
        flows.run(self._remember(client, content, scope), self._workers)

    def turn(
        self,
        turn_id: Id | None = None,
        *,
        user: Id | None = None,
        rater: Id | None = None,
        context: Mapping[str, Any] | None = None,
    ) -> Turn:
        """Gives a context manager that files the recalls made inside it under one id.

        Args:
            turn_id: Your own id, such as a chat message's. Users may share one. By default, a new one.
            user: Whose turn it is, whichever scopes it searches. They have full say over the memories in
                the scope of that name, and erasing it erases all that they asked.
            rater: Whose own feedback shapes its results at once, if not the user's. It grants no say.
            context: Facts that a vendor's feedback route needs, such as Zep's `trace_uuid`.
        """
        return Turn(
            new_id("tn") if turn_id is None else turn_id,
            context or {},
            user=user,
            rater=rater,
            recorder=self._service.recorder,
            results=self._results,
            workers=self._workers,
        )

    def recall_id(self, result: object) -> str:
        """Gives the id of the recall behind a recent `result`. Unlike that, it works in any process."""
        recall_id = self._results.recall_id(result)
        # Async code calls this too, and must not wait for a ledger that has failed.
        if not (running_loop() and self._ledger.pending.is_behind([recall_id])):
            self._service.recorder.wait_for([recall_id])
        return recall_id

    def attach(self, result: Result, recall: Recall) -> Result:
        """Makes a `result` that you built from a `recall`, such as a list of documents, a target too."""
        if not isinstance(recall, Recall):
            raise InvalidInputError(f"recall must be the Recall that rank() gave, not {quote(recall)}.")
        self._results.add(result, recall)
        return result

    def preview(self, target: object) -> list[Recall]:
        """Gives each recall of `target`, uncut, as it would be ranked now. Nothing is recorded."""
        return self._service.preview(self._address(target))

    def explain(self, target: object) -> explanation.Explanation:
        """Says why each candidate of `target` stood where it did, and which outcomes bore on it."""
        return explanation.explain(self._ledger, self._address(target))

    # Reporting

    def outcome(
        self,
        target: object,
        verdict: str | float | bool,
        *,
        memory_ids: Iterable[Id] | None = None,
        rater: Id | None = None,
        trust: float | None = None,
        reason: str | None = None,
        correction: str | None = None,
    ) -> Receipt:
        """Stores how a recall turned out, or raises.

        Args:
            target: A recent result, a recall id or a turn id.
            verdict: "helpful", "unhelpful", "wrong", "stale", "missing", a bool, or a number from -1 to 1.
            memory_ids: The memories that the verdict is about; by default, the whole recall. An empty list
                is refused.
            rater: Who gives the verdict; by default the turn's user, or with none, the program itself.
                A rater's later vote replaces their earlier one.
            trust: From 0 to 1, in place of the rater's usual trust. Only 1 can withhold outside the
                rater's own scope.
            reason: Why, in the rater's words.
            correction: What is true instead. It is kept for review, and ends a `stale` hold on that text.
        """
        report = self._report(target, verdict, memory_ids, rater, trust, reason, correction)
        if correction:
            report = replace(report, fix=Fix(self._ledger.copy_key(correction, None)))
        return self._store(report)

    def correct(
        self,
        target: object,
        text: str,
        *,
        client: object = None,
        memory_ids: Iterable[Id] | None = None,
        scope: Id | None = None,
        rater: Id | None = None,
        trust: float | None = None,
    ) -> Correction:
        """Withholds the shown memories that a true statement replaces, and lifts it in their place.

        It replaces what is named, what it restates with one span changed, and what a judge picks. Failing
        those, it marks what the recorded answer used. Repeating the call is safe.

        Args:
            target: A recent result, a recall id or a turn id.
            text: What is true, as one fact that stands alone.
            client: The wrapped client that made the search. The fact is written through it.
            memory_ids: The memories that it replaces, or an empty list for none. By default, worked out.
            scope: Where the fact belongs. By default with what it replaces, or else with the turn's user.
            rater: Who says so; by default the turn's user. Outside their own scope they only propose.
            trust: From 0 to 1, in place of the rater's usual trust.
        """
        return flows.run(self._correct(target, text, client, memory_ids, scope, rater, trust), self._workers)

    def plan_correction(
        self,
        target: object,
        text: str,
        *,
        memory_ids: Iterable[Id] | None = None,
        scope: Id | None = None,
        rater: Id | None = None,
        trust: float | None = None,
    ) -> CorrectionPlan:
        """Says what `correct` would replace, and which scope would get the fact. It changes nothing.

        The arguments `target`, `text`, `memory_ids`, `scope`, `rater` and `trust` are those of `correct`.
        """
        return self._corrections.preview(*self._correction(target, text, memory_ids, scope, rater, trust))

    def record_answer(
        self, target: object, text: str, *, rater: Id | None = None, trust: float | None = None
    ) -> AnswerSignal:
        """Finds which shown memories an answer drew on, and learns from that.

        The same answer counts once, and another one for the same target replaces it.

        Args:
            target: A recent result, a recall id or a turn id.
            text: What the model answered, of at most 100,000 characters.
            rater: Who sends it; by default the turn's user.
            trust: From 0 to 1, in place of the sender's usual trust. At 0 it teaches nothing.
        """
        name = None if rater is None else check_rater(rater)
        return self._signals.record_answer([self._address(target, name or "")], text, name, trust)

    def record_followup(
        self, target: object, text: str, *, rater: Id | None = None, trust: float | None = None
    ) -> FollowupSignal:
        """Recognises a plain objection, correction or thanks in the message that followed an answer.

        A correction goes to the review queue, and withholds nothing. With a judge, it also marks the
        user's own memories that it contradicts.

        Args:
            target: The result, recall id or turn id of the answer, not of the new message.
            text: What the user wrote next, of at most 100,000 characters.
            rater: Who sends it; by default the turn's user.
            trust: From 0 to 1, in place of the sender's usual trust. At 0 it teaches nothing.
        """
        name = None if rater is None else check_rater(rater)
        return self._signals.record_followup([self._address(target, name or "")], text, name, trust)

    def retract(self, outcome_id: str | Receipt | Correction) -> Receipt:
        """Undoes the outcome with `outcome_id`, or with that receipt. Doing so twice changes nothing."""
        receipt = self._ledger.retract(_outcome_id(outcome_id), self._forwarder.options)
        self._forwarder.wake()
        return receipt

    def receipt(self, outcome_id: str | Receipt) -> Receipt:
        """Gives the receipt for `outcome_id` as it stands now, with what has become of its forwarding."""
        return self._ledger.receipt(_outcome_id(outcome_id))

    def release(
        self, memory_id: Id, *, scope: Id | None = None, source: str | None = None, rater: Id | None = None
    ) -> None:
        """Lets a withheld memory come back, whoever reported it.

        Args:
            memory_id: The vendor's id for the memory.
            scope: Release it only in this scope.
            source: Release it only in this source.
            rater: Who releases it, for the log.
        """
        self._ledger.release(
            check_id("The memory id", memory_id), check_scope(scope), source, check_rater(rater)
        )

    def set_aside(self, rater: str) -> int:
        """Stops all that `rater` has reported so far from counting, and says how many outcomes that is.

        Their evidence, withholding, forwarded ratings and effect on the shared weights are undone. The
        outcomes stay in the log, and later ones count as usual. The weights are trained again, which takes
        as long as a `rebuild`.
        """
        return self._set_aside(rater, undo=False)

    def reinstate(self, rater: str) -> int:
        """Undoes `set_aside` for `rater`, and says how many outcomes count again."""
        return self._set_aside(rater, undo=True)

    def flush(self, timeout: float = 30.0) -> None:
        """Waits up to `timeout` seconds each for deliveries, records, erasures, judging and training."""
        self._forwarder.flush(timeout)
        self._ledger.pending.flush(timeout)
        self._ledger.erasures.flush(timeout)
        self._signals.flush(timeout)
        self._ledger.train(timeout)

    # Upkeep

    def erase(self, *, scope: Id, staff: bool = False, dry_run: bool = False) -> Erased:
        """Removes all that the ledger holds about a user or other `scope`, and says how much that was.

        If it raises `ErasureDueError`, the erasure is tried again. The vendor's memories stay.

        Args:
            scope: The name of the user, scope or rater.
            staff: Also take what was said under that name with full trust about other people's turns.
                Otherwise that goes only if no end user has the name. So does a scope of that name that is
                known to be no user's, such as an agent's.
            dry_run: Only count.
        """
        name = check_name("The scope", scope)
        _check_switches(staff=staff, dry_run=dry_run)
        if dry_run:
            return self._ledger.personal_data(name, PersonalData.count, staff=staff)
        return self._ledger.erase(Erasure(None, [name], staff=staff)).result()

    def export_user(self, name: Id, *, staff: bool = False) -> dict[str, Any]:
        """Gives what `erase` would remove of one person, ready for `json.dumps`, with nobody else's text.

        Args:
            name: The name of the user, scope or rater.
            staff: As for `erase`.
        """
        _check_switches(staff=staff)
        return self._ledger.personal_data(check_name("The user", name), PersonalData.export, staff=staff)

    def rebuild(self) -> None:
        """Derives all learned state again from the log, which clears any residue of retracted outcomes."""
        self._ledger.rebuild()

    def prune(self, older_than_days: float | None = None) -> int:
        """Removes and counts the unrated recalls past `older_than_days`, by default the retention period."""
        return self._ledger.prune(older_than_days)

    def backup(self, path: str | os.PathLike[str]) -> None:
        """Copies a SQLite ledger to a new file at `path`, while it is in use."""
        self._ledger.backup(path)

    def close(self) -> None:
        """Tries once more to deliver native feedback, then lets go of the ledger."""
        try:
            self._signals.close()
            self._forwarder.close()
        finally:
            self._workers.close()
            self._ledger.close()

    # Async twins

    async def arank(
        self,
        query: str,
        candidates: Iterable[Candidate],
        *,
        scope: Id | None = None,
        k: int | None = None,
        offset: int = 0,
        source: str = "default",
    ) -> Recall:
        return await self._workers.serve(
            self._service.ranking_job(query, candidates, scope, k, offset, source)
        )

    async def asearch(
        self, client: object, query: str, *, scope: Id, k: int = 5, under: str | None = None
    ) -> Recall:
        return await flows.arun(self._search(client, query, scope, k, under), self._workers)

    async def aremember(self, client: object, content: str | Sequence[Message], *, scope: Id) -> None:
        await flows.arun(self._remember(client, content, scope), self._workers)

    async def apreview(self, target: object) -> list[Recall]:
        return await self._workers.run(self.preview, target)

    async def aexplain(self, target: object) -> explanation.Explanation:
        return await self._workers.run(self.explain, target)

    async def aoutcome(
        self,
        target: object,
        verdict: str | float | bool,
        *,
        memory_ids: Iterable[Id] | None = None,
        rater: Id | None = None,
        trust: float | None = None,
        reason: str | None = None,
        correction: str | None = None,
    ) -> Receipt:
        report = partial(self.outcome, target, verdict, memory_ids=memory_ids, rater=rater, trust=trust)
        return await self._workers.run(report, reason=reason, correction=correction)

    async def acorrect(
        self,
        target: object,
        text: str,
        *,
        client: object = None,
        memory_ids: Iterable[Id] | None = None,
        scope: Id | None = None,
        rater: Id | None = None,
        trust: float | None = None,
    ) -> Correction:
        flow = await self._workers.run(self._correct, target, text, client, memory_ids, scope, rater, trust)
        return await flows.arun(flow, self._workers)

    async def aplan_correction(
        self,
        target: object,
        text: str,
        *,
        memory_ids: Iterable[Id] | None = None,
        scope: Id | None = None,
        rater: Id | None = None,
        trust: float | None = None,
    ) -> CorrectionPlan:
        plan = partial(self.plan_correction, target, text, memory_ids=memory_ids, scope=scope)
        return await self._workers.run(plan, rater=rater, trust=trust)

    async def arecord_answer(
        self, target: object, text: str, *, rater: Id | None = None, trust: float | None = None
    ) -> AnswerSignal:
        return await self._workers.run(self.record_answer, target, text, rater=rater, trust=trust)

    async def arecord_followup(
        self, target: object, text: str, *, rater: Id | None = None, trust: float | None = None
    ) -> FollowupSignal:
        return await self._workers.run(self.record_followup, target, text, rater=rater, trust=trust)

    async def aretract(self, outcome_id: str | Receipt | Correction) -> Receipt:
        return await self._workers.run(self.retract, outcome_id)

    async def areceipt(self, outcome_id: str | Receipt) -> Receipt:
        return await self._workers.run(self.receipt, outcome_id)

    async def arelease(
        self, memory_id: Id, *, scope: Id | None = None, source: str | None = None, rater: Id | None = None
    ) -> None:
        await self._workers.run(self.release, memory_id, scope=scope, source=source, rater=rater)

    async def aset_aside(self, rater: str) -> int:
        return await self._workers.run(self.set_aside, rater)

    async def areinstate(self, rater: str) -> int:
        return await self._workers.run(self.reinstate, rater)

    async def aflush(self, timeout: float = 30.0) -> None:
        await self._forwarder.aflush(timeout)
        await self._workers.run(self._ledger.pending.flush, timeout)
        await self._workers.run(self._ledger.erasures.flush, timeout)
        await self._workers.run(self._signals.flush, timeout)
        await self._workers.run(self._ledger.train, timeout)

    async def aerase(self, *, scope: Id, staff: bool = False, dry_run: bool = False) -> Erased:
        _check_switches(staff=staff, dry_run=dry_run)
        if dry_run:
            return await self._workers.run(partial(self.erase, scope=scope, staff=staff, dry_run=True))
        # Due before anything is awaited, so that cancelling the caller cannot stop it.
        erasure = Erasure(None, [check_name("The scope", scope)], staff=staff)
        return await asyncio.wrap_future(self._ledger.erase(erasure))

    async def aexport_user(self, name: Id, *, staff: bool = False) -> dict[str, Any]:
        return await self._workers.run(partial(self.export_user, name, staff=staff))

    async def aclose(self) -> None:
        try:
            await self._workers.run(self._signals.close)
            await self._forwarder.aclose()
        finally:
            await self._workers.run(self._ledger.close)
            self._workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *details: object) -> None:
        await self.aclose()

    def __getstate__(self) -> NoReturn:
        raise UnsupportedClientError("A Bridge cannot be pickled. Make one in each process, on one ledger.")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Frameworks deep-copy objects that hold a bridge, and the copy must use the same ledger.
        return self

    def _store(self, report: OutcomeRequest) -> Receipt:
        with span("outcome") as attributes:
            attributes.update(verdict=report.verdict, named=len(report.memory_ids))
            receipt = self._ledger.store_outcome(report, self._forwarder.options)
        count("outcomes", verdict=report.verdict)
        self._forwarder.wake()
        return receipt

    def _correct(
        self,
        target: object,
        text: str,
        client: object,
        memory_ids: Iterable[Id] | None,
        scope: Id | None,
        rater: Id | None,
        trust: float | None,
    ) -> Generator[Any, Any, Correction]:
        writer = None
        if client is not None:
            wrapping = self._wrapping(client)
            writer = Writer(wrapping.source, wrapping.adapter, wrapping.client)
        request, choices = self._correction(target, text, memory_ids, scope, rater, trust)
        return self._corrections.correct(request, writer, choices)

    def _correction(
        self,
        target: object,
        text: str,
        memory_ids: Iterable[Id] | None,
        scope: Id | None,
        rater: Id | None,
        trust: float | None,
    ) -> tuple[OutcomeRequest, Choices]:
        if not (text := unmarked(check_text("The correction", text, MAX_NOTE))).strip():
            raise InvalidInputError("The correction is blank. Say what is true, or report 'wrong' instead.")
        none = isinstance(memory_ids, list | tuple | set) and not memory_ids
        request = self._report(target, 0, None if none else memory_ids, rater, trust, None, text)
        return self._with_rater(request), Choices(check_scope(scope), replaces_nothing=none)

    def _report(
        self,
        target: object,
        verdict: object,
        memory_ids: Iterable[Id] | None = None,
        rater: Id | None = None,
        trust: float | None = None,
        reason: str | None = None,
        correction: str | None = None,
    ) -> OutcomeRequest:
        request = self._checked(target, verdict, memory_ids, rater, trust, reason, correction)
        if rater is None:
            return replace(request, trust_of=partial(self._trust.of, stated=trust))
        return replace(request, trust=self._trust.of(request.rater, trust))

    def _checked(
        self,
        target: object,
        verdict: object,
        memory_ids: Iterable[Id] | None,
        rater: Id | None,
        trust: float | None,
        reason: str | None,
        correction: str | None,
    ) -> OutcomeRequest:
        """Checks an outcome without the ledger, which is needed to settle its rater and trust."""
        word, value = parse_verdict(verdict)
        name = check_rater(rater)
        return OutcomeRequest(
            target=self._address(target, name),
            verdict=word,
            value=value,
            memory_ids=check_memory_ids(memory_ids),
            rater=name,
            trust=0.0 if trust is None else check_share("trust", trust),
            reason=None if reason is None else check_text("The reason", reason, MAX_NOTE),
            correction=None if correction is None else check_text("The correction", correction, MAX_NOTE),
        )

    def _address(self, target: object, rater: str = "") -> Address:
        return address(self._ledger, self._results, target, rater)

    def _with_rater(self, request: OutcomeRequest) -> OutcomeRequest:
        if request.trust_of is None:
            return request
        with self._ledger.database.read() as session:
            return request.by_default_of(recalls.user_of(session, request.target))

    def _search(self, client: object, query: str, scope: Id, k: int, under: str | None) -> Flow[Recall]:
        adapter = self._wrapping(client).adapter
        if (k := check_count("k", k)) == 0:
            raise InvalidInputError("k must be 1 or more.")
        if not isinstance(query, str):
            raise InvalidInputError(f"The query must be a string, not {type(query).__name__}.")
        name = check_id("The scope", scope)
        result = yield from (
            adapter.search_under(client, query, under, name, k)
            if under
            else adapter.search(client, query, name, k)
        )
        return self._results.get(result) or Recall(new_id("rc"), [])

    def _remember(
        self, client: object, content: str | Sequence[Message], scope: Id
    ) -> Generator[Any, Any, None]:
        messages = [{"role": "user", "content": content}] if isinstance(content, str) else content
        plain = as_text(messages)
        wrapping, scope = self._wrapping(client), check_id("The scope", scope)
        if plain:
            yield from wrapping.adapter.remember(wrapping.without_exchanges(), plain, scope)
        if said := [each["content"] for each in plain if each["role"] == "user"]:
            stored = Stored([Candidate("remembered", said[-1])], wrapping.adapter.searched_scope(scope))
            yield partial(wrapping.note_restated, stored, Caller.here(self._service.recorder))
        if self._exchanges:
            step = Exchange(messages, wrapping.adapter.searched_scope(scope))
            caller = Caller.here(self._service.recorder)
            yield caller.budget.spend_on(partial(wrapping.record_exchange, step, caller))

    def _set_aside(self, rater: str, *, undo: bool) -> int:
        if rater is None:
            raise InvalidInputError("The rater is None. Name one, or pass '' for outcomes that named none.")
        outcomes = self._ledger.set_aside(check_rater(rater), self._forwarder.options, undo=undo)
        self._forwarder.wake()
        return outcomes

    def _wrapping(self, client: object) -> Wrapping:
        wrapping = interceptor_of(client)
        if not isinstance(wrapping, Wrapping) or wrapping.service is not self._service:
            raise UnsupportedClientError(
                f"This {type(client).__name__} is not wrapped by this bridge. Pass bridge.wrap(client)."
            )
        return wrapping


def _check_switches(**switches: object) -> None:
    # The string "false", as read from the environment, would turn a switch on.
    for name, given in switches.items():
        if given not in (True, False):
            raise InvalidInputError(f"{name} must be True or False, not {quote(given)}.")


def _outcome_id(given: str | Receipt | Correction) -> str:
    return check_id("The outcome id", given.id if isinstance(given, Receipt | Correction) else given)
