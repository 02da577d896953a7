"""A toy vendor with dated memories, which finds them by shared words, lists them, and notes each write."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from feedbackbridge import Candidate
from feedbackbridge.adapter import Adapter, Invoke, Listing, Route, rerank


def words(text):
    return set(re.findall(r"\w{3,}", text.lower()))


class Archive:
    def __init__(self, **scopes):
        self.scopes, self.searches, self.writes, self.fails_after = {}, [], [], None
        for scope, texts in scopes.items():
            for text in texts:
                self.put(text, scope)

    def put(self, text, scope="ana", **fields):
        """Each memory is an hour newer than the last."""
        stored = self.scopes.setdefault(scope, [])
        date = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=len(stored))
        stored.append(
            Candidate(f"{scope}-{len(stored)}", text, owner=scope, **{"created_at": date, **fields})
        )
        return stored[-1].id

    def search(self, query, scope="ana", k=5):
        if len(self.searches) == self.fails_after:
            raise ConnectionError("down")
        self.searches.append((query, scope, k))
        return sorted(self.scopes.get(scope, []), key=lambda each: -len(words(each.text) & words(query)))[:k]


class ArchiveAdapter(Adapter):
    name = "archive"

    def handlers(self):
        return {"search": self._search}

    def default_count(self, scope):
        return 5

    def search(self, client, query, scope, k):
        return (yield Invoke(client.search, query, scope, k))

    def nearest(self, client, fact, k):
        return (yield Invoke(client.search, fact.text, fact.scope, k))

    def memories(self, client, scope, cursor):
        stored, start = (yield Invoke(client.scopes.get, scope, [])), cursor or 0
        return Listing(stored[start : start + 7], start + 7 if start + 7 < len(stored) else None)

    def write_fact(self, client, fact):
        yield Invoke(client.writes.append, fact)

    def forward(self, client, delivery):
        yield Invoke(client.writes.append, delivery)

    def _search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("k", 5),
            scope=call.get("scope", "ana"),
            route=Route(name="rate", rates="recall"),
            widen=lambda k: call.replace(k=k),
            read=list,
            rebuild=lambda found, shown: [found[n] for n in shown],
            mark=lambda found, marks: [
                replace(each, text=marks.get(n, "") + each.text) for n, each in enumerate(found)
            ],
        )
