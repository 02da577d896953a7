"""Imports point down. They are read from the source, so those inside functions count too."""

import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import feedbackbridge

ROOT = Path(__file__).parent.parent
CORE, ADAPTERS = "feedbackbridge", "feedbackbridge_adapters"

# Bottom first. A part may import its own layer and those below.
LAYERS = [
    {"errors", "_model"},
    {"_ranking", "adapter", "local"},
    {"_runtime"},
    {"_ledger"},
    {"_forwarding"},
    {"_search"},
    {"_intercept"},
    {"bridge"},
    {"__init__"},
    {"insights", "integrations", "testing"},
    {"cli", "__main__"},
]
LAYER_OF = {part: height for height, layer in enumerate(LAYERS) for part in layer}

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LIBRARIES = {re.match(r"[\w-]+", requirement)[0] for requirement in PROJECT["dependencies"]}

# A list of what is allowed, because a list of the modules that can do I/O would never be complete.
PURE = {
    *("abc", "array", "bisect", "collections", "dataclasses", "enum", "functools", "hashlib", "heapq"),
    *("itertools", "math", "numpy", "operator", "re", "string", "struct", "typing", "unicodedata", "zlib"),
}


def imported(code, module):
    """Each (line, dotted name) that the code imports. A package's own module is `package.__init__`."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*module.split(".")[: -node.level], *filter(None, [node.module])]
            yield from ((node.lineno, ".".join([*base, alias.name])) for alias in node.names)


def inside(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def part_of(name):
    part = [*name.split("."), "__init__"][1]
    return "__init__" if part in feedbackbridge.__all__ else part


def adapter_objection(module, name):
    sdk, library = part_of(module), name.partition(".")[0]
    if library == CORE:
        return None if inside(name, f"{CORE}.adapter") else "of the core, an adapter knows only the protocol"
    if library == ADAPTERS:
        own = part_of(name) == sdk or part_of(name).startswith("_")
        return None if own else "an adapter knows no other vendor"
    known = library in {sdk, *LIBRARIES, *sys.stdlib_module_names}
    return None if known else "an adapter uses only its SDK and our own dependencies"


def core_objection(module, name):
    part, library = part_of(module), name.partition(".")[0]
    if library == ADAPTERS:
        return "adapters are found by name, never imported"
    if library != CORE:
        return "ranking has no I/O and no clock" if part == "_ranking" and library not in PURE else None
    if LAYER_OF[part_of(name)] > LAYER_OF[part]:
        return "imports point down"
    if part == "_ranking" and part_of(name) not in ("_ranking", "errors", "_model"):
        return "ranking knows only plain values"
    if module.endswith(".proxy") and part_of(name) != "errors":
        return "the proxy knows nothing of vendors, ranking or the ledger"
    if part == "integrations" and part_of(name) not in ("__init__", "adapter", "integrations"):
        return "integrations use only the public API"
    return None


def objection(module, name):
    return (adapter_objection if inside(module, ADAPTERS) else core_objection)(module, name)


def modules():
    for folder in (ROOT / "src", ROOT / "adapters"):
        for path in sorted(folder.rglob("*.py")):
            yield path, ".".join(path.relative_to(folder).with_suffix("").parts)


def test_every_part_has_a_layer():
    assert {part_of(module) for _, module in modules() if inside(module, CORE)} == set(LAYER_OF)


def test_imports_keep_the_rules():
    assert not [
        f"{path}:{line} imports {name}, but {why}"
        for path, module in modules()
        for line, name in imported(path.read_text(encoding="utf-8"), module)
        if (why := objection(module, name))
    ]


@pytest.mark.parametrize(
    ("module", "code"),
    [
        ("feedbackbridge._ledger.store", "from ..bridge import Bridge"),
        ("feedbackbridge._ledger.__init__", "def later():\n    from .. import _forwarding"),
        ("feedbackbridge._forwarding.delivery_thread", "from feedbackbridge import Bridge"),
        ("feedbackbridge.bridge", "import feedbackbridge_adapters.mem0"),
        ("feedbackbridge._intercept.proxy", "from .. import _ledger"),
        ("feedbackbridge._ranking.model", "from time import monotonic"),
        ("feedbackbridge._ranking.model", "from .._runtime.telemetry import log"),
        (
            "feedbackbridge.integrations.mcp._proxy",
            "from feedbackbridge._search.service import SearchService",
        ),
        ("feedbackbridge_adapters.mem0", "from feedbackbridge import Bridge"),
        ("feedbackbridge_adapters.mem0", "from .zep_cloud import context_block"),
        ("feedbackbridge_adapters.mem0", "import cognee"),
    ],
)
def test_a_broken_rule_is_noticed(module, code):
    [(_, name)] = imported(code, module)
    assert objection(module, name)


def test_the_library_and_the_command_load_no_vendor_or_framework():
    code = "import sys, feedbackbridge.cli; print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = {name.partition(".")[0] for name in ran.stdout.split()}
    sdks = {part_of(module) for _, module in modules() if inside(module, ADAPTERS)}
    others = {
        "fastembed",
        "langchain",
        "langchain_core",
        "langgraph",
        "llama_index",
        "mcp",
        "psycopg",
        "pytest",
    }
    assert not loaded & (sdks | others)
