"""Shows that import, export and the report stream: their memory does not follow the size of the log.

    python benchmarks/streaming.py --outcomes 1000000

Each command runs in a process of its own on a SQLite ledger, at the given size and at a tenth of it.
The traffic is simulated: one recall for each outcome, five shown of ten candidates, a scope for every
200 recalls. Seven outcomes in ten name a memory. Allow about 10 GB of disk for a million.
"""

import argparse
import csv
import os
import platform
import random
import sys
import tempfile
import time
from contextlib import chdir
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

TOPICS = ("billing", "shipping", "passwords", "refunds", "invoices", "travel", "hiring", "backups")
RECALLS_PER_SCOPE = 200
STEPS = {
    "`import` of outcomes from CSV": ("import", "outcomes.csv", "--ledger", "ledger.db"),
    "`export` of the log": ("export", "--output", "log.jsonl", "--ledger", "ledger.db"),
    "`import` of the log, with its rebuild": ("import", "log.jsonl", "--ledger", "restored.db"),
    "`export --format triples`": ("export", "--format", "triples", "-o", "t.jsonl", "--ledger", "ledger.db"),
    "`report`": ("report", "--output", "report.html", "--ledger", "ledger.db"),
}


def prepare(folder: Path, outcomes: int) -> None:
    """Copies a few real recalls into many scopes, which is quicker than making each, and writes the CSV."""
    from feedbackbridge import Bridge, Candidate
    from feedbackbridge._ledger import recalls

    chance, samples = random.Random(0), []
    with Bridge(folder / "ledger.db", strict=True) as bridge, (folder / "outcomes.csv").open("w") as file:
        for topic in TOPICS:
            pool = [Candidate(f"{topic}-{n}", f"Note {n} about {topic}", 1 - n / 20) for n in range(10)]
            recall = bridge.rank(f"What do we know about {topic}?", pool, scope="sample", k=5)
            with bridge._ledger.read() as session:
                samples.append((recalls.load(session, recall.id), [each.text for each in pool]))
        sheet = csv.writer(file)
        sheet.writerow(["target", "verdict", "memory_ids"])
        for start in range(0, outcomes, RECALLS_PER_SCOPE):
            scope = f"user-{start // RECALLS_PER_SCOPE:06}"
            with bridge._ledger.write() as session:
                for number in range(start, min(outcomes, start + RECALLS_PER_SCOPE)):
                    sample, texts = chance.choice(samples)
                    recall = replace(
                        sample,
                        id=f"rc_{number:026x}",
                        at=sample.at - (1 - number / outcomes) * 30 * recalls.DAY,
                        arm="holdout" if chance.random() < 0.1 else "ranked",
                        scope=scope,
                        pool=[member._replace(scope=scope) for member in sample.pool],
                    )
                    for sql, rows in recalls.inserts(recall, texts, []):
                        session.many(sql, rows)
                    [verdict] = chance.choices(["helpful", "unhelpful", "missing", "wrong"], [60, 37, 2, 1])
                    named = verdict != "missing" and chance.random() < 0.7
                    sheet.writerow([recall.id, verdict, chance.choice(recall.shown_ids) if named else ""])


def run(arguments: tuple[str, ...]) -> tuple[float, float]:
    """Seconds, and the peak resident memory in MB."""
    command = [sys.executable, "-c", "from feedbackbridge.cli import main; main()", *arguments]
    started = time.perf_counter()
    # What the command prints goes to stderr, which leaves stdout to the table.
    pid = os.posix_spawn(sys.executable, command, os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
    _, status, usage = os.wait4(pid, 0)
    if status:
        sys.exit(f"feedbackbridge {' '.join(arguments)} failed.")
    seconds, peak = (
        time.perf_counter() - started,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    )
    print(f"  {seconds:.0f} s, {peak:.0f} MB", file=sys.stderr)
    return seconds, peak


def measure(outcomes: int) -> tuple[dict[str, tuple[float, float]], float]:
    """Each step's figures, and the exported log's size in MB."""
    with tempfile.TemporaryDirectory(prefix="feedbackbridge-streaming-") as folder, chdir(folder):
        # Not in this process, because a child's peak memory starts from its parent's.
        preparing = get_context("spawn").Process(target=prepare, args=(Path(folder), outcomes))
        preparing.start()
        preparing.join()
        if preparing.exitcode:
            sys.exit("The ledger could not be prepared.")
        return {name: run(arguments) for name, arguments in STEPS.items()}, Path(
            "log.jsonl"
        ).stat().st_size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--outcomes", type=int, default=1_000_000)
    size = parser.parse_args().outcomes
    (small, _), (full, log_size) = measure(size // 10), measure(size)
    print(f"| Command | Peak memory at {size // 10:,} outcomes | At {size:,} | Ratio | Time at {size:,} |")
    print("|---|---:|---:|---:|---:|")
    for name, (seconds, peak) in full.items():
        before = small[name][1]
        print(f"| {name} | {before:.0f} MB | {peak:.0f} MB | {peak / before:.2f} | {seconds:.0f} s |")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"\nThe exported log is {log_size:,.0f} MB. {machine}, Python {platform.python_version()}.")


if __name__ == "__main__":
    main()
