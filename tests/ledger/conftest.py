import pytest

from feedbackbridge import Bridge
from feedbackbridge._ledger import database
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401


@pytest.fixture
def bridge(ledger_location):  # noqa: F811
    """Strict, and once on each database. It never prunes by itself."""
    with Bridge(ledger_location, strict=True, retention_days=None) as opened:
        yield opened


@pytest.fixture
def short_waits(monkeypatch):
    monkeypatch.setattr(database, "URGENT_WAIT", 0.2)
    monkeypatch.setattr(database, "PATIENT_WAIT", 0.4)
