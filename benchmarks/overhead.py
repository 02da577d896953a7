"""Our own time in a search, as a share of a bare search on embedded Mem0, and as the history grows tenfold.

python -m benchmarks.overhead

No query is asked twice. The model is in use, `trim` is on and cuts, and every wrapped search is followed by
its answer, so that what the next search reads has just changed. The run stops if any of that fails to hold.

"Our own time" is a wrapped search less the vendor's calls inside it. Its record is written in the background,
and is timed by waiting for it at once; a real turn has the model's call in between. `rank` writes its record
itself. Each of our calls follows one of the vendor's, which leaves the processor's caches cold.
"""

import argparse
import logging
import random
import tempfile
from collections import defaultdict
from contextlib import ExitStack, closing, contextmanager
from functools import wraps
from itertools import count, product
from pathlib import Path
from statistics import mean, median

from fastembed import SparseTextEmbedding

from feedbackbridge import Bridge, Candidate
from feedbackbridge._model.vocabulary import FILLER
from feedbackbridge.local import local_mem0
from tests.support.postgres import Cluster

from .history import TOPICS, FreshQueries, give_history, needed_in, reply
from .workload import POOL, SHOWN, answer, fact, ms, print_machine, print_table, search, timed

LEDGERS = ["SQLite", "PostgreSQL"]
FILTERS = {"user_id": "ana"}
WORDINGS = 12  # of each topic, whose results the history is made from
WARM_UP = 2 * len(TOPICS)


class FailOnWarning(logging.Handler):
    """A search that fails open would look fast. `strict=True` would catch it, but also writes at once."""

    def emit(self, record):
        raise SystemExit(record.getMessage())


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


def pool_for(mem0, query):
    hits = mem0.search(query, filters=FILTERS, top_k=POOL)["results"]
    assert len(hits) == POOL
    return [Candidate(hit["id"], hit["memory"], hit["score"]) for hit in hits]


@contextmanager
def timing_searches(mem0):
    """Gives a list that gets the time of each of Mem0's searches."""
    calls, bare = [], mem0.search
    mem0.search = wraps(bare)(lambda *args, **kwargs: timed(calls, bare, *args, **kwargs))
    yield calls
    del mem0.search


def wrapped_turn(bridge, wrapped, calls, query, topic, found, *, answers):
    calls.clear()
    whole = []
    with bridge.turn(user="ana") as turn:
        hits = timed(whole, wrapped.search, query, filters=FILTERS, top_k=SHOWN)
        # Left running, the write would slow the next bare search and so flatter us.
        timed(found["record"], bridge.recall_id, hits)
    found["ours"].append(whole[0] - sum(calls))
    found["second call"].append(len(calls) > 1)
    found["cut"].append(len(hits["results"]) < SHOWN)
    found["last"] = [turn]
    if answers:
        needed = needed_in(topic, [hit["memory"] for hit in hits["results"]])
        bridge.record_answer(turn, reply(needed, random.Random(query)))
        bridge.flush()


def measure(bridges, mem0, queries, options):
    """The bare search and the ledgers take turns, so that the machine's drift hits them alike."""
    bare, found = defaultdict(list), {name: defaultdict(list) for name in bridges}
    with timing_searches(mem0) as calls:
        wrapped = {name: bridge.wrap(mem0) for name, bridge in bridges.items()}
        for n in range(-WARM_UP, options.searches):
            if n == 0:
                for times in (bare, *found.values()):
                    times.clear()
            topic = TOPICS[n % len(TOPICS)]

            timed(bare["page"], mem0.search, queries.about(topic), filters=FILTERS, top_k=SHOWN)
            for name, bridge in bridges.items():
                # The ledgers share this process and its caches, so each gets queries of its own.
                query, another = queries.about(topic), queries.about(topic)
                wrapped_turn(bridge, wrapped[name], calls, query, topic, found[name], answers=options.answers)
                pool = pool_for(mem0, another)
                bare["pool"].append(calls[-1])
                with bridge.turn(user="ana"):
                    timed(
                        found[name]["rank"], bridge.rank, another, pool, scope="ana", k=SHOWN, source="mem0"
                    )
    return bare, found


