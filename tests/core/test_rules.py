"""The rules in docs/concepts.md on learning, trust and failures."""

import logging
import math
from collections import defaultdict
from dataclasses import replace

import pytest

from feedbackbridge import Bridge, Candidate, LedgerError, OneValence
from feedbackbridge._learning import ranking
from tests.support.toy import QUERY, UNRELATED, Toy, ToyAdapter, ask, dump, ids, order, pool


@pytest.fixture
def toy():
    return Toy()


@pytest.fixture
def wrapped(bridge, toy):
    return bridge.wrap(toy, adapter=ToyAdapter())


class TestDropIn:
    def test_calls_go_out_unchanged_until_there_is_an_outcome(self, bridge, toy, wrapped):
        for _ in range(5):
            hits = wrapped.search(QUERY, 3)
            assert hits == toy.memories[:3]
        assert toy.limits == [3] * 5
        bridge.outcome(hits, "helpful")
        wrapped.search(QUERY, 3)
        assert toy.limits[-1] > 3

    def test_another_sources_outcome_changes_nothing(self, bridge, toy, wrapped):
        other = bridge.wrap(Toy(), adapter=ToyAdapter(), name="other account")
        bridge.outcome(other.search(QUERY), "wrong", memory_ids=["m0"])
        assert ids(wrapped.search(QUERY, 2)) == ["m0", "m1"]
        assert toy.limits == [2]

    def test_being_returned_changes_no_order(self, bridge):
        bridge.outcome(ask(bridge, UNRELATED, pool("xyz")), "helpful")
        for _ in range(50):
            ask(bridge, candidates=pool("fe"))
        assert order(ask(bridge, k=6)) == "abcdef"


class TestBeforeTheCut:
    def test_the_default_count_is_kept_and_refilled(self, bridge, wrapped):
        bridge.outcome(wrapped.search(QUERY), "stale", memory_ids=["m0"])
        assert ids(wrapped.search(QUERY)) == ["m1", "m2", "m3", "m4"]

    def test_over_fetching_stays_within_the_cap(self, bridge, toy):
        wrapped = bridge.wrap(toy, adapter=ToyAdapter(cap=7))
        bridge.outcome(wrapped.search(QUERY, 6), "wrong", memory_ids=["m0", "m1", "m2"])
        assert ids(wrapped.search(QUERY, 6)) == ["m3", "m4", "m5", "m6"]
        assert toy.limits == [6, 7]

    def test_it_fetches_deeper_when_withholding_empties_the_pool(self, bridge, wrapped):
        hits = wrapped.search(QUERY, 45)
        bridge.outcome(hits, "wrong", memory_ids=ids(hits))
        assert ids(wrapped.search(QUERY, 2)) == ["m45", "m46"]

    def test_a_deeper_fetch_that_fails_leaves_what_was_in_hand(self, bridge, toy, wrapped):
        hits = wrapped.search(QUERY, 29)
        bridge.outcome(hits, "wrong", memory_ids=ids(hits))

        def search(query, limit):
            if limit > 30:
                raise TimeoutError
            return toy.memories[:limit]

        toy.search = search
        assert ids(wrapped.search(QUERY, 3)) == ["m29"]

    def test_the_vendors_own_items_come_back(self, bridge):
        bridge.outcome(ask(bridge), "helpful", memory_ids=["c"])
        candidates = pool()
        items = ask(bridge, candidates=candidates).items
        assert all(any(item is candidate for candidate in candidates) for item in items)

    def test_pages_neither_lose_nor_repeat(self, bridge):
        bridge.outcome(ask(bridge, k=6), "helpful", memory_ids=["f"])
        pages = "".join(order(ask(bridge, k=2, offset=offset)) for offset in (0, 2, 4, 6))
        assert pages == order(ask(bridge, k=6)) != "abcdef"


