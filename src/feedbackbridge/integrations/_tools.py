"""What a model may send to the recall and feedback tools, and what it is told when they fail."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from feedbackbridge import Correction, FeedbackBridgeError, LedgerError

from ._failures import log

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
NOT_BLANK = r"\S"

Query = Annotated[str, Field(pattern=NOT_BLANK, description="What you want to know, in plain words.")]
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
    text: str = Field(pattern=NOT_BLANK, description="What is true, as one fact that stands alone.")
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
