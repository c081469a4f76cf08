"""Running an existing model on every variant of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nerlab.casing.own import Function
from nerlab.casing.variants import DEFAULT_VARIANTS, VARIANTS
from nerlab.corpus.coded import Coded
from nerlab.corpus.load import load_corpus
from nerlab.corpus.model import Split, labels_of
from nerlab.experiment.cells import choices, in_variants, language_code, point_out_types
from nerlab.experiment.outside import Result, store_results
from nerlab.messages import NerlabError, check_choice, listing
from nerlab.paths import PathLike
from nerlab.run import Run
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import existing_run, writing
from nerlab.taggers.live import live_tagger


def evaluate(
    tagger: Any,
    corpus: Any,
    out: PathLike,
    *,
    system: str | None = None,
    seed: int = 0,
    test_set: str | None = None,
    variants: str | Function | Sequence[str | Function] = DEFAULT_VARIANTS,
    language: str | None = None,
    map_label: Mapping[str, str] | None = None,
    ignore_label: Sequence[str] = (),
) -> Run:
    """Tag each variant of each test set, or of `test_set` alone, which may be dev; store the result in the run `out`.

    `tagger` is a Flair tagger or its file; a Hugging Face token classifier, as a name, a folder, a pipeline or a
    (model, tokenizer) pair; or a function from a sentence's words to its tags.
    """
    casings, path, language = choices("variant", variants, VARIANTS), Path(out).expanduser(), language_code(language)
    corpus = load_corpus(corpus, map_label=map_label, ignore_label=ignore_label)
    if test_set is not None:
        check_choice("test set", test_set, (name for name in corpus.splits if name != "train"))
    if not (tests := {test_set: corpus.splits[test_set]} if test_set else corpus.tests):
        raise NerlabError("the corpus has no test split; give one with --test")
    splits = {name: split for name, split in corpus.splits.items() if name == "train" or name in tests}
    if run := existing_run(path):
        # Refused now, and not after the tagging.
        with writing(path, corpus.task, language) as writer:
            for name, split in splits.items():
                writer.check_split(name, split)
    spoken = language or (run.language if run else "en")

    model, usual_name = live_tagger(tagger, corpus.task)
    system, results = system or usual_name, []
    for name, split in tests.items():
        if run and name in run.manifest["splits"]:
            split = replace(split, label_map=run.manifest["splits"][name]["label_map"])
        for number, (variant, text) in enumerate(in_variants(split.text, casings, spoken, run, name).items()):
            tagging = model.tag(text)
            if number == 0:
                _check_labels(system, tagging.tags if tagging.labels is None else Coded.of(tagging.labels), name, split)
            cell = CellId(system, seed, name, variant)
            output = Output(tagging.tags, shown=text.words if casings[variant] else None)
            results.append(Result(f"{system} on {variant} text", cell, output, tagging))
    return store_results(path, splits, results, language)


def _check_labels(system: str, tags: Coded, name: str, gold: Split) -> None:
    ours, theirs = (labels_of(column.map(gold.relabel), gold.task) for column in (gold.tags, tags))
    if ours and theirs and not ours & theirs:
        raise NerlabError(
            f"{system} gives {listing(sorted(theirs), 5)} and {gold.source} has {listing(sorted(ours), 5)}; "
            "pair them with --map-label, or check --tag-column"
        )
    point_out_types(name, gold, system, tags)
