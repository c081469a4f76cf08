"""The one wrapper round python-crfsuite. A sentence is a list of features for each of its tokens."""

import errno
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pycrfsuite

from nerlab.messages import progress

Features = Sequence[Sequence[str] | dict[str, float]]


def train_crf(
    sentences: Iterable[tuple[Features, Sequence[str]]], path: Path, title: str, *, l1: float, l2: float, steps: int
) -> "Crf":
    """Fit by L-BFGS and save at `path`."""
    with progress(title, steps, "steps") as bar:
        trainer = _Trainer(params={"c1": l1, "c2": l2, "max_iterations": steps, "feature.possible_transitions": True})
        trainer.bar = bar
        for features, labels in sentences:
            trainer.append(features, labels)
        trainer.train(str(path))
    return Crf(path)


class Crf:
    def __init__(self, path: Path) -> None:
        # CRFsuite reads from these bytes for as long as it lives, and the file's folder may be renamed meanwhile.
        self._model = path.read_bytes()
        # It ignores errors in writing, and then crashes on the file. Its header has the size and five offsets.
        size, *offsets = struct.unpack_from("<4xI20x5I", self._model.ljust(48))
        if size != len(self._model) or not all(0 < offset < size for offset in offsets):
            raise OSError(errno.EIO, "the model is incomplete; is the disk full?", str(path))
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)
        self.labels: list[str] = self._tagger.labels()

    def tag(self, features: Features) -> list[str]:
        return self._tagger.tag(features)

    def marginals(self, length: int) -> np.ndarray:
        """`[position, label]` for the sentence that was tagged last."""
        marginal = self._tagger.marginal
        return np.array([[marginal(label, position) for label in self.labels] for position in range(length)])


class _Trainer(pycrfsuite.Trainer):
    def message(self, message: str) -> None:
        if message.startswith("***** Iteration"):
            self.bar.update()
