"""A limited token reads and changes nothing of another tenant's, whatever ids it knows.

Every text of Globex's holds the word SECRET. Both tenants search one handbook.
"""

from types import SimpleNamespace
from typing import get_args

import pytest

from feedbackbridge import Candidate, insights
from feedbackbridge.server._schemas import ReviewKind
from tests.support.toy import dump

from .clients import candidates, code, text_of

RIGHTS = ["review", "erase", "tokens"]
HANDBOOK = {"hours": "We close at six.", "post": "Parcels go to the north depot."}
THEIRS = {"pin": "Ben's SECRET number is 7.", "pet": "Ben has a SECRET cat."}


@pytest.fixture
def acme(operator):
    return operator.narrowed(rater="acme", scopes=["acme/*"], shared=["handbook"], rights=RIGHTS)


@pytest.fixture
def theirs(operator):
    globex = operator.narrowed(rater="globex-SECRET", scopes=["globex/*"], shared=["handbook"])
    turn = {"turn": "t1", "user": "globex/ben", "query": "When do you close, SECRET?"}
    own = globex.rank(scope="globex/ben", candidates=candidates(THEIRS), **turn)
    shared = globex.rank(scope="handbook", candidates=candidates(HANDBOOK), **turn)
    globex.ok("outcomes", target=globex.rank(scope="globex/cy", source="SECRET")["id"], verdict=True)
    globex.ok("answers", target="t1", answer="SECRET: we close at six.")
    globex.ok("followups", target="t1", followup="No, that's wrong, you close at SECRET o'clock.")
    notes = {"reason": "A SECRET reason", "correction": "A SECRET fact"}
    withholding = globex.ok("outcomes", target=own["id"], verdict="wrong", memory_ids=["pin"])
    complaint = globex.ok("outcomes", target="t1", verdict="stale", memory_ids=["hours"], **notes)
    globex.ok("outcomes", target=shared["id"], verdict="missing", **notes)
    [item] = globex.get("/v1/review?kind=withheld&scope=globex/ben").json()["items"]
    ids = ["t1", own["turn"], own["id"], shared["id"], withholding["id"], complaint["id"]]
    return SimpleNamespace(client=globex, ids=ids, item=item["id"], turn=own["turn"])


@pytest.mark.slow
def test_their_ids_are_answered_as_ids_that_do_not_exist(acme, theirs, bridge):
    browser = acme.signed_in()

    def attempts(target):
        replies = [
            acme.attempt("outcomes", target=target, verdict="wrong", memory_ids=["pet"]),
            acme.attempt("answers", target=target, answer="Hello"),
            acme.attempt("followups", target=target, followup="Thanks!"),
            acme.attempt("corrections", target=target, text="Ben has no cat."),
            acme.attempt("retractions", id=target),
            acme.attempt("tokens", rater="acme", turn=target),
            acme.get("/v1/explanation", params={"target": target}),
            browser.get("/turn", params={"id": target}),
            *(
                browser.act(name, target=target, memory_id="pet", text="x", verdict="wrong")
                for name in ("rate", "withhold", "correct", "undo")
            ),
            browser.act("undo", outcome_id=target),
        ]
        return [(reply.status_code, text_of(reply)) for reply in replies]

    bridge.flush()
    before, unknown = dump(bridge), attempts("no-such-turn")
    assert {status for status, _ in unknown} == {404}
    for target in theirs.ids:
        assert attempts(target) == unknown, target
        assert "SECRET" not in browser.get("/find", params={"q": target}).text
    assert dump(bridge) == before


