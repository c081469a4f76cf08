"""Small runs and files for tests. In a sentence, a token is word/gold/predicted; a bare word is O and O."""

from pathlib import Path

import numpy as np
import pytest

import nerlab

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "data" / "sample"
CORPORA = ROOT.parent / "shared" / "corpora"
needs_corpora = pytest.mark.skipif(not CORPORA.is_dir(), reason="the published corpora are not in ../shared/corpora")
TINY = nerlab.Model("bilstm", vectors="none", epochs=2, hidden_size=16, batch_tokens=200, learning_rate=0.02)


def columns(*sentences, count=3):
    rows = ([[*token.split("/"), "O", "O"][:count] for token in sentence.split()] for sentence in sentences)
    return "\n".join("".join("\t".join(row) + "\n" for row in sentence) for sentence in rows)


def write(path, text):
    path.write_text(text, encoding="utf-8", newline="")
    return path


def run_of(folder, *sentences, train=(), system="mine", **options):
    training = write(folder / "train.tsv", columns(*train, count=2)) if train else None
    file = write(folder / f"{system}.tsv", columns(*sentences))
    return nerlab.collect(file, folder / "run", train=training, **options)


def rows(table, *names):
    return [tuple(row) for row in table[list(names)].to_numpy().tolist()]


def small_corpus(sentences=150):
    corpus = nerlab.load_corpus(SAMPLE)
    train, dev, test = (
        split.take(np.arange(size)) for split, size in ((corpus.train, sentences), (corpus.dev, 20), (corpus.test, 40))
    )
    return nerlab.load_corpus(train=train, dev=dev, test=test)
