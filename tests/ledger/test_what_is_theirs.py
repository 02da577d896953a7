"""Erasure takes all that is a person's and no more, and the count and the export say what that is."""

import gzip
import json
import random
import re

import pytest

from feedbackbridge import Bridge, Candidate, Erased, UnknownTargetError, insights
from feedbackbridge._learning.state import read_state
from feedbackbridge._model.text import rater_tag
from feedbackbridge.adapter import Check
from tests.fixtures import make_ledger_v2

from .helpers import Store, StoreAdapter, assert_replays, contents, mentions, rows, size

AGENT = "agent-11111111-2222-3333-4444-555555555555"
RULES = [Candidate("days", "Refunds take 30 days."), Candidate("note", "Sick leave needs a note.")]


def ask(bridge, turn, user, query, found=RULES, scope="handbook"):
    with bridge.turn(turn, user=user) as opened:
        bridge.rank(query, found, scope=scope)
    return opened


def shown(bridge, found=RULES, scope="handbook"):
    return [each.id for each in bridge.rank("Anything?", found, scope=scope).items]


class Graphs(StoreAdapter):
    """Keeps Ana's memories in a scope of another name."""

    def owner_of(self, scope):
        return {"g1": "ana"}.get(scope)


class TestInFlight:
    @pytest.mark.parametrize("strict", [True, False], ids=["written at once", "deferred"])
    @pytest.mark.parametrize("scope", ["ana", "g1"])
    def test_a_search_that_the_vendor_answers_after_the_erasure(self, bridge, ledger_location, strict, scope):
        class Slow(Store):
            def search(self, query, owner, limit=3):
                found = super().search(query, owner, limit)
                if query == "insulin?":
                    bridge.erase(scope="ana")
                return found

        with Bridge(ledger_location, strict=strict) as other:
            client = other.wrap(Slow(**{scope: ["Takes insulin"]}), adapter=Graphs())
            assert client.search("insulin?", scope)
            other.flush()
            assert mentions(bridge, "insulin") == []
            client.search("back again", scope)
        assert mentions(bridge, "back again") == ["fb_recalls"]

    def test_a_turn_that_searches_on_after_the_erasure(self, bridge):
        with bridge.turn("m1", user="ana"):
            bridge.erase(scope="ana")
            bridge.rank("insulin?", RULES, scope="handbook")
        bridge.flush()
        assert mentions(bridge, "insulin") == mentions(bridge, "'ana'") == []

    def test_somebody_elses_erasure_costs_no_record(self, bridge):
        with bridge.turn("m1", user="ben"):
            bridge.erase(scope="ana")
            bridge.rank("Refunds?", RULES, scope="handbook")
        assert bridge.outcome("m1", "helpful").recall_ids


class TestTurnsWithNoUser:
    def test_one_that_only_they_rated_is_theirs(self, bridge):
        with bridge.turn("m1"):
            bridge.rank("insulin?", RULES, scope="handbook")
            bridge.rank("insulin at work?", RULES[:1], scope="wiki")
        bridge.record_answer("m1", "Your insulin needs a note.")
        bridge.outcome("m1", "unhelpful", memory_ids=["note"], rater="ana")
        with bridge.turn("insulin chat"):
            pass
        bridge.outcome("insulin chat", False, rater="ana")
        assert bridge.erase(scope="ana") == Erased(recalls=2, outcomes=2, other=2)
        assert mentions(bridge, "insulin") == mentions(bridge, "'ana'") == []
        assert_replays(bridge)

    def test_one_that_may_be_somebody_elses_stays(self, bridge):
        ask(bridge, "m0", "ben", "Hello")
        ask(bridge, "m1", None, "rated by two")
        ask(bridge, "m2", None, "in Ben's scope", scope="ben")
        for turn, rater in [("m1", "ana"), ("m1", "cleo"), ("m2", "ana")]:
            bridge.outcome(turn, False, rater=rater, reason=f"{rater} says")
        assert bridge.export_user("ana")["recalls"] == []
        bridge.erase(scope="ana")
        assert [bool(mentions(bridge, text)) for text in ("by two", "Ben's scope", "cleo says")] == [True] * 3
        assert mentions(bridge, "ana says") == []


