"""Which tools of a memory server search, and how their arguments and results are laid out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mcp.types import CallToolResult, Tool

from feedbackbridge import Candidate, InvalidInputError
from feedbackbridge.adapter import Call, Flow, Forget

from . import _basic_memory, _cognee, _knowledge_graph
from ._json import JsonLayout
from ._results import Arguments, Listing, Reader, SecondLook


@dataclass(frozen=True, kw_only=True)
class SearchTool:
    """Each argument is given by every name that the server may know it under."""

    read: Callable[[CallToolResult], Listing | SecondLook]
    query: Sequence[str] = ("query",)
    limit: Sequence[str] = ("limit", "top_k")
    page: Sequence[str] = ()
    scope: Sequence[str] = ()
    """Looked for at any depth, so also inside filters."""
    default_limit: int | None = None
    """For a tool whose schema gives none."""
    max_limit: int | None = None
    unrankable: Callable[[Arguments], str | None] = lambda _: None
    """Advice for a call that returns finished text."""
    may_trim: bool = True
    """False where the caller asks for certain memories, or for all."""


@dataclass(frozen=True, kw_only=True)
class Preset:
    name: str | None
    searches: Mapping[str, SearchTool]
    mark: tuple[str, str] | None = None
    """A tool and one of its arguments, by which the server is recognised."""
    deletes: Mapping[str, Callable[[Arguments], Forget]] = field(default_factory=dict)
    inside: Mapping[str, Callable[[Call], Flow[Sequence[str]]]] = field(default_factory=dict)
    """For a delete, looks up beforehand the ids of what goes with the memories that it names."""
    writes: Mapping[str, Callable[[Arguments], Sequence[Candidate]]] = field(default_factory=dict)
    """What a tool stores. Where hits have no dates, only this tells a judge which fact is the newer."""
    listings: Mapping[str, Reader] = field(default_factory=dict)
    """Tools that read without a search. They keep what is withheld, marked."""
    resource: Reader | None = None
    """Reads the text of a resource, which loses what is withheld."""
    has_facts: bool = False
    """A hit may hold several facts."""
    personal: bool = False
    """The server holds one person's memories, whatever scopes it divides them into."""


def arguments_of(tool: Tool) -> Mapping[str, Arguments]:
    properties = tool.input_schema.get("properties") or {}
    return {name: schema if isinstance(schema, dict) else {} for name, schema in properties.items()}


def _strings(value: object) -> list[str]:
    return [
        each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)
    ]


def _forget_named(name: str) -> Callable[[Arguments], Forget]:
    return lambda arguments: Forget(memory_ids=_strings(arguments.get(name)))


def _forget_user(arguments: Arguments) -> Forget:
    # With any further filter only a part of the user's memories goes, and we cannot tell which.
    given = {name for name, value in arguments.items() if value}
    return Forget(scopes=_strings(arguments["user_id"]) if given == {"user_id"} else (), personal=True)


_GRAPHITI_FACTS = JsonLayout(
    items=["facts"], id="uuid", text=["fact"], owner=["group_id"], invalidated=["invalid_at", "expired_at"]
)
_GRAPHITI_NODES = replace(_GRAPHITI_FACTS, items=["nodes"], text=["name", "summary"])
_MEM0_HITS = JsonLayout(
    items=["results"],
    text=["memory"],
    owner=["user_id", "agent_id", "app_id", "run_id"],
    invalidated=["replaced_by"],
    agent=["agent_id", "app_id"],
)

