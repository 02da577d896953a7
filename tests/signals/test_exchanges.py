"""`record_answers=True`: which search the messages that an agent writes back are matched to."""

import pytest

from feedbackbridge import Bridge, InvalidInputError, LimitExceededError
from feedbackbridge.adapter import Adapter, Exchange, Invoke
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401

from .support import ANSWER, CORRECTION, FACTS, QUESTION, reactions, show, stored

HOME = [FACTS["home"]]


class Chat:
    def add(self, messages, scope, **options):
        return "added"


class ChatAdapter(Adapter):
    name = "default"

    def handlers(self):
        return {}

    def exchange_handlers(self):
        return {"add": self._add}

    def remember(self, client, messages, scope):
        yield Invoke(client.add, messages, scope)

    def _add(self, call):
        result = yield call
        yield Exchange(*call.args, **call.kwargs)
        return result


def user(text=QUESTION):
    return {"role": "user", "content": text}


def assistant(text=ANSWER):
    return {"role": "assistant", "content": text}


@pytest.fixture(params=[True, False], ids=["text stored", "text not stored"])
def bridge(request, bridge_with):
    return bridge_with(record_answers=True, store_text=request.param)


@pytest.fixture
def add(bridge):
    return bridge.wrap(Chat(), adapter=ChatAdapter()).add


def answered(bridge, *recalls):
    return [stored(bridge, each) is not None for each in recalls]


def test_nothing_is_read_unless_asked_for(bridge_with):
    bridge = bridge_with()
    recall, chat = show(bridge), bridge.wrap(Chat(), adapter=ChatAdapter())
    chat.add([user(), assistant()], "ana")
    bridge.remember(chat, [user(), assistant()], scope="ana")
    assert answered(bridge, recall) == [False]


def test_the_option_is_a_switch(ledger_path):
    with pytest.raises(InvalidInputError, match="record_answers"):
        Bridge(ledger_path, record_answers="false")


def test_another_process_may_have_searched(ledger_location):  # noqa: F811
    with (
        Bridge(ledger_location, strict=True) as first,
        Bridge(ledger_location, strict=True, record_answers=True) as second,
    ):
        with first.turn("msg-1"):
            show(first)
        add = second.wrap(Chat(), adapter=ChatAdapter()).add
        assert add([user(), assistant()], "ana") == "added"
        add([user(CORRECTION)], "ana")
        assert (stored(first, "msg-1"), reactions(first, "msg-1")) == (HOME, {"correction"})


def test_each_answer_finds_its_own_question_and_user(bridge, add):
    first, second, bobs = show(bridge), show(bridge, "What is her job?"), show(bridge, scope="bob")
    add([user(), assistant()], "ana")
    assert answered(bridge, first, second, bobs) == [True, False, False]
    add([user(), assistant()], "carla")
    assert answered(bridge, second, bobs) == [False, False]


def test_a_rewritten_query_is_matched_and_an_unrelated_exchange_is_not(bridge, add):
    recall = show(bridge, "Ana home city")
    add([user("Tell me a joke."), assistant("Why did the chicken cross the road?")], "ana")
    assert answered(bridge, recall) == [False]
    add([user("Which city is Ana in?"), assistant()], "ana")
    assert answered(bridge, recall) == [True]


@pytest.mark.parametrize("inside", [True, False])
def test_the_answer_covers_every_search_of_its_turn(bridge, add, inside):
    with bridge.turn(user="ana"):
        recalls = show(bridge), show(bridge, "moving allowance", scope="handbook")
        if inside:
            add([user("Tell me, please."), assistant()], "ana")
    if not inside:
        add([user(), assistant()], "ana")
    assert answered(bridge, *recalls) == [True, True]


def test_a_turn_never_takes_another_users_answer(bridge, add):
    with bridge.turn():
        bobs = show(bridge, scope="bob")
        add([user(), assistant()], "ana")
        anas = show(bridge, "What is her job?")
        add([user("What is her job?"), assistant("A nurse.")], "ana")
    assert answered(bridge, bobs, anas) == [False, True]