class TestScopesOfAnotherName:
    def test_with_no_scope_only_what_nobody_else_found_goes(self, bridge):
        ask(bridge, "m1", "ana", "q", [Candidate("own", "Takes insulin"), *RULES], scope=None)
        ask(bridge, "m2", "ben", "q", RULES, scope=None)
        bridge.outcome("m1", "helpful", memory_ids=["own"])
        bridge.outcome("m1", "wrong", memory_ids=["days"], rater="sam", trust=1)
        assert bridge.erase(scope="ana").memories == 1
        assert mentions(bridge, "insulin") == []
        assert mentions(bridge, "Sick leave") == ["fb_memories"]
        assert shown(bridge, scope=None) == ["note"]
        assert_replays(bridge)

    @pytest.mark.parametrize("shared", [False, True])
    def test_an_agent_is_theirs_if_nobody_else_has_searched_it(self, bridge, shared):
        ask(bridge, "m1", "ana", "q", [Candidate("p1", "Takes insulin")], scope=AGENT)
        if shared:
            ask(bridge, "m2", "ben", "q", RULES, scope=AGENT)
        bridge.erase(scope="ana")
        assert bool(mentions(bridge, "insulin")) == shared

    @pytest.mark.parametrize(
        "known", ["they have their own", "it is another user's", "the vendor says shared"]
    )
    def test_a_scope_that_only_they_searched_is_spared_where_more_is_known(self, bridge, known):
        class Sharing(StoreAdapter):
            def find_owner(self, client, scope, user):
                yield from ()
                return "" if known == "the vendor says shared" else None

        store = Store(ana=["Takes insulin"], **{AGENT: ["Refunds take 30 days."]})
        client = bridge.wrap(store, adapter=Sharing())
        if known == "it is another user's":
            ask(bridge, "m0", AGENT, "Hello")
        with bridge.turn("m1", user="ana"):
            if known == "they have their own":
                client.search("q", "ana")
            client.search("q", AGENT)
        bridge.correct("m1", "Refunds take 14 days.", rater="lee", trust=1, scope=AGENT)
        assert "Refunds" not in json.dumps(bridge.export_user("ana")["memories"])
        bridge.erase(scope="ana")
        assert "fb_memories" in mentions(bridge, "30 days")
        assert "fb_events" in mentions(bridge, "14 days")
        assert mentions(bridge, "insulin") == mentions(bridge, "'ana'") == []

    @pytest.mark.parametrize("how", ["erase", "delete_all"])
    def test_a_scope_that_the_adapter_says_is_theirs(self, bridge, ledger_location, how):
        with Bridge(ledger_location, strict=True) as other:
            client = other.wrap(Store(g1=["Takes insulin"], g2=["Cycles"]), adapter=Graphs())
            other.outcome(client.search("insulin?", "g1"), "wrong")
            client.search("q", "g2")
            ask(other, "m1", "ana", "insulin at work?")
            assert other.export_user("ana")["scopes"] == ["ana", "g1"]
            bridge.erase(scope="ana") if how == "erase" else client.delete_all("g1")
        assert [mentions(bridge, text) for text in ("insulin", "g1", "'ana'")] == [[], [], []]
        assert mentions(bridge, "Cycles") == ["fb_memories"]


def test_a_turns_context_cannot_make_a_scope_theirs(bridge):
    with bridge.turn("m1", user="ana", context={"feedbackbridge.owners": {"handbook": "ana"}}):
        bridge.rank("Refunds?", RULES, scope="handbook")
    assert not bridge.outcome("m1", "wrong", memory_ids=["days"]).withheld


