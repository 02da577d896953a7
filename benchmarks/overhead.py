"""Our own time per search, beside a bare search on embedded Mem0.

python -m benchmarks.overhead
"""

import argparse
import random
import tempfile
from collections import defaultdict
from contextlib import ExitStack, closing
from functools import wraps
from itertools import product
from pathlib import Path
from statistics import median

from fastembed import SparseTextEmbedding

from feedbackbridge import Bridge, Candidate
from feedbackbridge._ranking.text import FILLER
from feedbackbridge.local import local_mem0
from tests.support.postgres import Cluster

from .workload import POOL, SHOWN, fact, ms, print_machine, print_table, question, timed

LEDGERS = ["SQLite", "PostgreSQL"]
FILTERS = {"user_id": "ana"}


def give_history(bridge, found, outcomes, draw):
    """Every candidate gets at least that many marks, good and bad, named and on the whole recall."""
    for query, hits in found.items():
        candidates = [Candidate(hit["id"], hit["memory"], hit["score"]) for hit in hits]
        for n in range(outcomes):
            recall = bridge.rank(question(draw) if n else query, candidates, scope="ana", source="mem0")
            bridge.outcome(
                recall.id, n % 4 < 2, memory_ids=None if n % 2 else [each.id for each in candidates]
            )


def measure(bridge, mem0, queries, searches):
    """The three kinds of search take turns, so that the machine's drift hits them alike."""
    times, bare = defaultdict(list), mem0.search
    mem0.search = wraps(bare)(lambda *args, **kwargs: timed(times["vendor"], bare, *args, **kwargs))
    wrapped = bridge.wrap(mem0)
    for n in range(searches):
        query = queries[n % len(queries)]
        timed(times["bare"], bare, query, filters=FILTERS, top_k=SHOWN)
        timed(times["deep"], bare, query, filters=FILTERS, top_k=POOL)
        timed(times["wrapped"], wrapped.search, query, filters=FILTERS, top_k=SHOWN)
    del mem0.search
    ours = [total - inside for total, inside in zip(times["wrapped"], times["vendor"], strict=True)]
    return times["bare"], times["deep"], ours


def loaded_mem0(folder, memories, hybrid):
    mem0 = local_mem0(folder)
    if hybrid:
        # What Mem0 sets up by itself where fastembed is installed, less the download of a stop-word list.
        mem0.vector_store._bm25_encoder = SparseTextEmbedding(
            "Qdrant/bm25", specific_model_path=str(folder), stopwords=set(FILLER)
        )
    for n in range(memories):
        mem0.add(fact(n), user_id="ana", infer=False)
    return mem0


def compare(mem0, title, new_ledger, options):
    draw, rows, bare_times, deep_times = random.Random(0), [], [], []
    queries = [question(draw) for _ in range(5)]
    found = {query: mem0.search(query, filters=FILTERS, top_k=POOL)["results"] for query in queries}
    assert all(len(hits) == POOL for hits in found.values())
    for database, outcomes in product(options.ledgers, options.history):
        with Bridge(new_ledger(database), strict=True) as bridge:
            give_history(bridge, found, outcomes, draw)
            bare, deep, ours = measure(bridge, mem0, queries, options.searches)
        bare_times += bare
        deep_times += deep
        history = (
            f"{POOL}, each with {outcomes} or more outcomes" if outcomes else f"{SHOWN}, nothing rated yet"
        )
        rows.append([database, history, ms(bare), ms(ours), f"{median(ours) / median(bare):.1%}"])
    print_table(["Ledger", "Candidates", f"Bare search, {title}", "Our own time", "Share"], rows)
    extra = median(deep_times) / median(bare_times) - 1
    print(
        f"Over-fetching: a bare search takes {ms(deep_times)} for {POOL} results "
        f"and {ms(bare_times)} for {SHOWN}: {extra:+.1%}.\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=1000)
    parser.add_argument("--searches", type=int, default=200)
    parser.add_argument("--history", type=int, nargs="+", default=[0, 4, 128], help="outcomes per candidate")
    parser.add_argument("--ledgers", nargs="+", choices=LEDGERS, default=LEDGERS)
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = "PostgreSQL" in options.ledgers and stack.enter_context(closing(Cluster(durable=True)))

        def new_ledger(database):
            return (
                Path(tempfile.mkdtemp(dir=folder), "ledger.db")
                if database == "SQLite"
                else cluster.new_database()
            )

        for title in ("hybrid", "semantic only"):
            mem0 = loaded_mem0(Path(folder, title), options.memories, hybrid=title == "hybrid")
            compare(mem0, title, new_ledger, options)
            mem0.vector_store.client.close()


if __name__ == "__main__":
    main()