def test_a_shared_scope_is_matched_only_where_that_is_certain(bridge, add):
    recalls = []
    for name in ("ana", "bob"):
        with bridge.turn(user=name):
            recalls.append(show(bridge, scope="handbook"))
    add([user(), assistant()], "handbook", shared=True)
    add([assistant()], "handbook", shared=True)
    assert answered(bridge, *recalls) == [False, False]
    add([user(), assistant()], "ana")
    assert answered(bridge, *recalls) == [True, False]
    add([user(CORRECTION)], "handbook", shared=True)
    assert reactions(bridge, recalls[0]) == set()


@pytest.mark.parametrize("style", ["pairs", "one by one", "whole history"])
def test_the_next_message_is_the_followup(bridge, add, style):
    history, recalls = [], []
    for question, answer in [(QUESTION, ANSWER), (CORRECTION, "Noted."), ("Thanks!", "You are welcome.")]:
        if style == "one by one":
            add([user(question)], "ana")
        recalls.append(show(bridge, question))
        history += [user(question), assistant(answer)]
        add({"pairs": history[-2:], "one by one": history[-1:], "whole history": history}[style], "ana")
    assert answered(bridge, *recalls) == [True] * 3
    assert [reactions(bridge, each) for each in recalls] == [{"correction"}, {"positive"}, set()]


def test_a_followup_stays_in_its_conversation(bridge, add):
    recall = show(bridge)
    add([user(), assistant()], "ana", conversation="first")
    add([user("That's wrong.")], "ana", conversation="second")
    add([user("That's wrong.")], "bob", conversation="first")
    assert reactions(bridge, recall) == set()
    add([user(CORRECTION)], "ana", conversation="first")
    assert reactions(bridge, recall) == {"correction"}


def test_a_regenerated_answer_replaces_the_first(bridge_with):
    bridge = bridge_with(record_answers=True)
    recall, add = show(bridge), bridge.wrap(Chat(), adapter=ChatAdapter()).add
    add([user(), assistant("She is a nurse.")], "ana")
    add([user(), assistant([{"type": "image_url"}, {"type": "text", "text": ANSWER}]), "odd"], "ana")
    assert stored(bridge, recall) == HOME


async def test_remember_records_once(bridge):
    chat = bridge.wrap(Chat(), adapter=ChatAdapter())
    older, newer = show(bridge), show(bridge)
    bridge.remember(chat, [user(), assistant()], scope="ana")
    assert answered(bridge, older, newer) == [False, True]
    await bridge.aremember(chat, [user(CORRECTION)], scope="ana")
    assert reactions(bridge, newer) == {"correction"}


@pytest.mark.parametrize("strict", [False, True])
def test_a_failure_to_record_fails_the_write_only_under_strict(bridge_with, caplog, strict):
    bridge = bridge_with(record_answers=True, strict=strict)
    show(bridge)
    add, messages = bridge.wrap(Chat(), adapter=ChatAdapter()).add, [user(), assistant("x" * 100_001)]
    if strict:
        with pytest.raises(LimitExceededError):
            add(messages, "ana")
    else:
        assert add(messages, "ana") == "added"
        assert "Could not record an answer" in caplog.text


def test_the_open_turn_says_who_is_writing(bridge, add):
    """The scope need not be named after the user: Zep 4's is a graph's id, and Letta's an agent's."""
    with bridge.turn(user="ana"):
        recall = show(bridge, scope="agent-1")
    with bridge.turn(user="bob"):
        add([user(), assistant()], "agent-1")
    assert answered(bridge, recall) == [False]
    with bridge.turn(user="ana"):
        add([assistant()], "agent-1")
    for name, expected in [("bob", set()), ("ana", {"correction"})]:
        with bridge.turn(user=name):
            add([user(CORRECTION)], "agent-1")
        assert reactions(bridge, recall) == expected


def test_two_messages_without_words_are_not_one_question(bridge, add):
    recall = show(bridge, "👍", scope="helpdesk")
    add([user("🎉"), assistant()], "helpdesk", shared=True)
    assert answered(bridge, recall) == [False]
    add([user("👍"), assistant()], "helpdesk", shared=True)
    assert answered(bridge, recall) == [True]


