"""The tables with a row for each token or entity."""

import numpy as np
import pyarrow as pa

from nerlab.analysis.cell import Cell, Columns, GoldSet, overlapping
from nerlab.analysis.outcomes import entities_of
from nerlab.analysis.slices import slices_of
from nerlab.corpus.coded import Coded, Ints, Mask, joined, ranges
from nerlab.corpus.spans import OUTSIDE, Spans

NO_TRAINING = "no training file"
OVERLAPS = "overlaps "


def tokens(cell: Cell, selected: Mask | None) -> Columns:
    rows = slice(None) if selected is None else np.flatnonzero(selected)
    sentence = cell.text.sentence_of[rows]
    unknowable = Coded.repeated(NO_TRAINING, len(sentence))
    return {
        "document": cell.gold.documents.take(sentence),
        "sentence": sentence,
        "position": cell.text.positions[rows],
        "word": cell.text.words.take(rows),
        "shown": cell.shown.take(rows),
        "given": cell.given.take(rows),
        "gold": cell.gold.tags.take(rows),
        "predicted": cell.predicted.take(rows),
        "correct": ~cell.wrong[rows],
        "known": unknowable if cell.gold.train is None else slices_of(cell, "known").take(rows),
        "confidence": np.full(len(sentence), np.nan, np.float32) if cell.confidence is None else cell.confidence[rows],
    }


def entities(cell: Cell, selected: Mask | None) -> Columns:
    found = entities_of(cell)
    rows = np.flatnonzero(overlapping(found.start, found.end, selected))
    start, end = found.start[rows], found.end[rows]
    place = located(cell.gold, start, end)
    return place | {
        "gold": found.gold.take(rows),
        "predicted": found.predicted.take(rows),
        "outcome": found.outcome.take(rows),
        "gold_spans": found.gold_spans[rows],
        "predicted_spans": found.predicted_spans[rows],
        "gold_text": _texts(cell.gold, cell.gold.spans, start, end),
        "predicted_text": _texts(cell.gold, cell.spans, start, end),
    }


def located(gold: GoldSet, start: Ints, end: Ints) -> Columns:
    sentence, position = gold.text.sentence_of[start], gold.text.position_of(start)
    return {
        "document": gold.documents.take(sentence),
        "sentence": sentence,
        "start": position,
        "end": position + end - start,
        "text": gold.texts(start, end),
    }


def exact_type(spans: Spans, start: Ints, end: Ints) -> Coded:
    """What `spans` make of each range: the type if it is a span, O if it touches none, else `overlaps` a type."""
    first = np.searchsorted(spans.end, start, side="right")
    touches = np.append(spans.start, np.iinfo(np.int32).max)[first] < end
    exact = touches & (np.append(spans.start, 0)[first] == start) & (np.append(spans.end, 0)[first] == end)
    kinds, code = spans.types.values, np.append(spans.types.codes, 0)[first]
    names = Coded.of([*kinds, *(f"{OVERLAPS}{kind}" for kind in kinds), OUTSIDE])
    return names.take(np.select([exact, touches], [code, code + len(kinds)], -1))


def is_overlap(label: str) -> bool:
    return label.startswith(OVERLAPS)


def _texts(gold: GoldSet, spans: Spans, start: Ints, end: Ints) -> pa.Array:
    """The words of the spans in each range; where there are several, with a bar between them."""
    first, last = np.searchsorted(spans.start, start), np.searchsorted(spans.start, end)
    inside = spans.take(ranges(first, last - first))
    return joined(gold.texts(inside.start, inside.end), last - first, " | ")
