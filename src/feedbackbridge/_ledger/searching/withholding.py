"""Works out from a snapshot which candidates are withheld, as themselves or as exact copies."""

from collections import defaultdict
from collections.abc import Sequence

from ..._model.facts import TEXT_PART, Facts, agent_part, are_copies
from ..._model.records import Member, Snapshot


def withheld_in(snapshot: Snapshot, pool: Sequence[Member]) -> dict[int, int]:
    """Gives each pool index that is withheld, with the seq of the event behind that."""
    facts, withheld = snapshot.facts or Facts(), dict(snapshot.withheld)
    held: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for copy in facts.copies:
        if copy.withheld_by:
            held[copy.scope, copy.copy_key[:TEXT_PART]].append((copy.withheld_by, copy.copy_key))
    for false in facts.false_texts:
        if false.copy_key:
            held[false.scope, false.copy_key[:TEXT_PART]].append((false.seq, false.copy_key))
    for index, member in enumerate(pool) if held or facts.withdrawn else ():
        near = held.get((member.scope, member.copy_key[:TEXT_PART]), [])
        if exact := [seq for seq, key in near if are_copies(key, member.copy_key)]:
            withheld.setdefault(index, max(exact))
        elif any(seq == withheld.get(index) for seq, key in near if _was_edited(key, member)):
            del withheld[index]
        for each in facts.withdrawn:
            if each.scope == member.scope and are_copies(each.copy_key or "", member.copy_key):
                vouched = (*facts.releases, *facts.restatements)
                if not any((one.scope, one.digest) == member[1:3] and one.seq > each.seq for one in vouched):
                    withheld.setdefault(index, each.seq)
    return withheld


def _was_edited(reported: str, member: Member) -> bool:
    """A change of letter case keeps a memory's digest, and may still mend it: "Mb/s" to "MB/s"."""
    return not are_copies(reported, member.copy_key.removesuffix(agent_part(member.copy_key)))
