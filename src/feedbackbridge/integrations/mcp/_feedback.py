"""The tools that we add to any memory server: `memory_feedback`, `memory_correct` and `memory_undo`."""

import re
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from mcp.types import CallToolResult, Tool, ToolAnnotations
from pydantic import BaseModel, Field, ValidationError

from feedbackbridge import (
    Bridge,
    ExplainedCandidate,
    ExplainedRecall,
    FeedbackBridgeError,
    Receipt,
    UnknownTargetError,
)

from .._memories import as_data
from .._tools import (
    CORRECT,
    CORRECT_DESCRIPTION,
    FEEDBACK,
    FEEDBACK_DESCRIPTION,
    Fix,
    Rating,
    ToolArguments,
    describe_correction,
    not_recorded,
)
from .._users import tool_trust
from ._results import FACT, Arguments, text_result

UNDO = "memory_undo"
OUR_TOOLS = (FEEDBACK, CORRECT, UNDO)
INSTRUCTIONS = (
    "Memory searches return a recall_id. When you learn that a result helped, did not help, or is wrong or "
    f"out of date, call {FEEDBACK} with that recall_id and the ids of the memories concerned. "
    f"When the user corrects a fact, call {CORRECT} with that recall_id and what is true."
)

# Any trust below 1 demotes and does not withhold.
_DEMOTING_TRUST = 0.9
_FACTS_LISTED = 50
_SENTENCE_END = re.compile(r"[.!?]\s+(?=\w)|[。！？]\s*(?=\w)")
_WITHHOLDING = re.compile("wrong|very.negative|incorrect|stale|outdated")


class OwnTool(NamedTuple):
    """Lists itself and checks its arguments. The SDK's low-level server makes no checks."""

    name: str
    title: str
    description: str
    arguments: type[ToolArguments]
    reply: type[BaseModel] | None
    hints: ToolAnnotations
    run: Callable[[Any], Awaitable[CallToolResult]]

    def listed(self) -> Tool:
        return Tool(
            name=self.name,
            title=self.title,
            description=self.description,
            input_schema=_input_schema(self.arguments),
            output_schema=self.reply.model_json_schema() if self.reply else None,
            annotations=self.hints,
        )

    async def call(self, arguments: Arguments) -> CallToolResult:
        """A mistake comes back as a tool error, which the model can read and put right."""
        try:
            checked = self.arguments.model_validate(arguments)
        except ValidationError as error:
            problems = "; ".join(
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()
            )
            expected = ", ".join(self.arguments.model_fields)
            return text_result(f"Invalid arguments. {problems}. The tool takes {expected}.", is_error=True)
        return await self.run(checked)


def _input_schema(model: type[ToolArguments]) -> dict[str, Any]:
    """Plain types without null, which several model providers' tool formats cannot express."""
    schema = model.model_json_schema()
    for name, each in schema["properties"].items():
        plain = {**each, **each["anyOf"][0]} if "anyOf" in each else each
        schema["properties"][name] = {
            key: value for key, value in plain.items() if value is not None and key not in ("anyOf", "title")
        }
    del schema["title"]
    return schema


class _Undoing(ToolArguments):
    outcome_id: str = Field(description=f"The outcome_id that {FEEDBACK} or {CORRECT} returned.")


class _Move(BaseModel):
    memory_id: str
    before: int
    after: int


class _Summary(BaseModel):
    summary: str
    outcome_id: str


class _Corrected(_Summary):
    withheld: list[str]
    demoted: list[str]


class _Reply(_Summary):
    withheld: list[str]
    moved: list[_Move] = Field(description="Places among the same candidates, counted from 1.")


class _Aim(NamedTuple):
    """What a verdict is stored against, once hits that hold several facts have been spared."""

    memory_ids: list[str] | None
    trust: float | None
    advice: Sequence[str] = ()


