"""The console's pages and buttons, without a browser."""

import html
import re
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest

from feedbackbridge import Bridge, Candidate, ErasureDueError, LearnedBlend, UnsupportedClientError, insights
from feedbackbridge.server import _reader, create_app
from tests.support.service import TOKEN

from .clients import FACTS, QUESTION, Client, Forms, candidates, text_of


@pytest.fixture
def browser(operator):
    return operator.signed_in()


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("/", "No searches yet"),
        ("/?source=mem0&since=", "No searches match this filter"),
        ("/review", "Nothing here"),
        ("/review?kind=withheld&scope=", "Nothing here"),
        ("/find", "No turns yet"),
        ("/find?q=Porto", "Nothing matches"),
        ("/user?scope=ana", "is held under this name"),
        ("/erase?scope=ana", "Nothing is held"),
        ("/users", "No users yet"),
        ("/access", "Nobody yet"),
        ("/audit", "not connected to the vendor"),
        ("/gaps", "No gaps"),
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
        assert f"Searches{recalls}0.0% with an answer" in text_of(browser.get(f"/?{query}"))
    assert "No searches match" in text_of(browser.get("/?until=2020-01-01"))


@pytest.mark.parametrize(
    ("words", "link"),
    [
        ("t1", "/turn?id=t1"),
        ("ana LIVE", "/turn?id=t1"),
        ("ana", "/user?scope=ana"),
        ("dog", "/memory?id=dog"),
        ("bolo", "/memory?id=dog"),
        ("an", "/user?scope=ana"),
        ('"t1" ', "/turn?id=t1"),
        ("“it’s near the cafe?” ", "/turn?id=t1"),
        ("Porto", "/turn?id=t1"),
        pytest.param("It's near the café. " * 150, "/turn?id=t1", id="long"),
    ],
)
def test_one_box_finds_a_turn_a_user_or_a_memory(operator, browser, words, link):
    operator.rank(turn="t1")
    operator.ok("answers", target="t1", answer="It's near the café.")
    operator.ok("followups", target="t1", followup="I moved to Porto.")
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
    assert re.search(r"Earlier ratings count (strongly )?for it\.", page)
    assert not re.search(r"[+-]\d\.\d\d", page)


def test_popularity_is_not_told_as_a_fit_of_words(ledger_path):
    with Bridge(ledger_path, policy=LearnedBlend(popularity=1), strict=True) as bridge:
        found = [Candidate("m1", "We close at six."), Candidate("m2", "We open at nine.")]
        bridge.rank("When?", found[1:])
        recall = bridge.rank("When?", found)
        page = text_of(Client(create_app(bridge, token=TOKEN), TOKEN).get(f"/turn?id={recall.id}"))
    assert "How often it was shown counts for it." in page
    assert "How its words fit" not in page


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
    assert "Nothing here" in text_of(page)
    assert "I moved to Porto." in text_of(browser.press(page, "Undo"))


def test_erasing_needs_the_name_typed(operator, browser, bridge):
    operator.rank()
    page = browser.get("/erase?scope=ana")
    assert "nothing was erased" in text_of(browser.press(page, "Erase for good", confirm="anna"))
    assert insights.find_turns(bridge, scope="ana")
    assert all(each in text_of(page) for each in ("1 search, with", "3 memory texts, with"))
    for said in ("Erased 1 search, 3 memory texts and 0 ratings.", "Erased. "):
        assert said in text_of(browser.press(page, "Erase for good", confirm="ana"))
    assert not insights.find_turns(bridge, scope="ana")


def test_users_text_stays_text_and_nothing_is_loaded_from_elsewhere(operator, browser, bridge):
    text = "\"'><script src=//elsewhere>{{ 7*7 }}\u202e"
    rater = operator.narrowed(rater=text, trust=0.5, scopes=["*"])
    search = {"query": text, "candidates": candidates({text: text}), "scope": text, "source": text}
    rater.rank(**search, turn=text)
    rater.ok("answers", target=text, answer=text)
    rater.ok("outcomes", target=text, verdict="stale", memory_ids=[text], reason=text, correction=text)
    bridge.outcome(rater.rank(**search)["id"], "missing", reason=f"{text}\ud800")
    for path in [
        "/",
        "/review",
        "/find",
        "/turn",
        "/user",
        "/users",
        "/memory",
        "/gaps",
        "/erase",
        "/access",
    ]:
        page = browser.get(path, params=dict.fromkeys(["scope", "source", "id", "q"], text))
        assert page.status_code == 200, path
        assert "&lt;script src=//elsewhere&gt;{{ 7*7 }}\\u202e" in page.text, path
        assert not re.search(r'<script|\u202e|(href|src|action)="(?!/\w|/["?]|#|data:)', page.text), path
        assert "default-src 'none'" in page.headers["content-security-policy"]
    checking = browser.press(browser.get("/review"), "Approve…")
    assert ("<script" in checking.text, "Check the correction" in checking.text) == (False, True)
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
    [(_, fields)] = Forms(browser.get("/review").text).buttons["Approve…"]
    assert fields["text"] == "Ana lives in Porto."


