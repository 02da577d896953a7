"""Throughput and tail latency with several processes, round trips, bytes per recall, and import time.

python -m benchmarks.fleet
"""

import argparse
import multiprocessing
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import mean, median, quantiles

from feedbackbridge import Bridge, LedgerError
from tests.support.postgres import Cluster
from tests.support.relay import Relay

from .workload import answer, ms, print_machine, print_table, rate, search, stored_bytes, timed

SCOPES = 20
SEARCHES_PER_OUTCOME = 10


def work(location, seed, seconds, pause, start):
    draw, searching, rating, errors = random.Random(seed), [], [], 0
    with Bridge(location, strict=True) as bridge:
        start.wait()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(pause and draw.expovariate(1 / pause))
            scope = draw.randrange(SCOPES)
            try:
                recall = timed(searching, search, bridge, draw, f"user-{scope}", scope)
                if len(searching) % SEARCHES_PER_OUTCOME == 0:
                    timed(rating, rate, bridge, draw, recall)
            except LedgerError:
                errors += 1
    return searching, rating, errors


def load(location, processes, seconds, pause):
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(processes) as workers:
        start = manager.Barrier(processes)
        results = workers.starmap(work, [(location, n, seconds, pause, start) for n in range(processes)], 1)
    searching, rating = ([each for result in results for each in result[kind]] for kind in (0, 1))
    return [
        f"{len(searching) / seconds:,.0f}",
        ms(searching),
        *(f"{quantiles(times, n=100)[-1]:.1f} ms" for times in (searching, rating)),
        sum(result[2] for result in results),
    ]


def prepare(location, recalls):
    """Gives the bytes that a further recall takes with its signal, and one writer's outcomes a second."""
    draw, rating = random.Random(0), []

    def turn(n):
        with bridge.turn(user=f"user-{n % SCOPES}"):
            recall = search(bridge, draw, f"user-{n % SCOPES}", n % SCOPES)
        answer(bridge, draw, recall)
        return recall

    with Bridge(location, strict=True) as bridge:
        for n in range(20 * SCOPES):
            timed(rating, rate, bridge, draw, turn(n))
        before = growing_bytes(bridge)
        for n in range(recalls):
            turn(n)
        return [f"{(growing_bytes(bridge) - before) / recalls:,.0f}", f"{1000 / mean(rating):,.0f}"]


def growing_bytes(bridge):
    """The size of the ledger, without texts and without the rows that are bounded and only rewritten."""
    bridge.flush()
    bounded = "'fb_signal_windows', 'fb_blends', 'fb_memories'"
    if bridge._ledger.location.startswith("postgresql:"):
        sizes = f"SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relname IN ({bounded})"
    else:
        sizes = f"SELECT sum(pgsize) FROM dbstat WHERE name IN ({bounded})"
    texts = "SELECT sum(length(query) + length(answer)) FROM fb_recalls JOIN fb_signals ON recall_id = id"
    with bridge._ledger.read() as session:
        left_out = sum(session.all(sql)[0][0] for sql in (sizes, texts))
    return stored_bytes(bridge) - left_out


def round_trips(cluster, location):
    draw, counts = random.Random(0), {"search": [], "answer": [], "outcome": []}

    def counted(name, function, *args):
        start = relay.round_trips
        result = function(bridge, draw, *args)
        bridge._ledger.pending.catch_up()
        counts[name].append(relay.round_trips - start)
        return result

    with (
        Relay(cluster.port) as relay,
        Bridge(relay.reroute(location), strict=True, retention_days=None) as bridge,
    ):
        rate(bridge, draw, search(bridge, draw, "user-0", 0))
        for _ in range(100):
            recall = counted("search", search, "user-0", 0)
            counted("answer", answer, recall)
            counted("outcome", rate, recall)
    return ", ".join(f"at most {max(each)} per {name}" for name, each in counts.items())


def import_time(module):
    code = f"import time; start = time.perf_counter(); import {module}; print(time.perf_counter() - start)"
    return median(float(subprocess.check_output([sys.executable, "-c", code])) * 1000 for _ in range(7))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--recalls", type=int, default=2000, help="for measuring their size")
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder, closing(Cluster(durable=True)) as cluster:
        ledgers = {"SQLite": Path(folder, "ledger.db"), "PostgreSQL": cluster.new_database()}
        print_table(
            ["Ledger", "Bytes per recall and signal, texts aside", "Outcomes/s, one writer"],
            [[name, *prepare(location, options.recalls)] for name, location in ledgers.items()],
        )
        print_table(
            [
                f"{options.processes} processes",
                "Searches/s",
                "Search p50",
                "Search p99",
                "Outcome p99",
                "Errors",
            ],
            [
                [f"{name}, {pace}", *load(location, options.processes, options.seconds, pause)]
                for name, location in ledgers.items()
                for pace, pause in (("paced", 0.05), ("flat out", 0))
            ],
        )
        print(f"Round trips to PostgreSQL: {round_trips(cluster, ledgers['PostgreSQL'])}.\n")
    ours, numpy = import_time("feedbackbridge"), import_time("numpy")
    print(f"`import feedbackbridge` takes {ours:.0f} ms; NumPy alone takes {numpy:.0f} ms.")


if __name__ == "__main__":
    main()
