"""What the proxy makes of Mem0's routes. The upstreams are stand-ins, and no hosted service is called."""

import sqlite3
from contextlib import closing

import pytest

from feedbackbridge import Reading
from tests.support.mem0_rest import Mem0RestStandIn
from tests.support.postgres import postgres_url  # noqa: F401
from tests.support.standin import Reply, route

from .conftest import ADD, FEEDBACK, KEY, OTHER, REFUSED, ROTATED, SEARCH, eventually, headers, rows
from .moves import LISBON, NURSE, PORTO, Moves

WHERE, REFUNDS = "Ana lives where?", "Refunds take 30 days."
HANDBOOK = {"agent_id": "handbook"}


@pytest.fixture
def lisbon(platform):
    memory_id = platform.store(LISBON, user_id="ana")
    platform.store(NURSE, user_id="ana")
    return memory_id


@pytest.fixture
def withheld(caller, lisbon):
    assert caller.texts(WHERE, top_k=1) == [LISBON]
    caller.rate(lisbon, "VERY_NEGATIVE", feedback_reason="She moved.").raise_for_status()
    return lisbon


def test_a_search_keeps_unknown_fields_and_gains_its_recall_id(platform, caller, lisbon):
    platform.memories[lisbon]["novelty"] = {"é": [1, None]}
    reply = caller.search(WHERE, self=1, novelty={"a": None})
    recall_id = reply.headers["feedbackbridge-recall"]
    assert reply.json()["recall_id"] == recall_id
    assert reply.json()["results"][0]["novelty"] == {"é": [1, None]}
    [sent] = platform.received(SEARCH)
    assert sent.json == {"query": WHERE, "filters": {"user_id": "ana"}, "self": 1, "novelty": {"a": None}}
    assert caller.bridge.outcome(recall_id, "stale", memory_ids=[lisbon]).withheld == (lisbon,)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (SEARCH, {"filters": {"AND": [{"user_id": "ana"}]}, "top_k": 1}),
        (SEARCH, {"filters": {"user_id": "ana"}, "top_k": "1"}),
        (SEARCH, {"filters": {"user_id": "ana"}, "top_k": 1.0}),
        (SEARCH, {"filters": {"user_id": "ana"}, "top_k": None}),
        ("/v2/memories/search/", {"filters": {"user_id": "ana"}, "top_k": 1}),
        ("/v1/memories/search/", {"user_id": "ana", "top_k": 1}),
    ],
)
def test_each_search_route_fills_a_withheld_memory_s_place(caller, withheld, path, body):
    found = caller.post(path, json={"query": WHERE, **body}).raise_for_status().json()
    assert isinstance(found, dict) == (path == SEARCH)
    assert [hit["memory"] for hit in (found["results"] if path == SEARCH else found)] == [NURSE]


def test_a_search_is_recorded_just_after_its_reply_with_no_further_call(platform, start, lisbon, ledger_path):
    caller = start(platform.url, strict=False)
    recall_id = caller.search(WHERE).json()["recall_id"]
    with closing(sqlite3.connect(ledger_path)) as connection:
        eventually(lambda: connection.execute("SELECT id FROM fb_recalls").fetchall() == [(recall_id,)])
    caller.search(WHERE, user="ana", turn="1")
    assert caller.rate(lisbon, "POSITIVE", turn="1").headers["feedbackbridge-outcome"]


def test_listings_mark_what_is_withheld_and_writes_take_the_mark_off(platform, caller, withheld):
    listed = caller.post("/v3/memories/", json={"filters": {"user_id": "ana"}}).json()["results"]
    marked = caller.get(f"/v1/memories/{withheld}/").json()["memory"]
    assert [hit["memory"] for hit in listed] == [marked, NURSE] == [f"[withheld] {LISBON}", NURSE]
    caller.put(f"/v1/memories/{withheld}/", json={"text": marked}).raise_for_status()
    assert platform.received(method="PUT")[0].json == {"text": LISBON}