SCORES = {
    "similarities": [0.99, 0.98, 0.1, 0.09, 0.08, 0.07],
    "absent": [None] * 6,
    "constant": [0.0] * 6,
    "negative": [-1, -2, -30, -31, -32, -33],
    "distances": [0.1, 0.2, 1.5, 1.6, 1.7, 1.8],
    "unordered": [0.1, 9, -4, 0.3, 1e308, -1e308],
    "not finite": [math.inf, math.nan, 0.5, None, 0.1, -math.inf],
}


@pytest.mark.parametrize("scores", SCORES.values(), ids=SCORES)
@pytest.mark.parametrize("policy", [None, OneValence()], ids=["blend", "one valence"])
class TestScoresAreNotTrusted:
    @pytest.fixture
    def again(self, ledger_path, scores, policy):
        with Bridge(ledger_path, policy=policy, strict=True) as bridge:

            def after(verdict, named):
                first = ask(bridge, candidates=pool(scores=scores), k=6)
                assert order(first) == "abcdef"
                bridge.outcome(first, verdict, memory_ids=list(named))
                return order(ask(bridge, candidates=pool(scores=scores), k=6))

            yield after

    @pytest.mark.parametrize("verdict", ["helpful", 0.01, "missing"])
    def test_a_good_outcome_lifts_at_least_one_place(self, again, verdict):
        assert again(verdict, "c").index("c") < 2

    @pytest.mark.parametrize("verdict", ["unhelpful", -0.01])
    def test_a_bad_outcome_lowers_at_least_one_place(self, again, verdict):
        assert again(verdict, "b").index("b") > 1

    def test_several_named_memories_all_move(self, again):
        after = again("unhelpful", "ab")
        assert after.index("a") > 0
        assert after.index("b") > 1

    def test_memories_that_cannot_move_stay(self, again):
        assert again("helpful", "ab")[:2] == "ab"


@pytest.mark.parametrize(("value", "named", "after"), [(-0.01, "ab", "cabdef"), (0.01, "cb", "bcadef")])
def test_a_later_outcome_does_not_undo_an_earlier_ones_move(bridge, value, named, after):
    recall = ask(bridge)
    for each in named:
        bridge.outcome(recall, value, memory_ids=[each])
    assert order(ask(bridge, k=6)) == after


class TestBlameIsShared:
    @pytest.mark.parametrize("verdict", ["wrong", "stale", "unhelpful"])
    def test_a_verdict_on_several_withholds_none(self, bridge, verdict):
        receipt = bridge.outcome(ask(bridge), verdict)
        assert receipt.withheld == ()
        assert sorted(order(ask(bridge, k=6))) == list("abcdef")

    def test_it_is_weaker_than_naming_the_memory(self, bridge):
        bridge.outcome(ask(bridge, scope="whole"), "unhelpful")
        bridge.outcome(ask(bridge, scope="named"), "unhelpful", memory_ids=["a"])
        whole, named = (order(ask(bridge, scope=scope, k=6)) for scope in ("whole", "named"))
        assert whole.index("a") < named.index("a")

    def test_repeated_thumbs_down_bring_other_memories_up(self, bridge):
        for recall in [ask(bridge) for _ in range(5)]:
            bridge.outcome(recall, "unhelpful")
        assert "d" in order(ask(bridge))
        assert order(ask(bridge, UNRELATED)) == "abc"

    @pytest.mark.parametrize("verdict", ["wrong", "stale"])
    def test_with_one_shown_it_names_that_memory(self, bridge, verdict):
        assert bridge.outcome(ask(bridge, k=1), verdict).withheld == ("a",)
        assert order(ask(bridge, UNRELATED)) == "bcd"

    def test_one_shown_in_each_of_two_recalls_is_still_several(self, bridge):
        with bridge.turn("turn"):
            ask(bridge, k=1)
            ask(bridge, candidates=pool("xyz"), k=1)
        assert bridge.outcome("turn", "wrong").withheld == ()

    def test_missing_blames_nothing(self, bridge):
        for _ in range(10):
            bridge.outcome(ask(bridge), "missing")
        assert order(ask(bridge, k=6)) == "abcdef"


