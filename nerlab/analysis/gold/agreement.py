"""How far annotators, or systems, agree with each other. The gold plays no part."""

from collections.abc import Sequence

import numpy as np

from nerlab.analysis.cell import Cell, Columns, overlapping
from nerlab.analysis.keys import sharers
from nerlab.analysis.means import Select
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Coded, Floats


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
    size = len(cells[0].predicted)
    rows = [np.arange(size) if (tokens := select(cell)) is None else np.flatnonzero(tokens) for cell in cells]
    tags, token = Coded.concat([c.predicted.take(r) for c, r in zip(cells, rows, strict=True)]), np.concatenate(rows)
    voters = np.bincount(token)
    tags, token = tags.take(paired := voters[token] > 1), token[paired]
    pairs, alike = np.unique(token * len(tags.values) + tags.codes, return_counts=True)
    there = voters[pairs // len(tags.values)]
    observed = (alike * (there - alike) / (there - 1)).sum()
    expected = (len(token) ** 2 - (tags.counts() ** 2).sum()) / max(len(token) - 1, 1)
    top, bottom = pairwise_counts(cells, select)
    return {
        "annotators": np.array([len(cells)]),
        "tokens": np.array([(voters > 1).sum()]),
        "agreement": ratio([top.sum()], bottom.sum()),
        "alpha": 1 - ratio([observed], expected),
    }
