"""What any search result is read into, and how the recall id is added to it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from mcp.types import CallToolResult, TextContent, Tool

from feedbackbridge import Candidate

from .._candidates import text_id

Arguments: TypeAlias = Mapping[str, Any]
FACT = "#fact-"
"""In the id of a single fact, such as an observation in a note, it follows the id of the hit."""

# Under these, a further property could break the schema in a way that `properties` cannot mend.
_INDIRECT_KEYWORDS = {"$ref", "allOf", "anyOf", "oneOf", "not", "if", "propertyNames", "maxProperties"}
_OUR_PROPERTIES = {
    "recall_id": {"type": "string", "description": "Pass it to memory_feedback to rate these results."},
    "memory_ids": {"type": "array", "items": {"type": "string"}, "description": "In the order shown."},
}


class UnreadableError(Exception):
    """Says why a result cannot be re-ranked. Never quotes the result, because it is logged."""

    def __init__(self, why: str, listing: "Listing | None" = None) -> None:
        super().__init__(why)
        self.listing = listing  # its hits, if they can be read but not put in another order


class Page(NamedTuple):
    """The results to keep, as indices in their new order, and the page that the caller asked for."""

    shown: Sequence[int]
    marks: Mapping[int, str]
    """By index, what to put before the text of a result."""
    hidden: Collection[str]
    """The ids of the facts to leave out of the results that are kept."""
    fact_marks: Mapping[str, str]
    """By id, what to put before a fact."""
    number: int | None = None
    size: int | None = None
    more: bool = False
    """Results that were fetched remain for a later page."""


class Listing(NamedTuple):
    candidates: Sequence[Candidate]
    rebuild: Callable[[Page], CallToolResult]
    id_field: str | None
    """Where the model finds each id. None if the result has no ids and we made them."""
    facts: Sequence[Sequence[Candidate]] = ()
    """The single facts in each candidate, where the server's format has them."""
    bare_facts: Collection[int] = ()
    """The candidates that are one fact and nothing else, and so go with it."""
    blank: Callable[[CallToolResult, Collection[int]], CallToolResult] | None = None
    """Takes the texts of some candidates out of the fields that `rebuild` does not know."""


class SecondLook(NamedTuple):
    """A result can be read only beside that of another call, whose arguments are a `change` of its own."""

    change: Callable[[Arguments], Arguments]
    read: "Reader"


Reader: TypeAlias = Callable[[CallToolResult], Listing]


def fact(
    hit_id: str, subject: str, text: str, owner: str | None = None, agent: str | None = None
) -> Candidate:
    """A fact that stands alone: "Has a dog" is one fact under Ana, and another under Ben.

    The facts of the hits shown are a recall of their own, so that a verdict can name one and spare the rest.
    """
    whole = text if text.casefold().startswith(f"{subject.casefold()} ") else f"{subject}: {text}"
    return Candidate(f"{hit_id[:400]}{FACT}{text_id(whole)[2:10]}", whole, owner=owner, agent=agent)


def text_result(text: str, structured: Any = None, *, is_error: bool = False) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=text)], structured_content=structured, is_error=is_error)


def only_text(result: CallToolResult) -> str:
    match result.content:
        case [TextContent(text=text)]:
            return text
    raise UnreadableError("it is not one block of text")


def replacing(result: CallToolResult, *changes: tuple[Any, Any]) -> CallToolResult:
    """Swaps each old value for its new one everywhere: the structured content repeats the text."""

    def swapped(value: Any) -> Any:
        for old, new in changes:
            if value == old:
                return new
        if isinstance(value, dict):
            return {key: swapped(each) for key, each in value.items()}
        return [swapped(each) for each in value] if isinstance(value, list) else value

    return CallToolResult.model_validate(swapped(result.model_dump(by_alias=True, exclude_none=True)))


def with_recall(result: CallToolResult, note: str, fields: Mapping[str, Any]) -> CallToolResult:
    """Some clients show the model only the text, some only the structure, and few show `_meta`."""
    # A block of its own, so that a block of JSON stays JSON.
    changes: dict[str, Any] = {"content": [*result.content, TextContent(text=note)]}
    if isinstance(structured := result.structured_content, dict):
        changes["structured_content"] = {**fields, **structured}
    return result.model_copy(update=changes)


def allowing_recall(tool: Tool) -> Tool:
    """Clients check structured content against the tool's schema, which may forbid further keys."""
    schema = tool.output_schema
    if schema is None:
        return tool
    if _INDIRECT_KEYWORDS & schema.keys():
        return tool.model_copy(update={"output_schema": None})
    properties = {**_OUR_PROPERTIES, **schema.get("properties", {})}
    return tool.model_copy(update={"output_schema": {**schema, "properties": properties}})
