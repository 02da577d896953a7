"""docs/tables.md: it names every table, and its queries give what it says."""

from feedbackbridge import Candidate
from feedbackbridge._ledger import log, migrations
from tests.support.pages import ROOT, Page

PAGE = ROOT / "docs/tables.md"


def test_it_names_every_table():
    assert not [table for table in migrations.primary_keys() if f"`{table}`" not in PAGE.read_text()]


def test_a_table_stands_beside_its_type_in_the_log():
    rows = [line for line in PAGE.read_text().splitlines() if line.startswith("|")]
    for kind, table in log.TABLES.items():
        assert any(f"`{table}`" in row and f"`{kind}`" in row for row in rows), table


def test_its_queries_answer_their_questions(bridge):
    found = [Candidate("home", "Ana lives in Lisbon."), Candidate("dog", "Ana has a dog.")]
    home, job = (bridge.rank(query, found, scope="ana") for query in ("Where is Ana?", "What is her job?"))
    bridge.record_answer(home, "In Lisbon.")
    bridge.record_answer(job, "Sorry, I do not know.")
    bridge.outcome(home, "stale", memory_ids=["home"], rater="ana", reason="I moved")
    bridge.retract(bridge.outcome(home, "wrong", memory_ids=["dog"], rater="ben"))
    bridge.outcome(job, "helpful")
    bridge.outcome(job, "unhelpful")

    with bridge._ledger.read() as session:
        answers = [[tuple(row) for row in session.all(block.code)] for block in Page(PAGE).blocks]
    assert answers == [
        [("What is her job?", "Sorry, I do not know.")],
        [("Ana lives in Lisbon.", "ana", "I moved")],
        [("stale", 1), ("unhelpful", 1)],
    ]
