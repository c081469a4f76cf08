"""Hugging Face token classifiers. A word takes the label of its first subword."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import flair
import numpy as np
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Task, Text
from nerlab.messages import NerlabError
from nerlab.taggers.base import Tagging
from nerlab.taggers.flair.encoders import pretrained
from nerlab.taggers.flair.subwords import Padded, Subwords


@dataclass(frozen=True)
class HuggingFaceTagger:
    model: Any
    tokenizer: Any
    task: Task

    @classmethod
    def load(cls, name: str, task: Task) -> HuggingFaceTagger:
        model, loading = pretrained(AutoModelForTokenClassification, name, output_loading_info=True)
        if loading["missing_keys"]:
            raise NerlabError(f"{name} has no trained tagging layer; give a model fine-tuned for token classification")
        return cls(model.to(flair.device), pretrained(AutoTokenizer, name), task)

    def tag(self, text: Text) -> Tagging:
        labels = [self.model.config.id2label[number] for number in range(self.model.config.num_labels)]
        probabilities = np.zeros((len(text.words), len(labels)), np.float32)
        subwords, was_training = Subwords(self.tokenizer, self.model.config), self.model.training
        windows = subwords.windows(text.words, text.offsets)
        try:
            self.model.eval()
            subwords.read(windows, self._probabilities, self.model.device, probabilities)
        finally:
            self.model.train(was_training)
        tags = Coded.of(labels).take(probabilities.argmax(axis=1))
        return Tagging(tags, labels, probabilities).in_iob2(text, self.task)

    def _probabilities(self, batch: Padded) -> torch.Tensor:
        return self.model(**batch.inputs).logits[batch.firsts].float().softmax(-1)
