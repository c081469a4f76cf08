"""Tables with a header and a token a row: CSV, TSV, flat Parquet and DataFrames."""

import csv
import re
from dataclasses import dataclass, replace

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Ints, Mask, changes
from nerlab.corpus.formats.conll import DOCUMENT_MARK, sentence_starts_by_number
from nerlab.corpus.formats.rows import Rows
from nerlab.corpus.formats.sheet import ReadOptions, Sheet, no_sentences, plain, role_of
from nerlab.messages import NerlabError, quoted

HEADER_WITHIN = 20
_LONGEST_UNMARKED = 300


@dataclass(frozen=True)
class Header:
    row: int
    separator: str
    names: list[str]


def find_header(lines: list[str], options: ReadOptions) -> Header | None:
    """The first line that names two known columns, or one that the user asked for. Titles above it are skipped."""
    for row, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in "\t,;| ":
            names = [name.strip() for name in next(csv.reader([line[:10_000]], delimiter=separator), [])]
            if options.crowd and row == 0 and _names_annotators(names):
                return Header(row, separator, names)
            if separator == " ":
                names = [name for name in names if name]
                if row > 0 or not all(role_of(name) or plain(name) in options.column_names for name in names):
                    continue
            if len(names) < 2 or any(map(spans.parse, names)) or line.startswith("# "):
                continue
            roles = {role_of(name) for name in names if plain(name)} - {None}
            if (len(roles) > 1 and roles & {"word", "text"}) or options.column_names & set(map(plain, names)):
                return Header(row, separator, names)
    return None


def _names_annotators(names: list[str]) -> bool:
    """Their names can be anything, but unlike a token's tags, no two are the same."""
    has_words = any(role_of(name) == "word" for name in names)
    return has_words and len(set(names)) == len(names) > 2 and not any(map(spans.parse, names))


def read_headed(rows: Rows, names: list[str], source: str) -> Sheet:
    """`rows` are those below the header."""
    too_wide = np.flatnonzero(rows.widths > len(names))
    if len(too_wide):
        raise NerlabError(
            f"{source}, line {rows.lines[too_wide[0]]}: {rows.widths[too_wide[0]]} fields under a header of "
            f"{len(names)}; put a token that holds the separator in quotes"
        )
    return sheet_of_table([rows.column(number) for number in range(len(names))], names, rows.lines, source, "line")


def sheet_of_table(columns: list[Coded], names: list[str], lines: Ints, source: str, unit: str) -> Sheet:
    """Sentences come from a column of sentence ids, else from empty rows, else from a column of positions."""
    blank = np.all([column.test(lambda value: not value.strip(" ")) for column in columns], axis=0)
    # Joined files repeat their header.
    blank |= np.all([column.isin([name]) for column, name in zip(columns, names, strict=True)], axis=0)
    marks = np.any([column.isin([DOCUMENT_MARK]) for column in columns], axis=0)
    kept = ~(blank | marks)
    if not kept.any():
        raise no_sentences(source)
    sheet = Sheet(source, [column.take(kept).compact() for column in columns], np.zeros(1, int), lines[kept], names)
    sheet = replace(sheet, unit=unit)

    documents = next((_fill_down(sheet.columns[number]) for number in sheet.named("document")), None)
    if documents is None and marks.any():
        numbers = np.cumsum(changes(np.cumsum(marks)[kept])) - 1
        documents = Coded(numbers, [str(number) for number in range(numbers[-1] + 1)])
    opens = _sentence_starts(sheet, changes(np.cumsum(~kept)[kept]), documents)
    return replace(
        sheet,
        offsets=np.append(np.flatnonzero(opens), len(opens)),
        documents=None if documents is None else documents.take(opens),
        annotators=next((sheet.columns[number] for number in sheet.named("annotator")), None),
    )


def _sentence_starts(sheet: Sheet, after_blank: Mask, documents: Coded | None) -> Mask:
    new_document = np.zeros_like(after_blank) if documents is None else changes(documents.codes)
    repeating = [
        n for n in sheet.named("id") if 2 * changes(_fill_down(sheet.columns[n]).codes).sum() <= len(sheet.lines)
    ]
    for number in sheet.named("sentence") + repeating:
        ids = _fill_down(sheet.columns[number])
        opens = changes(ids.codes) | new_document
        _check_together(sheet, ids, opens, np.cumsum(new_document))
        return opens
    if after_blank.sum() == 1:
        for number in sheet.named("position", "id"):
            if all(re.fullmatch(r"\d+", value) for value in sheet.columns[number].values):
                after_blank = after_blank | sentence_starts_by_number(sheet.columns[number])
    opens = after_blank | new_document
    if opens.sum() == 1 and len(opens) > _LONGEST_UNMARKED:
        raise sheet.refusal(
            0, "nothing marks the sentences; add a column named sentence_id, or empty rows between them"
        )
    return opens


def _check_together(sheet: Sheet, ids: Coded, opens: Mask, documents: Ints) -> None:
    starts = np.flatnonzero(opens)
    keys = documents[starts] * len(ids.values) + ids.codes[starts]
    again = np.setdiff1d(np.arange(len(starts)), np.unique(keys, return_index=True)[1])
    if len(again):
        token = int(starts[again[0]])
        raise sheet.refusal(
            token,
            f"sentence {quoted(ids[token])} began earlier and goes on here; keep each sentence's rows together and "
            "in order, or add a column named document_id if the ids start again in each document",
        )


def _fill_down(column: Coded) -> Coded:
    return column.take(np.maximum.accumulate(np.where(column.test(bool), np.arange(len(column)), 0)))
