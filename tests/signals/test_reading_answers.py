"""Which memories an answer drew on. The cases are model-written and model-labelled."""

from itertools import permutations

import numpy as np
import pytest

from feedbackbridge._reading.words.uses import Meanings, used_memories

# A question; three memories; an answer from the second; a refusal.
LANGUAGES = {
    "English": (
        "Where does Ana live?",
        ["Ana has a dog called Rex.", "Ana lives in Lisbon.", "Ana works as a nurse."],
        "She is based in Lisbon.",
        "I'm afraid I don't know where Ana lives.",
    ),
    "Spanish": (
        "¿Cuándo llega mi pedido?",
        [
            "Las devoluciones son gratuitas.",
            "Los pedidos llegan en tres días laborables.",
            "Aceptamos tarjetas.",
        ],
        "Debería llegar en tres dias laborables.",
        "No tengo información sobre cuándo llega tu pedido.",
    ),
    "German": (
        "Was soll ich heute kochen?",
        ["Er spielt Geige.", "Er isst vegetarisch und mag Linsen.", "Er wohnt in Köln."],
        "Wie wäre es mit einem vegetarischen Linseneintopf?",
        "Ich weiß leider nicht, was du heute kochen sollst.",
    ),
    "Russian": (
        "Где работает Иван?",
        ["Иван любит рыбалку.", "Иван работает врачом в больнице.", "У Ивана две дочери."],
        "Он врач, его место работы — больница.",
        "Я не знаю, где работает Иван.",
    ),
    "Finnish": (
        "Missä Aino asuu?",
        ["Ainolla on kissa.", "Aino asuu Tampereella.", "Aino opiskelee fysiikkaa."],
        "Hänen kotinsa on Tampereen keskustassa.",
        "Valitettavasti en tiedä, missä Aino asuu.",
    ),
    "Arabic": (
        "أين يعمل أحمد؟",
        ["أحمد يحب كرة القدم", "أحمد يعمل في المستشفى المركزي", "أحمد لديه قطة"],
        "هو موظف بالمستشفى المركزي.",
        "لا أعرف أين يعمل أحمد.",
    ),
    "Hindi": (
        "राम कहाँ रहता है?",
        ["राम को क्रिकेट पसंद है।", "राम दिल्ली में रहता है।", "राम शिक्षक है।"],
        "उसका घर दिल्ली में है।",
        "मुझे पता नहीं कि राम कहाँ रहता है।",
    ),
    "Chinese": (
        "小王住在哪里？",
        ["小王养了一只猫。", "小王住在杭州西湖附近。", "小王是一名工程师。"],
        "他的家在杭州。",
        "抱歉，我不知道小王住在哪里。",
    ),
    "Chinese chat": (
        "你周末一般做什么？",
        ["我是一名老师", "我喜欢爬山", "我今年二十五岁", "我有一个妹妹"],
        "周末我经常和朋友去爬山，你呢？",
        "周末一般做什么啊，这个不好说。",
    ),
    "Japanese": (
        "田中さんの趣味は何ですか？",
        ["田中さんは大阪に住んでいます。", "田中さんは週末に登山をします。", "田中さんは銀行員です。"],
        "登山がお好きなようです。",
        "田中さんの趣味は分かりません。",
    ),
    "Korean": (
        "민수는 어디에 살아요?",
        ["민수는 커피를 좋아한다.", "민수는 부산에 산다.", "민수는 개발자이다."],
        "부산에서 살고 있어요.",
        "민수가 어디에 사는지 모르겠어요.",
    ),
    "Thai": (
        "สมชายอยู่ที่ไหน",
        ["สมชายชอบกินส้มตำ", "สมชายอาศัยอยู่ที่เชียงใหม่", "สมชายเป็นครู"],
        "บ้านของเขาอยู่เชียงใหม่ครับ",
        "ไม่ทราบว่าสมชายอยู่ที่ไหน",
    ),
}
QUERY, MEMORIES, ANSWER, _ = LANGUAGES["English"]
PROMPT = (
    "System: You are a support assistant. Do not guess. Answer politely from the notes.\n" * 60 + "User: "
)


