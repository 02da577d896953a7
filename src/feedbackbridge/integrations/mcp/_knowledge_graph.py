"""The reference server, @modelcontextprotocol/server-memory: entities with observations, and relations."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from mcp import MCPError
from mcp.types import CallToolResult, TextContent

from feedbackbridge import Candidate
from feedbackbridge.adapter import Call, Flow, Forget

from .._candidates import usable_id
from .._failures import log
from ._results import Arguments, Listing, Page, UnreadableError, fact, only_text


def read(result: CallToolResult) -> Listing:
    try:
        graph = json.loads(only_text(result))
        about: dict[str, list[Candidate]] = defaultdict(list)
        for each in graph["relations"]:
            for name in dict.fromkeys((each["from"], each["to"])):
                about[name].append(_relation(each))
        entities = [_entity(each) for each in graph["entities"]]
        facts = [
            [*(_observation(each["name"], said) for said in each["observations"]), *about[each["name"]]]
            for each in graph["entities"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UnreadableError("it is no graph of entities and relations") from None

    def rebuild(page: Page) -> CallToolResult:
        """Names stay as they are, since the model hands them back."""
        # Only the facts of the entities shown have been checked, so the others' relations go with them.
        gone = {each.id for inside in facts for each in inside}
        gone -= {each.id for n in page.shown for each in facts[n] if each.id not in page.hidden}
        relations = [
            {**each, "relationType": page.fact_marks.get(id_, "") + each["relationType"]}
            for each in graph["relations"]
            if (id_ := _relation(each).id) not in gone
        ]
        shown = [_as_shown(graph["entities"][n], page.marks.get(n, ""), page) for n in page.shown]
        kept = {**graph, "entities": shown, "relations": relations}
        content = [TextContent(text=json.dumps(kept, indent=2, ensure_ascii=False))]
        structured = None if result.structured_content is None else kept
        return result.model_copy(update={"content": content, "structured_content": structured})

    return Listing(entities, rebuild, "name", facts)


def inside_entities(call: Call) -> Flow[list[str]]:
    """Gives the ids of the facts that deleting some entities takes too. Afterwards, nothing names them."""
    try:
        graph = read((yield call.replace(tool="read_graph", arguments={})))
    except (MCPError, UnreadableError):
        log.warning("The graph could not be read, so the ledger keeps the deleted entities' observations.")
        return []
    given = call.get("arguments").get("entityNames")
    names = {usable_id(each) for each in given if isinstance(each, str)} if isinstance(given, list) else set()
    pairs = zip(graph.candidates, graph.facts, strict=True)
    return [each.id for entity, facts in pairs if entity.id in names for each in facts]


def stored_entities(arguments: Arguments) -> list[Candidate]:
    entities = arguments.get("entities", ())
    return [_observation(each["name"], said) for each in entities for said in each["observations"]]


def stored_observations(arguments: Arguments) -> list[Candidate]:
    added = arguments.get("observations", ())
    return [_observation(each["entityName"], said) for each in added for said in each["contents"]]


def stored_relations(arguments: Arguments) -> list[Candidate]:
    return [_relation(each) for each in arguments.get("relations", ())]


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
    name, kind = relation["from"], relation["relationType"].replace("_", " ")
    return _observation(name, f"{name} {kind} {relation['to']}")


def _as_shown(entity: Mapping[str, Any], prefix: str, page: Page) -> dict[str, Any]:
    said = ((each, _observation(entity["name"], each).id) for each in entity["observations"])
    kept = [page.fact_marks.get(id_, "") + each for each, id_ in said if id_ not in page.hidden]
    return {**entity, "entityType": prefix + entity["entityType"], "observations": kept}