class TestWhatIsSpared:
    @pytest.fixture
    def two_sams(self, bridge):
        ask(bridge, "m1", "sam", "the customer asks")
        bridge.outcome("m1", False, reason="the customer says")
        ask(bridge, "m2", "ben", "Refunds?")
        ask(bridge, "m3", None, "Notes?")
        bridge.outcome("m2", "wrong", memory_ids=["days"], rater="sam", trust=1, reason="staff says")
        bridge.outcome("m3", "helpful", rater="sam", trust=1, reason="staff agrees")

    def test_staff_of_the_same_name_also_when_erased_twice(self, bridge, two_sams):
        assert "staff" not in json.dumps(bridge.export_user("sam"))
        assert [bool(bridge.erase(scope="sam")) for _ in range(2)] == [True, False]
        assert mentions(bridge, "customer") == []
        notes = rows(bridge, "SELECT reason FROM fb_events WHERE rater = 'sam' ORDER BY seq")
        assert notes == [("staff says",), ("staff agrees",)]
        assert mentions(bridge, "Notes?")
        assert_replays(bridge)

    @pytest.mark.parametrize("how", ["erase", "delete_all"])
    def test_staff_of_the_same_name_however_late_the_erasure_is_repeated(
        self, bridge, two_sams, tmp_path, how
    ):
        client = bridge.wrap(Store(sam=["Cycles"]), adapter=StoreAdapter())
        client.search("q", "sam")
        bridge.erase(scope="sam") if how == "erase" else client.delete_all("sam")
        # An export has no tombstones, like a ledger a day later.
        insights.export(bridge, tmp_path / "log.jsonl")
        with Bridge(tmp_path / "later.db", strict=True) as later:
            insights.import_file(later, tmp_path / "log.jsonl")
            later.erase(scope="sam")
            assert mentions(later, "staff says") == ["fb_events"]
            later.erase(scope="sam", staff=True)
            assert mentions(later, "staff") == mentions(later, "'sam'") == []

    def test_staff_are_erased_when_asked_for(self, bridge, two_sams):
        assert "staff says" in json.dumps(bridge.export_user("sam", staff=True))
        bridge.erase(scope="sam", staff=True)
        assert mentions(bridge, "staff") == mentions(bridge, "'sam'") == []
        assert mentions(bridge, "Refunds?")
        assert shown(bridge) == ["note"]

    def test_someone_known_only_as_a_rater_is_found(self, bridge):
        ask(bridge, "m1", "ben", "Refunds?")
        bridge.outcome("m1", "wrong", memory_ids=["days"], rater="sam", trust=1, reason="staff says")
        assert bridge.erase(scope="sam") == Erased(outcomes=1)
        assert mentions(bridge, "staff") == mentions(bridge, "'sam'") == []

    def test_both_namesakes_stay_set_aside(self, bridge, two_sams):
        bridge.set_aside("sam")
        bridge.erase(scope="sam")
        assert size(bridge, "fb_live_votes") == 0
        assert_replays(bridge)

    @pytest.mark.parametrize("rater", ["lee", "ana", ""])
    def test_an_approved_handbook_correction_on_their_turn(self, bridge, rater):
        with bridge.turn("m1", user="ana"):
            bridge.rank("insulin?", [Candidate("own", "Ana lives in Lisbon.")], scope="ana")
            bridge.rank("insulin?", RULES, scope="handbook")
        bridge.correct("m1", "Sick leave needs no insulin.", memory_ids=["note"])  # only a proposal
        bridge.correct("m1", "Refunds take 14 days.", memory_ids=["days"], rater=rater, trust=1)
        bridge.correct("m1", "Ana lives in Porto.", memory_ids=["own"], rater="lee", trust=1)
        bridge.erase(scope="ana")
        assert mentions(bridge, "insulin") == mentions(bridge, "Porto") == mentions(bridge, "'ana'") == []
        assert [each.correction for each in insights.review(bridge).sections["withheld"]] == [
            "Refunds take 14 days."
        ]
        assert shown(bridge) == ["note"]
        assert_replays(bridge)

    def test_another_users_turn_of_the_same_id(self, bridge):
        turns = {user: ask(bridge, "1", user, f"{user} asks") for user in ("ana", "ben")}
        with bridge.turn("1", user="cleo") as turns["cleo"]:
            pass
        for user, turn in turns.items():
            bridge.record_answer(turn, f"{user} is told")
            bridge.outcome(turn, False, reason=f"{user} says")
        bridge.erase(scope="ana")
        assert mentions(bridge, "ana ") == []
        assert [bool(mentions(bridge, text)) for text in ("ben is told", "ben says", "cleo says")] == [
            True
        ] * 3
        assert bridge.outcome(turns["cleo"], True).id
        with pytest.raises(UnknownTargetError):
            bridge.outcome(turns["ana"], True)


