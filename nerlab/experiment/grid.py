"""Trains and tests the grid of models, strategies, seeds, test sets and variants: whatever of it the run lacks."""

import time
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

from nerlab.casing.own import Function, own_strategy
from nerlab.casing.strategies import STRATEGIES, Fitted, Treated, folded
from nerlab.casing.truecaser import Truecaser
from nerlab.corpus.model import Corpus, Text
from nerlab.experiment.cells import in_variants, save_cell
from nerlab.messages import notify
from nerlab.run import model_name
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import Writer
from nerlab.taggers.base import Job, Tagger, Tagging
from nerlab.taggers.families import Model, module_of


class Grid:
    """Making one refuses whatever is at odds with the run, before anything is trained."""

    def __init__(
        self,
        writer: Writer,
        corpus: Corpus,
        models: Sequence[Model],
        strategies: Mapping[str, Function | None],
        variants: Mapping[str, Function | None],
    ) -> None:
        assert corpus.train is not None and corpus.dev is not None
        self._writer, self._train, self._dev, self._variants = writer, corpus.train, corpus.dev, variants
        own = {name: own_strategy(function, corpus.train.text) for name, function in strategies.items() if function}
        self._strategies = STRATEGIES | own
        self._fitted = Fitted(corpus.train.text, writer.language, cache(self._truecaser))
        self._training = cache(lambda strategy: self._strategies[strategy].treat(self._train, self._fitted))
        self._settings = {model.name: model.stored_settings(writer.language) for model in models}
        self._ignoring_case = [model for model in models if model.ignores_case(writer.language)]
        for name, split in corpus.splits.items():
            writer.check_split(name, split)
        tested = {**corpus.tests, "dev": corpus.dev}
        self._shown = {n: in_variants(split.text, variants, writer.language, writer, n) for n, split in tested.items()}
        for model, strategy in product(models, strategies):
            for name in {strategy, self._trained_as(model, strategy)}:
                writer.check_system(*self._system(model, name))
        for model in self._ignoring_case:
            notify(
                f"{model.name} has an uncased encoder and no case hint, so the strategies are one; it is trained once"
            )

    def fill(self, model: Model, strategy: str, seed: int) -> None:
        system, description = self._system(model, strategy)
        cells = [CellId(system, seed, test_set, variant) for test_set in self._shown for variant in self._variants]
        if not (missing := [cell for cell in cells if not self._writer.has_cell(cell)]):
            return
        tagger = self._tagger(model, self._trained_as(model, strategy), seed)
        vocabulary = {form for text in self._training(strategy).casings for form in text.words.values}
        last: tuple[Text, Tagging] | None = None
        for cell in missing:
            shown = self._shown[cell.test_set][cell.variant]
            given = self._strategies[strategy].test(shown, self._fitted)
            # A case-blind strategy gives the model the same words for every variant.
            if last is None or not last[0].same_as(given):
                last = given, tagger.tag(given)
            output = Output(
                last[1].tags,
                shown=shown.words if self._variants[cell.variant] else None,
                given=None if given.words.same_as(shown.words) else given.words,
                seen=given.words.isin(vocabulary),
            )
            self._writer.add_system(system, description)
            save_cell(self._writer, cell, output, last[1])

    def _tagger(self, model: Model, strategy: str, seed: int) -> Tagger:
        system, description = self._system(model, strategy)
        family, name, language = module_of(model.family), model_name(system, seed), self._writer.language
        if folder := self._writer.model_folder(name):
            return family.load(folder)
        title, started, remedy = f"{system}, seed {seed}", time.monotonic(), self._strategies[strategy]
        data: tuple[Treated, Treated] = self._training(strategy), remedy.treat(self._dev, self._fitted)
        with self._writer.adding_model(name) as folder:
            job = Job(title, *data, model.settings(language), seed, language, remedy.training == (folded,), folder)
            tagger = family.train(job)
            self._writer.add_system(system, description)
        notify(f"Trained {title} in {time.monotonic() - started:.0f} s")
        return tagger

    def _truecaser(self) -> Truecaser:
        if folder := self._writer.model_folder("truecaser"):
            return Truecaser(folder)
        with self._writer.adding_model("truecaser") as folder:
            return Truecaser.train(self._train.text, self._writer.language, folder)

    def _system(self, model: Model, strategy: str) -> tuple[str, dict[str, Any]]:
        settings = self._settings[model.name]
        if strategy not in STRATEGIES:
            # A function is known by what it makes of the training text.
            settings = settings | {"training text": self._training(strategy).everything.checksum[:16]}
        trained_as = f"{model.name}-{self._trained_as(model, strategy)}"
        description = {"model": model.family, "strategy": strategy, "settings": settings, "trained_as": trained_as}
        return f"{model.name}-{strategy}", description

    def _trained_as(self, model: Model, strategy: str) -> str:
        if model in self._ignoring_case and strategy in STRATEGIES:
            return "baseline"
        return self._strategies[strategy].model_of or strategy
