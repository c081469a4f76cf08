"""Lines cut into fields, all in one coded column so that nothing loops over tokens."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nerlab.corpus.coded import Coded, Ints, Mask, offsets_of
from nerlab.messages import NerlabError

_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass(frozen=True, eq=False)
class Rows:
    """Row `i` is `widths[i]` fields from `starts[i]`. Trailing empty fields do not count, so a blank row has none."""

    fields: Coded
    starts: Ints
    widths: Ints
    lines: Ints

    @classmethod
    def of(cls, fields: Coded, counts: Ints, first_line: int) -> Rows:
        """Every row must have a field, if only an empty one."""
        # A token that is only a space stays one.
        fields = Coded.concat([fields.map(lambda value: value.strip(" ") or value), Coded.of([""])])
        starts = offsets_of(counts)[:-1]
        filled_to = np.where(fields.test(lambda value: value.strip(" \t")), np.arange(1, len(fields) + 1), 0)
        widths = (np.maximum.reduceat(filled_to, starts) - starts).clip(min=0)
        return cls(fields, starts, widths, np.arange(len(starts)) + first_line)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, row: int) -> list[str]:
        return self.fields.take(slice(self.starts[row], self.starts[row] + self.widths[row])).tolist()

    def take(self, rows: Ints | Mask | slice) -> Rows:
        return Rows(self.fields, self.starts[rows], self.widths[rows], self.lines[rows])

    def column(self, number: int | Ints) -> Coded:
        """Empty where a row is too short."""
        return self.fields.take(np.where((number < self.widths) & (number >= 0), self.starts + number, -1)).compact()

    @cached_property
    def first(self) -> Coded:
        return self.column(0)

    @cached_property
    def usual_width(self) -> int:
        """The commonest width; of two as common, the greater, since fields get lost more often than added."""
        counts = np.bincount(self.widths, minlength=1)
        return len(counts) - 1 - int(counts[::-1].argmax())


def split_on_blanks(lines: pa.Array, first_line: int = 1) -> Rows:
    """By tabs where the file uses them, since tokens may then hold spaces; else by runs of spaces."""
    tabbed = pc.match_substring(lines, "\t")
    sample = [line for line in lines[:5000].to_pylist() if line.strip(" \t") and not line.startswith("#")]
    with_tab = [line for line in sample if "\t" in line.strip(" ").rstrip("\t")]
    # `paste` joins space-separated files by a tab: then every line has both.
    by_tabs = 2 * len(with_tab) > len(sample) and not all(re.search(r"[^\t ] +[^\t ]", line) for line in with_tab)
    if not by_tabs:
        return _rows(pc.split_pattern(_squeeze(lines), " "), first_line)
    if pc.any(pc.and_not(pc.match_substring(lines, " "), tabbed)).as_py():
        untabbed = pc.invert(tabbed)
        lines = pc.replace_with_mask(lines, untabbed, pc.replace_substring(_squeeze(lines.filter(untabbed)), " ", "\t"))
    rows = _rows(pc.split_pattern(lines, "\t"), first_line)
    return replace(rows, fields=_unquote(rows.fields))


def split_csv(text: str, separator: str, source: str, first_line: int) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    records: list[list[str]] = []
    try:
        for record in reader:
            if reader.line_num != len(records) + 1:
                raise csv.Error
            records.append(record or [""])
    except csv.Error:
        raise NerlabError(
            f"{source}, line {first_line + len(records)}: a quoted field does not end on this line; "
            'in CSV a quote as a token is written """"'
        ) from None
    counts = np.fromiter(map(len, records), np.int64, len(records))
    return Rows.of(Coded.of(list(chain.from_iterable(records))), counts, first_line)


def _rows(split: pa.Array, first_line: int) -> Rows:
    return Rows.of(Coded.of(split.flatten()), pc.list_value_length(split).to_numpy(), first_line)


def _squeeze(lines: pa.Array) -> pa.Array:
    """Single spaces between fields. Other blanks, such as no-break spaces, belong to tokens."""
    lines = pc.utf8_trim(lines, " \t")
    if pc.any(pc.match_substring_regex(lines, "\t|  ")).as_py():
        return pc.replace_substring_regex(lines, "[ \t]+", " ")
    return lines


def _unquote(fields: Coded) -> Coded:
    """Undo a spreadsheet's quoting. One bare quote, or quotes that no writer would need, show that there is none."""
    quoted = [value for value in fields.values if '"' in value]
    if not all(_QUOTED.fullmatch(value) for value in quoted):
        return fields
    if not any(re.search(r'[",;]', value[1:-1]) for value in quoted) and 2 * len(quoted) < len(fields.values):
        return fields
    return fields.map(lambda value: value[1:-1].replace('""', '"') if '"' in value else value)
