"""The console in a real browser, and the TypeScript example under Node: `make test-server`."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.service import TOKEN, running

from .clients import QUESTION, candidates

pytestmark = pytest.mark.live

EXAMPLE = Path(__file__).parents[2] / "examples" / "typescript"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def service():
    with running("demo", "--serve") as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, or set $CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, service):
    """Signed in by keyboard. The test fails if a page loads anything from elsewhere, or logs an error."""
    with browser.new_context(base_url=service.url) as context:
        opened, problems = context.new_page(), []
        opened.goto("/")
        opened.on(
            "request", lambda request: request.url.startswith(service.url) or problems.append(request.url)
        )
        opened.on("console", lambda message: message.type == "error" and problems.append(message.text))
        opened.get_by_label("Token").press_sequentially(TOKEN)
        opened.keyboard.press("Enter")
        opened.get_by_role("heading", name="Is it learning?").wait_for()
        yield opened
        assert not problems


def test_a_support_lead_finds_a_turn_withholds_a_memory_and_undoes_it(page, service):
    def search(**more):
        body = {"query": QUESTION, "candidates": candidates(), "scope": "ana", "k": 2, **more}
        headers = {"authorization": f"Bearer {TOKEN}"}
        reply = httpx.post(f"{service.url}/v1/rank", json=body, headers=headers, trust_env=False)
        return [item["id"] for item in reply.json()["items"]]

    assert search(turn="ticket-7") == ["home", "dog"]
    page.get_by_role("link", name="Find").click()
    page.get_by_label("Id or words").fill("ticket-7")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("q=ticket-7"))
    page.get_by_role("link", name=QUESTION).click()
    page.get_by_role("listitem").filter(has_text="Lisbon").get_by_role("button", name="Withhold").click()
    page.get_by_role("status").filter(has_text="Withheld.").wait_for()
    assert search() == ["dog", "job"]

    # The notice's button has the focus, so one key undoes it.
    page.locator("button:focus", has_text="Undo").wait_for()
    page.keyboard.press("Enter")
    page.get_by_role("status").filter(has_text="Undone.").wait_for()
    assert search() == ["home", "dog"]


def test_each_page_fits_a_phone_and_says_that_its_traffic_is_simulated(page):
    page.set_viewport_size(PHONE)
    memory = "/memory?id=handbook-1&scope=handbook&source=shop-memory"
    for path in [
        "/",
        "/review",
        "/find",
        "/turn?id=msg-900",
        "/user?scope=ana",
        memory,
        "/gaps",
        "/erase?scope=ana",
    ]:
        assert page.goto(path).ok, path
        assert page.get_by_text("Simulated traffic").is_visible(), path
        assert page.locator("html").evaluate("page => page.scrollWidth") <= PHONE["width"], path


def test_the_typescript_example_runs(service):
    environment = os.environ | {"FEEDBACKBRIDGE_URL": service.url, "FEEDBACKBRIDGE_TOKEN": TOKEN}
    ran = subprocess.run(
        ["npm", "start"], cwd=EXAMPLE, env=environment, capture_output=True, text=True, timeout=300
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "thumb stored: helpful" in ran.stdout
