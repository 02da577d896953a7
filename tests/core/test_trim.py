"""`trim` shortens a page only as far as the evidence goes."""

import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import product
from statistics import median

import pytest

from feedbackbridge import Bridge, Candidate, InvalidInputError, Reading, insights
from tests.support.desk import NOTES, PAGE, TOPICS, Knows, answer, ask, found, pages, question, work

SEVERAL = ("ana", "ben", "cho", "dev")


@pytest.fixture
def opened(ledger_path):
    bridges = []

    def open_one(**options):
        bridges.append(Bridge(ledger_path, strict=True, **{"trim": True, **options}))
        return bridges[-1]

    yield open_one
    for each in bridges:
        each.close()


def length(bridge, **options):
    """The usual length, since a few pages are left whole."""
    return median(map(len, pages(bridge, **options).values()))


@pytest.mark.slow
@pytest.mark.parametrize("judge", [None, Knows()], ids=["by words", "judged"])
def test_pages_get_short_and_keep_what_is_needed(opened, judge):
    bridge = opened(judge=judge)
    served = work(bridge)
    assert {len(page) for _, page in served[:30]} == {PAGE}
    assert all(topic in page for topic, page in [*served, *pages(bridge).items()])
    assert length(bridge) <= PAGE / 2
    assert length(opened(trim=False)) == length(opened(holdout=1)) == length(opened(shadow=True)) == PAGE


@pytest.mark.slow
@pytest.mark.parametrize(
    "reader",
    [lambda topic: lambda page: answer(page[0]), lambda topic: "Let me think about it."],
    ids=["always the first", "never any"],
)
def test_a_model_that_does_not_choose_earns_no_cut(opened, reader):
    assert {len(page) for _, page in work(opened(), reader=reader)} == {PAGE}


@pytest.mark.slow
def test_a_judge_that_finds_nothing_needed_empties_no_page(opened):
    class Lazy(Knows):
        def read(self, *texts):
            return Reading()

    assert {len(page) for _, page in work(opened(judge=Lazy()))} == {PAGE}


@pytest.mark.slow
def test_small_talk_gets_nothing_and_explain_says_why(opened):
    bridge, anything = opened(judge=Knows()), found("gym")
    work(bridge)
    for _ in range(4):
        ask(bridge, "Good morning!", anything, reply="Good morning to you.")
    recall = bridge.rank("Good morning!", anything, scope="desk", k=PAGE)
    assert recall.items == []
    reasons = [each.why for each in bridge.explain(recall)]
    assert all(why.startswith("cut, since its chance") for why in reasons[:PAGE])
    assert not any(reasons[PAGE:])


@pytest.mark.slow
def test_a_look_alike_question_does_not_keep_its_memory_on_the_page(opened):
    topics = TOPICS[:6]
    same_results = [Candidate(topic, NOTES[topic]) for topic in topics]
    bridge = opened(judge=Knows())
    for topic in topics * 10:
        page = ask(bridge, question(topic), same_results, reply=answer(topic))
    assert page == [topic]


@pytest.mark.slow
def test_words_alone_do_not_cut_facts_that_may_shape_an_answer_unquoted(opened):
    def sometimes_silent(topic):
        return answer(topic) if TOPICS.index(topic) % 4 else "Here is a plan that should suit you."

    own, shared = opened(), {"source": "handbook"}
    work(own, 120, sometimes_silent, users=["ana"], scope="ana")
    work(own, 120, sometimes_silent, users=SEVERAL, **shared)
    assert length(own, user="ana", scope="ana") == PAGE
    assert length(own, user="ana", **shared) < PAGE


@pytest.mark.slow
def test_words_do_cut_a_person_s_facts_where_each_answer_quotes_one(opened):
    bridge = opened()
    work(bridge, users=["ana"], scope="ana")
    assert length(bridge, user="ana", scope="ana") <= PAGE / 2


@pytest.mark.slow
@pytest.mark.parametrize("judge", [None, Knows()], ids=["by words", "judged"])
def test_a_new_memory_gets_its_chance_and_then_no_more(opened, judge):
    bridge = opened(judge=judge)
    work(bridge)
    new = Candidate("new", "A new starter joins on Monday", 0.32, created_at=datetime.now(UTC))
    shown = [
        "new" in ask(bridge, question(topic), [*found(topic)[:10], new], reply=answer(topic))
        for topic in TOPICS
    ]
    assert all(shown[:3]) and sum(shown[12:]) <= 3


@pytest.mark.slow
def test_of_two_equally_likely_memories_the_long_one_goes_first(opened):
    def is_cut(long):
        cut = 0
        for topic, place in product(TOPICS[:6], range(2, PAGE)):
            results = found(topic)
            results[place] = replace(results[place], text=results[place].text + " ." * 30 * long)
            cut += results[place].id not in ask(bridge, "Who can help?", results, scope="another desk")
        return cut

    bridge = opened()
    work(bridge)
    assert is_cut(long=True) > is_cut(long=False)


