"""The token table in memory: one `GoldSet` for each test set, and a `Cell` for each system's output on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from nerlab.casing.variants import recaser
from nerlab.corpus.case import fold
from nerlab.corpus.coded import Coded, Floats, Ints, Mask, joined, offsets_of, ranges
from nerlab.corpus.model import Split, Task, Text
from nerlab.corpus.spans import OUTSIDE, Spans, decode, to_iob2, type_of

T = TypeVar("T")
Columns = dict[str, Any]
_RECENT = 8


class Key(NamedTuple):
    system: str
    model: str
    strategy: str
    seed: int | None
    test_set: str
    variant: str


@dataclass(eq=False, kw_only=True)
class _Remembering:
    _memory: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]

    def recall(self, key: Hashable, compute: Callable[[], T]) -> T:
        """As `remember`, for what has no end of keys: only the last few are kept."""
        recent = self._memory.setdefault("recent", {})
        value = recent[key] = recent.pop(key) if key in recent else compute()
        for old in list(recent)[:-_RECENT]:
            recent.pop(old, None)
        return value

    def touching(self, ranges: Any, tokens: Mask | None) -> Ints:
        """The rows of spans or items that hold one of `tokens`. One screen asks for the same ones several times."""

        def find() -> tuple[Ints, object, object]:
            # Held, so that their ids stay theirs.
            return np.flatnonzero(overlapping(ranges.start, ranges.end, tokens)), ranges, tokens

        return np.arange(len(ranges.start)) if tokens is None else self.recall((id(ranges), id(tokens)), find)[0]


@dataclass(eq=False)
class GoldSet(_Remembering):
    """A split under its label map. `training` gives the run's training split, under the same map, or None.

    `in_folds` marks the training split itself, as cross-validation tests it.
    """

    split: Split
    language: str
    training: Callable[[], GoldSet | None] = lambda: None
    in_folds: bool = False

    @property
    def text(self) -> Text:
        return self.split.text

    @property
    def task(self) -> Task:
        return self.split.task

    @cached_property
    def train(self) -> GoldSet | None:
        return self.training()

    @cached_property
    def tags(self) -> Coded:
        return self.split.tags.map(self.split.relabel)

    @cached_property
    def spans(self) -> Spans:
        return self.spans_of(self.tags)

    @cached_property
    def folded(self) -> Coded:
        return self.text.words.map(self.fold)

    @cached_property
    def documents(self) -> Coded:
        """Each sentence's document: its id in the file, or else its number."""
        numbers = self.text.documents
        if self.split.document_ids is None:
            return Coded(numbers, [str(number) for number in range(numbers[-1] + 1)])
        return self.split.document_ids

    def fold(self, word: str) -> str:
        return fold(word, self.language)

    def spans_of(self, tags: Coded) -> Spans:
        """In a token task each token is a span, which makes F1 equal accuracy and lets one analysis serve both."""
        if self.task == "span":
            return decode(tags, self.text.offsets)
        start = np.arange(len(tags), dtype=np.int32)
        return Spans(start, start + 1, tags)

    def types_of(self, tags: Coded) -> Coded:
        return tags.map(type_of) if self.task == "span" else tags

    def phrases(self, start: Ints, end: Ints) -> Coded:
        return Coded.of(self.texts(start, end))

    def texts(self, start: Ints, end: Ints) -> pa.Array:
        """The words from each `start` to its `end`, joined by spaces."""
        return joined(self.text.words.strings(ranges(start, end - start)), end - start, " ")


@dataclass(eq=False)
class Cell(_Remembering):
    """One system, seed, test set and variant. The optional columns are as in the store's `Output`.

    Where `labelled` is false, `predicted` repeats the gold, so that there is no error, and nothing may be counted.
    """

    key: Key
    gold: GoldSet
    predicted: Coded
    confidence: Floats | None = None
    stored_shown: Coded | None = None
    stored_given: Coded | None = None
    seen: Mask | None = None
    labelled: Mask | None = None

    @property
    def text(self) -> Text:
        return self.gold.text

    @cached_property
    def shown(self) -> Coded:
        if self.stored_shown is not None:
            return self.stored_shown
        variant = self.key.variant
        return self.gold.remember(("shown", variant), lambda: self.text.words.map(recaser(variant, self.gold.language)))

    def against(self, gold: GoldSet) -> Cell:
        """The same output, scored against other tags for the same text."""
        cell = replace(self, gold=gold, _memory={})
        cell.spans = self.spans
        return cell

    @property
    def given(self) -> Coded:
        return self.shown if self.stored_given is None else self.stored_given

    @cached_property
    def wrong(self) -> Mask:
        return ~self.predicted.equals(self.gold.tags)

    @cached_property
    def spans(self) -> Spans:
        return self.gold.spans_of(self.predicted)

    @cached_property
    def found(self) -> Mask:
        """Which gold spans were predicted exactly."""
        return ~self.wrong if self.gold.task == "token" else self.gold.spans.found_in(self.spans)


def completed(gold: GoldSet, tags: Coded, labelled: Mask | None) -> tuple[Coded, Mask | None]:
    """A cell's `predicted` and `labelled`. A gold span that is only partly labelled cannot be judged at all."""
    if labelled is None:
        return tags, None
    labelled = labelled.copy()
    labelled[gold.spans.take(overlapping(gold.spans.start, gold.spans.end, ~labelled)).tokens()] = False
    if gold.task == "span":
        tags = to_iob2(tags.where(labelled, OUTSIDE), gold.text.offsets)
    return tags.where(labelled, gold.tags), labelled


def in_all(*masks: Mask | None) -> Mask | None:
    """The tokens that every mask has. None stands for every token."""
    given = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, given) if given else None


def overlapping(start: Ints, end: Ints, tokens: Mask | None) -> Mask:
    """Which ranges hold one of `tokens`. None stands for every token."""
    if tokens is None or not len(start):
        return np.ones(len(start), dtype=bool)
    found = tokens.take(start)
    if len(unsettled := np.flatnonzero((end - start > 1) & ~found)):
        rest = start[unsettled] + 1
        lengths = end[unsettled] - rest
        found[unsettled] = np.logical_or.reduceat(tokens[ranges(rest, lengths)], offsets_of(lengths)[:-1])
    return found