@pytest.mark.parametrize("prompt", ["", PROMPT], ids=["bare", "under a system prompt"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_an_answer_is_told_from_an_echo_and_a_refusal(language, prompt):
    question, memories, answer, refusal = LANGUAGES[language]
    assert used_memories(prompt + question, answer, memories) == [1]
    assert used_memories(prompt + question, question, memories) == []
    assert used_memories(prompt + question, refusal, memories) == []


def test_the_order_shown_plays_no_part():
    tied = ["Ana flies to Lisbon.", "Ana moves to Lisbon.", "Ana has a dog."]
    chosen = {
        tuple(shown[at] for at in used_memories(QUERY, "Lisbon.", shown)) for shown in permutations(tied)
    }
    assert len(chosen) == 1
    assert chosen != {()}


def test_an_answer_can_draw_on_several():
    answer = "Ana is a nurse in Lisbon, where she works long shifts."
    assert used_memories("Tell me about Ana", answer, MEMORIES) == [1, 2]


def test_one_memory_is_found_in_a_long_answer():
    memories = ["Is allergic to peanuts", "Plays the cello", "Prefers window seats on flights"]
    answer = (
        "Here are some ideas for tonight:\n1. A vegetable stir-fry with rice and ginger.\n"
        "2. Pasta with tomatoes, basil and olive oil.\n3. A lentil soup with crusty bread.\n"
        "Since you are allergic to peanuts, I left out satay. Each takes under half an hour. Enjoy!"
    )
    assert used_memories("What should I cook?", answer, memories) == [0]


def test_a_yes_turns_the_words_of_the_question_into_an_answer():
    memories = ["Breakfast is served until ten.", "The hotel has free parking."]
    assert used_memories("Is there free parking?", "Yes, there is free parking.", memories) == [1]


def test_equal_texts_share_one_fate():
    assert used_memories(QUERY, ANSWER, [*MEMORIES, MEMORIES[1]]) == [1, 3]


@pytest.mark.parametrize(
    ("answer", "texts"), [("", MEMORIES), ("?!", MEMORIES), (ANSWER, []), (ANSWER, [""])]
)
def test_nothing_to_read_is_no_use(answer, texts):
    assert used_memories(QUERY, answer, texts) == []


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("See [3].", [2]),
        ("See [1][3].", [0, 2]),
        ("See [1, 3].", [0, 2]),
        ("See [1-3].", [0, 1, 2]),
        ("As noted[2].", [1]),
        ("见【3】。", [2]),
        ("As it says (source 3).", [2]),
        ("See [dog].", [0]),
        ("See [id: dog].", [0]),
        ("According to mem-77a1, yes.", [2]),
        ("According to mem-77a10, yes.", []),
        ("See [9].", []),
        ("Try `items[1]` or\n```\nx = [2]\n```", []),
        ("The range is [0, 1].", []),
        ("Take me home.", []),
        ("见［3］。", [2]),
        ("Use items[1] to get it.", []),
        ("    x = rows[2]", []),
        ("The sorted list is [1, 2, 3].", []),
        ("It lies in the interval [1, 3].", []),
        ("It is in Lisbon[2] and sunny.", [1]),
    ],
)
def test_citations(answer, expected):
    assert used_memories(QUERY, answer, MEMORIES, ["dog", "home", "mem-77a1"]) == expected


def test_a_footnote_copied_from_a_memory_is_no_citation():
    memories = ["Rex is a dog.", "Lisbon is the capital of Portugal [1]."]
    assert used_memories("Which city?", "Lisbon is the capital of Portugal [1].", memories) == [1]


