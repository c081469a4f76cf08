"""Words and mentions that have different gold labels between the same neighbours (Dickinson and Meurers 2003)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerlab.analysis.cell import Columns, GoldSet
from nerlab.analysis.frames import take_rows
from nerlab.analysis.gold.mentions import Phrases, Places
from nerlab.analysis.gold.pool import Pool
from nerlab.analysis.keys import numbered, sharers
from nerlab.analysis.listings import exact_type, is_overlap
from nerlab.corpus.coded import Coded, Ints

_WIDEST, _SHOWN = 10, 15


def inconsistencies(pool: Pool) -> Columns:
    """A row for each text, pair of neighbours and less usual label, with the two places that are most alike."""
    gold = pool.gold
    places, labels = _labelled_places(gold)
    context = _refined(gold, places, places.phrase, 1)
    varies = _varies(context, labels.codes)
    places, labels, context = places.take(varies), labels.take(varies), context[varies]

    pair = numbered(context * len(labels.values) + labels.codes)
    counts = sharers(pair)
    usual = _best_of_each(context, counts * len(labels.values) - labels.codes)
    is_usual = np.isin(pair, pair[usual], kind="table")
    odd = np.flatnonzero(~is_usual)
    other = _most_alike(gold, places, context, is_usual)[odd]

    left, right = (_shared_words(gold, places.take(odd), places.take(other), side) for side in (-1, 1))
    fair = _spans_within(gold, places.take(odd), left, right) & _spans_within(gold, places.take(other), left, right)
    # Where neither is a span of its own, the spans that hold them have a row.
    fair &= ~(labels.test(is_overlap)[odd] & labels.test(is_overlap)[other])
    odd, other, shared = odd[fair], other[fair], (left + right)[fair]
    best = _best_of_each(pair[odd], shared)
    odd, other = odd[best], other[best]

    columns = {"text": gold.phrases(places.start[odd], places.end[odd]), "shared_words": shared[best]}
    sides = [
        {"gold": labels.take(rows), "count": counts[rows], "example": _quoted(gold, places.take(rows))}
        | pool.located(places.start[rows])
        for rows in (odd, other)
    ]
    for name in sides[0]:
        columns |= {name: sides[0][name], f"other_{name}": sides[1][name]}
    return take_rows(columns, np.lexsort((places.start[odd], -counts[other], -shared[best])))


def _labelled_places(gold: GoldSet) -> tuple[Places, Coded]:
    """Where a text with several labels stands. A mention that crosses a span's edge is left out."""
    words, spans = gold.text.words.codes, gold.spans
    if gold.task == "token":
        places, labels = Places(spans.start, spans.end, words), spans.types
    else:
        places = Phrases.of(words, spans.start, spans.end).find(words, gold.text)
        first, last = spans.owners(len(words))[np.array([places.start, places.end - 1])]
        labels = exact_type(spans, places.start, places.end)
        clear = ~labels.test(is_overlap) | ((first == last) & (first >= 0))
        places, labels = places.take(clear), labels.take(clear)
    varies = _varies(places.phrase, labels.codes)
    return places.take(varies), labels.take(varies)


def _varies(groups: Ints, labels: Ints) -> np.ndarray:
    """For each row, whether its group has several labels."""
    some = np.zeros(groups.max(initial=0) + 1, labels.dtype)
    some[groups] = labels
    return np.bincount(groups[labels != some[groups]], minlength=len(some))[groups] > 0


def _neighbours(gold: GoldSet, places: Places, step: int) -> Ints:
    """The folded word so many steps before or after each place, from 1; 0 past the sentence's edge."""
    at, sentence = (places.start if step < 0 else places.end - 1) + step, gold.text.sentence_of[places.start]
    inside = (at >= gold.text.offsets[sentence]) & (at < gold.text.offsets[sentence + 1])
    return np.where(inside, gold.folded.codes.take(at, mode="clip") + 1, 0)


def _refined(gold: GoldSet, places: Places, groups: Ints, width: int) -> Ints:
    """`groups`, divided by the two words at that distance."""
    size = np.int64(len(gold.folded.values) + 1)
    for step in (-width, width):
        # Numbering is the costly step, so it waits until the keys would overflow.
        groups = groups if int(groups.max(initial=0)) * int(size) < 2**62 else numbered(groups)
        groups = groups * size + _neighbours(gold, places, step)
    return numbered(groups)


def _most_alike(gold: GoldSet, places: Places, groups: Ints, is_usual: np.ndarray) -> Ints:
    """For each place, one with the usual label whose words are the same furthest out."""
    rows, partner = np.arange(len(groups)), np.zeros(len(groups), int)
    for width in range(2, _WIDEST + 2):
        example = np.full(groups.max(initial=0) + 1, -1)
        example[groups[is_usual[rows]]] = rows[is_usual[rows]]
        kept = _varies(groups, is_usual[rows])
        rows, groups = rows[kept], groups[kept]
        partner[rows] = example[groups]
        groups = _refined(gold, places.take(rows), groups, width)
    return partner


def _shared_words(gold: GoldSet, ours: Places, theirs: Places, side: int) -> Ints:
    shared, rows = np.zeros(len(ours.start), int), np.arange(len(ours.start))
    for distance in range(1, _SHOWN + 1):
        word, other = (_neighbours(gold, places.take(rows), side * distance) for places in (ours, theirs))
        rows = rows[(word > 0) & (word == other)]
        shared[rows] = distance
    return shared


def _spans_within(gold: GoldSet, places: Places, left: Ints, right: Ints) -> np.ndarray:
    """False where a place is part of a span that runs past the shared words, and so names something else."""
    owner = gold.spans.owners(len(gold.tags))[places.start]
    start, end = np.append(gold.spans.start, 0)[owner], np.append(gold.spans.end, 0)[owner]
    return (owner < 0) | ((start >= places.start - left) & (end <= places.end + right))


def _best_of_each(groups: Ints, merit: Ints) -> Ints:
    """The first row with the highest merit in each group."""
    best = np.full(groups.max(initial=0) + 1, np.iinfo(np.int64).min)
    np.maximum.at(best, groups, merit)
    first, rows = np.full(len(best), -1), np.flatnonzero(merit == best[groups])[::-1]
    first[groups[rows]] = rows
    return first[first >= 0]


def _quoted(gold: GoldSet, places: Places) -> pa.Array:
    sentence, (start, end, _) = gold.text.sentence_of[places.start], places
    first, last = np.maximum(gold.text.offsets[sentence], start - _SHOWN), gold.text.offsets[sentence + 1]
    left, text, right = map(gold.texts, (first, start, end), (start, end, last.clip(max=end + _SHOWN)))
    opening, closing, nothing = pa.array([" [", "] ", ""], pa.large_string())
    return pc.utf8_trim(pc.binary_join_element_wise(left, opening, text, closing, right, nothing), " ")
