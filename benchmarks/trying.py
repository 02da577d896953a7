"""Replay and audit: whether they find what was planted in embedded Mem0, and how their own cost grows.

The judge is scripted, so this shows that the right memories reach it together, and nothing about a model.
Its limit of calls a minute is lifted. The growth is measured on a vendor that computes its memories and
costs next to nothing, in a new process for each size. That replay searches one scope, without a judge.

python -m benchmarks.trying [replay] [audit] [growth] [--size 2000]
"""

import argparse
import json
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path

from feedbackbridge import Bridge, Candidate, Reading, insights
from feedbackbridge._reading.judge import pacing
from feedbackbridge.adapter import Adapter, Invoke, Listing, rerank
from feedbackbridge.local import local_mem0

from .workload import print_machine, print_table

NO_IDEA = "I don't have any information about that."
UNANSWERABLE = [
    "How do I reset my router?",
    "How do I reset my password?",
    "Where can visitors park?",
    "Do you ship to Norway?",
]
# What is said of a product, the question about it, and the other words in which a change is stored.
FACTS = [
    ("The {} costs {} euros", "What does the {} cost?", "We repriced the {}: customers now pay {} euros"),
    ("The {} ships in {} days", "When does the {} ship?", "Delivery of the {} takes {} days from now on"),
    ("The {} has {} months of warranty", "What warranty has the {}?", "Cover on the {} became {} months"),
    ("The {} weighs {} grams", "What does the {} weigh?", "After a redesign the {} is {} grams heavy"),
]
BRANDS = """Alder Birch Cedar Dune Ember Fjord Garnet Heron Indigo Juniper Kestrel Lagoon Maple Nimbus Onyx
    Prairie Quartz Raven Sierra Tundra Umber Violet Willow Yarrow Zephyr""".split()  # noqa: SIM905
GOODS = """kettle lamp tent printer blender helmet backpack speaker drill mattress camera toaster bicycle
    monitor guitar stroller heater scanner telescope hammock""".split()  # noqa: SIM905
USERS = [f"user-{n}" for n in range(20)]
PAGE = 200


