"""Lists our own tools, and checks their arguments. The SDK's low-level server makes no checks."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from mcp.types import CallToolResult, Tool, ToolAnnotations
from pydantic import BaseModel, ValidationError

from .._tools import ToolArguments
from ._results import Arguments, text_result


class OwnTool(NamedTuple):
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