@pytest.mark.slow
@pytest.mark.parametrize("judged", [False, True])
def test_pages_lengthen_by_themselves_when_the_right_answers_change(opened, judged):
    judge = Knows()
    bridge = opened(judge=judge if judged else None)
    work(bridge, 120)
    assert length(bridge) <= PAGE / 2
    hits = []
    for n in range(192):
        topic = TOPICS[n % len(TOPICS)]
        right = found(topic)[6 + n % 3].id
        judge.needs[question(topic)] = [NOTES[right]]
        page = ask(
            bridge,
            question(topic),
            found(topic),
            reply=lambda page, right=right: answer(right) * (right in page) or "No.",
        )
        hits.append(right in page)
    assert sum(hits[:3]) < 3
    assert sum(hits[-48:]) >= 45


@pytest.mark.slow
def test_the_cut_ends_when_answers_stop_coming(opened, monkeypatch):
    bridge, now = opened(), time.time()
    work(bridge)
    monkeypatch.setattr(time, "time", lambda: now + 8 * 86_400)
    assert length(bridge) == PAGE


@pytest.mark.slow
def test_one_person_s_answers_shorten_only_their_own_pages(opened):
    bridge = opened(judge=Knows())
    work(bridge, users=["eve"])
    assert length(bridge, user="eve") <= PAGE / 2
    assert length(bridge, user="ben") == length(bridge) == PAGE


@pytest.mark.slow
def test_one_person_cannot_have_a_shared_memory_cut_for_the_others(opened):
    judge = Knows()
    bridge = opened(judge=judge)
    work(bridge, users=SEVERAL)
    query, results = "Where do I leave my bicycle?", found("bicycle", 1)
    before = ask(bridge, query, results, user="ben")
    judge.needs[query] = [results[8].text]
    for _ in range(40):
        ask(bridge, query, results, user="eve", reply=answer(results[8].id))
    assert results[8].id in ask(bridge, query, results, user="eve")
    assert "bicycle" in before and {*before} <= {*ask(bridge, query, results, user="ben")}
    assert length(bridge, user="ben") <= PAGE / 2


@pytest.mark.slow
def test_paging_on_from_a_short_page_loses_and_repeats_nothing(opened):
    bridge = opened(judge=Knows())
    work(bridge)
    for topic in TOPICS[:6]:
        read = []
        while page := ask(bridge, question(topic), found(topic), offset=len(read)):
            assert len(page) < PAGE if not read else len(page) == min(PAGE, len(TOPICS) - len(read))
            read += page
        assert sorted(read) == sorted(TOPICS)


@pytest.mark.slow
def test_a_marked_memory_that_stays_keeps_its_replacement(opened):
    class Ends(Knows):
        def outdated(self, memories):
            texts = [each.text for each in memories]
            both = NOTES["gym"] in texts and new.text in texts
            return {texts.index(NOTES["gym"]): texts.index(new.text)} if both else {}

    def dated(results):
        return [replace(each, created_at=datetime(2020, 1, 1, tzinfo=UTC)) for each in results]

    new = Candidate("new", "Sports moved to Zielinski", 0.01, created_at=datetime(2021, 1, 1, tzinfo=UTC))
    bridge = opened(judge=Ends())
    work(bridge)
    results = [*dated(found("gym"))[:8], new]
    for _ in range(8):
        page = ask(bridge, question("gym"), results, reply=answer("gym"))
    assert page == ["new", "gym"]


@pytest.mark.slow
def test_outcomes_that_name_what_helped_stand_in_for_answers(opened):
    bridge = opened()
    for topic in TOPICS * 5:
        recall = bridge.rank(question(topic), found(topic), scope="desk", k=PAGE)
        bridge.outcome(recall, "helpful", memory_ids=[topic])
    assert length(bridge) <= PAGE / 2
    bridge.rebuild()
    assert length(bridge) <= PAGE / 2


@pytest.mark.slow
def test_what_was_learned_survives_a_rebuild_and_an_export(opened, tmp_path):
    bridge = opened(judge=Knows(), store_text=False)
    work(bridge)
    before = pages(bridge)
    bridge.rebuild()
    assert pages(bridge) == before
    insights.export(bridge, tmp_path / "log.jsonl")
    with Bridge(tmp_path / "copy.db", strict=True, trim=True, store_text=False) as copy:
        insights.import_file(copy, tmp_path / "log.jsonl")
        assert pages(copy) == before
    assert max(map(len, before.values())) < PAGE


def test_trim_must_be_a_bool(ledger_path):
    with pytest.raises(InvalidInputError, match="trim"):
        Bridge(ledger_path, trim="no")
