"""`nerlab.train`: checks what was asked for, and has the grid filled."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nerlab.casing.own import Function
from nerlab.casing.strategies import DEFAULT_STRATEGIES, STRATEGIES
from nerlab.casing.variants import DEFAULT_VARIANTS, VARIANTS
from nerlab.corpus.load import load_corpus
from nerlab.corpus.model import Corpus, Split, labels_of
from nerlab.experiment.cells import choices, language_code, point_out_types
from nerlab.experiment.grid import Grid, Unit
from nerlab.experiment.workers import Workers, cluster, processes, usual_jobs
from nerlab.messages import NerlabError, counted, notify
from nerlab.paths import PathLike
from nerlab.run import Run, open_run
from nerlab.store.writer import writing
from nerlab.taggers.families import FAMILIES, Model

_DEV_SHARE = 0.1
_TOKENS_WORTH_PROCESSES = 50_000


def train(
    corpus: Any,
    out: PathLike,
    *,
    models: str | Model | Sequence[str | Model] = "bilstm",
    strategies: str | Function | Sequence[str | Function] = DEFAULT_STRATEGIES,
    variants: str | Function | Sequence[str | Function] = DEFAULT_VARIANTS,
    seeds: int | Sequence[int] = 1,
    language: str | None = None,
    cross_validate: bool = False,
    difficult_words: int = 0,
    jobs: int | None = None,
    scheduler: Any = None,
) -> Run:
    """Train each model under each strategy, test it on each variant, and store the result in the folder `out`.

    `corpus` is anything that `load_corpus` takes. `seeds` is how many, from 0, or a list. A strategy or variant may
    be a function of a sentence's words. What `out` already holds is kept, so the same call resumes a killed run and
    a larger one adds to it.

    `cross_validate` adds the test set `train`, which `suspects` can search. `difficult_words` adds to each `maxent`
    model a second, with features for that many words. `jobs` is a number of processes, and `scheduler` a Dask
    client or its address.
    """
    chosen = [Model(m) if isinstance(m, str) else m for m in ([models] if isinstance(models, str | Model) else models)]
    if difficult_words:
        if not (plain := [model for model in chosen if model.family == "maxent"]):
            raise NerlabError("features for difficult words belong to the maxent model; give --model maxent")
        chosen += [model.specialised(difficult_words) for model in plain]
    if not chosen or len({model.name for model in chosen}) < len(chosen):
        raise NerlabError("give one model or more, each with a name of its own, as in Model('bilstm', name='wide')")
    remedies, casings = choices("strategy", strategies, STRATEGIES), choices("variant", variants, VARIANTS)
    numbers = list(range(seeds)) if isinstance(seeds, int) else list(dict.fromkeys(seeds))
    if not numbers or not all(type(seed) is int and seed >= 0 for seed in numbers):
        raise NerlabError(f"seeds is {seeds!r}; give how many, from 1, or a list of whole numbers")
    if jobs is not None and (type(jobs) is not int or jobs < 1 or scheduler is not None):
        raise NerlabError(f"jobs is {jobs!r}; give a whole number from 1, or a scheduler, but not both")
    corpus = _with_dev(load_corpus(corpus))

    path = Path(out).expanduser()
    with writing(path, corpus.task, language_code(language)) as writer:
        grid = Grid(writer, corpus, chosen, remedies, casings, cross_validate)
        writer.add_splits(corpus.splits)
        if units := grid.units(numbers):
            with _workers(units, jobs, scheduler) as workers:
                workers.carry_out(grid.plans(units, longest_first=workers.width() > 1))
    return open_run(path)


def _workers(units: Sequence[Unit], jobs: int | None, scheduler: Any) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        return cluster(scheduler)
    if jobs is None:
        # Starting the processes takes longer than a small job.
        worthwhile = sum(unit.tokens for unit in units) >= _TOKENS_WORTH_PROCESSES
        jobs = usual_jobs() if worthwhile and all(FAMILIES[unit.model.family].side_by_side for unit in units) else 1
    return processes(min(jobs, len(units)))


def _with_dev(corpus: Corpus) -> Corpus:
    """`corpus`, checked for training, with a dev split cut from train if it has none."""
    if corpus.train is None or not corpus.tests:
        lacking = "train" if corpus.train is None else "test"
        raise NerlabError(f"the corpus has no {lacking} split; give one with --{lacking}")
    if not labels_of(corpus.train.tags, corpus.task):
        raise NerlabError(f"{corpus.train.source}: every tag is O, so there is nothing to learn; check --tag-column")
    for name, split in corpus.tests.items():
        point_out_types(f"{name} ({split.source})", split, "the training data", corpus.train.tags)
    if corpus.dev is not None:
        return corpus
    rest, dev = _cut_dev(corpus.train)
    return replace(corpus, train=rest, dev=dev)


def _cut_dev(split: Split) -> tuple[Split, Split]:
    blocks = split.text.blocks
    count = int(blocks[-1]) + 1
    if count < 2:
        raise NerlabError(f"{split.source}: too small to spare sentences for dev; give a file with --dev")
    # By a hash and not a generator, so that the split stays the same under every version of NumPy.
    shuffled = np.argsort((np.arange(count, dtype=np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15))
    held_out = np.isin(blocks, shuffled[: max(round(count * _DEV_SHARE), 1)])
    unit = "document" if split.text.has_enough_documents else "block"
    notify(
        f"No dev file: {counted(len(np.unique(blocks[held_out])), unit)} of the {count:,} in train "
        f"({counted(int(held_out.sum()), 'sentence')}) are held out as dev"
    )
    return split.take(np.flatnonzero(~held_out)), split.take(np.flatnonzero(held_out))
