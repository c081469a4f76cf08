"""A fine-tuned encoder as a Flair tagger. It reads a document's sentences together, in windows."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from typing import Any

import flair
import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from nerlab.corpus.coded import Ints, changes, offsets_of
from nerlab.corpus.counts import main_score
from nerlab.corpus.model import Text
from nerlab.messages import NerlabError
from nerlab.taggers.base import Job, Tagging, training_tags
from nerlab.taggers.flair.crf_tagger import CrfTagger
from nerlab.taggers.flair.encoders import pretrained
from nerlab.taggers.flair.hinted import HintedEncoder, Spelt
from nerlab.taggers.flair.subwords import Padded, Subwords
from nerlab.taggers.flair.training import MODEL_FILE, Batch, fit, low_precision, seeded


def train(job: Job) -> TransformerTagger:
    data, dev, settings = job.train.everything, job.dev.everything, job.settings
    tags, labels = training_tags(data)
    targets, random = tags.codes_in(labels), np.random.default_rng(job.seed)
    with seeded(job.seed):
        encoder, tokenizer = (pretrained(kind, settings["encoder"]) for kind in (AutoModel, AutoTokenizer))
        if not tokenizer.is_fast:
            raise NerlabError(
                f"{settings['encoder']} has no fast tokenizer, which saving needs; choose another encoder"
            )
        embeddings = HintedEncoder(encoder, tokenizer, job.language, settings["case_hint"], job.case_blind)
        model = TransformerTagger.untrained(
            embeddings, labels, data.task, use_rnn=False, word_dropout=0, locked_dropout=0
        )
        model.window, subwords = settings["window"] * settings["context"], embeddings.subwords

        # Every casing is cut at the same sentences, so that an epoch can draw a casing for each passage.
        spelt, casings, text = embeddings.spell(data.text), len(job.train.casings), job.train.split.text
        bounds = passages(text, model.subword_counts(data.text, spelt).reshape(casings, -1).max(axis=0), model.window)
        windows = subwords.windows_by_passage(spelt.words, offsets_of(np.tile(np.diff(bounds), casings)))
        sizes = np.array([sum(len(window.ids) for window in passage) for passage in windows])

        def next_epoch() -> list[Batch]:
            chosen = job.train.epoch(random, len(bounds) - 1)
            count = np.clip(
                len(chosen) // (len(bounds) - 1) * len(text.words) // settings["batch_tokens"], 1, len(chosen)
            )
            groups = _alike(chosen, sizes, count, random)
            padded = (subwords.pad([window for n in group for window in windows[n]], flair.device) for group in groups)
            return [Batch(spelt, batch, targets[batch.tokens], len(batch.tokens)) for batch in padded]

        fit(model, job, next_epoch, lambda: main_score(dev, model.tag(dev.text).tags))
    return model


def load(folder: Path) -> TransformerTagger:
    return TransformerTagger.load(folder / MODEL_FILE)


def is_uncased(encoder: str) -> bool:
    return Subwords(pretrained(AutoTokenizer, encoder), pretrained(AutoConfig, encoder)).is_uncased


class TransformerTagger(CrfTagger):
    """Its transitions are not learnt: they only forbid ill-formed spans. With `window` 0 it reads no context."""

    window = 0

    def tag(self, text: Text) -> Tagging:
        self.eval()
        spelt, subwords = self.embeddings.spell(text), self.embeddings.subwords
        bounds = passages(text, self.subword_counts(text, spelt), self.window)
        windows = subwords.windows(spelt.words, bounds)
        emissions = np.empty((len(text.words), len(self.label_dictionary) - 2), np.float32)
        subwords.read(windows, lambda batch: self.emissions(spelt, batch), flair.device, emissions)
        return self.decoded(text, lambda tokens: emissions[tokens.T], True)

    def forward_loss(self, batches: list[Any]) -> tuple[torch.Tensor, int]:
        if not isinstance(batch := batches[0], Batch):
            return super().forward_loss(batches)
        targets = torch.from_numpy(batch.tags).long().to(flair.device)
        return torch.nn.functional.cross_entropy(self.emissions(batch.encoded, batch.rows), targets), batch.token_count

    def emissions(self, spelt: Spelt, batch: Padded) -> torch.Tensor:
        with low_precision():
            vectors = self.embeddings(spelt, batch)
        return self.linear(vectors.float())[:, :-2]

    def subword_counts(self, text: Text, spelt: Spelt) -> Ints:
        lengths = np.array([len(ids) for ids in self.embeddings.subwords.pieces(spelt.words)])
        return np.add.reduceat(lengths[spelt.words.codes], text.offsets[:-1])

    def _get_state_dict(self) -> dict[str, Any]:
        return super()._get_state_dict() | {"window": self.window}

    @classmethod
    def _init_model_with_state_dict(cls, state: dict[str, Any], **options: Any) -> TransformerTagger:
        model = super()._init_model_with_state_dict(state, **options)
        model.window = state["window"]
        return model


def passages(text: Text, subwords: Ints, window: int) -> Ints:
    """Token offsets of runs of a document's sentences, of equal size and about `window` subwords at most.

    Where no documents are marked, neighbouring sentences may be strangers, so each stands alone.
    """
    if not window or not text.documents.any():
        return text.offsets
    firsts = []
    for first, end in pairwise([*np.flatnonzero(changes(text.documents)).tolist(), text.sentence_count]):
        sizes = subwords[first:end]
        middles, parts = np.cumsum(sizes) - sizes / 2, -(-sizes.sum() // window)
        firsts.append(first + np.flatnonzero(changes((middles * parts // sizes.sum()).astype(int))))
    return text.offsets[np.append(np.concatenate(firsts), text.sentence_count)]


def _alike(passages: Ints, sizes: Ints, count: int, random: np.random.Generator) -> list[Ints]:
    """`count` batches in random order, each of passages of about one size, and all with about as many subwords."""
    ordered = passages[np.argsort(sizes[passages] * random.uniform(0.9, 1.1, len(passages)))]
    reached, steps = np.cumsum(sizes[ordered]), np.arange(1, count)
    cuts = np.searchsorted(reached, reached[-1] * steps / count)
    # No batch may be empty.
    cuts = steps + np.maximum.accumulate(cuts - steps).clip(0, len(ordered) - count)
    batches = np.split(ordered, cuts)
    return [batches[number] for number in random.permutation(count)]
