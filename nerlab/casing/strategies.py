"""Casing strategies. Each gives two views of words, for training and for test input, and knows nothing of models."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nerlab.casing.truecaser import Truecaser, truecase_held_out
from nerlab.casing.variants import DEFAULT_VARIANTS, recaser
from nerlab.corpus.case import fold
from nerlab.corpus.coded import Coded, Ints
from nerlab.corpus.model import Split, Text


@dataclass(frozen=True)
class Fitted:
    """What strategies learn from the training split. The truecaser is made only if one asks for it."""

    train: Text
    language: str
    truecaser: Callable[[], Truecaser]


@dataclass(frozen=True, eq=False)
class Treated:
    """A split in each casing that a strategy trains on. With `shares`, an epoch draws one casing for each sentence."""

    split: Split
    casings: list[Text]
    shares: tuple[float, ...] | None = None

    @cached_property
    def everything(self) -> Split:
        """All the casings, one after another."""
        tags = Coded.concat([self.split.tags] * len(self.casings))
        return Split(Text.concat(self.casings), tags, self.split.task, self.split.source)

    def epoch(self, random: np.random.Generator, units: int | None = None) -> Ints:
        """The sentences of `everything` that one epoch holds; or its other units, if a casing has `units` of them."""
        units = units or self.split.text.sentence_count
        if self.shares is None:
            return np.arange(units * len(self.casings))
        return np.arange(units) + units * random.choice(len(self.casings), units, p=self.shares)


View = Callable[[Text, Fitted], Text]


@dataclass(frozen=True)
class Strategy:
    """`model_of` names the strategy whose trained model this one uses, where that is not its own."""

    training: tuple[View, ...]
    test: View
    shares: tuple[float, ...] | None = None
    model_of: str | None = None

    @property
    def copies(self) -> int:
        """How often an epoch holds each sentence."""
        return 1 if self.shares else len(self.training)

    def treat(self, split: Split, fitted: Fitted) -> Treated:
        return Treated(split, [view(split.text, fitted) for view in self.training], self.shares)


def _as_variant(variant: str) -> View:
    return lambda text, fitted: text.map(recaser(variant, fitted.language))


def folded(text: Text, fitted: Fitted) -> Text:
    return text.map(lambda word: fold(word, fitted.language))


def truecased(text: Text, fitted: Fitted) -> Text:
    if text is fitted.train:
        return truecase_held_out(text, fitted.language)
    return fitted.truecaser().restore(text)


_AS_IT_IS = _as_variant("original")
_THREE_CASINGS = tuple(map(_as_variant, DEFAULT_VARIANTS))

STRATEGIES = {
    "baseline": Strategy((_AS_IT_IS,), _AS_IT_IS),
    "caseless": Strategy((folded,), folded),
    "truecase": Strategy((_AS_IT_IS,), truecased, model_of="baseline"),
    "augment": Strategy(_THREE_CASINGS, _AS_IT_IS),
    "mixed": Strategy(_THREE_CASINGS, _AS_IT_IS, shares=(0.5, 0.25, 0.25)),
    "truecase-both": Strategy((truecased,), truecased),
}
DEFAULT_STRATEGIES = ("baseline", "caseless", "truecase", "augment")
