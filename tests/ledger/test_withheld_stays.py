"""What is withheld stays so when a delete goes unanswered, a reply is very long, or the ledger is away."""

import gzip
from contextlib import contextmanager

import pytest

from feedbackbridge import Bridge, Candidate, LedgerError
from feedbackbridge.adapter import Check, Forget
from feedbackbridge.testing import run_inline
from feedbackbridge_adapters._shared import deleting
from tests.fixtures import make_ledger_v2
from tests.support.notebook import Notebook, NotebookAdapter

from .helpers import Store, StoreAdapter, assert_replays, delete_memories, mentions, size, worker

FOUND = [Candidate("old", "Ana lives in Lisbon."), Candidate("dog", "Ana has a dog.")]


class Flaky(Store):
    """Its deletes time out, and do nothing, until it `works`."""

    works = False

    def remove(self, step):
        if not self.works:
            raise TimeoutError

    def list(self, owner):
        return self.search("", owner, None)


class Announcing(StoreAdapter):
    def handlers(self):
        def listing(call):
            found = yield call
            standing = yield Check([Candidate(key, text) for key, text, _ in found], call.get("owner"))
            return [each for place, each in enumerate(found) if place not in standing.withheld]

        return super().handlers() | {
            "remove": lambda call: deleting(call, "it", call.get("step")),
            "list": listing,
        }


def shown(bridge, found=FOUND, scope="ana"):
    return [each.id for each in bridge.rank("Where?", found, scope=scope).items]


def withhold(bridge):
    return bridge.outcome(bridge.rank("Where?", FOUND, scope="ana"), "wrong", memory_ids=["old"])


@pytest.fixture
def app(ledger_location):
    with Bridge(ledger_location, retention_days=None) as opened:
        yield opened


@contextmanager
def outage(bridge):
    def refuse(*arguments, **options):
        raise LedgerError("The ledger is down.")

    with pytest.MonkeyPatch.context() as patch:
        for method in ("read", "write", "append"):
            patch.setattr(bridge._ledger.database, method, refuse)
        yield


@pytest.mark.parametrize(
    "step",
    [Forget(["ana-0", "ana-1"]), Forget(scopes=["ana"]), Forget(everything=True)],
    ids=["ids", "scope", "all"],
)
def test_a_delete_that_timed_out_takes_the_texts_and_keeps_the_holds(bridge, step):
    vendor = Flaky(ana=["secret one", "secret two"], bob=["Bob cycles"])
    client = bridge.wrap(vendor, adapter=Announcing())
    with bridge.turn("m1", user="ana"):
        client.search("q" if step.memory_ids else "secret?", "ana")
    bridge.record_answer("m1", "secret two")
    receipt = bridge.outcome("m1", "wrong", memory_ids=["ana-0"], reason="secret")
    with pytest.raises(TimeoutError):
        client.remove(step)
    bridge.flush()
    assert mentions(bridge, "secret") == []
    assert_replays(bridge)
    assert [each[0] for each in client.search("q", "ana")] == ["ana-1"]
    bridge.retract(receipt)
    assert len(client.search("q", "ana")) == 2

    vendor.works = True
    client.remove(Forget(scopes=["ana"]))
    assert mentions(bridge, "'ana'") == []


def test_the_text_of_an_undone_correction_is_withheld_like_any_other(app):
    class Removing(NotebookAdapter):
        def handlers(self):
            return {**super().handlers(), "remove": Announcing().handlers()["remove"]}

    def texts():
        return [each.text for each in client.search("Where?", "ana")]

    vendor = Notebook()
    vendor.add("Ana lives in Lisbon.", "ana")
    vendor.remove = Flaky().remove
    client = app.wrap(vendor, adapter=Removing())
    fixed = app.correct(client.search("Where?", "ana"), "Ana lives in Oslo.", client=client)
    assert fixed.write == "written"
    app.retract(fixed)
    with outage(app):
        assert texts() == ["Ana lives in Lisbon."]
    with pytest.raises(TimeoutError):
        client.remove(Forget(scopes=["ana"]))
    app.flush()
    assert mentions(app, "Oslo") == []
    assert texts() == ["Ana lives in Lisbon."]


def test_a_delete_of_over_a_thousand_memories(bridge):
    found = [Candidate(f"m{n}", f"secret {n}") for n in range(1100)]
    bridge.rank("q", [*found, Candidate("kept", "kept")], scope="ana", k=3)
    delete_memories(bridge, "default", [each.id for each in found])
    assert (mentions(bridge, "secret"), size(bridge, "fb_memories")) == ([], 1)


@pytest.mark.parametrize("limit", [6000, 5500])
def test_a_reply_too_long_to_rank(app, limit):
    vendor = Store(ana=["false", *(f"fact {n}" for n in range(5200)), "False"])
    client = app.wrap(vendor, adapter=StoreAdapter())
    app.outcome(client.search("q", "ana"), "wrong", memory_ids=["ana-0"])
    assert client.search("q", "ana", limit) == vendor.memories[1:-1]


class TestAnOutage:
    def test_in_the_process_that_gave_the_verdict(self, app):
        withhold(app)
        with outage(app):
            assert shown(app) == ["dog"]
            assert shown(app, [Candidate("copy", "“Ana lives in Lisbon”")]) == []
            assert shown(app, [Candidate("old", "Ana lives in Porto.")]) == ["old"]
            assert shown(app, scope="ben") == ["old", "dog"]

    def test_in_one_that_started_since(self, bridge, ledger_location):
        withhold(bridge)
        with Bridge(ledger_location) as app, outage(app):
            assert shown(app) == ["dog"]

    def test_in_one_whose_search_has_seen_it(self, app, bridge):
        withhold(bridge)
        shown(app)
        with outage(app):
            assert shown(app) == ["dog"]

    def test_a_verdict_and_its_end_reach_one_that_searches_other_things(self, bridge, ledger_location):
        def during_an_outage():
            shown(app, scope="ben")
            with outage(app):
                return shown(app)

        with Bridge(ledger_location) as app, run_inline(app):
            withhold(bridge)
            assert during_an_outage() == ["dog"]
            bridge.release("old")
            assert during_an_outage() == ["old", "dog"]

    @pytest.mark.parametrize("how", ["retract", "release"])
    def test_what_this_process_has_let_go_comes_back(self, app, how):
        receipt = withhold(app)
        app.retract(receipt) if how == "retract" else app.release("old")
        with outage(app):
            assert shown(app) == ["old", "dog"]

    def test_finished_context(self, app):
        client = app.wrap(Flaky(ana=["false", "true"]), adapter=Announcing())
        app.outcome(client.search("q", "ana"), "wrong", memory_ids=["ana-0"])
        with outage(app):
            assert [each[1] for each in client.list("ana")] == ["true"]


@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["closed", "crashed", "format 2"])
def test_a_start_on_a_full_disk(ledger_path, ledger):
    if ledger == "format 2":
        ledger_path.write_bytes(gzip.decompress(make_ledger_v2.LEDGER.read_bytes()))
    else:
        worker("withhold_and_end", ledger_path, ledger).communicate(timeout=120)
    source = "notebook" if ledger == "format 2" else "default"
    assert worker("start_on_a_full_disk", ledger_path, source).communicate(timeout=120)[0] == "dog\n"
