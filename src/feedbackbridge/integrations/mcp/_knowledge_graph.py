"""The reference server, @modelcontextprotocol/server-memory: entities with observations, and relations."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from mcp import MCPError
from mcp.types import CallToolResult, TextContent

from feedbackbridge import Candidate
from feedbackbridge.adapter import Call, Check, Flow, Forget

from .._candidates import usable_id
from .._failures import log
from ._facts import fact, still_marked, unique
from ._results import Arguments, Listing, Page, UnreadableError, only_text


class _Graph:
    def __init__(self, text: str) -> None:
        try:
            self._graph = json.loads(text)
            self._entities, self._relations = self._graph["entities"], self._graph["relations"]
            self.entities = [_entity(each) for each in self._entities]
            about: dict[str, list[Candidate]] = defaultdict(list)
            for each in self._relations:
                for name in dict.fromkeys((each["from"], each["to"])):
                    about[name].append(_relation(each))
            self.facts = [
                [*(_observation(each["name"], said) for said in each["observations"]), *about[each["name"]]]
                for each in self._entities
            ]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UnreadableError("it is no graph of entities and relations") from None

    def as_shown(self, page: Page) -> dict[str, Any]:
        """Names stay as they are, since the model hands them back."""
        # Only the facts of the entities shown have been checked, so the others' relations go with them.
        gone = {each.id for about in self.facts for each in about}
        gone -= {each.id for n in page.shown for each in self.facts[n] if each.id not in page.hidden}
        relations = ((each, _relation(each).id) for each in self._relations)
        return {
            **self._graph,
            "entities": [_as_shown(self._entities[n], page.marks.get(n, ""), page) for n in page.shown],
            "relations": [
                {**each, "relationType": page.fact_marks.get(id_, "") + each["relationType"]}
                for each, id_ in relations
                if id_ not in gone
            ],
        }


def read(call: Call, arguments: Arguments, result: CallToolResult) -> Flow[Listing]:
    yield from ()
    graph = _Graph(only_text(result))

    def rebuild(page: Page) -> CallToolResult:
        kept = graph.as_shown(page)
        structured = None if result.structured_content is None else kept
        return result.model_copy(
            update={"content": [TextContent(text=_dumped(kept))], "structured_content": structured}
        )

    return Listing(graph.entities, rebuild, "name", graph.facts)


def clean_resource(text: str, scope: str | None) -> Flow[str]:
    """Gives the graph without what is withheld."""
    graph = _Graph(text)
    facts = unique(each for about in graph.facts for each in about)
    entities, said = (yield Check(graph.entities, scope)), (yield Check(facts, scope))
    if not (entities.marks or said.marks or entities.withheld or said.withheld):
        return text
    hidden = {facts[n].id for n in said.withheld}
    page = Page(
        [n for n in range(len(graph.entities)) if n not in entities.withheld],
        None,
        None,
        more=False,
        hidden=hidden,
        marks=still_marked(entities.marks, graph.facts, hidden),
        fact_marks={facts[n].id: prefix for n, prefix in said.marks.items()},
    )
    return _dumped(graph.as_shown(page))


def inside_entities(call: Call) -> Flow[list[str]]:
    """Gives the ids of the facts that deleting some entities takes too. Afterwards, nothing names them."""
    try:
        graph = _Graph(only_text((yield call.replace(tool="read_graph", arguments={}))))
    except (MCPError, UnreadableError):
        log.warning("The graph could not be read, so the ledger keeps the deleted entities' observations.")
        return []
    given = call.get("arguments").get("entityNames")
    names = {usable_id(each) for each in given if isinstance(each, str)} if isinstance(given, list) else set()
    pairs = zip(graph.entities, graph.facts, strict=True)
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
    name = relation["from"]
    return fact(
        usable_id(name), name, f"{name} {relation['relationType'].replace('_', ' ')} {relation['to']}"
    )


def _as_shown(entity: Mapping[str, Any], prefix: str, page: Page) -> dict[str, Any]:
    said = ((each, _observation(entity["name"], each).id) for each in entity["observations"])
    kept = [page.fact_marks.get(id_, "") + each for each, id_ in said if id_ not in page.hidden]
    return {**entity, "entityType": prefix + entity["entityType"], "observations": kept}


def _dumped(graph: Mapping[str, Any]) -> str:
    return json.dumps(graph, indent=2, ensure_ascii=False)
