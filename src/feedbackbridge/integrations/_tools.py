"""The tools that a model is given in any framework: what it may send, and what it is told."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from feedbackbridge import Bridge, Correction, FeedbackBridgeError, LedgerError, Turn
from feedbackbridge.adapter import unmarked

from ._failures import log
from ._memories import Found, Memories, Shared, as_data
from ._twins import either
from ._users import Speaker, own_trust

FEEDBACK = "memory_feedback"
FEEDBACK_DESCRIPTION = (
    "Report how the results of a memory search turned out, so that later searches improve. "
    "No memory is edited or deleted. Repeating a report changes nothing, and a new verdict on the same "
    "recall and memory replaces the earlier one."
)
CORRECT = "memory_correct"
CORRECT_DESCRIPTION = (
    "Correct what a memory search returned, by stating what is true. The memories that the statement "
    "replaces are withheld from later searches. No memory is edited or deleted."
)
STATEMENT_DESCRIPTION = (
    "Correct long-term memory when the user says that something in it is wrong or has changed. The new fact "
    "is saved, and the memory that it replaces is left out from then on. A change to shared knowledge is "
    "only proposed."
)
NO_MEMORY = "This conversation has no long-term memory."
NOT_BLANK = r"\S"
_SEARCHED = 10

Query = Annotated[str, Field(pattern=NOT_BLANK, description="What you want to know, in plain words.")]
_Fact = Annotated[str, Field(pattern=NOT_BLANK, description="What is true, as one fact that stands alone.")]
# Turn ids are the application's own and can be guessed, so only recall ids are taken.
_RecallId = Annotated[
    str, Field(pattern="^rc_", description="The recall_id that came with the search results.")
]
# The model is offered these five, and the bridge also accepts the vendors' words.
_Verdict = Annotated[
    str, WithJsonSchema({"type": "string", "enum": ["helpful", "unhelpful", "wrong", "stale", "missing"]})
]


class ToolArguments(BaseModel):
    # A misspelt `memory_ids` must not turn into a verdict on the whole recall.
    model_config = ConfigDict(extra="forbid")


class Rating(ToolArguments):
    recall_id: _RecallId
    verdict: _Verdict = Field(
        description="helpful: rises for similar queries. unhelpful: sinks for similar queries. "
        "wrong (false) or stale (no longer true): the named memories are withheld from every search. "
        "missing: what was needed did not come back.",
    )
    memory_ids: list[str] | None = Field(
        default=None,
        description="The memories that the verdict is about. Name them whenever you can: "
        "a verdict on a whole list is weak evidence.",
    )
    reason: str | None = Field(default=None, description="Why, in a sentence.")
    correction: str | None = Field(
        default=None, description="What is true instead. It is kept for review and is not saved as a memory."
    )


class Fix(ToolArguments):
    recall_id: _RecallId
    text: _Fact
    memory_ids: list[str] | None = Field(
        default=None, description="The memories that it replaces. Leave it out to have them worked out."
    )


def describe_correction(done: Correction) -> str:
    """What a correction did. A vendor's error may hold request headers, so the model is not told it."""
    if done.needs_review and done.write == "skipped" and not (done.withheld or done.demoted):
        return "Kept for review: this client may not change those memories."
    lists = {
        "Withheld from now on": done.withheld,
        "Marked as disputed": done.demoted,
        "True again": done.restored,
    }
    sentences = [f"{label}: {', '.join(ids)}." for label, ids in lists.items() if ids]
    writing = {
        "written": "The new fact is saved.",
        "present": "The new fact is in memory already.",
        "skipped": "To have the new fact recalled, save it as a memory too, beside what it replaces.",
        "failed": "The new fact could not be saved. Calling again is safe.",
    }
    # A model that was told to save a fact which waits for review would go round that review.
    waits = done.needs_review and done.write == "skipped"
    ending = "The new fact is kept for review." if waits else writing[done.write]
    return " ".join([*(sentences or ["It replaces no memory that was shown."]), ending])


def not_recorded(error: FeedbackBridgeError) -> str:
    if not isinstance(error, LedgerError):
        return f"Not recorded: {error}"
    # Its message names the ledger's location, which is for the operator.
    log.error("A model's feedback was not stored: %s", error)
    return "Not recorded: feedback is unavailable now. Go on without it."


class Statement(ToolArguments):
    text: _Fact
    replaces: str | None = Field(
        default=None, description="The memory that is no longer true, quoted in full, if you were shown one."
    )


class Corrector:
    """Corrects for a model that was shown memories as text, with no ids.

    It looks the old fact up itself, so it needs no state and works turns after the fact was shown.
    """

    def __init__(self, bridge: Bridge, client: object, shared: Shared, rater: str) -> None:
        self._bridge, self._rater = bridge, rater
        self._memories = Memories(bridge, client, shared, _SEARCHED)

    async def correct(self, speaker: Speaker, text: str, replaces: str | None) -> str:
        """Gives what the model is told."""
        if not (speaker.scope or self._memories.shared):
            return NO_MEMORY
        quoted, turn = (replaces or "").strip(), self._bridge.turn(user=speaker.user)
        found = await self._memories.search(unmarked(quoted) or text, speaker.scope, turn)
        if quoted:
            home = next((each for each in found if _quoted_in(each, quoted)), None)
        else:
            home = await self._home_of(text, found, turn)
        # A thumb on the answer must not rate searches that the model never saw.
        for each in found:
            await either(turn, "drop", each.recall_id)
        if home is None:
            return _no_such_memory(found)
        is_own = speaker.owns_scope and home.shared is None
        done = await either(
            self._bridge,
            "correct",
            home.recall_id,
            text,
            client=self._memories.client,
            memory_ids=_quoted_in(home, quoted) if quoted else None,
            rater=self._rater,
            trust=await own_trust(self._bridge, self._rater, home.recall_id, is_own),
        )
        return describe_correction(done)

    async def _home_of(self, text: str, found: Sequence[Found], turn: Turn) -> Found:
        """Gives the scope in which the text replaces a memory, or else the person's own."""
        if len(found) == 1:
            return found[0]
        plan = await either(self._bridge, "plan_correction", turn, text, rater=self._rater, trust=1)
        homes = (each for each in found if any(item.id in plan.withheld for item in each.items))
        return next(homes, found[0])


def _quoted_in(found: Found, quoted: str) -> list[str]:
    return [each.id for each in found.items if _plain(each.text) == _plain(quoted)]


def _plain(text: str) -> str:
    """Leaves out what a model changes in quoting: the mark, quotation marks, spacing and a final stop."""
    bare = unmarked(text.removeprefix("- ").strip('" '))
    return re.sub(r"\s+", " ", bare).strip('" .。').casefold()


def _no_such_memory(found: Sequence[Found]) -> str:
    nearest = [item.text for each in found for item in each.items[:3]]
    return (
        "Not recorded: no memory has that text, or it is withheld already. Quote one in full, or leave out "
        f"`replaces`. The nearest are: {as_data(nearest)}"
    )
