"""How alike two queries are.

`focus` finds the question in a query. `fingerprint_of` makes it a fixed number of hashed bytes, which are all
that evidence keeps of it. `compare` sets one fingerprint against many.
"""

import re
import struct
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .._model import text
from .._model.records import Member
from .._model.vocabulary import FILLER
from .meaning import BITS, Array, Meaning, cosine, same_space
from .switches import OFF, Mechanism

# The question in a query that a host has wrapped in a system prompt, metadata or the chat so far

_TOPIC_RESULTS = 5  # the words of so many first results show what the vendor took the query to be about
_LONG_LINE = 160  # characters; people seldom type more, so a longer line may begin with a prompt
_SHORTEST = 8  # characters; "yes" or "and him?" needs what came before it
# Such as "User:" or "## Question:". Spaces are never given back, or many would take quadratic time.
_LABEL = re.compile(r"\s*+[\[<*#]*\s*+([^\s:：]{1,20})\s*[:：](?!//)\**\s*")
_ASKERS = frozenset(("user", "human", "customer", "question", "query", "q", "message", "input"))
_SENTENCE_END = re.compile(r"[.!?؟।]\s+|[。！？]")


def focus(query: str, texts: Sequence[str]) -> str:
    """Gives a query's last line or sentence if that is plainly its question, and else the whole query."""
    if (len(query) <= _LONG_LINE and "\n" not in query) or Mechanism.FOCUS in OFF:
        return query
    # A prompt may end with the bare label of the speaker who is to answer.
    lines = [line for line in query.splitlines() if line.strip() and not _LABEL.fullmatch(line)]
    if not lines:
        return query
    last, spoken = lines[-1].strip(), False
    if len(lines) > 1 and (label := _LABEL.match(last)):
        spoken = label[1].casefold() in _ASKERS or any(
            line.lstrip().startswith(label[0]) for line in lines[:-1]
        )
        last = last[label.end() :]
    if len(last) > _LONG_LINE and not spoken:
        starts = [
            each.end() for each in _SENTENCE_END.finditer(last, len(last) - _LONG_LINE, len(last) - _SHORTEST)
        ]
        last = last[starts[-1] :] if starts else last
    if text.width(last) < _SHORTEST:
        return query
    # Otherwise it may be a signature, or a "What should I do?", which would make all queries look the same.
    if spoken or _on_topic(last, texts) or (text.is_question(last) and not _on_topic(query, texts)):
        return last
    return query


def _on_topic(part: str, texts: Sequence[str]) -> bool:
    found = _first_results(texts)
    return any(_is_topical(word, found) for word in text.plain(part).split())


def _first_results(texts: Sequence[str]) -> str:
    return "".join(map(text.memoised_plain, texts[:_TOPIC_RESULTS]))


def _is_topical(word: str, first_results: str) -> bool:
    return word not in FILLER and text.stem(word) in first_results and text.width(word) >= text.STEM


# Fingerprints. They are stored, so to change how one is made cuts every past query off from new ones.

