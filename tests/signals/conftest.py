import pytest

from feedbackbridge import Bridge


@pytest.fixture
def bridge_with(ledger_path):
    """Opens strict bridges on one ledger."""
    opened = []

    def open_bridge(**options):
        opened.append(Bridge(ledger_path, **{"strict": True, **options}))
        return opened[-1]

    yield open_bridge
    for each in opened:
        each.close()
