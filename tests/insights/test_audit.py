from datetime import UTC, datetime

import pytest

from feedbackbridge import Bridge, InvalidInputError, insights
from tests.judge.support import Knows
from tests.support.archive import Archive, ArchiveAdapter

OLD, NEW, TEA = "Ana lives in Lisbon", "Ana now lives in Porto", "Ana drinks green tea"
DENTIST = "Ana sees the dentist tomorrow"


def wrap(bridge, archive):
    return bridge.wrap(archive, adapter=ArchiveAdapter())


def served(location, archive):
    """What an application without a judge is given."""
    with Bridge(location, strict=True) as bridge:
        return [each.text for each in wrap(bridge, archive).search("Who lives where?")]


def texts(findings):
    return [each.text for each in findings]


@pytest.fixture
def judge():
    return Knows(
        {OLD: [NEW]}, {DENTIST: datetime(2024, 1, 3, tzinfo=UTC), TEA: datetime(2999, 1, 1, tzinfo=UTC)}
    )


def test_an_audit_changes_no_search_until_asked_and_can_be_undone(ledger_location, judge):
    archive = Archive(ana=[OLD, TEA, DENTIST, NEW], bo=["Bo lives in Oslo"])
    with Bridge(ledger_location, strict=True, judge=judge) as bridge:
        found = insights.audit(bridge, wrap(bridge, archive), scope="ana")
        assert [(each.text, each.other_text, each.characters) for each in found.outdated] == [
            (DENTIST, None, len(DENTIST)),
            (OLD, NEW, len(OLD)),
        ]
        assert (found.memories, found.unjudged, judge.asked) == (4, 0, [[OLD, TEA, DENTIST, NEW]])
        assert served(ledger_location, archive) == [OLD, NEW, TEA, DENTIST]

        assert insights.apply_audit(bridge, found, "mark") == ["ana-2", "ana-0"]
        assert served(ledger_location, archive) == [NEW, TEA, f"[outdated] {OLD}", f"[outdated] {DENTIST}"]
        bridge.release("ana-2")
        found = insights.audit(bridge, wrap(bridge, archive), scope="ana")
        assert [(each.text, each.state) for each in found.outdated] == [(OLD, "outdated")]

        assert insights.apply_audit(bridge, found, "withhold", rater="kim") == ["ana-0"]
        assert set(served(ledger_location, archive)) == {NEW, TEA, DENTIST}
        bridge.release("ana-0")
        assert set(served(ledger_location, archive)) == {OLD, NEW, TEA, DENTIST}
        bridge.flush()
    assert (archive.writes, len(judge.asked)) == ([], 1)


def test_exact_copies_are_listed_without_the_one_to_keep(bridge):
    archive = Archive(ana=[TEA, "The limit is 5 MW", "ana drinks  green tea.", "The limit is 5 mW", TEA])
    archive.put("Answer briefly", agent="coach")
    archive.put("Answer briefly", agent="chef")
    found = insights.audit(bridge, wrap(bridge, archive), scope="ana")
    assert sorted((each.id, each.other_id) for each in found.duplicates) == [
        ("ana-0", "ana-4"),
        ("ana-2", "ana-4"),
    ]
    assert (found.outdated, found.unjudged) == ([], 7)
    with pytest.raises(InvalidInputError, match="did not find it outdated or unused"):
        insights.apply_audit(bridge, found, "withhold", memory_ids=["ana-0"])


def test_unused_is_what_many_answers_were_shown_and_nobody_needed(either):
    archive = Archive(ana=[NEW, TEA, "Ana is vegetarian"])
    client = wrap(either, archive)
    for _ in range(10):
        assert not insights.audit(either, client, scope="ana").unused
        either.record_answer(hits := client.search("Where do I live?"), "You live in Porto.")
    either.outcome(hits, "helpful", memory_ids=["ana-2"])
    found = insights.audit(either, client, scope="ana")
    assert [(each.text, each.answers) for each in found.unused] == [(TEA, 10)]
    assert insights.apply_audit(either, found, "withhold") == []
    insights.apply_audit(either, found, "withhold", memory_ids=["ana-1"])
    assert TEA not in texts(client.search("What do I drink?"))


def test_a_large_scope_is_judged_by_neighbours_in_the_calls_that_were_announced(ledger_path, judge):
    archive = Archive(ana=[OLD, *(f"Note on topic{n % 20} number{n}" for n in range(200)), NEW])
    announced = []
    with Bridge(ledger_path, strict=True, judge=judge) as bridge:
        for _ in range(2):
            found = insights.audit(
                bridge,
                wrap(bridge, archive),
                scope="ana",
                before_judging=lambda calls: announced.append((calls, len(judge.asked))),
            )
            assert texts(found.outdated) == [OLD]
    calls = len(judge.asked)
    assert announced == [(calls, 0), (calls, calls)]
    assert len({text for asked in judge.asked for text in asked}) == 202
    assert calls < 15


def test_what_cannot_be_judged_is_counted_and_not_called_sound(ledger_path):
    class Broken(Knows):
        def outdated(self, memories):
            return "no idea"

    archive = Archive(ana=[OLD, NEW])
    archive.put(TEA, created_at=None)
    for judge, unjudged in ((Broken(), 3), (Knows({NEW: [OLD], TEA: [NEW]}), 1)):
        with Bridge(f"{ledger_path}{unjudged}", judge=judge) as bridge:
            found = insights.audit(bridge, wrap(bridge, archive), scope="ana")
        assert (found.outdated, found.unjudged) == ([], unjudged)


def test_withholding_what_the_vendor_invalidated_spares_a_fact_that_it_stored_anew(bridge):
    archive = Archive()
    for text, invalidated in ((OLD, True), (NEW, True), (OLD, False)):
        archive.put(text, invalidated=invalidated)
    found = insights.audit(bridge, client := wrap(bridge, archive), scope="ana")
    assert insights.apply_audit(bridge, found, "withhold") == ["ana-1"]
    assert texts(client.search("Where?")) == [OLD]


def test_memories_are_marked_under_the_owner_that_searches_give_them(ledger_path, judge):
    archive = Archive(shelf=[OLD, NEW])
    archive.scopes["ana"] = list(archive.scopes["shelf"])
    with Bridge(ledger_path, strict=True, judge=judge) as bridge:
        insights.apply_audit(bridge, insights.audit(bridge, wrap(bridge, archive), scope="ana"), "mark")
        assert served(ledger_path, archive) == [NEW, f"[outdated] {OLD}"]
        archive.put(TEA)
        with pytest.raises(InvalidInputError, match="Audit each"):
            insights.audit(bridge, wrap(bridge, archive), scope="ana")


def test_a_large_scope_without_neighbours_is_not_called_judged(ledger_path, judge):
    archive = Archive(ana=[OLD, *(f"Note {n}" for n in range(160)), NEW])
    archive.search = lambda *_: []
    with Bridge(ledger_path, strict=True, judge=judge) as bridge:
        assert insights.audit(bridge, wrap(bridge, archive), scope="ana").unjudged == 162
