"""`correct`, and who has the say. Tests that take `bridge` run on both databases."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from feedbackbridge import (
    Bridge,
    Candidate,
    InvalidInputError,
    MemoryNotShownError,
    Reading,
    UnknownTargetError,
    insights,
)
from feedbackbridge.adapter import Invoke, Stored
from tests.support.notebook import Notebook, NotebookAdapter, notebook, texts

WHERE = "Where does Ana live?"
LISBON, PORTO = "Ana lives in Lisbon.", "Ana lives in Porto."
OTHERS = ["Ben lives in Lisbon.", "Ana has a dog.", "Ana works in Sintra."]


@pytest.fixture
def plain(ledger_path):
    with Bridge(
        ledger_path, strict=True, trust={"ana": 0.5, "eve": 0.5, "operator": 1, "vandal": 1}
    ) as opened:
        yield opened


def test_one_call_fixes_the_next_search_and_one_retraction_undoes_it(bridge):
    memory = notebook(bridge, LISBON, *OTHERS)
    fix = bridge.correct(memory.search(WHERE), PORTO, client=memory)
    assert (fix.withheld, fix.demoted, fix.write, fix.needs_review) == (("m0",), (), "written", False)

    bridge.rebuild()
    after = memory.search(WHERE)
    assert texts(after) == [PORTO, *OTHERS[:2]]
    assert "what a correction said" in next(iter(bridge.explain(after))).why
    assert texts(memory.search("Where does Ana live now?"))[0] == PORTO
    assert texts(memory.search("Where does Ben live?")) == OTHERS
    assert texts(memory.search("Any pets?")) == OTHERS

    bridge.retract(fix)
    assert texts(memory.search(WHERE, limit=5)) == [LISBON, *OTHERS]


def test_a_fact_can_become_true_again(bridge):
    memory = notebook(bridge, LISBON, *OTHERS)
    bridge.correct(memory.search(WHERE), PORTO, client=memory)
    back = bridge.correct(memory.search(WHERE), LISBON, client=memory)
    assert (back.withheld, back.restored) == (("m4",), ("m0",))
    for _ in range(2):
        page = texts(memory.search(WHERE, limit=9))
        assert (page[0], PORTO in page) == (LISBON, False)
        bridge.rebuild()

    bridge.retract(back.id)
    page = texts(memory.search(WHERE, limit=9))
    assert (page[0], LISBON in page) == (PORTO, False)


@pytest.mark.parametrize(
    ("verdict", "rater", "returns"), [("stale", None, True), ("wrong", None, False), ("stale", "eve", False)]
)
def test_an_outcomes_correction_ends_only_a_stale_hold_and_only_with_trust(plain, verdict, rater, returns):
    memory = notebook(plain, LISBON, PORTO)
    plain.outcome(memory.search(WHERE), verdict, memory_ids=["m0"])
    plain.outcome(
        memory.search(WHERE), "stale", memory_ids=["m1"], correction="ana lives in lisbon", rater=rater
    )
    assert (LISBON in texts(memory.search(WHERE))) is returns


def test_a_text_reported_wrong_is_not_written_again(plain):
    memory = notebook(plain, LISBON, *OTHERS)
    plain.outcome(memory.search(WHERE), "wrong", memory_ids=["m0"])
    fix = plain.correct(memory.search(WHERE), LISBON, client=memory)
    assert (fix.write, fix.needs_review, len(memory.memories)) == ("skipped", True, 4)


def test_a_correction_that_replaces_nothing_withholds_nothing(plain):
    memory = notebook(plain, "Ana has a cat.")
    asked = memory.search("What pets does Ana have?")
    fixes = [plain.correct(asked, text, client=memory) for text in ("Ana also has a dog.", "Ana keeps bees.")]
    plain.outcome(asked, False)
    assert [(fix.withheld, fix.demoted) for fix in fixes] == [((), ())] * 2
    assert texts(memory.search("What pets does Ana have?")) == [
        *("Ana keeps bees.", "Ana also has a dog.", "Ana has a cat.")
    ]
    assert not insights.gaps(plain)
    assert plain.receipt(fixes[0].id).verdict == "correction"


def test_a_doubt_demotes_until_it_is_released_or_retracted(bridge):
    memory = notebook(bridge, "Ana is a nurse.", *OTHERS)
    for undo in (lambda fix: bridge.retract(fix.id), lambda _: bridge.release("m0")):
        asked = memory.search("What is Ana's job?")
        bridge.record_answer(asked, "She is a nurse.")
        fix = bridge.correct(asked, "Ana teaches now.")
        assert (fix.withheld, fix.demoted, fix.write) == ((), ("m0",), "skipped")
        bridge.rebuild()
        assert texts(memory.search("Anything?", limit=4))[-1] == "Ana is a nurse."
        undo(fix)
        assert texts(memory.search("Anything?", limit=4))[0] == "Ana is a nurse."


def test_a_failed_write_is_reported_and_safe_to_repeat(bridge, caplog):
    memory = notebook(bridge, LISBON, *OTHERS)
    asked = memory.search(WHERE)
    memory.write_error = ConnectionError("key sk-secret refused")
    failed = bridge.correct(asked, PORTO, client=memory)
    assert (failed.write, failed.error, failed.withheld) == ("failed", "ConnectionError", ("m0",))
    assert "is not written" in caplog.text
    assert "sk-secret" not in caplog.text

    memory.write_error = None
    again = [bridge.correct(asked, PORTO, client=memory) for _ in range(2)]
    assert {(each.id, each.write, each.error) for each in again} == {(failed.id, "written", None)}
    assert texts(memory.memories).count(PORTO) == 1


def test_a_fact_that_the_vendor_has_is_lifted_and_not_written(plain):
    memory = notebook(plain, LISBON, OTHERS[0], PORTO)
    assert plain.correct(memory.search(WHERE), "ana lives in porto", client=memory).write == "present"
    assert texts(memory.search(WHERE)) == [PORTO, OTHERS[0]]


def test_a_later_verdict_outweighs_the_lift(plain):
    memory = notebook(plain, LISBON, *OTHERS)
    plain.correct(memory.search(WHERE), PORTO, client=memory)
    plain.outcome(memory.search(WHERE), "unhelpful", memory_ids=["m4"])
    assert texts(memory.search(WHERE))[0] != PORTO


def two_scopes(bridge, user="ana"):
    memory = notebook(bridge, LISBON, "Ana has a dog.")
    for text in ("The shop closes at six.", "Returns are free."):
        memory.add(text, "handbook")
    with bridge.turn("message", user=user):
        for scope in ("ana", "handbook"):
            memory.search(WHERE, scope)
    return memory


@pytest.mark.parametrize(("rater", "withheld"), [("ana", ("m0",)), ("eve", ())])
def test_a_user_has_the_say_over_their_own_memories_only(plain, rater, withheld):
    memory = two_scopes(plain)
    assert plain.outcome("message", "stale", memory_ids=["m0", "m2"], rater=rater).withheld == withheld
    plain.rebuild()
    assert (LISBON in texts(memory.search(WHERE))) is not bool(withheld)
    assert "The shop closes at six." in texts(memory.search(WHERE, "handbook"))


@pytest.mark.parametrize(
    ("rater", "text", "withheld", "written_to"),
    [
        ("ana", "I live in Porto now.", ("m0",), "ana"),
        ("ana", "I play the cello.", (), "ana"),
        ("ana", "The shop closes at seven.", (), None),
        ("eve", PORTO, (), None),
        ("operator", "The shop closes at seven.", ("m2",), "handbook"),
        ("operator", "Ana plays the cello.", (), "ana"),
    ],
)
def test_a_correction_is_written_only_where_its_rater_has_the_say(plain, rater, text, withheld, written_to):
    memory = two_scopes(plain)
    fix = plain.correct("message", text, rater=rater, client=memory)
    assert (fix.withheld, fix.needs_review) == (withheld, written_to is None)
    assert [each.owner for each in memory.memories[4:]] == ([written_to] if written_to else [])


def test_the_review_queue_has_what_is_unsettled_and_nothing_else(plain):
    def queue():
        sections = insights.review(plain).sections
        return {kind: [item.text for item in sections[kind]] for kind in ("correction", "suspected")}

    memory = two_scopes(plain)
    moved = plain.correct("message", PORTO, rater="ana", client=memory)
    plain.correct("message", "The shop closes at seven.", rater="ana", client=memory)
    memory.add("Ana lives in Lisbon these days")
    memory.search(WHERE)
    assert queue() == {
        "correction": ["The shop closes at six."],
        "suspected": ["Ana lives in Lisbon these days"],
    }
    plain.retract(moved)
    assert queue()["suspected"] == []


def test_a_fact_is_not_written_to_a_scope_that_is_only_a_guess(plain):
    memory = two_scopes(plain, user=None)
    fix = plain.correct("message", "Ana plays the cello.", client=memory)
    assert (fix.write, len(memory.memories)) == ("skipped", 4)
    assert "user=" in fix.error


def test_an_id_that_two_scopes_use_is_withheld_only_where_it_is_replaced(plain):
    with plain.turn("message"):
        plain.rank(WHERE, [Candidate("1", LISBON)], scope="ana")
        plain.rank(WHERE, [Candidate("1", "Returns are free.")], scope="handbook")
    fix = plain.correct("message", PORTO)
    assert (fix.withheld, fix.scope) == (("1",), "ana")
    assert plain.rank(WHERE, [Candidate("1", LISBON)], scope="ana").items == []
    assert plain.rank(WHERE, [Candidate("1", "Returns are free.")], scope="handbook").items


class Picking:
    """A judge for which the newest memory ends those with certain texts."""

    def __init__(self, *ended):
        self.ended, self.asked = ended, []

    def outdated(self, memories):
        self.asked.append([each.text for each in memories])
        if None in self.ended:
            raise ConnectionError
        return {n: len(memories) - 1 for n, each in enumerate(memories) if each.text in self.ended}

    def read(self, question, shown, unshown, answer, followup):
        return Reading(used=[0])


FLAT, MOVED = "Her flat overlooks the Tagus.", "Ana has moved north."


@pytest.mark.parametrize(
    ("ended", "withheld", "demoted"), [([FLAT], ("m1",), ()), ([], (), ()), ([None], (), ("m0",))]
)
def test_the_judge_picks_what_is_withheld_and_one_that_fails_leaves_a_mark(
    ledger_path, ended, withheld, demoted
):
    with Bridge(ledger_path, strict=True, judge=Picking(*ended), judge_share=0) as bridge:
        memory = notebook(bridge, LISBON, FLAT, OTHERS[1])
        bridge.record_answer(asked := memory.search(WHERE), "In Lisbon.")
        fix = bridge.correct(asked, MOVED)
    assert (fix.withheld, fix.demoted) == (withheld, demoted)


def test_a_restated_memory_that_the_judge_spares_is_only_marked(ledger_path):
    with Bridge(ledger_path, strict=True, judge=Picking()) as bridge:
        fix = bridge.correct(notebook(bridge, "Ana likes rock.").search("Any music?"), "Ana likes jazz.")
    assert (fix.withheld, fix.demoted) == ((), ("m0",))


def test_the_judge_reads_one_scope_at_a_time_and_its_pick_elsewhere_is_a_proposal(ledger_path):
    with Bridge(ledger_path, strict=True, judge=(judge := Picking("Returns are free."))) as bridge:
        memory = two_scopes(bridge)
        fix = bridge.correct("message", "We charge for sending things back.", client=memory)
        assert (fix.withheld, fix.write, fix.needs_review) == ((), "skipped", True)
        assert "Returns are free." in texts(memory.search(WHERE, "handbook"))
    assert not any({LISBON, "Returns are free."} <= {*asked} for asked in judge.asked)


def test_without_stored_text_it_needs_the_process_that_searched_or_the_ids(ledger_path):
    with Bridge(ledger_path, strict=True, store_text=False) as bridge, Bridge(ledger_path) as other:
        memory = notebook(bridge, LISBON, *OTHERS)
        asked = bridge.recall_id(memory.search(WHERE))
        assert other.correct(asked, PORTO, rater="a").withheld == ()
        assert other.correct(asked, PORTO, rater="operator", trust=1, memory_ids=["m0"]).withheld == ("m0",)
        assert bridge.correct(asked, PORTO, client=memory).withheld == ("m0",)
        assert texts(memory.search(WHERE))[0] == PORTO


def test_setting_a_rater_aside_ends_their_lift(plain):
    memory = notebook(plain, *OTHERS)
    plain.correct(memory.search(WHERE), PORTO, rater="vandal", client=memory)
    plain.set_aside("vandal")
    assert texts(memory.search(WHERE)) == OTHERS


def test_erasure_leaves_nothing_of_a_correction(bridge):
    memory = notebook(bridge, LISBON, "Ana lives in Lisbon today.", *OTHERS)
    bridge.correct(memory.search(WHERE), PORTO, client=memory)
    bridge.correct(memory.search(WHERE), LISBON, client=memory)
    bridge.outcome(memory.search(WHERE), "missing", memory_ids=["m9"])
    bridge.erase(scope="ana")
    with bridge._ledger.read() as session:
        for table in (
            "rated_texts",
            "corrections",
            "doubts",
            "restorations",
            "replacements",
            "facts",
            "proofs",
        ):
            assert session.all(f"SELECT * FROM fb_{table}") == []


def test_bad_input_is_refused_before_anything_is_stored(plain):
    memory = notebook(plain, LISBON)
    asked = memory.search(WHERE)
    other = plain.wrap(Notebook(), name="other", adapter=NotebookAdapter())
    with plain.turn("empty"):
        pass
    with pytest.raises(InvalidInputError, match="blank"):
        plain.correct(asked, " ")
    with pytest.raises(InvalidInputError, match="client that made the search"):
        plain.correct(asked, PORTO, client=other)
    with pytest.raises(UnknownTargetError, match="searched nothing"):
        plain.correct("empty", PORTO)
    assert texts(memory.search(WHERE)) == [LISBON]


async def test_the_async_twin(plain):
    memory = notebook(plain, LISBON)
    fix = await plain.acorrect(memory.search(WHERE), PORTO, client=memory)
    assert (fix.withheld, texts(memory.search(WHERE))) == (("m0",), [PORTO])


def test_on_mem0_a_fact_that_the_question_cannot_find_is_sought_by_its_words(plain, mem0, monkeypatch):
    fact, size = "Ana has given up her allotment.", len(mem0.embedding_model.embed("size"))
    monkeypatch.setattr(
        mem0.embedding_model, "embed", lambda text, *_: [-1.0 if text == fact else 1.0] * size
    )
    memory = plain.wrap(mem0)
    memory.add("Ana grows leeks.", user_id="ana", infer=False)

    def found(query, **options):
        return [
            hit["memory"] for hit in memory.search(query, filters={"user_id": "ana"}, **options)["results"]
        ]

    with plain.turn("t", user="ana"):
        found("Do I need any seeds?")
    plain.correct("t", fact, client=memory)
    assert found("Do I need any seeds?") == found("Do I need any seeds?") == [fact, "Ana grows leeks."]
    assert (
        found("Do I need any seeds?", threshold=0.1) == found("Which bus goes north?") == ["Ana grows leeks."]
    )


def test_on_mem0_each_agent_keeps_its_own_facts(plain, mem0):
    memory = plain.wrap(mem0)
    for agent in ("shop", "cafe"):
        mem0.add("We close at six", user_id="ana", agent_id=agent, metadata={"kind": "hours"}, infer=False)

    def search(**filters):
        return memory.search("When do we close?", filters={"user_id": "ana", **filters})

    def found(**filters):
        return [hit["memory"] for hit in search(**filters)["results"]]

    plain.correct(search(agent_id="shop", kind="hours"), "We close at seven", client=memory)
    mem0.add("We close at six.", user_id="ana", agent_id="shop", run_id="later", infer=False)
    assert found(agent_id="shop", kind="hours") == found(agent_id="shop") == ["We close at seven"]
    assert found(agent_id="cafe") == ["We close at six"]
    assert sorted(found()) == ["We close at seven", "We close at six"]


@pytest.mark.parametrize("verdict", ["wrong", "stale"])
def test_a_correction_does_not_lift_the_hold_of_a_bare_verdict_before_it(plain, verdict):
    memory = notebook(plain, LISBON)
    found = memory.search(WHERE)
    plain.outcome(found, verdict)
    plain.correct(found, "The river is nearer than that.")
    assert texts(memory.search(WHERE)) == []


def test_a_correction_that_states_the_fact_takes_back_a_bare_stale(plain):
    memory = notebook(plain, LISBON)
    found = memory.search(WHERE)
    plain.outcome(found, "stale")
    plain.correct(found, LISBON)
    assert texts(memory.search(WHERE)) == [LISBON]


@pytest.mark.parametrize("answer", [None, "En Telefónica, en Madrid."])
def test_of_two_values_that_stood_side_by_side_neither_is_withheld(plain, answer):
    memory = notebook(plain, "Ana trabaja en Madrid.", "Ana trabaja en Telefónica.")
    found = memory.search("¿Dónde trabaja Ana?")
    if answer:
        plain.record_answer(found, answer)
    fix = plain.correct(found, "Ana trabaja en Google.")
    assert (fix.withheld, fix.demoted) == ((), ("m0", "m1"))


def test_a_move_that_is_not_of_house_withholds_no_home(plain):
    memory = notebook(plain, "Uses Windows", "Lives in Lisbon")
    with plain.turn("t", user="ana"):
        memory.search("Which system do I use?")
    assert "m1" not in plain.correct("t", "I moved to Linux", rater="ana").withheld


@pytest.mark.parametrize("rater", ["bea", "operator"])
def test_a_fact_that_replaces_nothing_goes_to_the_user_and_leaves_the_handbook_alone(plain, rater):
    rules = ["Refunds take 30 days", "Orders ship on Fridays"]
    memory = plain.wrap(Notebook(*rules, scope="handbook"), adapter=NotebookAdapter())
    with plain.turn("t", user="bea"):
        memory.search("Refunds?", scope="handbook")
    plain.record_answer("t", "Refunds take 30 days.")
    fix = plain.correct("t", "My address is 4 Elm Row", rater=rater, client=memory)
    assert (fix.scope, fix.demoted, memory.memories[-1].owner) == ("bea", (), "bea")
    assert texts(memory.search("Refunds?", scope="handbook")) == rules


def test_the_users_own_scope_may_have_the_vendors_name_for_it(plain):
    class Graphs(Storing):
        def owner_of(self, scope):
            return scope.removeprefix("graph of ")

    memory = plain.wrap(Notebook(LISBON, scope=(graph := "graph of ana")), adapter=Graphs())
    with plain.turn("t", user="ana"):
        memory.search(WHERE, graph)
    assert plain.correct("t", "Ana keeps bees.", client=memory).scope == graph
    assert plain.correct("t", PORTO).withheld == ("m0",)
    with plain.turn("later", user="ana"):
        memory.add(LISBON, graph)
    assert LISBON in texts(memory.search(WHERE, graph))


def test_a_correction_restores_only_in_the_scope_that_gets_its_fact(plain):
    two_scopes(plain)
    plain.outcome("message", "stale", memory_ids=["m3"], rater="operator")
    for scope, restored in (("ana", ()), ("handbook", ("m3",))):
        assert (
            plain.correct("message", "Returns are free.", rater="operator", scope=scope).restored == restored
        )


def test_a_plan_says_what_would_happen_and_both_parts_can_be_chosen(plain):
    memory, text = two_scopes(plain), "The shop closes at seven."

    def plan(**options):
        found = plain.plan_correction("message", text, **{"rater": "operator", **options})
        return found.withheld, found.scope, found.needs_review

    assert plan() == (("m2",), "handbook", False)
    assert plan(memory_ids=["m3"]) == (("m3",), "handbook", False)
    assert plan(memory_ids=[]) == plan(scope="ana") == ((), "ana", False)
    assert plan(rater="ana", scope="handbook") == ((), None, True)
    with pytest.raises(MemoryNotShownError):
        plan(memory_ids=["m9"])
    assert not insights.stats(plain).verdicts

    fix = plain.correct("message", text, rater="operator", memory_ids=[], scope="handbook", client=memory)
    assert (fix.withheld, memory.memories[-1].owner) == ((), "handbook")


def test_of_several_rules_that_an_answer_used_only_the_corrected_one_is_touched(plain):
    rules = ["Refunds take 30 days.", "Refunds go to the original card.", "Refunds need a receipt."]
    memory = notebook(plain, *rules)
    plain.record_answer(asked := memory.search("How do refunds work?"), " ".join(rules))
    restating = plain.plan_correction(asked, "Refunds take 14 days.")
    assert (restating.withheld, restating.demoted) == (("m0",), ())
    assert plain.plan_correction(asked, "We no longer pay back to the original card.").demoted == ("m1",)


def test_a_memory_that_the_answer_passed_over_is_not_withheld_for_its_wording(plain):
    memory = notebook(plain, "Ana drives a Fiat.", "Ana speaks French.")
    plain.record_answer(asked := memory.search("Tell me about Ana"), "She drives a Fiat.")
    assert plain.correct(asked, "Ana speaks German.").withheld == ()


def test_undoing_a_correction_leaves_the_earlier_verdicts_standing(bridge):
    memory = notebook(bridge, LISBON, *OTHERS)
    asked = memory.search(WHERE)
    bridge.outcome(asked, "wrong", memory_ids=["m0"])
    bridge.outcome(asked, "unhelpful")
    before = insights.stats(bridge).verdicts, texts(memory.search(WHERE, limit=9))
    for text in (PORTO, "Ana keeps bees."):
        bridge.retract(bridge.correct(asked, text, client=memory))
        assert (insights.stats(bridge).verdicts, texts(memory.search(WHERE, limit=9))) == before


def test_undoing_a_correction_hides_only_what_it_wrote(plain):
    memory = notebook(plain, LISBON, PORTO)
    plain.retract(plain.correct(memory.search(WHERE), PORTO, client=memory))
    assert sorted(texts(memory.search(WHERE))) == [LISBON, PORTO]


def test_the_text_of_an_undone_correction_is_explained_and_can_be_released_or_given_again(bridge):
    memory = notebook(bridge, LISBON)
    bridge.retract(bridge.correct(memory.search(WHERE), PORTO, client=memory))
    assert "undone" in list(bridge.explain(memory.search(WHERE)))[-1].why

    again = bridge.correct(memory.search(WHERE), PORTO, client=memory)
    assert (again.write, texts(memory.search(WHERE))) == ("present", [PORTO])
    bridge.retract(again)
    assert texts(memory.search(WHERE)) == [LISBON]
    bridge.release("m1")
    bridge.rebuild()
    assert sorted(texts(memory.search(WHERE))) == [LISBON, PORTO]


def test_a_second_correction_replaces_the_first_until_it_is_undone(bridge):
    memory, oslo = notebook(bridge, LISBON, "Ana has a dog."), "Ana lives in Oslo."
    asked = memory.search(WHERE)

    def page():
        bridge.rebuild()
        return sorted(texts(memory.search(WHERE, limit=9)))

    _, _, second = (bridge.correct(asked, text, client=memory) for text in (PORTO, "Ana has a cat.", oslo))
    assert page() == ["Ana has a cat.", oslo]
    bridge.retract(second)
    assert page() == ["Ana has a cat.", PORTO]
    for text in (oslo, PORTO):
        bridge.correct(asked, text, client=memory)
    assert page() == ["Ana has a cat.", PORTO]
    assert len(memory.memories) == 5


def test_a_second_correction_in_other_words_marks_the_first(plain):
    found = [Candidate(str(n), text) for n, text in enumerate((LISBON, MOVED, "Sorry, it is Faro."))]
    plain.record_answer(asked := plain.rank(WHERE, found[:1], scope="ana"), "In Lisbon.")
    for each in found[1:]:
        plain.correct(asked, each.text)
    page = texts(plain.rank(WHERE, found, scope="ana"))
    assert (page[0], {*page[1:]}) == (found[2].text, {f"[disputed] {LISBON}", f"[outdated] {MOVED}"})


@pytest.mark.parametrize("text", [PORTO, MOVED])
@pytest.mark.parametrize("thumb", [False, True])
def test_a_later_thumb_does_not_undo_a_correction(plain, text, thumb):
    memory = notebook(plain, LISBON, *OTHERS)
    plain.record_answer(asked := memory.search(WHERE), "Ana lives in Lisbon.")
    fix = plain.correct(asked, text, client=memory)
    plain.outcome(asked, thumb)
    plain.rebuild()
    page = texts(memory.search(WHERE, limit=9))
    assert (page[0], LISBON in page[:-1]) == (text, False)
    assert plain.correct(asked, text, client=memory).id == fix.id


class Slow(Notebook):
    def add(self, *args, **options):
        time.sleep(0.2)
        return super().add(*args, **options)


@pytest.mark.parametrize("same_turn", [True, False])
def test_racing_calls_on_two_bridges_write_once(bridge, ledger_location, same_turn):
    vendor = Slow(LISBON)
    with Bridge(ledger_location, strict=True) as other, ThreadPoolExecutor() as pool:
        clients = {each: each.wrap(vendor, adapter=NotebookAdapter()) for each in (bridge, other)}
        asked = [each.recall_id(client.search(WHERE)) for each, client in clients.items()]
        calls = [
            pool.submit(each.correct, asked[0 if same_turn else n], PORTO, client=client)
            for n, (each, client) in enumerate(clients.items())
        ]
        assert {call.result().write for call in calls} <= {"written", "present"}
    assert texts(vendor.memories) == [LISBON, PORTO]


class Searching(NotebookAdapter):
    def nearest(self, client, fact, k):
        return (yield Invoke(client.search, fact.text, fact.scope, k))


def test_a_fact_that_the_vendor_has_just_stored_is_not_written_again(plain):
    memory = plain.wrap(Notebook(LISBON), adapter=Searching())
    asked = memory.search(WHERE)
    memory.add(PORTO)
    assert (plain.correct(asked, PORTO, client=memory).write, len(memory.memories)) == ("present", 2)


def test_a_write_that_arrived_though_it_timed_out_is_not_repeated_and_can_be_undone(plain):
    class TimingOut(Searching):
        def write_fact(self, client, fact):
            yield Invoke(client.add, fact.text, fact.scope)
            raise TimeoutError

    memory = plain.wrap(Notebook(LISBON), adapter=TimingOut())
    asked = memory.search(WHERE)
    first, second = (plain.correct(asked, PORTO, client=memory) for _ in range(2))
    assert (first.write, second.write, len(memory.memories)) == ("failed", "written", 2)
    plain.retract(second)
    assert texts(memory.search(WHERE)) == [LISBON]


def test_a_skipped_write_says_why(plain):
    memory = two_scopes(plain)
    assert "client=" in plain.correct("message", PORTO).error
    assert "no say" in plain.correct("message", PORTO, rater="eve", client=memory).error


class Storing(NotebookAdapter):
    def handlers(self):
        return {**super().handlers(), "add": self._add}

    def _add(self, call):
        memory_id = yield call
        yield Stored([Candidate(memory_id, call.get("text"))], call.get("scope", "ana"))
        return memory_id


@pytest.mark.parametrize("by", ["remember", "add"])
def test_a_stale_fact_that_its_owner_states_anew_returns(bridge, by):
    memory = bridge.wrap(Notebook(LISBON), adapter=Storing() if by == "add" else NotebookAdapter())
    bridge.correct(memory.search(WHERE), PORTO, client=memory)
    with bridge.turn("later", user="ana"):
        memory.add(LISBON) if by == "add" else bridge.remember(memory, LISBON, scope="ana")
    for _ in range(2):
        page = memory.search(WHERE)
        assert texts(page) == [LISBON, PORTO]
        assert [each.text for each in bridge.explain(page) if each.mark] == [PORTO]
        bridge.rebuild()


@pytest.mark.parametrize(
    ("verdict", "turn", "user"),
    [("wrong", "later", "ana"), ("stale", "later", "eve"), ("stale", "first", "ana")],
)
def test_a_write_does_not_bring_back_a_wrong_fact_another_persons_or_the_turns_own(
    plain, verdict, turn, user
):
    memory = plain.wrap(Notebook(LISBON), adapter=Storing())
    with plain.turn("first", user="ana"):
        memory.search(WHERE)
    plain.outcome("first", verdict, memory_ids=["m0"])
    with plain.turn(turn, user=user):
        memory.add(LISBON)
    assert texts(memory.search(WHERE)) == []


def test_a_question_brings_no_stale_fact_back(plain):
    memory = notebook(plain, LISBON, *OTHERS)
    plain.correct(memory.search(WHERE), PORTO)
    assert plain.correct(memory.search(WHERE), "Ana lives in Lisbon?").restored == ()
