"""Which labels are taken for which: for each word, mention, shape or document, and as a matrix."""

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
    groups, totals = cell.remember(("groups", by, on), lambda: _groups(cell, by, on))
    chosen = errors.selected(tokens)
    (group, gold, predicted), counts = tally(
        groups.take(chosen), errors.gold.take(chosen), errors.predicted.take(chosen)
    )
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
    """Every pair that occurs, right ones too. Entities of the right type with wrong bounds are errors on the diagonal."""
    items = items_of(cell, on)
    items = items.take(items.selected(tokens))
    (gold, predicted), counts = tally(items.gold.sorted(), items.predicted.sorted())
    _, errors = tally(items.gold.sorted(), items.predicted.sorted(), weights=items.wrong)
    if on == "entities" and cell.gold.task == "span":
        gold, predicted = with_margins(gold, predicted)
    return {"gold": gold, "predicted": predicted, "count": counts, "errors": errors.astype(np.int64)}


def with_margins(gold: Coded, predicted: Coded) -> tuple[Coded, Coded]:
    return gold.map(lambda t: SPURIOUS if t == OUTSIDE else t), predicted.map(lambda t: MISSED if t == OUTSIDE else t)


def tally(*columns: Coded, weights: Mask | None = None) -> tuple[list[Coded], Ints]:
    """The distinct rows of `columns`, in the order of their codes, and how often each occurs."""
    sizes = [max(len(column.values), 1) for column in columns]
    keys = np.ravel_multi_index(tuple(column.codes for column in columns), sizes)
    if weights is None:
        distinct, counts = np.unique(keys, return_counts=True)
    else:
        distinct, inverse = np.unique(keys, return_inverse=True)
        counts = np.bincount(inverse, weights)
    return [Coded(codes, c.values) for codes, c in zip(np.unravel_index(distinct, sizes), columns, strict=True)], counts


def _groups(cell: Cell, by: str, on: str) -> tuple[Coded, Ints]:
    """Each error's group, and each group's number of items, right or wrong."""
    items = items_of(cell, on)
    groups = _group_of(cell, items, by, on)
    return groups.take(items.wrong), groups.counts()


def _group_of(cell: Cell, items: Items, by: str, on: str) -> Coded:
    if by == "pair":
        return items.gold
    if by in ("word", "mention") and on == "entities":
        return cell.gold.phrases(items.start, items.end)
    # An entity has the shape of its first word.
    return slices_of(cell, "word" if by == "mention" else by).take(items.start)
