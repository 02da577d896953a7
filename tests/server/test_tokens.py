"""The service is closed by default, and a token decides what its holder is."""

import time
from unittest import mock

import jwt
import pytest

from feedbackbridge import InvalidInputError, insights
from feedbackbridge.server import _api, _console, make_token
from feedbackbridge.server._tokens import Signer
from tests.support.service import TOKEN

from .clients import Client, code

OPEN = {"/healthz", "/sign-in", "/console.css"}
# Read from the routers, so that a new route is tested without being listed.
GUARDED = [
    (method, route.path)
    for router in (_api.routes, _api.open_routes, _console.routes)
    for route in router.routes
    for method in route.methods - {"OPTIONS"}
    if route.path not in OPEN
]


def expired():
    with mock.patch("time.time", return_value=time.time() - 120):
        return make_token(TOKEN, rater="ana", expires_in=60)


def from_the_last_release():
    claims = {"rater": "sam", "trust": 1.0, "scopes": None, "shared": [], "turn": None, "makers": []}
    return Signer(TOKEN).seal("token", claims | {"exp": int(time.time()) + 60})


def claims_of(token):
    return jwt.decode(token, options={"verify_signature": False})


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        (lambda: None, (401, "missing_token")),
        (expired, (401, "expired_token")),
        (lambda: TOKEN[:-1], (401, "invalid_token")),
        (lambda: make_token("the-token-of-another-service", rater="ana"), (401, "invalid_token")),
        (lambda: jwt.encode(claims_of(make_token(TOKEN, rater="ana")), None, "none"), (401, "invalid_token")),
        (from_the_last_release, (401, "ended_token")),
        (lambda: make_token(TOKEN, rater="ana", turn="t1"), (403, "forbidden")),
    ],
    ids=[
        "missing",
        "expired",
        "mistyped",
        "another service's",
        "unsigned",
        "the last release's",
        "a thumb's",
    ],
)
def test_each_route_refuses_a_bad_token_before_reading_the_body(app, token, expected):
    client, cookie_holder = Client(app, token()), Client(app)
    cookie_holder.cookies.set("feedbackbridge_session", client.token or "")
    assert len(GUARDED) > 20
    for method, path in GUARDED:
        if (path, expected[0]) == ("/v1/outcomes", 403):
            continue
        reply = client.request(method, path, content=b"{not json")
        assert reply.status_code == expected[0], path
        if path.startswith("/v1/"):
            assert code(reply) == expected, path
        else:
            assert cookie_holder.request(method, path).status_code == 401, path
    assert Client(app).get("/sign-in", params={"token": client.token or "x"}).status_code == expected[0]


def test_a_console_session_does_not_open_the_json_routes(operator):
    assert code(operator.signed_in().attempt("erasures", scope="ana")) == (401, "missing_token")


def test_the_token_decides_the_rater_and_trust(operator, bridge):
    operator.rank(turn="t1")
    ben = operator.narrowed(rater="ben", trust=0.5, scopes=["*"])
    report = {"target": "t1", "verdict": "wrong", "memory_ids": ["home"]}
    for claim in ({"rater": "operator"}, {"trust": 1}):
        reply = ben.attempt("outcomes", **report, **claim)
        assert code(reply) == (422, "invalid_input")
        assert "The token decides this" in reply.text
    assert ben.ok("outcomes", **report)["withheld"] == []
    assert [each.rater for each in insights.find_turn(bridge, "t1").outcomes] == ["ben"]


def test_a_token_with_no_rights_undoes_only_its_own_outcomes(operator):
    operator.rank(turn="t1")
    withholding = operator.ok("outcomes", target="t1", verdict="wrong", memory_ids=["home"])
    [item] = operator.get("/v1/review?kind=withheld").json()["items"]
    ben = operator.narrowed(rater="ben", scopes=["*"])
    for route, body in {
        "retractions": {"id": withholding["id"]},
        "releases": {"memory_id": "home"},
        "dismissals": {"id": item["id"]},
        "erasures": {"scope": "ana"},
        "tokens": {"rater": "ana"},
    }.items():
        assert code(ben.attempt(route, **body)) == (403, "forbidden"), route
    assert "home" not in operator.shown()
    assert ben.ok("retractions", id=ben.ok("outcomes", target="t1", verdict=True)["id"])["retracted"]


@pytest.mark.parametrize(
    "wider",
    [
        {"scopes": ["globex/ben"]},
        {"scopes": ["acme*"]},
        {"scopes": ["handbook"]},
        {"shared": ["globex/ben"]},
        {"rater": "operator"},
        {"rater": "handbook"},
        {"scopes": ["*"]},
        {"rights": ["erase"]},
    ],
)
def test_a_token_cannot_pass_on_more_than_it_has(operator, wider):
    acme = operator.narrowed(rater="acme", scopes=["acme/*"], shared=["handbook"], rights=["tokens"])
    narrower = {"rater": "acme", "scopes": ["acme/ana"]}
    acme.ok("tokens", **narrower)
    assert code(acme.attempt("tokens", **narrower | wider)) == (403, "forbidden")