@pytest.mark.parametrize("inside", [True, False])
def test_one_query_to_two_users_scopes_keeps_their_messages_apart(bridge, add, inside):
    with bridge.turn():
        anas, bobs = show(bridge), show(bridge, scope="bob")
        if inside:
            add([user(), assistant()], "ana")
    if not inside:
        add([user(), assistant()], "ana")
    assert answered(bridge, anas, bobs) == [True, False]
    add([user(), assistant()], "bob")
    add([user(CORRECTION)], "ana")
    assert (reactions(bridge, anas), reactions(bridge, bobs)) == ({"correction"}, set())


@pytest.mark.parametrize("shared", [True, False])
def test_an_unknown_writer_never_answers_a_users_turn_in_a_scope_that_others_use(bridge, add, shared):
    with bridge.turn(user="ana"):
        anas = show(bridge, scope="bot")
    with bridge.turn(user="bob"):
        show(bridge, "Something else?", scope="bobs-chat" if shared else "bot")
    add([user(), assistant()], "bot", shared=shared)
    assert answered(bridge, anas) == [False]


def test_a_user_never_answers_a_strangers_search_of_a_shared_scope(bridge, add):
    strangers = show(bridge, scope="bot")
    with bridge.turn(user="bob"):
        add([user(), assistant()], "bot", shared=True)
    assert answered(bridge, strangers) == [False]


def test_users_who_share_a_turn_id_get_their_own_answers(bridge, add):
    recalls = []
    for name in ("ana", "bob"):
        with bridge.turn(1, user=name):
            recalls.append(show(bridge, scope="bot"))
    with bridge.turn(1, user="ana"):
        add([user(), assistant()], "bot", shared=True)
    assert answered(bridge, *recalls) == [True, False]


def test_two_turns_that_wait_on_one_question_are_answered_only_from_inside(bridge, add):
    recalls = []
    for number in (1, 2):
        with bridge.turn(number, user="ana"):
            recalls.append(show(bridge))
    add([user(), assistant()], "ana")
    assert answered(bridge, *recalls) == [False, False]
    with bridge.turn(2, user="ana"):
        add([user(), assistant()], "ana")
        add([user(), assistant("Regenerated. " + ANSWER)], "ana")
    assert answered(bridge, *recalls) == [False, True]


CHECKING = {"type": "text", "text": "Let me check whether she is a nurse."}


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "human", "content": QUESTION}, {"role": "ai", "content": ANSWER}],
        [{"type": "human", "content": QUESTION}, {"type": "ai", "content": [ANSWER]}],
        [user({"type": "text", "text": QUESTION}), assistant({"type": "text", "text": ANSWER})],
        [user(), assistant(ANSWER), assistant("Anything else?")],
        [user(), assistant([CHECKING]), assistant([{"type": "tool-call"}]), assistant()],
        [user(), assistant([CHECKING, {"type": "tool_use"}]), user([{"type": "tool_result"}]), assistant()],
        [user(), assistant([{**CHECKING, "type": "reasoning"}, {"type": "text", "text": ANSWER}])],
    ],
)
def test_the_answer_is_found_in_each_providers_messages(bridge_with, messages):
    bridge = bridge_with(record_answers=True)
    recall = show(bridge)
    bridge.wrap(Chat(), adapter=ChatAdapter()).add(messages, "ana")
    assert stored(bridge, recall) == HOME


def test_what_is_said_before_a_tool_call_is_no_answer(bridge, add):
    recall = show(bridge)
    add([user(), assistant([CHECKING, {"type": "tool_use"}])], "ana")
    assert answered(bridge, recall) == [False]


def test_remember_hands_the_vendor_plain_text(bridge):
    client, written = Chat(), []
    client.add = lambda messages, scope: written.extend(messages)
    chat = bridge.wrap(client, adapter=ChatAdapter())
    parts = [{"type": "text", "text": QUESTION}, {"type": "image_url"}]
    bridge.remember(chat, [{"role": "human", "content": parts}, assistant(None), assistant()], scope="ana")
    assert written == [user(), assistant()]
    with pytest.raises(InvalidInputError, match="a list of parts"):
        bridge.remember(chat, [user(7)], scope="ana")
