"""The ledger as a search uses it: one statement to read, and the rows of its record.

That statement gives one consistent view of holds, evidence and facts. Copies, proofs and the judge's marks
take a second round trip, in the few searches that have any. None of it comes from a table that searches or
the log are written to, so a lock on those does not stop withholding.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from ..._model.facts import TEXT_PART, Fact, Facts, Kind, Proof, RatedCopy, agent_part, are_copies
from ..._model.records import Member, RecallRecord, Snapshot, without_texts
from ..._model.text import forget_texts, keyed_hash, keys_of, text_cache
from ..._model.values import Candidate
from ...errors import LedgerError
from .. import owners, recalls
from ..correcting.facts import SAME_MEMORY
from ..database import BATCH, Batch, Database, Later, Row, Session, placeholders, stamp_of
from ..judging import judged
from ..recalls import ANY_TEXT
from .known_holds import KnownHolds

_PROOFS = 50
_OTHER_COPIES = 200
_MOST_SCOPES = 50
_KEPT_BYTES = 32 * 2**20
_ENTRY_BYTES = 500
"""What a key and Python's own share add to each thing that is kept."""
_KEPT_SECONDS = 300
"""Then a process drops what it has kept, since another may have erased it or met a namesake."""
_NOTHING = stamp_of(b"")
# Spelled so that only the index of copies fits. The primary key would have a whole scope read.
_SAME_TEXT = f"source || '' = name AND substr(copy_key, 1, {TEXT_PART}) || scope = copy || owner"
# Only the primary key has this order. While holds are few, the index of a scope's holds looks as good.
_NEWEST_HOLD = "ORDER BY seq DESC, recall_id DESC LIMIT 1"


class _Row(IntEnum):
    """Starts each row that is not about one candidate, whose row starts with its index."""

    MODEL, FACT, PROVEN = -1, -2, -3


class _Stamped(NamedTuple):
    """A memory's windows or, in the first two fields, a source's weights."""

    evidence: bytes = b""
    evidence_stamp: int = _NOTHING
    signals: bytes = b""
    signals_stamp: int = _NOTHING


_BLANK = _Stamped()


class _Kept:
    """What a process has read. A search sends the stamps of its copies, and gets only what differs.

    It needs no lock, and may cross a fork: an entry is only ever replaced whole, with its stamps.
    """

    def __init__(self) -> None:
        self.until = time.monotonic() + _KEPT_SECONDS
        self.values: dict[tuple[str, ...], _Stamped] = {}
        self.bytes = 0
        self.namesakes: dict[tuple[str, str], bool] = {}

    def is_full(self) -> bool:
        return self.bytes + _ENTRY_BYTES * (len(self.values) + len(self.namesakes)) > _KEPT_BYTES


