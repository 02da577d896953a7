"""Mem0's own Python and npm clients, changed only in their host, against the `proxy` command.

The upstream is real open-source Mem0 behind a stand-in for the hosted routes. No hosted service is called.
`make test-proxy` installs the npm client, and runs its case.
"""

import json
import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

from tests.support.mem0_on_engine import KEY, Mem0OnEngine
from tests.support.proxying import ROOT, proxying
from tests.support.service import TOKEN, running

from .conftest import eventually
from .moves import LISBON, NURSE, PORTO

WHERE = "Where does Ana live?"
_JS_NAMES = {"delete_users": "deleteUsers", "user_id": "userId", "memory_id": "memoryId", "top_k": "topK"}


@contextmanager
def python_client(host):
    from mem0 import MemoryClient

    client = MemoryClient(api_key=KEY, host=host)
    yield lambda method, *args, **options: getattr(client, method)(*args, **options)


@contextmanager
def npm_client(host):
    def call(method, *args, **options):
        options = {_JS_NAMES.get(name, name): value for name, value in options.items()}
        print(json.dumps([_JS_NAMES.get(method, method), *args, options]), file=node.stdin, flush=True)
        return json.loads(node.stdout.readline())

    # Only this spelling turns the npm client's telemetry off.
    settings = {"MEM0_TELEMETRY": "false", "NODE_PATH": str(ROOT / ".servers/mem0-npm/node_modules")}
    command = ["node", Path(__file__).with_name("npm_client.cjs"), host, KEY]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | settings, text=True, **pipes) as node:
        yield call


@pytest.mark.slow
@pytest.mark.parametrize("client", [python_client, pytest.param(npm_client, marks=pytest.mark.live)])
def test_a_user_s_life_through_the_proxy(client, mem0, ledger_path):
    def remember(text, user="ana"):
        return call("add", [{"role": "user", "content": text}], user_id=user, infer=False)["results"][0]["id"]

    def search(query, user="ana", **options):
        found = call("search", query, filters={"user_id": user}, **options)
        recall_ids.append(found.get("recall_id") or found["recallId"])
        return [hit["memory"] for hit in found["results"]]

    def ledger():
        with closing(sqlite3.connect(ledger_path)) as connection:
            return "\n".join(connection.iterdump())

    recall_ids = []
    options = ("--ledger", ledger_path, "--record-answers", "--trim", "--judge", "tests.proxy.moves:Moves")
    with Mem0OnEngine(mem0) as upstream, proxying(upstream.url, *options) as proxy, client(proxy.url) as call:
        remember(LISBON)
        nurse = remember(NURSE)
        remember("Ben keeps bees.", "ben")
        assert search(WHERE) == [LISBON, NURSE]
        assert search("Who keeps bees?", "ben") == ["Ben keeps bees."]

        # A newer fact marks the one that it ends, and the vendor's own text stays as it was.
        remember(PORTO)
        eventually(lambda: search(WHERE) == [PORTO, NURSE, f"[outdated] {LISBON}"])
        assert LISBON in [hit["memory"] for hit in mem0.get_all(filters={"user_id": "ana"})["results"]]

        # The messages of `add` are the answer.
        assert search("What is Ana's job?", top_k=1) == [NURSE]
        chat = [
            {"role": "user", "content": "What is Ana's job?"},
            {"role": "assistant", "content": "Nursing."},
        ]
        assert call("add", chat, user_id="ana")["status"] == "PENDING"
        eventually(lambda: "Nursing." in ledger())

        assert call("feedback", memory_id=nurse, feedback="VERY_NEGATIVE")["feedback"] == "VERY_NEGATIVE"
        assert NURSE not in search("Is Ana a nurse?")

        # The console runs beside it, on the same ledger.
        asked = {"target": recall_ids[-1]}
        with running("serve", "--ledger", ledger_path) as console:
            operator = {"Authorization": f"Bearer {TOKEN}"}
            found = httpx.get(
                f"{console.url}/v1/explanation", params=asked, headers=operator, trust_env=False
            )
            assert PORTO in found.raise_for_status().text

        call("delete_users", user_id="ana")
        assert mem0.get_all(filters={"user_id": "ana"})["results"] == []
        assert [word for word in ("Ana", "Nursing", KEY, "Ben keeps") if word in ledger()] == ["Ben keeps"]
    assert len(upstream.received("/v1/feedback/")) == 1
    assert proxy.process.returncode == 0
