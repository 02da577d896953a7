"""Files that other programs wrote: they are read as they were meant, or refused."""

import io
import json

import pytest

from feedbackbridge import Candidate, InvalidInputError, insights


@pytest.fixture
def load(bridge):
    for turn in "abc":
        with bridge.turn(turn, user="ana"):
            bridge.rank("Where?", [Candidate("m", "In Porto")], scope="ana")
    return lambda text, **options: insights.import_file(bridge, io.BytesIO(text.encode()), **options)


def standing(bridge):
    return [
        each.verdict for turn in "abc" for each in insights.find_turn(bridge, turn).outcomes if each.standing
    ]


@pytest.mark.parametrize("scores", [(0, 0.1, 1), (0.1, 0.9, 1), (0, 0.5, 1)])
def test_scores_that_may_run_from_zero_need_their_scale(bridge, load, scores):
    text = "target,verdict\n" + "".join(
        f"{turn},{score}\n" for turn, score in zip("abc", scores, strict=True)
    )
    with pytest.raises(InvalidInputError, match=r"--scale 0\.\.1"):
        load(text)
    assert standing(bridge) == []
    load(text, scale=(0, 1))
    assert standing(bridge)[::2] == ["unhelpful", "helpful"]


@pytest.mark.parametrize(
    ("heading", "new", "old"),
    [
        ("time", "2026-03-02 10:00", "2026-03-01 10:00"),
        ("Zeitpunkt", "2026/03/02", "2026/03/01"),
        ("createdAt", "1790000009", "1790000001"),
    ],
)
@pytest.mark.parametrize("newest_first", [True, False])
def test_the_later_vote_stands_whichever_way_the_file_runs(bridge, load, heading, new, old, newest_first):
    rows = [f"a,unhelpful,ana,{old}", f"a,helpful,ana,{new}"]
    load("\n".join([f"target,verdict,rater,{heading}", *rows[:: -1 if newest_first else 1]]))
    assert standing(bridge) == ["helpful"]


def test_votes_of_one_day_go_the_way_that_the_file_runs(bridge, load):
    load("target,verdict,date\na,helpful,2026-03-02\na,unhelpful,2026-03-02\nb,helpful,2026-03-01\n")
    assert standing(bridge) == ["helpful", "helpful"]


def test_an_ambiguous_date_is_refused_only_where_it_decides(bridge, load):
    with pytest.raises(InvalidInputError, match="which is later"):
        load("target,verdict,when\na,helpful,02/03/2026\na,unhelpful,01/03/2026\n")
    load("target,verdict,when\na,helpful,02/03/2026\nb,unhelpful,01/03/2026\n")
    assert standing(bridge) == ["helpful", "unhelpful"]


def test_a_row_is_known_again_with_or_without_its_date(load):
    assert load("target,verdict\na,helpful\nb,stale\n").new_outcomes == 2
    assert load("target,verdict\na,unhelpful\n").new_outcomes == 1
    assert load("target,verdict,time\na,helpful,2026-03-02 10:00\n").new_outcomes == 0


@pytest.mark.parametrize("as_csv", [True, False])
def test_unrated_messages_are_skipped_and_counted(bridge, load, as_csv):
    rows = [
        {"id": "q"},
        {"id": "a", "vote": {"is": "like"}},
        {"id": "b"},
        {"id": "c", "vote": {"is": "dislike"}},
    ]
    text = "id,vote.is\nq,\na,like\nb,\nc,dislike\n" if as_csv else "\n".join(map(json.dumps, rows))
    done = load(text, columns={"target": "id", "verdict": "vote.is"})
    assert (done.rows, done.outcomes, standing(bridge)) == (4, 2, ["helpful", "unhelpful"])


def test_open_webuis_chats_give_their_ratings_and_its_csv_says_what_to_export(bridge, load):
    messages = {"q": {"id": "q", "role": "user"}, "a": {"id": "a", "annotation": {"rating": -1}}}
    done = load(json.dumps([{"id": "chat", "user_id": "ana", "chat": {"history": {"messages": messages}}}]))
    assert (done.rows, done.tool, standing(bridge)) == (2, "Open WebUI", ["unhelpful"])
    with pytest.raises(InvalidInputError, match="as JSON instead"):
        load("id,user_id,chat_id,model_id,rating\nf1,ana,chat,llama,1\n")


@pytest.mark.parametrize("item", ["{},", "{},\n"])
def test_a_document_of_too_many_values_is_refused_unparsed(load, item):
    with pytest.raises(InvalidInputError, match=r"over 2,000,000 values.*jq"):
        load(f"[{item * 1_000_001}{{}}]")


def raters(bridge, turn):
    return {each.rater: each.verdict for each in insights.find_turn(bridge, turn).outcomes if each.standing}


def test_difys_end_user_is_the_turns_user(bridge, load):
    header = "message_id,feedback_rating_raw,from_end_user_id,from_account_name\n"
    load(f"{header}a,like,0f8c-row,\na,dislike,,Sam\n")
    assert raters(bridge, "a") == {"ana": "helpful", "Sam": "unhelpful"}


def test_a_langfuse_evaluator_does_not_replace_the_users_thumb(bridge, load):
    header = "traceId,name,dataType,value,source,userId\n"
    load(f"{header}a,thumbs,BOOLEAN,1,API,ana\na,thumbs,BOOLEAN,0,EVAL,ana\n")
    assert raters(bridge, "a") == {"ana": "helpful", "langfuse:eval": "unhelpful"}


def test_a_label_in_another_programs_file_withholds_no_shared_memory(bridge, load):
    found = [Candidate("rule", "Refunds take a week")]
    with bridge.turn("nobodys"):
        bridge.rank("Refund?", found, scope="handbook")
    load("span,label\nnobodys,incorrect\n", columns={"target": "span", "verdict": "label"})
    assert bridge.rank("Refund?", found, scope="handbook").items == found
