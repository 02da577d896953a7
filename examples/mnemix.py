"""Records Mnemix's packets, and its four verdicts on them, through `bridge.rank` and `bridge.outcome`.

Mnemix's client returns a packet as an untyped dict, so the code below assumes no field of it.
"""

import json
import tempfile
from pathlib import Path

from feedbackbridge import Bridge, Candidate, insights
from feedbackbridge.adapter import MARKS


def record(bridge, caller, packet):
    """Each top-level field is a candidate. Gives the recall, and the packet as it may be shown."""
    fields = {f"{caller}/{name}": name for name in packet}
    candidates = [
        Candidate(id_, f"{name}: {json.dumps(packet[name], sort_keys=True, ensure_ascii=False)}")
        for id_, name in fields.items()
    ]
    recall = bridge.rank("Who is calling?", candidates, scope=caller, source="mnemix")
    shown = {}
    for item in recall.items:
        name, mark = fields[item.id], next((each for each in MARKS if item.text.startswith(each)), None)
        shown[name] = f"{mark}{packet[name]}" if mark else packet[name]
    return recall, shown


def main():
    # Placeholders, not Mnemix's format. Yours is MnemixClient().recall_and_enrich(phone_number).
    packet = {
        "a": "Lives in Lisbon",
        "b": "Is a dentist",
        "c": "Asks about invoices",
        "d": "Prefers mornings",
    }

    with tempfile.TemporaryDirectory() as folder, Bridge(Path(folder) / "ledger.db", strict=True) as bridge:
        recall, first = record(bridge, "ana", packet)
        print("First call: ", first)

        bridge.outcome(recall, "stale", memory_ids=["ana/a"], correction="Lives in Porto")
        bridge.outcome(recall, "wrong", memory_ids=["ana/b"])
        bridge.outcome(recall, "helpful", memory_ids=["ana/d"])
        receipt = bridge.outcome(recall, "missing", reason="Nothing about her open order")

        _, second = record(bridge, "ana", packet)
        print("Second call:", second)
        assert list(second) == ["d", "c"]

        _, third = record(bridge, "ana", packet | {"a": "Lives in Porto"})
        print("Corrected:  ", third)
        assert set(third) == {"a", "c", "d"}

        print("Forwarding: ", receipt.forwarding)
        print("Gaps:       ", len(insights.gaps(bridge)))


if __name__ == "__main__":
    main()
