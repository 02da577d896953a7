"""The demo's made-up online shop: its handbook, and two weeks of traffic at its assistant.

The store, the model and the customers are all simulated. What the bridge makes of them is real.
The texts are model-written and model-labelled.
"""

import random
import re
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any
from unittest import mock

from .._model.values import Candidate
from ..adapter import Adapter, Call, Flow, Handler, Invoke, Listing, Message, rerank
from ..bridge import Bridge

HANDBOOK = "handbook"
DAYS = 14
# Each article, with the ways in which customers ask for it.
ARTICLES = {
    "Refunds reach the original card within five working days.": (
        "When do I get my money back?",
        "How long does a refund take?",
    ),
    "Unused items can be sent back within 30 days, with the prepaid label in the box.": (
        "How do I return an order?",
        "Can I return a gift?",
    ),
    "Delivery is free above 40 euros, and 3.90 below.": ("How much is shipping?", "Do I pay for shipping?"),
    "An order can be cancelled under My Account until it is packed.": (
        "I ordered the wrong thing, can I stop it?",
        "How do I cancel?",
    ),
    "The tracking link is emailed once the parcel leaves the warehouse.": (
        "Where is my order?",
        "Has my order shipped?",
    ),
    "Damaged goods are replaced at no cost if you send a photo within a week.": (
        "My order arrived broken.",
        "The box came crushed, what now?",
    ),
    "Invoices can be downloaded as PDF from the order history.": ("I need a receipt for my order.",),
    "Gift cards are valid for three years and cannot be paid out.": ("Does my voucher expire?",),
    "Electronics carry a two-year warranty from the day of purchase.": ("My headphones stopped working.",),
    "The phone line is open on weekdays from 9 to 17.": ("When can I call you?",),
    "Express parcels arrive the next day if ordered before 14:00.": ("How fast can you deliver?",),
    "A new password can be requested on the sign-in page.": ("I cannot get into my account.",),
}
# Pages that share words with many questions, and answer none.
DECOYS = (
    "How do I order? Put an item in the basket and pay.",
    "Staff note: the shipping desk has moved to the second floor.",
    "Our spring campaign: get your money's worth on every order.",
    "Draft: return and refund policy for resellers (not in force).",
    "Can I work for you? See the careers page.",
    "What is a customer account? It is where my orders are kept.",
)
UNANSWERED = ("Do you ship to Norway?", "Do you ship parcels to Norway too?", "Can I pay in instalments?")
CUSTOMERS = ("ana", "ben", "chloe", "dev", "emil", "farah", "goran", "hana", "ivo", "june", "kofi", "lena")
CITIES = ("Lisbon", "Leeds", "Lyon", "Ghent", "Graz", "Turin")
PERSONAL = {
    "Which address do you have for me?": "{name}'s delivery address is in {city}.",
    "How did I pay last time?": "{name} pays by credit card.",
    "Which shoe size did I take?": "{name} wears shoe size {size}.",
    "How will you contact me?": "{name} prefers email to phone calls.",
}


class Store:
    """A memory store that has the right article among its first three about seven times in ten."""

    def __init__(self) -> None:
        self._memories: dict[str, list[str]] = defaultdict(list)

    def add(self, text: str, scope: str) -> None:
        self._memories[scope].append(text)

    def everything(self, scope: str) -> list[Candidate]:
        return [Candidate(f"{scope}-{n}", text) for n, text in enumerate(self._memories.get(scope, ()), 1)]

    def search(self, query: str, scope: str, limit: int = 3) -> list[Candidate]:
        found = [Candidate(each.id, each.text, _score(query, each.text)) for each in self.everything(scope)]
        return sorted(found, key=lambda each: -(each.score or 0))[:limit]


class StoreAdapter(Adapter):
    name = "shop-memory"

    def handlers(self) -> Mapping[str, Handler]:
        return {"search": self._search}

    def search(self, client: Any, query: str, scope: str, k: int) -> Flow[Any]:
        return (yield Invoke(client.search, query, scope, k))

    def remember(self, client: Any, messages: Sequence[Message], scope: str) -> Flow[Any]:
        for message in messages:
            yield Invoke(client.add, message["content"], scope)

    def memories(self, client: Any, scope: str, cursor: Any) -> Flow[Listing]:
        return Listing((yield Invoke(client.everything, scope)), None)

    def _search(self, call: Call) -> Flow[list[Candidate]]:
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("limit", 3),
            scope=call.get("scope"),
            widen=lambda depth: call.replace(limit=depth),
            read=lambda found: found,
            rebuild=lambda found, shown: [found[index] for index in shown],
        )


