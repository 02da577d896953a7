"""We are never the reason that a search fails."""

import pytest

from feedbackbridge._search.intercept import interception
from feedbackbridge.adapter import Candidate, Rank, Widen
from tests.support.toy import QUERY, Toy, ToyAdapter, ids


class VendorError(Exception):
    def __init__(self, status_code):
        super().__init__(f"the key sk-secret may not ask {QUERY}")
        self.status_code = status_code


class Capped(Toy):
    cap, status = 100, 400

    def search(self, query, limit=4):
        hits = super().search(query, limit)
        if limit > self.cap:
            raise VendorError(self.status)
        return hits


class OwnFlow(ToyAdapter):
    """Does not use `rerank`, and handles no error."""

    def _search(self, call):
        k = call.get("limit", 4)
        hits = yield call.replace(limit=(yield Widen(k)))
        shown = yield Rank(call.get("query"), [Candidate(each["id"], each["text"]) for each in hits], k=k)
        return [hits[n] for n in shown]


@pytest.fixture
def vendor(bridge):
    vendor = Capped()
    bridge.outcome(bridge.wrap(vendor, adapter=ToyAdapter()).search(QUERY), "wrong", memory_ids=["m0"])
    vendor.limits.clear()
    return vendor


@pytest.mark.parametrize("adapter", [ToyAdapter, OwnFlow])
@pytest.mark.parametrize("status", [400, 403, 422, 500, None])
async def test_the_callers_own_search_is_made_and_the_cap_remembered(bridge, vendor, caplog, adapter, status):
    vendor.cap, vendor.status = 20, status
    with bridge.turn("t"):
        hits = await bridge.wrap(vendor, adapter=adapter()).asearch(QUERY)
    assert ids(hits) == ["m1", "m2", "m3"]
    assert bridge.outcome("t", "helpful").recall_ids == (bridge.recall_id(hits),)
    assert ids(await bridge.wrap(vendor, adapter=adapter()).asearch(QUERY)) == ["m1", "m2", "m3"]
    assert vendor.limits == [30, 4, 4]
    assert "sent as given" in caplog.text
    assert "sk-secret" not in caplog.text


def test_after_each_rest_it_comes_closer_to_the_cap_and_notices_when_that_is_lifted(
    bridge, vendor, monkeypatch
):
    monkeypatch.setattr(interception, "REST_SECONDS", 0)
    vendor.cap, wrapped = 20, bridge.wrap(vendor, adapter=ToyAdapter())
    found = [ids(wrapped.search(QUERY)) for _ in range(6)]
    assert found[1] == ["m1", "m2", "m3", "m4"]
    assert 20 in vendor.limits
    vendor.cap = 100
    for _ in range(3):
        wrapped.search(QUERY)
    assert vendor.limits[-1] == 30


def test_a_refused_second_widening_is_remembered_too(bridge, vendor):
    wrapped = bridge.wrap(vendor, adapter=ToyAdapter())
    bridge.outcome(wrapped.search(QUERY, 29), "wrong", memory_ids=[f"m{n}" for n in range(1, 29)])
    vendor.cap, vendor.limits = 30, []
    bridge._parts.caps.clear()  # as in a new process
    wrapped = bridge.wrap(vendor, adapter=ToyAdapter())
    for _ in range(3):
        assert ids(wrapped.search(QUERY)) == ["m29"]
    assert vendor.limits == [30, 90, 30, 30]


@pytest.mark.parametrize("error", [VendorError(401), VendorError(429), ConnectionRefusedError()])
def test_what_would_fail_anyway_is_not_repeated(bridge, vendor, error):
    vendor.error = error
    with pytest.raises(type(error)) as raised:
        bridge.wrap(vendor, adapter=ToyAdapter()).search(QUERY)
    assert (raised.value, vendor.limits) == (error, [30])


def test_if_the_callers_own_search_fails_too_they_get_its_error_and_no_cap_is_kept(bridge, vendor):
    vendor.cap, wrapped = 0, bridge.wrap(vendor, adapter=ToyAdapter())
    with pytest.raises(VendorError) as raised:
        wrapped.search(QUERY)
    assert raised.value.__context__ is None
    vendor.cap = 100
    wrapped.search(QUERY)
    assert vendor.limits == [30, 4, 30]