@dataclass(frozen=True)
class Feedback:
    bridge: Bridge
    rater: str = "mcp"
    trust: float | None = None
    personal: bool = True
    """One person uses this server and its scope. Otherwise the model has only its rater's say."""
    has_facts: bool = False
    """The server's hits may hold several facts each."""
    client: object = None
    """Where a correction is written. A proxied server has tools of its own for that."""
    client_lock: AbstractAsyncContextManager[Any] = field(default_factory=nullcontext)
    own_scopes: set[str] = field(default_factory=set)
    owns_source: bool = False
    """On a personal server, these scopes are the person's, or else the whole source is."""
    source: str | None = None
    own_recalls: deque[str] = field(default_factory=deque)
    """Searches of the person's scope. They say under which name the vendor keeps it."""

    def writing(self) -> AbstractAsyncContextManager[Any]:
        """Outside a user's turn a write is the program's word, which restores a stale text in any scope."""
        has_say = self.personal if self.trust is None else self.trust == 1
        return nullcontext() if has_say else self.bridge.turn(user=self.rater)

    def tools(self, *, open_world: bool) -> dict[str, OwnTool]:
        """`open_world`: the outcome may be forwarded to a vendor."""
        hints = ToolAnnotations(
            read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=open_world
        )
        undoing = "Take back a report or a correction that you made. What it withheld returns."
        correct, undo, rate = (partial(_answer, each) for each in (self._correct, self._undo, self._rate))
        tools = [
            OwnTool(CORRECT, "Correct a recalled fact", CORRECT_DESCRIPTION, Fix, _Corrected, hints, correct),
            OwnTool(UNDO, "Undo feedback", undoing, _Undoing, _Summary, hints, undo),
            OwnTool(FEEDBACK, "Rate recalled memories", FEEDBACK_DESCRIPTION, Rating, _Reply, hints, rate),
        ]
        return {each.name: each for each in tools}

    async def _undo(self, undoing: _Undoing) -> _Summary:
        receipt = await self.bridge.aretract(undoing.outcome_id)
        return _Summary(summary=f"Undone: {receipt.verdict}.", outcome_id=receipt.id)

    async def _correct(self, fix: Fix) -> _Corrected:
        target, named = fix.recall_id, fix.memory_ids or None
        if self.has_facts:
            recalled = list(await self.bridge.aexplain(target))
            if any(_is_compound(each, recalled) for each in recalled if each.id in (named or ())):
                named = [each for each in named or () if _is_fact(each)] or None
            if not named:
                target = next((each.recall_id for each in recalled if _is_fact(each.id)), target)
        trust = await self._trust(target)
        async with self.client_lock:
            done = await self.bridge.acorrect(
                target, fix.text, client=self.client, memory_ids=named, rater=self.rater, trust=trust
            )
        return _Corrected(
            summary=describe_correction(done),
            outcome_id=done.id,
            withheld=list(done.withheld),
            demoted=list(done.demoted),
        )

    async def _rate(self, rating: Rating) -> _Reply:
        aim = await self._aim(rating)
        receipt = await self.bridge.aoutcome(
            rating.recall_id,
            rating.verdict,
            memory_ids=aim.memory_ids,
            rater=self.rater,
            trust=aim.trust,
            reason=rating.reason,
            correction=rating.correction,
        )
        withheld = [
            each for each in receipt.withheld if not _is_fact(each) or each in (rating.memory_ids or ())
        ]
        sentences = [f"Stored: {receipt.verdict}."]
        if withheld:
            sentences.append(f"Withheld from now on: {', '.join(withheld)}.")
        elif receipt.verdict in ("wrong", "stale"):
            sentences.append(f"Nothing is withheld{self._why_not(receipt, aim)}.")
        try:
            moved, places = await self._places(receipt, rating.recall_id)
        except FeedbackBridgeError:
            # The outcome is stored, so this must not read as a failure.
            moved, places = [], ["The new order could not be read."]
        if rating.correction:
            places.append("The correction is kept for review. To have it recalled, save it as a memory too.")
        summary = "\n".join([" ".join(sentences + places), *aim.advice])
        return _Reply(summary=summary, outcome_id=receipt.id, withheld=withheld, moved=moved)

    async def _aim(self, rating: Rating) -> _Aim:
        named, trust = rating.memory_ids or None, await self._trust(rating.recall_id)
        if not self.has_facts or not _WITHHOLDING.match(rating.verdict.strip().lower()):
            return _Aim(named, trust)
        recalled = list(await self.bridge.aexplain(rating.recall_id))
        shown = {each.id: each for each in recalled if each.shown}
        if not named and len(hits := [each for each in shown if not _is_fact(each)]) == 1:
            named = hits
        compound = [each for each in named or () if each in shown and _is_compound(shown[each], recalled)]
        advice = [_choice(each, [one for one in _facts_of(each, recalled) if one.shown]) for each in compound]
        if simple := [each for each in named or () if each not in compound]:
            # Its one fact is named too, so that it stays withheld when a line is added to the hit.
            inside = [one.id for each in simple for one in _facts_of(each, shown.values())]
            return _Aim(simple + inside, trust, advice)
        return _Aim(named, min(_DEMOTING_TRUST, 1 if trust is None else trust) if compound else trust, advice)

    async def _trust(self, target: str) -> float | None:
        def is_own(recall: ExplainedRecall, scope: str) -> bool:
            return self.source in (None, recall.source) and (self.owns_source or scope in self.own_scopes)

        if self.trust is not None or not self.personal:
            return self.trust
        for recall_id in [*self.own_recalls]:
            with suppress(UnknownTargetError):
                self.own_scopes.update(each.scope for each in (await self.bridge.aexplain(recall_id)).recalls)
            with suppress(ValueError):  # another call has dealt with it meanwhile
                self.own_recalls.remove(recall_id)
        return await tool_trust(self.bridge, self.rater, target, is_own)

    def _why_not(self, receipt: Receipt, aim: _Aim) -> str:
        if self.trust is not None and self.trust < 1:
            return ", because this client's trust is below 1"
        if receipt.memory_ids and aim.trust is None:
            return " until someone approves, because this client has no say over those memories"
        return "" if receipt.memory_ids else ", because memory_ids names no memory"

    async def _places(self, receipt: Receipt, recall_id: str) -> tuple[list[_Move], list[str]]:
        """Compares the order that was shown with the same candidates ranked now. No recall is recorded."""
        then = {each.id: each for each in await self.bridge.aexplain(recall_id)}
        now = {
            each.id: (place, len(recall.items))
            for recall in await self.bridge.apreview(recall_id)
            for place, each in enumerate(recall.items, 1)
        }
        moved, sentences = [], []
        for memory_id in receipt.memory_ids or [
            each.id for each in then.values() if each.shown and not _is_fact(each.id)
        ]:
            before = then[memory_id].final_position if memory_id in then else None
            after, count = now.get(memory_id, (None, 0))
            if before and after and before != after:
                moved.append(_Move(memory_id=memory_id, before=before, after=after))
                sentences.append(f"For that query, {memory_id} moved from place {before} to {after}.")
            elif not receipt.memory_ids or memory_id in receipt.withheld:
                continue
            elif after:
                sentences.append(f"{memory_id} is at place {after} of the {count} that were fetched.")
            elif memory_id in then:
                sentences.append(f"{memory_id} stays withheld by another report.")
            else:
                sentences.append(f"{memory_id} was not among the results that were fetched.")
        return moved, sentences if moved or receipt.withheld else ["Nothing moved.", *sentences]


