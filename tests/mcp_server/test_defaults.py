"""What the real command does with its defaults, a judge and trimming."""

import json
import sys
from pathlib import Path
from statistics import median

import pytest

from feedbackbridge import Bridge
from feedbackbridge.cli.mcp import server_ledger
from tests.mcp_server import toy
from tests.mcp_server.driving import ROOT, document, eventually, find, ids, launched, rate
from tests.support import desk

TOY = "--tool", "find", "--", *toy.COMMAND


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("FEEDBACKBRIDGE_LEDGER", raising=False)
    return tmp_path / "data/feedbackbridge"


def ledger_of(command="", **given):
    return server_ledger(
        **{"name": None, "url": None, "client": None, "data": None, **given}, command=command.split()
    )


@pytest.mark.slow
async def test_the_default_ledger_lasts_wherever_the_server_is_started(data_folder, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for folder in (first, second):
        folder.mkdir()
    async with launched(None, *TOY, cwd=first) as client:
        await rate(client, await find(client), "wrong", "n0")
    async with launched(None, *TOY, cwd=second) as client:
        assert ids(await find(client)) == ["n1", "n2", "n3"]
    assert [*first.iterdir(), *second.iterdir()] == []
    assert len(list(data_folder.glob("mcp/*.db"))) == 1


def test_each_server_has_a_ledger_of_its_own(data_folder, monkeypatch):
    apart = [
        ledger_of(),
        ledger_of(data=Path("elsewhere")),
        ledger_of(client="memory:client"),
        ledger_of(url="http://localhost:1/mcp"),
        ledger_of(url="http://localhost:2/mcp"),
        ledger_of("basic-memory mcp"),
        ledger_of("basic-memory mcp --project work"),
        ledger_of("npx @scope/server@1.2"),
        ledger_of("npx @scope/server@1.2", name="work"),
    ]
    assert ledger_of("/usr/bin/npx @scope/server@latest") == apart[-2]
    assert ledger_of("another command", name="work") == apart[-1]
    monkeypatch.setenv("MEMORY_FILE_PATH", "other.jsonl")
    assert len({*apart, ledger_of("npx @scope/server@1.2")}) == len(apart) + 1
    monkeypatch.setenv("FEEDBACKBRIDGE_LEDGER", "chosen.db")
    assert ledger_of() == "chosen.db"


def test_a_ledger_at_the_old_place_stays_in_use(data_folder, caplog):
    Bridge(newer := ledger_of("newer")).close()
    Bridge(earlier := data_folder / "ledger.db").close()
    assert (ledger_of("older"), ledger_of("newer")) == (str(earlier), newer)
    assert str(earlier) in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(("options", "withheld"), [([], []), (["--trust", "1"], ["n0"])])
async def test_naming_a_scope_gives_the_model_no_say_in_it(ledger_path, options, withheld):
    async with launched(ledger_path, "--scope", "handbook", *options, *TOY) as client:
        assert (await rate(client, await find(client), "wrong", "n0"))["withheld"] == withheld


@pytest.mark.slow
async def test_a_judge_marks_by_the_servers_dates(ledger_path):
    notes = [
        {"id": "old", "text": "Ana lives in Lisbon.", "created_at": "2020-01-01T00:00:00Z"},
        {"id": "new", "text": "Ana moved to Porto.", "created_at": "2024-01-01T00:00:00Z"},
    ]
    judge = "--judge", "tests.support.moves:MovesJudge"
    async with launched(ledger_path, *judge, *TOY, json.dumps(notes), cwd=ROOT) as client:
        found = await eventually(lambda: find(client), lambda found: ids(found) == ["new", "old"])
    assert document(found)["results"][1] == {**notes[0], "text": "[outdated] Ana lives in Lisbon."}


@pytest.mark.slow
async def test_trim_shortens_pages_by_what_the_model_calls_helpful(ledger_path):
    server = "--tool", "find", "--", sys.executable, "-m", "tests.mcp_server.desk_server"
    lengths = []
    async with launched(ledger_path, "--trim", *server, cwd=ROOT) as client:
        for topic in desk.TOPICS * 8:
            found = await find(client, query=desk.question(topic), limit=desk.PAGE)
            lengths.append(document(found)["count"])
            assert len(ids(found)) == lengths[-1]
            await rate(client, found, "helpful", topic)
    assert lengths[0] == desk.PAGE
    assert median(lengths[-len(desk.TOPICS) :]) <= desk.PAGE / 2
