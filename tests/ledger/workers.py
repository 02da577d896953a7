"""What the tests run in other processes."""

import ctypes
import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

from feedbackbridge import Bridge, Candidate, LedgerError
from feedbackbridge._ledger import database
from tests.support.toy import Toy, ToyAdapter, ask, ids, order, pool


def say(*words):
    os.write(1, f"{' '.join(map(str, words))}\n".encode())


def mix(location, name, rounds):
    """Searches in one shared scope, and rates every second search."""
    say("ready")
    sys.stdin.readline()
    with Bridge(location, strict=True) as bridge:
        for n in range(int(rounds)):
            candidates = pool() if n % 3 else pool("fedcba")
            recall = ask(bridge, f"question {n % 5}", candidates)
            if n % 2:
                verdict = "helpful" if n % 4 == 1 else "unhelpful"
                bridge.outcome(recall.id, verdict, memory_ids=[recall.items[-1].id], rater=name)


def report_wrong(location, target, memory_id):
    with Bridge(location) as bridge:
        bridge.outcome(target, "wrong", memory_ids=[memory_id])


def search_and_exit(location):
    wrapped = Bridge(location).wrap(Toy(), adapter=ToyAdapter())
    for _ in range(20):
        wrapped.search("q")


def rate_until_killed(location):
    bridge = Bridge(location, strict=True)
    for n in count():
        recall = ask(bridge, f"question {n}")
        say("trying", recall.id)
        say("stored", bridge.outcome(recall.id, "helpful").id)


def fork_and_exit(location, style):
    """Children go on with the parent's bridge, while the parent uses it and after it has gone."""
    bridge = Bridge(location, strict=True)

    def rate(times):
        for _ in range(times):
            say(bridge.outcome(ask(bridge).id, "helpful").id)

    rate(1)
    # With no hook, nothing can wait for upkeep that has a connection open, and the child is then refused.
    for thread in threading.enumerate() if style == "unhooked" else ():
        if thread is not threading.current_thread():
            thread.join(5)
    busy = threading.Thread(target=rate, args=(20,))
    if style == "threaded":
        busy.start()
    # PyDLL keeps the GIL, and runs none of Python's fork hooks.
    fork = ctypes.PyDLL(None).fork if style == "unhooked" else os.fork
    (parent_gone, parent_lives), (child_began, child_begins) = os.pipe(), os.pipe()
    for _ in range(3):
        if fork() == 0:
            os.close(parent_lives)
            rate(5)
            os.write(child_begins, b".")
            os.read(parent_gone, 1)
            rate(5)
            os._exit(0)
    os.close(child_begins)
    for _ in range(3):
        os.read(child_began, 1)
    busy.join() if style == "threaded" else rate(20)
    bridge.close()


def fork_inside_a_read(location):
    bridge = Bridge(location, strict=True)
    with bridge._ledger.read(consistent=True):
        if os.fork() == 0:
            try:
                ask(bridge)
            except LedgerError as error:
                say(error)
            os._exit(0)
    os.wait()
    say(order(ask(bridge)))


def survive(folder, fault):
    """These faults change the whole process: its user, or its limit on the size of files."""
    database.URGENT_WAIT = database.PATIENT_WAIT = 0.2
    path = Path(folder, "ledger.db")
    with Bridge(Path(folder, "warm-up.db")) as bridge:  # another user may be unable to import
        bridge.outcome(bridge.wrap(Toy(), adapter=ToyAdapter()).search("q"), "wrong", memory_ids=["m0"])
    if os.geteuid() == 0:
        os.chown(folder, 65534, -1)
        os.seteuid(65534)
    with Bridge(path) as bridge:
        recall_id = bridge.recall_id(bridge.wrap(Toy(), adapter=ToyAdapter()).search("q"))
        bridge.outcome(recall_id, "wrong", memory_ids=["m0"])

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    if fault == "read-only":
        path.chmod(0o400)
    with Bridge(path) as bridge:
        wrapped = bridge.wrap(Toy(), adapter=ToyAdapter())
        if fault == "full":
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        for _ in range(2):
            say(*ids(wrapped.search("q")))
            with suppress(LedgerError):
                say(*bridge.outcome(recall_id, "wrong", memory_ids=["m1"]).withheld)
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            for each in Path(folder).iterdir():
                if each.name.startswith(path.name):
                    each.chmod(0o600)


_HOME = [Candidate("old", "Ana lives in Lisbon."), Candidate("dog", "Ana has a dog.")]


def withhold_and_end(path, how):
    with Bridge(path) as bridge:
        bridge.outcome(bridge.rank("Where?", _HOME, scope="ana"), "wrong", memory_ids=["old"])
        if how == "crashed":
            os._exit(0)


def start_on_a_full_disk(path, source):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
    say(*(each.id for each in Bridge(path).rank("Where?", _HOME, scope="ana", source=source).items))
    os._exit(0)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
