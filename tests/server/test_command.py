"""`feedbackbridge serve`, as a process."""

import re
import socket

import httpx
import pytest
from typer.testing import CliRunner

from feedbackbridge import Bridge, insights
from feedbackbridge.cli import app
from tests.support.service import running

from .clients import QUESTION, candidates

SEARCH = {"query": QUESTION, "candidates": candidates(), "scope": "ana", "k": 1}


@pytest.mark.slow
def test_with_no_token_set_it_makes_one_and_prints_a_link(ledger_path):
    with (
        running("serve", "--ledger", ledger_path, token=None) as service,
        httpx.Client(trust_env=False) as http,
    ):
        assert service.url.startswith("http://127.0.0.1:")
        assert http.get(service.url).status_code == 401
        link, token = re.search(r"Sign in: (\S+=(\S{32}))", service.printed).groups()
        assert "No searches yet" in http.get(link, follow_redirects=True).text
        http.post(f"{service.url}/v1/rank", json=SEARCH, headers={"authorization": f"Bearer {token}"})
    assert service.process.returncode == 0
    with Bridge(ledger_path) as bridge:
        assert insights.stats(bridge).recalls == 1


def test_a_port_that_is_taken_is_one_clear_error(ledger_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = CliRunner().invoke(
            app, ["serve", "--ledger", str(ledger_path), "--port", str(taken.getsockname()[1])]
        )
    assert ran.exit_code == 1
    assert "Choose another --host or --port" in ran.output


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--bridge", "os:sep"], "is a str, not a Bridge"),
        (["--bridge", "os:sep", "--holdout", "0.1"], "either --bridge or --holdout"),
        (["--client", "nowhere:client"], "Cannot load --client"),
        (["--workers", "0"], "from 1 to 256"),
    ],
)
def test_a_bad_option_is_one_clear_error(arguments, says):
    ran = CliRunner().invoke(app, ["serve", "--port", "0", *arguments])
    assert ran.exit_code
    assert says in ran.output
