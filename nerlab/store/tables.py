"""Splits and cells as Parquet files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nerlab.corpus.coded import Coded, Floats, Mask
from nerlab.corpus.model import Split, Task, Text
from nerlab.corpus.spans import OUTSIDE
from nerlab.messages import NerlabError
from nerlab.store.atomic import replacing


@dataclass(frozen=True, eq=False)
class Output:
    """What one system made of one variant of a test set.

    `shown` is kept only where it is not the variant of the gold words, and `given` only where the model got
    something else than was shown. `seen` says whether its training text had the form that it was given.
    `labelled` is false where no tag was given; such tags are O here, and null in the file.
    """

    predicted: Coded
    confidence: Floats | None = None
    shown: Coded | None = None
    given: Coded | None = None
    seen: Mask | None = None
    labelled: Mask | None = None


def write_split(path: Path, split: Split) -> None:
    text = split.text
    ids = None if split.document_ids is None else split.document_ids.take(text.sentence_of)
    columns = {
        "document": text.documents[text.sentence_of].astype(np.int32),
        "sentence": text.sentence_of,
        "position": text.positions,
        "word": text.words,
        "gold": split.tags,
        "document_id": ids,
        "annotator": split.annotators,
    }
    _write(path, columns)


def read_split(path: Path, task: Task, source: str, label_map: Mapping[str, str]) -> Split:
    columns = _read(path)
    starts = np.flatnonzero(columns["position"] == 0)
    text = Text(columns["word"], np.append(starts, len(columns["word"])), columns["document"][starts])
    ids = columns["document_id"].take(starts) if "document_id" in columns else None
    return Split(text, columns["gold"], task, source, ids, columns.get("annotator"), None, label_map)


def write_output(path: Path, output: Output) -> None:
    confidence = None if output.confidence is None else output.confidence.astype(np.float32)
    predicted = output.predicted.to_arrow(output.labelled)
    _write(path, vars(output) | {"predicted": predicted, "confidence": confidence, "labelled": None})


def read_output(path: Path) -> Output:
    columns = _read(path)
    if not (labelled := columns["predicted"].codes >= 0).all():
        columns |= {"predicted": columns["predicted"].where(labelled, OUTSIDE), "labelled": labelled}
    return Output(**columns)


def write_probabilities(path: Path, labels: list[str], probabilities: Floats) -> None:
    _write(path, dict(zip(labels, np.ascontiguousarray(probabilities.T, np.float16), strict=True)))


def read_probabilities(path: Path) -> dict[str, Floats]:
    return _read(path)


def _write(path: Path, columns: Mapping[str, Any]) -> None:
    arrays = {name: c.to_arrow() if isinstance(c, Coded) else c for name, c in columns.items() if c is not None}
    table = pa.table(arrays)
    with replacing(path) as temporary:
        # One row group, so that a column has one dictionary.
        pq.write_table(table, temporary, row_group_size=len(table), compression="zstd", write_page_checksum=True)


def _read(path: Path) -> dict[str, Any]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            table = file.read()
    except (pa.ArrowException, OSError):
        state = "damaged; remove it and" if path.exists() else "missing; restore it, or"
        raise NerlabError(f"{path}: this file of the run is {state} repeat the command that made it") from None
    columns = {name: table[name].combine_chunks() for name in table.column_names}
    return {
        name: Coded(
            (column.indices.fill_null(-1) if column.null_count else column.indices).to_numpy(),
            column.dictionary.to_pylist(),
        )
        if pa.types.is_dictionary(column.type)
        else column.to_numpy(zero_copy_only=False)
        for name, column in columns.items()
    }
