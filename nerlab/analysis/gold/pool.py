"""Several splits as one text, in the order of the corpus."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from nerlab.analysis.cell import Columns, GoldSet
from nerlab.corpus.coded import Coded, Ints, changes
from nerlab.corpus.model import Split


@dataclass(frozen=True, eq=False)
class Pool:
    """For each sentence: its split, its number there, and its document or block. `annotators` is for each token."""

    gold: GoldSet
    splits: Coded
    numbers: Ints
    blocks: Ints
    annotators: Coded

    @classmethod
    def of(cls, splits: Mapping[str, Split], like: GoldSet) -> Pool:
        """Under the label map of `like`."""
        parts, counts = list(splits.values()), [split.text.sentence_count for split in splits.values()]
        whole = replace(Split.concat(parts, "the corpus"), label_map=like.split.label_map)
        return cls(
            GoldSet(whole, like.language),
            Coded(np.repeat(np.arange(len(parts)), counts), list(splits)),
            np.concatenate([np.arange(count) for count in counts]),
            np.cumsum(np.concatenate([changes(part.text.blocks) for part in parts])) - 1,
            Coded.concat([part.annotators or Coded.repeated("", len(part.tags)) for part in parts]),
        )

    @property
    def has_annotators(self) -> bool:
        """Whether there are two or more to tell apart."""
        return len(set(self.annotators.values) - {""}) > 1

    def located(self, tokens: Ints) -> Columns:
        sentence = self.gold.text.sentence_of[tokens]
        place = {"split": self.splits.take(sentence), "sentence": self.numbers[sentence]}
        named = {"annotator": self.annotators.take(tokens)} if self.has_annotators else {}
        return place | {"start": self.gold.text.position_of(tokens)} | named
