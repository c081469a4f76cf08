"""The commands that make a run."""

import json
import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import nerlab
from nerlab.cli import options as o
from nerlab.cli.options import given, names, pairs, test_files, text


def demo(
    out: Annotated[Path | None, text("The run's folder; in the user's cache unless given.", "RUN")] = None,
) -> None:
    """Train the four strategies on the sample corpus, once, and print their scores."""
    _summarise(nerlab.demo(out), out)


def train(
    out: o.Out,
    corpus: o.CorpusName = None,
    train: o.Train = None,
    dev: Annotated[Path | None, text("The dev file; cut from train unless given.", "FILE")] = None,
    test: o.Tests = None,
    model: Annotated[list[str] | None, text("bilstm (the default), linear, contextual, transformer or maxent.")] = None,
    strategy: Annotated[
        list[str] | None, text("baseline, caseless, truecase, augment (the default four), mixed or truecase-both.")
    ] = None,
    variant: o.Variants = None,
    seeds: Annotated[int, Option(min=1, metavar="N", help="How many seeds, from 0.")] = 1,
    vectors: Annotated[str | None, text("none, a GloVe or word2vec text file, or an encoder's name.", "SOURCE")] = None,
    encoder: Annotated[str | None, text("For contextual and transformer: a Hugging Face name or folder.")] = None,
    setting: Annotated[list[str] | None, text("A model setting, such as epochs=20.", "NAME=VALUE", "--set")] = None,
    name: Annotated[str | None, text("A name for the model, so that one run can hold several settings.")] = None,
    difficult_words: Annotated[
        int, Option(min=0, metavar="N", help="Train maxent again with features for its N worst words, and compare.")
    ] = 0,
    cross_validate: Annotated[
        bool, Option("--cross-validate", help="Tag the training split too, in five folds, for suspects.")
    ] = False,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    annotators: o.Annotators = None,
    language: o.Language = None,
    task: o.Task = None,
    encoding: o.Encoding = "utf-8",
    word_column: o.WordColumn = None,
    tag_column: o.TagColumn = None,
    labels: o.Labels = None,
    map_label: o.MapLabel = None,
    ignore_label: o.IgnoreLabel = None,
) -> None:
    """Train taggers under each casing strategy and test them on each variant. Repeat it to resume or add."""
    settings = {key: _value(value) for key, value in pairs("--set", setting).items()} | given(
        vectors=vectors, encoder=encoder, name=name
    )
    models = [nerlab.Model(family, **settings) for family in names(model) or ["bilstm"]]
    reading = _reading(task, encoding, word_column, tag_column, labels, map_label, ignore_label)
    data = nerlab.load_corpus(corpus, train=train, dev=dev, test=test_files(test), annotators=annotators, **reading)
    grid = given(strategies=names(strategy), variants=names(variant), seeds=seeds, language=language)
    extras = given(cross_validate=cross_validate, difficult_words=difficult_words, jobs=jobs, scheduler=scheduler)
    _summarise(nerlab.train(data, out, models=models, **grid, **extras), out)


def collect(
    predictions: Annotated[list[Path], Argument(metavar="PREDICTIONS...", help="A file for each system or variant.")],
    out: o.Out,
    gold: Annotated[str | None, text("The gold file or corpus, unless the predictions hold the gold.", "FILE")] = None,
    train: o.Train = None,
    system: o.System = None,
    seed: o.Seed = 0,
    test_set: Annotated[str, Option(metavar="NAME", help="The test set's name in the run.")] = "test",
    crowd: Annotated[
        bool, Option("--crowd", help="The file has a column for each annotator, and ? where one gave no tag.")
    ] = False,
    annotators: o.Annotators = None,
    align: Annotated[str, Option(metavar="word|position", help="By position, words may differ from gold's.")] = "word",
    language: o.Language = None,
    task: o.Task = None,
    encoding: o.Encoding = "utf-8",
    word_column: o.WordColumn = None,
    tag_column: o.TagColumn = None,
    predicted_column: Annotated[str | None, text("The predicted tags' column.", "COLUMN")] = None,
    labels: o.Labels = None,
    map_label: o.MapLabel = None,
    ignore_label: o.IgnoreLabel = None,
) -> None:
    """Make a run from any system's prediction files, or add them to one."""
    reading = _reading(task, encoding, word_column, tag_column, labels, map_label, ignore_label)
    cell = given(system=system, seed=seed, test_set=test_set, predicted_column=predicted_column)
    reading |= given(crowd=crowd, annotators=annotators, align=align, language=language)
    run = nerlab.collect(predictions, out, gold=gold, train=train, **cell, **reading)
    _summarise(run, out)


def evaluate(
    model: Annotated[
        str, Argument(metavar="MODEL", help="A Flair file, a Hugging Face name or folder, or module:function.")
    ],
    out: o.Out,
    corpus: o.CorpusName = None,
    train: o.Train = None,
    test: o.Tests = None,
    system: o.System = None,
    seed: o.Seed = 0,
    test_set: Annotated[str | None, text("Tag only this split of the corpus, such as dev.")] = None,
    variant: o.Variants = None,
    annotators: o.Annotators = None,
    language: o.Language = None,
    task: o.Task = None,
    encoding: o.Encoding = "utf-8",
    word_column: o.WordColumn = None,
    tag_column: o.TagColumn = None,
    labels: o.Labels = None,
    map_label: o.MapLabel = None,
    ignore_label: o.IgnoreLabel = None,
) -> None:
    """Run an existing model on each variant of a corpus. A Flair file can run code: give only one that you trust."""
    reading = _reading(task, encoding, word_column, tag_column, labels, map_label, ignore_label)
    data = nerlab.load_corpus(corpus, train=train, test=test_files(test), annotators=annotators, **reading)
    cells = given(system=system, seed=seed, test_set=test_set, variants=names(variant))
    _summarise(nerlab.evaluate(model, data, out, language=language, **cells).where(test_set=test_set), out)


def paper(
    corpora: Annotated[Path, Argument(metavar="CORPORA", help="A folder with conll2003-en, conll2002-es and so on.")],
    out: Annotated[Path, text("A folder for a run of each corpus, and for scores.csv.", "FOLDER")],
    only: Annotated[list[str] | None, text("english, spanish, dutch, germeval, german or ontonotes.")] = None,
    model: Annotated[list[str] | None, text("Train only this model; repeat for more.")] = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Reproduce the tables of the casing paper. It takes hours; repeat it to resume."""
    from nerlab.experiment.paper import reproduce

    scores = reproduce(corpora, out, names(only) or (), names(model) or (), jobs=jobs, scheduler=scheduler)
    print(f"Saved {nerlab.export(scores, out / 'scores.csv')}")


def _reading(
    task: str | None,
    encoding: str,
    word_column: str | None,
    tag_column: str | None,
    labels: str | None,
    map_label: list[str] | None,
    ignore_label: list[str] | None,
) -> dict[str, Any]:
    columns = given(task=task, encoding=encoding, word_column=word_column, tag_column=tag_column, labels=names(labels))
    return columns | given(map_label=pairs("--map-label", map_label), ignore_label=names(ignore_label))


def _value(written: str) -> Any:
    try:
        return json.loads(written)
    except ValueError:
        return written


def _summarise(run: "nerlab.Run", out: Path | None) -> None:
    from nerlab.views.summary import summary

    print(f"\n{summary(run)}\nOpen it: nerlab lab {shlex.quote(str(out)) if out else ''}".rstrip())


COMMANDS = (demo, train, collect, evaluate, paper)
