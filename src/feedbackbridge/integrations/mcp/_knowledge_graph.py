"""The reference server, @modelcontextprotocol/server-memory: entities with observations, and relations."""

import json
from collections.abc import Mapping
from typing import Any

from mcp.types import CallToolResult, TextContent

from feedbackbridge import Candidate
from feedbackbridge.adapter import Call, Flow, Forget

from .._ids import usable_id
from ._facts import fact
from ._results import Arguments, Listing, Page, UnreadableError, only_text


def read(call: Call, arguments: Arguments, result: CallToolResult) -> Flow[Listing]:
    yield from ()
    try:
        graph = json.loads(only_text(result))
        entities, relations = graph["entities"], graph["relations"]
        candidates = [_entity(each) for each in entities]
        facts = [
            [
                *(_observation(entity["name"], each) for each in entity["observations"]),
                *(_relation(each) for each in relations if entity["name"] in (each["from"], each["to"])),
            ]
            for entity in entities
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UnreadableError("it is no graph of entities and relations") from None

    def rebuild(page: Page) -> CallToolResult:
        kept = {
            **graph,
            "entities": [_without_hidden(entities[index], page) for index in page.shown],
            "relations": [each for each in relations if _relation(each).id not in page.hidden],
        }
        content = [TextContent(text=json.dumps(kept, indent=2, ensure_ascii=False))]
        structured = None if result.structured_content is None else kept
        return result.model_copy(update={"content": content, "structured_content": structured})

    return Listing(candidates, rebuild, "name", facts)


def forget_observations(arguments: Arguments) -> Forget:
    """An entity's stored text quotes its observations, so that goes too."""
    ids = []
    for deletion in arguments.get("deletions", ()):
        name = deletion["entityName"]
        ids += [usable_id(name), *(_observation(name, each).id for each in deletion["observations"])]
    return Forget(memory_ids=ids)


def forget_relations(arguments: Arguments) -> Forget:
    return Forget(memory_ids=[_relation(each).id for each in arguments.get("relations", ())])


def _entity(entity: Mapping[str, Any]) -> Candidate:
    text = "\n".join([f"{entity['name']} ({entity['entityType']})", *entity["observations"]])
    return Candidate(usable_id(entity["name"]), text)


def _observation(name: str, text: str) -> Candidate:
    return fact(usable_id(name), name, text)


def _relation(relation: Mapping[str, str]) -> Candidate:
    name = relation["from"]
    return fact(
        usable_id(name), name, f"{name} {relation['relationType'].replace('_', ' ')} {relation['to']}"
    )


def _without_hidden(entity: Mapping[str, Any], page: Page) -> dict[str, Any]:
    kept = [
        each for each in entity["observations"] if _observation(entity["name"], each).id not in page.hidden
    ]
    return {**entity, "observations": kept}
