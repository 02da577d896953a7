"""One process of `benchmarks.fleet` that only stores. It must run on the first release's code too.

It makes its recalls, says where its code is, waits for a line, and then prints how many it stored.
"""

import random
import sys
import time

import feedbackbridge

from .workload import answer, rate, search


def main(direct, delayed, kind, scope, seed, seconds, most):
    draw = random.Random(int(seed))
    with feedbackbridge.Bridge(direct, strict=True, retention_days=None) as bridge:
        recalls = [search(bridge, draw, scope, 0) for _ in range(int(most) + 1)]
    store = {"outcome": rate, "answer": answer}[kind]
    with feedbackbridge.Bridge(delayed, strict=True, retention_days=None) as bridge:
        store(bridge, draw, recalls.pop())
        print(feedbackbridge.__file__, flush=True)
        sys.stdin.readline()
        deadline, stored = time.monotonic() + float(seconds), 0
        while recalls and time.monotonic() < deadline:
            store(bridge, draw, recalls.pop())
            stored += 1
        bridge.flush()  # so that training which was put off counts too
        print(stored, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
