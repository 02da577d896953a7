import io
from importlib import metadata

import pytest

from feedbackbridge import Bridge, InvalidInputError, insights
from feedbackbridge.adapter import Rank
from tests.support.mem0_platform import Mem0Platform
from tests.support.toy import Toy, ToyAdapter, dump

from .traffic import DAY, RatedToy, RatedToyAdapter, ask, refused_rating


def results(checkup):
    return {check.name: (check.status, check.detail) for check in checkup}


def trial(bridge, client, adapter):
    checkup = insights.doctor(bridge, bridge.wrap(client, adapter=adapter), query="home", scope="ana")
    return checkup.ok, *results(checkup)["trial"]


def test_with_no_client_warnings_do_not_fail(either):
    ask(either)
    checkup = insights.doctor(either)
    assert checkup.ok
    assert {name: status for name, (status, _) in results(checkup).items()} == {
        "ledger": "ok",
        "ratings": "warning",
        "learning": "warning",
        "outbox": "ok",
        "sdks": "ok",
        "client": "skipped",
    }
    assert "s3cret" not in str(checkup)


@pytest.mark.external
def test_an_installed_sdk_is_named_with_its_version(bridge):
    assert f"mem0ai {metadata.version('mem0ai')}" in results(insights.doctor(bridge))["sdks"][1]


@pytest.mark.parametrize("version", ["0.0.20", "3.0.0"])
def test_an_sdk_outside_its_range_is_named(bridge, monkeypatch, version):
    real = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: version if name == "mem0ai" else real(name))
    status, detail = results(insights.doctor(bridge))["sdks"]
    assert status == "warning"
    assert detail.startswith(f"mem0ai {version} is not supported")


def test_the_trial_on_real_mem0_changes_neither_the_ledger_nor_the_vendor(bridge, mem0):
    for text in ("Ana lives in Lisbon", "Ana moved to Porto", "Ana likes tea"):
        mem0.add(text, user_id="ana", infer=False)
    before = dump(bridge), mem0.get_all(filters={"user_id": "ana"})
    for client in (mem0, bridge.wrap(mem0)):
        status, detail = results(insights.doctor(bridge, client, query="Where does Ana live?", scope="ana"))[
            "trial"
        ]
        assert status == "ok"
        assert "control it stayed first" in detail
    assert (dump(bridge), mem0.get_all(filters={"user_id": "ana"})) == before


def test_the_trial_forwards_nothing_and_vendor_settings_are_reported(bridge):
    vendor = RatedToy()
    vendor.warnings = ["Decay is on."]
    checkup = insights.doctor(bridge, bridge.wrap(vendor, adapter=RatedToyAdapter()), query="q", scope="ana")
    bridge.flush()
    assert results(checkup)["settings"] == ("warning", "Decay is on.")
    assert (checkup.ok, results(checkup)["trial"][0], vendor.ratings) == (True, "ok", [])


@pytest.mark.external
def test_memory_decay_is_found_and_hosted_mem0_gets_only_searches(bridge):
    import mem0

    with Mem0Platform() as server:
        server.decay = True
        for town in ("Lisbon", "Porto"):
            server.store(f"Ana lives in {town}", {}, user_id="ana")
        client = mem0.MemoryClient(api_key="m0-key", host=server.url)
        found = results(insights.doctor(bridge, client, query="Where does Ana live?", scope="ana"))
        assert all("search" in request.path for request in server.requests if request.method != "GET")
    assert "Memory Decay" in found["settings"][1]
    assert found["trial"][0] == "ok"


def test_the_trial_fails_when_a_rating_changes_nothing(bridge):
    class OnlyWatching(ToyAdapter):
        def _search(self, call):
            hits = yield call
            yield Rank(call.get("query"), self.read(hits), observe=True)
            return hits

    ok, status, detail = trial(bridge, Toy(), OnlyWatching())
    assert (ok, status) == (False, "failed")
    assert "still came first" in detail


def test_a_vendor_whose_order_drifts_gets_no_credit(bridge):
    class Drifting(Toy):
        def search(self, query, limit=4):
            self.memories = self.memories[1:]
            return self.memories[:limit]

    assert trial(bridge, Drifting(), ToyAdapter())[:2] == (True, "warning")


@pytest.mark.parametrize(("size", "status"), [(0, "warning"), (1, "ok")])
def test_the_trial_copes_with_few_results(bridge, size, status):
    assert trial(bridge, Toy(size), ToyAdapter())[1] == status


def test_a_vendor_error_or_an_unknown_client_fails(bridge):
    broken = Toy()
    broken.error = ConnectionError("no route")
    assert trial(bridge, broken, ToyAdapter()) == (
        False,
        "failed",
        "The search for 'home' raised ConnectionError: no route",
    )
    assert not insights.doctor(bridge, object()).ok
    with pytest.raises(InvalidInputError, match="both a query and a scope"):
        insights.doctor(bridge, broken, query="home")


def test_a_failed_entry_is_shown_and_can_be_retried(either):
    vendor, client = refused_rating(either)
    found = insights.outbox(either)
    [entry] = found.entries
    assert (found.counts, entry.memory_id, entry.verdict) == ({"toy": {"failed": 1}}, "m1", "helpful")
    assert results(insights.doctor(either))["outbox"][0] == "warning"
    vendor.refusing = False
    assert insights.retry_outbox(either, ids=[entry.id + 1]) == 0
    assert insights.retry_outbox(either, ids=[entry.id]) == 1
    either.flush()
    assert (vendor.ratings, insights.outbox(either).entries) == ([("m1", "helpful")], ())
    del client


def test_a_backlog_that_nobody_delivers_is_a_warning(ledger_path, clock):
    with Bridge(ledger_path, strict=True) as application:
        recall_id = application.recall_id(application.wrap(RatedToy(), adapter=RatedToyAdapter()).search("q"))
    with Bridge(ledger_path, strict=True) as bridge:
        insights.import_file(bridge, io.BytesIO(f"target,verdict,memory_ids\n{recall_id},1,m1".encode()))
        assert results(insights.doctor(bridge))["outbox"] == ("ok", "1 queued, 0 failed or in doubt.")
        clock.at += DAY
        assert "has waited 24 h" in results(insights.doctor(bridge))["outbox"][1]


def test_a_restore_sends_nothing_to_the_vendor_again(bridge, tmp_path):
    refused_rating(bridge)
    insights.export(bridge, tmp_path / "log.jsonl")
    with Bridge(tmp_path / "restored.db", strict=True) as restored:
        client = restored.wrap(RatedToy(), adapter=RatedToyAdapter())
        insights.import_file(restored, tmp_path / "log.jsonl")
        restored.flush()
        assert (client.ratings, insights.outbox(restored).counts) == ([], {})
