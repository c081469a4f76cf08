"""What a table counts: tokens, tokens by type alone, the tokens of gold entities, or entities."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nerlab.analysis.cell import Cell, overlapping
from nerlab.analysis.outcomes import entities_of
from nerlab.corpus.coded import Coded, Ints, Mask, changes, ranges
from nerlab.corpus.spans import OUTSIDE
from nerlab.messages import check_choice

LEVELS = ("tokens", "types", "entity tokens", "entities")


@dataclass(frozen=True, eq=False)
class Items:
    """The things counted, in order, each a range of tokens."""

    start: Ints
    end: Ints
    gold: Coded
    predicted: Coded
    wrong: Mask

    def selected(self, tokens: Mask | None) -> Mask:
        return overlapping(self.start, self.end, tokens)

    def take(self, rows: Ints | Mask | slice) -> Items:
        rows = np.flatnonzero(rows) if isinstance(rows, np.ndarray) and rows.dtype == bool else rows
        return Items(
            self.start[rows], self.end[rows], self.gold.take(rows), self.predicted.take(rows), self.wrong[rows]
        )


def items_of(cell: Cell, on: str) -> Items:
    check_choice("level", on, LEVELS)
    on = on if cell.gold.task == "span" else "tokens"

    def labelled() -> Items:
        items = _items(cell, on)
        return items if cell.labelled is None else items.take(items.selected(cell.labelled))

    return cell.remember(("items", on), labelled)


def errors_of(cell: Cell, on: str) -> Items:
    items = items_of(cell, on)
    return cell.remember(("errors", on), lambda: items.take(items.wrong))


def memberships(start: Ints, end: Ints, slices: Coded) -> tuple[Ints, Ints]:
    """(range, slice code) pairs. A range is in every slice that one of its tokens is in; "" is no slice."""
    if (end - start == 1).all():
        rows, codes = np.arange(len(start)), slices.codes[start]
    else:
        size = np.int64(len(slices.values))
        pairs = np.repeat(np.arange(len(start)), end - start) * size + slices.codes[ranges(start, end - start)]
        pairs.sort(kind="stable")
        rows, codes = np.divmod(pairs[changes(pairs)], size)
    if "" not in slices.values:
        return rows, codes
    named = codes != slices.values.index("")
    return rows[named], codes[named]


def _items(cell: Cell, on: str) -> Items:
    if on == "entities":
        found = entities_of(cell)
        return Items(found.start, found.end, found.gold, found.predicted, found.wrong)
    bounds = cell.gold.remember("bounds", lambda: np.arange(len(cell.predicted) + 1, dtype=np.int32))
    tokens = Items(bounds[:-1], bounds[1:], cell.gold.tags, cell.predicted, cell.wrong)
    if on == "types":
        gold, predicted = cell.gold.types_of(tokens.gold), cell.gold.types_of(tokens.predicted)
        return Items(tokens.start, tokens.end, gold, predicted, ~gold.equals(predicted))
    return tokens if on == "tokens" else tokens.take(~cell.gold.tags.isin([OUTSIDE]))
