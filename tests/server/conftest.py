import os
import shutil

import pytest

from feedbackbridge.server import create_app
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401
from tests.support.service import TOKEN

from .clients import Client


@pytest.fixture
def app(bridge):
    return create_app(bridge, token=TOKEN)


@pytest.fixture
def operator(app):
    return Client(app, TOKEN)


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, or set $CHROMIUM to its path."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
