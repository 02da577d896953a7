"""How long outcomes wait while one user is erased from a large SQLite ledger.

python -m benchmarks.erasure

The ledger is built as in `benchmarks.scale`, in the temporary folder. Another process searches and rates at a
steady pace, before the erasure and during it. Afterwards the files are searched for the user's name.
"""

import argparse
import multiprocessing
import random
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

from feedbackbridge import Bridge

from .scale import SEED_OUTCOMES, SEED_SCOPES, fill, multiply, scope_name
from .workload import print_machine, print_table, rate, search, stored_bytes, timed

QUIET_SECONDS = 5


def build(path, megabytes):
    fill(path, SEED_OUTCOMES, SEED_SCOPES)
    with closing(sqlite3.connect(path)) as seed:
        [(used,)] = seed.execute("SELECT sum(pgsize - unused) FROM dbstat WHERE name <> 'sqlite_schema'")
    multiply(path, max(2, round(megabytes * 1e6 * 0.9 / used)))  # pages end up nine tenths full


def keep_rating(path, pause, started, stop):
    """Gives the time at which each outcome ended, with its milliseconds. One that fails raises."""
    draw, found = random.Random(2), []
    with Bridge(path, retention_days=None) as bridge:
        while not stop.exists():
            recall, times = search(bridge, draw, scope_name(draw.randrange(SEED_SCOPES)), 0), []
            timed(times, rate, bridge, draw, recall)
            found.append((time.time(), times[0]))
            started.touch()
            time.sleep(pause)
    return found


def copies_of(path, name):
    files = path.parent.glob(f"{path.name}*")
    return sum(each.read_bytes().count(name.encode()) for each in files)


def measure(path, user, pause, pool):
    started, stop = path.with_name(f"started-{user}"), path.with_name(f"stop-{user}")
    before = pool.submit(copies_of, path, user).result()
    rating = pool.submit(keep_rating, path, pause, started, stop)
    while not (started.exists() or rating.done()):
        time.sleep(0.1)
    try:
        with Bridge(path, retention_days=None) as bridge:
            time.sleep(QUIET_SECONDS)
            began = time.time()
            bridge.erase(scope=user)
            seconds, megabytes = time.time() - began, stored_bytes(bridge) / 1e6
    finally:
        stop.touch()
    quiet = [took for ended, took in rating.result() if ended < began]
    during = [took for ended, took in rating.result() if ended >= began]
    return [
        f"{megabytes:,.0f} MB",
        f"{seconds:.1f} s",
        f"{median(quiet):.0f} / {max(quiet):,.0f} ms",
        f"{median(during):.0f} / {max(during):,.0f} ms",
        f"{before:,} / {pool.submit(copies_of, path, user).result()}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--pause", type=float, default=0.02, help="seconds between outcomes")
    parser.add_argument("--runs", type=int, default=3, help="each erases another user")
    options = parser.parse_args()
    print_machine()
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        build(path := Path(folder, "ledger.db"), options.megabytes)
        rows = [measure(path, scope_name(SEED_SCOPES + n), options.pause, pool) for n in range(options.runs)]
    outcomes = ["Outcome before: median / longest", "Outcome during"]
    print_table(["Ledger", "Erasure", *outcomes, "Copies of the name: before / after"], rows)


if __name__ == "__main__":
    main()
