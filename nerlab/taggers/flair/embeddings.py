"""What the BiLSTM reads: a character CNN, the word's case shape and its word vector."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import flair
import numpy as np
import torch
from flair.embeddings.base import register_embeddings

from nerlab.corpus import case
from nerlab.corpus.coded import Coded, Ints
from nerlab.corpus.model import Text
from nerlab.taggers.flair.text_embeddings import TextEmbeddings
from nerlab.taggers.flair.vectors import Vectors

_CHARACTERS = 14  # a longer word keeps its two ends
_CHARACTER_SIZE, _FILTERS, _SHAPE_SIZE = 24, 64, 16


@dataclass(frozen=True, eq=False)
class Encoded:
    """A text as numbers. `forms` has a row for each token; `characters` and `shapes`, for each distinct form."""

    forms: Ints
    characters: torch.Tensor
    shapes: torch.Tensor
    vector_table: Any
    vector_rows: Ints


@register_embeddings
class NerlabEmbeddings(TextEmbeddings):
    """With `fold_as`, a language, words are folded first, so that a caseless model is case-blind in Flair too."""

    def __init__(self, alphabet: str, vectors: Vectors, fold_as: str | None) -> None:
        super().__init__()
        self.alphabet, self.vectors, self.fold_as = alphabet, vectors, fold_as
        self.characters = torch.nn.Embedding(len(alphabet) + 2, _CHARACTER_SIZE)
        self.convolution = torch.nn.Linear(3 * _CHARACTER_SIZE, _FILTERS)
        self.shapes = torch.nn.Embedding(len(case.SHAPES), _SHAPE_SIZE)
        # Training never shows an unknown character, so it must stay neutral.
        self.characters.weight.data[1] = 0
        self.to(flair.device)

    @property
    def embedding_length(self) -> int:
        return _FILTERS + _SHAPE_SIZE + self.vectors.size

    def encode(self, text: Text) -> Encoded:
        if (language := self.fold_as) is not None:
            text = text.map(lambda word: case.fold(word, language))
        forms, half = text.words.values, _CHARACTERS // 2
        cut = [form if len(form) <= _CHARACTERS else form[:half] + form[-half:] for form in forms]
        points = np.array(cut, dtype=f"U{_CHARACTERS}").view(np.uint32).reshape(len(forms), _CHARACTERS)
        known = np.array([0, *map(ord, self.alphabet)])
        nearest = np.searchsorted(known, points).clip(max=len(known) - 1)
        ids = np.where(points == 0, 0, np.where(known[nearest] == points, nearest + 1, 1))
        shapes = Coded.of([case.shape(form) for form in forms]).codes_in(case.SHAPES)
        padded, shaped = (torch.from_numpy(a).to(flair.device) for a in (np.pad(ids, ((0, 0), (1, 1))), shapes))
        return Encoded(text.words.codes, padded, shaped, *self.vectors.table(text))

    def forward(self, encoded: Encoded, tokens: Ints) -> torch.Tensor:
        """The input for each of `tokens`, in their shape. Each distinct form is spelt out once."""
        forms, inverse = (torch.from_numpy(a).to(flair.device) for a in np.unique(encoded.forms[tokens], False, True))
        trigrams = self.characters(encoded.characters[forms].unfold(1, 3, 1)).flatten(2)
        spelling = self.convolution(trigrams).amax(dim=1).tanh()
        own = torch.cat([spelling, self.shapes(encoded.shapes[forms])], dim=1)
        vectors = self.vectors(encoded.vector_table, encoded.vector_rows[tokens])
        return torch.cat([torch.nn.functional.embedding(inverse.view(tokens.shape), own), vectors], dim=-1)

    def token_vectors(self, text: Text) -> torch.Tensor:
        return self(self.encode(text), np.arange(len(text.words)))

    def to_params(self) -> dict[str, Any]:
        vectors = {"kind": type(self.vectors).__name__, "arguments": self.vectors.arguments}
        return {"alphabet": self.alphabet, "vectors": vectors, "fold_as": self.fold_as}

    @classmethod
    def from_params(cls, params: dict[str, Any]) -> NerlabEmbeddings:
        vectors = Vectors.kinds[params["vectors"]["kind"]](**params["vectors"]["arguments"])
        return cls(params["alphabet"], vectors, params["fold_as"])
