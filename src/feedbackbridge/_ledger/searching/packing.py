"""Packs a recall's candidates, which are most of its size, without loss.

First comes JSON, deflated. Then, for each candidate: 16 bytes if the ids are UUIDs, 8 for its digest, and
0, 4 or 8 for its score. Format 1 has the JSON as a plain line, with every id in it.
"""

import json
import math
import re
import struct
import zlib
from array import array
from collections.abc import Sequence
from typing import Any

from ..._model.records import Member, RecallRecord

ANY_TEXT = "#"
"""Before its id, the digest of a memory that came without text."""
to_json = json.JSONEncoder(separators=(",", ":")).encode

_UUID_LENGTH = 36
_UUID = re.compile("[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")


def pack(recall: RecallRecord) -> bytes:
    pool = recall.pool
    ids, uuids = _pack_ids([member.id for member in pool])
    head = [
        ids,
        [(n, member.scope) for n, member in enumerate(pool) if member.scope != recall.scope],
        [n for n, member in enumerate(pool) if member.invalidated],
        [n for n, member in enumerate(pool) if member.digest[:1] == ANY_TEXT],
        recall.order,
        recall.shown,
        list(recall.withheld.items()),
    ]
    digests = bytes.fromhex("".join(["0" * 16 if m.digest[:1] == ANY_TEXT else m.digest for m in pool]))
    if len(digests) != 8 * len(pool):
        raise ValueError("A text's digest must be 16 hex digits.")
    deflater = zlib.compressobj(1, wbits=10, memLevel=4)  # small, since setting up is most of the cost
    deflated = deflater.compress(to_json(head).encode()) + deflater.flush()
    return deflated + uuids + digests + _pack_scores([member.score for member in pool])


def unpack(packed: bytes, scope: str) -> dict[str, Any]:
    """Gives the fields of a RecallRecord that `pack` holds."""
    if packed[:1] == b"[":
        head, _, tail = packed.partition(b"\n")
    else:
        inflater = zlib.decompressobj()
        head, tail = inflater.decompress(packed), inflater.unused_data
    stated, others, invalidated, blank, order, shown, withheld = json.loads(head)
    ids, tail = _unpack_ids(stated, tail)
    digests, scores = tail[: 8 * len(ids)].hex(" ", 8).split(), _unpack_scores(tail[8 * len(ids) :], len(ids))
    for n in blank:
        digests[n] = f"{ANY_TEXT}{ids[n]}"
    owners, invalidated = dict(others), set(invalidated)
    pool = [
        Member(memory_id, owners.get(n, scope), digest, score, n in invalidated)
        for n, (memory_id, digest, score) in enumerate(zip(ids, digests, scores, strict=True))
    ]
    return {"pool": pool, "order": order, "shown": shown, "withheld": dict(withheld)}


def _pack_ids(ids: list[str]) -> tuple[list[str] | dict[str, int], bytes]:
    """Most vendors' ids are a UUID after a fixed prefix. Then the JSON has only that prefix and the count."""
    prefixes = {each[:-_UUID_LENGTH] for each in ids}
    endings = [each[-_UUID_LENGTH:] for each in ids]
    if len(prefixes) != 1 or not all(map(_UUID.fullmatch, endings)):
        return ids, b""
    return {prefixes.pop(): len(ids)}, bytes.fromhex("".join(endings).replace("-", ""))


def _unpack_ids(stated: list[str] | dict[str, int], tail: bytes) -> tuple[list[str], bytes]:
    if isinstance(stated, list):
        return stated, tail
    [(prefix, count)] = stated.items()
    digits = tail[: 16 * count].hex(" ", 16).split()
    return [f"{prefix}{d[:8]}-{d[8:12]}-{d[12:16]}-{d[16:20]}-{d[20:]}" for d in digits], tail[16 * count :]


def _pack_scores(scores: Sequence[float | None]) -> bytes:
    if all(score is None for score in scores):
        return b""
    numbers = [math.nan if score is None else score for score in scores]
    is_single = array("d", array("f", numbers)).tobytes() == array("d", numbers).tobytes()
    return struct.pack(f"<{len(numbers)}{'f' if is_single else 'd'}", *numbers)


def _unpack_scores(packed: bytes, count: int) -> Sequence[float | None]:
    if not packed:
        return [None] * count
    numbers = struct.unpack(f"<{count}{'f' if len(packed) == 4 * count else 'd'}", packed)
    return [None if math.isnan(number) else number for number in numbers]
