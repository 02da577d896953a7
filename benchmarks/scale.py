"""How times and memory change when the ledger, or the number of ids in an outcome, grows tenfold.

python -m benchmarks.scale
python -m benchmarks.scale --up-to ids

The hot scope is filled through the public API. For the whole ledger that would take too long, so 1,000
outcomes in 10 scopes are made that way, and all their rows are then copied in SQL under new scopes and ids.
At the default size that needs about 4 GB in the temporary folder.
"""

import argparse
import multiprocessing
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import mean, median

from feedbackbridge import Bridge, Candidate
from feedbackbridge._ledger import migrations
from tests.support.postgres import Cluster

from .workload import answer, ms, print_machine, print_table, rate, search, timed

SEED_OUTCOMES, SEED_SCOPES, RATERS = 1000, 10, 4
SEED_SEQS = 2 * SEED_OUTCOMES  # answers draw some too
COPIES_AT_ONCE = 50
_RENAMED = {
    "scope": "prefix || substr(scope, 8)",
    "id": "'rc_' || prefix || substr(id, 4)",
    "recall_id": "'rc_' || prefix || substr(recall_id, 4)",
    "user_id": "prefix || substr(user_id, 8)",
    "turn_id": "prefix || turn_id",
    **{name: f"{name} - n * 60" for name in ("at", "answered_at", "followed_at")},
    "seq": f"seq + n * {SEED_SEQS}",
}


def scope_name(number):
    return f"{number // SEED_SCOPES:07}-{number % SEED_SCOPES}"


