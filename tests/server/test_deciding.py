"""The console's decisions, without a browser. Each test checks the notice and the next search."""

from unittest import mock

import pytest

from feedbackbridge import Bridge, Reading
from feedbackbridge.cli._simulated_shop import Store, StoreAdapter
from feedbackbridge.server import create_app
from feedbackbridge.server._console import auditing
from tests.support.service import TOKEN

from .clients import FACTS, QUESTION, Client, Forms, candidates, text_of

PORTO = "Ana lives in Porto."


@pytest.fixture
def store(bridge):
    wrapped = bridge.wrap(Store(), adapter=StoreAdapter())
    for text in FACTS.values():
        wrapped.add(text, "ana")
    return wrapped


@pytest.fixture
def browser(bridge, store):
    return Client(create_app(bridge, token=TOKEN, client=store), TOKEN).signed_in()


def texts(store):
    return [each.text for each in store.search(QUESTION, "ana", 9)]


def correct(browser, page, text, button="Correct…", **chosen):
    return browser.press(browser.press(page, button, text=text), "Save", **chosen)


def test_a_correction_over_http_is_written_or_says_why_not(bridge, store):
    def corrected(client, **search):
        service = Client(create_app(bridge, token=TOKEN, client=client), TOKEN)
        fix = service.ok("corrections", target=service.rank(**search)["id"], text=PORTO)
        return fix["write"], fix["error"]

    assert corrected(None, source="one") == ("skipped", mock.ANY)
    assert "without --client" in corrected(None, source="two")[1]
    assert "another source" in corrected(store, source="three")[1]
    assert PORTO not in texts(store)
    assert corrected(store) == ("written", None)
    assert PORTO in texts(store)


def test_an_approval_that_fails_at_the_vendor_stays_listed_and_one_that_works_can_be_undone(
    bridge, store, browser, monkeypatch
):
    bridge.correct(store.search(QUESTION, "ana"), PORTO, rater="ben")
    page = browser.get("/review")
    assert all(text in text_of(page) for text in (PORTO, QUESTION, FACTS["dog"], "by ben"))
    assert browser.press(page, "Approve…", text=" ").status_code == 422
    with monkeypatch.context() as outage:
        outage.setattr(Store, "add", mock.Mock(side_effect=ConnectionError))
        page = correct(browser, browser.get("/review"), PORTO, "Approve…")
    assert "Storing the new fact failed" in text_of(page)
    page = correct(browser, page, PORTO, "Approve…")
    assert (
        "It replaces “Ana lives in Lisbon”. Searches leave that out. The new fact is stored for ana."
        in text_of(page)
    )
    assert "Approve…" not in Forms(page.text).buttons
    assert (PORTO in texts(store), FACTS["home"] in texts(store)) == (True, False)
    page = browser.press(page, "Undo")
    assert (PORTO in texts(store), FACTS["home"] in texts(store)) == (False, True)
    correct(browser, page, PORTO, "Approve…")
    assert (texts(store).count(PORTO), FACTS["home"] in texts(store)) == (1, False)


def test_a_proposal_stays_listed_after_its_proposer_s_thumb(bridge, store, browser):
    found = store.search(QUESTION, "ana")
    bridge.correct(found, "The cello is her instrument.", rater="ben")
    bridge.outcome(found, False, rater="ben")
    assert "The cello is her instrument." in browser.get("/review").text


@pytest.mark.parametrize("text", [PORTO, "The cello is her instrument."])
def test_a_correction_outlasts_a_thumb_down_and_can_still_be_undone(bridge, store, browser, text):
    path = f"/turn?id={bridge.recall_id(store.search(QUESTION, 'ana'))}"
    page = browser.press(correct(browser, browser.get(path), text), "Bad answer")
    assert ("undone or replaced" in page.text, text in texts(store)) == (False, True)
    assert "undone or replaced" in browser.press(page, "Undo this", nth=1).text
    assert text not in texts(store)


def test_undoing_a_correction_leaves_an_earlier_withholding_and_says_so(bridge, store, browser):
    path = f"/memory?id=ana-1&scope=ana&source={StoreAdapter.name}"
    texts(store)
    page = browser.press(browser.get(path), "Withhold")
    page = browser.press(correct(browser, page, PORTO), "Undo")
    assert "stays withheld by another report" in text_of(page)
    assert not {PORTO, FACTS["home"]} & {*texts(store)}


@pytest.mark.parametrize(
    ("options", "says"), [({"shadow": True}, "shadow mode"), ({"on_wrong": "demote"}, "last and marked")]
)
def test_the_notice_says_when_withholding_does_not_leave_a_memory_out(ledger_path, options, says):
    with Bridge(ledger_path, strict=True, **options) as bridge:
        operator = Client(create_app(bridge, token=TOKEN), TOKEN)
        operator.rank(turn="t1")
        browser = operator.signed_in()
        page = text_of(browser.press(browser.get("/turn?id=t1"), "Withhold"))
        assert (says in page, "leave it out" in page, "home" in operator.shown(k=3)) == (True, False, True)


