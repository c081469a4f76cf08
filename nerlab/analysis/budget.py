"""What fixing each kind of error is worth."""

import numpy as np

from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.levels import errors_of, memberships
from nerlab.analysis.outcomes import entities_of
from nerlab.analysis.scores import f1_counts
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Coded, Floats, Ints, Mask


def budget(cell: Cell, tokens: Mask | None, slices: Coded) -> Columns:
    """The whole cell's F1, or accuracy, with the selected errors of each slice given their gold spans; best first.

    Entities share no token, so rescoring after a fix needs only the counts of spans that it adds and removes.
    `cumulative` has this row and those above it fixed, each error once.
    """
    found = entities_of(cell)
    wrong = cell.remember("wrong entities", lambda: np.flatnonzero(found.wrong))
    wrong = wrong[cell.touching(errors_of(cell, "entities"), tokens)]
    gained, dropped = found.gold_spans[wrong], found.predicted_spans[wrong]
    (twice_correct, spans), size = cell.remember("counts", lambda: f1_counts(cell, cell.labelled)), len(slices.values)

    def sums(rows: Ints, codes: Ints) -> Floats:
        return np.array([np.bincount(codes, side[rows], size) for side in (gained, dropped)])

    def rescored(fixed: Floats) -> Floats:
        return ratio(twice_correct + 2 * fixed[0], spans + fixed[0] - fixed[1])

    rows, codes = memberships(found.start[wrong], found.end[wrong], slices)
    errors, alone = np.bincount(codes, minlength=size), rescored(sums(rows, codes))
    order = np.lexsort((-errors, -alone))
    order = order[errors[order] > 0]
    rank, first_fixed_at = np.zeros(size, int), np.full(len(wrong), size)
    rank[order] = np.arange(len(order))
    np.minimum.at(first_fixed_at, rows, rank[codes])
    fixable = np.flatnonzero(first_fixed_at < size)
    together = rescored(sums(fixable, first_fixed_at[fixable]).cumsum(axis=1))
    return {
        "slice": Coded(order, slices.values),
        "errors": errors[order],
        "gain": alone[order] - ratio(twice_correct, spans),
        "score_if_fixed": alone[order],
        "cumulative": together[: len(order)],
    }
