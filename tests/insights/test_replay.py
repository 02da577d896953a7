import gzip
import io
import json
import sys

import pytest
from typer.testing import CliRunner

from feedbackbridge import Bridge, InvalidInputError, Reading, insights
from feedbackbridge.cli import app
from tests.judge.support import Knows
from tests.support.archive import Archive, ArchiveAdapter, words

OLD, NEW, TEA = "Ana lives in Lisbon", "Ana now lives in Porto", "Ana drinks green tea"
LEAVE = "Annual leave is 25 days"
NO_IDEA = "I don't have any information about that."
HOME = ("Where does Ana live?", "Ana lives in Porto now.")
DRINK = ("What does Ana drink?", "She drinks green tea.")
PARKING = ("Where can visitors park?", NO_IDEA)
HOLIDAY = ("How long is annual leave?", "Leave is 25 days.")


def chat(*turns, user="ana"):
    said = [text for turn in turns for text in turn]
    roles = ["user", "assistant"] * len(said)
    return {"user": user, "messages": [{"role": r, "content": t} for r, t in zip(roles, said, strict=False)]}


def lines(*chats):
    return "".join(json.dumps(each) + "\n" for each in chats)


def replay(text, archive, **options):
    log = io.BytesIO(text if isinstance(text, bytes) else text.encode())
    return insights.replay(log, archive, adapter=ArchiveAdapter(), **options)


def reading(question, shown, unshown, answer, followup):
    def used(texts):
        return [n for n, text in enumerate(texts) if len(words(text) & words(answer) - {"ana"}) > 1]

    objects = bool(followup) and followup.startswith("No,")
    reaction, fact = ("correction", "Ana drinks coffee") if objects else (None, None)
    return Reading(used(shown), used(unshown), answer != NO_IDEA, reaction, fact)


@pytest.fixture
def archive():
    return Archive(ana=[OLD, TEA, NEW], handbook=[LEAVE])


@pytest.fixture
def judge():
    return Knows({OLD: [NEW], TEA: ["Ana drinks coffee"]}, reading=reading)


def test_a_replay_finds_outdated_facts_and_gaps_in_the_calls_that_it_announced(archive, judge):
    plans = []

    def note(plan):
        plans.append(plan)
        assert not (archive.searches or judge.asked or judge.readings)

    log = lines(chat(HOME, PARKING), chat(HOLIDAY), chat(PARKING, user="bo"))
    found = replay(log, archive, shared=["handbook"], judge=judge, before_start=note)
    assert [(each.text, each.times) for each in found.outdated_memories] == [(OLD, 3)]
    assert (found.turns, found.judged, found.outdated_caught, found.lost) == (4, 4, 2, 0)
    assert [(gap.queries, gap.unanswered) for gap in found.gaps] == [((PARKING[0],), 2)]
    assert found.empty_scopes == ("bo",)
    [plan] = plans
    assert plan.readings == len(judge.readings) == 5
    assert 0 < len(judge.asked) <= plan.comparisons
    assert found.judge.calls == len(judge.asked) + len(judge.readings)


def test_a_correction_in_the_chat_and_a_rating_never_reach_the_vendor(archive, judge, ledger_path):
    messages = [
        {"id": "q", "role": "user", "content": DRINK[0]},
        {"id": "a", "parentId": "q", "role": "assistant", "content": DRINK[1], "annotation": {"rating": -1}},
        {"id": "f", "parentId": "a", "role": "user", "content": "No, Ana drinks coffee"},
    ]
    export = [{"user_id": "ana", "chat": {"history": {"messages": {each["id"]: each for each in messages}}}}]
    assert replay(json.dumps(export, indent=2), archive, judge=judge, ledger=ledger_path).ratings == 1
    with Bridge(ledger_path, strict=True) as bridge:
        hits = bridge.wrap(archive, adapter=ArchiveAdapter()).search(DRINK[0])
        assert f"[disputed] {TEA}" in [each.text for each in hits]
        assert insights.stats(bridge).verdicts["unhelpful"] == 1
        bridge.flush()
    assert archive.writes == []


