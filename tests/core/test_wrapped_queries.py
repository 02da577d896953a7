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


# A question; its rewording; another question; the memories. Model-written.
UNSPACED = {
    "Chinese": (
        "发票应该寄到哪个地址？",
        "请问发票要寄到哪个地址",
        "样品应该退给哪位同事？",
        ["发票以前寄到总部地址", "发票由财务处签收", "停车场周末关闭"],
    ),
    "Chinese, long": (
        "新员工的笔记本电脑应该在哪个窗口领取？",
        "请问新员工的笔记本电脑要在哪个窗口领取呢",
        "会议室应该提前多久预订？",
        ["笔记本电脑以前在二号窗口领取", "新员工的设备由前台发放", "食堂周日休息"],
    ),
    "Japanese": (
        "契約書はどの部署に提出すればいいですか？",
        "すみません、契約書はどの部署に提出しますか",
        "自転車はどこに停めますか？",
        ["契約書は以前は総務の部署に提出した", "契約書は法務部が保管する", "食堂は正午に開く"],
    ),
    "Thai": (
        "ต้องส่งสัญญาจ้างพนักงานใหม่ให้แผนกไหนดี",
        "ขอถามว่าควรส่งสัญญาจ้างพนักงานใหม่ให้แผนกไหนครับ",
        "โรงอาหารเปิดกี่โมง",
        ["เมื่อก่อนส่งสัญญาจ้างให้แผนกธุรการ", "ฝ่ายกฎหมายเก็บสัญญาของพนักงานใหม่", "ที่จอดรถปิดวันอาทิตย์"],
    ),
}


@pytest.mark.parametrize("script", UNSPACED)
def test_a_vote_reaches_a_rewording_in_a_script_without_spaces(bridge, script):
    question, rewording, other, texts = UNSPACED[script]
    found = [
        Candidate(name, text, 1 - n / 4) for n, (name, text) in enumerate(zip("abc", texts, strict=True))
    ]
    bridge.outcome(bridge.rank(question, found), "unhelpful", memory_ids=["a"])
    assert shown(bridge.rank(rewording, found))[0] == "b"
    assert shown(bridge.rank(other, found)) == "abc"


def test_a_changed_word_divides_what_two_chinese_questions_share(bridge):
    question, rewording, _, _ = UNSPACED["Chinese"]
    bridge.outcome(bridge.rank(question, FOUND), "unhelpful", memory_ids=["a"])
    assert shown(bridge.rank(rewording, FOUND))[0] == "b"