def simulate(bridge: Bridge, turns: int = 900) -> Store:
    """Plays the traffic through the bridge, and gives the wrapped store."""
    shop, end = _Shop(bridge), time.time() - 600
    now = end
    # A bridge dates each record itself, so two weeks in a few seconds need a clock that we can set.
    with mock.patch("time.time", lambda: now):
        for age in sorted((shop.draw.triangular(0, DAYS, 0) for _ in range(turns)), reverse=True):
            now = end - age * 86_400
            shop.ordinary_turn()
        now = end + 60
        shop.complaints()
        bridge.flush()
    return shop.store


class _Shop:
    def __init__(self, bridge: Bridge) -> None:
        self.bridge, self.draw, self.turns = bridge, random.Random(0), 0
        self.store = bridge.wrap(Store(), adapter=StoreAdapter())
        self.facts: dict[tuple[str, str], str] = {}
        for text in (*ARTICLES, *DECOYS):
            self.store.add(text, HANDBOOK)
        for n, customer in enumerate(CUSTOMERS):
            for question, fact in PERSONAL.items():
                text = fact.format(name=customer.title(), city=CITIES[n % len(CITIES)], size=37 + n % 8)
                self.facts[customer, question] = text
                self.store.add(text, customer)

    def ordinary_turn(self) -> None:
        customer, luck = self.draw.choice(CUSTOMERS), self.draw.random()
        if luck < 0.01:
            turn, _ = self.ask(customer, self.draw.choice(UNANSWERED), HANDBOOK, None)
            self.bridge.outcome(turn, "missing", rater=customer, trust=0.5)
            return
        if luck < 0.15:
            question = self.draw.choice(list(PERSONAL))
            turn, found = self.ask(customer, question, customer, self.facts[customer, question])
        else:
            article = self.draw.choice(list(ARTICLES))
            turn, found = self.ask(customer, self.draw.choice(ARTICLES[article]), HANDBOOK, article)
        if self.draw.random() < 0.15:
            self.bridge.outcome(turn, found is not None, rater=customer, trust=0.5)

    def complaints(self) -> None:
        """Leaves something of each kind for a person to review."""
        bridge, address = self.bridge, next(iter(PERSONAL))
        turn, _ = self.ask("ana", address, "ana", self.facts["ana", address], limit=4)
        bridge.correct(turn, "Ana's delivery address is in Porto.", rater="ana", trust=0.5, client=self.store)
        turn, _ = self.ask("ben", address, "ben", self.facts["ben", address], limit=4)
        bridge.record_followup(turn, "No, that's wrong, I moved to York last month.")
        hours = "The phone line is open on weekdays from 9 to 20."
        self.propose("farah", "When can I call you?", "I called at 18:30 and someone answered.", hours)
        price = "Delivery is free above 50 euros, and 3.90 below."
        self.propose("goran", "How much is shipping?", "I was charged on a 45 euro order.", price)

    def propose(self, customer: str, question: str, reason: str, fact: str) -> None:
        article = next(text for text, questions in ARTICLES.items() if question in questions)
        turn, found = self.ask(customer, question, HANDBOOK, article, limit=5)
        named = [found] if found else None
        self.bridge.outcome(
            turn, "stale", memory_ids=named, rater=customer, trust=0.5, reason=reason, correction=fact
        )

    def ask(
        self, customer: str, question: str, scope: str, needed: str | None, limit: int = 3
    ) -> tuple[str, str | None]:
        """Plays one turn. The model answers from the needed memory if it is shown, and gives up if not."""
        self.turns += 1
        with self.bridge.turn(f"msg-{self.turns}", user=customer) as turn:
            shown = self.store.search(question, scope, limit)
        found = next((each for each in shown if each.text == needed), None)
        self.bridge.record_answer(turn.id, found.text if found else "Sorry, I could not find that.")
        return turn.id, found.id if found else None


def _score(query: str, text: str) -> float:
    """Stands in for a semantic search: shared words, some grasp of the meaning, and a fixed error."""
    meaning = 0.2 if query in ARTICLES.get(text, ()) else 0.0
    return len(_words(query) & _words(text)) / 8 + meaning + random.Random(query + text).random() / 3


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
