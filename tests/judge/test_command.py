"""--judge, with the real OpenAI client over HTTP. The server is a stand-in that speaks chat completions."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from typer.testing import CliRunner

from feedbackbridge import Bridge, insights
from feedbackbridge.cli import app
from tests.ledger.helpers import eventually, mentions, size
from tests.support.service import TOKEN, running

from .support import AUSTIN, DENVER, DOG, HOME, QUESTION, outdated, page

KEY = "sk-for-tests-only"
ENDS_THE_FIRST = '{"replaced": {"1": 2}, "expires": {}}'


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        reply = self.server.reply(body["messages"][-1]["content"])
        status = reply if isinstance(reply, int) else 200
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
        payload = {"choices": [choice]} if status == 200 else {"error": {"message": f"Bad key {KEY}"}}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(payload).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def models(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Completions) as server:
        server.requests, server.reply = [], lambda prompt: ENDS_THE_FIRST
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def run(ledger_path):
    return lambda *arguments: CliRunner().invoke(app, [*arguments, "--ledger", str(ledger_path)])


def ranked(service):
    found = [{"id": each.id, "text": each.text, "created_at": each.created_at.isoformat()} for each in HOME]
    reply = httpx.post(
        f"{service.url}/v1/rank",
        json={"query": QUESTION, "scope": "ana", "candidates": found},
        headers={"authorization": f"Bearer {TOKEN}"},
        trust_env=False,
        timeout=60,
    )
    return [item["text"] for item in reply.raise_for_status().json()["items"]]


@pytest.mark.slow
@pytest.mark.external
def test_the_service_marks_what_the_model_finds_after_an_outage(models, ledger_path, run):
    replies = iter([503, '{"replaced": {"1": 3}}'])
    models.reply = lambda prompt: next(replies)
    with running("serve", "--ledger", ledger_path, "--judge", "openai:llama3:8b") as service:
        assert ranked(service) == [AUSTIN, DOG, DENVER]
        eventually(lambda: ranked(service) == [DENVER, DOG, outdated(AUSTIN)])
    sent = [(path, key, body["model"]) for path, key, body in models.requests]
    assert sent == [("/v1/chat/completions", f"Bearer {KEY}", "llama3:8b")] * 2
    assert "The judge: 2 calls with" in run("stats").output


@pytest.mark.external
def test_correct_withholds_what_the_model_picks(models, bridge, run):
    recall = bridge.rank(QUESTION, HOME[:1], scope="ana")
    ran = run("correct", recall.id, "We are in Colorado these days", "--judge", "openai:any", "--json")
    assert json.loads(ran.output)["withheld"] == [AUSTIN]


@pytest.mark.external
@pytest.mark.parametrize(
    ("reply", "status", "says"),
    [
        (ENDS_THE_FIRST, "ok", "It saw"),
        ("{}", "failed", "more capable model"),
        ("Sure! Let me see.", "failed", "not in the form asked for"),
        (None, "failed", "must return a string"),
        (401, "failed", "HTTP 401"),
    ],
)
def test_doctor_tries_the_judge(models, run, reply, status, says):
    models.reply = lambda prompt: reply
    ran = run("doctor", "--judge", "openai:any", "--json")
    [check] = [each for each in json.loads(ran.stdout)["checks"] if each["name"] == "judge trial"]
    assert (check["status"], ran.exit_code, len(models.requests)) == (status, int(status != "ok"), 1)
    assert says in check["detail"]
    assert KEY not in ran.output


@pytest.mark.external
def test_a_local_server_needs_no_key(models, run, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert run("doctor", "--judge", "openai:any").exit_code == 0


def ask(prompt):
    return ENDS_THE_FIRST


def make():
    return ask


class Own:
    def outdated(self, memories):
        return {0: 1}

    def read(self, *texts):
        raise NotImplementedError


own = Own()


@pytest.mark.parametrize("name", ["ask", "make", "Own", "own"])
def test_a_judge_by_its_name(run, name):
    assert run("doctor", "--judge", f"{__name__}:{name}").exit_code == 0


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["doctor"], ["correct", "t1", "A fact"]])
@pytest.mark.parametrize(
    ("reference", "url", "says"),
    [
        ("gpt-4o", "", "MODULE:NAME or openai:MODEL"),
        ("nowhere:judge", "", "Cannot load --judge"),
        ("os:sep", "", "judge must be"),
        ("openai:", "", "names no model"),
        ("openai:any", "", "needs $OPENAI_API_KEY"),
        ("openai:any", "no-scheme", "must start with http"),
    ],
)
def test_a_bad_judge_is_one_clear_error(bridge, run, monkeypatch, command, reference, url, says):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    ran = run(*command, "--judge", reference)
    assert ran.exit_code == 1
    assert says in ran.output


@pytest.mark.live
def test_a_small_real_model_rambles_and_does_no_harm(models, ledger_path):
    from feedbackbridge.cli._loading import load_judge
    from tests.support.small_model import SmallModel

    model, replies = SmallModel(most_tokens=24), []
    models.reply = lambda prompt: replies.append(model(prompt)) or replies[-1]
    with Bridge(ledger_path, judge=load_judge("openai:smollm2"), strict=True) as bridge:
        with bridge.turn(user="ana") as turn:
            page(bridge)
        bridge.flush(120)
        bridge.record_answer(turn, "You have a beagle, and you moved to Denver.")
        bridge.flush(120)
        bridge.record_followup(turn, "And what is the weather like there?")
        bridge.flush(120)
        assert {DENVER, DOG} <= {*page(bridge)}
        assert (len(replies), insights.stats(bridge).judge.calls, size(bridge, "fb_holds")) == (3, 3, 0)
        assert not mentions(bridge, KEY)