class SearchLedger:
    """The part of `Ledger` that is on the path of a search."""

    def __init__(self, database: Database, *, store_text: bool) -> None:
        self.database, self.location = database, database.location
        self._store_text = store_text
        self._rated: set[str] = set()
        # A search of a source that withholds must fetch enough to fill its page, in an outage too.
        self.holds = KnownHolds(database, on_source=self._rated.add)
        self._key: bytes | None = None
        self._kept = _Kept()

    def read_for_search(self) -> AbstractContextManager[Session]:
        """Opens a read that waits its turn, and no longer than the search's deadline."""
        return self.database.read(urgent=True, quick=True)

    def known_rated(self, source: str) -> bool:
        """From memory. False may be out of date."""
        return source in self._rated

    def is_rated(self, source: str) -> bool:
        """Says whether the source has an outcome or a signal. Reads the key too, which a restore sets."""
        if source not in self._rated:
            with self.read_for_search() as session:
                [(key, rated)] = session.all(
                    """SELECT value, (SELECT count(*) FROM fb_blends WHERE source = ?)
                       FROM fb_meta WHERE name = 'key'""",
                    [source],
                )
            self._key = bytes.fromhex(key)
            if rated:
                self._rated.add(source)
        return source in self._rated

    def text_digest(self, text: str, memory_id: str) -> str:
        """Equal for texts that differ only in letter case and spacing. A blank one goes by its id."""
        return _text_keys(self._known_key(), text)[0] or f"{ANY_TEXT}{memory_id}"

    def members(self, found: Sequence[Candidate], scores: Sequence[float | None], scope: str) -> list[Member]:
        """Gives candidates as a recall keeps them. `scope` is that of those which name no owner."""
        self._expire()
        key = self._known_key()
        return [
            Member(
                each.id,
                each.owner or scope,
                digest or f"{ANY_TEXT}{each.id}",
                score,
                bool(each.invalidated),
                self.copy_key(each.text, each.agent) if each.agent else copy_key,
            )
            for each, score in zip(found, scores, strict=True)
            for digest, copy_key in [_text_keys(key, each.text)]
        ]

    def copy_key(self, text: str, agent: str | None) -> str:
        """Equal for copies of a text that one agent keeps. Empty for a blank text."""
        key = self._known_key()
        _, of_text = _text_keys(key, text)
        return of_text + keyed_hash(key, agent)[:8] if of_text and agent else of_text

    def account_digest(self, account: str) -> str:
        return account and keyed_hash(self._known_key(), account)

    def snapshot(
        self,
        source: str,
        pool: Sequence[Member],
        *,
        with_counts: bool,
        scope: str = "",
        topics: Sequence[int] = (),
    ) -> Snapshot:
        with self.read_for_search() as session:
            key, found = read(session, source, scope, pool, topics, with_counts=with_counts, kept=self._kept)
        if found.model is None:
            self._rated.discard(source)
        if bytes.fromhex(key) != self._key:
            self._key = bytes.fromhex(key)
            raise LedgerError(f"The ledger {self.location!r} was exchanged for another during this search.")
        if found.withheld:
            self.holds.note_search(source, pool, found.withheld)
        return found

    def known_withheld(self, source: str, found: Sequence[Candidate], scope: str) -> dict[int, int]:
        """From memory, for when the ledger cannot be read. Gives each index with the seq of its verdict."""
        return self.holds.among(source, self.members(found, [None] * len(found), scope)) if self._key else {}

    def recording(
        self, recall: RecallRecord, texts: Sequence[str | None], turn_ids: Sequence[str]
    ) -> list[Batch]:
        """Builds the write that records a recall, for `pending` to make."""
        kept = texts
        if not self._store_text:
            context = without_texts(recall.context, recall.route)
            recall, kept = replace(recall, query=None, context=context), [None] * len(texts)
        return recalls.inserts(recall, kept, turn_ids)

    def is_namesake(self, source: str, user: str) -> bool:
        """Says whether the vendor keeps a scope that is no user's, such as a handbook, under a user's name.

        The ledger files both under one scope, so that user gets no say even over their own memories.
        """
        self._expire()
        known = self._kept.namesakes
        if (source, user) not in known:
            with self.read_for_search() as session:
                # An adapter may give its word meanwhile, and that is the newer.
                known.setdefault((source, user), owners.names_no_user(session, source, user))
        return known[source, user]

    def note_no_users(self, source: str, names: Iterable[str]) -> None:
        """Takes an adapter's word that scopes are no user's, which the ledger may not have yet."""
        self._expire()
        self._kept.namesakes.update({(source, name): True for name in names})

    def forget(self) -> None:
        """Drops the copies that this process has kept, so that none outlasts an erasure."""
        self._kept = _Kept()
        forget_texts()

    def _expire(self) -> None:
        if self._kept.until < time.monotonic() or self._kept.is_full():
            self.forget()

    def _known_key(self) -> bytes | None:
        if self._key is None:
            self.is_rated("")
        return self._key


