"""What a lesser token cannot do to a shared scope, to a staff member's verdict, or to a greater token."""

from types import SimpleNamespace

import pytest

from feedbackbridge import Bridge
from feedbackbridge.adapter import Adapter, Rank
from feedbackbridge.server import create_app
from tests.judge.support import AUSTIN, DENVER, DOG, HOME, Knows, outdated
from tests.ledger.helpers import assert_replays
from tests.support.service import TOKEN

from .clients import Client, Forms, code


def dated(*texts, **fields):
    return [
        {"id": text, "text": text, "created_at": f"{2020 + n}-01-01T00:00:00Z", **fields}
        for n, text in enumerate(texts)
    ]


@pytest.mark.parametrize(
    ("grant", "searched", "owner", "is_marked"),
    [
        ({"shared": ["handbook"]}, "handbook", "handbook", False),
        ({"scopes": ["acme/*"], "shared": ["handbook"]}, "acme/ana", "handbook", False),
        ({"scopes": ["*"], "trust": 0.5}, "handbook", "handbook", False),
        ({"shared": ["handbook"]}, "eve", "eve", True),
        ({"scopes": ["handbook"]}, "handbook", "handbook", True),
    ],
)
def test_a_made_up_memory_ends_another_only_where_its_sender_has_a_say(
    ledger_path, grant, searched, owner, is_marked
):
    with Bridge(ledger_path, strict=True, judge=Knows()) as bridge:
        operator = Client(create_app(bridge, token=TOKEN), TOKEN)
        eve = operator.narrowed(rater="eve", **grant)
        eve.rank(scope=searched, candidates=dated(AUSTIN, DOG, DENVER, owner=owner))
        bridge.flush()
        page = operator.rank(scope=owner, candidates=dated(AUSTIN, DOG))["items"]
    assert (outdated(AUSTIN) in [each["text"] for each in page]) == is_marked


@pytest.mark.parametrize("trust", [0.5, 1.0])
@pytest.mark.parametrize("named", [{"memory_ids": ["home"]}, {}], ids=["named", "implied"])
def test_a_staff_members_verdict_is_safe_from_a_user_of_the_same_name(bridge, operator, named, trust):
    user = operator.narrowed(rater="sam", shared=["handbook"], trust=trust)
    staff = operator.narrowed(rater="sam", scopes=["*"], rights=["review"])
    recall = user.rank(scope="handbook", k=1)["id"]
    verdict = staff.ok("outcomes", target=recall, verdict="wrong", **named)
    own = user.ok("outcomes", target=recall, verdict="helpful", **named)
    assert code(user.attempt("retractions", id=verdict["id"])) == (403, "forbidden")
    assert_replays(bridge)
    assert "home" not in operator.shown(scope="handbook", user="bob")
    user.ok("retractions", id=own["id"])
    staff.ok("outcomes", target=recall, verdict="helpful", **named)
    assert "home" in operator.shown(scope="handbook", user="bob")


@pytest.mark.parametrize("trust", [0.5, 1.0])
def test_a_token_cannot_end_one_that_it_could_not_have_made(operator, trust):
    maker = operator.narrowed(rater="web", scopes=["*"], rights=["tokens"], trust=trust)
    admin = operator.ok("tokens", rater="admin", scopes=["*"], rights=["review", "erase", "tokens"])
    app, user = operator.ok("tokens", rater="app", scopes=["*"]), operator.ok("tokens", rater="ana")
    statuses = [maker.delete(f"/v1/tokens/{each['id']}").status_code for each in (admin, app, user)]
    assert statuses == [403, 200 if trust == 1 else 403, 200]
    assert Client(operator.app, admin["token"]).get("/v1/tokens").status_code == 200


def test_a_users_name_alone_does_not_get_them_a_token_for_an_agents_scope(bridge, operator):
    class OfAnAgent(Adapter):
        name = "agents"

        def handlers(self):
            return {"search": self._search}

        def _search(self, call):
            yield Rank("Where?", (yield call), scope="handbook", no_users=["handbook"])

    bridge.wrap(SimpleNamespace(search=lambda: HOME), adapter=OfAnAgent()).search()
    assert code(operator.attempt("tokens", rater="handbook")) == (422, "invalid_input")
    operator.ok("tokens", rater="handbook", scopes=["handbook"])
    operator.ok("tokens", rater="handbook", turn="t1")


def test_a_kind_of_owner_does_not_widen_what_a_reviewer_may_audit(operator):
    browser = operator.narrowed(rater="rita", scopes=["a*"], rights=["review"]).signed_in()
    _, fields = Forms(browser.get("/audit").text).buttons["Sign out"][0]
    assert browser.post("/audit", data=fields | {"text": "agent_id=handbook"}).status_code == 403