def test_a_ledger_of_format_2(bridge, tmp_path):
    """Every rater had full trust then, so that alone makes nobody staff."""
    (tmp_path / "old.db").write_bytes(gzip.decompress(make_ledger_v2.LEDGER.read_bytes()))
    with Bridge(tmp_path / "old.db", retention_days=None) as old:
        old._ledger.copy_to(bridge._ledger)
    assert "Porto" in json.dumps(bridge.export_user("ana"))
    for name in ("ana", "ida", "vandal"):
        assert bridge.erase(scope=name)
        assert mentions(bridge, f"'{name}'") == []
    assert (
        mentions(bridge, "Ana ")
        == mentions(bridge, "opening hours")
        == mentions(bridge, "searched nothing")
        == []
    )
    assert mentions(bridge, "Cleo lives")


@pytest.mark.parametrize("old", [True, False], ids=["format 2", "format 3"])
def test_who_is_staff_survives_an_export(bridge, tmp_path, old):
    with Bridge(tmp_path / "first.db") as first:
        ask(first, "m0", "ana", "Hello")
        ask(first, "m1", None, "insulin?")
        first.outcome("m1", False, rater="ana", trust=1)
        insights.export(first, tmp_path / "log.jsonl")
    if old:
        header, rest = (tmp_path / "log.jsonl").read_text().split("\n", 1)
        known = {name: value for name, value in json.loads(header).items() if name != "trust_granted_after"}
        (tmp_path / "log.jsonl").write_text(f"{json.dumps(known)}\n{rest}")
    with Bridge(tmp_path / "second.db") as second:
        insights.import_file(second, tmp_path / "log.jsonl")
        insights.export(second, tmp_path / "again.jsonl")
    insights.import_file(bridge, tmp_path / "again.jsonl")
    bridge.erase(scope="ana")
    assert bool(mentions(bridge, "insulin")) != old


class TestAnswers:
    @staticmethod
    def answer(bridge, users, scope=None):
        draw = random.Random(1)
        for number, user in enumerate(users):
            words = [f"word{each}" for each in draw.sample(range(60), 4)]
            found = [Candidate(word, f"{word} is kept with {word[::-1]}") for word in words]
            turn = ask(bridge, number, user, f"What about {words[2]}?", found, scope or user)
            bridge.record_answer(turn, found[2].text)
        bridge.flush()

    def learned(self, bridge):
        """Leaves out the record of how plausibly each scope chose, of which a shared scope has just one."""
        [(state,)] = self.taught(bridge)
        return read_state(state).answers.estimate.weights.tolist(), read_state(state).reader

    @staticmethod
    def taught(bridge):
        return rows(bridge, "SELECT state FROM fb_blends")

    @pytest.mark.parametrize("scope", [None, "handbook"], ids=["their own", "shared"])
    def test_the_weights_are_those_of_the_others_answers(self, bridge, scope):
        self.answer(bridge, ["ben", "cleo"] * 5, scope)
        others = self.learned(bridge)
        self.answer(bridge, ["ana"] * 10, scope)
        assert self.learned(bridge) != others
        bridge.erase(scope="ana")
        assert self.learned(bridge) == others

    @pytest.mark.parametrize("scope", [None, "handbook"], ids=["their own", "shared"])
    def test_answers_that_have_expired_are_unlearned_too(self, bridge, scope):
        self.answer(bridge, ["ana"] * 10, scope)
        bridge.prune(0)
        assert self.taught(bridge)
        bridge.erase(scope="ana")
        assert (self.taught(bridge), size(bridge, "fb_signal_windows")) == ([], 0)

    def test_a_rated_answer_keeps_no_hash_of_their_name(self, bridge):
        self.answer(bridge, ["ana"], "handbook")
        bridge.outcome(0, "helpful")
        assert rows(bridge, "SELECT sender FROM fb_signals") == [(rater_tag("ana"),)]
        bridge.erase(scope="ana")
        assert rows(bridge, "SELECT sender FROM fb_signals") == [(0,)]
        assert_replays(bridge)

    def test_erasing_someone_who_never_answered_keeps_what_expired_answers_taught(self, bridge):
        self.answer(bridge, ["ben", "cleo"] * 5)
        bridge.prune(0)
        before = self.taught(bridge)
        ask(bridge, "m1", "ana", "q")
        bridge.erase(scope="ana")
        assert self.taught(bridge) == before


