"""Takes withheld texts out of the parts of a result that are not its list of hits, such as a summary."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from mcp.types import CallToolResult

from feedbackbridge.adapter import unmarked

from .._marks import with_strings

_GAP = "[withheld]"
_NOT_PROSE = {"type", "data", "blob", "uri", "mimeType"}


def blanked(result: CallToolResult, texts: Collection[str], spared: Collection[str]) -> CallToolResult:
    """Gives the result itself if it quotes none of the `texts`, outside the strings that are `spared`."""

    def in_string(path: Sequence[str | int], string: str) -> str:
        if unmarked(string) in spared:
            return string
        if string.lstrip()[:1] in ("{", "["):
            with suppress(ValueError):
                new = with_strings(old := json.loads(string), in_string)
                return string if new is old else json.dumps(new, ensure_ascii=False)
        for text in texts:
            if text and text in string:
                string = re.sub(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])", _GAP, string)
        return string

    def in_result(path: Sequence[str | int], string: str) -> str:
        return string if path[0] == "content" and _NOT_PROSE.intersection(path) else in_string(path, string)

    new = with_strings(old := result.model_dump(by_alias=True, exclude_none=True), in_result)
    return result if new is old else CallToolResult.model_validate(new)