def test_a_client_that_cannot_be_used_is_refused_at_the_start(bridge):
    with pytest.raises(UnsupportedClientError):
        create_app(bridge, token=TOKEN, client=object())


def links(page):
    return {html.unescape(each) for each in re.findall(r'href="(/[^"]*)"', page.text)}


def test_a_link_opened_while_signed_out_leads_there_after_signing_in(operator):
    operator.rank(turn="t 1")
    browser = Client(operator.app)
    page = browser.press(browser.get("/turn?id=t+1"), "Sign in", token="mistyped")
    page = browser.press(page, "Sign in", token=TOKEN)
    assert (page.url.path, page.url.params["id"], page.status_code) == ("/turn", "t 1", 200)


def test_tiles_and_tabs_keep_the_filter(operator, browser):
    for scope, source, query in [("ana", "a", "First?"), ("ana", "b", "Second?"), ("ben", "b", "Third?")]:
        operator.rank(scope=scope, source=source, query=query)
    chosen = "scope=ana&source=b&since=2020-01-01"
    found = links(browser.get("/?scope=ana+&source=b&since=2020-01-01&until="))
    assert {f"/find?{chosen}", f"/gaps?{chosen}", f"/review?kind=correction&{chosen}"} <= found
    assert re.findall(r"\w+\?", text_of(browser.get(f"/find?{chosen}"))) == ["Second?"]
    assert "No turns match" in browser.get("/find?until=2020-01-01").text


def test_no_link_leads_nowhere_after_an_erasure(operator, browser):
    handbook = candidates({"hours": "We close at six.", "post": "Parcels go north."})
    for user in ("ana", "ben"):
        operator.rank(scope=user, user=user, turn="t1")
        operator.rank(scope="handbook", user=user, turn="t1", candidates=handbook)
    operator.ok("corrections", target="t1", user="ana", text="We close at five.", memory_ids=["hours"])
    operator.ok("outcomes", target="t1", user="ana", verdict=False, memory_ids=["post"])
    operator.rank(scope="handbook", user="ben", turn="t2", candidates=handbook)
    browser.press(browser.get("/erase?scope=ana"), "Erase for good", confirm="ana")
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(path := waiting.pop())
        page = browser.get(path)
        assert page.status_code == 200, path
        waiting |= {each for each in links(page) if "scope=" not in path or "kind=" not in each} - seen
    assert "/review?kind=withheld" in seen


def test_a_tenant_has_one_overview_and_a_list_of_its_users(operator):
    acme = operator.narrowed(rater="acme", scopes=["acme/*"], shared=["handbook"])
    for user in ("acme/ana", "acme/bob", "globex/cy"):
        operator.rank(scope="handbook", user=user)
    browser = acme.signed_in()
    for page in (browser.get("/"), browser.get("/?scope=acme/*"), operator.get("/?scope=acme/*")):
        assert "Searches2" in text_of(page)
    assert browser.get("/?scope=*").status_code == 403
    assert {each for each in links(browser.get("/users")) if "/user?" in each} == {
        "/user?scope=acme%2Fana",
        "/user?scope=acme%2Fbob",
    }
    assert "globex" not in browser.get("/find?q=g").text + browser.get("/find").text


def test_a_token_that_cannot_see_others_turns_is_told_why(operator):
    operator.rank(scope="handbook", user="ana", turn="t1")
    operator.narrowed(rater="ana", shared=["handbook"]).ok(
        "corrections", target="t1", text="No", memory_ids=["dog"]
    )
    browser = operator.narrowed(rater="editor", scopes=["handbook"]).signed_in()
    for path in ("/find", "/gaps", "/review"):
        assert "Other people's turns are hidden" in text_of(browser.get(path))
    assert "Not shown: 1 item" in text_of(browser.get("/review"))