async def _answer(tool: Callable[[Any], Awaitable[_Summary]], checked: ToolArguments) -> CallToolResult:
    try:
        reply = await tool(checked)
    except FeedbackBridgeError as error:
        return text_result(not_recorded(error), is_error=True)
    # Some clients show the model only the text.
    undoing = "" if isinstance(checked, _Undoing) else f"\noutcome_id: {reply.outcome_id}"
    return text_result(reply.summary + undoing, reply.model_dump())


def recall_note(
    recall_id: str, id_field: str | None, made_ids: Sequence[str] = (), advice: str | None = None
) -> str:
    lines = [f"recall_id: {recall_id}"]
    if made_ids:
        lines.append(f"memory_ids, in the order shown: {', '.join(made_ids)}")
    naming = f" In memory_ids, name a result by its {id_field}." if id_field else ""
    lines.append(f"To rate these results, call {FEEDBACK} with this recall_id.{naming}")
    return "\n".join([*lines, advice] if advice else lines)


def _choice(hit_id: str, facts: Sequence[ExplainedCandidate]) -> str:
    spared = f"{hit_id} says more than one thing, so it is not withheld."
    if not facts:
        return f"{spared} Edit it with the server's own tools."
    lines = [f"- {each.id} {as_data(each.text)}" for each in facts[:_FACTS_LISTED]]
    return "\n".join([f"{spared} To withhold one of its facts, report again with that fact's id:", *lines])


def _is_fact(memory_id: str) -> bool:
    return FACT in memory_id


def _facts_of(hit_id: str, recalled: Iterable[ExplainedCandidate]) -> list[ExplainedCandidate]:
    return [each for each in recalled if each.id.startswith(f"{hit_id[:400]}{FACT}")]


def _is_compound(hit: ExplainedCandidate, recalled: Sequence[ExplainedCandidate]) -> bool:
    """Whether it says more than one thing, so that withholding it might hide something true."""
    if _is_fact(hit.id):
        return False
    body, facts = (hit.text or "").partition("\n")[2], _facts_of(hit.id, recalled)
    lines = [line for line in body.splitlines() if re.match(r"\W*\w", line) and line[0] != "#"]
    return max(len(facts), len(lines)) > 1 if facts else _SENTENCE_END.search(body) is not None
