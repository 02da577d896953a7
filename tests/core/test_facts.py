"""The tests on texts: copies, rewordings and restatements. The examples are model-labelled."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from feedbackbridge import Candidate
from feedbackbridge._learning.restating import Relation, relation, rewords
from feedbackbridge._model.text import exact_form, near_form, normalised

PAGE = (
    "Returns\n"
    + "Customers may send an item back in its box, and we pay the postage. " * 5
    + "It takes 30 days."
)


def pairs(table):
    return [tuple(part.strip() for part in line.split("|")) for line in table.strip().splitlines()]


COPIES = [
    *pairs("""
        We close at six | we  close at Six.
        We close at six | We close at six!
        We close at six | We close at six…
        We close at six | “We close at six.”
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
]
NEAR = [
    *pairs("""
        We close at six | We close at SIX
        We close at six | - We close at **six**
        It runs at 100 Mb/s | It runs at 100 MB/s
        It draws 5 MW | It draws 5 mW
        See /srv/Report.txt | See /srv/report.txt
        See Report.txt | See report.txt
        The password is Hunter2 | The password is hunter2
        Die Maße stimmen | Die Masse stimmen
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


@pytest.mark.parametrize(
    ("one", "other", "exact", "near"),
    [(*each, True, True) for each in COPIES]
    + [(*each, False, True) for each in NEAR]
    + [(*each, False, False) for each in DIFFERENT],
    ids=lambda given: str(given)[-30:],
)
def test_copies_are_exact_near_or_none(one, other, exact, near):
    assert (near_form(one) == near_form(other)) == near
    assert (near and exact_form(one) == exact_form(other)) == exact


@pytest.mark.parametrize(
    ("false", "text"),
    pairs("""
        Parcels go to the north depot | Parcels go to the depot in the north
        Ana lives in Lisbon | Ana lives in Lisbon with her dog
        Ana doesn't eat meat | Ana never eats meat
        The refund window is 30 days | Customers have a 30 day window for refunds
        Los paquetes van al almacén norte | Los paquetes se envían al almacén del norte
        Pakete gehen zum Lager im Norden | Die Pakete werden an das Lager im Norden geschickt
        我是一名老师 | 我是老师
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
        Ana works at Acme | Ana worked at Acme
        I am vegan, I like tofu and rice | I am pescatarian, I like tofu and rice
        Parcels go to the north depot | Parcels go to the south depot
        Parcels go to the north depot | Parcels go to the north warehouse
        Parcels go to the north depot | Letters go to the north depot
        Parcels go to the north depot | Parcels are sent from the north depot
        Parcels go to the north depot | Parcels go to north depot 2
        Parcels go to the harbour depot | Parcels are sent to the depot at the airport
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


@pytest.mark.parametrize(
    ("correction", "memory"),
    pairs("""
        Ana lives in Porto | Ana lives in Lisbon
        I live in Porto now | Lives in Lisbon
        Ana lives in Rio de Janeiro | Ana lives in New York
        Refunds take 14 days from delivery | Refunds take 30 days from delivery
        The deadline is 3 April | The deadline is 12 March
        Ana wohnt in Köln | Ana wohnt in Bonn
        Анна живёт в Казани | Анна живёт в Москве
        小王住在上海 | 小王住在北京
    """),
)
def test_one_changed_span_is_a_plain_restatement(correction, memory):
    assert relation(memory, correction, ["ana"]) == Relation.CONFLICTS


@pytest.mark.parametrize(
    ("correction", "memory"),
    pairs("""
        Moved to the Pro plan | Lives in Austin
        Ana lives in Porto | Ben lives in Porto
        Ana lives in Porto | Ana's sister lives in Lisbon
        Ana lives in Porto | Ana works in Lisbon
        Ana lives in Porto | Ana lives with Ben
        Ana has a nut allergy | Ana has a dog
        Ana also has a dog | Ana has a cat
        Ana lives in Porto in summer | Ana lives in Lisbon
        We open at 11 on Sunday | We open at 9 on Monday
        Tickets cost 5 for children | Tickets cost 10
        Ana lives in Porto? | Ana lives in Lisbon
        Ana lives in Lisbon | Ana lives in Lisbon.
    """),
)
def test_anything_else_is_not(correction, memory):
    assert relation(memory, correction, ["ana"]) != Relation.CONFLICTS


WORDS = "Ana Ben I she 's the not no now and , in from to is lives moved likes 5 Porto sister 的 住 % \x00"
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | st.text(max_size=20)


@pytest.mark.slow
@settings(deadline=None)
@given(SENTENCES, SENTENCES)
def test_no_text_replaces_itself_and_no_pair_raises(one, other):
    assert relation(one, one) is None
    assert relation(one, other) in (*Relation, None)
    assert rewords(one, other) in (True, False)


@given(
    st.sampled_from(["NFC", "NFKC", "NFKD"]),
    st.lists(st.text("\u0301\u0316\u0344\u0f73\uff9e\u093e€", min_size=30) | st.text("aeカ ")).map("".join),
)
def test_long_runs_of_marks_are_normalised_as_ever(form, text):
    assert normalised(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize(
    ("withheld", "other"),
    [
        ("Ana", "Ana lives near the river"),
        ("Ana Silva", "Ana Silva keeps bees"),
        ("Chose plan a", "Chose plan d"),
    ],
)
def test_a_bare_name_or_another_last_word_marks_nothing(bridge, withheld, other):
    found = [Candidate("withheld", withheld), Candidate("other", other)]
    bridge.outcome(bridge.rank("Who?", found, scope="s"), "wrong", memory_ids=["withheld"])
    assert [each.text for each in bridge.rank("Who?", found, scope="s").items] == [other]


@pytest.mark.parametrize(
    ("withheld", "other"),
    pairs("""
        The program runs every night | The programme runs every night
        Ana watches the match on Sunday | Ana watches the matches on Sunday
        Refunds require manager approval | Refunds require managerial approval
    """),
)
def test_a_withheld_text_with_another_ending_on_one_word_is_marked(bridge, withheld, other):
    found = [Candidate("withheld", withheld), Candidate("other", other)]
    bridge.outcome(bridge.rank("What?", found, scope="s"), "wrong", memory_ids=["withheld"])
    assert [each.text for each in bridge.rank("What?", found, scope="s").items] == [f"[disputed] {other}"]
