"""What is only inferred is marked, and stays on the page."""

from dataclasses import replace

import pytest

from feedbackbridge import Bridge, Candidate, insights
from feedbackbridge.adapter import Check, rerank
from tests.support.notebook import Notebook, NotebookAdapter, texts

JOB, NURSE, TEACHES = "What is Ana's job?", "Ana is a nurse.", "Ana teaches now."
OTHERS = ["Ana has a dog.", "Ana likes figs.", "Ana plays chess."]


class Listable(Notebook):
    def everything(self):
        return list(self.memories)


class Marking(NotebookAdapter):
    def handlers(self):
        return {"search": self._marked_search, "everything": self._everything}

    def _marked_search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("limit", 3),
            scope=call.get("scope", "ana"),
            widen=lambda depth: call.replace(limit=depth),
            read=list,
            rebuild=lambda hits, shown: [hits[n] for n in shown],
            mark=prefixed,
        )

    def _everything(self, call):
        found = yield call
        standing = yield Check(found)
        return prefixed(found, standing.marks), set(standing.withheld)


def prefixed(hits, marks):
    return [replace(each, text=marks.get(n, "") + each.text) for n, each in enumerate(hits)]


def doubted(bridge):
    memory = bridge.wrap(Listable(NURSE, *OTHERS), adapter=Marking())
    asked = memory.search(JOB)
    bridge.record_answer(asked, "She is a nurse.")
    return memory, bridge.correct(asked, TEACHES, client=memory)


def test_a_marked_memory_is_last_on_the_page_and_its_replacement_is_before_it(bridge):
    memory, fix = doubted(bridge)
    page = memory.search("Anything else?")
    assert texts(page) == [TEACHES, OTHERS[0], f"[disputed] {NURSE}"]
    assert texts(bridge.search(memory, "Anything else?", scope="ana", k=3)) == texts(page)
    assert texts(memory.search("Anything else?", limit=1)) == [TEACHES]
    assert memory.memories[0].text == NURSE

    [marked] = [each for each in bridge.explain(page) if each.mark]
    assert (marked.text, marked.mark, marked.final_position) == (NURSE, "disputed", 3)
    assert marked.why == "marked as disputed: a correction may have replaced it; m4 takes its place"
    assert marked.outcomes[0].id == fix.id


def test_pages_neither_lose_nor_repeat_a_memory(bridge):
    memory, _ = doubted(bridge)
    pages = [
        bridge.rank("Anything else?", memory.memories, source="notebook", k=k, offset=offset)
        for offset, k in ((0, 1), (1, 2), (3, 5))
    ]
    assert sorted(each.id for page in pages for each in page.items) == [f"m{n}" for n in range(5)]


def test_a_marked_text_that_is_handed_back_is_the_same_memory(bridge, tmp_path):
    memory, _ = doubted(bridge)
    first = bridge.rank(JOB, memory.memories, source="notebook")
    again = bridge.rank(JOB, first.items, source="notebook")
    assert texts(again) == texts(first)
    assert texts(again)[-1] == f"[disputed] {NURSE}"

    bridge.outcome(again, "wrong", memory_ids=["m0"])
    assert "m0" not in [each.id for each in memory.search(JOB, limit=9)]
    insights.export(bridge, tmp_path / "log.jsonl")
    assert "[disputed]" not in (tmp_path / "log.jsonl").read_text()


def test_a_release_undoes_a_mark_for_good(bridge):
    memory, _ = doubted(bridge)
    bridge.release("m0")
    bridge.rebuild()
    assert NURSE in texts(memory.search(JOB))


def test_a_listing_keeps_everything_and_records_nothing(bridge):
    memory, _ = doubted(bridge)
    bridge.outcome(memory.search(JOB, limit=9), "wrong", memory_ids=["m1"])
    memory.memories += [memory.memories[1]] + [Candidate(f"x{n}", f"Note {n}") for n in range(6000)]
    memory.memories.append(Candidate("copy", OTHERS[0], owner="ana"))
    recalls = insights.stats(bridge).recalls

    listed, withheld = memory.everything()
    assert withheld == {1, 5, 6006}
    assert [each.text for each in listed if each.text[0] == "["] == [
        f"[disputed] {NURSE}",
        *[f"[withheld] {OTHERS[0]}"] * 3,
    ]
    assert insights.stats(bridge).recalls == recalls


@pytest.mark.parametrize("options", [{"shadow": True}, {"holdout": 1}])
def test_the_vendors_own_page_has_no_marks(ledger_path, options):
    with Bridge(ledger_path, strict=True, **options) as bridge:
        memory, _ = doubted(bridge)
        assert texts(memory.search(JOB)) == [NURSE, *OTHERS[:2]]


def test_a_memory_that_is_demoted_instead_of_withheld_is_marked(ledger_path):
    found = [Candidate("a", NURSE), Candidate("b", OTHERS[0])]
    with Bridge(ledger_path, strict=True, on_wrong="demote") as bridge:
        bridge.outcome(bridge.rank(JOB, found), "wrong", memory_ids=["a"])
        assert texts(bridge.rank(JOB, found)) == [OTHERS[0], f"[disputed] {NURSE}"]
