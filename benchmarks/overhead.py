"""Our own time per search, beside a bare search on embedded Mem0, and per answer, beside a rank.

"Our own time" is a wrapped search less the vendor's call inside it. The record of the search is written in
the background. "Its record" is that write, timed by waiting for it at once; a real turn has the model's
call in between. `rank` and async searches write it themselves, and so cost the sum of the two.

python -m benchmarks.overhead
"""

import argparse
import logging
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
from feedbackbridge._model.text import FILLER
from feedbackbridge.local import local_mem0
from tests.support.postgres import Cluster

from .workload import (
    PEOPLE,
    POOL,
    SHOWN,
    THINGS,
    answer,
    fact,
    memories,
    ms,
    print_machine,
    print_table,
    question,
    search,
    timed,
)

LEDGERS = ["SQLite", "PostgreSQL"]
MODES = ["hybrid", "semantic only"]
FILTERS = {"user_id": "ana"}


class FailOnWarning(logging.Handler):
    """A search that fails open would look fast. `strict=True` would catch it, but also writes at once."""

    def emit(self, record):
        raise SystemExit(record.getMessage())


def candidates_of(hits):
    return [Candidate(hit["id"], hit["memory"], hit["score"]) for hit in hits]


def answer_from(recall, draw):
    return f"From what I remember: {draw.choice(recall.items).text} Let me know if that has changed."


def give_history(bridge, found, turns, draw):
    """Every candidate is in at least that many turns, each with an answer and an outcome, good or bad."""
    for query, hits in found.items():
        candidates = candidates_of(hits)
        for n in range(turns):
            recall = bridge.rank(question(draw) if n else query, candidates, scope="ana", source="mem0")
            bridge.record_answer(recall.id, answer_from(recall, draw))
            named = None if n % 2 else [each.id for each in candidates]
            # At full trust, these names would make other queries search the vendor a second time.
            bridge.outcome(recall.id, n % 4 < 2, memory_ids=named, trust=0.9)
    bridge.flush()


def open_guard(bridge, draw):
    """Honest raters in another scope, so that searches use the model, which is their slowest way."""
    for n in range(200):
        person, thing = draw.choice(PEOPLE), draw.choice(THINGS)
        candidates = draw.sample(memories(n % 8), POOL)
        recall = bridge.rank(f"{person} and {thing}?", candidates, scope="ben", k=SHOWN, source="mem0")
        good = [each.id for each in recall.items if person in each.text and thing in each.text]
        bridge.outcome(recall.id, bool(good), memory_ids=good or None, rater=f"rater {n}")
    bridge.flush()
    assert bridge.explain(recall).recalls[0].confidence > 0.9


def measure(bridge, mem0, queries, searches):
    """The three kinds of search take turns, so that the machine's drift hits them alike."""
    times, bare = defaultdict(list), mem0.search
    mem0.search = wraps(bare)(lambda *args, **kwargs: timed(times["vendor"], bare, *args, **kwargs))
    wrapped = bridge.wrap(mem0)
    for n in range(searches):
        query = queries[n % len(queries)]
        timed(times["bare"], bare, query, filters=FILTERS, top_k=SHOWN)
        timed(times["deep"], bare, query, filters=FILTERS, top_k=POOL)
        with bridge.turn(user="ana"):
            hits = timed(times["wrapped"], wrapped.search, query, filters=FILTERS, top_k=SHOWN)
            # Left running, the write would slow the next bare search and so flatter us.
            timed(times["record"], bridge.recall_id, hits)
    del mem0.search
    times["ours"] = [total - inside for total, inside in zip(times["wrapped"], times["vendor"], strict=True)]
    return times


def loaded_mem0(folder, size, hybrid):
    mem0 = local_mem0(folder)
    if hybrid:
        # What Mem0 sets up by itself where fastembed is installed, less the download of a stop-word list.
        mem0.vector_store._bm25_encoder = SparseTextEmbedding(
            "Qdrant/bm25", specific_model_path=str(folder), stopwords=set(FILLER)
        )
    for n in range(size):
        mem0.add(fact(n), user_id="ana", infer=False)
    return mem0


def compare(mem0, title, new_ledger, options):
    draw, rows, bare_times, deep_times = random.Random(0), [], [], []
    queries = [question(draw) for _ in range(5)]
    found = {query: mem0.search(query, filters=FILTERS, top_k=POOL)["results"] for query in queries}
    assert all(len(hits) == POOL for hits in found.values())
    for database, turns in product(options.ledgers, options.history):
        with Bridge(new_ledger(database)) as bridge:
            give_history(bridge, found, turns, draw)
            history = f"{POOL}, each in {turns} or more turns" if turns else f"{SHOWN}, no feedback yet"
            for model in ("not in use", "in use") if turns else ("not in use",):
                if model == "in use":
                    open_guard(bridge, draw)
                times = measure(bridge, mem0, queries, options.searches)
                bare_times += times["bare"]
                deep_times += times["deep"]
                row = [database, history, model, ms(times["bare"])]
                for part in (times["ours"], times["record"]):
                    row += [ms(part), f"{median(part) / median(times['bare']):.1%}"]
                rows.append(row)
    head = ["Ledger", "Candidates", "Model", f"Bare search, {title}"]
    head += ["Our own time", "Share", "Its record", "Share"]
    print_table(head, rows)
    extra = median(deep_times) / median(bare_times) - 1
    print(
        f"Over-fetching: a bare search takes {ms(deep_times)} for {POOL} results "
        f"and {ms(bare_times)} for {SHOWN}: {extra:+.1%}.\n"
    )


def compare_answers(new_ledger, options):
    """Every turn is answered. The first half of them fills the windows of signals, and is not counted."""
    rows = []
    for database in options.ledgers:
        draw, ranks, answers = random.Random(0), [], []
        with Bridge(new_ledger(database), strict=True) as bridge:
            for _ in range(2 * options.searches):
                recall = timed(ranks, search, bridge, draw, "ana", 0)
                timed(answers, answer, bridge, draw, recall)
        ranks, answers = ranks[options.searches :], answers[options.searches :]
        rows.append([database, ms(ranks), ms(answers), f"{median(answers) / median(ranks):.2f}"])
    print_table(["Ledger", f"`rank`, {SHOWN} of {POOL}", "`record_answer`", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=1000)
    parser.add_argument("--searches", type=int, default=200)
    parser.add_argument("--history", type=int, nargs="+", default=[0, 4, 128], help="turns per candidate")
    parser.add_argument("--ledgers", nargs="+", choices=LEDGERS, default=LEDGERS)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES, help="how Mem0 searches")
    parser.add_argument("--answers-only", action="store_true", help="leave out the searches on Mem0")
    options = parser.parse_args()
    logging.getLogger("feedbackbridge").addHandler(FailOnWarning(logging.WARNING))
    print_machine()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = "PostgreSQL" in options.ledgers and stack.enter_context(closing(Cluster(durable=True)))

        def new_ledger(database):
            return (
                Path(tempfile.mkdtemp(dir=folder), "ledger.db")
                if database == "SQLite"
                else cluster.new_database()
            )

        compare_answers(new_ledger, options)
        for title in () if options.answers_only else options.modes:
            mem0 = loaded_mem0(Path(folder, title), options.memories, hybrid=title == "hybrid")
            compare(mem0, title, new_ledger, options)
            mem0.vector_store.client.close()


if __name__ == "__main__":
    main()