def fill(location, outcomes, scopes):
    draw = random.Random(0)
    with Bridge(location, strict=True) as bridge:
        for n in range(outcomes // RATERS):
            recall = search(bridge, draw, scope_name(n % scopes), n % scopes)
            answer(bridge, draw, recall)
            for rater in range(RATERS):
                rate(bridge, draw, recall, f"rater-{rater}")


def multiply(location, copies):
    """Copy n has the scopes n-0 to n-9, and recall ids that sort before any new one."""
    with Bridge(location) as bridge:
        with bridge._ledger.read() as session:
            [(events,)] = session.all("SELECT count(*) FROM fb_events")
        for table in migrations.primary_keys().keys() - {"fb_meta", "fb_blends"}:
            with bridge._ledger.write() as session:
                if not session.all(f"SELECT 1 FROM {table} LIMIT 1"):
                    continue
                session.run(f"CREATE TABLE seed AS SELECT * FROM {table}")
                names = ", ".join(migrations.columns(table))
                columns = ", ".join(_RENAMED.get(name, name) for name in names.split(", "))
            for start in range(1, copies, COPIES_AT_ONCE):
                with bridge._ledger.write() as session:
                    for n in range(start, min(start + COPIES_AT_ONCE, copies)):
                        copy = f"(SELECT {n} AS n, CAST('{n:07}' AS TEXT) AS prefix) c"
                        session.run(f"INSERT INTO {table} ({names}) SELECT {columns} FROM seed, {copy}")
            with bridge._ledger.write() as session:
                session.run("DROP TABLE seed")
        with bridge._ledger.write() as session:
            session.run("UPDATE fb_meta SET value = ? WHERE name = 'seq'", [str(copies * SEED_SEQS)])
            assert session.all("SELECT count(*) FROM fb_events") == [(copies * events,)]
        bridge._ledger.database.scrub(rewrite_up_to=0)


def exercise(ledgers, searches, outcomes):
    """The ledgers take turns, each in a scope drawn at random. Gives the times of each."""
    draw = random.Random(1)
    times = [([], [], []) for _ in ledgers]
    with ExitStack() as stack:
        bridges = [stack.enter_context(Bridge(location, strict=True)) for location, _ in ledgers]
        for n in range(searches):
            for bridge, (_, scopes), (searching, answering, rating) in zip(
                bridges, ledgers, times, strict=True
            ):
                number = draw.randrange(scopes)
                recall = timed(searching, search, bridge, draw, scope_name(number), number % SEED_SCOPES)
                if n % (searches // outcomes) == 0:
                    timed(answering, answer, bridge, draw, recall)
                    timed(rating, rate, bridge, draw, recall)
    return times


def peak_memory(ledger, searches):
    """In MB, on Linux. Unlike ru_maxrss, this does not start from the parent's."""
    exercise([ledger], searches, searches // 10)
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def compare(title, sizes, ledgers, searches):
    # Few enough outcomes that measuring does not itself grow the smaller ledger by more than a tenth.
    small, large = exercise(ledgers, searches, min(searches, sizes[0] // 10))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        memory = list(fresh.map(peak_memory, ledgers, [searches] * 2))
    rows = [
        [name, ms(a), ms(b), f"{median(b) / median(a):.2f}"]
        for name, a, b in zip(("Search", "Answer", "Outcome"), small, large, strict=True)
    ]
    rows.append(["Process memory", *(f"{each:.0f} MB" for each in memory), f"{memory[1] / memory[0]:.2f}"])
    print_table([title, *(f"{size:,}" for size in sizes), "Ratio"], rows)


def changed_outcome(location, ids):
    """Gives the mean milliseconds of three kinds of change to a verdict that names so many memories."""
    found, times = [Candidate(f"memory-{n}", f"Fact number {n}.") for n in range(ids)], []
    with Bridge(location, strict=True) as bridge:
        recall, named = bridge.rank("Which facts?", found, scope="ana"), [each.id for each in found]
        bridge.outcome(recall.id, "helpful", memory_ids=named)
        for verdict in ("unhelpful", "wrong", "helpful"):
            timed(times, bridge.outcome, recall.id, verdict, memory_ids=named)
    return mean(times)


def longest_lock(location):
    """Rebuilds, and gives the milliseconds that this took, and those of its longest transaction."""
    with Bridge(location) as bridge:
        write, held, whole = bridge._ledger.database.write, [], []

        @contextmanager
        def timing(**options):
            start = time.perf_counter()
            with write(**options) as session:
                yield session
            held.append((time.perf_counter() - start) * 1000)

        bridge._ledger.database.write = timing
        timed(whole, bridge.rebuild)
        return whole[0], max(held)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--outcomes", type=int, default=100_000, help="in the smaller ledger")
    parser.add_argument("--hot", type=int, default=1000, help="outcomes in the smaller hot scope")
    parser.add_argument("--searches", type=int, default=1000)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    parser.add_argument("--up-to", choices=["ids", "hot"], help="stop after this part")
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = options.postgres and stack.enter_context(closing(Cluster(durable=True)))

        def new_ledger(name):
            return cluster.new_database() if cluster else Path(folder, f"{name}.db")

        few, many = (changed_outcome(new_ledger(f"ids-{ids}"), ids) for ids in (500, 5000))
        row = ["A changed outcome", f"{few:,.0f} ms", f"{many:,.0f} ms", f"{many / few:.1f}"]
        print_table(["Ids in one outcome", "500", "5,000", "Ratio"], [row])
        if options.up_to == "ids":
            return

        sizes = [options.hot, 10 * options.hot]
        ledgers = [(new_ledger(f"hot-{size}"), 1) for size in sizes]
        for size, (location, _) in zip(sizes, ledgers, strict=True):
            fill(location, size, scopes=1)
        compare("Outcomes in one scope", sizes, ledgers, options.searches)
        whole, held = longest_lock(ledgers[1][0])
        print(f"Rebuilding the larger took {whole:,.0f} ms, and held the lock for at most {held:.0f} ms.\n")
        if options.up_to == "hot":
            return

        sizes = [options.outcomes, 10 * options.outcomes]
        ledgers = [(new_ledger(size), size // SEED_OUTCOMES * SEED_SCOPES) for size in sizes]
        for size, (location, _) in zip(sizes, ledgers, strict=True):
            fill(location, SEED_OUTCOMES, SEED_SCOPES)
            multiply(location, size // SEED_OUTCOMES)
        compare("Outcomes in the ledger", sizes, ledgers, options.searches)


if __name__ == "__main__":
    main()