class TestAVerdictIsAboutTheText:
    @pytest.mark.parametrize("verdict", ["wrong", "unhelpful"])
    def test_a_late_verdict_does_not_hit_an_edited_memory(self, bridge, verdict):
        before = ask(bridge)
        edited = [Candidate("a", "a corrected text"), *pool("bcd")]
        ask(bridge, candidates=edited)
        bridge.outcome(before, verdict, memory_ids=["a"])
        assert order(ask(bridge, candidates=edited)) == "abc"

    def test_withheld_text_stays_withheld_under_a_new_id(self, bridge):
        bridge.outcome(ask(bridge), "stale", memory_ids=["a"])
        returned = [Candidate("z", "  Memory \n a"), *pool("bcd")]
        assert order(ask(bridge, candidates=returned)) == "bcd"
        assert order(ask(bridge, candidates=returned, scope="ben")) == "zbc"

    def test_blank_texts_are_told_apart_by_id(self, bridge):
        blanks = [Candidate(each) for each in "abc"]
        bridge.outcome(ask(bridge, candidates=blanks), "wrong", memory_ids=["a"])
        assert order(ask(bridge, candidates=blanks)) == "bc"

    def test_an_invalidated_fact_gets_no_boost_but_can_sink(self, bridge):
        candidates = [replace(each, invalidated=each.id == "c") for each in pool()]
        bridge.outcome(ask(bridge), "helpful", memory_ids=["c"])
        recall = ask(bridge, candidates=candidates)
        assert order(recall) == "abc"
        bridge.outcome(recall, "unhelpful", memory_ids=["c"])
        assert order(ask(bridge, candidates=candidates, k=6)).index("c") > 2


class TestTheLog:
    def test_a_retry_returns_the_same_receipt_and_writes_nothing(self, bridge):
        recall = ask(bridge)
        first = bridge.outcome(recall, "helpful", memory_ids=["c", "b"], reason="good")
        stored = dump(bridge)
        assert bridge.outcome(recall.id, "POSITIVE", memory_ids=["b", "c"], reason="good") == first
        assert dump(bridge) == stored

    def test_a_changed_vote_replaces_the_earlier_one(self, bridge):
        recall = ask(bridge)
        bridge.outcome(recall, "wrong", memory_ids=["c"])
        second = bridge.outcome(recall, "helpful", memory_ids=["c"])
        assert order(ask(bridge)).index("c") < 2
        bridge.retract(second)
        assert order(ask(bridge)) == "abc"

    @pytest.mark.parametrize("named", [None, ["a"]])
    def test_an_implied_vote_can_be_changed_under_either_key(self, bridge, named):
        recall = ask(bridge, k=1)
        bridge.outcome(recall, "wrong")
        bridge.outcome(recall, "helpful", memory_ids=named)
        assert order(ask(bridge)) == "abc"

    def test_retracting_a_replaced_vote_leaves_its_successor(self, bridge):
        recall = ask(bridge)
        first = bridge.outcome(recall, "helpful", memory_ids=["a"])
        bridge.outcome(recall, "wrong", memory_ids=["a"])
        assert bridge.retract(first.id).retracted
        assert order(ask(bridge)) == "bcd"

    def test_a_memory_stays_withheld_until_every_report_is_retracted(self, bridge):
        recall = ask(bridge)
        first, second = (
            bridge.outcome(recall, "wrong", memory_ids=["a"], rater=each, trust=1) for each in "xy"
        )
        bridge.retract(first.id)
        bridge.retract(first.id)
        assert order(ask(bridge)) == "bcd"
        bridge.retract(second.id)
        assert order(ask(bridge)) == "abc"

    def test_no_row_of_the_log_is_changed_or_removed(self, bridge):
        recall = ask(bridge)
        bridge.outcome(recall, "wrong", memory_ids=["a"])
        before = dump(bridge)
        bridge.retract(bridge.outcome(recall, "helpful", memory_ids=["a"]))
        after = dump(bridge)
        for table in ("fb_recalls", "fb_events", "fb_votes"):
            assert set(before[table]) <= set(after[table])
        assert len(after["fb_events"]) == 3


