"""Runs the flows that an adapter starts later: as a stream is read, or from inside the vendor's call."""

from collections.abc import Awaitable, Callable
from typing import Any

from ..._turns.blocks import open_blocks, reopened
from ...adapter import Flow
from .interception import Interception


def resumer(original: Interception) -> Callable[[Flow[Any]], Awaitable[Any]]:
    """Builds `Call.resume`. Its flows count towards the turns that were open when the call was made."""
    blocks = open_blocks()

    async def resume(flow: Flow[Any]) -> Any:
        with reopened(blocks):
            later = original.resumed()
            result = await later.follow(lambda: flow)
            if not original.finished:
                original.recalls += later.recalls
                return result
            if later.recalls and result is original.result:
                # A stream is the result of every flow that reads a piece of it.
                later.recalls = original.recalls = [*original.recalls, *later.recalls]
            await later.publish(result)
        return result

    return resume
