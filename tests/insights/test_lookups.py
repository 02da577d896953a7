import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, UnknownTargetError, insights
from tests.support.postgres import ledger_location, postgres_url  # noqa: F401

OWN = [Candidate("home", "Ana lives in Évora."), Candidate("dog", "Ana has a dog.")]
SHARED = [Candidate("hours", "We close at six.")]


@pytest.fixture
def bridge(ledger_location):  # noqa: F811
    with Bridge(ledger_location, strict=True) as opened:
        yield opened


def play(bridge, turn_id, user="ana", question="Where do I live?"):
    with bridge.turn(turn_id, user=user):
        return [bridge.rank(question, OWN, scope=user, k=1), bridge.rank(question, SHARED, scope="handbook")]


def ids(found):
    return [each.id for each in found]


def test_a_turn_is_found_whole_by_any_of_its_ids(bridge):
    own, shared = play(bridge, "t1")
    bridge.record_answer("t1", "You live in Évora.")
    undone = bridge.retract(bridge.outcome("t1", True, rater="ben"))
    receipt = bridge.outcome(own, "stale", memory_ids=["home"], rater="ana")
    for target, matched in [("t1", (own.id, shared.id)), (shared.id, (shared.id,)), (receipt.id, (own.id,))]:
        turn = insights.find_turn(bridge, target)
        assert (turn.id, ids(turn.recalls), turn.matched) == ("t1", [own.id, shared.id], matched)
    first = turn.recalls[0]
    assert (first.user, first.shown, first.used, first.withheld) == ("ana", ("home",), ("home",), ("home",))
    assert turn.answer == "You live in Évora."
    assert [(each.id, each.standing) for each in turn.outcomes] == [(receipt.id, True), (undone.id, False)]
    with pytest.raises(UnknownTargetError):
        insights.find_turn(bridge, "t2")


def test_turns_come_newest_first_and_each_once(bridge):
    for n in range(5):
        play(bridge, f"t{n}")
    first = insights.find_turns(bridge, limit=3)
    second = insights.find_turns(bridge, limit=3, before=min(min(turn.matched) for turn in first))
    assert (ids(first), ids(second)) == (["t4", "t3", "t2"], ["t1", "t0"])


def test_turns_are_found_by_user_words_memory_and_the_start_of_their_id(bridge):
    play(bridge, "a-1")
    play(bridge, "b-1", "ben", "Wo ist die Straße?")
    with bridge.turn("a-2", user="ana"):
        bridge.rank("When do you close?", SHARED, scope="handbook")
    bridge.record_answer("a-2", "At six sharp.")
    assert ids(insights.find_turns(bridge, scope="ana")) == ["a-2", "a-1"]
    assert ids(insights.find_turns(bridge, containing="STRASSE wo")) == ["b-1"]
    assert ids(insights.find_turns(bridge, containing="sharp")) == ["a-2"]
    assert ids(insights.find_turns(bridge, memory_id="home")) == ["b-1", "a-1"]
    assert ids(insights.find_turns(bridge, id_prefix="a-")) == ["a-1", "a-2"]
    assert insights.find_turns(bridge, containing="%") == insights.find_turns(bridge, memory_id="dog") == []


def test_a_search_for_words_reads_only_so_far_back(bridge):
    play(bridge, "old", question="A rare question")
    for _ in range(50):
        bridge.rank("A common question", SHARED, scope="handbook")
    assert insights.find_turns(bridge, containing="rare", newest=50) == []
    for further in ({"scope": "ana", "newest": 50}, {"newest": None}):
        assert ids(insights.find_turns(bridge, containing="rare", **further)) == ["old"]


def test_turns_and_names_are_found_for_a_whole_tenant(bridge):
    for user in ("acme/ben", "acme/ana", "globex/cy", "acme"):
        play(bridge, user, user)
    with bridge.turn("no scope of her own", user="acme/zoe"):
        bridge.rank("When?", SHARED, scope="handbook", source="other")
    acme = insights.Scopes("acme/*")
    assert ids(insights.find_turns(bridge, scope=acme)) == ["no scope of her own", "acme/ana", "acme/ben"]
    assert ids(insights.find_turns(bridge, scope=acme, source="other")) == ["no scope of her own"]
    assert {each.scope for each in insights.find_memories(bridge, scope=acme)} == {"acme/ana", "acme/ben"}
    assert insights.find_scopes(bridge, scope=acme) == ["acme/ana", "acme/ben", "acme/zoe"]
    assert insights.find_scopes(bridge, after="acme/ben", limit=2) == ["acme/zoe", "globex/cy"]


def test_memories_are_found_by_id_scope_and_words(bridge):
    receipt = bridge.outcome(play(bridge, "t1")[0], "wrong")
    play(bridge, "t2", "ben")
    bridge.rank("Home?", OWN[:1], scope="cy", source="other")
    found = insights.find_memories(bridge, memory_id="home")
    assert {each.scope: each.withheld_by and each.withheld_by.id for each in found} == {
        "ana": receipt.id,
        "ben": None,
        "cy": None,
    }
    assert [(each.id, each.times_shown) for each in insights.find_memories(bridge, scope="ana")] == [
        ("home", 1),
        ("dog", 0),
    ]
    assert ids(insights.find_memories(bridge, containing="éVORA", limit=2)) == ["home", "home"]
    with pytest.raises(InvalidInputError, match="containing"):
        insights.find_memories(bridge, containing=["a"])
