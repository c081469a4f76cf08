"""CoNLL column files and CoNLL-U: a token a line, with blank lines between sentences."""

import re
from dataclasses import replace

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Ints, Mask, changes
from nerlab.corpus.formats.rows import Rows
from nerlab.corpus.formats.sheet import Sheet, no_sentences
from nerlab.messages import NerlabError, counted

DOCUMENT_MARK = "-DOCSTART-"
CONLLU_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]

_INDEX = re.compile(r"\d+([-.]\d+)?")
_METADATA = re.compile(r"#+ ?(?:(?P<key>\w[\w.-]*(?: id)?) = ?(?P<value>.*)|(?P<bare>newdoc|newpar))")


def read_conll(rows: Rows, source: str) -> Sheet:
    blank = rows.widths == 0
    marks = rows.first.test(lambda value: value.upper() == DOCUMENT_MARK)
    hashed = rows.first.test(lambda value: value.startswith("#"))
    unhashed = ~(blank | marks | hashed)
    # Where every token is a hashtag, those lines are all that there is to go by.
    sure = rows.take(unhashed if unhashed.any() else hashed & ~_metadata_rows(rows, hashed))
    if not len(sure):
        raise no_sentences(source)
    indexed = sure.usual_width > 2 and sure.first.test(_INDEX.fullmatch).mean() > 0.9
    comments = hashed if indexed else _find_comments(rows, hashed, blank | marks, sure)
    is_token = ~(blank | marks | comments)
    if indexed:  # CoNLL-U's multiword ranges and empty nodes are not words
        is_token &= ~rows.first.test(lambda value: _INDEX.fullmatch(value) and not value.isdigit())
    tokens = rows.take(is_token)
    if not len(tokens):
        raise no_sentences(source)
    _check_widths(tokens, source)

    opens = changes(np.cumsum(blank | marks)[is_token])
    if indexed and opens.sum() == 1:
        opens = sentence_starts_by_number(tokens.first)
    sheet = Sheet(
        source,
        [tokens.column(number) for number in range(tokens.usual_width)],
        np.append(np.flatnonzero(opens), len(tokens)),
        tokens.lines,
        CONLLU_COLUMNS if indexed and tokens.usual_width == len(CONLLU_COLUMNS) else [],
    )
    return _with_metadata(sheet, rows, comments, marks)


def sentence_starts_by_number(numbers: Coded) -> Mask:
    """For a column that either counts the tokens of each sentence or repeats the sentence's number."""
    values = np.array([int(value) if value.isdecimal() else -1 for value in numbers.values])[numbers.codes]
    steps = np.diff(values, prepend=values[0])
    opens = steps != 0 if (steps[1:] == 0).sum() > (steps[1:] == 1).sum() else steps <= 0
    opens[0] = True
    return opens


def _metadata_rows(rows: Rows, hashed: Mask) -> Mask:
    found = np.zeros(len(rows), dtype=bool)
    found[hashed] = [bool(_METADATA.fullmatch(" ".join(rows[row]))) for row in np.flatnonzero(hashed).tolist()]
    return found


def _find_comments(rows: Rows, hashed: Mask, breaks: Mask, sure: Rows) -> Mask:
    """Which lines that start with # are comments. The others are tokens, or broken tokens that must be reported."""
    last = sure.column(sure.widths - 1).values
    tags, span_tags = {*last, "#"}, all(map(spans.parse, last))
    comments = _metadata_rows(rows, hashed)
    for row in np.flatnonzero(hashed & ~comments).tolist():
        fields = rows[row]
        before_sentence = row == 0 or breaks[row - 1] or comments[row - 1]
        mark_alone = not fields[0].strip("#")
        ends_in_tag = len(fields) > 1 and (fields[-1] in tags or spans.parse(fields[-1]) is not None)
        if len(fields) == sure.usual_width:
            comments[row] = before_sentence and not ends_in_tag and (mark_alone or span_tags)
        elif ends_in_tag:
            comments[row] = before_sentence and mark_alone and len(fields) > sure.usual_width
        else:
            comments[row] = before_sentence or (mark_alone and len(fields) > 1)
    return comments


def _check_widths(tokens: Rows, source: str) -> None:
    odd = np.flatnonzero(tokens.widths != tokens.usual_width)
    if len(odd):
        raise NerlabError(
            f"{source}, line {tokens.lines[odd[0]]}: {counted(tokens.widths[odd[0]], 'column')} where the other rows "
            f"have {tokens.usual_width}; mend or remove the line (tokens may hold spaces only between tabs)"
        )


def _with_metadata(sheet: Sheet, rows: Rows, comments: Mask, marks: Mask) -> Sheet:
    """Add what -DOCSTART- lines and comments say: documents, annotators and column names."""
    documents: dict[int, str] = dict.fromkeys(rows.lines[marks].tolist(), "")
    annotators: dict[int, str] = {}
    for row in np.flatnonzero(comments).tolist():
        if match := _METADATA.fullmatch(" ".join(rows[row])):
            key, value, line = match["key"] or match["bare"], match["value"] or "", int(rows.lines[row])
            if key in ("newdoc", "newdoc id", "newdoc_id"):
                documents[line] = value
            elif key in ("annotator", "annotator id", "annotator_id"):
                annotators[line] = value
            elif key == "global.columns" and len(value.split()) == len(sheet.columns):
                sheet = replace(sheet, names=value.lower().split())

    first_lines = sheet.lines[sheet.offsets[:-1]]
    if documents:
        latest = np.searchsorted(sorted(documents), first_lines)
        given = ["", *(documents[line] for line in sorted(documents))]
        opens = changes(latest)
        ids = [given[mark] or str(number) for number, mark in enumerate(latest[opens].tolist())]
        sheet = replace(sheet, documents=Coded.of(ids).take(np.cumsum(opens) - 1))
    if annotators:
        # An annotator holds until the next one, or the next document.
        ends = dict.fromkeys(_sentence_ends_before(sheet, sorted(documents)), "")
        marked = dict(sorted({**ends, **annotators}.items()))
        names = Coded.of(["", *marked.values()])
        sheet = replace(sheet, annotators=names.take(np.searchsorted(list(marked), sheet.lines)))
    return sheet


def _sentence_ends_before(sheet: Sheet, lines: list[int]) -> list[int]:
    following: Ints = np.searchsorted(sheet.lines, lines)
    return sheet.lines[following[following > 0] - 1].tolist()
