"""How far annotators, or systems, agree with each other. The gold plays no part."""

from collections.abc import Sequence

import numpy as np

from nerlab.analysis.cell import Cell, Columns, overlapping
from nerlab.analysis.keys import sharers
from nerlab.analysis.means import Select
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Coded, Floats, all_values

_VOTES_AT_ONCE = 200_000


def pairwise_counts(cells: Sequence[Cell], select: Select) -> tuple[Floats, Floats]:
    """Numerator and denominator of each cell's F1 against all the others, where both gave tags."""
    size = len(cells[0].predicted)
    masks = [np.ones(size, bool) if (tokens := select(cell)) is None else tokens for cell in cells]
    spans = [c.spans.take(overlapping(c.spans.start, c.spans.end, mask)) for c, mask in zip(cells, masks, strict=True)]
    start, length = np.concatenate([s.start for s in spans]), np.concatenate([s.lengths for s in spans])
    types, owner = Coded.concat([s.types for s in spans]), np.repeat(np.arange(len(cells)), list(map(len, spans)))
    alike = sharers((start * np.int64(length.max(initial=0) + 1) + length) * len(types.values) + types.codes)

    # A span counts against each other annotator who tagged the place where it starts.
    present = [np.ones(size, bool) if cell.labelled is None else cell.labelled for cell in cells]
    own = np.bincount(owner, np.sum(present, axis=0)[start] - 1, len(cells))
    theirs = [(mask[start] & (owner != number)).sum() for number, mask in enumerate(present)]
    return 2.0 * np.bincount(owner, alike - 1, len(cells)), own + theirs


def agreement(cells: Sequence[Cell], select: Select) -> Columns:
    """One row: F1 over all pairs, and Krippendorff's alpha over the tokens that two or more tagged."""
    labels, masks = all_values([cell.predicted for cell in cells]), list(map(select, cells))
    totals, observed, tokens, step = np.zeros(len(labels)), 0.0, 0, max(_VOTES_AT_ONCE // len(labels), 1)
    for start in range(0, size := len(cells[0].predicted), step):
        part, votes = slice(start, start + step), np.zeros((len(labels), min(step, size - start)), np.int32)
        for cell, mask in zip(cells, masks, strict=True):
            chosen = cell.predicted.take(part).codes_in(labels) == np.arange(len(labels))[:, None]
            votes += chosen if mask is None else chosen & mask[part]
        voters = votes.sum(axis=0)
        votes *= voters > 1
        observed += ((votes * (voters - votes)).sum(axis=0) / np.maximum(voters - 1, 1)).sum()
        totals, tokens = totals + votes.sum(axis=1), tokens + (voters > 1).sum()
    expected = (totals.sum() ** 2 - (totals**2).sum()) / max(totals.sum() - 1, 1)
    top, bottom = pairwise_counts(cells, select)
    return {
        "annotators": np.array([len(cells)]),
        "tokens": np.array([tokens]),
        "agreement": ratio([top.sum()], bottom.sum()),
        "alpha": 1 - ratio([observed], expected),
    }
