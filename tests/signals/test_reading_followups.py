"""How a follow-up takes an answer. The cases are model-written and model-labelled."""

import pytest

from feedbackbridge._reading.words.followups import reaction_to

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


@pytest.mark.parametrize(
    "followup",
    """No-code tools: which are best?
    No. 5 by Chanel, how much is it?
    Non-stop flights to Rome?
    No, seriously, that's awesome
    Nah, I'll figure it out myself
    no i have another question
    Wrong number, sorry
    I told my boss and he said you are wrong to ask for a raise
    Write a story where the hero shouts: you are wrong, old man!
    I ran my script and it is not correct for negative numbers
    I tried to fix my bike yesterday. That didn't work. So I need a shop
    I never said goodbye to my grandmother
    I didn't ask my manager yet. Should I?
    Correction fluid: how do I get it out of a shirt?
    It's actually my birthday today!
    This is not my first time in Lisbon
    It was wrong of me to shout at her
    That's not right-aligned in my browser
    Actually I'm also interested in Porto
    Actually, now write it as a poem
    Now do the same for Porto, not Lisbon
    I don't know Lisbon well
    How do I say thank you in Japanese?
    Can you list three cafes? Thanks
    帮我写一封邮件，谢谢
    不，我只是好奇
    我觉得他说得不对，你怎么看
    不是这样的话怎么办
    正しくはどう書きますか？
    母は行かないと言いました
    いや、すごいですね
    Mi jefe dice que no es correcto usar jeans
    Ich habe Aspirin genommen, aber das hilft nicht
    Неправильно работает принтер, что делать
    Nee, dank je.
    Nie, dziękuję.
    Hayır, teşekkürler.
    Tidak, terima kasih.
    Không, cảm ơn bạn.
    لا، شكرا
    नहीं, धन्यवाद""".splitlines(),
)
def test_ordinary_chat_is_no_reaction(followup):
    assert reaction_to(STATEMENT, followup) is None


@pytest.mark.parametrize(
    ("answer", "followup"),
    [
        ("i love hiking . do you", "no , i prefer to read"),
        ("你有宠物吗", "没有，我不喜欢动物"),
        ("ペットはいますか。", "いいえ、いません。"),
        ("Tell me if you have any allergies.", "No, I eat everything"),
        ("You don't have a car, then.", "No, I don't."),
        ("Sorry for the wait.", "No, it was quick"),
        ("I have two big dogs. Do you have pets?", "nope, my mom is allergic"),
        ("If you live in Lisbon, take the tram.", "I don't live in Lisbon"),
    ],
)
def test_a_reply_to_what_was_asked_without_a_question_mark_is_no_objection(answer, followup):
    assert reaction_to(answer, followup) is None


@pytest.mark.parametrize(
    ("answer", "followup"),
    [
        (STATEMENT, "I don't live in Lisbon"),
        (STATEMENT, "I never lived in Lisbon"),
        (STATEMENT, "Not Lisbon, Porto"),
        (STATEMENT, "I said Porto"),
        ("Vives en Lisboa.", "Ya no vivo en Lisboa"),
        ("Du wohnst in Köln.", "Ich wohne nicht mehr in Köln"),
        ("你住在北京。", "我不住在北京了"),
        ("Je woont in Gent.", "Nee, ik woon nu in Leiden"),
    ],
)
def test_denying_what_the_answer_stated_is_a_correction(answer, followup):
    assert reaction_to(answer, followup) == "correction"


@pytest.mark.parametrize(
    ("objection", "thanks"),
    [
        ("You made a mistake", "That solved my problem, thanks"),
        ("Dat klopt niet", "Bedankt!"),
        ("To nieprawda", "Dziękuję"),
        ("Bu yanlış", "Teşekkürler"),
        ("Itu salah", "Terima kasih"),
        ("Sai rồi", "Cảm ơn bạn"),
        ("هذا خطأ", "شكراً"),
        ("यह गलत है", "धन्यवाद"),
    ],
)
def test_the_plainest_phrases_of_further_languages(objection, thanks):
    assert (reaction_to(STATEMENT, objection), reaction_to(STATEMENT, thanks)) == ("negative", "positive")
