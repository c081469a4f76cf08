"""Plans the grid of models, strategies, seeds, test sets and variants: whatever of it the run lacks."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from nerlab.casing.own import Function, own_strategy
from nerlab.casing.strategies import STRATEGIES
from nerlab.casing.truecaser import Truecaser
from nerlab.corpus.coded import Coded, Mask
from nerlab.corpus.model import FOLDS, Corpus, Text
from nerlab.experiment import work
from nerlab.experiment.cells import in_variants, save_cell
from nerlab.experiment.material import Material
from nerlab.experiment.workers import Plan
from nerlab.messages import NerlabError, notify
from nerlab.run import model_name
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import Writer
from nerlab.taggers.base import Job, Tagging
from nerlab.taggers.families import Model


@dataclass(frozen=True)
class Unit:
    """One trained model, and the missing cells that it fills, each with its strategy. `tokens` gauges the work."""

    model: Model
    strategy: str
    seed: int
    tokens: int
    cells: dict[CellId, str] = field(default_factory=dict)

    @property
    def system(self) -> str:
        return f"{self.model.name}-{self.strategy}"


class _Tagged(NamedTuple):
    given: Coded
    seen: Mask
    tagging: Tagging


class Grid:
    """Making one refuses whatever is at odds with the run, before anything is trained."""

    def __init__(
        self,
        writer: Writer,
        corpus: Corpus,
        models: Sequence[Model],
        strategies: Mapping[str, Function | None],
        variants: Mapping[str, Function | None],
        cross_validate: bool,
    ) -> None:
        assert corpus.train is not None and corpus.dev is not None
        self._writer, self._models, self._strategies, self._variants = writer, models, list(strategies), variants
        own = {name: own_strategy(function, corpus.train.text) for name, function in strategies.items() if function}
        self._material = Material(corpus.train, corpus.dev, STRATEGIES | own, writer.language, self._truecaser)
        self._folds = folds = corpus.train.text.folds
        self._fold_material = cache(lambda fold: self._material.without(folds == fold))
        if cross_validate and not folds.any():
            raise NerlabError(f"{corpus.train.source}: one sentence cannot be cross-validated; give more")
        self._settings = {model.name: model.stored_settings(writer.language) for model in models}
        self._ignoring_case = [model for model in models if model.ignores_case(writer.language)]
        for name, split in corpus.splits.items():
            writer.check_split(name, split)
        tested = {**corpus.tests, "dev": corpus.dev} | ({"train": corpus.train} if cross_validate else {})
        self._shown = {n: in_variants(split.text, variants, writer.language, writer, n) for n, split in tested.items()}
        for model, strategy in product(models, strategies):
            for name in {strategy, self._trained_as(model, strategy)}:
                writer.check_system(*self._system(model, name))
        for model in self._ignoring_case:
            notify(
                f"{model.name} has an uncased encoder and no case hint, so the strategies are one; it is trained once"
            )
        writer.order = [self._system(model, strategy)[0] for model, strategy in product(models, strategies)]

    def units(self, seeds: Sequence[int]) -> list[Unit]:
        """What is left to do. No unit depends on another."""
        units: dict[tuple[Any, ...], Unit] = {}
        for model, seed, strategy in product(self._models, seeds, self._strategies):
            for test_set, variant in product(self._shown, self._variants):
                if not self._writer.has_cell(cell := CellId(f"{model.name}-{strategy}", seed, test_set, variant)):
                    trained, in_folds = (model, self._trained_as(model, strategy), seed), test_set == "train"
                    copies = self._material.strategies[trained[1]].copies * (FOLDS if in_folds else 1)
                    unit = Unit(*trained, copies * len(self._material.train.tags))
                    units.setdefault((*trained, in_folds), unit).cells[cell] = strategy
        return list(units.values())

    def plans(self, units: Sequence[Unit], longest_first: bool) -> list[Plan]:
        """Side by side, a long unit must not be left to run alone at the end."""
        return [
            self._cross_validating(unit) if next(iter(unit.cells)).test_set == "train" else self._testing(unit)
            for unit in sorted(units, key=lambda unit: -unit.tokens * longest_first)
        ]

    def _testing(self, unit: Unit) -> Plan:
        if folder := self._writer.model_folder(name := model_name(unit.system, unit.seed)):
            files = work.packed(folder)
        else:
            files = yield from _training(unit, self._job(unit, self._material, ""))
            with self._writer.adding_model(name) as folder:
                work.unpack(files, folder)
                self._writer.add_system(*self._system(unit.model, unit.strategy))
        shown = [self._shown[cell.test_set][cell.variant] for cell in unit.cells]
        for cell, tagged in zip(unit.cells, (yield from _tagging(unit, files, self._material, shown)), strict=True):
            self._save(unit, cell, tagged)

    def _cross_validating(self, unit: Unit) -> Plan:
        parts, text = [], self._material.train.text
        for fold in (folds := np.unique(self._folds).tolist()):
            material, own = self._fold_material(fold), np.flatnonzero(self._folds == fold)
            files = yield from _training(unit, self._job(unit, material, f", fold {fold + 1} of {len(folds)}"))
            shown = [self._shown["train"][cell.variant].take(own) for cell in unit.cells]
            parts.append((yield from _tagging(unit, files, material, shown)))
        order = np.argsort(text.tokens_of(np.argsort(self._folds, kind="stable")))
        for cell, by_fold in zip(unit.cells, zip(*parts, strict=True), strict=True):
            given, seen, taggings = zip(*by_fold, strict=True)
            whole = Coded.concat(given).take(order), np.concatenate(seen)[order], Tagging.concat(taggings).take(order)
            self._save(unit, cell, _Tagged(*whole))

    def _job(self, unit: Unit, material: Material, part: str) -> Job:
        return material.job(f"{unit.system}, seed {unit.seed}{part}", unit.model, unit.strategy, unit.seed)

    def _save(self, unit: Unit, cell: CellId, tagged: _Tagged) -> None:
        shown = self._shown[cell.test_set][cell.variant].words
        output = Output(
            tagged.tagging.tags,
            shown=shown if self._variants[cell.variant] else None,
            given=None if tagged.given.same_as(shown) else tagged.given,
            seen=tagged.seen,
        )
        self._writer.add_system(*self._system(unit.model, unit.cells[cell]))
        save_cell(self._writer, cell, output, tagged.tagging)

    def _truecaser(self) -> Truecaser:
        if folder := self._writer.model_folder("truecaser"):
            return Truecaser(folder)
        with self._writer.adding_model("truecaser") as folder:
            return Truecaser.train(self._material.train.text, self._writer.language, folder)

    def _system(self, model: Model, strategy: str) -> tuple[str, dict[str, Any]]:
        settings = self._settings[model.name]
        if strategy not in STRATEGIES:
            # A function is known by what it makes of the training text.
            settings = settings | {"training text": self._material.training(strategy).everything.checksum[:16]}
        trained_as = f"{model.name}-{self._trained_as(model, strategy)}"
        description = {"model": model.family, "strategy": strategy, "settings": settings, "trained_as": trained_as}
        return f"{model.name}-{strategy}", description

    def _trained_as(self, model: Model, strategy: str) -> str:
        if model in self._ignoring_case and strategy in STRATEGIES:
            return "baseline"
        return self._material.strategies[strategy].model_of or strategy


def _training(unit: Unit, job: Job) -> Generator[Any, Any, work.Files]:
    files, seconds = yield partial(work.trained, unit.model.family, job)
    notify(f"Trained {job.title} in {seconds:.0f} s")
    return files


def _tagging(
    unit: Unit, files: work.Files, material: Material, shown: list[Text]
) -> Generator[Any, Any, list[_Tagged]]:
    strategies = list(unit.cells.values())
    given = list(map(material.given, strategies, shown))
    taggings = yield partial(work.tagged, unit.model.family, files, given)
    return list(map(_Tagged, (text.words for text in given), map(material.seen, strategies, given), taggings))
