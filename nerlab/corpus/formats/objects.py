"""Python objects: DataFrames, lists of sentences, and Flair's sentences (without importing Flair)."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.formats.conll import DOCUMENT_MARK
from nerlab.corpus.formats.records import Record, sheet_of_columns, sheet_of_records
from nerlab.corpus.formats.sheet import Sheet
from nerlab.messages import NerlabError


def read_object(data: Any, source: str) -> Sheet:
    """A sentence may be a list of tags, a list of (word, tag, ...) tuples, a dict of lists or a Flair sentence."""
    if hasattr(data, "isna") and hasattr(data, "columns"):
        cells = data.astype(object).where(data.notna(), None)
        return sheet_of_columns({str(name): column.tolist() for name, column in cells.items()}, source)
    if isinstance(data, Mapping):
        return sheet_of_columns(data, source)
    if not isinstance(data, Iterable) and not hasattr(data, "__getitem__"):
        raise NerlabError(f"{source}: cannot read a {type(data).__name__}; give a path, a DataFrame or sentences")
    sentences = list(data)
    numbers = np.arange(1, len(sentences) + 1)
    if sentences and hasattr(sentences[0], "annotation_layers"):
        return sheet_of_records(_flair_records(sentences), numbers, source, "sentence")
    if sentences and isinstance(sentences[0], Mapping):
        return sheet_of_records(sentences, numbers, source, "sentence")
    if any(isinstance(sentence, str) or not isinstance(sentence, Iterable) for sentence in sentences):
        raise NerlabError(f"{source}: a flat list; give one list for each sentence")
    width = next((len(token) for sentence in sentences for token in sentence[:1] if isinstance(token, tuple | list)), 0)
    if not width:
        return sheet_of_records([{"tags": sentence} for sentence in sentences], numbers, source, "sentence")
    for number, sentence in enumerate(sentences, 1):
        if any(not isinstance(token, tuple | list) or len(token) != width for token in sentence):
            raise NerlabError(f"{source}, sentence {number}: not every token is a tuple of {width}, as the first is")
    records = [{str(n): [token[n] for token in sentence] for n in range(width)} for sentence in sentences]
    return replace(sheet_of_records(records, numbers, source, "sentence"), names=[])


def flair_tags(sentence: Any, layer: str) -> list[str]:
    """A label layer of a Flair sentence, as IOB2 where it labels spans."""
    tags = [spans.OUTSIDE] * len(sentence)
    for label in sentence.get_labels(layer):
        point = label.data_point
        if hasattr(point, "tokens"):
            for token in point.tokens:
                tags[token.idx - 1] = spans.spell("B" if token is point.tokens[0] else "I", label.value)
        else:
            tags[point.idx - 1] = label.value
    return tags


def _flair_records(sentences: list[Any]) -> list[Record]:
    layers = dict.fromkeys(
        layer
        for sentence in sentences
        for layer, labels in sentence.annotation_layers.items()
        if labels and labels[0].data_point is not sentence
    )
    records: list[Record] = []
    document = 0
    for sentence in sentences:
        words = [token.text for token in sentence]
        boundary = sentence.is_document_boundary or words == [DOCUMENT_MARK]
        document += boundary
        columns = {"tokens": words, **{layer: flair_tags(sentence, layer) for layer in layers}}
        records.append({name: [] if boundary else column for name, column in columns.items()} | {"document": document})
    return records
