"""Makes the searches of a chat log again through a bridge, and says what that would have changed."""

import math
import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

from .._bridge import clients
from .._ledger.correcting import corrections
from .._ledger.database import Session
from .._ledger.feedback.signals import TurnView
from .._ledger.judging import judged
from .._ledger.paging import Progress, no_progress, scratch
from .._model.records import RecallRecord
from .._model.validation import check_count, check_id
from .._reading.words.uses import used_memories
from .._runtime import flows
from .._search.marking import outdated_in
from ..adapter import Adapter
from ..bridge import Bridge, parts_of
from ..errors import InvalidInputError, UnknownTargetError
from ._access import Owner, scratch_bridge, split_owner, unwrapped
from ._files import Input
from ._gaps import Gap, gaps
from ._stats.summary import JudgeUsage, usage
from ._transfer.chats import SCHEMA, ChatLog, LoggedTurn

_LIMITS = (
    "The answers are fixed, so this cannot show what the model would have said with our pages. No gain from "
    "order, or from a memory that the vendor's page lacked, is claimed.",
    "The searches ran on today's store, with each user's message as the query. A memory may have been added, "
    "changed or deleted since the chat.",
    "An answer can rest on a memory without showing it, so some losses are not seen.",
)

_TURNS_AHEAD = 20  # of the judge, whose queue drops what it has no room for
_PATIENCE = 600.0
_TOTALS = ("ratings", "judged", "characters", "vendor_characters", "kept", "outdated_caught")
_UNSEEN = TurnView([], {}, {}, None, None, 0)


@dataclass(frozen=True, kw_only=True)
class Served:
    """A memory on the vendor's own pages."""

    id: str
    scope: str
    text: str
    times: int = 0


@dataclass(frozen=True, kw_only=True)
class Replay:
    """Our pages against the vendor's own, over the turns of a log."""

    turns: int
    resumed: int
    """Turns that the ledger had from an earlier run."""
    incomplete: int
    """Left out: questions without an answer, and answers without a question."""
    ratings: int
    judged: int
    """Turns whose answer the judge read. The rest were read by shared words."""
    characters: int
    vendor_characters: int
    characters_saved: int
    """Below 0 if our pages were the longer, as marks make them."""
    kept: int
    """Times that an answer used a fact on the vendor's page, and ours had it too."""
    lost: int
    """Times that ours lacked it."""
    lost_memories: list[Served]
    outdated: int
    """Times that the vendor's page held a memory that is now known to be outdated."""
    outdated_caught: int
    """Of those, the times that our page marked it or left it out. A first sighting comes before the judge."""
    outdated_memories: list[Served]
    gaps: list[Gap]
    empty_scopes: tuple[str, ...]
    """Some of the scopes in which no search found anything, the shared ones first."""
    judge: JudgeUsage
    """The calls of this run."""
    limits: tuple[str, ...] = _LIMITS
    """What a replay cannot show."""


@dataclass(frozen=True, kw_only=True)
class ReplayPlan:
    """What a replay is about to do."""

    turns: int
    resumed: int
    """Turns that the ledger has from an earlier run, which are not searched again."""
    readings: int
    """The most calls of the judge to read answers and follow-ups, apart from retries."""
    comparisons: int
    """About the most calls to find outdated memories: one for each new search. Far fewer in small scopes."""


