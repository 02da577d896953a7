"""Makes the searches of a chat log again through a bridge, and gives it the logged answers and ratings."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from functools import partial

from ..._bridge import clients
from ..._ledger.feedback.signals import TurnView
from ..._ledger.paging import Progress, no_progress, scratch
from ..._model.say import Address
from ..._model.validation import check_count, check_id
from ..._runtime import flows
from ...adapter import Adapter
from ...bridge import Bridge, parts_of
from ...errors import InvalidInputError, UnknownTargetError
from .._access import Owner, scratch_bridge, split_owner, unwrapped
from .._files import Input
from .._gaps import gaps
from .._stats.judge import JudgeUsage, usage
from .chats import SCHEMA, ChatLog, LoggedTurn
from .report import Replay, Tally

_TURNS_AHEAD = 20  # of the judge, whose queue drops what it has no room for
_PATIENCE = 600.0
_UNSEEN = TurnView([], {}, {}, None, None, 0)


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
        tally, work, used = Tally(), self.chats.work, self.judge_usage()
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
        view, target, service = self._view(turn), _target(turn), self._parts.signals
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
        flows.run(
            clients.search(self._parts, self.client, query, scope.name, k, scope.key), self._parts.workers
        )

    def _scopes(self, turn: LoggedTurn) -> list[Owner]:
        return list(dict.fromkeys([Owner("", turn.user), *self.shared] if turn.user else self.shared))

    def _view(self, turn: LoggedTurn) -> TurnView:
        try:
            return self._parts.ledger.turn_view(_target(turn))
        except UnknownTargetError:
            return _UNSEEN


def _target(turn: LoggedTurn) -> Address:
    return Address(turn.id, turn.user, exact=bool(turn.user))
