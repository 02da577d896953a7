"""What a judge or a person finds missed comes onto the page for like questions."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from feedbackbridge import Bridge, Candidate
from tests.support.desk import NOTES, Knows, ask, found

DINNER, REWORDED = "What shall I cook?", "Any supper ideas?"
DIET = Candidate("diet", "Is vegetarian", 0.02, under_threshold=True)
HOBBY = Candidate("hobby", "Plays chess", 0.01, under_threshold=True)
RESULTS, OTHER_RESULTS = ([*found(topic), DIET, HOBBY] for topic in ("canteen", "visa"))
ANA = {"user": "ana", "scope": "ana"}


@pytest.fixture
def judge():
    return Knows({DINNER: [DIET.text]})


@pytest.fixture
def bridge(ledger_path, judge):
    with Bridge(ledger_path, strict=True, judge=judge) as opened:
        yield opened


def test_a_missed_fact_comes_in_however_the_question_is_worded(bridge):
    assert "diet" not in ask(bridge, DINNER, RESULTS, reply="Try a steak.", **ANA)
    nearly_the_same = [replace(each, score=each.score * 0.9) for each in (*RESULTS[1::-1], *RESULTS[2:])]
    for query, results in ((DINNER, RESULTS), (REWORDED, nearly_the_same)):
        page = ask(bridge, query, results, k=3, **ANA)
        assert (page[0], len(page)) == ("diet", 3) and results[0].id in page
    assert "diet" not in ask(bridge, "Do I need a permit?", OTHER_RESULTS, **ANA)


def test_the_rest_under_the_threshold_stays_out_though_there_is_room(bridge):
    ask(bridge, DINNER, RESULTS, reply="Try a steak.", **ANA)
    recall = bridge.rank(DINNER, RESULTS, scope="ana")
    assert {each.id for each in recall.items} == {*NOTES, "diet"}
    why = {each.id: each.why for each in bridge.explain(recall)}
    assert why["diet"].startswith("brought in") and "under the vendor's threshold" in why["hobby"]
    assert "hobby" not in [each.id for each in bridge.preview(recall)[0].items]


@pytest.mark.parametrize("options", [{"shadow": True}, {"holdout": 1}])
def test_a_control_turn_gets_nothing_from_under_the_threshold(bridge, ledger_path, options):
    ask(bridge, DINNER, RESULTS, reply="Try a steak.", **ANA)
    with Bridge(ledger_path, strict=True, **options) as control:
        assert ask(control, DINNER, RESULTS, k=None, **ANA) == [each.id for each in RESULTS[:-2]]


def test_nor_does_a_search_that_cannot_be_ranked(ledger_path):
    with Bridge(ledger_path) as bridge, closing(sqlite3.connect(ledger_path)) as database:
        database.execute("DROP TABLE fb_blends")
        assert ask(bridge, DINNER, RESULTS, k=None, **ANA) == [each.id for each in RESULTS[:-2]]


def test_it_leaves_again_once_it_is_no_longer_needed(bridge, judge):
    ask(bridge, DINNER, RESULTS, reply="Try a steak.", **ANA)
    judge.needs[DINNER] = []
    shown = ["diet" in ask(bridge, DINNER, RESULTS, reply=f"Try dish {n}.", **ANA) for n in range(5)]
    assert shown == [True, True, True, False, False]


def test_a_person_s_word_stands_over_the_judge_s(bridge):
    for n in range(3):
        ask(bridge, DINNER, RESULTS, reply=f"Try dish {n}.", **ANA)
    receipt = bridge.outcome(bridge.rank(DINNER, RESULTS, scope="ana"), "unhelpful", memory_ids=["diet"])
    assert "diet" not in ask(bridge, DINNER, RESULTS, **ANA)
    bridge.retract(receipt)
    assert "diet" in ask(bridge, DINNER, RESULTS, **ANA)


def test_missing_brings_a_memory_in_with_no_judge(ledger_path):
    with Bridge(ledger_path, strict=True) as bridge:
        bridge.outcome(bridge.rank(DINNER, RESULTS, scope="ana", k=3), "missing", memory_ids=["diet"])
        reworded = [replace(each, score=each.score * 0.9) for each in RESULTS]
        assert "diet" in ask(bridge, REWORDED, reworded, k=3, **ANA)
        assert "diet" not in ask(bridge, "Do I need a permit?", OTHER_RESULTS, k=None, **ANA)


def test_a_judge_that_wants_everything_changes_a_quarter_of_the_page(bridge, judge):
    judge.needs[DINNER] = [each.text for each in RESULTS[12:]]
    before = ask(bridge, DINNER, RESULTS, reply="Try a steak.", **ANA)
    assert len({*ask(bridge, DINNER, RESULTS, **ANA)} - {*before}) == 3


def test_it_takes_several_people_to_fill_another_s_page_of_a_shared_scope(bridge):
    for user in ("eve", "eve", "eve", "eve", "ana"):
        ask(bridge, DINNER, RESULTS, user=user, reply="Try a steak.")
    assert "diet" in ask(bridge, DINNER, RESULTS, user="eve")
    assert "diet" not in ask(bridge, DINNER, RESULTS, user="ben")
    ask(bridge, DINNER, RESULTS, user="cho", reply="Try a steak.")
    assert "diet" in ask(bridge, DINNER, RESULTS, user="ben")


@pytest.mark.parametrize("undo", ["erasure", "another answer"])
def test_what_was_missed_goes_with_its_answer(bridge, judge, undo):
    with bridge.turn("t", user="ana") as turn:
        bridge.rank(DINNER, RESULTS, scope="desk", k=3)
    bridge.record_answer(turn, "Try a steak.")
    bridge.flush()
    assert "diet" in ask(bridge, DINNER, RESULTS, user="ana")
    if undo == "erasure":
        bridge.erase(scope="ana")
    else:
        judge.needs[DINNER] = []
        bridge.record_answer(turn, "Try a salad.")
        bridge.flush()
    assert "diet" not in ask(bridge, DINNER, RESULTS, user="ana")
