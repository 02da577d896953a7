import io
import zlib
from datetime import UTC, datetime

import numpy as np
import pytest

from feedbackbridge import Bridge, Candidate, Reading, UnknownTargetError, insights
from tests.support.toy import dump

from .traffic import DAY

PARKING = "Where can visitors park?"
NO_IDEA = "I don't have any information about that."
LEAVE = Candidate("leave", "Annual leave is 25 days")
GARAGE = Candidate("garage", "Guests leave cars in the Harbour Street garage")
IN_GARAGE = "In the Harbour Street garage."


def chat(bridge, user, question=PARKING, answer=NO_IDEA, *, own=(), handbook=(LEAVE,)):
    with bridge.turn(user=user) as turn:
        bridge.rank(question, [Candidate("cat", "Has a cat called Miso"), *own], scope=user)
        bridge.rank(question, handbook, scope="handbook")
    bridge.record_answer(turn, answer)
    return turn


def counts(bridge, **filters):
    return [(gap.queries[0], gap.reports) for gap in insights.gaps(bridge, **filters)]


def test_answers_that_used_no_memory_are_counted_once_a_turn_and_labelled(either):
    for user in ("ana", "bo", "ana"):
        chat(either, user)
    either.outcome(chat(either, "cy"), "missing")
    chat(either, "ana", "Is there a gym?")
    chat(either, "ana", "How much leave do I get?", "You get 25 days.")
    chat(either, "ana", "Hi, thanks!", "You are welcome.")
    either.outcome(chat(either, "ana", "Write a limerick", "There once was a frog."), "helpful")
    assert counts(either) == [(PARKING, 4), ("Is there a gym?", 1)]
    top = insights.gaps(either)[0]
    assert (top.missing, top.unanswered, top.unused) == (1, 0, 3)


def test_with_a_judge_only_what_it_found_unanswered_is_a_gap(ledger_path):
    class Judge:
        def outdated(self, memories):
            return {}

        def read(self, question, shown, unshown, answer, followup):
            return Reading(answered=answer != NO_IDEA)

    with Bridge(ledger_path, strict=True, judge=Judge()) as bridge:
        chat(bridge, "ana")
        chat(bridge, "ana", "What is seven times six?", "Forty-two.")
        bridge.flush()
        assert [(gap.queries, gap.unanswered, gap.unused) for gap in insights.gaps(bridge)] == [
            ((PARKING,), 1, 0)
        ]


def test_counts_are_whole_and_filters_follow_the_user_and_the_period(either, clock, shrink_pages):
    shrink_pages(3)
    for user in ("acme/ana", "acme/bo", "zed/cy") * 2:
        with either.turn(user=user) as turn:
            either.rank(PARKING, [LEAVE], scope="handbook")
        either.record_answer(turn, NO_IDEA)
        clock.at += DAY
    assert counts(either) == counts(either, scope="handbook") == [(PARKING, 6)]
    assert counts(either, scope="acme/ana") == [(PARKING, 2)]
    assert counts(either, scope=insights.Scopes("acme/*")) == [(PARKING, 4)]
    lately = datetime.fromtimestamp(clock.at - 2.5 * DAY, UTC)
    assert (counts(either, since=lately), counts(either, until=lately)) == ([(PARKING, 2)], [(PARKING, 4)])


@pytest.mark.parametrize("store_text", [True, False])
@pytest.mark.parametrize(
    "pair",
    [
        ("How do I reset my router?", "How do I reset my password?"),
        ("How do I log in?", "How do I log out?"),
        ("Wie setze ich meinen Router zurück?", "Wie setze ich mein Passwort zurück?"),
        ("如何重置我的路由器", "如何重置我的密码"),
    ],
)
def test_questions_about_different_things_stay_apart(ledger_path, pair, store_text):
    with Bridge(ledger_path, strict=True, store_text=store_text) as bridge:
        for question in pair * 2:
            chat(bridge, "ana", question)
        assert [gap.reports for gap in insights.gaps(bridge)] == [2, 2]


def test_an_embedder_joins_wordings_but_not_questions_that_swap_their_subject(ledger_path):
    def embed(text):
        topic = "reset" if "reset" in text or "locked" in text else text
        return np.random.default_rng(zlib.crc32(topic.encode())).normal(size=64)

    with Bridge(ledger_path, strict=True, embedder=embed) as bridge:
        for question in ("reset my password", "reset my password", "I am locked out", "reset my router"):
            chat(bridge, "ana", question)
        assert [gap.queries for gap in insights.gaps(bridge)] == [
            ("reset my password", "I am locked out"),
            ("reset my router",),
        ]


def test_an_answer_closes_a_gap_for_those_who_would_find_its_memory(either):
    chat(either, "ana")
    chat(either, "bo")
    chat(either, "ana", answer=IN_GARAGE, own=[GARAGE])
    assert [gap.scopes for gap in insights.gaps(either)] in ([("bo", "handbook")], [("handbook", "bo")])
    either.outcome(chat(either, "cy", answer=IN_GARAGE, handbook=[GARAGE]), "unhelpful")
    assert counts(either) == [(PARKING, 1)]
    chat(either, "cy", "where can visitors park", IN_GARAGE, handbook=[GARAGE])
    assert counts(either) == counts(either, scope="bo") == []


def test_a_closed_gap_stays_closed_until_it_is_asked_in_vain_again(either):
    for user in ("acme/ana", "acme/bo", "zed/cy"):
        chat(either, user)
    acme = insights.Scopes("acme/*")
    [gap] = insights.gaps(either, scope=acme)
    with pytest.raises(UnknownTargetError):
        insights.close_gap(either, gap.last_recall_id, scope="zed/cy")
    insights.close_gap(either, gap.last_recall_id, scope=acme, rater="kim")
    assert (counts(either, scope=acme), counts(either)) == ([], [(PARKING, 1)])
    insights.close_gap(either, gap.last_recall_id, scope=acme, undo=True)
    assert counts(either) == [(PARKING, 3)]
    insights.close_gap(either, gap.last_recall_id)
    either.rebuild()
    assert counts(either) == []
    chat(either, "acme/bo")
    assert counts(either) == [(PARKING, 1)]


def test_a_gap_that_is_closed_for_one_source_stays_open_for_another(bridge):
    for source in ("wiki", "tickets"):
        bridge.outcome(bridge.rank(PARKING, [LEAVE], scope="handbook", source=source).id, "missing")
    [gap] = insights.gaps(bridge, source="wiki")
    insights.close_gap(bridge, gap.last_recall_id, source="wiki")
    assert (counts(bridge, source="wiki"), counts(bridge, source="tickets")) == ([], [(PARKING, 1)])


def test_a_closing_is_exported_and_goes_with_its_asker(bridge, tmp_path):
    with bridge.turn(user="annabel") as turn:
        bridge.rank(PARKING, [LEAVE], scope="handbook")
    bridge.record_answer(turn, NO_IDEA)
    insights.close_gap(bridge, insights.gaps(bridge)[0].last_recall_id)
    insights.export(bridge, log := io.StringIO())
    with Bridge(tmp_path / "copy.db") as copy:
        insights.import_file(copy, io.BytesIO(log.getvalue().encode()))
        assert insights.gaps(copy) == []
    bridge.erase(scope="annabel")
    assert "annabel" not in repr(dump(bridge))
