import pytest

from feedbackbridge import InvalidInputError, LimitExceededError, UnknownTargetError, insights
from tests.support.toy import dump

from .support import ANSWER, CORRECTION, FACTS, QUESTION, reactions, show, stored


def test_an_answer_is_read_across_all_searches_of_a_turn(bridge):
    with bridge.turn("msg-1"):
        show(bridge)
        show(bridge, facts={"rule": "Parcels to Lisbon ship on Tuesdays by courier."}, scope="handbook")
    answer = "Ana works as a nurse. Parcels ship on Tuesdays by courier."
    assert bridge.record_answer("msg-1", answer).used == ("job", "rule")
    assert len(stored(bridge, "msg-1")) == 2


def test_a_memory_that_was_not_shown_is_never_used(bridge):
    assert bridge.record_answer(show(bridge, k=1), ANSWER).used == ()


def test_the_same_answer_counts_once_and_a_regenerated_one_replaces_it(bridge):
    recall = show(bridge)
    bridge.record_answer(recall, ANSWER)
    before = dump(bridge)
    assert bridge.record_answer(recall, ANSWER).used == ("home",)
    assert dump(bridge) == before
    bridge.record_answer(recall, "I only know that she is a nurse.")
    assert stored(bridge, recall) == [FACTS["job"]]


def test_another_bridge_on_the_ledger_can_record(bridge, bridge_with):
    recall = show(bridge)
    assert bridge_with().record_answer(recall.id, ANSWER).used == ("home",)
    assert bridge_with().record_followup(recall.id, CORRECTION).reaction == "correction"
    assert reactions(bridge, recall) == {"correction"}


def test_a_followup_is_read_in_the_light_of_its_answer(bridge):
    asked, told = show(bridge), show(bridge)
    bridge.record_answer(asked, "Shall I look that up?")
    bridge.record_answer(told, ANSWER)
    assert bridge.record_followup(asked, "No.").reaction is None
    assert bridge.record_followup(told, "No.").reaction == "negative"


def test_a_correction_goes_to_the_review_queue_with_its_question_and_answer(bridge):
    recall = show(bridge)
    bridge.record_answer(recall, ANSWER)
    bridge.record_followup(recall, CORRECTION)
    [item] = insights.review(bridge, "followup")
    assert (item.question, item.answer, item.correction) == (QUESTION, ANSWER, CORRECTION)


def test_a_signal_never_withholds(bridge):
    recall = show(bridge)
    bridge.record_answer(recall, ANSWER)
    bridge.record_followup(recall, CORRECTION)
    assert "home" in [item.id for item in show(bridge).items]


async def test_the_async_twins(bridge):
    recall = show(bridge)
    assert (await bridge.arecord_answer(recall, ANSWER)).used == ("home",)
    assert (await bridge.arecord_followup(recall, "Thanks!")).reaction == "positive"


@pytest.mark.parametrize("method", ["record_answer", "record_followup"])
def test_bad_or_empty_input_writes_nothing(bridge, method):
    recall, record = show(bridge), getattr(bridge, method)
    before = dump(bridge)
    with pytest.raises(InvalidInputError, match="must be a string"):
        record(recall, {"content": ANSWER})
    with pytest.raises(LimitExceededError, match="100,000"):
        record(recall, "x" * 100_001)
    with pytest.raises(UnknownTargetError):
        record("no-such-turn", ANSWER)
    record(recall, " \n")
    assert dump(bridge) == before


def test_any_text_can_be_recorded(bridge):
    recall, odd = show(bridge), "\0 \ud800 '); DROP TABLE fb_signals; -- "
    assert bridge.record_answer(recall, ANSWER + odd).used == ("home",)
    assert bridge.record_followup(recall, CORRECTION + odd).reaction == "correction"


def test_without_stored_text_the_searching_process_still_reads_answers(bridge_with):
    bridge = bridge_with(store_text=False)
    recall = show(bridge)
    assert bridge.record_answer(recall, ANSWER).used == ("home",)
    assert bridge.record_followup(recall, "No, Porto.").reaction == "correction"
    assert not any(word in repr(dump(bridge)) for word in ("Lisbon", "Porto", QUESTION))


def test_without_stored_text_another_process_has_only_citations(bridge_with, caplog):
    recall, elsewhere = show(bridge_with(store_text=False)), bridge_with(store_text=False)
    assert elsewhere.record_answer(recall.id, ANSWER).used == ()
    assert stored(elsewhere, recall.id) is None
    assert "store_text=False" in caplog.text
    assert elsewhere.record_answer(recall.id, "In Lisbon [2].").used == ("home",)


def test_the_embedder_is_used_and_its_failure_costs_nothing_else(bridge_with, caplog):
    def embed(text):
        if "volcano" in text:
            raise ConnectionError(text)
        return [
            float(any(word in text for word in topic)) for topic in (["Lisbon", "capital"], ["dog"], ["?"])
        ]

    bridge = bridge_with(embedder=embed)
    assert bridge.record_answer(show(bridge), "In the Portuguese capital.").used == ("home",)
    assert bridge.record_answer(show(bridge), "On a volcano.").used == ()
    assert "Could not embed an answer" in caplog.text
    assert "volcano" not in caplog.text


def test_an_objection_to_one_answer_is_not_held_against_the_regenerated_one(bridge_with):
    bridge = bridge_with()
    recall = show(bridge)
    bridge.record_answer(recall, "She has a dog.")
    bridge.record_followup(recall, "That's wrong.")
    bridge.record_answer(recall, "She has a dog.")
    assert reactions(bridge, recall) == {"negative"}
    bridge.record_answer(recall, ANSWER)
    assert reactions(bridge, recall) == set()
