"""A transformer as Flair embeddings, with each word's case shape added to its subwords as a hint."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import flair
import numpy as np
import torch
from flair.embeddings.base import register_embeddings
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from nerlab.corpus import case
from nerlab.corpus.coded import Coded, Ints
from nerlab.corpus.model import Text
from nerlab.taggers.flair.subwords import Padded, Subwords
from nerlab.taggers.flair.text_embeddings import TextEmbeddings

_HINT_SCALE = 3.0  # the hints start from nothing, so they learn faster than the encoder


@dataclass(frozen=True, eq=False)
class Spelt:
    """The words that the tokenizer gets, and each token's shape; the last shape is that of markers and padding."""

    words: Coded
    shapes: Ints


@register_embeddings
class HintedEncoder(TextEmbeddings):
    """Over an uncased encoder, case never changes the subwords. With `case_blind`, it does not reach the model."""

    def __init__(self, model: Any, tokenizer: Any, language: str, case_hint: bool, case_blind: bool) -> None:
        super().__init__()
        self.model, self.subwords = model, Subwords(tokenizer, model.config)
        self.language, self.case_hint, self.case_blind = language, case_hint, case_blind
        # Most of the weights, and few of them would be touched by a small corpus.
        table = model.get_input_embeddings().requires_grad_(False)
        self.hints = torch.nn.Embedding(len(case.SHAPES) + 1, table.embedding_dim)
        torch.nn.init.zeros_(self.hints.weight)
        self.to(flair.device)

    @property
    def embedding_length(self) -> int:
        return self.model.config.hidden_size

    def spell(self, text: Text) -> Spelt:
        folded = text.words.map(lambda word: case.fold(word, self.language))
        words = folded if self.case_blind else text.words
        shapes = np.append(words.map(case.shape).codes_in(case.SHAPES), len(case.SHAPES))
        return Spelt(folded if self.subwords.is_uncased else words, shapes)

    def forward(self, spelt: Spelt, batch: Padded) -> torch.Tensor:
        """A vector for each of the batch's tokens."""
        inputs = self.model.get_input_embeddings()(batch.inputs["input_ids"])
        if self.case_hint:
            inputs = inputs + _HINT_SCALE * self.hints(torch.from_numpy(spelt.shapes[batch.owners]).to(inputs.device))
        return self.model(inputs_embeds=inputs, attention_mask=batch.inputs["attention_mask"])[0][batch.firsts]

    def token_vectors(self, text: Text) -> torch.Tensor:
        spelt = self.spell(text)
        return self(spelt, self.subwords.pad(self.subwords.windows(spelt.words, text.offsets), flair.device))

    def to_params(self) -> dict[str, Any]:
        tokenizer, config = self.subwords.tokenizer, self.model.config.to_dict()
        markers = {name: getattr(tokenizer, name) for name in ("unk_token", "pad_token", "model_max_length")}
        saved = {"config": config | {"_name_or_path": ""}, "tokenizer": tokenizer.backend_tokenizer.to_str()}
        options = {"language": self.language, "case_hint": self.case_hint, "case_blind": self.case_blind}
        return saved | {"markers": markers, "options": options}

    @classmethod
    def from_params(cls, params: dict[str, Any]) -> HintedEncoder:
        tokenizer = PreTrainedTokenizerFast(
            tokenizer_object=Tokenizer.from_str(params["tokenizer"]), **params["markers"]
        )
        return cls(AutoModel.from_config(AutoConfig.for_model(**params["config"])), tokenizer, **params["options"])
