"""A corpus from a name, a folder, files or Python objects."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nerlab.corpus import spans
from nerlab.corpus.authorship import with_annotators
from nerlab.corpus.datasets import DATASETS, fetch
from nerlab.corpus.formats import is_path
from nerlab.corpus.formats.sheet import ReadOptions
from nerlab.corpus.model import Corpus, Split, Task
from nerlab.corpus.read import read_split
from nerlab.messages import NerlabError, listing

# In this order, since CoNLL calls its dev file testa.
_SPLIT_NAMES = {
    "train": r"train",
    "dev": r"testa(?![a-z])|(dev|devel|development|valid|validation|(?<![a-z])val)(?![a-z])",
    "test": r"test",
}
_NOT_DATA = re.compile(r"[.~].*|.*(~|\.(md|py|sh|log|zip|gz|tgz|bak|pt|bin|lock|ipynb|pdf|ya?ml))", re.IGNORECASE)
_SHARD = re.compile(r"-\d+-of-\d+")


def load_corpus(
    source: Any = None,
    *,
    train: Any = None,
    dev: Any = None,
    test: Any = None,
    task: Task | None = None,
    encoding: str = "utf-8",
    word_column: int | str | None = None,
    tag_column: int | str | None = None,
    labels: Sequence[str] | None = None,
    map_label: Mapping[str, str] | None = None,
    ignore_label: Sequence[str] = (),
    annotators: Any = None,
) -> Corpus:
    """Read a data set by name, a folder of splits, one test file or a Flair `Corpus`.

    `train`, `dev` and `test` give splits one by one, in place of those of `source`: each is a path, a DataFrame or
    a list of sentences. `test` may also be several paths, or a dict from test set names to any of those.
    `map_label` and `ignore_label` apply to the test sets. `annotators` is a file, a DataFrame or a dict that gives
    each document's annotator.
    """
    options = ReadOptions(encoding, task, word_column, tag_column, None, labels)
    given = {"train": train, "dev": dev, **name_test_sets(test)}
    found = _splits_of(source, options)
    if test is not None:
        found = {name: data for name, data in found.items() if name in ("train", "dev")}
    splits: dict[str, Split] = {}
    for name, data in {**found, **{name: data for name, data in given.items() if data is not None}}.items():
        splits[name] = _read(data, options, name)
        if splits[name].task != (first := next(iter(splits.values()))).task:
            splits[name] = _read(data, replace(options, task=first.task), name)
        if splits[name].task != first.task:
            raise NerlabError(f"{splits[name].source} and {first.source} are for different tasks; check the files")
    if not splits:
        raise NerlabError("no data; give a data set's name, a folder, or --train, --dev and --test files")
    splits = with_annotators(splits, annotators, encoding)
    return with_label_map(Corpus(splits.pop("train", None), splits.pop("dev", None), splits), map_label, ignore_label)


def name_test_sets(test: Any) -> dict[str, Any]:
    """The first of several files is `test`, and the others take their file's name."""
    if test is None:
        return {}
    if isinstance(test, list | tuple) and test and all(map(is_path, test)):
        named = {"test": test[0]} | {Path(path).stem: path for path in test[1:]}
        if len(named) < len(test):
            raise NerlabError(f"the test files {listing(test)} need different names; give each as NAME=FILE")
    else:
        named = dict(test) if isinstance(test, Mapping) else {"test": test}
    if reserved := {"train", "dev"} & set(named):
        raise NerlabError(f"a test set cannot be called {reserved.pop()}; give it another name, as NAME=FILE")
    return named


def as_label_map(renamed: Mapping[str, str] | None, ignored: Sequence[str], task: Task | None = None) -> dict[str, str]:
    """One map for labels to rename and span types to leave out, in gold and predictions alike."""
    if ignored and task == "token":
        raise NerlabError("--ignore-label drops a type of span; in a token task, merge tags with --map-label")
    return {**(renamed or {}), **dict.fromkeys([ignored] if isinstance(ignored, str) else ignored, spans.OUTSIDE)}


def with_label_map(corpus: Corpus, renamed: Mapping[str, str] | None, ignored: Sequence[str]) -> Corpus:
    """`corpus`, with its test sets scored under a label map."""
    label_map = as_label_map(renamed, ignored, corpus.task)
    tests = {name: replace(split, label_map={**split.label_map, **label_map}) for name, split in corpus.tests.items()}
    return replace(corpus, tests=tests)


class _Shards(list[Path]):
    """The files of one split."""


def _read(data: Any, options: ReadOptions, name: str) -> Split:
    if isinstance(data, _Shards):
        return Split.concat([read_split(path, options) for path in data], str(data[0]))
    return read_split(data, options, f"the {name} data")


def _splits_of(source: Any, options: ReadOptions) -> dict[str, Any]:
    if source is None:
        return {}
    if isinstance(source, Corpus):
        return dict(source.splits)
    if hasattr(source, "get_all_sentences"):
        return {name: split for name in ("train", "dev", "test") if (split := getattr(source, name))}
    if not is_path(source):
        return {"test": source}
    path = Path(source).expanduser()
    if isinstance(source, str) and source in DATASETS:
        files = fetch(source)
        return _btc_splits(files, options) if source == "btc" else _by_file_name(files, path)
    if path.is_dir():
        return _by_file_name(sorted(file for file in path.iterdir() if file.is_file()), path)
    if not path.exists():
        raise NerlabError(f"{source}: no such file or folder, and not one of the data sets {listing(DATASETS)}")
    return {"test": path}


def _by_file_name(files: list[Path], folder: Path) -> dict[str, Any]:
    # Treebanks come with each split's raw text beside it.
    files = [file for file in files if file.suffix != ".txt" or file.with_suffix(".conllu") not in files]
    found: dict[str, list[Path]] = {}
    for file in files:
        name = next((name for name, usual in _SPLIT_NAMES.items() if re.search(usual, file.name.lower())), None)
        if name and not _NOT_DATA.fullmatch(file.name):
            found.setdefault(name, []).append(file)
    if not found:
        raise NerlabError(f"{folder}: no file has train, dev or test in its name; give --train, --dev and --test")
    splits: dict[str, Any] = {}
    for name in (name for name in _SPLIT_NAMES if name in found):
        if len({_SHARD.split(file.name)[0] for file in found[name]}) > 1:
            raise NerlabError(
                f"{folder}: {listing(file.name for file in found[name])} could each be the {name} split; "
                "give the files with --train, --dev and --test in place of the folder"
            )
        splits[name] = _Shards(found[name]) if len(found[name]) > 1 else found[name][0]
    return splits


def _btc_splits(files: list[Path], options: ReadOptions) -> dict[str, Split]:
    sections = {file.stem: read_split(file, options) for file in files}
    test, halved = sections.pop("f"), sections.pop("h")
    first, second = np.array_split(np.arange(halved.text.sentence_count), 2)
    train = Split.concat([*sections.values(), halved.take(first)], "btc")
    return {"train": train, "dev": halved.take(second), "test": test}