def replay(
    log: Input,
    client: object,
    *,
    shared: Sequence[str] = (),
    k: int | None = None,
    judge: object = None,
    trim: bool = False,
    ledger: str | os.PathLike[str] | None = None,
    name: str | None = None,
    adapter: Adapter | None = None,
    encoding: str | None = None,
    before_start: Callable[[ReplayPlan], object] = lambda plan: None,
    progress: Progress = no_progress,
) -> Replay:
    """Says what a bridge would have changed in past chats. It only searches the vendor, and never writes.

    Args:
        log: A path, or a file opened in binary mode. JSON Lines of `{"user": ..., "messages": [...]}` in
            OpenAI's or Anthropic's shape, or Open WebUI's chat export. It is checked whole before the start.
        client: A vendor's client, wrapped or not.
        shared: Scopes that each turn searches beside its user's, such as "handbook" or "agent_id=handbook".
        k: How many results the agent asks for. By default, the vendor's own default.
        judge: As for `Bridge`.
        trim: As for `Bridge`.
        ledger: Where to keep what is learned. A turn that it has is not replayed again, so a run that was
            stopped goes on. By default a temporary one.
        name: As for `Bridge.wrap`.
        adapter: As for `Bridge.wrap`.
        encoding: Needed only if the file is neither UTF-8 nor UTF-16.
        before_start: Is given the plan, before any search and any call of the judge. Raise to stop.
        progress: Called with the number of turns done since its last call.
    """
    if k is not None and check_count("k", k) == 0:
        raise InvalidInputError("k must be 1 or more.")
    names = [shared] if isinstance(shared, str) else shared
    scopes = [split_owner(check_id("A shared scope", each)) for each in names]
    adapter = adapter or unwrapped(client)[1]
    with ExitStack() as stack:
        chats = ChatLog(stack.enter_context(scratch(SCHEMA)), needs_user=not scopes)
        chats.read(log, encoding)
        opening = scratch_bridge if ledger is None else partial(Bridge, ledger)
        bridge = stack.enter_context(opening(judge=judge, trim=trim, forward=False))
        run = _Run(bridge, adapter, bridge.wrap(client, name=name, adapter=adapter), scopes, k, chats)
        plan, earlier = run.plan(), run.judge_usage()
        before_start(plan)
        run.replay(progress)
        return run.report(plan, earlier)


@dataclass
class _Run:
    bridge: Bridge
    adapter: Adapter
    client: object
    """The wrapped one."""
    shared: Sequence[Owner]
    k: int | None
    chats: ChatLog

    def __post_init__(self) -> None:
        self._parts = parts_of(self.bridge)

    def plan(self) -> ReplayPlan:
        resumed, readings, searches = 0, 0, set[int]()
        for turn in self.chats:
            view, scopes = self._view(turn), self._scopes(turn)
            resumed += view.answer is not None
            if self._parts.signals.judge:
                is_read = any(each.judged for each in view.signals.values())
                # A user's own scope is read together with one other.
                readings += 0 if is_read else max(1, len(scopes) - bool(turn.user))
                readings += bool(turn.followup) and not is_read
                searches.update(hash((each, turn.question)) for each in scopes if view.answer is None)
        return ReplayPlan(
            turns=len(self.chats), resumed=resumed, readings=readings, comparisons=len(searches)
        )

    def replay(self, progress: Progress) -> None:
        ahead: set[str | None] = set()
        for turn in self.chats:
            # Live, the judge would have finished while this user read the last answer.
            if turn.user in ahead or len(ahead) >= _TURNS_AHEAD:
                self._parts.signals.flush(_PATIENCE)
                ahead.clear()
            ahead.add(turn.user)
            self._replay(turn)
            progress(1)
        self.bridge.flush(_PATIENCE)

    def report(self, plan: ReplayPlan, earlier: JudgeUsage) -> Replay:
        tally, work, used = _Tally(), self.chats.work, self.judge_usage()
        for turn in self.chats:
            view = self._view(turn)
            work.add("recalls", "id", [(each.id,) for each in view.recalls])
            with self._parts.ledger.read() as session:
                tally.add(session, view, turn.question, turn.answer)
            tally.totals.update(ratings=int(bool(turn.rating)))
            tally.found_in.update({self.adapter.searched_scope(each.name): 0 for each in self._scopes(turn)})
        shared = [each.name for each in self.shared]
        empty = sorted(
            (name for name, found in tally.found_in.items() if not found), key=lambda n: n not in shared
        )
        return Replay(
            turns=plan.turns,
            resumed=plan.resumed,
            incomplete=self.chats.incomplete,
            **tally.figures(),
            gaps=gaps(
                self.bridge,
                limit=None,
                only=lambda id_: any(work.rows("SELECT 1 FROM recalls WHERE id = ?", [id_])),
            ),
            empty_scopes=tuple(empty[:5]),
            judge=JudgeUsage(
                **{f.name: getattr(used, f.name) - getattr(earlier, f.name) for f in fields(used)}
            ),
        )

    def judge_usage(self) -> JudgeUsage:
        with self._parts.ledger.read() as session:
            return usage(session, 0, math.inf)

    def _replay(self, turn: LoggedTurn) -> None:
        """Does what the ledger does not have of the turn yet."""
        view, target, service = self._view(turn), turn.address, self._parts.signals
        if view.answer is None:
            searched = {each.scope for each in view.recalls}
            with self.bridge.turn(turn.id, user=turn.user):
                for scope in self._scopes(turn):
                    if self.adapter.searched_scope(scope.name) not in searched:
                        self._search(turn.question, scope)
            service.record_answer([target], turn.answer)
        else:
            service.judge_again(target)
        if turn.followup and view.followup is None:
            # As a message that the vendor has had already, a correction in it is not written there.
            service.record_followup([target], turn.followup, written_by=turn.user or "")
        if turn.rating and not view.votes:
            self.bridge.outcome(target, turn.rating > 0, rater=turn.user, reason=turn.reason)

    def _search(self, query: str, scope: Owner) -> None:
        k = self.k or self.adapter.default_count(scope.name)
        search = clients.search(self._parts, self.client, query, scope.name, k, scope.key)
        flows.run(search, self._parts.workers)

    def _scopes(self, turn: LoggedTurn) -> list[Owner]:
        return list(dict.fromkeys([Owner("", turn.user), *self.shared] if turn.user else self.shared))

    def _view(self, turn: LoggedTurn) -> TurnView:
        try:
            return self._parts.ledger.turn_view(turn.address)
        except UnknownTargetError:
            return _UNSEEN


