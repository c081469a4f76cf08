"""Finding many phrases in a text at once."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nerlab.analysis.keys import rows_in
from nerlab.corpus.coded import Ints, Mask
from nerlab.corpus.model import Text

_LONGEST = 12


class Places(NamedTuple):
    start: Ints
    end: Ints
    phrase: Ints

    def take(self, rows: Ints | Mask) -> Places:
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Places(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Phrases:
    """A trie. A level has its sorted edges, as parent * `size` + word, and the phrase that each ends, or -1."""

    size: int
    levels: list[tuple[Ints, Ints]]

    @classmethod
    def of(cls, words: Ints, start: Ints, end: Ints) -> Phrases:
        """`words` are codes from 0. A very long phrase is left out."""
        size, lengths, count = int(words.max()) + 1, end - start, 0
        levels: list[tuple[Ints, Ints]] = []
        rows = np.flatnonzero(lengths <= _LONGEST)
        node: Ints = np.zeros(len(rows), np.int64)
        while len(rows):
            edges, node = np.unique(node * size + words[start[rows] + len(levels)], return_inverse=True)
            ends = lengths[rows] == len(levels) + 1
            is_phrase = np.bincount(node[ends], minlength=len(edges)) > 0
            phrases = np.where(is_phrase, count + np.cumsum(is_phrase) - 1, -1)
            count += int(is_phrase.sum())
            levels.append((edges, phrases))
            rows, node = rows[~ends], node[~ends]
        return cls(size, levels)

    def find(self, words: Ints, text: Text) -> Places:
        """Every place within a sentence, overlapping ones too. A word that no phrase can have may be -1."""
        found = [Places(*np.zeros((3, 0), np.int64))]
        first = np.full(max(self.size, int(words.max()) + 1) + 1, -1, np.int32)
        for edges, _ in self.levels[:1]:
            first[edges] = np.arange(len(edges))
        start = np.flatnonzero(first[words] >= 0)
        node, limit = first[words[start]].astype(np.int64), text.offsets[1:][text.sentence_of[start]]
        for step, (edges, phrases) in enumerate(self.levels):
            if step:
                word = np.where(start + step < limit, words[np.minimum(start + step, len(words) - 1)], -1)
                wanted = np.where((word >= 0) & (word < self.size), node * self.size + word, -1)
                kept = np.flatnonzero((node := rows_in(edges, wanted).astype(np.int64)) >= 0)
                start, node, limit = start[kept], node[kept], limit[kept]
            found.append(Places(start, start + step + 1, phrases[node]).take(phrases[node] >= 0))
        return Places(*map(np.concatenate, zip(*found, strict=True)))
