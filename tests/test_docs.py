"""The README and docs/: every block that can run does, and every link leads somewhere.

A page's `python` and `sh` blocks run top to bottom in an empty folder. A block under `<!-- needs: ... -->`
runs too where tests/support/page_standins.py stands in for that need; otherwise it is only parsed.
"""

import json
import tomllib
from urllib.parse import unquote, urlsplit

import pytest
import yaml

from tests.support.pages import ROOT, Page
from tests.support.programs import check, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PROGRAMS = ("python", "sh")
# A program under any other name, such as `py` or `bash`, would never be run.
NOT_PROGRAMS = {
    "json": json.loads,
    "toml": tomllib.loads,
    "yaml": yaml.safe_load,
    **dict.fromkeys(["text", "sql", "csv", "diff", "mermaid"], str),
}


def each_page(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(ROOT)))


def run(path, folder):
    return run_python("-m", "tests.support.page_runner", path, folder=folder)


def broken_links(path):
    for line, address in Page(path).links:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc:
            continue
        target = path.parent / unquote(parts.path) if parts.path else path
        if not target.exists():
            yield f"{path}:{line}: {address} does not exist"
        elif (
            parts.fragment and target.suffix == ".md" and unquote(parts.fragment) not in Page(target).anchors
        ):
            yield f"{path}:{line}: {address} names no heading"


def bad_blocks(path):
    for block in Page(path).blocks:
        if block.language in NOT_PROGRAMS:
            try:
                NOT_PROGRAMS[block.language](block.code)
            except (ValueError, yaml.YAMLError) as error:
                yield f"{block.where}: not valid {block.language}: {error}"
        elif block.language not in PROGRAMS:
            yield f"{block.where}: mark this block as one of {', '.join([*PROGRAMS, *NOT_PROGRAMS])}"


@pytest.mark.slow
@each_page([path for path in PAGES if any(block.language in PROGRAMS for block in Page(path).blocks)])
def test_the_code_runs(path, tmp_path):
    check(run(path, tmp_path))


@each_page(PAGES)
def test_links_resolve(path):
    assert not list(broken_links(path))


@each_page(PAGES)
def test_other_blocks_are_well_formed_data(path):
    assert not list(bad_blocks(path))


class TestTheChecksThemselves:
    @pytest.fixture
    def page(self, tmp_path):
        def write(*lines):
            (tmp_path / "page.md").write_text("\n".join(lines))
            return tmp_path / "page.md"

        return write

    @pytest.mark.parametrize(
        ("marker", "language", "code"),
        [
            ("", "python", "assert shared == 2"),
            ("", "python", "raise SystemExit(0)"),
            ("", "sh", "false | cat\ntrue"),
            ("<!-- needs: a boat -->", "python", "from feedbackbridge import Brige"),
            ("<!-- needs: a boat -->", "sh", "echo 'unclosed"),
        ],
    )
    def test_a_failure_names_the_page_and_line(self, page, tmp_path, marker, language, code):
        path = page("```python", "shared = 1", "```", marker, f"```{language}", code, "```")
        ran = run(path, tmp_path)
        assert ran.returncode
        assert f"{path}:5: this {language} block failed" in ran.stderr

    def test_blocks_share_names_and_a_folder_and_needs_holds_one_back(self, page, tmp_path):
        path = page(
            *("```python", "shared = 1", "```"),
            *("<!-- needs: a boat -->", "```python", "shared = 2", "```"),
            *("- In a list:", "  ```sh", "  echo hello > note", "  ```"),
            *("```python", "print(shared, open('note').read())", "```"),
        )
        assert run(path, tmp_path).stdout.split() == ["1", "hello"]

    def test_a_search_that_fails_open_in_a_child_process_is_caught(self, page, tmp_path):
        code = "import feedbackbridge; feedbackbridge.Bridge('note/ledger.db').rank('Where?', [])"
        ran = run(page("```sh", "touch note", f'python -c "{code}" 2> /dev/null', "```"), tmp_path)
        assert ran.returncode == 0
        with pytest.raises(AssertionError, match="strict=True"):
            check(ran)

    @pytest.mark.slow
    def test_a_stand_in_outlives_a_delivery_that_is_under_way(self, page, tmp_path):
        slow_vendor = """
import threading, time
from tests.support.mnemoverse_core import MnemoverseCore
arrived, answer = threading.Event(), MnemoverseCore._answer
def slowly(server, request):
    if "feedback" in request.path:
        arrived.set()
        time.sleep(1)
    return answer(server, request)
MnemoverseCore._answer = slowly
"""
        example = (ROOT / "docs/vendors/mnemoverse.md").read_text(encoding="utf-8")
        path = page("```python", slow_vendor, "```", example, "```python", "assert arrived.wait(60)", "```")
        check(run(path, tmp_path))

    def test_bad_links_are_found(self, page):
        path = page(
            "# The `k` cut, again",
            "[fine](#the-k-cut-again) [fine](page.md) [fine](https://example.com/x) `[code](none)`\n",
            "[bad](page.md#other)\n",
            "![bad](none.png)",
        )
        assert [each.split(": ")[0] for each in broken_links(path)] == [f"{path}:4", f"{path}:6"]

    def test_bad_blocks_are_found(self, page):
        path = page("```json", "{,}", "```", "```bash", "ls", "```", "```", "ls", "```", "```text", "```")
        assert [each.split(": ")[0] for each in bad_blocks(path)] == [f"{path}:{n}" for n in (1, 4, 7)]
