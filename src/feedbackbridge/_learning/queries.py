"""How alike two queries are.

`focus` finds the question in a query. `fingerprint_of` makes it a fixed number of hashed bytes, which are all
that evidence keeps of it. `compare` sets one fingerprint against many.
"""

import re
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache, partial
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
_LETTERS = np.dtype(
    {"names": ["letters"], "formats": ["V128"], "offsets": [26], "itemsize": FINGERPRINT.itemsize}
)
"""`filled` and `signs` as one field, which is quicker to copy."""
_SHORT_HASHES = 4096  # two short lists of results rarely collide, and a table of them is quick to fill
_MIXER = 0x9E3779B1  # CRC is linear, so like runs would get like slots without this factor


def fingerprint_of(
    query: str, pool: Sequence[Member], meaning: Meaning | None, texts: Sequence[str] = ()
) -> bytes:
    *_, shorter, longer = _hashed_runs(focus(query, texts))
    counts = np.bincount(_signed_slots([*{*shorter, *longer}]), None, 2 * LETTER_SLOTS)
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


_id_hash = lru_cache(maxsize=4096)(_short_hash)


@partial(text.memoised, longest=100_000)  # which keeps just the last few
def _hashed_runs(question: str) -> tuple[list[str], list[str], list[int], list[int]]:
    """Gives a question's words, its runs of four characters, and the hashes of its runs of three and four."""
    words = text.content_words(text.plain(question).split())
    runs = text.runs(words, 4)
    shorter, longer = (
        [zlib.crc32(run.encode("utf-8", "surrogatepass")) for run in each]
        for each in (text.runs(words, 3), runs)
    )
    return words, runs, shorter, longer


def _signed_slots(hashes: list[int]) -> Array:
    """Gives twice the slot of each run, plus 1 for a positive sign."""
    return np.array(hashes, np.uint32) * _MIXER >> 22


# Similarity. NumPy's time goes by the number of operations here, and hardly by their size.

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

