import io
import json
import re
import time
from contextlib import contextmanager

import pytest

from feedbackbridge import Bridge, InvalidInputError, LedgerError, UnknownTargetError, insights
from feedbackbridge.insights._transfer import bulk

from .exports import THUMBS, as_csv, as_lines, dify, files, langfuse, langsmith, open_webui, thumb, uuid
from .test_bulk_import import CLEAN, load, stored, with_turns
from .traffic import ask, ids

OLDEST_FIRST = [("helpful", "zoë", None), ("unhelpful", "zoë", "old, since May"), ("helpful", "zoë", None)]


@pytest.fixture
def asked(bridge):
    for turn in (uuid(1), uuid(2), 1, 2, 3):
        with bridge.turn(turn):
            ask(bridge)
    return bridge


def said(bridge):
    return [(verdict, rater, reason) for verdict, _, _, rater, reason, _ in stored(bridge)]


def values(bridge):
    return [row[1] for row in stored(bridge)]


def records(bridge, kind):
    insights.export(bridge, exported := io.StringIO())
    return [each for each in map(json.loads, exported.getvalue().splitlines()) if each["type"] == kind]


@pytest.mark.parametrize("name", files())
def test_an_export_is_recognised_and_applied_oldest_first(asked, name):
    done = load(asked, files()[name])
    assert (done.tool, done.new_outcomes, done.ignored_columns) == (name.partition(":")[0], 3, ())
    assert said(asked) == OLDEST_FIRST
    assert {event["origin"] for event in records(asked, "outcome")} == {"import"}


@pytest.mark.parametrize("name", files())
def test_tomorrows_export_does_not_undo_todays_retraction(asked, name):
    load(asked, files()[name])
    asked.retract(records(asked, "outcome")[-1]["id"])
    assert load(asked, files([thumb(4, 1, False, rater="kim"), *THUMBS])[name]).new_outcomes == 1
    assert insights.stats(asked).verdicts == {"unhelpful": 2}


def test_nor_does_a_file_of_our_own_that_grows_at_the_top(either):
    load(with_turns(either), "target,verdict\nt1,helpful\n")
    either.retract(records(either, "outcome")[0]["id"])
    assert load(either, "target,verdict\nt2,unhelpful\nt1,helpful\n").new_outcomes == 1
    assert insights.stats(either).verdicts == {"unhelpful": 1}


def test_a_file_that_the_first_release_imported_is_still_known(bridge):
    with with_turns(bridge)._ledger.write() as session:
        session.run("UPDATE fb_meta SET value = ? WHERE name = 'key'", ["00" * 16])
        # As the first release notes CLEAN under that key.
        session.run("INSERT INTO fb_meta VALUES ('import:0566a5161744ab89537a095b5517ded7', '')")
    assert load(bridge, CLEAN + "t2,helpful\n").new_outcomes == 1
    header, *rows = CLEAN.splitlines(True)
    assert load(bridge, "".join([header, *reversed(rows)])).new_outcomes == 0


def test_an_edited_rating_applies_each_time_but_an_older_export_of_it_does_not(asked):
    versions = [
        json.dumps([open_webui(thumb(1, 1, up, minute=n))]) for n, up in enumerate([True, False, True])
    ]
    assert [load(asked, each).new_outcomes for each in (*versions, versions[1])] == [1, 1, 1, 0]
    assert insights.stats(asked).verdicts == {"helpful": 1}


def test_times_decide_the_order_and_unreadable_ones_matter_only_for_a_changed_vote(asked):
    rows = [dify(each) for each in reversed(THUMBS)]
    garbled = [row | {"feedback_date": "01/05/2026 14:00"} for row in rows]
    with pytest.raises(InvalidInputError, match=r"Line \d: Another row rates .*'feedback_date'"):
        load(asked, as_csv(garbled))
    assert load(asked, as_csv(garbled[1:]), dry_run=True).new_outcomes == 2
    load(asked, as_csv(rows))
    assert said(asked) == OLDEST_FIRST
    assert load(asked, as_csv(garbled[1:])).new_outcomes == 0


