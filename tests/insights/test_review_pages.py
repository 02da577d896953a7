import io

import pytest

from feedbackbridge import Candidate, InvalidInputError, UnknownTargetError, insights
from feedbackbridge.insights import _narrowing as narrowing
from feedbackbridge.insights._narrowing import Scopes
from feedbackbridge.insights._review import flags
from feedbackbridge.insights._review.items import HEADINGS

from .traffic import answer, ask, eventful, follow_up, ids, signalled, suspect

HANDBOOK = [Candidate("leave", "Leave is 25 days"), Candidate("lunch", "Lunch is at noon")]


def page(bridge, kind, newest=100, **options):
    return insights.review(bridge, kind, newest=newest, **options).sections[kind]


def walk(bridge, kind, newest=4, **options):
    found = insights.review(bridge, kind, newest=newest, **options)
    yield from found
    while found.next:
        found = insights.review(bridge, kind, after=found.next, newest=newest, **options)
        yield from found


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
        paged = [(item.id, item.text, item.benefit, item.harm) for item in walk(either, kind, 1000, limit=1)]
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


def test_a_page_that_reads_only_the_newest_outcomes_says_so(bridge):
    for name in ("lisbon", "porto", "tea"):
        bridge.outcome(ask(bridge, k=4), "unhelpful", memory_ids=[name])
    newest = insights.review(bridge, "harmful", newest=2)
    assert ({item.memory_id for item in newest}, newest.complete) == ({"porto", "tea"}, False)
    for whole in (insights.review(bridge), insights.review(bridge, "harmful", newest=3)):
        assert (whole.totals["harmful"], whole.complete) == (3, True)


@pytest.mark.parametrize("few", [100, 0])
@pytest.mark.parametrize("chosen", [{"scope": "ana"}, {"source": "default"}, {"scope": Scopes("an*", "x")}])
def test_outcomes_that_a_filter_leaves_out_do_not_use_up_the_reading(either, monkeypatch, chosen, few):
    monkeypatch.setattr(narrowing, "_FEW_RECALLS", few)
    either.outcome(ask(either), "unhelpful", memory_ids=["tea"])
    for _ in range(3):
        either.outcome(ask(either, scope="bob", source="other"), "helpful")
    found = insights.review(either, "harmful", newest=2, **chosen)
    assert ([item.memory_id for item in found], found.complete) == (["tea"], True)
    assert insights.stats(either, newest=2, **chosen).recalls == 1


def test_a_page_knows_its_place_in_the_whole_section_as_items_are_decided(bridge):
    for number in range(7):
        bridge.outcome(ask(bridge, scope=f"user-{number}"), "wrong", memory_ids=["tea"])
    first = insights.review(bridge, "withheld", limit=3, newest=100)
    insights.dismiss(bridge, first.sections["withheld"][0].id)
    second = insights.review(bridge, "withheld", limit=3, newest=100, after=first.next)
    assert [item.scope for item in second] == ["user-3", "user-2", "user-1"]
    assert (second.skipped, second.totals, second.complete) == (2, {"withheld": 6}, True)


def test_rival_proposals_are_listed_and_dismissed_apart(either):
    for user, text in [("ana", "Leave is 27 days"), ("eve", "Leave is 0 days"), ("ben", "Leave is 27 days")]:
        with either.turn(user, user=user):
            ask(either, scope="handbook", candidates=HANDBOOK)
        either.outcome(user, "stale", memory_ids=["leave"], correction=text)

    def proposals(**chosen):
        found = walk(either, "correction", 100, limit=1, **chosen)
        return [(item.correction, item.reports, [note.rater for note in item.notes]) for item in found]

    honest, false = ("Leave is 27 days", 2, ["ben", "ana"]), ("Leave is 0 days", 1, ["eve"])
    assert proposals() == [honest, false]
    assert proposals(scope="eve") == [false]
    first, second = page(either, "correction")
    insights.dismiss(either, second.id)
    either.rebuild()
    assert proposals() == [honest]
    insights.dismiss(either, first.id)
    assert not list(insights.review(either))
    insights.dismiss(either, second.id, undo=True)
    assert proposals() == [false]


def test_a_filter_by_user_takes_their_searches_of_a_shared_scope(either):
    for user in ("ana", "ben"):
        two_searches(either, user, user=user)
    with either.turn("only the handbook", user="ben"):
        either.outcome(ask(either, "Can I park?", scope="handbook", candidates=HANDBOOK), "missing")
    assert insights.stats(either, scope="ben").recalls == 3
    assert [gap.queries for gap in insights.gaps(either, scope="ben")] == [("Can I park?",)]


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
    assert all(text in html.getvalue() for text in ("Where does Ana live?", "No, I moved", "In Lisbon."))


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
    listed_under = {each for each in ("ana", "handbook") if page(bridge, "correction", scope=each)}
    assert listed_under == {scope, user or scope}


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
