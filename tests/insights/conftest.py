import pytest

from feedbackbridge import Bridge
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401

from .traffic import Clock


@pytest.fixture
def either(ledger_location):  # noqa: F811
    """A bridge on SQLite, then one on PostgreSQL."""
    with Bridge(ledger_location, strict=True, retention_days=None) as opened:
        yield opened


@pytest.fixture
def clock(monkeypatch):
    fake = Clock()
    monkeypatch.setattr("time.time", fake.now)
    return fake


@pytest.fixture
def shrink_pages(monkeypatch):
    """Gives a function after whose call a few rows fill several pages."""

    def shrink(rows):
        for module in ("_ledger.paging", "insights._gaps", "insights._transfer.restore", "insights._votes"):
            monkeypatch.setattr(f"feedbackbridge.{module}.PAGE", rows)

    return shrink
