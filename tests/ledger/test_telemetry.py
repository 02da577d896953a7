import logging
import sys
from functools import cache
from types import SimpleNamespace

import pytest
from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from feedbackbridge import Bridge, Candidate, FeedbackBridgeError
from feedbackbridge._runtime import telemetry as _telemetry
from tests.support.toy import ask, order

from .helpers import Store, StoreAdapter

PRIVATE = "private-words"


@pytest.fixture(autouse=True)
def fresh(monkeypatch):
    for name in ("_api", "_counter"):
        monkeypatch.setattr(_telemetry, name, cache(getattr(_telemetry, name).__wrapped__))


@pytest.fixture
def otel(monkeypatch):
    """The real SDK, without taking the global providers, which can be set only once."""
    spans, reader, tracers = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: tracers)
    monkeypatch.setattr(metrics, "get_meter", MeterProvider([reader]).get_meter)
    return SimpleNamespace(spans=spans.get_finished_spans, metrics=reader.get_metrics_data)


def totals(otel):
    [scope] = otel.metrics().resource_metrics[0].scope_metrics
    return {each.name: sum(point.value for point in each.data.data_points) for each in scope.metrics}


def test_spans_and_counters(otel, ledger_path):
    with Bridge(ledger_path) as bridge:
        bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
        ask(bridge)
    ask(bridge)
    rank, outcome, _, failed = otel.spans()
    assert (rank.name, outcome.name) == ("feedbackbridge.rank", "feedbackbridge.outcome")
    assert (rank.attributes["feedbackbridge.candidates"], rank.attributes["feedbackbridge.shown"]) == (6, 3)
    assert outcome.attributes["feedbackbridge.verdict"] == "wrong"
    assert failed.attributes["error.type"] == "LedgerError"
    expected = {"recalls": 2, "outcomes": 1, "withheld": 1, "failures": 1}
    assert totals(otel) == {f"feedbackbridge.{name}": total for name, total in expected.items()}


def test_no_user_text_is_logged_or_exported(otel, ledger_location, caplog):
    def failing_embedder(query):
        raise RuntimeError(f"cannot embed {query}")

    caplog.set_level(logging.DEBUG, "feedbackbridge")
    with Bridge(ledger_location, embedder=failing_embedder) as bridge:
        with bridge.turn(PRIVATE):
            bridge.rank(PRIVATE, [Candidate(PRIVATE, PRIVATE)], scope=PRIVATE)
        bridge.outcome(PRIVATE, "wrong", rater=PRIVATE, reason=PRIVATE, correction=PRIVATE)
        with pytest.raises(FeedbackBridgeError):
            bridge.outcome(PRIVATE, "wrong", memory_ids=[f"{PRIVATE}-2"])
        client = bridge.wrap(Store(ana=[PRIVATE]), adapter=StoreAdapter())
        client.search(PRIVATE * 10_000, "ana")
        client.search([PRIVATE], "ana")
        bridge.erase(scope=PRIVATE)
    assert len(caplog.records) >= 2
    assert PRIVATE not in caplog.text
    assert PRIVATE not in "".join(each.to_json() for each in otel.spans()) + otel.metrics().to_json()


def test_a_failure_is_logged_once_and_counted_each_time(otel, ledger_path, caplog):
    with Bridge(ledger_path) as bridge:
        pass
    for _ in range(5):
        ask(bridge)
    assert [(each.name, each.levelname) for each in caplog.records] == [("feedbackbridge", "WARNING")]
    assert totals(otel) == {"feedbackbridge.failures": 5}


def test_it_works_without_opentelemetry(ledger_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry", None)
    with Bridge(ledger_path, strict=True) as bridge:
        bridge.outcome(ask(bridge).id, "wrong", memory_ids=["a"])
        assert order(ask(bridge)) == "bcd"
    assert _telemetry._api() is None
