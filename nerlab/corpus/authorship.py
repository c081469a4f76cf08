"""Who labelled each document, from a table beside the corpus."""

import io
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from nerlab.corpus.case import compose
from nerlab.corpus.formats import is_path, read_text
from nerlab.corpus.formats.sheet import plain, role_of
from nerlab.corpus.model import Split
from nerlab.messages import NerlabError, counted, listing, notify, quoted

_LAYOUT = "give a CSV or TSV file whose header names the columns document and annotator"


def with_annotators(splits: Mapping[str, Split], table: Any, encoding: str) -> dict[str, Split]:
    """A document is known by its id in the file, or else by its split and its number from 0."""
    if table is None:
        return dict(splits)
    source = str(table) if is_path(table) else "the annotators"
    annotators, result = _read(table, source, encoding), dict(splits)
    unused, owners = set(annotators), dict[str, str]()
    for name, split in splits.items():
        if split.document_ids is None:
            continue
        keys = {id: (name if (name, id) in annotators else "", compose(id)) for id in split.document_ids.values}
        found = {id: annotators[key] for id, key in keys.items() if key in annotators}
        for id in (id for id in found if id.isdecimal() and not keys[id][0]):
            if splits[owners.setdefault(id, name)].checksum != split.checksum:
                raise NerlabError(f"{source}: {owners[id]} and {name} both have a document {id}; add a column split")
        if found:
            unused -= set(keys.values())
            by_sentence = split.document_ids.map(defaultdict(str, found).__getitem__)
            result[name] = replace(split, annotators=by_sentence.take(split.text.sentence_of).compact())
    if len(unused) == len(annotators):
        ids = [split.document_ids[0] for split in splits.values() if split.document_ids is not None]
        have = f"whose ids are like {quoted(ids[0])}" if ids else "which marks no documents"
        raise NerlabError(f"{source}: names no document of the corpus, {have}; check the document column")
    if unused:
        names = listing(sorted(id for _, id in unused), 3)
        notify(f"{source}: {counted(len(unused), 'document')} not in the corpus ({names})")
    return result


def _read(table: Any, source: str, encoding: str) -> dict[tuple[str, str], str]:
    """From split, which may be empty, and document to annotator."""
    import pandas as pd

    if isinstance(table, Mapping):
        table = pd.DataFrame(table.items(), columns=["document", "annotator"])
    elif is_path(table):
        text = read_text(Path(table).expanduser(), encoding).lstrip("\n")
        separator = max("\t,; ", key=lambda mark: (mark != " " and mark in text.partition("\n")[0], mark == " "))
        try:
            table = pd.read_csv(
                io.StringIO(text), sep=separator, dtype=str, na_filter=False, skipinitialspace=True, header=None
            )
        except ValueError as error:
            raise NerlabError(f"{source}: {str(error).strip()}; {_LAYOUT}") from None
        table = table[1:].set_axis(table.iloc[0], axis=1)
    if not isinstance(table, pd.DataFrame):
        raise NerlabError(f"{source}: cannot read a {type(table).__name__}; {_LAYOUT}")
    columns = {
        role_of(str(name)) or plain(str(name)): [compose(str(cell).strip()) for cell in cells.astype(object).fillna("")]
        for name, cells in table.items()
    }
    if not {"document", "annotator"} <= columns.keys():
        raise NerlabError(f"{source}, line 1: has the columns {listing(table.columns, 5)}; {_LAYOUT}")
    annotators: dict[tuple[str, str], str] = {}
    rows = zip(columns.get("split", [""] * len(table)), columns["document"], columns["annotator"], strict=True)
    for split, document, annotator in rows:
        if document and annotator and annotators.setdefault((split, document), annotator) != annotator:
            raise NerlabError(f"{source}: the document {quoted(document)} has two annotators; keep one row for it")
    return annotators
