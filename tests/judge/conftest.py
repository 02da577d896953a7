import pytest

from feedbackbridge import Bridge
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401


@pytest.fixture
def bridge_with(ledger_location):  # noqa: F811
    """Opens strict bridges on one ledger, of either database."""
    opened = []

    def open_bridge(**options):
        opened.append(Bridge(ledger_location, **{"strict": True, **options}))
        return opened[-1]

    yield open_bridge
    for each in opened:
        each.close()
