"""Lets a stale fact return when its owner stores it anew."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from .._feedback.restating import rewords
from .._model.facts import are_copies, may_be_one_agents
from .._model.records import Member
from .._model.values import Candidate
from . import corrections, learning, outcomes
from .database import Session, select_in
from .facts import RESTATED, Kind
from .store import Ledger


class _Ended(NamedTuple):
    """A text that is no longer to be withheld or marked."""

    digest: str
    memory_id: str
    seq: int
    """The outcome that spoke against it."""


def note(
    ledger: Ledger, source: str, scope: str, stored: Sequence[Candidate], user: str | None, turn_ids: Collection[str]
) -> None:
    """Releases what `stored` states. In a user's turn, that reaches only their own scope."""
    if not (stored and ledger.is_rated(source)):
        return
    for member, memory in zip(ledger.members(stored, [None] * len(stored), scope), stored, strict=True):
        if user not in (None, member.scope) or not member.copy_key:
            continue
        with ledger.read_for_search() as session:
            if not _ended(session, source, member, memory.text, turn_ids):
                continue
        with ledger.write() as session:
            for each in _ended(session, source, member, memory.text, turn_ids):
                text = {"source": source, "scope": member.scope, "digest": each.digest, "memory_id": each.memory_id}
                release = outcomes.append(session, "release", rater=user or "", origin=RESTATED, **text)
                corrections.overtake(session, each.seq, release.seq, hides=False)
                learning.apply(session, release)


def _ended(session: Session, source: str, member: Member, text: str, turn_ids: Collection[str]) -> set[_Ended]:
    rows = session.all(
        """SELECT kind, seq, digest, recall_id, copy_key, text FROM fb_facts
           WHERE source = ? AND scope = ? AND kind IN (?, ?, ?, ?, ?)""",
        [source, member.scope, *map(int, (Kind.FALSE, Kind.DOUBTED, Kind.RELEASED, Kind.WITHDRAWN, Kind.OVERTAKEN))],
    )
    if not rows:
        return set()
    # Writing the corrected exchange itself is not saying it again.
    sql = "SELECT recall_id FROM fb_turns WHERE turn_id IN (?)"
    this_turn = {each for (each,) in select_in(session, sql, [], turn_ids)}
    holds = corrections.holds_in(session, source, [member.scope])
    stale = {each for each in holds if each.is_stale and each.hold.recall_id not in this_turn}
    copies = {
        each
        for each in holds
        if (are_copies(each.copy_key, member.copy_key) if each.copy_key else each.hold.digest == member.digest)
    }
    # A release ends every hold on its text, and only a person's own release may end one for `wrong`.
    lasting = {each.hold.digest for each in {*holds} - (stale & copies)}
    if member.digest in lasting or any(each.hold.digest in lasting for each in copies):
        return set()
    ended = {_Ended(each.hold.digest, each.hold.memory_id, each.hold.seq) for each in copies}

    stale_seqs = {each.hold.seq for each in stale}
    vouched = max((row[1] for row in rows if row[0] == Kind.RELEASED and row[2] == member.digest), default=0)
    for kind, seq, digest, recall_id, key, said in rows:
        if seq <= vouched or recall_id in this_turn or not may_be_one_agents(key or "", member.copy_key):
            continue
        if kind == Kind.FALSE:
            restates = seq in stale_seqs and not copies and bool(said) and rewords(said, text)
        elif kind == Kind.DOUBTED:
            restates = digest == member.digest
        else:
            restates = kind != Kind.RELEASED and are_copies(key, member.copy_key)
        if restates:
            ended.add(_Ended(member.digest, member.id, seq))
    return ended
