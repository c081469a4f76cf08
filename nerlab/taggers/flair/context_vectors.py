"""Frozen vectors that depend on the sentence. Each distinct sentence is embedded once, and kept on disk."""

from __future__ import annotations

import tempfile
import weakref
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

import flair
import numpy as np
import torch
from flair.data import Sentence
from flair.embeddings.base import load_embeddings
from transformers import AutoModel, AutoTokenizer

from nerlab.corpus.case import fold
from nerlab.corpus.coded import Floats, Ints, ranges
from nerlab.corpus.model import Text
from nerlab.messages import progress
from nerlab.taggers.flair.encoders import pretrained
from nerlab.taggers.flair.subwords import Padded, Subwords
from nerlab.taggers.flair.training import low_precision
from nerlab.taggers.flair.vectors import Vectors


class ContextVectors(Vectors):
    """The mean of a transformer's upper layers. An uncased one reads all casings of a sentence as one."""

    def __init__(self, name: str, language: str) -> None:
        super().__init__()
        self.arguments, self.size = {"name": name, "language": language}, _encoder(name)[0].config.hidden_size

    def table(self, text: Text) -> tuple[Any, Ints]:
        model, subwords = _encoder(self.arguments["name"])
        if subwords.is_uncased:
            text = text.map(lambda word: fold(word, self.arguments["language"]))

        def layers(batch: Padded) -> torch.Tensor:
            with low_precision():
                hidden = model(**batch.inputs, output_hidden_states=True).hidden_states
            mean = torch.stack([layer[batch.firsts].float() for layer in hidden[len(hidden) // 2 :]]).mean(dim=0)
            return torch.nn.functional.layer_norm(mean, mean.shape[1:])

        def embed(new: Text, into: Floats) -> None:
            windows = subwords.windows(new.words, new.offsets)
            subwords.read(windows, layers, flair.device, into)

        return _store_of(model, self.size).table(text, embed)


class FlairVectors(Vectors):
    """Any Flair embeddings."""

    def __init__(self, embeddings: Any) -> None:
        super().__init__()
        self.embeddings = load_embeddings(dict(embeddings)) if isinstance(embeddings, dict) else embeddings
        self.size = self.embeddings.embedding_length

    @property
    def arguments(self) -> dict[str, Any]:  # type: ignore[override]
        return {"embeddings": self.embeddings.save_embeddings(use_state_dict=False)}

    def table(self, text: Text) -> tuple[Any, Ints]:
        return _store_of(self.embeddings, self.size).table(text, self._embed)

    @torch.no_grad()
    def _embed(self, text: Text, into: Floats) -> None:
        sentences, order = text.by_sentence(), np.argsort(text.lengths, kind="stable")
        names = self.embeddings.eval().get_names()
        with progress("Embedding", len(text.words), "tokens") as bar:
            for batch in np.array_split(order, len(order) // 32 + 1):
                self.embeddings.embed(embedded := [flair_sentence(sentences[number]) for number in batch])
                vectors = [token.get_embedding(names) for sentence in embedded for token in sentence]
                into[text.tokens_of(batch)] = torch.stack(vectors).cpu().numpy()
                bar.update(len(vectors))


def flair_sentence(words: Sequence[str]) -> Any:
    # Flair drops empty tokens, which would shift every later one.
    return Sentence([word or "\N{ZERO WIDTH SPACE}" for word in words])


class _SentenceStore:
    """Token vectors in a temporary file, so that memory does not grow with the corpus."""

    def __init__(self, size: int) -> None:
        self._size, self._count = size, 0
        self._starts: dict[Hashable, int] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115

    def table(self, text: Text, embed: Callable[[Text, Floats], None]) -> tuple[Floats, Ints]:
        """All the vectors, and each token's row. `embed` fills in those of the sentences that are new."""
        sentences = list(map(tuple, text.by_sentence()))
        missing = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._starts]
        new = Text.of(missing)
        rows = np.memmap(self._file, np.float16, "r+", shape=(self._count + len(new.words), self._size))
        if missing:
            embed(new, rows[self._count :])
        self._starts |= zip(missing, (self._count + new.offsets).tolist(), strict=False)
        self._count = len(rows)
        return rows, ranges(np.array([self._starts[sentence] for sentence in sentences]), text.lengths)


_STORES: weakref.WeakKeyDictionary[Any, _SentenceStore] = weakref.WeakKeyDictionary()


def _store_of(model: Any, size: int) -> _SentenceStore:
    if model not in _STORES:
        _STORES[model] = _SentenceStore(size)
    return _STORES[model]


@lru_cache(maxsize=1)
def _encoder(name: str) -> tuple[Any, Subwords]:
    model = pretrained(AutoModel, name).to(flair.device)
    return model, Subwords(pretrained(AutoTokenizer, name), model.config)
