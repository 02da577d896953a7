import io

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, insights
from tests.ledger.helpers import delete_memories

from .traffic import answer, ask, eventful, ids


def listed(bridge, kind, **options):
    return [item.memory_id for item in insights.review(bridge, **options).sections[kind]]


def test_each_section_holds_what_it_should(either):
    for _ in range(5):
        either.outcome(ask(either, k=4), "helpful", memory_ids=["porto"])
    recall = ask(either, k=4)
    either.outcome(recall, "helpful", memory_ids=["tea"], rater="kim")
    either.outcome(recall, "unhelpful", memory_ids=["tea", "cat"], rater="lee")
    either.outcome(recall, "stale", memory_ids=["lisbon"], rater="ana", reason="moved", correction="In Porto")
    queue = insights.review(either)
    assert {kind: [item.memory_id for item in items] for kind, items in queue.sections.items()} == {
        "withheld": ["lisbon"],
        "correction": ["lisbon"],
        "followup": [],
        "suspected": [],
        "outdated": [],
        "harmful": ["cat"],
        "never_useful": [],
        "contested": ["tea"],
        "relied_upon": ["porto"],
    }
    [item] = queue.sections["withheld"]
    assert (item.text, item.scope, item.times_shown) == ("Ana lives in Lisbon", "ana", 6)
    assert (item.withheld, item.correction) == (True, "In Porto")
    assert [(note.verdict, note.rater, note.reason) for note in item.notes] == [("stale", "ana", "moved")]


def test_the_most_used_come_first_and_totals_ignore_the_limit(bridge):
    for scope, uses in (("rare", 1), ("busy", 3), ("usual", 2)):
        recall = [ask(bridge, scope=scope) for _ in range(uses)][-1]
        bridge.outcome(recall, "wrong", memory_ids=["tea"])
    queue = insights.review(bridge, limit=2)
    assert [item.scope for item in queue.sections["withheld"]] == ["busy", "usual"]
    assert queue.totals["withheld"] == 3
    assert {item.scope for item in insights.review(bridge, scope="rare")} == {"rare"}
    assert not list(insights.review(bridge, source="other"))


def test_a_vote_on_a_whole_recall_is_shared(bridge):
    for _ in range(3):
        bridge.outcome(ask(bridge, k=4), "helpful")
    assert {(item.helpful, item.benefit) for item in insights.review(bridge)} == {(0, 0.75)}


def test_mixed_thumbs_on_whole_recalls_do_not_make_their_memories_contested(bridge):
    for number in range(8):
        bridge.outcome(ask(bridge, k=4), number % 2 == 0)
    assert listed(bridge, "contested") == []


def test_retracted_released_erased_and_deleted_memories_leave_the_queue(bridge):
    recall = ask(bridge)
    bridge.retract(bridge.outcome(recall, "wrong", memory_ids=["tea"], correction="Coffee"))
    bridge.outcome(recall, "wrong", memory_ids=["lisbon", "porto"], correction="Elsewhere")
    bridge.outcome(ask(bridge, scope="bo", source="other"), "wrong", memory_ids=["tea"])
    bridge.release("lisbon")
    bridge.erase(scope="bo")
    delete_memories(bridge, "default", ["porto"])
    assert not list(insights.review(bridge))


def test_withheld_text_under_a_new_id_is_listed_too(bridge):
    bridge.outcome(ask(bridge), "wrong", memory_ids=["lisbon"], rater="ana")
    ask(bridge, candidates=[Candidate("again", "ANA lives in Lisbon")])
    items = insights.review(bridge).sections["withheld"]
    assert [(item.memory_id, item.notes[0].rater) for item in items] == [("lisbon", "ana"), ("again", "ana")]


def test_tallies_add_up_the_same_over_many_pages(bridge, shrink_pages):
    eventful(bridge)
    whole = insights.review(bridge)
    shrink_pages(2)
    assert insights.review(bridge) == whole


def test_a_hook_writes_a_correction_to_mem0_once(bridge, mem0):
    memory = bridge.wrap(mem0)
    memory_id = memory.add("Ana lives in Lisbon", user_id="ana", infer=False)["results"][0]["id"]
    bridge.outcome(bridge.search(memory, "home", scope="ana"), "stale", correction="Ana lives in Porto")
    insights.review(bridge)
    assert mem0.get(memory_id)["memory"] == "Ana lives in Lisbon"

    def approve(item):
        if item.kind == "correction":
            memory.update(item.memory_id, item.correction)
            return "done"
        return None

    assert [(item.memory_id, what) for item, what in insights.resolve(bridge, approve)] == [
        (memory_id, "done")
    ]
    assert [item.text for item in bridge.search(memory, "home", scope="ana").items] == ["Ana lives in Porto"]
    assert insights.resolve(bridge, approve) == []


def test_done_lasts_until_the_next_complaint_and_releases_nothing(either):
    recall = ask(either)
    either.outcome(recall, "wrong", memory_ids=["tea"])
    insights.resolve(either, lambda item: "done")
    either.rebuild()
    assert listed(either, "withheld") == []
    assert listed(either, "withheld", include_done=True) == ["tea"]
    assert "tea" not in ids(ask(either))
    either.outcome(recall, "wrong", memory_ids=["tea"], rater="kim", trust=1)
    assert listed(either, "withheld") == ["tea"]


