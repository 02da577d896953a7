"""The facade. What its methods do is in `_bridge`."""

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NoReturn, Self, TypeVar, cast

from ._bridge import clients, personal_data, reports
from ._bridge.parts import Parts
from ._learning.policies import LearnedBlend, OneValence
from ._model.validation import check_rater, quote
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
from ._options import Options
from ._runtime import flows
from ._runtime.twins import document_twins, twin
from ._runtime.workers import run_apart
from ._search import explanation
from ._search.preview import preview
from ._turns.turns import Turn, address, open_turns
from .adapter import Adapter, Message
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
        policy: LearnedBlend | OneValence | None = None,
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
        self._parts = Parts(Options.among(locals()))
        self._ledger = self._parts.ledger
        self._off_the_loop = self._parts.workers.run

    @property
    def record_answers(self) -> bool:
        """Whether answers are to be recorded without a call for each. Integrations go by it."""
        return self._parts.exchanges is not None

    @property
    def open_turns(self) -> tuple[Turn, ...]:
        """The turns that a search made here would be filed under, outermost first."""
        return tuple(open_turns(self._ledger))

    def granted_trust(self, rater: Id) -> float | None:
        """Gives what `trust` says of `rater`, or None if it leaves them out. Integrations go by it."""
        return self._parts.trust.granted(check_rater(rater))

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
        return cast(Client, clients.wrap(self._parts, client, name, adapter))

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
        return self._parts.searches.ranking_job(query, candidates, scope, k, offset, source)()

    def search(
        self, client: object, query: str, *, scope: Id, k: int = 5, under: str | None = None
    ) -> Recall:
        """Searches any wrapped `client` for the `k` memories of `scope` that best match `query`.

        `under` is the vendor's name for the kind of owner, where it is no user, such as Mem0's "agent_id".
        """
        return flows.run(clients.search(self._parts, client, query, scope, k, under), self._parts.workers)

    def remember(self, client: object, content: str | Sequence[Message], *, scope: Id) -> None:
        """Writes `content`, a text or a list of chat messages, to `scope` through any wrapped `client`."""
        flows.run(clients.remember(self._parts, client, content, scope), self._parts.workers)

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
        return Turn(turn_id, context, user, rater, self._parts.recorder)

    def recall_id(self, result: object) -> str:
        """Gives the id of the recall behind a recent `result`. Unlike that, it works in any process."""
        return self._parts.recorder.recall_id(result)

    def attach(self, result: Result, recall: Recall) -> Result:
        """Makes a `result` that you built from a `recall`, such as a list of documents, a target too."""
        if not isinstance(recall, Recall):
            raise InvalidInputError(f"recall must be the Recall that rank() gave, not {quote(recall)}.")
        self._parts.results.add(result, recall)
        return result

    def preview(self, target: object) -> list[Recall]:
        """Gives each recall of `target`, uncut, as it would be ranked now. Nothing is recorded."""
        return preview(self._parts.searches, address(self._parts.recorder, target))

    def explain(self, target: object) -> explanation.Explanation:
        """Says why each candidate of `target` stood where it did, and which outcomes bore on it."""
        return explanation.explain(self._ledger, address(self._parts.recorder, target))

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
        request = reports.checked(self._parts, target, verdict, memory_ids, rater, trust, reason, correction)
        return reports.store(self._parts, request, rater, trust)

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
        flow = reports.correct(self._parts, client, target, text, memory_ids, scope, rater, trust)
        return flows.run(flow, self._parts.workers)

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
        said = reports.correction(self._parts, target, text, memory_ids, scope, rater, trust)
        return self._parts.corrections.preview(*said)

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
        return reports.signal(self._parts, self._parts.signals.record_answer, target, text, rater, trust)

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
        return reports.signal(self._parts, self._parts.signals.record_followup, target, text, rater, trust)

    def retract(self, outcome_id: str | Receipt | Correction) -> Receipt:
        """Undoes the outcome with `outcome_id`, or with that receipt. Doing so twice changes nothing."""
        return reports.retract(self._parts, outcome_id)

    def receipt(self, outcome_id: str | Receipt) -> Receipt:
        """Gives the receipt for `outcome_id` as it stands now, with what has become of its forwarding."""
        return self._ledger.receipt(reports.outcome_id(outcome_id))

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
        reports.release(self._parts, memory_id, scope, source, rater)

    def set_aside(self, rater: str) -> int:
        """Stops all that `rater` has reported so far from counting, and says how many outcomes that is.

        Their evidence, withholding, forwarded ratings and effect on the shared weights are undone. The
        outcomes stay in the log, and later ones count as usual. The weights are trained again, which takes
        as long as a `rebuild`.
        """
        return reports.set_aside(self._parts, rater, undo=False)

    def reinstate(self, rater: str) -> int:
        """Undoes `set_aside` for `rater`, and says how many outcomes count again."""
        return reports.set_aside(self._parts, rater, undo=True)

    def flush(self, timeout: float = 30.0) -> None:
        """Waits up to `timeout` seconds each for deliveries, records, erasures, judging and training."""
        self._parts.flush(timeout)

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
        return personal_data.erase(self._parts, scope, staff=staff, dry_run=dry_run).result()

    def export_user(self, name: Id, *, staff: bool = False) -> dict[str, Any]:
        """Gives what `erase` would remove of one person, ready for `json.dumps`, with nobody else's text.

        Args:
            name: The name of the user, scope or rater.
            staff: As for `erase`.
        """
        return personal_data.export(self._parts, name, staff=staff)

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
        self._parts.close()

    # Async twins. Those that only wait for the ledger run their original in a thread.

    apreview = twin(preview)
    aexplain = twin(explain)
    aoutcome = twin(outcome)
    aplan_correction = twin(plan_correction, run_apart)
    arecord_answer = twin(record_answer)
    arecord_followup = twin(record_followup)
    aretract = twin(retract)
    areceipt = twin(receipt)
    arelease = twin(release)
    aset_aside = twin(set_aside)
    areinstate = twin(reinstate)
    aexport_user = twin(export_user)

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
        job = self._parts.searches.ranking_job(query, candidates, scope, k, offset, source)
        return await self._parts.workers.serve(job)

    async def asearch(
        self, client: object, query: str, *, scope: Id, k: int = 5, under: str | None = None
    ) -> Recall:
        return await flows.arun(clients.search(self._parts, client, query, scope, k, under))

    async def aremember(self, client: object, content: str | Sequence[Message], *, scope: Id) -> None:
        await flows.arun(clients.remember(self._parts, client, content, scope))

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
        flow = reports.correct(self._parts, client, target, text, memory_ids, scope, rater, trust)
        return await flows.arun(flow)

    async def aflush(self, timeout: float = 30.0) -> None:
        await self._parts.aflush(timeout)

    async def aerase(self, *, scope: Id, staff: bool = False, dry_run: bool = False) -> Erased:
        attempt = personal_data.erase(self._parts, scope, staff=staff, dry_run=dry_run)
        return await asyncio.wrap_future(attempt)

    async def aclose(self) -> None:
        await self._parts.aclose()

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


def parts_of(bridge: Bridge) -> Parts:
    """The one way in for insights, the commands and the server."""
    if not isinstance(bridge, Bridge):
        raise InvalidInputError(f"The first argument must be a Bridge, not {quote(bridge)}.")
    return bridge._parts