@pytest.mark.parametrize(
    ("label", "left"),
    [("Withhold", []), ("Remove the mark", ["{}"]), ("Keep the mark", ["[disputed] {}"])],
)
def test_a_disputed_memory_is_withheld_cleared_or_left_marked(operator, label, left):
    facts = {"old": "Parcels go to the north depot.", "same": "Parcels go to the north depot now."}

    def search():
        return operator.rank(candidates=candidates(facts))

    operator.ok("outcomes", target=search()["id"], verdict="wrong", memory_ids=["old"])
    search()
    browser = operator.signed_in()
    for path in ("/memory?id=same&scope=ana&source=default", "/review"):
        page = browser.get(path)
        assert "disputed because it seems to repeat a text that is withheld" in text_of(page)
    for _ in range(2):
        assert "Nothing here" in text_of(browser.press(page, label))
    assert [each["text"] for each in search()["items"]] == [each.format(facts["same"]) for each in left]


class NewestWins:
    def outdated(self, memories):
        return {0: len(memories) - 1} if len(memories) > 1 else {}

    def read(self, question, shown, unshown, answer, followup):
        return Reading()


@pytest.mark.parametrize("ending", ["the mark is removed", "its cause is withheld"])
def test_an_outdated_memory_is_listed_with_its_replacement_while_its_mark_stands(ledger_location, ending):
    old, new = "Lives in Austin", "Moved to Denver"
    found = candidates({"old": old}, created_at="2025-01-01T00:00:00Z")
    found += candidates({"new": new}, created_at="2026-01-01T00:00:00Z")
    with Bridge(ledger_location, strict=True, judge=NewestWins()) as bridge:
        operator = Client(create_app(bridge, token=TOKEN), TOKEN)

        def search(turn=None):
            return [each["text"] for each in operator.rank(candidates=found, turn=turn)["items"]]

        search()
        bridge.flush()
        assert search("t1") == [new, f"[outdated] {old}"]
        browser = operator.signed_in()
        assert f"“{new}” takes its place" in text_of(browser.get("/turn?id=t1"))
        for path in ("/memory?id=old&scope=ana&source=default", "/review"):
            page = browser.get(path)
            assert f"a later memory replaces it. {new}" in text_of(page)
        if ending == "the mark is removed":
            browser.press(page, "Remove the mark")
        else:
            operator.ok("outcomes", target="t1", verdict="wrong", memory_ids=["new"])
        assert old in search()
        assert "Nothing here" in text_of(browser.get("/review?kind=outdated"))


def test_clearing_the_last_page_leads_to_the_rest(operator, bridge):
    for number in range(21):
        bridge.correct(operator.rank(scope=f"user-{number}")["id"], f"Fact {number}", rater="ben")
    browser = operator.signed_in()
    last = browser.get("/review", params={"after": operator.get("/v1/review").json()["next"]})
    assert ("21 of 21" in last.text, "Back to the first page" in last.text) == (True, True)
    assert "20 of 20" in browser.press(last, "Dismiss").text


def test_an_audit_asks_before_many_calls_and_its_marks_hold_for_searches_over_http(
    ledger_path, mem0, monkeypatch
):
    monkeypatch.setattr(auditing, "_CALLS_UNASKED", 0)
    old, new = "Lives in Austin", "Moved to Denver"
    found = candidates(
        {mem0.add(text, user_id="ana", infer=False)["results"][0]["id"]: text for text in (old, new)}
    )
    judge = NewestWins()
    with Bridge(ledger_path, strict=True) as unjudged:
        Client(create_app(unjudged, token=TOKEN), TOKEN).rank(candidates=found)
    with (
        Bridge(ledger_path, strict=True, judge=judge) as bridge,
        mock.patch.object(judge, "outdated", wraps=judge.outdated) as asked,
    ):
        operator = Client(create_app(bridge, token=TOKEN, client=mem0), TOKEN)
        browser = operator.signed_in()
        page = browser.press(browser.get("/audit"), "Audit", text="ana ")
        assert ("up to 1 call" in text_of(page), asked.call_count) == (True, 0)
        page = browser.press(page, "Go ahead")
        assert f"{old} The judge found that a later memory replaces it. {new}" in text_of(page)
        assert browser.press(page, "Download the ids").json()["outdated"] == [found[0]["id"]]
        page = browser.press(page, "Mark them all")
        assert ("Marked 1 memory" in page.text, asked.call_count) == (True, 1)
        assert [each["text"] for each in operator.rank(candidates=found)["items"]] == [
            new,
            f"[outdated] {old}",
        ]
        browser.press(page, "Remove the mark")
        assert old in [each["text"] for each in operator.rank(candidates=found)["items"]]


def test_an_audit_of_a_vendor_that_cannot_list_says_so(browser, monkeypatch):
    assert "ana has 3 memories" in text_of(browser.press(browser.get("/audit"), "Audit", text="ana"))
    monkeypatch.delattr(StoreAdapter, "memories")
    page = browser.press(browser.get("/audit"), "Audit", text="ana")
    assert (page.status_code, "cannot list" in page.text) == (422, True)