class TestFeedback:
    def test_it_is_the_owner_s_outcome_and_reaches_the_vendor_once(self, platform, caller, withheld):
        said = rows(caller.bridge, "SELECT rater, verdict, reason FROM fb_events")
        assert said == [("ana", "wrong", "She moved.")]
        assert [each.json["feedback"] for each in platform.received(FEEDBACK)] == ["VERY_NEGATIVE"]
        assert rows(caller.bridge, "SELECT * FROM fb_outbox") == []

    @pytest.mark.parametrize("later", [None, "POSITIVE"])
    def test_a_change_of_mind_brings_the_memory_back(self, caller, withheld, later):
        assert LISBON not in caller.texts(WHERE)
        caller.rate(withheld, later).raise_for_status()
        assert LISBON in caller.texts(WHERE)

    def test_one_that_the_vendor_refuses_is_no_outcome(self, platform, caller, lisbon):
        caller.search(WHERE)
        platform.fail(429, path=FEEDBACK, retry_after=7)
        reply = caller.rate(lisbon, "VERY_NEGATIVE")
        assert (reply.status_code, reply.headers["retry-after"]) == (429, "7")
        assert rows(caller.bridge, "SELECT * FROM fb_events") == []

    def test_one_on_a_memory_that_was_never_shown_only_reaches_the_vendor(self, platform, caller, lisbon):
        assert "feedbackbridge-outcome" not in caller.rate(lisbon, "POSITIVE").raise_for_status().headers
        assert lisbon in platform.ratings

    @pytest.mark.parametrize("tie", ["recall", "turn"])
    def test_it_can_be_tied_to_an_earlier_search(self, platform, caller, lisbon, tie):
        first = caller.search(WHERE, turn="message-1").json()["recall_id"]
        caller.search(WHERE, turn="message-2")
        reply = caller.rate(
            lisbon, "POSITIVE", **{"recall_id": first} if tie == "recall" else {"turn": "message-1"}
        )
        assert caller.bridge.receipt(reply.headers["feedbackbridge-outcome"]).recall_ids == (first,)
        assert platform.received(FEEDBACK)[0].json == {"memory_id": lisbon, "feedback": "POSITIVE"}

    @pytest.mark.parametrize(
        ("owner", "filters", "shared", "searcher"),
        [
            (HANDBOOK, HANDBOOK, (), None),
            (HANDBOOK, {"OR": [{"user_id": "ana"}, HANDBOOK]}, (), None),
            ({"user_id": "handbook"}, {"user_id": "handbook"}, ["handbook"], None),
            ({"user_id": "handbook"}, {"user_id": "handbook"}, (), "ben"),
            ({"user_id": "handbook"}, {"OR": [{"user_id": "ana"}, {"user_id": "handbook"}]}, (), None),
        ],
    )
    @pytest.mark.parametrize("rater", [None, "ana"])
    def test_no_number_of_calls_takes_a_shared_memory_from_others(
        self, platform, start, lisbon, owner, filters, shared, searcher, rater
    ):
        caller, refunds = start(platform.url, shared=shared), platform.store(REFUNDS, **owner)
        for _ in range(4):
            caller.search("Do refunds take long?", filters, user=searcher)
            assert caller.rate(refunds, "VERY_NEGATIVE", user=rater).headers["feedbackbridge-outcome"]
        assert rows(caller.bridge, "SELECT DISTINCT rater FROM fb_events") == [(rater or "(anonymous)",)]
        assert caller.texts("Do refunds take long?", filters, user="chloe", top_k=1) == [REFUNDS]

    def test_a_user_s_memory_is_their_own_beside_a_handbook(self, platform, caller, lisbon):
        platform.store(REFUNDS, **HANDBOOK)
        both = {"OR": [{"user_id": "ana"}, HANDBOOK]}
        caller.search(WHERE, both)
        caller.rate(lisbon, "VERY_NEGATIVE")
        assert LISBON not in caller.texts(WHERE, both)