def product(n):
    series, n = divmod(n // len(FACTS), len(BRANDS) * len(GOODS))
    return f"{BRANDS[n % len(BRANDS)]} {GOODS[n // len(BRANDS)]}" + (f" mark {series + 1}" if series else "")


class Handbook:
    """`size` memories, oldest first. The last tenth are in turn a change to, and a copy of, an older one."""

    def __init__(self, size):
        self.size, self.originals = size, size - size // 10

    def original(self, n):
        return n if n < self.originals else (n - self.originals) * 9

    def is_change(self, n):
        return n >= self.originals and n % 2 == 0

    def text(self, n):
        first, changed = self.original(n), self.is_change(n)
        return FACTS[first % len(FACTS)][2 * changed].format(product(first), 11 + first % 70 + 100 * changed)

    def planted(self, *, changes):
        later = [n for n in range(self.originals, self.size) if self.is_change(n) == changes]
        return {self.text(self.original(n)): self.text(n) for n in later}

    def write_log(self, path, turns, users=USERS):
        """Gives how often each unanswerable question was asked: together, in one turn of twenty."""
        draw, asked = random.Random(1), dict.fromkeys(UNANSWERABLE, 0)
        changes = self.planted(changes=True)
        with path.open("w") as log:
            for turn in range(turns):
                n = draw.randrange(self.originals)
                question = FACTS[n % len(FACTS)][1].format(product(n))
                answer = changes.get(self.text(n), self.text(n)) + "."
                if turn % 20 == 0:
                    question, answer = draw.choice(UNANSWERABLE), NO_IDEA
                    asked[question] += 1
                messages = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
                log.write(json.dumps({"user": draw.choice(users), "messages": messages}) + "\n")
        return asked


class Scripted:
    def __init__(self, handbook):
        self.changes = handbook.planted(changes=True)

    def outdated(self, memories):
        at = {each.text: n for n, each in enumerate(memories)}
        return {n: at[new] for n, each in enumerate(memories) if (new := self.changes.get(each.text)) in at}

    def read(self, question, shown, unshown, answer, followup):
        used, missed = ([n for n, text in enumerate(each) if text in answer] for each in (shown, unshown))
        return Reading(used, missed, answered=answer != NO_IDEA)


def stocked(folder, handbook):
    memory = local_mem0(folder, in_memory=True)
    for n in range(handbook.size):
        memory.add(handbook.text(n), agent_id="handbook", infer=False)
    for n, user in enumerate(USERS):
        memory.add(f"Owns a {product(4 * n)}", user_id=user, infer=False)
    return memory


def contents(memory):
    """All that Mem0 stores, and the length of its history."""
    points, _ = memory.vector_store.client.scroll(memory.collection_name, limit=10**6)
    history = memory.db.connection.execute("SELECT count(*) FROM history").fetchone()
    return {point.id: dict(point.payload) for point in points}, history


def found_of(found, planted):
    return f"{len(set(found) & set(planted))} of {len(planted)}, and {len(set(found) - set(planted))} others"


def replay_on_mem0(folder, size):
    handbook, plans = Handbook(size // 10), []
    memory, asked = stocked(folder, handbook), handbook.write_log(folder / "log.jsonl", size)
    before = contents(memory)
    options = {"shared": ["agent_id=handbook"], "judge": Scripted(handbook), "trim": True}
    found = insights.replay(folder / "log.jsonl", memory, before_start=plans.append, **options)
    gaps, outdated = [(gap.queries[0], gap.reports) for gap in found.gaps], found.outdated_memories
    return {
        "Turns, and the handbook's memories": f"{found.turns:,} and {handbook.size:,}",
        "Outdated facts found": found_of([each.text for each in outdated], handbook.planted(changes=True)),
        "Their showings that were marked or left out": f"{found.outdated_caught:,} of {found.outdated:,}",
        "Gaps found, with their exact counts": found_of(gaps, asked.items()),
        "Characters saved": f"{found.characters_saved / found.vendor_characters:.0%}",
        "Used facts kept, and lost": f"{found.kept:,} and {found.lost:,}",
        "Judge calls": f"{found.judge.calls:,}, of at most {plans[0].readings + plans[0].comparisons:,}",
        "Mem0 is unchanged": contents(memory) == before,
    }


def audit_on_mem0(folder, size):
    handbook, announced = Handbook(size), []
    memory = stocked(folder, handbook)
    before = contents(memory)
    with Bridge(folder / "audit.db", judge=Scripted(handbook)) as bridge:
        found = insights.audit(bridge, memory, scope="handbook", before_judging=announced.append)
        calls = insights.stats(bridge).judge.calls
    return {
        "Memories": f"{found.memories:,}",
        "Outdated facts found": found_of(
            [each.text for each in found.outdated], handbook.planted(changes=True)
        ),
        "Copies found": found_of([each.text for each in found.duplicates], handbook.planted(changes=False)),
        "Judge calls": f"{calls:,}, of at most {announced[0]:,}",
        "Mem0 is unchanged": contents(memory) == before,
    }


class Computed(Handbook):
    """A vendor that stores nothing. A search gives a run of memories, from the one that it asks about."""

    def memory(self, n):
        return Candidate(
            str(n), self.text(n), created_at=datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=n)
        )

    def near(self, n, k):
        return [self.memory((self.original(n) + step) % self.size) for step in range(k)]

    def search(self, query, scope, k):
        if query in UNANSWERABLE:
            return []
        brand, good = (
            next(n for n, word in enumerate(each) if f" {word}" in query) for each in (BRANDS, GOODS)
        )
        series = int(query.partition(" mark ")[2].rstrip("?").split(" ")[0] or 1) - 1
        return self.near(len(FACTS) * ((series * len(GOODS) + good) * len(BRANDS) + brand), k)


class ComputedAdapter(Adapter):
    name = "computed"

    def handlers(self):
        return {"search": self._search}

    def search(self, client, query, scope, k):
        return (yield Invoke(client.search, query, scope, k))

    def nearest(self, client, fact, k):
        return (yield Invoke(client.near, int(fact.like), k))

    def memories(self, client, scope, cursor):
        start = cursor or 0
        found = yield Invoke(list, map(client.memory, range(start, min(start + PAGE, client.size))))
        return Listing(found, start + PAGE if start + PAGE < client.size else None)

    def _search(self, call):
        return rerank(
            call,
            query=call.get("query"),
            k=call.get("k"),
            scope=call.get("scope"),
            widen=lambda k: call.replace(k=k),
            read=list,
            rebuild=lambda found, shown: [found[n] for n in shown],
        )


def own_cost(job, size):
    """Gives the seconds of CPU, and the peak memory of the whole process in MB."""
    pacing.CALLS_A_MINUTE = 10**9
    with tempfile.TemporaryDirectory() as name:
        vendor, folder = Computed(size), Path(name)
        vendor.write_log(folder / "log.jsonl", size, users=[None])
        started = time.process_time()
        if job == "replay":
            found = insights.replay(
                folder / "log.jsonl", vendor, adapter=ComputedAdapter(), shared=["handbook"]
            )
            assert found.turns == size
        else:
            with Bridge(folder / "audit.db", judge=Scripted(vendor)) as bridge:
                found = insights.audit(
                    bridge, bridge.wrap(vendor, adapter=ComputedAdapter()), scope="handbook"
                )
            assert len(found.outdated) == len(found.duplicates) == size // 20
        # Linux's own record, since `getrusage` would give the parent's peak.
        peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3
        return time.process_time() - started, peak


def growth(_, size):
    rows = {}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for job in ("audit", "replay"):
            small, large = (fresh.submit(own_cost, job, each).result() for each in (size, 10 * size))
            for what, unit, one, ten in zip(
                ("CPU time", "peak memory"), ("s", "MB"), small, large, strict=True
            ):
                rows[f"{job}: {what}"] = f"{ten / one:.2f} times ({one:.1f} to {ten:.1f} {unit})"
    return rows


PARTS = {"replay": replay_on_mem0, "audit": audit_on_mem0, "growth": growth}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--size", type=int, default=2000, help="Turns or memories, as a multiple of 200.")
    options = parser.parse_args()
    pacing.CALLS_A_MINUTE = 10**9
    print_machine()
    for part in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            rows = PARTS[part](Path(folder), options.size)
        print_table([part.capitalize(), ""], [(name, str(value)) for name, value in rows.items()])


if __name__ == "__main__":
    main()