def test_a_token_passes_on_no_more_trust_or_time_than_it_has(operator):
    own = {"rater": "acme", "scopes": ["acme/*"]}
    acme = operator.narrowed(**own, trust=0.7, rights=["tokens"], expires_in=100)
    assert code(acme.attempt("tokens", **own, trust=0.8)) == (403, "forbidden")
    parent, child = claims_of(acme.token), claims_of(acme.narrowed(**own, expires_in=10**6).token)
    assert (child["grant"]["trust"], child["grant"]["rights"], child["exp"]) == (0.7, [], parent["exp"])


def test_a_token_with_only_a_rater_opens_that_person_s_scope_and_nothing_else(operator):
    operator.rank(turn="t1", user="ana")
    eve = operator.narrowed(rater="eve")
    assert code(eve.get("/v1/explanation?target=t1")) == (404, "unknown_target")
    assert code(eve.attempt("rank", query="q", candidates=[], scope="ana")) == (403, "forbidden")
    for route, body in {"erasures": {"scope": "eve"}, "tokens": {"rater": "eve"}}.items():
        assert code(eve.attempt(route, **body)) == (403, "forbidden")
    eve.ok("outcomes", target=eve.rank(scope="eve")["id"], verdict="wrong", memory_ids=["home"])
    assert eve.shown(scope="eve") == ["dog", "job"]


def test_a_reviewer_reviews_and_corrects_but_neither_erases_nor_makes_tokens(operator):
    operator.rank(turn="t1", user="ana")
    sam = operator.narrowed(rater="sam", scopes=["*"], rights=["review"])
    assert sam.ok("corrections", target="t1", text="Ana lives in Porto.")["withheld"] == ["home"]
    sam.ok("releases", memory_id="home")
    assert "home" in operator.shown(k=3)
    browser = sam.signed_in()
    refused = [
        sam.attempt("erasures", scope="ana"),
        sam.attempt("tokens", rater="sam"),
        sam.get("/v1/tokens"),
        sam.delete(f"/v1/tokens/{operator.ok('tokens', rater='ben')['id']}"),
        browser.get("/erase?scope=ana"),
        browser.act("erase", scope="ana", confirm="ana"),
    ]
    assert [reply.status_code for reply in refused] == [403] * len(refused)


@pytest.mark.parametrize("limited", [False, True])
def test_a_thumb_token_sends_a_thumb_on_its_turn_and_nothing_else(operator, bridge, limited):
    server = (
        operator.narrowed(rater="shop", scopes=["ana", "ben"], rights=["tokens"]) if limited else operator
    )
    recall = server.rank(turn="t1")
    server.rank(turn="t2")
    browser = server.narrowed(rater="ana", turn="t1")
    assert [claims_of(browser.token)["grant"][name] for name in ("trust", "scopes")] == [0.5, []]
    for more in (
        {"target": "t2"},
        {"verdict": "wrong"},
        {"verdict": -1},
        {"memory_ids": ["home"]},
        {"correction": "Ana lives on Mars."},
    ):
        assert code(browser.attempt("outcomes", **{"target": "t1", "verdict": False} | more)) == (
            403,
            "forbidden",
        )
    browser.ok("outcomes", target="t1", verdict=False, reason="Not true")
    browser.ok("outcomes", target="t1", verdict="helpful")
    outcomes = insights.find_turn(bridge, recall["id"]).outcomes
    assert [(each.rater, each.verdict) for each in outcomes if each.standing] == [("ana", "helpful")]


@pytest.mark.parametrize(
    "bad",
    [
        {"scopes": "ana"},
        {"scopes": []},
        {"scopes": ["a*b"]},
        {"trust": 2},
        {"shared": ["*"]},
        {"shared": ["a"], "scopes": ["*"]},
        {"rater": ""},
        {"rater": "*"},
        {"rights": ["admin"]},
        {"rights": ["review"], "trust": 0.5},
    ],
)
def test_make_token_refuses_what_it_could_misread(bad):
    with pytest.raises(InvalidInputError, match=next(iter(bad))):
        make_token(TOKEN, **{"rater": "ana"} | bad)


@pytest.mark.parametrize("limit", ["scopes", "shared"])
def test_a_thumb_token_refuses_a_limit_that_it_would_not_keep(operator, limit):
    acme = operator.narrowed(rater="acme", scopes=["acme/*"], rights=["tokens"])
    acme.rank(scope="acme/bob", turn="t1")
    reply = acme.attempt("tokens", rater="acme/ana", turn="t1", **{limit: ["acme/ana"]})
    assert code(reply) == (422, "invalid_input")


def test_a_thumb_reaches_a_turn_that_was_sent_with_its_rater_s_own_token(operator):
    sent = {user: operator.narrowed(rater=user).rank(scope=user, turn="t1")["id"] for user in ("ana", "ben")}
    for user, recall_id in sent.items():
        browser = operator.narrowed(rater=user, turn="t1")
        assert browser.ok("outcomes", target="t1", verdict=True)["recall_ids"] == [recall_id]
    stranger = operator.narrowed(rater="eve", turn="t1")
    assert code(stranger.attempt("outcomes", target="t1", verdict=True)) == (404, "unknown_target")
