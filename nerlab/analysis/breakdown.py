"""How many items of each slice are right: Ratnaparkhi's table of known and unknown words, and its like."""

import numpy as np

from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.frames import concat, take_rows
from nerlab.analysis.levels import items_of, memberships
from nerlab.analysis.listings import NO_TRAINING
from nerlab.analysis.slices import slices_of
from nerlab.analysis.statistics import fractions
from nerlab.corpus.coded import Coded, Ints, Mask, changes

NOT_KNOWN = "other casing + unknown"


def breakdown(cell: Cell, tokens: Mask | None, by: str | Coded, on: str) -> Columns:
    """`by` is a slicing's name, or each token's slice. `low` and `high` bound `fraction`."""
    items = items_of(cell, on)
    items = items if tokens is None else items.take(cell.touching(items, tokens))

    def sliced(slices: Coded) -> Columns:
        rows, codes = memberships(items.start, items.end, slices)
        return _rows(cell, slices.values, items.start[rows], codes, items.wrong[rows])

    if by != "known":
        columns = sliced(slices_of(cell, by) if isinstance(by, str) else by)
        return take_rows(columns, np.flatnonzero(columns["total"]))

    firsts = np.flatnonzero(changes(cell.text.sentence_of[items.start]))
    spoilt = np.logical_or.reduceat(items.wrong, firsts) if len(firsts) else np.zeros(0, bool)
    everything = on if cell.gold.task == "span" and on != "types" else "tokens"
    parts = [
        _rows(cell, ["sentences"], items.start[firsts], np.zeros(len(firsts), np.int8), spoilt),
        _rows(cell, [everything], items.start, np.zeros(len(items.start), np.int8), items.wrong),
    ]
    if cell.gold.train is None:
        parts.append(_rows(cell, [f"known: {NO_TRAINING}"], firsts[:0], firsts[:0], spoilt[:0]))
    else:
        known = slices_of(cell, "known")
        subtotal = sliced(known.map(lambda name: "" if name == "known" else NOT_KNOWN))
        parts += [sliced(known), take_rows(subtotal, np.array([1]))]
    return concat(parts)


def _rows(cell: Cell, names: list[str], tokens: Ints, codes: Ints, wrong: Mask) -> Columns:
    return {"slice": Coded(np.arange(len(names)), names), **fractions(cell.gold, tokens, codes, wrong, len(names))}
