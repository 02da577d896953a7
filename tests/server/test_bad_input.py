"""Bad input gets a clear refusal, and never a 500."""

import json

import pytest

from feedbackbridge.server._console.actions import _ACTIONS
from feedbackbridge.server._http import MAX_BODY, MAX_FORM

from .clients import candidates, code

TEXTS = [
    "",
    " ",
    "\x00",
    "%",
    "' OR 1=1 --",
    "💥" * 600,
    "-1",
    "9" * 5000,
    "0001-01-01",
    "9999-12-31T23:59:59-23:00",
]
VALUES = [
    *TEXTS,
    "\ud800",
    None,
    True,
    -1,
    10**400,
    1e308,
    float("nan"),
    [],
    [None],
    [[]],
    ["\ud800"],
    {"\ud800": 1},
]
BODIES = {
    "rank": {
        "query": "q",
        "candidates": candidates(),
        "scope": "ana",
        "k": 2,
        "turn": "t2",
        "user": "ana",
        "source": "s",
    },
    "outcomes": {
        "target": "t1",
        "verdict": "missing",
        "memory_ids": ["home"],
        "reason": "r",
        "correction": "c",
    },
    "answers": {"target": "t1", "answer": "a"},
    "followups": {"target": "t1", "followup": "f"},
    "corrections": {"target": "t1", "text": "t", "memory_ids": ["home"]},
    "retractions": {"id": "x"},
    "releases": {"memory_id": "home", "scope": "ana", "source": "default"},
    "dismissals": {"id": "x", "scope": "ana", "undo": False},
    "erasures": {"scope": "ben"},
    "tokens": {"rater": "ana", "trust": 0.5, "scopes": ["ana"], "shared": [], "turn": "t1", "expires_in": 5},
}
QUERIES = {
    "/v1/explanation": {"target": "t1"},
    "/v1/stats": {"scope": "ana", "source": "default", "since": "2020-01-01", "until": "2099-01-01"},
    "/v1/review": {"kind": "withheld", "scope": "ana", "source": "default", "after": None, "limit": 5},
    "/": {"scope": "ana", "source": "default", "since": "2020-01-01", "until": "2099-01-01"},
    "/review": {"kind": "harmful", "scope": "ana", "source": "default", "after": None},
    "/find": {"q": "Ana", "scope": "ana", "before": None},
    "/turn": {"id": "t1"},
    "/user": {"scope": "ana", "before": None},
    "/memory": {"id": "home", "scope": "ana", "source": "default"},
    "/gaps": {"scope": "ana", "source": "default"},
    "/erase": {"scope": "ana"},
    "/sign-in": {"token": None},
}
JSON = {"content-type": "application/json"}


@pytest.fixture(params=["operator", "tenant"])
def client(request, operator):
    chosen = operator if request.param == "operator" else operator.narrowed(rater="ana", scopes=["ana"])
    chosen.rank(turn="t1")
    with chosen:
        yield chosen


def one_changed(good, values):
    return [good | {name: value} for name in good for value in values]


def test_every_route_is_covered(operator):
    paths = set(operator.get("/openapi.json").json()["paths"]) - {"/healthz"}
    assert paths <= {*QUERIES, *(f"/v1/{route}" for route in BODIES)}


def test_any_value_in_any_field_of_a_body(client):
    bodies = [(route, body) for route, good in BODIES.items() for body in one_changed(good, VALUES)]
    candidate = {"id": "m", "text": "t", "score": 1, "owner": "ana"}
    bodies += [("rank", BODIES["rank"] | {"candidates": [each]}) for each in one_changed(candidate, VALUES)]
    for route, body in bodies:
        reply = client.post(f"/v1/{route}", content=json.dumps(body), headers=JSON)
        assert reply.status_code == 200 or 400 <= code(reply)[0] < 500, (route, body)
    # Whatever was stored can be shown.
    for path, query in QUERIES.items():
        assert client.get(path, params=present(query)).status_code == 200, path


def test_any_text_in_any_field_of_an_address(client):
    for path, good in QUERIES.items():
        for query in one_changed(good, TEXTS):
            assert client.get(path, params=present(query)).status_code < 500, (path, query)
        assert client.get(f"{path}?{next(iter(good))}=%ff%ed%a0%80").status_code < 500, path


def test_any_text_in_any_field_of_a_form(operator):
    operator.rank(turn="t1")
    good = {"target": "t1", "memory_id": "home", "verdict": "helpful", "text": "t", "scope": "ana"}
    with operator.signed_in() as browser:
        browser.follow_redirects = False
        for action in [*_ACTIONS, "unheard-of"]:
            every_field = [dict.fromkeys([*good, "item_id", "outcome_id", "back"], text) for text in TEXTS]
            for fields in [{}, good | {"item_id": "\x00"}, *every_field]:
                assert browser.act(action, **fields).status_code < 500, (action, fields)


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b"\xff\xfe{", b"[" * 100_000, b'{"k":' + b"9" * 5000 + b"}"],
    ids=range(7),
)
def test_a_body_that_is_no_json_object(operator, body):
    for headers in (JSON, {}):
        assert code(operator.post("/v1/rank", content=body, headers=headers)) == (422, "invalid_input")
    assert operator.post("/sign-in", content=body).status_code in (401, 422)


@pytest.mark.parametrize(
    ("body", "expected", "says"),
    [
        ({"verdict": "meh"}, (422, "invalid_verdict"), "Use helpful"),
        ({"verdict": 5}, (422, "invalid_verdict"), "outside -1..1"),
        ({"memory_ids": ["job"]}, (422, "memory_not_shown"), "was not shown"),
        ({"memory_id": "home"}, (422, "invalid_input"), "memory_id: There is no such field"),
        ({"target": "t9"}, (404, "unknown_target"), "t9"),
        ({"reason": "x" * 20_001}, (413, "limit_exceeded"), "20,000"),
        ({"memory_ids": ["x"] * 5001}, (413, "limit_exceeded"), "5000"),
    ],
)
def test_a_mistake_has_a_stable_code_and_names_its_cause(operator, body, expected, says):
    operator.rank(turn="t1")
    reply = operator.attempt("outcomes", **{"target": "t1", "verdict": "wrong"} | body)
    assert code(reply) == expected
    assert says in reply.json()["error"]["message"]


def test_a_wrong_address_or_method_has_a_code_too(operator):
    assert code(operator.get("/v1/nothing")) == (404, "unknown_route")
    assert code(operator.get("/v1/rank")) == (405, "wrong_method")
    assert "<h1>Not found" in operator.get("/nothing", headers={"accept": "text/html"}).text


def test_a_large_body_is_refused_whether_or_not_it_states_its_length(operator):
    for content in (b" " * (MAX_BODY + 1), iter([b" " * MAX_BODY, b" "])):
        assert code(operator.post("/v1/rank", content=content, headers=JSON)) == (413, "limit_exceeded")
    assert operator.post("/sign-in", content=b"x" * (MAX_FORM + 1)).status_code == 413


def present(query):
    return {name: value for name, value in query.items() if value is not None}
