import gc
import gzip
import io
import json
import unicodedata

import pytest

from feedbackbridge import Candidate, FeedbackBridgeError, InvalidInputError, insights

from .traffic import HOSTILE, ask, ids

CLEAN = (
    "target,verdict,memory_ids,rater,reason,correction\n"
    "t1,helpful,,,,\n"
    't1,stale,lisbon,zoë,"moved, in May",Ana lives in Porto\n'
    't2,-0.5,"porto,tea",7,,\n'
)
EXPECTED = [
    ("helpful", 1.0, [None], "", None, None),
    ("stale", -1.0, ["lisbon"], "zoë", "moved, in May", "Ana lives in Porto"),
    ("unhelpful", -0.5, ["porto", "tea"], "7", None, None),
]
SEMICOLONS = (
    "Target;Verdict;Memory IDs;Rater;Reason;Correction\r\n"
    "t1;TRUE;;;;\r\n"
    "t1;Outdated;lisbon;zoë;moved, in May;Ana lives in Porto\r\n"
    't2;-0,5;"porto; tea";7;;\r\n'
)
JSON_LINES = (
    '{"target": "t1", "verdict": true, "memory_ids": [], "rater": null}\n\n'
    '{"Target": "t1", "VERDICT": "stale", "memoryIds": "lisbon", "rater": "zoë", "reason": "moved, in May",'
    ' "correction": "Ana lives in Porto"}\n'
    '{"target": "t2", "verdict": -0.5, "memory_ids": ["porto", " tea "], "rater": 7}'
)
VARIATIONS = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "big-endian utf-16": CLEAN.encode("utf-16-be"),
    "gzip": gzip.compress(CLEAN.encode()),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "semicolons": SEMICOLONS.encode(),
    "Excel's sep line": f"sep=;\r\n{SEMICOLONS}".encode(),
    "tabs": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "title and blank rows": ('Ratings, "May"\n,,,\n\n' + CLEAN.replace("\n", "\n,,,,,\n\n")).encode(),
    "padding": CLEAN.replace(",stale,", " , stale , ").replace("verdict", " verdict ").encode(),
    "trailing separators": CLEAN.replace("\n", ",,\n").encode(),
    "short rows": CLEAN.replace(",,,,", "").encode(),
    "header twice": CLEAN.replace("t2,", f"\ufeff{CLEAN.splitlines()[0]}\nt2,").encode(),
    "a Python list": CLEAN.replace("porto,tea", "['porto', 'tea']").encode(),
    "a JSON list": CLEAN.replace("porto,tea", '[""porto"", ""tea""]').encode(),
    "a PostgreSQL array": CLEAN.replace("porto,tea", "{porto,tea}").encode(),
    "NULL for no value": CLEAN.replace(",,,,", ",NULL,NULL,NULL,NULL").replace("7,,", r"7,\N,NA").encode(),
    "spaces between ids": CLEAN.replace("porto,tea", "porto tea").encode(),
    "an index column": "".join(f"{n or ''},{line}" for n, line in enumerate(CLEAN.splitlines(True))).encode(),
    "json lines": JSON_LINES.encode(),
    "a JSON array": json.dumps([json.loads(line) for line in JSON_LINES.splitlines() if line]).encode(),
    "json lines from PowerShell": JSON_LINES.replace("\n", "\r\n").encode("utf-16"),
}


def with_turns(bridge):
    for name in ("t1", "t2"):
        with bridge.turn(name):
            ask(bridge, scope="zoë")
    return bridge


