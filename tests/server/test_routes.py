"""Each route does what its library call does."""

import time
from datetime import UTC, datetime, timedelta

import jsonschema
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from feedbackbridge import Bridge, ErasureDueError, InvalidInputError, LedgerError
from feedbackbridge.server import create_app
from tests.support.service import TOKEN

from .clients import FACTS, Client, candidates, code, text_of


def test_every_reply_of_a_whole_session_fits_the_description(ledger_location):
    with Bridge(ledger_location, strict=True) as bridge:
        client = Client(create_app(bridge, token=TOKEN), TOKEN)
        description, called = client.get("/openapi.json").json(), set()

        def call(method, path, token_id=None, **given):
            address = path.format(id=token_id)
            reply = client.request(method, address, **{"json" if method == "post" else "params": given})
            assert reply.status_code == 200, reply.text
            schema = description["paths"][path][method]["responses"]["200"]["content"]["application/json"]
            jsonschema.validate(reply.json(), schema["schema"] | {"components": description["components"]})
            called.add(path)
            return reply.json()

        search = {"query": "Where does Ana live?", "candidates": candidates(), "scope": "ana", "k": 2}
        ranked = call("post", "/v1/rank", **search, turn="t1", user="ana")
        assert [(item["id"], item["text"]) for item in ranked["items"]] == list(FACTS.items())[:2]
        assert call("post", "/v1/answers", target="t1", answer="You live in Lisbon.") == {"used": ["home"]}
        objection = "No, that's wrong. I moved to Porto."
        assert call("post", "/v1/followups", target="t1", followup=objection)["reaction"] == "correction"

        fix = call("post", "/v1/corrections", target="t1", text="Ana lives in Porto.")
        assert (fix["withheld"], client.shown()) == (["home"], ["dog", "job"])
        assert call("post", "/v1/retractions", id=fix["id"])["retracted"]
        assert "home" in client.shown()

        receipt = call("post", "/v1/outcomes", target=ranked["id"], verdict="wrong", memory_ids=["dog"])
        assert receipt["withheld"] == ["dog"]
        [explained] = call("get", "/v1/explanation", target=client.rank()["id"])["recalls"]
        assert [each["id"] for each in explained["candidates"] if each["withheld"]] == ["dog"]
        [item] = call("get", "/v1/review", kind="withheld")["items"]
        call("post", "/v1/dismissals", id=item["id"])
        assert call("get", "/v1/review", kind="withheld")["items"] == []
        call("post", "/v1/releases", memory_id="dog")
        assert "dog" in client.shown(k=3)

        assert call("get", "/v1/stats", scope="ana")["recalls"] == 5
        assert len(call("get", "/v1/user-data", scope="ana")["recalls"]) == 5
        assert call("post", "/v1/erasures", scope="ana", dry_run=True)["recalls"] == 5
        assert [call("post", "/v1/erasures", scope=name)["found"] for name in ("anna", "ana")] == [
            False,
            True,
        ]
        assert code(client.get("/v1/explanation?target=t1")) == (404, "unknown_target")
        made = call("post", "/v1/tokens", rater="ben")
        assert [each["id"] for each in call("get", "/v1/tokens")["items"]] == [made["id"]]
        call("delete", "/v1/tokens/{id}", made["id"])
        call("get", "/healthz")
        assert called == set(description["paths"])


def test_the_service_and_the_library_share_turns(operator, bridge):
    operator.rank(turn=42, scope=7)
    assert bridge.outcome("42", "stale", memory_ids=["home"]).withheld == ("home",)
    assert operator.shown(scope="7") == ["dog", "job"]


@pytest.mark.parametrize(
    ("verdict", "value"), [(True, 1), (False, -1), (0, 0), (1, 1), (-0.5, -0.5), ("like", 1)]
)
def test_a_verdict_keeps_its_type(operator, verdict, value):
    assert operator.ok("outcomes", target=operator.rank()["id"], verdict=verdict)["value"] == value


@pytest.mark.parametrize("limited", [False, True])
def test_user_says_whose_turn_is_meant_where_two_share_its_id(operator, limited):
    client = (
        operator.narrowed(rater="shop", scopes=["ana", "ben"], rights=["tokens"]) if limited else operator
    )
    ids = {user: client.rank(scope=user, user=user, turn="1")["id"] for user in ("ana", "ben")}
    unclear = client.attempt("outcomes", target="1", verdict=True)
    assert code(unclear) == (422, "invalid_input")
    assert "Send user too." in unclear.text
    for user, recall_id in ids.items():
        assert client.ok("outcomes", target="1", user=user, verdict=True)["recall_ids"] == [recall_id]
        assert client.ok("answers", target="1", user=user, answer="In Lisbon.")["used"] == ["home"]
        thumb = client.narrowed(rater=user, turn="1")
        assert thumb.ok("outcomes", target="1", verdict=False)["recall_ids"] == [recall_id]


