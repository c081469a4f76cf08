"""Tables and charts as files. In every format, users' text stays text."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from nerlab.messages import NerlabError, check_choice
from nerlab.paths import PathLike
from nerlab.store.atomic import replacing
from nerlab.views.figures import is_numeric, readable

_SUFFIXES = {"md": "markdown", "tex": "latex", "txt": "text"}
_FORMULA_START = r"^([\s\x{FEFF}]*[-=+@＝＋－＠]|[\t\r])"
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "→": r"$\rightarrow$",
    # After the line break of the row above, these would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
}


def export(data: Any, path: PathLike, *, format: str | None = None) -> Path:
    """Save a table as csv, xlsx, json, parquet, md, tex, txt or conll, or a chart as svg or png; by `path`'s suffix."""
    file = Path(path).expanduser()
    suffix = file.suffix.lower().removeprefix(".")
    return save(render(data, format or suffix), file)


def render(data: Any, format: str) -> bytes:
    format = _SUFFIXES.get(format, format)
    if isinstance(data, pd.DataFrame):
        check_choice("table format", format, FORMATS)
        return FORMATS[format](_flat(data))
    if not hasattr(data, "to_dict") or isinstance(data, pd.Series):
        raise NerlabError(f"a {type(data).__name__} cannot be exported; give a table, as in run.scores(), or a chart")
    from nerlab.views.images import image

    return image(data.to_dict(), format)


def save(contents: bytes, file: Path) -> Path:
    try:
        if file.is_dir():
            raise NerlabError(f"{file}: a folder; give a file's name")
        if file.exists() and not file.is_file():
            file.write_bytes(contents)  # a pipe or a device must not be renamed over
        else:
            with replacing(file.resolve()) as temporary:
                temporary.write_bytes(contents)
    except OSError as error:
        raise NerlabError(f"{file}: {error.strerror}; close it if it is open, or choose another place") from None
    return file


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """Row labels become columns, unless they only number the rows."""
    numbering = table.index.names == [None] and pd.api.types.is_integer_dtype(table.index)
    table = table.reset_index(drop=numbering, allow_duplicates=True)
    return table.set_axis(
        [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table], axis=1
    )


def _arrow(table: pd.DataFrame) -> pa.Table:
    def column(values: pd.Series) -> pa.Array:
        return pa.array(values.astype("str") if values.dtype == object else values, from_pandas=True)

    return pa.Table.from_arrays([column(values) for _, values in table.items()], list(table.columns))


def _csv(table: pd.DataFrame) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""

    def defused(column: Any) -> Any:
        if pa.types.is_dictionary(column.type):
            return defused(column.dictionary).take(column.indices)
        is_text = pa.types.is_string(column.type) or pa.types.is_large_string(column.type)
        return pc.replace_substring_regex(column, _FORMULA_START, r"'\1") if is_text else column

    plain, file = _arrow(table), io.BytesIO()
    columns = [defused(column.combine_chunks()) for column in plain.columns]
    file.write("\N{BYTE ORDER MARK}".encode())
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, defused(pa.array(plain.column_names)).to_pylist()), file)
    return file.getvalue()


def _xlsx(table: pd.DataFrame) -> bytes:
    import xlsxwriter

    if len(table) > _SHEET_ROWS:
        raise NerlabError(f"{len(table):,} rows, and a sheet holds {_SHEET_ROWS:,}; filter them, or use CSV or Parquet")
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, (name, values) in enumerate(zip(table.columns, _arrow(table).columns, strict=True)):
            sheet.write_string(0, column, name, bold)
            sheet.set_column(column, column, max(len(name) + 2, 12))
            for row, value in enumerate(values.to_pylist(), 1):
                if isinstance(value, int | float):
                    sheet.write(row, column, value)
                elif value is not None and sheet.write_string(row, column, str(value)):
                    raise NerlabError(f"row {row}: {name} is past a cell's {_CELL_CHARACTERS:,} characters; use CSV")
    return file.getvalue()


def _json(table: pd.DataFrame) -> bytes:
    return json.dumps(_arrow(table).to_pylist(), ensure_ascii=False, default=str).encode() + b"\n"


def _parquet(table: pd.DataFrame) -> bytes:
    pq.write_table(_arrow(table), file := io.BytesIO())
    return file.getvalue()


def _markdown(table: pd.DataFrame) -> bytes:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", text)

    header, *rows = (f"| {' | '.join(map(escape, row))} |" for row in readable(table))
    rule = "|" + "".join("---:|" if numeric else "---|" for numeric in is_numeric(table))
    return _lines(header, rule, *rows)


def _latex(table: pd.DataFrame) -> bytes:
    def escape(text: str) -> str:
        # TeX joins -- and '' into one sign.
        return re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(str.maketrans(_LATEX)))

    header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in readable(table))
    columns = "".join("r" if numeric else "l" for numeric in is_numeric(table))
    opening = (f"\\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule")
    return _lines(*opening, *rows, r"\bottomrule", r"\end{tabular}")


def _text(table: pd.DataFrame) -> bytes:
    rows = readable(table)
    widths, numeric = [max(map(len, column)) for column in zip(*rows, strict=True)], is_numeric(table)
    padded = (zip(row, widths, numeric, strict=True) for row in rows)
    return _lines(*("  ".join((c.rjust if right else c.ljust)(w) for c, w, right in row).rstrip() for row in padded))


def _conll(table: pd.DataFrame) -> bytes:
    """Word and gold tag, with a tab between them."""
    if not {"document", "position", "word", "gold"} <= set(table.columns) or "system" in table:
        raise NerlabError("only a corpus can be saved as conll; give run.corrected_corpus()")
    words, tags, documents = (table[name].astype("str") for name in ("word", "gold", "document"))
    if (broken := words.str.contains(r"[\t\r\n]")).any():
        raise NerlabError(f"row {broken.argmax() + 1}: a word holds a tab or a line break; use CSV or Parquet")
    opens = (documents != documents.shift()) & (documents.nunique() > 1)
    # A document that is known only by its number gets CoNLL-2003's mark.
    numbered = (documents == (opens.cumsum() - 1).astype("str")).all()
    marks = pd.Series("-DOCSTART-\tO\n\n", table.index) if numbered else "# newdoc id = " + documents + "\n"
    lines = (table.position == 0).map({True: "\n", False: ""}) + marks.where(opens, "") + words + "\t" + tags + "\n"
    return lines.str.cat().removeprefix("\n").encode() + b"\n"


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


FORMATS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "text": _text,
    "csv": _csv,
    "xlsx": _xlsx,
    "json": _json,
    "parquet": _parquet,
    "markdown": _markdown,
    "latex": _latex,
    "conll": _conll,
}
