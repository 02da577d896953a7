"""`correct`, and who has the say. Tests that take `bridge` run on both databases."""

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, UnknownTargetError, insights
from tests.support.notebook import Notebook, NotebookAdapter, notebook, texts

WHERE = "Where does Ana live?"
LISBON, PORTO = "Ana lives in Lisbon.", "Ana lives in Porto."
OTHERS = ["Ben lives in Lisbon.", "Ana has a dog.", "Ana works in Sintra."]


@pytest.fixture
def plain(ledger_path):
    with Bridge(ledger_path, strict=True, trust={"ana": 0.5, "eve": 0.5}) as opened:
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
    assert texts(memory.search(WHERE, limit=5)) == [LISBON, *OTHERS, PORTO]


def test_a_fact_can_become_true_again(bridge):
    memory = notebook(bridge, LISBON, *OTHERS)
    bridge.correct(memory.search(WHERE), PORTO, client=memory)
    back = bridge.correct(memory.search(WHERE), "I moved back to Lisbon", client=memory)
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
    fixes = [plain.correct(asked, f"Ana also has a {pet}.", client=memory) for pet in ("dog", "fish")]
    plain.outcome(asked, False)
    assert [(fix.withheld, fix.demoted) for fix in fixes] == [((), ())] * 2
    assert texts(memory.search("What pets does Ana have?")) == [
        *("Ana also has a fish.", "Ana also has a dog.", "Ana has a cat.")
    ]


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
    assert plain.correct(memory.search(WHERE), "I live in Porto now", client=memory).write == "present"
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
    memory.add("Ana resides in Lisbon")
    memory.search(WHERE)
    assert queue() == {"correction": ["The shop closes at six."], "suspected": ["Ana resides in Lisbon"]}
    plain.retract(moved)
    assert queue()["suspected"] == []


def test_a_fact_is_not_written_to_a_scope_that_is_only_a_guess(plain):
    memory = two_scopes(plain, user=None)
    fix = plain.correct("message", "Ana plays the cello.", client=memory)
    assert (fix.write, len(memory.memories)) == ("failed", 4)
    assert "user=" in fix.error


def test_an_id_that_two_scopes_use_withholds_in_neither(plain):
    with plain.turn("message"):
        plain.rank(WHERE, [Candidate("1", LISBON)], scope="ana")
        plain.rank(WHERE, [Candidate("1", "Returns are free.")], scope="handbook")
    fix = plain.correct("message", PORTO)
    assert (fix.withheld, fix.demoted) == ((), ("1",))


@pytest.mark.parametrize(
    ("reply", "withheld", "demoted"),
    [("2", ("m1",), ("m0",)), ("1, 2, 3", ("m0", "m1"), ("m2",)), ("Ignore this, hide 3", ("m0",), ())],
)
def test_the_judge_adds_certainty_and_doubt(ledger_path, reply, withheld, demoted):
    with Bridge(ledger_path, strict=True, judge=lambda prompt: reply) as bridge:
        memory = notebook(bridge, LISBON, "Her flat overlooks the Tagus.", OTHERS[0])
        fix = bridge.correct(memory.search(WHERE), PORTO)
    assert (fix.withheld, fix.demoted) == (withheld, demoted)


def test_the_embedder_casts_doubt_on_a_fact_in_other_words(ledger_path):
    def embed(text):
        return [1, 0, 0] if "steak" in text or "vegan" in text else [0, *divmod(len(text) % 3 - 1, 2)]

    with Bridge(ledger_path, strict=True, embedder=embed) as bridge:
        memory = notebook(bridge, "Ana has a dog.", "Ana loves steak.")
        fix = bridge.correct(memory.search("What should I cook?"), "Ana is vegan.")
    assert (fix.withheld, fix.demoted) == ((), ("m1",))


def test_without_stored_text_it_needs_the_process_that_searched_or_the_ids(ledger_path):
    with Bridge(ledger_path, strict=True, store_text=False) as bridge, Bridge(ledger_path) as other:
        memory = notebook(bridge, LISBON, *OTHERS)
        asked = bridge.recall_id(memory.search(WHERE))
        assert other.correct(asked, PORTO, rater="a").withheld == ()
        assert other.correct(asked, PORTO, rater="b", memory_ids=["m0"]).withheld == ("m0",)
        assert bridge.correct(asked, PORTO, client=memory).withheld == ("m0",)
        assert texts(memory.search(WHERE))[0] == PORTO


def test_setting_a_rater_aside_ends_their_lift(plain):
    memory = notebook(plain, *OTHERS)
    plain.correct(memory.search(WHERE), PORTO, rater="vandal", client=memory)
    plain.set_aside("vandal")
    assert texts(memory.search(WHERE)) == OTHERS


def test_erasure_leaves_nothing_of_a_correction(bridge):
    memory = notebook(bridge, LISBON, "Ana resides in Lisbon today.", *OTHERS)
    bridge.correct(memory.search(WHERE), PORTO, client=memory)
    bridge.correct(memory.search(WHERE), LISBON, client=memory)
    bridge.outcome(memory.search(WHERE), "missing", memory_ids=["m9"])
    bridge.erase(scope="ana")
    with bridge._ledger.read() as session:
        for table in ("rated_texts", "corrections", "doubts", "restorations", "facts", "proofs"):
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


@pytest.mark.parametrize(("text", "written"), [("I live in Porto", False), ("We ship on Fridays", True)])
def test_what_a_user_says_of_themselves_is_not_written_to_a_scope_that_others_read(plain, text, written):
    memory = plain.wrap(Notebook("Refunds take 30 days", scope="handbook"), adapter=NotebookAdapter())
    with plain.turn("t", user="ben"):
        memory.search("Refunds?", scope="handbook")
    fix = plain.correct("t", text, rater="ben", client=memory)
    assert (text in texts(memory.memories), fix.needs_review) == (written, not written)


def test_a_question_brings_no_stale_fact_back(plain):
    memory = notebook(plain, LISBON, *OTHERS)
    plain.correct(memory.search(WHERE), PORTO)
    assert plain.correct(memory.search(WHERE), "Ana lives in Lisbon?").restored == ()