def test_an_embedder_finds_other_words_and_is_not_fooled_by_an_echo():
    topics = [("dog", "puppy"), ("lisbon", "portuguese capital"), ("nurse",), ("where",)]

    def embed(text):
        return np.array([float(any(word in text.lower() for word in topic)) for topic in topics])

    answer = "In the Portuguese capital."
    assert used_memories(QUERY, answer, MEMORIES) == []
    assert used_memories(QUERY, answer, MEMORIES, added_meaning=Meanings(embed)) == [1]
    assert (
        used_memories("A puppy?", "You asked about a puppy.", MEMORIES, added_meaning=Meanings(embed)) == []
    )


def test_one_word_in_a_long_answer_is_chance():
    memories = ["Is learning Spanish at an evening school", "Has a dog"]
    answer = (
        "There are three ways to reverse a list. The built-in function gives an iterator over a sequence. "
        "Slicing makes a copy, which doubles the space needed. The method of the same name changes the list "
        "in place and returns nothing, which surprises people who are learning the language. For large "
        "inputs, measure each variant first, because allocation usually dominates the running time. Strings "
        "are immutable, so only slicing or joining applies to them. Tuples behave similarly."
    )
    assert used_memories("How do I reverse a list?", answer, memories) == []


def test_a_models_reasoning_is_not_its_answer():
    answer = "<think>[1] says a dog called Rex, and [3] a nurse. Neither helps.</think>She is in Lisbon."
    assert used_memories(QUERY, answer, MEMORIES) == [1]


def test_a_number_is_one_term_however_its_thousands_are_marked():
    memories = ["Rent is 1200 dollars", "Deposit is 200 dollars"]
    assert used_memories("How much?", "It's $1,200.", memories) == [0]


@pytest.mark.parametrize("step", [1, -1])
def test_of_two_look_alikes_the_one_that_the_question_is_about_was_used(step):
    texts = [
        "Birch Lane Lodge, our largest building beside the northern river, has neither gym nor sauna onsite.",
        "Harbour Inn: no sauna onsite.",
    ][::step]
    [used] = used_memories("Does Birch Lane Lodge have a sauna?", "There is no sauna onsite.", texts)
    assert "Birch" in texts[used]


def test_a_refusal_does_not_use_a_stored_refusal():
    memories = ["Assistant said sorry, it cannot find a booking reference in the saved emails", "Has a dog"]
    answer = "Sorry, I cannot find a booking reference in the saved emails."
    assert used_memories("Which flight am I on?", answer, memories) == []


def test_what_follows_a_refusal_is_still_read():
    assert used_memories(QUERY, "I don't know her street, but her city is Lisbon.", MEMORIES) == [1]


def test_each_name_woven_into_a_long_answer_is_found():
    memories = [
        "User's nephew is called Anselm and collects fossils",
        "User rents a small flat above a bakery in Trieste",
        "User dislikes crowded beaches",
        "User drives an old blue Skoda estate with a broken radio",
    ]
    answer = (
        "## A plan for the weekend\n\n"
        "- **Morning:** leave Trieste early, before traffic builds up along the coast road.\n"
        "- **Midday:** stop for lunch somewhere shaded, and bring plenty of water.\n"
        "- **Afternoon:** take Anselm down into the caves, where guided tours start every hour.\n\n"
        "Pack a jumper, because it stays chilly underground all summer. Shall I look up ticket prices?"
    )
    assert used_memories("What could we do this weekend?", answer, memories) == [0, 1]


def test_a_long_memory_is_not_used_for_having_the_words_somewhere():
    log = " ".join(f"Entry{n}: topic{n} came up, and Lisbon{n} too." for n in range(150))
    memories = [*MEMORIES, f"{log} She said the office is based near the river. {log} Lisbon was sunny."]
    assert used_memories(QUERY, ANSWER, memories) == [1]


def test_a_short_answer_can_draw_on_two():
    assert used_memories("Tell me about Ana", "She has Rex, and her home is in Lisbon.", MEMORIES) == [0, 1]


def test_a_shortened_echo_of_the_question_is_no_use():
    memories = [
        "Is there parking at the lodge? The lodge has free parking.",
        "Breakfast is served until ten.",
    ]
    question = "Does the lodge by the river have any free guest parking?"
    assert used_memories(question, "You asked about: the lodge free parking", memories) == []
