"""GloVe and word2vec text files."""

from pathlib import Path

import numpy as np

from nerlab.corpus.case import fold
from nerlab.corpus.coded import Floats
from nerlab.messages import NerlabError


def read_vectors(path: Path, language: str) -> tuple[list[str], Floats]:
    """Folded words and their vectors. Of words that differ only in case, the first, and so the commonest, is kept."""
    vectors: dict[str, Floats] = {}
    size = 0
    # word2vec's own tool cuts long words in the middle of a character.
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            fields = line.rstrip().replace("\t", " ").split(" ")
            if fields == [""] or (number == 1 and len(fields) == 2 and all(map(str.isdecimal, fields))):
                continue
            size = size or len(fields) - 1
            try:
                vector = np.array(fields[-size:], dtype=np.float16)
            except ValueError:
                vector = np.zeros(0, np.float16)
            if not 0 < size == len(vector) < len(fields) or not np.isfinite(vector).all():
                raise NerlabError(f"{path}, line {number}: not a word and {size or 'its'} numbers; give a text file")
            vectors.setdefault(fold(" ".join(fields[:-size]), language), vector)
    if not vectors:
        raise NerlabError(f"{path}: no vectors found; give a GloVe or word2vec text file")
    return list(vectors), np.stack(list(vectors.values()))
