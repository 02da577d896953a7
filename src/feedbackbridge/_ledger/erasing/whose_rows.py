"""Says of every table whose its rows are. Erasure, its count and a person's export all go by this.

A test fails for a table that is not listed here.
"""

from enum import Flag, auto


class Rows(Flag):
    """What a table's rows go with. The first six take no code, only the columns that are named."""

    OF_MEMORY = auto()
    """`source`, `scope` and `memory_id`."""
    OF_SCOPE = auto()
    """`source` and `scope`."""
    OF_SOURCE = auto()
    """`source`."""
    OF_USER = auto()
    """`user_id`, which needs an index."""
    OF_ASKER = auto()
    """`recall_id`, which needs an index. They go once nothing may be left of who made that recall."""
    OF_OUTCOME = auto()
    """`seq`, which needs an index."""
    BY_HAND = auto()
    """erasure.py or redaction.py has code for them."""
    NOBODYS = auto()
    """They hold no name and no text."""
    EXPORTED = auto()
    """A person's export lists them as they are, so they must hold nobody else's name or words."""


_MEMORY = Rows.OF_MEMORY | Rows.OF_SCOPE

# In the order of their removal.
TABLES = {
    "fb_marks": _MEMORY,
    "fb_evidence": _MEMORY,
    "fb_signal_windows": _MEMORY,
    "fb_facts": _MEMORY,
    "fb_proofs": _MEMORY,
    "fb_doubts": _MEMORY | Rows.OF_OUTCOME | Rows.EXPORTED,
    "fb_judged": _MEMORY | Rows.EXPORTED,
    "fb_readings": Rows.OF_SCOPE | Rows.EXPORTED,
    "fb_judge_calls": Rows.NOBODYS,
    "fb_holds": Rows.OF_SCOPE | Rows.EXPORTED,
    "fb_rated_texts": Rows.OF_SCOPE,
    "fb_corrections": Rows.OF_SCOPE | Rows.OF_OUTCOME | Rows.EXPORTED,
    "fb_replacements": Rows.OF_SCOPE | Rows.OF_OUTCOME | Rows.EXPORTED,
    "fb_restorations": Rows.OF_SCOPE | Rows.EXPORTED,
    # A vendor's delete of a user leaves their scopes at other vendors, so this does not go with the user.
    "fb_owners": Rows.OF_SCOPE | Rows.BY_HAND | Rows.EXPORTED,
    "fb_namesakes": Rows.BY_HAND,
    "fb_turn_states": Rows.OF_USER | Rows.EXPORTED,
    "fb_tokens": Rows.OF_USER | Rows.EXPORTED,
    "fb_turns": Rows.OF_ASKER | Rows.EXPORTED,
    "fb_dropped": Rows.OF_ASKER | Rows.EXPORTED,
    "fb_annotations": Rows.OF_ASKER | Rows.EXPORTED,
    "fb_counts": Rows.OF_SOURCE,
    "fb_pauses": Rows.OF_SOURCE,
    "fb_training": Rows.OF_SOURCE,
    "fb_retraining": Rows.OF_SOURCE,
    "fb_blends": Rows.OF_SOURCE | Rows.BY_HAND,
    **dict.fromkeys(("fb_recalls", "fb_recall_scopes", "fb_signals", "fb_memories"), Rows.BY_HAND),
    **dict.fromkeys(("fb_events", "fb_votes", "fb_live_votes", "fb_echoes"), Rows.BY_HAND),
    **dict.fromkeys(("fb_forgotten", "fb_ballots", "fb_outbox", "fb_erasures"), Rows.BY_HAND),
    **dict.fromkeys(("fb_meta", "fb_queued_deletes", "fb_imported", "fb_tombstones"), Rows.NOBODYS),
}


def having(kind: Rows) -> list[str]:
    return [table for table, rows in TABLES.items() if kind in rows]
