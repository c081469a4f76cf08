"""Word classes for the linear model: k-means over static word vectors, at several grains."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from nerlab.corpus.case import fold
from nerlab.corpus.coded import Floats
from nerlab.corpus.model import Text
from nerlab.messages import NerlabError

_GRAINS = (32, 128, 512, 2048)
_FILE = "clusters.npz"
_SIZE, _CHUNK = 96, 10_000


@dataclass(frozen=True, eq=False)
class Clusters:
    encoder: str
    mean: Floats
    projection: Floats
    centres: list[Floats]

    @classmethod
    def fit(cls, encoder: str, train: Text, language: str, seed: int, folder: Path) -> Clusters | None:
        """On the training vocabulary; saved in `folder`."""
        if encoder == "none":
            return None
        if Path(encoder).is_file():
            raise NerlabError(f"{encoder}: linear makes its word clusters from an encoder; give one's name, or none")
        from sklearn.cluster import KMeans

        vectors = _vectors(encoder, sorted({fold(word, language) for word in train.words.values}))
        # So that the clusters do not depend on how many models are trained side by side.
        with threadpool_limits(1):
            mean, directions = vectors.mean(axis=0), np.linalg.eigh(np.cov(vectors.T, bias=True))[1]
            clusters = cls(encoder, mean, directions[:, -_SIZE:].astype(np.float32), [])
            points = clusters._reduced(vectors)
            grains = [grain for grain in _GRAINS if 4 * grain <= len(points)]
            means = (KMeans(grain, init="random", n_init=1, max_iter=25, random_state=seed) for grain in grains)
            clusters.centres.extend(each.fit(points).cluster_centers_ for each in means)
        np.savez(folder / _FILE, encoder, mean, clusters.projection, *clusters.centres)
        return clusters

    @classmethod
    def load(cls, folder: Path) -> Clusters | None:
        if not (folder / _FILE).exists():
            return None
        with np.load(folder / _FILE) as saved:
            encoder, mean, projection, *centres = saved.values()
        return cls(str(encoder), mean, projection, centres)

    def of(self, words: list[str]) -> list[list[str]]:
        """Each folded word's class at each grain, from coarse to fine."""
        classes: list[list[str]] = []
        for start in range(0, len(words), _CHUNK):
            points = self._reduced(_vectors(self.encoder, words[start : start + _CHUNK]))
            nearest = [((c**2).sum(axis=1) - 2 * points @ c.T).argmin(axis=1).tolist() for c in self.centres]
            classes += [[f"{grain}.{found[row]}" for grain, found in enumerate(nearest)] for row in range(len(points))]
        return classes

    def _reduced(self, vectors: Floats) -> Floats:
        points = (vectors - self.mean) @ self.projection
        return points / np.linalg.norm(points, axis=1, keepdims=True).clip(min=1e-6)


def _vectors(encoder: str, words: list[str]) -> Floats:
    from nerlab.taggers.flair.encoder_cache import EncoderCache

    return EncoderCache(encoder).vectors(words).astype(np.float32)
