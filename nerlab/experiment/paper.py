"""The grid of Bodapati, Yun and Al-Onaizan 2019, from a folder of corpora to a table of scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from nerlab.casing.strategies import DEFAULT_STRATEGIES
from nerlab.corpus.load import load_corpus
from nerlab.corpus.model import Corpus
from nerlab.experiment.training import train
from nerlab.messages import NerlabError, check_choice, listing, notify
from nerlab.paths import PathLike
from nerlab.run import open_run
from nerlab.store.writer import existing_run
from nerlab.taggers.families import Model

_TWEETS = "twitter-fromreide/hege.test.tsv"
_NO_PLACEHOLDER = {"word": "^(?!@USER$)", "match": "regex"}
_ABROAD = ("baseline", "caseless", "augment")
_COLUMNS = ["model", "strategy", "variant", "f1", "low", "high", "seeds", "seed_sd"]
# A strategy less its model's baseline, on the same variant.
_GAINS = {"system": "system", "variant": "variant", "difference": "gain", "low": "gain_low", "high": "gain_high"}


@dataclass(frozen=True)
class Setting:
    """`models` has each model's strategies. `files` names the splits, where the folder's names do not."""

    folder: str
    language: str
    models: Mapping[str, Sequence[str]]
    files: Mapping[str, str] | None = None
    bilstm_seeds: int = 1


_ENGLISH = dict.fromkeys(("bilstm", "linear", "contextual"), DEFAULT_STRATEGIES)
_OTHERS = dict.fromkeys(("bilstm", "linear"), _ABROAD)
# The models that are not a family's default, with their transformer settings.
_NAMED: dict[str, dict[str, Any]] = {
    "transformer-no-context": {"context": False},
    "transformer-bert": {"encoder": "google-bert/bert-base-uncased", "window": 256, "learning_rate": 0.00008},
}
_TRANSFORMERS = {"transformer": (*DEFAULT_STRATEGIES[:3], "mixed"), **dict.fromkeys(_NAMED, ("mixed",))}
CORPORA = {
    "english": Setting("conll2003-en", "en", _ENGLISH | _TRANSFORMERS, None, 3),
    "spanish": Setting("conll2002-es", "es", _OTHERS),
    "dutch": Setting("conll2002-nl", "nl", _OTHERS),
    # Stands in for CoNLL's German, which is licensed. Its larger file is trained on.
    "germeval": Setting("germeval2014", "de", _OTHERS, {"train": "NER-de-test.tsv", "test": "NER-de-dev.tsv"}),
    "german": Setting("conll2003-de", "de", _OTHERS),
    "ontonotes": Setting("ontonotes5", "en", _ENGLISH),
}


def reproduce(
    corpora: PathLike, out: PathLike, only: Sequence[str] = (), models: Sequence[str] = (), **workers: Any
) -> pd.DataFrame:
    """Trains what `out` lacks, as one run for each corpus, and gives the scores of all that it then holds.

    `workers` are `jobs` or `scheduler`, as for `train`.
    """
    folder, runs = Path(corpora).expanduser(), Path(out).expanduser()
    for name in only:
        check_choice("corpus", name, CORPORA)
    for name in models:
        check_choice("model", name, CORPORA["english"].models)
    present = [name for name in only or CORPORA if (folder / CORPORA[name].folder).is_dir()]
    if not present:
        raise NerlabError(f"{folder}: has none of the folders {listing(CORPORA[n].folder for n in only or CORPORA)}")
    for name in only or CORPORA:
        setting = CORPORA[name]
        if name not in present:
            notify(f"{name} is not run, as {folder / setting.folder} is absent")
            continue
        corpus = _corpus(folder, name)
        for model in (model for model in setting.models if model in models or not models):
            strategies, seeds = setting.models[model], setting.bilstm_seeds if model == "bilstm" else 1
            chosen = Model("transformer", name=model, **_NAMED[model]) if model in _NAMED else model
            grid: dict[str, Any] = {"models": chosen, "strategies": strategies, "seeds": seeds}
            train(corpus, runs / name, language=setting.language, **grid, **workers)
    return scores(runs)


def scores(runs: Path) -> pd.DataFrame:
    tables = [
        table for name in CORPORA if (run := existing_run(runs / name)) and run.cells for table in _scores(runs, name)
    ]
    if not tables:
        raise NerlabError(f"{runs}: no results yet; choose a model that the corpus is run with")
    return pd.concat(tables, ignore_index=True).round(5)


def _corpus(folder: Path, name: str) -> Corpus:
    own = folder / CORPORA[name].folder
    files = CORPORA[name].files
    corpus = load_corpus(train=own / files["train"], test=own / files["test"]) if files else load_corpus(own)
    if name != "english" or not (folder / _TWEETS).exists():
        return corpus
    tweets = load_corpus(test={"tweets": folder / _TWEETS}, ignore_label=["MISC"])
    return replace(corpus, tests={**corpus.tests, **tweets.tests})


def _scores(runs: Path, name: str) -> Iterator[pd.DataFrame]:
    run = open_run(runs / name)
    views = {name: run.where(test_set="test")}
    if "tweets" in run.test_sets:
        views["tweets"] = run.where(test_set="tweets")
        views["tweets without @USER"] = views["tweets"].where(**_NO_PLACEHOLDER)
    for corpus, view in views.items():
        table = view.means().rename(columns={"score": "f1"})
        names = [system.removesuffix(f"-{how}") for system, how in zip(table.system, table.strategy, strict=True)]
        table = table.assign(corpus=corpus, model=names, document_context=table.system.isin(view.systems_with_context))
        # The run may hold a user's own models too.
        table = table[table.model.isin(list(CORPORA[name].models))]
        gains = [
            view.compare(system, baseline, by=[])[list(_GAINS)].rename(columns=_GAINS)
            for system, baseline in dict(zip(table.system, table.model + "-baseline", strict=True)).items()
            if baseline in view.systems
        ]
        table = table.merge(pd.concat(gains or [pd.DataFrame(columns=list(_GAINS.values()))]), how="left")
        yield table[["corpus", *_COLUMNS, "gain", "gain_low", "gain_high", "document_context"]]
