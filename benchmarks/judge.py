"""A search's time with a judge against without, on embedded Mem0 and through `rank`.

Each kind of bridge has a ledger of its own and the same traffic, and they take turns, so that the machine's
drift hits them alike. The judge is scripted: no model runs.

python -m benchmarks.judge
"""

import argparse
import logging
import random
import tempfile
import threading
from collections import defaultdict
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from statistics import median

from feedbackbridge import Bridge, Candidate, Reading
from feedbackbridge.local import local_mem0

from .workload import POOL, SHOWN, fact, print_machine, print_table, question, timed

FILTERS = {"user_id": "ana"}


class Scripted:
    """Finds one memory in ten outdated by the newest, once `released` is set."""

    def __init__(self, released):
        self.released = released

    def outdated(self, memories):
        self.released.wait()
        last = len(memories) - 1
        return {n: last for n, each in enumerate(memories[:-1]) if " cancelled " in each.text}

    def read(self, question, shown, unshown, answer, followup):
        self.released.wait()
        return Reading(used=[n for n, text in enumerate(shown) if text in answer])


def pool_for(mem0, query):
    hits = mem0.search(query, filters=FILTERS, top_k=POOL)["results"]
    return [
        Candidate(
            hit["id"], hit["memory"], hit["score"], created_at=datetime.fromisoformat(hit["created_at"])
        )
        for hit in hits
    ]


def measure(bridges, mem0, pools, searches):
    """Gives the median time of each bridge's wrapped search, and of its `rank`."""
    times, queries = defaultdict(list), list(pools)
    clients = {name: bridge.wrap(mem0) for name, bridge in bridges.items()}
    for n in range(searches):
        query = queries[n % len(queries)]
        for name in random.Random(n).sample(list(bridges), len(bridges)):
            hits = timed(times[name, "Mem0"], clients[name].search, query, filters=FILTERS, top_k=SHOWN)
            # Left running, the record's write would slow the next bridge's search.
            bridges[name].recall_id(hits)
            timed(times[name, "rank"], bridges[name].rank, query, pools[query], scope="ana", k=SHOWN)
    return {key: median(values) for key, values in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memories", type=int, default=300)
    parser.add_argument("--searches", type=int, default=200)
    options = parser.parse_args()
    logging.getLogger("feedbackbridge").setLevel(logging.ERROR)  # a judge that hangs is warned of
    print_machine()
    draw, at_once, never = random.Random(0), threading.Event(), threading.Event()
    at_once.set()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        mem0 = local_mem0(Path(folder, "mem0"), in_memory=True)
        for n in range(options.memories):
            mem0.add(fact(n), user_id="ana", infer=False)
        pools = {query: pool_for(mem0, query) for query in (question(draw) for _ in range(20))}
        judges = {"none": None, "answers": Scripted(at_once), "hangs": Scripted(never)}
        bridges = {
            name: stack.enter_context(Bridge(Path(folder, f"{name}.db"), judge=judge))
            for name, judge in judges.items()
        }
        rows = []
        for ledger in ("No answer or outcome yet", "Answers recorded"):
            for name, bridge in bridges.items():
                client = bridge.wrap(mem0)
                for query, pool in pools.items():
                    hits = client.search(query, filters=FILTERS, top_k=SHOWN)
                    recall = bridge.rank(query, pool, scope="ana", k=SHOWN)
                    if ledger == "Answers recorded":
                        bridge.record_answer(hits, hits["results"][0]["memory"])
                        bridge.record_answer(recall, recall.items[0].text)
                bridge.flush(0.1 if name == "hangs" else 60)
            took = measure(bridges, mem0, pools, options.searches)
            rows += [
                [ledger, way, f"{took['none', way]:.2f} ms"]
                + [f"{took[name, way] / took['none', way]:.2f}" for name in ("answers", "hangs")]
                for way in ("Mem0", "rank")
            ]
    print_table(["Ledger", "Search", "No judge", "With a judge, as a ratio", "With one that hangs"], rows)


if __name__ == "__main__":
    main()
