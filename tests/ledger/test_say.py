"""Who has a say where, whose turn an id means, and what ends a hold."""

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, UnknownTargetError, insights
from feedbackbridge.adapter import Adapter, rerank

TEXTS = [
    "Refunds take a week.",
    "Invoices are monthly.",
    "Cards are accepted.",
    "Tax is extra.",
    "Post is free.",
]
FOUND = [Candidate(name, text) for name, text in zip("abcde", TEXTS, strict=True)]


@pytest.fixture
def bridge(ledger_location):
    with Bridge(ledger_location, strict=True, trust={"staff": 1}) as bridge:
        yield bridge


def ask(bridge, user, scope="handbook", *, turn=None, k=3, query="How long do refunds take?"):
    with bridge.turn(turn, user=user):
        return bridge.rank(query, FOUND, scope=scope, k=k)


def page(*args, **options):
    return "".join(each.id for each in ask(*args, **options).items)


@pytest.mark.parametrize(
    ("user", "scope", "who", "withholds"),
    [
        ("ana", "ana", {}, True),
        (None, "ana", {"rater": "ana"}, True),
        (None, "handbook", {}, True),
        ("ana", "handbook", {"rater": "staff"}, True),
        ("ana", "handbook", {"trust": 1}, True),
        ("ana", "handbook", {}, False),
        (None, "handbook", {"rater": "ana"}, False),
        ("ana", "ana", {"rater": "ben"}, False),
        ("ana", None, {}, False),
    ],
)
def test_a_person_decides_in_their_own_scope_and_proposes_elsewhere(bridge, user, scope, who, withholds):
    receipt = bridge.outcome(ask(bridge, user, scope), "wrong", memory_ids=["a"], **who)
    assert bool(receipt.withheld) == withholds
    assert insights.find_turn(bridge, receipt.id).outcomes[0].rater == who.get("rater", user or "")
    assert page(bridge, "cy", scope) == ("bcd" if withholds else "abc")


def test_a_scope_that_the_vendor_names_otherwise_is_still_its_users(bridge):
    class Graphs:
        def search(self, query, limit=3):
            return FOUND[:limit]

    class GraphAdapter(Adapter):
        name = "graphs"

        def handlers(self):
            return {"search": self._search}

        def owner_of(self, scope):
            return "ana"

        def _search(self, call):
            return rerank(
                call,
                query=call.get("query"),
                scope="graph-7",
                k=3,
                widen=lambda depth: call.replace(limit=depth),
                read=list,
                rebuild=lambda hits, shown: [hits[n] for n in shown],
            )

    found = bridge.wrap(Graphs(), adapter=GraphAdapter()).search("Refunds?")
    assert not bridge.outcome(found, "wrong", memory_ids=["a"], rater="ben").withheld
    assert bridge.outcome(found, "wrong", memory_ids=["a"], rater="ana").withheld


@pytest.mark.parametrize("verdict", ["unhelpful", "wrong"])
def test_a_complaint_changes_ones_own_page_at_once_and_others_when_several_agree(bridge, verdict):
    for name in ("bo", "cy"):
        bridge.outcome(ask(bridge, name), verdict, memory_ids=["a"])
        assert page(bridge, name)[0] != "a"
        assert page(bridge, "ana") == page(bridge, None) == "abc"
        assert not any(each.outcomes for each in bridge.explain(ask(bridge, "ana")))
    for name in ("di", "ed", "fay"):
        bridge.outcome(ask(bridge, name, k=5), verdict, memory_ids=["a"])
    assert "a" not in page(bridge, "ana")


def test_among_others_one_person_gets_the_last_place_of_a_page_at_most(bridge):
    for name in ("bo", "cy", "di"):
        bridge.outcome(ask(bridge, name, query="Is there a fee for post?"), True)
    bridge.outcome(ask(bridge, "eve"), "missing", memory_ids=["c", "d", "e"])
    assert {"a", "b"} <= set(page(bridge, "ana"))
    assert page(bridge, "ana", k=1) == "a"


def test_a_flood_does_not_push_out_what_others_taught(bridge):
    for name in ("bo", "cy", "di", "ed"):
        bridge.outcome(ask(bridge, name, k=5), "helpful", memory_ids=["e"])
    assert page(bridge, "ana")[0] == "e"
    for number in range(40):
        last = bridge.outcome(ask(bridge, "eve", k=5, query=f"zz{number}"), "helpful", memory_ids=["e"])
    assert page(bridge, "ana")[0] == "e"
    bridge.retract(last)
    assert page(bridge, "ana")[0] == "e"


def test_proposed_corrections_change_nothing_however_many_make_them(bridge):
    for name in ("bo", "cy", "di", "ed"):
        assert bridge.correct(ask(bridge, name), "Refunds take a day.", memory_ids=["a"]).needs_review
    assert page(bridge, "ana") == "abc"


def test_a_dismissed_proposal_leaves_no_effect(bridge):
    for name in ("bo", "cy", "di", "ed"):
        bridge.outcome(ask(bridge, name, k=5), "wrong", memory_ids=["a"])
    [item] = {each.id for each in insights.review(bridge) if each.memory_id == "a"}
    insights.dismiss(bridge, item)
    assert page(bridge, "ana") == page(bridge, "bo") == "abc"
    bridge.rebuild()
    assert page(bridge, "ana") == "abc"
    insights.dismiss(bridge, item, undo=True)
    assert page(bridge, "ana")[0] != "a"


