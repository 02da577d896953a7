"""Agent Skills: search ids, and outcomes sent on as Skill uses."""

import uuid

import pytest
from zep_cloud import AsyncZep, Zep

from feedbackbridge import Bridge, FeedbackBridgeError
from tests.support.zep import ZepStandIn

AGENT, QUERY = "agent", "How do I refund an order?"
TRACE = {"trace_uuid": "7b1d7a52-3f0e-4c57-9a3c-0d6f4e1b2c88"}


@pytest.fixture
def server():
    with ZepStandIn() as started:
        yield started


@pytest.fixture
def skills(server):
    return server.add(AGENT, [f"skill {n}" for n in range(45)], "skills")


def connect(bridge, server, client_type=Zep, key="key"):
    return bridge.wrap(client_type(base_url=f"{server.url}/api/v4", api_key=key), name="zep")


@pytest.fixture
def zep(server, bridge):
    return connect(bridge, server)


def search(bridge, zep, context=TRACE, **options):
    with bridge.turn(context=context):
        return zep.agent.skill.search(AGENT, query=QUERY, **options)


def outcomes(server):
    return [(use["skill_uuid"], use["outcomes"]) for use in server.uses.values()]


def settled(bridge, receipt):
    bridge.flush()
    return bridge.receipt(receipt).forwarding["zep"]


@pytest.mark.parametrize(
    ("verdict", "sent"),
    [
        ("helpful", "succeeded"),
        (0.4, "partial"),
        ("unhelpful", "failed"),
        ("stale", "failed"),
        (0, "unknown"),
    ],
)
def test_a_named_outcome_becomes_a_use(bridge, server, zep, skills, verdict, sent):
    page = search(bridge, zep)
    assert settled(bridge, bridge.outcome(page, verdict, memory_ids=skills[1:2], reason="private")) == "sent"
    assert outcomes(server) == [(skills[1], [sent])]
    [request] = server.received("/uses")
    assert (
        request.json
        == {"search_id": page.response.search_id, "usage": "used", "outcome": {"outcome": sent}} | TRACE
    )
    assert uuid.UUID(request.headers["Idempotency-Key"])


async def test_an_async_client_forwards(bridge, server, skills):
    zep = connect(bridge, server, AsyncZep)
    async with bridge.turn("message", context={"trace_uuid": uuid.UUID(TRACE["trace_uuid"])}):
        await zep.agent.skill.search(AGENT, query=QUERY)
    await bridge.aoutcome("message", "helpful", memory_ids=skills[:1])
    await bridge.aflush()
    assert outcomes(server) == [(skills[0], ["succeeded"])]


@pytest.mark.parametrize("rated", [False, True])
def test_every_page_has_a_search_id_that_serves_all_of_its_skills(bridge, server, zep, skills, rated):
    if rated:
        bridge.outcome(search(bridge, zep, {}), "wrong", memory_ids=skills[:1])
    with bridge.turn(context=TRACE):
        pages = list(zep.agent.skill.search(AGENT, query=QUERY, page_size=7).iter_pages())
    assert [hit.uuid_ for page in pages for hit in page.items] == skills[rated:]
    for page in pages:
        ends = {page.items[0].uuid_, page.items[-1].uuid_}
        assert settled(bridge, bridge.outcome(page, "helpful", memory_ids=ends)) == "sent"
        sent = server.received("/uses")[-len(ends) :]
        assert {each.json["search_id"] for each in sent} == {page.response.search_id}


def test_a_wholly_withheld_page_of_zeps_is_passed_over(bridge, zep, skills):
    bridge.outcome(search(bridge, zep, {}, page_size=20), "wrong", memory_ids=skills[:20])
    page = search(bridge, zep)
    assert [hit.uuid_ for hit in page] == skills[20:]
    assert settled(bridge, bridge.outcome(page, "helpful", memory_ids=skills[20:21])) == "sent"


def test_nothing_is_sent_without_a_trace_or_a_named_skill(bridge, server, zep, skills):
    assert (
        settled(bridge, bridge.outcome(search(bridge, zep, {}), "helpful", memory_ids=skills[:1]))
        == "unsupported"
    )
    assert settled(bridge, bridge.outcome(search(bridge, zep), "unhelpful")) == "unsupported"
    bridge.outcome(search(bridge, zep), "missing", memory_ids=skills[-1:])
    bridge.flush()
    assert not server.received("/uses")


