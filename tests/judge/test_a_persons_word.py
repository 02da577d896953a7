"""Where a correction meets what the judge or the vendor has concluded."""

import pytest

from feedbackbridge import Reading
from tests.ledger.helpers import mentions

from .support import AUSTIN, BOSTON, DENVER, DOG, QUESTION, Knows, Store, memory, outdated, texts, wrapped

STILL_THERE = "No, that fell through, and I am still in Austin."


def moved(bridge):
    client = wrapped(bridge, Store())
    for text in AUSTIN, DENVER:
        client.add(text)
        bridge.flush()
    with bridge.turn("m1", user="ana"):
        assert texts(bridge, client) == [DENVER, outdated(AUSTIN)]
    return client


def either_way(**options):
    return Knows({AUSTIN: [DENVER, BOSTON], DENVER: [AUSTIN, BOSTON]}, **options)


def test_a_correction_brings_back_an_outdated_fact_until_it_is_undone(bridge_with):
    bridge = bridge_with(judge=either_way())
    client = moved(bridge)
    fix = bridge.correct("m1", AUSTIN, client=client)
    assert (fix.write, texts(bridge, client)) == ("present", [AUSTIN])
    bridge.retract(fix.id)
    assert texts(bridge, client) == [DENVER, outdated(AUSTIN)]


def test_a_correction_in_the_chat_does_too_and_a_later_fact_ends_it_again(bridge_with):
    def reading(question, shown, unshown, answer, followup):
        return Reading(reaction="correction", fact=AUSTIN) if followup else Reading()

    bridge = bridge_with(judge=either_way(reading=reading))
    client = moved(bridge)
    bridge.record_answer("m1", "In Denver.")
    bridge.record_followup("m1", STILL_THERE)
    bridge.flush()
    assert texts(bridge, client) == [AUSTIN, f"[disputed] {DENVER}"]
    client.add(BOSTON)
    bridge.flush()
    assert outdated(AUSTIN) in texts(bridge, client)


def test_a_judge_that_picks_most_of_a_page_withholds_none_of_it(bridge_with):
    others = [DOG, "Is allergic to nuts", "Works as a nurse"]
    bridge = bridge_with(judge=Knows({each: ["Lives in Denver"] for each in (AUSTIN, *others)}))
    client = wrapped(bridge, Store(AUSTIN, *others))
    done = bridge.correct(client.search(QUESTION), "Lives in Denver")
    assert (done.withheld, set(done.demoted)) == ((AUSTIN,), set(others))


def test_a_fact_that_the_vendor_has_superseded_is_written_again(bridge_with):
    class Superseding(Store):
        def search(self, query, user="ana", k=10):
            return [memory(DENVER, 5), memory(AUSTIN, 90, invalidated=True)]

    bridge, store = bridge_with(), Superseding()
    client = wrapped(bridge, store)
    assert (
        bridge.correct(client.search(QUESTION), AUSTIN, memory_ids=[DENVER], client=client).write == "written"
    )
    assert AUSTIN in store.users["ana"]


@pytest.mark.parametrize("store_text", [True, False])
def test_deleting_a_corrected_fact_erases_the_corrections_words(bridge_with, store_text):
    bridge, store = bridge_with(store_text=store_text), Store(AUSTIN)
    client = wrapped(bridge, store)
    bridge.correct(client.search(QUESTION), DENVER, memory_ids=[AUSTIN])
    store.add(DENVER, memory_id="m2")
    client.search(QUESTION)
    client.delete("m2")
    bridge.flush()
    assert (mentions(bridge, "Denver"), texts(bridge, client)) == ([], [])


@pytest.mark.parametrize("rater", ["lee", ""])
def test_a_fact_that_replaces_nothing_reaches_a_shared_scope_only_by_name(bridge_with, rater):
    bridge, store = bridge_with(trust={"lee": 1}), Store(DOG)
    store.add("Refunds take 30 days", "handbook")
    client = wrapped(bridge, store)
    for user in "ana", "ben":
        with bridge.turn(user=user):
            client.search(QUESTION, "handbook")
            client.search(QUESTION, "ana")

    def correct(searched, text, **options):
        return bridge.correct(client.search(QUESTION, searched), text, rater=rater, client=client, **options)

    assert "scope=" in correct("handbook", "My address is 4 Elm Street").error
    assert correct("ana", "My address is 4 Elm Street").write == "written"
    assert correct("handbook", "Parking is free", scope="handbook").write == "written"
    assert list(store.users["handbook"]) == ["Refunds take 30 days", "Parking is free"]
