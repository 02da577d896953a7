import io
from collections import Counter
from html.parser import HTMLParser

import pytest

from feedbackbridge import Bridge, insights

from .traffic import DAY, HOSTILE, ask, eventful, refused_rating, simulate


class Page(HTMLParser):
    def __init__(self, bridge, **options):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        insights.report(bridge, stream := io.StringIO(), **options)
        self.source = stream.getvalue()
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_an_empty_report_says_what_is_lacking(either):
    page = Page(either)
    assert "No recalls are recorded." in page.text
    assert "Nothing needs a look" in page.text
    assert not page.tags["svg"]


@pytest.mark.slow
def test_a_full_report_has_every_part(ledger_location, clock):
    with Bridge(ledger_location, strict=True, holdout=0.5) as bridge:
        for day in range(3):
            simulate(bridge, turns=35, seed=day, gain=True)
            clock.at += DAY
    with Bridge(ledger_location, strict=True) as bridge:
        eventful(bridge)
        refused_rating(bridge)
        page = Page(bridge)
        points = f"{insights.stats(bridge).comparison.difference * 100:+.1f} points"
    assert page.tags["polyline"] == 2
    for expected in (
        points,
        "Note 2 on billing",
        "Ana lives in Lisbon",
        "What changed for the model",
        "Ana lives in Porto",
        "Newest failures",
    ):
        assert expected in page.text
    assert "No question has gone unanswered" not in page.text


def test_users_text_stays_text_and_nothing_is_fetched(bridge):
    eventful(bridge)
    page = Page(bridge, title=HOSTILE, source=HOSTILE)
    assert page.text.count("<script>alert(1)</script>") > 8
    assert not page.tags.keys() & {"script", "link", "img", "a", "iframe", "form"}
    assert not page.attributes & {"src", "href", "style"}
    assert "url(" not in page.source
    assert all(line.isprintable() for line in page.source.split("\n"))


def test_a_stream_that_is_not_utf8_gets_character_references(bridge):
    insights.report(bridge, stream := io.TextIOWrapper(io.BytesIO(), "cp1252"), title="Zoë →")
    stream.flush()
    assert "Zo&#235; &#8594;" in stream.buffer.getvalue().decode()


@pytest.mark.parametrize(("days", "period"), [(0, "hour"), (3, "six hours"), (20, "day"), (800, "26 days")])
def test_the_plot_suits_its_period_to_the_span(bridge, clock, days, period):
    bridge.outcome(ask(bridge), True)
    clock.at += days * DAY
    bridge.outcome(ask(bridge), False)
    assert f"per {period} (UTC)" in Page(bridge).text
