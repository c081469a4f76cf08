"""The feature-based CRF: words, affixes, shapes and word clusters, in a window and in pairs."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from nerlab.corpus import case
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Text
from nerlab.crfsuite import Crf, train_crf
from nerlab.taggers.base import Job, Tagging, training_tags
from nerlab.taggers.clusters import Clusters

_CRF, _ABOUT = "model.crfsuite", "model.json"
_EDGE = ["<>"] * 2


def train(job: Job) -> "LinearTagger":
    # There are no epochs, so a strategy that draws a casing for each sentence draws once.
    data, settings = job.train.everything.take(job.train.epoch(np.random.default_rng(job.seed))), job.settings
    clusters = Clusters.fit(settings["vectors"], data.text, job.language, job.seed, job.folder)
    sentences = zip(
        _features(data.text, job.language, clusters), data.text.by_sentence(training_tags(data)[0]), strict=True
    )
    train_crf(sentences, job.folder / _CRF, job.title, l1=settings["l1"], l2=settings["l2"], steps=settings["steps"])
    (job.folder / _ABOUT).write_text(json.dumps({"task": data.task, "language": job.language}), encoding="utf-8")
    return LinearTagger(job.folder, clusters)


def load(folder: Path) -> "LinearTagger":
    return LinearTagger(folder, Clusters.load(folder))


class LinearTagger:
    def __init__(self, folder: Path, clusters: Clusters | None) -> None:
        about = json.loads((folder / _ABOUT).read_text(encoding="utf-8"))
        self._crf, self._clusters, self._task, self._language = (
            Crf(folder / _CRF),
            clusters,
            about["task"],
            about["language"],
        )

    def tag(self, text: Text) -> Tagging:
        tags, marginals = [], []
        for features in _features(text, self._language, self._clusters):
            tags += self._crf.tag(features)
            marginals.append(self._crf.marginals(len(features)).astype(np.float32))
        return Tagging(Coded.of(tags), self._crf.labels, np.concatenate(marginals)).in_iob2(text, self._task)


def _features(text: Text, language: str, clusters: Clusters | None) -> Iterator[list[list[str]]]:
    words = text.words
    folded = [case.fold(word, language) for word in words.values]
    outlines, classes = list(map(_outline, words.values)), clusters.of(folded) if clusters else [[]] * len(folded)
    own = [
        _spelling(*forms) + [f"c={name}" for name in names]
        for *forms, names in zip(folded, outlines, classes, strict=True)
    ]
    for start, end in pairwise(text.offsets.tolist()):
        codes = words.codes[start:end].tolist()
        word, outline = (_EDGE + [column[code] for code in codes] + _EDGE for column in (folded, outlines))
        kinds = [[], [], *(classes[code] for code in codes), [], []]
        # In a sentence that is all in one case, a word's case says nothing.
        letters = "".join(outline)
        casing = "x" * ("x" in letters) + "X" * ("X" in letters)
        yield [
            [
                *own[code],
                *(f"w{step}={word[at + step]}" for step in (-2, -1, 1, 2)),
                *(f"o{step}={outline[at + step]}|{casing}" for step in (-2, -1, 0, 1, 2)),
                *(f"c{step}={name}" for step in (-1, 1) for name in kinds[at + step]),
                *(f"c{step}={name}" for step in (-2, 2) for name in kinds[at + step][:2]),
                *(f"co={name}|{outline[at]}|{casing}" for name in kinds[at][:2]),
                f"wo={word[at]}|{outline[at]}",
                f"ww-={word[at - 1]}|{word[at]}",
                f"ww+={word[at]}|{word[at + 1]}",
                f"ooo={outline[at - 1]}|{outline[at]}|{outline[at + 1]}",
                f"wo-={word[at - 1]}|{outline[at]}",
                f"wo+={word[at + 1]}|{outline[at]}",
                f"ends={outline[-3]}|{min(len(codes), 9)}",
            ]
            for at, code in enumerate(codes, len(_EDGE))
        ]


def _spelling(word: str, outline: str) -> list[str]:
    prefixes, suffixes = [f"p={word[:size]}" for size in (1, 2, 3, 4)], [f"s={word[-size:]}" for size in (1, 2, 3, 4)]
    return list(dict.fromkeys(["bias", f"w={word}", f"l={min(len(word), 6)}|{outline}", *prefixes, *suffixes]))


def _outline(word: str) -> str:
    """Xx-0 for Mig-29."""
    kinds = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word[:40])
    return re.sub(r"(.)\1+", r"\1", kinds)[:8]
