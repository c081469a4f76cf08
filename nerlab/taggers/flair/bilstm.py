"""The BiLSTM-CRF: a Flair `SequenceTagger` that trains and tags on batches of equally long sentences."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import flair
import numpy as np
import torch
from flair.data import Dictionary
from flair.models import SequenceTagger

from nerlab.corpus.coded import Coded, Floats, Ints, changes
from nerlab.corpus.counts import main_score
from nerlab.corpus.model import Task, Text
from nerlab.messages import progress
from nerlab.taggers import lattice
from nerlab.taggers.base import FORBIDDEN, Job, Tagging, allowed_transitions, training_tags
from nerlab.taggers.flair.embeddings import Encoded, NerlabEmbeddings
from nerlab.taggers.flair.training import MODEL_FILE, Batch, fit, low_precision, seeded
from nerlab.taggers.flair.vectors import fit_vectors

_TAGGING_TOKENS = 4096


def train(job: Job) -> BilstmTagger:
    data, dev, settings = job.train.everything, job.dev.everything, job.settings
    tags, labels = training_tags(data)
    targets, random = tags.codes_in(labels), np.random.default_rng(job.seed)
    with seeded(job.seed):
        alphabet = "".join(sorted(set("".join(data.text.words.values)) - {"\0"}))
        vectors = fit_vectors(settings["vectors"], data.text, job.language)
        embeddings = NerlabEmbeddings(alphabet, vectors, job.language if job.case_blind else None)
        model = BilstmTagger.untrained(embeddings, labels, data.task, settings["hidden_size"], settings["dropout"])
        encoded, encoded_dev = embeddings.encode(data.text), embeddings.encode(dev.text)

        def next_epoch() -> list[Batch]:
            batches = equal_batches(data.text, random.permutation(job.train.epoch(random)), settings["batch_tokens"])
            shuffled = (batches[number] for number in random.permutation(len(batches)))
            return [Batch(encoded, tokens, targets[tokens.T], tokens.size) for tokens in shuffled]

        fit(model, job, next_epoch, lambda: main_score(dev, model.decode(dev.text, encoded_dev, False).tags))
    return model


def load(folder: Path) -> BilstmTagger:
    return BilstmTagger.load(folder / MODEL_FILE)


class BilstmTagger(SequenceTagger):
    """Keeps Flair's own layers, so a plain `SequenceTagger` with these weights gives the same tags."""

    @classmethod
    def untrained(cls, embeddings: Any, labels: list[str], task: Task, hidden: int, dropout: float) -> BilstmTagger:
        dictionary = Dictionary(add_unk=False)
        for label in labels:
            dictionary.add_item(label)
        model = cls(
            embeddings,
            dictionary,
            "ner" if task == "span" else "pos",
            hidden_size=hidden,
            reproject_embeddings=False,
            word_dropout=0.02,
            locked_dropout=dropout,
        )
        model.crf.transitions.data.copy_(model.as_matrix(allowed_transitions(labels, task), FORBIDDEN))
        return model

    def _determine_if_span_prediction_problem(self, dictionary: Any) -> bool:
        # Flair guesses from the tags' spelling.
        return self.tag_type == "ner"

    @property
    def labels(self) -> list[str]:
        return self.label_dictionary.get_items()[:-2]

    def tag(self, text: Text) -> Tagging:
        return self.decode(text, self.embeddings.encode(text), True)

    @torch.inference_mode()
    def decode(self, text: Text, encoded: Encoded, with_probabilities: bool) -> Tagging:
        self.eval()
        labels, transitions = self.labels, self.transitions()
        best = np.empty(len(text.words), np.int32)
        marginals = np.empty((len(best), len(labels)), np.float32) if with_probabilities else None
        with progress("Tagging", len(best), "tokens") as bar:
            for tokens in equal_batches(text, np.arange(text.sentence_count), _TAGGING_TOKENS):
                emissions = _to_numpy(self.emissions(encoded, tokens))
                best[tokens.T] = lattice.viterbi(emissions, transitions)
                if marginals is not None:
                    marginals[tokens.T] = lattice.forward_backward(emissions, transitions).marginals
                bar.update(tokens.size)
        return Tagging.of(Coded(best, labels), text, "span" if self.predict_spans else "token", labels, marginals)

    def forward_loss(self, batches: list[Any]) -> tuple[torch.Tensor, int]:
        if not isinstance(batch := batches[0], Batch):
            return super().forward_loss(batches)
        with low_precision():
            emissions = self.emissions(batch.encoded, batch.rows)
        loss, gradient, of_transitions = lattice.loss_and_gradients(
            _to_numpy(emissions), self.transitions(), batch.tags
        )
        # One forward-backward pass has given the gradient. This sum has the same one, and autograd takes it from here.
        linear = (emissions * torch.from_numpy(gradient).to(emissions)).sum()
        linear = linear + (self.crf.transitions * self.as_matrix(of_transitions, 0.0)).sum()
        return (linear - linear.detach() + loss) / 100, batch.token_count

    def emissions(self, encoded: Encoded, tokens: Ints) -> torch.Tensor:
        """`[position, sentence, tag]` scores for `tokens[sentence, position]`."""
        hidden, _ = self.rnn(self._drop(self.word_dropout(self.embeddings(encoded, tokens))))
        return self.linear(self._drop(hidden))[..., :-2].transpose(0, 1).float()

    def transitions(self) -> lattice.Transitions:
        # Flair's matrix is [to, from], with START and STOP last.
        matrix = _to_numpy(self.crf.transitions)
        return lattice.Transitions(matrix[:-2, -2], matrix[:-2, :-2].T, matrix[-1, :-2])

    def as_matrix(self, transitions: lattice.Transitions, elsewhere: float) -> torch.Tensor:
        matrix = np.full(self.crf.transitions.shape, elsewhere, np.float32)
        matrix[:-2, -2], matrix[:-2, :-2], matrix[-1, :-2] = transitions.start, transitions.between.T, transitions.stop
        return torch.from_numpy(matrix).to(flair.device)

    def _drop(self, values: torch.Tensor) -> torch.Tensor:
        return self.locked_dropout(values) if self.use_locked_dropout else values


def equal_batches(text: Text, sentences: Ints, tokens: int) -> list[Ints]:
    """`[sentence, position]` token numbers, about `tokens` to a batch. Equal lengths need no padding or masks."""
    ordered = sentences[np.argsort(text.lengths[sentences], kind="stable")]
    batches = []
    for alike in np.split(ordered, np.flatnonzero(changes(text.lengths[ordered]))[1:]):
        rows = text.offsets[alike][:, None] + np.arange(text.lengths[alike[0]])
        batches += np.array_split(rows, np.clip(round(rows.size / tokens), 1, len(rows)))
    return batches


def _to_numpy(values: torch.Tensor) -> Floats:
    return values.detach().cpu().numpy()
