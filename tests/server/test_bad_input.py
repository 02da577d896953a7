"""Bad input gets a clear refusal, and never a 500."""

import json
import tracemalloc
from urllib.parse import quote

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
    "answers": {"target": "t1", "user": None, "answer": "a"},
    "followups": {"target": "t1", "followup": "f"},
    "corrections": {"target": "t1", "text": "t", "memory_ids": ["home"], "scope": "ana"},
    "retractions": {"id": "x"},
    "releases": {"memory_id": "home", "scope": "ana", "source": "default"},
    "dismissals": {"id": "x", "scope": "ana", "undo": False},
    "erasures": {"scope": "ben", "staff": False, "dry_run": False},
    "tokens": {
        "rater": "ana",
        "trust": 1,
        "scopes": ["ana"],
        "shared": [],
        "rights": [],
        "turn": None,
        "expires_in": 5,
    },
}
QUERIES = {
    "/v1/explanation": {"target": "t1"},
    "/v1/stats": {"scope": "ana", "source": "default", "since": "2020-01-01", "until": "2099-01-01"},
    "/v1/review": {"kind": "withheld", "scope": "ana", "source": "default", "after": None, "limit": 5},
    "/v1/user-data": {"scope": "ana", "staff": False},
    "/v1/tokens": {"after": None, "limit": 5},
    "/": {"scope": "ana", "source": "default", "since": "2020-01-01", "until": "2099-01-01"},
    "/review": {"kind": "harmful", "scope": "ana", "source": "default", "after": None},
    "/find": {"q": "Ana", "scope": "ana", "source": None, "until": None, "before": None, "everything": 1},
    "/turn": {"id": "t1", "user": None, "back": None},
    "/users": {"after": None},
    "/access": {"after": None},
    "/export": {"scope": "ana"},
    "/user": {"scope": "ana", "before": None},
    "/memory": {"id": "home", "scope": "ana", "source": "default"},
    "/gaps": {"skip": 0, "since": "2020-01-01", "scope": "ana", "source": "default"},
    "/erase": {"scope": "ana"},
    "/sign-in": {"token": None},
}
JSON = {"content-type": "application/json"}


@pytest.fixture(params=["operator", "tenant"])
def client(request, operator):
    rights = ["review", "erase", "tokens"]
    chosen = operator if request.param == "operator" else operator.narrowed(rater="ana", rights=rights)
    chosen.rank(turn="t1")
    with chosen:
        yield chosen


def one_changed(good, values):
    return [good | {name: value} for name in good for value in values]


def test_every_route_is_covered(operator):
    paths = set(operator.get("/openapi.json").json()["paths"]) - {"/healthz", "/v1/tokens/{id}"}
    assert paths <= {*QUERIES, *(f"/v1/{route}" for route in BODIES)}


@pytest.mark.slow
def test_any_value_in_any_field_of_a_body(client):
    bodies = [(route, body) for route, good in BODIES.items() for body in one_changed(good, VALUES)]
    candidate = {"id": "m", "text": "t", "score": 1, "owner": "ana", "created_at": "2026-01-02T03:04:05Z"}
    bodies += [("rank", BODIES["rank"] | {"candidates": [each]}) for each in one_changed(candidate, VALUES)]
    for route, body in bodies:
        reply = client.post(f"/v1/{route}", content=json.dumps(body), headers=JSON)
        assert reply.status_code == 200 or 400 <= code(reply)[0] < 500, (route, body)
    # Whatever was stored can be shown.
    for path, query in QUERIES.items():
        assert client.get(path, params=present(query)).status_code == 200, path


@pytest.mark.slow
def test_any_text_in_any_field_of_an_address(client):
    for path, good in QUERIES.items():
        for query in one_changed(good, TEXTS):
            assert client.get(path, params=present(query)).status_code < 500, (path, query)
        assert client.get(f"{path}?{next(iter(good))}=%ff%ed%a0%80").status_code < 500, path
    for text in TEXTS:
        assert 400 <= client.delete(f"/v1/tokens/x{quote(text)}").status_code < 500


@pytest.mark.slow
def test_any_text_in_any_field_of_a_form(operator):
    operator.rank(turn="t1")
    good = {"target": "t1", "memory_id": "home", "verdict": "helpful", "text": "t", "scope": "ana"}
    with operator.signed_in() as browser:
        browser.follow_redirects = False
        for action in [
            *_ACTIONS,
            "../correct",
            "../access",
            "../audit",
            "unheard-of",
        ]:
            every_field = [
                dict.fromkeys(
                    [*good, "item_id", "outcome_id", "back", "id", "rater", "scopes", "focus", "gap"], text
                )
                for text in TEXTS
            ]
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


def unknown_fields(count):
    return json.dumps(dict.fromkeys(map(hex, range(count)), 0), separators=(",", ":"))


def ranking(candidates):
    return f'{{"query":"q","candidates":[{candidates}]}}'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "status", "says"),
    [
        (lambda: unknown_fields(700_000), 413, "over 100,000 fields"),
        (lambda: unknown_fields(90_000), 422, "query: Field required"),
        (lambda: ranking('{"id":"m",' + unknown_fields(90_000)[1:]), 422, "0.0x0: There is no such field"),
        (lambda: ranking("{}," * 2_500_000 + "{}"), 413, "over 100,000 fields"),
        (lambda: ranking('"\\\\",' * 1_500_000 + "0"), 413, "over 100,000 fields"),
        (lambda: ranking("[" * 50_000 + "]" * 50_000), 422, "nested too deeply"),
        (lambda: ranking("[" * 4_000_000 + "]" * 4_000_000), 413, "over 100,000 fields"),
    ],
    ids=["keys", "fewer keys", "a candidate's keys", "objects", "strings", "nesting", "more nesting"],
)
def test_a_body_of_very_many_values_is_refused_before_it_fills_the_memory(operator, body, status, says):
    content = body().encode()
    tracemalloc.start()
    try:
        reply = operator.post("/v1/rank", content=content, headers=JSON)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert reply.status_code == status
    assert says in reply.json()["error"]["message"]
    assert peak < 12 * MAX_BODY


def test_commas_and_quotes_inside_texts_do_not_count_as_values(operator):
    texts = {str(number): f'{number} "a, [b], {{c}}" \\' * 10 for number in range(5000)}
    assert len(operator.shown(candidates=candidates(texts))) == 2


def present(query):
    return {name: value for name, value in query.items() if value is not None}
