"""The BiLSTM-CRF: a Flair `SequenceTagger` that trains and tags on batches of equally long sentences."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import flair
import numpy as np
import torch

from nerlab.corpus.coded import Ints
from nerlab.corpus.counts import main_score
from nerlab.corpus.model import Text
from nerlab.taggers import lattice
from nerlab.taggers.base import Job, Tagging, training_tags
from nerlab.taggers.decoding import equal_batches
from nerlab.taggers.flair.context_vectors import FlairVectors
from nerlab.taggers.flair.crf_tagger import CrfTagger, to_numpy
from nerlab.taggers.flair.directions import Both, bidirectional, two_cores
from nerlab.taggers.flair.embeddings import Encoded, NerlabEmbeddings
from nerlab.taggers.flair.training import MODEL_FILE, Batch, fit, low_precision, seeded
from nerlab.taggers.flair.vectors import Vectors, fit_vectors


def train(job: Job) -> BilstmTagger:
    if isinstance(source := job.settings["vectors"], str):
        return train_over(job, lambda text: fit_vectors(source, text, job.language))
    return train_over(job, lambda text: FlairVectors(source))


def train_over(job: Job, vectors_for: Callable[[Text], Vectors]) -> BilstmTagger:
    data, dev, settings = job.train.everything, job.dev.everything, job.settings
    tags, labels = training_tags(data)
    targets, random = tags.codes_in(labels), np.random.default_rng(job.seed)
    with seeded(job.seed):
        alphabet = "".join(sorted(set("".join(data.text.words.values)) - {"\0"}))
        embeddings = NerlabEmbeddings(alphabet, vectors_for(data.text), job.language if job.case_blind else None)
        layers = {"hidden_size": settings["hidden_size"], "locked_dropout": settings["dropout"], "word_dropout": 0.02}
        model = BilstmTagger.untrained(embeddings, labels, data.task, **layers)
        encoded, encoded_dev = embeddings.encode(data.text), embeddings.encode(dev.text)

        def next_epoch() -> list[Batch]:
            batches = equal_batches(data.text, random.permutation(job.train.epoch(random)), settings["batch_tokens"])
            shuffled = (batches[number] for number in random.permutation(len(batches)))
            return [Batch(encoded, tokens, targets[tokens.T], tokens.size) for tokens in shuffled]

        with two_cores() as both:
            model.both = both if flair.device.type == "cpu" else None
            fit(model, job, next_epoch, lambda: main_score(dev, model.tag_encoded(dev.text, encoded_dev, False).tags))
            model.both = None
    return model


def load(folder: Path) -> BilstmTagger:
    return BilstmTagger.load(folder / MODEL_FILE)


class BilstmTagger(CrfTagger):
    both: Both | None = None

    def tag(self, text: Text) -> Tagging:
        return self.tag_encoded(text, self.embeddings.encode(text), True)

    @torch.inference_mode()
    def tag_encoded(self, text: Text, encoded: Encoded, with_probabilities: bool) -> Tagging:
        self.eval()
        return self.decoded(text, lambda tokens: to_numpy(self.emissions(encoded, tokens)), with_probabilities)

    def forward_loss(self, batches: list[Any]) -> tuple[torch.Tensor, int]:
        if not isinstance(batch := batches[0], Batch):
            return super().forward_loss(batches)
        with low_precision():
            emissions = self.emissions(batch.encoded, batch.rows)
        loss, gradient, of_transitions = lattice.loss_and_gradients(to_numpy(emissions), self.transitions(), batch.tags)
        # One forward-backward pass has given the gradient. This sum has the same one, and autograd takes it from here.
        linear = (emissions * torch.from_numpy(gradient).to(emissions)).sum()
        linear = linear + (self.crf.transitions * self.as_matrix(of_transitions, 0.0)).sum()
        return (linear - linear.detach() + loss) / 100, batch.token_count

    def emissions(self, encoded: Encoded, tokens: Ints) -> torch.Tensor:
        """`[position, sentence, tag]` scores for `tokens[sentence, position]`."""
        inputs = self._drop(self.word_dropout(self.embeddings(encoded, tokens)))
        hidden = bidirectional(self.rnn, inputs, self.both) if self.both and self.training else self.rnn(inputs)[0]
        return self.linear(self._drop(hidden))[..., :-2].transpose(0, 1).float()

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        return self.locked_dropout(values) if self.use_locked_dropout else values
