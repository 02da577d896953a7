"""How the console's pages slow down when the ledger grows, and what HTTP adds to a rank.

python -m benchmarks.service
python -m benchmarks.service --recalls 10000 100000

Each ledger is 1,000 turns made through the public API, copied under new users as in benchmarks.scale.
Each has its own `feedbackbridge serve` process, and the two take turns. Times are medians, from sending
a request on an open loopback connection to having read the reply.
At a million recalls it needs about 6 GB in the temporary folder.
"""

import argparse
import json
import random
import tempfile
from contextlib import ExitStack, closing, nullcontext
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import get_args

from feedbackbridge import Bridge
from feedbackbridge.server import make_token
from feedbackbridge.server._schemas import ReviewKind
from tests.support.postgres import Cluster
from tests.support.service import TOKEN, running

from .scale import SEED_SCOPES, multiply, scope_name
from .workload import POOL, SHOWN, memories, ms, print_machine, print_table, question, rate, search, timed

SCOPE = scope_name(0)
SEED_RECALLS = 1000


def fill(location):
    """Every turn is answered, and one in ten is rated.

    Of each 100 turns, one more withholds a memory, one is reported `missing`, one has a proposed correction
    and one an objection in chat. Nobody has reviewed any of it.
    """
    draw = random.Random(0)
    with Bridge(location, strict=True) as bridge:
        for n in range(SEED_RECALLS):
            user = scope_name(n % SEED_SCOPES)
            with bridge.turn(n, user=user):
                recall = search(bridge, draw, user, n % SEED_SCOPES)
            used = draw.choice(recall.items)
            bridge.record_answer(recall.id, used.text)
            if n % 100 == 11:
                bridge.outcome(recall.id, "wrong", memory_ids=[used.id])
            elif n % 100 == 22:
                bridge.outcome(recall.id, "missing")
            elif n % 100 == 33:
                bridge.outcome(
                    recall.id, "stale", memory_ids=[used.id], rater="guest", correction=f"Now {n}."
                )
            elif n % 100 == 44:
                bridge.record_followup(recall.id, f"No, that's wrong. It is {n} now.")
            elif draw.random() < 0.1:
                rate(bridge, draw, recall, user)


def request(connection, path, body=None, token=TOKEN):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    connection.request("POST" if body else "GET", path, body and json.dumps(body).encode(), headers)
    reply = connection.getresponse()
    content = reply.read()
    assert reply.status == 200, (path, content)
    return json.loads(content) if body else content


def rank_request(query, candidates, **more):
    listed = [{"id": each.id, "text": each.text, "score": each.score} for each in candidates]
    return {"query": query, "candidates": listed, "scope": SCOPE, "k": SHOWN, **more}


def pages(connection):
    shown = request(connection, "/v1/rank", rank_request("A question", memories(0), turn="sample"))["items"]
    return {
        "Overview": "/",
        "Overview of one scope": f"/?scope={SCOPE}",
        "Overview of a source with no recalls": "/?source=other",
        **{f"Review: {kind}": f"/review?kind={kind}" for kind in get_args(ReviewKind)},
        "Review of one scope": f"/review?scope={SCOPE}",
        "Newest turns": "/find",
        "Find an id": "/find?q=sample",
        "Find words that are nowhere": "/find?q=zeppelin",
        "Turn": "/turn?id=sample",
        "User": f"/user?scope={SCOPE}",
        "Memory": f"/memory?id={shown[0]['id']}&scope={SCOPE}&source=default",
        "Users": "/users",
        "Gaps": "/gaps",
        "Gaps of one scope": f"/gaps?scope={SCOPE}",
        "Erase, the confirmation": f"/erase?scope={SCOPE}",
    }


def compare_pages(sizes, connections, repeats):
    paths, rows = [pages(connection) for connection in connections], []
    for name in paths[0]:
        small, large = times = [], []
        for _ in range(repeats):
            for connection, own_paths, own_times in zip(connections, paths, times, strict=True):
                # The service drops a connection that has waited long for the other's turn.
                connection.close()
                connection.connect()
                timed(own_times, request, connection, own_paths[name])
        rows.append([name, ms(small), ms(large), f"{median(large) / median(small):.2f}"])
    print_table(["Page, at this many recalls", *(f"{size:,}" for size in sizes), "Ratio"], rows)


def compare_ranks(location, connection, ranks):
    draw, rows = random.Random(1), []
    connection.close()
    tenant = make_token(TOKEN, rater="tenant", scopes=[SCOPE])
    with Bridge(location, strict=True) as bridge:

        def in_process(query, candidates, turn):
            with bridge.turn(turn) if turn else nullcontext():
                bridge.rank(query, candidates, scope=SCOPE, k=SHOWN)

        for name, token, in_turn in [
            ("The operator's token", TOKEN, False),
            ("The operator's token, in a turn", TOKEN, True),
            ("A tenant's token, in a turn", tenant, True),
        ]:
            library, http = [], []
            for _ in range(ranks):
                # Each side gets a query of its own, so that neither finds the other's work in a cache.
                searches = [(question(draw), draw.sample(memories(0), POOL)) for _ in range(2)]
                turns = [f"turn-{draw.getrandbits(64)}" if in_turn else None for _ in range(2)]
                timed(library, in_process, *searches[0], turns[0])
                timed(http, request, connection, "/v1/rank", rank_request(*searches[1], turn=turns[1]), token)
            rows.append([name, ms(library), ms(http), f"{median(http) / median(library):.2f}"])
    print_table([f"Rank of {POOL} candidates", "Library", "HTTP", "Ratio"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--recalls", type=int, nargs=2, default=[10_000, 1_000_000], help="in each ledger")
    parser.add_argument("--repeats", type=int, default=9, help="of each page")
    parser.add_argument("--ranks", type=int, default=500)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        cluster = options.postgres and stack.enter_context(closing(Cluster(durable=True)))
        sizes = options.recalls
        locations = [cluster.new_database() if cluster else Path(folder, f"{size}.db") for size in sizes]
        for size, location in zip(sizes, locations, strict=True):
            fill(location)
            multiply(location, size // SEED_RECALLS)
        services = [stack.enter_context(running("serve", "--ledger", each)) for each in locations]

        def connect(service):
            return stack.enter_context(closing(HTTPConnection(service.url.removeprefix("http://"))))

        compare_pages(sizes, [connect(service) for service in services], options.repeats)
        compare_ranks(locations[1], connect(services[1]), options.ranks)


if __name__ == "__main__":
    main()
