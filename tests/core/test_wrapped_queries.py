"""Queries are compared by what sets them apart, from the first vote on."""

import pytest

from feedbackbridge import Candidate

PROMPT = "You are a support assistant. Answer briefly, from the notes alone, and hand over when asked."
CHAT = "User: I ordered a lamp last week.\nAssistant: It left our warehouse on Monday. Anything else?\n"
ENGLISH = ("Where do I live?", "Which city do I live in?", "Any food allergies?")
CASES = {
    "prompt above": (f"System: {PROMPT}\nUser: {{}}", ENGLISH),
    "prompt on the same line": (f"{PROMPT} {{}}", ENGLISH),
    "long prompt on the same line": (f"{PROMPT} {PROMPT[::-1]}. {PROMPT.upper()} {{}}", ENGLISH),
    "prompt below": (f"{{}}\nInstructions: {PROMPT}", ENGLISH),
    "metadata": ("[channel=webchat locale=en-GB plan=premium region=europe] {}", ENGLISH),
    "transcript": (f"{CHAT}User: {{}}\nAssistant:", ENGLISH),
    "Arabic frame": (
        "من فضلك هل يمكنك أن تخبرني {}",
        ("أين تسكن آنا؟", "أين تسكن آنا الآن؟", "ما ميزانية الحبر؟"),
    ),
    "Chinese frame": (
        "不好意思，请问你能不能告诉我{}",
        ("安娜住在哪里", "安娜现在住在哪里", "墨水的预算是多少"),
    ),
}
FOUND = [Candidate(each, f"memory {each}", 0.9 - n / 10) for n, each in enumerate("abcd")]


def shown(recall):
    return "".join(item.id for item in recall.items)


@pytest.mark.parametrize("case", CASES)
def test_a_vote_reaches_a_rewording_and_no_other_question(bridge, case):
    frame, (question, rewording, other) = CASES[case]
    bridge.outcome(bridge.rank(frame.format(question), FOUND), "helpful", memory_ids=["c"])
    assert shown(bridge.rank(frame.format(other), FOUND)) == "abcd"
    assert shown(bridge.rank(frame.format(rewording), FOUND)).index("c") < 2


def test_a_question_is_recognised_after_another_chat(bridge):
    bridge.outcome(bridge.rank(f"{CHAT}User: Where do I live?", FOUND), "helpful", memory_ids=["c"])
    other_chat = "Kunde: Mein Drucker streikt seit gestern.\nAgent: Bitte starten Sie ihn neu.\n"
    assert shown(bridge.rank(f"{other_chat}Kunde: Where do I live", FOUND)).index("c") < 2


def test_a_shared_opening_that_the_results_talk_about_is_the_topic(bridge):
    found = [Candidate(each, f"International shipping refund policy, part {each}") for each in "abc"]
    recall = bridge.rank("international shipping refund policy explained", found)
    bridge.outcome(recall, "helpful", memory_ids=["c"])
    assert shown(bridge.rank("international shipping refund policy summary", found)).index("c") < 2


def test_the_longest_query_may_be_nearly_all_spaces(bridge):
    # A label pattern that tries every way to divide the spaces takes minutes over this.
    padded = " " * 99_000 + "Some notes\nUser: Where do I live?"
    bridge.outcome(bridge.rank(padded, FOUND), "helpful", memory_ids=["c"])
    assert shown(bridge.rank("Where do I live?", FOUND)).index("c") < 2