def test_a_list_that_leaves_ratings_out_says_so_and_can_count_them_all(operator, browser, monkeypatch):
    monkeypatch.setattr(_reader, "NEWEST_OUTCOMES", 2)
    monkeypatch.setattr(_reader, "NEWEST_RECALLS", 2)
    monkeypatch.setattr(_reader, "NEWEST_SEARCHED", 2)
    operator.ok("outcomes", target=operator.rank(query="Zebra?")["id"], verdict=False, memory_ids=["dog"])
    for _ in range(3):
        operator.ok("outcomes", target=operator.rank(scope="ben")["id"], verdict=True)
    for path, says, whole in [
        ("/review?kind=harmful", "newest 2 ratings", FACTS["dog"]),
        ("/", "newest 2 searches", "Searches4"),
        ("/find?q=zebra", "newest 2 searches", "Zebra?"),
    ]:
        page = browser.get(path)
        assert (says in text_of(page), whole in text_of(page)) == (True, False), path
        [link] = [each for each in links(page) if "everything=" in each]
        assert whole in text_of(browser.get(link)), path


def test_a_day_with_no_turns_keeps_its_place_in_the_plot(operator, browser):
    for days in (3, 0):
        with mock.patch("time.time", return_value=time.time() - days * 86_400):
            operator.rank()
    assert re.findall(r"\d: (\d) turns?,", browser.get("/").text) == ["1", "0", "0", "1"]


def test_someone_known_only_as_a_rater_is_found_exported_and_erased(operator, browser, bridge):
    bridge.outcome(operator.rank(turn="t1")["id"], False, rater="zoe", reason="Zoe's own words")
    assert "/user?scope=zoe" in links(browser.get("/find?q=zoe"))
    assert {"/erase?scope=zoe", "/export?scope=zoe"} <= links(browser.get("/user?scope=zoe"))
    download = browser.get("/export?scope=zoe")
    assert "attachment" in download.headers["content-disposition"]
    assert [each["reason"] for each in download.json()["outcomes"]] == ["Zoe's own words"]
    browser.press(browser.get("/erase?scope=zoe"), "Erase for good", confirm="zoe")
    assert "own words" not in browser.get("/turn?id=t1").text


def test_erasing_spares_a_colleague_of_the_same_name_unless_that_is_ticked(operator, browser):
    operator.rank(scope="sam", user="sam")
    colleague = operator.narrowed(rater="sam", scopes=["*"], rights=["review"])
    colleague.ok(
        "outcomes", target=operator.rank(turn="t1", user="ana")["id"], verdict=False, reason="A note"
    )
    page = browser.get("/erase?scope=sam")
    assert "Also erase 1 note by a colleague" in text_of(page)
    for _ in range(2):
        browser.press(page, "Erase for good", confirm="sam")
        assert "A note" in browser.get("/turn?id=t1").text
    browser.press(page, "Erase for good", confirm="sam", staff="1")
    assert "A note" not in browser.get("/turn?id=t1").text


def test_the_erase_page_warns_of_a_shared_scope_and_of_a_reader(operator, browser, monkeypatch):
    for scope in ("ana", "handbook"):
        operator.rank(scope=scope, user="ana")
    pages = [browser.get(f"/erase?scope={scope}") for scope in ("handbook", "ana")]
    assert ["shared scope" in page.text for page in pages] == [True, False]
    monkeypatch.setattr(Bridge, "erase", mock.Mock(side_effect=ErasureDueError("", waits_for_reader=True)))
    assert "Erased, but a long read" in text_of(browser.press(pages[1], "Erase for good", confirm="ana"))


def test_unanswered_questions_are_counted_filtered_and_closed(operator, browser):
    for user, query in [("ana", "Reset my router?"), *[("ben", "Reset my password?")] * 9]:
        ranked = operator.rank(scope="handbook", user=user, query=query)
        operator.ok("answers", target=ranked["id"], answer="I don't know.")

    def listed(page):
        return re.findall(r"Reset my (\w+)\? (\d) answered with no memory", text_of(page))

    assert listed(browser.get("/gaps")) == [("password", "9"), ("router", "1")]
    assert listed(browser.get("/gaps?scope=ana")) == [("router", "1")]
    assert listed(browser.get("/gaps?until=2020-01-01")) == []
    editor = operator.narrowed(rater="editor", scopes=["handbook"], rights=["review"]).signed_in()
    page = editor.press(editor.get("/gaps"), "Close")
    assert listed(page) == [("router", "1")]
    assert len(listed(editor.press(page, "Undo"))) == 2
