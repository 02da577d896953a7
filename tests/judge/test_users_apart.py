"""Users whose memories only the application's own filter keeps apart, within one scope or none."""

import pytest

from feedbackbridge import Bridge, Candidate, Reading
from feedbackbridge.adapter import Adapter, Rank
from tests.ledger.helpers import size

from .support import AUSTIN, DENVER, DOG, HOME, QUESTION, Knows, memory, outdated, page, settled

FOUND = {"ana": [memory(AUSTIN, 90), memory(DOG, 60)], "ben": [memory(DENVER, 5), memory("Plays chess", 9)]}


class Customers:
    def search(self, customer):
        return FOUND[customer]


class ByFilter(Adapter):
    name = "customers"

    def handlers(self):
        return {"search": self._search}

    def _search(self, call):
        found = yield call
        shown = yield Rank(QUESTION, found, scope="support", context={"filters": {"customer": call.args[0]}})
        return [shown.marks.get(n, "") + found[n].text for n in shown]


@pytest.mark.parametrize("how", ["no scope", "a filter"])
def test_one_users_fact_never_meets_anothers(bridge_with, how):
    bridge = bridge_with(judge=(judge := Knows()))
    client = bridge.wrap(Customers(), adapter=ByFilter())
    for user in "ana", "ben", "ana":
        with bridge.turn(user=user):
            shown = page(bridge, FOUND[user], None) if how == "no scope" else client.search(user)
        bridge.flush()
    assert shown == [AUSTIN, DOG]
    assert [sorted(each) for each in judge.asked] == [[DOG, AUSTIN], [DENVER, "Plays chess"]]


def test_with_no_scope_only_a_page_that_has_the_replacement_is_marked(bridge_with):
    bridge = bridge_with(judge=Knows())
    assert outdated(AUSTIN) in settled(bridge, HOME, scope=None)
    assert page(bridge, HOME[:2], None) == [AUSTIN, DOG]


def test_erasure_takes_the_readings_of_memories_that_have_no_scope(bridge_with):
    bridge = bridge_with(judge=Knows())
    with bridge.turn(user="ana"):
        settled(bridge, HOME, scope=None)
    assert size(bridge, "fb_readings") == 1
    bridge.erase(scope="ana")
    assert size(bridge, "fb_readings") == 0


def test_what_another_user_keeps_under_a_shared_agent_is_not_read_beside_ones_own(ledger_path):
    calls = []

    class Listening:
        def outdated(self, memories):
            return {}

        def read(self, question, shown, unshown, answer, followup):
            calls.append({*shown, *unshown})
            return Reading()

    under_the_agent = [Candidate("b", "Has diabetes", owner="ben"), Candidate("h", "Refunds take a week")]
    with Bridge(ledger_path, strict=True, judge=Listening()) as bridge:
        with bridge.turn("m1", user="ana"):
            bridge.rank("Refund?", [Candidate("a", "Pays by card")], scope="ana")
            bridge.rank("Refund?", under_the_agent, scope="handbook")
        bridge.record_answer("m1", "A week.")
        bridge.flush()
    assert calls == [{"Pays by card", "Refunds take a week"}, {"Has diabetes"}]