@pytest.mark.parametrize(("trust", "teaches"), [(0, False), (None, True)])
def test_answers_teach_others_at_their_senders_trust(bridge, trust, teaches):
    for number in range(80):
        bridge.record_answer(ask(bridge, None), TEXTS[2], rater=f"user {number % 8}", trust=trust)
    bridge.flush()
    assert (page(bridge, "ana")[0] == "c") == teaches


def test_one_persons_answers_teach_only_their_own_pages(bridge):
    for _ in range(80):
        bridge.record_answer(ask(bridge, "eve"), TEXTS[2])
    bridge.flush()
    assert page(bridge, "eve")[0] == "c"
    assert page(bridge, "ana") == "abc"


@pytest.mark.parametrize("later", ["unhelpful", -0.3, "stale", "missing"])
@pytest.mark.parametrize("named", [True, False])
def test_a_later_complaint_never_ends_a_hold(bridge, later, named):
    recall, ids = ask(bridge, "ana", "ana", k=1), ["a"] if named else None
    first = bridge.outcome(recall, "wrong", memory_ids=ids)
    second = bridge.outcome(recall, later, memory_ids=None if later == "missing" else ids)
    for step in (lambda: None, bridge.rebuild, lambda: bridge.retract(second), bridge.rebuild):
        step()
        assert "a" not in page(bridge, "ana", "ana", k=5)
    bridge.retract(first)
    assert "a" in page(bridge, "ana", "ana", k=5)


class TestASharedTurnId:
    @pytest.fixture
    def recalls(self, bridge):
        return {name: ask(bridge, name, name, turn=1).id for name in ("ana", "ben")}

    def test_the_rater_decides(self, bridge, recalls):
        for name, recall_id in recalls.items():
            assert bridge.outcome(1, True, rater=name).recall_ids == (recall_id,)

    def test_a_turn_as_the_target_decides(self, bridge, recalls):
        his = bridge.turn(1, user="ben")
        assert bridge.outcome(his, True, rater="ana").recall_ids == (recalls["ben"],)
        assert [each.id for each in bridge.explain(his).recalls] == [recalls["ben"]]
        with pytest.raises(UnknownTargetError):
            bridge.explain(bridge.turn(1, user="cy"))

    def test_the_open_turns_user_decides(self, bridge, recalls):
        with bridge.turn(2, user="ben"):
            bridge.record_answer(1, TEXTS[0])
        answers = {each.user: each.answer for each in insights.find_turns(bridge)}
        assert answers == {"ana": None, "ben": TEXTS[0]}
        with bridge.turn(2, user="cy"), pytest.raises(UnknownTargetError):
            bridge.record_followup(1, "Thanks!")

    def test_otherwise_the_call_is_refused(self, bridge, recalls):
        for call in (
            lambda: bridge.outcome(1, True),
            lambda: bridge.outcome(1, True, rater="staff"),
            lambda: bridge.correct(1, "Refunds take a day."),
            lambda: bridge.record_answer(1, TEXTS[0]),
            lambda: bridge.explain(1),
            lambda: insights.find_turn(bridge, "1"),
        ):
            with pytest.raises(InvalidInputError, match="Several users"):
                call()

    def test_lookups_and_figures_count_two_turns(self, bridge, recalls):
        found = insights.find_turns(bridge, id_prefix="1")
        assert {each.user: each.matched for each in found} == {name: (id_,) for name, id_ in recalls.items()}
        assert len(insights.find_turn(bridge, recalls["ana"]).recalls) == 1
        assert insights.stats(bridge).arms["ranked"].turns == 2

    def test_a_further_id_is_one_users(self, bridge, recalls):
        bridge.turn(1, user="ben").add_id("answer")
        assert bridge.outcome("answer", True).recall_ids == (recalls["ben"],)

    def test_a_turn_that_searched_nothing_is_a_turn_of_its_own(self, bridge, recalls):
        with bridge.turn(1, user="cy"):
            pass
        receipt = bridge.outcome(1, False, rater="cy")
        assert receipt.recall_ids == ()
        for name in recalls:
            bridge.erase(scope=name)
        assert bridge.outcome(1, False).id == receipt.id

    def test_erasing_one_user_leaves_the_others_answer(self, bridge, recalls):
        for name in recalls:
            bridge.record_answer(1, TEXTS[0], rater=name)
        bridge.erase(scope="ana")
        assert insights.find_turn(bridge, "1").answer == TEXTS[0]

    def test_an_imported_label_is_its_raters_and_only_proposes_elsewhere(self, bridge, recalls, tmp_path):
        ask(bridge, "ana", turn=2)
        rows = ["target,verdict,memory_ids,rater", "1,incorrect,a,ben", "2,incorrect,a,"]
        (path := tmp_path / "labels.csv").write_text("\n".join(rows))
        insights.import_file(bridge, path)
        assert [page(bridge, "cy", scope)[0] for scope in ("ana", "ben", "handbook")] == ["a", "b", "a"]

    def test_the_holdout_draws_for_each_user(self, ledger_location):
        with Bridge(ledger_location, holdout=0.5) as bridge:
            arms = {bridge.explain(ask(bridge, f"user {n}", turn=1)).recalls[0].arm for n in range(20)}
        assert arms == {"ranked", "holdout"}
