"""The tests on texts: copies, rewordings and replacements. The examples are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from feedbackbridge._feedback.facts.copies import canonical
from feedbackbridge._feedback.facts.replacement import (
    Replaces,
    Setting,
    about_another,
    affirms,
    gist,
    replaces,
)
from feedbackbridge._feedback.facts.rewordings import may_reword, rewords

PAGE = (
    "Returns\n"
    + "Customers may send an item back in its box, and we pay the postage. " * 5
    + "It takes 30 days."
)


def pairs(table):
    return [tuple(part.strip() for part in line.split("|")) for line in table.strip().splitlines()]


COPIES = [
    *pairs("""
        We close at six | we  close at SIX.
        We close at six | We close at six!
        We close at six | We close at six…
        We close at six | “We close at six.”
        We close at six | - We close at **six**
        我们六点关门 | 我们六点关门。
        我们6点关门,周日休息 | 我们 ６ 点关门，周日休息。
        コーヒーが好き | ｺｰﾋｰが好き｡
        Ana's dog is "Rex" | Ana’s dog is “Rex”
        Open 9-17 | Open 9–17
        Open 9-17 | Open 9 — 17
        It is -5 degrees | It is −5 degrees
        Ana-our client-pays | Ana -- our client -- pays
        Room 12 | Ｒｏｏｍ　１２
        Room 12 | Room ١٢
        The office | The o\ufb03ce
        The office | The of\u00adfi\u200bce
        Caf\u00e9 | Cafe\u0301
        दुकान बंद है | दुकान बंद है।
    """),
    (f"{PAGE} Revision 41.", f"{PAGE} Revision 42."),
    (f"{PAGE} (rev 7)", f"{PAGE} [rev a41f09c]"),
    (PAGE, f"{PAGE}\n\n_Last updated: 2026-03-01 14:05 UTC by Ben_"),
    (f"{PAGE} Last edited on 3 March 2026", f"{PAGE} Last edited on April 9, 2026"),
    (f"Version 3\n{PAGE}", f"Version 4\n{PAGE}"),
    (f"Rev. 3: {PAGE}", f"Rev. 4: {PAGE}"),
    (f"Policy\nUpdated: 2026-01-01\n{PAGE}", f"Policy\nUpdated: 2026-02-01\n{PAGE}"),
]
DIFFERENT = [
    *pairs("""
        The dose is 1.5 mg | The dose is 15 mg
        The dose is .5 mg | The dose is 5 mg
        It is -5 degrees | It is 5 degrees
        温度 -5 | 温度 5
        Pick 1, 5 | Pick 1,5
        Rooms 1-2 | Rooms 12
        It is 10² | It is 102
        Add 1½ cups | Add 11/2 cups
        She writes C++ | She writes C
        It costs $5 | It costs €5
        It rose 5% | It rose 5
        The password is hunter2! | The password is hunter2
        Run cd .. | Run cd
        Run ls -l | Run ls --l
        Ana lives in Lisbon? | Ana lives in Lisbon
        Tengo un año | Tengo un ano
        We are well | We're well
        Use board revision 3 | Use board revision 4
    """),
    (PAGE, PAGE.replace("30", "14")),
    (f"{PAGE} Use version 3.", f"{PAGE} Use version 4."),
    (f"{PAGE} Updated price: 30", f"{PAGE} Updated price: 40"),
]


@pytest.mark.parametrize(("one", "other"), COPIES, ids=lambda text: text[-30:])
def test_copies_have_one_form(one, other):
    assert canonical(one) == canonical(other)


@pytest.mark.parametrize(("one", "other"), DIFFERENT, ids=lambda text: text[-30:])
def test_different_facts_keep_different_forms(one, other):
    assert canonical(one) != canonical(other)


@pytest.mark.parametrize(
    ("false", "text"),
    pairs("""
        Parcels go to the north depot | Parcels are sent to the depot in the north
        Parcels go to the north depot | All parcels get shipped to the northern depot.
        Ana lives in Lisbon | Ana resides in Lisbon
        We close at six | We shut at 6
        Ana doesn't eat meat | Ana never eats meat
        The refund window is 30 days | Customers have a 30 day window for refunds
        Los paquetes van al almacén norte | Los paquetes se envían al almacén del norte
        Ana mora em Lisboa | A Ana vive em Lisboa
        Les colis vont au dépôt nord | Les colis sont envoyés au dépôt du nord
        Pakete gehen zum Lager im Norden | Die Pakete werden an das Lager im Norden geschickt
        Анна живёт в Москве | Анна проживает в Москве
        包裹送到北仓库 | 包裹被发往北边的仓库
        我是一名老师 | 我是老师
        我不吃肉 | 我从来不吃肉
        荷物は北の倉庫に送ります | 荷物は北側の倉庫へ配送されます
    """),
)
def test_a_rewording_is_recognised(false, text):
    assert rewords(false, text)


@pytest.mark.parametrize(
    ("false", "text"),
    pairs("""
        Parcels go to the north depot | Parcels do not go to the north depot
        Parcels go to the north depot | Parcels don’t go to the north depot any more
        Parcels go to the north depot | Parcels used to go to the north depot
        Parcels go to the north depot | Parcels go to the south depot
        Parcels go to the north depot | Parcels go to the south depot instead of the north depot
        Parcels go to the north depot | Parcels go to the north-east depot
        Parcels go to the north depot | Parcels go to the north warehouse
        Parcels go to the north depot | Letters go to the north depot
        Parcels go to the north depot | Parcels are sent from the north depot
        Parcels go to the north depot | Parcels go to north depot 2
        Parcels go to the harbour depot | Parcels are sent to the depot at the airport
        parcels go to the leeds depot | parcels go to the depot in york
        Ana lives in Lisbon | Ana lives in Porto
        Ana lives in Lisbon | Ana works in Lisbon
        Ana lives in Lisbon | Ana likes Lisbon
        Ana likes Lisbon | Ana lives in Lisbon
        Ana lives in Lisbon | Ben lives in Lisbon
        Ana lives in Lisbon | Ana's sister lives in Lisbon
        Ana lives in Lisbon | Ana's dentist lives in Lisbon
        Ana lives in Lisbon | Ana lived in Lisbon
        Ana lives in Austria | Ana lives in Australia
        Jan likes tea | Jane likes tea
        Ana likes tea | Ana hates tea
        He likes tea | She likes tea
        I like tea | Ben likes tea
        Ana plays football | Ana watches football
        Ana owes Ben money | Ben owes Ana money
        Ana is allergic to nuts and shellfish | Ana is allergic to nuts
        We close at six | We close at seven
        We use plan a | We use plan b
        The second floor is shut | The first floor is shut
        New invoices | Paid invoices
        The dose is 1.5 mg | The dose is 15 mg
        Take it before meals | Take it after meals
        The door is locked | The door is unlocked
        Turn the heating on at night | Turn the heating off at night
        Ana vive en Madrid | Ana ya no vive en Madrid
        Ana wohnt in Köln | Ana wohnt nicht in Köln
        Ana habite à Paris | Ana n'habite plus à Paris
        Anna mieszka w Krakowie | Anna nie mieszka w Krakowie
        Anna asuu Turussa | Anna eipä asuu Turussa
        包裹送到北仓库 | 包裹不送到北仓库
        包裹送到北仓库 | 包裹送到南仓库
        小王住在北京 | 小李住在北京
        I am a teacher | I want to be a teacher
        I have a dog | I am afraid of dogs
        I eat meat | I rarely eat meat
        我是老师 | 我想当老师
        我有狗 | 我怕狗
        我吃肉 | 我很少吃肉
        荷物は北の倉庫に送ります | 荷物は北の倉庫に送りません
        私はうどんが好きです | 私はそばが好きです
    """),
)
def test_another_fact_is_no_rewording(false, text):
    assert not rewords(false, text)


def test_only_open_questions_are_worth_asking_a_model():
    false = "Parcels go to the north depot"
    assert may_reword(false, "Packages end up at the northern warehouse")
    assert not may_reword(false, "Packages end up at the southern warehouse")
    assert not may_reword(false, "Packages never reach the northern warehouse")


@pytest.mark.parametrize(
    ("correction", "memory"),
    pairs("""
        Ana lives in Porto | Ana lives in Lisbon
        I live in Porto now | Ana lives in Lisbon
        I live in Porto now | Lives in Lisbon
        Ana lives in Porto | The user lives in Lisbon
        We close at seven | We close at six
        We now close at 7pm | We close at 6pm
        Ana lives in Porto, not Lisbon | Ana lives in Lisbon
        Ana does not live in Lisbon | Ana lives in Lisbon
        Ana is no longer vegetarian | Ana is vegetarian
        The wifi password is tulip9 | The wifi password is rose4
        The office is closed on Fridays | The office is open on Fridays
        Dogs are allowed | Dogs are banned
        The deadline is 3 April | The deadline is 12 March
        Parcels go to the south depot | Parcels are sent to the depot in the north
        Ana lives in Rio de Janeiro | Ana lives in New York
        小王搬到上海了 | 小王住在北京
    """),
)
def test_a_plain_conflict_is_certain(correction, memory):
    assert replaces(correction, memory, Setting(speaker=["ana"])) == Replaces.YES


@pytest.mark.parametrize(
    ("correction", "memory"),
    pairs("""
        I live in Porto now | Ben lives in Lisbon
        I live in Porto now | Will lives in Lisbon
        I live in Porto now | May lives in Lisbon
        I live in Porto now | She lives in Lisbon
        I live in Porto now | My landlord lives in Lisbon
        She lives in Porto | He lives in Lisbon
        Ana lives in Porto | Ana's dentist lives in Lisbon
        Ana lives in Porto | Ana lives in Portugal
        Ana lives in Porto | Ana lives in a flat
        Ana lives in Porto | Ana lives with Ben
        Ana lives in Porto | Ana lives near Braga
        Ana lives in Porto | Ana wants to live in Paris
        Ana lives in Porto | Ana does not live in Lisbon
        Ana lives in Porto | Ana lived in Lisbon
        Ana lives in Porto | Ana moved to Lisbon in 2019
        Ana lives in Porto | Ana moved to Porto in May
        Ana lives in Porto | Ana lives in Lisbon and has a dog
        Ana lives in Porto in summer | Ana lives in Lisbon
        Ana works at Bosch | Ana works in Berlin
        Ana works at Bosch | Ana works with Ben
        Ana works on Mondays | Ana works on Fridays
        Ana works on Atlas | Ana works on Borealis
        Ana speaks German | Ana speaks French
        Ana is Catholic | Ana is Portuguese
        Ana goes to Paris | Ana goes to Rome
        Ana has 2 cats | Ana has 3 dogs
        Ana has an iPhone 15 | Ana has an iPad 9
        Ana's car is electric | Ana's car is red
        Ana's son is named Tom | Ana's daughter is named Eva
        Ana does not drink coffee after 6 | Ana drinks coffee
        Ana does not eat pork | Ana eats beef
        Ben does not owe Ana | Ana owes Ben
        Ana bought 2 tickets | Ana bought 3 tickets
        The office in Porto closes at 6 | The office in Lisbon closes at 6
        The office in Porto has a gym | The office in Lisbon has a gym
        The shop closes at 6 on Tuesday | The shop closes at 6 on Monday
        Check-out is at 10 am | Check-in is at 3 pm
        Check-in is at 3 pm | Check-out is at 10 am
        Sign-up is on Monday | Sign-off is on Friday
        Ana will live in Porto | Ana lives in Lisbon
        Ana lives in Porto | Ana might live in Lisbon
        Ana sometimes works in Porto | Ana works in Lisbon
        There is a train at 11 | There is a train at 9
        Ana has a meeting at 3 | Ana has a meeting at 10
        A bus leaves at 8 | A bus leaves at 7
        Ana lives in Porto | Ana's family lives in Lisbon
        Ana works at Bosch | Ana applied to work at Siemens
        Ana works at Bosch | Ana volunteers at Oxfam
        Ana was in Rome | Ana was in Paris
        Ana's flight is on Monday | Ana's return flight is on Friday
        The flight to Rome is at 9 | The flight to Paris is at 9
        The flight to Rome costs 90 | The flight from Rome costs 80
        Tickets for children cost 5 | Tickets cost 10
        Tickets cost 5 for children | Tickets cost 10
        Tickets cost 10 | Tickets cost 5 for children
        The shop closes at 4 during holidays | The shop closes at 6
        Ana lives in Porto during term | Ana lives in Lisbon
        Ana's hobby is Karate | Ana's hobby is Judo
        Our customer is Acme | Our customer is Globex
        Ana's allergy is Penicillin | Ana's allergy is Latex
        Error 404 means not found | Error 500 means not found
        Ana is on floor 3 | Ana is on call 2
        The 2024 budget is 50 | The 2023 budget is 40
        The budget for 2024 is 50 | The budget for 2023 is 50
        Revenue was 5 million in 2024 | Revenue was 4 million in 2023
        Revenue is 5 million in 2024 | Revenue is 4 million in 2023
        Ana has 2 sons | Ana has 3 daughters
        Ana runs 5 km on Mondays | Ana runs 10 km on Sundays
        Ana knows 3 people in Rome | Ana knows 5 people in Paris
        Ana likes number 7 | Ana likes number 3
        Ana owns flat 12 | Ana owns flat 14
        We support version 3 | We support version 2
        Ana does not like Ben's dog | Ana likes Ben
        Flight 12 leaves at noon | Flight 14 leaves at noon
        Invoice 12 is paid | Invoice 14 is paid
        The fee for plan 2 is waived | The fee for plan 1 is waived
        The app supports Python 3.12 | The app supports Python 3.11
        We ship to Canada | We ship to Mexico
        The product is available in Spanish | The product is available in French
        The shirt is available in red | The shirt is available in blue
        小王会说英语 | 小王会说法语
        小王是医生 | 小王是北京人
        小王的猫是白色的 | 小王的狗是黑色的
        田中さんは医者です | 田中さんは日本人です
        Does Ana live in Porto? | Ana lives in Lisbon
        I am moving to Porto next year | Ana lives in Lisbon
        No I like tea | I like tea
        no I live in Lisbon | Ana lives in Lisbon
        No Ana lives in Lisbon | Ana lives in Lisbon
        I prefer aisle seats | Prefers vegetarian meals
        My friend lives in Porto | My friend lives in Lisbon
        Ana has a cat named Tom | Ana has a cat named Felix
        Ana was born on 3 May | Ana was born in 1990
        Ana is 34 | Ana is 170 cm
        The parcel is 3 kg | The parcel is 40 cm
        The plan costs $10 monthly | The plan costs $100 yearly
        We close at 18:00 | We close at 6pm
        The fee is 5.00 | The fee is 5
        The deadline is 2026-03-12 | The deadline is 12 March
        Ana's phone is 555-1234 | Ana's phone is 555 1234
        Pokój 12 | Pokój 14
        Ana does not always drink coffee | Ana drinks coffee
        Ana did not eat meat | Ana eats meat
        Ana does not work for Ben | Ana works with Ben
        The meeting is on Zoom | The meeting is with Ben
        The report is for Ben | The report is by Eva
        The hotel is in Lisbon | The hotel is the Ritz
        Ana wohnt in einer Wohnung | Ana wohnt in Köln
    """),
)
def test_what_can_both_be_true_is_never_certain(correction, memory):
    setting = Setting(query="What do you know?", speaker=["ana"], used=True)
    assert replaces(correction, memory, setting) < Replaces.YES


@pytest.mark.parametrize(
    ("correction", "affirmed"),
    [
        ("Ana lives in Lisbon again", True),
        ("I moved back to Lisbon", True),
        ("Ana lived in Lisbon", False),
        ("Ana does not live in Lisbon", False),
        ("Ben lives in Lisbon", False),
        ("Ana works in Lisbon", False),
    ],
)
def test_a_correction_affirms_only_the_same_fact(correction, affirmed):
    assert affirms(correction, "Ana lives in Lisbon.", Setting(speaker=["ana"])) is affirmed


@pytest.mark.parametrize(
    "text", ["", " ", "...", "no", "I", "\ud800", "rev " * 3000, "1 " * 5000, "a" * 50_000, "的"], ids=len
)
def test_any_text_can_be_compared(text):
    assert isinstance(canonical(text), str)
    assert not rewords("Ana lives in Lisbon", text)
    assert replaces(text, "Ana lives in Lisbon", Setting()) == Replaces.NO
    assert replaces("Ana lives in Lisbon", text, Setting()) == Replaces.NO


WORDS = "Ana Ben I she 's the not no now and , in from to is lives moved likes 5 Porto sister 的 住 % \x00"
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join)


@settings(max_examples=300, deadline=None)
@given(SENTENCES, SENTENCES, st.booleans())
def test_no_text_replaces_itself_and_no_pair_raises(one, other, used):
    setting = Setting(query=other, speaker=["ana"], used=used, first=not used)
    assert replaces(one, one, setting) == Replaces.NO
    assert not (affirms(one, other, setting) and replaces(one, other, setting))
    assert {about_another(one, other, setting), rewords(one, other), may_reword(one, other)} <= {True, False}
    assert gist(one, "ana") == gist(f"{one} ", "ana")


def test_in_a_language_without_a_vocabulary_the_used_memory_is_suspected():
    found = replaces("민수는 서울에 산다", "민수는 부산에 산다", Setting(used=True))
    assert Replaces.NO < found < Replaces.YES
