"""Tokens a second of nerlab's BiLSTM-CRF and of stock Flair's, side by side.

python benchmarks/flair_speed.py CORPUS

Both have a word LSTM of the same size, the same tokens to a batch on average, and all cores. Stock Flair
gets one-hot word embeddings and CharacterEmbeddings, and keeps its cheaper SGD. It trains on a random part of the
corpus, since an epoch takes minutes. Prediction runs from lists of words to tags and all tag scores.
"""

import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from flair.data import Corpus, Dictionary, Sentence
from flair.embeddings import CharacterEmbeddings, OneHotEmbeddings, StackedEmbeddings
from flair.models import SequenceTagger
from flair.trainers import ModelTrainer

import nerlab
from nerlab.casing.strategies import Treated
from nerlab.corpus import spans
from nerlab.corpus.model import Split, Text
from nerlab.taggers.base import Job
from nerlab.taggers.flair import bilstm
from nerlab.taggers.flair.encoder_cache import EncoderCache

STOCK_SENTENCES, EPOCHS, REPEATS = 3000, 4, 3


def main(source: str, scratch: Path) -> None:
    logging.getLogger("nerlab").setLevel("WARNING")
    os.environ["NERLAB_CACHE"] = str(scratch)
    corpus, settings = nerlab.load_corpus(source), nerlab.Model(epochs=EPOCHS).settings("en")
    train, test = corpus.train, corpus.test.text.by_sentence()
    print(f"{torch.get_num_threads()} threads, {settings}")

    cache = EncoderCache(settings["vectors"])
    cache.vectors(["warm"])
    for name, split in (("train", train), ("test", corpus.test)):
        words = sorted({word.casefold() for word in split.text.words.values})
        print(
            f"cold word vectors for {name}: {seconds(partial(cache.vectors, words)):.1f} s, once ({len(words):,} words)"
        )

    # Dev is one sentence here and absent for Flair, so that neither side's time is spent on evaluation.
    sides = (Treated(split, [split.text]) for split in (train, train.take(np.arange(1))))
    job = Job("bilstm", *sides, settings, 0, "en", False, scratch)
    ours = EPOCHS * len(train.tags) / seconds(lambda: bilstm.train(job))
    part = train.take(np.random.default_rng(0).permutation(train.text.sentence_count)[:STOCK_SENTENCES])
    batch = round(settings["batch_tokens"] / train.text.lengths.mean())
    stock, trainer = stock_flair(train, part, settings["hidden_size"])
    options = {"max_epochs": 1, "mini_batch_size": batch, "save_final_model": False, "use_final_model_for_eval": True}
    report("training", ours, len(part.tags) / seconds(lambda: trainer.train(scratch / "stock", **options)))

    def stock_predict(size: int) -> None:
        stock.predict([Sentence(words) for words in test], size, return_probabilities_for_all_classes=True)

    def our_predict() -> None:
        text = Text.of(test)
        text.by_sentence(model.tag(text).tags)

    model, tokens = bilstm.load(scratch), len(corpus.test.tags)
    stock.eval()
    ours = tokens / min(seconds(our_predict) for _ in range(REPEATS))
    # Flair gets its best of the training batch and two larger ones, the last as large as nerlab's for tagging.
    report("prediction", ours, tokens / min(seconds(partial(stock_predict, batch * times)) for times in (1, 3, 8)))


def flair_sentences(part: Split) -> list[Sentence]:
    sentences = [Sentence(words) for words in part.text.by_sentence()]
    found = spans.decode(part.tags, part.text.offsets)
    places = zip(part.text.sentence_of[found.start], part.text.position_of(found.start), found.lengths, strict=True)
    for (number, start, length), kind in zip(places, found.types.tolist(), strict=True):
        sentences[number][int(start) : int(start + length)].add_label("ner", kind)
    return sentences


def stock_flair(train: Split, part: Split, hidden_size: int) -> tuple[SequenceTagger, ModelTrainer]:
    corpus = Corpus(flair_sentences(part), sample_missing_splits=False)
    characters = Dictionary()
    for character in sorted(set("".join(train.text.words.values))):
        characters.add_item(character)
    with tempfile.TemporaryDirectory() as folder:
        characters.save(file := f"{folder}/characters")
        embeddings = StackedEmbeddings([OneHotEmbeddings.from_corpus(corpus), CharacterEmbeddings(file)])
    labels = corpus.make_label_dictionary("ner", add_unk=False)
    tagger = SequenceTagger(embeddings, labels, "ner", hidden_size=hidden_size, reproject_embeddings=False)
    return tagger, ModelTrainer(tagger, corpus)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def report(name: str, ours: float, stock: float) -> None:
    print(f"{name}: nerlab {ours:,.0f} tokens/s, stock Flair {stock:,.0f}: {ours / stock:.1f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
