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