class TestScopesDoNotLeak:
    def test_the_same_ids_in_another_scope_are_untouched(self, bridge):
        bridge.outcome(ask(bridge), "wrong", memory_ids=["a"])
        bridge.outcome(ask(bridge), "helpful", memory_ids=["d"])
        assert order(ask(bridge, scope="ben", k=6)) == "abcdef"

    def test_learning_follows_the_owner_and_not_the_calls_scope(self, bridge):
        bridge.outcome(ask(bridge, candidates=pool(owner="ana"), scope=None), "wrong", memory_ids=["a"])
        assert order(ask(bridge, scope="ana")) == "bcd"
        assert order(ask(bridge, scope=None)) == "abc"

    def test_a_handful_of_outcomes_reorders_nothing_elsewhere(self, bridge):
        lure = [*pool("abcde"), Candidate("f", QUERY * 3, 0.49)]
        for n in range(12):
            bridge.outcome(ask(bridge, f"{QUERY} {n}", lure, k=6), "helpful", memory_ids=["f"])
        assert order(ask(bridge, candidates=lure, scope="ben", k=6)) == "abcdef"

    def test_a_handful_of_verdicts_on_long_turns_is_still_a_handful(self, bridge):
        for n in range(6):
            good = n % 2 == 0
            with bridge.turn(f"turn {n}"):
                for _ in range(8):
                    ask(bridge, scope=f"user {n}", k=5 if good else 1)
            bridge.outcome(f"turn {n}", good)
        assert bridge.explain(ask(bridge, scope="ben")).recalls[0].confidence == 0
        learned = dump(bridge)["fb_blends"]
        bridge.rebuild()
        assert dump(bridge)["fb_blends"] == learned


class TestRatersDiffer:
    @pytest.fixture
    def bridge(self, ledger_path):
        with Bridge(ledger_path, strict=True, trust={"operator": 1, "guest": 0.3, "spammer": 0}) as opened:
            yield opened

    def test_less_trust_demotes_on_the_raters_own_page_and_never_withholds(self, bridge):
        assert bridge.outcome(ask(bridge), "wrong", memory_ids=["a"], rater="guest").withheld == ()
        assert order(ask(bridge)) == "abc"
        with bridge.turn(user="guest"):
            assert order(ask(bridge, k=6)).index("a") > 0
            assert order(ask(bridge, UNRELATED)) == "abc"

    def test_a_defaultdict_sets_the_trust_of_strangers(self, tmp_path):
        with Bridge(tmp_path / "other.db", trust=defaultdict(lambda: 0.5, operator=1)) as bridge:
            recall = ask(bridge, k=1)
            assert bridge.outcome(recall, "wrong", rater="stranger").withheld == ()
            assert bridge.outcome(recall, "wrong", rater="operator").withheld == ("a",)

    def test_no_trust_changes_nothing(self, bridge):
        bridge.outcome(ask(bridge), "wrong", memory_ids=["a"], rater="spammer")
        assert order(ask(bridge)) == "abc"

    @pytest.mark.slow
    def test_a_flood_of_guest_votes_does_not_outvote_an_operator(self, bridge):
        bridge.outcome(ask(bridge), "helpful", memory_ids=["c"], rater="operator")
        place = order(ask(bridge)).index("c")
        for _ in range(150):
            recall = ask(bridge, k=6)
            bridge.outcome(recall, "wrong", memory_ids=["c"], rater="guest")
            bridge.outcome(recall, "unhelpful", rater="guest")
        assert order(ask(bridge, k=6)).index("c") <= max(place, 1)

    def test_an_operator_who_agrees_with_guests_does_not_silence_them(self, bridge):
        for rater in [*(f"guest {n}" for n in range(12)), "operator"]:
            before = order(ask(bridge, "Which city does Ana live in?", k=6))
            bridge.outcome(ask(bridge, k=6), "unhelpful", memory_ids=["a"], rater=rater)
        assert order(ask(bridge, "Which city does Ana live in?", k=6)).index("a") >= before.index("a") > 3

    def test_only_a_retraction_or_a_release_lets_a_memory_back(self, bridge):
        recalls = [ask(bridge) for _ in range(20)]
        bridge.outcome(recalls[0], "wrong", memory_ids=["a"], rater="operator")
        for recall in recalls:
            bridge.outcome(recall, "helpful", memory_ids=["a"])
        assert "a" not in order(ask(bridge, k=6))
        bridge.release("a")
        assert order(ask(bridge))[0] == "a"
        bridge.rebuild()
        assert order(ask(bridge))[0] == "a"

    def test_notes_do_not_enter_results(self, bridge):
        bridge.outcome(ask(bridge), "unhelpful", memory_ids=["c"], reason="SECRET", correction="SECRET")
        assert "SECRET" not in repr(ask(bridge, k=6))

    def test_demote_ranks_last_instead(self, tmp_path):
        with Bridge(tmp_path / "demote.db", on_wrong="demote") as bridge:
            bridge.outcome(ask(bridge), "wrong", memory_ids=["a"])
            assert order(ask(bridge, UNRELATED, k=6)) == "bcdefa"