def test_a_mapping_reads_nested_fields_and_integer_ids(asked):
    messages = [
        {"messageId": 1, "user": {"id": 7}, "feedback": {"rating": "thumbsDown", "text": "no"}},
        {"messageId": 2.0, "user": {"id": 8}, "feedback": {"rating": "thumbsUp"}},
    ]
    columns = {
        "target": "messageId",
        "verdict": "feedback.rating",
        "rater": "user.id",
        "reason": "feedback.text",
    }
    with pytest.raises(InvalidInputError, match=r"Record 1: Found the keys .*--column target="):
        load(asked, json.dumps(messages))
    with pytest.raises(InvalidInputError, match=r"No row has 'user\.name', which is mapped to rater"):
        load(asked, json.dumps(messages), columns=columns | {"rater": "user.name"})
    load(asked, json.dumps(messages), columns=columns)
    assert said(asked) == [("unhelpful", "7", "no"), ("helpful", "8", None)]


def test_a_mapping_overrides_one_field_of_a_tools_export(asked):
    scores = [langfuse(thumb(1, 9, True)) | {"metadata": {"message": 3}}]
    assert load(asked, json.dumps(scores), columns={"target": "metadata.message"}).tool == "Langfuse"
    assert said(asked) == [("helpful", "zoë", None)]


