"""The places in the text that a concordance shows."""

from typing import NamedTuple

import numpy as np

from nerlab.analysis.cell import Cell
from nerlab.analysis.confusions import error_groups, groups_of
from nerlab.analysis.levels import Items, errors_of, items_of
from nerlab.corpus.coded import Mask


class Confusion(NamedTuple):
    """A row of the confusion table."""

    group: str
    gold: str
    predicted: str


def error_hits(cell: Cell, tokens: Mask | None, on: str, by: str, row: Confusion | None) -> Items:
    """The selected errors; or only those behind one row of the confusions grouped `by`."""
    errors = errors_of(cell, on)
    if tokens is None and row is None:
        return errors
    chosen = cell.touching(errors, tokens)
    if row is not None:
        columns = (error_groups(cell, by, on), errors.gold, errors.predicted)
        for column, wanted in zip(columns, row, strict=True):
            chosen = chosen[column.take(chosen).is_value(wanted)]
    return errors.take(chosen)


def with_correct_uses(cell: Cell, errors: Items, on: str, also: Mask | None) -> Items:
    """`errors`, and the correct items that have the same words in any casing or hold one of the tokens `also`."""
    items = items_of(cell, on)
    words = cell.remember(("folded words", on), lambda: groups_of(cell, "word", on).map(cell.gold.fold))
    rows = np.searchsorted(items.start, errors.start)
    chosen = (words.take(rows).counts() > 0)[words.codes]
    if also is not None:
        chosen |= items.selected(also)
    chosen &= ~items.wrong
    chosen[rows] = True
    return items.take(chosen)