# A slot's rarity is the share of past queries that fill it alike. Under each of these shares, it gains the
# weight in the second row of `_WEIGHTS`. The first row weighs all slots the same.
_RARE_BELOW = np.array([[1], [0.25], [0.12]])
_WEIGHTS = np.array([[1, 0, 0], [0.05, 0.3, 0.65]], np.float32).repeat(LETTER_SLOTS // 64, axis=1)
_IMAGINED = 24  # unrelated queries added to the past ones, so that a few rewordings make no word common
_SAMPLE = 255  # past queries that are counted, so that a count fits in a byte

# Each of the vendor's first results counts by its place: broadly in the first column, narrowly in the second.
_PLACES = (np.arange(1.0, LEADERS + 1)[:, None] ** [-0.5, -1]).astype(np.float32)
# What a past query's result is worth here, by its place among ours, and then whether there is one at all.
_NOT_OURS, _NO_RESULT = LEADERS, LEADERS + 1
_WORTH = np.array([*([*each, 1, 1] for each in _PLACES), [0, 0, 1, 1], [0, 0, 0, 0]], np.float32)
# Adds those up by the past query's own places: into two products with ours, and two squared lengths.
_BY_PLACE = np.hstack([np.diag([*each, *each**2]) for each in _PLACES])
_LENGTHS = np.vstack([[1, 1], (_PLACES**2).cumsum(axis=0)]).astype(np.float32)[:, :, None]
"""Our squared lengths, by the number of our results."""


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
    repeat, their_scores = past["key"] == key, past["scores"].copy()
    results, narrow = _by_results(leaders, past["leaders"])
    # What equal words count for in the strict similarity, and what the results count for by themselves.
    agreement, by_results = _WORDS_ALONE + (1 - _WORDS_ALONE) * narrow * narrow, narrow - _HALF_THE_RESULTS
    letters = np.frombuffer(filled + signs + past.view(_LETTERS)["letters"].tobytes(), "<u8")
    letters = letters.reshape(len(past) + 1, 2, -1)
    words, rare_words = _by_words(letters)
    if query and Mechanism.FRAMES not in OFF:
        # Looking for a frame takes long, so it is done only where one could matter.
        matters = (np.maximum(words * agreement, by_results) >= ALIKE) | (rare_words > _HARMLESS)
        [suspects] = (matters & (words > _HARMLESS) & ~repeat).nonzero()
        if len(suspects) and (unframed := _without_frames(query, texts, letters, suspects)):
            framed, rest = unframed
            apart = _FRAME_SHARE * words[framed] + (1 - _FRAME_SHARE) * rest
            lower = apart < words[framed]
            framed, apart = framed[lower], apart[lower]
            words[framed], rare_words[framed] = apart, np.minimum(rare_words[framed], apart)
    broad = _WORDS_SHARE * rare_words + (1 - _WORDS_SHARE) * results
    if space and (comparable := same_space(space, past["space"])).any():
        meaning = cosine(_ones(past["meaning"] ^ np.frombuffer(bits, "<u8")))
        mixed = (1 - _MEANING_SHARE) * broad + _MEANING_SHARE * beyond(meaning, _UNRELATED_MEANING)
        broad = np.where(comparable, mixed, broad)
        words = np.where(comparable, np.maximum(words, beyond(meaning, _RELATED_MEANING)), words)
    # Results say nothing if their scores are the same too: that retriever does not look at the query.
    same_scores = their_scores == scores
    # Otherwise, nearly the same first results reveal a paraphrase that shares only a word.
    by_results *= scores and ~same_scores & (their_scores != 0) & (words > _ONE_SHARED_WORD)
    strict, unlike = np.maximum(words * agreement, by_results), 1 - results
    if np.count_nonzero(same_scores):
        results[same_scores & (results > _SAME_RESULTS) & ~repeat] = 0
    if np.count_nonzero(repeat):
        broad[repeat], strict[repeat], unlike[repeat] = 1, 1, 0
    return Similarities(repeat, broad, strict, results, unlike)


def strict_similarity(fingerprint: bytes, others: Sequence[bytes]) -> Array:
    return compare(fingerprint, np.frombuffer(b"".join(others), FINGERPRINT)).strict


def times_found(pool: Sequence[Member], past: Array, weights: Array) -> Array:
    """Sums, for each candidate, the weights of the past queries that found it, each over its place then."""
    by_hash = np.bincount(past["leaders"].ravel(), (weights[:, None] * _PLACES[:, 1]).ravel(), _SHORT_HASHES)
    return by_hash.take([_id_hash(member.id) for member in pool])


def beyond(values: Array, threshold: float) -> Array:
    """Rescales so that the threshold becomes 0, and 1 stays 1."""
    return (values - threshold) / (1 - threshold)


def _by_results(ours: Sequence[int], theirs: Array) -> Array:
    """Gives a row of broad cosines of the vendor's first results, and one of narrow ones."""
    place_of, count = bytearray([_NOT_OURS]) * _SHORT_HASHES, LEADERS - ours.count(0)
    place_of[0] = _NO_RESULT
    for place in range(count):
        place_of[ours[place]] = place
    worth = _WORTH.take(np.frombuffer(place_of, np.uint8).take(theirs), axis=0)
    sums = _BY_PLACE.dot(worth.reshape(len(theirs), -1).T)
    cosines: Array = sums[:2] / np.sqrt(np.maximum(sums[2:] * _LENGTHS[count], 1))
    return cosines


def _by_words(letters: Array) -> Array:
    """Gives a row of plain cosines, and one in which the letters of many past queries count for little.

    `letters` has the filled slots and the signs of our query, and then those of each past one.
    """
    # NumPy is several times faster along one long axis than along many short ones.
    filled, signs = letters.transpose(1, 2, 0).copy()
    both = filled & filled[:, :1]
    slots = np.array([both, both & (signs ^ signs[:, :1]), filled])
    counts = np.bitwise_count(slots[:, None] & _rare_slots(letters[1:])).reshape(len(slots), -1, len(letters))
    shared, opposed, sizes = _WEIGHTS @ counts.astype(np.float32)
    cosines: Array = (shared - opposed - opposed) / np.sqrt(np.maximum(sizes[:, :1] * sizes, 1))
    return cosines[:, 1:]


def _rare_slots(letters: Array) -> Array:
    """Gives a mask for each of `_RARE_BELOW`. Runs that share a slot by chance cancel, by their signs."""
    sample = letters[:: len(letters) // _SAMPLE + 1]
    bits = np.unpackbits(sample.view(np.uint8)).reshape(len(sample), 2, -1)
    times, positive = np.add.reduce(bits, dtype=np.uint8).astype(float)
    rare = np.abs(positive + positive - times) < _RARE_BELOW * (len(sample) + _IMAGINED)
    return np.packbits(rare).view("<u8").reshape(len(_RARE_BELOW), -1, 1)


def _ones(rows: Array) -> Array:
    ones: Array = np.add.reduce(np.bitwise_count(rows), axis=-1, dtype=np.float32)
    return ones


# A frame is what a query shares with past ones though it is not their topic, such as a prompt or "Could you
# please tell me". A past query is only a fingerprint. But the present one is text, so we can ask which of its
# character runs the past one has too. A long stretch of those is a frame.

# The least widths of a frame. Words that two queries share later on are more often their topic.
_AT_THE_START, _ELSEWHERE = 16, 24
_CROWDED = 32  # runs, from which they often fall into one slot


def _without_frames(
    query: str, texts: Sequence[str], letters: Array, suspects: Array
) -> tuple[Array, Array] | None:
    """Gives those of the suspects that share a frame with the query, and the cosine of the rest of each."""
    words, runs, shorter, longer = _hashed_runs(query)
    widths = _widths_in_a_frame(words, runs, texts)
    if sum(widths) <= _AT_THE_START:
        return None
    ours, theirs, slots = letters[0], letters.take(suspects + 1, axis=0), _signed_slots(longer) >> 1
    differing = theirs ^ ours
    unshared = np.unpackbits((differing[:, 0] | differing[:, 1]).view(np.uint8), axis=1, bitorder="little")
    rows, starts, ends = _long_stretches(unshared.take(slots, axis=1) == 0, widths)
    if not len(rows):
        return None
    [places] = np.array(widths).nonzero()
    stretch, within = ((starts[:, None] <= places) & (places < ends[:, None])).nonzero()
    rows, places = rows[stretch], places[within]
    frames = np.zeros(unshared.shape, bool)
    frames[rows, slots[places]] = frames[rows, (_signed_slots(shorter) >> 1)[places]] = True
    rest = np.packbits(~frames, axis=1, bitorder="little").view("<u8")
    own, other = ours[0] & rest, theirs[:, 0] & rest
    own_size, other_size, shared, opposed = _ones(
        np.array([own, other, own & other, own & other & differing[:, 1]])
    )
    [kept] = (frames.any(axis=1) & (np.minimum(own_size, other_size) >= _LEAST_REST)).nonzero()
    return suspects[kept], (shared - 2 * opposed)[kept] / np.sqrt(own_size * other_size)[kept]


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
    if "".join(words).isascii():
        return widths[: len(runs)]
    return [counts * text.width(run[0]) for counts, run in zip(widths, runs, strict=False)]


def _long_stretches(shared: Array, widths: Sequence[int]) -> Array:
    """Given a row for each past query of the runs that it shares, gives each frame's row, start and end."""
    # The rows are laid end to end, with a gap between them that is too wide to be filled.
    stride, reach = len(widths) + 3, np.array([0, *accumulate(widths)])
    flags = np.zeros(len(shared) * stride + 1, bool)
    flags[1:].reshape(-1, stride)[:, : len(widths)] = shared
    # Other runs cause gaps by falling into the same slot. In a short query two such runs in a row are rare,
    # and in Chinese that is what a changed word leaves.
    flags[1:-1] |= flags[:-2] & flags[2:]
    if len(widths) > _CROWDED:
        around_two = flags[:-3] & flags[3:]
        flags[1:-2] |= around_two
        flags[2:-1] |= around_two
    rows, edges = np.divmod((flags[1:] != flags[:-1]).nonzero()[0], stride)
    reached = reach.take(edges)
    is_long = reached[1::2] - reached[::2] >= np.where(reached[::2], _ELSEWHERE, _AT_THE_START)
    return np.array([rows[::2], edges[::2], edges[1::2]]).compress(is_long, axis=1)
