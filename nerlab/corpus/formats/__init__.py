"""One module a format. Each gives a `Sheet`; `roles` then decides which columns are words and tags."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerlab.corpus import limits
from nerlab.corpus.formats.conll import read_conll
from nerlab.corpus.formats.headed import HEADER_WITHIN, find_header, read_headed
from nerlab.corpus.formats.objects import read_object
from nerlab.corpus.formats.records import read_json_lines, read_parquet
from nerlab.corpus.formats.rows import split_csv, split_on_blanks
from nerlab.corpus.formats.sheet import ReadOptions, Sheet, no_sentences
from nerlab.messages import NerlabError


def read_sheet(data: Any, options: ReadOptions, name: str) -> Sheet:
    """Read a file or a Python object. Messages call an object by `name`."""
    sheet = _read_file(Path(data).expanduser(), options) if is_path(data) else read_object(data, name)
    lengths = np.diff(sheet.offsets)
    if lengths.max() > limits.SENTENCE_TOKENS:
        raise sheet.refusal(
            int(sheet.offsets[lengths.argmax()]),
            f"a sentence of {lengths.max():,} tokens, past the limit of {limits.SENTENCE_TOKENS:,}; "
            "put blank lines between sentences",
        )
    if lengths.max() == 1 and len(lengths) > 3 and sheet.unit == "line":
        raise sheet.refusal(1, "every token is a sentence of its own; remove the blank line or new id after each token")
    return sheet


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def read_text(path: Path, encoding: str) -> str:
    """A user's text file, with line ends as LF."""
    try:
        text = path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise NerlabError(
            f"{path}, line {line}: not {encoding} text; name its encoding with --encoding (such as cp1252 or utf-16)"
        ) from None
    except (LookupError, UnicodeError):
        raise NerlabError(f"{path}: cannot be read as {encoding!r}; check --encoding") from None
    except OSError as error:
        raise NerlabError(f"{path}: {error.strerror}; check the path") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise NerlabError(f"{path}, line {line}: not {encoding} text; save it as text, or name its --encoding")
    return text


def _read_file(path: Path, options: ReadOptions) -> Sheet:
    suffix, source = path.suffix.lower(), str(path)
    if path.is_file() and path.stat().st_size > limits.FILE_BYTES:
        raise NerlabError(f"{path}: larger than the limit of {limits.FILE_BYTES >> 30} GiB; split it")
    if suffix in (".xlsx", ".xls", ".ods", ".zip", ".gz"):
        raise NerlabError(f"{path}: nerlab does not read {suffix} files; unpack it or save it as CSV")
    if suffix == ".parquet" and path.is_file():
        return read_parquet(path)

    text = read_text(path, options.encoding)
    if not text or text.isspace():
        raise no_sentences(source)
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    too_long = pc.index(pc.greater(pc.utf8_length(lines), limits.LINE_CHARACTERS), True).as_py()
    if too_long >= 0:
        raise NerlabError(
            f"{path}, line {too_long + 1}: longer than the limit of {limits.LINE_CHARACTERS:,} characters; "
            "write one token, or one JSON record, a line"
        )
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"[^"\n]+"\s*:', text):
        return read_json_lines(lines.to_pylist(), source)

    header = find_header(lines[:HEADER_WITHIN].to_pylist(), options)
    if header is None:
        if suffix == ".csv":
            raise NerlabError(
                f"{path}, line 1: no header with a word column and a tag column; name them word and tag, "
                "or give their names with --word-column and --tag-column"
            )
        return read_conll(split_on_blanks(lines), source)
    below = header.row + 1
    if not (body := "".join(text.split("\n", below)[below:])).strip():
        raise no_sentences(source)
    if header.separator in "\t ":
        return read_headed(split_on_blanks(lines[below:], below + 1), header.names, source)
    return read_headed(split_csv(body, header.separator, source, below + 1), header.names, source)