class TestAdd:
    def test_its_messages_are_the_answer_only_where_that_is_asked_for(self, platform, start, caller, lisbon):
        for each, answers in ((start(platform.url), []), (caller, [("She lives in Lisbon.",)])):
            each.search(WHERE)
            each.add(WHERE, "She lives in Lisbon.").raise_for_status()
            assert rows(each.bridge, "SELECT answer FROM fb_signals") == answers

    def test_one_answer_covers_a_named_user_s_own_search_and_the_handbook_s(self, platform, caller, lisbon):
        platform.store(REFUNDS, **HANDBOOK)
        caller.search(WHERE, user="ana")
        caller.search(WHERE, HANDBOOK, user="ana")
        caller.add(WHERE, "In Lisbon.", user="ana")
        answered = "SELECT scope, user_id FROM fb_recalls JOIN fb_signals ON id = recall_id ORDER BY 1"
        assert rows(caller.bridge, answered) == [("ana", "ana"), ("handbook", "ana")]
        assert rows(caller.bridge, "SELECT * FROM fb_turn_states") == []

    def test_a_correction_in_the_chat_marks_what_it_denies(self, platform, start, lisbon):
        class Hears(Moves):
            def read(self, question, shown, unshown, answer, followup):
                return Reading(used=[0], reaction="correction", fact=PORTO) if followup else Reading(used=[0])

        caller = start(platform.url, judge=Hears(), record_answers=True)
        caller.search(WHERE)
        caller.add(WHERE, "She lives in Lisbon.")
        caller.add("No, I moved to Porto.", "Noted.")
        eventually(lambda: caller.texts(WHERE)[-1].endswith(f"] {LISBON}"))
        assert len(platform.received(ADD)) == 2, "Mem0 has the user's own message, and needs no more."

    def test_a_new_fact_is_judged_beside_its_neighbours_before_any_search(self, platform, start, lisbon):
        caller = start(platform.url, judge=Moves())
        body = {"messages": [{"role": "user", "content": PORTO}], "user_id": "ana", "infer": False}
        caller.post(ADD, json=body).raise_for_status()
        caller.bridge.flush()
        shown = caller.texts(WHERE)
        assert (PORTO in shown, shown[-1]) == (True, f"[outdated] {LISBON}")


@pytest.mark.parametrize(
    ("path", "batch", "left"),
    [
        ("/v1/memories/{}/", False, [(NURSE,)]),
        ("/v1/batch/", True, [(NURSE,)]),
        ("/v1/memories/?user_id=ana", False, []),
        ("/v2/entities/user/%61na/", False, []),
        ("/api/v1/orgs/organizations/org/projects/shop/", False, []),
    ],
)
def test_a_delete_erases(caller, lisbon, path, batch, left):
    caller.search(WHERE)
    body = {"memories": [{"memory_id": lisbon}]} if batch else None
    caller.request("DELETE", path.format(lisbon), json=body).raise_for_status()
    assert rows(caller.bridge, "SELECT text FROM fb_memories WHERE text IS NOT NULL") == left


class TestAccounts:
    """The stand-in shows every project the same memories, so only the proxy can keep them apart."""

    def test_a_verdict_outlasts_a_new_key_and_stays_in_its_project(self, platform, start, withheld):
        restarted = start(platform.url)
        assert LISBON not in restarted.texts(WHERE, key=ROTATED)
        assert LISBON in restarted.texts(WHERE, key=OTHER)
        assert LISBON in restarted.texts(WHERE, key=OTHER, org_id="org", project_id="shop")

    def test_another_account_cannot_rate_answer_or_erase(self, caller, lisbon):
        recall_id = caller.search(WHERE, user="ana", turn="1").json()["recall_id"]
        for tie in ({}, {"recall_id": recall_id}, {"turn": "1"}):
            caller.rate(lisbon, "VERY_NEGATIVE", key=OTHER, user="ana", **tie).raise_for_status()
        caller.add(WHERE, "She lives in Lisbon.", key=OTHER, user="ana").raise_for_status()
        caller.delete("/v2/entities/user/ana/", headers=headers(OTHER)).raise_for_status()
        assert rows(caller.bridge, "SELECT seq FROM fb_events WHERE kind = 'outcome'") == []
        assert rows(caller.bridge, "SELECT answer FROM fb_signals") == []
        assert rows(caller.bridge, "SELECT query, user_id FROM fb_recalls") == [(WHERE, "ana")]

    @pytest.mark.parametrize("key", [REFUSED, KEY], ids=["unknown", "revoked"])
    def test_a_refused_key_gets_the_vendor_s_refusal_and_leaves_no_trace(
        self, platform, caller, withheld, ledger_path, key
    ):
        def dump():
            caller.bridge.flush()
            with closing(sqlite3.connect(ledger_path)) as connection:
                return list(connection.iterdump())

        before = dump()
        del platform.projects[KEY]
        for reply in (
            caller.search(WHERE, key=key, user="ana", turn="1"),
            caller.rate(withheld, None, key=key),
            caller.add(WHERE, "In Lisbon.", key=key),
            caller.delete("/v1/memories/?user_id=ana", headers=headers(key)),
        ):
            assert (reply.status_code, reply.json()) == (401, {"detail": "Invalid API key"})
            assert reply.headers["www-authenticate"] == "Token"
        assert dump() == before

    def test_a_key_is_looked_up_once_and_is_neither_stored_nor_logged(
        self, platform, start, lisbon, tmp_path, caplog
    ):
        caller = start(platform.url)
        caplog.set_level("DEBUG", "feedbackbridge")
        platform.fail(503, path="/ping/")
        for _ in range(3):
            assert LISBON in caller.texts(WHERE)
        caller.rate(lisbon, "POSITIVE")
        assert len(platform.received("/ping/")) == 2
        assert len(rows(caller.bridge, "SELECT id FROM fb_recalls")) == 2
        assert "passed unread" in caplog.text
        assert KEY not in caplog.text
        assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.glob("ledger.db*"))


