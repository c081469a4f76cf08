"""What the strategies make of one training split: jobs to train on, and the words that a model is given."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np

from nerlab.casing.strategies import Fitted, Strategy, folded
from nerlab.casing.truecaser import Truecaser
from nerlab.corpus.coded import Mask, all_values
from nerlab.corpus.model import Split, Text
from nerlab.taggers.base import Job
from nerlab.taggers.families import Model


class Material:
    def __init__(
        self,
        train: Split,
        dev: Split,
        strategies: Mapping[str, Strategy],
        language: str,
        truecaser: Callable[[], Truecaser],
    ) -> None:
        self.train, self.strategies, self._dev, self._language = train, strategies, dev, language
        self._fitted = Fitted(train.text, language, cache(truecaser))
        self.training = cache(lambda strategy: strategies[strategy].treat(train, self._fitted))
        self._forms = cache(lambda strategy: all_values([text.words for text in self.training(strategy).casings]))

    def without(self, held_out: Mask) -> Material:
        """For a fold of cross-validation, whose truecaser has not seen the held-out sentences either."""
        rest = self.train.take(np.flatnonzero(~held_out))

        def truecaser() -> Truecaser:
            with tempfile.TemporaryDirectory() as folder:
                return Truecaser.train(rest.text, self._language, Path(folder))

        return Material(rest, self._dev, self.strategies, self._language, truecaser)

    def job(self, title: str, model: Model, strategy: str, seed: int) -> Job:
        remedy, language = self.strategies[strategy], self._language
        data = self.training(strategy), remedy.treat(self._dev, self._fitted)
        return Job(title, *data, model.settings(language), seed, language, remedy.training == (folded,))

    def given(self, strategy: str, shown: Text) -> Text:
        return self.strategies[strategy].test(shown, self._fitted)

    def seen(self, strategy: str, given: Text) -> Mask:
        return given.words.isin(self._forms(strategy))
