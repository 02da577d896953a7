"""Applications, stores and processes that were never meant to meet."""

import shutil
import time
from unittest import mock

import pytest

from feedbackbridge import Bridge, IncompatibleLedgerError, InvalidInputError, UnknownTargetError, insights
from feedbackbridge.adapter import Adapter
from tests.support.toy import ask, order


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.delenv("FEEDBACKBRIDGE_LEDGER")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / "data" / name)

    def enter(name):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / name)

    return enter


def test_two_applications_have_a_default_ledger_each(folders):
    folders("clinic")
    with Bridge() as clinic:
        clinic.outcome(ask(clinic), "wrong", memory_ids=["a"])
    folders("shop")
    with Bridge() as shop:
        assert order(ask(shop)) == "abc"
    folders("clinic")
    with Bridge() as clinic:
        assert order(ask(clinic)) == "bcd"


def test_a_ledger_at_the_earlier_default_place_is_not_passed_over(folders, tmp_path):
    earlier = tmp_path / "data/feedbackbridge/ledger.db"
    with Bridge(earlier) as bridge:
        bridge.outcome(ask(bridge), "wrong", memory_ids=["a"])
    folders("shop")
    with pytest.raises(IncompatibleLedgerError, match="left one at") as refusal:
        Bridge()
    assert str(earlier) in str(refusal.value)
    assert not list((tmp_path / "shop").iterdir())
    shutil.copy(earlier, "feedbackbridge.db")
    with Bridge() as bridge:
        assert order(ask(bridge)) == "bcd"


class Store:
    def __init__(self, address, key="key"):
        self.address, self.key = address, key


class StoreAdapter(Adapter):
    name = "store"

    def handlers(self):
        return {}

    def place(self, client):
        return client.address

    def account(self, client):
        return client.key


def wrap(bridge, client, **options):
    return bridge.wrap(client, adapter=StoreAdapter(), **options)


@pytest.mark.parametrize("other", [Store("staging"), Store("live", key="another")])
def test_a_second_store_needs_a_name(bridge, other):
    wrap(bridge, Store("live"))
    with pytest.raises(InvalidInputError, match="name='store-staging'"):
        wrap(bridge, other)
    assert wrap(bridge, other, name="other").key == other.key
    assert wrap(bridge, Store("live")).address == "live"


def test_the_ledger_knows_its_store_in_any_process_until_told_of_a_move(ledger_location):
    def start(client, **options):
        with Bridge(ledger_location) as bridge:
            wrap(bridge, client, **options)

    start(Store("live"))
    start(Store("live", key="rotated"))
    with pytest.raises(InvalidInputError, match="another store"):
        start(Store("moved"))
    start(Store("moved"), name="store")
    start(Store("moved"))
    with pytest.raises(InvalidInputError, match="another store"):
        start(Store("live"))


def has_turn(bridge):
    try:
        return bool(insights.find_turn(bridge, "old"))
    except UnknownTargetError:
        return False


@pytest.mark.parametrize(("days", "kept"), [(None, True), (365, True), (30, False), ("ledger", False)])
def test_a_passing_process_prunes_by_the_ledgers_period(ledger_location, days, kept):
    with (
        mock.patch("time.time", return_value=time.time() - (40 if days == 30 else 100) * 86_400),
        Bridge(ledger_location, retention_days=days) as application,
        application.turn("old"),
    ):
        ask(application)
    with Bridge(ledger_location) as passing:
        passing.prune()
        assert has_turn(passing) == kept
    with Bridge(ledger_location, retention_days=10) as changed:
        changed.prune()
        assert not has_turn(changed)
