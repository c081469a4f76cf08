"""Accuracy, precision, recall and F1: of a cell, and of its slices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nerlab.analysis import statistics
from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.frames import take_rows
from nerlab.analysis.levels import memberships
from nerlab.analysis.slices import slices_of
from nerlab.analysis.statistics import ratio
from nerlab.corpus import spans
from nerlab.corpus.case import lower
from nerlab.corpus.coded import Coded, Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Members:
    """Spans and the slices that they are in, as pairs: `rows` numbers the span and `codes` the slice."""

    rows: Ints
    codes: Ints


def scores(cell: Cell, tokens: Mask | None, intervals: bool) -> Columns:
    """One row. With `intervals`, `low` and `high` bound F1, or accuracy in a token task."""
    if tokens is None:
        sentences, total, wrong = cell.text.sentence_count, len(cell.wrong), cell.wrong.sum()
    else:
        sentences = np.logical_or.reduceat(tokens, cell.text.offsets[:-1]).sum()
        total, wrong = tokens.sum(), (cell.wrong & tokens).sum()
    row = {"sentences": sentences, "tokens": total, "correct_tokens": total - wrong}
    columns: Columns = {name: np.array([count], dtype=np.int64) for name, count in row.items()}
    columns["accuracy"] = ratio(columns["correct_tokens"], columns["tokens"])
    if cell.gold.task == "span" or intervals:
        of_spans = _sliced(cell, tokens, None, intervals)
        columns |= {name: of_spans[name] for name in of_spans if cell.gold.task == "span" or name in ("low", "high")}
    return columns


def scores_by(cell: Cell, tokens: Mask | None, by: str, intervals: bool) -> Columns:
    """A row for each slice that holds a span. In a token task, each token is one."""
    names = slice_names([cell], by)
    columns = {"slice": Coded(np.arange(len(names)), names), **_sliced(cell, tokens, (by, names), intervals)}
    return take_rows(columns, np.flatnonzero(columns["gold_spans"] + columns["predicted_spans"]))


def slice_names(cells: Sequence[Cell], by: str) -> list[str]:
    if by == "type":
        return sorted({name for cell in cells for side in (cell.gold.spans, cell.spans) for name in side.types.values})
    return list(dict.fromkeys(name for cell in cells for name in slices_of(cell, by).values))


def span_members(cell: Cell, tokens: Mask | None, slicing: tuple[str, list[str]] | None) -> tuple[Members, Members]:
    """The selected gold and predicted spans, by slice. By type, a span has its own; so those are the usual scores."""

    def members(side: spans.Spans) -> Members:
        rows = (cell.gold if side is cell.gold.spans else cell).touching(side, tokens)
        if slicing is None:
            return Members(rows, np.zeros(len(rows), np.int8))
        if slicing[0] == "type":
            return Members(rows, side.types.take(rows).codes_in(slicing[1]))
        slices = slices_of(cell, slicing[0])
        within, codes = memberships(side.start[rows], side.end[rows], slices)
        return Members(rows[within], Coded(codes, slices.values).codes_in(slicing[1]))

    return members(cell.gold.spans), members(cell.spans)


def f1_counts(cell: Cell, tokens: Mask | None) -> tuple[float, float]:
    """F1's numerator and denominator."""
    gold, predicted = span_members(cell, tokens, None)
    return 2.0 * cell.found[gold.rows].sum(), float(len(gold.rows) + len(predicted.rows))


def unit_counts(cell: Cell, gold: Members, predicted: Members, slices: int) -> tuple[Floats, Floats]:
    """F1's numerator and denominator, as `[unit, slice]`."""
    starts, hit = cell.gold.spans.start[gold.rows], cell.found[gold.rows]
    return (
        2 * statistics.by_unit(cell.gold, starts[hit], gold.codes[hit], slices),
        statistics.by_unit(cell.gold, starts, gold.codes, slices)
        + statistics.by_unit(cell.gold, cell.spans.start[predicted.rows], predicted.codes, slices),
    )


def resampled_f1(top: Floats, bottom: Floats, draws: int = statistics.INTERVAL_DRAWS) -> Floats:
    """`[draw, slice]`, from `unit_counts`."""
    return ratio(*np.hsplit(statistics.resampled(np.hstack([top, bottom]), draws), 2))


def from_counts(gold: Ints, predicted: Ints, correct: Ints) -> Columns:
    return {
        "gold_spans": gold,
        "predicted_spans": predicted,
        "correct_spans": correct,
        "precision": ratio(correct, predicted),
        "recall": ratio(correct, gold),
        "f1": ratio(2 * correct, gold + predicted),
    }


def truecaser_scores(cell: Cell, tokens: Mask | None) -> Columns:
    """Over the words that are not all lower-case, and right only on the exact form."""
    chosen = np.ones(len(cell.wrong), bool) if tokens is None else tokens
    sides = (cell.text.words, cell.given)
    gold, predicted = (words.test(lambda word: word != lower(word, cell.gold.language)) & chosen for words in sides)
    counts = (np.array([mask.sum()]) for mask in (gold, predicted, gold & cell.given.equals(cell.text.words)))
    return {name.replace("spans", "words"): column for name, column in from_counts(*counts).items()}


def _sliced(cell: Cell, tokens: Mask | None, slicing: tuple[str, list[str]] | None, intervals: bool) -> Columns:
    gold, predicted = span_members(cell, tokens, slicing)
    size = 1 if slicing is None else len(slicing[1])
    sides = (gold.codes, predicted.codes, gold.codes[cell.found[gold.rows]])
    columns = from_counts(*(np.bincount(codes, minlength=size) for codes in sides))
    if intervals:
        columns["low"], columns["high"] = np.full(size, np.nan), np.full(size, np.nan)
        # In parts, since slices may be as many as words; and only those large enough to resample.
        large = np.flatnonzero(columns["gold_spans"] + columns["predicted_spans"] >= statistics.FEWEST_UNITS)
        for part in np.array_split(large, len(large) // 200 + 1) if len(large) else []:
            top, bottom = unit_counts(cell, only(gold, part, size), only(predicted, part, size), len(part))
            columns["low"][part], columns["high"][part] = statistics.interval(resampled_f1(top, bottom), bottom)
    return columns


def only(members: Members, slices: Ints, size: int) -> Members:
    """The members of some of `size` slices, which are numbered afresh."""
    renumbered = np.full(size, -1)
    renumbered[slices] = np.arange(len(slices))
    codes = renumbered[members.codes]
    return Members(members.rows[codes >= 0], codes[codes >= 0])
