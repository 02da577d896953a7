"""Simulated traffic, and small recalls to rate by hand."""

import random
import time
from contextlib import suppress

from feedbackbridge import Candidate, UnknownTargetError, insights
from feedbackbridge.adapter import Failure, Invoke, Rank, Route
from tests.ledger.helpers import delete_memories
from tests.support.toy import Toy, ToyAdapter

DAY = 86_400
HOSTILE = "=HYPERLINK(1) <script>alert(1)</script> [bold red]x[/] \x1b[2J\x9b1m\x07 \u202e\x00\ud83d'\"; --"
PLACES = [
    Candidate("lisbon", "Ana lives in Lisbon", 0.9),
    Candidate("porto", "Ana moved to Porto", 0.8),
    Candidate("tea", "Ana likes green tea", 0.7),
    Candidate("cat", "Ana has a cat", 0.6),
]
MIXED = [
    *PLACES,
    Candidate("blank"),
    Candidate("twin", "ANA moved to Porto"),
    Candidate("shared", "Lunch is at noon", owner="team"),
    Candidate("shared-blank", owner="team"),
]


class Clock:
    """Starts at noon some weeks ago, and ticks each time it is read."""

    def __init__(self):
        self.at = (time.time() // DAY - 40.5) * DAY

    def now(self):
        self.at += 0.001
        return self.at


def ask(bridge, query="Where does Ana live?", *, scope="ana", k=3, candidates=PLACES, **options):
    return bridge.rank(query, candidates, scope=scope, k=k, **options)


def ids(recall):
    return [item.id for item in recall.items]


def simulate(bridge, *, turns, seed, gain, in_turns=True, recalls_per_turn=1):
    """The vendor puts the right memory third of four, and two are shown.

    With a `gain`, turns that show it go well more often. Without, chance alone decides.
    """
    chance = random.Random(seed)
    for number in range(turns):
        topic = chance.choice(["billing", "shipping", "passwords"])
        candidates = [Candidate(f"{topic}-{n}", f"Note {n} on {topic}", 1 - n / 10) for n in range(4)]
        if in_turns:
            with bridge.turn(target := f"turn-{seed}-{number}"):
                for _ in range(recalls_per_turn):
                    recall = ask(bridge, topic, candidates=candidates, k=2)
        else:
            target = recall = ask(bridge, topic, candidates=candidates, k=2)
        found = f"{topic}-2" in ids(recall)
        bridge.outcome(target, chance.random() < (0.85 if found else 0.35) if gain else chance.random() < 0.6)
        if gain and not found:
            bridge.outcome(target, "missing", memory_ids=[f"{topic}-2"], rater="operator")


def eventful(bridge):
    """Leaves a little of everything that a log can hold. Gives the queries that were asked."""
    with bridge.turn("msg-1", context={"trace": "t1"}) as turn:
        first = ask(bridge)
        turn.drop(ask(bridge, "never seen"))
        turn.add_id("answer-1")
        turn.annotate({"step": 4})
    bridge.outcome("answer-1", "helpful", memory_ids=["porto"], rater="ana")
    bridge.outcome(first, "stale", memory_ids=["lisbon"], reason="moved", correction="Ana lives in Porto")
    drinks = ask(bridge, "What does Ana drink?")
    bridge.outcome(drinks, -0.5, memory_ids=["porto"], trust=0.5, rater="guest")
    bridge.retract(bridge.outcome(drinks, "wrong", memory_ids=["tea"]))
    bridge.outcome(drinks, "wrong", memory_ids=["cat"], rater="kim", trust=1.0)
    bridge.release("cat")
    bridge.outcome(drinks, "unhelpful", rater="ana")
    bridge.outcome(drinks, "helpful", rater="ana")
    odd = [Candidate(HOSTILE, HOSTILE, None, owner="team", invalidated=True), Candidate("plain", "é", -2.5)]
    hostile = ask(bridge, HOSTILE, scope=HOSTILE, candidates=odd, source=HOSTILE)
    bridge.outcome(hostile, "wrong", memory_ids=[HOSTILE], rater=HOSTILE, reason=HOSTILE, correction=HOSTILE)
    bridge.outcome(hostile, "missing", reason=HOSTILE, correction=HOSTILE)
    bridge.outcome(hostile, "helpful", memory_ids=["plain"])
    return ["Where does Ana live?", "What does Ana drink?", "Something else"]


def answer(bridge, target, text, used):
    """Stores an answer as having used exactly these memories."""
    view = bridge._ledger.turn_view(getattr(target, "id", target))
    by_recall = {each.id: tuple(name for name in each.shown_ids if name in used) for each in view.recalls}
    bridge._ledger.store_answer(view, text, by_recall, read_by="words")


def follow_up(bridge, target, text, reaction="correction"):
    view = bridge._ledger.turn_view(getattr(target, "id", target))
    bridge._ledger.store_followup(view, text, reaction, read_by="words")


def signalled(bridge):
    with bridge.turn("msg-2", user="ana"):
        ask(
            bridge,
            "And where does she work?",
            candidates=[Candidate("office", "Ana works in Lisbon"), *PLACES],
        )
    answer(bridge, "msg-2", "In Lisbon.", ["office"])
    follow_up(bridge, "msg-2", "No, I moved.")


def suspect(bridge, memory_id):
    """Marks a memory as a suspected rewording of the one that was withheld first."""
    with bridge._ledger.write() as session:
        session.run(
            """INSERT INTO fb_facts (source, scope, memory_id, digest, seq, recall_id, kind)
               SELECT m.source, m.scope, m.memory_id, m.digest, h.seq, h.recall_id, 5
               FROM fb_memories m, fb_holds h
               WHERE m.memory_id = ? AND h.scope = m.scope ORDER BY h.seq LIMIT 1""",
            [memory_id],
        )


def notes_on(topic):
    return [Candidate(f"{topic}-{n}", f"Note {n} on {topic}", 1 - n / 10) for n in range(4)]


def learn_from_answers(bridge, turns=90):
    """Each answer uses the vendor's third memory, wherever that is shown."""
    for number in range(turns):
        topic = ("billing", "shipping", "passwords")[number % 3]
        answer(bridge, ask(bridge, topic, candidates=notes_on(topic), k=4), "See note 2.", [f"{topic}-2"])


def haphazard(bridge, seed):
    """Votes on shared and text-less memories, among retractions, releases, deletes, erasures and pruning."""
    chance = random.Random(seed)
    upkeep = [
        lambda: insights.resolve(bridge, lambda _: chance.choice([None, "done", "release"])),
        lambda: delete_memories(bridge, "default", [chance.choice(MIXED).id]),
        lambda: bridge.erase(scope=chance.choice(["ana", "bob", "team"])),
        lambda: bridge.prune(0),
    ]
    for number in range(1, 40):
        with bridge.turn(turn_id := f"turn-{number // 2}"):
            recall = ask(bridge, scope=chance.choice(["ana", "bob"]), candidates=chance.sample(MIXED, 6))
        for _ in range(chance.randrange(3)):
            with suppress(UnknownTargetError):
                receipt = bridge.outcome(
                    chance.choice([recall, turn_id]),
                    chance.choice(["helpful", "unhelpful", "wrong", "missing", 0.3]),
                    memory_ids=chance.choice([None, ids(recall)[-1:] or None]),
                    rater=chance.choice([None, "ana"]),
                    correction=chance.choice([None, "It changed"]),
                )
                if chance.random() < 0.2:
                    bridge.retract(receipt)
        if number % 4 == 0:
            upkeep[number // 4 % 4]()


class Refused(Exception):
    status_code = 400


class RatedToy(Toy):
    """A toy vendor with a feedback route."""

    def __init__(self, size=100):
        super().__init__(size)
        self.ratings, self.refusing, self.warnings = [], False, []

    def rate(self, memory_id, verdict):
        if self.refusing:
            raise Refused
        self.ratings.append((memory_id, verdict))


class RatedToyAdapter(ToyAdapter):
    def _search(self, call):
        hits = yield call
        route = Route(name="rate", rates="memory")
        shown = yield Rank(call.get("query"), self.read(hits), route=route)
        return [hits[index] for index in shown]

    def forward(self, client, delivery):
        yield Invoke(client.rate, delivery.memory_id, delivery.verdict)

    def failure(self, error):
        return Failure(400)

    def diagnose(self, client):
        return (yield Invoke(lambda: client.warnings))


def refused_rating(bridge):
    """Leaves one failed entry in the outbox, and gives the vendor and its wrapped client."""
    vendor = RatedToy()
    vendor.refusing = True
    client = bridge.wrap(vendor, adapter=RatedToyAdapter())
    bridge.outcome(client.search("anything"), "helpful", memory_ids=["m1"])
    bridge.flush()
    return vendor, client
