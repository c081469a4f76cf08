"""How well `suspects` and cleanlab rank the sentences of CoNLL-2003 dev that CleanCoNLL corrects.

python benchmarks/suspects_quality.py RUN CORRECTIONS.tsv

The run must hold dslim/bert-base-NER on dev. The corrections have the columns sentence and changed. cleanlab gets the
model's probabilities by type, as in its tutorial, or by tag if that does better.
"""

import logging
import sys
import tempfile
from collections.abc import Callable

import numpy as np
import pandas as pd
from cleanlab.token_classification.rank import get_label_quality_scores
from sklearn.metrics import average_precision_score

import nerlab
from nerlab.corpus.spans import type_of

PEERS_MODEL = "bert-base-NER"


def main(run: nerlab.Run, corrections: pd.DataFrame) -> None:
    def precision(by_sentence: pd.Series) -> float:
        return average_precision_score(corrections.changed, by_sentence.reindex(corrections.sentence, fill_value=0))

    alone = run.where(system=[name for name in run.systems if name.endswith(PEERS_MODEL)])
    peer = max(precision(cleanlab(alone, label_of)) for label_of in (type_of, str))
    print(f"{len(corrections):,} sentences, {corrections.changed.sum()} changed; systems: {', '.join(run.systems)}")
    print(f"{'cleanlab, that model':48}{peer:.3f}")
    for title, view in (("that model", alone), ("all systems", run)):
        with tempfile.TemporaryDirectory() as folder:
            for given, source in (("probabilities", view), ("tags alone", as_files(view, folder))):
                ours = precision(source.suspects().groupby("sentence").score.max())
                print(f"{f'nerlab, {title}, {given}':48}{ours:.3f}   {ours / peer:.2f} times")


def cleanlab(view: nerlab.Run, label_of: Callable[[str], str]) -> pd.Series:
    shares, tokens = view.probabilities().filter(like="p(").astype(float), view.tokens()
    shares = shares.T.groupby(lambda column: label_of(column[2:-1])).sum().T
    starts = np.flatnonzero(tokens.position == 0)[1:]
    labels = np.split(shares.columns.get_indexer(tokens.gold.astype(str).map(label_of)), starts)
    scaled = np.split(shares.div(shares.sum(axis=1), axis=0).to_numpy(), starts)
    return 1 - pd.Series(get_label_quality_scores([each.tolist() for each in labels], scaled)[0])


def as_files(view: nerlab.Run, folder: str) -> nerlab.Run:
    """The same systems, as if only their prediction files and the training file had been collected."""
    gold = view.cells()[0].gold
    for cell in view.cells():
        tags = {cell.key.system: cell.text.by_sentence(cell.predicted)}
        run = nerlab.collect(tags, folder, gold=gold.split, train=gold.train.split, seed=cell.key.seed)
    return run


if __name__ == "__main__":
    logging.getLogger("nerlab").setLevel("WARNING")
    main(nerlab.open_run(sys.argv[1]).where(test_set="dev", variant="original"), pd.read_csv(sys.argv[2], sep="\t"))