@pytest.mark.slow
def test_trimming_reports_what_it_saves_and_the_fact_that_it_would_have_lost():
    archive = Archive(ana=[], handbook=[LEAVE, *(f"Rule {n} is about stationery" for n in range(3))])
    archive.put("Overtime is paid double on Sundays", "handbook")
    surprise = (HOLIDAY[0], "It is 25 days, and overtime is paid double on Sundays.")
    log = lines(*(chat(HOLIDAY, user=f"user-{n % 9}") for n in range(90)), chat(surprise))
    # This judge overlooks the loss, which the answer's words still show.
    judge = Knows(reading=lambda question, shown, *_: Reading([n for n, t in enumerate(shown) if t == LEAVE]))
    whole = replay(log, archive, shared=["handbook"])
    short = replay(log, archive, shared=["handbook"], trim=True, judge=judge)
    assert (whole.characters_saved, whole.kept, whole.lost) == (0, 92, 0)
    assert short.characters_saved == whole.characters - short.characters > 0
    assert (short.kept, [each.id for each in short.lost_memories]) == (91, ["handbook-4"])


@pytest.mark.parametrize("searches", [2, 3])
def test_a_stopped_replay_goes_on_and_does_nothing_twice(archive, judge, ledger_location, searches):
    log = lines(chat(HOME, PARKING), chat(HOLIDAY), chat(HOLIDAY))
    options = {"shared": ["handbook"], "ledger": ledger_location}
    archive.fails_after = searches
    with pytest.raises(ConnectionError):
        replay(log, archive, **options)
    archive.fails_after = None
    found = replay(log, archive, judge=judge, **options)
    assert (found.turns, found.resumed, found.judged, len(archive.searches)) == (4, 1, 4, 8)
    plans = []
    again = replay(log, archive, judge=judge, before_start=plans.append, **options)
    assert (again.resumed, again.judge.calls, plans[0].readings, plans[0].comparisons) == (4, 0, 0, 0)
    assert (again.kept, again.gaps, len(archive.searches)) == (found.kept, found.gaps, 8)


def test_spaces_around_a_users_name_do_not_count(archive):
    assert replay(lines(chat(DRINK, user=" ana ")), archive).kept == 1


def test_a_shared_scope_may_have_an_equals_sign_in_its_name():
    assert replay(lines(chat(HOLIDAY)), Archive(**{"dGVhbQ==": [LEAVE]}), shared=["dGVhbQ=="]).kept == 1


def test_a_log_of_requests_counts_each_turn_once(archive):
    log = lines(chat(HOME), chat(HOME, user="bo"), chat(HOME, DRINK), chat(HOME, DRINK, PARKING), chat(HOME))
    assert replay(log, archive, shared=["handbook"]).turns == 5
    assert archive.searches[:2] == [(HOME[0], "ana", 5), (HOME[0], "handbook", 5)]


def test_tool_calls_and_parts_are_read_in_both_shapes(archive):
    asked = {"role": "user", "content": [{"type": "text", "text": DRINK[0]}]}
    openai = [
        {"role": "system", "content": "Be brief."},
        asked,
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": OLD},
        {"role": "assistant", "content": DRINK[1]},
    ]
    anthropic = [
        asked,
        {"role": "assistant", "content": [{"type": "text", "text": OLD}, {"type": "tool_use", "id": "1"}]},
        {"role": "user", "content": [{"type": "tool_result", "content": OLD}]},
        {"role": "assistant", "content": [{"type": "text", "text": "Green tea."}]},
        {"role": "user", "content": "And to eat?"},
    ]
    log = lines({"user": "ana", "messages": openai}, {"metadata": {"user_id": "ana"}, "messages": anthropic})
    found = replay(gzip.compress(log.replace("\n", "\r\n").encode("utf-16")), archive)
    assert (found.turns, found.incomplete, found.kept) == (2, 1, 2)