def explode(*args, **kwargs):
    raise RuntimeError(f"a bug that quotes {QUERY}")


class TestSearchFailsOpen:
    @pytest.fixture
    def lenient(self, ledger_path):
        with Bridge(ledger_path) as opened:
            yield opened

    @pytest.mark.parametrize("broken", ["ranking", "snapshot", "recording", "adapter"])
    def test_the_caller_gets_the_vendors_results(self, lenient, toy, monkeypatch, caplog, broken):
        adapter = ToyAdapter()
        wrapped = lenient.wrap(toy, adapter=adapter)
        lenient.outcome(wrapped.search(QUERY), "helpful", memory_ids=["m3"])
        owner, name = {"ranking": (ranking, "rank"), "adapter": (adapter, "read")}.get(
            broken, (lenient._ledger, broken)
        )
        monkeypatch.setattr(owner, name, explode)
        hits = wrapped.search(QUERY, 3)
        lenient.flush()
        # A ranking that is finished is served, even if it cannot be recorded.
        assert ("m3" in ids(hits)) if broken == "recording" else hits == toy.memories[:3]
        assert {record.levelno for record in caplog.records} == {logging.WARNING}
        assert QUERY not in caplog.text

    def test_a_vendor_that_repeats_an_id_is_passed_through(self, lenient, toy):
        toy.memories[1] = toy.memories[0]
        assert lenient.wrap(toy, adapter=ToyAdapter()).search(QUERY) == toy.memories[:4]

    def test_strict_raises_instead(self, bridge, wrapped, monkeypatch):
        monkeypatch.setattr(ranking, "rank", explode)
        with pytest.raises(RuntimeError):
            wrapped.search(QUERY)

    def test_an_outcome_that_cannot_be_stored_raises(self, lenient):
        recall = ask(lenient)
        with lenient._ledger.write() as session:
            session.run("DROP TABLE fb_blends")
        with pytest.raises(LedgerError):
            lenient.outcome(recall, "wrong", memory_ids=["a"])
        assert dump(lenient)["fb_events"] == []

    def test_the_vendors_error_is_not_swallowed_or_retried(self, lenient, toy):
        toy.error = TimeoutError()
        with pytest.raises(TimeoutError) as caught:
            lenient.wrap(toy, adapter=ToyAdapter()).search(QUERY)
        assert caught.value is toy.error
        assert len(toy.limits) == 1


class TestSayWhatCannotBeDone:
    def test_finished_text_passes_through_is_recorded_and_warns_once(self, bridge, toy, wrapped, caplog):
        bridge.outcome(wrapped.answer(QUERY), "wrong", memory_ids=["m0"])
        answer = wrapped.answer(QUERY)
        assert answer == toy.answer(QUERY)
        assert [each.id for each in bridge.explain(answer) if each.shown] == ["m0", "m1"]
        assert caplog.text.count("Use search()") == 1

    def test_the_receipt_says_that_forwarding_is_unsupported(self, bridge, wrapped):
        assert bridge.outcome(wrapped.search(QUERY), "helpful").forwarding == {"toy": "unsupported"}
