"""A judge that is told the truth beforehand, and a vendor that keeps its memories in a list."""

import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from feedbackbridge import Candidate, Reading
from feedbackbridge.adapter import Adapter, Forget, Invoke, Stored, rerank

AUSTIN, DENVER, BOSTON, DOG = "Lives in Austin", "Moved to Denver", "Settled in Boston", "Has a beagle"
MOVES = {AUSTIN: [DENVER, BOSTON], DENVER: [BOSTON]}
QUESTION = "Where do I live?"
_START = datetime.now(UTC)


def outdated(text):
    return f"[outdated] {text}"


def memory(text, days_ago, **fields):
    date = None if days_ago is None else _START - timedelta(days=days_ago)
    return Candidate(fields.pop("id", text), text, created_at=date, **fields)


HOME = [memory(AUSTIN, 90), memory(DOG, 60), memory(DENVER, 5)]


def page(bridge, found=HOME, scope="ana", **options):
    return [item.text for item in bridge.rank(QUESTION, found, scope=scope, **options).items]


def settled(bridge, found=HOME, **options):
    """The page once the judge has seen the pool."""
    page(bridge, found, **options)
    bridge.flush()
    return page(bridge, found, **options)


class Knows:
    def __init__(self, ends=MOVES, lapses=None, reading=None):
        self.ends, self.lapses, self.reading = ends, lapses or {}, reading or Reading()
        self.asked, self.readings = [], []

    def outdated(self, memories):
        texts = [each.text for each in memories]
        self.asked.append(texts)
        found = {n: self.lapses[text] for n, text in enumerate(texts) if text in self.lapses}
        for new, text in reversed(list(enumerate(texts))):
            found |= {old: new for old in range(new) if text in self.ends.get(texts[old], ())}
        return found

    def read(self, *texts):
        self.readings.append(texts)
        return self.reading(*texts) if callable(self.reading) else self.reading


class Held(Knows):
    """Does not return until it is let go."""

    def __init__(self, **options):
        super().__init__(**options)
        self.entered, self.go = threading.Event(), threading.Event()

    def outdated(self, memories):
        self.entered.set()
        self.go.wait(60)
        return super().outdated(memories)

    def read(self, *texts):
        self.entered.set()
        self.go.wait(60)
        return super().read(*texts)


class Store:
    """A search gives a user's memories in the order of their writing. It dates none of them."""

    def __init__(self, *texts):
        self.users = {"ana": {text: text for text in texts}}

    def add(self, text, user="ana", memory_id=None):
        self.users.setdefault(user, {})[memory_id or text] = text
        return Candidate(memory_id or text, text)

    def delete(self, memory_id):
        del self.users["ana"][memory_id]

    def search(self, query, user="ana", k=10):
        return [Candidate(*each) for each in self.users.get(user, {}).items()][:k]


class AsyncStore(Store):
    async def add(self, text, user="ana", memory_id=None):
        return super().add(text, user, memory_id)

    async def search(self, query, user="ana", k=10):
        return super().search(query, user, k)


class StoreAdapter(Adapter):
    name = "store"

    def handlers(self):
        return {"add": self._add, "delete": self._delete, "search": self._search}

    def _add(self, call):
        stored = yield call
        yield Stored([stored], call.get("user", "ana"))
        return stored

    def _delete(self, call):
        yield call
        yield Forget([call.get("memory_id")])

    def _search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("k", 10),
            scope=call.get("user", "ana"),
            widen=lambda k: call.replace(k=k),
            read=list,
            rebuild=lambda found, shown: [found[n] for n in shown],
            mark=lambda found, marks: [
                replace(each, text=marks.get(n, "") + each.text) for n, each in enumerate(found)
            ],
        )

    def nearest(self, client, fact, k):
        return (yield Invoke(client.search, fact.text, fact.scope, k))

    def write_fact(self, client, fact):
        yield Invoke(client.add, fact.text, fact.scope)


def wrapped(bridge, store):
    return bridge.wrap(store, adapter=StoreAdapter())


def texts(bridge, client, **options):
    bridge.flush()
    return [each.text for each in client.search(QUESTION, **options)]
