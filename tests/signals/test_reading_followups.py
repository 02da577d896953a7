"""How a follow-up takes an answer. The cases are model-written and model-labelled."""

import pytest

from feedbackbridge._feedback.followups import reaction_to

STATEMENT = "You live in Lisbon."
WITH_OFFER = "You live in Lisbon, near the river. Is there anything else I can help with?"
WITH_QUESTION = "The build fails because the cache is stale. Have you tried clearing it?"


@pytest.mark.parametrize("answer", [STATEMENT, WITH_OFFER])
@pytest.mark.parametrize(
    "followup",
    [
        "No, I moved to Porto.",
        "no i live in porto now",
        "Nope, it's Porto.",
        "That's wrong, I live in Porto.",
        "That’s outdated. We relocated to Porto last spring.",
        "No, I don't live in Lisbon.",
        "I don't live in Lisbon anymore.",
        "It's actually Porto.",
        "I already told you that I left.",
        "No, me mudé a Oporto.",
        "Non, j'ai déménagé à Porto.",
        "Nein, ich bin nach Porto gezogen.",
        "Não, mudei para o Porto.",
        "No, mi sono trasferita a Porto.",
        "Нет, я переехала в Порту.",
        "不对，我已经搬到波尔图了。",
        "いいえ、ポルトに引っ越しました。",
        "아니요, 포르투로 이사했어요.",
    ],
)
def test_corrections(answer, followup):
    assert reaction_to(answer, followup) == "correction"


@pytest.mark.parametrize("followup", ["Actually, I moved to Porto.", "Porto, not Lisbon.", "No, Porto."])
def test_corrections_that_only_a_statement_makes_plain(followup):
    assert reaction_to(STATEMENT, followup) == "correction"


@pytest.mark.parametrize("answer", [STATEMENT, WITH_OFFER, None])
@pytest.mark.parametrize(
    "followup",
    [
        "That's wrong.",
        "No, that's not right.",
        "Wrong!",
        "You're mistaken",
        "That's not what I asked.",
        "Thanks, but that is incorrect.",
        "That didn't work.",
        "I don't think that's right.",
        "That doesn't make sense.",
        "Nope, wrong again",
        "Eso es incorrecto.",
        "C'est faux.",
        "Das stimmt nicht.",
        "Isso está errado.",
        "È sbagliato.",
        "Это неправильно.",
        "你说错了",
        "違います。",
        "틀렸어요.",
    ],
)
def test_objections(answer, followup):
    assert reaction_to(answer, followup) == "negative"


@pytest.mark.parametrize(
    "followup",
    ["Thanks!", "Perfect, that worked.", "That's right.", "¡Gracias!", "Merci beaucoup", "Danke!", "Obrigada",
     "Grazie mille", "Спасибо!", "谢谢！", "ありがとうございます", "감사합니다", "👍"],
)  # fmt: skip
def test_thanks(followup):
    assert reaction_to(STATEMENT, followup) == "positive"


@pytest.mark.parametrize("answer", [STATEMENT, WITH_OFFER, WITH_QUESTION])
@pytest.mark.parametrize(
    "followup",
    [
        "",
        "no thanks",
        "No, thank you.",
        "No, that's all for now.",
        "No worries.",
        "No, I just wanted to know.",
        "I don't have a car anymore.",
        "No one told me about the meeting. When is it?",
        "What's wrong with my code?",
        "Correct me if that is wrong.",
        "Is it wrong to skip breakfast?",
        "Sorry, I was wrong.",
        "Sorry, I'm new here.",
        "Actually, can you also book a taxi?",
        "Make it shorter.",
        'Translate "that is wrong" into French.',
        "```\nerror: that is not correct\n```\nWhat does this mean?",
        "Write a thank you note for my aunt.",
        "List three cafés, thanks in advance.",
        "Thanks, but what about my sister?",
        "No, gracias.",
        "No sé qué cocinar hoy.",
        "No Brasil faz calor?",
        "Non merci.",
        "Nein danke.",
        "Нет, спасибо.",
        "不用了，谢谢。",
        "这样写对不对？",
        "いいえ、結構です。",
        "아니요, 괜찮아요.",
    ],
)
def test_no_false_alarm(answer, followup):
    assert reaction_to(answer, followup) is None


@pytest.mark.parametrize(
    "followup", ["No.", "No, I haven't.", "No, I have not tried that yet.", "Nope, how?"]
)
def test_a_no_that_replies_to_a_question_is_no_objection(followup):
    assert reaction_to(WITH_QUESTION, followup) is None


def test_a_change_is_a_correction_where_the_answer_asked_for_confirmation():
    assert reaction_to("Please confirm: a table for two.", "Make it four.") == "correction"
    assert reaction_to("Here is a poem of two verses.", "Make it four.") is None


@pytest.mark.parametrize(
    ("followup", "expected"),
    [
        ("No, it renews monthly.", "correction"),
        ("不是，是5号", "correction"),
        ("No, leave it as it is.", None),
    ],
)
def test_a_no_after_a_closing_courtesy(followup, expected):
    assert reaction_to("Your plan renews on the 3rd. Let me know if you need more!", followup) == expected
