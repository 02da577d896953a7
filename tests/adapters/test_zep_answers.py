"""`record_answers=True` with the installed Zep SDK, 3 or 4, against the stand-in."""

from importlib.metadata import version
from inspect import isawaitable

import pytest
import zep_cloud

from feedbackbridge import Bridge
from tests.signals.support import ANSWER, CORRECTION, FACTS, QUESTION, reactions, stored
from tests.support.zep import ZepStandIn

IS_3 = version("zep-cloud").startswith("3.")
Message = zep_cloud.Message if IS_3 else zep_cloud.AddMessage
EXCHANGE = [Message(role="user", content=QUESTION), Message(role="assistant", content=ANSWER)]


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("ZEP_API_URL", raising=False)
    with ZepStandIn() as started:
        for name in ("ana", "bob"):
            started.add(started.add_graph(user_id=name)["uuid"], FACTS.values())
        yield started


@pytest.fixture
def bridge(request, ledger_path):
    with Bridge(ledger_path, strict=True, record_answers=getattr(request, "param", True)) as opened:
        yield opened


def connect(bridge, server, kind=zep_cloud.Zep):
    return bridge.wrap(kind(base_url=f"{server.url}/api/{'v2' if IS_3 else 'v4'}", api_key="key"))


@pytest.mark.parametrize("kind", [zep_cloud.Zep, zep_cloud.AsyncZep])
async def test_messages_go_to_the_search_of_their_threads_user(bridge, server, kind):
    client = connect(bridge, server, kind)
    anas, bobs = [await bridge.asearch(client, QUESTION, scope=name) for name in ("ana", "bob")]
    for messages in (EXCHANGE, [{"role": "user", "content": CORRECTION}]):
        if isawaitable(added := client.thread.add_messages("ana", messages=messages)):
            await added
    assert (stored(bridge, anas), reactions(bridge, anas)) == ([FACTS["home"]], {"correction"})
    assert stored(bridge, bobs) is None
    assert len(server.received("/threads", "GET")) == 1


def test_remember_finds_the_search_by_the_users_id(bridge, server):
    client = connect(bridge, server)
    recall = bridge.search(client, QUESTION, scope="ana")
    bridge.remember(client, [{"role": each.role, "content": each.content} for each in EXCHANGE], scope="ana")
    assert stored(bridge, recall) == [FACTS["home"]]


def test_a_thread_whose_user_is_not_known_is_matched_to_nothing(bridge, server, caplog):
    client = connect(bridge, server)
    recall = bridge.search(client, QUESTION, scope="ana")
    client.thread.add_messages("nobody", messages=EXCHANGE)
    assert stored(bridge, recall) is None
    assert "whose thread" in caplog.text


def test_a_context_block_is_still_recorded(bridge, server):
    result = connect(bridge, server).thread.add_messages("ana", messages=EXCHANGE, return_context=True)
    assert [each.arm for each in bridge.explain(result).recalls] == ["observed"]


@pytest.mark.parametrize("bridge", [False], indirect=True)
def test_without_the_option_zep_is_asked_nothing(bridge, server):
    connect(bridge, server).thread.add_messages("ana", messages=EXCHANGE)
    assert [each.method for each in server.requests] == ["POST"]
