"""Runs a page's code blocks in order, in the current folder: `python -m tests.support.page_runner PAGE`."""

import ast
import subprocess
import sys
import traceback
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType

from feedbackbridge._forwarding import forwarder

from .page_standins import STAND_INS
from .pages import Page


def run_page(page):
    # A real module, because dataclasses and pydantic look up the module of the class that they are given.
    reader = sys.modules["__main__"] = ModuleType("__main__")
    started = set()
    with ExitStack() as servers:
        for block in page.blocks:
            stand_in = STAND_INS.get(block.needs)
            try:
                if stand_in and stand_in not in started:
                    started.add(stand_in)
                    servers.enter_context(stand_in(vars(reader)))
                (check if block.needs and not stand_in else run)(block, vars(reader))
            except (Exception, SystemExit):
                traceback.print_exc()
                sys.exit(f"{block.where}: this {block.language} block failed")
        # A real vendor outlives the program, whose exit delivers the last ratings. Stopping a stand-in
        # first would cut a delivery that is under way.
        forwarder._at_exit()


def run(block, names):
    if block.language == "python":
        exec(block.compiled(), names)
    elif block.language == "sh":
        subprocess.run(["bash", "-euo", "pipefail", "-c", block.code], check=True)


def check(block, names):
    """What can be known of a block that cannot run: it parses, and what it imports from us exists."""
    if block.language == "python":
        block.compiled()
        for node in ast.walk(ast.parse(block.code)):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "feedbackbridge":
                exec(ast.unparse(node), {})
    elif block.language == "sh":
        subprocess.run(["bash", "-n", "-c", block.code], check=True)


if __name__ == "__main__":
    this_module = sys.modules["__main__"]  # stays alive once the page has taken its place
    run_page(Page(Path(sys.argv[1])))
