"""The tool with which a model corrects what a memory block showed it."""

from llama_index.core.tools import FunctionTool
from llama_index.core.workflow import Context

from feedbackbridge import FeedbackBridgeError, InvalidInputError

from .._correcting import DESCRIPTION, Corrector, Statement
from .._steps import arun
from .._tools import CORRECT, not_recorded
from ._memory import MemoryBlock


def correction_tool(*, rater: str = "agent") -> FunctionTool:
    """The tool `memory_correct(text, replaces)`, for an agent whose memory has a `MemoryBlock`.

    It takes the client, the scopes and the user from the block of each run, so one agent serves every user.
    Corrections are filed under `rater`. Outside the user's own scope, they wait for review.
    """

    async def correct(ctx: Context, text: str, replaces: str | None = None) -> str:
        memory = await ctx.store.get("memory", default=None)
        blocks = [each for each in getattr(memory, "memory_blocks", ()) if isinstance(each, MemoryBlock)]
        if len(blocks) != 1:
            raise InvalidInputError(
                f"correction_tool needs one MemoryBlock in the run's memory, not {len(blocks)}. "
                "Give that block any further scopes as shared=."
            )
        [block] = blocks
        corrector = Corrector(block.bridge, block.client, block.shared, rater)
        try:
            return await arun(corrector.correct(block.speaker(memory.session_id), text, replaces))
        except FeedbackBridgeError as error:
            return not_recorded(error)

    return FunctionTool.from_defaults(
        async_fn=correct, name=CORRECT, description=DESCRIPTION, fn_schema=Statement
    )
