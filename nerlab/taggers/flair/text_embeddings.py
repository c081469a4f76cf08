"""Where Flair's sentences meet embeddings that work on a whole `Text`."""

from typing import Any

import torch
from flair.embeddings import TokenEmbeddings

from nerlab.corpus.model import Text


class TextEmbeddings(TokenEmbeddings):
    def __init__(self) -> None:
        self.name = "nerlab"
        super().__init__()

    def token_vectors(self, text: Text) -> torch.Tensor:
        """A row for each token."""
        raise NotImplementedError

    def _add_embeddings_internal(self, sentences: list[Any]) -> list[Any]:
        vectors = self.token_vectors(Text.of([[token.text for token in sentence] for sentence in sentences]))
        for token, vector in zip((token for sentence in sentences for token in sentence), vectors, strict=True):
            token.set_embedding(self.name, vector)
        return sentences

    def _everything_embedded(self, data_points: object) -> bool:
        # Every nerlab model has this name, so vectors left on a sentence may be another model's.
        return False