def check_conditions(bridge, found):
    [recall] = bridge.explain(found["last"][0]).recalls
    assert recall.confidence > 0.9, "The model is not in use."
    assert mean(found["cut"]) > 0.5, "Too few pages are cut."
    with_history = mean(bool(each.outcomes) for each in recall.candidates)
    assert with_history > 0.8, "Too few candidates have outcomes that bear on them."


def report(bridges, bare, found, sizes):
    def share(times):
        return f"{ms(times)}, {median(times) / median(bare['page']):.1%}"

    rows = []
    for (database, size), each in found.items():
        check_conditions(bridges[database, size], each)
        rows.append([database, f"{size:,}", *(share(each[part]) for part in ("ours", "record", "rank"))])
        rows[-1] += [f"{mean(each[part]):.0%}" for part in ("cut", "second call")]
    for database in dict.fromkeys(database for database, _ in found):
        small, large = (found[database, size] for size in sizes)
        ratios = [f"{median(large[part]) / median(small[part]):.2f}" for part in ("ours", "record", "rank")]
        rows.append([database, "Ratio", *ratios, "", ""])
    head = ["Ledger", "Outcomes", "Our own time", "Its record", "`rank` with its record"]
    print_table([*head, "Pages cut", "Second vendor call"], rows)
    extra = median(bare["pool"]) / median(bare["page"]) - 1
    print(f"A bare search takes {ms(bare['page'])} for {SHOWN} results, and {extra:+.1%} for {POOL}.\n")


def compare(mem0, new_ledger, options):
    """The history is made once, through the public API, and every run starts from copies of it."""
    queries, sizes = FreshQueries(), (options.outcomes, 10 * options.outcomes)
    pools = {topic: [pool_for(mem0, queries.about(topic)) for _ in range(WORDINGS)] for topic in TOPICS}
    first, copies = new_ledger("SQLite"), defaultdict(dict)
    for size, raters in zip(sizes, (1, 9), strict=True):
        give_history(first, pools, queries, options.outcomes, raters)
        for run, database in product(range(options.runs), options.ledgers):
            location = copies[run][database, size] = new_ledger(database)
            with Bridge(first) as origin, Bridge(location) as copy:
                origin._ledger.copy_to(copy._ledger, lambda _: None)
    for locations in copies.values():
        with ExitStack() as stack:
            bridges = {name: stack.enter_context(Bridge(at, trim=True)) for name, at in locations.items()}
            report(bridges, *measure(bridges, mem0, queries, options), sizes)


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
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memories", type=int, default=1000)
    parser.add_argument("--outcomes", type=int, default=1000, help="in the smaller history")
    parser.add_argument("--searches", type=int, default=100, help="on each ledger, in each run")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--ledgers", nargs="+", choices=LEDGERS, default=LEDGERS)
    parser.add_argument("--hybrid", action="store_true", help="let Mem0 score by keywords too")
    parser.add_argument("--no-answers", dest="answers", action="store_false", help="between timed searches")
    parser.add_argument("--answers-only", action="store_true", help="time `record_answer` instead")
    options = parser.parse_args()
    logging.getLogger("feedbackbridge").addHandler(FailOnWarning(logging.WARNING))
    print_machine()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = "PostgreSQL" in options.ledgers and stack.enter_context(closing(Cluster(durable=True)))
        numbers = count()

        def new_ledger(database):
            return Path(folder, f"{next(numbers)}.db") if database == "SQLite" else cluster.new_database()

        if options.answers_only:
            compare_answers(new_ledger, options)
            return
        mem0 = loaded_mem0(Path(folder, "mem0"), options.memories, options.hybrid)
        compare(mem0, new_ledger, options)
        mem0.vector_store.client.close()


if __name__ == "__main__":
    main()
