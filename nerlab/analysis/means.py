"""A system's score as the mean over its seeds. The test text is resampled; the seeds are not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from nerlab.analysis import statistics
from nerlab.analysis.cell import Cell, Columns
from nerlab.analysis.scores import resampled_f1, span_members, unit_counts
from nerlab.analysis.statistics import ratio
from nerlab.corpus.coded import Floats, Mask

Select = Callable[[Cell], Mask | None]


@dataclass(frozen=True, eq=False)
class Mean:
    """By slice: the mean score, its spread over seeds, its value in each draw, and the spans in each unit."""

    score: Floats
    spread: Floats
    draws: Floats
    evidence: Floats

    @classmethod
    def of(cls, seeds: Sequence[tuple[Floats, Floats]], draws: int) -> "Mean":
        """From each seed's `unit_counts`."""
        scores = np.array([ratio(top.sum(axis=0), bottom.sum(axis=0)) for top, bottom in seeds])
        spread = scores.std(axis=0, ddof=1) if len(seeds) > 1 else np.full(scores.shape[1], np.nan)
        resampled = sum(resampled_f1(top, bottom, draws) for top, bottom in seeds) / np.float64(len(seeds))
        return cls(scores.mean(axis=0), spread, np.asarray(resampled), seeds[0][1])


def mean_scores(seeds: Sequence[Cell], select: Select) -> Columns:
    counts = [unit_counts(cell, *span_members(cell, select(cell), None), 1) for cell in seeds]
    mean = Mean.of(counts, statistics.INTERVAL_DRAWS)
    low, high = statistics.interval(mean.draws, mean.evidence)
    return {"score": mean.score, "low": low, "high": high, "seeds": np.array([len(seeds)]), "seed_sd": mean.spread}