@pytest.mark.parametrize("scope", ["globex/ben", "handbook", "acme"])
def test_a_scope_that_is_not_its_own_is_refused(acme, theirs, bridge, scope):
    browser = acme.signed_in()
    bridge.flush()
    before = dump(bridge)
    replies = [
        acme.attempt("releases", memory_id="pin", scope=scope),
        acme.attempt("dismissals", id=theirs.item, scope=scope),
        acme.attempt("erasures", scope=scope),
        acme.attempt("rank", query="q", candidates=[], scope="acme/ana", user=scope),
        *(acme.get(path, params={"scope": scope}) for path in ("/v1/stats", "/v1/review", "/v1/user-data")),
        *(
            browser.get(path, params={"scope": scope})
            for path in ("/", "/review", "/find", "/user", "/gaps", "/erase", "/export")
        ),
        browser.get("/memory", params={"scope": scope, "id": "pin", "source": "default"}),
        browser.act("release", memory_id="pin", scope=scope),
        browser.act("dismiss", item_id=theirs.item, scope=scope),
        browser.act("erase", scope=scope, confirm=scope),
        browser.act("../audit", scope=scope),
    ]
    assert [reply.status_code for reply in replies] == [403] * len(replies)
    assert dump(bridge) == before


def test_leaving_the_scope_out_or_naming_its_own_reaches_nothing_of_theirs(acme, theirs, bridge):
    bridge.flush()
    before = dump(bridge)
    for scope, expected in ((None, 422), ("acme/ana", 404)):
        assert acme.attempt("releases", memory_id="pin", scope=scope).status_code == expected
        assert acme.attempt("dismissals", id=theirs.item, scope=scope).status_code == expected
    assert acme.get("/v1/stats").json()["recalls"] == 0
    for path in (
        "/",
        "/review",
        "/gaps",
        "/find",
        "/find?q=close",
        "/find?q=pin",
        "/find?q=globex/ben",
        "/v1/stats?scope=acme/ana",
        *(f"/v1/review?kind={kind}" for kind in get_args(ReviewKind)),
    ):
        assert "SECRET" not in acme.get(path).text
    assert acme.get("/memory?id=pin&source=default").status_code == 403
    assert dump(bridge) == before


@pytest.mark.parametrize(
    ("search", "status"),
    [
        ({"scope": "globex/ben"}, 403),
        ({"scope": "acme/ana", "candidates": candidates(THEIRS, owner="globex/ben")}, 403),
        ({"scope": "handbook"}, 422),
        ({"scope": None}, 422),
    ],
)
def test_it_ranks_only_as_one_of_its_users_and_only_what_it_may_search(acme, search, status):
    assert acme.attempt("rank", **{"query": "q", "candidates": []} | search).status_code == status


def test_tenants_with_the_same_turn_id_have_separate_turns(acme, theirs, operator, bridge):
    for turn in ("t1", theirs.turn, "t2"):
        ours = acme.rank(scope="acme/ana", turn=turn)
        assert acme.ok("outcomes", target=turn, verdict=True)["recall_ids"] == [ours["id"]]
    assert len(insights.find_turn(bridge, theirs.turn).recalls) == 2
    # Having taken an id first, it must not catch the answer that someone else reports under that id.
    for other in (theirs.client, operator):
        assert code(other.attempt("answers", target="t2", answer="SECRET")) == (404, "unknown_target")
    assert operator.ok("outcomes", target=ours["turn"], verdict=True)["recall_ids"] == [ours["id"]]


def test_a_user_s_token_reaches_their_turns_of_its_maker_and_no_others(acme):
    acme.rank(scope="acme/ana", turn="t1")
    acme.rank(scope="acme/bob", turn="t2")
    ana = acme.narrowed(rater="acme/ana", scopes=["acme/ana"], trust=0.5)
    assert ana.ok("outcomes", target="t1", verdict=True)["verdict"] == "helpful"
    assert code(ana.attempt("outcomes", target="t2", verdict=True)) == (404, "unknown_target")


def test_an_application_s_turn_is_seen_only_if_all_of_it_may_be(operator, bridge):
    acme = operator.narrowed(rater="acme", scopes=["acme/*"], shared=["handbook"])
    found, recalls = [Candidate("m", "A fact")], {}
    for other in ("handbook", "globex/ben"):
        with bridge.turn(other):
            recalls[other] = bridge.rank("q", found, scope="acme/ana")
            bridge.rank("q", found, scope=other)
    mixed = bridge.rank("q", [Candidate("m", "A fact", owner="globex/ben")], scope="acme/ana")
    nobodys = bridge.rank("q", found, scope="handbook")
    statuses = [
        acme.get("/v1/explanation", params={"target": target}).status_code
        for target in ("handbook", "globex/ben", recalls["globex/ben"].id, mixed.id, nobodys.id)
    ]
    assert statuses == [200, 404, 404, 404, 404]


