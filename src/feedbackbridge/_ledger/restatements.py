"""Lets a stale fact return when its owner stores it anew."""

from collections.abc import Collection, Sequence

from .._learning.restating import rewords
from .._model.facts import RESTATED, Fact, Kind, are_copies, may_be_one_agents
from .._model.records import Member
from .._model.values import Candidate
from .correcting import corrections
from .database import Session, select_in
from .feedback import learning, outcomes
from .store import Ledger


def note(
    ledger: Ledger,
    source: str,
    scope: str,
    stored: Sequence[Candidate],
    user: str | None,
    turn_ids: Collection[str],
) -> None:
    """Releases the stale texts that `stored` states, which must be their owner's word."""
    if not (stored and ledger.is_rated(source)):
        return
    for member, memory in zip(ledger.members(stored, [None] * len(stored), scope), stored, strict=True):
        if not member.copy_key:
            continue
        with ledger.read_for_search() as session:
            if not _ended(session, source, member, memory.text, turn_ids):
                continue
        with ledger.write() as session:
            for digest, memory_id, seq in _ended(session, source, member, memory.text, turn_ids):
                text = {"source": source, "scope": member.scope, "digest": digest, "memory_id": memory_id}
                release = outcomes.append(session, "release", rater=user or "", origin=RESTATED, **text)
                corrections.overtake(session, seq, release.seq, hides=False)
                learning.apply(session, release)


def _ended(
    session: Session, source: str, member: Member, text: str, turn_ids: Collection[str]
) -> set[tuple[str, str, int]]:
    """Gives the digest and id of each text to release, and the seq of the outcome that spoke against it."""
    sql = """SELECT kind, scope, seq, coalesce(copy_key, ''), coalesce(text, ''), digest, recall_id
             FROM fb_facts WHERE source = ? AND scope = ?"""
    if not (known := [Fact(*row) for row in session.all(sql, [source, member.scope])]):
        return set()
    # To store the corrected exchange itself is not to say it again.
    sql = "SELECT recall_id FROM fb_turns WHERE turn_id IN (?)"
    this_turn = {each for (each,) in select_in(session, sql, [], turn_ids)}
    holds = set(corrections.holds_in(session, source, [member.scope]))
    stale = {each for each in holds if each.is_stale and each.hold.recall_id not in this_turn}
    copies = {each for each in holds if each.covers(member.copy_key, member.digest)}
    # A release ends every hold on its text, and only a person's own release may end one for `wrong`.
    lasting = {each.hold.digest for each in holds - (stale & copies)}
    if lasting & {member.digest, *(each.hold.digest for each in copies)}:
        return set()

    reworded = set() if copies else {each.hold.seq for each in stale}
    released = [each.seq for each in known if each.kind == Kind.RELEASED and each.digest == member.digest]
    return {(each.hold.digest, each.hold.memory_id, each.hold.seq) for each in copies} | {
        (member.digest, member.id, each.seq)
        for each in known
        if each.seq > max(released, default=0) and each.recall_id not in this_turn
        if _speaks_against(each, member, text) and (each.kind != Kind.FALSE or each.seq in reworded)
    }


def _speaks_against(fact: Fact, member: Member, text: str) -> bool:
    match fact.kind:
        case Kind.FALSE:
            return may_be_one_agents(fact.copy_key, member.copy_key) and rewords(fact.text, text)
        case Kind.DOUBTED:
            return fact.digest == member.digest
        case Kind.WITHDRAWN | Kind.OVERTAKEN:
            return are_copies(fact.copy_key, member.copy_key)
    return False
