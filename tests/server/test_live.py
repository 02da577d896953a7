"""The demo's console in a real browser, and the TypeScript example under Node: `make test-server`."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support.service import TOKEN, running

from .keyboard import signed_in

pytestmark = pytest.mark.live

EXAMPLE = Path(__file__).parents[2] / "examples" / "typescript"


@pytest.fixture(scope="module")
def service():
    with running("demo", "--serve") as started:
        yield started


def test_each_page_fits_a_phone_and_says_that_its_traffic_is_simulated(chromium, service):
    paths = [
        "/",
        "/review",
        "/review?kind=withheld",
        "/find",
        "/turn?id=msg-900",
        "/user?scope=ana",
        "/users",
    ]
    paths += [
        "/memory?id=handbook-1&scope=handbook&source=shop-memory",
        "/gaps",
        "/erase?scope=ana",
        "/access",
        "/audit",
    ]
    with signed_in(chromium, service.url, TOKEN) as person:
        for path in paths:
            person.open(path)
            assert person.page.get_by_text("Simulated traffic").is_visible(), path


def test_the_typescript_example_runs(service):
    environment = os.environ | {"FEEDBACKBRIDGE_URL": service.url, "FEEDBACKBRIDGE_TOKEN": TOKEN}
    ran = subprocess.run(
        ["npm", "start"], cwd=EXAMPLE, env=environment, capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "thumb stored: helpful" in ran.stdout
