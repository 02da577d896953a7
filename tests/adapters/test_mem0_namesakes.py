"""An end user who is called "handbook", like the agent or app under which Mem0 keeps the shared memories."""

import json

import mem0
import pytest

from feedbackbridge import Bridge, UnsupportedClientError, insights
from tests.adapters.test_mem0_facts import hosted_search, local_search, texts
from tests.adapters.test_mem0_versions import add, ids, open_source
from tests.ledger.helpers import assert_replays, mentions
from tests.support.mem0_platform import Mem0Platform

OLD, RULE, OWN = "Ana must live in Lisbon.", "Ana may live anywhere.", "Ana and I live with a secret."
SHARED, THEIRS = {"agent_id": "handbook"}, {"user_id": "handbook"}


@pytest.fixture
def bare(tmp_path):
    store = open_source(tmp_path / "store")
    add(store, [OLD, RULE], **SHARED)
    add(store, [OWN], **THEIRS)
    return store


@pytest.fixture
def memory(bridge, bare):
    """Its handbook has one verdict."""
    wrapped = bridge.wrap(bare)
    assert report(bridge, local_search(wrapped, SHARED), OLD).withheld
    return wrapped


def report(bridge, hits, text, **how):
    return bridge.outcome(hits, "wrong", memory_ids=[ids(hits)[texts(hits).index(text)]], **how)


def search_as(bridge, user, memory, owners):
    with bridge.turn(user=user):
        return local_search(memory, owners)


def test_they_only_propose(bridge, memory):
    assert not report(bridge, search_as(bridge, "handbook", memory, SHARED), RULE).withheld
    assert not report(bridge, local_search(memory, SHARED), RULE, rater="handbook").withheld
    hits = search_as(bridge, "handbook", memory, SHARED)
    done = bridge.correct(hits, "Ana may live nowhere.", memory_ids=ids(hits), client=memory)
    assert (done.needs_review, done.write) == (True, "skipped")
    assert_replays(bridge)
    assert texts(search_as(bridge, "bob", memory, SHARED)) == [RULE]


def test_copies_among_their_own_memories_do_not_reach_the_handbook(bridge, ledger_path, bare, memory):
    bridge.flush()
    with Bridge(ledger_path, strict=True) as other_process:
        theirs = other_process.wrap(bare)
        with other_process.turn(user="handbook"):
            add(theirs, [RULE, OLD], **THEIRS)
            report(other_process, local_search(theirs, THEIRS), RULE)
    assert texts(search_as(bridge, "bob", memory, SHARED)) == [RULE]


def test_their_votes_count_for_others_as_anyones_do(bridge, bare):
    memory = bridge.wrap(bare)
    first = ids(local_search(memory, SHARED))
    for _ in range(5):
        bridge.outcome(search_as(bridge, "handbook", memory, SHARED), "unhelpful", memory_ids=first[:1])
    assert ids(search_as(bridge, "bob", memory, SHARED)) == first


@pytest.mark.parametrize("in_a_turn", [True, False])
@pytest.mark.parametrize("how", ["erase", "delete at the vendor"])
def test_erasing_them_takes_what_is_theirs_and_leaves_the_verdicts(bridge, memory, how, in_a_turn):
    if in_a_turn:
        with bridge.turn("their turn", user="handbook"):
            local_search(memory, SHARED), local_search(memory, THEIRS)
        bridge.outcome("their turn", "unhelpful", reason="a secret")
    else:
        local_search(memory, THEIRS)
    exported = json.dumps(bridge.export_user("handbook"))
    assert (OWN in exported, RULE in exported) == (True, False)
    for _ in range(2):
        bridge.erase(scope="handbook") if how == "erase" else memory.delete_all(**THEIRS)
    assert mentions(bridge, "secret") == []
    assert_replays(bridge)
    assert texts(local_search(memory, SHARED)) == [RULE]


@pytest.mark.parametrize("has_a_namesake", [True, False])
def test_the_handbook_itself_can_be_erased(bridge, memory, has_a_namesake):
    search_as(bridge, "handbook" if has_a_namesake else "bob", memory, SHARED)
    bridge.erase(scope="handbook", staff=has_a_namesake)
    assert mentions(bridge, "handbook") == []


def test_an_agent_that_only_its_namesake_has_searched_is_erased_with_them(bridge, bare):
    search_as(bridge, "handbook", bridge.wrap(bare), SHARED)
    bridge.erase(scope="handbook")
    assert mentions(bridge, RULE) == []


def test_an_app_on_the_platform_keeps_its_verdicts_when_its_namesake_is_deleted(bridge):
    with Mem0Platform() as server:
        hosted = bridge.wrap(mem0.MemoryClient(api_key="key", host=server.url))
        add(hosted, [OLD, RULE], app_id="handbook")
        report(bridge, hosted_search(hosted, {"app_id": "handbook"}), OLD)
        with bridge.turn(user="handbook"):
            assert not report(bridge, hosted_search(hosted, {"app_id": "handbook"}), RULE).withheld
        hosted.delete_all(**THEIRS)
        assert texts(hosted_search(hosted, {"app_id": "handbook"})) == [RULE]
        assert mentions(bridge, RULE)


def test_a_restored_ledger_still_knows_that_the_name_is_no_users(bridge, bare, memory, tmp_path):
    search_as(bridge, "handbook", memory, THEIRS)
    insights.export(bridge, tmp_path / "log.jsonl")
    with Bridge(tmp_path / "restored.db", strict=True) as restored:
        insights.import_file(restored, tmp_path / "log.jsonl")
        restored.erase(scope="handbook")
        assert texts(local_search(restored.wrap(bare), SHARED)) == [RULE]


@pytest.mark.parametrize(
    ("scope", "count"), [("agent_id=handbook", 2), ("user_id=handbook", 1), ("handbook", 3)]
)
def test_an_audit_takes_the_kind_of_owner_as_a_replay_does(bridge, memory, scope, count):
    found = insights.audit(bridge, memory, scope=scope)
    assert (found.scope, found.memories) == ("handbook", count)


def test_an_audit_refuses_an_unknown_kind_of_owner_and_takes_any_other_name_as_it_is(bridge, bare):
    with pytest.raises(UnsupportedClientError, match="Use one of user_id, agent_id"):
        insights.audit(bridge, bare, scope="team_id=handbook")
    add(bare, [OWN], user_id="YW5hcw==")
    assert insights.audit(bridge, bare, scope="YW5hcw==").memories == 1