def test_an_async_hook_can_release(bridge):
    async def release(item):
        return "release"

    bridge.outcome(ask(bridge), "wrong", memory_ids=["tea"])
    insights.resolve(bridge, release)
    assert "tea" in ids(ask(bridge))


def test_a_correction_that_names_no_memory_is_an_item_of_its_own(bridge):
    bridge.outcome(ask(bridge), "missing", correction="Ana is allergic to nuts")
    [item] = insights.review(bridge)
    assert (item.kind, item.memory_id, item.scope) == ("correction", None, "ana")
    assert item.correction == "Ana is allergic to nuts"
    with pytest.raises(InvalidInputError, match="not True"):
        insights.resolve(bridge, lambda item: True)
    insights.resolve(bridge, lambda item: "done")
    assert not list(insights.review(bridge))


def test_a_hook_that_erases_a_scope_leaves_no_trace_of_it(bridge, tmp_path):
    bridge.outcome(ask(bridge, scope="someone"), "wrong", memory_ids=["tea"])
    insights.resolve(bridge, lambda item: bridge.erase(scope=item.scope) and "done")
    insights.export(bridge, tmp_path / "log.jsonl")
    assert "someone" not in (tmp_path / "log.jsonl").read_text()


def test_gaps_group_similar_queries(either):
    for scope, query in [
        ("ana", "How do I reset my password?"),
        ("bo", "how do I reset my password"),
        ("bo", "reset password"),
        ("ana", "Which warehouse ships to Norway?"),
    ]:
        either.outcome(ask(either, query, scope=scope), "missing", reason="nothing on that")
    either.retract(either.outcome(ask(either, "Who owns billing?"), "missing"))
    either.outcome(changed := ask(either, "What is the refund policy?"), "missing")
    either.outcome(changed, "helpful")
    passwords, norway = insights.gaps(either)
    assert (passwords.reports, passwords.scope_count, len(passwords.queries)) == (3, 2, 3)
    assert (norway.queries, norway.reasons) == (("Which warehouse ships to Norway?",), ("nothing on that",))
    assert [gap.reports for gap in insights.gaps(either, scope="bo")] == [2]
    assert insights.gaps(either, source="other") == []


def test_gaps_are_grouped_even_when_no_text_is_stored(ledger_path):
    with Bridge(ledger_path, strict=True, store_text=False) as bridge:
        for query in ("reset my password", "Reset password", "ship to Norway"):
            bridge.outcome(ask(bridge, query), "missing")
        assert [(gap.reports, gap.queries) for gap in insights.gaps(bridge)] == [(2, ()), (1, ())]


def test_a_memory_reported_without_text_is_withheld_in_every_view(bridge):
    bridge.outcome(ask(bridge), "helpful", memory_ids=["tea"])
    bridge.outcome(ask(bridge), "unhelpful", memory_ids=["tea"], correction="Ana likes coffee", trust=0.5)
    bridge.outcome(ask(bridge, k=4), "helpful", memory_ids=["tea"])
    bridge.outcome(ask(bridge, candidates=[Candidate("tea")]), "wrong")
    assert "tea" not in ids(ask(bridge, k=4))
    queue = insights.review(bridge)
    assert (queue.totals["withheld"], queue.totals["relied_upon"]) == (1, 0)
    assert all(item.withheld for item in queue)
    assert insights.export_training(bridge, io.StringIO(), form="pairs") == 0
    insights.resolve(bridge, lambda item: "release" if item.kind == "correction" else None)
    assert "tea" in ids(ask(bridge, k=4))


def test_gaps_leave_out_an_erased_users_search_of_shared_memories(bridge):
    bridge.outcome(ask(bridge, candidates=[Candidate("lunch", "At noon", owner="team")]), "missing")
    assert len(insights.gaps(bridge)) == 1
    bridge.erase(scope="ana")
    assert insights.gaps(bridge) == []


def test_a_thumb_goes_to_what_the_answer_used(either):
    for used, thumb in ((["porto"], True), (["porto", "cat"], True), (["tea"], False), ([], True)):
        either.outcome(recall := ask(either, k=4), thumb)
        answer(either, recall, "An answer.", used)
    assert {item.memory_id: (item.benefit, item.harm, item.helpful) for item in insights.review(either)} == {
        "porto": (1.5, 0, 0),
        "cat": (0.5, 0, 0),
        "tea": (0, 1, 0),
    }


def test_a_bare_wrong_is_not_about_the_only_memory_shown_once_the_answer_did_not_use_it(either):
    either.outcome(recall := ask(either, k=1), "wrong", trust=0.5, correction="It opens at nine")
    assert listed(either, "correction") == listed(either, "harmful") == ["lisbon"]
    answer(either, recall, "It opens at ten.", [])
    assert [(item.kind, item.memory_id) for item in insights.review(either)] == [("correction", None)]


def test_a_release_overrules_a_user_who_withheld_their_own_memory(bridge):
    with bridge.turn("msg-1", user="ana"):
        ask(bridge)
    bridge.outcome("msg-1", "wrong", memory_ids=["tea"], rater="ana", trust=0.5)
    assert [item.harm for item in insights.review(bridge)] == [1]
    bridge.release("tea")
    bridge.outcome("msg-1", "helpful", memory_ids=["tea"], rater="kim")
    assert listed(bridge, "relied_upon") == ["tea"]
