"""A sentence a record, in Hugging Face's layout: JSON Lines, Parquet, and DataFrames or dicts of lists."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from nerlab.corpus.coded import Coded, Ints, offsets_of
from nerlab.corpus.formats.headed import sheet_of_table
from nerlab.corpus.formats.sheet import Sheet, no_sentences, role_of
from nerlab.messages import NerlabError, counted

Record = Mapping[str, Any]


def read_json_lines(lines: list[str], source: str) -> Sheet:
    numbers = [number for number, line in enumerate(lines, 1) if line.strip()]
    records = []
    for number in numbers:
        try:
            records.append(json.loads(lines[number - 1]))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise NerlabError(f"{source}, line {number}: not JSON ({cause}); write one whole record a line") from None
    return sheet_of_records(records, np.array(numbers), source, "line")


def read_parquet(path: Path) -> Sheet:
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(path).read()
    except (pa.ArrowException, OSError):
        raise NerlabError(f"{path}: not a Parquet file, or a damaged one; save it again") from None
    return sheet_of_columns(table.to_pydict(), str(path), _class_labels(table.schema))


def sheet_of_columns(
    table: Mapping[str, Sequence[Any]], source: str, class_labels: Mapping[str, list[str]] | None = None
) -> Sheet:
    """A table with either a sentence or a token a row. A missing value is None."""
    rows = np.arange(1, len(next(iter(table.values()), [])) + 1)
    if not len(rows):
        raise no_sentences(source)
    if any(_is_list(values[0]) for values in table.values()):
        records = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
        return sheet_of_records(records, rows, source, "row", class_labels)
    for name, values in table.items():
        if role_of(name) == "word" and None in values:
            raise NerlabError(
                f"{source}, row {values.index(None) + 1}: the word is missing; pandas reads the words NA and None "
                "that way, unless given keep_default_na=False"
            )
    return sheet_of_table([_coded(values) for values in table.values()], list(table), rows, source, "row")


def sheet_of_records(
    records: Sequence[Record], lines: Ints, source: str, unit: str, class_labels: Mapping[str, list[str]] | None = None
) -> Sheet:
    if not records:
        raise no_sentences(source)

    def refusal(record: int, cause: str) -> NerlabError:
        return NerlabError(f"{source}, {unit} {lines[record]}: {cause}")

    first = records[0] if isinstance(records[0], Mapping) else {}
    listed = sorted(
        (name for name, value in first.items() if _is_list(value)), key=lambda name: role_of(name) != "word"
    )
    if not listed:
        raise refusal(0, 'no list of tokens; a record looks like {"tokens": [...], "ner_tags": [...]}')
    lengths = {name: np.array([_length(record, name) for record in records]) for name in listed}
    tokens = lengths[listed[0]]
    names = []
    for name in listed:
        odd = np.flatnonzero((lengths[name] != tokens) | (lengths[name] < 0))
        if not len(odd):
            names.append(name)
        elif role_of(name):  # other lists, such as spans or offsets, need not have an item a token
            found = lengths[name][odd[0]]
            cause = f"{counted(tokens[odd[0]], 'token')} but {found} in {name!r}" if found >= 0 else f"no list {name!r}"
            raise refusal(odd[0], f"{cause}; give each token one tag")
    if not tokens.any():
        raise no_sentences(source)

    columns = []
    for name in names:
        values = list(chain.from_iterable(record[name] for record in records))
        if role_of(name) == "word" and None in values:
            raise refusal(
                int(np.searchsorted(np.cumsum(tokens), values.index(None), "right")), "a token is null; write text"
            )
        known = {str(number): label for number, label in enumerate((class_labels or {}).get(name, []))}
        columns.append(_coded(values).map(lambda value, known=known: known.get(value, value)))  # type: ignore[misc]

    def scalar(role: str) -> Coded | None:
        key = next((name for name in first if role_of(name) == role and name not in listed), None)
        return None if key is None else _coded([record.get(key) for record in records])

    documents, annotators = scalar("document"), scalar("annotator")
    return Sheet(
        source,
        columns,
        offsets_of(tokens[tokens > 0]),
        np.repeat(lines, tokens),
        names,
        None if documents is None else documents.take(tokens > 0),
        None if annotators is None else annotators.take(np.repeat(np.arange(len(records)), tokens)),
        unit,
    )


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


def _length(record: object, name: str) -> int:
    return len(record[name]) if isinstance(record, Mapping) and _is_list(record.get(name)) else -1


def _coded(values: Sequence[Any]) -> Coded:
    # Half a surrogate pair, which JSON can spell, is not text that any file or screen can hold.
    index: dict[str, int] = {}
    codes = [index.setdefault(v if type(v) is str else "" if v is None else str(v), len(index)) for v in values]
    return Coded.of([value.encode(errors="replace").decode() for value in index]).take(np.array(codes, dtype=np.int32))


def _class_labels(schema: pa.Schema) -> dict[str, list[str]]:
    """The label names that Hugging Face `datasets` stores with integer tags."""
    features = json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})
    items = {name: kind[0] if isinstance(kind, list) else kind.get("feature", {}) for name, kind in features.items()}
    return {name: item["names"] for name, item in items.items() if isinstance(item.get("names"), list)}