def test_the_vendor_s_replies_go_through_while_the_ledger_is_down(platform, start, lisbon, tmp_path):
    caller = start(
        platform.url, ledger=f"postgresql:///none?host={tmp_path}", strict=False, record_answers=True
    )
    assert caller.texts(WHERE, user="ana") == [LISBON, NURSE]
    assert caller.rate(lisbon, "POSITIVE").json()["feedback"] == "POSITIVE"
    assert caller.add(WHERE, "In Lisbon.").json()["status"] == "PENDING"
    assert caller.delete(f"/v1/memories/{lisbon}/").json() == {"message": "Memory deleted"}


@pytest.mark.parametrize("body", [{"results": [{"no": "id"}]}, {"new": "shape"}, "text", [1]], ids=repr)
def test_a_reply_that_cannot_be_ranked_goes_through(platform, start, body):
    caller = start(platform.url, strict=False)
    platform.fail(200, path=SEARCH, body=body)
    found = caller.search(WHERE).json()
    assert (found if not isinstance(found, dict) else {name: found[name] for name in body}) == body
    assert len(platform.received(SEARCH)) == 1


def test_a_rating_finds_its_search_on_postgres(platform, start, lisbon, postgres_url):  # noqa: F811
    caller = start(platform.url, ledger=postgres_url, record_answers=True)
    caller.search(WHERE)
    caller.add(WHERE, "In Lisbon.")
    caller.rate(lisbon, "VERY_NEGATIVE")
    assert LISBON not in caller.texts(WHERE)
    caller.rate(lisbon, None)
    assert LISBON in caller.texts(WHERE)


class SelfHosted(Mem0RestStandIn):
    explains = True

    def _dispatch(self, request):
        if request.headers.get("X-API-Key") not in (KEY, ROTATED):
            return Reply(401, {"detail": "Invalid API key."})
        return super()._dispatch(request)

    @route("POST", "/search")
    def search(self, request):
        if not self.explains:
            return super().search(request)
        return self.engine.search(**{name: each for name, each in request.json.items() if each is not None})


@pytest.mark.parametrize(("explains", "name"), [(True, None), (False, "office")])
def test_the_self_hosted_server(mem0, start, explains, name):
    def search(key=KEY, **more):
        body = {"query": WHERE, "filters": {"user_id": "ana"}, **more}
        return caller.post("/search", json=body, headers={"X-API-Key": key})

    def texts(reply):
        return [hit["memory"] for hit in reply.raise_for_status().json()["results"]]

    with SelfHosted(mem0) as server:
        server.explains, caller = explains, start(server.url, name=name)
        caller.headers = {"X-API-Key": KEY}
        for text in (LISBON, NURSE, "Quarterly VAT is due in April."):
            body = {"messages": [{"role": "user", "content": text}], "user_id": "ana"}
            caller.post("/memories", json=body).raise_for_status()
        first = search().json()
        assert [hit["memory"] for hit in first["results"]] == [LISBON, NURSE]
        caller.bridge.outcome(first["recall_id"], "stale", memory_ids=[first["results"][0]["id"]])
        assert texts(search(top_k=1)) == texts(search(top_k=None)) == [NURSE]
        assert search().json()["results"][0].keys() == first["results"][0].keys()
        # Only a name says that two keys open one account.
        assert (LISBON in texts(search(ROTATED))) == (name is None)
        assert search(REFUSED).status_code == 401
        assert f"[withheld] {LISBON}" in texts(caller.get("/memories?user_id=ana"))
        for key in (KEY, ROTATED):
            caller.delete("/memories?user_id=ana", headers={"X-API-Key": key}).raise_for_status()
        assert rows(caller.bridge, "SELECT text FROM fb_memories WHERE text IS NOT NULL") == []
