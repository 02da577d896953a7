import io
import json

import pytest

from feedbackbridge import Bridge, InvalidInputError, insights
from tests.ledger.helpers import delete_memories

from .traffic import answer, ask, follow_up

QUERY, LISBON, PORTO, TEA = (
    "Where does Ana live?",
    "Ana lives in Lisbon",
    "Ana moved to Porto",
    "Ana likes green tea",
)


def examples(bridge, form="triples", **options):
    count = insights.export_training(bridge, stream := io.StringIO(), form=form, **options)
    rows = [json.loads(line) for line in stream.getvalue().splitlines()]
    assert len(rows) == count
    return rows


def labels(bridge, **options):
    return {row["passage"]: row["label"] for row in examples(bridge, "pairs", **options)}


def test_each_form_has_its_trainers_columns_in_order(either):
    either.outcome(ask(either), "stale", memory_ids=["lisbon"])
    for _ in range(2):
        either.outcome(ask(either), "helpful", memory_ids=["porto"])
    expected = {
        "triples": [{"query": QUERY, "positive": PORTO, "negative": LISBON}],
        "preference": [{"prompt": QUERY, "chosen": PORTO, "rejected": LISBON}],
        "pairs": [
            {"query": QUERY, "passage": LISBON, "label": 0.0},
            {"query": QUERY, "passage": PORTO, "label": 1.0},
        ],
        "unpaired": [
            {"prompt": QUERY, "completion": LISBON, "label": False},
            {"prompt": QUERY, "completion": PORTO, "label": True},
        ],
    }
    assert json.dumps({form: examples(either, form) for form in expected}) == json.dumps(expected)


def test_retracted_replaced_released_and_erased_outcomes_are_left_out(bridge):
    recall = ask(bridge, k=4)
    bridge.retract(bridge.outcome(recall, "helpful", memory_ids=["tea"]))
    bridge.outcome(recall, "unhelpful", memory_ids=["porto"])
    bridge.outcome(recall, "helpful", memory_ids=["porto", "cat"])
    bridge.outcome(recall, "wrong", memory_ids=["lisbon"])
    bridge.release("lisbon")
    delete_memories(bridge, "default", ["cat"])
    bridge.outcome(ask(bridge, "private", scope="bo"), "helpful", memory_ids=["tea"])
    bridge.erase(scope="bo")
    assert labels(bridge) == {PORTO: 1}


def test_a_withheld_memory_is_never_a_positive(bridge):
    bridge.outcome(ask(bridge), "helpful", memory_ids=["lisbon"])
    bridge.outcome(ask(bridge, "Which city?"), "stale", memory_ids=["lisbon"])
    assert examples(bridge, "pairs") == [{"query": "Which city?", "passage": LISBON, "label": 0}]


def test_scopes_are_not_paired_with_each_other(bridge):
    bridge.outcome(ask(bridge), "helpful", memory_ids=["porto"])
    bridge.outcome(ask(bridge, scope="bo"), "unhelpful", memory_ids=["tea"])
    assert examples(bridge) == []
    assert labels(bridge, scope="bo") == {TEA: 0}


def test_weak_labels_are_taken_only_on_request_and_never_outvote_a_named_one(bridge):
    recall = ask(bridge)
    for rater in "abcdef":
        bridge.outcome(recall, "helpful", rater=rater)
    bridge.outcome(recall, -0.1, memory_ids=["tea"])
    assert labels(bridge) == {TEA: 0}
    assert labels(bridge, weak=True) == {LISBON: 1, PORTO: 1, TEA: 0}


def test_what_was_passed_over_is_a_weak_negative(bridge):
    bridge.outcome(ask(bridge, k=2), "helpful", memory_ids=["porto"])
    assert examples(bridge, weak=True) == [{"query": QUERY, "positive": PORTO, "negative": LISBON}]


def test_a_ledger_without_text_gives_no_examples(ledger_path):
    with Bridge(ledger_path, store_text=False) as bridge:
        bridge.outcome(ask(bridge), "helpful", memory_ids=["porto"])
        assert labels(bridge) == {}
        with pytest.raises(InvalidInputError, match="'quads'"):
            examples(bridge, "quads")


def test_answers_give_labels_only_when_asked_and_marked_and_a_vote_overrules_them(either):
    answer(either, ask(either), "In Porto.", ["porto"])
    assert examples(either, weak=True) == []
    either.outcome(ask(either), "helpful", memory_ids=["tea"])
    assert {
        row["passage"]: (row["label"], row["inferred"]) for row in examples(either, "pairs", inferred=True)
    } == {
        LISBON: (0.0, True),
        PORTO: (1.0, True),
        TEA: (1.0, False),
    }
    assert examples(either, inferred=True)[0] == {
        "query": QUERY,
        "positive": TEA,
        "negative": LISBON,
        "inferred": True,
    }


def test_an_answer_that_met_an_objection_or_used_nothing_gives_no_label(bridge):
    objected, voted_down, empty = (ask(bridge) for _ in range(3))
    for recall, used in ((objected, ["lisbon"]), (voted_down, ["lisbon"]), (empty, [])):
        answer(bridge, recall, "In Lisbon.", used)
    follow_up(bridge, objected, "That is wrong.", "negative")
    bridge.outcome(voted_down, "dislike")
    assert examples(bridge, "pairs", inferred=True) == []


def test_a_thumb_labels_only_what_the_answer_used(bridge):
    for k, used in ((3, ["porto"]), (1, [])):
        answer(bridge, recall := ask(bridge, k=k), "An answer.", used)
        bridge.outcome(recall, "helpful")
    assert labels(bridge) == {}
    assert labels(bridge, weak=True) == {PORTO: 1}
