"""A run's cells and models, each loaded when first asked for and shared by all views of the run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from nerlab.analysis.cell import Cell, GoldSet, Key
from nerlab.casing.strategies import STRATEGIES, Fitted
from nerlab.casing.truecaser import Truecaser
from nerlab.casing.variants import VARIANTS, recaser
from nerlab.corpus.model import Split, Text
from nerlab.messages import NerlabError
from nerlab.store.folder import CellId, Store
from nerlab.taggers.base import Tagger
from nerlab.taggers.families import module_of

EXTERNAL = "external"


def model_name(system: str, seed: int) -> str:
    return f"{system}/seed-{seed}"


class Contents:
    def __init__(self, store: Store) -> None:
        self.store = store
        systems, test_sets, variants = list(store.systems), store.test_sets, list(VARIANTS)
        variants += dict.fromkeys(cell.variant for cell in store.cells)
        order = sorted(
            store.cells,
            key=lambda c: (test_sets.index(c.test_set), systems.index(c.system), c.seed, variants.index(c.variant)),
        )
        described = ((cell, store.systems[cell.system]) for cell in order)
        self.keys = [Key(c.system, d["model"], d["strategy"], c.seed, c.test_set, c.variant) for c, d in described]
        self.cell, self.gold = cache(self._cell), cache(self._gold)
        self._split, self._tagger = cache(store.split), cache(self._load_tagger)
        self._truecaser = cache(lambda: Truecaser(self._model_folder("truecaser")))

    def tag(self, key: Key, sentences: Sequence[Sequence[str]]) -> Cell:
        """What the system of `key` makes of new sentences in its variant, as a cell whose gold is the prediction."""
        language, text = self.store.language, Text.of(sentences)
        given = STRATEGIES[key.strategy].test(
            text.map(recaser(key.variant, language)), Fitted(Text.of([]), language, self._truecaser)
        )
        tagging = self._tagger(self.store.systems[key.system]["trained_as"], key.model, key.seed).tag(given)
        gold = GoldSet(Split(text, tagging.tags, self.store.task, "typed text"), language)
        return Cell(key, gold, tagging.tags, tagging.confidence, None, given.words)

    def _cell(self, key: Key) -> Cell:
        gold, output = self.gold(key.test_set), self.store.output(cell_id(key))
        if len(output.predicted) != len(gold.tags):
            raise NerlabError(f"{self.store.cell_path(cell_id(key))}: not of this run; remove it and make it again")
        predicted = output.predicted.map(gold.split.relabel)
        return Cell(key, gold, predicted, output.confidence, output.shown, output.given, output.seen)

    def _gold(self, test_set: str) -> GoldSet:
        split = self._split(test_set)
        assert split is not None

        def training() -> GoldSet | None:
            train = self._split("train")
            return None if train is None else GoldSet(replace(train, label_map=split.label_map), self.store.language)

        return GoldSet(split, self.store.language, training)

    def _load_tagger(self, system: str, family: str, seed: int) -> Tagger:
        folder = self._model_folder(model_name(system, seed))
        return module_of(family).load(folder)

    def _model_folder(self, name: str) -> Path:
        if (folder := self.store.model_folder(name)) is None:
            raise NerlabError(f"{self.store.path}: the model {name} is not in this run; train it again")
        return folder


def cell_id(key: Key) -> CellId:
    assert key.seed is not None
    return CellId(key.system, key.seed, key.test_set, key.variant)
