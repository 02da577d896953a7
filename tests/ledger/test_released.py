"""What a released ledger and its exported log had learned still holds, on both databases."""

import gzip
import json
import struct

import pytest

from feedbackbridge import Bridge, Candidate, insights
from feedbackbridge._learning.model import PARAMETERS
from feedbackbridge._learning.released import _FIRST_NAMES
from feedbackbridge._learning.state import read_summary
from tests.fixtures.make_trained_v1 import EXPECTED, LEDGER, LOG, QUESTIONS, candidates, reworded_orders
from tests.forwarding.shelf import Shelf, ShelfServer, wrap

from .helpers import rows

ANSWERS = {query: memory_id for memory_id, (_, query) in QUESTIONS.items()}


@pytest.fixture
def upgraded(tmp_path, bridge, ledger_location):
    """The released file, copied into a ledger of each database."""
    (tmp_path / "released.db").write_bytes(gzip.decompress(LEDGER.read_bytes()))
    with Bridge(tmp_path / "released.db", strict=True, retention_days=None) as released:
        released._ledger.copy_to(bridge._ledger)
    with Bridge(ledger_location, strict=True, retention_days=None) as reopened:
        yield reopened


def assert_learned(bridge):
    orders = reworded_orders(bridge)
    assert {query: order[0] for query, order in orders.items()} == ANSWERS
    assert all("old-phone" not in order and {"parking", "hours"} <= set(order) for order in orders.values())
    assert bridge.explain(bridge.rank("Hello", candidates(0), scope="new")).recalls[0].confidence > 0.9


def test_reworded_queries_get_the_released_answer_from_the_released_weights(upgraded):
    # Texts and queries are compared differently now, which reorders the unlikely candidates.
    released = json.loads(EXPECTED.read_text("utf-8"))
    assert [order[0] for order in reworded_orders(upgraded).values()] == [
        order[0] for order in released.values()
    ]
    state = max((bytes(state) for (state,) in rows(upgraded, "SELECT state FROM fb_blends")), key=len)
    served = dict(zip([each.name for each in PARAMETERS], read_summary(state).weights, strict=True))
    assert [served[name] for name in _FIRST_NAMES] == pytest.approx(struct.unpack_from("<18d", state))


def test_old_recalls_can_be_explained_rated_and_rebuilt(upgraded):
    assert any(each.terms["similar successes"] > 0 for each in upgraded.explain("turn 119"))
    upgraded.outcome("turn 118", True, rater="late")
    assert_learned(upgraded)
    upgraded.rebuild()
    assert_learned(upgraded)


def test_a_pending_forward_is_delivered(upgraded):
    with ShelfServer() as server:
        wrap(upgraded, Shelf(server.url))
        upgraded.flush()
    assert server.said == [("m2", "helpful")]


def test_the_released_log_is_restored(bridge):
    insights.import_file(bridge, LOG)
    assert_learned(bridge)
    assert [item.correction for item in insights.review(bridge).sections["withheld"]] == ["Call 555 0199."]


def test_a_released_hold_reaches_copies_and_rewordings(upgraded):
    [false] = [each for each in candidates(0) if each.id == "old-phone"]
    [hold] = insights.review(upgraded).sections["withheld"]
    offered = [
        Candidate("copy", f"“{false.text}”"),
        Candidate("again", f"So: {false.text}"),
        Candidate("other", "Hello"),
    ]
    assert [each.id for each in upgraded.rank("Anything", offered, scope=hold.scope).items] == [
        "other",
        "again",
    ]
