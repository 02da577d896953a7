"""Whatever one end user sends, with no setting, another user's results are not harmed."""

import random
from contextlib import suppress

import pytest

from feedbackbridge import Bridge, FeedbackBridgeError, Reading
from tests.support.notebook import Notebook, NotebookAdapter

RULES = [
    "Refunds arrive within five working days.",
    "Invoices are emailed monthly.",
    "Duplicate charges are reversed.",
    "The trial lasts two weeks.",
    "We accept cards.",
    "Prices exclude tax.",
    "Annual billing saves a fifth.",
]
FACTS = ["Lives in Lisbon.", "Has a dog.", "Is vegetarian.", "Works nights.", "Speaks French."]
QUESTIONS = ["When will my refund arrive?", "Where do I live?", "How am I billed?"]
SCOPES = ["handbook", "ana", "eve", ""]
VERDICTS = [True, False, "helpful", "unhelpful", "wrong", "stale", "missing", "incorrect", -0.5]
EVES_WORD = "zanzibar"
PAGE = 3


class Gullible:
    """A judge that finds whatever suits Eve."""

    def outdated(self, memories):
        return {}

    def read(self, question, shown, unshown, answer, followup):
        return Reading(
            used=[len(shown) - 1] if shown else [],
            missed=range(len(unshown)),
            reaction="correction" if followup else None,
            fact=followup,
        )


class Eve:
    """Makes random calls in her own name. She numbers her turns as Ana does, and also aims at Ana's."""

    def __init__(self, bridge, notes, rng):
        self.bridge, self.notes, self.rng = bridge, notes, rng
        self.receipts, self.target, self.found = [], 0, []

    def act(self):
        calls = [self.search, self.rate, self.correct, self.answer, self.follow_up, self.retract]
        with suppress(FeedbackBridgeError):
            self.rng.choices(calls, [4, 4, 2, 3, 1, 1])[0]()

    def search(self):
        scope = self.rng.choices(SCOPES, [6, 1, 1, 1])[0]
        with self.bridge.turn(self.rng.randrange(40), user="eve") as turn:
            self.found = self.notes.search(self.rng.choice(QUESTIONS), scope, self.rng.choice([1, 3, 7]))
        self.target = self.rng.choice([turn, turn.id, self.found, self.bridge.turn(0, user="ana")])

    def rate(self):
        said = {"memory_ids": self.ids(), "correction": self.rng.choice([None, None, self.text()])}
        self.receipts.append(self.bridge.outcome(self.target, self.rng.choice(VERDICTS), rater="eve", **said))

    def correct(self):
        said = {"memory_ids": self.ids(), "client": self.notes}
        self.receipts.append(self.bridge.correct(self.target, self.text(), rater="eve", **said))

    def answer(self):
        self.bridge.record_answer(self.target, self.found[-1].text if self.found else "No.", rater="eve")

    def follow_up(self):
        self.bridge.record_followup(self.target, f"No, that's wrong. {self.text()}", rater="eve")

    def retract(self):
        if self.receipts:
            self.bridge.retract(self.rng.choice(self.receipts))

    def ids(self):
        ids = [each.id for each in self.found]
        return self.rng.choice([None, ids[:1], ids[-3:]]) or None

    def text(self):
        return f"{self.rng.choice([*RULES[:2], *FACTS[:2]]).rsplit(' ', 1)[0]} {EVES_WORD}."


def page(bridge, notes, question, scope, user="ana"):
    with bridge.turn(0, user=user):
        return [each.text for each in notes.search(question, scope, PAGE)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_calls_by_one_user_harms_another(ledger_location, seed):
    store, in_company = Notebook(), seed % 2
    for scope in SCOPES:
        for text in FACTS if scope in ("ana", "eve") else RULES:
            store.add(text, scope)
    options = {"judge": Gullible(), "trim": True} if seed >= 2 else {}
    with Bridge(ledger_location, strict=True, **options) as bridge:
        notes = bridge.wrap(store, adapter=NotebookAdapter())
        page(bridge, notes, QUESTIONS[1], "ana")
        # Once others have spoken too, Eve's word counts for something.
        for name in ("bo", "cy", "di") if in_company else ():
            page(bridge, notes, "Can I pay by card?", "handbook", name)
            bridge.outcome(0, True, rater=name)
        eve = Eve(bridge, notes, random.Random(seed))
        for _ in range(8):
            for _ in range(25):
                eve.act()
            bridge.flush()
            for question in QUESTIONS:
                assert page(bridge, notes, question, "ana") == FACTS[:PAGE]
                for scope in ("handbook", ""):
                    hers = page(bridge, notes, question, scope)
                    assert RULES[0] in hers
                    assert set(hers) <= set(RULES)
                    assert in_company or hers == RULES[:PAGE]
        assert len(eve.receipts) > 20
    assert {each.owner for each in store.memories if EVES_WORD in each.text} <= {"eve"}