PRESETS = (
    Preset(
        name="basic-memory",
        mark=("search_notes", "output_format"),
        has_facts=True,
        personal=True,
        listings={"read_note": _basic_memory.read_note},
        resource=_basic_memory.read_note,
        searches={
            "search_notes": SearchTool(
                read=_basic_memory.read,
                query=["query", "q", "search", "text"],
                limit=["page_size", "limit", "per_page"],
                page=["page", "page_number"],
            )
        },
    ),
    Preset(
        name="cognee",
        mark=("recall", "search_type"),
        searches={"recall": SearchTool(read=_cognee.read, max_limit=100, unrankable=_cognee.unrankable)},
        deletes={"forget": lambda arguments: Forget(everything=arguments.get("everything") is True)},
    ),
    Preset(
        name="graphiti",
        mark=("search_memory_facts", "max_facts"),
        searches={
            "search_memory_facts": SearchTool(
                read=_GRAPHITI_FACTS.read, limit=["max_facts"], scope=["group_ids"]
            ),
            "search_nodes": SearchTool(read=_GRAPHITI_NODES.read, limit=["max_nodes"], scope=["group_ids"]),
        },
        listings={"get_entity_edge": _GRAPHITI_FACTS.read_any},
        deletes={
            "delete_entity_edge": _forget_named("uuid"),
            "clear_graph": lambda arguments: Forget(scopes=_strings(arguments.get("group_ids"))),
        },
    ),
    Preset(
        name="mem0",
        mark=("search_memories", "filters"),
        searches={"search_memories": SearchTool(read=_MEM0_HITS.read, scope=["user_id"], default_limit=10)},
        listings=dict.fromkeys(("get_memories", "get_memory"), _MEM0_HITS.read_any),
        deletes={
            "delete_memory": _forget_named("memory_id"),
            "delete_all_memories": _forget_user,
            "delete_entities": _forget_user,
        },
    ),
    Preset(
        name="server-memory",
        mark=("open_nodes", "names"),
        has_facts=True,
        searches={
            "search_nodes": SearchTool(read=_knowledge_graph.read),
            # Not searches, but they would show a withheld fact.
            "open_nodes": SearchTool(read=_knowledge_graph.read, query=["names"], may_trim=False),
            "read_graph": SearchTool(read=_knowledge_graph.read, query=(), may_trim=False),
        },
        resource=_knowledge_graph.read,
        writes={
            "create_entities": _knowledge_graph.stored_entities,
            "add_observations": _knowledge_graph.stored_observations,
            "create_relations": _knowledge_graph.stored_relations,
        },
        inside={"delete_entities": _knowledge_graph.inside_entities},
        deletes={
            "delete_entities": _forget_named("entityNames"),
            "delete_observations": _knowledge_graph.forget_observations,
            "delete_relations": _knowledge_graph.forget_relations,
        },
    ),
)


def named_preset(name: str) -> Preset:
    for preset in PRESETS:
        if preset.name == name:
            return preset
    raise InvalidInputError(f"Unknown preset {name!r}. Use one of {', '.join(str(p.name) for p in PRESETS)}.")


def choose_preset(given: Preset | None, tools: Mapping[str, Tool]) -> Preset:
    """Refuses a mapping that does not fit, since the proxy would otherwise run and change nothing."""
    listed = f"The server lists: {', '.join(tools) or 'no tools'}."
    preset = given or next((each for each in PRESETS if _is_marked(each, tools)), None)
    if preset is None:
        raise InvalidInputError(f"No preset fits this server. Name its search tool with --tool. {listed}")
    if not (present := [name for name in preset.searches if name in tools]):
        raise InvalidInputError(f"There is no tool {next(iter(preset.searches))!r}. {listed}")
    for name in present:
        search, taken = preset.searches[name], arguments_of(tools[name])
        # The limit's default names are guesses; one that was asked for must exist.
        for names in (search.query, search.page, search.limit if len(search.limit) == 1 else ()):
            if names and not taken.keys() & set(names):
                raise InvalidInputError(
                    f"The tool {name!r} has no argument {names[0]!r}. It takes: {', '.join(taken)}."
                )
    return preset


def _is_marked(preset: Preset, tools: Mapping[str, Tool]) -> bool:
    tool, argument = preset.mark or ("", "")
    return tool in tools and argument in arguments_of(tools[tool])