def load(bridge, content, **options):
    return insights.import_file(
        bridge, io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def stored(bridge):
    insights.export(bridge, log := io.StringIO())
    return [
        (
            r["verdict"],
            r["value"],
            [v["memory_id"] for v in r["votes"]],
            r["rater"],
            r["reason"],
            r["correction"],
        )
        for r in map(json.loads, log.getvalue().splitlines())
        if r["type"] == "outcome"
    ]


@pytest.mark.parametrize("name", VARIATIONS)
def test_a_variation_gives_what_the_clean_file_gives(bridge, name):
    assert load(with_turns(bridge), VARIATIONS[name]).new_outcomes == 3
    assert stored(bridge) == EXPECTED
    assert load(bridge, CLEAN).new_outcomes == 0


def test_imported_outcomes_change_the_next_recall(either):
    load(with_turns(either), CLEAN)
    assert stored(either) == EXPECTED
    assert "lisbon" not in ids(ask(either, scope="zoë"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "t2,meh\n", "Line 5: Unknown verdict 'meh'"),
        (CLEAN + "t2,5\n", "Line 5: The verdict 5.0 is outside"),
        (CLEAN + "t9,helpful\n", "Line 5: No recall or turn has the id 't9'"),
        (CLEAN + "t2,wrong,cat\n", "Line 5: Memory 'cat' was not shown"),
        (CLEAN + "t2,,tea\n", "Line 5: The row has no verdict"),
        (CLEAN + "t2,wrong,tea,kim,one,two,three\n", "Line 5: 'three' is under no column"),
        (CLEAN + "t2,wrong,tea,porto,,,\n", "Line 5: The row has 7 cells, and the header 6"),
        (CLEAN + 't2,wrong,tea,kim,"never closed\nt1,helpful\n', "Line 5: .*quotation mark"),
        ("Title\n\n" + CLEAN.replace("moved, ", "moved\n") + "t2,meh\n", "Line 8: Unknown verdict"),
        (CLEAN.encode("cp1252"), "Line 3: .*not UTF-8.*--encoding cp1252"),
        (CLEAN.encode("utf-16")[:-1], "not UTF-16"),
        (gzip.compress(CLEAN.encode())[:-12], "gzip file is damaged"),
        (CLEAN.replace("memory_ids", "memry_ids"), "Line 1: Unknown column 'memry_ids'.*'memory_ids'"),
        (CLEAN.replace("reason", "Rater"), "'rater' is there twice"),
        (CLEAN.replace("verdict", "rating"), "Line 1: Found .* no header"),
        ("".join(sorted(CLEAN.splitlines(True))), "Line 1: 't1,helpful,,,,' .* above the header"),
        ('{"query": "a", "label": 1}', r"Line 1: Found the keys \['query', 'label'\]"),
        ("", "empty"),
        ("// exported today\n" + JSON_LINES, "Line 1: '// exported today' is not JSON"),
        (b"PK\x03\x04rest", "Save the sheet as CSV"),
        (JSON_LINES + '\n{"target": "t1",', "Line 5: .* is not JSON"),
        (
            JSON_LINES + '\n{"target": ["t1"], "verdict": 1}',
            "Line 5: The target must be a string",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_bad_file_is_named_by_line_and_nothing_is_applied(bridge, content, message):
    with pytest.raises(FeedbackBridgeError, match=message):
        load(with_turns(bridge), content)
    assert stored(bridge) == []
    assert "lisbon" in ids(ask(bridge))


def test_a_bad_row_rolls_back_on_either_database(either):
    with pytest.raises(FeedbackBridgeError, match="Line 5"):
        load(with_turns(either), CLEAN + "t9,helpful\n")
    assert load(either, CLEAN, dry_run=True).new_outcomes == 3
    assert stored(either) == []
    assert load(either, CLEAN).new_outcomes == 3


def test_a_rater_whose_accent_was_saved_apart_keeps_their_say(bridge):
    load(with_turns(bridge), unicodedata.normalize("NFD", CLEAN))
    assert stored(bridge) == EXPECTED
    assert "lisbon" not in ids(ask(bridge, scope="zoë"))


def test_the_callers_file_stays_open(bridge):
    insights.import_file(with_turns(bridge), file := io.BytesIO(CLEAN.encode()))
    gc.collect()
    assert not file.closed


def test_another_encoding_can_be_named(bridge):
    with pytest.raises(InvalidInputError, match="'klingon'"):
        load(bridge, CLEAN, encoding="klingon")
    load(with_turns(bridge), CLEAN.encode("cp1252"), encoding="cp1252")
    assert stored(bridge) == EXPECTED


@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outranks_a_named_encoding(bridge, saved_as):
    load(with_turns(bridge), CLEAN.encode(saved_as), encoding="cp1252")
    assert stored(bridge) == EXPECTED


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_in_another_encoding_is_named_by_its_line_far_into_the_file(bridge, line_end):
    text = "target,verdict,rater\n" + "t1,helpful,kim\n" * 1000 + "t2,helpful,zoë\n"
    with pytest.raises(InvalidInputError, match="Line 1002: What follows 't2,helpful,zo' is not UTF-8"):
        load(with_turns(bridge), text.replace("\n", line_end).encode("cp1252"))


def test_importing_twice_changes_nothing_even_with_two_rows_for_one_vote(either):
    with_turns(either).outcome("t1", "helpful")
    changed_mind = "target,verdict\nt1,helpful\nt1,unhelpful\nt2,helpful\nt2,unhelpful\nt2,helpful\n"
    assert load(either, changed_mind).new_outcomes == 4
    before = stored(either)
    assert load(either, changed_mind).new_outcomes == 0
    assert stored(either) == before
    assert load(either, changed_mind + "t1,missing\n").new_outcomes == 1


def test_a_second_import_does_not_undo_a_release_or_a_later_vote(bridge):
    load(with_turns(bridge), CLEAN)
    bridge.outcome("t1", "helpful", memory_ids=["lisbon"], rater="zoë")
    assert load(bridge, CLEAN).new_outcomes == 0
    assert "lisbon" in ids(ask(bridge, scope="zoë"))
    assert load(bridge, CLEAN, again=True).new_outcomes == 1
    assert "lisbon" not in ids(ask(bridge, scope="zoë"))


def test_an_id_that_contains_separators_stays_whole(bridge):
    recall = ask(bridge, candidates=[Candidate("notes/a, b.md"), Candidate("my file"), Candidate("c")])
    load(bridge, f'target,verdict,memory_ids\n{recall.id},1,"notes/a, b.md"\n{recall.id},-1,my file|c\n')
    assert [row[2] for row in stored(bridge)] == [["notes/a, b.md"], ["c", "my file"]]


def test_trust_is_read_and_other_columns_are_reported(bridge):
    done = load(with_turns(bridge), "when,target,verdict,memory_ids,trust\nMay,t1,wrong,lisbon,0.5\n")
    assert done.ignored_columns == ("when",)
    assert "lisbon" in ids(ask(bridge, k=4))


def test_a_line_break_in_a_cell_is_the_same_with_any_line_ending(bridge):
    text = CLEAN.replace("moved, ", "moved\n")
    load(with_turns(bridge), text.replace("\n", "\r\n"))
    assert stored(bridge)[1][4] == "moved\nin May"
    assert load(bridge, text).new_outcomes == 0


def test_a_reason_stays_text(bridge):
    load(with_turns(bridge), json.dumps({"target": "t1", "verdict": "wrong", "reason": HOSTILE}))
    assert stored(bridge)[0][4] == HOSTILE
