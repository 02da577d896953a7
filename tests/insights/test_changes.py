"""`stats` leads with what changed for the model."""

import pytest

from feedbackbridge import Bridge, Candidate, Reading, insights
from tests.judge.support import Knows, settled

FOUND = [
    Candidate("tea", "Likes green tea."),
    Candidate("dog", "Has a dog."),
    Candidate("home", "Lives in Porto."),
]


def backwards(query, texts):
    return range(len(texts))


class Needs:
    def __init__(self, *texts):
        self.texts = texts

    def outdated(self, memories):
        return {}

    def read(self, question, shown, unshown, answer, followup):
        used, missed = ([n for n, text in enumerate(each) if text in self.texts] for each in (shown, unshown))
        return Reading(used=used, missed=missed)


def changes_after(bridge, k):
    bridge.record_answer(bridge.rank("Tell me about myself", FOUND, scope="ana", k=k), "You live in Porto.")
    bridge.flush()
    return insights.stats(bridge).changes


def test_another_order_changes_nothing(ledger_location):
    with Bridge(ledger_location, strict=True, reranker=backwards) as bridge:
        assert changes_after(bridge, 3) == insights.Changes(recalls=1, characters=41, vendor_characters=41)


def test_gains_and_losses_are_against_the_vendors_own_page(ledger_location):
    judge = Needs("Likes green tea.", "Lives in Porto.", "Has a dog.")
    with Bridge(ledger_location, strict=True, reranker=backwards, judge=judge) as bridge:
        found = changes_after(bridge, 1)
    assert (found.gained, found.lost, found.judged, found.characters_saved) == (1, 1, 1, 1)
    assert "1 needed fact gained and 1 lost" in str(found)


def test_a_rejected_answer_gains_nothing_and_a_withheld_memory_is_counted(ledger_location):
    with Bridge(ledger_location, strict=True, reranker=backwards) as bridge:
        recall = bridge.rank("Where do I live?", FOUND, scope="ana", k=1)
        bridge.record_answer(recall, "You live in Porto.")
        assert insights.stats(bridge).changes.gained == 1
        bridge.outcome(recall, "wrong", memory_ids=["home"])
        bridge.rank("Where do I live?", FOUND, scope="ana")
        found = insights.stats(bridge).changes
    assert (found.gained, found.withheld, found.characters_saved) == (0, 1, 16)


def test_a_copy_of_what_the_vendor_showed_is_no_gain_and_no_loss(ledger_location):
    found = [FOUND[2], FOUND[1], Candidate("copy", FOUND[2].text)]
    with Bridge(ledger_location, strict=True, reranker=backwards) as bridge:
        recall = bridge.rank("Where do I live?", found, scope="ana", k=1)
        assert [each.id for each in recall.items] == ["copy"]
        bridge.record_answer(recall, "You live in Porto.")
        bridge.outcome(recall, "missing", memory_ids=["home"], rater="ben")
        bridge.outcome(recall, "helpful", memory_ids=["copy"])
        changes = insights.stats(bridge).changes
    assert (changes.gained, changes.lost) == (0, 0)


@pytest.mark.parametrize(("on_outdated", "counts"), [("mark", (1, 0)), ("withhold", (0, 1))])
def test_an_outdated_memory_counts_as_what_became_of_it(ledger_location, on_outdated, counts):
    with Bridge(ledger_location, strict=True, judge=Knows(), on_outdated=on_outdated) as bridge:
        settled(bridge)
        changes = insights.stats(bridge).changes
    assert (changes.marked, changes.withheld) == counts