def test_the_answer_to_a_picture_is_not_added_to_the_one_before(archive):
    found = replay(lines(chat(PARKING, ([{"type": "image_url"}], DRINK[1]))), archive)
    assert (found.turns, found.incomplete, found.kept, len(found.gaps)) == (1, 1, 0, 1)


def test_a_name_with_decomposed_accents_is_the_same_user():
    assert replay(lines(chat(DRINK, user="zoe\u0308")), Archive(**{"zo\xeb": [TEA]})).kept == 1


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"user": "ana", "messages": [', "not JSON"),
        ('{"user": "ana"}', "no list of 'messages'"),
        ('{"messages": []}', "no 'user'"),
        ('{"user": ["ana"], "messages": []}', "The user must be"),
        ('{"user": "ana", "messages": [{"role": "customer", "content": "Hi"}]}', "the role 'customer'"),
        ('{"user": "ana", "messages": [{"role": "user", "text": "Hi"}]}', "'content'"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_done(archive, tmp_path, bad, cause):
    with pytest.raises(InvalidInputError, match=f"^Line 3: .*{cause}.*Nothing was replayed"):
        replay(lines(chat(HOME), chat(DRINK)) + bad, archive, ledger=tmp_path / "kept.db")
    assert not (archive.searches or (tmp_path / "kept.db").exists())


def test_the_commands_on_real_mem0(mem0, judge, tmp_path, monkeypatch):
    for text in (OLD, TEA, TEA, NEW):
        mem0.add(text, user_id="ana", infer=False)
    mem0.add(LEAVE, agent_id="handbook", infer=False)
    stored = mem0.get_all(filters={"user_id": "ana"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FEEDBACKBRIDGE_LEDGER", raising=False)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "shop", type("Shop", (), {"memory": mem0, "judge": judge}))
    (tmp_path / "log.jsonl").write_text(lines(chat(HOME), chat(HOLIDAY), chat(PARKING)))

    def run(*arguments, status=0):
        options = ["--client", "shop:memory", "--judge", "shop:judge"]
        result = CliRunner().invoke(app, [*arguments, *options], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    command = ["replay", "log.jsonl", "--shared", "agent_id=handbook"]
    assert run(*command, "--estimate", "--json")["readings"] == 3
    assert run("audit", "--scope", "ana", "--estimate", "--json") == {"calls": 1}
    assert not (judge.asked or judge.readings)
    real, counts = mem0.search, []

    def search(query, **options):
        counts.append(options["top_k"])
        if query == PARKING[0]:
            raise ConnectionError("down")
        return real(query, **options)

    with monkeypatch.context() as patch:
        patch.setattr(mem0, "search", search)
        assert "The same command goes on" in run(*command, status=1)
    output = run(*command)
    assert counts[0] == 3 * 20  # Mem0's default, widened for the judge
    for expected in ("of which 2 are done", OLD, PARKING[0], "2 kept, 0 lost"):
        assert expected in output, output

    output = run("audit", "--scope", "ana", "--ids", "ids.txt")
    assert "Outdated: 1," in output
    assert [mem0.get(each)["memory"] for each in (tmp_path / "ids.txt").read_text().split()] == [OLD, TEA]
    assert not list(tmp_path.glob("feedbackbridge.db*")) + list(tmp_path.glob("cache/replays/*"))
    assert len(run("audit", "--scope", "ana", "--withhold", "--json")["changed"]) == 1
    with Bridge(tmp_path / "feedbackbridge.db", strict=True) as bridge:
        hits = bridge.wrap(mem0).search(HOME[0], filters={"user_id": "ana"})["results"]
    assert {each["memory"] for each in hits} == {NEW, TEA}
    assert mem0.get_all(filters={"user_id": "ana"}) == stored


def test_the_applications_wrapped_client_can_be_replayed_and_its_ledger_stays_empty(bridge, archive):
    wrapped = bridge.wrap(archive, adapter=ArchiveAdapter())
    assert insights.replay(io.BytesIO(lines(chat(HOME)).encode()), wrapped).kept
    assert insights.stats(bridge).changes.recalls == 0
