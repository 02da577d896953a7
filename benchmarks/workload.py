"""Synthetic searches and outcomes, and the printing, that the ledger's benchmarks share."""

import os
import platform
import random
import sqlite3
import time
import uuid
from functools import lru_cache
from statistics import median

from feedbackbridge import Candidate

POOL, SHOWN = 30, 5
PEOPLE = ["Ana", "Ben", "Chloe", "Dev", "Emil", "Farah", "Goran", "Hana", "Ivo", "June"]
_HABITS = [
    "prefers",
    "dislikes",
    "asked about",
    "pays for",
    "is learning about",
    "recommended",
    "forgot",
    "reads about",
    "cancelled",
    "is saving for",
]
THINGS = [
    "night trains",
    "green tea",
    "the tax return",
    "a standing desk",
    "chess lessons",
    "the dentist",
    "solar panels",
    "Portuguese",
    "the team offsite",
    "a used bicycle",
]


def fact(n):
    """The first 1,000 all differ."""
    return f"{PEOPLE[n % 10]} {_HABITS[n // 10 % 10]} {THINGS[n // 100 % 10]}, as said in a chat."


def question(draw):
    return f"What do we know about {draw.choice(PEOPLE)} and {draw.choice(THINGS)}?"


@lru_cache(maxsize=64)
def memories(seed):
    """A scope's candidates, with ids as long as the vendors' are."""
    draw = random.Random(seed)
    return [
        Candidate(str(uuid.UUID(int=draw.getrandbits(128))), fact(n), 0.9 - place / 50 - draw.random() / 100)
        for place, n in enumerate(draw.sample(range(1000), POOL))
    ]


def search(bridge, draw, scope, seed):
    return bridge.rank(question(draw), draw.sample(memories(seed), POOL), scope=scope, k=SHOWN)


def rate(bridge, draw, recall, rater=None):
    """Two in three are helpful. Three in four name a memory, and the rest rate the whole recall."""
    named = [draw.choice(recall.items).id] if draw.random() < 0.75 else None
    return bridge.outcome(recall.id, draw.random() < 2 / 3, memory_ids=named, rater=rater)


def answer(bridge, draw, recall):
    """An answer that draws on one of the memories shown."""
    return bridge.record_answer(recall.id, f"As far as I know, {draw.choice(recall.items).text}")


def timed(times, function, *args, **kwargs):
    """Adds the call's milliseconds to `times`."""
    start = time.perf_counter()
    result = function(*args, **kwargs)
    times.append((time.perf_counter() - start) * 1000)
    return result


def ms(times):
    return f"{median(times):.2f} ms"


def stored_bytes(bridge):
    with bridge._ledger.read() as session:
        if bridge._ledger.location.startswith("postgresql:"):
            return session.all("SELECT pg_database_size(current_database())")[0][0]
        return session.all("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


def print_machine():
    print(
        f"{os.cpu_count()} cores ({platform.machine()}), load {os.getloadavg()[0]:.1f} at the start, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}.\n",
        flush=True,
    )


def print_table(head, rows):
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
