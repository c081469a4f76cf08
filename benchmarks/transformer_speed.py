"""Tokens a second of nerlab's transformer and of Flair's `fine_tune`, with the same encoder and document context.

python benchmarks/transformer_speed.py CORPUS

Both train for one epoch on the same documents, with the same tokens to a batch on average. Flair has its FLERT
context of 64 words on each side, and the faster of full and mixed precision. Both times include loading the encoder.
"""

import logging
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from flair.data import Corpus, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import SequenceTagger
from flair.trainers import ModelTrainer
from flair_speed import flair_sentences, report, seconds

import nerlab
from nerlab.casing.strategies import Treated
from nerlab.corpus.model import Split
from nerlab.taggers.base import Job
from nerlab.taggers.flair import transformer

DOCUMENTS = 24


def main(source: str, scratch: Path) -> None:
    logging.getLogger("nerlab").setLevel("WARNING")
    train, settings = nerlab.load_corpus(source).train, nerlab.Model("transformer", epochs=1).settings("en")
    chosen = np.random.default_rng(0).permutation(train.text.documents[-1] + 1)[:DOCUMENTS]
    part = train.take(np.flatnonzero(np.isin(train.text.documents, chosen)))
    print(f"{len(part.tags):,} tokens, {settings}")
    job = Job("transformer", Treated(part, [part.text]), Treated(part, [part.text]), settings, 0, "en", False, scratch)
    ours = seconds(partial(transformer.train, job))
    batch = round(settings["batch_tokens"] / part.text.lengths.mean())
    stock = min(seconds(partial(fine_tune, part, settings["encoder"], batch, amp, scratch)) for amp in (False, True))
    report("training", len(part.tags) / ours, len(part.tags) / stock)


def fine_tune(part: Split, encoder: str, batch: int, mixed_precision: bool, scratch: Path) -> None:
    sentences = flair_sentences(part)
    for document in np.unique(part.text.documents):
        Sentence.set_context_for_sentences([sentences[n] for n in np.flatnonzero(part.text.documents == document)])
    corpus = Corpus(sentences, sample_missing_splits=False)
    embeddings = TransformerWordEmbeddings(encoder, fine_tune=True, use_context=True)
    labels = corpus.make_label_dictionary("ner", add_unk=False)
    tagger = SequenceTagger(embeddings, labels, "ner", use_rnn=False, use_crf=False, reproject_embeddings=False)
    options = {"max_epochs": 1, "mini_batch_size": batch, "use_amp": mixed_precision}
    ModelTrainer(tagger, corpus).fine_tune(scratch / "stock", **options)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
