"""The sources of word vectors. Each turns a text into a table and each token's row in it, and is saved in the model."""

from __future__ import annotations

import tempfile
import weakref
from pathlib import Path
from typing import Any

import flair
import numpy as np
import torch
from flair.data import Sentence
from flair.embeddings.base import load_embeddings

from nerlab.corpus.case import fold
from nerlab.corpus.coded import Coded, Floats, Ints, ranges
from nerlab.corpus.model import Text
from nerlab.messages import progress
from nerlab.taggers.flair.encoder_cache import EncoderCache
from nerlab.taggers.vector_file import read_vectors

_LEARNED_SIZE = 64
_ENCODER_SIZE = 256
_CHUNK = 20_000


class Vectors(torch.nn.Module):
    """`arguments` rebuild the object when a model is loaded; its tensors then come from the model's state."""

    size: int
    arguments: dict[str, Any]

    def table(self, text: Text) -> tuple[Any, Ints]:
        raise NotImplementedError

    def forward(self, table: Any, rows: Ints) -> torch.Tensor:
        return torch.from_numpy(table[rows]).to(flair.device, torch.float32)


def fit_vectors(source: Any, train: Text, language: str) -> Vectors:
    """`source` is "none", a vector file, an encoder's name or Flair embeddings. Only `train` is fitted on."""
    if not isinstance(source, str):
        return FlairVectors(source)
    words = _folded(train, language).compact()
    if source == "none":
        return LearnedVectors(sorted(words.values), language)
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


class FlairVectors(Vectors):
    """Any Flair embeddings, frozen. They may read context and case, so each distinct sentence is embedded, once."""

    def __init__(self, embeddings: Any) -> None:
        super().__init__()
        self.embeddings = load_embeddings(dict(embeddings)) if isinstance(embeddings, dict) else embeddings
        self.size = self.embeddings.embedding_length

    @property
    def arguments(self) -> dict[str, Any]:  # type: ignore[override]
        return {"embeddings": self.embeddings.save_embeddings(use_state_dict=False)}

    def table(self, text: Text) -> tuple[Any, Ints]:
        store = _EMBEDDED.setdefault(self.embeddings, None) or _SentenceStore(self.size)
        _EMBEDDED[self.embeddings] = store
        sentences = list(map(tuple, text.by_sentence()))
        missing = sorted(dict.fromkeys(sentence for sentence in sentences if sentence not in store.starts), key=len)
        self.embeddings.eval()
        with progress("Embedding", sum(map(len, missing)), "tokens") as bar, torch.no_grad():
            for start in range(0, len(missing), 32):
                batch = missing[start : start + 32]
                embedded = self.embeddings.embed([flair_sentence(words) for words in batch])
                for words, sentence in zip(batch, embedded, strict=True):
                    vectors = torch.stack([token.get_embedding(self.embeddings.get_names()) for token in sentence])
                    store.add(words, vectors.cpu().numpy())
                    bar.update(len(words))
        return store.rows(), ranges(np.array([store.starts[sentence] for sentence in sentences]), text.lengths)


def flair_sentence(words: tuple[str, ...] | list[str]) -> Any:
    # Flair drops empty tokens, which would shift every later one.
    return Sentence([word or "\N{ZERO WIDTH SPACE}" for word in words])


class _SentenceStore:
    """Token vectors in a temporary file, so that memory does not grow with the corpus."""

    def __init__(self, size: int) -> None:
        self.size, self.count = size, 0
        self.starts: dict[tuple[str, ...], int] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def add(self, sentence: tuple[str, ...], vectors: Floats) -> None:
        self._file.seek(self.count * self.size * 2)
        self._file.write(vectors.astype(np.float16).tobytes())
        self.starts[sentence] = self.count
        self.count += len(sentence)

    def rows(self) -> Floats:
        self._file.flush()
        return np.memmap(self._file, np.float16, "r", shape=(self.count, self.size))


_EMBEDDED: weakref.WeakKeyDictionary[Any, _SentenceStore | None] = weakref.WeakKeyDictionary()
VECTOR_KINDS = {kind.__name__: kind for kind in (LearnedVectors, FileVectors, EncoderVectors, FlairVectors)}


def _folded(text: Text, language: str) -> Coded:
    return text.words.map(lambda word: fold(word, language))