def test_the_trace_may_be_given_after_the_search(bridge, server, zep, skills):
    with bridge.turn("message") as turn:
        zep.agent.skill.search(AGENT, query=QUERY)
    turn.annotate(TRACE)
    assert settled(bridge, bridge.outcome("message", "helpful", memory_ids=skills[:1])) == "sent"


def test_a_changed_vote_goes_to_the_same_use_and_a_retraction_cannot_be_sent(bridge, server, zep, skills):
    page = search(bridge, zep)
    for verdict in "helpful", "helpful", "unhelpful":
        assert settled(bridge, receipt := bridge.outcome(page, verdict, memory_ids=skills[:1])) == "sent"
    assert settled(bridge, bridge.retract(receipt)) == "unsupported"
    other = search(bridge, zep, {"trace_uuid": str(uuid.uuid4())})
    settled(bridge, bridge.outcome(other, "helpful", memory_ids=[other.items[0].uuid_]))
    assert outcomes(server) == [(skills[0], ["succeeded", "failed"]), (other.items[0].uuid_, ["succeeded"])]


def test_an_account_outside_the_closed_release_fails_once_and_still_learns(bridge, server, zep, skills):
    server.fail(403, path="/uses", times=5)
    assert settled(bridge, bridge.outcome(search(bridge, zep), "wrong", memory_ids=skills[:1])) == "failed"
    assert len(server.received("/uses")) == 1
    assert skills[0] not in [hit.uuid_ for hit in search(bridge, zep).items]


def test_a_use_applies_once_through_429_503_an_outage_and_a_restart(ledger_path, server, skills):
    server.fail(429, path="/uses", retry_after=0)
    server.fail(503, path="/uses", applied=True)
    server.fail(None, path="/uses", times=1000)
    with Bridge(ledger_path, strict=True) as first:
        receipt = first.outcome(search(first, connect(first, server)), "helpful", memory_ids=skills[:1])
        for _ in range(100):
            if len(server.received("/uses")) < 3:
                first.flush(timeout=0.3)
        server.stop()
    server.recover()
    server.start()
    with Bridge(ledger_path, strict=True) as second:
        connect(second, server, key="another project's")
        second.flush(timeout=0.2)
        assert second.receipt(receipt).forwarding == {"zep": "queued"}
        connect(second, server)
        assert settled(second, receipt) == "sent"
    attempts = server.received("/uses")
    assert [each.status for each in (*attempts[:3], attempts[-1])] == [429, 503, None, 200]
    assert len({each.headers["Idempotency-Key"] for each in attempts}) == 1
    assert outcomes(server) == [(skills[0], ["succeeded"])]


def test_a_verdict_on_agent_context_reaches_the_search_until_a_new_version(bridge, server, zep, skills):
    with bridge.turn(context=TRACE):
        context = zep.agent.get_context(AGENT, objective=QUERY)
    assert settled(bridge, bridge.outcome(context, "wrong", memory_ids=skills[:1])) == "unsupported"
    assert search(bridge, zep).items[0].uuid_ == skills[1]
    server.items[AGENT, "skills"][0]["version"] = 2
    assert search(bridge, zep).items[0].uuid_ == skills[0]


def test_an_agents_context_loses_a_withheld_skill(bridge, server, zep, skills):
    context = zep.agent.get_context(AGENT)
    assert context.context == "skill 0\nskill 1"
    bridge.outcome(context, "wrong", memory_ids=skills[:1])
    context = zep.agent.get_context(AGENT)
    assert (context.context, [each.skill_uuid for each in context.snapshot]) == ("skill 1", skills[1:2])
    assert zep.agent.get_context(AGENT, max_characters=3).context == ""
    server.fail(503, path="/versions/1")
    context = zep.agent.get_context(AGENT)
    assert (context.context, context.truncated) == ("", True)


def test_deleting_an_agent_erases_its_scope(bridge, zep, skills):
    page = search(bridge, zep)
    zep.agent.delete(AGENT, expected_revision=1)
    with pytest.raises(FeedbackBridgeError):
        bridge.explain(page)