LETTER_SLOTS, LEADERS = 512, 8
FINGERPRINT = np.dtype(
    [
        ("scores", "<u2"),  # a hash of the vendor's first scores, or 0
        ("key", "<u4"),  # equal for repeats of one query
        ("space", "<u4"),  # the embedding model, or 0
        ("leaders", "<u2", LEADERS),  # the vendor's first results; 0 pads
        # Character runs hashed to +1 or -1 in a slot. Unlike a bitmap, long queries do not fill it up.
        ("filled", "<u8", LETTER_SLOTS // 64),
        ("signs", "<u8", LETTER_SLOTS // 64),
        ("meaning", "<u8", BITS // 64),
    ]
)
FINGERPRINT_FIELDS = struct.Struct(f"<HII{LEADERS}H{LETTER_SLOTS // 8}s{LETTER_SLOTS // 8}s{BITS // 8}s")
_SHORT_HASHES = 4096  # two short lists of results rarely collide, and a table of them is quick to fill
_MIXER = 0x9E3779B1  # CRC is linear, so like runs would get like slots without this factor


def fingerprint_of(
    query: str, pool: Sequence[Member], meaning: Meaning | None, texts: Sequence[str] = ()
) -> bytes:
    words = text.content_words(text.plain(focus(query, texts)).split())
    runs = {*text.runs(words, 3), *text.runs(words, 4)}
    counts = np.bincount(_signed_slots(runs), minlength=2 * LETTER_SLOTS)
    negative, positive = counts[::2], counts[1::2]
    leaders = [_id_hash(member.id) for member in pool[:LEADERS]]
    space, bits = meaning or (0, bytes(BITS // 8))
    scores = [f"{member.score:.4g}" for member in pool[:3] if member.score is not None]
    return FINGERPRINT_FIELDS.pack(
        _short_hash(" ".join(scores)) if scores else 0,
        _query_key(query),
        space,
        *leaders + [0] * (LEADERS - len(leaders)),
        np.packbits(positive != negative, bitorder="little").tobytes(),
        np.packbits(positive > negative, bitorder="little").tobytes(),
        bits,
    )


def topics_of(fingerprint: bytes) -> set[int]:
    """Gives the numbers to file a query under: its own, and one for the vendor's first result."""
    _, key, _, first, *_ = FINGERPRINT_FIELDS.unpack(fingerprint)
    return {key, -first} if first else {key}


def topics_near(query: str, pool: Sequence[Member]) -> list[int]:
    """Gives the numbers under which repeats of a query, and most like ones, are filed."""
    return [_query_key(query), *(-_id_hash(member.id) for member in pool[:4])]


def _query_key(query: str) -> int:
    return text.stored_hash(" ".join(query.casefold().split()).rstrip("?!.。？！ "))


def _short_hash(value: str) -> int:
    return text.stored_hash(value) % (_SHORT_HASHES - 1) + 1


_id_hash = text.text_cache(_short_hash, 4096)


def _signed_slots(runs: Iterable[str]) -> Array:
    """Hashes each run of characters to twice its slot, plus 1 for a positive sign."""
    return np.array([text.stored_hash(run) for run in runs], np.uint32) * _MIXER >> 22


# Similarity

ALIKE = 0.36
"""The strict similarity from which two queries count as the same question in other words."""
_WORDS_SHARE, _MEANING_SHARE = 0.75, 0.6  # of the broad similarity; chosen by hand
_UNRELATED_MEANING, _RELATED_MEANING = 0.2, 0.4  # cosines that embedding models give by chance, and by topic
_WORDS_ALONE = 0.25  # what equal words count for in the strict similarity if the results all differ
_ONE_SHARED_WORD = 0.15  # about the similarity of two short queries that have one word in common
# Cosines of two lists of results. The second allows for rounding.
_HALF_THE_RESULTS, _SAME_RESULTS = 0.5, 0.999
_HARMLESS = 0.3  # a frame that gives less similarity than this is not looked for
_FRAME_SHARE = 0.2  # of the similarity that a frame keeps, in case it was the topic after all
_LEAST_REST = 3  # slots beside the frame; with fewer, one query merely extends the other

# A slot's rarity is the share of past queries that fill it alike. Under each of these, it gains weight.
_RARE_BELOW = np.array([[1], [0.25], [0.12]])
_RARE_WEIGHTS = np.array([0.05, 0.3, 0.65], np.float32)
_IMAGINED = 24  # unrelated queries added to the past ones, so that a few rewordings make no word common
_SAMPLE = 255  # past queries that are counted, so that a count fits in a byte

# What each of the vendor's first results counts for, by its place.
_BROADLY = np.arange(1, LEADERS + 1, dtype=np.float32) ** -0.5
_NARROWLY = 1 / np.arange(1, LEADERS + 1, dtype=np.float32)


class Similarities(NamedTuple):
    """Each has a value for each past query."""

    repeat: Array
    broad: Array
    """For the model, which can tell how much it is worth."""
    strict: Array
    """For acting at once: both the words and the vendor's results must agree."""
    of_results: Array
    """Of the vendor's first results alone, which stand in for the embedding that we cannot see."""
    unlike: Array
    """How far those results differ, for another query."""


def compare(fingerprint: bytes, past: Array, query: str = "", texts: Sequence[str] = ()) -> Similarities:
    """Compares a query with past ones. Given its text and its candidates', a shared frame is left out."""
    scores, key, space, *leaders, filled, signs, bits = FINGERPRINT_FIELDS.unpack(fingerprint)
    repeat = past["key"] == key
    results, narrow = (_by_results(leaders, past["leaders"], weights) for weights in (_BROADLY, _NARROWLY))
    # What equal words count for in the strict similarity, and what the results count for by themselves.
    agreement, by_results = _WORDS_ALONE + (1 - _WORDS_ALONE) * narrow**2, narrow - _HALF_THE_RESULTS
    slots = _slots_side_by_side(filled, signs, past)
    counts = _ones(slots[:, None] & _rare_slots(past))
    words, rare_words = _cosine(*counts[:, 0]), _cosine(*_RARE_WEIGHTS @ counts)
    if query and Mechanism.FRAMES not in OFF:
        # Looking for a frame takes long, so it is done only where one could matter.
        matters = (np.maximum(words * agreement, by_results) >= ALIKE) | (rare_words > _HARMLESS)
        [suspects] = (matters & (words > _HARMLESS) & ~repeat).nonzero()
        if len(suspects) and (frames := _frames(query, texts, slots[..., suspects])) is not None:
            whole, rest = words[suspects], _ones(slots[..., suspects] & ~frames)
            apart = _FRAME_SHARE * whole + (1 - _FRAME_SHARE) * _cosine(*rest)
            lower = frames.any(axis=0) & (apart < whole) & (rest[:2].min(axis=0) >= _LEAST_REST)
            framed, apart = suspects[lower], apart[lower]
            words[framed], rare_words[framed] = apart, np.minimum(rare_words[framed], apart)
    broad = _WORDS_SHARE * rare_words + (1 - _WORDS_SHARE) * results
    if space and (comparable := same_space(space, past["space"])).any():
        meaning = cosine(_ones((past["meaning"] ^ np.frombuffer(bits, "<u8")).T))
        mixed = (1 - _MEANING_SHARE) * broad + _MEANING_SHARE * beyond(meaning, _UNRELATED_MEANING)
        broad = np.where(comparable, mixed, broad)
        words = np.where(comparable, np.maximum(words, beyond(meaning, _RELATED_MEANING)), words)
    # Results say nothing if their scores are the same too: that retriever does not look at the query.
    same_scores = past["scores"] == scores
    # Otherwise, nearly the same first results reveal a paraphrase that shares only a word.
    telling = ~same_scores & (past["scores"] != 0) & (words > _ONE_SHARED_WORD) if scores else False
    strict, unlike = np.maximum(words * agreement, by_results * telling), 1 - results
    results[same_scores & (results > _SAME_RESULTS) & ~repeat] = 0
    broad[repeat], strict[repeat], unlike[repeat] = 1, 1, 0
    return Similarities(repeat, broad, strict, results, unlike)


def strict_similarity(fingerprint: bytes, others: Sequence[bytes]) -> Array:
    return compare(fingerprint, np.frombuffer(b"".join(others), FINGERPRINT)).strict


def times_found(pool: Sequence[Member], past: Array, weights: Array) -> Array:
    """Sums, for each candidate, the weights of the past queries that found it, each over its place then."""
    by_hash = np.bincount(past["leaders"].ravel(), (weights[:, None] * _NARROWLY).ravel(), _SHORT_HASHES)
    return by_hash.take([_id_hash(member.id) for member in pool])


def beyond(values: Array, threshold: float) -> Array:
    """Rescales so that the threshold becomes 0, and 1 stays 1."""
    return (values - threshold) / (1 - threshold)


def _by_results(ours: Sequence[int], theirs: Array, by_place: Array) -> Array:
    """Gives the cosine of our first results with each past query's."""
    count = LEADERS - ours.count(0)
    own, in_ours = by_place[:count], np.zeros(_SHORT_HASHES, np.float32)
    in_ours.put(ours[:count], own)
    squared_lengths = (theirs != 0) @ by_place**2 * (own @ own)
    cosines: Array = in_ours.take(theirs) @ by_place / np.sqrt(np.maximum(squared_lengths, 1))
    return cosines


def _slots_side_by_side(filled: bytes, signs: bytes, past: Array) -> Array:
    """Gives four sets of slots: those that we fill, that they do, that both do, and with opposite signs.

    Each set is a column of bits for each past query, since NumPy is several times faster along long rows.
    """
    ours, our_signs = (np.frombuffer(each, "<u8")[:, None] for each in (filled, signs))
    theirs, their_signs = past["filled"].T.copy(), past["signs"].T.copy()
    both = ours & theirs
    return np.array([ours.repeat(len(past), axis=1), theirs, both, both & (our_signs ^ their_signs)])


def _cosine(ours: Array, theirs: Array, both: Array, opposite: Array) -> Array:
    """Gives the cosine of two queries' letters, from the sizes of those four sets."""
    cosines: Array = (both - 2 * opposite) / np.sqrt(np.maximum(ours * theirs, 1))
    return cosines


def _rare_slots(past: Array) -> Array:
    """Gives a mask for each of `_RARE_BELOW`. Runs that share a slot by chance cancel, by their signs."""
    sample = past[:: len(past) // _SAMPLE + 1]
    times, positive = (
        np.unpackbits(sample[field].view(np.uint8), axis=1).sum(axis=0, dtype=np.uint8).astype(float)
        for field in ("filled", "signs")
    )
    rare = np.abs(2 * positive - times) < _RARE_BELOW * (len(sample) + _IMAGINED)
    return np.packbits(rare, axis=1).view("<u8")[:, :, None]


def _ones(columns: Array) -> Array:
    ones: Array = np.bitwise_count(columns).sum(axis=-2, dtype=np.float32)
    return ones


# A frame is what a query shares with past ones though it is not their topic, such as a prompt or "Could you
# please tell me". A past query is only a fingerprint. But the present one is text, so we can ask which of its
# character runs the past one has too. A long stretch of those is a frame.

# The least widths of a frame. Words that two queries share later on are more often their topic.
_AT_THE_START, _ELSEWHERE = 16, 24
_CROWDED = 32  # runs, from which they often fall into one slot


def _frames(query: str, texts: Sequence[str], slots: Array) -> Array | None:
    """Gives, for each past query, the slots of the frame that it shares. None if no frame is shared."""
    words = text.content_words(text.plain(query).split())
    runs = text.runs(words, 4)
    widths = _widths_in_a_frame(words, runs, texts)
    reach = np.array([0, *accumulate(widths)])
    if reach[-1] <= _AT_THE_START:
        return None
    ours, theirs, _, opposite = slots
    agreeing = np.unpackbits((~(ours ^ theirs | opposite)).T.copy().view(np.uint8), axis=1, bitorder="little")
    of_runs = _signed_slots(runs) // 2
    shared = _smoothed(agreeing[:, of_runs] > 0)
    starts = np.maximum.accumulate(np.where(shared, 0, reach[1:]), axis=1)
    ends = np.minimum.accumulate(np.where(shared, reach[-1], reach[:-1])[:, ::-1], axis=1)[:, ::-1]
    is_long = ends - starts >= np.where(starts, _ELSEWHERE, _AT_THE_START)
    rows, places = (is_long & (reach[1:] > reach[:-1])).nonzero()
    if not len(rows):
        return None
    frames, of_shorter_runs = np.zeros(agreeing.shape, bool), _signed_slots(text.runs(words, 3)) // 2
    frames[rows, of_runs[places]] = frames[rows, of_shorter_runs[places]] = True
    return np.packbits(frames, axis=1, bitorder="little").view("<u8").T


def _widths_in_a_frame(words: Sequence[str], runs: Sequence[str], texts: Sequence[str]) -> list[int]:
    """A run that begins in a word of the vendor's first results is the topic, and adds nothing to a frame."""
    found, widths, unspaced = _first_results(texts), list[int](), list[int]()
    for word in (*words, ""):
        if text.may_be_several(word):
            unspaced += range(len(widths), min(len(widths) + len(word) + 1, len(runs)))
        widths += [not _is_topical(word, found)] * (len(word) + 1)
    # Where no spaces show the words, each run stands for one.
    for start in unspaced:
        if " " not in runs[start] and runs[start] in found:
            widths[start : start + len(runs[start])] = [0] * len(runs[start])
    return [counts * text.width(run[0]) for counts, run in zip(widths, runs, strict=False)]


def _smoothed(shared: Array) -> Array:
    """Fills gaps of one or two runs, which other runs cause by falling into the same slot."""
    shared[:, 1:-1] |= shared[:, :-2] & shared[:, 2:]
    # In a short query two such runs in a row are rare, and in Chinese that is what a changed word leaves.
    if shared.shape[1] > _CROWDED:
        around_two = shared[:, :-3] & shared[:, 3:]
        shared[:, 1:-2] |= around_two
        shared[:, 2:-1] |= around_two
    return shared
