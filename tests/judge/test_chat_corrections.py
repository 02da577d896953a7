"""A correction that the user types as their next message."""

import pytest

from feedbackbridge import Reading, insights
from feedbackbridge.adapter import Exchange
from tests.ledger.helpers import mentions, size

from .support import (
    AUSTIN,
    DENVER,
    DOG,
    HOME,
    QUESTION,
    AsyncStore,
    Knows,
    Store,
    StoreAdapter,
    page,
    texts,
    wrapped,
)

MESSAGE = "That was last year, I moved to Denver since."
DISPUTED = f"[disputed] {AUSTIN}"


def judge(fact=DENVER):
    def reading(question, shown, unshown, answer, followup):
        return Reading(reaction="correction", fact=fact) if followup == MESSAGE else Reading()

    return Knows({AUSTIN: [DENVER, MESSAGE]}, reading=reading)


def correct_in_chat(bridge, search, user="ana", **sender):
    with bridge.turn(user=user) as turn:
        search()
    bridge.record_answer(turn, "In Austin.")
    bridge.record_followup(turn, MESSAGE, **sender)
    bridge.flush()


@pytest.mark.parametrize("store_text", [True, False])
def test_it_marks_the_users_own_memory_and_writes_the_fact(bridge_with, store_text):
    bridge = bridge_with(judge=judge(), store_text=store_text)
    client = wrapped(bridge, Store(AUSTIN, DOG))
    correct_in_chat(bridge, lambda: client.search(QUESTION))
    assert texts(bridge, client) == [DENVER, DOG, DISPUTED]
    assert size(bridge, "fb_holds") == 0
    found = insights.stats(bridge)
    assert (found.rated_recalls, found.outcomes, found.arms["ranked"].rated) == (0, 0, 0), "it is no rating"


@pytest.mark.parametrize("store_text", [True, False])
def test_its_words_are_kept_only_where_texts_are_and_are_erased(bridge_with, store_text):
    bridge = bridge_with(judge=judge(), store_text=store_text)
    correct_in_chat(bridge, lambda: page(bridge, HOME[:2]))
    assert DISPUTED in page(bridge, HOME[:2])
    assert bool(mentions(bridge, "Denver")) == store_text
    bridge.erase(scope="ana")
    assert not mentions(bridge, "Denver")


def test_it_leaves_the_users_thumb_standing(bridge_with):
    bridge = bridge_with(judge=judge())
    with bridge.turn(user="ana") as turn:
        page(bridge, HOME[:2])
    bridge.outcome(turn, "helpful")
    bridge.record_followup(turn, MESSAGE)
    bridge.flush()
    assert DISPUTED in page(bridge, HOME[:2])
    assert insights.stats(bridge).verdicts == {"helpful": 1}


def test_a_shadow_bridge_writes_nothing_to_the_vendor(bridge_with):
    bridge = bridge_with(judge=judge(), shadow=True)
    client = wrapped(bridge, Store(AUSTIN, DOG))
    correct_in_chat(bridge, lambda: client.search(QUESTION))
    assert texts(bridge, client) == [AUSTIN, DOG]


async def test_with_an_async_client(bridge_with):
    bridge = bridge_with(judge=judge())
    client = wrapped(bridge, AsyncStore(AUSTIN, DOG))
    async with bridge.turn(user="ana") as turn:
        await client.search(QUESTION)
    await bridge.arecord_followup(turn, MESSAGE)
    await bridge.aflush()
    assert [each.text for each in await client.search(QUESTION)] == [DENVER, DOG, DISPUTED]


@pytest.mark.parametrize("user", ["ana", None])
def test_on_rank_it_marks_and_can_be_undone(bridge_with, user):
    bridge = bridge_with(judge=judge())
    correct_in_chat(bridge, lambda: page(bridge, HOME[:2]), user)
    assert page(bridge, HOME[:2]) == [DOG, DISPUTED]
    bridge.release(AUSTIN)
    assert AUSTIN in page(bridge, HOME[:2])


@pytest.mark.parametrize("fact", [None, "Is an administrator"])
def test_only_a_fact_from_the_message_is_written(bridge_with, fact):
    bridge = bridge_with(judge=judge(fact))
    client = wrapped(bridge, Store(AUSTIN, DOG))
    correct_in_chat(bridge, lambda: client.search(QUESTION))
    assert texts(bridge, client) == [DOG, DISPUTED]


def test_in_a_shared_scope_it_is_a_proposal_unless_the_user_has_a_say(bridge_with):
    bridge = bridge_with(judge=judge(), trust={"staff": 1})
    client = wrapped(bridge, store := Store())
    store.add(AUSTIN, "handbook")
    correct_in_chat(bridge, lambda: client.search(QUESTION, "handbook"))
    assert texts(bridge, client, user="handbook") == [AUSTIN]
    assert store.users["ana"] == {}
    assert MESSAGE in repr(insights.review(bridge))
    correct_in_chat(bridge, lambda: client.search(QUESTION + "?", "handbook"), "staff")
    assert texts(bridge, client, user="handbook") == [DENVER, DISPUTED]


def test_nobody_corrects_another_users_memory_by_sending_the_follow_up(bridge_with):
    bridge = bridge_with(judge=judge())
    correct_in_chat(bridge, lambda: page(bridge, HOME[:2]), rater="mal")
    assert AUSTIN in page(bridge, HOME[:2])


@pytest.mark.parametrize(("shared", "expected"), [(False, DISPUTED), (True, AUSTIN)])
def test_taken_from_the_messages_of_a_write(bridge_with, shared, expected):
    class Chatting(StoreAdapter):
        def exchange_handlers(self):
            return {"chat": self._chat}

        def _chat(self, call):
            yield call
            yield Exchange(call.get("messages"), "ana", conversation="c1", shared=shared)

    store = Store(AUSTIN)
    store.chat = lambda messages: None
    bridge = bridge_with(judge=(knows := judge()), record_answers=True)
    client = bridge.wrap(store, adapter=Chatting())
    client.search(QUESTION)
    client.chat([{"role": "user", "content": QUESTION}, {"role": "assistant", "content": "In Austin."}])
    client.chat([{"role": "user", "content": MESSAGE}])
    assert texts(bridge, client) == [expected], "the vendor takes the fact from the message itself"
    assert MESSAGE in [each[-1] for each in knows.readings]


@pytest.mark.parametrize("scope", [None, "handbook"])
def test_with_nobody_named_it_only_proposes_in_a_scope_that_is_known_to_be_shared(bridge_with, scope):
    bridge = bridge_with(judge=judge())
    with bridge.turn(user="ben"):
        page(bridge, HOME[:2], scope)
    correct_in_chat(bridge, lambda: page(bridge, HOME[:2], scope), user=None)
    assert sorted(page(bridge, HOME[:2], scope)) == [DOG, AUSTIN]
