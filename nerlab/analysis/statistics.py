"""Ratios and their uncertainty. Neighbouring tokens are not independent, so the unit is a document or a block."""

from functools import cache, lru_cache

import numpy as np
from threadpoolctl import ThreadpoolController

from nerlab.analysis.cell import Columns, GoldSet
from nerlab.corpus.coded import Floats, Ints, Mask

TEST_DRAWS, INTERVAL_DRAWS = 10_000, 2_000
FEWEST_UNITS = 10
_MOST_UNITS = 500
_Z = 1.959964
_thread_pools = cache(ThreadpoolController)


def ratio(part: object, whole: object) -> Floats:
    """NaN where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(np.asarray(part, dtype=float), np.asarray(whole, dtype=float))
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom != 0)


def units_of(gold: GoldSet) -> Ints:
    """Each token's resampling unit. Past five hundred, neighbouring units are joined, which bounds the cost."""

    def compute() -> Ints:
        blocks = gold.text.blocks.astype(np.int64)
        count = int(blocks[-1]) + 1
        return np.repeat((blocks * min(count, _MOST_UNITS) // count).astype(np.int32), gold.text.lengths)

    return gold.remember("units", compute)


def describe_units(gold: GoldSet) -> str:
    count, text = int(units_of(gold)[-1]) + 1, gold.text
    if not text.has_enough_documents:
        return f"{count:,} {'sentences' if count == text.sentence_count else 'blocks of sentences'}"
    return f"{count:,} {'documents' if count > text.documents[-1] else 'groups of documents'}"


def by_unit(gold: GoldSet, tokens: Ints, groups: Ints | int, group_count: int) -> Floats:
    """`[unit, group]` counts of things that stand at `tokens`."""
    units = units_of(gold)
    size = (int(units[-1]) + 1) * group_count
    return np.bincount(units[tokens] * np.int64(group_count) + groups, minlength=size).reshape(-1, group_count) * 1.0


def resampled(counts: Floats, draws: int) -> Floats:
    """`[draw, group]` sums of `[unit, group]` counts. Every call uses the same draws, so that results are paired."""
    # A second thread gains little here, and then spins for a tenth of a second on a core that the browser needs.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return _draws(len(counts), draws) @ counts.astype(np.float32)


def interval(draws: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The middle 95% of each column of `draws`; NaN where `counts` shows too few units to resample."""
    ordered, valid = np.sort(draws.T, axis=1), (~np.isnan(draws)).sum(axis=0)
    enough = (counts > 0).sum(axis=0) >= FEWEST_UNITS
    low, high = (ordered[np.arange(len(valid)), np.rint(share * (valid - 1)).astype(int)] for share in (0.025, 0.975))
    return np.where(enough, low, np.nan), np.where(enough, high, np.nan)


def p_values(differences: Floats, observed: Floats, counts: Floats) -> Floats:
    """Two-sided: how often a draw strays from the observed difference as far as that is from 0."""
    as_far = ~(np.abs(differences - observed) < np.abs(observed) - 1e-9)
    testable = ((counts > 0).sum(axis=0) >= FEWEST_UNITS) | (observed == 0)
    return np.where(testable & ~np.isnan(observed), (as_far.sum(axis=0) + 1) / (len(differences) + 1), np.nan)


def holm(p: Floats) -> Floats:
    order = np.argsort(p)[: (~np.isnan(p)).sum()]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def fractions(gold: GoldSet, tokens: Ints, groups: Ints, wrong: Mask, count: int) -> Columns:
    """Each group's share that is right, with a 95% Wilson interval widened by how much errors cluster in units.

    Unlike a bootstrap, that has a width for a group with no errors or with one document.
    """
    units = units_of(gold)
    unit_count = int(units[-1]) + 1
    pairs = groups * np.int64(unit_count) + units[tokens]
    if count * unit_count <= 4 * len(pairs) + 100_000:
        present = np.arange(count * unit_count)
    else:
        present, pairs = np.unique(pairs, return_inverse=True)
    group, size = present // unit_count, np.bincount(pairs, minlength=len(present))
    hits = size - np.bincount(pairs[wrong], minlength=len(present))
    total, correct, clusters = (np.bincount(group, each, count).astype(np.int64) for each in (size, hits, size > 0))
    share = ratio(correct, total)
    spread = np.bincount(group, (hits - size * share[group]) ** 2, count) * ratio(clusters, clusters - 1)
    pull = ratio(_Z**2 * np.fmax(ratio(spread, total * share * (1 - share)), 1), total)
    centre, half = (share + pull / 2) / (1 + pull), np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    bounds = {"low": (centre - half).clip(0, share), "high": (centre + half).clip(share, 1)}
    return {"total": total, "correct": correct, "mistakes": total - correct, "fraction": share, **bounds}


@lru_cache(maxsize=4)
def _draws(units: int, draws: int) -> Floats:
    picks = np.random.default_rng(0).integers(units, size=(draws, units), dtype=np.int16)
    places = picks + np.arange(draws)[:, None] * units
    return np.bincount(places.ravel(), minlength=draws * units).reshape(draws, units).astype(np.float32)
