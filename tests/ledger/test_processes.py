import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from feedbackbridge import Bridge
from tests.support.postgres import shared_cluster
from tests.support.toy import ask, order, pool

from .helpers import assert_replays, delete_memories, rows, size, worker


def stored_ids(bridge):
    return {each for (each,) in rows(bridge, "SELECT id FROM fb_events")}


@pytest.mark.slow
def test_eight_processes_open_a_new_ledger_and_lose_nothing(ledger_location):
    workers = [worker("mix", ledger_location, f"rater-{n}", 24) for n in range(8)]
    assert [each.stdout.readline() for each in workers] == ["ready\n"] * 8
    for each in workers:
        each.stdin.close()
    assert [each.wait(240) for each in workers] == [0] * 8
    with Bridge(ledger_location, strict=True) as bridge:
        assert size(bridge, "fb_recalls") == 8 * 24
        assert rows(bridge, "SELECT sum(times_shown) FROM fb_memories") == [(8 * 24 * 3,)]
        assert rows(bridge, "SELECT count(*), min(seq), max(seq) FROM fb_events") == [(96, 1, 96)]
        assert size(bridge, "fb_live_votes") == 96
        # A replay takes the outcomes one by one, so an update lost to a race would show, in the weights too.
        assert_replays(bridge, weights=True)


@pytest.mark.slow
def test_the_next_search_reads_another_processes_outcome(bridge, ledger_location):
    for expected in ("bcd", "cde"):
        recall = ask(bridge)
        worker("report_wrong", ledger_location, recall.id, recall.items[0].id).communicate(timeout=120)
        assert order(ask(bridge)) == expected


@pytest.mark.slow
def test_killed_writers_lose_no_acknowledged_outcome(bridge, ledger_location):
    def run_and_kill(seed):
        process = worker("rate_until_killed", ledger_location)
        lines = [process.stdout.readline() for _ in range(6)]
        time.sleep(random.Random(seed).uniform(0, 0.05))
        process.kill()
        lines += process.stdout.readlines()
        process.wait()
        return [line.split() for line in lines]

    with ThreadPoolExecutor(3) as threads:
        said = [line for lines in threads.map(run_and_kill, range(6)) for line in lines]
    acknowledged = {each for word, each in said if word == "stored"}
    tried = [each for word, each in said if word == "trying"]
    assert len(acknowledged) >= 18
    assert acknowledged <= stored_ids(bridge)
    retried = {bridge.outcome(recall_id, "helpful").id for recall_id in tried}
    assert retried == stored_ids(bridge)
    assert len(retried) == len(tried)
    assert_replays(bridge, weights=True)


@pytest.mark.slow
@pytest.mark.parametrize("style", ["plain", "threaded", "unhooked"])
def test_forked_workers_outlive_their_parent(ledger_location, style):
    parent = worker("fork_and_exit", ledger_location, style)
    acknowledged = set(parent.communicate(timeout=240)[0].split())
    assert (parent.returncode, len(acknowledged)) == (0, 21 + 3 * 10)
    with Bridge(ledger_location) as bridge:
        assert stored_ids(bridge) == acknowledged


def test_a_child_that_would_lose_writes_refuses_them(ledger_path):
    child, parent = worker("fork_inside_a_read", ledger_path).communicate(timeout=120)[0].splitlines()
    assert "was forked while the ledger" in child
    assert parent == "abc"


def test_searches_erasure_and_retention_do_not_deadlock_on_postgres(postgres_url):
    # A deadlock would otherwise be cut short by our own lock timeout, and look like a slow machine.
    name = postgres_url.rpartition("/")[2]
    shared_cluster().run(f"ALTER DATABASE {name} SET deadlock_timeout = '20ms'")
    log = shared_cluster().folder / "log"
    start = log.stat().st_size
    with Bridge(postgres_url) as bridge, ThreadPoolExecutor(5) as threads:

        def search(seed):
            draw = random.Random(seed)
            for _ in range(40):
                ask(bridge, candidates=pool(draw.sample("abcdefghijABCDEFGHIJ", 15)), k=10)

        searches = [threads.submit(search, seed) for seed in range(4)]
        while not all(each.done() for each in searches):
            delete_memories(bridge, "default", list("jihgfJIHGF"))
            bridge.prune(0)
            bridge.erase(scope="ana")
        for each in searches:
            each.result()
    assert b"deadlock" not in log.read_bytes()[start:]