def read(
    session: Session,
    source: str,
    scope: str,
    pool: Sequence[Member],
    topics: Sequence[int] = (),
    *,
    with_counts: bool = False,
    kept: _Kept | None = None,
) -> tuple[str, Snapshot]:
    """Gives the ledger's key and the snapshot, with what `topics` hold of memories outside the pool."""
    kept = kept or _Kept()
    keys = [*[(source, each.scope, each.id) for each in pool], (source,)]  # the last is the model's
    known = [kept.values.get(key, _BLANK) for key in keys]
    values: list[str | int] = [source]
    for (memory_id, owner, digest, _, _, copy_key), old in zip(pool, known, strict=False):
        values += memory_id, owner, digest, copy_key[:TEXT_PART], old.evidence_stamp, old.signals_stamp
    scopes = list(dict.fromkeys([scope, *[each.scope for each in pool]]))[:_MOST_SCOPES]
    # As text, since a driver picks a number's type by its size, and each mix would be planned apart.
    places = [value for topic in topics for each in scopes for value in (str(topic), each)]
    values += (source, *places, source) if places else ()
    values += known[_Row.MODEL].evidence_stamp, source, source, *scopes
    rows = session.all(_sql(len(pool), len(scopes), len(topics), with_counts, session.index_hint), values)

    stored, proven, copied, has_ending = [], set(), set(), False
    withheld, times_shown = {}, [0] * len(pool)
    for row in rows:
        index, evidence, evidence_stamp, signals, signals_stamp, seq, count, text, owner, memory_id, _ = row
        if index == _Row.FACT:
            stored.append(_fact(row))
            continue
        if index == _Row.PROVEN:
            proven.add((owner, memory_id))
            continue
        if index == _Row.MODEL:
            ledger_key, last_seq, has_model = text, seq, owner is not None
        else:
            times_shown[index] = count
            has_ending = has_ending or memory_id is not None
            if text is not None:
                copied.add((owner, text))
            if seq is not None:
                withheld[index] = seq
        old = known[index]
        if (evidence_stamp, signals_stamp) != (old.evidence_stamp, old.signals_stamp):
            evidence = old.evidence if evidence_stamp == old.evidence_stamp else evidence or b""
            signals = old.signals if signals_stamp == old.signals_stamp else signals or b""
            known[index] = _Stamped(evidence, evidence_stamp, signals, signals_stamp)
            kept.values[keys[index]] = known[index]
            kept.bytes += len(evidence) + len(signals) - len(old.evidence) - len(old.signals)

    copies = _ask_copies(session, source, pool, copied) if copied else list
    proofs = _ask_proofs(session, source, proven, topics) if proven else list
    endings = judged.ask_endings(session, source, pool) if has_ending else list
    facts = Facts(stored, copies(), proofs(), endings())
    if stored or copied:
        _withhold_copies(withheld, facts, pool)
    model = known.pop()
    return ledger_key, Snapshot(
        model=model.evidence if has_model else None,
        seq=last_seq or 0,
        evidence=[each.evidence for each in known],
        withheld=withheld,
        times_shown=times_shown,
        signals=[each.signals for each in known],
        facts=facts,
    )


def _ask_copies(
    session: Session, source: str, pool: Sequence[Member], copied: Collection[tuple[str, str]]
) -> Later[list[RatedCopy]]:
    """Asks for the rated memories with these scopes and text parts, the withheld first."""
    rows = session.ask(
        f"""SELECT scope, copy_key, memory_id, digest, hold, entries FROM (
                SELECT t.*, (
                        SELECT seq FROM fb_holds WHERE {SAME_MEMORY} AND digest = t.digest {_NEWEST_HOLD}
                    ) AS hold,
                    CASE WHEN memory_id NOT IN ({placeholders(len(pool))})
                        THEN (SELECT entries FROM fb_evidence WHERE {SAME_MEMORY}) END AS entries
                FROM (
                    SELECT CAST(? AS TEXT) AS name, column1 AS owner, column2 AS copy
                    FROM (VALUES {", ".join(["(?, ?)"] * len(copied))}) v
                ) c CROSS JOIN fb_rated_texts t WHERE {_SAME_TEXT}
            ) found WHERE hold IS NOT NULL OR entries IS NOT NULL
            ORDER BY hold IS NULL LIMIT {len(pool) + _OTHER_COPIES}""",
        [*(each.id for each in pool), source, *(value for each in sorted(copied) for value in each)],
    )
    return lambda: [RatedCopy(*row) for row in rows()]


