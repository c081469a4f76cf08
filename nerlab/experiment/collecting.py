"""Bringing in prediction files, and predictions held in Python."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nerlab.casing.variants import VARIANTS, recaser
from nerlab.corpus.align import ALIGNMENTS, check_alignment, recognise_variant
from nerlab.corpus.authorship import with_annotators
from nerlab.corpus.case import shape
from nerlab.corpus.coded import Coded
from nerlab.corpus.crowd import is_crowd, read_crowd
from nerlab.corpus.formats import is_path, read_sheet
from nerlab.corpus.formats.sheet import ReadOptions
from nerlab.corpus.load import as_label_map, load_corpus, name_test_sets
from nerlab.corpus.model import Corpus, Split, Task
from nerlab.corpus.read import Predictions, read_predictions, read_split
from nerlab.experiment.cells import language_code, point_out_types
from nerlab.experiment.outside import Result, store_results
from nerlab.messages import NerlabError, check_choice, notify
from nerlab.paths import PathLike
from nerlab.run import ANNOTATOR, EXTERNAL, Run
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import existing_run
from nerlab.taggers.base import Tagging


def collect(
    predictions: Any,
    out: PathLike,
    *,
    gold: Any = None,
    train: Any = None,
    words: Sequence[Sequence[str]] | None = None,
    system: str | None = None,
    seed: int = 0,
    test_set: str = "test",
    align: str = "word",
    language: str | None = None,
    map_label: Mapping[str, str] | None = None,
    ignore_label: Sequence[str] = (),
    task: Task | None = None,
    encoding: str = "utf-8",
    word_column: int | str | None = None,
    tag_column: int | str | None = None,
    predicted_column: int | str | None = None,
    labels: Sequence[str] | None = None,
    crowd: bool = False,
    annotators: Any = None,
) -> Run:
    """Make a run from other systems' predictions, or add them to the run in `out`.

    `predictions` is a file, a list of files, a DataFrame, a list of tag lists, or a dict from system names to any
    one of those. `gold` is a file, a DataFrame, sentences of (word, tag) pairs, tag lists with their `words`, or a
    whole corpus; without it the predictions must hold the gold tags too. `train` tells known words from unknown.
    With `crowd`, each column is an annotator's and becomes a system. `annotators` is as for `load_corpus`.
    """
    check_choice("alignment", align, ALIGNMENTS)
    if test_set != "dev":
        name_test_sets({test_set: out})
    path, language = Path(out).expanduser(), language_code(language)
    options = ReadOptions(encoding, task, word_column, tag_column, predicted_column, labels)
    run = existing_run(path)
    stored = run.split(test_set) if run and run.split_path(test_set).exists() else None
    spoken = language or (run.language if run else "en")
    label_map = as_label_map(map_label, ignore_label) or (dict(stored.label_map) if stored else {})

    reference, corpus_train = _read_gold(gold, words, test_set, options)
    sources = _name_systems(list(predictions) if isinstance(predictions, Iterator) else predictions, system)
    found: list[tuple[str, str, Predictions]] = []
    for name, data in sources:
        sheet = read_sheet(data, reading := replace(options, crowd=crowd), f"{name}'s tags")
        if not crowd and is_crowd(sheet, reading):
            # Again, since a header of annotators' names is only looked for in such a file.
            sheet = read_sheet(data, reading := replace(options, crowd=True), f"{name}'s tags")
        if reading.crowd:
            found += [(who, ANNOTATOR, tags) for who, tags in read_crowd(sheet, reading, reference or stored).items()]
        else:
            found.append((name, EXTERNAL, read_predictions(sheet, options, label_map, reference, stored)))
    own = [each.gold for *_, each in found if each.gold is not None]
    reference = (
        reference or stored or (max(own, key=lambda split: _case_variety(split.text.words)) if own[1:] else own[0])
    )
    reference = replace(reference, label_map=as_label_map(label_map, ignore_label, reference.task))

    splits = {test_set: reference}
    if (train := corpus_train if train is None else train) is not None:
        splits["train"] = read_split(train, replace(options, task=reference.task), "the training data")
    results = []
    for name, kind, each in found:
        check_alignment(each.sheet, each.words, reference, spoken, align)
        _check_same_gold(each, reference)
        variant, shown = _variant(each, reference, spoken)
        if kind == EXTERNAL:
            point_out_types("the gold", reference, each.sheet.source, each.tags)
        output = Output(each.tags, each.confidence, shown, labelled=each.labelled)
        cell, tagging = CellId(name, seed, test_set, variant), Tagging(each.tags, repaired=each.repaired)
        results.append(Result(each.sheet.source, cell, output, tagging, kind))
    return store_results(path, with_annotators(splits, annotators, encoding), results, language)


def _read_gold(gold: Any, words: Any, test_set: str, options: ReadOptions) -> tuple[Split | None, Split | None]:
    """The gold split; and the training split, where `gold` is a whole corpus."""
    if gold is None:
        return None, None
    if words is not None:
        if len(words) != len(gold):
            raise NerlabError(f"words has {len(words):,} sentences and gold has {len(gold):,}; give both for each")
        gold = [{"tokens": tokens, "tags": tags} for tokens, tags in zip(words, gold, strict=True)]
    whole = (
        isinstance(gold, Corpus) or hasattr(gold, "get_all_sentences") or (is_path(gold) and not Path(gold).is_file())
    )
    if not whole:
        return read_split(gold, options, "the gold"), None
    reading = {key: value for key, value in vars(options).items() if key not in ("predicted_column", "crowd")}
    corpus = load_corpus(gold, **reading)
    check_choice("gold split", test_set, corpus.splits)
    return corpus.splits[test_set], corpus.train


def _name_systems(predictions: Any, system: str | None) -> list[tuple[str, Any]]:
    if isinstance(predictions, Mapping):
        named = [(str(name), data) for name, value in predictions.items() for data in _files(value) or [value]]
    elif files := _files(predictions):
        # Flair calls every model's output test.tsv; its folder tells them apart.
        namings = (
            [file.stem for file in files],
            [file.name for file in files],
            [file.absolute().parent.name for file in files],
        )
        names = next((names for names in namings if len(set(names)) == len(set(files))), namings[0])
        named = [(system or name, file) for name, file in zip(names, files, strict=True)]
    else:
        named = [(system or "predictions", predictions)]
    if not named:
        raise NerlabError("no predictions were given")
    return named


def _files(data: Any) -> list[Path]:
    if is_path(data):
        return [Path(data)]
    return [Path(item) for item in data] if isinstance(data, list | tuple) and all(map(is_path, data)) else []


def _check_same_gold(predictions: Predictions, reference: Split) -> None:
    if predictions.gold is None or predictions.gold.tags.same_as(reference.tags):
        return
    token = int(predictions.gold.tags.equals(reference.tags).argmin())
    raise predictions.sheet.refusal(
        token,
        f"the gold tag is {predictions.gold.tags[token]!r}, where {reference.source} has {reference.tags[token]!r}; "
        "say which is right with --gold, or give this file a --test-set of its own",
    )


def _variant(predictions: Predictions, gold: Split, language: str) -> tuple[str, Coded | None]:
    """The variant that was tagged; and its words, where they are not exactly that variant's."""
    words, original = predictions.words, gold.text.words
    if words is None or words.same_as(original):
        return "original", None
    if _case_variety(original) == 1 < _case_variety(words):
        raise predictions.sheet.refusal(
            0,
            f"has capitals and small letters, but the gold text ({gold.source}) is in one case; "
            "start a new run with the text as it was written as --gold",
        )
    variant = recognise_variant(words, original, {name: recaser(name, language) for name in VARIANTS})
    if variant != "original":
        notify(f"{predictions.sheet.source}: the {variant} variant of the gold text")
    return variant, None if words.same_as(original.map(recaser(variant, language))) else words


def _case_variety(words: Coded) -> int:
    """1 for text that is all in one casing."""
    shapes = {shape(word) for word in words.values if sum(letter.lower() != letter.upper() for letter in word) > 1}
    return len(shapes)
