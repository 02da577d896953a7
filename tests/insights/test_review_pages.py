import io

import pytest

from feedbackbridge import Candidate, InvalidInputError, UnknownTargetError, insights
from feedbackbridge._ledger.views import flags, narrowing
from feedbackbridge.insights._views.review import HEADINGS

from .traffic import answer, ask, eventful, follow_up, ids, signalled, suspect

HANDBOOK = [Candidate("leave", "Leave is 25 days"), Candidate("lunch", "Lunch is at noon")]


def page(bridge, kind, **options):
    return insights.review_page(bridge, kind, **options).items


def walk(bridge, kind, **options):
    found = insights.review_page(bridge, kind, **options)
    yield from found.items
    while found.next:
        found = insights.review_page(bridge, kind, after=found.next, **options)
        yield from found.items


def two_searches(bridge, turn, **options):
    with bridge.turn(turn, **options):
        ask(bridge, scope="handbook", candidates=HANDBOOK)
        ask(bridge, k=2)
    return turn


def test_the_pages_of_a_small_ledger_are_the_whole_queue(either):
    eventful(either)
    signalled(either)
    suspect(either, "porto")
    whole = insights.review(either)
    assert all(whole.sections[kind] for kind in ("withheld", "correction", "followup", "suspected"))
    for kind in HEADINGS:
        paged = [(item.id, item.text, item.benefit, item.harm) for item in walk(either, kind, limit=1)]
        assert sorted(paged) == sorted((e.id, e.text, e.benefit, e.harm) for e in whole.sections[kind])


@pytest.mark.parametrize("small_scope", [True, False])
def test_paging_neither_loses_nor_repeats_past_dismissed_items_and_other_scopes(
    either, monkeypatch, small_scope
):
    monkeypatch.setattr(flags, "STRETCH", 2)
    monkeypatch.setattr(narrowing, "_FEW_RECALLS", 100 if small_scope else 0)
    for number in range(14):
        candidates = [Candidate(f"{number}{letter}", f"Fact {number}{letter}") for letter in "abc"]
        recall = ask(either, scope="bob" if 2 < number < 12 else "ana", candidates=candidates)
        either.outcome(recall, "stale", memory_ids=ids(recall), correction=f"New {number}")
        follow_up(either, recall, f"No, {number}")
    for item in page(either, "withheld", limit=3):
        insights.dismiss(either, item.id)
    for kind in ("withheld", "correction"):
        listed = [item.memory_id for item in walk(either, kind, scope="ana", limit=2)]
        assert [each[:-1] for each in listed] == [str(n) for n in (12, 2, 1, 0) for _ in "abc"]
        assert len(set(listed)) == 12
    said = [item.correction for item in walk(either, "followup", scope="ana", limit=2)]
    assert said == [f"No, {n}" for n in (13, 12, 2, 1, 0)]


def test_a_page_reads_only_the_newest_outcomes(bridge, monkeypatch):
    monkeypatch.setattr("feedbackbridge.insights._views.review.RECENT_OUTCOMES", 2)
    for name in ("lisbon", "porto", "tea"):
        bridge.outcome(ask(bridge, k=4), "unhelpful", memory_ids=[name])
    assert {item.memory_id for item in page(bridge, "harmful")} == {"porto", "tea"}
    assert insights.review(bridge).totals["harmful"] == 3


def test_a_follow_up_is_listed_once_with_its_question_its_answer_and_what_was_shown(either):
    answer(either, two_searches(either, "t1", user="ana"), "In Lisbon.", ["lisbon"])
    follow_up(either, "t1", "No, I moved to Porto.")
    follow_up(either, two_searches(either, "t2"), "Thanks!", "positive")
    [item] = insights.review(either)
    assert (item.kind, item.scope, item.turn_id, item.notes) == ("followup", "ana", "t1", ())
    assert (item.question, item.answer) == ("Where does Ana live?", "In Lisbon.")
    assert item.correction == "No, I moved to Porto."
    assert [(each.id, each.used) for each in item.shown] == [
        ("lisbon", True),
        *((name, False) for name in ("porto", "leave", "lunch")),
    ]
    assert not page(either, "followup", scope="handbook")
    assert [each.text for each in page(either, "followup", scope="ana")[0].shown] == [
        "Ana lives in Lisbon",
        "Ana moved to Porto",
    ]
    insights.report(either, html := io.StringIO())
    assert all(
        text in html.getvalue() for text in ("Asked: Where does Ana live?", "No, I moved", "In Lisbon.")
    )


