"""Trains and tests the grid of models, strategies, seeds, test sets and variants: whatever of it the run lacks."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from nerlab.casing.strategies import DEFAULT_STRATEGIES, STRATEGIES, Fitted, Treated, folded
from nerlab.casing.truecaser import Truecaser
from nerlab.casing.variants import DEFAULT_VARIANTS, VARIANTS, recaser
from nerlab.corpus.load import load_corpus
from nerlab.corpus.model import Corpus, Split, Text, labels_of
from nerlab.experiment.cells import choices, language_code, point_out_types, save_cell
from nerlab.messages import NerlabError, counted, notify
from nerlab.paths import PathLike
from nerlab.run import Run, model_name, open_run
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import Writer, writing
from nerlab.taggers.base import Job, Tagger, Tagging
from nerlab.taggers.families import Model, module_of

_DEV_SHARE = 0.1


def train(
    corpus: Any,
    out: PathLike,
    *,
    models: str | Model | Sequence[str | Model] = "bilstm",
    strategies: str | Sequence[str] = DEFAULT_STRATEGIES,
    variants: str | Sequence[str] = DEFAULT_VARIANTS,
    seeds: int | Sequence[int] = 1,
    language: str | None = None,
) -> Run:
    """Train each model under each strategy, test it on each variant, and store the result in the folder `out`.

    `corpus` is anything that `load_corpus` takes. `seeds` is how many, from 0, or a list. What `out` already
    holds is kept, so the same call resumes a killed run and a larger one adds to it.
    """
    chosen = [Model(m) if isinstance(m, str) else m for m in ([models] if isinstance(models, str | Model) else models)]
    if not chosen or len({model.name for model in chosen}) < len(chosen):
        raise NerlabError("give one model or more, each with a name of its own, as in Model('bilstm', name='wide')")
    strategies, variants = choices("strategy", strategies, STRATEGIES), choices("variant", variants, VARIANTS)
    numbers = list(range(seeds)) if isinstance(seeds, int) else list(dict.fromkeys(seeds))
    if not numbers or not all(type(seed) is int and seed >= 0 for seed in numbers):
        raise NerlabError(f"seeds is {seeds!r}; give how many, from 1, or a list of whole numbers")
    corpus = _with_dev(load_corpus(corpus))

    path = Path(out).expanduser()
    with writing(path, corpus.task, language_code(language)) as writer:
        grid = _Grid(writer, corpus, variants, chosen)
        for model, strategy in product(chosen, strategies):
            grid.check(model, strategy)
        writer.add_splits(corpus.splits)
        for model, seed, strategy in product(chosen, numbers, strategies):
            grid.fill(model, strategy, seed)
    return open_run(path)


class _Grid:
    def __init__(self, writer: Writer, corpus: Corpus, variants: list[str], models: list[Model]) -> None:
        assert corpus.train is not None and corpus.dev is not None
        self.writer, self.variants, self.train, self.dev = writer, variants, corpus.train, corpus.dev
        self.test_sets = {**corpus.tests, "dev": corpus.dev}
        self.fitted = Fitted(corpus.train.text, writer.language, cache(self._truecaser))
        self._settings = {model.name: model.stored_settings(writer.language) for model in models}
        self._treated: dict[str, Treated] = {}

    def check(self, model: Model, strategy: str) -> None:
        for name in {strategy, _trained_as(strategy)}:
            self.writer.check_system(*self._system(model, name))

    def fill(self, model: Model, strategy: str, seed: int) -> None:
        system, description = self._system(model, strategy)
        cells = [CellId(system, seed, test_set, variant) for test_set in self.test_sets for variant in self.variants]
        if not (missing := [cell for cell in cells if not self.writer.has_cell(cell)]):
            return
        tagger = self._tagger(model, _trained_as(strategy), seed)
        vocabulary = {form for text in self._training(strategy).casings for form in text.words.values}
        last: tuple[Text, Tagging] | None = None
        for cell in missing:
            split = self.test_sets[cell.test_set]
            shown = split.text.map(recaser(cell.variant, self.writer.language))
            given = STRATEGIES[strategy].test(shown, self.fitted)
            # A case-blind strategy gives the model the same words for every variant.
            if last is None or not last[0].same_as(given):
                last = given, tagger.tag(given)
            changed = None if given.words.same_as(shown.words) else given.words
            self.writer.add_system(system, description)
            output = Output(last[1].tags, given=changed, seen=given.words.isin(vocabulary))
            save_cell(self.writer, cell, output, last[1])

    def _tagger(self, model: Model, strategy: str, seed: int) -> Tagger:
        system, description = self._system(model, strategy)
        family, name, language = module_of(model.family), model_name(system, seed), self.writer.language
        if folder := self.writer.model_folder(name):
            return family.load(folder)
        title, started = f"{system}, seed {seed}", time.monotonic()
        training, dev = self._training(strategy), STRATEGIES[strategy].treat(self.dev, self.fitted)
        case_blind = STRATEGIES[strategy].training == (folded,)
        with self.writer.adding_model(name) as folder:
            tagger = family.train(
                Job(title, training, dev, model.settings(language), seed, language, case_blind, folder)
            )
            self.writer.add_system(system, description)
        notify(f"Trained {title} in {time.monotonic() - started:.0f} s")
        return tagger

    def _training(self, strategy: str) -> Treated:
        if strategy not in self._treated:
            self._treated[strategy] = STRATEGIES[strategy].treat(self.train, self.fitted)
        return self._treated[strategy]

    def _truecaser(self) -> Truecaser:
        if folder := self.writer.model_folder("truecaser"):
            return Truecaser(folder)
        with self.writer.adding_model("truecaser") as folder:
            return Truecaser.train(self.train.text, self.writer.language, folder)

    def _system(self, model: Model, strategy: str) -> tuple[str, dict[str, Any]]:
        description = {"model": model.family, "strategy": strategy, "settings": self._settings[model.name]}
        return f"{model.name}-{strategy}", description | {"trained_as": f"{model.name}-{_trained_as(strategy)}"}


def _trained_as(strategy: str) -> str:
    return STRATEGIES[strategy].model_of or strategy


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
