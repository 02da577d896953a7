"""The main job, on real open-source Mem0."""

import json
import pickle
import re
import subprocess
import sys

import pydantic
import pytest

from feedbackbridge.local import local_mem0

pytestmark = pytest.mark.external

FACTS = [
    "Ana lives in Lisbon.",
    "Ana moved to Porto in May.",
    "Ana grew up in Coimbra.",
    "Ana rents a flat near the river.",
    "Ana works as a nurse.",
    "Ana is allergic to peanuts.",
    "Ana's favourite dish is grilled sardines.",
    "Ana has a dog called Bolo.",
    "Ana plays the cello.",
]
QUESTION = "Where does Ana live?"
PARAPHRASES = [
    "Which city does Ana live in?",
    "where is Ana living these days",
    "What is Ana's home address?",
]
UNRELATED = ["What food should Ana avoid?", "Does Ana have a pet?", "What instrument does Ana play?"]


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    memory = local_mem0(tmp_path_factory.mktemp("mem0"), in_memory=True)
    for user in ("ana", "ben"):
        for fact in FACTS:
            memory.add(fact, user_id=user, infer=False)
    return memory


@pytest.fixture
def memory(bridge, bare):
    return bridge.wrap(bare)


def search(client, query=QUESTION, user="ana", top_k=3):
    return client.search(query, filters={"user_id": user}, top_k=top_k)


def ids(client, *args, **kwargs):
    return [hit["id"] for hit in search(client, *args, **kwargs)["results"]]


@pytest.mark.parametrize("from_another_process", [False, True])
def test_stale_removes_the_first_hit_until_retracted(bridge, memory, ledger_path, from_another_process):
    def run(call):
        if not from_another_process:
            return eval(call, {"bridge": bridge})
        code = f"import feedbackbridge, sys; bridge = feedbackbridge.Bridge(sys.argv[1]); print({call})"
        return subprocess.check_output([sys.executable, "-c", code, ledger_path], text=True).strip()

    with bridge.turn("msg-42"):
        first = ids(memory)
    assert first[0] in ids(memory, PARAPHRASES[0])
    outcome_id = run(f"bridge.outcome('msg-42', 'stale', memory_ids=[{first[0]!r}]).id")
    for query in (QUESTION, PARAPHRASES[0]):
        after = ids(memory, query)
        assert len(after) == 3
        assert first[0] not in after
    run(f"bridge.retract({outcome_id!r})")
    assert ids(memory) == first


@pytest.mark.parametrize(("verdict", "place", "direction"), [("helpful", 2, -1), ("unhelpful", 0, 1)])
def test_one_outcome_moves_the_memory_for_like_questions_only(
    bridge, memory, bare, verdict, place, direction
):
    hits = search(memory)
    named = hits["results"][place]["id"]
    bridge.outcome(hits, verdict, memory_ids=[named])
    for query in (QUESTION, *PARAPHRASES):
        was, now = (ids(client, query, top_k=9).index(named) for client in (bare, memory))
        assert (now - was) * direction > 0, query
    for query in UNRELATED:
        assert ids(memory, query, top_k=9) == ids(bare, query, top_k=9), query
    assert ids(memory, user="ben") == ids(bare, user="ben")


def test_with_no_outcomes_results_equal_the_bare_ones(memory, bare):
    def rounded(result):
        # Local Qdrant's scores wobble around the seventh digit.
        return json.loads(json.dumps(result), parse_float=lambda digits: round(float(digits), 4))

    ours, theirs = search(memory), search(bare)
    assert type(ours) is type(theirs) is dict
    assert rounded(ours) == rounded(theirs)
    assert pickle.loads(pickle.dumps(ours)) == ours
    assert b"feedbackbridge" not in pickle.dumps(ours)
    assert len(pickle.dumps(ours)) == len(pickle.dumps(theirs))


def test_learning_follows_the_user_however_the_filter_is_spelled(bridge, memory):
    hits = memory.search(QUESTION, filters={"user_id": "*"}, top_k=2)
    [anas] = [hit["id"] for hit in hits["results"] if hit["user_id"] == "ana"]
    bridge.outcome(hits, "wrong", memory_ids=[anas])
    assert anas not in ids(memory, user=" ana ")
    assert search(memory, user="ben")["results"][0]["memory"] == FACTS[0]


def test_a_pydantic_field_takes_the_wrapped_client(memory, bare):
    class Agent(pydantic.BaseModel, arbitrary_types_allowed=True):
        memory: type(bare)

    assert Agent(memory=memory).memory is memory


@pytest.mark.slow
def test_the_demo_shows_a_fact_giving_way_and_a_page_getting_shorter():
    printed = subprocess.check_output([sys.executable, "-m", "feedbackbridge", "demo"], text=True)
    searches = [part.split("\n\n")[0] for part in printed.split(">>> hits")[1:]]
    stale_before, stale_after, useful_before, _, useful_after = searches
    assert "1. Ana lives in Lisbon" in stale_before
    assert "Lisbon" not in stale_after and "1. Ana lives in Porto" in stale_after
    assert "peanuts" not in useful_before
    assert "peanuts" in useful_after
    assert "simulated" in printed
    *_, last = re.findall(r"\d+-\d+ +(\d+)% -> (\d+)% .* (\d+) -> (\d+)", printed)
    hits_alone, hits, characters_alone, characters = map(int, last)
    assert hits >= hits_alone - 1 and characters < characters_alone / 2


@pytest.mark.slow
def test_the_demo_says_so_when_its_model_cannot_be_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("FASTEMBED_CACHE_PATH", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    run = subprocess.run([sys.executable, "-m", "feedbackbridge", "demo"], capture_output=True, text=True)
    assert run.returncode == 1
    assert "error: Could not download the embedding model" in run.stderr
    assert "Traceback" not in run.stderr
