"""A run's cells and models, each loaded when first asked for and shared by all views of the run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from nerlab.analysis.cell import Cell, GoldSet, Key, completed
from nerlab.analysis.gold.corrections import corrected
from nerlab.analysis.gold.pool import Pool
from nerlab.analysis.gold.suspects import Suspects, suspects
from nerlab.analysis.gold.voters import Voter
from nerlab.casing.strategies import STRATEGIES, Fitted
from nerlab.casing.truecaser import Truecaser
from nerlab.casing.variants import VARIANTS, recaser
from nerlab.corpus.coded import Floats
from nerlab.corpus.model import Split, Text
from nerlab.corpus.verdict import Verdict
from nerlab.messages import NerlabError
from nerlab.store.folder import CellId, Store
from nerlab.taggers.base import Tagger
from nerlab.taggers.families import module_of

EXTERNAL, ANNOTATOR = "external", "annotator"


def model_name(system: str, seed: int) -> str:
    return f"{system}/seed-{seed}"


class Contents:
    """With `corrections`, the gold is as they make it; `original` is the run without them."""

    def __init__(self, store: Store, original: Contents | None = None, corrections: Sequence[Verdict] = ()) -> None:
        self.store, self.original, self._corrections = store, original or self, corrections
        systems, test_sets, variants = list(store.systems), store.test_sets, list(VARIANTS)
        variants += dict.fromkeys(cell.variant for cell in store.cells)
        order = sorted(
            store.cells,
            key=lambda c: (test_sets.index(c.test_set), systems.index(c.system), c.seed, variants.index(c.variant)),
        )
        described = ((cell, store.systems[cell.system]) for cell in order)
        self.keys = [Key(c.system, d["model"], d["strategy"], c.seed, c.test_set, c.variant) for c, d in described]
        self.cell, self.gold = cache(self._cell), cache(self._gold)
        self.pool, self.suspects = lru_cache(2)(self._pool), lru_cache(4)(self._suspects)
        self._split, self._tagger = cache(self._read_split), cache(self._load_tagger)
        self._corrected = lru_cache(1)(partial(Contents, store, self))
        self._truecaser = cache(lambda: Truecaser(self._model_folder("truecaser")))

    def checksum(self, split: str) -> str:
        return self.store.manifest["splits"][split]["checksum"]

    def corrected(self, verdicts: Sequence[Verdict]) -> Contents:
        corrections = tuple(verdict for verdict in verdicts if verdict.label is not None)
        return self.original._corrected(corrections) if corrections else self.original

    def difficult_words(self, key: Key) -> dict[str, int]:
        # A maxent model is no pickle, so loading it needs no trust.
        tagger: Any = self._tagger(self.store.systems[key.system]["trained_as"], "maxent", key.seed)
        return tagger.templates.difficult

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
        gold = self.gold(key.test_set)
        if self.original is not self and (cell := self.original.cell(key)).labelled is None:
            return cell.against(gold)
        output = self.store.output(cell_id(key))
        if len(output.predicted) != len(gold.tags):
            raise NerlabError(f"{self.store.cell_path(cell_id(key))}: not of this run; remove it and make it again")
        predicted, labelled = completed(gold, output.predicted.map(gold.split.relabel), output.labelled)
        return Cell(key, gold, predicted, output.confidence, output.shown, output.given, output.seen, labelled)

    def _read_split(self, name: str) -> Split | None:
        if self.original is self:
            return self.store.split(name)
        split = self.original._split(name)
        return split and corrected(split, (each for each in self._corrections if each.split == self.checksum(name)))

    def _pool(self, test_sets: Sequence[str]) -> Pool:
        names = [name for name in ("train", "dev", *test_sets) if name in self.store.manifest["splits"]]
        # The same data under two names counts once.
        firsts = {self.checksum(name): name for name in reversed(names)}
        splits = {name: split for name in names if name in firsts.values() and (split := self._split(name))}
        return Pool.of(splits, self.gold(test_sets[0]))

    def _suspects(self, keys: Sequence[Key]) -> Suspects:
        gold, seeds = self.gold(keys[0].test_set), Counter(key.system for key in keys)
        voters = [Voter(self.cell(key), self._scored_probabilities(key), seeds[key.system]) for key in keys]
        # A label is no evidence for itself.
        apart = gold.train is not None and self.checksum("train") != self.checksum(keys[0].test_set)
        return suspects(voters, gold.train if apart else None)

    def _scored_probabilities(self, key: Key) -> dict[str, Floats]:
        summed: dict[str, Floats] = {}
        for tag, column in (self.store.probabilities(cell_id(key)) or {}).items():
            tag = self.gold(key.test_set).split.relabel(tag)
            summed[tag] = summed[tag] + column if tag in summed else column
        return summed

    def _gold(self, test_set: str) -> GoldSet:
        split = self._split(test_set)
        assert split is not None

        def training() -> GoldSet | None:
            train = self._split("train")
            return None if train is None else GoldSet(replace(train, label_map=split.label_map), self.store.language)

        return GoldSet(split, self.store.language, training, test_set == "train")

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
