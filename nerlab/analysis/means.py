"""A system's score as the mean over its seeds. The test text is resampled; the seeds are not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nerlab.analysis import statistics
from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.scores import resampled_f1, span_members, unit_counts
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Floats, Mask

Counts = tuple[Floats, Floats]
Select = Callable[[Cell], Mask | None]


@dataclass(frozen=True, eq=False)
class Mean:
    """By slice: the mean score, its spread over seeds, its value in each draw, and the spans in each unit."""

    score: Floats
    spread: Floats
    draws: Floats
    evidence: Floats


def means_of(sides: Sequence[Sequence[Counts]], draws: int) -> list[Mean]:
    """For each side, from its seeds' `unit_counts`. All are resampled in one product, which is the costly step."""
    tops, bottoms = (np.hstack([seed[part] for side in sides for seed in side]) for part in (0, 1))
    ends = np.cumsum([len(side) * side[0][0].shape[1] for side in sides])[:-1]
    scores = np.split(ratio(tops.sum(axis=0), bottoms.sum(axis=0)), ends)
    found = []
    for side, score, drawn in zip(sides, scores, np.hsplit(resampled_f1(tops, bottoms, draws), ends), strict=True):
        by_seed = score.reshape(len(side), -1)
        spread = by_seed.std(axis=0, ddof=1) if len(side) > 1 else np.full(by_seed.shape[1], np.nan)
        found.append(Mean(by_seed.mean(axis=0), spread, np.mean(np.hsplit(drawn, len(side)), axis=0), side[0][1]))
    return found


def mean_scores(groups: Sequence[Sequence[Cell]], select: Select) -> list[Columns]:
    """A row for each group of seeds; all of one test set."""
    counts = [[unit_counts(cell, *span_members(cell, select(cell), None), 1) for cell in seeds] for seeds in groups]
    rows = []
    for seeds, mean in zip(groups, means_of(counts, statistics.INTERVAL_DRAWS), strict=True):
        low, high = statistics.interval(mean.draws, mean.evidence)
        rows.append(
            {"score": mean.score, "low": low, "high": high, "seeds": np.array([len(seeds)]), "seed_sd": mean.spread}
        )
    return rows
