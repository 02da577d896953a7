"""Takes withheld texts out of the parts of a result that are not its list of hits, such as a summary."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from mcp.types import CallToolResult

from feedbackbridge.adapter import unmarked

_GAP = "[withheld]"
_NOT_PROSE = {"type", "data", "blob", "uri", "mimeType"}


def blanked(result: CallToolResult, texts: Collection[str], spared: Collection[str]) -> CallToolResult:
    """Gives the result itself if it quotes none of the `texts`, outside the strings that are `spared`."""

    def in_string(string: str) -> str:
        if string.lstrip()[:1] in ("{", "["):
            with suppress(ValueError):
                new = in_value(old := json.loads(string))
                return string if new == old else json.dumps(new, ensure_ascii=False)
        for text in texts:
            if text and text in string:
                string = re.sub(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])", _GAP, string)
        return string

    def in_value(value: Any, skipped: Collection[str] = ()) -> Any:
        if isinstance(value, dict):
            return {key: each if key in skipped else in_value(each, skipped) for key, each in value.items()}
        if isinstance(value, list):
            return [in_value(each, skipped) for each in value]
        return in_string(value) if isinstance(value, str) and unmarked(value) not in spared else value

    old = result.model_dump(by_alias=True, exclude_none=True)
    new = {key: in_value(each, _NOT_PROSE if key == "content" else ()) for key, each in old.items()}
    return result if new == old else CallToolResult.model_validate(new)
