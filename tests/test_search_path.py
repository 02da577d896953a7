"""A search stays short enough to follow. `python -m tests.test_search_path` lists what it runs."""

import sys
import tempfile
import threading
from collections import defaultdict
from pathlib import Path

import feedbackbridge
from feedbackbridge import Bridge
from tests.support.toy import Toy, ToyAdapter

SOURCE = Path(feedbackbridge.__file__).parent


def crossed(ledger_path):
    """Gives, by file, our functions that run in any thread for a search in a turn and for its record."""
    ran, recording = set(), threading.Event()

    def note(frame, event, _):
        if event == "call" and recording.is_set():
            ran.add(frame.f_code)

    # Only a thread that starts later gets the hook, so it is set before the bridge has any.
    threading.setprofile(note)
    try:
        with Bridge(ledger_path, trim=True) as bridge:
            client = bridge.wrap(Toy(), adapter=ToyAdapter())
            for n in range(6):
                with bridge.turn(user="ana") as turn:
                    hits = client.search(f"What is in note {n}?")
                bridge.record_answer(turn, f"That is {hits[0]['text']}.")
                bridge.outcome(turn, n % 3 > 0, memory_ids=[hits[0]["id"]] if n % 2 else None)
            bridge.flush()
            sys.setprofile(note)
            recording.set()
            with bridge.turn(user="ana") as turn:
                client.search("What is in note 5?")
            recording.clear()
            assert any(each.outcomes for each in bridge.explain(turn)), "It was not ranked by feedback."
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    files = defaultdict(set)
    for code in ran:
        if (path := Path(code.co_filename)).is_relative_to(SOURCE):
            files[path.relative_to(SOURCE).as_posix()].add(code.co_qualname)
    return files


def test_a_search_crosses_few_files(ledger_path):
    files = crossed(ledger_path)
    assert {"adapter.py", "_search", "_learning", "_ledger"} <= {name.partition("/")[0] for name in files}
    assert len(files) <= 30, sorted(files)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        found = crossed(Path(folder, "ledger.db"))
    for name, functions in sorted(found.items()):
        print(f"{name}: {', '.join(sorted(each for each in functions if not each.endswith('>')))}")
    print(f"{len(found)} files, {sum(map(len, found.values()))} functions")
