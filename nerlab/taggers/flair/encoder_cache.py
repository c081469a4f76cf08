"""A vector for any word, from an encoder that reads the word alone; computed once and kept on disk."""

import hashlib
import json
import sqlite3
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import flair
import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from nerlab.corpus.coded import Floats
from nerlab.messages import progress
from nerlab.paths import cache_folder, fingerprint
from nerlab.taggers.flair.encoders import pretrained

_RECIPE = 1
_MOST_SUBWORDS = 12
# Every batch of a length has the same shape, so a word's vector does not depend on which words came with it.
_BATCH_WORDS = 64


class EncoderCache:
    def __init__(self, name: str) -> None:
        self.name = name
        weights = fingerprint(Path(name)) if Path(name).is_dir() else ""
        key = hashlib.sha256(json.dumps([name, weights, _RECIPE]).encode()).hexdigest()[:16]
        self._path = cache_folder("vectors") / f"{key}.sqlite"

    def vectors(self, words: list[str]) -> Floats:
        """A float16 row for each word."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=600)) as cache:
            cache.execute("create table if not exists vectors (word text primary key, vector blob)")
            query = "select word, vector from vectors where word in (select value from json_each(?))"
            found = dict(cache.execute(query, [json.dumps(words)]))
            if missing := [word for word in dict.fromkeys(words) if word not in found]:
                computed = self._compute(missing)
                with cache:
                    cache.executemany("insert or ignore into vectors values (?, ?)", computed.items())
                found |= computed
        return np.frombuffer(b"".join([found[word] for word in words]), np.float16).reshape(len(words), -1)

    @cached_property
    def _encoder(self) -> tuple[Any, Any]:
        config = pretrained(AutoConfig, self.name)
        # The upper layers serve the encoder's own objective more than they describe the word.
        config.num_hidden_layers = min(config.num_hidden_layers, 4)
        return pretrained(AutoTokenizer, self.name), pretrained(AutoModel, self.name, config=config).to(flair.device)

    @torch.inference_mode()
    def _compute(self, words: list[str]) -> dict[str, bytes]:
        tokenizer, model = self._encoder
        pieces = tokenizer(words, truncation=True, max_length=_MOST_SUBWORDS + 2)["input_ids"]
        lengths = np.array([len(ids) for ids in pieces])
        computed: dict[str, bytes] = {}
        with progress("Computing word vectors", len(words), "words") as bar:
            for length in np.unique(lengths):
                alike = np.flatnonzero(lengths == length)
                for start in range(0, len(alike), _BATCH_WORDS):
                    batch = alike[start : start + _BATCH_WORDS]
                    ids = torch.tensor([pieces[word] for word in np.resize(batch, _BATCH_WORDS)], device=flair.device)
                    layers = torch.stack(model(input_ids=ids, output_hidden_states=True).hidden_states[-3:])
                    # A word that the tokenizer drops whole has only the markers round it.
                    inner = layers[:, :, 1:-1] if length > 2 else layers
                    vectors = inner.mean(dim=(0, 2)).half().cpu().numpy()
                    computed |= {words[word]: vector.tobytes() for word, vector in zip(batch, vectors, strict=False)}
                    bar.update(len(batch))
        return computed