def test_the_export_has_all_of_theirs_that_erasure_removes_and_nobody_elses(bridge):
    for user in ("ana", "ben"):
        with bridge.turn(f"{user}_turn", user=user, context={"trace": f"{user}_trace"}) as turn:
            bridge.rank(f"{user}_query", [Candidate(f"{user}_id", f"{user}_memory")], scope=user)
            bridge.rank(f"{user}_shared", [Candidate("h", "handbook_text")], scope="handbook")
            bridge.rank(f"{user}_bare", [Candidate(f"{user}_stray", f"{user}_unscoped")])
        turn.add_id(f"{user}_alias")
        turn.annotate({"step": f"{user}_step"})
        bridge.record_answer(turn, f"{user}_answer")
        bridge.record_followup(turn, f"{user}_followup")
        notes = {"reason": f"{user}_reason", "correction": f"{user}_correction"}
        bridge.outcome(turn, "wrong", memory_ids=[f"{user}_id"], **notes)
        bridge.outcome(turn, "unhelpful", rater="staff_name", trust=1, reason="staff_note")
        with bridge.turn(f"{user}_empty", user=user):
            pass
        bridge.outcome(f"{user}_empty", "missing", reason=f"{user}_wish")
    ask(bridge, "ben_visit", "ben", "ben_peeks", [Candidate("ana_id", "ana_memory")], scope="ana")

    def words(data):
        return set(re.findall(r"(?:ana|ben|staff|handbook)_[a-z]+", repr(data)))

    before, exported = contents(bridge), json.loads(json.dumps(bridge.export_user("ana")))
    counted = bridge.erase(scope="ana", dry_run=True)
    assert contents(bridge) == before
    assert words(exported) == {word for word in words(before) if word.startswith("ana_")}
    assert len(words(exported)) == 17
    parts = [len(exported[part]) for part in ("recalls", "memories", "outcomes")]
    assert bridge.erase(scope="ana") == counted == Erased(*parts, sum(map(len, exported["other"].values())))
    assert parts == [3, 2, 2]
    assert not bridge.erase(scope="ana", dry_run=True)
    # The bare id of a memory that had no scope stays with the verdicts on its recall.
    assert words(exported) & words(contents(bridge)) <= {"ana_stray"}
    assert {word for word in words(before) if word.startswith("ben_")} - words(contents(bridge)) <= {
        "ben_visit",
        "ben_peeks",
    }


async def test_the_async_twins(bridge):
    ask(bridge, "m1", "ana", "insulin?")
    assert [each["query"] for each in (await bridge.aexport_user("ana"))["recalls"]] == ["insulin?"]
    assert await bridge.aerase(scope="ana", dry_run=True) == await bridge.aerase(scope="ana") != Erased()


def test_a_memory_that_is_read_by_its_id_alone_is_known_to_be_withheld(bridge):
    class ById(StoreAdapter):
        def handlers(self):
            return {"get": self._get}

        def _get(self, call):
            return (yield Check([(yield call)])).withheld

    class Rules:
        def get(self, position):
            return RULES[position]

    bridge.outcome(
        bridge.rank("Refunds?", RULES, scope="handbook", source="rules"), "wrong", memory_ids=["days"]
    )
    client = bridge.wrap(Rules(), adapter=ById(), name="rules")
    assert [client.get(0), client.get(1)] == [{0}, set()]