@dataclass
class _Tally:
    totals: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_TOTALS, 0)))
    lost: Counter[Served] = field(default_factory=Counter)
    outdated: Counter[Served] = field(default_factory=Counter)
    found_in: Counter[str] = field(default_factory=Counter)
    """By scope, the candidates that its searches gave."""

    def figures(self) -> dict[str, Any]:
        """Gives its part of a `Replay`."""
        found: dict[str, Any] = dict(self.totals)
        found["characters_saved"] = found["vendor_characters"] - found["characters"]
        for name, counts in (("lost", self.lost), ("outdated", self.outdated)):
            found[name] = counts.total()
            found[f"{name}_memories"] = [replace(each, times=times) for each, times in counts.most_common()]
        return found

    def add(self, session: Session, view: TurnView, question: str, answer: str) -> None:
        """Goes by copy keys, so that leaving out a copy is no loss."""
        theirs: dict[str, Served] = {}
        ours: set[str] = set()
        needed: set[str] = set()
        for recall in view.recalls:
            stored = corrections.copy_keys_and_texts(session, recall)
            pool = [
                Served(id=m.id, scope=m.scope, text=text or "")
                for m, (_, text) in zip(recall.pool, stored, strict=True)
            ]
            keys = [key or each.id for (key, _), each in zip(stored, pool, strict=True)]
            theirs |= {keys[n]: pool[n] for n in recall.vendor_page}
            ours |= {keys[n] for n in recall.shown}
            if signal := view.signals.get(recall.id):
                named = {*(signal.used or ()), *signal.missed}
                needed |= {key for key, each in zip(keys, pool, strict=True) if each.id in named}
            self.totals.update(characters=recall.characters[0], vendor_characters=recall.characters[1])
            self.found_in[recall.scope] += len(pool)
            self._add_outdated(session, recall, pool)
        if left_out := theirs.keys() - ours:
            # The ledger read the answer against our page, but it was written from the vendor's.
            page, texts = list(theirs), [each.text for each in theirs.values()]
            needed |= left_out & {page[n] for n in used_memories(question, answer, texts)}
        self.lost.update(theirs[key] for key in needed & left_out)
        is_judged = any(each.judged for each in view.signals.values())
        self.totals.update(kept=len(needed & ours & theirs.keys()), judged=int(is_judged))

    def _add_outdated(self, session: Session, recall: RecallRecord, pool: Sequence[Served]) -> None:
        ended = outdated_in(recall.pool, judged.ask_endings(session, recall.source, recall.pool)(), ())
        served = [n for n in recall.vendor_page if n in ended or recall.pool[n].invalidated]
        self.outdated.update(pool[n] for n in served)
        self.totals.update(outdated_caught=sum(n in recall.marks or n not in recall.shown for n in served))
