"""Ratnaparkhi's 1996 tagger: a maximum entropy model of each tag given the words and the two tags before it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from nerlab.corpus.coded import Coded, Floats, Ints, Mask
from nerlab.corpus.model import Split, Task, Text
from nerlab.messages import progress
from nerlab.taggers import loglinear
from nerlab.taggers.base import FORBIDDEN, Job, Tagging
from nerlab.taggers.decoding import equal_batches
from nerlab.taggers.templates import Templates, rows_of

_ARRAYS, _ABOUT = "model.npz", "model.json"
_BATCH_SCORES = 4_000_000


def train(job: Job) -> MaxentTagger:
    drawn = job.train.epoch(np.random.default_rng(job.seed))
    data = job.train.everything.take(drawn)
    copies = (np.arange(len(drawn)) // job.train.split.text.sentence_count)[data.text.sentence_of]
    tagger = _fit(job, data, copies, {})
    if wanted := job.settings["difficult_words"]:
        errors = data.text.words.take(~tagger.tag(data.text).tags.equals(data.tags)).counts()
        worst = np.argsort(-errors, kind="stable")[: min(wanted, np.count_nonzero(errors))]
        tagger = _fit(job, data, copies, {data.text.words.values[code]: int(errors[code]) for code in worst})
    about = {"task": tagger.task, "labels": tagger.labels, "beam": tagger.beam, "templates": vars(tagger.templates)}
    (job.folder / _ABOUT).write_text(json.dumps(about), encoding="utf-8")
    np.savez_compressed(job.folder / _ARRAYS, tagger.predicates, tagger.weights, tagger.dictionary)
    return tagger


def load(folder: Path) -> MaxentTagger:
    about = json.loads((folder / _ABOUT).read_text(encoding="utf-8"))
    with np.load(folder / _ARRAYS) as arrays:
        return MaxentTagger(
            about["task"], about["labels"], about["beam"], Templates(**about["templates"]), *arrays.values()
        )


@dataclass(frozen=True, eq=False)
class MaxentTagger:
    """`weights[predicate, tag]` ends in a row of zeros, and `dictionary[word, tag]` in the row of unknown words."""

    task: Task
    labels: list[str]
    beam: int
    templates: Templates
    predicates: Ints
    weights: Floats
    dictionary: Mask

    def tag(self, text: Text) -> Tagging:
        """A token's probabilities are given the two tags before it on the best path, and ignore the dictionary."""
        rows = rows_of(self.templates.of_words(text), self.predicates)
        known, difficult = (text.words.codes_in(list(w)) for w in (self.templates.words, self.templates.difficult))
        best, shares = np.empty(len(rows), np.int32), np.empty((len(rows), len(self.labels)), np.float32)
        size = max(_BATCH_SCORES // (self.beam * len(self.labels)), 1)
        with progress("Tagging", len(best), "tokens") as bar:
            for batch in equal_batches(text, np.arange(text.sentence_count), size):
                tokens = batch.T
                of_words = sum(self.weights[column] for column in np.moveaxis(rows[tokens], 2, 0))
                barred = np.where(self.dictionary[known[tokens]], np.float32(0), np.float32(FORBIDDEN))
                best[tokens] = path = self._search(of_words, barred, difficult[tokens])
                before = np.pad(path, ((2, 0), (0, 0)), constant_values=-1)
                scores = of_words + self._of_tags(before[1:-1], before[:-2], difficult[tokens])
                shares[tokens] = softmax(scores, axis=2)
                bar.update(tokens.size)
        return Tagging(Coded(best, self.labels), self.labels, shares).in_iob2(text, self.task)

    def _search(self, of_words: Any, barred: Floats, difficult: Ints) -> Ints:
        """Beam search over `[position, sentence, tag]` scores; the path is `[position, sentence]`."""
        length, sentences, tags = of_words.shape
        own, total = np.arange(sentences)[:, None], np.zeros((sentences, 1))
        last = earlier = np.full((sentences, 1), -1)
        steps = []
        for at in range(length):
            scores = of_words[at, :, None] + self._of_tags(last, earlier, difficult[at, :, None])
            extended = (total[..., None] + log_softmax(scores, axis=2) + barred[at, :, None]).reshape(sentences, -1)
            width = min(self.beam, extended.shape[1])
            kept = np.argpartition(-extended, width - 1, axis=1)[:, :width]
            parent, tag = np.divmod(kept, tags)
            total, last, earlier = extended[own, kept], tag, last[own, parent]
            steps.append((parent, tag))
        path, chosen = np.empty((length, sentences), np.int32), total.argmax(axis=1)
        for at in reversed(range(length)):
            chosen, path[at] = (column[own[:, 0], chosen] for column in steps[at])
        return path

    def _of_tags(self, last: Ints, earlier: Ints, difficult: Ints) -> Floats:
        return self.weights[rows_of(self.templates.of_tags(last, earlier, difficult), self.predicates)].sum(axis=-2)


def _fit(job: Job, data: Split, copies: Ints, difficult: dict[str, int]) -> MaxentTagger:
    """Counts are those of the copy of the text where they are highest, so augmenting does not shift the cut-offs."""
    text, tags, settings = data.text, data.tags.sorted(), job.settings
    in_copies = [copies == copy for copy in np.unique(copies)]
    counts = np.max([text.words.take(own).counts() for own in in_copies], axis=0)
    templates = Templates.fit(text.words.values, counts >= settings["rare"], difficult)
    last, earlier = (np.where(text.positions >= step, np.roll(tags.codes, step), -1) for step in (1, 2))
    keys = np.hstack([templates.of_words(text), templates.of_tags(last, earlier, text.words.codes_in(list(difficult)))])

    predicates, columns = np.unique(keys[keys >= 0], return_inverse=True)
    bounds = np.append(0, (keys >= 0).sum(axis=1).cumsum())
    holds = sparse.csr_array((np.ones(len(columns), np.float32), columns, bounds), (len(tags), len(predicates)))
    gold = sparse.eye_array(len(tags.values), dtype=np.float32, format="csr")[tags.codes]
    fewest = np.where(templates.is_current_word(predicates), 1, settings["cutoff"])
    seen = reduce(sparse.csr_array.maximum, (holds[own].T.tocsr() @ gold[own] for own in in_copies))
    used = np.flatnonzero(seen.max(axis=1).toarray().ravel() >= fewest)
    features = seen[used].toarray() >= fewest[used, None]
    weights = loglinear.fit(holds[:, used], tags.codes, features, settings["l2"], settings["steps"], job.title)

    dictionary = np.zeros((len(text.words.values) + 1, len(tags.values)), bool)
    dictionary[text.words.codes, tags.codes] = dictionary[-1] = True
    padded = np.pad(weights, ((0, 1), (0, 0)))
    return MaxentTagger(data.task, tags.values, settings["beam"], templates, predicates[used], padded, dictionary)