@pytest.mark.parametrize(
    ("user", "rater", "used", "scope"),
    [
        ("ana", None, None, "ana"),
        (None, "ana", None, "ana"),
        (None, None, None, "ana"),
        ("ana", "ana", ["leave"], "handbook"),
    ],
)
def test_a_correction_of_a_whole_turn_is_under_one_scope(bridge, user, rater, used, scope):
    ask(bridge, scope="handbook", candidates=HANDBOOK)
    two_searches(bridge, "t1", user=user)
    if used:
        answer(bridge, "t1", "It is 25 days.", used)
    bridge.outcome("t1", "unhelpful", rater=rater, correction="It changed")
    assert [item.scope for item in insights.review(bridge).sections["correction"]] == [scope]
    assert [each for each in ("ana", "handbook") if page(bridge, "correction", scope=each)] == [scope]


def test_a_correction_of_a_turn_that_searched_nothing_is_listed_while_it_stands(either):
    with either.turn("hello", user="ana"):
        pass
    for text in ("I live in Faro", "I live in Porto"):
        receipt = either.outcome("hello", "missing", correction=text)
    [item] = page(either, "correction", scope="ana")
    assert (item.correction, item.recall_id, item.shown) == ("I live in Porto", None, ())
    insights.dismiss(either, item.id)
    assert not list(insights.review(either))
    insights.dismiss(either, item.id, undo=True)
    assert list(insights.review(either)) == [item]
    either.retract(receipt)
    assert not list(insights.review(either))


def test_a_suspected_memory_comes_with_its_cause_and_no_text_to_write_over_it(bridge):
    bridge.outcome(ask(bridge), "stale", memory_ids=["lisbon"], correction="Ana lives in Faro")
    bridge.outcome(ask(bridge), "unhelpful", memory_ids=["porto"])
    suspect(bridge, "porto")
    items = {item.kind: item for item in insights.review(bridge) if item.memory_id == "porto"}
    assert {kind: item.correction for kind, item in items.items()} == {"suspected": None, "harmful": None}
    assert "Ana lives in Faro" in [note.correction for note in items["suspected"].notes]


def test_only_what_was_often_rated_is_never_useful(bridge):
    recalls = [ask(bridge, k=2) for _ in range(8)]
    for recall in recalls[:4]:
        bridge.outcome(recall, "dislike")
    assert not page(bridge, "never_useful")
    bridge.outcome(recalls[4], "dislike")
    assert {item.memory_id for item in page(bridge, "never_useful")} == {"lisbon", "porto"}


def test_dismissing_can_be_undone_and_survives_a_rebuild(either):
    either.outcome(recall := ask(either), "wrong", memory_ids=["lisbon"])
    follow_up(either, recall, "No, Porto.")
    items = list(insights.review(either))
    for undo in (False, True, False):
        for item in items:
            insights.dismiss(either, item.id, undo=undo, scope="ana")
        either.rebuild()
        assert list(insights.review(either)) == (items if undo else [])
    assert "lisbon" not in ids(ask(either))


def test_a_bad_id_cursor_or_scope_is_refused(bridge):
    bridge.outcome(ask(bridge), "wrong", memory_ids=["lisbon"])
    [item] = page(bridge, "withheld")
    for bad in ("", "é", "e30", item.id[:-4], None):
        with pytest.raises(InvalidInputError, match="not the id of an item"):
            insights.dismiss(bridge, bad)
    with pytest.raises(InvalidInputError, match="earlier page"):
        page(bridge, "withheld", after="9" * 30)
    with pytest.raises(InvalidInputError, match="Unknown section"):
        page(bridge, "all")
    with pytest.raises(UnknownTargetError):
        insights.dismiss(bridge, item.id, scope="bob")
    bridge.erase(scope="ana")
    with pytest.raises(UnknownTargetError):
        insights.dismiss(bridge, item.id)