def test_a_user_s_token_finds_their_own_turn_among_the_application_s_with_that_id(operator):
    ids = {user: operator.rank(scope=user, user=user, turn="1")["id"] for user in ("ana", "ben")}
    ana, eve = operator.narrowed(rater="ana"), operator.narrowed(rater="eve")
    assert ana.ok("outcomes", target="1", verdict=True)["recall_ids"] == [ids["ana"]]
    for more in ({}, {"user": "ben"}):
        assert code(eve.attempt("outcomes", target="1", verdict=True, **more)) == (404, "unknown_target")


def test_a_marked_memory_comes_back_with_its_prefix(operator):
    facts = {"old": "Parcels go to the north depot.", "same": "Parcels go to the north depot now."}
    found = candidates(facts | {"dog": FACTS["dog"]}, created_at="2026-01-02T03:04:05+01:00")
    operator.ok("outcomes", target=operator.rank(candidates=found)["id"], verdict="wrong", memory_ids=["old"])
    texts = [item["text"] for item in operator.rank(candidates=found)["items"]]
    assert texts == [FACTS["dog"], f"[disputed] {facts['same']}"]


def test_the_review_queue_comes_in_pages(operator):
    for scope in "abcde":
        operator.ok("outcomes", target=operator.rank(scope=scope)["id"], verdict="wrong", memory_ids=["home"])
    scopes, query = [], {"kind": "withheld", "limit": 2}
    while query.get("after", "") is not None:
        page = operator.get("/v1/review", params=query).json()
        scopes, query["after"] = scopes + [item["scope"] for item in page["items"]], page["next"]
    assert scopes == list("edcba")


def test_it_works_mounted_in_another_application(app):
    client = Client(Starlette(routes=[Mount("/tools/memory", app)]), TOKEN, "/tools/memory")
    client.rank(turn="t1")
    assert client.get("/openapi.json").json()["servers"] == [{"url": "/tools/memory"}]
    browser = client.signed_in()
    assert [cookie.path for cookie in browser.cookies.jar] == ["/tools/memory"]
    page = browser.press(browser.get("/turn?id=t1"), "Withhold")
    assert page.url.path == "/tools/memory/turn"
    assert "Withheld." in text_of(page)
    assert page.text.count('href="/') == page.text.count('href="/tools/memory/') > 5


def test_only_thumbs_may_come_from_another_origin(app, operator):
    asking = {"origin": "https://shop.example", "access-control-request-method": "POST"}
    allowed = Client(app).options("/v1/outcomes", headers=asking).headers
    assert allowed["access-control-allow-origin"] == "*"
    assert "access-control-allow-credentials" not in allowed
    assert Client(app).attempt("outcomes").headers["access-control-allow-origin"] == "*"
    assert "access-control-allow-origin" not in Client(app).options("/v1/rank", headers=asking).headers
    assert "access-control-allow-origin" not in operator.get("/v1/stats").headers


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (LedgerError("/srv/secret.db is locked"), (503, "ledger_unavailable")),
        (ErasureDueError("/srv/secret.db is read", waits_for_reader=True), (503, "erasure_due")),
        (KeyError("secret"), (500, "internal_error")),
    ],
)
def test_a_failure_has_a_code_and_its_details_go_only_to_the_log(
    operator, monkeypatch, caplog, error, expected
):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(Bridge, "outcome", fail)
    reply = operator.attempt("outcomes", target="t1", verdict=True)
    assert code(reply) == expected
    assert "secret" not in reply.text
    assert "secret" in caplog.text


@pytest.mark.parametrize("token", ["", " ", "two words", "clé", None, ["x"]])
def test_there_is_no_service_without_a_usable_token(bridge, token):
    with pytest.raises(InvalidInputError, match="operator's token"):
        create_app(bridge, token=token)


def test_a_time_with_no_zone_is_utc_wherever_the_service_runs(operator, monkeypatch):
    operator.rank()
    soon = (datetime.now(UTC) + timedelta(hours=1)).replace(tzinfo=None).isoformat()
    try:
        with monkeypatch.context() as tokyo:
            tokyo.setenv("TZ", "JST-9")
            time.tzset()
            found = [operator.get("/v1/stats", params={end: soon}).json() for end in ("since", "until")]
    finally:
        time.tzset()
    assert [each["recalls"] for each in found] == [0, 1]
