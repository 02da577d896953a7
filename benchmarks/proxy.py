"""What the proxy adds to a search whose upstream takes 50 ms, with 50 callers.

python -m benchmarks.proxy
python -m benchmarks.proxy --pace 2 --rounds 10

The upstream is a stand-in that waits and then answers with prepared memories. It, the proxy and the callers
are three processes. Each caller is one user, on a connection of their own, who searches at a steady pace.
Rounds straight to the upstream and through the proxy take turns. The second row follows 200 ratings, after
which the proxy fetches more than was asked for, and re-ranks. The CPU time is read from Linux's /proc.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import socket
import tempfile
import time
from contextlib import AsyncExitStack
from functools import cache
from pathlib import Path
from statistics import median, quantiles

import aiohttp
from aiohttp import web

from tests.support.proxying import proxying

from .workload import memories, print_machine, print_table, question

UPSTREAM_SECONDS, CALLERS, RATINGS_EACH = 0.05, 50, 4
SEARCH = "/v3/memories/search/"


@cache
def prepared(user, count):
    made = {"user_id": user, "metadata": {}, "categories": [], "created_at": "2026-01-01T00:00:00Z"}
    hits = [{"id": each.id, "memory": each.text, "score": each.score, **made} for each in memories(user)]
    return json.dumps({"results": hits[:count]})


def serve_upstream(listener):
    async def answer(request):
        await asyncio.sleep(UPSTREAM_SECONDS)
        if request.path != SEARCH:
            return web.json_response({"status": "ok", "org_id": "org", "project_id": "project"})
        sent = await request.json()
        return web.json_response(text=prepared(sent["filters"]["user_id"], sent.get("top_k", 10)))

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    web.run_app(app, sock=listener, print=None)


class Caller:
    def __init__(self, number, session):
        self.user, self.session, self.draw = f"user-{number}", session, random.Random(number)

    async def search(self, address):
        body = {"query": question(self.draw), "filters": {"user_id": self.user}}
        async with self.session.post(address + SEARCH, json=body) as reply:
            found = await reply.json()
        assert len(found["results"]) == 10
        return found

    async def rate(self, address):
        found = await self.search(address)
        verdict = self.draw.choice(["POSITIVE", "POSITIVE", "NEGATIVE"])
        body = {"memory_id": self.draw.choice(found["results"])["id"], "feedback": verdict}
        async with self.session.post(f"{address}/v1/feedback/", json=body) as reply:
            assert reply.headers["feedbackbridge-outcome"]

    async def paced(self, address, pace, seconds):
        """Searches once in each period, at a random moment of it, so that callers sometimes coincide."""
        began, times = time.perf_counter(), []
        for period in range(round(seconds * pace)):
            await asyncio.sleep(began + (period + self.draw.random()) / pace - time.perf_counter())
            sent = time.perf_counter()
            await self.search(address)
            times.append(time.perf_counter() - sent)
        return times


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def compare(callers, upstream, proxy, options):
    async def one_round(address):
        each = await asyncio.gather(*(one.paced(address, options.pace, options.seconds) for one in callers))
        return [seconds for times in each for seconds in times]

    await one_round(proxy.url)  # warms connections and caches
    direct, proxied, before = [], [], cpu_seconds(proxy.process.pid)
    for _ in range(options.rounds):
        direct += await one_round(upstream)
        proxied += await one_round(proxy.url)
    cpu = (cpu_seconds(proxy.process.pid) - before) / len(proxied)
    tails = [quantiles(times, n=20)[-1] for times in (direct, proxied)]
    return [
        f"{median(direct) * 1000:.1f} ms",
        f"{median(proxied) / median(direct):.3f}",
        f"{tails[1] / tails[0]:.3f}",
        f"{cpu / UPSTREAM_SECONDS:.3f}",
    ]


async def measure(upstream, proxy, options):
    async with AsyncExitStack() as stack:
        settings = {"headers": {"Authorization": "Token benchmark"}, "raise_for_status": True}
        sessions = [
            await stack.enter_async_context(aiohttp.ClientSession(**settings)) for _ in range(CALLERS)
        ]
        callers = [Caller(*each) for each in enumerate(sessions)]
        rows = [["No feedback yet", *await compare(callers, upstream, proxy, options)]]
        for caller in callers * RATINGS_EACH:
            await caller.rate(proxy.url)
        rows.append(["Re-ranking", *await compare(callers, upstream, proxy, options)])
    print_table(["Ledger", "Direct, median", "Median, ratio", "95th percentile, ratio", "CPU / 50 ms"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pace", type=float, default=1, help="searches a second by each caller")
    parser.add_argument("--seconds", type=float, default=4, help="in each round")
    parser.add_argument("--rounds", type=int, default=4)
    options = parser.parse_args()
    print_machine()
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as folder:
        upstream = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = multiprocessing.Process(target=serve_upstream, args=(listener,), daemon=True)
        server.start()
        try:
            with proxying(upstream, "--ledger", Path(folder, "ledger.db")) as proxy:
                asyncio.run(measure(upstream, proxy, options))
        finally:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
