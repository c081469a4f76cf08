"""Hugging Face token classifiers. A word takes the label of its first subword."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import flair
import numpy as np
import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from nerlab.corpus.coded import Coded, Ints
from nerlab.corpus.model import Task, Text
from nerlab.messages import NerlabError, progress
from nerlab.taggers.base import Tagging
from nerlab.taggers.flair.encoders import pretrained

_BATCH_SUBWORDS = 2048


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
        windows = sorted(self._windows(text), key=lambda window: -len(window.ids))
        was_training = self.model.training
        self.model.eval()
        with progress("Tagging", len(text.words), "tokens") as bar, torch.inference_mode():
            while windows:
                size = max(_BATCH_SUBWORDS // len(windows[0].ids), 1)
                batch, windows = windows[:size], windows[size:]
                ids = np.full((len(batch), len(batch[0].ids)), self.tokenizer.pad_token_id or 0)
                mask = np.arange(ids.shape[1]) < np.array([len(window.ids) for window in batch])[:, None]
                ids[mask] = np.concatenate([window.ids for window in batch])
                inputs = (torch.from_numpy(array).to(self.model.device).long() for array in (ids, mask))
                logits = self.model(**dict(zip(("input_ids", "attention_mask"), inputs, strict=True))).logits
                for window, scores in zip(batch, logits.float().softmax(-1).cpu().numpy(), strict=True):
                    probabilities[window.tokens] = scores[window.places]
                    bar.update(len(window.tokens))
        self.model.train(was_training)
        names = Coded.of(labels)
        return Tagging.of(names.take(probabilities.argmax(axis=1)), text, self.task, labels, probabilities)

    def _windows(self, text: Text) -> list[_Window]:
        """A sentence too long for the model is read in overlapping windows, and each answers for its middle."""
        tokenizer = self.tokenizer
        limit = min(tokenizer.model_max_length, getattr(self.model.config, "max_position_embeddings", 512))
        # Two to spare, as RoBERTa's positions start at 2.
        room = limit - tokenizer.num_special_tokens_to_add() - 2
        # The space makes byte-level tokenizers cut a word as they would in running text.
        spelt = tokenizer([f" {word}" for word in text.words.values], add_special_tokens=False, verbose=False)
        pieces = [ids[: room // 4] or [tokenizer.unk_token_id] for ids in spelt["input_ids"]]
        marked = tokenizer("a", return_special_tokens_mask=True)
        plain = np.flatnonzero(np.array(marked["special_tokens_mask"]) == 0)
        before, after = marked["input_ids"][: plain[0]], marked["input_ids"][plain[-1] + 1 :]

        windows = []
        for first, end in zip(text.offsets[:-1].tolist(), text.offsets[1:].tolist(), strict=True):
            words = [pieces[code] for code in text.words.codes[first:end].tolist()]
            ids = [piece for word in words for piece in word]
            starts = np.cumsum([0, *map(len, words[:-1])])
            step = room if len(ids) <= room else room // 2
            for own_start in range(0, len(ids), step):
                left = max(min(own_start - room // 4, len(ids) - room), 0)
                own = np.arange(*np.searchsorted(starts, [own_start, own_start + step]))
                windows.append(
                    _Window(before + ids[left : left + room] + after, first + own, starts[own] - left + len(before))
                )
        return windows


@dataclass(frozen=True)
class _Window:
    """`places` says where in `ids` each of `tokens` begins."""

    ids: list[int]
    tokens: Ints
    places: Ints
