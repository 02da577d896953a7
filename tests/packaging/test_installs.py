"""What a user gets from an install, outside the checkout. Run with `make test-packaging`."""

import json
import re
import sys
import zipfile

import httpx
import pytest

from tests.support.mem0_platform import Mem0Platform
from tests.support.proxying import proxying

from .conftest import ROOT, UV, Environment, outside, run

pytestmark = pytest.mark.live


def test_the_wheel_holds_every_source_file_and_nothing_else(wheel):
    sources = {
        str(path.relative_to(ROOT / folder))
        for folder in ("src", "adapters")
        for path in (ROOT / folder).glob("*/**/*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    metadata = {name for name in names if ".dist-info/" in name}
    assert names - metadata == sources
    assert any(name.endswith("/LICENSE") for name in metadata)


@pytest.fixture(params=["wheel", "repository"])
def address(request):
    return ("git+" if request.param == "repository" else "") + request.getfixturevalue(request.param).as_uri()


def test_the_demo_runs_with_its_extra(address, tmp_path):
    installed = Environment(tmp_path, f"feedbackbridge[demo] @ {address}")
    assert installed.python("import feedbackbridge; print(feedbackbridge.__file__)").startswith(str(tmp_path))
    demo = installed.run("feedbackbridge", "demo")
    assert "Traceback" not in demo.stderr
    searches = [re.findall(r"^ +\d+\. (.*?)  \(", part, re.MULTILINE) for part in demo.stdout.split(">>>")]
    first, corrected, before, *_, after = filter(None, searches)
    assert first[0] not in corrected
    assert len(corrected) == len(first)
    assert set(after) - set(before), "No memory rose from below the cut."


def test_a_replay_runs_on_embedded_mem0(address, tmp_path):
    installed = Environment(tmp_path, f"feedbackbridge[demo] @ {address}")
    (tmp_path / "shop.py").write_text(
        "from feedbackbridge.local import local_mem0\n"
        "memory = local_mem0('mem0', in_memory=True)\n"
        "memory.add('Ana lives in Porto.', user_id='ana', infer=False)\n"
    )
    said = {"user": "Where does Ana live?", "assistant": "Ana lives in Porto."}
    chat = {"user": "ana", "messages": [{"role": role, "content": text} for role, text in said.items()]}
    (tmp_path / "chats.jsonl").write_text(json.dumps(chat))
    ran = installed.run("feedbackbridge", "replay", "chats.jsonl", "--client", "shop:memory", "--json")
    report = json.loads(ran.stdout)
    assert (report["turns"], report["kept"], report["lost"]) == (1, 1, 0)


def test_the_proxy_runs_with_its_extra_and_without_mem0_s_sdk(address, tmp_path):
    installed = Environment(tmp_path, f"feedbackbridge[server] @ {address}")
    assert installed.run("python", "-c", "import mem0", check=False).returncode
    settings = {"program": [tmp_path / "venv/bin/feedbackbridge"], "cwd": tmp_path, "env": outside(tmp_path)}
    with (
        Mem0Platform() as upstream,
        proxying(upstream.url, **settings) as proxy,
        httpx.Client(base_url=proxy.url, headers={"Authorization": "Token key"}, timeout=60) as client,
    ):

        def best():
            body = {"query": "Where is Ana living?", "filters": {"user_id": "ana"}, "top_k": 1}
            return client.post("/v3/memories/search/", json=body).json()["results"][0]["id"]

        stored = {upstream.store(f"Ana lives in {city}.", user_id="ana") for city in ("Lisbon", "Porto")}
        assert client.get("/healthz").is_success
        first = best()
        client.post("/v1/feedback/", json={"memory_id": first, "feedback": "VERY_NEGATIVE"})
        assert {first, best()} == stored


@pytest.mark.parametrize(
    "options", [(), ("--constraints", ROOT / "constraints.txt")], ids=["newest", "pinned"]
)
def test_the_all_extra_resolves_without_torch(wheel, options, tmp_path):
    (tmp_path / "wanted.txt").write_text(f"feedbackbridge[all] @ {wheel.as_uri()}")
    resolved = run(UV, "pip", "compile", "--python", sys.executable, *options, "wanted.txt", folder=tmp_path)
    names = set(re.findall(r"^([\w.-]+)==", resolved.stdout, re.MULTILINE))
    assert {"cognee", "fastembed", "langchain", "mcp", "mem0ai", "psycopg", "zep-cloud"} <= names
    assert not {name for name in names if "torch" in name}


class TestWithNoExtra:
    @pytest.fixture(scope="class")
    @classmethod
    def bare(cls, wheel, tmp_path_factory):
        return Environment(tmp_path_factory.mktemp("bare"), wheel)

    def test_an_outcome_changes_the_next_recall(self, bare):
        shown = bare.python(
            "from feedbackbridge import Bridge, Candidate\n"
            "found = [Candidate('m1', 'Lisbon'), Candidate('m2', 'Porto')]\n"
            "with Bridge(strict=True) as bridge:\n"
            "    for _ in found:\n"
            "        recall = bridge.rank('Where does Ana live?', found, scope='ana', k=1)\n"
            "        bridge.outcome(recall, 'stale')\n"
            "        print(recall.items[0].text)\n"
        )
        assert shown.split() == ["Lisbon", "Porto"]

    def test_the_command_works(self, bare):
        assert "outcome" in bare.run("feedbackbridge", "--help").stdout
        bare.python("from feedbackbridge import Bridge; Bridge().rank('Anything?', [])")
        bare.run("feedbackbridge", "report", "--output", "report.html")
        assert "<style" in (bare.folder / "report.html").read_text()

    @pytest.mark.parametrize(
        ("arguments", "extra"),
        [
            (["serve"], "server"),
            (["proxy", "--upstream", "http://127.0.0.1:9"], "server"),
            (["demo"], "demo"),
            (["mcp", "--", "true"], "mcp"),
            (["stats", "--ledger", "postgresql:///none?host=/nonexistent"], "postgres"),
        ],
    )
    def test_a_command_names_the_extra_that_it_needs(self, bare, arguments, extra):
        ran = bare.run("feedbackbridge", *arguments, check=False)
        assert ran.returncode == 1
        [line] = ran.stderr.splitlines()
        assert names_extra(line, extra), line

    @pytest.mark.parametrize(
        ("statement", "extra"),
        [
            ("feedbackbridge.Bridge('postgresql:///none?host=/nonexistent')", "postgres"),
            ("import feedbackbridge.integrations.langchain", "langchain"),
            ("import feedbackbridge.integrations.llamaindex", "llamaindex"),
            ("import feedbackbridge.integrations.mcp", "mcp"),
        ],
    )
    def test_the_library_names_the_extra_that_it_needs(self, bare, statement, extra):
        said = bare.python(
            "import feedbackbridge\n"
            f"try: {statement}\n"
            "except feedbackbridge.FeedbackBridgeError as error: print(error)"
        )
        assert names_extra(said, extra), said


def names_extra(message, extra):
    return f"feedbackbridge[{extra}]" in message or f"'{extra}' extra" in message