def test_a_shared_memory_s_history_holds_nothing_of_theirs(acme, theirs, operator):
    operator.ok("outcomes", target=theirs.turn, verdict=False, memory_ids=["hours"], reason="A SECRET reason")
    search = {"scope": "handbook", "user": "acme/ana", "candidates": candidates(HANDBOOK)}
    target = acme.rank(query="When do you close?", **search)["id"]
    for path in (f"/v1/explanation?target={target}", f"/turn?id={target}"):
        assert "SECRET" in operator.get(path).text
        assert "We close at six." in acme.get(path).text
        assert "SECRET" not in acme.get(path).text


def test_owning_a_scope_does_not_open_the_turns_of_others_who_search_it(theirs, operator):
    editor = operator.narrowed(rater="editor", scopes=["handbook"])
    paths = ["/", "/v1/stats", "/gaps", "/find", "/find?q=close", "/user?scope=handbook"]
    paths += ["/memory?id=hours&scope=handbook&source=default"]
    paths += [f"{route}?kind={kind}" for route in ("/review", "/v1/review") for kind in get_args(ReviewKind)]
    for path in paths:
        reply = editor.get(path)
        assert reply.status_code == 200, path
        assert "SECRET" not in reply.text, path
    assert "SECRET" in operator.get("/gaps?scope=handbook").text


def test_a_handbook_s_reviewer_sees_its_searches_and_proposals_but_no_more_of_a_turn(operator):
    turn = {"turn": "t1", "user": "globex/ben", "query": "When do you close?"}
    own = operator.rank(scope="globex/ben", candidates=candidates(THEIRS), **turn)["id"]
    shared = operator.rank(scope="handbook", candidates=candidates(HANDBOOK), **turn)["id"]
    ben = operator.narrowed(rater="globex/ben", shared=["handbook"])
    ben.ok("answers", target="t1", answer="SECRET: we close at six.")
    ben.ok("followups", target="t1", followup="No, that's wrong, you close at SECRET o'clock.")
    ben.ok("outcomes", target="t1", verdict=False, reason="A SECRET reason")
    ben.ok("corrections", target="t1", text="We close at five.", memory_ids=["hours"])

    editor = operator.narrowed(rater="editor", scopes=["handbook"], rights=["review"])
    [item] = editor.get("/v1/review").json()["items"]
    assert (item["correction"], item["question"]) == ("We close at five.", "When do you close?")
    paths = ["/", "/gaps", "/find", "/find?q=close", "/user?scope=handbook", f"/turn?id={shared}"]
    paths += [f"{route}?kind={kind}" for route in ("/review", "/v1/review") for kind in get_args(ReviewKind)]
    for path in paths:
        reply = editor.get(path)
        assert (reply.status_code, "SECRET" in reply.text) == (200, False), path
    assert [editor.get(f"/turn?id={each}").status_code for each in ("t1", own)] == [404, 404]
    assert code(editor.attempt("answers", target=shared, answer="Hello")) == (403, "forbidden")
    fix = editor.ok("corrections", target=shared, text="We close at five.", memory_ids=["hours"])
    assert fix["withheld"] == ["hours"]


@pytest.mark.slow
@pytest.mark.parametrize(("trust", "first"), [(0, "hours"), (1, "post")])
def test_answers_count_for_as_much_as_the_token_s_trust(operator, bridge, trust, first):
    app = operator.narrowed(rater="app", scopes=["*"], trust=trust)
    found = candidates({"hours": HANDBOOK["hours"], "tea": "Tea is free.", "post": HANDBOOK["post"]})
    search = {"scope": "handbook", "candidates": found, "query": "What are the rules?", "k": 3}
    for number in range(100):
        app.ok("answers", target=app.rank(**search, user=f"user-{number}")["id"], answer=HANDBOOK["post"])
    bridge.flush()
    assert operator.shown(**search, user="ben")[0] == first


