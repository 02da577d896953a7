"""A new method of an SDK must be looked at. Engines and older SDKs are checked in their own test files."""

import pytest
from letta_client import AsyncLetta, Letta
from mnemoverse import AsyncMnemoClient, MnemoClient
from supermemory import AsyncSupermemory, Supermemory
from zep_cloud import AsyncZep, Zep

from tests.support.sdk_methods import CLASSES, check_classified


@pytest.mark.parametrize(
    ("kinds", "section", "page"),
    [
        ((Zep, AsyncZep), "zep4", "zep"),
        ((Letta, AsyncLetta), "letta", "letta"),
        ((Supermemory, AsyncSupermemory), "supermemory", "supermemory"),
        ((MnemoClient, AsyncMnemoClient), "mnemoverse", "mnemoverse"),
    ],
)
def test_every_public_method_is_classified(kinds, section, page):
    for kind in kinds:
        check_classified(kind(api_key="unused"), section, page)


def test_a_new_method_fails_the_check_until_it_is_classified_and_on_the_page(monkeypatch):
    client = Zep(api_key="unused")
    monkeypatch.setattr(type(client.graph), "purge", lambda self: None, raising=False)
    with pytest.raises(AssertionError, match=r"sdk_methods\.toml: graph\.purge"):
        check_classified(client, "zep4", "zep")
    monkeypatch.setitem(CLASSES["zep4"], "deletes", "graph.purge " + CLASSES["zep4"]["deletes"])
    with pytest.raises(AssertionError, match=r"Passes by.*graph\.purge"):
        check_classified(client, "zep4", "zep")
