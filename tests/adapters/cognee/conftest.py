import uuid

import pytest

from tests.support import cognee_engine


@pytest.fixture(scope="module")
def engine():
    with cognee_engine.load() as loaded:
        yield loaded


@pytest.fixture(scope="module")
def shared_datasets(engine):
    cognee_engine.seed_shared(engine[0])


@pytest.fixture
def cognee(engine):
    return engine[0]


@pytest.fixture
def models(engine):
    engine[1].reset()
    return engine[1]


@pytest.fixture
def kinds(cognee):
    return cognee.SearchType


@pytest.fixture
def memory(bridge, cognee):
    return bridge.wrap(cognee)


@pytest.fixture
def opted_in(bridge, cognee):
    """Wraps Cognee with the adapter's options."""
    from feedbackbridge_adapters.cognee import CogneeAdapter

    return lambda **options: bridge.wrap(cognee, adapter=CogneeAdapter(**options))


@pytest.fixture
def fresh():
    """A name for a session or a dataset that no other test has used."""
    return f"fresh{uuid.uuid4().hex[:12]}"


def pytest_itemcollected(item):
    if "engine" in item.fixturenames:
        item.add_marker("slow")
    # Cognee and its libraries raise thousands of these about each other.
    for ignored in ("::DeprecationWarning", ":.*`ReadOnly` qualifier"):
        item.add_marker(pytest.mark.filterwarnings(f"ignore{ignored}"))