def _ask_proofs(
    session: Session, source: str, memories: Collection[tuple[str, str]], topics: Sequence[int]
) -> Later[list[Proof]]:
    """Asks for the newest proofs about some memories, for them and against."""
    scopes, ids = (sorted(set(each))[:BATCH] for each in zip(*memories, strict=True))
    rows = session.ask(
        f"""SELECT scope, memory_id, seq, weight, fingerprint
            FROM fb_proofs {session.index_hint.format("fb_proofs_by_memory")}
            WHERE source = ? AND scope IN ({placeholders(len(scopes))})
                AND memory_id IN ({placeholders(len(ids))}) AND topic IN ({placeholders(len(topics))})
            ORDER BY seq DESC LIMIT {_PROOFS}""",
        [source, *scopes, *ids, *map(str, topics)],
    )
    return lambda: [Proof(*row) for row in rows()]


def _fact(row: Row) -> Fact:
    _, fingerprint, seq, _, kind, _, _, copy_key, scope, digest, text = row
    return Fact(kind, scope, seq, copy_key or "", text or "", digest, fingerprint=fingerprint or b"")


def _withhold_copies(withheld: dict[int, int], facts: Facts, pool: Sequence[Member]) -> None:
    """Adds the exact copies of what is withheld, and takes out a memory that an edit has mended."""
    held: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for copy in facts.copies:
        if copy.withheld_by:
            held[copy.scope, copy.copy_key[:TEXT_PART]].append((copy.withheld_by, copy.copy_key))
    for false in facts.of(Kind.FALSE):
        if false.copy_key:
            held[false.scope, false.copy_key[:TEXT_PART]].append((false.seq, false.copy_key))
    withdrawn, releases = facts.of(Kind.WITHDRAWN), facts.of(Kind.RELEASED)
    for index, member in enumerate(pool) if held or withdrawn else ():
        near = held.get((member.scope, member.copy_key[:TEXT_PART]), [])
        if exact := [seq for seq, key in near if are_copies(key, member.copy_key)]:
            withheld.setdefault(index, max(exact))
        elif any(seq == withheld.get(index) for seq, key in near if _was_edited(key, member)):
            del withheld[index]
        for each in withdrawn:
            is_copy = each.scope == member.scope and are_copies(each.copy_key, member.copy_key)
            if is_copy and not any((r.scope, r.digest) == member[1:3] and r.seq > each.seq for r in releases):
                withheld.setdefault(index, each.seq)


def _was_edited(reported: str, member: Member) -> bool:
    """A change of letter case keeps a memory's digest, and may still mend it: "Mb/s" to "MB/s"."""
    return not are_copies(reported, member.copy_key.removesuffix(agent_part(member.copy_key)))


