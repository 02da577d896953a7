"""A toy vendor that returns its memories in the order in which a test lists them, and can be written to."""

from feedbackbridge import Candidate
from feedbackbridge.adapter import Adapter, Invoke, rerank


class Notebook:
    def __init__(self, *texts, scope="ana"):
        self.memories = []
        self.limits = []
        self.write_error = None
        for text in texts:
            self.add(text, scope)

    def add(self, text, scope="ana", *, at=None, agent=None):
        if self.write_error:
            raise self.write_error
        memory = Candidate(f"m{len(self.memories)}", text, owner=scope, agent=agent)
        self.memories.insert(len(self.memories) if at is None else at, memory)
        return memory.id

    def search(self, query, scope="ana", limit=3, without=()):
        self.limits.append(limit)
        return [each for each in self.memories if each.owner == scope and each.id not in without][:limit]


class NotebookAdapter(Adapter):
    name = "notebook"

    def handlers(self):
        return {"search": self._search}

    def search(self, client, query, scope, k):
        return (yield Invoke(client.search, query, scope, k))

    def remember(self, client, messages, scope):
        yield Invoke(client.add, messages[0]["content"], scope)

    def _search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("limit", 3),
            scope=call.get("scope", "ana"),
            widen=lambda depth: call.replace(limit=depth),
            read=list,
            rebuild=lambda hits, shown: [hits[n] for n in shown],
        )


def notebook(bridge, *texts):
    return bridge.wrap(Notebook(*texts), adapter=NotebookAdapter())


def texts(hits):
    return [each.text for each in getattr(hits, "items", hits)]