@pytest.mark.parametrize(
    ("scores", "scale", "expected"),
    [
        ((1, 0), (0, 1), [1, -1]),
        ((1, 0), (-1, 1), [1, 0]),
        ((1, 3, 4), (1, 5), [-1, 0, 0.5]),
        ((1, "FALSE"), (1, 0), [-1, 1]),
        ((1, 0, -1), None, [1, 0, -1]),
        ((0, "unhelpful"), None, [0, -1]),
        ((1, 1), None, [1, 1]),
    ],
)
def test_scores_are_read_on_their_scale(asked, scores, scale, expected):
    load(asked, as_csv([{"target": n, "verdict": each} for n, each in enumerate(scores, 1)]), scale=scale)
    assert values(asked) == expected


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("target,verdict\n1,1\n2,0\n", {}, r"only 0 and 1.*--scale 0\.\.1"),
        (as_lines([langsmith(THUMBS[0]) | {"score": 0.3}]), {}, "between 0 and 1"),
        (as_lines([langfuse(THUMBS[0]) | {"dataType": "NUMERIC", "value": 0}]), {}, "--scale"),
        ("target,verdict\n1,0\n", {"scale": (1, 5)}, r"Line 2: The verdict 0\.0 is outside 1\.\.5"),
        ("target,verdict\n1,0\n", {"scale": (1, 1)}, "worst score and the best"),
        ("target,verdict\n1,0\n", {"columns": {"verdikt": "x"}}, "Cannot map 'verdikt'"),
        (files()["Langfuse: array"][:-40], {}, r"Line \d+: The file is not JSON .* cut short"),
        (files()["Langfuse: array"], {"score_name": "thums"}, r"No score is named 'thums'.*'thumbs' \(3\)"),
        (json.dumps([open_webui(THUMBS[0]), 7]), {}, "Record 2: 7 is not a JSON object"),
        (json.dumps([langfuse(THUMBS[0]) | {"subject": None}]), {}, "Record 1: .* no target.*'traceId'"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_what_is_in_doubt_is_refused(asked, content, options, message):
    with pytest.raises(InvalidInputError, match=message):
        load(asked, content, **options)
    assert stored(asked) == []


@pytest.mark.parametrize(("make", "value"), [(langfuse, "value"), (langsmith, "score")])
def test_one_of_several_scores_must_be_chosen(asked, make, value):
    text = as_lines([make(THUMBS[0], "latency") | {value: 840}, *map(make, THUMBS)])
    with pytest.raises(InvalidInputError, match=r"several names: 'thumbs' \(3\), 'latency' \(1\)"):
        load(asked, text)
    done = load(asked, text, score_name="thumbs")
    assert (done.rows, done.outcomes, said(asked)) == (4, 3, OLDEST_FIRST)


def test_a_category_goes_by_its_label_and_a_bare_comment_is_left_out(asked):
    category = {"dataType": "CATEGORICAL", "value": 1, "stringValue": "dislike"}
    load(asked, as_lines([langfuse(THUMBS[0]) | category]))
    assert load(asked, as_lines([langsmith(THUMBS[1]) | {"score": None}])).outcomes == 0
    assert values(asked) == [-1]


def test_no_single_record_of_a_tool_stops_a_pull(asked):
    endless, of_a_project = langsmith(thumb(1, 1, False, "no " * 9000)), langsmith(THUMBS[0])
    text = as_lines([endless, of_a_project | {"run_id": None, "trace_id": None}])
    assert load(asked, text, skip_unknown=True).outcomes == 1
    assert len(said(asked)[0][2]) == 20_000


def test_a_pull_that_found_nothing_is_no_error(asked):
    assert load(asked, "[]").rows == load(asked, '{"data": [], "meta": {}}', score_name="thumbs").rows == 0


def test_unknown_turns_are_all_listed_and_can_be_skipped_until_they_are_known(either):
    text = "target,verdict\nt7,like\nt1,like\nt8,like\nt9,dislike\nt9,like\n"
    with pytest.raises(
        UnknownTargetError, match=r"Line 2: .*'t7'.*'t8' \(line 4\), 't9' \(line 5\).*--skip-unk"
    ):
        load(with_turns(either), text)
    for dry_run in (True, False):
        done = load(either, text, skip_unknown=True, dry_run=dry_run)
        assert (done.unknown_targets, done.outcomes, done.new_outcomes) == (("t7", "t8", "t9"), 1, 1)
    with either.turn("t8"):
        ask(either)
    assert load(either, text, skip_unknown=True).new_outcomes == 1


def test_a_turn_that_searched_nothing_is_no_unknown_turn(bridge):
    with bridge.turn("hello"):
        pass
    assert load(bridge, "target,verdict\nhello,like\n").new_outcomes == 1


@pytest.fixture
def transactions(monkeypatch):
    """Counts the import's write transactions, each of one row, and can make one of them fail."""

    def watch(bridge, failing=None):
        real, begun = bridge._ledger.write, []

        @contextmanager
        def write():
            begun.append(time.monotonic())
            if len(begun) == failing:
                raise LedgerError("The ledger is down.")
            with real() as session:
                yield session

        monkeypatch.setattr(bulk, "_LOCK_SECONDS", -1)
        monkeypatch.setattr(bridge._ledger, "write", write)
        return begun

    return watch


def test_a_dry_run_takes_no_write_lock_and_counts_as_the_import_does(either, transactions):
    with_turns(either).outcome("t1", "helpful")
    either.flush()
    begun, text = transactions(either), CLEAN + "t2,like\nt2,like\nt2,dislike\n"
    assert (load(either, text, dry_run=True).new_outcomes, begun) == (4, [])
    assert load(either, text).new_outcomes == 4
    assert len(begun) >= 6, "the lock is given up once its time is over"


def test_an_interrupted_import_says_so_and_goes_on_when_run_again(either, transactions):
    with_turns(either).flush()
    transactions(either, failing=3)
    with pytest.raises(LedgerError, match=re.escape("stopped after 2 new outcomes. Run it again")):
        load(either, CLEAN)
    assert load(either, CLEAN).new_outcomes == 1
    assert "lisbon" not in ids(ask(either, scope="zoë"))


def test_a_restored_ledger_knows_the_rows_that_were_imported(asked, tmp_path):
    load(asked, files()["Dify: csv"])
    insights.export(asked, tmp_path / "log.jsonl")
    with Bridge(tmp_path / "restored.db") as restored:
        insights.import_file(restored, tmp_path / "log.jsonl")
        assert load(restored, files()["Dify: json"]).new_outcomes == 0


@pytest.mark.parametrize("step", ["forId", "stepId"])
def test_chainlits_zero_is_a_thumb_down(asked, step):
    rows = f"id,{step},threadId,value,comment\nf1,{uuid(1)},t,0,Too old\nf2,{uuid(2)},t,1,\n"
    assert load(asked, rows).tool == "Chainlit"
    assert sorted(said(asked), key=str) == [("helpful", "", None), ("unhelpful", "", "Too old")]


def test_phoenixs_evaluators_and_staff_do_not_speak_as_the_turns_user(bridge):
    with bridge.turn("span", user="ana"):
        ask(bridge)
    annotations = [
        {
            "id": f"a{n}",
            "span_id": "span",
            "name": "thumbs",
            "annotator_kind": kind,
            "source": source,
            "user_id": "the API key's",
            "result": {"label": None, "score": score, "explanation": None},
            "updated_at": f"2026-01-0{n}T00:00:00+00:00",
        }
        for n, (kind, source, score) in enumerate(
            [("HUMAN", "API", 0), ("HUMAN", "APP", 1), ("LLM", "API", 1)], 1
        )
    ]
    assert load(bridge, json.dumps({"data": annotations}), scale=(0, 1)).tool == "Phoenix"
    assert [row[:2] for row in said(bridge)] == [
        ("unhelpful", "ana"),
        ("helpful", "phoenix:app"),
        ("helpful", "phoenix:llm"),
    ]