@lru_cache(maxsize=256)
def _sql(size: int, scopes: int, topics: int, with_counts: bool, index_hint: str) -> str:
    """Looks rows up in subqueries that name their keys, which PostgreSQL plans well without statistics.

    A candidate has a row only if there is something to say of it. A value that has not changed is NULL.
    """
    rows = "".join(f", ({index}, ?, ?, ?, ?, ?, ?)" for index in range(size))
    candidate = "source = c.name AND scope = c.owner AND memory_id = c.id"
    in_scopes = f"scope IN ({placeholders(scopes)})"

    def stamp(table: str) -> str:
        hint = index_hint.format(f"{table}_stamps")
        return f"coalesce((SELECT stamp FROM {table} {hint} WHERE {candidate}), {_NOTHING})"

    def window(table: str, now: str, known: str) -> str:
        stored = f"(SELECT entries FROM {table} WHERE {candidate})"
        return f"CASE WHEN {now} <> {known} THEN {stored} END, {now}"

    times_shown = f"coalesce((SELECT sum(times_shown) FROM fb_memories WHERE {candidate}), 0)"
    # A hold that has a copy key reaches other ids by that key alone, which spares another agent's memory.
    holds = f"""SELECT seq FROM fb_holds t WHERE source = c.name AND scope = c.owner
        AND (memory_id = c.id OR (
            SELECT 1 FROM fb_rated_texts WHERE {SAME_MEMORY} AND digest = t.digest) IS NULL)"""
    # With `digest IN`, each candidate would read all the holds of its scope.
    withheld = f"""SELECT max(seq) FROM (SELECT ({holds} AND digest = c.hash {_NEWEST_HOLD}) AS seq
        UNION ALL SELECT ({holds} AND digest = '{ANY_TEXT}' || c.id {_NEWEST_HOLD})) holds"""
    ended = f"SELECT memory_id FROM fb_judged WHERE {candidate} AND {judged.IS_ENDED}"
    copied = f"""SELECT copy FROM fb_rated_texts WHERE copy <> '' AND {_SAME_TEXT}
        AND (memory_id <> c.id OR digest <> c.hash) LIMIT 1"""
    # This hops from each memory with a proof in its favour to the next, so the number of proofs is no matter.
    # Here too the source is hidden, from the index that erasure uses.
    in_favour = """SELECT min(memory_id) FROM fb_proofs
        WHERE weight > 0 AND topic = p.topic AND scope = p.scope AND source || '' = ?"""
    hops = f""", proven (topic, scope, id) AS (
        SELECT topic, scope, ({in_favour}) FROM (
            SELECT CAST(column1 AS BIGINT) AS topic, column2 AS scope
            FROM (VALUES {", ".join(["(?, ?)"] * topics * scopes)}) v
        ) p UNION ALL
        SELECT topic, scope, ({in_favour} AND memory_id > p.id) FROM proven p WHERE id IS NOT NULL
    )"""
    proven = f"""
        UNION ALL SELECT {_Row.PROVEN}, NULL, NULL, NULL, NULL, NULL, NULL, NULL, scope, id, NULL
        FROM proven p WHERE id IS NOT NULL AND (SELECT 1 FROM c WHERE c.id || '' = p.id LIMIT 1) IS NULL"""
    # The first limit leaves nothing out. It keeps each subquery from being run once for every mention.
    return f"""
        WITH RECURSIVE c AS (
            SELECT CAST(? AS TEXT) AS name, column1 AS n, column2 AS id, column3 AS owner, column4 AS hash,
                column5 AS copy, column6 AS known_evidence, column7 AS known_signals
            FROM (VALUES (-1, '', '', '', '', 0, 0){rows}) v WHERE column1 >= 0
        ){hops if topics else ""}
        SELECT n, {window("fb_evidence", "evidence", "known_evidence")},
            {window("fb_signal_windows", "signals", "known_signals")}, hold, shown,
            copied, owner, ended, NULL
        FROM (
            SELECT c.*, {stamp("fb_evidence")} AS evidence, {stamp("fb_signal_windows")} AS signals,
                ({withheld}) AS hold, {times_shown if with_counts else 0} AS shown,
                ({copied}) AS copied, ({ended}) AS ended
            FROM c LIMIT {size}
        ) c WHERE evidence <> known_evidence OR signals <> known_signals
            OR hold IS NOT NULL OR shown > 0 OR copied IS NOT NULL OR ended IS NOT NULL
        UNION ALL SELECT {_Row.MODEL}, CASE WHEN stamp <> ? THEN state END, coalesce(stamp, {_NOTHING}),
            NULL, {_NOTHING}, (SELECT seq FROM fb_last_seq), 0, value, b.source, NULL, NULL
        FROM fb_meta m LEFT JOIN fb_blends b ON source = ? WHERE m.name = 'key'
        UNION ALL SELECT {_Row.FACT}, fingerprint, seq, NULL, kind, NULL, NULL,
            copy_key, scope, digest, text
        FROM fb_facts WHERE source = ? AND {in_scopes}
            AND (kind NOT BETWEEN {Kind.DOUBTED} AND {Kind.RELEASED} OR digest IN (SELECT hash FROM c))
        {proven if topics else ""}"""


# Pages are worth remembering too, but fewer of them.
_short_keys, _long_keys = text_cache(keys_of, 4096), text_cache(keys_of, 256)


def _text_keys(key: bytes | None, text: str) -> tuple[str, str]:
    """Gives a text's digest and its copy key."""
    return (_short_keys if len(text) <= 500 else _long_keys if len(text) <= 20_000 else keys_of)(key, text)
