"""Which labels are taken for which: for each word, mention, shape or document, and as a matrix."""

import math

import numpy as np

from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.levels import Items, errors_of, items_of
from nerlab.analysis.slices import slices_of
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Coded, Ints, Mask
from nerlab.corpus.spans import OUTSIDE
from nerlab.messages import check_choice

GROUPINGS = ("word", "mention", "shape", "document", "pair")
MISSED, SPURIOUS = "(missed)", "(spurious)"


def confusions(cell: Cell, tokens: Mask | None, by: str, on: str) -> Columns:
    """Errors, largest count first. `share` and `rate` are out of the whole cell, whatever is selected."""
    check_choice("grouping", by, GROUPINGS)
    errors = errors_of(cell, on)
    totals = cell.remember(("group sizes", by, on), lambda: groups_of(cell, by, on).counts())
    chosen, columns = cell.touching(errors, tokens), (error_groups(cell, by, on), errors.gold, errors.predicted)
    (group, gold, predicted), counts = tally(*(column.take(chosen) for column in columns))
    order = np.argsort(-counts, kind="stable")
    named = {} if by == "pair" else {"mention" if (by, on) == ("word", "entities") else by: group.take(order)}
    return named | {
        "gold": gold.take(order),
        "predicted": predicted.take(order),
        "count": counts[order],
        "share": ratio(counts[order], len(errors.start)),
        "rate": ratio(counts, totals[group.codes])[order],
    }


def matrix(cell: Cell, tokens: Mask | None, on: str) -> Columns:
    """Every pair that occurs, right ones too. On entities, wrong bounds are errors on the diagonal."""
    items = items_of(cell, on)
    items = items.take(items.selected(tokens))
    pairs = items.gold.sorted(), items.predicted.sorted()
    (gold, predicted), counts = tally(*pairs)
    errors = tally(*pairs, weights=items.wrong)[1].astype(np.int64)
    if on == "entities" and cell.gold.task == "span":
        gold, predicted = with_margins(gold, predicted)
    return {"gold": gold, "predicted": predicted, "count": counts, "errors": errors}


def with_margins(gold: Coded, predicted: Coded) -> tuple[Coded, Coded]:
    return gold.map(lambda t: SPURIOUS if t == OUTSIDE else t), predicted.map(lambda t: MISSED if t == OUTSIDE else t)


def tally(*columns: Coded, weights: Mask | None = None) -> tuple[list[Coded], Ints]:
    """The distinct rows of `columns`, in the order of their codes, and how often each occurs."""
    sizes = [max(len(column.values), 1) for column in columns]
    keys = np.ravel_multi_index(tuple(column.codes for column in columns), sizes)
    if math.prod(sizes) <= len(keys):
        distinct = np.flatnonzero(counts := np.bincount(keys))
        counts = (counts if weights is None else np.bincount(keys, weights))[distinct]
    elif weights is None:
        distinct, counts = np.unique(keys, return_counts=True)
    else:
        distinct, inverse = np.unique(keys, return_inverse=True)
        counts = np.bincount(inverse, weights)
    return [Coded(codes, c.values) for codes, c in zip(np.unravel_index(distinct, sizes), columns, strict=True)], counts


def error_groups(cell: Cell, by: str, on: str) -> Coded:
    return cell.remember(("error groups", by, on), lambda: groups_of(cell, by, on).take(items_of(cell, on).wrong))


def groups_of(cell: Cell, by: str, on: str) -> Coded:
    """Each item's group, whether it is right or wrong."""
    return cell.remember(("groups", by, on), lambda: _groups(cell, items_of(cell, on), by, on))


def _groups(cell: Cell, items: Items, by: str, on: str) -> Coded:
    if by == "pair":
        return items.gold
    if by in ("word", "mention") and on == "entities":
        return cell.gold.phrases(items.start, items.end)
    # An entity has the shape of its first word.
    return slices_of(cell, "word" if by == "mention" else by).take(items.start)
