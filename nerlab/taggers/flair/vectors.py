"""The sources of word vectors. Each turns a text into a table and each token's row in it, and is saved in the model."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

import flair
import numpy as np
import torch

from nerlab.corpus.case import fold
from nerlab.corpus.coded import Coded, Ints
from nerlab.corpus.model import Text
from nerlab.taggers.flair.encoder_cache import EncoderCache
from nerlab.taggers.flair.training import one_thread
from nerlab.taggers.vector_file import read_vectors

_LEARNED_SIZE = 64
_MOST_LEARNED = 30_000  # the optimiser touches every row at every step
_ENCODER_SIZE = 256
_CHUNK = 20_000


class Vectors(torch.nn.Module):
    """`arguments` rebuild the object when a model is loaded; its tensors then come from the model's state."""

    size: int
    arguments: dict[str, Any]
    kinds: ClassVar[dict[str, type[Vectors]]] = {}

    def __init_subclass__(cls) -> None:
        Vectors.kinds[cls.__name__] = cls

    def table(self, text: Text) -> tuple[Any, Ints]:
        raise NotImplementedError

    def forward(self, table: Any, rows: Ints) -> torch.Tensor:
        return torch.from_numpy(table[rows]).to(flair.device, torch.float32)


def fit_vectors(source: str, train: Text, language: str) -> Vectors:
    """`source` is "none", a vector file or an encoder's name. Only `train` is fitted on."""
    words = _folded(train, language).compact()
    if source == "none":
        commonest = np.argsort(-words.counts(), kind="stable")[:_MOST_LEARNED]
        return LearnedVectors(sorted(words.values[code] for code in commonest), language)
    if Path(source).is_file():
        return FileVectors.read(Path(source), language)
    return EncoderVectors.fit(source, sorted(words.values), language)


class LearnedVectors(Vectors):
    def __init__(self, words: list[str], language: str) -> None:
        super().__init__()
        self.arguments, self.size = {"words": words, "language": language}, _LEARNED_SIZE
        self.embedding = torch.nn.Embedding(len(words) + 1, self.size)
        torch.nn.init.normal_(self.embedding.weight, std=0.1)

    def table(self, text: Text) -> tuple[Any, Ints]:
        return None, _folded(text, self.arguments["language"]).codes_in(self.arguments["words"]) + 1

    def forward(self, table: Any, rows: Ints) -> torch.Tensor:
        ids = torch.from_numpy(rows).to(flair.device)
        # Row 0, for unknown words, is learnt by hiding known ones.
        return self.embedding(ids * (torch.rand(ids.shape, device=ids.device) > 0.25) if self.training else ids)


class FileVectors(Vectors):
    rows: torch.Tensor

    def __init__(self, words: list[str], size: int, language: str) -> None:
        super().__init__()
        self.arguments, self.size = {"words": words, "size": size, "language": language}, size
        self._index = {word: row for row, word in enumerate(words, 1)}
        self.register_buffer("rows", torch.zeros(len(words) + 1, size, dtype=torch.float16))

    @classmethod
    def read(cls, path: Path, language: str) -> FileVectors:
        words, rows = read_vectors(path, language)
        vectors = cls(words, rows.shape[1], language)
        vectors.rows[1:] = torch.from_numpy(rows)
        vectors.rows /= vectors.rows[1:_CHUNK].float().std().clamp(min=1e-3)
        return vectors

    def table(self, text: Text) -> tuple[Any, Ints]:
        words = _folded(text, self.arguments["language"])
        return self.rows[[self._index.get(word, 0) for word in words.values]].cpu().numpy(), words.codes


class EncoderVectors(Vectors):
    """An encoder's vectors, reduced to the principal components of the training vocabulary."""

    mean: torch.Tensor
    projection: torch.Tensor

    def __init__(self, name: str, width: int, size: int, language: str) -> None:
        super().__init__()
        self.arguments, self.size = {"name": name, "width": width, "size": size, "language": language}, size
        self.cache = EncoderCache(name)
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("projection", torch.zeros(width, size))

    @classmethod
    def fit(cls, name: str, words: list[str], language: str) -> EncoderVectors:
        raw = torch.from_numpy(EncoderCache(name).vectors(words).astype(np.float32))
        vectors = cls(name, raw.shape[1], min(_ENCODER_SIZE, raw.shape[1]), language)
        with one_thread():
            vectors.mean = raw.mean(dim=0)
            variances, directions = torch.linalg.eigh(torch.cov(raw.T, correction=0).double())
        scale = variances[-vectors.size :].mean().clamp(min=1e-9).sqrt()
        vectors.projection = (directions[:, -vectors.size :] / scale).float()
        return vectors

    def table(self, text: Text) -> tuple[Any, Ints]:
        words = _folded(text, self.arguments["language"])
        parts = []
        for start in range(0, len(words.values), _CHUNK):
            raw = torch.tensor(self.cache.vectors(words.values[start : start + _CHUNK])).to(self.mean)
            parts.append(((raw - self.mean) @ self.projection).cpu())
        return torch.cat(parts).numpy(), words.codes


def _folded(text: Text, language: str) -> Coded:
    return text.words.map(lambda word: fold(word, language))
