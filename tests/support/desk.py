"""A help desk whose every question has one right note, for tests of what a page holds."""

import random
from itertools import count

from feedbackbridge import Candidate, Reading

TOPICS = """parking badge printer payroll canteen laptop visa pension locker shuttle gym mentor overtime
    travel insurance archive podcast bicycle nursery library recycling heating rooftop postroom""".split()  # noqa: SIM905
_OWNERS = """Abara Bianchi Costa Dahl Eze Fujita Gomez Haddad Ivanov Jensen Kaya Lindqvist Mensah Novak Okoro
    Petrov Quist Rossi Silva Tanaka Ueda Varga Weber Yilmaz""".split()  # noqa: SIM905
NOTES = {topic: f"{owner} looks after {topic} matters" for topic, owner in zip(TOPICS, _OWNERS, strict=True)}
PAGE = 12
_turns = count()


def question(topic):
    return f"Who is in charge of {topic}?"


def answer(topic):
    return f"That is {NOTES[topic].split()[0]}."


def found(topic, place=None):
    """The vendor's results, with the right note among the first three unless `place` says otherwise."""
    order = random.Random(topic).sample([each for each in TOPICS if each != topic], len(TOPICS) - 1)
    order.insert(TOPICS.index(topic) % 3 if place is None else place, topic)
    return [Candidate(each, NOTES[each], 0.9 * 0.9**n) for n, each in enumerate(order)]


class Knows:
    """A judge that knows which texts each question needs."""

    def __init__(self, needs=()):
        self.needs = {question(topic): [NOTES[topic]] for topic in TOPICS} | dict(needs)

    def outdated(self, memories):
        return {}

    def read(self, question, shown, unshown, answer, followup):
        needed = self.needs.get(question, ())
        used, missed = ([n for n, text in enumerate(each) if text in needed] for each in (shown, unshown))
        return Reading(used=used, missed=missed)


def ask(bridge, query, candidates, *, user=None, scope="desk", k=PAGE, reply=None, **options):
    """Gives the ids on the page. `reply` is the answer to record, or a function that writes it from them."""
    with bridge.turn(f"turn {next(_turns)}", user=user) as turn:
        page = [each.id for each in bridge.rank(query, candidates, scope=scope, k=k, **options).items]
    if reply:
        bridge.record_answer(turn, reply(page) if callable(reply) else reply)
        bridge.flush()
    return page


def careful(topic):
    return lambda page: answer(topic) if topic in page else "Sorry, no idea."


def work(bridge, turns=96, reader=careful, users=(None,), place=None, **options):
    """Ordinary traffic. Gives each turn's topic and page."""
    served = []
    for n in range(turns):
        topic, user = TOPICS[n % len(TOPICS)], users[n // 5 % len(users)]
        page = ask(bridge, question(topic), found(topic, place), user=user, reply=reader(topic), **options)
        served.append((topic, page))
    return served


def pages(bridge, **options):
    """One page for each topic, with no answer."""
    return {topic: ask(bridge, question(topic), found(topic), **options) for topic in TOPICS}
