"""Which libraries each part may load. The rules between our own modules are in .importlinter."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parent.parent
CORE, ADAPTERS = "feedbackbridge", "feedbackbridge_adapters"
LEARNING = ROOT / "src" / CORE / "_learning"
SDKS = {
    path.stem: path
    for path in sorted((ROOT / "adapters" / ADAPTERS).iterdir())
    if path.suffix == ".py" or (path / "__init__.py").exists()
}

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LIBRARIES = {re.match(r"[\w-]+", requirement)[0] for requirement in PROJECT["dependencies"]}

# A list of what is allowed, because a list of the modules that can do I/O would never be complete.
PURE = {
    *("abc", "array", "bisect", "collections", "dataclasses", "enum", "functools", "hashlib", "heapq"),
    *("itertools", "json", "math", "numpy", "operator", "re", "statistics", "string", "struct", "typing"),
    *("copy", "types", "unicodedata", "zlib"),
}


def libraries(code):
    """Those that the code imports, inside functions too."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def strangers(path, allowed):
    files = [path] if path.is_file() else path.rglob("*.py")
    used = {library for file in files for library in libraries(file.read_text(encoding="utf-8"))}
    return used - {CORE, ADAPTERS, *allowed}


def test_learning_has_no_io_and_no_clock():
    assert LEARNING.is_dir()
    assert not strangers(LEARNING, PURE)


@pytest.mark.parametrize("sdk", SDKS)
def test_an_adapter_uses_only_its_sdk_and_our_own_dependencies(sdk):
    assert not strangers(SDKS[sdk], {sdk, *LIBRARIES, *sys.stdlib_module_names})


@pytest.mark.parametrize("code", ["from time import monotonic", "def later():\n    import os.path"])
def test_a_stranger_is_noticed(code, tmp_path):
    (tmp_path / "model.py").write_text(code)
    assert strangers(tmp_path, PURE)


def check_no_circle(*packages):
    """Unlike the contract on siblings, this also sees a circle that passes through an `__init__`."""
    graph = grimp.build_graph(*packages, cache_dir=None)
    TopologicalSorter(
        {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    ).prepare()


def test_no_module_is_part_of_a_circle():
    check_no_circle(CORE, ADAPTERS)


def test_a_circle_under_type_checking_is_noticed(tmp_path, monkeypatch):
    (package := tmp_path / "circular").mkdir()
    (package / "__init__.py").write_text("from .part import Part")
    (package / "part.py").write_text(
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import circular"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CycleError):
        check_no_circle("circular")


@pytest.mark.slow
def test_the_library_and_the_command_load_no_vendor_or_framework():
    code = "import sys, feedbackbridge.cli; print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = {name.partition(".")[0] for name in ran.stdout.split()}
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
    assert not loaded & {*SDKS, *others}
