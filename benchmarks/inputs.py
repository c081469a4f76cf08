"""The benchmarks' inputs. Each is a folder with train.conll, dev.conll, test.conll, system-0.conll and a run.

python benchmarks/inputs.py NAME CONLL2003_FOLDER FOLDER
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import synthetic

import nerlab
from nerlab.casing.variants import DEFAULT_VARIANTS, recaser
from nerlab.corpus import spans
from nerlab.corpus.model import Split
from nerlab.paths import bundled

TRAIN, TEST = 204_000, 46_000  # CoNLL-2003's tokens


def make(name: str, conll: str, folder: Path) -> nerlab.Run:
    systems, variants, error_rate = 2, DEFAULT_VARIANTS[:1], 0.1
    if name in ("sample", "conll"):
        corpus = nerlab.load_corpus(conll if name == "conll" else bundled("data/sample"))
        train, test = corpus.train, corpus.test
    elif name == "tenfold":
        train, test = synthetic.split(10 * TRAIN, 1), synthetic.split(10 * TEST)
    elif name == "200-tags":
        train, test = synthetic.split(TRAIN, 1, types=100), synthetic.split(TEST, types=100)
    elif name == "one-sentence":
        train, test = synthetic.split(TRAIN, 1), synthetic.split(TEST, sentence_length=TEST)
    else:
        # As in 12x833000: so many cells of so many tokens.
        cells, tokens = map(int, name.split("x"))
        variants = DEFAULT_VARIANTS if cells % 3 == 0 else variants
        systems, error_rate, train, test = (
            cells // len(variants),
            0.18,
            synthetic.split(TRAIN, 1),
            synthetic.split(tokens),
        )
    folder.mkdir(parents=True)
    for file, split in (("train", train), ("test", test), ("dev", train.take(np.arange(100)))):
        _write(folder / f"{file}.conll", split)
    for number in range(systems * len(variants)):
        system, variant = divmod(number, len(variants))
        shown = test.text.map(recaser(variants[variant], "en"))
        output = replace(test, text=shown, tags=synthetic.predictions(test, error_rate, number))
        run = nerlab.collect(_write(folder / f"system-{system}.conll", output), folder / "run", gold=test, train=train)
    return run


def _write(path: Path, split: Split) -> Path:
    documents = split.text.documents.tolist()
    with path.open("w", encoding="utf-8") as file:
        for number, (words, tags) in enumerate(split.sentences()):
            if number == 0 or documents[number] != documents[number - 1]:
                file.write(f"-DOCSTART- {spans.OUTSIDE}\n\n")
            file.write("".join(f"{word} {tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n")
    return path


if __name__ == "__main__":
    logging.getLogger("nerlab").setLevel("WARNING")
    make(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