def test_it_cannot_withhold_or_bring_back_a_shared_memory(acme, operator):
    search = {"scope": "handbook", "user": "acme/ana", "candidates": candidates(HANDBOOK), "turn": "t1"}
    recall = acme.rank(**search, k=1)
    acme.rank(scope="acme/ana", turn="t1")
    assert acme.ok("outcomes", target=recall["id"], verdict="wrong")["withheld"] == []
    assert acme.ok("outcomes", target="t1", verdict="wrong", memory_ids=["hours", "dog"])["withheld"] == []
    assert (
        acme.ok("corrections", target="t1", text="We close at five.", memory_ids=["hours"])["withheld"] == []
    )
    assert acme.ok("outcomes", target="t1", verdict="wrong", memory_ids=["home"])["withheld"] == ["home"]

    withholding = operator.ok("outcomes", target=recall["id"], verdict="stale", memory_ids=["hours"])
    assert code(acme.attempt("retractions", id=withholding["id"])) == (403, "forbidden")
    acme.ok("outcomes", target="t1", verdict="stale", memory_ids=["dog"], correction=HANDBOOK["hours"])
    acme.ok("corrections", target="t1", text=HANDBOOK["hours"], memory_ids=[], scope="acme/ana")
    assert acme.shown(**search) == ["post"]


def search_both(acme, turn):
    acme.rank(scope="acme/ana", user="acme/ana", turn=turn)
    acme.rank(scope="handbook", user="acme/ana", turn=turn, candidates=candidates(HANDBOOK))


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("corrections", {"text": "Ana lives in Porto."}),
        ("outcomes", {"verdict": "stale", "correction": "Ana lives in Porto."}),
    ],
)
def test_it_corrects_its_own_memory_in_a_turn_that_also_searched_a_shared_scope(acme, route, body):
    search_both(acme, "t1")
    assert acme.ok(route, target="t1", memory_ids=["home"], **body)["withheld"] == ["home"]


@pytest.mark.parametrize(
    ("asked", "scope"),
    [
        ({"text": "Ana lives in Porto."}, "acme/ana"),
        ({"text": "Ana plays the cello."}, "acme/ana"),
        ({"text": "We close at five."}, None),
        ({"text": "Ana plays the cello.", "scope": "handbook"}, None),
        ({"text": "Ana plays the cello.", "scope": "acme/ana", "memory_ids": ["hours"]}, None),
    ],
)
def test_its_correction_takes_effect_only_where_all_that_it_touches_is_its_own(acme, asked, scope):
    search_both(acme, "t1")
    fix = acme.ok("corrections", target="t1", **asked)
    assert (fix["scope"], fix["needs_review"]) == (scope, scope is None)
    assert code(acme.attempt("corrections", target="t1", text="x", scope="globex/ben")) == (403, "forbidden")
    assert acme.shown(scope="handbook", user="acme/bob", candidates=candidates(HANDBOOK)) == ["hours", "post"]


def test_it_approves_a_new_fact_from_a_turn_that_also_searched_a_shared_scope(acme, operator):
    search_both(acme, "t1")
    app = operator.narrowed(rater="app", scopes=["acme/*"], shared=["handbook"], trust=0.5)
    assert app.ok("corrections", target="t1", text="Ana plays the cello.")["needs_review"]
    browser = acme.signed_in()
    page = text_of(browser.press(browser.press(browser.get("/review"), "Approve…"), "Save", scope="acme/ana"))
    assert "Corrected." in page
    assert acme.get("/v1/review?kind=correction&scope=acme/ana").json()["items"] == []


@pytest.mark.parametrize(("verdict", "trust"), [("helpful", 0.5), ("wrong", 1)])
def test_praise_that_passes_over_a_shared_memory_has_no_full_trust(acme, bridge, verdict, trust):
    found = candidates() + candidates(HANDBOOK, owner="handbook")
    recall = acme.rank(scope="acme/ana", candidates=found, k=5)
    acme.ok("outcomes", target=recall["id"], verdict=verdict, memory_ids=["home"])
    with bridge._ledger.read() as session:
        assert session.all("SELECT trust FROM fb_events") == [(trust,)]
