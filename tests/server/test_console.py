"""The console's pages and buttons, without a browser."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest

from feedbackbridge import Bridge, Candidate, UnsupportedClientError, insights
from feedbackbridge._ranking.model import FEATURES
from feedbackbridge.cli._simulated_shop import Store, StoreAdapter
from feedbackbridge.server import create_app
from feedbackbridge.server._console.rendering import reason_for
from tests.support.service import TOKEN

from .clients import FACTS, QUESTION, Client, Forms, candidates, text_of


@pytest.fixture
def browser(operator):
    return operator.signed_in()


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("/", "No recalls yet"),
        ("/?source=mem0&since=", "No recalls match this filter"),
        ("/review", "Nothing needs a decision"),
        ("/review?kind=withheld&scope=", "Nothing here"),
        ("/find", "No turns yet"),
        ("/find?q=Porto", "Nothing matches"),
        ("/user?scope=ana", "holds nothing under this name"),
        ("/gaps", "No gaps have been reported"),
    ],
)
def test_an_empty_page_says_so(browser, path, says):
    assert says in text_of(browser.get(path))


def test_the_overview_says_how_long_a_verdict_will_take(operator, browser, bridge, monkeypatch):
    operator.rank()
    assert text_of(browser.get("/")).count("Not measured") == 2
    now = datetime.now(UTC)
    days = [
        insights.Day(date=now.date() - timedelta(age), turns=turns, rated=0, successes=0)
        for age, turns in [(4, 7), (3, 150), (1, 150), (0, 2)]
    ]
    test = insights.Interleaving(turns=9, wins=3, losses=1, turns_needed=450, since=now, until=now)
    found = replace(insights.stats(bridge), days=tuple(days), interleaving=test)
    monkeypatch.setattr(insights, "stats", mock.Mock(return_value=found))
    assert "Too early to say about 5 days to go" in text_of(browser.get("/"))


def test_the_overview_is_filtered(operator, browser):
    for scope, source in [("ana", "a"), ("ana", "b"), ("ben", "b")]:
        operator.rank(scope=scope, source=source)
    for query, recalls in {"": 3, "scope=ana": 2, "scope=ana&source=b": 1, "until=2099-01-01": 3}.items():
        assert f"Recalls{recalls}0.0% with an answer" in text_of(browser.get(f"/?{query}"))
    assert "No recalls match" in text_of(browser.get("/?until=2020-01-01"))


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("t1", "/turn?id=t1"),
        ("ana LIVE", "/turn?id=t1"),
        ("ana", "/user?scope=ana"),
        ("dog", "/memory?id=dog"),
        ("bolo", "/memory?id=dog"),
    ],
)
def test_one_box_finds_a_turn_a_user_or_a_memory(operator, browser, words, link):
    operator.rank(turn="t1")
    assert f'href="{link}' in browser.get("/find", params={"q": words}).text


def test_the_operator_finds_a_tenant_s_turn_by_the_tenant_s_id(operator, browser):
    stored_id = operator.narrowed(rater="shop", scopes=["ana"]).rank(turn="t1")["turn"]
    assert f'href="/turn?id={stored_id}"' in browser.get("/find?q=t1").text


@pytest.mark.parametrize("path", ["/turn?id=t1", "/memory?id=home&scope=ana&source=default"])
def test_withholding_and_releasing_can_each_be_undone(operator, browser, path):
    operator.rank(turn="t1")
    page = browser.get(path)
    for label, withheld in [
        ("Withhold", True),
        ("Undo", False),
        ("Withhold", True),
        ("Release", False),
        ("Undo", True),
        ("Release", False),
        ("Withhold", True),
    ]:
        page = browser.press(page, label)
        assert ("home" not in operator.shown(k=3)) == withheld, label
    assert "Undo" not in Forms(browser.get(path).text).buttons


def test_a_turn_shows_its_conversation_and_why_each_candidate_stood_where_it_did(operator, browser):
    operator.rank(turn="t1")
    browser.press(browser.get("/turn?id=t1"), "Should have been shown")
    assert "job" in operator.shown(turn="t2")
    operator.ok("answers", target="t2", answer="She works as a nurse.")
    page = text_of(browser.get("/turn?id=t2"))
    assert re.search(r"Ana works as a nurse\. used in the answer ↑ up from 3", page)
    assert f"missing by operator, on “{QUESTION}”" in page
    assert "She works as a nurse." in page


def test_the_terms_of_a_score_are_grouped_as_the_ranking_groups_them():
    pairs = {(each.origin, reason_for(each.name)) for each in FEATURES if each.origin != "none"}
    assert len(pairs) == len(dict(pairs)) == len({reason for _, reason in pairs})


def test_a_turn_of_another_source_than_the_client_s_is_corrected_without_a_write(bridge):
    store = bridge.wrap(Store(), adapter=StoreAdapter())
    client = Client(create_app(bridge, token=TOKEN, client=store), TOKEN)
    fix = client.ok("corrections", target=client.rank()["id"], text="Ana lives in Porto.")
    assert (fix["withheld"], fix["write"]) == (["home"], "skipped")


def test_approving_a_correction_writes_it_and_can_be_undone(bridge, monkeypatch):
    store = bridge.wrap(Store(), adapter=StoreAdapter())
    for text in FACTS.values():
        store.add(text, "ana")

    def texts():
        return [each.text for each in store.search(QUESTION, "ana", 9)]

    bridge.correct(store.search(QUESTION, "ana"), "Ana lives in Porto.", rater="ben", trust=0.5)
    browser = Client(create_app(bridge, token=TOKEN, client=store), TOKEN).signed_in()
    page = browser.get("/review")
    assert all(text in text_of(page) for text in ("Ana lives in Porto.", QUESTION, FACTS["dog"], "by ben"))
    assert browser.press(page, "Approve", text=" ").status_code == 422
    with monkeypatch.context() as outage:
        outage.setattr(Store, "add", mock.Mock(side_effect=ConnectionError))
        page = browser.press(browser.get("/review"), "Approve")
    assert "Writing the new fact to the vendor failed." in text_of(page)
    page = browser.press(page, "Approve")
    assert "1 memory is withheld. The new fact was written to the vendor." in text_of(page)
    assert "Approve" not in Forms(page.text).buttons
    assert "Ana lives in Porto." in texts()
    assert FACTS["home"] not in texts()
    page = browser.press(page, "Undo")
    assert FACTS["home"] in texts()
    browser.press(page, "Approve")
    assert FACTS["home"] in text_of(browser.get("/review?kind=withheld"))


@pytest.mark.parametrize(("label", "left"), [("Withhold", ["dog"]), ("Release", ["same", "dog"])])
def test_a_suspected_rewording_is_withheld_or_cleared(operator, browser, label, left):
    facts = {
        "old": "Parcels go to the north depot.",
        "same": "Parcels are sent to the depot in the north.",
        "dog": FACTS["dog"],
    }
    operator.ok(
        "outcomes",
        target=operator.rank(candidates=candidates(facts))["id"],
        verdict="wrong",
        memory_ids=["old"],
    )
    assert operator.shown(candidates=candidates(facts), k=1) == ["dog"]
    page = browser.press(browser.get("/review?kind=suspected"), label)
    assert "Nothing here" in text_of(page)
    assert operator.shown(candidates=candidates(facts)) == left


def test_pages_show_what_is_left_of_turns_without_text_searches_or_a_user(ledger_path):
    with Bridge(ledger_path, store_text=False, strict=True) as bridge:
        browser = Client(create_app(bridge, token=TOKEN), TOKEN)
        found = [Candidate("m1", "We close at six.", owner="handbook"), Candidate("m2", "Ben's", owner="ben")]
        with bridge.turn("no-search"):
            pass
        bridge.outcome("no-search", False, correction="A fact")
        erased = bridge.outcome(bridge.rank("When?", found, scope="ben"), "wrong", memory_ids=["m1"])
        bridge.erase(scope="ben")
        no_scope = bridge.outcome(bridge.rank("When?", [*found[:1], Candidate("m3")]), "missing").id
        no_results = bridge.rank("When?", [], scope="ana").id
        paths = ["/", "/find", "/find?q=no-search", "/gaps", "/user?scope=handbook"]
        paths += ["/review?kind=withheld", "/review?kind=correction", "/memory?id=m3&source=default"]
        paths += ["/memory?id=m1&scope=handbook&source=default"]
        paths += [f"/turn?id={target}" for target in (no_scope, no_results)]
        assert dict.fromkeys(paths, 200) == {path: browser.get(path).status_code for path in paths}
        assert "text not stored" in browser.get("/find").text
        assert [browser.get(f"/turn?id={each}").status_code for each in ("no-search", erased.id)] == [
            404,
            404,
        ]


def test_a_dismissal_can_be_undone(operator, browser):
    operator.rank(turn="t1")
    operator.ok("followups", target="t1", followup="No, that's wrong. I moved to Porto.")
    page = browser.press(browser.get("/review"), "Dismiss")
    assert "Nothing needs a decision" in text_of(page)
    assert "I moved to Porto." in text_of(browser.press(page, "Undo"))


def test_erasing_needs_the_name_typed(operator, browser, bridge):
    operator.rank()
    page = browser.get("/erase?scope=ana")
    assert "nothing was erased" in text_of(browser.press(page, "Erase for good", confirm="anna"))
    assert insights.find_turns(bridge, scope="ana")
    assert "Erased." in text_of(browser.press(page, "Erase for good", confirm="ana"))
    assert not insights.find_turns(bridge, scope="ana")


def test_users_text_stays_text_and_nothing_is_loaded_from_elsewhere(operator, browser, bridge):
    text = "\"'><script src=//elsewhere>{{ 7*7 }}\u202e"
    rater = operator.narrowed(rater=text, trust=0.5, scopes=["*"])
    search = {"query": text, "candidates": candidates({text: text}), "scope": text, "source": text}
    rater.rank(**search, turn=text)
    rater.ok("answers", target=text, answer=text)
    rater.ok("outcomes", target=text, verdict="stale", memory_ids=[text], reason=text, correction=text)
    bridge.outcome(rater.rank(**search)["id"], "missing", reason=f"{text}\ud800")
    for path in ["/", "/review", "/find", "/turn", "/user", "/memory", "/gaps", "/erase"]:
        page = browser.get(path, params=dict.fromkeys(["scope", "source", "id", "q"], text))
        assert page.status_code == 200, path
        assert "&lt;script src=//elsewhere&gt;{{ 7*7 }}\\u202e" in page.text, path
        assert not re.search(r'<script|\u202e|(href|src|action)="(?!/\w|/["?]|#|data:)', page.text), path
        assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "Withheld." in text_of(browser.press(browser.get("/turn", params={"id": text}), "Withhold"))


def test_a_form_from_another_site_or_session_does_nothing(operator, browser):
    operator.rank(turn="t1")
    action, fields = Forms(browser.get("/turn?id=t1").text).buttons["Withhold"][0]
    other_session = operator.narrowed(rater="ben").signed_in()
    replies = [
        browser.post(action, data=fields | {"form_key": ""}),
        browser.post(action, data=fields, headers={"sec-fetch-site": "cross-site"}),
        browser.post(action, data=fields, headers={"sec-fetch-site": "same-site"}),
        other_session.post(action, data=fields),
    ]
    assert [reply.status_code for reply in replies] == [403] * 4
    assert browser.get(action, params=fields).status_code == 405
    assert "home" in operator.shown()


@pytest.mark.parametrize("back", ["//elsewhere", "https://elsewhere", "/\\elsewhere", "/find?\r\nx: y"])
def test_a_form_leads_back_only_to_our_own_pages(operator, browser, back):
    operator.rank(turn="t1")
    browser.follow_redirects = False
    assert browser.act("rate", target="t1", verdict="helpful", back=back).headers["location"] == "/"


def test_the_session_keeps_the_operator_s_token_out_of_the_browser(app):
    browser = Client(app)
    reply = browser.get("/sign-in", params={"token": TOKEN}, follow_redirects=False)
    assert TOKEN not in str(reply.headers)
    assert {"httponly", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))
    browser.press(browser.get("/"), "Sign out")
    assert browser.get("/").status_code == 401


def test_a_proposed_fact_of_several_lines_keeps_its_words_apart(operator, browser, bridge):
    bridge.correct(operator.rank()["id"], "Ana lives\r\nin Porto.", rater="ben", trust=0.5)
    [(_, fields)] = Forms(browser.get("/review").text).buttons["Approve"]
    assert fields["text"] == "Ana lives in Porto."


def test_a_client_that_cannot_be_used_is_refused_at_the_start(bridge):
    with pytest.raises(UnsupportedClientError):
        create_app(bridge, token=TOKEN, client=object())
