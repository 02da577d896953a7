import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from feedbackbridge import Bridge, Candidate
from feedbackbridge.cli import app
from tests.insights.traffic import HOSTILE, ask, eventful, ids, refused_rating
from tests.support.postgres import PASSWORD, ledger_location, postgres_url  # noqa: F401

PROGRAM = [sys.executable, "-c", "from feedbackbridge.cli import main; main()"]
READERS = [
    ["stats"],
    ["review"],
    ["gaps"],
    ["outbox"],
    ["export"],
    ["report", "-o", "-"],
    ["explain", "msg-1"],
]


@pytest.fixture
def run(ledger_path, monkeypatch, tmp_path):
    monkeypatch.setenv("FEEDBACKBRIDGE_LEDGER", str(ledger_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def invoke(*arguments, status=0, **options):
        result = CliRunner().invoke(app, list(arguments), catch_exceptions=False, **options)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result

    return invoke


@pytest.fixture
def turn(bridge):
    with bridge.turn("msg-1"):
        return ask(bridge)


def test_an_outcome_is_stored_explained_and_retracted(run, bridge, turn):
    receipt = run(
        "outcome",
        "msg-1",
        "STALE",
        "--memory",
        "lisbon",
        "--memory",
        "tea",
        "--rater",
        "kim",
        "--trust",
        "1",
        "--json",
    )
    assert receipt["withheld"] == ["lisbon", "tea"]
    later = ask(bridge)
    assert ids(later) == ["porto", "cat"]
    assert f"{receipt['id']}: stale by kim" in run("explain", later.id).stdout
    [explained] = run("explain", later.id, "--json")["recalls"]
    assert [each["id"] for each in explained["candidates"] if each["withheld"]] == ["lisbon", "tea"]
    assert run("retract", receipt["id"]).stdout.startswith(f"Retracted {receipt['id']}")
    assert ids(ask(bridge)) == ids(turn)


def test_a_correction_finds_what_it_replaces(run, bridge, turn):
    assert (
        "for review"
        in run("correct", "msg-1", "Ana lives in Faro", "--rater", "kim", "--trust", "0.5").stdout
    )
    fix = run("correct", "msg-1", "Ana lives in Faro", "--json")
    assert ("lisbon" in fix["withheld"], fix["write"]) == (True, "skipped")
    assert "lisbon" not in ids(ask(bridge))
    run("retract", fix["id"])
    assert "lisbon" in [each.id for each in bridge.explain(ask(bridge)) if not each.withheld]


@pytest.mark.parametrize(
    ("given", "value"), [("-0.5", -0.5), ("-1", -1), ("true", 1), ("False", -1), ("0", 0)]
)
def test_a_verdict_may_be_a_number_or_a_bool(run, turn, given, value):
    assert run("outcome", turn.id, given, "--json")["value"] == value


@pytest.mark.parametrize(
    ("arguments", "quoted"),
    [
        (["outcome", "msg-1", "great"], "'great'"),
        (["outcome", "msg-1", "7"], "7"),
        (["outcome", "msg-9", "helpful"], "'msg-9'"),
        (["outcome", "msg-1", "wrong", "--memory", "nobody"], "'nobody'"),
        (["outcome", "msg-1", "wrong", "--memroy", "tea"], "--memroy"),
        (["outcome", "msg-1", "--wrong"], "'--wrong'"),
        (["outcome", "msg-1", "wrong", "--trust", "lots"], "'lots'"),
        (["outcome", "msg-1", "\x1b[2J\n"], r"'\x1b[2J\n'"),
        (["retract", "oc_1"], "'oc_1'"),
        (["release", "tea"], "'tea'"),
        (["explain", "rc_1"], "'rc_1'"),
        (["stats", "--days", "-3"], "'-3'"),
        (["stats", "--days", "nan"], "'nan'"),
        (["stats", "--ledger", "mysql://db"], "mysql"),
        (["review", "--limit", "few"], "'few'"),
        (["review", "--done", "nobody"], "'nobody'"),
        (["review", "--hook", "nowhere:hook"], "'nowhere:hook'"),
        (["doctor", "--client", "nowhere:client"], "'nowhere:client'"),
        (["doctor", "--query", "home"], "'home'"),
        (["report", "--output", "no/such/folder.html"], "'no/such/folder.html'"),
        (["report", "--output", "."], "'.'"),
        (["export", "--format", "xml"], "'xml'"),
        (["export", "--output", "ledger.db"], "ledger.db'"),
        (["import", "absent.csv"], "'absent.csv'"),
        (["outbox", "--status", "lost"], "'lost'"),
        (["prune", "--days", "-1"], "'-1'"),
        (["backup", "ledger.db"], "ledger.db'"),
        (["erase", "--scope", ""], "''"),
        (["backup", "-"], "'-'"),
        (["copy", "-"], "'-'"),
        (["report", "--output", "reports/"], "'reports/'"),
        (["outbox", "--retry", "--status", "unknown"], "'unknown'"),
        (["outbox", "--retry", "--id", "99"], "99"),
        (["--ledger", "ledger.db", "stats"], "'--ledger' after the command"),
        (["erase"], "'--scope'"),
        (["statz"], "'statz'"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_mistake_is_one_line_that_quotes_the_value(run, turn, arguments, quoted):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    [line] = result.stderr.splitlines()
    assert result.exit_code in (1, 2)
    assert line.startswith("error: ")
    assert quoted in line


@pytest.mark.parametrize(
    "arguments", [*READERS, ["outcome", "a", "1"], ["rebuild"], ["import", "-"]], ids=str
)
def test_a_mistyped_ledger_is_not_created(run, tmp_path, arguments):
    result = run(*arguments, "--ledger", "typo/ledger.db", status=1, input="target,verdict\na,1\n")
    assert "There is no ledger at 'typo/ledger.db'" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_file_with_no_rows_creates_no_ledger(run, tmp_path):
    run("import", "-", "--ledger", "typo.db", status=1, input="target,verdict\n")
    assert list(tmp_path.iterdir()) == []


def test_a_restore_is_not_put_under_an_earlier_ledgers_journal(run, turn, tmp_path):
    (tmp_path / "lost.db-wal").write_bytes((tmp_path / "ledger.db-wal").read_bytes())
    result = run("import", "-", "--ledger", "lost.db", status=1, input=run("export").stdout)
    assert "lost.db-wal" in result.stderr
    assert not (tmp_path / "lost.db").exists()


def test_done_marks_nothing_unless_each_id_names_one_waiting_memory(run, bridge):
    for scope in ("ana", "bob"):
        bridge.outcome(ask(bridge, scope=scope), "wrong", memory_ids=["tea"])
    bridge.outcome(ask(bridge), "helpful", memory_ids=["porto"])
    assert "--scope" in run("review", "--done", "tea", status=1).stderr
    assert "'porto'" in run("review", "--scope", "ana", "--done", "tea", "--done", "porto", status=1).stderr
    assert run("review", "--json")["totals"]["withheld"] == 2
    run("review", "--scope", "ana", "--done", "tea")
    assert [item["scope"] for item in run("review", "--json")["sections"]["withheld"]] == ["bob"]
    assert run("review", "--scope", "anna").stdout == "Nothing needs a look for the scope 'anna'.\n"


def test_a_hook_may_print_and_its_failure_is_one_line(run, bridge, turn, tmp_path):
    (tmp_path / "my_hooks.py").write_text("def broken(item): item.nope\ndef chatty(item): print(item.text)\n")
    bridge.outcome(turn, "wrong", memory_ids=["tea"])
    assert run("review", "--hook", "my_hooks:chatty", "--json") == []
    [line] = run("review", "--hook", "my_hooks:broken", status=1).stderr.splitlines()
    assert "'my_hooks:broken' raised AttributeError" in line
    assert "my_hooks.py, line 1" in line


def test_doctor_passes_with_warnings_and_fails_on_a_file_that_is_no_ledger(run, tmp_path):
    assert run("doctor", "--json")["checks"][0]["status"] == "warning"
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "notes.txt").write_text("not a database")
    assert "notes.txt" in run("doctor", "--ledger", "notes.txt", status=1).stderr


def test_doctor_and_review_load_code_from_the_current_folder(run, bridge, turn, tmp_path):
    (tmp_path / "my_operations.py").write_text(
        "from feedbackbridge import Bridge\n"
        "from tests.support.toy import Toy, ToyAdapter\n"
        "def client(): return Bridge().wrap(Toy(), adapter=ToyAdapter())\n"
        "def forgive(item): return 'release'\n"
    )
    checkup = run("doctor", "--client", "my_operations:client", "--query", "home", "--scope", "ana", "--json")
    assert (checkup["checks"][-1]["name"], checkup["checks"][-1]["status"]) == ("trial", "ok")
    bridge.outcome(turn, "wrong", memory_ids=["tea"])
    assert "release: tea" in run("review", "--hook", "my_operations:forgive").stdout
    assert "tea" in ids(ask(bridge))


def test_review_lists_marks_and_releases(run, bridge, turn):
    bridge.outcome(turn, "stale", memory_ids=["lisbon", "tea"], rater="ana", reason="moved in May")
    assert "stale by ana" in run("review").stdout
    run("review", "--done", "tea")
    run("release", "lisbon")
    assert run("review").stdout == "Nothing needs a look.\n"
    assert [item["memory_id"] for item in run("review", "--all", "--json")["sections"]["withheld"]] == ["tea"]


def test_a_rater_is_set_aside_and_reinstated(run, bridge, turn):
    receipt = bridge.outcome(turn, "wrong", memory_ids=["lisbon"], rater="kim", trust=1)
    assert run("set-aside", "kim").stdout == "Set aside 1 outcome of 'kim'.\n"
    assert bridge.receipt(receipt).withheld == ()
    assert run("set-aside", "kim", "--undo", "--json") == {"rater": "kim", "outcomes": 1, "set_aside": False}
    assert bridge.receipt(receipt).withheld == ("lisbon",)


def test_stats_says_when_nothing_is_rated(run, turn):
    text = run("stats").stdout
    assert "not enough data" in text
    assert "warning: No recall has been rated" in text
    run("outcome", "msg-1", "helpful")
    assert run("stats", "--days", "1", "--json")["arms"]["ranked"]["rate"] == 1


def test_users_text_stays_text_in_every_output(run, bridge):
    eventful(bridge)
    hostile = ask(bridge, HOSTILE, scope=HOSTILE, source=HOSTILE)
    bridge.outcome(hostile, "helpful", memory_ids=["tea"])
    showing = [["review"], ["gaps"], ["explain", hostile.id], ["erase", "--scope", HOSTILE + "!"]]
    for arguments in [*showing, *READERS, ["export", "--format", "pairs"]]:
        text = run(*arguments).output
        assert all(line.isprintable() for line in text.split("\n")), arguments
        assert arguments not in showing or ("[bold" in text and r"\x1b[2J" in text), arguments
    assert run("gaps", "--json")[0]["queries"] == [HOSTILE]


@pytest.mark.parametrize("move", ["export", "backup", "copy"])
def test_a_ledger_moves_whole(run, bridge, tmp_path, move):
    eventful(bridge)
    log = run("export").stdout
    if move == "export":
        run("import", "-", "--ledger", "new/moved.db", "--dry-run", input=log)
        assert not (tmp_path / "new").exists()
        run("import", "-", "--ledger", "new/moved.db", input=log)
    else:
        run(move, "new/moved.db")
    run("rebuild", "--ledger", "new/moved.db")
    assert run("export", "--ledger", "new/moved.db").stdout == log
    with Bridge(tmp_path / "new/moved.db", strict=True) as moved:
        assert ids(ask(moved)) == ids(ask(bridge))


def test_copy_to_postgresql_keeps_the_password_to_itself(run, bridge, postgres_url):  # noqa: F811
    eventful(bridge)
    printed = run("copy", postgres_url).output + run("doctor", "--ledger", postgres_url).output
    printed += run("stats", "--ledger", f"host=db password={PASSWORD}", status=1).output
    assert PASSWORD not in printed
    assert run("stats", "--ledger", postgres_url, "--json") == run("stats", "--json")


def test_import_says_what_was_new(run, turn, tmp_path):
    (tmp_path / "ratings.csv").write_text("Target;Verdict;Day\nmsg-1;helpful;Monday\n")
    first, second = run("import", "ratings.csv"), run("import", "ratings.csv")
    assert first.stdout == "Imported 1 new outcome from 1 row.\n"
    assert "'Day'" in first.stderr
    assert second.stdout == "Imported 0 new outcomes from 1 row; 1 imported or reported before.\n"
    assert "--weak" in run("export", "--format", "triples").stderr


def test_prune_and_erase(run, bridge, turn):
    bridge.outcome(turn, "helpful")
    ask(bridge)
    assert run("prune", "--json") == {"removed": 0}
    assert run("prune", "--days", "0", "--json") == {"removed": 1}
    exported = json.loads(run("export-user", "ana").stdout)
    assert exported == bridge.export_user("ana")
    assert "Lisbon" in str(exported["memories"])
    assert run("erase", "--scope", "ana", "--dry-run").output.startswith(
        "Would erase the scope 'ana': 1 recall,"
    )
    erased = run("erase", "--scope", "ana", "--json")
    assert (erased["scope"], erased["recalls"], erased["outcomes"], erased["matched"]) == ("ana", 1, 1, True)
    assert "Nothing matched 'ana'" in run("export-user", "ana").stderr
    assert run("erase", "--scope", "anna").output.startswith("Nothing matched 'anna'")
    assert "Lisbon" not in run("export").stdout


def test_outbox_lists_and_retries(run, ledger_path):
    with Bridge(ledger_path, strict=True) as application:
        refused_rating(application)
    assert "400" in run("outbox").stdout
    assert run("outbox", "--retry", "--json") == {"queued": 1}
    assert run("outbox", "--json")["counts"] == {"toy": {"queued": 1}}


@pytest.mark.slow
def test_progress_shows_on_a_terminal_and_stays_out_of_the_data(run, bridge):
    eventful(bridge)
    ours, terminal = pty.openpty()
    with subprocess.Popen(
        [*PROGRAM, "export"], stdout=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"}
    ) as process:
        os.close(terminal)
        data, shown = process.stdout.read(), b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"Exporting" in shown
    assert data.decode() == run("export").stdout


def test_an_id_stays_in_one_piece_on_a_narrow_terminal(run, bridge, monkeypatch):
    memory_id, words = "0b7e6a52-5c1d-4f0e-9a77-3d2c8e91b604", "Ana lives in Lisbon by the river. " * 4
    recall = ask(bridge, candidates=[Candidate(memory_id, words)])
    bridge.outcome(recall, "stale", memory_ids=[memory_id], reason=words)
    monkeypatch.setattr("feedbackbridge.cli._output._PIPE_WIDTH", 80)
    for arguments, heading in ((["review"], "Benefit"), (["explain", recall.id], "Final")):
        printed = run(*arguments).stdout
        assert memory_id in printed and heading in printed
        assert max(map(len, printed.splitlines()[2:])) <= 80


@pytest.mark.slow
def test_an_ascii_terminal_and_a_closed_pipe_give_no_traceback(run, bridge):
    eventful(bridge)
    plain = subprocess.run(
        [*PROGRAM, "review"], capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert (plain.returncode, plain.stderr) == (0, b"")
    with subprocess.Popen([*PROGRAM, "export"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.slow
def test_help_loads_no_sdk():
    code = (
        "import sys; from feedbackbridge.cli import main\n"
        "try: main()\n"
        "finally: print(*sys.modules.keys() & {'mem0', 'mcp', 'psycopg', 'fastembed'}, file=sys.stderr)"
    )
    result = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.strip()) == (0, "")
    assert "outcome" in result.stdout


def test_import_takes_a_mapping_a_scale_and_unknown_turns(run, turn, tmp_path):
    (tmp_path / "scores.json").write_text('[{"for": {"id": "msg-1"}, "n": 0}, {"for": {"id": 9}, "n": 1}]')
    command = ["import", "scores.json", "--column", "target=for.id", "--column", "verdict=n"]
    assert "--scale 0..1" in run(*command, status=1).stderr
    assert "Cannot use --scale '0-1'" in run(*command, "--scale", "0-1", status=1).stderr
    assert "Cannot use --column 'rater'" in run(*command, "--column", "rater", status=1).stderr
    assert "--skip-unknown" in run(*command, "--scale", "-1..1", status=1).stderr
    assert "1 target: '9'" in run(*command, "--scale", "0..1", "--skip-unknown").stderr
    assert run("stats", "--json")["verdicts"] == {"unhelpful": 1}


def test_stats_take_a_scope_and_whole_days(run, turn):
    today = f"{datetime.now(UTC):%Y-%m-%d}"
    assert run("stats", "--scope", "ana", "--since", "2020-01-01", "--until", today, "--json")["recalls"] == 1
    assert run("stats", "--until", f"{today}T00:00+23:00", "--json")["recalls"] == 0
    assert "of the scope 'bob'" in run("stats", "--scope", "bob").stdout
    assert "Learning for default: Off." in run("stats").stdout
    assert "'01/02/2026'" in run("stats", "--since", "01/02/2026", status=1).stderr


@pytest.mark.slow
def test_the_interleaving_verdict_follows_a_rater_who_is_set_aside(run, ledger_location):  # noqa: F811
    def backwards(query, texts):
        return range(len(texts))

    with Bridge(ledger_location, strict=True, interleave=1, reranker=backwards) as bridge:
        recalls = [ask(bridge, k=1) for _ in range(150)]
        for recall in [each for each in recalls if each.items[0].id == "cat"][:30]:
            bridge.outcome(recall, "helpful", memory_ids=["cat"], rater="kim")
    where = ("--ledger", ledger_location)
    for command in (["stats"], ["report", "-o", "-"]):
        assert "better, +100.0 points" in run(*command, *where).stdout.lower()
    for undo, expected in (([], ("not enough data", 0)), (["--undo"], ("better", 30))):
        assert run("set-aside", "kim", *undo, *where, "--json")["outcomes"] == 30
        found = run("stats", *where, "--json")["interleaving"]
        assert (found["conclusion"], found["wins"]) == expected
