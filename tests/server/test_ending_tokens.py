"""Tokens are listed and ended through the ledger, so every service on it agrees."""

import io
import time
from unittest import mock

import pytest

from feedbackbridge import Bridge, LedgerError, insights
from feedbackbridge.server import create_app, make_token
from tests.support.service import TOKEN
from tests.support.toy import dump

from .clients import Client, code

ENDED = (401, "ended_token")


def raters(client, **query):
    return [each["rater"] for each in client.get("/v1/tokens", params=query).json()["items"]]


def end(client, rater):
    [found] = [each["id"] for each in client.get("/v1/tokens").json()["items"] if each["rater"] == rater]
    assert client.delete(f"/v1/tokens/{found}").status_code == 200


def test_ending_a_token_ends_its_sessions_and_offspring_in_another_service(ledger_location):
    with Bridge(ledger_location) as one, Bridge(ledger_location) as two:
        here, there = (Client(create_app(each, token=TOKEN), TOKEN) for each in (one, two))
        acme = there.narrowed(rater="acme", scopes=["acme/*"], rights=["tokens"])
        acme.rank(scope="acme/ana", turn="t1")
        ana, thumb = acme.narrowed(rater="acme/ana"), acme.narrowed(rater="acme/ana", turn="t1")
        ben, browser = there.narrowed(rater="ben"), acme.signed_in()
        assert (raters(here), raters(acme)) == (["ben", "acme/ana", "acme"], ["acme/ana"])

        end(here, "acme")
        for ended in (acme, ana, thumb):
            assert code(ended.attempt("outcomes", target="t1", verdict=True)) == ENDED
        assert browser.get("/find").status_code == 401
        assert Client(there.app).post("/sign-in", data={"token": acme.token}).status_code == 401
        assert ben.rank(scope="ben")["items"]
        assert raters(there) == ["ben"]


def test_a_tenant_ends_only_its_own_tokens_and_any_token_ends_itself(operator):
    acme = operator.narrowed(rater="acme", scopes=["acme/*"], rights=["tokens"])
    made = operator.ok("tokens", rater="ben")
    for unknown in (made["id"], "tk_0"):
        assert code(acme.delete(f"/v1/tokens/{unknown}")) == (404, "unknown_target")
    ben = Client(operator.app, made["token"])
    assert ben.delete(f"/v1/tokens/{made['id']}").status_code == 200
    assert code(ben.get("/v1/stats")) == ENDED


def test_a_token_signed_with_no_ledger_is_listed_from_its_first_use(operator):
    ana = Client(operator.app, make_token(TOKEN, rater="ana"))
    assert raters(operator) == []
    ana.rank()
    end(operator, "ana")
    assert code(ana.get("/v1/stats")) == ENDED


def test_the_list_comes_in_pages_and_leaves_out_what_an_earlier_operator_signed(operator, bridge):
    for rater in "abc":
        operator.ok("tokens", rater=rater)
    page = operator.get("/v1/tokens?limit=2").json()
    assert [each["rater"] for each in page["items"]] + raters(operator, after=page["next"]) == list("cba")
    assert raters(Client(create_app(bridge, token=TOKEN + "-new"), TOKEN + "-new")) == []


def test_signing_out_ends_that_session_and_no_other(operator, bridge):
    browser, other = operator.signed_in(), operator.signed_in()
    cookies = dict(browser.cookies)
    browser.press(browser.get("/find"), "Sign out")
    for app in (operator.app, create_app(bridge, token=TOKEN)):
        again = Client(app)
        again.cookies.update(cookies)
        assert again.get("/find").status_code == 401
    assert other.get("/find").status_code == 200


def test_while_the_ledger_is_down_a_token_only_ranks_unless_it_is_known_to_be_ended(operator, bridge):
    ana, ben = operator.narrowed(rater="ana"), operator.narrowed(rater="ben")
    end(operator, "ben")
    with mock.patch("feedbackbridge._ledger.tokens.find", side_effect=LedgerError("down")):
        assert ana.shown() == ["home", "dog"]
        assert code(ana.get("/v1/stats")) == (503, "ledger_unavailable")
        assert code(ben.attempt("rank", query="q", candidates=[], scope="ben")) == ENDED


def test_an_ended_token_stays_ended_in_a_restored_log_which_holds_no_secret(operator, bridge, tmp_path):
    ana, ben = operator.narrowed(rater="ana"), operator.narrowed(rater="ben")
    end(operator, "ana")
    insights.export(bridge, log := io.StringIO())
    assert not [each for each in (TOKEN, ben.token.split(".")[-1]) if each in log.getvalue()]
    with Bridge(tmp_path / "restored.db") as restored:
        insights.import_file(restored, io.BytesIO(log.getvalue().encode()))
        restored.rebuild()
        app = create_app(restored, token=TOKEN)
        assert [Client(app, each.token).get("/v1/stats").status_code for each in (ana, ben)] == [401, 200]


def test_erasing_a_user_takes_their_name_off_their_token_and_spares_a_colleague_s(operator, bridge):
    made = operator.ok("tokens", rater="Zacharias")
    assert "Zacharias" in str(dump(bridge))
    operator.ok("erasures", scope="Zacharias")
    assert "Zacharias" not in str(dump(bridge))
    assert operator.delete(f"/v1/tokens/{made['id']}").status_code == 200
    assert code(Client(operator.app, made["token"]).get("/v1/stats")) == ENDED
    operator.ok("tokens", rater="sam", scopes=["*"], rights=["review"])
    operator.ok("erasures", scope="sam")
    assert raters(operator) == ["sam"]


@pytest.mark.parametrize(("days", "kept"), [(29, True), (32, False)])
def test_pruning_removes_a_token_once_it_has_expired(operator, bridge, days, kept):
    made = operator.ok("tokens", rater="ana")
    with mock.patch("time.time", return_value=time.time() + days * 86_400):
        bridge.prune()
    assert (made["id"] in str(dump(bridge))) == kept
